//! Integers that never wrap, as polynomials over words.

use crate::{BigInt, Range, Term, Terms, U256};
use num_bigint::Sign;
use std::collections::BTreeMap;
use std::ops::{Add, Mul, Neg, Sub};

/// A sum of products of words, each read as unsigned. No factor is a constant and no coefficient is zero.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Number {
    /// The factors are sorted, so that like monomials meet.
    coefficients: BTreeMap<Vec<Term>, BigInt>,
}

pub fn to_integer(word: U256) -> BigInt {
    BigInt::from_bytes_le(Sign::Plus, &word.to_le_bytes::<32>())
}

/// The word with this value, if there is one.
pub fn exact_word(value: &BigInt) -> Option<U256> {
    (value.sign() != Sign::Minus && value.bits() <= 256).then(|| low_word(value))
}

/// The low 256 bits of the magnitude.
pub(crate) fn low_word(value: &BigInt) -> U256 {
    let mut digits = value.iter_u64_digits();
    U256::from_limbs(std::array::from_fn(|_| digits.next().unwrap_or(0)))
}

impl Number {
    pub fn constant(value: impl Into<BigInt>) -> Self {
        Self::collect([(Vec::new(), value.into())])
    }

    pub fn of_value(value: U256) -> Self {
        Self::constant(to_integer(value))
    }

    pub fn word(terms: &Terms, term: Term) -> Self {
        terms.value(term).map_or_else(|| Self::collect([(vec![term], BigInt::from(1))]), Self::of_value)
    }

    /// The word read as two's complement.
    pub fn signed(terms: &Terms, term: Term) -> Self {
        &Self::word(terms, term) - &Self::limbs(terms, terms.is_negative(term), Term::ZERO)
    }

    /// `high * 2^256 + low`.
    pub fn limbs(terms: &Terms, high: Term, low: Term) -> Self {
        &(&Self::word(terms, high) * &Self::constant(BigInt::from(1) << 256)) + &Self::word(terms, low)
    }

    pub fn choose(terms: &Terms, condition: Term, yes: &Self, no: &Self) -> Self {
        let condition = terms.truth(condition);
        if let Some(value) = terms.value(condition) {
            return if value.is_zero() { no } else { yes }.clone();
        }
        if yes == no {
            return yes.clone();
        }
        if let (Some(yes), Some(no)) = (yes.as_word(terms), no.as_word(terms)) {
            return Self::word(terms, terms.ite(condition, yes, no));
        }
        let shared = yes.keep(|factors, coefficient| no.coefficients.get(factors) == Some(coefficient));
        &(&shared + &(yes - &shared).only_if(terms, condition)) + &(no - &shared).only_if(terms, terms.not(condition))
    }

    /// The condition goes inside a factor, so that what is linear stays so.
    fn only_if(&self, terms: &Terms, condition: Term) -> Self {
        Self::collect(self.monomials().flat_map(|(factors, coefficient)| {
            let (&first, rest) = factors.split_first().unwrap_or((&Term::ONE, &[]));
            let guarded = Self::word(terms, terms.ite(condition, first, Term::ZERO));
            (&guarded * &Self::collect([(rest.to_vec(), coefficient.clone())])).coefficients
        }))
    }

    pub fn value(&self) -> Option<BigInt> {
        self.coefficients.keys().all(Vec::is_empty).then(|| self.coefficients.values().sum())
    }

    /// The value modulo 2^256.
    pub fn to_word(&self, terms: &Terms) -> Term {
        let total = |part: &Self| {
            // The constant sorts first and is added last, where the rewrite rules look for it.
            part.coefficients.iter().rev().fold(Term::ZERO, |sum, (factors, coefficient)| {
                let product = factors.iter().fold(Term::ONE, |product, &factor| terms.mul(product, factor));
                terms.add(sum, terms.mul(product, terms.constant(low_word(coefficient))))
            })
        };
        let (added, taken) = self.parts();
        terms.sub(total(&added), total(&taken))
    }

    /// The same value as a word, if the ranges show that it is one.
    pub fn as_word(&self, terms: &Terms) -> Option<Term> {
        self.fits_a_word(terms).then(|| self.to_word(terms))
    }

    pub(crate) fn fits_a_word(&self, terms: &Terms) -> bool {
        let (least, greatest) = self.bounds(terms);
        exact_word(&least).and(exact_word(&greatest)).is_some()
    }

    /// No value is below the first or above the second.
    pub fn bounds(&self, terms: &Terms) -> (BigInt, BigInt) {
        let (added, taken) = self.parts();
        let at = |part: &Self, end: fn(Range) -> U256| part.evaluate(|factor| end(terms.range(factor)));
        let (low, high) = (|range: Range| range.low, |range: Range| range.high);
        (at(&added, low) - at(&taken, high), at(&added, high) - at(&taken, low))
    }

    /// Two numbers with positive coefficients, the first less the second being this one.
    pub fn parts(&self) -> (Self, Self) {
        let with_sign = |sign: Sign| self.keep(|_, coefficient| coefficient.sign() == sign);
        (with_sign(Sign::Plus), -&with_sign(Sign::Minus))
    }

    pub fn evaluate(&self, mut value: impl FnMut(Term) -> U256) -> BigInt {
        let product = |(factors, coefficient): (&[Term], &BigInt)| {
            factors.iter().fold(coefficient.clone(), |product, &factor| product * to_integer(value(factor)))
        };
        self.monomials().map(product).sum()
    }

    /// The constant has no factors.
    pub fn monomials(&self) -> impl Iterator<Item = (&[Term], &BigInt)> {
        self.coefficients.iter().map(|(factors, coefficient)| (&factors[..], coefficient))
    }

    fn keep(&self, wanted: impl Fn(&[Term], &BigInt) -> bool) -> Self {
        let mut kept = self.clone();
        kept.coefficients.retain(|factors, coefficient| wanted(factors, coefficient));
        kept
    }

    pub(crate) fn collect(monomials: impl IntoIterator<Item = (Vec<Term>, BigInt)>) -> Self {
        let mut coefficients = BTreeMap::<Vec<Term>, BigInt>::new();
        for (mut factors, coefficient) in monomials {
            factors.sort_unstable();
            *coefficients.entry(factors).or_default() += coefficient;
        }
        coefficients.retain(|_, coefficient| coefficient.sign() != Sign::NoSign);
        Self { coefficients }
    }
}

impl Add for &Number {
    type Output = Number;

    fn add(self, other: &Number) -> Number {
        Number::collect(self.coefficients.clone().into_iter().chain(other.coefficients.clone()))
    }
}

impl Neg for &Number {
    type Output = Number;

    fn neg(self) -> Number {
        Number::collect(self.monomials().map(|(factors, coefficient)| (factors.to_vec(), -coefficient)))
    }
}

impl Sub for &Number {
    type Output = Number;

    fn sub(self, other: &Number) -> Number {
        self + &-other
    }
}

impl Mul for &Number {
    type Output = Number;

    fn mul(self, other: &Number) -> Number {
        Number::collect(self.monomials().flat_map(|(a, x)| other.monomials().map(move |(b, y)| ([a, b].concat(), x * y))))
    }
}
