//! Checks `do` blocks.

use super::matching::{Step, after, within};
use super::{Checker, Code, Ty};
use crate::diagnostic::{Result, refuse, unsupported};
use crate::syntax::{Expr, Place, Statement, Word};
use indenture_daml::lf::{Name, Primitive};
use rustc_hash::FxHashSet;

/// An action whose result has a name, and the steps that follow on it: its pattern, and any `let`.
struct Link {
    place: Place,
    action: Code,
    result: Name,
    steps: Vec<Step>,
}

fn mentions(code: &Code, names: &[Name]) -> bool {
    matches!(code, Code::Variable(name) if names.contains(name))
        || indenture_term::recurse(|| code.children().into_iter().any(|part| mentions(part, names)))
}

impl Checker {
    pub(super) fn statements(&mut self, place: Place, statements: &[Statement], expected: &Ty) -> Result<Code> {
        let Some((Statement::Plain(last), earlier)) = statements.split_last() else {
            return refuse(place, "a `do` block must end in an expression");
        };
        let (context, result) = (self.types.hole(), self.types.hole());
        let (mut first_steps, mut links) = (Vec::new(), Vec::<Link>::new());
        for statement in earlier {
            let (pattern, action) = match statement {
                Statement::Let(locals) => {
                    links.last_mut().map_or(&mut first_steps, |link| &mut link.steps).extend(self.local_sequence(locals)?);
                    continue;
                }
                Statement::Bind(pattern, action) => (Some(pattern), action),
                Statement::Plain(action) => (None, action),
            };
            self.expect(place, &context.clone().of([result.clone()]), expected)?;
            let (ty, name, mut steps) = (self.types.hole(), self.fresh_name(), Vec::new());
            let code = self.check(action, &context.clone().of([ty.clone()]))?;
            pattern.map_or(Ok(()), |pattern| self.pattern(pattern, &Code::Variable(name), &ty, &mut steps))?;
            links.push(Link {
                place: pattern.map_or(action.place, |pattern| pattern.place.to(action.place)),
                action: code,
                result: name,
                steps,
            });
        }
        for name in [">>=", ">>"].into_iter().filter(|_| !links.is_empty()) {
            let word = Word { qualifier: None, name: self.program.name(name), place };
            if self.local_index(word).is_some()
                || self.value(word).is_ok_and(|own| self.standard_value(name).is_ok_and(|usual| usual != own))
            {
                return unsupported(place, &format!("`do` with a `{name}` of one's own"));
            }
        }
        let is_action = [Ok(Ty::Primitive(Primitive::Update)), self.standard_type("Script")]
            .iter()
            .flatten()
            .any(|known| known == self.types.known(&context));
        let code = match self.unit.has_applicative_do && !is_action && !links.is_empty() {
            true => self.side_by_side(links, last, &context, &result)?,
            false => self.check(last, expected).and_then(|last| self.in_turn(links, last, &context))?,
        };
        if *self.types.known(&context) == Ty::Primitive(Primitive::Update) {
            self.note_repetitions(statements);
        }
        Ok(within(first_steps, code))
    }

    fn note_repetitions(&mut self, statements: &[Statement]) {
        let (Some(source), mut seen, mut repeated) = (&self.program[self.unit.id].source, FxHashSet::default(), Vec::new())
        else {
            return;
        };
        for statement in statements {
            match statement {
                Statement::Plain(Expr { place, .. }) => {
                    repeated.extend((!seen.insert(&source.text[place.start as usize..place.end as usize])).then_some(*place))
                }
                _ => seen.clear(),
            }
        }
        let spans: Vec<_> = repeated.into_iter().filter_map(|place| self.span(place)).collect();
        self.repeated.extend(spans);
    }

    /// One of a class's methods, with its dictionary.
    pub(super) fn method(&mut self, place: Place, class: &str, name: &str, arguments: &[Ty]) -> Result<Code> {
        let constraint = self.standard_type(class)?.of(arguments.to_vec());
        Ok(self.standard_code(name)?.apply([self.want(place, constraint)]))
    }

    fn in_turn(&mut self, links: Vec<Link>, last: Code, context: &Ty) -> Result<Code> {
        let (Some(first), context) = (links.first(), std::slice::from_ref(context)) else { return Ok(last) };
        let bind = self.method(first.place, "Action", ">>=", context)?;
        links.into_iter().try_rfold(last, |rest, Link { place, action, result, steps }| {
            let mut failure = Code::UNIT;
            if steps.iter().any(Step::can_fail) {
                let failed = self
                    .method(place, "ActionFail", "fail", context)?
                    .apply([self.text("Pattern match failure in do expression")]);
                failure = self.at(place, failed);
            }
            Ok(self.at(place, bind.clone().apply([action, Code::lambda([result], after(steps, rest, &mut || failure.clone()))])))
        })
    }

    /// Actions that don't depend on one another need only `Applicative`.
    fn side_by_side(&mut self, mut links: Vec<Link>, last: &Expr, context: &Ty, ty: &Ty) -> Result<Code> {
        let ((head, arguments), place) = (self.callee(last)?, last.place);
        let result = match (self.library_name(&head), &arguments[..]) {
            (Some("pure" | "return"), [result]) => self.check(result, ty)?,
            _ => {
                let (action, result) = (self.check(last, &context.clone().of([ty.clone()]))?, self.fresh_name());
                links.push(Link { place, action, result, steps: Vec::new() });
                Code::Variable(result)
            }
        };
        let names: Vec<Name> = links.iter().map(|link| link.result).collect();
        let pure = self.method(place, "Applicative", "pure", std::slice::from_ref(context))?;
        if links.iter().any(|link| !link.steps.is_empty() || mentions(&link.action, &names)) {
            return self.in_turn(links, pure.apply([result]), context);
        }
        let apply = self.method(place, "Applicative", "<*>", std::slice::from_ref(context))?;
        Ok(links
            .into_iter()
            .fold(pure.apply([Code::lambda(names, result)]), |earlier, link| apply.clone().apply([earlier, link.action])))
    }
}
