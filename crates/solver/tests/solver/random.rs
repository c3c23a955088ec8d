//! Seeded random terms. They reuse a few parts often, as rewrite rules need them to.

use indenture_solver::Model;
use indenture_term::{Op, Range, Term, Terms, U256, low_mask};
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};

const BINARY: [Op; 17] = {
    use Op::*;
    [Add, Add, Sub, Sub, Monus, Mul, Div, Rem, Exp, And, Or, Xor, Eq, Eq, Lt, Lt, MulWraps]
};
const WIDTHS: [usize; 9] = [1, 2, 4, 8, 16, 96, 128, 160, 248];

pub struct Random<'a> {
    terms: &'a Terms,
    pub rng: SmallRng,
    pub variables: Vec<Term>,
    /// Every term made so far.
    pub made: Vec<Term>,
}

impl<'a> Random<'a> {
    pub fn new(terms: &'a Terms, seed: u64) -> Self {
        Self::over(terms, seed, |random| match random.rng.random_range(0..6) {
            0 | 1 => Range::FULL,
            2 | 3 => Range::bits(random.width()),
            4 => random.short_range(300),
            _ => random.range(),
        })
    }

    pub fn over(terms: &'a Terms, seed: u64, range: impl Fn(&mut Self) -> Range) -> Self {
        let mut random = Self { terms, rng: SmallRng::seed_from_u64(seed), variables: Vec::new(), made: Vec::new() };
        random.variables = (0..3).map(|_| terms.variable(range(&mut random), U256::ZERO)).collect();
        random
    }

    fn width(&mut self) -> usize {
        *WIDTHS.choose(&mut self.rng).unwrap()
    }

    /// Mostly near a boundary.
    pub fn word(&mut self) -> U256 {
        let (width, near) = (self.width(), U256::from(self.rng.random_range(0..3)));
        match self.rng.random_range(0..10) {
            0 | 1 => near,
            2 => U256::from(self.rng.random_range(0..300)),
            3 => U256::ONE << width,
            4 => low_mask(width),
            5 => (low_mask(width) << self.width()) ^ if near.is_zero() { U256::MAX } else { U256::ZERO },
            6 => U256::MAX - near,
            7 => low_mask(255) + near,
            _ => U256::from_limbs(self.rng.random()) >> self.rng.random_range(0..256usize),
        }
    }

    pub fn range(&mut self) -> Range {
        let (a, b) = (self.word(), self.word());
        Range::new(a.min(b), a.max(b))
    }

    /// At most `len` values, often across a boundary.
    pub fn short_range(&mut self, len: u64) -> Range {
        let low = self.word().saturating_sub(U256::from(self.rng.random_range(0..len)));
        Range::new(low, low.saturating_add(U256::from(self.rng.random_range(1..len))))
    }

    pub fn within(&mut self, range: Range) -> U256 {
        let (word, span) = (self.word(), range.high - range.low);
        let step = span.checked_add(U256::ONE).map_or(word, |count| word % count);
        match self.rng.random_range(0..6) {
            0 => range.low,
            1 => range.high,
            2 => range.high - step,
            3 => range.low + step,
            _ => word.clamp(range.low, range.high),
        }
    }

    pub fn model(&mut self) -> Model {
        let (mut model, shared) = (Model::default(), self.word());
        for variable in self.variables.clone() {
            let range = self.terms.range(variable);
            let value = if range.contains(shared) && self.rng.random_ratio(1, 3) { shared } else { self.within(range) };
            model.set(variable, value);
        }
        model
    }

    fn operand(&mut self) -> Term {
        let recent = &self.made[self.made.len().saturating_sub(4)..];
        match (self.rng.random_range(0..8), recent.choose(&mut self.rng)) {
            (0..4, Some(&term)) => term,
            (4 | 5, _) => self.terms.constant(self.word()),
            _ => *self.variables.choose(&mut self.rng).unwrap(),
        }
    }

    /// An operand, or a part of `other`.
    fn related(&mut self, other: Term) -> Term {
        let part = self.terms.node(other).args.choose(&mut self.rng).copied();
        part.filter(|_| self.rng.random_ratio(1, 3)).unwrap_or_else(|| self.operand())
    }

    /// Makes one more term out of the earlier ones.
    pub fn term(&mut self) -> Term {
        let (terms, a) = (self.terms, self.operand());
        let (b, c) = (self.related(a), self.related(a));
        let (a, b) = if self.rng.random() { (a, b) } else { (b, a) };
        let term = match self.rng.random_range(0..32) {
            0 | 1 => terms.slice(a, *[0, self.width()].choose(&mut self.rng).unwrap(), self.width()),
            2 => terms.join(a, b, self.width()),
            3 => terms.shift_left(a, self.width()),
            4 => terms.not(a),
            5 => terms.both(a, b),
            6 => terms.either(a, b),
            7 | 8 => terms.ite(a, b, c),
            9 => terms.ite(a, terms.constant(self.word()), terms.constant(self.word())),
            10 => terms.complement(a),
            11 => terms.make(*[Op::AddMod, Op::MulMod].choose(&mut self.rng).unwrap(), &[a, b, c]),
            12 => terms.power_of_two(a),
            _ => terms.make(*BINARY.choose(&mut self.rng).unwrap(), &[a, b]),
        };
        self.made.push(term);
        term
    }

    pub fn terms(&mut self, count: usize) -> Vec<Term> {
        (0..count).map(|_| self.term()).collect()
    }

    pub fn condition(&mut self) -> Term {
        let (terms, a, b) = (self.terms, self.term(), self.operand());
        [terms.lt(a, b), terms.le(a, b), terms.lt(b, a), terms.eq(a, b), terms.ne(a, b), a][self.rng.random_range(0..6usize)]
    }
}
