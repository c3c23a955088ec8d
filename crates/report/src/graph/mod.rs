//! A drawing of boxes and arrows, of any platform's making.

mod dot;
mod layout;
mod svg;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Graph {
    pub name: String,
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
    /// What the platform knows beyond the picture.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<serde_json::Value>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Node {
    /// Unique in its graph, and shown as the node's heading.
    pub id: String,
    /// Nodes with the same group are drawn together, under this name.
    pub group: String,
    pub lines: Vec<String>,
    /// The node that made the call which returns to this one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resumes: Option<String>,
    /// It lies on the way to a finding.
    pub flagged: bool,
    /// The rules of the findings located here.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub findings: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Edge {
    /// Nodes' ids.
    pub from: String,
    pub to: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub label: String,
    pub flagged: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum GraphFormat {
    #[default]
    Dot,
    Svg,
    Json,
}

impl GraphFormat {
    /// All the graphs in one document.
    pub fn render(self, graphs: &[Graph]) -> String {
        match self {
            Self::Dot => dot::render(graphs),
            Self::Svg => svg::render(graphs),
            Self::Json => format!("{:#}\n", serde_json::json!({"version": 1, "graphs": graphs})),
        }
    }
}

const FLAGGED_LINE: &str = "#c0392b";
const FLAGGED_FILL: &str = "#fdecea";
const FINDING_FILL: &str = "#f5b7b1";

impl Graph {
    /// In order of first appearance.
    fn groups(&self) -> Vec<(&str, Vec<&Node>)> {
        let mut groups: Vec<(&str, Vec<&Node>)> = Vec::new();
        for node in &self.nodes {
            match groups.iter_mut().find(|(name, _)| *name == node.group) {
                Some((_, members)) => members.push(node),
                None => groups.push((&node.group, vec![node])),
            }
        }
        groups
    }
}

impl Node {
    fn text(&self) -> Vec<String> {
        let findings = self.findings.iter().map(|rule| format!("! {rule}"));
        std::iter::once(self.id.clone()).chain(findings).chain(self.lines.iter().cloned()).collect()
    }

    fn fill(&self) -> &'static str {
        match (self.findings.is_empty(), self.flagged) {
            (false, _) => FINDING_FILL,
            (true, true) => FLAGGED_FILL,
            (true, false) => "#ffffff",
        }
    }
}
