//! The builtins on symbolic numbers and texts. Arithmetic is exact, rounding included.

use super::{Path, Sort, Symbol};
use crate::eval::{Failure, Machine, Result};
use crate::lf::Builtin;
use crate::value::{Numeric, Value};
use indenture_term::{BigInt, Number, Term, Terms};

/// The most places by which 38 digits can be shifted within a word.
const MOST_SHIFT: i32 = 38;

fn ten_to(places: i32) -> Number {
    Number::constant(BigInt::from(10).pow(places.max(0).unsigned_abs()))
}

enum Outcome {
    Value(Sort, Number),
    Throws,
    Unmodelled,
}

impl Machine<'_> {
    pub(crate) fn symbolic_builtin(&mut self, builtin: Builtin, operands: &[Value]) -> Result<Value> {
        let is_known = !operands.iter().flat_map(Value::all_parts).any(|part| matches!(part, Value::Symbol(_) | Value::Input(_)));
        let Some(path) = self.path() else { return self.concrete_builtin(builtin, operands) };
        path.texts_built += usize::from(matches!(builtin, Builtin::Append | Builtin::Implode | Builtin::ToText));
        match if is_known { Outcome::Unmodelled } else { path.compute(builtin, operands) } {
            Outcome::Value(sort, number) if path.fits(sort, &number) => {
                return Ok(number.value().map_or_else(
                    || Value::Symbol(Symbol { sort, number: number.clone() }.into()),
                    |known| path.inputs.scalar_of(sort, &known),
                ));
            }
            Outcome::Unmodelled if path.is_proving() && !is_known => return path.any_result(builtin, operands),
            Outcome::Unmodelled => {}
            // The message has the operands in it, which a proof can't know.
            Outcome::Value(..) | Outcome::Throws if path.is_proving() && path.tries > 0 => {
                return Err(Failure::Cut("a caught arithmetic error").into());
            }
            Outcome::Value(..) | Outcome::Throws => {
                let operands = self.grounded(operands)?;
                return Err(self.arithmetic_error(builtin, &operands));
            }
        }
        let operands = self.grounded(operands)?;
        self.concrete_builtin(builtin, &operands)
    }

    fn grounded(&mut self, operands: &[Value]) -> Result<Vec<Value>> {
        operands.iter().map(|operand| self.ground(operand, None)).collect()
    }
}

impl Path {
    fn fits(&mut self, sort: Sort, number: &Number) -> bool {
        let (terms, range) = (self.terms(), sort.range());
        let [least, most] = [range.start(), range.end()].map(|&end| Number::constant(end));
        self.guard(terms.both(terms.at_most(&least, number), terms.at_most(number, &most)))
    }

    fn any_result(&mut self, builtin: Builtin, operands: &[Value]) -> Result<Value> {
        use Builtin::*;
        let sort = match (builtin, operands) {
            (
                Append | Implode | ToText | PartyToQuotedText | Sha256Text | Sha256Hex | Keccak256 | TextToHex | HexToText
                | CodePointsToText,
                _,
            ) => Some(Sort::Text),
            _ if self.tries > 0 => None,
            (ExpInt, _) => Some(Sort::Int),
            (RoundNumeric, [_, like]) | (MulNumeric | DivNumeric, [like, ..]) => self.number(like).map(|(sort, _)| sort),
            _ => None,
        };
        Ok(self.unknown(sort.ok_or(Failure::Cut("a builtin that takes an unknown text or big number apart"))?))
    }

