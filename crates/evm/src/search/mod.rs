//! Finds sequences of transactions that meet a rule's goal, and has each judged on revm before it is reported.

mod conduct;
mod opening;
mod realise;
mod report;
mod stage;
mod story;
mod suspect;
mod transaction;

pub use conduct::{Conduct, Senders, Trust};
pub use opening::{Access, Opening};
pub use realise::CURVE_ORDER;
pub use report::{Candidate, MOST_CANDIDATES, keep_gravest};
pub use stage::Stage;
pub use story::{LONGEST_WAIT_YEARS, Story, Tx};
pub use suspect::Suspect;
pub use transaction::State;

use crate::gaps::{Gap, Gaps};
use crate::machine::Site;
use crate::replay::{Scenario, Step};
use crate::source::Sources;
use crate::{Settings, cast};
use indenture_report::{Finding, RulePage, Severity};
use indenture_solver::{Answer, Effort, Model};
use indenture_term::Term;
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::ops::Deref;

/// Z3's steps for one question, at the least effort. It takes about 16 million a second.
const SOLVER_STEPS: u64 = 3_000_000;
/// One question may have one part in this many of the work that is left.
const QUESTION_SHARE: u64 = 4;
/// For a question that only saves work, or only improves a trace.
const SIDE_QUESTION: Effort = Effort::Steps(150_000);

#[derive(Clone, Copy, PartialEq)]
pub enum Pass {
    /// Takes only a quick look at each goal. For a rule whose work ran out before it got to them all.
    Quick,
    Normal,
    /// Splits a question that is too hard into cases, which takes much more work.
    Thorough,
}

/// What to look for.
#[derive(Clone, Copy)]
pub struct Goal {
    /// The function that it is about.
    pub entry: usize,
    /// Of the transactions that lead up to the goal's own.
    pub prefix: Conduct,
    /// How many transactions are the goal's own.
    pub length: usize,
    /// It is below `medium`. Unless that can fail the run, only a quick look is taken and giving up isn't noted.
    pub minor: bool,
    /// It is worth a mention if it can be met from some state, though none was reached.
    pub unreached: bool,
}

impl Goal {
    pub fn new(entry: usize, prefix: Conduct) -> Self {
        Self { entry, prefix, length: 1, minor: false, unreached: false }
    }

    pub fn of_length(self, length: usize) -> Self {
        Self { length, ..self }
    }

    pub fn even_if_unreached(self, unreached: bool) -> Self {
        Self { unreached, ..self }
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
    pub doubt: Option<Doubt>,
    route: story::Route,
}

/// Why a story can't be replayed.
#[derive(Clone, Copy, PartialEq)]
pub enum Doubt {
    /// It works only for someone who knows a preimage that the search doesn't.
    NeedsPreimage,
    /// It starts from a state that no sequence was found to reach.
    Unreached,
}

/// One rule's search.
pub struct Search<'a> {
    stage: &'a Stage<'a>,
    pub sources: &'a Sources<'a>,
    pub settings: &'a Settings,
    page: &'static RulePage,
    pass: Pass,
    /// For each conduct, the stories of 0, 1, 2... arbitrary transactions.
    prefixes: RefCell<FxHashMap<Conduct, Vec<Story<'a>>>>,

    reported: RefCell<Vec<(Site, Severity)>>,
    findings: RefCell<Vec<Finding>>,
    gaps: RefCell<Gaps>,
    /// The functions for which a candidate was replayed and did no harm.
    harmless: RefCell<BTreeSet<String>>,
}

impl<'a> Deref for Search<'a> {
    type Target = Stage<'a>;

    fn deref(&self) -> &Stage<'a> {
        self.stage
    }
}

impl<'a> Search<'a> {
    pub fn new(
        stage: &'a Stage<'a>,
        sources: &'a Sources<'a>,
        settings: &'a Settings,
        page: &'static RulePage,
        pass: Pass,
    ) -> Self {
        let (prefixes, reported, findings, gaps, harmless) = Default::default();
        Self { stage, sources, settings, page, pass, prefixes, reported, findings, gaps, harmless }
    }

    pub fn finish(self) -> (Vec<Finding>, Gaps, BTreeSet<String>) {
        if let Err(exhausted) = self.check_budget() {
            self.gaps.borrow_mut().note(exhausted, self.page.id);
        }
        (self.findings.into_inner(), self.gaps.into_inner(), self.harmless.into_inner())
    }

    fn note(&self, gap: impl Into<Gap>, entry: usize) {
        self.gaps.borrow_mut().note(gap, self.place(entry));
    }

    fn place(&self, entry: usize) -> String {
        format!("{} in {}", self.page.id, self.system.entries[entry].quoted())
    }

