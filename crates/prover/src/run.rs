//! Runs moves forwards from a given state, with loops unrolled and a few calls back, to find counterexamples.

use crate::frame::Frame;
use crate::store::{Ground, Store};
use crate::system::{Block, Change, EARLIER, END, End, GoalId, Loop, Move, MoveId, Purpose, START, Statement};
use crate::trace::{Choice, Marked, Place, Trail};
use indenture_solver::Budget;
use indenture_term::{Range, Term, U256, recurse};
use rustc_hash::FxHashMap;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

/// Of a loop that nothing symbolic decides.
const MOST_TURNS: usize = 2000;
const WORK_PER_STATEMENT: u64 = 40;

/// How far a run goes.
#[derive(Clone, Copy, Debug)]
pub struct Reach {
    /// Of a loop, counting those that add a condition.
    pub turns: usize,
    /// One after another, during each call out.
    pub callbacks: usize,
    /// Of calls back within calls back.
    pub nesting: usize,
    /// Through one move.
    pub paths: usize,
    /// Variables that have a usual value may take any, and the moves that serve proofs are taken too.
    pub exotic: bool,
}

pub(crate) struct Outcome<'a> {
    pub condition: Term,
    pub store: Store,
    pub trail: Trail<'a>,
    /// Tells the move's ends apart.
    pub end: *const Block,
}

pub(crate) struct Failure<'a> {
    pub goal: GoalId,
    pub condition: Term,
    pub trail: Trail<'a>,
}

#[derive(Default)]
pub(crate) struct Results<'a> {
    pub outcomes: Vec<Outcome<'a>>,
    pub failures: Vec<Failure<'a>>,
    /// Some paths within the reach were left out.
    pub is_partial: bool,
    ends: usize,
}

/// Gives each run of a move variables of its own. The first run keeps the move's.
#[derive(Default)]
pub(crate) struct Names {
    pub runs: Cell<u32>,
    made: RefCell<FxHashMap<(u32, Term), Term>>,
    /// Each variable handed out, with the one that it stands for.
    pub given: RefCell<Vec<(Term, Term)>>,
}

pub(crate) type Values = Rc<FxHashMap<Term, Term>>;
type Seen = Rc<RefCell<FxHashMap<Term, Term>>>;

#[derive(Clone)]
pub(crate) struct Runner<'a> {
    pub ground: Ground<'a>,
    pub budget: &'a Budget,
    pub reach: Reach,
    pub names: Rc<Names>,
    /// Of rigid variables, where they are settled.
    pub rigid: Values,
    /// The moves that may be called back.
    pub nested: Vec<MoveId>,
}

#[derive(Clone)]
struct Way<'a> {
    frame: Frame<'a>,
    seen: Seen,
    condition: Term,
    trail: Trail<'a>,
    loops: Vec<Turn<'a>>,
    depth: usize,
    is_start: bool,
}

#[derive(Clone)]
struct Turn<'a> {
    repeated: &'a Loop,
    seen: Rc<FxHashMap<Term, Term>>,
    condition: Term,
    all: usize,
    symbolic: usize,
}

impl Reach {
    pub(crate) fn moves(self, moves: &[Move]) -> impl Iterator<Item = MoveId> {
        (0..moves.len()).filter(move |&id| self.exotic || moves[id].purpose != Purpose::Proof)
    }
}

impl<'a> Runner<'a> {
    pub fn new(ground: Ground<'a>, budget: &'a Budget, reach: Reach) -> Self {
        let nested =
            Reach { exotic: false, ..reach }.moves(&ground.system.moves).filter(|&id| ground.system.moves[id].nests).collect();
        Self { ground, budget, reach, names: Rc::default(), rigid: Rc::default(), nested }
    }

    pub fn start(&self, id: MoveId, results: &mut Results<'a>) {
        let (frame, seen) = self.scope(Frame::new(self.ground), FxHashMap::default());
        self.begin(&self.ground.system.starts[id], id, (frame, seen), Store::zero(self.ground), Term::TRUE, 0, results);
    }

    /// The moves share their variables, since only one of them is taken.
    pub fn step(&self, ids: impl IntoIterator<Item = MoveId>, store: &Store, results: &mut Results<'a>) {
        let scope = self.scope(Frame::new(self.ground), FxHashMap::default());
        let (store, conditions) = store.opened(self.ground, |input| scope.0.term(input));
        for id in ids {
            self.begin(
                &self.ground.system.moves[id],
                id,
                scope.clone(),
                store.clone(),
                self.ground.terms.all(conditions.clone()),
                0,
                results,
            );
        }
    }

