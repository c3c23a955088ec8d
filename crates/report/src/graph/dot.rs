//! Graphviz's language.

use super::{FLAGGED_LINE, Graph};
use crate::escape::dot;

pub(super) fn render(graphs: &[Graph]) -> String {
    let mut out = String::from("digraph {\n  node [shape=box, style=filled, fontname=monospace, fontsize=10];\n");
    for (number, graph) in graphs.iter().enumerate() {
        let id = |node: &str| format!("\"{number}/{}\"", dot(node));
        out += &format!("  subgraph cluster_{number} {{\n    label=\"{}\";\n", dot(&graph.name));
        for (group_number, (group, nodes)) in graph.groups().into_iter().enumerate() {
            out += &format!("    subgraph cluster_{number}_{group_number} {{\n      label=\"{}\";\n", dot(group));
            for node in nodes {
                let label: String = node.text().iter().map(|line| dot(line) + "\\l").collect();
                out += &format!(
                    "      {} [label=\"{label}\", fillcolor=\"{}\"{}];\n",
                    id(&node.id),
                    node.fill(),
                    stroke(node.flagged)
                );
            }
            out += "    }\n";
        }
        for edge in &graph.edges {
            out += &format!(
                "    {} -> {} [label=\"{}\"{}];\n",
                id(&edge.from),
                id(&edge.to),
                dot(&edge.label),
                stroke(edge.flagged)
            );
        }
        out += "  }\n";
    }
    out + "}\n"
}

fn stroke(flagged: bool) -> String {
    if flagged { format!(", color=\"{FLAGGED_LINE}\", penwidth=2") } else { String::new() }
}
