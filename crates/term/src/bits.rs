//! Masks, shifts and packed fields, turned into slices and joins that integer arithmetic can express.

use crate::rewrite::Outcome;
use crate::{Op, Rewrite, Term, Terms, U256, low_mask};
use smallvec::SmallVec;

/// A mask with more runs of ones than this is a real bit trick.
const MOST_MASK_RUNS: usize = 4;

/// A term, shifted left by `at`.
#[derive(Clone, Copy)]
struct Field {
    term: Term,
    at: usize,
}

type Fields = SmallVec<[Field; 4]>;

impl Terms {
    pub fn slice(&self, term: Term, low: usize, len: usize) -> Term {
        let len = len.min(256usize.saturating_sub(low));
        if len == 0 { Term::ZERO } else { self.make(Op::Slice { low: low as u16, len: len as u16 }, &[term]) }
    }

    pub fn shift_left(&self, term: Term, bits: usize) -> Term {
        self.join(term, Term::ZERO, bits)
    }

    /// The low bits of `high`, above the low `at` bits of `low`.
    pub fn join(&self, high: Term, low: Term, at: usize) -> Term {
        match at {
            0 => high,
            256.. => low,
            _ => self.make(Op::Join { at: at as u16 }, &[self.slice(high, 0, 256 - at), self.slice(low, 0, at)]),
        }
    }

    /// Zero from 2^256 on, so that multiplying and dividing by it are the two shifts.
    pub fn power_of_two(&self, bits: Term) -> Term {
        self.make(Op::Exp, &[self.number(2), bits])
    }

    /// Every bit flipped.
    pub fn complement(&self, term: Term) -> Term {
        self.sub(self.constant(U256::MAX), term)
    }

    fn width(&self, term: Term) -> usize {
        self.range(term).high.bit_len()
    }

    fn as_join(&self, term: Term) -> Option<(Term, Term, usize)> {
        let op @ Op::Join { at } = self.op(term) else { return None };
        self.binary(op, term).map(|(high, low)| (high, low, at.into()))
    }

    /// The term that this one is cut from, and the bit at which the cut starts.
    fn source(&self, term: Term) -> (Term, usize) {
        match self.op(term) {
            op @ Op::Slice { low, .. } => (self.unary(op, term).unwrap_or(term), low.into()),
            _ => (term, 0),
        }
    }

    /// Collects the symbolic fields, and returns the constant bits.
    fn fields(&self, term: Term, at: usize, found: &mut Fields) -> U256 {
        if let Some(value) = self.value(term) {
            value << at
        } else if let Some((high, low, split)) = self.as_join(term) {
            self.fields(low, at, found) | self.fields(high, at + split, found)
        } else {
            found.push(Field { term, at });
            U256::ZERO
        }
    }

    /// The word with all the bits of the shifted parts, unless two of them overlap.
    fn assemble(&self, parts: impl IntoIterator<Item = (Term, usize)>) -> Option<Term> {
        let (mut fields, mut constant) = (Fields::new(), U256::ZERO);
        for (term, at) in parts {
            let bits = self.fields(term, at, &mut fields);
            constant = (constant & bits).is_zero().then_some(constant | bits)?;
        }
        let mut taken = constant;
        for field in &fields {
            let bits = low_mask(self.width(field.term)) << field.at;
            taken = (taken & bits).is_zero().then_some(taken | bits)?;
        }
        fields.sort_by_key(|field| field.at);
        fields.dedup_by(|next, last| self.absorb(last, *next));
        let (mut word, mut filled) = (Term::ZERO, 0);
        let fill = |word: Term, from: usize, to: usize| self.join(self.constant((constant & low_mask(to)) >> from), word, from);
        for field in fields {
            word = self.join(field.term, fill(word, filled, field.at), field.at);
            filled = field.at + self.width(field.term);
        }
        Some(fill(word, filled, 256))
    }

    /// Merges neighbouring slices of one term.
    fn absorb(&self, last: &mut Field, next: Field) -> bool {
        let len = |term: Term| if let Op::Slice { len, .. } = self.op(term) { usize::from(len) } else { self.width(term) };
        let ((source, low), (next_source, next_low)) = (self.source(last.term), self.source(next.term));
        let adjacent = source == next_source && next_low == low + len(last.term) && next.at == last.at + len(last.term);
        if adjacent {
            last.term = self.slice(source, low, len(last.term) + len(next.term));
        }
        adjacent
    }

