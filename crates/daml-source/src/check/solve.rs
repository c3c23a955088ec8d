//! Finds a dictionary for each constraint: among those in scope, from the checker itself, or from an instance.

use super::class::{dictionary, selected};
use super::ty::{Fit, Substitution, paired};
use super::{Checker, Code, Ty};
use crate::diagnostic::{Result, refuse, refuse_with};
use crate::syntax::Place;
use indenture_daml::lf::{Name, Operation, Primitive};
use std::rc::Rc;

/// Of instances that need instances.
const DEEPEST: usize = 100;

pub type Givens = Rc<Vec<(Ty, Code)>>;

#[derive(Clone)]
pub struct Wanted {
    pub constraint: Ty,
    /// Stands for the dictionary in the code.
    name: Name,
    place: Place,
    givens: Givens,
    depth: usize,
}

impl Checker {
    pub(super) fn want(&mut self, place: Place, constraint: Ty) -> Code {
        let name = self.fresh_name();
        self.frame.wanted.push(Wanted { constraint, name, place, givens: self.frame.givens.clone(), depth: 0 });
        Code::Variable(name)
    }

    /// The code becomes a function of their dictionaries.
    pub(super) fn assuming(&mut self, context: &[Ty], inner: impl FnOnce(&mut Self) -> Result<Code>) -> Result<Code> {
        let (names, outer): (Vec<Name>, _) = (context.iter().map(|_| self.fresh_name()).collect(), self.frame.givens.clone());
        let mut pending: Vec<(Ty, Code)> = context.iter().cloned().zip(names.iter().copied().map(Code::Variable)).collect();
        while let Some((constraint, code)) = pending.pop().filter(|_| self.frame.givens.len() < outer.len() + DEEPEST * DEEPEST) {
            match self.types.spine(&constraint) {
                (Ty::Class(class), arguments) => {
                    let (class, by) = (self.classes[class].clone(), paired(&self.classes[class].variables, &arguments));
                    pending.extend(
                        class.supers.iter().map(|(member, wider)| (wider.substituted(&by), selected(*member, code.clone()))),
                    );
                }
                (_, parts) => pending.extend(parts.into_iter().zip(1..).map(|(part, number)| {
                    (part, Code::operate(Operation::Member(self.program.name(&format!("_{number}"))), [code.clone()]))
                })),
            }
            Rc::make_mut(&mut self.frame.givens).push((constraint, code));
        }
        let code = inner(self)?;
        self.frame.givens = outer;
        Ok(Code::lambda(names, code))
    }

    /// As far as the types are known, for those from `mark` on.
    pub(super) fn solve(&mut self, mark: usize) -> Result<()> {
        loop {
            let before = self.types.progress;
            self.frame.wanted.split_off(mark).into_iter().try_for_each(|wanted| self.attempt(wanted, false))?;
            if self.types.progress == before || self.frame.wanted.len() == mark {
                return Ok(());
            }
        }
    }

    /// `is_last` says that no hole will be filled any more.
    fn attempt(&mut self, wanted: Wanted, is_last: bool) -> Result<()> {
        if wanted.depth > DEEPEST {
            return refuse(
                wanted.place,
                format!("the search for an instance of `{}` doesn't end", self.shown(&wanted.constraint)),
            );
        }
        match self.evidence(&wanted, is_last)? {
            Some(code) => _ = self.unit.evidence.insert(wanted.name, code),
            None => self.frame.wanted.push(wanted),
        }
        Ok(())
    }

    fn part_of(&mut self, wanted: &Wanted, constraint: Ty, is_last: bool) -> Result<Code> {
        let name = self.fresh_name();
        self.attempt(Wanted { constraint, name, depth: wanted.depth + 1, ..wanted.clone() }, is_last)
            .map(|()| Code::Variable(name))
    }

