//! What is asked, and what is known of it so far.

use crate::certificate::Certificate;
use crate::run::Reach;
use crate::system::GoalId;
use crate::trace::Trace;
use crate::walk::Listener;
use indenture_solver::{Exhausted, GaveUp};
use serde::Deserialize;

/// Runs that are replayed for one goal, in vain, before no more are.
const MOST_REPLAYS: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Engine {
    /// Concrete runs and bounded search.
    Search,
    /// With the property and the hints as the only lemmas.
    Induction,
    Learn,
    KInduction,
    Refine,
    Spacer,
}

#[derive(Clone, Debug)]
pub struct Options {
    /// Empty for all.
    pub engines: Vec<Engine>,
    /// The steps that a bounded search must cover to count.
    pub depth: usize,
    /// Multiplies each engine's work.
    pub effort: u32,
}

#[derive(Clone, Debug)]
pub struct Goal {
    pub id: GoalId,
    pub name: String,
    /// It is only of interest if that goal is proved, and gets little work. No run that fails it is replayed.
    pub aside_to: Option<GoalId>,
}

#[derive(Clone, Debug)]
pub enum Doubt {
    /// No lemma was found that rules out this state, from which that move fails the goal.
    NotInductive {
        mover: String,
        state: Vec<String>,
    },
    /// It wasn't shown that this gap is never met.
    Gap(GoalId),
    Solver(GaveUp),
}

#[derive(Debug)]
pub enum Answer<W> {
    Proved { engine: Engine, depth: usize, invariant: Vec<String>, certificate: Certificate },
    Refuted(W),
    Open(Open),
}

#[derive(Clone, Debug, Default)]
pub struct Open {
    pub doubt: Option<Doubt>,
    /// No counterexample has up to this many steps.
    pub bound: Option<(usize, Reach)>,
    /// How many runs seemed to fail the goal, and weren't confirmed.
    pub unconfirmed: usize,
    pub exhausted: Option<Exhausted>,
}

pub(crate) struct Ledger<'l, W> {
    goals: &'l [Goal],
    answers: Vec<Answer<W>>,
    confirm: &'l mut dyn FnMut(GoalId, &Trace) -> Option<W>,
    on_asides: bool,
}

impl<'l, W> Ledger<'l, W> {
    pub fn new(goals: &'l [Goal], confirm: &'l mut dyn FnMut(GoalId, &Trace) -> Option<W>) -> Self {
        Self { goals, answers: goals.iter().map(|_| Answer::Open(Open::default())).collect(), confirm, on_asides: false }
    }

    pub fn answers(self) -> Vec<Answer<W>> {
        self.answers
    }

    fn position(&self, goal: GoalId) -> Option<usize> {
        self.goals.iter().position(|known| known.id == goal)
    }

    fn answer(&self, goal: GoalId) -> Option<&Answer<W>> {
        self.answers.get(self.position(goal)?)
    }

    fn update(&mut self, goal: GoalId, change: impl FnOnce(&mut Open)) {
        if let Some(Answer::Open(open)) = self.position(goal).and_then(|position| self.answers.get_mut(position)) {
            change(open);
        }
    }

    pub fn name(&self, goal: GoalId) -> &'l str {
        self.position(goal).map_or("", |position| &self.goals[position].name)
    }

    pub fn turn_to_asides(&mut self) {
        self.on_asides = true;
    }

    /// The goals to work on now.
    pub fn open(&self) -> Vec<GoalId> {
        let is_due = |(goal, answer): &(&Goal, &Answer<W>)| match (goal.aside_to, answer) {
            (None, Answer::Open(_)) => !self.on_asides,
            (Some(main), Answer::Open(open)) => {
                self.on_asides && open.unconfirmed == 0 && matches!(self.answer(main), Some(Answer::Proved { .. }))
            }
            _ => false,
        };
        self.goals.iter().zip(&self.answers).filter(is_due).map(|(goal, _)| goal.id).collect()
    }

    pub fn settle(&mut self, goal: GoalId, answer: Answer<W>) {
        if let Some(position) = self.position(goal) {
            self.answers[position] = answer;
        }
    }

    pub fn doubt(&self, goal: GoalId) -> Option<&Doubt> {
        if let Answer::Open(open) = self.answer(goal)? { open.doubt.as_ref() } else { None }
    }

    /// Running out of time says less than what was known before.
    pub fn note_doubt(&mut self, goal: GoalId, doubt: Doubt) {
        if !matches!(doubt, Doubt::Solver(GaveUp::Exhausted(_))) {
            self.update(goal, |open| open.doubt = Some(doubt));
        }
    }

    pub fn note_bound(&mut self, goal: GoalId, depth: usize, reach: Reach) {
        self.update(goal, |open| open.bound = open.bound.filter(|&(known, _)| known > depth).or(Some((depth, reach))));
    }

    pub fn note_exhaustion(&mut self, goal: GoalId, exhausted: Exhausted) {
        self.update(goal, |open| open.exhausted = Some(exhausted));
    }
}

impl<W> Listener for Ledger<'_, W> {
    fn wants(&self, goal: GoalId) -> bool {
        let Some((position, Answer::Open(open))) = self.position(goal).map(|position| (position, &self.answers[position])) else {
            return false;
        };
        if self.goals[position].aside_to.is_some() { open.unconfirmed == 0 } else { !self.on_asides }
    }

    fn hear(&mut self, goal: GoalId, trace: &Trace) {
        let Some((position, Answer::Open(open))) = self.position(goal).map(|position| (position, &self.answers[position])) else {
            return;
        };
        // After many misses, a few are still tried: a later engine may come with a different kind.
        let is_due = open.unconfirmed < MOST_REPLAYS || open.unconfirmed.is_multiple_of(MOST_REPLAYS) || trace.steps.len() <= 1;
        match (is_due && self.goals[position].aside_to.is_none()).then(|| (self.confirm)(goal, trace)).flatten() {
            Some(witness) => self.settle(goal, Answer::Refuted(witness)),
            None => self.update(goal, |open| open.unconfirmed += 1),
        }
    }

    fn is_done(&self) -> bool {
        self.open().is_empty()
    }
}
