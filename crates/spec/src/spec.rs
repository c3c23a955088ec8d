//! What a specification file holds.

use crate::{Expr, Form, Span, SpecError};
use std::collections::BTreeSet;

#[derive(Clone, Debug, Default)]
pub struct Spec {
    pub properties: Vec<Property>,
    pub assumptions: Vec<Expr>,
    pub summaries: Vec<Summary>,
}

#[derive(Clone, Debug)]
pub struct Property {
    pub name: String,
    /// Of the name.
    pub span: Span,
    pub kind: Kind,
    pub formula: Expr,
    pub hints: Vec<Expr>,
    /// What is wrong with each hint that doesn't parse.
    pub passed_over: Vec<SpecError>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Holds after every step.
    Invariant,
    /// Holds after some step of some run.
    Reachable,
    /// Says when a call succeeds or reverts.
    Attempt,
}

/// `summary SUBJECT is KIND;`
#[derive(Clone, Debug)]
pub struct Summary {
    pub subject: Expr,
    pub kind: String,
    pub span: Span,
}

impl Spec {
    /// The root identifiers of the formulas and assumptions that are the platform's to explain.
    pub fn names(&self) -> BTreeSet<String> {
        let formulas = self.properties.iter().map(|property| &property.formula).chain(&self.assumptions);
        let name = |part: &Expr| if let Form::Name(name) = &part.form { Some(name.clone()) } else { None };
        formulas.flat_map(Expr::parts).filter_map(name).collect()
    }
}

impl Kind {
    pub(crate) fn of(formula: &Expr) -> Kind {
        match &formula.form {
            Form::Reachable(_) => Kind::Reachable,
            Form::Attempt { .. } => Kind::Attempt,
            Form::Quantified(_, _, body) => Kind::of(body),
            _ => Kind::Invariant,
        }
    }
}
