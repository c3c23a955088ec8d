//! Predicate abstraction: the truth values that some predicates can take between steps, computed to a fixed point.
//!
//! A way to a failure that the abstraction allows is made into clauses of its own. Lemmas that rule it out show that it
//! is spurious, and their atoms are the next predicates.

use crate::check::Argument;
use crate::horn::{Atom, Clause, Context, Head, Horn, REACHED};
use crate::learn::{Language, Learner};
use crate::literals::cost::REMOTE;
use crate::mine::atoms_of;
use crate::obligation::Lemma;
use crate::system::{GoalId, MoveId};
use crate::walk::Walker;
use indenture_solver::{Answer, Effort, Solver};
use indenture_term::{Range, Term, U256};
use rustc_hash::FxHashSet;

const MOST_STATES: usize = 600;
const MOST_PREDICATES: usize = 48;

pub(crate) enum Refined {
    Proved(Argument),
    /// Nothing was found to rule out these moves after the start.
    Suspect(Vec<MoveId>),
    GaveUp,
}

struct State {
    values: Vec<bool>,
    /// The clause that leads here, and from which state.
    clause: usize,
    from: Option<usize>,
}

pub(crate) struct Refiner<'h, 'a> {
    pub horn: &'h Horn<'a>,
    pub solver: &'h Solver<'a>,

    pub effort: Effort,
    pub limit: u64,
}

