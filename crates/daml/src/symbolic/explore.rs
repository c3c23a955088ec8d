//! Chooses which path to run next, and solves for inputs that take it.

use super::inputs::NAMES;
use super::path::Branch;
use super::{Decision, Path};
use crate::eval::{Failure, Machine};
use indenture_solver::{Answer, Effort, GaveUp, Model, Solver};
use indenture_term::{Op, Term, Terms, U256};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};
use std::rc::Rc;

/// Z3's steps for one question, at the least effort.
const SOLVER_STEPS: u64 = 400_000;
const WORK_PER_DECISION: u64 = 200;
/// Taking a failed run's last branch the other way is this many times likelier to get further than any other.
const REPAIR_BIAS: u32 = 8;
/// Mending a run takes many steps, so the first few that get through are tried again with each input in another form.
const RETRIED_SUCCESSES: usize = 2;
const MOST_RENAMINGS: usize = 24;

/// The values that differ from the preferred ones.
pub type Assignment = FxHashMap<Term, U256>;

/// Why some paths may have been left out.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shortfall {
    /// Longer lists, or deeper values.
    Bounds,
    TooManyPaths,
    TooHard,
    Unsupported(String),
    Time,
    Work,
}

pub fn model_of(assignment: &Assignment) -> Model {
    let mut model = Model::default();
    assignment.iter().for_each(|(&variable, &value)| model.set(variable, value));
    model
}

struct Run {
    decisions: Vec<Decision>,
    assignment: Assignment,
    /// How many branches were forced on the way to it that no failure called for. Each leaves odd values behind.
    detours: u32,
}

/// A branch that a run didn't take.
struct Alternative {
    run: Rc<Run>,
    index: usize,
    node: usize,
    is_repair: bool,
    /// It has been tried, perhaps, but not from values that get through.
    is_retry: bool,
}

type Site = (Option<crate::lf::SpanId>, bool, Option<Term>);

pub struct Explorer<'s> {
    solver: &'s Solver<'s>,
    terms: &'s Terms,
    effort: u64,
    runs_left: usize,
    starts: Vec<Assignment>,
    current: Assignment,
    detours: u32,
    successes: usize,
    /// The tree of paths: from a node and a condition to the next node.
    edges: FxHashMap<(usize, Term), usize>,
    /// For each node, whether a run has come there or none can.
    is_settled: Vec<bool>,
    alternatives: Vec<Option<Alternative>>,
    queue: BinaryHeap<(Reverse<u32>, usize)>,
    attempts: FxHashMap<Site, u32>,
    variables: FxHashMap<Term, Rc<[Term]>>,
    pub shortfalls: BTreeSet<Shortfall>,
    pub runs: u64,
}

impl<'s> Explorer<'s> {
    /// The `starts` are run first, the last one first.
    pub fn new(terms: &'s Terms, solver: &'s Solver<'s>, starts: Vec<Assignment>, most_runs: usize, effort: u32) -> Self {
        let (current, detours, successes, edges, alternatives, queue, attempts, variables, shortfalls, runs) = Default::default();
        let (effort, runs_left, is_settled) = (effort.into(), most_runs * effort as usize, vec![true]);
        Self {
            solver,
            terms,
            effort,
            runs_left,
            starts,
            current,
            detours,
            successes,
            edges,
            is_settled,
            alternatives,
            queue,
            attempts,
            variables,
            shortfalls,
            runs,
        }
    }

    /// Makes the machine ready for the next run, if there is one.
    pub fn begin(&mut self, machine: &mut Machine) -> bool {
        let Some((assignment, path)) =
            self.starts.pop().or_else(|| self.next_assignment()).and_then(|next| Some((next, machine.path.take()?)))
        else {
            return false;
        };
        machine.path = Some(path.restarted(model_of(&assignment)).into());
        (self.current, self.runs, self.runs_left) = (assignment, self.runs + 1, self.runs_left.saturating_sub(1));
        true
    }