    fn evidence(&mut self, wanted: &Wanted, is_last: bool) -> Result<Option<Code>> {
        let (class, arguments) = match self.types.spine(&wanted.constraint) {
            (Ty::Class(class), arguments) if arguments.len() == self.classes[class].variables.len() => (class, arguments),
            // A compiled function may take several dictionaries as one.
            (head, parts) if self.is_tuple(&head) => {
                let names = (1..=parts.len()).map(|number| self.program.name(&format!("_{number}"))).collect();
                let parts = parts.into_iter().map(|part| self.part_of(wanted, part, is_last)).collect::<Result<Vec<_>>>()?;
                return Ok(Some(Code::operate(Operation::Struct(names), parts)));
            }
            _ => return Ok(None),
        };
        let mut is_open = false;
        for (given, code) in wanted.givens.iter().rev() {
            if *self.types.head(given) == Ty::Class(class) {
                self.improve(wanted, class, &arguments, given, &[])?;
                match self.types.fit(given, &wanted.constraint, &[], &mut Vec::new()) {
                    Fit::Yes => return Ok(Some(code.clone())),
                    fit => is_open |= fit == Fit::Perhaps && !is_last,
                }
            }
        }
        if is_open {
            return self.learn_from_supers(wanted, class, &arguments).map(|()| None);
        }
        if let Some(methods) = self.native(wanted.place, class, &arguments)? {
            let code = dictionary(self.classes[class].methods.iter().map(|method| method.member).zip(methods));
            // A field's is nearly always taken apart at once. The others are built once for all their uses.
            if let Some(Ty::Symbol(_)) = arguments.first() {
                return Ok(Some(code));
            }
            let constraint = self.types.resolved(&wanted.constraint);
            let value = self.instances.native.get(&constraint).copied().unwrap_or_else(|| self.hidden_value("native"));
            self.program[value].body = Some(code);
            self.instances.native.insert(constraint, value);
            return Ok(Some(Code::Value(value)));
        }
        for index in if self.classes[class].dependencies.is_empty() { Vec::new() } else { self.candidates(class, &arguments) } {
            let instance = self.instances.all[index].clone();
            self.improve(wanted, class, &arguments, &instance.head, &instance.variables)?;
        }
        let Some((index, mut by)) = self.instance_for(&wanted.constraint, is_last) else {
            return self.learn_from_supers(wanted, class, &arguments).map(|()| None);
        };
        let instance = self.instances.all[index].clone();
        by.extend(self.types.fresh(&instance.variables));
        let context = instance
            .context
            .iter()
            .map(|constraint| indenture_term::recurse(|| self.part_of(wanted, constraint.substituted(&by), is_last)));
        Ok(Some(Code::Value(instance.value).apply(context.collect::<Result<Vec<_>>>()?)))
    }

    /// What a class's superclasses determine, it does too.
    fn learn_from_supers(&mut self, wanted: &Wanted, class: usize, arguments: &[Ty]) -> Result<()> {
        let (class, mark) = (self.classes[class].clone(), self.frame.wanted.len());
        for (_, wider) in class.supers.iter().filter(|_| arguments.len() > 1) {
            self.part_of(wanted, wider.substituted(&paired(&class.variables, arguments)), false)?;
        }
        self.frame.wanted.truncate(mark);
        Ok(())
    }

    /// Where the arguments that determine others are those of `known`, so are the others.
    fn improve(&mut self, wanted: &Wanted, class: usize, arguments: &[Ty], known: &Ty, variables: &[u32]) -> Result<()> {
        for [from, to] in &self.classes[class].clone().dependencies {
            let ((_, own), mut by) = (self.types.spine(known), Vec::new());
            let fits = |places: &[usize], by: &mut Substitution| {
                places
                    .iter()
                    .all(|&at| own.get(at).is_some_and(|own| self.types.fit(own, &arguments[at], variables, by) == Fit::Yes))
            };
            if fits(from, &mut by) && !fits(to, &mut by.clone()) {
                by.extend(self.types.fresh(variables));
                to.iter()
                    .zip(to.iter().filter_map(|&at| own.get(at)))
                    .try_for_each(|(&at, own)| self.expect(wanted.place, &own.substituted(&by), &arguments[at]))?;
            }
        }
        Ok(())
    }

    /// The most specific one, and of equals the latest.
    pub(super) fn instance_for(&self, constraint: &Ty, is_last: bool) -> Option<(usize, Substitution)> {
        let (Ty::Class(class), arguments) = self.types.spine(constraint) else { return None };
        let mut best: Option<(usize, Substitution)> = None;
        for index in self.candidates(class, &arguments) {
            let (instance, mut by) = (&self.instances.all[index], Vec::new());
            let is_narrower = |(other, _): &(usize, Substitution)| {
                let other = &self.instances.all[*other];
                self.types.fit(&other.head, &instance.head, &other.variables, &mut Vec::new()) == Fit::Yes
            };
            match self.types.fit(&instance.head, constraint, &instance.variables, &mut by) {
                Fit::Perhaps if !is_last => return None,
                Fit::Yes if best.as_ref().is_none_or(is_narrower) => best = Some((index, by)),
                _ => {}
            }
        }
        best
    }

    /// All that picks its instance is known, and none was found.
    fn is_hopeless(&self, constraint: &Ty) -> bool {
        let (Ty::Class(class), arguments) = self.types.spine(constraint) else { return false };
        let is_known = |&at: &usize| arguments.get(at).is_some_and(|argument| self.types.holes_in(argument).next().is_none());
        matches!(&self.classes[class].dependencies[..], [[from, to]] if from.len() + to.len() == arguments.len() && from.iter().all(is_known))
    }

