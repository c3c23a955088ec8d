//! A picture with a panel for each group. An edge between groups is a link in its node, so panels are laid out one by one.

use super::layout::{ROW_GAP, Rectangle, place};
use super::{Edge, FLAGGED_LINE, Graph, Node};
use crate::escape::xml;
use crate::printable;
use std::collections::HashMap;

const CHARACTER_WIDTH: usize = 7;
const LINE_HEIGHT: usize = 14;
const PADDING: usize = 6;
const MARGIN: usize = 32;
/// Panels wrap onto a new shelf past this.
const SHELF_WIDTH: usize = 2400;

struct Panel {
    markup: String,
    width: usize,
    height: usize,
}

pub(super) fn render(graphs: &[Graph]) -> String {
    let (mut body, mut width, mut top) = (String::new(), 0, 0);
    for (number, graph) in graphs.iter().enumerate() {
        top += MARGIN;
        body += &format!("<text class=\"name\" x=\"{MARGIN}\" y=\"{top}\">{}</text>\n", xml(&graph.name));
        width = width.max(2 * (MARGIN + text_width(&graph.name)));
        top += MARGIN / 2;
        let drawing = Drawing::new(number, graph);
        let (mut left, mut shelf_height) = (MARGIN, 0);
        for panel in graph.groups().iter().map(|(name, nodes)| drawing.panel(name, nodes)) {
            if left > MARGIN && left + panel.width > SHELF_WIDTH {
                (left, top, shelf_height) = (MARGIN, top + shelf_height, 0);
            }
            body += &format!("<g transform=\"translate({left} {top})\">\n{}</g>\n", panel.markup);
            left += panel.width + MARGIN;
            shelf_height = shelf_height.max(panel.height + MARGIN);
            width = width.max(left);
        }
        top += shelf_height;
    }
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{top}" viewBox="0 0 {width} {top}">
<style>
text {{ font: 11px monospace; white-space: pre }}
.name {{ font: bold 20px sans-serif }}
.heading {{ font-weight: bold }}
a text {{ fill: #1a5fb4 }}
.panel {{ fill: #f6f7f9; stroke: #d0d4da }}
.node, .edge {{ stroke: #667 }}
.edge {{ fill: none; marker-end: url(#arrow) }}
.resumes {{ stroke-dasharray: 4 4 }}
.flagged {{ stroke: {FLAGGED_LINE}; stroke-width: 2 }}
.node:target {{ stroke: #1a5fb4; stroke-width: 4 }}
</style>
<marker id="arrow" markerUnits="userSpaceOnUse" markerWidth="8" markerHeight="8" refX="8" refY="4" orient="auto">
<path d="M0 0L8 4L0 8z" fill="#667"/>
</marker>
<rect width="100%" height="100%" fill="#ffffff"/>
{body}</svg>
"##
    )
}

struct Drawing<'a> {
    /// Each node with its id in the document.
    nodes: HashMap<&'a str, (&'a Node, String)>,
    outgoing: HashMap<&'a str, Vec<&'a Edge>>,
}

impl<'a> Drawing<'a> {
    fn new(number: usize, graph: &'a Graph) -> Self {
        let nodes = graph.nodes.iter().enumerate().map(|(index, node)| (node.id.as_str(), (node, format!("n{number}-{index}"))));
        let mut outgoing: HashMap<_, Vec<_>> = HashMap::new();
        for edge in &graph.edges {
            outgoing.entry(edge.from.as_str()).or_default().push(edge);
        }
        Self { nodes: nodes.collect(), outgoing }
    }

    fn edges_from(&self, node: &Node) -> &[&'a Edge] {
        self.outgoing.get(node.id.as_str()).map_or(&[], Vec::as_slice)
    }

    /// Each line, with the anchor that it links to.
    fn lines(&self, node: &Node) -> Vec<(String, Option<&str>)> {
        let links = self.edges_from(node).iter().filter_map(|edge| {
            let (target, anchor) = self.nodes.get(edge.to.as_str()).filter(|(target, _)| target.group != node.group)?;
            let mark = if edge.flagged { "! " } else { "" };
            let way = format!("{} → {} {}", edge.label, target.id, target.group);
            Some((format!("{mark}{}", way.trim_start()), Some(anchor.as_str())))
        });
        node.text().into_iter().map(|line| (line, None)).chain(links).collect()
    }

    fn panel(&self, name: &str, nodes: &[&Node]) -> Panel {
        let indices: HashMap<_, _> = nodes.iter().enumerate().map(|(index, node)| (node.id.as_str(), index)).collect();
        let index = |id: &str| indices.get(id).copied();
        let edges = nodes.iter().flat_map(|node| self.edges_from(node)).filter_map(|edge| {
            Some(Arrow { from: index(&edge.from)?, to: index(&edge.to)?, label: &edge.label, class: class("edge", edge.flagged) })
        });
        let resumptions = nodes.iter().enumerate().filter_map(|(to, node)| {
            Some(Arrow { from: index(node.resumes.as_ref()?)?, to, label: "", class: "edge resumes".into() })
        });
        let arrows: Vec<_> = edges.chain(resumptions).collect();
        let lines: Vec<_> = nodes.iter().map(|node| self.lines(node)).collect();
        let size = |lines: &Vec<(String, _)>| Rectangle {
            width: lines.iter().map(|(line, _)| text_width(line)).max().unwrap_or(0) + 2 * PADDING,
            height: lines.len() * LINE_HEIGHT + 2 * PADDING,
            ..Rectangle::default()
        };
        let mut boxes: Vec<_> = lines.iter().map(size).collect();
        place(&mut boxes, &arrows.iter().map(|arrow| (arrow.from, arrow.to)).collect::<Vec<_>>());

        let width = boxes.iter().map(|place| place.right()).fold(text_width(name), usize::max) + 2 * MARGIN;
        let height = boxes.iter().map(|place| place.bottom()).max().unwrap_or(0) + 2 * MARGIN;
        let mut markup = format!("<rect class=\"panel\" width=\"{width}\" height=\"{height}\" rx=\"6\"/>\n");
        markup += &format!("<text class=\"heading\" x=\"{MARGIN}\" y=\"20\">{}</text>\n", xml(name));
        markup += &format!("<g transform=\"translate({MARGIN} {MARGIN})\">\n");
        markup.extend(arrows.iter().map(|arrow| arrow.draw(&boxes)));
        markup.extend(nodes.iter().zip(&lines).zip(&boxes).map(|((node, lines), place)| self.node(node, lines, *place)));
        Panel { markup: markup + "</g>\n", width, height }
    }

    fn node(&self, node: &Node, lines: &[(String, Option<&str>)], Rectangle { x, y, width, height }: Rectangle) -> String {
        let anchor = self.nodes.get(node.id.as_str()).map_or("", |(_, anchor)| anchor);
        let (class, fill) = (class("node", node.flagged), node.fill());
        let mut markup =
            format!(r#"<rect id="{anchor}" class="{class}" x="{x}" y="{y}" width="{width}" height="{height}" fill="{fill}"/>"#);
        for (row, (line, link)) in lines.iter().enumerate() {
            let class = if row == 0 { r#" class="heading""# } else { "" };
            let text =
                format!(r#"<text{class} x="{}" y="{}">{}</text>"#, x + PADDING, y + (row + 1) * LINE_HEIGHT + 2, xml(line));
            markup += &link.map_or(text.clone(), |anchor| format!(r##"<a href="#{anchor}">{text}</a>"##));
        }
        markup + "\n"
    }
}

struct Arrow<'a> {
    from: usize,
    to: usize,
    label: &'a str,
    class: String,
}

impl Arrow<'_> {
    fn draw(&self, boxes: &[Rectangle]) -> String {
        let (from, to) = (boxes[self.from], boxes[self.to]);
        let passed = boxes.iter().filter(|other| (from.y + 1..to.y).contains(&other.y) || (to.y..=from.y).contains(&other.y));
        let in_the_way = |other: &Rectangle| other.y > from.y && (other.x..=other.right()).contains(&from.centre());
        let (path, (label_x, label_y)) = if to.y > from.y && !passed.clone().any(in_the_way) {
            let (start, end, top, turn) = (from.centre(), to.centre(), to.y - ROW_GAP, to.y - ROW_GAP / 2);
            let path = format!("M{start} {}V{top}C{start} {turn} {end} {turn} {end} {}", from.bottom(), to.y);
            (path, ((start + 3 * end) / 4 + PADDING, turn + PADDING))
        } else {
            // Round the right of the rows between, and in through the gap above the target.
            let row_bottom = boxes.iter().filter(|other| other.y == from.y).map(|other| other.bottom()).max().unwrap_or(0);
            let side = passed.map(|other| other.right()).max().unwrap_or(0) + MARGIN / 2;
            let (start, end) = (from.right() - PADDING, to.right() - PADDING);
            let (below, above) = (row_bottom + PADDING, to.y as isize - LINE_HEIGHT as isize);
            (
                format!("M{start} {}V{below}H{side}V{above}H{end}V{}", from.bottom(), to.y),
                (side.saturating_sub(text_width(self.label)), below + LINE_HEIGHT),
            )
        };
        let label = format!("<text x=\"{label_x}\" y=\"{label_y}\">{}</text>", xml(self.label));
        format!("<path class=\"{}\" d=\"{path}\"/>{}\n", self.class, if self.label.is_empty() { "" } else { &label })
    }
}

fn class(kind: &str, flagged: bool) -> String {
    if flagged { format!("{kind} flagged") } else { kind.into() }
}

fn text_width(text: &str) -> usize {
    printable(text).chars().count() * CHARACTER_WIDTH
}
