//! Bounded search: every sequence up to a length, as one question for each goal and length.

use crate::horn::{Context, Horn};
use crate::run::{Failure, Reach, Results, Runner};
use crate::store::{Ground, Store};
use crate::system::{GoalId, MoveId, System};
use crate::trace::{Choice, Trace};
use crate::walk::Listener;
use indenture_solver::{Answer, Effort, Solver};
use indenture_term::{Range, Term, Terms, U256};
use std::collections::{BTreeMap, BTreeSet};

/// Up to this many ways to fail are asked about one by one. Each is then an easier question, and a replay that fails hides no other.
const MOST_ASKED_APART: usize = 6;

/// Of one step. More than this would make every later question too large to answer.
const MOST_OUTCOMES: usize = 1500;

pub(crate) struct Unrolling<'a> {
    solver: &'a Solver<'a>,
    runner: Runner<'a>,
    state: Option<Store>,
    required: Vec<Term>,
    choices: Vec<Choice<'a>>,
    /// The goals for which some question wasn't answered with "no".
    pub doubtful: BTreeSet<GoalId>,
    pub is_partial: bool,
}

impl<'a> Unrolling<'a> {
    pub fn new(ground: Ground<'a>, solver: &'a Solver<'a>, reach: Reach) -> Self {
        let runner = Runner::new(ground, solver.budget, reach);
        Self {
            solver,
            runner,
            state: None,
            required: Vec::new(),
            choices: Vec::new(),
            doubtful: BTreeSet::new(),
            is_partial: false,
        }
    }

    /// The steps covered so far, after the start.
    pub fn depth(&self) -> Option<usize> {
        self.choices.len().checked_sub(1)
    }

    /// Covers the start, or one more step by one of the moves allowed, unless the budget passes `limit`.
    pub fn extend(&mut self, is_allowed: impl Fn(MoveId) -> bool, effort: Effort, limit: u64, listener: &mut dyn Listener) {
        let (ground, mut results) = (self.runner.ground, Results::default());
        match &self.state {
            None => self.runner.reach.moves(&ground.system.starts).for_each(|id| self.runner.start(id, &mut results)),
            Some(state) => {
                self.runner.step(self.runner.reach.moves(&ground.system.moves).filter(|&id| is_allowed(id)), state, &mut results)
            }
        }
        self.is_partial |= results.is_partial;
        let mut by_goal: BTreeMap<GoalId, Vec<Failure>> = BTreeMap::new();
        results.failures.into_iter().for_each(|failure| by_goal.entry(failure.goal).or_default().push(failure));
        for (goal, failures) in by_goal {
            let is_gap = ground.system.gaps.contains(&goal);
            let apart = self.state.is_none() || failures.len() <= MOST_ASKED_APART;
            for some in failures.chunks(if apart { 1 } else { failures.len() }) {
                if is_gap && self.doubtful.contains(&goal) || !is_gap && !listener.wants(goal) {
                    break;
                }
                if self.solver.budget.spent() > limit || !self.rules_out(goal, some, effort, listener) {
                    self.doubtful.insert(goal);
                }
            }
        }
        if self.solver.budget.check().is_err() || results.outcomes.len() > MOST_OUTCOMES {
            self.is_partial = true;
            results.outcomes.sort_by_key(|outcome| outcome.condition);
            results.outcomes.truncate(if self.solver.budget.check().is_ok() { MOST_OUTCOMES } else { 0 });
        }
        let is_start = self.state.is_none();
        let before = self.state.take().unwrap_or_else(|| Store::zero(ground));
        if !is_start {
            // A step that changes only the settings is covered by the next one's own.
            let components = ground.system.components.iter().enumerate();
            let lasting: Vec<usize> =
                components.filter(|(_, component)| !component.role.is_set_anew()).map(|(id, _)| id).collect();
            results.outcomes.retain(|outcome| lasting.iter().any(|&id| outcome.store.differs(&before, id)));
        }
        let count = ground.terms.number(results.outcomes.len());
        let (state, required, choice) = self.runner.merge(&before, results.outcomes);
        // Shorter sequences have been asked about.
        self.required.extend([required, ground.terms.lt(choice.selector, count)]);
        self.choices.push(choice);
        self.state = Some(state);
    }

    fn rules_out(&self, goal: GoalId, failures: &[Failure], effort: Effort, listener: &mut dyn Listener) -> bool {
        let terms = self.runner.ground.terms;
        let selector = terms.variable(Range::up_to(U256::from(failures.len() - 1)), U256::ZERO);
        let fails = failures
            .iter()
            .enumerate()
            .map(|(index, failure)| terms.implies(terms.eq(selector, terms.number(index)), failure.condition));
        let conditions: Vec<Term> = self.required.iter().copied().chain(fails).collect();
        self.solver.budget.spend(20 * terms.reachable(conditions.iter().copied(), |_| true).len() as u64);
        match self.solver.solve(&conditions, effort) {
            Answer::Unsat => return true,
            Answer::Sat(model) if listener.wants(goal) => {
                let last = failures[model.value(terms, selector).to::<usize>()].trail.step(terms, &model);
                listener
                    .hear(goal, &Trace::of(self.choices.iter().filter_map(|choice| choice.step(terms, &model)).chain([last])));
            }
            _ => {}
        }
        false
    }
}

/// False only if it is certain that no run starts, so that every proof is vacuous.
pub fn can_start(terms: &Terms, system: &System, solver: &Solver) -> bool {
    let ground = Ground { terms, system };
    let horn = Horn::of_starts(ground);
    horn.steps(Context::Start).any(|(clause, _)| !matches!(solver.solve(&clause.guards, Effort::Steps(1_000_000)), Answer::Unsat))
}
