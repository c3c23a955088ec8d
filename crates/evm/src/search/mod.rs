//! Finds sequences of transactions that meet a rule's goal, and has each judged on revm before it is reported.

mod conduct;
mod realise;
mod report;
mod stage;
mod story;
mod transaction;

pub use conduct::{Conduct, Senders, Trust};
pub use realise::CURVE_ORDER;
pub use report::Candidate;
pub use stage::Stage;
pub use story::{LONGEST_WAIT_YEARS, Story, Tx};
pub use transaction::State;

use crate::Settings;
use crate::gaps::{Gap, Gaps};
use crate::machine::Site;
use crate::replay::Scenario;
use crate::source::Sources;
use indenture_report::{Finding, RulePage};
use indenture_solver::{Answer, Effort, GaveUp, Model};
use indenture_term::Term;
use rustc_hash::FxHashMap;
use std::cell::{Cell, RefCell};
use std::ops::Deref;

/// Z3's steps for one question, at the least effort.
const SOLVER_STEPS: u64 = 400_000;
/// A question that only saves work gets this fraction of them.
const FILTER_SHARE: u64 = 8;
/// Once a rule has this many hard questions behind it, the rest get the filter's share too.
const HARD_QUESTIONS: u32 = 3;

/// What to look for.
#[derive(Clone, Copy)]
pub struct Goal {
    /// The function that it is about.
    pub entry: usize,
    /// Of the transactions that lead up to the goal's own.
    pub prefix: Conduct,
    /// How many transactions are the goal's own.
    pub length: usize,
    /// It is below `medium`, so only a quick look is taken and giving up isn't noted.
    pub minor: bool,
}

impl Goal {
    pub fn new(entry: usize, prefix: Conduct) -> Self {
        Self { entry, prefix, length: 1, minor: false }
    }

    pub fn of_length(self, length: usize) -> Self {
        Self { length, ..self }
    }

    pub fn minor(self, minor: bool) -> Self {
        Self { minor, ..self }
    }
}

pub struct Found<T> {
    pub entry: usize,
    pub model: Model,
    pub scenario: Scenario,
    /// What the goal returned.
    pub parts: T,
    /// The story works only for someone who knows a preimage that the search doesn't.
    pub needs_preimage: bool,
}

/// One rule's search.
pub struct Search<'a> {
    stage: &'a Stage<'a>,
    pub sources: &'a Sources<'a>,
    pub settings: &'a Settings,
    page: &'static RulePage,
    /// For each conduct, the stories of 0, 1, 2... arbitrary transactions.
    prefixes: RefCell<FxHashMap<Conduct, Vec<Story<'a>>>>,
    hard_questions: Cell<u32>,
    findings: RefCell<Vec<(Site, Finding)>>,
    gaps: RefCell<Gaps>,
}

impl<'a> Deref for Search<'a> {
    type Target = Stage<'a>;

    fn deref(&self) -> &Stage<'a> {
        self.stage
    }
}

impl<'a> Search<'a> {
    pub fn new(stage: &'a Stage<'a>, sources: &'a Sources<'a>, settings: &'a Settings, page: &'static RulePage) -> Self {
        let (prefixes, hard_questions, findings, gaps) = Default::default();
        Self { stage, sources, settings, page, prefixes, hard_questions, findings, gaps }
    }

    pub fn finish(self) -> (Vec<Finding>, Gaps) {
        (self.findings.into_inner().into_iter().map(|(_, finding)| finding).collect(), self.gaps.into_inner())
    }

    fn note(&self, gap: impl Into<Gap>, entry: usize) {
        self.gaps.borrow_mut().note(gap, format!("{} in {}", self.page.id, self.system.entries[entry].quoted()));
    }

    /// Whether there is time and work left. If not, the gap is noted.
    pub fn may_go_on(&self, entry: usize) -> bool {
        self.solver.budget.check().map_err(|exhausted| self.note(exhausted, entry)).is_ok()
    }

