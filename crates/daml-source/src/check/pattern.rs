//! Checks patterns, clauses and guards.

use super::constructor::Constructor;
use super::matching::{Alternative, Outcome, Step};
use super::scope::Entity;
use super::{Checker, Code, Ty};
use crate::diagnostic::{Result, refuse, refuse_with};
use crate::syntax::{Body, Clause, Fields, Pattern, PatternKind, Place, Statement, Word};
use indenture_daml::lf::{self, Builtin, Name, Primitive};
use std::rc::Rc;

impl Checker {
    pub(super) fn constructor(&self, word: Word) -> Result<Rc<Constructor>> {
        match if &self.program[word.name] == "::" { self.standard_value("::")? } else { self.value(word)? } {
            Entity::Constructor(constructor) => Ok(constructor),
            _ => self.about(word, "{} is no constructor"),
        }
    }

    /// A pattern for each field, in their order.
    fn field_patterns(&self, constructor: &Constructor, place: Place, fields: &Fields<Pattern>) -> Result<Vec<Pattern>> {
        let rest = |name: Name| {
            place.holding(if fields.has_wildcard {
                PatternKind::Variable(Word { qualifier: None, name, place }, None)
            } else {
                PatternKind::Any
            })
        };
        let given = self.in_field_order(constructor, fields)?.into_iter().zip(&constructor.fields);
        Ok(given
            .map(|(given, &(name, _))| {
                given.unwrap_or_else(|| if constructor.is_record { rest(name) } else { place.holding(PatternKind::Any) })
            })
            .collect())
    }

    pub(super) fn bound_by(&self, pattern: &Pattern) -> Result<Vec<Word>> {
        let (own, inner) = match &*pattern.kind {
            PatternKind::Any | PatternKind::Equal(_) => (None, Vec::new()),
            PatternKind::Variable(word, inner) => (Some(*word), Vec::from_iter(inner.clone())),
            PatternKind::Constructor(_, parts) | PatternKind::Tuple(parts) | PatternKind::List(parts) => (None, parts.clone()),
            PatternKind::Record(word, fields) => (None, self.field_patterns(&*self.constructor(*word)?, pattern.place, fields)?),
            PatternKind::View(_, inner) | PatternKind::Typed(inner, _) => (None, vec![inner.clone()]),
        };
        Ok([Vec::from_iter(own), inner.iter().map(|part| self.bound_by(part)).collect::<Result<Vec<_>>>()?.concat()].concat())
    }

    /// The subject is cheap to evaluate and can't fail, so the pattern's variables simply stand for its parts.
    pub(super) fn pattern(&mut self, pattern: &Pattern, subject: &Code, ty: &Ty, steps: &mut Vec<Step>) -> Result<()> {
        let place = pattern.place;
        let (constructor, parts) = match &*pattern.kind {
            PatternKind::Any => return Ok(()),
            PatternKind::Variable(word, inner) => {
                self.bind_local(word.name, ty.clone(), subject.clone());
                return inner.as_ref().map_or(Ok(()), |inner| self.pattern(inner, subject, ty, steps));
            }
            PatternKind::Equal(constant) => {
                return self
                    .check(constant, ty)
                    .map(|code| steps.push(Step::Guard(Code::Builtin(Builtin::Equal).apply([subject.clone(), code]))));
            }
            PatternKind::View(view, inner) => {
                let (seen, name) = (self.types.hole(), self.fresh_name());
                steps.push(Step::Bind(name, self.check(view, &ty.clone().to(seen.clone()))?.apply([subject.clone()])));
                return self.pattern(inner, &Code::Variable(name), &seen, steps);
            }
            PatternKind::Typed(inner, of_type) => {
                for name in self.unbound_variables(of_type) {
                    self.frame.type_variables.push((name, self.types.hole()));
                }
                let stated = self.convert(of_type)?;
                return self.expect(place, &stated, ty).and_then(|()| self.pattern(inner, subject, &stated, steps));
            }
            PatternKind::List(items) => return self.list_pattern(place, items, subject.clone(), ty, steps),
            PatternKind::Tuple(parts) => (self.tuple_constructor(place, parts.len())?, parts.clone()),
            PatternKind::Constructor(word, parts) => (self.constructor(*word)?, parts.clone()),
            PatternKind::Record(word, fields) => {
                self.constructor(*word).and_then(|found| Ok((found.clone(), self.field_patterns(&found, place, fields)?)))?
            }
        };
        if parts.len() != constructor.fields.len() {
            return refuse(
                place,
                format!(
                    "`{}` has {} fields, and this pattern {}",
                    &self.program[constructor.name],
                    constructor.fields.len(),
                    parts.len()
                ),
            );
        }
        let arguments: Vec<Ty> = constructor.variables.iter().map(|_| self.types.hole()).collect();
        self.expect(place, &constructor.head.clone().of(arguments.clone()), ty)?;
        let fields = self.open(&constructor, subject, steps).into_iter().zip(constructor.field_types(&arguments));
        parts
            .iter()
            .zip(fields)
            .try_for_each(|(part, (field, ty))| indenture_term::recurse(|| self.pattern(part, &field, &ty, steps)))
    }

