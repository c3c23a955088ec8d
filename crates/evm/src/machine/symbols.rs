//! The variables of one transaction. All functions and paths share them, so that equal terms stay equal.

use alloy_primitives::U256;
use indenture_term::{Range, Term, Terms};
use rustc_hash::FxHashMap;
use std::cell::RefCell;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ValueKind {
    Address,
    Unsigned(u16),
    Signed(u16),
    Bool,
    /// Raw bits: a hash, a piece of a string.
    Bits(u16),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Meaning {
    Caller,
    Origin,
    Value,
    Gas,
    Timestamp,
    Number,
    Coinbase,
    Randomness,
    GasLimit,
    BaseFee,
    /// The leaves of the calldata, counted in order.
    Argument(u32, ValueKind),
    /// These four belong to a path's nth call to outside code.
    Accepts(u32),
    Answers(u32),
    Answer(u32, u32),
    /// Whether a token does as it is asked, and doesn't just return `false`.
    Honours(u32),
    /// The rest are for proofs. The bits of an argument that its type doesn't use.
    Dirt(u32, u16),
    /// The length of the calldata, with its least value and its usual one.
    DataLen(u32, u32),
    Tag(u32),
    Fresh(u32, super::Fresh),
}

#[derive(Default)]
pub struct Symbols(RefCell<FxHashMap<Meaning, Term>>);

impl Symbols {
    /// `range` and `preferred` count only when the variable is first asked for.
    pub fn variable(&self, terms: &Terms, meaning: Meaning, range: Range, preferred: U256) -> Term {
        *self.0.borrow_mut().entry(meaning).or_insert_with(|| terms.variable(range, preferred))
    }

    pub fn known(&self, meaning: Meaning) -> Option<Term> {
        self.0.borrow().get(&meaning).copied()
    }

    pub fn meanings(&self) -> FxHashMap<Term, Meaning> {
        self.0.borrow().iter().map(|(&meaning, &variable)| (variable, meaning)).collect()
    }
}