    fn prefix(&self, conduct: Conduct, length: usize) -> Story<'a> {
        let mut prefixes = self.prefixes.borrow_mut();
        let stories =
            prefixes.entry(conduct).or_insert_with(|| vec![Story::new(self.stage, self.settings.fork, false, conduct.typical)]);
        while stories.len() <= length {
            let mut longer = stories[stories.len() - 1].clone();
            longer.let_anything_happen(conduct);
            stories.push(longer);
        }
        stories[length].clone()
    }

    /// The story of the deployment alone.
    pub fn deployment(&self) -> Option<Found<()>> {
        self.find(Goal::new(0, Conduct::STRICT).of_length(self.settings.depth), |_| Some(()))
    }

    /// Looks for a story that `tell` can finish. `tell` adds the goal's transactions and what is required of them,
    /// and returns `None` if that is plainly impossible.
    ///
    /// An arbitrary transaction may be none, so the longest prefix covers all the shorter ones. Those are tried
    /// first only because they are cheaper.
    pub fn find<T>(&self, goal: Goal, tell: impl Fn(&mut Story<'a>) -> Option<T>) -> Option<Found<T>> {
        let longest = self.settings.depth.saturating_sub(goal.length).min(if goal.minor { 1 } else { usize::MAX });
        let steps = SOLVER_STEPS * u64::from(self.settings.effort);
        let filter = Effort::Steps(steps / FILTER_SHARE);
        let full = if self.hard_questions.get() < HARD_QUESTIONS * self.settings.effort { Effort::Steps(steps) } else { filter };
        let told = |mut story: Story<'a>| {
            let size = self.terms.count();
            let parts = tell(&mut story);
            self.solver.budget.spend(10 * (self.terms.count() - size) as u64);
            Some((story, parts?))
        };
        let ask = |told: &Option<(Story, T)>, effort: Effort| {
            told.as_ref().map_or(Answer::Unsat, |(story, _)| self.solver.solve(&story.required, effort))
        };
        self.may_go_on(goal.entry).then_some(())?;
        let _span = tracing::debug_span!("goal", rule = self.page.id, function = self.system.entries[goal.entry].name).entered();
        let anywhere = told(Story::new(self.stage, self.settings.fork, true, goal.prefix.typical));
        let mut open = Vec::new();
        for length in 0..=longest {
            // What can't happen in any state needs no search.
            let effort = [Effort::Guess, if goal.minor { Effort::Guess } else { filter }].get(length).copied();
            if effort.is_some_and(|effort| matches!(ask(&anywhere, effort), Answer::Unsat)) || !self.may_go_on(goal.entry) {
                return None;
            }
            let attempt = told(self.prefix(goal.prefix, length));
            match ask(&attempt, Effort::Guess) {
                Answer::Sat(model) => return self.found(goal, attempt?, model, false, filter),
                Answer::Unsat => open.clear(),
                _ => open.push(attempt),
            }
        }
        // The longest first, since ruling it out rules out all. If it is too hard, a shorter one may still be met.
        let mut gave_up = None;
        let turn = open.len().min(1);
        open.rotate_right(turn);
        for attempt in open.into_iter().filter(|_| !goal.minor) {
            match ask(&attempt, full) {
                Answer::Sat(model) => return self.found(goal, attempt?, model, false, filter),
                Answer::NeedsPreimage(model) => return self.found(goal, attempt?, model, true, filter),
                Answer::Unsat if gave_up.is_none() => return None,
                Answer::Unsat => {}
                Answer::Unknown(why) if gave_up.is_none() => gave_up = Some(why),
                Answer::Unknown(_) => break,
            }
        }
        let why = gave_up?;
        self.hard_questions.set(self.hard_questions.get() + u32::from(why == GaveUp::TooHard));
        self.note(why, goal.entry);
        None
    }

    fn found<T>(
        &self,
        goal: Goal,
        (story, parts): (Story<'a>, T),
        mut model: Model,
        needs_preimage: bool,
        effort: Effort,
    ) -> Option<Found<T>> {
        let mut conditions: Vec<Term> = story.required.clone();
        for &preference in story.preferred.iter().filter(|_| !needs_preimage) {
            conditions.push(preference);
            if !model.holds(self.terms, preference) {
                match self.solver.solve(&conditions, effort) {
                    Answer::Sat(better) => model = better,
                    _ => _ = conditions.pop(),
                }
            }
        }
        let fork = self.settings.fork;
        let real = if needs_preimage { Some(model) } else { story.with_real_cryptography(model, &mut conditions, fork, effort) };
        let Some(model) = real else {
            self.note(Gap::Unsupported("a call that needs a valid signature or proof"), goal.entry);
            return None;
        };
        Some(Found { scenario: story.scenario(&model, fork), entry: goal.entry, model, parts, needs_preimage })
    }
}
