//! Checks named values. One is inferred when it is first used, which also puts local ones in an order that can run.

use super::matching::{Step, within};
use super::operators::call;
use super::solve::Givens;
use super::{Checker, Code, Ty};
use crate::diagnostic::Result;
use crate::syntax::{Clause, Declaration, Expr, ExprKind, Pattern, Place, Type, Word};
use indenture_daml::lf::{Name, ValueId};
use indenture_term::recurse;
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone)]
pub struct Binding {
    pub place: Place,
    pub names: Vec<Word>,
    pub signature: Option<Type>,
    /// If it defines no single name.
    pub pattern: Option<Pattern>,
    /// The signatures of that pattern's variables, each as an expression that has the variable with its type.
    pub stated: Vec<Expr>,
    pub clauses: Vec<Clause>,
}

pub struct Local {
    name: Name,
    meaning: Meaning,
}

#[derive(Clone)]
enum Meaning {
    /// A closed one has a type with no holes that anything else could fill.
    Known { ty: Ty, code: Code, is_closed: bool },
    /// A group, and the binding in it.
    Waiting(usize, usize),
}

pub struct Group {
    waiting: Vec<Option<Binding>>,
    steps: Vec<Step>,
    /// The scope that its bindings see.
    locals: usize,
    type_variables: usize,
    givens: Givens,
}

impl Checker {
    pub(super) fn bindings(&self, declarations: &[Declaration]) -> Result<Vec<Binding>> {
        let (bindings, mut seen) = (self.gathered(declarations)?, FxHashSet::default());
        match bindings.iter().flat_map(|binding| &binding.names).find(|word| !seen.insert(word.name)) {
            Some(&again) => self.about(again, "{} is defined more than once"),
            None => Ok(bindings),
        }
    }

    /// Joins each function's clauses, and its signature.
    fn gathered(&self, declarations: &[Declaration]) -> Result<Vec<Binding>> {
        let mut bindings: Vec<Binding> = Vec::new();
        let new = |place: Place, names: Vec<Word>, pattern: Option<Pattern>, clause: Clause| Binding {
            place,
            names,
            signature: None,
            pattern,
            stated: Vec::new(),
            clauses: vec![clause],
        };
        for declaration in declarations {
            match (declaration, bindings.last_mut()) {
                (Declaration::Function(word, clause), Some(last))
                    if last.pattern.is_none() && last.names[0].name == word.name && !clause.patterns.is_empty() =>
                {
                    last.clauses.push(clause.clone())
                }
                (Declaration::Function(word, clause), _) => bindings.push(new(word.place, vec![*word], None, clause.clone())),
                (Declaration::Pattern(pattern, body), _) => bindings.push(new(
                    pattern.place,
                    self.bound_by(pattern)?,
                    Some(pattern.clone()),
                    Clause { patterns: Vec::new(), body: body.clone() },
                )),
                _ => {}
            }
        }
        let mut by_name: FxHashMap<Name, Vec<usize>> = FxHashMap::default();
        for (index, binding) in bindings.iter().enumerate() {
            binding.names.iter().for_each(|word| by_name.entry(word.name).or_default().push(index));
        }
        for declaration in declarations {
            let Declaration::Signature(words, of_type) = declaration else { continue };
            for word in words {
                let next = |&&index: &&usize| bindings[index].place.start >= word.place.start;
                match by_name.get(&word.name).and_then(|all| all.iter().find(next).or(all.last())) {
                    Some(&index) if bindings[index].pattern.is_some() => bindings[index]
                        .stated
                        .push(word.place.holding(ExprKind::Typed(word.place.holding(ExprKind::Name(*word)), of_type.clone()))),
                    Some(&index) => bindings[index].signature = Some(of_type.clone()),
                    None => return self.about(*word, "{} has a signature, and no definition beside it"),
                }
            }
        }
        Ok(bindings)
    }

    pub(super) fn function_of(&mut self, binding: &Binding, ty: &Ty) -> Result<Code> {
        let what = binding.names.first().map_or("a binding".into(), |word| format!("function {}", &self.program[word.name]));
        self.under_scheme(ty, &mut |checker, ty| checker.lambda(binding.place, &what, &binding.clauses, ty))
    }

