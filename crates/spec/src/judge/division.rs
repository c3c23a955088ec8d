//! Division, which truncates toward zero.

use super::place::Place;
use super::{Judge, Subject};
use crate::error::Result;
use crate::{Expr, Vocabulary, When};
use indenture_term::{BigInt, Number, Term};

pub(super) struct Division {
    pub(super) quotient: Number,
    /// It has the sign of the dividend.
    pub(super) remainder: Number,
}

impl<V: Vocabulary> Judge<'_, V> {
    pub(super) fn divide(&mut self, expr: &Expr, a: &Number, b: &Number, place: Place) -> Result<Division> {
        let terms = self.terms;
        let by_zero = terms.equal(b, &Number::constant(0));
        let key = |what: &str| {
            format!("{what}{} {}", if self.when(place) == When::Before { ", before the step, of" } else { " of" }, expr.key())
        };
        let (zero_key, quotient_key) = (key("the value by zero"), key("the quotient"));
        if self.subject == Subject::State {
            self.undefined = terms.either(self.undefined, by_zero);
        }
        let is_fixed = by_zero == Term::FALSE || self.subject == Subject::State;
        let any = Number::word(terms, if is_fixed { Term::ZERO } else { self.vocabulary.arbitrary(&zero_key, 256) });
        if by_zero == Term::TRUE {
            return Ok(Division { quotient: any.clone(), remainder: any });
        }
        let (a_negative, b_negative) = (self.is_negative(a), self.is_negative(b));
        let unsigned =
            if let (Some(a), Some(b)) = (self.magnitude(a).value(), self.magnitude(b).value().filter(|b| *b != BigInt::ZERO)) {
                Division { quotient: Number::constant(&a / &b), remainder: Number::constant(a % b) }
            } else if self.width(a).max(self.width(b)) <= 256 {
                let word = |number: &Number, negative: Term| terms.ite(negative, (-number).to_word(terms), number.to_word(terms));
                let (a, b) = (word(a, a_negative), word(b, b_negative));
                Division { quotient: Number::word(terms, terms.div(a, b)), remainder: Number::word(terms, terms.rem(a, b)) }
            } else {
                self.divide_wide(expr, &quotient_key, a, b, by_zero)?
            };
        let finish = |negative: Term, part: &Number| Number::choose(terms, by_zero, &any, &self.negated_if(negative, part));
        Ok(Division {
            quotient: finish(terms.ne(a_negative, b_negative), &unsigned.quotient),
            remainder: finish(a_negative, &unsigned.remainder),
        })
    }

    /// Divides the magnitudes. The quotient has as many bits as the dividend, so the definition can always be met.
    fn divide_wide(&mut self, expr: &Expr, key: &str, a: &Number, b: &Number, by_zero: Term) -> Result<Division> {
        self.need_step(expr)?;
        let (terms, width) = (self.terms, self.width(a));
        let limb = |index: u64| {
            let bits = (width - 256 * index).min(256) as u16;
            let word = Number::word(terms, self.vocabulary.arbitrary(&format!("limb {index}, of {bits} bits, of {key}"), bits));
            &word * &Number::constant(BigInt::from(1) << (256 * index))
        };
        let quotient = (0..width.div_ceil(256)).fold(Number::constant(0), |sum, index| &sum + &limb(index));
        let divisor = self.magnitude(b);
        let remainder = self.limited(expr, &self.magnitude(a) - &(&quotient * &divisor))?;
        let is_exact = terms.both(terms.not(self.is_negative(&remainder)), terms.below(&remainder, &divisor));
        self.definitions.push(terms.either(by_zero, is_exact));
        Ok(Division { quotient, remainder })
    }
}
