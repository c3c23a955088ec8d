//! The past operators and running totals, and the monitors that they keep.

use super::decimal::{Decimal, aligned};
use super::place::{Place, Polarity, Time};
use super::{Judge, Monitor, Subject};
use crate::error::Result;
use crate::{Expr, Value, Vocabulary, When};
use indenture_term::{BigInt, Number, Term, exact_word};

/// A total is kept as what it has gained and what it has lost, each a low word and a high limb of this many bits.
const HIGH_BITS: u16 = 248;
/// What one step may add to a high limb, so that 2^64 steps can't fill it.
const STEP_BITS: u16 = HIGH_BITS - 64;
/// A high limb up to this is found by comparisons, which needs no definition.
const MOST_COUNTED: u32 = 4;

/// Of a running total, on a platform that has decimals.
const TOTAL_PLACES: u32 = 10;

/// The high limb and the low one.
type Limbs = [Term; 2];

impl<V: Vocabulary> Judge<'_, V> {
    pub(super) fn prev(&mut self, expr: &Expr, operand: &Expr, place: Place) -> Result<Value<V::Thing>> {
        self.need_step(expr)?;
        match place.time {
            Time::Now => self.value(operand, Place { time: Time::InPrev, ..place }),
            Time::InPrev => Err(expr.span.error(
                "`prev` can't stand inside `prev`, which already applies to all within it. \
                 To look further back, use `once`, `always` or `since`",
            )),
            Time::BeforeCall => {
                Err(expr.span.error("this condition is already read in the state before the call, so leave out `prev`"))
            }
        }
    }

    pub(super) fn init(&mut self, expr: &Expr, place: Place) -> Result<Term> {
        self.need_step(expr)?;
        let is_first = if self.vocabulary.is_first() { Term::TRUE } else { Term::FALSE };
        if place.time == Time::Now { Ok(is_first) } else { self.bit(expr, place, Term::FALSE, |_, _| Ok(is_first)) }
    }

    /// `forall` can be moved out of `always`, and `exists` out of `once`, but neither out of the other.
    pub(super) fn always(&mut self, expr: &Expr, operand: &Expr, place: Place) -> Result<Term> {
        let inside = match place.polarity {
            Polarity::Negative => {
                place.barred("inside an `always` that is negated or a premise: each step could need another value")
            }
            _ => place,
        };
        self.bit(expr, place, Term::TRUE, |judge, old| Ok(judge.terms.both(old, judge.truth(operand, inside.monitored())?)))
    }

    pub(super) fn once(&mut self, expr: &Expr, operand: &Expr, place: Place) -> Result<Term> {
        let inside = match place.polarity {
            Polarity::Positive => place.barred("inside a `once` that has to hold: each value could need another step"),
            _ => place,
        };
        self.bit(expr, place, Term::FALSE, |judge, old| Ok(judge.terms.either(old, judge.truth(operand, inside.monitored())?)))
    }

    pub(super) fn since(&mut self, expr: &Expr, [kept, began]: [&Expr; 2], place: Place) -> Result<Term> {
        let inside = place.barred("inside `since`").monitored();
        self.bit(expr, place, Term::FALSE, |judge, old| {
            let (kept, began) = (judge.truth(kept, inside)?, judge.truth(began, inside)?);
            Ok(judge.terms.either(began, judge.terms.both(old, kept)))
        })
    }

    /// A monitor of one bit, which is `blank` before there is any step.
    fn bit(
        &mut self,
        expr: &Expr,
        place: Place,
        blank: Term,
        update: impl FnOnce(&mut Self, Term) -> Result<Term>,
    ) -> Result<Term> {
        self.forbid_members(expr)?;
        let key = expr.key();
        let old = self.recall(&key, 1, blank);
        if self.subject == Subject::State {
            return Ok(old);
        }
        let new = update(self, old)?;
        self.keep(key, 1, new);
        Ok(if self.when(place) == When::Before { old } else { new })
    }

    fn recall(&self, key: &str, bits: u16, blank: Term) -> Term {
        if self.subject == Subject::Step && self.vocabulary.is_first() { blank } else { self.vocabulary.remembered(key, bits) }
    }

    fn keep(&mut self, key: String, bits: u16, value: Term) {
        if self.monitored.insert(key.clone()) {
            self.monitors.push(Monitor { key, bits, value });
        }
    }

    pub(super) fn sum(&mut self, expr: &Expr, operand: &Expr, place: Place) -> Result<Decimal> {
        let places = if V::HAS_DECIMALS { TOTAL_PLACES } else { 0 };
        // A predicate needs the operand only to tell a collection, and may not know the names of a step.
        if self.subject == Subject::State && !operand.is_path() {
            return Ok((self.running_total(expr, None, place)?, places));
        }
        let inside = place.within_state();
        let latest = self.value(operand, inside.monitored())?;
        match self.collection_total(operand, &latest)? {
            Some(total) if place.time == Time::Now => Ok(total),
            Some(_) => {
                let earlier = self.value(operand, inside)?;
                self.collection_total(operand, &earlier)?
                    .ok_or_else(|| operand.span.error("this is no collection before the step"))
            }
            None => {
                let ([amount, _], own) = aligned([self.demand_decimal(operand, latest, inside)?, (Number::default(), places)]);
                if own > places {
                    return Err(operand.span.error(format!("a running total has at most {places} decimal places")));
                }
                Ok((self.running_total(expr, Some(&amount).filter(|_| self.subject == Subject::Step), place)?, places))
            }
        }
    }

    fn collection_total(&self, expr: &Expr, value: &Value<V::Thing>) -> Result<Option<Decimal>> {
        let Value::Thing(thing) = value else { return Ok(None) };
        let total = self.vocabulary.sum(thing).transpose().map_err(|message| expr.span.error(message))?;
        Ok(total.map(|total| (total, self.vocabulary.places(thing))))
    }

    /// Losses have monitors even where the ranges rule them out, since the set of monitors must not depend on values.
    fn running_total(&mut self, expr: &Expr, amount: Option<&Number>, place: Place) -> Result<Number> {
        self.forbid_members(expr)?;
        let gained = self.accumulate(expr, "gains", amount)?;
        let lost = self.accumulate(expr, "losses", amount.map(|amount| -amount).as_ref())?;
        let old = &gained - &lost;
        Ok(match amount {
            Some(amount) if self.when(place) == When::After => &old + amount,
            _ => old,
        })
    }

    /// Adds the amount, where it is positive, to a pair of monitors. Returns what they held.
    fn accumulate(&mut self, expr: &Expr, part: &str, amount: Option<&Number>) -> Result<Number> {
        let terms = self.terms;
        let [high_key, low_key] = ["high", "low"].map(|limb| format!("{} ({part}, {limb})", expr.key()));
        let (high, low) = (self.recall(&high_key, HIGH_BITS, Term::ZERO), self.recall(&low_key, 256, Term::ZERO));
        if let Some(amount) = amount {
            let [more_high, more_low] = self.positive_part(expr, &high_key, amount)?;
            self.keep(high_key, HIGH_BITS, terms.add(terms.add(high, more_high), terms.add_wraps(low, more_low)));
            self.keep(low_key, 256, terms.add(low, more_low));
        }
        Ok(Number::limbs(terms, high, low))
    }

    /// The greater of the amount and zero.
    fn positive_part(&mut self, expr: &Expr, key: &str, amount: &Number) -> Result<Limbs> {
        let (terms, is_negative) = (self.terms, self.is_negative(amount));
        let greatest = amount.bounds(terms).1;
        if greatest <= BigInt::ZERO {
            return Ok([Term::ZERO; 2]);
        }
        let Some(greatest_high) = exact_word(&(greatest >> 256)).filter(|high| high.bit_len() <= STEP_BITS.into()) else {
            return Err(expr
                .span
                .error(format!("one step could change this total by 2**{} or more, which is too much", 256 + STEP_BITS)));
        };
        let low = terms.ite(is_negative, Term::ZERO, amount.to_word(terms));
        let high = if amount.value().is_some() {
            terms.constant(greatest_high)
        } else if let Some(count) = u32::try_from(greatest_high).ok().filter(|&count| count <= MOST_COUNTED) {
            let reaches = |high: u32| terms.at_most(&Number::constant(BigInt::from(high) << 256), amount);
            (1..=count).fold(Term::ZERO, |sum, high| terms.add(sum, reaches(high)))
        } else {
            let high = self.vocabulary.arbitrary(&format!("the step of {key}"), STEP_BITS);
            self.definitions.push(terms.ite(is_negative, terms.not(high), terms.equal(&Number::limbs(terms, high, low), amount)));
            high
        };
        Ok([high, low])
    }
}
