//! Quantified variables: one arbitrary value for the whole run, or each member of a range in turn.

use super::Judge;
use super::place::Place;
use crate::error::Result;
use crate::{Domain, Expr, Quantifier, Range, Type, Value, Variable, Vocabulary, When};
use indenture_term::{BigInt, Number, Term, U256};

/// What holds, and the premise if there is one.
type Claim = (Term, Option<Term>);

impl<V: Vocabulary> Judge<'_, V> {
    pub(super) fn variable(&self, variable: &Variable, when: When) -> std::result::Result<Value<V::Thing>, String> {
        let of_type = match (&variable.domain, self.members.iter().rfind(|(key, _)| *key == variable.key)) {
            (_, Some((_, member))) => return Ok(member.clone()),
            (Domain::Values(of_type), _) => *of_type,
            (Domain::Named(name), _) => match self.vocabulary.range(&variable.key, name, when)? {
                Range::Chosen(value) => return Ok(value),
                Range::Members(_) => return Err(format!("`{}` means nothing outside its quantifier", variable.name)),
            },
        };
        let (terms, word) = (self.terms, self.vocabulary.chosen(&variable.key, of_type.bits()));
        Ok(match of_type {
            Type::Bool => Value::Truth(word),
            Type::Signed(bits) => {
                let is_negative = Number::word(terms, terms.le(terms.constant(U256::ONE << usize::from(bits - 1)), word));
                Value::Number(&Number::word(terms, word) - &(&is_negative * &Number::constant(BigInt::from(1) << bits)))
            }
            _ => Value::Number(Number::word(terms, word)),
        })
    }

    pub(super) fn quantified(
        &mut self,
        expr: &Expr,
        quantifier: Quantifier,
        variables: &[Variable],
        place: Place,
        body: &dyn Fn(&mut Self, Place) -> Result<Claim>,
    ) -> Result<Claim> {
        let Some((variable, rest)) = variables.split_first() else { return body(self, place) };
        let range = match &variable.domain {
            Domain::Named(name) => {
                Some(self.vocabulary.range(&variable.key, name, self.when(place)).map_err(|message| expr.span.error(message))?)
            }
            Domain::Values(_) => None,
        };
        let Some(Range::Members(members)) = range else { return self.quantified(expr, quantifier, rest, place, body) };
        let (terms, is_forall) = (self.terms, quantifier == Quantifier::Forall);
        let (mut cases, mut premises) = (Vec::new(), Vec::new());
        for (is_member, value) in members {
            self.members.push((variable.key.clone(), value));
            let (holds, premise) = self.quantified(expr, quantifier, rest, Place { is_shown: false, ..place }, body)?;
            self.members.pop();
            cases.push(if is_forall { terms.implies(is_member, holds) } else { terms.both(is_member, holds) });
            premises.push(terms.both(is_member, premise.unwrap_or(Term::TRUE)));
        }
        Ok((if is_forall { terms.all(cases) } else { terms.any(cases) }, Some(terms.any(premises))))
    }

    /// A monitor is one word, and can't follow each member.
    pub(super) fn forbid_members(&self, expr: &Expr) -> Result<()> {
        match self.members.last() {
            Some((key, _)) => {
                Err(expr.span.error(format!("this looks back, so it can't stand within the quantifier of `{key}`")))
            }
            None => Ok(()),
        }
    }
}
