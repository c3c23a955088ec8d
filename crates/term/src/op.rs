//! The operators and what they mean.

use crate::{U256, low_mask};
use alloy_primitives::Keccak256;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

/// A handle into [`crate::Terms`]. Equal handles are equal terms, and a term's arguments sort before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term(pub(crate) u32);

impl Term {
    pub const ZERO: Term = Term(0);
    pub const ONE: Term = Term(1);
    pub const FALSE: Term = Term::ZERO;
    pub const TRUE: Term = Term::ONE;

    pub const fn from_byte(byte: u8) -> Term {
        Term(byte as u32)
    }

    /// The value of a constant below 256, which needs no table.
    pub fn as_byte(self) -> Option<u8> {
        self.0.try_into().ok()
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Arithmetic wraps at 2^256, and division by zero gives zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Op {
    Const,
    Var,
    /// An uninterpreted function whose values fit in `bits`.
    Apply {
        function: u32,
        bits: u16,
    },
    /// Keccak-256 of the first `bytes` bytes of the arguments. Taken to be free of collisions.
    Hash {
        bytes: u32,
    },
    Add,
    Sub,
    /// Subtraction that stops at zero.
    Monus,
    Mul,
    Div,
    Rem,
    Exp,
    AddMod,
    MulMod,
    And,
    Or,
    Xor,
    /// `len` bits, starting `low` bits from the least significant.
    Slice {
        low: u16,
        len: u16,
    },
    /// `high * 2^at + low`, where the ranges show that the two fit.
    Join {
        at: u16,
    },
    Eq,
    Lt,
    /// Whether one sum of products is less than another, with no wrapping. The arguments are the products in turn, each of
    /// `factors` words, and the first `left` products are the first sum.
    Below {
        factors: u16,
        left: u32,
    },
    MulWraps,
    Not,
    Both,
    Either,
    Ite,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Node {
    pub op: Op,
    pub args: SmallVec<[Term; 4]>,
}

impl Op {
    /// The value on concrete arguments; `None` for the leaves and uninterpreted functions.
    pub fn evaluate(self, args: &[U256]) -> Option<U256> {
        let truth = |holds: bool| U256::from(holds);
        Some(match (self, args) {
            (Op::Hash { bytes }, words) => keccak(words, bytes as usize),
            (Op::Add, &[a, b]) => a.wrapping_add(b),
            (Op::Sub, &[a, b]) => a.wrapping_sub(b),
            (Op::Monus, &[a, b]) => a.saturating_sub(b),
            (Op::Mul, &[a, b]) => a.wrapping_mul(b),
            (Op::Div, &[a, b]) => a.checked_div(b).unwrap_or_default(),
            (Op::Rem, &[a, b]) => a.checked_rem(b).unwrap_or_default(),
            (Op::Exp, &[a, b]) => a.wrapping_pow(b),
            (Op::AddMod, &[a, b, m]) => a.add_mod(b, m),
            (Op::MulMod, &[a, b, m]) => a.mul_mod(b, m),
            (Op::And | Op::Both, &[a, b]) => a & b,
            (Op::Or | Op::Either, &[a, b]) => a | b,
            (Op::Xor, &[a, b]) => a ^ b,
            (Op::Slice { low, len }, &[a]) => (a >> usize::from(low)) & low_mask(len.into()),
            (Op::Join { at }, &[high, low]) => (high << usize::from(at)) | low,
            (Op::Eq, &[a, b]) => truth(a == b),
            (Op::Lt, &[a, b]) => truth(a < b),
            (Op::Below { .. }, _) => self.totals(args, |&word| word).map(|[left, right]| truth(left < right))?,
            (Op::MulWraps, &[a, b]) => truth(a.checked_mul(b).is_none()),
            (Op::Not, &[a]) => truth(a.is_zero()),
            (Op::Ite, &[condition, _, no]) if condition.is_zero() => no,
            (Op::Ite, &[_, yes, _]) => yes,
            _ => return None,
        })
    }

    pub(crate) fn commutes(self) -> bool {
        matches!(self, Op::Add | Op::Mul | Op::And | Op::Or | Op::Xor | Op::Eq | Op::MulWraps)
    }
}

fn keccak(words: &[U256], bytes: usize) -> U256 {
    let mut hasher = Keccak256::new();
    for (index, word) in words.iter().enumerate() {
        hasher.update(&word.to_be_bytes::<32>()[..bytes.saturating_sub(32 * index).min(32)]);
    }
    hasher.finalize().into()
}