    pub fn end(&mut self, path: &Path, failure: Option<&Failure>) {
        self.shortfalls.extend(match failure {
            Some(Failure::Exhausted(exhausted)) => Some(GaveUp::Exhausted(*exhausted).into()),
            Some(Failure::Cut(what)) => Some(Shortfall::Unsupported((*what).into())),
            Some(Failure::Unsupported(what)) => Some(Shortfall::Unsupported(what.clone())),
            _ => None,
        });
        self.solver.budget.spend(WORK_PER_DECISION * (1 + path.decisions.len() as u64));
        let (run, mut node) =
            (Rc::new(Run { decisions: path.decisions.clone(), assignment: self.current.clone(), detours: self.detours }), 0);
        self.successes += usize::from(failure.is_none());
        let is_early_success = failure.is_none() && self.successes <= RETRIED_SUCCESSES && !path.is_proving();
        for (index, decision) in run.decisions.iter().enumerate() {
            let other = (node, self.terms.not(decision.holds));
            let is_retry = is_early_success && decision.is_form && !decision.is_validity;
            match decision.branch {
                Branch::Bound => _ = self.shortfalls.insert(Shortfall::Bounds),
                Branch::Free if is_retry || !self.edges.contains_key(&other) => {
                    let is_repair = failure.is_some() && index + 1 == run.decisions.len();
                    let alternative = Alternative { run: run.clone(), index, node: self.child(other), is_repair, is_retry };
                    self.queue.push((Reverse(self.cost(&alternative)), self.alternatives.len()));
                    self.alternatives.push(Some(alternative));
                }
                Branch::Free | Branch::Guard => {}
            }
            node = self.child((node, decision.holds));
            if !std::mem::replace(&mut self.is_settled[node], true) {
                self.attempts.entry(site(decision, decision.is_true)).or_insert(1);
            }
        }
    }

    fn child(&mut self, edge: (usize, Term)) -> usize {
        *self.edges.entry(edge).or_insert_with(|| {
            self.is_settled.push(false);
            self.is_settled.len() - 1
        })
    }

    /// Branches that have seldom been taken that way come first.
    fn cost(&self, alternative: &Alternative) -> u32 {
        let decision = &alternative.run.decisions[alternative.index];
        let attempts = self.attempts.get(&site(decision, !decision.is_true)).copied().unwrap_or(0);
        let own = if alternative.is_retry {
            0
        } else if alternative.is_repair {
            attempts
        } else {
            REPAIR_BIAS * (attempts + 1 + u32::from(decision.is_validity))
        };
        own + REPAIR_BIAS / 2 * alternative.run.detours
    }

    fn next_assignment(&mut self) -> Option<Assignment> {
        while let Some((Reverse(cost), id)) = self.queue.pop() {
            let Some(alternative) =
                self.alternatives[id].take().filter(|alternative| alternative.is_retry || !self.is_settled[alternative.node])
            else {
                continue;
            };
            if self.cost(&alternative) > cost {
                self.queue.push((Reverse(self.cost(&alternative)), id));
                self.alternatives[id] = Some(alternative);
                continue;
            }
            let stop = self.solver.budget.check().err().map(|exhausted| GaveUp::Exhausted(exhausted).into());
            if let Some(shortfall) = stop.or((self.runs_left == 0).then_some(Shortfall::TooManyPaths)) {
                self.shortfalls.insert(shortfall);
                return None;
            }
            let Alternative { run, index, node, is_repair, .. } = alternative;
            let decision = &run.decisions[index];
            self.detours = run.detours + u32::from(!is_repair && !decision.is_form);
            *self.attempts.entry(site(decision, !decision.is_true)).or_default() += 1;
            match self.meet(&run.decisions[..index], self.terms.not(decision.holds), &run.assignment) {
                Ok(Some(assignment)) => return Some(assignment),
                Ok(None) => self.is_settled[node] = true,
                Err(shortfall) => _ = self.shortfalls.insert(shortfall),
            }
        }
        None
    }