    /// Merges outcomes into one state, which is `otherwise` if none is chosen. Also returns what the choice requires.
    pub fn merge(&self, otherwise: &Store, outcomes: Vec<Outcome<'a>>) -> (Store, Term, Choice<'a>) {
        let terms = self.ground.terms;
        let selector = terms.variable(Range::up_to(U256::from(outcomes.len())), U256::from(outcomes.len()));
        let chosen =
            |(index, outcome): (usize, &Outcome)| terms.implies(terms.eq(selector, terms.number(index)), outcome.condition);
        let required = terms.all(outcomes.iter().enumerate().map(chosen));
        let store = otherwise.or_one_of(self.ground, selector, outcomes.iter().map(|outcome| &outcome.store));
        (store, required, Choice { selector, trails: outcomes.into_iter().map(|outcome| outcome.trail).collect() })
    }

    fn scope(&self, frame: Frame<'a>, seen: FxHashMap<Term, Term>) -> (Frame<'a>, Seen) {
        let (seen, run) = (Rc::new(RefCell::new(seen)), self.names.runs.replace(self.names.runs.get() + 1));
        let (Ground { terms, system }, names, rigid, exotic) =
            (self.ground, self.names.clone(), self.rigid.clone(), self.reach.exotic);
        let shared = seen.clone();
        let rename = move |variable: Term| {
            let variable = system.usual.get(&variable).copied().filter(|_| !exotic).unwrap_or(variable);
            if terms.value(variable).is_some() || system.rigid.contains(&variable) {
                return rigid.get(&variable).copied().unwrap_or(variable);
            }
            *shared.borrow_mut().entry(variable).or_insert_with(|| {
                if system.tags.contains(&variable) {
                    return terms.number((run as usize) << 32 | variable.index());
                }
                let fresh = || if run == 0 { variable } else { terms.variable(terms.range(variable), terms.preferred(variable)) };
                let made = *names.made.borrow_mut().entry((run, variable)).or_insert_with(fresh);
                names.given.borrow_mut().push((made, variable));
                made
            })
        };
        (frame.with_renaming(Rc::new(rename)), seen)
    }

