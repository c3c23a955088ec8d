//! The control-flow graph of a contract's runtime code.

mod blocks;
mod jumps;
mod names;
mod runtime;

use crate::input::{Bundle, Contract};
use blocks::Blocks;
use indenture_report::graph::{Edge, Graph, Node};
use jumps::{Flow, Way};
use names::Origin;
use std::collections::{BTreeMap, BTreeSet};

/// A finding, as offsets in the runtime code.
#[derive(Clone, Debug, Default)]
pub struct FlaggedPath {
    pub rule: String,
    pub pc: Option<u32>,
    /// What the flagged transaction executes, in order.
    pub pcs: Vec<u32>,
}

#[derive(Debug, thiserror::Error)]
#[error("the constructor computes the code that it returns, so there is none to draw; give the runtime code instead")]
pub struct NoRuntimeCode;

pub fn graph(bundle: &Bundle, contract: &Contract, flagged: &[FlaggedPath]) -> Result<Graph, NoRuntimeCode> {
    let (code, source_map) = match (&contract.runtime, &contract.creation) {
        (Some(runtime), _) => (&runtime.bytes[..], &runtime.source_map[..]),
        (None, creation) => {
            (creation.as_ref().and_then(|code| runtime::runtime_within(&code.bytes)).ok_or(NoRuntimeCode)?, &[][..])
        }
    };
    let blocks = blocks::split(code);
    let functions = names::entry_points(contract, code);
    let mut flow = jumps::resolve(code, &blocks, &functions.keys().copied().collect());
    let (flagged_blocks, flagged_steps) = follow(flagged, &blocks, &mut flow);

    let nodes = flow.reached.iter().map(|(start, entries)| {
        let block = &blocks[start];
        let origin = Origin::of(block, source_map, bundle);
        let here = flagged.iter().filter(|path| block.iter().any(|instruction| path.pc == Some(instruction.pc)));
        let findings: BTreeSet<_> = here.map(|path| path.rule.clone()).collect();
        let mut lines = Vec::from_iter(origin.as_ref().map(Origin::place));
        lines.extend(block.iter().map(ToString::to_string));
        lines.extend(flow.unresolved.contains(start).then(|| "(target not resolved)".into()));
        Node {
            id: id(*start),
            group: group(entries, &functions, origin),
            lines,
            resumes: flow.callers.get(start).copied().map(id),
            flagged: flagged_blocks.contains(start) || !findings.is_empty(),
            findings: findings.into_iter().collect(),
        }
    });
    let edges = flow.edges.iter().map(|&(from, to, way)| {
        let label = match way {
            Way::Always => "",
            Way::Taken => "true",
            Way::NotTaken => "false",
        };
        Edge { from: id(from), to: id(to), label: label.into(), flagged: flagged_steps.contains(&(from, to)) }
    });
    Ok(Graph { name: contract.name.clone(), nodes: nodes.collect(), edges: edges.collect(), model: None })
}

/// The blocks on the paths, and the steps between them.
fn follow(paths: &[FlaggedPath], blocks: &Blocks, flow: &mut Flow) -> (BTreeSet<u32>, BTreeSet<(u32, u32)>) {
    let (mut entered, mut steps) = (BTreeSet::new(), BTreeSet::new());
    for path in paths {
        // A call back into the contract starts again at 0, and its caller resumes in the middle of a block.
        let mut previous = None;
        for &pc in &path.pcs {
            let Some((&start, _)) = blocks.range(..=pc).next_back() else { continue };
            if let Some(from) = previous.filter(|_| start == pc && pc != 0) {
                steps.insert((from, start));
            }
            entered.insert(start);
            previous = Some(start);
        }
    }
    // A run shows where a computed jump goes.
    for &(from, to) in &steps {
        if flow.edges.range((from, to, Way::Always)..=(from, to, Way::NotTaken)).next().is_none() {
            flow.edges.insert((from, to, Way::Always));
        }
    }
    entered.iter().for_each(|&start| _ = flow.reached.entry(start).or_default());
    (entered, steps)
}

fn group(entries: &BTreeSet<Option<u32>>, functions: &BTreeMap<u32, String>, origin: Option<Origin>) -> String {
    let definition = origin.map(|origin| origin.definition);
    match (entries.first(), entries.len()) {
        (Some(Some(entry)), 1) => functions[entry].clone(),
        (Some(None), 1) => definition.unwrap_or("dispatcher").into(),
        _ => definition.map_or("shared".into(), |name| format!("{name} (shared)")),
    }
}

fn id(pc: u32) -> String {
    format!("{pc:#06x}")
}

#[cfg(test)]
mod tests;