    /// Whether the runs have covered all inputs.
    pub fn is_exhaustive(&self) -> bool {
        self.shortfalls.is_empty() && self.is_settled.iter().all(|&is_settled| is_settled)
    }

    /// Inputs that take the latest run's path and meet the goal. `None` if there are none.
    pub fn solve(&mut self, path: &Path, goal: Term) -> Result<Option<Assignment>, Shortfall> {
        self.meet(&path.decisions, goal, &self.current.clone())
    }

    pub fn variables(&mut self, condition: Term) -> Rc<[Term]> {
        let found = || self.terms.subterms([condition]).into_iter().filter(|&term| self.terms.op(term) == Op::Var).collect();
        self.variables.entry(condition).or_insert_with(found).clone()
    }

    /// The goal, and the decisions that share variables with it, at any remove.
    fn slice(&mut self, decisions: &[Decision], goal: Term) -> (Vec<Term>, Vec<Term>) {
        let mut rest: Vec<(Term, Rc<[Term]>)> =
            decisions.iter().map(|decision| (decision.holds, self.variables(decision.holds))).collect();
        let (mut conditions, mut variables) = (vec![goal], FxHashSet::from_iter(self.variables(goal).iter().copied()));
        loop {
            let before = rest.len();
            rest.retain(|(condition, own)| {
                let is_linked = own.iter().any(|variable| variables.contains(variable));
                if is_linked {
                    conditions.push(*condition);
                    variables.extend(own.iter());
                }
                !is_linked
            });
            if rest.len() == before {
                return (conditions, BTreeSet::from_iter(variables).into_iter().collect());
            }
        }
    }

    /// Changes as little as it can, so that what earlier runs have mended stays so.
    fn meet(&mut self, decisions: &[Decision], goal: Term, start: &Assignment) -> Result<Option<Assignment>, Shortfall> {
        if goal == Term::FALSE {
            return Ok(None);
        }
        let (conditions, variables) = self.slice(decisions, goal);
        let old = |variable: Term| start.get(&variable).copied().unwrap_or_else(|| self.terms.preferred(variable));
        let before: Assignment = variables.iter().map(|&variable| (variable, old(variable))).collect();
        let guessed = self.renamed(&conditions, &before).or_else(|| self.solver.guess_from(&conditions, model_of(&before)));
        let mut model = match guessed
            .map_or_else(|| self.solver.solve(&conditions, Effort::Steps(SOLVER_STEPS * self.effort)), Answer::Sat)
        {
            Answer::Sat(model) => model,
            Answer::Unsat => return Ok(None),
            Answer::Unknown(why) => return Err(why.into()),
            Answer::NeedsPreimage(_) => return Err(Shortfall::TooHard),
        };
        let mut assignment = start.clone();
        for &variable in &variables {
            assignment.insert(variable, self.settle(&mut model, &conditions, variable, [old(variable)]));
        }
        Ok(Some(assignment))
    }

