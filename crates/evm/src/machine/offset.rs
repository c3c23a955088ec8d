//! Words as linear sums, so that two places in memory can be compared when neither is a constant.

use alloy_primitives::{I256, U256};
use indenture_solver::Facts;
use indenture_term::{Op, Term, Terms, recurse};
use smallvec::SmallVec;

/// With factors and parts below 2^this, a sum can't come near wrapping.
const WIDEST_FACTOR: usize = 64;
const WIDEST_PART: usize = 130;
/// Terms share their parts, so the work could otherwise double at each level.
const MOST_VISITS: usize = 400;

/// Equal to the word modulo 2^256.
#[derive(Clone, Debug, Default)]
pub struct Offset {
    pub parts: SmallVec<[(Term, U256); 4]>,
    pub constant: U256,
    visits: usize,
}

impl Offset {
    pub fn of(terms: &Terms, term: Term) -> Self {
        Self::between(terms, Term::ZERO, term)
    }

    /// `to - from`.
    pub fn between(terms: &Terms, from: Term, to: Term) -> Self {
        let mut offset = Self::default();
        if from != to {
            offset.add(terms, to, U256::ONE);
            offset.visits = 0;
            offset.add(terms, from, U256::MAX);
            offset.parts.retain(|(_, factor)| !factor.is_zero());
        }
        offset
    }

    fn add(&mut self, terms: &Terms, term: Term, factor: U256) {
        if let Some(value) = terms.value(term) {
            self.constant = self.constant.wrapping_add(value.wrapping_mul(factor));
            return;
        }
        self.visits += 1;
        let node = terms.node(term);
        let parts: SmallVec<[(Term, U256); 3]> = match (node.op, &node.args[..]) {
            _ if self.visits > MOST_VISITS => SmallVec::new(),
            (Op::Add, &[a, b]) => [(a, U256::ONE), (b, U256::ONE)].into_iter().collect(),
            (Op::Sub, &[a, b]) => [(a, U256::ONE), (b, U256::MAX)].into_iter().collect(),
            (Op::Mul, &[a, b]) => terms.value(b).map(|times| (a, times)).into_iter().collect(),
            (Op::Join { at }, &[high, low]) => shifted(terms, high, at.into()).into_iter().chain([(low, U256::ONE)]).collect(),
            _ => SmallVec::new(),
        };
        match self.parts.iter_mut().find(|(known, _)| *known == term) {
            _ if !parts.is_empty() => {
                parts.into_iter().for_each(|(part, times)| recurse(|| self.add(terms, part, factor.wrapping_mul(times))))
            }
            Some((_, known)) => *known = known.wrapping_add(factor),
            None => self.parts.push((term, factor)),
        }
    }

    pub fn value(&self) -> Option<I256> {
        self.parts.is_empty().then(|| I256::from_raw(self.constant))
    }

    /// As a signed number, if it is small.
    pub fn bounds(&self, terms: &Terms, facts: &Facts) -> Option<(I256, I256)> {
        let small = |word: U256, bits: usize| Some(I256::from_raw(word)).filter(|value| value.unsigned_abs().bit_len() <= bits);
        let constant = small(self.constant, WIDEST_PART)?;
        self.parts.iter().try_fold((constant, constant), |(least, most), &(part, factor)| {
            let (range, factor) = (facts.range(terms, part), small(factor, WIDEST_FACTOR)?);
            (range.high.bit_len() <= WIDEST_PART).then_some(())?;
            let [a, b] = [range.low, range.high].map(|end| I256::from_raw(end) * factor);
            Some((least + a.min(b), most + a.max(b)))
        })
    }

    pub fn term(&self, terms: &Terms) -> Term {
        let add = |sum: Term, &(part, factor): &(Term, U256)| match factor.bit(255) {
            true => terms.sub(sum, terms.mul(part, terms.constant(factor.wrapping_neg()))),
            false => terms.add(sum, terms.mul(part, terms.constant(factor))),
        };
        let (negative, positive): (Vec<_>, Vec<_>) = self.parts.iter().partition(|(_, factor)| factor.bit(255));
        negative.into_iter().fold(terms.add(positive.into_iter().fold(Term::ZERO, add), terms.constant(self.constant)), add)
    }
}

/// `high * 2^at`. Shifting left drops the bits that would wrap, and rounding down takes off the remainder.
fn shifted(terms: &Terms, high: Term, at: usize) -> SmallVec<[(Term, U256); 2]> {
    let scale = U256::ONE << at;
    let op @ Op::Slice { low, len } = terms.op(high) else { return [(high, scale)].into_iter().collect() };
    let (whole, low, len) = (terms.unary(op, high).unwrap_or(high), usize::from(low), usize::from(len));
    if low == 0 && len + at == 256 {
        [(whole, scale)].into_iter().collect()
    } else if low == at && low + len >= terms.range(whole).high.bit_len() {
        [(whole, U256::ONE), (terms.slice(whole, 0, at), U256::MAX)].into()
    } else {
        [(high, scale)].into_iter().collect()
    }
}
