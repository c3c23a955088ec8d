//! Unsigned arithmetic.

use crate::rewrite::Outcome;
use crate::{Op, Rewrite, Term, Terms, U256};

/// Powers up to this become products.
const LARGEST_UNROLLED_POWER: usize = 4;

impl Terms {
    pub fn add(&self, a: Term, b: Term) -> Term {
        self.make(Op::Add, &[a, b])
    }

    pub fn sub(&self, a: Term, b: Term) -> Term {
        self.make(Op::Sub, &[a, b])
    }

    pub fn monus(&self, a: Term, b: Term) -> Term {
        self.make(Op::Monus, &[a, b])
    }

    pub fn mul(&self, a: Term, b: Term) -> Term {
        self.make(Op::Mul, &[a, b])
    }

    pub fn div(&self, a: Term, b: Term) -> Term {
        self.make(Op::Div, &[a, b])
    }

    pub fn rem(&self, a: Term, b: Term) -> Term {
        self.make(Op::Rem, &[a, b])
    }

    /// Whether `a + b` wraps, in the one form that all compilers' checks are rewritten to.
    pub fn add_wraps(&self, a: Term, b: Term) -> Term {
        let (a, b) = if (self.value(a).is_some(), a) > (self.value(b).is_some(), b) { (b, a) } else { (a, b) };
        self.lt(self.complement(b), a)
    }

    pub fn mul_wraps(&self, a: Term, b: Term) -> Term {
        self.make(Op::MulWraps, &[a, b])
    }

    /// Splits a term into a base and the constant that is added to it.
    pub fn split_offset(&self, term: Term) -> (Term, U256) {
        match self.value(term) {
            Some(value) => (Term::ZERO, value),
            None => self.binary(Op::Add, term).and_then(|(base, k)| Some((base, self.value(k)?))).unwrap_or((term, U256::ZERO)),
        }
    }

    /// The other operand, if `term` is `op` on `known` and something.
    pub(crate) fn partner(&self, op: Op, term: Term, known: Term) -> Option<Term> {
        let (a, b) = self.binary(op, term)?;
        (a == known).then_some(b).or((b == known).then_some(a))
    }

    fn log2(&self, term: Term) -> Option<usize> {
        self.value(term).filter(|value| value.is_power_of_two()).map(|value| value.trailing_zeros())
    }

    pub(crate) fn rewrite_add(&self, a: Term, b: Term) -> Outcome {
        if b == Term::ZERO {
            return Some((Rewrite::AddZero, a));
        }
        if let (Some(outer), (base, inner)) = (self.value(b), self.split_offset(a))
            && !inner.is_zero()
        {
            return Some((Rewrite::AddConstants, self.add(base, self.constant(inner.wrapping_add(outer)))));
        }
        let undone = |difference: Term, other: Term| self.binary(Op::Sub, difference).filter(|&(_, taken)| taken == other);
        undone(a, b).or_else(|| undone(b, a)).map(|(whole, _)| (Rewrite::AddUndoesSub, whole))
    }

    pub(crate) fn rewrite_sub(&self, a: Term, b: Term) -> Outcome {
        if let Some(value) = self.value(b) {
            return Some((Rewrite::SubConstant, self.add(a, self.constant(value.wrapping_neg()))));
        }
        let ((base_a, offset_a), (base_b, offset_b)) = (self.split_offset(a), self.split_offset(b));
        if base_a == base_b {
            return Some((Rewrite::SubSameBase, self.constant(offset_a.wrapping_sub(offset_b))));
        }
        if let Some(rest) = self.partner(Op::Add, a, b) {
            return Some((Rewrite::SubUndoesAdd, rest));
        }
        self.binary(Op::Sub, b).filter(|&(whole, _)| whole == a).map(|(_, taken)| (Rewrite::SubTwice, taken))
    }

    pub(crate) fn rewrite_monus(&self, a: Term, b: Term) -> Outcome {
        let (whole, taken) = (self.range(a), self.range(b));
        let part_of_sum = self.partner(Op::Add, a, b).is_some_and(|rest| taken.high.checked_add(self.range(rest).high).is_some());
        (a == b || whole.low >= taken.high || part_of_sum).then(|| (Rewrite::MonusNeverStops, self.sub(a, b)))
    }

    pub(crate) fn rewrite_mul(&self, a: Term, b: Term) -> Outcome {
        if b == Term::ONE {
            return Some((Rewrite::MulOne, a));
        }
        if let Some((condition, other)) = [(a, b), (b, a)].into_iter().find(|&(term, _)| self.is_condition(term)) {
            return Some((Rewrite::MulCondition, self.ite(condition, other, Term::ZERO)));
        }
        self.log2(b).map(|bits| (Rewrite::MulPowerOfTwo, self.shift_left(a, bits)))
    }

    pub(crate) fn rewrite_div(&self, a: Term, b: Term) -> Outcome {
        if let Some(bits) = self.log2(b) {
            return Some((Rewrite::DivPowerOfTwo, self.slice(a, bits, 256 - bits)));
        }
        if a == b {
            return Some((Rewrite::DivSelf, self.truth(a)));
        }
        let factor = self.partner(Op::Mul, a, b).filter(|&factor| self.mul_wraps(factor, b) == Term::FALSE)?;
        Some((Rewrite::DivUndoesMul, self.ite(self.truth(b), factor, Term::ZERO)))
    }

    pub(crate) fn rewrite_rem(&self, a: Term, b: Term) -> Outcome {
        if self.range(a).high < self.range(b).low {
            return Some((Rewrite::RemSmall, a));
        }
        self.log2(b).map(|bits| (Rewrite::RemPowerOfTwo, self.slice(a, 0, bits)))
    }

    pub(crate) fn rewrite_exp(&self, base: Term, power: Term) -> Outcome {
        if let Some(power) = self.value(power).filter(|&power| power <= U256::from(LARGEST_UNROLLED_POWER)) {
            return Some((Rewrite::ExpSmall, (0..power.to::<usize>()).fold(Term::ONE, |product, _| self.mul(product, base))));
        }
        // One base for all shifts lets the bit-vector encoding see them.
        let bits = self.log2(base).filter(|&bits| bits > 1 && self.mul_wraps(power, self.number(bits)) == Term::FALSE)?;
        Some((Rewrite::ExpPowerOfTwo, self.power_of_two(self.mul(power, self.number(bits)))))
    }

    pub(crate) fn rewrite_mul_wraps(&self, a: Term, b: Term) -> Outcome {
        let largest = U256::MAX.checked_div(self.value(b)?)?;
        Some((Rewrite::MulWrapsConstant, self.lt(self.constant(largest), a)))
    }
}
