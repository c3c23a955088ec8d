//! Contract keys.

use super::{Contract, Event, KeyValue};
use crate::eval::{Failure, Machine, Refusal, Result};
use crate::lf::DataId;
use crate::value::{ContractId, Value};
use std::rc::Rc;

impl Machine<'_> {
    pub(super) fn key_value(&mut self, template: DataId, value: Value) -> Result<KeyValue> {
        let Some(key) = &self.template(template)?.key else { return Failure::ill_typed("a key") };
        let maintainers = self.parties(&key.maintainers, std::slice::from_ref(&value))?;
        if value.all_parts().any(|part| matches!(part, Value::Contract(_))) {
            return Err(Refusal::KeyHoldsId.into());
        }
        if maintainers.is_empty() {
            return Err(Refusal::IllFormed(format!("this key of {} has no maintainer", self.program.short(template))).into());
        }
        Ok(KeyValue { value, maintainers })
    }

    /// Versions of a template share their keys.
    fn entry(&self, template: DataId, key: &Value) -> Value {
        let first = self.versions(template).min().unwrap_or(template);
        Value::cons(Value::Int(first.0.into()), if self.versions(template).count() > 1 { trimmed(key) } else { key.clone() })
    }

    /// `None` if no contract has ever had the key.
    pub fn holders(&mut self, template: DataId, key: &Value) -> Result<Option<Vec<ContractId>>> {
        let found = self.look_up(&self.ledger.keys.clone(), &self.entry(template, key))?;
        Ok(found.map(|ids| ids.items().filter_map(|id| if let Value::Contract(id) = id { Some(*id) } else { None }).collect()))
    }

    pub(crate) fn set_holders(&mut self, template: DataId, key: &Value, ids: Vec<ContractId>) -> Result<()> {
        let ids = Value::list(ids.into_iter().map(Value::Contract));
        self.ledger.keys = self.changed(&self.ledger.keys.clone(), &self.entry(template, key), Some(&ids))?;
        Ok(())
    }

    pub(super) fn claim_key(&mut self, contract: &Contract) -> Result<()> {
        let (Some(key), template) = (&contract.key, contract.template) else { return Ok(()) };
        let others = self.holders(template, &key.value)?.unwrap_or_default();
        if !others.is_empty() && self.program[self.program.package_of(template)].language.has_unique_keys() {
            return Err(Refusal::DuplicateKey(template, key.value.clone()).into());
        }
        self.set_holders(template, &key.value, [vec![contract.id], others].concat())
    }

    pub(super) fn release_key(&mut self, contract: &Contract) -> Result<()> {
        let Some(key) = &contract.key else { return Ok(()) };
        let mut holders = self.holders(contract.template, &key.value)?.unwrap_or_default();
        holders.retain(|&id| id != contract.id);
        self.set_holders(contract.template, &key.value, holders)
    }

    fn find(&mut self, template: DataId, key: &KeyValue, most: usize) -> Result<Vec<Rc<Contract>>> {
        let holders = match self.holders(template, &key.value)? {
            Some(holders) => holders,
            None => self.suppose_holder(template, &key.value)?,
        };
        let mut found = Vec::new();
        for id in holders {
            let Some(contract) = self.ledger.contract(id).cloned().filter(|_| found.len() < most) else { break };
            // A key finds only what the readers have a stake in.
            if self.is_visible(&contract, false) {
                found.push(self.resolve(id, template)?);
            } else if self.program[self.program.package_of(template)].language.has_unique_keys() {
                return Err(Refusal::NotVisible(id).into());
            }
        }
        Ok(found)
    }

    pub(super) fn by_key(&mut self, template: DataId, key: &Value) -> Result<ContractId> {
        let key = self.key_value(template, key.clone())?;
        Ok(self.find(template, &key, 1)?.pop().ok_or(Refusal::KeyNotFound(template, key.value))?.id)
    }

    pub(super) fn query_key(&mut self, template: DataId, key: &Value, most: usize) -> Result<Vec<Rc<Contract>>> {
        let (key, program) = (self.key_value(template, key.clone())?, self.program);
        let found = self.find(template, &key, most)?;
        self.authorize(&key.maintainers, true, || format!("looking up a key of {}", program.short(template)))?;
        self.record(Event::Lookup { template, key: key.value, found: found.iter().map(|contract| contract.id).collect() });
        Ok(found)
    }
}

/// Without the empty optional fields that a later version adds.
pub(super) fn trimmed(value: &Value) -> Value {
    let Value::Record(data, fields) = value else { return value.clone() };
    let kept = fields.iter().rposition(|field| !matches!(field, Value::None)).map_or(0, |last| last + 1);
    Value::Record(*data, fields[..kept].iter().map(trimmed).collect())
}
