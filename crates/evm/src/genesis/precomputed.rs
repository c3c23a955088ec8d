//! Optimizers compute the slots of arrays, and of mapping entries with constant keys. Unless it is known what such
//! a constant is the hash of, a write through a symbolic key would seem to miss it.

use crate::machine::Code;
use alloy_primitives::U256;
use indenture_term::{Op, Terms};
use revm::bytecode::opcode as op;
use std::collections::BTreeSet;

/// Variables are looked for in this many slots, and in namespaces that the code names.
const SLOTS: u64 = 256;
/// Keys besides zero and those that the code names are tried in the first few slots only.
const SMALL_KEYS: u64 = 4;
const FIRST_SLOTS: u64 = 32;
/// A constant this far above a hash may be a member of what starts there.
const MEMBERS: u64 = 64;
const MOST_CONSTANTS: usize = 128;

pub fn recognise_hashes(terms: &Terms, code: &[u8]) {
    let pushed =
        Code::instructions(code).filter(|&(_, opcode)| opcode == op::PUSH32).filter_map(|(pc, _)| code.get(pc + 1..pc + 33));
    // Masks and text have long runs of one bit or end in zeros, and hashes don't.
    let looks_hashed = |word: &U256| (88..168).contains(&word.count_ones()) && word.trailing_zeros() < 24;
    let constants: BTreeSet<U256> = pushed.map(U256::from_be_slice).filter(looks_hashed).take(MOST_CONSTANTS).collect();
    let try_words = |words: &[U256]| {
        let hash = Op::Hash { bytes: 32 * words.len() as u32 }.evaluate(words).unwrap_or_default();
        let nearby = hash.saturating_sub(U256::from(MEMBERS))..=hash.saturating_add(U256::from(MEMBERS));
        if constants.range(nearby).next().is_some() {
            terms.hash(&words.iter().map(|&word| terms.constant(word)).collect::<Vec<_>>(), 32 * words.len());
        }
    };
    if constants.is_empty() {
        return;
    }
    let numbers = |count: u64| (0..count).map(U256::from);
    // ERC-7201 namespaces end in a zero byte.
    let namespaces = || constants.iter().copied().filter(|word| word.byte(0) == 0);
    for slot in numbers(SLOTS).chain(namespaces()) {
        try_words(&[slot]);
        try_words(&[U256::ZERO, slot]);
    }
    for slot in numbers(FIRST_SLOTS).chain(namespaces()) {
        numbers(SMALL_KEYS).chain(constants.iter().copied()).for_each(|key| try_words(&[key, slot]));
    }
}
