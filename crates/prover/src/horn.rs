//! A system as Horn clauses. A proof gives each relation lemmas that make every clause true.
//!
//! There is a relation for the states between steps, one for the pairs of states that a call out may span, and one for
//! the head of each loop on each path.

use crate::frame::Frame;
use crate::store::{Ground, Store};
use crate::system::{
    Block, Change, Closing, ComponentId, EARLIER, END, End, Epoch, GoalId, Loop, Move, MoveId, Purpose, Role, START, Statement,
    read_by,
};
use crate::trace::Place;
use indenture_term::{Op, Range, Term, U256, recurse};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

pub(crate) type RelationId = usize;
/// The states between steps.
pub(crate) const REACHED: RelationId = 0;
/// How many keys a lemma can quantify over.
pub(crate) const KEYS: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Between,
    During,
    Head,
}

#[derive(Clone)]
pub(crate) struct Relation {
    /// Unique, and the same from run to run.
    pub name: String,
    pub kind: Kind,
    /// Where a concrete run shows members of it.
    pub place: Option<Place>,
    /// The state, and the one at the call out or before the loop, as lemmas read them.
    pub current: Store,
    pub earlier: Option<Store>,
    pub variables: Vec<Term>,
    /// What lemmas may mention, besides rigid variables and keys. Anything else may differ from clause to clause.
    symbols: FxHashSet<Term>,
    functions: FxHashSet<Op>,
    epochs: Vec<Epoch>,
}

#[derive(Clone)]
pub(crate) struct Atom<'a> {
    pub relation: RelationId,
    pub frame: Frame<'a>,
}

#[derive(Clone)]
pub(crate) enum Head<'a> {
    Atom(Atom<'a>),
    Goal { goal: GoalId, holds: Term },
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Context {
    Start,
    Step,
    CallBack { relation: RelationId, frozen: bool },
}

#[derive(Clone)]
pub(crate) struct Clause<'a> {
    pub context: Context,
    pub mover: MoveId,
    pub body: Vec<Atom<'a>>,
    pub guards: Vec<Term>,
    /// The checks that were made on the way.
    pub checks: Vec<(GoalId, Term)>,
    pub head: Head<'a>,
}

pub(crate) struct Horn<'a> {
    pub ground: Ground<'a>,
    pub relations: Vec<Relation>,
    pub clauses: Vec<Clause<'a>>,
    /// A lemma holds for all values of these.
    pub keys: [Term; KEYS],
    /// Each call out has a relation of its own.
    pub sites_apart: bool,
    /// The goals that a call back can fail.
    nested_goals: FxHashSet<GoalId>,
    /// What a call back can change.
    exposed: Vec<ComponentId>,
    sites: FxHashMap<(u32, bool), RelationId>,
    pending: Vec<Context>,
}

/// The way from the start of a move to one of its blocks.
#[derive(Clone)]
struct Way<'a> {
    context: Context,
    mover: MoveId,
    frame: Frame<'a>,
    body: Vec<Atom<'a>>,
    guards: Vec<Term>,
    checks: Vec<(GoalId, Term)>,
    /// Every term so far, for the scope of loops.
    seen: Vec<Term>,
    epochs: Vec<Epoch>,
    loops: Vec<(&'a Loop, RelationId)>,
}

impl<'a> Horn<'a> {
    pub fn new(ground: Ground<'a>, keys: [Term; KEYS], sites_apart: bool) -> Self {
        Self::of(ground, keys, sites_apart, vec![Context::Step, Context::Start])
    }

    pub fn of_starts(ground: Ground<'a>) -> Self {
        Self::of(ground, Self::fresh_keys(ground), false, vec![Context::Start])
    }

    fn of(ground: Ground<'a>, keys: [Term; KEYS], sites_apart: bool, pending: Vec<Context>) -> Self {
        let system = ground.system;
        let nesting: Vec<&Block> =
            proving(&system.moves).filter(|(_, mover)| mover.nests).flat_map(|(_, mover)| mover.body.all()).collect();
        let checks = nesting.iter().flat_map(|block| &block.statements).filter_map(|statement| match statement {
            Statement::Check { goal, .. } => Some(*goal).filter(|goal| !system.gaps.contains(goal)),
            _ => None,
        });
        let written = nesting.iter().flat_map(|block| block.own_writes()).map(|write| write.component).collect();
        let mut horn = Self {
            ground,
            relations: Vec::new(),
            clauses: Vec::new(),
            keys,
            sites_apart,
            nested_goals: checks.collect(),
            exposed: with_limbs(ground, written),
            sites: FxHashMap::default(),
            pending,
        };
        horn.add_relation("between steps".into(), Kind::Between, Store::unknown(ground, START), None, vec![START]);
        while let Some(context) = horn.pending.pop() {
            let is_step = !matches!(context, Context::CallBack { .. });
            let moves = if context == Context::Start { &system.starts } else { &system.moves };
            proving(moves)
                .filter(|(_, mover)| is_step || mover.nests)
                .for_each(|(id, mover)| horn.lower_move(context, id, mover));
        }
        horn
    }

