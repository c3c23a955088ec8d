//! The data model as a picture: templates, their choices with who controls each, and what those do.

use super::DataModel;
use indenture_report::Finding;
use indenture_report::graph::{Edge, Graph, Node};

impl DataModel {
    pub fn graph(&self, findings: &[Finding]) -> Graph {
        let mut graph = Graph { name: self.package.clone(), model: serde_json::to_value(self).ok(), ..Graph::default() };
        let labelled = |label: &str, parties: &[String]| (!parties.is_empty()).then(|| format!("{label} {}", parties.join(", ")));
        for template in &self.templates {
            let mut add = |id: &str, own_name: &str, lines: Vec<String>| {
                let is_here = |finding: &&Finding| {
                    finding.location.function.as_deref() == Some(own_name) && finding.severity > indenture_report::Severity::Info
                };
                let is_of_template = |finding: &&Finding| {
                    finding.trace.last().is_some_and(|step| {
                        format!("{:?} {}", step.target, step.call).contains(&format!("{}#", short(&template.name)))
                    })
                };
                let findings: Vec<String> =
                    findings.iter().filter(is_here).filter(is_of_template).map(|finding| finding.rule.clone()).collect();
                graph.nodes.push(Node {
                    id: id.into(),
                    group: template.name.clone(),
                    lines,
                    flagged: !findings.is_empty(),
                    findings,
                    resumes: None,
                });
            };
            let key = template
                .key
                .iter()
                .map(|key| format!("key {}, maintained by {}", key.r#type, key.maintainers.possible.join(", ")));
            let parties = [
                labelled("signatory", &template.signatories.possible),
                labelled("observer", &template.observers.possible),
                labelled("implements", &template.implements),
            ];
            let fields = template.fields.iter().map(|field| format!("{} : {}", field.name, field.r#type));
            add(&template.name, short(&template.name), fields.chain(parties.into_iter().flatten()).chain(key).collect());
            // Every template has `Archive`, for its signatories.
            for choice in template.choices.iter().filter(|choice| choice.name != "Archive") {
                let id = format!("{}.{}", template.name, choice.name);
                add(
                    &id,
                    &choice.name,
                    choice.arguments.iter().map(|field| format!("{} : {}", field.name, field.r#type)).collect(),
                );
                let edge = |from: &str, to: &str, label: String| Edge { from: from.into(), to: to.into(), label, flagged: false };
                let verb = if choice.consuming { "consumes" } else { "uses" };
                graph.edges.push(edge(&template.name, &id, format!("{} {verb}", choice.controllers.possible.join(" & "))));
                for (label, targets) in
                    [("creates", &choice.creates), ("fetches", &choice.fetches), ("exercises", &choice.exercises)]
                {
                    graph.edges.extend(targets.iter().map(|to| {
                        to.strip_suffix(".Archive")
                            .map_or_else(|| edge(&id, to, label.into()), |to| edge(&id, to, "archives".into()))
                    }));
                }
            }
        }
        for edge in &graph.edges {
            if graph.nodes.iter().all(|node| node.id != edge.to) {
                graph.nodes.push(Node { id: edge.to.clone(), group: "elsewhere".into(), ..Node::default() });
            }
        }
        graph
    }
}

fn short(qualified: &str) -> &str {
    qualified.rsplit(':').next().unwrap_or(qualified)
}