    /// Whether there is time and work left. If not, [`Search::finish`] notes the gap.
    pub fn may_go_on(&self) -> bool {
        self.check_budget().is_ok()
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
        let goal = goal.minor(goal.minor && self.settings.threshold >= Severity::Medium || self.pass == Pass::Quick);
        let _span = tracing::debug_span!("goal", rule = self.page.id, function = self.system.entries[goal.entry].name).entered();
        // Terms built out of budget are wrong, so the budget is checked after each telling as well as before.
        let told = |mut story: Story<'a>| {
            let parts = self.may_go_on().then(|| tell(&mut story))?;
            Some((story, parts.filter(|_| self.may_go_on())?))
        };
        let anywhere = told(Story::new(self.stage, self.settings.fork, true, goal.prefix.typical))?;
        self.reach(goal, &anywhere.0, &told).or_else(|| {
            let Answer::Sat(model) = self.solver.solve(&goal.unreached.then_some(&anywhere.0.required)?[..], SIDE_QUESTION)
            else {
                return None;
            };
            self.found(goal, anywhere, model, Some(Doubt::Unreached))
        })
    }

    fn reach<T>(&self, goal: Goal, anywhere: &Story, told: &impl Fn(Story<'a>) -> Option<(Story<'a>, T)>) -> Option<Found<T>> {
        let longest = self.settings.depth.saturating_sub(goal.length).min(if goal.minor { 1 } else { usize::MAX });
        let is_impossible = |effort: Effort| matches!(self.solver.solve(&anywhere.required, effort), Answer::Unsat);
        if is_impossible(Effort::Guess) {
            return None;
        }
        let mut open = Vec::new();
        for length in 0..=longest {
            let attempt = told(self.prefix(goal.prefix, length)).filter(|(story, _)| !story.is_refuted());
            self.may_go_on().then_some(())?;
            match attempt.map(|attempt| (self.solver.solve(&attempt.0.required, Effort::Guess), attempt)) {
                Some((Answer::Sat(model), attempt)) => return self.found(goal, attempt, model, None),
                Some((Answer::Unsat, _)) | None => open.clear(),
                // What can't happen in any state needs no search.
                Some(_) if open.is_empty() && (length > 0 || longest == 0) && !goal.minor && is_impossible(SIDE_QUESTION) => {
                    return None;
                }
                Some((_, attempt)) => open.push(attempt),
            }
        }
        if goal.minor || open.len() > longest && is_impossible(SIDE_QUESTION) {
            return None;
        }
        // The longest first, since ruling it out rules out all. If it is too hard, a shorter one may still be met.
        let longest = open.pop()?;
        let mut gave_up = None;
        for attempt in [longest].into_iter().chain(open) {
            let share = self.solver.budget.work_left() / QUESTION_SHARE / if gave_up.is_some() { QUESTION_SHARE } else { 1 };
            let steps = share.min(SOLVER_STEPS * u64::from(self.settings.effort));
            let answer = match self.solver.solve(&attempt.0.required, Effort::Steps(steps)) {
                Answer::Unknown(_) if self.pass == Pass::Thorough && gave_up.is_none() => {
                    self.solver.solve_by_cases(&attempt.0.required, &attempt.0.selectors, 4 * steps)
                }
                answer => answer,
            };
            match answer {
                Answer::Sat(model) => return self.found(goal, attempt, model, None),
                Answer::NeedsPreimage(model) => return self.found(goal, attempt, model, Some(Doubt::NeedsPreimage)),
                Answer::Unsat if gave_up.is_none() => return None,
                Answer::Unsat => {}
                Answer::Unknown(why) if gave_up.is_none() => gave_up = Some(why),
                Answer::Unknown(_) => break,
            }
        }
        self.note(gave_up?, goal.entry);
        None
    }

    fn found<T>(&self, goal: Goal, (story, parts): (Story<'a>, T), mut model: Model, doubt: Option<Doubt>) -> Option<Found<T>> {
        let mut conditions: Vec<Term> = story.required.clone();
        for &preference in story.preferred.iter().filter(|_| doubt.is_none()) {
            conditions.push(preference);
            if !model.holds(self.terms, preference) {
                match self.solver.solve(&conditions, SIDE_QUESTION) {
                    Answer::Sat(better) => model = better,
                    _ => _ = conditions.pop(),
                }
            }
        }
        let (fork, effort) = (self.settings.fork, Effort::Steps(SOLVER_STEPS));
        let real = if doubt.is_some() { Some(model) } else { story.with_real_cryptography(model, &mut conditions, fork, effort) };
        let Some(model) = real else {
            self.note(Gap::Unsupported("a call that needs a valid signature or proof"), goal.entry);
            return None;
        };
        let scenario = story.scenario(&model, fork);
        // Raw bytes can spell the attacker's address in more ways than the conduct rules out.
        let names_attacker =
            |step: &Step| !step.is_hostile() && cast::HOSTILE.into_iter().any(|account| step.call.names(account));
        if goal.prefix.trust == Trust::None && scenario.steps.iter().any(names_attacker) {
            self.note(Gap::Unsupported("what honest people may pass as raw bytes"), goal.entry);
            return None;
        }
        Some(Found { scenario, route: story.route(&model), entry: goal.entry, model, parts, doubt })
    }
}
