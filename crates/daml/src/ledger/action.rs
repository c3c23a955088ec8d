//! What an update does to the ledger, in the order in which the specification checks it.

use super::{Contract, DEEPEST_VALUE, Event, Exercise, Node, includes};
use crate::eval::{Failure, Machine, Refusal, Result, unwrapped};
use crate::lf::{Action, DataId, Expr, Name};
use crate::value::{ContractId, Value};
use std::rc::Rc;

impl<'p> Machine<'p> {
    pub(crate) fn perform(&mut self, action: Action, operands: &[Value]) -> Result<Value> {
        if !self.ledger.is_in_transaction() {
            return Failure::ill_typed("an update outside a transaction");
        }
        self.note_action();
        Ok(match (action, operands) {
            (Action::Create(data), [value]) => {
                let (template, payload) = if self.program[data].template.is_some() { (data, value) } else { unwrapped(value)? };
                Value::Contract(self.create(template, payload.clone())?)
            }
            (Action::Exercise(data, choice), [id, argument, guard @ ..]) => {
                self.exercise(data, choice, id, argument.clone(), guard.first())?
            }
            (Action::ExerciseByKey(data, choice), [key, argument]) => {
                let id = Value::Contract(self.by_key(data, key)?);
                self.exercise(data, choice, &id, argument.clone(), None)?
            }
            (Action::Fetch(data), [id]) => self.fetch(data, id)?,
            (Action::FetchByKey(data), [key]) => {
                let id = Value::Contract(self.by_key(data, key)?);
                let contract = self.fetch(data, &id)?;
                match self.program.known_name("contract").zip(self.program.known_name("contractId")) {
                    Some(names) if self.program[self.program.package_of(data)].language.0 == 1 => {
                        Value::Struct([(names.0, contract), (names.1, id)].into())
                    }
                    _ => self.pair(id, contract)?,
                }
            }
            (Action::LookupByKey(data), [key]) => {
                Value::optional(self.query_key(data, key, 1)?.pop().map(|found| Value::Contract(found.id)))
            }
            (Action::QueryByKey(data), [Value::Int(most @ 1..), key]) => {
                let found = self.query_key(data, key, *most as usize)?;
                let pairs = found.into_iter().map(|found| self.pair(Value::Contract(found.id), found.payload.clone()));
                Value::Some(Value::list(pairs.collect::<Result<Vec<_>>>()?).into())
            }
            (Action::GetTime, []) => self.ledger.time.clone(),
            (Action::IsTimeBelow, [limit]) => Value::Bool(self.is_less(&self.ledger.time.clone(), limit)?),
            (Action::Try, [body, handler]) => self.attempt(body, handler)?,
            _ => return Failure::ill_typed("an update"),
        })
    }

    pub(super) fn record(&mut self, event: Event) {
        let span = self.span;
        self.ledger.open().nodes.push(Node { event, span });
    }

    pub(super) fn parties(&mut self, function: &'p Expr, arguments: &[Value]) -> Result<Vec<Value>> {
        let list = self.call(function, arguments)?;
        self.elements(&list)
    }

    /// Works out all that a payload determines.
    pub(crate) fn instantiate(&mut self, id: ContractId, template: DataId, payload: Value) -> Result<Contract> {
        let (definition, this, span) = (self.template(template)?, [payload], self.span);
        let is_valid = self.call(&definition.precondition, &this)?;
        if !self.truth(&is_valid)? {
            return Err(Refusal::Precondition(template).into());
        }
        let signatories = self.parties(&definition.signatories, &this)?;
        let observers =
            self.any_observer().map_or_else(|| self.parties(&definition.observers, &this), |anyone| Ok(vec![anyone]))?;
        let key = definition
            .key
            .as_ref()
            .map(|key| self.call(&key.body, &this).and_then(|value| self.key_value(template, value)))
            .transpose()?;
        let name = self.program.short(template);
        if signatories.is_empty() {
            return Err(Refusal::IllFormed(format!("this {name} has no signatory")).into());
        }
        if let Some(key) = &key
            && !self.covers(&signatories, &key.maintainers)
        {
            return Err(Refusal::IllFormed(format!("a maintainer of this {name}'s key isn't a signatory")).into());
        }
        let [payload] = this;
        self.span = span;
        Ok(Contract { id, template, payload, signatories, observers, key, created: self.ledger.time.clone() })
    }

