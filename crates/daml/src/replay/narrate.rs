//! Transactions as the steps of a trace.

use super::{Played, Scenario};
use crate::ledger::{Event, Node};
use crate::lf::Program;
use crate::value::{Value, literal_text, show};
use indenture_report::TraceStep;
use std::collections::BTreeSet;

/// Of one field's value, in characters. The saved evidence has all of it.
const LONGEST_VALUE: usize = 120;

fn named(parties: &[Value]) -> String {
    Vec::from_iter(BTreeSet::from_iter(parties.iter().filter_map(Value::as_str))).join(" & ")
}

fn fields(program: &Program, record: &Value) -> Vec<String> {
    let Value::Record(data, values) = record else { return Vec::new() };
    let field = |(&(name, _), value): (&(crate::lf::Name, _), &Value)| {
        let mut text = show(program, value, &());
        if let Some((end, _)) = text.char_indices().nth(LONGEST_VALUE) {
            text.replace_range(end.., "…");
        }
        format!("{} = {text}", &program[name])
    };
    program[*data].fields().iter().zip(values.iter()).map(field).collect()
}

fn step(program: &Program, node: &Node) -> TraceStep {
    let contract = node.contract().map(|contract| format!("{}#{}", program.short(contract.template), contract.id.0));
    let (actor, target, call, arguments) = match &node.event {
        Event::Create(new) => {
            (named(&new.signatories), None, format!("create {}", contract.unwrap_or_default()), fields(program, &new.payload))
        }
        Event::Fetch(_) => (String::new(), contract, "fetch".into(), Vec::new()),
        Event::Lookup { template, key, .. } => {
            (String::new(), Some(program.short(*template).into()), "lookupByKey".into(), vec![show(program, key, &())])
        }
        Event::Rollback(_) => (String::new(), None, "rollback".into(), Vec::new()),
        Event::Exercise(exercise) => {
            (named(&exercise.actors), contract, program[exercise.choice].into(), fields(program, &exercise.argument))
        }
    };
    let nested = indenture_term::recurse(|| narrate_tree(program, node.children()));
    TraceStep { actor, target, call, arguments, value: "0".into(), nested, ..TraceStep::default() }
}

pub fn narrate_tree(program: &Program, nodes: &[Node]) -> Vec<TraceStep> {
    nodes.iter().map(|node| step(program, node)).collect()
}

pub fn narrate(program: &Program, scenario: &Scenario, played: &Played) -> Vec<TraceStep> {
    let (mut trace, mut clock) = (Vec::new(), None);
    for (index, (submitted, transaction)) in scenario.steps.iter().zip(played.attempts()).enumerate() {
        let call = submitted.command.choice.as_ref().map_or("create", |(name, _)| &program[*name]).into();
        let unstarted = TraceStep {
            target: Some(program.short(submitted.command.data).into()),
            call,
            value: "0".into(),
            ..TraceStep::default()
        };
        let mut told = transaction.roots.first().map_or(unstarted, |root| step(program, root));
        told.actor = named(&submitted.act_as);
        let time = literal_text(&submitted.time);
        told.notes.extend(
            time.as_ref().filter(|_| std::mem::replace(&mut clock, time.clone()) != time).map(|time| format!("at {time}")),
        );
        let shown: Vec<String> =
            submitted.disclosed.iter().filter_map(|id| played.ids.get(id.0 as usize)).map(|id| format!("#{}", id.0)).collect();
        told.notes.extend((!shown.is_empty()).then(|| format!("is shown {}", shown.join(", "))));
        told.notes.extend((index == played.transactions.len()).then(|| "fails".into()));
        trace.push(told);
    }
    trace
}
