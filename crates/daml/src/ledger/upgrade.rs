//! Package upgrades: which version is used, and how a value passes from one to another.

use super::Contract;
use super::key::trimmed;
use crate::eval::{Failure, Machine, Refusal, Result};
use crate::lf::{DataId, Primitive, Type};
use crate::value::{Map, Value};
use indenture_term::recurse;
use std::rc::Rc;

impl Machine<'_> {
    /// The type itself too.
    pub(crate) fn versions(&self, data: DataId) -> impl Iterator<Item = DataId> {
        let (program, own) = (self.program, self.program.package_of(data));
        let namesakes = program.package_ids().filter(move |&other| other != own && program[other].name == program[own].name);
        namesakes
            .filter_map(move |other| program.counterpart(data, other))
            .filter(move |&other| program.are_versions(data, other))
            .chain([data])
    }

    pub(super) fn vetted(&self, data: DataId) -> Result<DataId> {
        let package = self.program.package_of(data);
        match self.ledger.unvetted.contains(&package) {
            true => {
                Err(Refusal::Other(format!("{}-{} isn't vetted", self.program[package].name, self.program[package].version))
                    .into())
            }
            false => Ok(data),
        }
    }

    /// The version that the submission prefers, or else the newest.
    pub fn preferred(&self, data: DataId) -> Result<DataId> {
        let rank = |&version: &DataId| {
            let package = self.program.package_of(version);
            let is_asked_for = self.ledger.open.as_ref().is_some_and(|open| open.preferred.contains(&package));
            (is_asked_for, !self.ledger.unvetted.contains(&package), self.program[package].release())
        };
        self.vetted(self.versions(data).reduce(|best, next| std::cmp::max_by_key(best, next, rank)).unwrap_or(data))
    }

    /// `of_type` says what type the value has in a version.
    pub(super) fn upgraded_to(
        &self,
        value: &Value,
        from: DataId,
        to: DataId,
        of_type: impl Fn(DataId) -> Option<Type>,
    ) -> Result<Value> {
        match from == to {
            true => Ok(value.clone()),
            false => self.upgraded(value, &of_type(to).ok_or_else(|| self.misfit(to, "lacks the choice or the key"))?),
        }
    }

    fn misfit(&self, data: DataId, why: &str) -> Box<Failure> {
        let package = &self.program[self.program.package_of(data)];
        Refusal::Upgrade(format!("{} in {}-{} {why}", self.program.short(data), package.name, package.version)).into()
    }

    /// New optional fields are empty, and only empty ones may be lost.
    pub fn upgraded(&self, value: &Value, to: &Type) -> Result<Value> {
        let inner = |value: &Value, index: usize| self.upgraded(value, &to.argument(index));
        recurse(|| match (value, to.data()) {
            (Value::Record(from, _) | Value::Variant(from, ..) | Value::Enum(from, _), Some(data))
                if *from == data && to.arguments.is_empty() =>
            {
                Ok(value.clone())
            }
            (Value::Input(_), _) => Err(Failure::Cut("an unknown value that passes between versions of a package").into()),
            (Value::Record(_, fields), Some(data)) => {
                let wanted = self.program[data].fields().len();
                if fields.iter().skip(wanted).any(|lost| !matches!(lost, Value::None)) {
                    let is_unknown = fields.iter().skip(wanted).any(|lost| matches!(lost, Value::Input(_)));
                    return Err(if is_unknown {
                        Failure::Cut("a downgrade of an unknown value").into()
                    } else {
                        self.misfit(data, "lacks a field that is set")
                    });
                }
                let field = |position: usize| match (fields.get(position), self.program[data].type_at(position, &to.arguments)) {
                    (Some(field), Some(of_type)) => self.upgraded(field, &of_type),
                    (None, Some(of_type)) if of_type.primitive() == Some(Primitive::Optional) => Ok(Value::None),
                    _ => Err(self.misfit(data, "has a new field that isn't optional")),
                };
                Ok(Value::Record(data, (0..wanted).map(field).collect::<Result<_>>()?))
            }
            (&Value::Variant(from, position, _) | &Value::Enum(from, position), Some(data)) => {
                let index = position as usize;
                if self.program[from].name_at(index) != self.program[data].name_at(index) {
                    return Err(self.misfit(data, "lacks the constructor"));
                }
                Ok(match (value, self.program[data].type_at(index, &to.arguments)) {
                    (Value::Variant(_, _, argument), Some(of_type)) => {
                        Value::Variant(data, position, self.upgraded(argument, &of_type)?.into())
                    }
                    _ => Value::Enum(data, position),
                })
            }
            (Value::Some(content), _) => Ok(Value::Some(inner(content, 0)?.into())),
            (Value::Cons(cell), _) => Ok(Value::cons(inner(&cell.head, 0)?, self.upgraded(&cell.tail, to)?)),
            (Value::Map(map), _) => {
                let [keys, values] = to.entry();
                let entries = map
                    .entries()
                    .into_iter()
                    .map(|(key, value)| Ok((self.upgraded(key, &keys)?, self.upgraded(value, &values)?)));
                Ok(Value::Map(Map::from_sorted(&entries.collect::<Result<Vec<_>>>()?)))
            }
            _ => Ok(value.clone()),
        })
    }

    /// The other version must agree on the contract's parties and key.
    pub(super) fn upgraded_contract(&mut self, contract: &Contract, template: DataId) -> Result<Rc<Contract>> {
        if self.path.is_some() {
            return Err(Failure::Cut("a contract of another version of its package").into());
        }
        let payload = self.upgraded(&contract.payload, &Type::named(template))?;
        let new = match self.instantiate(contract.id, template, payload) {
            Err(failure) if matches!(*failure, Failure::Exception(_)) => {
                return Err(Refusal::Upgrade(self.explain(&failure)).into());
            }
            other => other?,
        };
        let facts = |contract: &Contract| {
            let key = contract.key.iter().map(|key| trimmed(&key.value));
            let maintainers = contract.key.iter().flat_map(|key| &key.maintainers).cloned().collect();
            ([contract.signatories.clone(), contract.stakeholders().cloned().collect(), maintainers], Value::list(key))
        };
        let ((old_parties, old_key), (new_parties, new_key)) = (facts(contract), facts(&new));
        let has_same_parties =
            old_parties.iter().zip(&new_parties).all(|(old, new)| self.covers(old, new) && self.covers(new, old));
        if !has_same_parties || !self.are_equal(&old_key, &new_key)? {
            return Err(self.misfit(template, "gives the contract other parties or another key"));
        }
        Ok(Contract { created: contract.created.clone(), ..new }.into())
    }
}
