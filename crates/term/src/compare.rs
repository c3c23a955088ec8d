//! Exact comparisons of numbers: plain words where the ranges allow it, and [`Op::Below`] elsewhere.

use crate::number::low_word;
use crate::{BigInt, Number, Op, Term, Terms, U256, exact_word, low_mask, to_integer};
use std::slice::Chunks;

/// A coefficient beyond a word is written in base 2^255, the greatest power of two that is a word.
const DIGIT_BITS: usize = 255;

impl Op {
    /// The products on the left and on the right of an [`Op::Below`], given anything that stands for its arguments.
    pub fn sides<T>(self, args: &[T]) -> Option<[Chunks<'_, T>; 2]> {
        let Op::Below { factors: factors @ 1.., left } = self else { return None };
        let (left, right) = args.split_at_checked(usize::from(factors).checked_mul(left as usize)?)?;
        Some([left, right].map(|side| side.chunks(factors.into())))
    }

    /// The values of the two sides of an [`Op::Below`].
    pub fn totals<T>(self, args: &[T], value: impl Fn(&T) -> U256) -> Option<[BigInt; 2]> {
        let product = |factors: &[T]| factors.iter().map(|factor| to_integer(value(factor))).product::<BigInt>();
        Some(self.sides(args)?.map(|side| side.map(product).sum()))
    }
}

impl Terms {
    pub fn below(&self, a: &Number, b: &Number) -> Term {
        let difference = a - b;
        let (least, greatest) = difference.bounds(self);
        if greatest < BigInt::ZERO || least >= BigInt::ZERO {
            return if greatest < BigInt::ZERO { Term::TRUE } else { Term::FALSE };
        }
        if let Some((left, right)) = self.word_sides(&difference) {
            return self.lt(left, right);
        }
        // `x < y + 1` is `x <= y`, which may fit.
        if let Some((left, right)) = self.word_sides(&(&difference + &Number::constant(1))) {
            return self.le(left, right);
        }
        let (left, right) = difference.parts();
        let (left, right) = (self.products(&left), self.products(&right));
        let factors = left.iter().chain(&right).map(Vec::len).max().unwrap_or(1);
        let padded = |product: &Vec<Term>| product.clone().into_iter().chain(std::iter::repeat(Term::ONE)).take(factors);
        let args: Vec<Term> = left.iter().chain(&right).flat_map(padded).collect();
        self.make(Op::Below { factors: factors as u16, left: left.len() as u32 }, &args)
    }

    pub fn at_most(&self, a: &Number, b: &Number) -> Term {
        self.not(self.below(b, a))
    }

    pub fn equal(&self, a: &Number, b: &Number) -> Term {
        match self.word_sides(&(a - b)) {
            Some((left, right)) => self.eq(left, right),
            None => self.both(self.at_most(a, b), self.at_most(b, a)),
        }
    }

    /// The two sides, if the term is an [`Op::Below`]: it holds when the first is less than the second.
    pub fn as_comparison(&self, term: Term) -> Option<(Number, Number)> {
        let node = self.node(term);
        self.compared(node.op, &node.args)
    }

    pub(crate) fn compared(&self, op: Op, args: &[Term]) -> Option<(Number, Number)> {
        let monomial = |factors: &[Term]| {
            let constants = factors.iter().filter_map(|&factor| self.value(factor));
            (
                factors.iter().copied().filter(|&factor| self.value(factor).is_none()).collect(),
                constants.map(to_integer).product(),
            )
        };
        Some(op.sides(args)?.map(|side| Number::collect(side.map(monomial))).into())
    }

    /// Two words with this difference.
    fn word_sides(&self, difference: &Number) -> Option<(Term, Term)> {
        let (left, right) = difference.parts();
        (left.fits_a_word(self) && right.fits_a_word(self)).then(|| (left.to_word(self), right.to_word(self)))
    }

    /// A number with positive coefficients, as a sum of products of words alone.
    fn products(&self, number: &Number) -> Vec<Vec<Term>> {
        let mut products = Vec::new();
        for (factors, coefficient) in number.monomials() {
            // A product with a condition is a choice, which solvers take far more easily.
            let (conditions, mut words): (Vec<Term>, Vec<Term>) = factors.iter().partition(|&&factor| self.is_condition(factor));
            let last = words.pop().unwrap_or(Term::ONE);
            words.push(self.ite(self.all(conditions), last, Term::ZERO));
            for constants in digits(coefficient) {
                let constants = constants.into_iter().map(|constant| self.constant(constant));
                products.push(constants.chain(words.iter().copied()).filter(|&factor| factor != Term::ONE).collect());
            }
        }
        products.iter_mut().filter(|product: &&mut Vec<Term>| product.is_empty()).for_each(|product| product.push(Term::ONE));
        products
    }
}

/// A positive integer as a sum of products of words.
fn digits(value: &BigInt) -> Vec<Vec<U256>> {
    if let Some(word) = exact_word(value) {
        return vec![vec![word]];
    }
    let digit = |place: usize| {
        let digit = low_word(&(value >> (place * DIGIT_BITS))) & low_mask(DIGIT_BITS);
        (!digit.is_zero()).then(|| [vec![digit], vec![U256::ONE << DIGIT_BITS; place]].concat())
    };
    (0..(value.bits() as usize).div_ceil(DIGIT_BITS)).filter_map(digit).collect()
}
