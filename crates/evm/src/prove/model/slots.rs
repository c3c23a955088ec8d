//! When a slot is known not to be any other variable's.
//!
//! The machine and the lifting both take it that mappings and arrays don't run into each other or into plain variables.
//! That is so for a slot that is a hash plus a small offset, or a constant that is no hash. Any other is a gap.

use crate::genesis::recognise_hashes;
use crate::input::Bundle;
use crate::machine::{Bytes, Code, hashed_root};
use alloy_primitives::{U256, keccak256};
use indenture_solver::Facts;
use indenture_term::{Op, Range, Term, Terms};
use revm::bytecode::opcode as op;
use std::collections::BTreeSet;

/// No two hashes that anyone can find are this close.
const OFFSET_BITS: usize = 80;
/// An index may be folded into the hash, so an offset may be a little below zero.
const LEEWAY: u64 = 1 << 32;
/// No array grows past 2^this elements one at a time.
pub const LENGTH_BITS: usize = 64;
const WELL_KNOWN: [&str; 6] = [
    "eip1967.proxy.implementation",
    "eip1967.proxy.admin",
    "eip1967.proxy.beacon",
    "eip1967.proxy.rollback",
    "PROXIABLE",
    "org.zeppelinos.proxy.implementation",
];
/// A word that packs a key with a seed has a run of zeros this long, and a slot that an optimizer worked out has none.
const SEED_RUN: usize = 56;
const MAPPING_SLOTS: u64 = 64;
const MOST_KEYS: usize = 256;

/// What must hold for the slot to be only what it seems, and what it is otherwise.
pub fn access_condition(terms: &Terms, facts: &Facts, slot: Term) -> (Term, &'static str) {
    if let Some((hash, offset)) = hashed_root(terms, slot) {
        let limit = terms.constant(U256::ONE << OFFSET_BITS);
        let is_near = terms.lt(terms.add(offset, terms.constant(U256::from(LEEWAY))), limit);
        let is_near = if facts.decide(terms, is_near) == Some(true) { Term::TRUE } else { is_near };
        let parent = terms.preimage(hash).filter(|(bytes, _)| bytes % 32 == 0).and_then(|(_, words)| words.last().copied());
        let is_folded = |parent: Term| terms.value(parent).is_some_and(|value| longest_run(value) < SEED_RUN);
        let inherited = parent
            .filter(|&parent| hashed_root(terms, parent).is_some() || is_folded(parent))
            .map(|parent| access_condition(terms, facts, parent));
        if let Some(refused @ (Term::FALSE, _)) = inherited {
            return refused;
        }
        let inherited = inherited.map_or(Term::TRUE, |(holds, _)| holds);
        return (terms.both(is_near, inherited), "an index into storage so large that it may reach other variables");
    }
    let (range, hashes) = (terms.range(slot), Range::of(Op::Hash { bytes: 32 }, &[]));
    match range.value() {
        Some(value) => (terms.number((!looks_hashed(value)).into()), "a constant slot that may be an entry of a mapping"),
        None => (terms.number(range.meet(&hashes).is_none().into()), "a slot that is computed in an unknown way"),
    }
}

/// Of bits that are all alike.
fn longest_run(word: U256) -> usize {
    let ones = |bits: U256| {
        std::iter::successors(Some(bits), |&bits| Some(bits & (bits >> 1))).take_while(|bits| !bits.is_zero()).count()
    };
    ones(word).max(ones(!word))
}

/// Nobody can find a hash with 96 bits in a row that are all alike.
fn looks_hashed(word: U256) -> bool {
    longest_run(word) < 96
}

/// Makes known what the constants in the code are hashes of, as far as the code and its sources tell.
pub fn explain_constants(terms: &Terms, bundle: &Bundle) {
    let codes = || bundle.contracts.iter().filter_map(|contract| contract.creation.as_ref().or(contract.runtime.as_ref()));
    let pushed = |code: &[u8]| {
        let words = Code::instructions(code).filter(|&(_, opcode)| (op::PUSH1..=op::PUSH32).contains(&opcode));
        words
            .filter_map(|(pc, opcode)| code.get(pc + 1..pc + 1 + usize::from(opcode - op::PUSH0)).map(U256::from_be_slice))
            .collect::<Vec<_>>()
    };
    let constants: BTreeSet<U256> = codes().flat_map(|code| pushed(&code.bytes)).collect();
    let hashes: BTreeSet<U256> = constants.iter().copied().filter(|&word| looks_hashed(word)).collect();
    if hashes.is_empty() {
        return;
    }
    codes().for_each(|code| recognise_hashes(terms, &code.bytes));
    let offer = |data: &[u8]| {
        let hash = U256::from_be_bytes(keccak256(data).0);
        if hashes.range(hash.saturating_sub(U256::from(256))..=hash.saturating_add(U256::from(256))).next().is_some() {
            Bytes::constant(data).hash(terms);
            return (hash, true);
        }
        (hash, false)
    };
    let texts = || bundle.sources.iter().map(|source| source.text.as_str());
    let quoted = texts().flat_map(str::lines).flat_map(|line| line.split('"').skip(1).step_by(2));
    let namespaces = texts().flat_map(|text| text.split("erc7201:").skip(1)).filter_map(|rest| rest.split_whitespace().next());
    let mut roles = Vec::new();
    for name in quoted.chain(namespaces).chain(WELL_KNOWN).collect::<BTreeSet<_>>() {
        let (hash, _) = offer(name.as_bytes());
        roles.extend((!name.contains(' ')).then_some(hash));
        if offer(&hash.wrapping_sub(U256::ONE).to_be_bytes::<32>()).1 {
            Bytes::constant(name.as_bytes()).hash(terms);
        }
    }
    // Only an optimizer works out the slot of a mapping's entry.
    if bundle.contracts.iter().any(|contract| !contract.unoptimized) {
        let literals = texts()
            .flat_map(|text| text.split(|letter: char| !letter.is_ascii_alphanumeric()))
            .filter_map(|token| token.parse::<U256>().ok());
        let keys: BTreeSet<U256> =
            literals.chain(constants.into_iter().filter(|word| (17..=20).contains(&word.byte_len()))).collect();
        for key in keys.into_iter().rev().take(MOST_KEYS).chain(roles.into_iter().take(MOST_KEYS)) {
            (0..MAPPING_SLOTS)
                .for_each(|slot| _ = offer([key, U256::from(slot)].map(|word| word.to_be_bytes::<32>()).as_flattened()));
        }
    }
}