    pub fn fresh_keys(ground: Ground) -> [Term; KEYS] {
        std::array::from_fn(|_| ground.terms.variable(Range::FULL, U256::ZERO))
    }

    /// Other clauses over other relations.
    pub fn with(&self, relations: Vec<Relation>, clauses: Vec<Clause<'a>>) -> Self {
        let (nested_goals, exposed, sites, pending) = (self.nested_goals.clone(), Vec::new(), FxHashMap::default(), Vec::new());
        Self { relations, clauses, nested_goals, exposed, sites, pending, ..*self }
    }

    /// The clauses that must hold for the goal to be proved. A frozen call back changes nothing, so a gap in one matters
    /// only to a goal that can fail there.
    pub fn targets(&self, wanted: GoalId) -> Vec<usize> {
        let matters = |clause: &Clause| {
            let Head::Goal { goal, .. } = clause.head else { return false };
            let is_frozen = matches!(clause.context, Context::CallBack { frozen: true, .. });
            goal == wanted || self.ground.system.gaps.contains(&goal) && (!is_frozen || self.nested_goals.contains(&wanted))
        };
        (0..self.clauses.len()).filter(|&index| matters(&self.clauses[index])).collect()
    }

    pub fn has_call_outs(&self) -> bool {
        !self.sites.is_empty()
    }

    pub fn is_in_scope(&self, relation: RelationId, lemma: Term) -> bool {
        let (terms, relation) = (self.ground.terms, &self.relations[relation]);
        terms.reachable([lemma], |_| true).into_iter().all(|term| match (terms.op(term), read_by(terms, term)) {
            (_, Some((_, epoch))) => relation.epochs.contains(&epoch),
            (Op::Var, _) => {
                self.keys.contains(&term) || self.ground.system.rigid.contains(&term) || relation.symbols.contains(&term)
            }
            (op @ Op::Apply { .. }, _) => relation.functions.contains(&op),
            _ => true,
        })
    }

    fn add_relation(
        &mut self,
        name: String,
        kind: Kind,
        current: Store,
        earlier: Option<Store>,
        epochs: Vec<Epoch>,
    ) -> RelationId {
        let (variables, symbols, functions) = Default::default();
        self.relations.push(Relation {
            name,
            kind,
            place: (kind == Kind::Between).then_some(Place::Between),
            current,
            earlier,
            variables,
            symbols,
            functions,
            epochs,
        });
        self.relations.len() - 1
    }

    fn lower_move(&mut self, context: Context, id: MoveId, mover: &'a Move) {
        let (ground, identity) = (self.ground, Frame::new(self.ground));
        let assumed = |relation: RelationId| vec![Atom { relation, frame: identity.clone() }];
        let ((store, guards), body) = match context {
            Context::Start => ((Store::zero(ground), Vec::new()), Vec::new()),
            Context::Step => (self.relations[REACHED].current.opened(ground, |input| input), assumed(REACHED)),
            Context::CallBack { relation, .. } => ((self.relations[relation].current.clone(), Vec::new()), assumed(relation)),
        };
        let settings = ground.system.components.iter().filter_map(|component| match component.role {
            Role::Setting { input, .. } => Some(input),
            _ => None,
        });
        let (frame, seen) = (identity.with_store(START, store), settings.chain(mover.inputs.iter().copied()).collect());
        let opening = frame.terms(match context {
            Context::Start => &[],
            Context::Step => &mover.opening,
            Context::CallBack { .. } => &mover.called_back,
        });
        let way = Way {
            context,
            mover: id,
            frame,
            body,
            guards: [guards, opening].concat(),
            checks: Vec::new(),
            seen,
            epochs: vec![START],
            loops: Vec::new(),
        };
        self.lower(&mover.body, way);
    }