    /// The word made of `(term, bits)` parts, most significant first. Each term must fit in its bits.
    pub fn concatenate(&self, parts: &[(Term, usize)]) -> Term {
        let placed = parts.iter().rev().scan(0, |at, &(term, bits)| Some((term, std::mem::replace(at, *at + bits))));
        self.assemble(placed).unwrap_or_else(|| parts.iter().fold(Term::ZERO, |word, &(term, bits)| self.join(word, term, bits)))
    }

    pub(crate) fn rewrite_slice(&self, term: Term, low: usize, len: usize) -> Outcome {
        let width = self.width(term);
        if low == 0 && len >= width {
            return Some((Rewrite::SliceWhole, term));
        }
        if low + len > width {
            return Some((Rewrite::SliceShorter, self.slice(term, low, width.saturating_sub(low))));
        }
        if let Op::Slice { .. } = self.op(term) {
            let (source, start) = self.source(term);
            return Some((Rewrite::SliceOfSlice, self.slice(source, start + low, len)));
        }
        if let Some((high, bottom, at)) = self.as_join(term) {
            let below = at.saturating_sub(low).min(len);
            let upper = self.slice(high, low.saturating_sub(at), len - below);
            return Some((Rewrite::SliceOfJoin, self.join(upper, self.slice(bottom, low, below), below)));
        }
        let [condition, yes, no] = self.as_ite(term)?;
        Some((Rewrite::SliceOverIte, self.ite(condition, self.slice(yes, low, len), self.slice(no, low, len))))
    }

    pub(crate) fn rewrite_bitwise(&self, op: Op, a: Term, b: Term) -> Outcome {
        if a == b {
            return Some((Rewrite::BitwiseSelf, if op == Op::Xor { Term::ZERO } else { a }));
        }
        if self.is_condition(a) && self.is_condition(b) {
            let combined = match op {
                Op::And => self.both(a, b),
                Op::Or => self.either(a, b),
                _ => self.ne(a, b),
            };
            return Some((Rewrite::BitwiseConditions, combined));
        }
        if op == Op::Xor && self.value(b) == Some(U256::MAX) {
            return Some((Rewrite::XorAllOnes, self.complement(a)));
        }
        if op == Op::Xor
            && let Some(rest) = self.partner(op, a, b).or_else(|| self.partner(op, b, a))
        {
            return Some((Rewrite::XorTwice, rest));
        }
        if op == Op::And
            && let Some(bits) = [(a, b), (b, a)].into_iter().find_map(|(set, bits)| self.partner(Op::Or, set, bits).map(|_| bits))
        {
            return Some((Rewrite::AndAbsorbsOr, bits));
        }
        let fields = match op {
            Op::And => self.value(b).and_then(|mask| self.masked(a, mask)).map(|word| (Rewrite::AndMask, word)),
            _ => self.assemble([(a, 0), (b, 0)]).map(|word| (Rewrite::DisjointFields, word)),
        };
        fields.or_else(|| self.bitwise_over_ite(op, a, b)).or_else(|| self.bitwise_over_ite(op, b, a))
    }

    /// Branchless code selects with `x ^ (c * y)`.
    fn bitwise_over_ite(&self, op: Op, selected: Term, other: Term) -> Outcome {
        let [condition, yes, no] = self.as_ite(selected).filter(|&[_, yes, no]| yes == Term::ZERO || no == Term::ZERO)?;
        Some((Rewrite::BitwiseOverIte, self.ite(condition, self.make(op, &[yes, other]), self.make(op, &[no, other]))))
    }

    fn masked(&self, term: Term, mut mask: U256) -> Option<Term> {
        let mut runs = SmallVec::<[(Term, usize); MOST_MASK_RUNS]>::new();
        while !mask.is_zero() {
            if runs.len() == MOST_MASK_RUNS {
                return None;
            }
            let low = mask.trailing_zeros();
            let len = (mask >> low).trailing_ones();
            runs.push((self.slice(term, low, len), low));
            mask &= !low_mask(low + len);
        }
        self.assemble(runs)
    }

    /// Equality of a joined word with a constant, a narrow word or another joined word, field by field.
    pub(crate) fn equal_fields(&self, a: Term, b: Term) -> Option<Term> {
        let (high, low, at) = self.as_join(a)?;
        let splits = self.value(b).is_some() || self.width(b) <= at || self.as_join(b).is_some_and(|(_, _, other)| other == at);
        splits.then(|| self.both(self.eq(high, self.slice(b, at, 256)), self.eq(low, self.slice(b, 0, at))))
    }
}