impl<'a> Refiner<'_, 'a> {
    pub fn prove(&self, goal: GoalId, name: &str, walker: &mut Walker<'a>) -> Refined {
        let (horn, terms) = (self.horn, self.horn.ground.terms);
        let own = horn.ground.system.hints.iter().filter(|(of, _)| *of == Some(goal)).map(|&(_, hint)| hint);
        let mut predicates: Vec<Term> =
            atoms_of(terms, own).into_iter().filter(|&atom| horn.is_in_scope(REACHED, atom)).collect();
        while predicates.len() <= MOST_PREDICATES {
            let path = match self.explore(&horn.targets(goal), &predicates) {
                None => break,
                Some(Ok(states)) => {
                    let holds = terms.any(states.iter().map(|state| terms.all(self.literals(&predicates, &state.values))));
                    return Refined::Proved(Argument { lemmas: vec![Lemma { relation: REACHED, holds }], sums: true, depth: 0 });
                }
                Some(Err(path)) => path,
            };
            let Some(lemmas) = self.rule_out(&path, Some(walker)).or_else(|| self.rule_out(&path, None)) else {
                let steps = path.iter().map(|&index| &horn.clauses[index]).filter(|clause| clause.context == Context::Step);
                return Refined::Suspect(steps.map(|clause| clause.mover).collect());
            };
            let mut learned = atoms_of(terms, lemmas.iter().map(|lemma| lemma.holds));
            learned.retain(|atom| {
                !predicates.contains(atom) && terms.subterms([*atom]).iter().all(|part| !horn.keys.contains(part))
            });
            let moves: Vec<String> = path.iter().map(|&index| horn.mover(&horn.clauses[index])).collect();
            let shown: Vec<String> = learned.iter().map(|&atom| horn.show(atom)).collect();
            tracing::debug!("{name}: spurious counterexample: {}", moves.join(", then "));
            tracing::debug!("{name}: predicates learned: {}", if shown.is_empty() { "none".into() } else { shown.join("; ") });
            if learned.is_empty() {
                break;
            }
            predicates.extend(learned);
        }
        Refined::GaveUp
    }

    fn literals(&self, predicates: &[Term], values: &[bool]) -> Vec<Term> {
        predicates
            .iter()
            .zip(values)
            .map(|(&predicate, &holds)| if holds { predicate } else { self.horn.ground.terms.not(predicate) })
            .collect()
    }

    /// Every abstract state, or the clauses of a shortest way to a failure.
    fn explore(&self, targets: &[usize], predicates: &[Term]) -> Option<Result<Vec<State>, Vec<usize>>> {
        let (horn, terms) = (self.horn, self.horn.ground.terms);
        let (mut states, mut seen): (Vec<State>, FxHashSet<Vec<bool>>) = Default::default();
        let mut from = None;
        while from.is_none_or(|index| index < states.len()) {
            let known = from.map_or(Vec::new(), |index: usize| self.literals(predicates, &states[index].values));
            let applies = |clause: &Clause| (clause.context == Context::Step) == from.is_some();
            for &target in targets.iter().filter(|&&target| applies(&horn.clauses[target])) {
                let clause = &horn.clauses[target];
                if self.solve([&known[..], &clause.guards, &[terms.not(clause.conclusion(Term::TRUE))]].concat())?.is_some() {
                    let way = std::iter::successors(from, |&index| states[index].from).map(|index| states[index].clause);
                    return Some(Err([target].into_iter().chain(way).collect::<Vec<_>>().into_iter().rev().collect()));
                }
            }
            for (index, clause) in
                horn.clauses.iter().enumerate().filter(|(_, clause)| applies(clause) && clause.concludes(REACHED))
            {
                let successors = self.successors(clause, predicates, &known, from.map(|index| &states[index].values[..]))?;
                states.extend(successors.into_iter().filter(|values| seen.insert(values.clone())).map(|values| State {
                    values,
                    clause: index,
                    from,
                }));
            }
            (states.len() <= MOST_STATES).then_some(())?;
            from = Some(from.map_or(0, |index| index + 1));
        }
        Some(Ok(states))
    }

    fn successors(
        &self,
        clause: &Clause,
        predicates: &[Term],
        known: &[Term],
        before: Option<&[bool]>,
    ) -> Option<Vec<Vec<bool>>> {
        let terms = self.horn.ground.terms;
        let mut conditions = [known, &clause.guards].concat();
        let mut flag = |(index, &predicate): (usize, &Term)| match (clause.conclusion(predicate), before) {
            (after, Some(values)) if after == predicate => terms.number(values[index].into()),
            (after, _) if terms.value(after).is_some() => after,
            (after, _) => {
                let flag = terms.variable(Range::BOOL, U256::ZERO);
                conditions.push(terms.eq(flag, after));
                flag
            }
        };
        let flags: Vec<Term> = predicates.iter().enumerate().map(&mut flag).collect();
        let mut found = Vec::new();
        if let Some(values) = before {
            conditions.push(terms.not(terms.all(self.literals(&flags, values))));
        }
        while let Some(model) = self.solve(conditions.clone())? {
            let values: Vec<bool> = flags.iter().map(|&flag| model.holds(terms, flag)).collect();
            conditions.push(terms.not(terms.all(self.literals(&flags, &values))));
            found.push(values);
        }
        Some(found)
    }

    /// `None` if there is no answer.
    fn solve(&self, mut conditions: Vec<Term>) -> Option<Option<indenture_solver::Model>> {
        (self.solver.budget.spent() <= self.limit).then_some(())?;
        self.horn.assume::<()>(&mut conditions, Vec::new(), true);
        match self.solver.solve(&conditions, self.effort) {
            Answer::Unsat => Some(None),
            Answer::Sat(model) | Answer::NeedsPreimage(model) => Some(Some(model)),
            Answer::Unknown(_) => None,
        }
    }

    /// The state after each clause of the path is a relation of its own.
    fn rule_out(&self, path: &[usize], walker: Option<&mut Walker<'a>>) -> Option<Vec<Lemma>> {
        let horn = self.horn;
        let place = |(position, &index): (usize, &usize)| {
            let mut clause = horn.clauses[index].clone();
            clause.body.retain(|atom| atom.relation == REACHED);
            clause.body.iter_mut().for_each(|atom| atom.relation = position.saturating_sub(1));
            if let Head::Atom(Atom { relation, .. }) = &mut clause.head {
                *relation = position;
            }
            clause
        };
        let linear = horn.with(vec![horn.relations[REACHED].clone(); path.len()], path.iter().enumerate().map(place).collect());
        let mut learner =
            Learner::new(&linear, self.solver, Language { width: 2, sums: true, distance: REMOTE, effort: self.effort }, walker);
        Some(learner.prove(&[path.len() - 1], self.limit).ok()?.lemmas)
    }
}
