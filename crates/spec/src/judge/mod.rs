//! A formula's meaning at one step.
//!
//! Every operand is evaluated whatever the values of the others, so that a symbolic run and a concrete one have the same
//! monitors and the same errors of type.

mod arithmetic;
mod claim;
mod decimal;
mod division;
mod evaluate;
mod history;
mod place;
mod quantifier;

use crate::{Expr, SpecError, Value, Vocabulary};
use indenture_term::{Number, Term, Terms};
use place::{Place, Polarity};
use std::collections::BTreeSet;

#[derive(Clone, Debug)]
pub struct Judgement {
    /// Must be true after every step.
    pub holds: Term,
    /// Where this is false, the formula says nothing.
    pub premise: Option<Term>,
    pub monitors: Vec<Monitor>,
    /// They fix the arbitrary values that stand for large quotients, and can always be met. The rest is right only under them.
    pub definitions: Vec<Term>,
    /// The state expressions and their values, to show at a violation. A truth is 0 or 1.
    pub witnesses: Vec<(String, Number)>,
    /// The decimal places of each.
    pub places: Vec<u32>,
}

/// A word of state that remembers something of the past. Its key settles its meaning.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Monitor {
    pub key: String,
    /// The value fits in these for 2^64 steps, though its range may not show it.
    pub bits: u16,
    /// After the latest step.
    pub value: Term,
}

/// For a property's formula. Of `reachable(p)`, what holds is `!p`.
pub fn judge<V: Vocabulary>(terms: &Terms, vocabulary: &V, formula: &Expr) -> Result<Judgement, SpecError> {
    Judge::new(terms, vocabulary, Subject::Step).conclude(formula, Place::TOP)
}

/// For an assumption, where one chosen value can stand for no quantifier.
pub fn assume<V: Vocabulary>(terms: &Terms, vocabulary: &V, formula: &Expr) -> Result<Judgement, SpecError> {
    Judge::new(terms, vocabulary, Subject::Step)
        .conclude(formula, Place { polarity: Polarity::Barred("in an assumption"), ..Place::TOP })
}

/// For a hint: like [`judge`], but with every monitor that its [`predicate`] reads, that of an outermost `always` too.
pub fn judge_hint<V: Vocabulary>(terms: &Terms, vocabulary: &V, hint: &Expr) -> Result<Judgement, SpecError> {
    Judge::new(terms, vocabulary, Subject::Step).conclude(hint, Place::TOP.inner())
}

/// The truth of an expression in one state, in which each past operator is the value of its monitor.
/// It is true wherever the expression divides by zero.
pub fn predicate<V: Vocabulary>(terms: &Terms, vocabulary: &V, expr: &Expr) -> Option<Term> {
    Some(Judge::new(terms, vocabulary, Subject::State).conclude(expr, Place::TOP.inner()).ok()?.holds)
}

/// What [`judge`] says must hold, as a [`predicate`]: each `always` that needs no monitor is its operand.
pub fn predicate_of_formula<V: Vocabulary>(terms: &Terms, vocabulary: &V, formula: &Expr) -> Option<Term> {
    Some(Judge::new(terms, vocabulary, Subject::State).conclude(formula, Place::TOP).ok()?.holds)
}

/// The value of an expression that is a number, after the latest step.
pub fn number<V: Vocabulary>(terms: &Terms, vocabulary: &V, expr: &Expr) -> Result<Number, SpecError> {
    Judge::new(terms, vocabulary, Subject::State).number(expr, Place::TOP.inner())
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Subject {
    Step,
    State,
}

struct Judge<'a, V: Vocabulary> {
    terms: &'a Terms,
    vocabulary: &'a V,
    subject: Subject,
    /// Where a predicate divides by zero. The state doesn't hold the value that the step had, so there it claims nothing.
    undefined: Term,
    monitors: Vec<Monitor>,
    monitored: BTreeSet<String>,
    definitions: Vec<Term>,
    witnesses: Vec<(String, Number)>,
    places: Vec<u32>,
    witnessed: BTreeSet<String>,
    /// The variables that stand for one member of a range at present, by their keys.
    members: Vec<(String, Value<V::Thing>)>,
}

impl<'a, V: Vocabulary> Judge<'a, V> {
    fn new(terms: &'a Terms, vocabulary: &'a V, subject: Subject) -> Self {
        let (monitored, witnessed) = Default::default();
        Self {
            terms,
            vocabulary,
            subject,
            undefined: Term::FALSE,
            monitors: Vec::new(),
            monitored,
            definitions: Vec::new(),
            witnesses: Vec::new(),
            places: Vec::new(),
            witnessed,
            members: Vec::new(),
        }
    }

    fn conclude(mut self, formula: &Expr, place: Place) -> Result<Judgement, SpecError> {
        let (holds, premise) = self.claim(formula, place)?;
        let holds = self.terms.either(self.undefined, holds);
        Ok(Judgement {
            holds,
            premise,
            monitors: self.monitors,
            definitions: self.definitions,
            witnesses: self.witnesses,
            places: self.places,
        })
    }

    /// Refuses, in a predicate, what one state can't tell.
    fn need_step(&self, expr: &Expr) -> Result<(), SpecError> {
        if self.subject == Subject::Step { Ok(()) } else { Err(expr.span.error("this speaks of more than one state")) }
    }
}
