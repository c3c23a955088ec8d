//! What an expression's surroundings mean for it.

use crate::error::Result;
use crate::{Expr, Quantifier};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Time {
    Now,
    InPrev,
    /// In the condition of an attempt.
    BeforeCall,
}

/// A quantifier can become one value for the whole run only if it could be moved to the front of the formula as `forall`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Polarity {
    Positive,
    Negative,
    /// No quantifier can be moved out of here. The words finish "can't stand".
    Barred(&'static str),
}

#[derive(Clone, Copy)]
pub(super) struct Place {
    pub(super) time: Time,
    pub(super) polarity: Polarity,
    /// Whether the formula requires this very expression after every step.
    pub(super) is_required: bool,
    /// Whether a state expression here is a witness.
    pub(super) is_shown: bool,
}

impl Place {
    pub(super) const TOP: Place = Place { time: Time::Now, polarity: Polarity::Positive, is_required: true, is_shown: true };

    pub(super) fn inner(self) -> Place {
        Place { is_required: false, ..self }
    }

    pub(super) fn flipped(self) -> Place {
        let polarity = match self.polarity {
            Polarity::Positive => Polarity::Negative,
            Polarity::Negative => Polarity::Positive,
            barred => barred,
        };
        Place { polarity, ..self.inner() }
    }

    pub(super) fn barred(self, place: &'static str) -> Place {
        if let Polarity::Barred(_) = self.polarity {
            self.inner()
        } else {
            Place { polarity: Polarity::Barred(place), ..self.inner() }
        }
    }

    /// For the parts of a larger state expression.
    pub(super) fn within_state(self) -> Place {
        Place { is_shown: false, ..self.barred("inside an index, an argument or `SUM`") }
    }

    /// For the operand of a past operator, which is followed at every step even if only its old value is read.
    pub(super) fn monitored(self) -> Place {
        Place { time: Time::Now, is_shown: self.is_shown && self.time == Time::Now, ..self.inner() }
    }

    pub(super) fn admit(self, quantifier: Quantifier, expr: &Expr) -> Result<()> {
        let reason = match (self.polarity, quantifier) {
            (Polarity::Positive, Quantifier::Forall) | (Polarity::Negative, Quantifier::Exists) => return Ok(()),
            (Polarity::Positive, Quantifier::Exists) => "here: a proof would have to find the value. Name the value itself",
            (Polarity::Negative, Quantifier::Forall) => {
                "under a negation, in a premise or in `reachable`: it would have to hold of all values at once. Name those that matter"
            }
            (Polarity::Barred(place), _) => place,
        };
        Err(expr.span.error(format!("`{}` can't stand {reason}", quantifier.spelling())))
    }
}
