//! Identities of ring arithmetic, which Z3 can't find for itself on 256-bit words.
//!
//! The two sides of an equation are multiplied out, modulo 2^256 or modulo the divisor that they share. If nothing is left of
//! their difference, Z3 is told that they are equal, provided that the operations which must not wrap for that don't.

use indenture_term::{BigInt, Number, Op, Term, Terms, U256};

const MOST_OPERATIONS: usize = 48;
const MOST_MONOMIALS: usize = 64;
/// No two hashes that anyone can find are within 2^this of each other.
const HASH_GAP_BITS: usize = 80;

struct Expander<'a> {
    terms: &'a Terms,
    /// `None` is 2^256.
    modulus: Option<Term>,
    wraps: Vec<Term>,
    operations: usize,
}

/// Conditions that always hold, about the terms in these.
pub(crate) fn identities(terms: &Terms, conditions: &[Term]) -> Vec<Term> {
    let is_hash = |term: Term| matches!(terms.op(term), Op::Hash { .. });
    let identity = |term: Term| match (terms.op(term), &terms.node(term).args[..]) {
        (Op::Eq, &[a, b]) => {
            let wraps = equal_products(terms, a, b).or_else(|| equal_shifts(terms, a, b))?;
            Some(terms.any(wraps.into_iter().chain([term])))
        }
        (Op::Sub, &[a, b]) if is_hash(a) && is_hash(b) => {
            Some(terms.either(terms.eq(a, b), terms.le(terms.constant(U256::ONE << HASH_GAP_BITS), term)))
        }
        _ => None,
    };
    terms.reachable(conditions.iter().copied(), |_| true).into_iter().filter_map(identity).collect()
}

fn divisor(terms: &Terms, term: Term) -> Option<Term> {
    matches!(terms.op(term), Op::Rem | Op::AddMod | Op::MulMod).then(|| terms.node(term).args.last().copied())?
}

/// The conditions under which they may differ after all.
fn equal_products(terms: &Terms, a: Term, b: Term) -> Option<Vec<Term>> {
    let modulus = divisor(terms, a).filter(|&modulus| divisor(terms, b) == Some(modulus));
    let is_compound = |term: Term| matches!(terms.op(term), Op::Add | Op::Sub | Op::Mul);
    (modulus.is_some() || is_compound(a) && is_compound(b)).then_some(())?;
    let mut expander = Expander { terms, modulus, wraps: Vec::new(), operations: 0 };
    let difference = &expander.expand(a)? - &expander.expand(b)?;
    let size = modulus
        .map_or(Some(BigInt::from(1) << 256u32), |modulus| Number::word(terms, modulus).value())
        .filter(|size| *size != BigInt::ZERO);
    let vanishes = |(factors, times): (&[Term], &BigInt)| {
        modulus.is_some_and(|modulus| factors.contains(&modulus))
            || size.as_ref().is_some_and(|size| times % size == BigInt::ZERO)
    };
    difference.monomials().all(vanishes).then_some(expander.wraps)
}

/// Shifts to the right add up.
fn equal_shifts(terms: &Terms, a: Term, b: Term) -> Option<Vec<Term>> {
    let mut expander = Expander { terms, modulus: None, wraps: Vec::new(), operations: 0 };
    let mut unshift = |mut word: Term| {
        let mut amounts = Vec::new();
        while let Some((inner, bits)) = terms.binary(Op::Div, word).and_then(|(inner, by)| Some((inner, expander.exponent(by)?)))
        {
            expander.summands(bits, &mut amounts)?;
            word = inner;
        }
        amounts.sort_unstable();
        Some((word, amounts)).filter(|(_, amounts)| !amounts.is_empty())
    };
    (unshift(a)? == unshift(b)?).then_some(expander.wraps)
}

impl Expander<'_> {
    fn exponent(&self, term: Term) -> Option<Term> {
        self.terms.binary(Op::Exp, term).filter(|&(base, _)| base == self.terms.number(2)).map(|(_, bits)| bits)
    }

    fn summands(&mut self, sum: Term, found: &mut Vec<Term>) -> Option<()> {
        self.operations = Some(self.operations + 1).filter(|&count| count <= MOST_OPERATIONS)?;
        let Some((a, b)) = self.terms.binary(Op::Add, sum) else {
            found.push(sum);
            return Some(());
        };
        self.wraps.push(self.terms.add_wraps(a, b));
        self.summands(a, found).and_then(|()| self.summands(b, found))
    }

    /// Congruent to the term, unless one of `wraps` holds or the modulus is zero, when both sides are zero anyway.
    fn expand(&mut self, term: Term) -> Option<Number> {
        let (terms, node) = (self.terms, self.terms.node(term));
        self.operations = Some(self.operations + 1).filter(|&count| count <= MOST_OPERATIONS)?;
        let is_own = self.modulus.is_some() && divisor(terms, term) == self.modulus;
        let (number, wraps) = match (node.op, &node.args[..]) {
            _ if Some(term) == self.modulus => return Some(Number::word(terms, term)),
            (Op::Add, &[a, b]) => (&self.expand(a)? + &self.expand(b)?, terms.add_wraps(a, b)),
            (Op::Sub, &[a, b]) => (&self.expand(a)? - &self.expand(b)?, terms.lt(a, b)),
            (Op::Mul, &[a, b]) => (&self.expand(a)? * &self.expand(b)?, terms.mul_wraps(a, b)),
            (Op::Rem, &[a, _]) if is_own => (self.expand(a)?, Term::FALSE),
            (Op::AddMod, &[a, b, _]) if is_own => (&self.expand(a)? + &self.expand(b)?, Term::FALSE),
            (Op::MulMod, &[a, b, _]) if is_own => (&self.expand(a)? * &self.expand(b)?, Term::FALSE),
            _ => {
                let Some(bits) = self.exponent(term).filter(|_| self.modulus.is_none()) else {
                    return Some(Number::word(terms, term));
                };
                let mut amounts = Vec::new();
                self.summands(bits, &mut amounts)?;
                return Some(
                    amounts
                        .into_iter()
                        .fold(Number::constant(1), |product, bits| &product * &Number::word(terms, terms.power_of_two(bits))),
                );
            }
        };
        self.wraps.extend(self.modulus.map(|_| wraps));
        Some(number).filter(|number| number.monomials().count() <= MOST_MONOMIALS)
    }
}
