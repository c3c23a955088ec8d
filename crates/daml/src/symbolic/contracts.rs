//! What unknown contract ids and keys stand for.
//!
//! Any contract that meets its `ensure` can be made by its signatories together. So a run needs no history: it supposes
//! a valid contract behind an id at the moment it looks there.

use super::{InputId, Origin, Path, Place, World};
use crate::eval::{Failure, Machine, Refusal, Result};
use crate::lf::{DataId, Primitive, Program, Type};
use crate::value::{ContractId, Value};
use std::rc::Rc;

impl Path {
    pub fn id_of(&self, input: InputId) -> Option<ContractId> {
        self.identified.iter().find(|(known, _)| *known == input).map(|&(_, id)| id)
    }

    /// The ids of the contracts that an input lies within, from the inside out. Each was made after those that it names.
    pub fn holders(&self, input: InputId) -> impl Iterator<Item = InputId> {
        let holder =
            |&input: &InputId| if let Origin::Contract(holder) = self.inputs[input].place.origin { Some(holder) } else { None };
        std::iter::successors(holder(&input), holder)
    }

    fn target(&self, input: InputId) -> Option<DataId> {
        self.inputs[input].of_type.argument(0).data()
    }
}

/// Nothing checks an id until it is used, so a proof lets any two be the same. A search spares those of different templates.
fn may_coincide(program: &Program, a: Option<DataId>, b: Option<DataId>) -> bool {
    a.zip(b).is_none_or(|(a, b)| program[a].template.is_none() || program[b].template.is_none() || program.are_versions(a, b))
}

fn invalid<T>() -> Result<T> {
    Err(Refusal::Other("the ledger can't be in this state".into()).into())
}

impl Machine<'_> {
    pub fn identify(&mut self, value: &Value) -> Result<ContractId> {
        let program = self.program;
        let (input, path) = match (value, self.path.as_deref()) {
            (&Value::Contract(id), _) => return Ok(id),
            (&Value::Input(input), Some(path)) => (input, path),
            _ => return Failure::ill_typed("a contract id"),
        };
        if let Some(known) = path.id_of(input) {
            return Ok(known);
        }
        let later: Vec<ContractId> = path.holders(input).filter_map(|holder| path.id_of(holder)).collect();
        let fits = |other: Option<DataId>| path.is_proving() || may_coincide(program, path.target(input), other);
        let earlier =
            path.identified.iter().filter(|(other, id)| !later.contains(id) && fits(path.target(*other))).map(|&(_, id)| id);
        let created = self.ledger.earlier().filter(|contract| path.world == World::Closed && fits(Some(contract.template)));
        let mut options: Vec<ContractId> = earlier.chain(created.map(|contract| contract.id)).collect();
        options.sort_unstable();
        options.dedup();
        let variable = path.inputs[input].form;
        let chosen = self.path().map_or(0, |path| path.choose(variable, options.len() + 1));
        let id = chosen.checked_sub(1).map_or_else(|| self.ledger.new_id(), |index| options[index]);
        self.note_action();
        self.path.iter_mut().for_each(|path| path.identified.push((input, id)));
        Ok(id)
    }

    /// Puts a contract behind an id that has none yet.
    pub(crate) fn materialise(&mut self, id: ContractId, wanted: DataId) -> Result<()> {
        let (program, is_known) = (self.program, self.ledger.contract(id).is_some());
        let Some(path) = self.path().filter(|path| path.world == World::Open && !is_known) else { return Ok(()) };
        let Some(&(input, _)) = path.identified.iter().find(|&&(_, known)| known == id) else { return Ok(()) };
        let templates = program.implementers(wanted);
        let variable = path.inputs.template_choice(input);
        let Some(&template) = templates.get(path.choose(variable, templates.len())) else {
            return Err(Failure::Cut("an interface that no template of the input implements").into());
        };
        let payload =
            path.inputs.payload(program, input, template).ok_or(Failure::Cut("a template that has no value to store"))?;
        let is_keyed = program[template].template.as_ref().is_some_and(|template| template.key.is_some());
        if is_keyed && path.is_proving() && path.tries > 0 {
            return Err(Failure::Cut("a key inside `try`").into());
        }
        let contract = self.supposing(|machine| {
            let contract = Rc::new(machine.instantiate(id, template, payload)?);
            if let Some(key) = &contract.key {
                if machine.holders(template, &key.value)?.is_some() {
                    let is_unique = program[program.package_of(template)].language.has_unique_keys();
                    return if is_unique { invalid() } else { Err(Failure::Cut("contracts that share a key").into()) };
                }
                machine.set_holders(template, &key.value, vec![id])?;
            }
            Ok(contract)
        })?;
        self.ledger.admit(contract.clone());
        self.path.iter_mut().for_each(|path| path.supposed.push((input, contract.clone())));
        Ok(())
    }

    fn supposing<T>(&mut self, suppose: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.path.iter_mut().for_each(|path| path.is_supposing = true);
        let supposed = suppose(self).or_else(|failure| if failure.is_inconclusive() { Err(failure) } else { invalid() })?;
        self.path.iter_mut().for_each(|path| path.is_supposing = false);
        Ok(supposed)
    }

    /// For a key that the run hasn't met: no contract has it, or one does.
    pub(crate) fn suppose_holder(&mut self, template: DataId, key: &Value) -> Result<Vec<ContractId>> {
        let program = self.program;
        let Some(path) = self.path().filter(|path| path.world == World::Open) else { return Ok(Vec::new()) };
        if path.is_proving() && !program[program.package_of(template)].language.has_unique_keys() {
            return Err(Failure::Cut("a key that several contracts may have").into());
        }
        let slot = (template, path.identified.len());
        if !path.key_holders.contains_key(&slot) {
            let id_type = Type::of(Primitive::ContractId, [Type::named(template)]);
            if let Some(Value::Input(input)) = path.inputs.make(program, &id_type, Place::of_caller("key")) {
                path.key_holders.insert(slot, input);
            }
        }
        let (false, Some(&input)) = (path.either_way(), path.key_holders.get(&slot)) else {
            return self.set_holders(template, key, Vec::new()).map(|()| Vec::new());
        };
        // It may be one whose id the run has already compared.
        let id = self.identify(&Value::Input(input))?;
        self.materialise(id, template)?;
        self.supposing(|machine| match machine.holders(template, key)? {
            Some(holders) if holders == [id] => Ok(holders),
            _ => invalid(),
        })
    }
}