    fn lower(&mut self, block: &'a Block, mut way: Way<'a>) {
        if !block.statements.iter().all(|statement| self.lower_statement(statement, &mut way)) {
            return;
        }
        match &block.end {
            End::Fork(sides) => sides.iter().for_each(|side| recurse(|| self.lower(side, way.clone()))),
            End::Finish { change, closing } => self.finish(change.as_ref(), closing, way),
            End::Loop(repeated) => self.enter(repeated, way),
            End::Repeat { id, values, change } => {
                if let Some(&(repeated, relation)) = way.loops.iter().rfind(|(repeated, _)| repeated.id == *id) {
                    self.reach_head(repeated, relation, values, change, &way);
                }
            }
        }
    }

    /// Returns whether the way goes on.
    fn lower_statement(&mut self, statement: &Statement, way: &mut Way<'a>) -> bool {
        match statement {
            Statement::Prefer(_) | Statement::Note { .. } => {}
            &Statement::Assume(condition) => {
                way.guards.push(way.frame.term(condition));
                way.seen.push(condition);
                return way.guards.last() != Some(&Term::FALSE);
            }
            &Statement::Check { goal, holds } => {
                let holds = way.frame.term(holds);
                if holds != Term::TRUE {
                    self.conclude(way, Head::Goal { goal, holds });
                    way.checks.push((goal, holds));
                }
            }
            Statement::Yield { site, change, epoch } => {
                let is_frozen = matches!(way.context, Context::CallBack { frozen: true, .. });
                let is_durable = |component: ComponentId| self.ground.system.components[component].role == Role::Durable;
                if is_frozen && change.writes.iter().any(|write| is_durable(write.component)) {
                    return false;
                }
                let (before, frozen) = (way.frame.changed(change), is_frozen || epoch.is_none());
                let after =
                    epoch.filter(|_| !frozen).map_or(before.clone(), |epoch| before.forgetting(self.exposed.clone(), epoch));
                if !frozen || !self.nested_goals.is_empty() {
                    let relation = self.site(*site, frozen);
                    let spanning = Frame::new(self.ground).with_store(EARLIER, before.clone());
                    self.conclude(way, Head::Atom(Atom { relation, frame: spanning.with_store(START, before) }));
                    way.body.extend((!frozen).then(|| Atom { relation, frame: spanning.with_store(START, after.clone()) }));
                }
                if let &Some(epoch) = epoch {
                    way.frame = way.frame.with_store(epoch, after);
                    way.epochs.push(epoch);
                    way.seen.extend(terms_of(change));
                }
            }
        }
        true
    }

    fn site(&mut self, site: u32, frozen: bool) -> RelationId {
        let key = (if self.sites_apart { site } else { 0 }, frozen);
        if let Some(&relation) = self.sites.get(&key) {
            return relation;
        }
        let place = if self.sites_apart { format!("call out {site}") } else { "a call out".into() };
        let name = format!("during {place}{}", if frozen { " that can't write" } else { "" });
        let current = Store::unknown(self.ground, START);
        let earlier = (!frozen).then(|| current.forgetting(self.exposed.clone(), EARLIER));
        let relation = self.add_relation(name, Kind::During, current, earlier, vec![START, EARLIER]);
        self.relations[relation].place = (!frozen).then_some(Place::During(self.sites_apart.then_some(site)));
        self.sites.insert(key, relation);
        self.pending.push(Context::CallBack { relation, frozen });
        relation
    }

    fn finish(&mut self, change: Option<&Change>, closing: &Closing, mut way: Way<'a>) {
        let (after, identity) = (change.map(|change| way.frame.changed(change)), Frame::new(self.ground));
        if let Context::CallBack { relation, frozen } = way.context {
            if let Some(after) = after.filter(|_| !frozen) {
                self.conclude(&way, Head::Atom(Atom { relation, frame: identity.with_store(START, after) }));
            }
            return;
        }
        way.frame = way.frame.with_store(END, after.clone().unwrap_or_else(|| way.frame.store(START)));
        if closing.statements.iter().all(|statement| self.lower_statement(statement, &mut way))
            && let Some(after) = after
        {
            let frame = identity.with_store(START, way.frame.written(after, &closing.writes));
            self.conclude(&way, Head::Atom(Atom { relation: REACHED, frame }));
        }
    }