    pub(super) fn tuple_constructor(&mut self, place: Place, count: usize) -> Result<Rc<Constructor>> {
        let head = self.tuple(place, count)?;
        self.constructors_of(&head).pop().map_or_else(|| refuse(place, "the library lacks tuples"), Ok)
    }

    fn list_pattern(&mut self, place: Place, items: &[Pattern], mut subject: Code, ty: &Ty, steps: &mut Vec<Step>) -> Result<()> {
        let item_type = self.types.hole();
        self.expect(place, &item_type.clone().wrapped(Primitive::List), ty)?;
        for item in items {
            let (head, tail) = (self.fresh_name(), self.fresh_name());
            steps.push(Step::Test { subject, pattern: lf::Pattern::Cons(head, tail), can_fail: true });
            self.pattern(item, &Code::Variable(head), &item_type, steps)?;
            subject = Code::Variable(tail);
        }
        steps.push(Step::Test { subject, pattern: lf::Pattern::Nil, can_fail: true });
        Ok(())
    }

    pub(super) fn lambda(&mut self, place: Place, what: &str, clauses: &[Clause], expected: &Ty) -> Result<Code> {
        let (mut result, mut subjects) = (expected.clone(), Vec::new());
        for _ in 0..clauses.first().map_or(1, |clause| clause.patterns.len()) {
            let Some((argument, rest)) = self.types.function(&result) else {
                return refuse_with(
                    place,
                    "mismatched types",
                    format!("this takes more arguments than `{}` has", self.shown(expected)),
                );
            };
            subjects.push((self.fresh_name(), argument));
            result = rest;
        }
        let body = self.clauses(place, what, clauses, &subjects, &result)?;
        Ok(Code::lambda(subjects.into_iter().map(|(name, _)| name), body))
    }

    /// `what` names it if nothing matches.
    pub(super) fn clauses(
        &mut self,
        place: Place,
        what: &str,
        clauses: &[Clause],
        subjects: &[(Name, Ty)],
        result: &Ty,
    ) -> Result<Code> {
        let alternative = |checker: &mut Self, clause: &Clause| {
            let (mut steps, first) = (Vec::new(), checker.frame.locals.len());
            if clause.patterns.len() != subjects.len() {
                return refuse(place, format!("the clauses of this {what} have different numbers of arguments"));
            }
            for (pattern, (name, ty)) in clause.patterns.iter().zip(subjects) {
                checker.pattern(pattern, &Code::Variable(*name), ty, &mut steps)?;
            }
            checker.check_distinct(place, first)?;
            checker.body(&clause.body, steps, result)
        };
        let alternatives: Vec<Alternative> =
            clauses.iter().map(|clause| self.scoped(|checker| alternative(checker, clause))).collect::<Result<_>>()?;
        let is_total =
            alternatives.iter().any(|one| matches!(one.outcome, Outcome::Result(_)) && !one.steps.iter().any(Step::can_fail));
        let failure = if is_total { Code::UNIT } else { self.failure(place, &format!("Non-exhaustive patterns in {what}")) };
        Ok(self.first_of(alternatives, failure))
    }

    fn body(&mut self, body: &Body, mut steps: Vec<Step>, expected: &Ty) -> Result<Alternative> {
        steps.extend(self.local_group(self.bindings(&body.locals)?)?);
        if let [(guards, result)] = &body.branches[..]
            && guards.is_empty()
        {
            return Ok(Alternative { steps, outcome: Outcome::Result(self.check(result, expected)?) });
        }
        let branches = body.branches.iter().map(|(guards, result)| {
            self.scoped(|checker| {
                Ok(Alternative { steps: checker.guards(guards)?, outcome: Outcome::Result(checker.check(result, expected)?) })
            })
        });
        Ok(Alternative { steps, outcome: Outcome::Branches(branches.collect::<Result<_>>()?) })
    }

    fn guards(&mut self, guards: &[Statement]) -> Result<Vec<Step>> {
        let mut steps = Vec::new();
        for guard in guards {
            match guard {
                Statement::Plain(condition) => steps.push(Step::Guard(self.check(condition, &Ty::BOOL)?)),
                Statement::Let(locals) => steps.extend(self.local_sequence(locals)?),
                Statement::Bind(pattern, subject) => {
                    let (ty, name) = (self.types.hole(), self.fresh_name());
                    steps.push(Step::Bind(name, self.check(subject, &ty)?));
                    self.pattern(pattern, &Code::Variable(name), &ty, &mut steps)?;
                }
            }
        }
        Ok(steps)
    }
}