    /// Takes all of the `required`, or else any one.
    pub(super) fn authorize(&mut self, required: &[Value], takes_all: bool, what: impl FnOnce() -> String) -> Result<()> {
        let Some(present) = self.ledger.open().authority.take() else { return Ok(()) };
        let is_authorized = if takes_all { self.covers(&present, required) } else { self.meets(&present, required) };
        let refusal = (!is_authorized).then(|| Refusal::Unauthorized {
            what: what(),
            present: present.clone(),
            required: required.to_vec(),
        });
        self.ledger.open().authority = Some(present);
        refusal.map_or(Ok(()), |refusal| Err(refusal.into()))
    }

    pub(super) fn create(&mut self, template: DataId, payload: Value) -> Result<ContractId> {
        let (id, program) = (self.ledger.new_id(), self.program);
        let contract = Rc::new(self.instantiate(id, template, payload)?);
        check_storable(&contract.payload)?;
        self.authorize(&contract.signatories, true, || format!("creating {}", program.short(template)))?;
        self.claim_key(&contract)?;
        self.ledger.admit(contract.clone());
        self.ledger.open().journal.push(id);
        self.record(Event::Create(contract));
        Ok(id)
    }

    /// The contract as the template or the interface `wanted` has it.
    pub(super) fn resolve(&mut self, id: ContractId, wanted: DataId) -> Result<Rc<Contract>> {
        self.materialise(id, wanted)?;
        let contract = self.ledger.contract(id).cloned().ok_or(Refusal::NotFound(id))?;
        if !self.ledger.is_active(id) {
            return Err(Refusal::NotActive(id).into());
        }
        if matches!((&contract.created, &self.ledger.time), (Value::Time(created), Value::Time(now)) if created > now) {
            return Err(Refusal::NotEffective(id).into());
        }
        if !self.is_visible(&contract, true) {
            return Err(Refusal::NotVisible(id).into());
        }
        let template = match self.program[wanted].template {
            Some(_) if self.program.are_versions(contract.template, wanted) => self.vetted(wanted)?,
            Some(_) => return Err(Refusal::WronglyTyped { id, expected: wanted, actual: contract.template }.into()),
            None => self.preferred(contract.template)?,
        };
        if template != wanted && self.program.instance(wanted, template).is_none() {
            return Err(Refusal::NotImplemented { id, interface: wanted, template }.into());
        }
        if template == contract.template { Ok(contract) } else { self.upgraded_contract(&contract, template) }
    }

    pub(super) fn is_visible(&mut self, contract: &Contract, by_witnesses: bool) -> bool {
        let witnesses = self.ledger.witnesses.get(&contract.id).filter(|_| by_witnesses).into_iter().flatten();
        let Some(super::Open { readers: Some(readers), disclosed, first_own, .. }) = &self.ledger.open else { return true };
        contract.id.0 >= *first_own
            || disclosed.contains(&contract.id)
            || contract.stakeholders().chain(witnesses).any(|party| includes(readers, party))
    }

    fn value_as(&self, contract: &Contract, wanted: DataId) -> Value {
        if contract.template == wanted {
            contract.payload.clone()
        } else {
            Value::any(contract.template, contract.payload.clone())
        }
    }

    fn fetch(&mut self, data: DataId, id: &Value) -> Result<Value> {
        let (contract, program) = (self.identify(id).and_then(|id| self.resolve(id, data))?, self.program);
        let stakeholders: Vec<Value> = contract.stakeholders().cloned().collect();
        self.authorize(&stakeholders, false, || {
            format!("fetching {}, for which one stakeholder will do,", program.short(contract.template))
        })?;
        self.record(Event::Fetch(contract.clone()));
        Ok(self.value_as(&contract, data))
    }

