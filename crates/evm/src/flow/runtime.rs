//! Finds the runtime code inside creation code, without needing the constructor's arguments.

use super::blocks::{Instruction, split};
use revm::bytecode::opcode::{CODECOPY, DUP1, DUP16, OpCode, RETURN, SWAP1, SWAP16};
use std::collections::VecDeque;

/// The part of itself that the code copies just before it returns. The constructor comes first, before any child's.
pub(super) fn runtime_within(creation: &[u8]) -> Option<&[u8]> {
    let mut returning = split(creation).into_values().filter(|block| block.last().is_some_and(|last| last.opcode == RETURN));
    returning.find_map(|block| {
        copies(&block).into_iter().filter_map(|(offset, size)| creation.get(offset..)?.get(..size)).max_by_key(|code| code.len())
    })
}

/// The constant offsets and sizes of the block's CODECOPYs.
fn copies(block: &[Instruction]) -> Vec<(usize, usize)> {
    // The top is first. What was there before the block is unknown.
    let mut stack: VecDeque<Option<usize>> = VecDeque::new();
    let mut copies = Vec::new();
    for (instruction, opcode) in block.iter().filter_map(|instruction| Some((instruction, OpCode::new(instruction.opcode)?))) {
        let inputs = usize::from(opcode.inputs());
        stack.resize(stack.len().max(inputs), None);
        match instruction.opcode {
            DUP1..=DUP16 => stack.push_front(stack[inputs - 1]),
            SWAP1..=SWAP16 => stack.swap(0, inputs - 1),
            other => {
                if other == CODECOPY {
                    copies.extend(stack[1].zip(stack[2]));
                }
                stack.drain(..inputs);
                (0..opcode.outputs()).for_each(|_| stack.push_front(instruction.small_constant().map(|value| value as usize)));
            }
        }
    }
    copies
}
