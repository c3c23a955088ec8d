//! Concrete runs. They find counterexamples that lie many steps deep, and states that every invariant must allow.
//!
//! Each step is run symbolically from a concrete state, where most branches fold, and its inputs are solved for from a
//! random guess. States that show something new are built on.

use crate::frame::Frame;
use crate::horn::Context;
use crate::run::Outcome;
use crate::run::{Reach, Results, Runner, Values};
use crate::store::{Ground, Store};
use crate::system::{Block, GoalId, MoveId, Purpose, Role, START, Sort};
use crate::trace::{Place, Trace, Trail};
use indenture_solver::{Answer, Effort, Model, Solver};
use indenture_term::{Term, U256};
use rand::rngs::SmallRng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};
use rustc_hash::{FxHashMap, FxHashSet, FxHasher};
use std::collections::{BTreeSet, VecDeque};
use std::hash::{Hash, Hasher};
use std::rc::Rc;

const REACH: Reach = Reach { turns: 8, callbacks: 1, nesting: 1, paths: 48, exotic: false };
/// A counter is followed one value at a time up to this.
const LAST_COUNT: u64 = 130;
const STRIDE: usize = 12;
const DEEPEST: usize = 400;
const MOST_SAMPLES: usize = 96;
const EXHIBITS_PER_PLACE: usize = 16;
const KEYS_PER_EXHIBIT: usize = 3;
/// For one assault: the states that are looked at, and those that are run from.
const STATES_SEEN: usize = 200;
const STATES_TRIED: usize = 3;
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

impl Sample {
    pub fn frame<'a>(&self, ground: Ground<'a>) -> Frame<'a> {
        Frame::new(ground)
            .with_store(START, self.store.clone())
            .with_values(self.rigid.iter().map(|(&name, &value)| (name, value)))
    }
}

/// A member of a relation that a concrete run has shown.
#[derive(Clone)]
pub(crate) struct Exhibit<'a> {
    pub place: Place,
    pub frame: Frame<'a>,
    pub model: Model,
    /// Keys that are worth looking at.
    pub keys: Vec<Vec<U256>>,
}

/// A lemma to refute, and how a model of the solver's does it.
pub(crate) struct Assault<'s> {
    pub place: Place,
    pub lemma: Term,
    pub keys: &'s [Term],
    pub context: Context,
    pub mover: MoveId,
    /// Whether the move might go that way from the state.
    pub suits: &'s dyn Fn(&Sample) -> bool,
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
    /// Those inside moves, and those that refuted a lemma.
    exhibits: Vec<Exhibit<'a>>,
    shown: FxHashMap<Place, usize>,
    /// States, and moves that call out from them.
    yielding: Vec<(Rc<Node<'a>>, MoveId)>,
}

impl<'a> Walker<'a> {
    pub fn new(ground: Ground<'a>, solver: &'a Solver<'a>) -> Self {
        let (runner, random) = (Runner::new(ground, solver.budget, REACH), SmallRng::seed_from_u64(1));
        let (novel, others, frontier, seen, taken, asked, exhibits, shown, yielding) = Default::default();
        Self { ground, solver, runner, random, novel, others, frontier, seen, taken, asked, rounds: 0, exhibits, shown, yielding }
    }

    pub fn samples(&self) -> Vec<Sample> {
        let spread = |len: usize| len.div_ceil(MOST_SAMPLES / 2).max(1);
        let novel = self.novel.iter().step_by(spread(self.novel.len())).map(|node| node.sample.clone());
        novel.chain(self.others.iter().step_by(spread(self.others.len())).cloned()).collect()
    }

