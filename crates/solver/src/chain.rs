//! The layers in order, cheapest first.

use crate::algebra::identities;
use crate::guess::Guesser;
use crate::simplify::{independent, propagate};
use crate::{Budget, Encoding, Exhausted, Facts, Model, Reply, Workers, Z3};
use indenture_term::{Op, Term, Terms};
use rustc_hash::FxHashMap;
use std::cell::{Cell, RefCell};
use std::time::{Duration, Instant};

const GUESSING_MOVES: usize = 60;
/// Hashes of hashes are made real one level at a time.
const HASH_LEVELS: usize = 3;
/// Z3 takes about this many steps in a millisecond, except on large numbers and nonlinear terms, where it loses count.
const STEPS_PER_MILLISECOND: u64 = 16_000;
/// With a deadline, Z3 is killed once it has taken this many times as long as its steps should.
const SLACK: u64 = 2;
const LEAST_PATIENCE: Duration = Duration::from_millis(250);
/// With no deadline, only a process that has stopped counting is killed.
const PATIENCE_WITHOUT_DEADLINE: Duration = Duration::from_secs(120);
/// The work charged for a query that Z3 answers, per term.
pub(crate) const WORK_PER_TERM: u64 = 100;

#[derive(Clone, Debug)]
pub enum Answer {
    /// Checked against the terms.
    Sat(Model),
    /// Satisfiable only, as far as was found, by someone who knows a hash's preimage. The model is of all else.
    NeedsPreimage(Model),
    Unsat,
    Unknown(GaveUp),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum GaveUp {
    TooHard,
    Exhausted(Exhausted),
    Failed(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effort {
    /// The layers in front of Z3 alone.
    Guess,
    /// Z3 too, for this many of its steps.
    Steps(u64),
}

pub struct Solver<'a> {
    pub(crate) terms: &'a Terms,
    pub(crate) workers: &'a Workers,
    pub budget: &'a Budget,
    answered: RefCell<FxHashMap<Vec<Term>, (Effort, Answer)>>,
    queries: Cell<u64>,
}

impl<'a> Solver<'a> {
    pub fn new(terms: &'a Terms, workers: &'a Workers, budget: &'a Budget) -> Self {
        Self { terms, workers, budget, answered: RefCell::default(), queries: Cell::new(0) }
    }

    /// How many queries reached Z3.
    pub fn queries(&self) -> u64 {
        self.queries.get()
    }

    /// Whether all the conditions can hold at once.
    pub fn solve(&self, conditions: &[Term], effort: Effort) -> Answer {
        self.solve_within(conditions, effort, HASH_LEVELS)
    }

    /// The local search alone, beginning at `start`, whose values stay for all that the conditions don't mention.
    pub fn guess_from(&self, conditions: &[Term], mut start: Model) -> Option<Model> {
        let (conjuncts, facts) = self.simplified(conditions)?;
        for part in independent(self.terms, &conjuncts) {
            let found = self.guess(&part, &facts, start.clone())?;
            start.absorb(&found);
        }
        self.satisfies(&start, conditions).then_some(start)
    }

    /// The conjuncts and what they say of ranges, unless simplifying alone shows that they can't hold.
    pub(crate) fn simplified(&self, conditions: &[Term]) -> Option<(Vec<Term>, Facts)> {
        let (conjuncts, mut facts) = (propagate(self.terms, conditions, self.budget), Facts::default());
        // Twice, since a later conjunct can tell more about an earlier one.
        conjuncts.iter().chain(&conjuncts).all(|&conjunct| facts.assume(self.terms, conjunct)).then_some((conjuncts, facts))
    }

    fn solve_within(&self, conditions: &[Term], effort: Effort, hash_levels: usize) -> Answer {
        let Some((conjuncts, facts)) = self.simplified(conditions) else { return Answer::Unsat };
        let (mut model, mut needs_preimage, mut gave_up) = (Model::default(), false, None);
        for part in independent(self.terms, &conjuncts) {
            match self.solve_cached(part, &facts, effort, hash_levels) {
                Answer::Unsat => return Answer::Unsat,
                Answer::Unknown(why) => gave_up = Some(why),
                Answer::Sat(found) => model.absorb(&found),
                Answer::NeedsPreimage(found) => {
                    model.absorb(&found);
                    needs_preimage = true;
                }
            }
        }
        match gave_up {
            Some(why) => Answer::Unknown(why),
            None if needs_preimage => Answer::NeedsPreimage(model),
            None if self.satisfies(&model, conditions) => Answer::Sat(model),
            None => Answer::Unknown(GaveUp::Failed("a model of the simplified query fails the original".into())),
        }
    }

    fn satisfies(&self, model: &Model, conditions: &[Term]) -> bool {
        conditions.iter().all(|&condition| model.holds(self.terms, condition))
    }

    fn solve_cached(&self, mut part: Vec<Term>, facts: &Facts, effort: Effort, hash_levels: usize) -> Answer {
        part.sort_unstable();
        let guessed_before = match self.answered.borrow().get(&part) {
            Some((tried, Answer::Unknown(_))) if *tried < effort => true,
            Some((_, answer)) => return answer.clone(),
            None => false,
        };
        if let Err(exhausted) = self.budget.check() {
            return Answer::Unknown(GaveUp::Exhausted(exhausted));
        }
        let guessed = if guessed_before { None } else { self.guess(&part, facts, Model::default()) };
        let answer = match (guessed, effort) {
            (Some(model), _) => Answer::Sat(model),
            (None, Effort::Guess) => Answer::Unknown(GaveUp::TooHard),
            (None, Effort::Steps(steps)) => self.ask_z3(&part, facts, steps, hash_levels),
        };
        self.answered.borrow_mut().insert(part, (effort, answer.clone()));
        answer
    }

    fn guess(&self, part: &[Term], facts: &Facts, start: Model) -> Option<Model> {
        let mut guesser = Guesser::new(self.terms, part, facts, start);
        let model = guesser.search(GUESSING_MOVES);
        self.budget.spend(guesser.work);
        model
    }

    /// How long Z3 may take over this many steps.
    pub(crate) fn patience(&self, steps: u64) -> Duration {
        self.budget.time_left().map_or(PATIENCE_WITHOUT_DEADLINE, |left| {
            left.min(LEAST_PATIENCE + Duration::from_millis(SLACK * (steps / STEPS_PER_MILLISECOND)))
        })
    }

    /// The clock counts only under a deadline, so that a limit on work alone is repeatable.
    pub(crate) fn charge_query(&self, counted: u64, started: Instant) {
        let timed = self.budget.time_left().map_or(0, |_| started.elapsed().as_millis() as u64 * STEPS_PER_MILLISECOND / SLACK);
        self.budget.spend(counted.max(timed));
        self.queries.set(self.queries.get() + 1);
    }

    fn ask_z3(&self, part: &[Term], facts: &Facts, steps: u64, hash_levels: usize) -> Answer {
        let helped = [part, &identities(self.terms, part)].concat();
        if helped.len() > part.len() && self.simplified(&helped).is_none() {
            return Answer::Unsat;
        }
        for encoding in [Encoding::Integers, Encoding::Vectors] {
            let script = encoding.script(self.terms, &helped);
            let patience = self.patience(steps);
            let z3 = Z3 { workers: self.workers, steps, patience, repeatable: self.budget.time_left().is_none() };
            let started = Instant::now();
            let reply = z3.run(self.terms, &script, encoding);
            let counted = WORK_PER_TERM * script.size as u64 + if matches!(reply, Reply::Unknown) { steps } else { 0 };
            self.charge_query(counted, started);
            tracing::debug!("Z3 on {} terms as {encoding:?}: {} in {:.1?}", script.size, reply.word(), started.elapsed());
            match reply {
                Reply::Unsat => return Answer::Unsat,
                Reply::Failed(cause) => return Answer::Unknown(GaveUp::Failed(cause)),
                Reply::Sat(model) => {
                    if let Some(model) = self.guess(part, facts, model.clone()) {
                        return Answer::Sat(model);
                    }
                    let hashes = script.unknowns.iter().any(|&term| matches!(self.terms.op(term), Op::Hash { .. }));
                    if hashes && !(script.loses_bits && encoding == Encoding::Integers) {
                        return self.with_real_hashes(part, model, Effort::Steps(steps), hash_levels);
                    }
                }
                Reply::Unknown => {}
            }
            // Bit-vectors lose to integers on plain arithmetic, so they get a turn only where they can say more.
            if !script.loses_bits {
                break;
            }
        }
        Answer::Unknown(self.budget.check().err().map_or(GaveUp::TooHard, GaveUp::Exhausted))
    }

    /// Fixes what the innermost hashes are of, so that they fold to their real values, and solves the rest again.
    fn with_real_hashes(&self, part: &[Term], model: Model, effort: Effort, hash_levels: usize) -> Answer {
        let terms = self.terms;
        let is_hash = |term: Term| matches!(terms.op(term), Op::Hash { .. });
        let hashed =
            terms.subterms(part.iter().copied()).into_iter().filter(|&term| is_hash(term)).map(|hash| terms.node(hash).args);
        let innermost = hashed.filter(|args| !terms.subterms(args.iter().copied()).into_iter().any(is_hash));
        let is_lock = |term: Term| terms.binary(Op::Eq, term).is_some_and(|(a, b)| is_hash(a) || is_hash(b));
        let has_lock = terms.subterms(part.iter().copied()).into_iter().any(is_lock);
        let mut pinned = part.to_vec();
        pinned.extend(innermost.flatten().map(|arg| terms.eq(arg, terms.constant(model.value(terms, arg)))));
        match hash_levels.checked_sub(1).map(|levels| self.solve_within(&pinned, effort, levels)) {
            None | Some(Answer::Unsat) if has_lock => Answer::NeedsPreimage(model),
            // Some other input may well have a hash with the few bits that are asked for.
            None | Some(Answer::Unsat) => Answer::Unknown(GaveUp::TooHard),
            Some(answer) => answer,
        }
    }
}
