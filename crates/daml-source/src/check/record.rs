//! Checks the building of records, and the reading and changing of their fields.

use super::constructor::{Constructor, Form};
use super::matching::{Alternative, Outcome};
use super::scope::Entity;
use super::{Checker, Code, Ty};
use crate::diagnostic::{Result, refuse};
use crate::syntax::{Expr, ExprKind, Fields, Place, Word};
use indenture_daml::lf::{Name, Operation};

impl Checker {
    pub(super) fn in_field_order<T: Clone>(&self, constructor: &Constructor, fields: &Fields<T>) -> Result<Vec<Option<T>>> {
        let mut ordered = vec![None; constructor.fields.len()];
        for (path, value) in &fields.given {
            let Some(position) = constructor.position(path[0].name).filter(|_| path.len() == 1) else {
                return self.about(path[0], &format!("`{}` has no field {{}}", &self.program[constructor.name]));
            };
            if ordered[position].replace(value.clone()).is_some() {
                return self.about(path[0], "the field {} is given twice");
            }
        }
        Ok(ordered)
    }

    pub(super) fn with(&mut self, place: Place, subject: &Expr, fields: &Fields<Expr>, expected: &Ty) -> Result<Code> {
        if let ExprKind::Name(word) = *subject.kind
            && self.program[word.name].starts_with(char::is_uppercase)
        {
            let constructor = self.constructor(word)?;
            let value = |(given, &(name, _)): (Option<Expr>, &(Name, Ty))| {
                let word = Word { qualifier: None, name, place: word.place };
                let is_in_scope =
                    || self.local_index(word).is_some() || matches!(self.unit.own.values.get(&name), Some(Entity::Value(_)));
                let implied = || (fields.has_wildcard && is_in_scope()).then(|| place.holding(ExprKind::Name(word)));
                given.or_else(implied).map_or_else(|| self.about(word, "the field {} is missing"), Ok)
            };
            let values = self
                .in_field_order(&constructor, fields)?
                .into_iter()
                .zip(&constructor.fields)
                .map(value)
                .collect::<Result<_>>()?;
            return self.application(&place.holding(ExprKind::Apply(subject.clone(), values)), expected);
        }
        if fields.has_wildcard {
            return refuse(place, "`..` can only follow a constructor");
        }
        let record = self.check(subject, expected)?;
        fields.given.iter().try_fold(record, |record, (path, value)| self.changed(record, expected, path, value))
    }

    fn changed(&mut self, record: Code, ty: &Ty, path: &[Word], value: &Expr) -> Result<Code> {
        let Some((&field, deeper)) = path.split_first() else { return self.check(value, ty) };
        let (set, field_type) = self.accessor(["SetField", "setField"], ty, field)?;
        if deeper.is_empty() {
            return Ok(set.apply([self.check(value, &field_type)?, record]));
        }
        let name = self.fresh_name();
        let (inner, inner_type) = self.field(Code::Variable(name), ty, field)?;
        self.expect(field.place, &inner_type, &field_type)?;
        Ok(Code::bind(vec![(name, record)], set.apply([self.changed(inner, &field_type, deeper, value)?, Code::Variable(name)])))
    }

    /// It is solved at once if it can be, so that the field's type is known from here on.
    fn accessor(&mut self, [class, method]: [&str; 2], record: &Ty, field: Word) -> Result<(Code, Ty)> {
        let (ty, mark) = (self.types.hole(), self.frame.wanted.len());
        let code = self.method(field.place, class, method, &[Ty::Symbol(field.name), record.clone(), ty.clone()])?;
        self.solve(mark).map(|()| (code, ty))
    }

    pub(super) fn field(&mut self, record: Code, ty: &Ty, field: Word) -> Result<(Code, Ty)> {
        self.accessor(["GetField", "getField"], ty, field).map(|(get, ty)| (get.apply([record]), ty))
    }

    /// A field's name as a function.
    pub(super) fn selector(&mut self, place: Place, name: Name, owner: Option<Ty>) -> Result<(Code, Ty)> {
        let record = match owner.and_then(|head| self.constructors_of(&head).pop()) {
            Some(constructor) => constructor.result().substituted(&self.types.fresh(&constructor.variables)),
            None => self.types.hole(),
        };
        let (get, ty) = self.accessor(["GetField", "getField"], &record, Word { qualifier: None, name, place })?;
        Ok((get, record.to(ty)))
    }

    /// The function that reads or `sets` a field of a known type, and the field's type.
    pub(super) fn field_function(&mut self, place: Place, record: &Ty, field: Name, sets: bool) -> Option<(Code, Ty)> {
        let (head, arguments) = self.types.spine(record);
        let ([value, subject, ..], mut alternatives, mut ty) = (Name::TEMPORARIES, Vec::new(), None);
        for constructor in self.constructors_of(&head) {
            let Some(position) = constructor.position(field) else { continue };
            let mut steps = Vec::new();
            let result = match constructor.form {
                Form::Record(data) if sets => {
                    Code::operate(Operation::Replace(data, field), [subject, value].map(Code::Variable))
                }
                Form::Record(data) => Code::operate(Operation::Project(data, field), [Code::Variable(subject)]),
                _ => {
                    let mut fields = self.open(&constructor, &Code::Variable(subject), &mut steps);
                    let old = std::mem::replace(&mut fields[position], Code::Variable(value));
                    if sets { constructor.build(fields) } else { old }
                }
            };
            ty = Some(constructor.fields[position].1.substituted(&super::ty::paired(&constructor.variables, &arguments)));
            alternatives.push(Alternative { steps, outcome: Outcome::Result(result) });
        }
        let failure = match alternatives.first()?.steps.is_empty() {
            true => Code::UNIT,
            false => self.failure(place, &format!("No match in record selector {}", &self.program[field])),
        };
        Some((Code::lambda(sets.then_some(value).into_iter().chain([subject]), self.first_of(alternatives, failure)), ty?))
    }
}
