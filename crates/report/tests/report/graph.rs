use crate::sample::HOSTILE;
use indenture_report::graph::{Edge, Graph, GraphFormat, Node};
use indenture_report::printable;

fn graph(text: &str) -> [Graph; 1] {
    let node = |id: &str, group: &str| Node { id: id.into(), group: group.into(), lines: vec![text.into()], ..Node::default() };
    let edge = |from: &str, to: &str, flagged| Edge { from: from.into(), to: to.into(), label: text.into(), flagged };
    [Graph {
        model: None,
        name: text.into(),
        nodes: vec![node("a", "first"), node("b", "first"), node("c", text)],
        edges: vec![edge("a", "b", true), edge("b", "a", false), edge("b", "c", false)],
    }]
}

#[test]
fn svg_is_well_formed_and_links_its_panels() {
    let svg = GraphFormat::Svg.render(&graph(HOSTILE));
    let document = roxmltree::Document::parse(&svg).unwrap();
    let with = |name, value| document.descendants().filter(|node| node.attribute(name) == Some(value)).count();
    assert_eq!([with("class", "panel"), with("class", "edge flagged"), with("class", "edge")], [2, 1, 1]);
    assert_eq!([with("href", "#n0-2"), with("id", "n0-2")], [1, 1]);
    assert!(document.descendants().any(|node| node.text() == Some(&printable(HOSTILE))));
}

#[test]
fn dot_quotes_its_labels() {
    let dot = GraphFormat::Dot.render(&graph(r#"\N "&lt;" \"#));
    assert!(dot.contains(r##""0/a" -> "0/b" [label="\\N \"&amp;lt;\" \\", color="#c0392b", penwidth=2];"##), "{dot}");
}
