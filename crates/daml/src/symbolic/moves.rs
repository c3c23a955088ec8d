//! The commands that can be submitted, with unknowns for all that they take.

use super::{Assignment, Inputs, Place, Sort};
use crate::eval::{Failure, Machine};
use crate::ledger::{Command, Rejected, Submission, Target, Transaction};
use crate::lf::{Choice, DataId, Name, Primitive, Program, SpanId, Type};
use crate::value::{ContractId, Value};
use indenture_term::{U256, exact_word};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    pub template: DataId,
    /// With the template or the interface that has it. `None` creates a contract.
    pub choice: Option<(DataId, Name)>,
}

impl Move {
    pub fn of(program: &Program, template: DataId) -> impl Iterator<Item = Move> {
        let interfaces = program
            .data_ids()
            .filter(move |&data| program[data].interface.is_some() && program.instance(data, template).is_some());
        let choices = [template]
            .into_iter()
            .chain(interfaces)
            .flat_map(|owner| program[owner].choices.iter().map(move |choice| (owner, choice.name)));
        [None].into_iter().chain(choices.map(Some)).map(move |choice| Move { template, choice })
    }

    pub fn definition(self, program: &Program) -> Option<&Choice> {
        self.choice.and_then(|(owner, name)| program[owner].choice(name))
    }

    /// `Template.Choice`, or the template alone.
    pub fn name(self, program: &Program) -> String {
        let choice = self.choice.map(|(_, name)| format!(".{}", &program[name]));
        program.short(self.template).to_owned() + &choice.unwrap_or_default()
    }

    pub fn span(self, program: &Program) -> Option<SpanId> {
        let own = self.definition(program).filter(|_| self.choice.is_some_and(|(owner, _)| owner == self.template));
        own.and_then(|choice| choice.span).or(program[self.template].span)
    }

    pub fn draft(self, program: &Program, inputs: &mut Inputs) -> Option<Command> {
        let mut make = |of_type: &Type, label: &str| inputs.make(program, of_type, Place::of_caller(label));
        let Some((owner, name)) = self.choice else {
            return Some(Command {
                data: self.template,
                is_exact: true,
                target: Target::New(make(&Type::named(self.template), "this")?),
                choice: None,
            });
        };
        let target = Target::Id(make(&Type::of(Primitive::ContractId, [Type::named(self.template)]), "self")?);
        Some(Command {
            data: owner,
            is_exact: true,
            target,
            choice: Some((name, make(&self.definition(program)?.argument, "argument")?)),
        })
    }

    /// Submits it as whoever it takes.
    pub fn play(self, machine: &mut Machine, command: &Command) -> Result<Transaction, Box<Rejected>> {
        machine.span = self.span(machine.program);
        let refused =
            |failure: Box<Failure>| Box::new(Rejected { failure: *failure, span: None, attempt: Transaction::default() });
        if let Target::Id(id) = &command.target {
            machine.identify(id).and_then(|id| machine.materialise(id, self.template)).map_err(refused)?;
        }
        machine
            .submit(&Submission { commands: vec![command.clone()], ..Submission::default() })
            .map(|(transaction, _)| transaction)
    }
}

/// Values from a real run, for a search to start at.
pub struct Seeder<'s> {
    pub program: &'s Program,
    pub inputs: &'s mut Inputs,
    pub contract: &'s dyn Fn(ContractId) -> Option<(DataId, Value)>,
    pub assignment: Assignment,
}

impl Seeder<'_> {
    pub fn seed(&mut self, unknown: &Value, known: &Value) {
        match (unknown, known) {
            (Value::Record(_, unknown), Value::Record(_, known)) => {
                unknown.iter().zip(known.iter()).for_each(|(unknown, known)| self.seed(unknown, known))
            }
            (Value::Symbol(symbol), _) => {
                let wanted = self.inputs.number(known).and_then(|(_, number)| number.value());
                let least = symbol.number.evaluate(|_| U256::ZERO);
                if let (Some(variable), Some(wanted)) = (symbol.variable(), wanted) {
                    let value = exact_word(&(wanted - least)).unwrap_or_default().min(self.inputs.terms.range(variable).high);
                    self.assignment.insert(variable, value);
                }
            }
            (&Value::Input(input), &Value::Contract(id)) => {
                let Some((template, payload)) = (self.contract)(id) else { return };
                let options = self.inputs[input]
                    .of_type
                    .argument(0)
                    .data()
                    .map(|wanted| self.program.implementers(wanted))
                    .unwrap_or_default();
                let index = options.iter().position(|&option| option == template).unwrap_or(0);
                self.assignment.insert(self.inputs.template_choice(input), U256::from(index));
                self.inputs.payload(self.program, input, template).inspect(|unknown| self.seed(unknown, &payload));
            }
            (&Value::Input(input), _) => {
                let (form, parts) = taken_apart(known);
                self.assignment.insert(self.inputs[input].form, U256::from(form));
                let unknown = self.inputs.parts(self.program, input, form).unwrap_or_default();
                unknown.iter().zip(&parts).for_each(|(unknown, known)| indenture_term::recurse(|| self.seed(unknown, known)));
            }
            _ => {}
        }
    }
}

fn taken_apart(known: &Value) -> (usize, Vec<Value>) {
    match known {
        Value::Bool(truth) => ((*truth).into(), Vec::new()),
        Value::Enum(_, position) => (*position as usize, Vec::new()),
        Value::Variant(_, position, argument) => (*position as usize, vec![Value::clone(argument)]),
        Value::Some(inner) => (1, vec![Value::clone(inner)]),
        Value::Cons(cell) => (1, vec![cell.head.clone(), cell.tail.clone()]),
        Value::Map(map) => {
            let entries: Vec<(Value, Value)> =
                map.entries().into_iter().map(|(key, value)| (key.clone(), value.clone())).collect();
            let Some(((key, value), rest)) = entries.split_first() else { return (0, Vec::new()) };
            (1, vec![key.clone(), value.clone(), Value::Map(crate::value::Map::from_sorted(rest))])
        }
        _ => (0, Vec::new()),
    }
}

pub fn unknown_time(inputs: &mut Inputs) -> Value {
    inputs.scalar(Sort::Time, Place::of_caller("now"))
}