    #[expect(clippy::too_many_arguments, reason = "they are the fields of a way")]
    fn begin(
        &self,
        mover: &'a Move,
        id: MoveId,
        (frame, seen): (Frame<'a>, Seen),
        store: Store,
        condition: Term,
        depth: usize,
        results: &mut Results<'a>,
    ) {
        let frame = frame.with_store(START, store);
        frame.terms(&mover.inputs);
        let is_start = self.ground.system.starts.iter().any(|start| std::ptr::eq(start, mover));
        let opening = (if depth == 0 { &mover.opening } else { &mover.called_back })
            .iter()
            .filter(|_| !is_start)
            .map(|&holds| frame.term(holds));
        let condition = self.ground.terms.all([condition].into_iter().chain(opening));
        results.ends = 0;
        self.run(&mover.body, Way { frame, seen, condition, trail: Trail::new(id), loops: Vec::new(), depth, is_start }, results);
    }

    fn run(&self, block: &'a Block, mut way: Way<'a>, results: &mut Results<'a>) {
        if results.ends >= self.reach.paths || self.budget.check().is_err() {
            results.is_partial = true;
            return;
        }
        if !block.statements.iter().all(|statement| self.execute(statement, &mut way, results)) {
            return;
        }
        match &block.end {
            End::Fork(sides) => {
                // Leaving a loop comes before going round again, so that short paths are the ones kept.
                let (last, first): (Vec<_>, Vec<_>) = sides.iter().partition(|side| !way.loops.is_empty() && repeats(side));
                first.into_iter().chain(last).for_each(|side| recurse(|| self.run(side, way.clone(), results)));
            }
            End::Finish { change, closing } => {
                let mut after = change.as_ref().map(|change| way.frame.changed(change));
                if way.depth == 0 {
                    way.frame = way.frame.with_store(END, after.clone().unwrap_or_else(|| way.frame.store(START)));
                    if !closing.statements.iter().all(|statement| self.execute(statement, &mut way, results)) {
                        return;
                    }
                    after = after.map(|after| way.frame.written(after, &closing.writes));
                }
                results.ends += usize::from(after.is_some() || !way.loops.is_empty());
                results.outcomes.extend(after.map(|store| Outcome {
                    condition: way.condition,
                    store,
                    trail: way.trail,
                    end: block,
                }));
            }
            End::Loop(repeated) => {
                let first: Vec<Term> = repeated.variables.iter().map(|&(_, first)| way.frame.term(first)).collect();
                let store = repeated.state.as_ref().map(|(_, change)| way.frame.changed(change));
                let seen = Rc::new(way.seen.borrow().clone());
                way.loops.push(Turn { repeated, seen, condition: way.condition, all: 0, symbolic: 0 });
                self.turn(repeated, first, store, way, results);
            }
            End::Repeat { id, values, change } => self.repeat(*id, values, change, way, results),
        }
    }

    fn repeat(&self, id: u32, values: &[Term], change: &Change, mut way: Way<'a>, results: &mut Results<'a>) {
        let (values, store) = (way.frame.terms(values), way.frame.changed(change));
        while way.loops.pop_if(|turn| turn.repeated.id != id).is_some() {}
        let Some(turn) = way.loops.last_mut() else { return };
        turn.symbolic += usize::from(std::mem::replace(&mut turn.condition, way.condition) != way.condition);
        turn.all += 1;
        results.is_partial |= turn.all > MOST_TURNS;
        if turn.symbolic <= self.reach.turns && turn.all <= MOST_TURNS {
            let repeated = turn.repeated;
            (way.frame, way.seen) = self.scope(way.frame, FxHashMap::clone(&turn.seen));
            self.turn(repeated, values, Some(store), way, results);
        }
    }

    fn turn(&self, repeated: &'a Loop, values: Vec<Term>, store: Option<Store>, mut way: Way<'a>, results: &mut Results<'a>) {
        way.frame = way.frame.with_values(repeated.variables.iter().map(|&(variable, _)| variable).zip(values));
        if let Some(((epoch, _), store)) = repeated.state.as_ref().zip(store) {
            way.frame = way.frame.with_store(*epoch, store);
        }
        way.trail.mark(Marked::Visit(
            Place::Head { is_start: way.is_start, mover: way.trail.mover, id: repeated.id },
            way.frame.clone(),
        ));
        recurse(|| self.run(&repeated.body, way, results));
    }

    /// Returns whether the way goes on.
    fn execute(&self, statement: &'a Statement, way: &mut Way<'a>, results: &mut Results<'a>) -> bool {
        let terms = self.ground.terms;
        self.budget.spend(WORK_PER_STATEMENT);
        match statement {
            &Statement::Assume(condition) | &Statement::Prefer(condition) => {
                way.condition = terms.both(way.condition, way.frame.term(condition))
            }
            Statement::Note { tag, values } => way.trail.mark(Marked::Note(*tag, values, way.frame.clone())),
            &Statement::Check { goal, holds } => {
                let condition = terms.both(way.condition, terms.not(way.frame.term(holds)));
                results.failures.extend((condition != Term::FALSE).then(|| Failure {
                    goal,
                    condition,
                    trail: way.trail.clone(),
                }));
            }
            Statement::Yield { site, change, epoch } => {
                let before = way.frame.changed(change);
                let mut store = before.clone();
                let count = if way.depth < self.reach.nesting { self.reach.callbacks } else { 0 };
                for _ in 0..if epoch.is_some() { count } else { count.min(1) } {
                    let outcomes = self.call_back(&store, way, results);
                    if epoch.is_some() {
                        let (after, required, choice) = self.merge(&store, outcomes);
                        (store, way.condition) = (after, terms.both(way.condition, required));
                        way.trail.mark(Marked::CallBack(choice));
                    }
                }
                if let &Some(epoch) = epoch {
                    way.trail.mark(Marked::Visit(
                        Place::During(Some(*site)),
                        way.frame.with_store(EARLIER, before).with_store(START, store.clone()),
                    ));
                    way.frame = way.frame.with_store(epoch, store);
                }
            }
        }
        way.condition != Term::FALSE
    }

    fn call_back(&self, store: &Store, way: &Way<'a>, results: &mut Results<'a>) -> Vec<Outcome<'a>> {
        let (scope, mut inner) = (self.scope(Frame::new(self.ground), FxHashMap::default()), Results::default());
        for &id in &self.nested {
            self.begin(&self.ground.system.moves[id], id, scope.clone(), store.clone(), Term::TRUE, way.depth + 1, &mut inner);
        }
        for Failure { goal, condition, trail: nested } in inner.failures {
            let mut trail = way.trail.clone();
            trail.mark(Marked::CallBack(Choice { selector: Term::ZERO, trails: vec![nested] }));
            results.failures.push(Failure { goal, condition: self.ground.terms.both(way.condition, condition), trail });
        }
        results.is_partial |= inner.is_partial;
        inner.outcomes
    }
}

fn repeats(block: &Block) -> bool {
    match &block.end {
        End::Repeat { .. } => true,
        End::Fork(sides) => sides.iter().any(|side| recurse(|| repeats(side))),
        End::Finish { .. } | End::Loop(_) => false,
    }
}