    pub fn exhibits(&self) -> Vec<Exhibit<'a>> {
        self.samples().iter().map(|sample| self.exhibit(sample)).chain(self.exhibits.iter().cloned()).collect()
    }

    fn exhibit(&self, sample: &Sample) -> Exhibit<'a> {
        let tables = (0..self.ground.system.components.len()).filter(|&id| self.ground.system.components[id].arity > 0);
        let keys: BTreeSet<&Vec<U256>> = tables.flat_map(|id| sample.store.entries(id).map(|(keys, _)| keys)).collect();
        let some = keys.iter().cycle().skip(sample.depth).take(keys.len().min(KEYS_PER_EXHIBIT)).map(|&keys| keys.clone());
        Exhibit { place: Place::Between, frame: sample.frame(self.ground), model: Model::default(), keys: some.collect() }
    }

    /// Tries to refute a lemma by a real step from a known state. Returns what that step shows.
    pub fn assault(&mut self, assault: &Assault) -> Vec<Exhibit<'a>> {
        let (moves, mover) = (&self.ground.system.moves, assault.mover);
        // A move that serves proofs has twins that serve the search, but for its loops.
        let twin = || {
            REACH
                .moves(moves)
                .find(|&id| moves[id].name == moves[mover].name && !matches!(assault.place, Place::Head { .. }))
                .unwrap_or(mover)
        };
        let attempts: Vec<(Option<Rc<Node>>, MoveId, Option<MoveId>)> = match assault.context {
            Context::Start => vec![(None, mover, None)],
            Context::Step => {
                let suited = self.novel.iter().rev().take(STATES_SEEN).filter(|node| (assault.suits)(&node.sample));
                suited.take(STATES_TRIED).map(|node| (Some(node.clone()), twin(), None)).collect()
            }
            Context::CallBack { .. } if matches!(assault.place, Place::Head { .. }) => Vec::new(),
            Context::CallBack { .. } => self
                .yielding
                .choose_multiple(&mut self.random, STATES_TRIED)
                .map(|(node, id)| (Some(node.clone()), *id, Some(twin())))
                .collect(),
        };
        attempts
            .into_iter()
            .find_map(|(from, id, nested)| self.assault_from(assault, from.as_ref(), id, nested))
            .unwrap_or_default()
    }

    fn assault_from(
        &mut self,
        assault: &Assault,
        from: Option<&Rc<Node<'a>>>,
        id: MoveId,
        nested: Option<MoveId>,
    ) -> Option<Vec<Exhibit<'a>>> {
        let (terms, (runner, results)) = (self.ground.terms, self.run(from, id, nested));
        let (guess, mut tries) = (self.guess(&runner, from.map(|node| &node.sample)), 0..2 * OUTCOMES_TRIED);
        for outcome in results.outcomes {
            let after = Frame::new(self.ground)
                .with_store(START, outcome.store.clone())
                .with_values(runner.rigid.iter().map(|(&name, &value)| (name, value)));
            let frames =
                outcome.trail.visits().chain([(Place::Between, &after)]).filter(|&(place, _)| assault.place.covers(place));
            // The keys stand for themselves, and aren't the run's to rename.
            let own = |frame: &Frame<'a>| frame.with_values(assault.keys.iter().map(|&key| (key, key)));
            let breaks =
                terms.both(outcome.condition, terms.any(frames.map(|(_, frame)| terms.not(own(frame).term(assault.lemma)))));
            let Some(model) = (breaks != Term::FALSE && tries.next().is_some()).then(|| self.solve(breaks, &guess)).flatten()
            else {
                continue;
            };
            let keys = vec![assault.keys.iter().map(|&key| model.value(terms, key)).collect::<Vec<U256>>()];
            let visits = outcome.trail.visits().filter(|&(place, _)| assault.place.covers(place)).take(EXHIBITS_PER_PLACE);
            let mut found: Vec<Exhibit> = visits
                .map(|(place, frame)| Exhibit { place, frame: frame.clone(), model: model.clone(), keys: keys.clone() })
                .collect();
            let is_replayable = (if from.is_some() { &self.ground.system.moves } else { &self.ground.system.starts })[id].purpose
                != Purpose::Proof;
            if is_replayable {
                let node = self.accept(from, outcome, model, true);
                let between = self.exhibit(&node.sample);
                found.push(Exhibit { keys: [keys, between.keys.clone()].concat(), ..between });
            }
            self.exhibits.extend(found.iter().cloned());
            return Some(found);
        }
        None
    }

    fn run(&mut self, from: Option<&Rc<Node<'a>>>, id: MoveId, nested: Option<MoveId>) -> (Runner<'a>, Results<'a>) {
        let (mut runner, mut results) = (self.runner.clone(), Results::default());
        runner.nested = nested.into_iter().collect();
        runner.rigid = from.map(|node| node.sample.rigid.clone()).unwrap_or_default();
        runner.names.runs.set(0);
        runner.names.given.borrow_mut().clear();
        match from {
            Some(node) => runner.step([id], &node.sample.store, &mut results),
            None => runner.start(id, &mut results),
        }
        (runner, results)
    }

    /// Goes on until the budget has spent `limit`.
    pub fn walk(&mut self, limit: u64, listener: &mut dyn Listener) {
        let moves: Vec<MoveId> = REACH.moves(&self.ground.system.moves).collect();
        let goes_on = |listener: &dyn Listener| {
            self.solver.budget.spent() < limit && self.solver.budget.check().is_ok() && !listener.is_done()
        };
        while goes_on(listener) {
            self.rounds += 1;
            self.solver.budget.spend(1000);
            if self.novel.is_empty() || moves.is_empty() || self.rounds.is_multiple_of(8) {
                let starts: Vec<MoveId> = REACH.moves(&self.ground.system.starts).collect();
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
        from.is_none_or(|node| node.sample.depth < DEEPEST).then_some(())?;
        let called_back = self.runner.nested.choose(&mut self.random).copied().filter(|_| self.random.random_ratio(1, 2));
        let (terms, (runner, mut results)) = (self.ground.terms, self.run(from, id, called_back));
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
        Some(self.accept(from, outcome, model, false))
    }

    fn accept(&mut self, from: Option<&Rc<Node<'a>>>, outcome: Outcome<'a>, model: Model, is_wanted: bool) -> Rc<Node<'a>> {
        let (terms, system, depth) = (self.ground.terms, self.ground.system, from.map_or(0, |node| node.sample.depth + 1));
        let settled =
            || Rc::new(system.rigid.iter().map(|&variable| (variable, terms.constant(model.value(terms, variable)))).collect());
        let rigid = from.map_or_else(settled, |node| node.sample.rigid.clone());
        let sample = Sample { store: outcome.store.evaluate(terms, &model), rigid, depth };
        let is_novel = self.is_novel(outcome.end, &sample.store) || depth == 0 || is_wanted;
        for (place, frame) in outcome.trail.visits() {
            let count = self.shown.entry(place).or_default();
            *count += 1;
            // Early runs are much alike, so later ones keep a chance.
            if *count <= EXHIBITS_PER_PLACE || is_novel && self.random.random_range(0..*count) < EXHIBITS_PER_PLACE / 2 {
                self.exhibits.push(Exhibit {
                    place,
                    frame: frame.clone(),
                    model: model.clone(),
                    keys: self.exhibit(&sample).keys,
                });
                self.yielding
                    .extend(from.filter(|_| matches!(place, Place::During(_))).map(|node| (node.clone(), outcome.trail.mover)));
            }
        }
        let node = Rc::new(Node { sample, trail: outcome.trail, model, parent: from.cloned() });
        if is_novel {
            self.novel.push(node.clone());
            self.frontier.push_back(node.clone());
        }
        node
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
