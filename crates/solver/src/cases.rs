//! Splits a hard question by the values of a few variables. Nonlinear questions that Z3 can't answer whole often
//! fall apart into easy ones once it is known which function each transaction calls.

use crate::{Answer, Effort, Solver};
use indenture_term::{Op, Term};

/// A case that can still be split gets one part in this many of the steps.
const TRIAL_SHARE: u64 = 16;

impl Solver<'_> {
    /// Whether simplifying alone refutes the conditions, whichever way each of the `splits` goes.
    pub fn refutes(&self, conditions: &[Term], splits: &[Term]) -> bool {
        let Some((conjuncts, _)) = self.simplified(conditions) else { return true };
        let both_ways = |(&split, rest): (&Term, &[Term])| {
            [self.terms.not(split), split].into_iter().all(|case| self.refutes(&[&conjuncts[..], &[case]].concat(), rest))
        };
        splits.split_first().is_some_and(both_ways)
    }
    /// Like [`Solver::solve`], case by case. A `selector` is a variable that is only compared with constants.
    pub fn solve_by_cases(&self, conditions: &[Term], selectors: &[Term], steps: u64) -> Answer {
        let terms = self.terms;
        let Some((&selector, rest)) = selectors.split_first() else { return self.solve(conditions, Effort::Steps(steps)) };
        let selects = |&term: &Term| terms.binary(Op::Eq, term).is_some_and(|(a, b)| a == selector && terms.value(b).is_some());
        let mut cases: Vec<Term> = terms.subterms(conditions.iter().copied()).into_iter().filter(selects).collect();
        cases.insert(0, terms.not(terms.any(cases.iter().copied())));
        for case in cases {
            let narrowed = [conditions, &[case]].concat();
            let answer =
                match self.solve(&narrowed, if rest.is_empty() { Effort::Guess } else { Effort::Steps(steps / TRIAL_SHARE) }) {
                    Answer::Unknown(_) => self.solve_by_cases(&narrowed, rest, steps),
                    answer => answer,
                };
            if !matches!(answer, Answer::Unsat) {
                return answer;
            }
        }
        Answer::Unsat
    }
}
