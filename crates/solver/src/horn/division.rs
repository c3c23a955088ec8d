//! SMT-LIB's `div` and `mod` by a constant, on numbers that may be negative or beyond a word.

use indenture_term::{BigInt, Number, Terms, exact_word};

/// A quotient with up to this many values can be found by comparisons.
const MOST_QUOTIENTS: usize = 16;

/// The quotient and a remainder that is never negative, if words can say them.
pub(super) fn divide(terms: &Terms, dividend: &Number, divisor: &BigInt) -> Option<(Number, Number)> {
    if *divisor < BigInt::ZERO {
        return divide(terms, dividend, &-divisor).map(|(quotient, remainder)| (-&quotient, remainder));
    }
    if *divisor == BigInt::ZERO {
        return None;
    }
    as_words(terms, dividend, divisor)
        .or_else(|| by_monomials(terms, dividend, divisor))
        .or_else(|| by_comparisons(terms, dividend, divisor))
}

fn as_words(terms: &Terms, dividend: &Number, divisor: &BigInt) -> Option<(Number, Number)> {
    let (dividend, divisor) = (dividend.as_word(terms)?, terms.constant(exact_word(divisor)?));
    Some((Number::word(terms, terms.div(dividend, divisor)), Number::word(terms, terms.rem(dividend, divisor))))
}

/// Takes the multiples of a small divisor out of each coefficient and each word, so that what is left fits a word.
fn by_monomials(terms: &Terms, dividend: &Number, divisor: &BigInt) -> Option<(Number, Number)> {
    let (mut taken, mut left) = (Number::default(), Number::default());
    for (factors, coefficient) in dividend.monomials() {
        let product = factors.iter().fold(Number::constant(1), |product, &factor| &product * &Number::word(terms, factor));
        let (quotient, remainder) = as_words(terms, &product, divisor)?;
        let times = floor(coefficient, divisor);
        let excess = Number::constant(coefficient - &times * divisor);
        taken = &taken + &(&(&Number::constant(times) * &product) + &(&excess * &quotient));
        left = &left + &(&excess * &remainder);
    }
    as_words(terms, &left, divisor).map(|(quotient, remainder)| (&taken + &quotient, remainder))
}

/// For a large divisor, such as 2^256: counts the multiples that the dividend reaches.
fn by_comparisons(terms: &Terms, dividend: &Number, divisor: &BigInt) -> Option<(Number, Number)> {
    let (least, greatest) = dividend.bounds(terms);
    let first = floor(&least, divisor);
    let count = usize::try_from(floor(&greatest, divisor) - &first).ok().filter(|&count| count < MOST_QUOTIENTS)?;
    let reaches = |step: usize| Number::word(terms, terms.at_most(&Number::constant((&first + step) * divisor), dividend));
    let quotient = (1..=count).fold(Number::constant(first.clone()), |sum, step| &sum + &reaches(step));
    let remainder = dividend - &(&quotient * &Number::constant(divisor.clone()));
    Some((quotient, remainder))
}

fn floor(value: &BigInt, divisor: &BigInt) -> BigInt {
    value / divisor - u8::from(value % divisor < BigInt::ZERO)
}