    pub(super) fn bind_local(&mut self, name: Name, ty: Ty, code: Code) {
        self.frame.locals.push(Local { name, meaning: Meaning::Known { ty, code, is_closed: false } });
    }

    pub(super) fn check_distinct(&self, place: Place, first: usize) -> Result<()> {
        let mut seen = FxHashSet::default();
        match self.frame.locals[first..].iter().find(|local| !seen.insert(local.name)) {
            Some(&Local { name, .. }) => {
                self.about(Word { qualifier: None, name, place }, "these patterns bind {} more than once")
            }
            None => Ok(()),
        }
    }

    pub(super) fn local_index(&self, word: Word) -> Option<usize> {
        self.frame.locals.iter().rposition(|local| local.name == word.name).filter(|_| word.qualifier.is_none())
    }

    pub(super) fn local(&mut self, word: Word, index: usize) -> Result<(Code, Ty)> {
        if let Meaning::Waiting(group, binding) = self.frame.locals[index].meaning {
            recurse(|| self.force(group, binding))?;
        }
        let Meaning::Known { ty, code, is_closed } = self.frame.locals[index].meaning.clone() else {
            return self.about(word, "{} is defined by itself, which only a value at the top of a module can be");
        };
        self.frame.reach = self.frame.reach.min(if is_closed { usize::MAX } else { index });
        Ok((code, ty))
    }

    fn open_group(&mut self, bindings: Vec<Binding>) -> usize {
        let (group, frame) = (self.frame.groups.len(), &mut self.frame);
        for (index, binding) in bindings.iter().enumerate() {
            frame
                .locals
                .extend(binding.names.iter().map(|word| Local { name: word.name, meaning: Meaning::Waiting(group, index) }));
        }
        let (locals, type_variables, givens) = (frame.locals.len(), frame.type_variables.len(), frame.givens.clone());
        frame.groups.push(Group {
            waiting: bindings.into_iter().map(Some).collect(),
            steps: Vec::new(),
            locals,
            type_variables,
            givens,
        });
        group
    }

    fn close_group(&mut self) -> Vec<Step> {
        self.frame.groups.pop().map(|group| group.steps).unwrap_or_default()
    }

    /// Brings them into scope, and gives the steps that evaluate them all.
    pub(super) fn local_group(&mut self, bindings: Vec<Binding>) -> Result<Vec<Step>> {
        let group = self.open_group(bindings);
        (0..self.frame.groups[group].waiting.len()).try_for_each(|index| self.force(group, index))?;
        Ok(self.close_group())
    }