    /// Makes a variable of each hole. If it `takes_dictionaries`, the constraints on them go into the type, and the names for
    /// those are returned. Otherwise such holes stay.
    pub(super) fn generalised(&mut self, mark: usize, ty: &Ty, takes_dictionaries: bool) -> Result<(Ty, Vec<Name>)> {
        self.solve(mark)?;
        let (mut rest, mut holes, mut taken) = (self.frame.wanted.split_off(mark), Vec::<Ty>::new(), Vec::new());
        holes.extend(self.types.holes_in(ty).cloned());
        if !takes_dictionaries {
            holes.retain(|hole| rest.iter().all(|wanted| self.types.holes_in(&wanted.constraint).all(|other| other != hole)));
        }
        while let Some(index) = rest.iter().position(|wanted| {
            !self.is_hopeless(&wanted.constraint) && self.types.holes_in(&wanted.constraint).any(|hole| holes.contains(hole))
        }) {
            holes.extend(
                self.types.holes_in(&rest[index].constraint).filter(|hole| !holes.contains(hole)).cloned().collect::<Vec<_>>(),
            );
            taken.push(rest.remove(index));
        }
        self.frame.wanted.extend(rest);
        let (mut variables, mut context, mut names) = (Vec::new(), Vec::new(), Vec::new());
        for hole in holes {
            if let Ty::Hole(_) = self.types.known(&hole) {
                let variable = self.types.variable(self.program.name(&format!("t{}", variables.len())));
                self.types.unify(&hole, &Ty::Variable(variable));
                variables.push(variable);
            }
        }
        for wanted in taken {
            let constraint = self.types.resolved(&wanted.constraint);
            match context.iter().position(|known| *known == constraint) {
                Some(index) => _ = self.unit.evidence.insert(wanted.name, Code::Variable(names[index])),
                None => {
                    context.push(constraint);
                    names.push(wanted.name);
                }
            }
        }
        Ok((self.types.resolved(ty).for_all(variables, context, false), names))
    }

    /// Fills the holes of this class's constraints with the usual type. Says whether there were any.
    fn default_to(&mut self, class: &str, usual: Result<Ty>) -> Result<bool> {
        let (Ok(class), Ok(usual), before) = (self.standard_type(class), usual, self.types.progress) else { return Ok(false) };
        for wanted in self.frame.wanted.clone() {
            if self.types.fit(&class.clone().of([usual.clone()]), &wanted.constraint, &[], &mut Vec::new()) == Fit::Perhaps {
                self.types.unify(&class.clone().of([usual.clone()]), &wanted.constraint);
            }
        }
        let has_filled = self.types.progress > before;
        self.solve(0).map(|()| has_filled)
    }

    pub(super) fn prefer_scripts(&mut self) -> Result<()> {
        self.solve(0).and_then(|()| self.default_to("ScriptSubmit", self.standard_type("Script"))).map(drop)
    }

    /// At the end of a definition, every constraint must be met.
    pub(super) fn settle(&mut self) -> Result<()> {
        self.solve(0)?;
        let [party, decimal] = [Ty::Primitive(Primitive::Party), Ty::Nat(10).wrapped(Primitive::Numeric)];
        while !self.frame.wanted.is_empty() {
            let has_filled = self.default_to("IsNumeric", Ok(decimal.clone()))?
                || self.default_to("NumericScale", Ok(Ty::Nat(10)))?
                || self.default_to("ScriptSubmit", self.standard_type("Script"))?
                || self.default_to("IsSubmitOptions", Ok(party.clone()))?
                || self.default_to("IsParties", Ok(party.clone().wrapped(Primitive::List)))?;
            let before = self.types.progress;
            std::mem::take(&mut self.frame.wanted).into_iter().try_for_each(|wanted| self.attempt(wanted, !has_filled))?;
            if !has_filled && before == self.types.progress {
                break;
            }
        }
        let is_open = |wanted: &&Wanted| {
            self.types
                .spine(&wanted.constraint)
                .1
                .iter()
                .find(|part| !matches!(part, Ty::Symbol(_)))
                .is_some_and(|part| matches!(self.types.head(part), Ty::Hole(_)))
        };
        match self.frame.wanted.iter().find(|wanted| !is_open(wanted)).or(self.frame.wanted.first()) {
            Some(wanted) if is_open(&wanted) => refuse_with(
                wanted.place,
                "type annotations needed",
                format!("this needs `{}`, and nothing says for which type", self.shown(&wanted.constraint)),
            ),
            Some(wanted) => refuse(wanted.place, self.lack(&wanted.constraint)),
            None => Ok(()),
        }
    }

    fn lack(&self, constraint: &Ty) -> String {
        let (head, arguments) = self.types.spine(constraint);
        match (&*self.shown(&head), &arguments[..]) {
            ("GetField" | "SetField", [Ty::Symbol(field), record, _]) => {
                format!("no field `{}` on the type `{}`", &self.program[*field], self.shown(record))
            }
            ("HasExercise" | "HasToAnyChoice" | "HasFromAnyChoice", [owner, choice, _]) => {
                format!("`{}` has no choice `{}`", self.shown(owner), self.shown(choice))
            }
            ("IsNumeric", [ty]) => format!("expected `{}`, found a decimal number", self.shown(ty)),
            _ => format!("there is no instance `{}`", self.shown(constraint)),
        }
    }
}
