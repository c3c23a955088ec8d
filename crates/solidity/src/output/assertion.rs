//! Calls of the built-in `assert`, which older code often shadows with a function of its own.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::ast::Node;
use crate::layout::calls;

#[derive(Debug, Default, Deserialize, Serialize)]
pub struct Assertions {
    certain: Vec<(u32, u32)>,
    /// The legacy format doesn't say what a name refers to. These are calls by that name, with their contract's lineage.
    by_name: Vec<((u32, u32), Vec<u64>)>,
    /// Contracts in the legacy format that declare the name.
    pub shadowing: BTreeSet<u64>,
}

impl Assertions {
    pub(super) fn note(&mut self, node: Node, range: (u32, u32), contract: Node) {
        match (node.kind(), node.is_legacy()) {
            ("FunctionCall", false) if calls(node.0, "assert") => self.certain.push(range),
            ("FunctionCall", true) => {
                let callee = Node(&node.0["children"][0]);
                if callee.kind() == "Identifier" && callee.text("value") == "assert" {
                    let lineage = contract.field("linearizedBaseContracts").as_array().into_iter().flatten();
                    self.by_name.push((range, lineage.filter_map(Value::as_u64).collect()));
                }
            }
            ("FunctionDefinition" | "EventDefinition" | "VariableDeclaration", true) if node.text("name") == "assert" => {
                self.shadowing.extend(contract.0["id"].as_u64());
            }
            _ => {}
        }
    }

    /// Sorted. `shadowing` is that of all the files.
    pub fn ranges(&self, shadowing: &BTreeSet<u64>) -> Vec<(u32, u32)> {
        let unshadowed = self.by_name.iter().filter(|(_, lineage)| !lineage.iter().any(|id| shadowing.contains(id)));
        let mut ranges: Vec<_> = self.certain.iter().chain(unshadowed.map(|(range, _)| range)).copied().collect();
        ranges.sort_unstable();
        ranges
    }
}
