//! Concrete runs. They find counterexamples that lie many steps deep, and states that every invariant must allow.
//!
//! Each step is run symbolically from a concrete state, where most branches fold, and its inputs are solved for from a
//! random guess. States that show something new are built on.

use crate::run::{Reach, Results, Runner, Values, searching};
use crate::store::{Ground, Store};
use crate::system::{Block, GoalId, MoveId, Role, Sort};
use crate::trace::{Trace, Trail};
use indenture_solver::{Answer, Effort, Model, Solver};
use indenture_term::Term;
use rand::rngs::SmallRng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};
use rustc_hash::{FxHashMap, FxHashSet, FxHasher};
use std::collections::VecDeque;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

const REACH: Reach = Reach { turns: 8, callbacks: 1, nesting: 1, paths: 48, exotic: false };
/// A counter is followed one value at a time up to this.
const LAST_COUNT: u64 = 130;
const STRIDE: usize = 12;
const DEEPEST: usize = 400;
const MOST_SAMPLES: usize = 96;
const OUTCOMES_TRIED: usize = 3;
/// For an end or a failure that no guess has reached. Each gets this a few times.
const SOLVER: Effort = Effort::Steps(200_000);
const SOLVER_TRIES: u32 = 1;

#[derive(Clone)]
pub(crate) struct Sample {
    pub store: Store,
    pub rigid: Values,
    pub depth: usize,
}

struct Node<'a> {
    sample: Sample,
    trail: Trail<'a>,
    model: Model,
    parent: Option<Rc<Node<'a>>>,
}

/// Is told of each run that fails a goal.
pub(crate) trait Listener {
    fn wants(&self, goal: GoalId) -> bool;
    fn hear(&mut self, goal: GoalId, trace: &Trace);
    fn is_done(&self) -> bool;
}

pub(crate) struct Walker<'a> {
    ground: Ground<'a>,
    solver: &'a Solver<'a>,
    runner: Runner<'a>,
    random: SmallRng,
    novel: Vec<Rc<Node<'a>>>,
    others: Vec<Sample>,
    frontier: VecDeque<Rc<Node<'a>>>,
    seen: FxHashSet<u64>,
    taken: FxHashMap<*const Block, u32>,
    asked: FxHashMap<*const Block, u32>,
    rounds: usize,
}

impl<'a> Walker<'a> {
    pub fn new(ground: Ground<'a>, solver: &'a Solver<'a>) -> Self {
        let (runner, random) = (Runner::new(ground, solver.budget, REACH), SmallRng::seed_from_u64(1));
        let (novel, others, frontier, seen, taken, asked) = Default::default();
        Self { ground, solver, runner, random, novel, others, frontier, seen, taken, asked, rounds: 0 }
    }

    pub fn samples(&self) -> Vec<Sample> {
        let spread = |len: usize| len.div_ceil(MOST_SAMPLES / 2).max(1);
        let novel = self.novel.iter().step_by(spread(self.novel.len())).map(|node| node.sample.clone());
        novel.chain(self.others.iter().step_by(spread(self.others.len())).cloned()).collect()
    }

    /// Goes on until the budget has spent `limit`.
    pub fn walk(&mut self, limit: u64, listener: &mut dyn Listener) {
        let moves: Vec<MoveId> = searching(&self.ground.system.moves).collect();
        let goes_on = |listener: &dyn Listener| {
            self.solver.budget.spent() < limit && self.solver.budget.check().is_ok() && !listener.is_done()
        };
        while goes_on(listener) {
            self.rounds += 1;
            self.solver.budget.spend(1000);
            if self.novel.is_empty() || moves.is_empty() || self.rounds.is_multiple_of(8) {
                let starts: Vec<MoveId> = searching(&self.ground.system.starts).collect();
                let Some(&start) = starts.choose(&mut self.random) else { return };
                self.advance(None, start, listener);
                continue;
            }
            let next = if self.rounds % 4 == 1 { self.frontier.pop_front() } else { self.frontier.pop_back() };
            if let Some(node) = next {
                moves.iter().for_each(|&id| _ = self.advance(Some(&node), id, listener));
            }
            if self.frontier.is_empty() || self.rounds.is_multiple_of(2) {
                self.stride(&moves, listener);
            }
        }
    }

    fn stride(&mut self, moves: &[MoveId], listener: &mut dyn Listener) {
        let (Some(mut node), mut id) = (self.novel.choose(&mut self.random).cloned(), moves[0]) else { return };
        for step in 0..STRIDE {
            if step == 0 || self.random.random_ratio(3, 4) {
                id = moves.choose(&mut self.random).copied().unwrap_or(id);
            }
            node = self.advance(Some(&node), id, listener).unwrap_or(node);
        }
        self.others.push(node.sample.clone());
    }

