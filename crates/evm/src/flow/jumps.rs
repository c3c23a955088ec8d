//! The edges between blocks, and which functions reach each block.

use super::blocks::{Blocks, Instruction, is_destination};
use evmole::control_flow_graph::{Block, BlockType};
use evmole::{ContractInfoArgs, contract_info};
use revm::bytecode::opcode::{JUMP, JUMPI};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Way {
    Always,
    Taken,
    NotTaken,
}

#[derive(Default)]
pub(super) struct Flow {
    /// Each block that is reached, with the entry points that lead to it; `None` stands for the dispatcher.
    pub reached: BTreeMap<u32, BTreeSet<Option<u32>>>,
    pub edges: BTreeSet<(u32, u32, Way)>,
    /// For each block that a call returns to, the block that pushed its address.
    pub callers: BTreeMap<u32, u32>,
    /// Blocks that jump to a computed address, for which no value was found.
    pub unresolved: BTreeSet<u32>,
}

struct Successor {
    start: u32,
    way: Way,
    /// For a return, the block that pushed the address.
    caller: Option<u32>,
}

/// `entries` are the offsets at which the dispatcher hands over to a function.
pub(super) fn resolve(code: &[u8], blocks: &Blocks, entries: &BTreeSet<u32>) -> Flow {
    let resolved = contract_info(ContractInfoArgs::new(code).with_control_flow_graph()).control_flow_graph;
    let resolved = resolved.map(|graph| graph.blocks).unwrap_or_default();
    let mut flow = Flow::default();
    for entry in [None].into_iter().chain(entries.iter().copied().map(Some)) {
        let mut seen = BTreeSet::new();
        let mut pending = vec![entry.unwrap_or(0)];
        // A shared function returns only to the callers that this entry point reaches.
        let mut waiting: Vec<(u32, Successor)> = Vec::new();
        while let Some(start) = pending.pop() {
            if let Some(block) = blocks.get(&start).filter(|_| seen.insert(start)) {
                flow.reached.entry(start).or_default().insert(entry);
                let jumps = jumps(block, resolved.get(&(start as usize)));
                flow.unresolved.extend(jumps.is_none().then_some(start));
                // A jump to what is no destination is how old compilers throw.
                let jumps = jumps.into_iter().flatten().filter(|next| is_destination(blocks, next.start));
                waiting.extend(jumps.chain(onward(block, blocks)).map(|next| (start, next)));
            }
            let in_dispatcher = |block| flow.reached.get(&block).is_some_and(|entries| entries.contains(&None));
            let is_open = |next: &Successor| next.caller.is_none_or(|caller| seen.contains(&caller) || in_dispatcher(caller));
            for (from, next) in waiting.extract_if(.., |(_, next)| is_open(next)) {
                flow.callers.extend(next.caller.map(|caller| (next.start, caller)));
                flow.edges.insert((from, next.start, next.way));
                pending.extend((entry.is_some() || !entries.contains(&next.start)).then_some(next.start));
            }
        }
    }
    flow
}

/// `None` if the block ends in a jump whose targets aren't known.
fn jumps(block: &[Instruction], resolved: Option<&Block>) -> Option<Vec<Successor>> {
    let way = match block.last()?.opcode {
        JUMP => Way::Always,
        JUMPI => Way::Taken,
        _ => return Some(Vec::new()),
    };
    if let Some(start) = block.iter().nth_back(1).and_then(Instruction::small_constant) {
        return Some(vec![Successor { start, way, caller: None }]);
    }
    match &resolved?.btype {
        BlockType::Jump { to } => Some(vec![Successor { start: *to as u32, way, caller: None }]),
        BlockType::DynamicJump { to: targets } | BlockType::DynamicJumpi { true_to: targets, .. } if !targets.is_empty() => {
            let known = targets.iter().filter_map(|target| Some((u32::try_from(target.to?).ok()?, target.path.last())));
            Some(known.map(|(start, caller)| Successor { start, way, caller: caller.map(|&caller| caller as u32) }).collect())
        }
        _ => None,
    }
}

fn onward(block: &[Instruction], blocks: &Blocks) -> Option<Successor> {
    let last = block.last().filter(|last| !last.halts() && last.opcode != JUMP && blocks.contains_key(&last.next_pc()))?;
    Some(Successor { start: last.next_pc(), way: if last.opcode == JUMPI { Way::NotTaken } else { Way::Always }, caller: None })
}