    fn enter(&mut self, repeated: &'a Loop, mut way: Way<'a>) {
        let (ground, unchanged) = (self.ground, Change::default());
        let (variables, first): (Vec<Term>, Vec<Term>) = repeated.variables.iter().copied().unzip();
        let change = repeated.state.as_ref().map_or(&unchanged, |(_, change)| change);
        let before = way.frame.changed(change);
        let mut changing = BTreeSet::new();
        self.changes_on_a_turn(&repeated.body, repeated.id, &mut changing);
        let at_head = repeated.state.as_ref().map(|&(epoch, _)| (epoch, before.forgetting(with_limbs(ground, changing), epoch)));
        way.seen.extend(variables.iter().chain(&first).copied().chain(terms_of(change)));
        way.epochs.extend(at_head.as_ref().map(|(epoch, _)| *epoch));

        let (moves, context) = match way.context {
            Context::Start => (&ground.system.starts, String::new()),
            Context::Step => (&ground.system.moves, String::new()),
            Context::CallBack { relation, .. } => (&ground.system.moves, format!(", {}", self.relations[relation].name)),
        };
        let name = format!("in loop {} of {}{context}", repeated.id + 1, moves[way.mover].name);
        let current = at_head.as_ref().map_or(before.clone(), |(_, store)| store.clone());
        let relation = self.add_relation(name, Kind::Head, current, at_head.is_some().then_some(before), way.epochs.clone());
        let added = &mut self.relations[relation];
        added.variables = variables;
        added.place = Some(Place::Head { is_start: way.context == Context::Start, mover: way.mover, id: repeated.id });
        added.symbols = ground.terms.reachable(way.seen.iter().copied(), |_| true).into_iter().collect();
        added.functions = added.symbols.iter().map(|&term| ground.terms.op(term)).collect();

        self.reach_head(repeated, relation, &first, change, &way);
        way.body.push(Atom { relation, frame: Frame::new(ground) });
        way.loops.push((repeated, relation));
        if let Some((epoch, store)) = at_head {
            way.frame = way.frame.with_store(epoch, store);
        }
        recurse(|| self.lower(&repeated.body, way));
    }

    fn reach_head(&mut self, repeated: &Loop, relation: RelationId, values: &[Term], change: &Change, way: &Way<'a>) {
        let variables = repeated.variables.iter().map(|&(variable, _)| variable);
        let mut frame = Frame::new(self.ground).with_values(variables.zip(way.frame.terms(values)));
        if let Some((epoch, _)) = repeated.state {
            frame = frame.with_store(epoch, way.frame.changed(change));
        }
        self.conclude(way, Head::Atom(Atom { relation, frame }));
    }

    /// Returns whether the block can lead round the loop.
    fn changes_on_a_turn(&self, block: &Block, wanted: u32, changing: &mut BTreeSet<ComponentId>) -> bool {
        let mut repeats = matches!(block.end, End::Repeat { id, .. } if id == wanted);
        for child in block.children() {
            repeats |= recurse(|| self.changes_on_a_turn(child, wanted, changing));
        }
        if repeats {
            changing.extend(block.own_writes().map(|write| write.component));
            changing.extend(self.exposed.iter().filter(|_| block.yields()));
            if let End::Loop(inner) = &block.end {
                self.changes_on_a_turn(&inner.body, inner.id, changing);
            }
        }
        repeats
    }

    fn conclude(&mut self, way: &Way<'a>, head: Head<'a>) {
        let (body, guards, checks) = (way.body.clone(), way.guards.clone(), way.checks.clone());
        self.clauses.push(Clause { context: way.context, mover: way.mover, body, guards, checks, head });
    }
}

impl Clause<'_> {
    pub fn concludes(&self, relation: RelationId) -> bool {
        matches!(&self.head, Head::Atom(atom) if atom.relation == relation)
    }
}

fn proving(moves: &[Move]) -> impl Iterator<Item = (MoveId, &Move)> {
    moves.iter().enumerate().filter(|(_, mover)| mover.purpose != Purpose::Search)
}

fn terms_of(change: &Change) -> impl Iterator<Item = Term> {
    change.writes.iter().flat_map(|write| write.keys.iter().copied().chain([write.value]))
}

fn with_limbs(ground: Ground, components: BTreeSet<ComponentId>) -> Vec<ComponentId> {
    let totals = ground.system.totals.iter().filter(|total| components.contains(&total.of));
    totals.flat_map(|total| [total.low, total.high]).chain(components.iter().copied()).collect()
}