    fn advance(&mut self, from: Option<&Rc<Node<'a>>>, id: MoveId, listener: &mut dyn Listener) -> Option<Rc<Node<'a>>> {
        let (terms, system) = (self.ground.terms, self.ground.system);
        let depth = Some(from.map_or(0, |node| node.sample.depth + 1)).filter(|&depth| depth <= DEEPEST)?;
        let (mut runner, mut results) = (self.runner.clone(), Results::default());
        let called_back = runner.nested.choose(&mut self.random).filter(|_| self.random.random_ratio(1, 2));
        runner.nested = called_back.copied().into_iter().collect();
        runner.rigid = from.map(|node| node.sample.rigid.clone()).unwrap_or_default();
        runner.names.runs.set(0);
        runner.names.given.borrow_mut().clear();
        match from {
            Some(node) => runner.step([id], &node.sample.store, &mut results),
            None => runner.start(id, &mut results),
        }
        results.failures.retain(|failure| listener.wants(failure.goal));
        if results.outcomes.is_empty() && results.failures.is_empty() {
            return None;
        }
        let guess = self.guess(&runner, from.map(|node| &node.sample));
        results.failures.shuffle(&mut self.random);
        let mut tried = FxHashMap::<GoalId, usize>::default();
        for failure in &results.failures {
            let tries = *tried.entry(failure.goal).and_modify(|tries| *tries += 1).or_default();
            if let Some(model) = (tries < OUTCOMES_TRIED).then(|| self.solve(failure.condition, &guess)).flatten() {
                let earlier =
                    std::iter::successors(from, |node| node.parent.as_ref()).map(|node| node.trail.step(terms, &node.model));
                let steps: Vec<_> = [failure.trail.step(terms, &model)].into_iter().chain(earlier).collect();
                listener.hear(failure.goal, &Trace::of(steps.into_iter().rev()));
            }
        }
        results.outcomes.shuffle(&mut self.random);
        results.outcomes.sort_by_key(|outcome| self.taken.get(&outcome.end).map_or(0, |&times| times.ilog2() / 2));
        let (outcome, model) = results.outcomes.into_iter().take(OUTCOMES_TRIED).find_map(|outcome| {
            *self.taken.entry(outcome.end).or_default() += 1;
            let model = self.solve(outcome.condition, &guess).or_else(|| self.insist(outcome.end, outcome.condition))?;
            Some((outcome, model))
        })?;
        let settled =
            || Rc::new(system.rigid.iter().map(|&variable| (variable, terms.constant(model.value(terms, variable)))).collect());
        let rigid = from.map_or_else(settled, |node| node.sample.rigid.clone());
        let sample = Sample { store: outcome.store.evaluate(terms, &model), rigid, depth };
        let is_novel = self.is_novel(outcome.end, &sample.store) || depth == 0;
        let node = Rc::new(Node { sample, trail: outcome.trail, model, parent: from.cloned() });
        if is_novel {
            self.novel.push(node.clone());
            self.frontier.push_back(node.clone());
        }
        Some(node)
    }

    fn solve(&self, condition: Term, guess: &Model) -> Option<Model> {
        self.solver.guess_from(&self.ground.terms.conjuncts([condition]), guess.clone())
    }

    fn insist(&mut self, end: *const Block, condition: Term) -> Option<Model> {
        let is_reached = self.seen.contains(&hash(end));
        let tries = self.asked.entry(end).and_modify(|tries| *tries += 1).or_default();
        let is_due = !is_reached && (self.novel.is_empty() || *tries >= 8) && *tries % 8 < SOLVER_TRIES && *tries < 32;
        if let Answer::Sat(model) = is_due.then(|| self.solver.solve(&[condition], SOLVER))? { Some(model) } else { None }
    }

    /// Random values for the variables of the latest run.
    fn guess(&mut self, runner: &Runner, from: Option<&Sample>) -> Model {
        let (terms, system, mut model) = (self.ground.terms, self.ground.system, Model::default());
        let mut rigid: Vec<(Term, Term)> =
            system.rigid.iter().filter(|_| from.is_none()).map(|&variable| (variable, variable)).collect();
        rigid.sort_unstable();
        let held = |id: usize| {
            from.and_then(|sample| {
                terms.value(sample.store.read(self.ground, id, &vec![Term::ZERO; system.components[id].arity]))
            })
        };
        for &(variable, origin) in runner.names.given.borrow().iter().chain(&rigid) {
            let Some(mut value) = system.suggestions.get(&origin).and_then(|values| values.choose(&mut self.random)).copied()
            else {
                continue;
            };
            let (range, any) = (terms.range(variable), self.random.random_range(0..system.components.len().max(1)));
            if let Some(id) =
                system.components.iter().position(|component| component.role == Role::Setting { input: origin, rises: true })
            {
                value = value.saturating_add(held(id).unwrap_or_default());
            } else if let Some(sample) = from.filter(|_| self.random.random_ratio(1, 5) && any < system.components.len()) {
                let is_alike = (system.components[any].sort == Sort::Identity) == (range.high.bit_len() == 160);
                value =
                    sample.store.entries(any).map(|(_, &value)| value).last().or(held(any)).filter(|_| is_alike).unwrap_or(value);
            }
            if range.contains(value) {
                model.set(variable, value);
            }
        }
        model
    }

    fn is_novel(&mut self, end: *const Block, store: &Store) -> bool {
        let (mut marks, mut modes) = (vec![hash(end)], Vec::new());
        for (id, component) in self.ground.system.components.iter().enumerate() {
            let value = match (component.role, component.arity) {
                (Role::Setting { .. } | Role::Limb { .. } | Role::Scratch, _) => continue,
                (_, 0) => self.ground.terms.value(store.read(self.ground, id, &[])).unwrap_or_default(),
                _ => {
                    marks.push(hash((id, true, store.entries(id).count().min(4))));
                    store.entries(id).map(|(_, &value)| value).max().unwrap_or_default()
                }
            };
            let class = if component.sort == Sort::Identity {
                u64::from(value.is_zero())
            } else {
                value.saturating_to::<u64>().min(LAST_COUNT)
            };
            marks.push(hash((id, class)));
            modes.extend((component.sort == Sort::Mode).then_some(class));
        }
        marks.push(hash(modes));
        marks.into_iter().fold(false, |is_novel, mark| self.seen.insert(mark) | is_novel)
    }
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = FxHasher::default();
    value.hash(&mut hasher);
    hasher.finish()
}