    /// Meets the goal, which comes first, by giving one name another value: the name that was met last, with as few others as
    /// can be. A solver would as soon make one party of the bank and its customer, and hide all that one can do to the other.
    fn renamed(&mut self, conditions: &[Term], before: &Assignment) -> Option<Model> {
        let is_name = |variable: &Term| self.terms.range(*variable).high == U256::from(NAMES);
        let mut names: Vec<Term> = self.variables.get(&conditions[0])?.iter().copied().filter(is_name).collect();
        names.sort_unstable_by_key(|&name| Reverse(name));
        let alike =
            |name: Term| before.keys().copied().filter(|other| is_name(other) && before[other] == before[&name]).collect();
        let mut groups: Vec<Vec<Term>> =
            names.iter().map(|&name| vec![name]).chain(names.iter().map(|&name| alike(name))).collect();
        groups.sort_by_key(Vec::len);
        let mut model = model_of(before);
        let is_met = |model: &Model| conditions.iter().all(|&condition| model.holds(self.terms, condition));
        for group in groups.iter().take(if is_met(&model) { 0 } else { MOST_RENAMINGS }) {
            let unused = U256::from(NAMES) - U256::from(self.runs);
            let own = [self.terms.preferred(group[0]), unused];
            for value in own.into_iter().chain(names.iter().map(|name| before[name])).filter(|value| *value != before[&group[0]])
            {
                group.iter().for_each(|&name| model.set(name, value));
                if is_met(&model) {
                    return Some(model);
                }
            }
            group.iter().for_each(|&name| model.set(name, before[&name]));
        }
        None
    }

    /// Gives the variable the first of the values that keeps the conditions true, if any does.
    fn settle(&self, model: &mut Model, conditions: &[Term], variable: Term, wishes: impl IntoIterator<Item = U256>) -> U256 {
        let found = model.value(self.terms, variable);
        for wish in wishes.into_iter().take_while(|&wish| wish != found).filter(|&wish| self.terms.range(variable).contains(wish))
        {
            model.set(variable, wish);
            let mut affected =
                conditions.iter().filter(|condition| self.variables.get(condition).is_none_or(|own| own.contains(&variable)));
            if affected.all(|&condition| model.holds(self.terms, condition)) {
                return wish;
            }
            model.set(variable, found);
        }
        found
    }

    /// The same path and goal, with values that are easier to read.
    pub fn tidied(&mut self, path: &Path, goal: Term, assignment: &Assignment) -> Model {
        let conditions: Vec<Term> = path.decisions.iter().map(|decision| decision.holds).chain([goal]).collect();
        conditions.iter().for_each(|&condition| _ = self.variables(condition));
        let mut model = model_of(assignment);
        for variable in BTreeSet::from_iter(assignment.keys().copied()) {
            self.settle(&mut model, &conditions, variable, path.inputs.round_values(variable, assignment[&variable]));
        }
        model
    }
}

/// Forms are told apart by their input, since one place in the code looks at many.
fn site(decision: &Decision, is_true: bool) -> Site {
    (decision.span.filter(|_| !decision.is_form), is_true, decision.is_form.then_some(decision.condition))
}

impl From<GaveUp> for Shortfall {
    fn from(why: GaveUp) -> Self {
        match why {
            GaveUp::TooHard => Shortfall::TooHard,
            GaveUp::Exhausted(indenture_solver::Exhausted::Time) => Shortfall::Time,
            GaveUp::Exhausted(indenture_solver::Exhausted::Work) => Shortfall::Work,
            GaveUp::Failed(cause) => Shortfall::Unsupported(format!("a failure of the solver ({cause})")),
        }
    }
}

impl Shortfall {
    /// `places` says where.
    pub fn reason(&self, places: &str) -> indenture_report::Reason {
        use indenture_report::ReasonKind as Kind;
        let (kind, message) = match self {
            Shortfall::Bounds => (Kind::TooManyPaths, format!("{places} goes through a list or a map of any length")),
            Shortfall::TooManyPaths => {
                (Kind::TooManyPaths, format!("only some of the paths through {places} were followed; raise --effort"))
            }
            Shortfall::TooHard => (Kind::SolverGaveUp, format!("the solver gave up on {places}; raise --effort")),
            Shortfall::Unsupported(what) => (Kind::Unsupported, format!("{what} was not followed in {places}")),
            Shortfall::Time => (Kind::Timeout, format!("time ran out at {places}; raise --timeout")),
            Shortfall::Work => {
                (Kind::Budget, format!("the work allowed ran out at {places}; raise --effort, and --budget if it is set"))
            }
        };
        indenture_report::Reason { kind, message }
    }
}
