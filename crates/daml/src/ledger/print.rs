//! Transaction trees as JSON, to compare with another engine's.

use super::{Event, Node, includes};
use crate::lf::Program;
use crate::value::{Value, to_json};
use serde_json::{Value as Json, json};
use std::collections::BTreeSet;

fn names<'v>(parties: impl IntoIterator<Item = &'v Value>) -> Vec<&'v str> {
    BTreeSet::from_iter(parties.into_iter().filter_map(Value::as_str)).into_iter().collect()
}

pub fn tree_json(program: &Program, nodes: &[Node]) -> Json {
    let value = |value: &Value| to_json(program, value);
    let of_node = |node: &Node| {
        let (template, id) =
            node.contract().map(|contract| (program.qualified(contract.template), format!("#{}", contract.id.0))).unzip();
        match &node.event {
            Event::Create(contract) => json!({
                "create": template, "id": id, "argument": value(&contract.payload), "signatories": names(&contract.signatories),
                "observers": names(contract.observers.iter().filter(|party| !includes(&contract.signatories, party))),
            }),
            Event::Fetch(_) => json!({"fetch": template, "id": id}),
            Event::Lookup { template, key, found } => {
                json!({"lookup": program.qualified(*template), "key": value(key), "id": found.first().map(|id| format!("#{}", id.0))})
            }
            Event::Rollback(children) => json!({"rollback": tree_json(program, children)}),
            Event::Exercise(exercise) => json!({
                "exercise": template, "id": id, "choice": &program[exercise.choice], "consuming": exercise.is_consuming,
                "actors": names(&exercise.actors), "argument": value(&exercise.argument),
                "result": exercise.result.as_ref().map(value), "children": tree_json(program, &exercise.children),
            }),
        }
    };
    nodes.iter().map(of_node).collect()
}
