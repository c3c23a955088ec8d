//! Code, and places in it.

use super::Bytes;
use alloy_primitives::Address;
use revm::bytecode::opcode as op;
use revm::primitives::hardfork::SpecId;
use serde::{Deserialize, Serialize};

/// An account's code, or the code that creates it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct CodeId {
    pub address: Address,
    pub init: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Site {
    pub code: CodeId,
    pub pc: u32,
}

/// Immutables and constructor arguments may be symbolic.
#[derive(Debug, Default)]
pub struct Code {
    pub bytes: Bytes,
    /// With zeros for what is symbolic.
    pub plain: Vec<u8>,
    landings: Vec<bool>,
}

impl Code {
    pub fn new(bytes: Bytes) -> Self {
        let plain: Vec<u8> = bytes.iter().map(|byte| byte.value().unwrap_or(0)).collect();
        let mut landings = vec![false; plain.len()];
        for (pc, opcode) in Self::instructions(&plain) {
            landings[pc] = opcode == op::JUMPDEST;
        }
        Self { bytes, plain, landings }
    }

    /// Each instruction's offset and opcode.
    pub fn instructions(code: &[u8]) -> impl Iterator<Item = (usize, u8)> {
        let at = |pc: usize| code.get(pc).map(|&opcode| (pc, opcode));
        std::iter::successors(at(0), move |&(pc, opcode)| at(pc + 1 + immediate_len(opcode)))
    }

    pub(super) fn opcode(&self, pc: usize) -> Option<u8> {
        self.bytes.get(pc).map_or(Some(op::STOP), |byte| byte.value())
    }

    pub fn is_landing(&self, pc: usize) -> bool {
        self.landings.get(pc) == Some(&true)
    }

    /// The account whose code runs in this one's place under EIP-7702.
    pub(super) fn delegation(&self, fork: SpecId) -> Option<Address> {
        let address = self.plain.strip_prefix(&[0xef, 0x01, 0x00]).filter(|_| fork.is_enabled_in(SpecId::PRAGUE))?;
        address.try_into().ok()
    }
}

pub(super) fn immediate_len(opcode: u8) -> usize {
    if (op::PUSH1..=op::PUSH32).contains(&opcode) { usize::from(opcode - op::PUSH0) } else { 0 }
}

/// Whether the fork has reached the instruction. Bytes that no fork defines fault when they are run.
pub(super) fn exists(opcode: u8, fork: SpecId) -> bool {
    fork.is_enabled_in(match opcode {
        op::DELEGATECALL => SpecId::HOMESTEAD,
        op::RETURNDATASIZE | op::RETURNDATACOPY | op::STATICCALL | op::REVERT => SpecId::BYZANTIUM,
        op::SHL | op::SHR | op::SAR | op::EXTCODEHASH | op::CREATE2 => SpecId::PETERSBURG,
        op::CHAINID | op::SELFBALANCE => SpecId::ISTANBUL,
        op::BASEFEE => SpecId::LONDON,
        op::PUSH0 => SpecId::SHANGHAI,
        op::TLOAD | op::TSTORE | op::MCOPY | op::BLOBHASH | op::BLOBBASEFEE => SpecId::CANCUN,
        op::CLZ => SpecId::OSAKA,
        _ => SpecId::FRONTIER,
    })
}
