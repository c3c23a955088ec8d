//! The outer shape of a formula: what it requires after every step, and under what premise.

use super::Judge;
use super::place::{Place, Time};
use crate::error::Result;
use crate::{Binary, Expectation, Expr, Form, Unary, Vocabulary};
use indenture_term::{Term, recurse};

impl<V: Vocabulary> Judge<'_, V> {
    /// What holds, and the premise if there is one.
    pub(super) fn claim(&mut self, expr: &Expr, place: Place) -> Result<(Term, Option<Term>)> {
        let terms = self.terms;
        recurse(|| match &expr.form {
            Form::Unary(Unary::Always, body) if place.is_required => self.claim(body, place),
            Form::Quantified(quantifier, variables, body) => {
                place.admit(*quantifier, expr)?;
                self.quantified(expr, *quantifier, variables, place, &|judge, place| judge.claim(body, place))
            }
            Form::Binary(Binary::And, a, b) => {
                let ((a, premise_a), (b, premise_b)) = (self.claim(a, place)?, self.claim(b, place)?);
                Ok((terms.both(a, b), premise_a.zip(premise_b).map(|(a, b)| terms.either(a, b))))
            }
            Form::Binary(Binary::Implies, premise, conclusion) => {
                let premise = self.truth(premise, place.flipped())?;
                let (conclusion, further) = self.claim(conclusion, place.inner())?;
                Ok((terms.implies(premise, conclusion), Some(terms.both(premise, further.unwrap_or(Term::TRUE)))))
            }
            Form::Reachable(goal) => Ok((terms.not(self.truth(goal, place.flipped())?), None)),
            Form::Attempt { call, expectation, condition } => self.attempt(call, *expectation, condition, place),
            _ => Ok((self.truth(expr, place.inner())?, None)),
        })
    }

    fn attempt(&mut self, call: &Expr, expectation: Expectation, condition: &Expr, place: Place) -> Result<(Term, Option<Term>)> {
        self.need_step(call)?;
        let (terms, before) = (self.terms, Place { time: Time::BeforeCall, ..place.inner() });
        let function = self.thing(call, place, "a function")?;
        let called = self.vocabulary.is_called(&function).map_err(|message| call.span.error(message))?;
        let applies = match expectation {
            Expectation::SucceedsIf | Expectation::RevertsIf => self.truth(condition, before.flipped())?,
            Expectation::RevertsUnless => terms.not(self.truth(condition, before)?),
        };
        let succeeded = self.vocabulary.succeeded();
        let outcome = if expectation == Expectation::SucceedsIf { succeeded } else { terms.not(succeeded) };
        let premise = terms.both(called, applies);
        Ok((terms.implies(premise, outcome), Some(premise)))
    }
}
