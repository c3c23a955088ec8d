//! Data, exceptions and interfaces.

use super::machine::Operands;
use super::{Failure, Machine, Refusal, Result};
use crate::lf::{DataId, Expr, Instance, Name, Operation, Template, Type};
use crate::value::Value;
use std::rc::Rc;

impl<'p> Machine<'p> {
    pub(super) fn operate(&mut self, operation: &Operation, position: usize, mut operands: Operands) -> Result<Value> {
        let program = self.program;
        Ok(match (operation, &mut operands[..]) {
            (Operation::Replace(..), [Value::Record(data, fields), value]) if position < fields.len() => {
                Rc::make_mut(fields)[position] = std::mem::take(value);
                Value::Record(*data, fields.clone())
            }
            (Operation::Variant(data, _), [argument]) => Value::Variant(*data, position as u32, std::mem::take(argument).into()),
            (Operation::Struct(names), _) => {
                let mut members: Vec<(Name, Value)> = names.iter().copied().zip(operands).collect();
                members.sort_by_key(|&(name, _)| &program[name]);
                Value::Struct(members.into())
            }
            (Operation::ReplaceMember(name), [Value::Struct(members), value]) => Value::Struct(
                members.iter().map(|(known, old)| (*known, if known == name { &*value } else { old }.clone())).collect(),
            ),
            (Operation::Cons, _) => operands.into_iter().rev().reduce(|tail, head| Value::cons(head, tail)).unwrap_or_default(),
            (Operation::Some, [inner]) => Value::Some(std::mem::take(inner).into()),
            (Operation::ToAny(of_type), [value]) => Value::Any((of_type.clone(), std::mem::take(value)).into()),
            (Operation::FromAny(of_type), [Value::Any(any)]) => Value::optional((any.0 == *of_type).then(|| any.1.clone())),
            (Operation::TypeRep(of_type), _) => Value::TypeRep(of_type.clone().into()),
            (Operation::Throw, [exception]) => return Err(Failure::Exception(exception.clone()).into()),
            (Operation::Perform(action), operands) => self.perform(*action, operands)?,
            (Operation::Unsupported(what), _) => return Err(Failure::Unsupported((*what).into()).into()),
            (&Operation::Controllers(data, name) | &Operation::ChoiceObservers(data, name), operands) => {
                let Some(choice) = program[data].choice(name) else { return Failure::ill_typed("a choice") };
                let parties = if let Operation::Controllers(..) = operation {
                    Some(&choice.controllers)
                } else {
                    choice.observers.as_ref()
                };
                parties.map_or(Ok(Value::Nil), |parties| self.call(parties, operands))?
            }
            (_, [.., Value::Any(_)]) => self.on_interface(operation, &operands)?,
            _ => return Failure::ill_typed("an operation"),
        })
    }

    fn on_interface(&mut self, operation: &Operation, operands: &[Value]) -> Result<Value> {
        let wrapped = &operands[operands.len() - 1];
        let (template, payload) = unwrapped(wrapped)?;
        let on_payload = |machine: &mut Self, function: &'p Expr| machine.call(function, std::slice::from_ref(payload));
        Ok(match *operation {
            Operation::FromInterface(wanted) if self.program.are_versions(template, wanted) => {
                Value::Some(self.upgraded(payload, &Type::named(wanted))?.into())
            }
            Operation::FromInterface(_) => Value::None,
            Operation::UnsafeFromInterface(expected) if expected == template => payload.clone(),
            Operation::UnsafeFromInterface(expected) => {
                return Err(Refusal::WronglyTyped { id: self.identify(&operands[0])?, expected, actual: template }.into());
            }
            Operation::Narrow(interface) => Value::optional(self.program.instance(interface, template).map(|_| wrapped.clone())),
            Operation::UnsafeNarrow(interface) if self.program.instance(interface, template).is_some() => wrapped.clone(),
            Operation::UnsafeNarrow(interface) => {
                return Err(Refusal::NotImplemented { id: self.identify(&operands[0])?, interface, template }.into());
            }
            Operation::Method(interface, name) => {
                match self.instance(interface, template)?.methods.iter().find(|(known, _)| *known == name) {
                    Some((_, method)) => on_payload(self, method)?,
                    None => return Failure::ill_typed("a method"),
                }
            }
            Operation::View(interface) => self.view(interface, template, payload)?,
            Operation::Signatories => self.template(template).and_then(|template| on_payload(self, &template.signatories))?,
            Operation::Observers => self.template(template).and_then(|template| on_payload(self, &template.observers))?,
            Operation::TemplateOf => Value::TypeRep(Type::named(template).into()),
            _ => return Failure::ill_typed("an operation"),
        })
    }

    pub fn view(&mut self, interface: DataId, template: DataId, payload: &Value) -> Result<Value> {
        self.call(&self.instance(interface, template)?.view, std::slice::from_ref(payload))
    }

    fn instance(&self, interface: DataId, template: DataId) -> Result<&'p Instance> {
        self.program.instance(interface, template).map_or_else(|| Failure::ill_typed("an interface"), Ok)
    }

    pub fn template(&self, id: DataId) -> Result<&'p Template> {
        self.program[id].template.as_deref().map_or_else(|| Failure::ill_typed("a template"), Ok)
    }

    pub fn exception_message(&mut self, exception: &Value) -> Result<Value> {
        let (data, value) = unwrapped(exception)?;
        match &self.program[data].message {
            Some(message) => self.call(message, std::slice::from_ref(value)),
            None => Ok(Value::text(&crate::value::show(self.program, value, &()))),
        }
    }
}

/// The type and the content of an exception or an interface value.
pub fn unwrapped(value: &Value) -> Result<(DataId, &Value)> {
    let content = if let Value::Any(any) = value { any.0.data().map(|data| (data, &any.1)) } else { None };
    content.map_or_else(|| Failure::ill_typed("an exception or an interface"), Ok)
}
