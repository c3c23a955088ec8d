//! Queries of the active contracts. The results come in the order of creation.

use super::Runner;
use super::answer::unknown_form;
use crate::eval::Result;
use crate::ledger::{Contract, includes};
use crate::lf::{DataId, Type};
use crate::value::{ContractId, Value};
use std::rc::Rc;

impl Runner<'_, '_> {
    fn is_shown(&self, contract: &Contract, question: &Value) -> bool {
        let ledger = &self.machine.ledger;
        let is_effective =
            matches!((&contract.created, &ledger.time), (Value::Time(created), Value::Time(now)) if created <= now);
        is_effective
            && ledger.is_active(contract.id)
            && self.listed(question, "parties").any(|party| includes(contract.stakeholders(), party))
    }

    fn shown(&self, question: &Value, is_wanted: impl Fn(DataId) -> bool) -> Vec<Rc<Contract>> {
        self.machine
            .ledger
            .active()
            .filter(|contract| is_wanted(contract.template) && self.is_shown(contract, question))
            .cloned()
            .collect()
    }

    fn shown_by_id(&self, id: ContractId, question: &Value) -> Option<Rc<Contract>> {
        self.machine.ledger.contract(id).filter(|contract| self.is_shown(contract, question)).cloned()
    }

    fn asked_for(&self, question: &Value) -> Result<Option<Rc<Contract>>> {
        if let Value::Contract(id) = self.field(question, "cid")? {
            Ok(self.shown_by_id(*id, question))
        } else {
            unknown_form("cid")
        }
    }

    fn payload_as(&mut self, contract: &Contract, template: DataId) -> Result<Value> {
        // A disclosure is asked for by an interface's id too.
        let template = if self.program.are_versions(contract.template, template) { template } else { contract.template };
        let payload = self.machine.upgraded(&contract.payload, &Type::named(template))?;
        self.any_template(template, payload)
    }

    fn with_ids(&mut self, contracts: &[Rc<Contract>], template: DataId) -> Result<Vec<Value>> {
        let pair = |contract: &Rc<Contract>| {
            self.payload_as(contract, template).and_then(|payload| self.machine.pair(Value::Contract(contract.id), payload))
        };
        contracts.iter().map(pair).collect()
    }

    /// The payload, the template, and the text that stands for it in a disclosure.
    pub fn by_id(&mut self, question: &Value) -> Result<Option<[Value; 3]>> {
        let Some(contract) = self.asked_for(question)? else { return Ok(None) };
        let payload = self.payload_as(&contract, self.data_in(question, "tplId")?)?;
        Ok(Some([payload, self.type_rep(contract.template)?, Value::text(&format!("{:08x}", contract.id.0))]))
    }

    /// `None` if the view fails.
    fn view(&mut self, contract: &Contract, interface: DataId) -> Result<Option<Value>> {
        let template = self.machine.preferred(contract.template)?;
        if self.program.instance(interface, template).is_none() {
            return Ok(None);
        }
        match self
            .machine
            .upgraded(&contract.payload, &Type::named(template))
            .and_then(|payload| self.machine.view(interface, template, &payload))
            .and_then(|view| crate::ledger::check_storable(&view).map(|()| view))
        {
            Err(failure) if !failure.is_inconclusive() => Ok(None),
            view => view.map(Some),
        }
    }

    pub fn query(&mut self, name: &str, question: &Value) -> Result<Value> {
        let program = self.program;
        let data = self.data_in(question, if name.contains("Interface") { "interfaceId" } else { "tplId" })?;
        Ok(match name {
            "QueryACS" => {
                Value::list(self.with_ids(&self.shown(question, |template| program.are_versions(template, data)), data)?)
            }
            "QueryInterface" => {
                let implements = |template: DataId| {
                    self.machine.preferred(template).is_ok_and(|template| program.instance(data, template).is_some())
                };
                let contracts = self.shown(question, implements);
                let viewed = |contract: &Rc<Contract>| {
                    self.view(contract, data)
                        .and_then(|view| self.machine.pair(Value::Contract(contract.id), Value::optional(view)))
                };
                Value::list(contracts.iter().map(viewed).collect::<Result<Vec<_>>>()?)
            }
            "QueryInterfaceContractId" => {
                Value::optional(self.asked_for(question)?.map(|contract| self.view(&contract, data)).transpose()?.flatten())
            }
            "QueryContractKey" | "QueryByKey" | "QueryNByKey" => {
                let key = self.content(self.field(question, "key").or_else(|_| self.field(question, "contractKey"))?)?.1;
                if key.ids().next().is_some() {
                    return Err(crate::eval::Refusal::KeyHoldsId.into());
                }
                let holders =
                    self.machine.holders(data, key)?.into_iter().flatten().filter_map(|id| self.shown_by_id(id, question));
                let mut found = self.with_ids(&holders.collect::<Vec<_>>(), data)?.into_iter();
                match question.field(program, "limit") {
                    Some(Value::Int(limit)) => Value::list(found.take(usize::try_from(*limit).unwrap_or_default())),
                    _ => Value::optional(found.next()),
                }
            }
            _ => return unknown_form(name),
        })
    }
}
