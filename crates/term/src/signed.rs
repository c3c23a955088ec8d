//! Two's complement operations, written with the unsigned ones.

use crate::{Term, Terms, U256, low_mask};

impl Terms {
    fn sign_bit(&self) -> Term {
        self.constant(U256::ONE << 255)
    }

    pub(crate) fn is_negative(&self, term: Term) -> Term {
        self.le(self.sign_bit(), term)
    }

    fn negated_if(&self, condition: Term, term: Term) -> Term {
        self.ite(condition, self.sub(Term::ZERO, term), term)
    }

    fn magnitude(&self, term: Term) -> Term {
        self.negated_if(self.is_negative(term), term)
    }

    pub fn signed_lt(&self, a: Term, b: Term) -> Term {
        self.ite(self.eq(self.is_negative(a), self.is_negative(b)), self.lt(a, b), self.is_negative(a))
    }

    pub fn signed_div(&self, a: Term, b: Term) -> Term {
        self.negated_if(self.ne(self.is_negative(a), self.is_negative(b)), self.div(self.magnitude(a), self.magnitude(b)))
    }

    pub fn signed_rem(&self, a: Term, b: Term) -> Term {
        self.negated_if(self.is_negative(a), self.rem(self.magnitude(a), self.magnitude(b)))
    }

    pub fn signed_shift_right(&self, term: Term, bits: Term) -> Term {
        let shift = |word: Term| self.div(word, self.power_of_two(bits));
        self.ite(self.is_negative(term), self.complement(shift(self.complement(term))), shift(term))
    }

    /// Reads the low `bits` bits as a signed number.
    pub fn sign_extend(&self, term: Term, bits: usize) -> Term {
        if bits >= 256 {
            return term;
        }
        let low = self.slice(term, 0, bits);
        let positive = self.lt(low, self.constant(U256::ONE << (bits - 1)));
        self.ite(positive, low, self.join(self.constant(low_mask(256 - bits)), low, bits))
    }
}