    pub(super) fn exercise(
        &mut self,
        owner: DataId,
        name: Name,
        id: &Value,
        argument: Value,
        guard: Option<&Value>,
    ) -> Result<Value> {
        let (program, span) = (self.program, self.span);
        let what = || format!("exercising {} on {}", &program[name], program.short(owner));
        let choice = program[owner].choice(name).ok_or_else(|| Refusal::Other(format!("{} has no such choice", what())))?;
        let contract = self.identify(id).and_then(|id| self.resolve(id, owner))?;
        let inputs = [self.value_as(&contract, owner), argument.clone(), Value::Contract(contract.id)];
        if let Some(guard) = guard
            && !self.apply(guard, &inputs[..1]).and_then(|answer| self.truth(&answer))?
        {
            return Err(Refusal::Other(format!("the guard on {} doesn't hold", what())).into());
        }
        let actors = self.parties(&choice.controllers, &inputs[..2])?;
        let mut listed =
            |parties: &'p Option<Expr>| parties.as_ref().map(|parties| self.parties(parties, &inputs[..2])).transpose();
        let (observers, authorizers) = (listed(&choice.observers)?.unwrap_or_default(), listed(&choice.authorizers)?);
        check_storable(&argument)?;
        self.span = span.or(choice.span);
        if actors.is_empty() || authorizers.as_ref().is_some_and(Vec::is_empty) {
            return Err(Refusal::IllFormed(format!("{} has no controller", what())).into());
        }
        self.authorize(&[&actors[..], authorizers.as_deref().unwrap_or_default()].concat(), true, what)?;
        if choice.is_consuming {
            self.release_key(&contract)?;
            self.ledger.active.remove(&contract.id);
            self.ledger.open().journal.push(contract.id);
        }
        let authority = authorizers.unwrap_or_else(|| [&contract.signatories[..], &actors].concat());
        let outer_authority = self.ledger.open().authority.replace(authority);
        self.span = choice.span.or(span);
        let (result, children) = self
            .collecting(|machine| machine.call(&choice.body, &inputs).and_then(|update| machine.apply(&update, &[Value::Unit])));
        let result = result.and_then(|result| check_storable(&result).map(|()| result));
        let (is_consuming, kept) = (choice.is_consuming, result.as_ref().ok().cloned());
        let exercise =
            Exercise { contract, owner, choice: name, is_consuming, actors, observers, argument, result: kept, children };
        let open = self.ledger.open();
        open.authority = outer_authority;
        open.nodes.push(Node { event: Event::Exercise(exercise.into()), span: span.or(choice.span) });
        result.inspect(|_| self.span = span)
    }

    fn collecting(&mut self, act: impl FnOnce(&mut Self) -> Result<Value>) -> (Result<Value>, Vec<Node>) {
        let earlier = std::mem::take(&mut self.ledger.open().nodes);
        let result = act(self);
        (result, std::mem::replace(&mut self.ledger.open().nodes, earlier))
    }

    fn attempt(&mut self, body: &Value, handler: &Value) -> Result<Value> {
        let savepoint = self.ledger.savepoint();
        let (result, nodes) =
            self.collecting(|machine| machine.catching(|machine| machine.apply(body, &[Value::Unit, Value::Unit])));
        let Err(Failure::Exception(exception)) = result.as_ref().map_err(|failure| &**failure) else {
            self.ledger.open().nodes.extend(nodes);
            return result;
        };
        self.ledger.restore(savepoint);
        self.record_rollback(nodes);
        match self.apply(handler, std::slice::from_ref(exception)).and_then(|handled| self.force(&handled))? {
            Value::Some(update) => self.apply(&update, &[Value::Unit]),
            _ => result,
        }
    }

    /// In normal form, a rollback isn't empty, and has no other at either end.
    fn record_rollback(&mut self, mut nodes: Vec<Node>) {
        let is_rollback = |node: &Node| matches!(node.event, Event::Rollback(_));
        let leading = nodes.iter().take_while(|node| is_rollback(node)).count();
        self.ledger.open().nodes.extend(nodes.drain(..leading));
        if let Some(Node { event: Event::Rollback(last), .. }) = nodes.pop_if(|node| is_rollback(node)) {
            nodes.extend(last);
        }
        if !nodes.is_empty() {
            self.record(Event::Rollback(nodes));
        }
    }
}

/// Whether a value may leave the engine, in a transaction or as a view.
pub fn check_storable(value: &Value) -> Result<()> {
    check_within(value, DEEPEST_VALUE)
}

fn check_within(value: &Value, levels: usize) -> Result<()> {
    let check = |part: &Value| if levels > 0 { check_within(part, levels - 1) } else { Err(Refusal::Nesting.into()) };
    match value {
        Value::Text(text) if text.contains('\0') => Err(Refusal::Other("a text holds the null character".into()).into()),
        Value::Record(_, fields) => fields.iter().try_for_each(check),
        other => other.parts().into_iter().try_for_each(check),
    }
}