    fn compute(&mut self, builtin: Builtin, operands: &[Value]) -> Outcome {
        use Builtin::*;
        let is_number = |operand: &Value| operand.as_str().is_none() && !matches!(operand, Value::Input(_));
        let Some(numbers) =
            operands.iter().map(|operand| self.number(operand).filter(|_| is_number(operand))).collect::<Option<Vec<_>>>()
        else {
            return Outcome::Unmodelled;
        };
        let places = |sort: &Sort| if let Sort::Numeric(scale) = sort { i32::from(*scale) } else { 0 };
        let one = Number::constant(1);
        let (sort, number) = match (builtin, &numbers[..]) {
            (AddInt | AddNumeric, [(sort, a), (_, b)]) => (*sort, Some(a + b)),
            (SubInt | SubNumeric, [(sort, a), (_, b)]) => (*sort, Some(a - b)),
            (MulInt, [(_, a), (_, b)]) => (Sort::Int, Some(a * b)),
            (DivInt | ModInt, [(_, a), (_, b)]) => {
                (Sort::Int, self.truncated(a, b).map(|[quotient, rest]| if builtin == DivInt { quotient } else { rest }))
            }
            (MulNumeric, [(sort, _), (first, a), (second, b)]) => {
                let shift = places(sort) - places(first) - places(second);
                (*sort, if shift >= 0 { Some(&(a * b) * &ten_to(shift)) } else { self.rounded([a, b], &ten_to(-shift)) })
            }
            (DivNumeric, [(sort, _), (first, a), (second, b)]) => match places(sort) - places(first) + places(second) {
                shift @ ..=MOST_SHIFT => (*sort, self.rounded([a, &ten_to(shift)], &(b * &ten_to(-shift)))),
                _ => return Outcome::Unmodelled,
            },
            (RoundNumeric, [_, (sort @ Sort::Numeric(scale), a)]) => {
                let Value::Int(decimals) = operands[0] else { return Outcome::Unmodelled };
                let step = Numeric::places_rounded(*scale, decimals).map(|places| ten_to(places as i32));
                (*sort, step.and_then(|step| Some(&self.rounded([a, &one], &step)? * &step)))
            }
            (CastNumeric | IntToNumeric, [(sort, _), (from, a)]) => {
                let shift = places(sort) - places(from);
                let exact = self.truncated(&(a * &ten_to(shift)), &ten_to(-shift));
                (
                    *sort,
                    exact
                        .filter(|[_, rest]| self.guard(self.terms().equal(rest, &Number::default())))
                        .map(|[quotient, _]| quotient),
                )
            }
            (ShiftNumeric, [(sort, _), (_, a)]) => (*sort, Some(a.clone())),
            (NumericToInt, [(from, a)]) => (Sort::Int, self.truncated(a, &ten_to(places(from))).map(|[quotient, _]| quotient)),
            (DateToDays | TimeToMicroseconds, [(_, a)]) => (Sort::Int, Some(a.clone())),
            (DaysToDate, [(_, a)]) => (Sort::Date, Some(a.clone())),
            (MicrosecondsToTime, [(_, a)]) => (Sort::Time, Some(a.clone())),
            _ => return Outcome::Unmodelled,
        };
        number.map_or(Outcome::Throws, |number| Outcome::Value(sort, number))
    }

    /// Whether it is negative, and its size as a word. Every value has passed a guard, so its size fits.
    fn magnitude(&mut self, number: &Number) -> (bool, Term) {
        let terms = self.terms();
        let is_negative = self.decide(terms.below(number, &Number::default()));
        let size = if is_negative { -number } else { number.clone() };
        let (added, taken) = size.parts();
        let exact = added.as_word(&terms).zip(taken.as_word(&terms)).map(|(added, taken)| terms.monus(added, taken));
        (is_negative, exact.unwrap_or_else(|| size.to_word(&terms)))
    }

    fn is_zero(&mut self, number: &Number) -> bool {
        self.decide(self.terms().equal(number, &Number::default()))
    }

    /// The quotient, rounded toward zero, and the remainder.
    fn truncated(&mut self, dividend: &Number, divisor: &Number) -> Option<[Number; 2]> {
        let terms = self.terms();
        (!self.is_zero(divisor)).then_some(())?;
        if let Some(quotient) = exact_quotient(&terms, dividend, divisor) {
            return Some([quotient, Number::default()]);
        }
        let ((is_negative, dividend), (flips, divisor)) = (self.magnitude(dividend), self.magnitude(divisor));
        Some([
            signed(&terms, is_negative != flips, terms.div(dividend, divisor)),
            signed(&terms, is_negative, terms.rem(dividend, divisor)),
        ])
    }

    /// `a * b / divisor`, rounded to the nearest and from a tie to the even.
    fn rounded(&mut self, [a, b]: [&Number; 2], divisor: &Number) -> Option<Number> {
        let terms = self.terms();
        (!self.is_zero(divisor)).then_some(())?;
        if let Some(quotient) = exact_quotient(&terms, &(a * b), divisor) {
            return Some(quotient);
        }
        let [(first, a), (second, b), (third, divisor)] = [a, b, divisor].map(|number| self.magnitude(number));
        let times = |factor: usize, word: Term| terms.mul(word, terms.number(factor));
        let twice = times(2, terms.mul(a, b));
        let is_tie_down = terms.eq(terms.rem(twice, times(4, divisor)), divisor);
        Some(signed(
            &terms,
            first ^ second ^ third,
            terms.div(terms.monus(terms.add(twice, divisor), is_tie_down), times(2, divisor)),
        ))
    }
}

fn signed(terms: &Terms, is_negative: bool, size: Term) -> Number {
    let size = Number::word(terms, size);
    if is_negative { -&size } else { size }
}

/// Where the divisor is known and divides every coefficient.
fn exact_quotient(terms: &Terms, dividend: &Number, divisor: &Number) -> Option<Number> {
    let divisor = divisor.value()?;
    dividend.monomials().try_fold(Number::default(), |sum, (factors, coefficient)| {
        let share = (coefficient % &divisor == BigInt::ZERO).then(|| Number::constant(coefficient / &divisor))?;
        Some(&sum + &factors.iter().fold(share, |product, &factor| &product * &Number::word(terms, factor)))
    })
}
