//! Operators on numbers, and the limits on how large a polynomial may grow.

use super::Judge;
use super::place::Place;
use crate::error::Result;
use crate::{Binary, Expr, Value, Vocabulary};
use indenture_term::{BigInt, Number, Term};

const GREATEST_EXPONENT: u32 = 1024;
const MOST_MONOMIALS: usize = 256;
const MOST_FACTORS: usize = 32;
const MOST_BITS: u64 = 4096;

impl<V: Vocabulary> Judge<'_, V> {
    /// `right` is the expression that `b` is the value of.
    pub(super) fn on_numbers(
        &mut self,
        expr: &Expr,
        op: Binary,
        [a, b]: [&Number; 2],
        right: &Expr,
        place: Place,
    ) -> Result<Value<V::Thing>> {
        let terms = self.terms;
        let power_of_two = |bits: u32| Number::constant(BigInt::from(1) << bits);
        let number = match op {
            Binary::Less => return Ok(Value::Truth(terms.below(a, b))),
            Binary::AtMost => return Ok(Value::Truth(terms.at_most(a, b))),
            Binary::Greater => return Ok(Value::Truth(terms.below(b, a))),
            Binary::AtLeast => return Ok(Value::Truth(terms.at_most(b, a))),
            Binary::Add => a + b,
            Binary::Subtract => a - b,
            Binary::Multiply => a * b,
            Binary::Divide => self.divide(expr, a, b, place)?.quotient,
            Binary::Remainder => self.divide(expr, a, b, place)?.remainder,
            Binary::Min => Number::choose(terms, terms.below(a, b), a, b),
            Binary::Max => Number::choose(terms, terms.below(a, b), b, a),
            Binary::Power => {
                (0..exponent(op, b, right)?).try_fold(Number::constant(1), |power, _| self.limited(expr, &power * a))?
            }
            Binary::ShiftLeft => a * &power_of_two(exponent(op, b, right)?),
            Binary::ShiftRight => {
                // A shift rounds down, where a division rounds toward zero.
                let divisor = power_of_two(exponent(op, b, right)?);
                let lowered = Number::choose(terms, self.is_negative(a), &(&(a - &divisor) + &Number::constant(1)), a);
                self.divide(expr, &lowered, &divisor, place)?.quotient
            }
            Binary::Implies | Binary::Iff | Binary::Since | Binary::Or | Binary::And | Binary::Equal | Binary::Unequal => {
                return Err(expr.span.error(format!("`{}` is no arithmetic", op.spelling())));
            }
        };
        self.limited(expr, number).map(Value::Number)
    }

    pub(super) fn is_negative(&self, number: &Number) -> Term {
        self.terms.below(number, &Number::constant(0))
    }

    pub(super) fn negated_if(&self, condition: Term, number: &Number) -> Number {
        Number::choose(self.terms, condition, &-number, number)
    }

    pub(super) fn magnitude(&self, number: &Number) -> Number {
        self.negated_if(self.is_negative(number), number)
    }

    /// How many bits the magnitude can have.
    pub(super) fn width(&self, number: &Number) -> u64 {
        let (least, greatest) = number.bounds(self.terms);
        least.bits().max(greatest.bits())
    }

    /// The limit on bits is on the bounds, so what passes on symbols also passes on each of their values.
    pub(super) fn limited(&self, expr: &Expr, number: Number) -> Result<Number> {
        let excess = if number.monomials().count() > MOST_MONOMIALS {
            format!("multiplied out, it has more than {MOST_MONOMIALS} terms")
        } else if number.monomials().any(|(factors, _)| factors.len() > MOST_FACTORS) {
            format!("it has a product of more than {MOST_FACTORS} unknowns")
        } else if self.width(&number) > MOST_BITS {
            format!("its value can reach 2**{MOST_BITS}")
        } else {
            return Ok(number);
        };
        Err(expr.span.error(format!("this expression is too large: {excess}")))
    }
}

fn exponent(op: Binary, number: &Number, expr: &Expr) -> Result<u32> {
    let constant = number.value().and_then(|value| u32::try_from(value).ok()).filter(|&value| value <= GREATEST_EXPONENT);
    constant.ok_or_else(|| {
        expr.span.error(format!("the right side of `{}` must be a constant from 0 to {GREATEST_EXPONENT}", op.spelling()))
    })
}
