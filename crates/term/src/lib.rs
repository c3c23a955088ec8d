//! Hash-consed terms over 256-bit words.
//!
//! There is one sort. A condition is a word that is 0 or 1. Building a term folds constants, applies the
//! [`Rewrite`] rules and works out a [`Range`], so concrete execution is the fast special case.

mod arithmetic;
mod bits;
mod compare;
mod hash;
mod logic;
mod number;
mod op;
mod range;
mod rewrite;
mod signed;
mod store;
mod walk;

pub use alloy_primitives::U256;
pub use num_bigint::BigInt;
pub use number::{Number, exact_word, to_integer};
pub use op::{Node, Op, Term};
pub use range::Range;
pub use rewrite::{Rewrite, Rewritten};
pub use store::{Frozen, Terms};
pub use walk::{Memo, Substitution, recurse};

/// `2^bits - 1`.
pub fn low_mask(bits: usize) -> U256 {
    if bits >= 256 { U256::MAX } else { (U256::ONE << bits) - U256::ONE }
}
