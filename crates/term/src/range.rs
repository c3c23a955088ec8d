//! Intervals of unsigned words.

use crate::{Op, U256, low_mask};

/// Hashes are taken to be longer than this, so that they are neither small storage slots nor addresses.
const LEAST_HASH_BITS: usize = 160;
/// They stay this many bits away from the top, so that an offset from one doesn't wrap.
const HASH_MARGIN_BITS: usize = 96;

/// Both ends are included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub low: U256,
    pub high: U256,
}

impl Range {
    pub const FULL: Range = Range { low: U256::ZERO, high: U256::MAX };
    pub const BOOL: Range = Range { low: U256::ZERO, high: U256::ONE };

    pub fn new(low: U256, high: U256) -> Self {
        Self { low, high }
    }

    pub fn exactly(value: U256) -> Self {
        Self::new(value, value)
    }

    pub fn up_to(high: U256) -> Self {
        Self::new(U256::ZERO, high)
    }

    pub fn bits(bits: usize) -> Self {
        Self::up_to(low_mask(bits))
    }

    pub fn value(&self) -> Option<U256> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn contains(&self, value: U256) -> bool {
        self.low <= value && value <= self.high
    }

    pub fn meet(&self, other: &Range) -> Option<Range> {
        let met = Self::new(self.low.max(other.low), self.high.min(other.high));
        (met.low <= met.high).then_some(met)
    }

    /// Holds every value that `op` gives on arguments within `args`.
    pub fn of(op: Op, args: &[Range]) -> Range {
        let decided = |always: bool, never: bool| Self::new(U256::from(always), U256::from(!never));
        let unless_split = |(low, low_wraps): (U256, bool), (high, high_wraps): (U256, bool)| {
            if low_wraps == high_wraps { Self::new(low, high) } else { Self::FULL }
        };
        match (op, args) {
            (Op::Apply { bits, .. }, _) => Self::bits(bits.into()),
            (Op::Hash { .. }, _) => Self::new(U256::ONE << LEAST_HASH_BITS, !low_mask(HASH_MARGIN_BITS)),
            (Op::Add, [a, b]) => unless_split(a.low.overflowing_add(b.low), a.high.overflowing_add(b.high)),
            (Op::Sub, [a, b]) => unless_split(a.low.overflowing_sub(b.high), a.high.overflowing_sub(b.low)),
            (Op::Monus, [a, b]) => Self::new(a.low.saturating_sub(b.high), a.high.saturating_sub(b.low)),
            (Op::Mul, [a, b]) => a.high.checked_mul(b.high).map_or(Self::FULL, |high| Self::new(a.low * b.low, high)),
            (Op::Div | Op::Rem, [_, b]) if b.high.is_zero() => *b,
            (Op::Div, [a, b]) if b.low.is_zero() => Self::up_to(a.high),
            (Op::Div, [a, b]) => Self::new(a.low / b.high, a.high / b.low),
            (Op::Rem, [a, b]) if a.high < b.low => *a,
            (Op::Rem, [a, b]) => Self::up_to(a.high.min(b.high - U256::ONE)),
            (Op::Exp, [a, b]) if !a.low.is_zero() => {
                a.high.checked_pow(b.high).map_or(Self::FULL, |high| Self::new(a.low.pow(b.low), high))
            }
            (Op::AddMod | Op::MulMod, [_, _, m]) => Self::up_to(m.high.saturating_sub(U256::ONE)),
            (Op::And, [a, b]) => Self::up_to(a.high.min(b.high)),
            (Op::Or, [a, b]) => Self::new(a.low.max(b.low), low_mask((a.high | b.high).bit_len())),
            (Op::Xor, [a, b]) => Self::bits((a.high | b.high).bit_len()),
            (Op::Slice { low, len }, [a]) => {
                let (first, last, len) = (a.low >> usize::from(low), a.high >> usize::from(low), usize::from(len));
                if first >> len == last >> len { Self::new(first & low_mask(len), last & low_mask(len)) } else { Self::bits(len) }
            }
            (Op::Join { at }, [a, b]) => Self::new((a.low << usize::from(at)) | b.low, (a.high << usize::from(at)) | b.high),
            (Op::Eq, [a, b]) => decided(a.value().is_some() && a == b, a.meet(b).is_none()),
            (Op::Lt, [a, b]) => decided(a.high < b.low, a.low >= b.high),
            (Op::Below { .. }, _) => match (op.totals(args, |arg| arg.low), op.totals(args, |arg| arg.high)) {
                (Some([left_low, right_low]), Some([left_high, right_high])) => {
                    decided(left_high < right_low, left_low >= right_high)
                }
                _ => Self::BOOL,
            },
            (Op::MulWraps, [a, b]) => decided(a.low.checked_mul(b.low).is_none(), a.high.checked_mul(b.high).is_some()),
            (Op::Not, [a]) => decided(a.high.is_zero(), !a.low.is_zero()),
            (Op::Both, [a, b]) => Self::new(a.low & b.low, a.high & b.high),
            (Op::Either, [a, b]) => Self::new(a.low | b.low, a.high | b.high),
            (Op::Ite, [condition, _, no]) if condition.high.is_zero() => *no,
            (Op::Ite, [condition, yes, _]) if !condition.low.is_zero() => *yes,
            (Op::Ite, [_, yes, no]) => Self::new(yes.low.min(no.low), yes.high.max(no.high)),
            _ => Self::FULL,
        }
    }
}
