//! Submissions from scripts, and their transaction trees.

use super::answer::unknown_form;
use super::{Runner, fail};
use crate::eval::{Failure, Result};
use crate::ledger::{Command, Event, Node, Rejected, Submission, Target};
use crate::lf::{Name, Type};
use crate::value::Value;

#[derive(Clone, Copy, PartialEq)]
pub enum Expect {
    Success,
    Failure,
    Either,
}

impl Runner<'_, '_> {
    fn choice(&self, wrapper: &Value) -> Result<(Name, Value)> {
        // An interface's choice comes in a struct, with the interface's type beside it.
        let content = self.content(wrapper)?.1;
        match [content].into_iter().chain(content.parts()).find(|part| matches!(part, Value::Record(..))) {
            Some(argument @ Value::Record(data, _)) => Ok((self.program[*data].name, argument.clone())),
            _ => unknown_form("choice"),
        }
    }

    pub fn command(&self, command: &Value, is_exact: bool) -> Result<Command> {
        let (kind, fields) = self.constructor(command)?;
        let content = |name: &str| Ok::<_, Box<Failure>>(self.content(self.field(fields, name)?)?.1.clone());
        let (subject, target, choice) = match kind {
            "Create" => ("argC", Target::New(content("argC")?), None),
            "Exercise" => ("tplId", Target::Id(self.field(fields, "cId")?.clone()), Some("argE")),
            "ExerciseByKey" => ("tplId", Target::Key(content("keyE")?), Some("argE")),
            "CreateAndExercise" => ("tplArgCE", Target::New(content("tplArgCE")?), Some("choiceArgCE")),
            other => return unknown_form(other),
        };
        let choice = choice.map(|name| self.choice(self.field(fields, name)?)).transpose()?;
        Ok(Command { data: self.data_in(fields, subject)?, is_exact, target, choice })
    }

    /// `names` are the fields for those who act, those who read, and the disclosures.
    pub fn submission(&self, record: &Value, names: [&str; 3], commands: Vec<Command>) -> Result<Submission> {
        let actors = self.field(record, names[0])?;
        let act_as = [self.field(actors, "hd")?].into_iter().chain(self.listed(actors, "tl")).cloned().collect();
        let disclosed = self.listed(record, names[2]).map(|disclosure| match self.field(disclosure, "contractId")? {
            Value::Contract(id) => Ok(*id),
            _ => unknown_form("contractId"),
        });
        let preference =
            record.field(self.program, "sPackagePreference").into_iter().flat_map(Value::all_parts).filter_map(Value::as_str);
        let package = |hash: &str| {
            self.program
                .package_ids()
                .find(|&id| self.program[id].hash == hash)
                .map_or_else(|| fail(format!("there is no package {hash}")), Ok)
        };
        Ok(Submission {
            act_as: Some(act_as),
            read_as: self.listed(record, names[1]).cloned().collect(),
            disclosed: disclosed.collect::<Result<_>>()?,
            preferred: preference.map(package).collect::<Result<_>>()?,
            commands,
        })
    }

    /// The roots' results, or the failure if one was allowed.
    pub fn submit(&mut self, submission: &Submission, expect: Expect) -> Result<std::result::Result<Vec<Value>, Failure>> {
        let span = self.machine.span;
        let outcome = self.machine.submit(submission);
        self.machine.span = span;
        self.submissions.push((submission.clone(), outcome.is_ok()));
        match outcome {
            Ok((attempt, _)) if expect == Expect::Failure => {
                let failure = Failure::Error("the submission had to fail, and it succeeded".into());
                self.culprit = Some(Rejected { failure: failure.clone(), span, attempt });
                Err(failure.into())
            }
            Ok((transaction, results)) => {
                self.transactions.push(transaction);
                Ok(Ok(results))
            }
            Err(rejected) if expect == Expect::Success || rejected.failure.is_inconclusive() => {
                let failure = rejected.failure.clone();
                self.culprit = Some(*rejected);
                Err(self.as_the_script_sees_it(failure).into())
            }
            Err(rejected) => Ok(Err(rejected.failure)),
        }
    }

    /// Of the latest transaction.
    pub fn tree(&mut self) -> Result<Value> {
        let Some(latest) = self.transactions.pop() else { return unknown_form("tree") };
        let events = self.events(&latest.roots);
        self.transactions.push(latest);
        Ok(Value::Record(self.shapes()?.tree, [events?].into()))
    }

    fn events(&mut self, nodes: &[Node]) -> Result<Value> {
        let (mut events, shapes) = (Vec::new(), self.shapes()?);
        for node in nodes {
            let Some(contract) = node.contract() else { continue };
            let id = Value::Record(shapes.any_id, [self.type_rep(contract.template)?, Value::Contract(contract.id)].into());
            let (position, data, fields) = match &node.event {
                Event::Create(_) => {
                    (0, shapes.created, vec![id, self.any_template(contract.template, contract.payload.clone())?])
                }
                Event::Exercise(exercise) => {
                    let of_type = self.program[exercise.owner].choice(exercise.choice).map(|choice| choice.argument.clone());
                    let argument = Value::Any((of_type.unwrap_or(Type::named(exercise.owner)), exercise.argument.clone()).into());
                    let owner = self.type_rep(exercise.owner)?;
                    let choice = self.standard("DA.Internal.Any:AnyChoice", [argument, owner])?;
                    (
                        1,
                        shapes.exercised,
                        vec![id, Value::text(&self.program[exercise.choice]), choice, self.events(&exercise.children)?],
                    )
                }
                _ => continue,
            };
            events.push(Value::Variant(shapes.event, position, Value::Record(data, fields.into()).into()));
        }
        Ok(Value::list(events))
    }

    fn shapes(&mut self) -> Result<TreeTypes> {
        if self.tree_types.is_none() {
            let [tree, event, created, exercised, any_id] =
                ["TransactionTree", "TreeEvent", "Created", "Exercised", "AnyContractId"].map(|name| self.library_type(name));
            self.tree_types =
                (|| Some(TreeTypes { tree: tree?, event: event?, created: created?, exercised: exercised?, any_id: any_id? }))();
        }
        self.tree_types.map_or_else(|| unknown_form("TransactionTree"), Ok)
    }
}

/// Every submission is answered with a tree, so these are looked up once. All SDKs give them the same fields.
#[derive(Clone, Copy)]
pub struct TreeTypes {
    tree: crate::lf::DataId,
    event: crate::lf::DataId,
    created: crate::lf::DataId,
    exercised: crate::lf::DataId,
    any_id: crate::lf::DataId,
}
