//! Code cut into basic blocks.

use revm::bytecode::opcode::{JUMP, JUMPDEST, JUMPI, OpCode, PUSH0, PUSH32};
use std::collections::BTreeMap;
use std::fmt;

#[derive(Clone, Copy)]
pub(super) struct Instruction<'a> {
    pub pc: u32,
    /// Counts instructions, as source maps do.
    pub index: usize,
    pub opcode: u8,
    /// Shorter than the opcode says where the code ends early.
    pub immediate: &'a [u8],
}

impl Instruction<'_> {
    pub fn next_pc(&self) -> u32 {
        self.pc + 1 + self.immediate.len() as u32
    }

    pub fn halts(&self) -> bool {
        OpCode::new(self.opcode).is_none_or(|opcode| opcode.info().is_terminating())
    }

    /// The value pushed, if it is small enough to be an offset.
    pub fn small_constant(&self) -> Option<u32> {
        let mut bytes = (PUSH0..=PUSH32).contains(&self.opcode).then(|| self.immediate.iter())?;
        bytes.try_fold(0u32, |value, &byte| value.checked_mul(256).map(|value| value + u32::from(byte)))
    }
}

impl fmt::Display for Instruction<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (OpCode::new(self.opcode), self.immediate) {
            (None, _) => write!(out, "INVALID({:#04x})", self.opcode),
            (Some(opcode), []) => out.write_str(opcode.as_str()),
            (Some(opcode), bytes) => write!(out, "{} 0x{}", opcode.as_str(), alloy_primitives::hex::encode(bytes)),
        }
    }
}

/// By the offset of their first instruction. None is empty.
pub(super) type Blocks<'a> = BTreeMap<u32, Vec<Instruction<'a>>>;

pub(super) fn split(code: &[u8]) -> Blocks<'_> {
    let mut blocks = Blocks::new();
    let (mut pc, mut index, mut start) = (0, 0, 0);
    while let Some((&opcode, rest)) = code[pc as usize..].split_first() {
        let width = if (PUSH0..=PUSH32).contains(&opcode) { usize::from(opcode - PUSH0) } else { 0 };
        let instruction = Instruction { pc, index, opcode, immediate: &rest[..width.min(rest.len())] };
        if opcode == JUMPDEST {
            start = pc;
        }
        blocks.entry(start).or_default().push(instruction);
        (pc, index) = (instruction.next_pc(), index + 1);
        if instruction.halts() || matches!(opcode, JUMP | JUMPI) {
            start = pc;
        }
    }
    blocks
}

pub(super) fn is_destination(blocks: &Blocks, pc: u32) -> bool {
    blocks.get(&pc).is_some_and(|block| block[0].opcode == JUMPDEST)
}