    /// After `let`, unlike `where`, each sees only those before it.
    pub(super) fn local_sequence(&mut self, declarations: &[Declaration]) -> Result<Vec<Step>> {
        let groups = self.gathered(declarations)?.into_iter().map(|binding| self.local_group(vec![binding]));
        Ok(groups.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }

    /// Only those that the code needs are evaluated.
    pub(super) fn with_needed(
        &mut self,
        declarations: &[Declaration],
        inner: impl FnOnce(&mut Self) -> Result<Code>,
    ) -> Result<Code> {
        self.open_group(self.bindings(declarations)?);
        let code = inner(self)?;
        Ok(within(self.close_group(), code))
    }

    fn force(&mut self, group: usize, index: usize) -> Result<()> {
        let Group { waiting, locals: height, type_variables, givens, .. } = &mut self.frame.groups[group];
        let (Some(binding), height) = (waiting[index].take(), *height) else { return Ok(()) };
        let (inner_locals, inner_variables) =
            (self.frame.locals.split_off(height), self.frame.type_variables.split_off(*type_variables));
        let (givens, reach) =
            (std::mem::replace(&mut self.frame.givens, givens.clone()), std::mem::replace(&mut self.frame.reach, usize::MAX));
        let steps = self.local_binding(&binding)?;
        self.frame.groups[group].steps.extend(steps);
        for new in self.frame.locals.split_off(height) {
            self.frame
                .locals
                .iter_mut()
                .rfind(|local| local.name == new.name)
                .into_iter()
                .for_each(|local| local.meaning = new.meaning.clone());
        }
        self.frame.locals.extend(inner_locals);
        self.frame.type_variables.extend(inner_variables);
        (self.frame.givens, self.frame.reach) = (givens, reach.min(self.frame.reach));
        Ok(())
    }

    fn local_binding(&mut self, binding: &Binding) -> Result<Vec<Step>> {
        let (name, mark, height) = (self.fresh_name(), self.frame.wanted.len(), self.frame.locals.len());
        let signature = binding.signature.as_ref();
        let mut ty = match signature {
            Some(of_type) => self.signature(of_type)?,
            None => self.types.hole(),
        };
        let mut code = self.function_of(binding, &ty)?;
        if let Some(pattern) = &binding.pattern {
            let mut tests = Vec::new();
            self.pattern(pattern, &Code::Variable(name), &ty, &mut tests)?;
            binding.stated.iter().try_for_each(|typed| self.infer(typed).map(drop))?;
            return Ok(vec![
                Step::Bind(name, code),
                Step::Insist(tests, self.failure(binding.place, "Non-exhaustive patterns in a binding")),
            ]);
        }
        if signature.is_none() && self.frame.reach >= height {
            let dictionaries;
            (ty, dictionaries) = self.generalised(mark, &ty, !binding.clauses[0].patterns.is_empty())?;
            code = Code::lambda(dictionaries, code);
        }
        let is_closed = self.types.holes_in(&ty).next().is_none() && (signature.is_some() || self.frame.reach >= height);
        self.frame
            .locals
            .push(Local { name: binding.names[0].name, meaning: Meaning::Known { ty, code: Code::Variable(name), is_closed } });
        Ok(vec![Step::Bind(name, code)])
    }

    pub(super) fn global(&mut self, id: ValueId) -> (Code, Ty) {
        if let Some(binding) = self.unit.uninferred.remove(&id) {
            recurse(|| self.infer_global(id, &binding));
        }
        if let Some((ty, name)) = self.unit.being_inferred.get(&id) {
            (self.frame.reach, self.frame.is_entangled) = (0, self.frame.is_entangled || self.frame.owner != Some(id));
            return (Code::Variable(*name), ty.clone());
        }
        // One with an error has none, and fits wherever it is used.
        (Code::Value(id), self.globals.get(&id).cloned().unwrap_or_else(|| self.types.hole()))
    }

    fn infer_global(&mut self, id: ValueId, binding: &Binding) {
        let (ty, itself) = (self.types.hole(), self.fresh_name());
        self.unit.being_inferred.insert(id, (ty.clone(), itself));
        let inferred = self.apart(|checker| {
            checker.frame.owner = Some(id);
            let code = checker.function_of(binding, &ty)?;
            if binding.clauses[0].patterns.is_empty() {
                checker.prefer_scripts()?;
            }
            if checker.frame.is_entangled {
                return Ok((code, ty, Vec::new(), std::mem::take(&mut checker.frame.wanted)));
            }
            let (ty, dictionaries) = checker.generalised(0, &ty, true)?;
            checker.settle().map(|()| (code, ty, dictionaries, Vec::new()))
        });
        self.unit.being_inferred.remove(&id);
        let Some((code, ty, dictionaries, unsolved)) = inferred else { return };
        self.unit.evidence.insert(itself, Code::Value(id).apply(dictionaries.iter().copied().map(Code::Variable)));
        self.unit.unfinished.push((id, Code::lambda(dictionaries, code)));
        self.frame.wanted.extend(unsolved);
        self.globals.insert(id, ty);
    }
}

/// `name = case value of pattern -> name`, for each name that a pattern at the top of a module binds.
pub fn one_by_one(binding: Binding) -> Vec<Binding> {
    let Some(pattern) = &binding.pattern else { return vec![binding] };
    let (place, value): (Place, Expr) = (binding.place, binding.place.holding(ExprKind::Guards(binding.clauses[0].body.clone())));
    let with_types =
        |result: Expr| binding.stated.iter().fold(result, |result, typed| call(place, "const", vec![result, typed.clone()]));
    let picked = |word: Word| {
        place.holding(ExprKind::Case(
            value.clone(),
            vec![Clause::new(vec![pattern.clone()], with_types(place.holding(ExprKind::Name(word))))],
        ))
    };
    let single = |&word: &Word| Binding {
        place,
        names: vec![word],
        signature: None,
        pattern: None,
        stated: Vec::new(),
        clauses: vec![Clause::new(Vec::new(), picked(word))],
    };
    binding.names.iter().map(single).collect()
}
