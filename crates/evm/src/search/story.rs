//! A symbolic sequence of transactions, and what is required of it.

use super::transaction::{Choice, Inputs, State, Transaction};
use super::{Conduct, Opening, Senders, Stage};
use crate::cast;
use crate::machine::{Cell, Event, Meaning, Space};
use crate::summary::{Path, writes};
use alloy_primitives::{Address, U256};
use indenture_solver::Model;
use indenture_term::{Range, Term};
use revm::primitives::hardfork::SpecId;
use std::rc::Rc;

/// Between two transactions.
pub const LONGEST_WAIT_YEARS: u64 = 10;
const SECONDS_PER_YEAR: u64 = 365 * 86_400;
const SECONDS_PER_BLOCK: u64 = 12;

pub type Tx<'a> = Rc<Transaction<'a>>;
pub(super) type Route = Vec<Option<usize>>;

#[derive(Clone)]
pub(super) enum Scene<'a> {
    /// Left out of the trace if it reverts.
    Optional(Tx<'a>),
    Sent(Tx<'a>),
    Interrupted(Rc<Interruption<'a>>),
    Forced {
        sender: Address,
        target: Address,
        amount: Term,
        inputs: Rc<Inputs>,
    },
}

/// A transaction during which the attacker calls back.
pub(super) struct Interruption<'a> {
    pub outer: Tx<'a>,
    pub inner: Tx<'a>,
    pub entry: usize,
    pub path: Rc<Path>,
    /// Which of the path's outside calls is answered with the callback.
    pub call: usize,
}

#[derive(Clone)]
pub struct Story<'a> {
    pub stage: &'a Stage<'a>,
    pub state: State<'a>,
    pub(super) scenes: Vec<Scene<'a>>,
    pub(super) required: Vec<Term>,
    /// Met where they can be, to make the trace tell more.
    pub(super) preferred: Vec<Term>,
    /// Which function each arbitrary transaction calls.
    pub(super) selectors: Vec<Term>,
    timestamp: Term,
    number: Term,
    fork: SpecId,
}

impl<'a> Story<'a> {
    pub(super) fn new(stage: &'a Stage<'a>, fork: SpecId, from_anywhere: bool, typical: bool) -> Self {
        let (terms, genesis, template) = (stage.terms, &stage.system.genesis, &stage.system.template);
        let mut required = genesis.conditions.clone();
        required
            .extend(genesis.typical.iter().filter(|_| typical).map(|&(number, value)| terms.eq(number, terms.constant(value))));
        // Far enough for any number of waits, and short of the end of the range.
        let later =
            |first: Term, clock: Term| terms.add(first, terms.variable(Range::up_to(terms.range(clock).high >> 1), U256::ZERO));
        let (state, timestamp, number) = match from_anywhere {
            true => (
                State::Any,
                later(genesis.block.timestamp, template.block.timestamp),
                later(genesis.block.number, template.block.number),
            ),
            false => (State::First, genesis.block.timestamp, genesis.block.number),
        };
        Self { stage, state, scenes: Vec::new(), required, preferred: Vec::new(), selectors: Vec::new(), timestamp, number, fork }
    }

    /// `None` if the condition is plainly false.
    #[must_use]
    #[track_caller]
    pub fn require(&mut self, condition: Term) -> Option<()> {
        tracing::trace!("{} requires {}", std::panic::Location::caller(), self.stage.terms.show(condition, 4));
        self.required.push(condition);
        (condition != Term::FALSE).then_some(())
    }

    pub fn prefer(&mut self, condition: Term) {
        self.preferred.push(condition);
    }

    pub fn read(&self, cell: Cell) -> Term {
        self.state.read(self.stage, cell)
    }

    /// Lets any time pass, and returns how much. None at all means the same block.
    pub fn wait(&mut self) -> Term {
        let (terms, longest) = (self.stage.terms, U256::from(LONGEST_WAIT_YEARS * SECONDS_PER_YEAR));
        let seconds = terms.variable(Range::up_to(longest), U256::from(SECONDS_PER_BLOCK));
        let blocks = terms.variable(Range::new(U256::ONE, longest), U256::ONE);
        self.timestamp = terms.add(self.timestamp, seconds);
        self.number = terms.add(self.number, terms.ite(seconds, blocks, Term::ZERO));
        seconds
    }

    /// New inputs, in the current block.
    pub fn inputs(&self, conduct: Conduct) -> Rc<Inputs> {
        let (stage, terms, template) = (self.stage, self.stage.terms, &self.stage.system.template);
        let flag = || terms.variable(Range::BOOL, U256::ZERO);
        let senders = stage.senders(conduct.senders);
        let is_honest = !senders.iter().any(|sender| cast::HOSTILE.contains(sender));
        let accounts = senders.into_iter().map(|sender| stage.address(sender));
        let sender = accounts.reduce(|earlier, next| terms.ite(flag(), next, earlier)).unwrap_or(Term::ZERO);
        // Before EIP-7702 an account with code needs another to start its transactions.
        let has_code = stage.has_code(stage.address(cast::ATTACKER));
        let indirect = if self.fork.is_enabled_in(SpecId::PRAGUE) { terms.both(flag(), has_code) } else { has_code };
        let origin = terms.ite(
            terms.both(terms.eq(sender, stage.address(cast::ATTACKER)), indirect),
            stage.address(cast::ACCOMPLICE),
            sender,
        );
        Inputs::new(
            is_honest.then_some(conduct.trust),
            [
                (template.caller, sender),
                (template.origin, origin),
                (template.block.timestamp, self.timestamp),
                (template.block.number, self.number),
            ],
        )
    }

    /// A transaction on the current state that isn't yet part of the story.
    pub fn draft(&self, conduct: Conduct, entry: usize) -> Tx<'a> {
        Transaction::new(self.stage, self.state.clone(), self.inputs(conduct), Choice::Entry(entry), conduct, false)
    }

    /// The same, to any entry.
    pub fn draft_any(&self, conduct: Conduct) -> Tx<'a> {
        let chosen = self.stage.terms.variable(Range::up_to(U256::from(self.stage.system.entries.len())), U256::ZERO);
        Transaction::new(self.stage, self.state.clone(), self.inputs(conduct), Choice::Any(chosen), conduct, false)
    }

    /// Adds a transaction that was drafted on the current state.
    pub fn add(&mut self, transaction: Tx<'a>) -> Tx<'a> {
        self.state = transaction.after();
        self.scenes.push(Scene::Sent(transaction.clone()));
        transaction
    }

    /// Waits, and sends a transaction to the entry.
    pub fn send(&mut self, conduct: Conduct, entry: usize) -> Tx<'a> {
        self.wait();
        self.add(self.draft(conduct, entry))
    }

    /// Waits, and lets anything or nothing happen. The honest and the attacker get inputs of their own, so that
    /// what only one of them can do is plain from the terms.
    pub(super) fn let_anything_happen(&mut self, conduct: Conduct) {
        let (terms, entries) = (self.stage.terms, self.stage.system.entries.len());
        self.wait();
        let chosen = terms.variable(Range::up_to(U256::from(2 * entries)), U256::from(2 * entries));
        let sides = if conduct.senders == Senders::Anyone {
            vec![conduct.by(Senders::Honest), conduct.by_attacker()]
        } else {
            vec![conduct]
        };
        let before = self.state.clone();
        if let Some(&previous) = self.selectors.last().filter(|_| conduct.honest_first) {
            let is_honest = |chosen: Term| terms.lt(chosen, terms.number(entries));
            self.required.push(terms.implies(is_honest(chosen), is_honest(previous)));
        }
        self.selectors.push(chosen);
        for (side, conduct) in sides.into_iter().enumerate() {
            let choice = Choice::Any(terms.sub(chosen, terms.number(side * entries)));
            let transaction = Transaction::new(self.stage, before.clone(), self.inputs(conduct), choice, conduct, false);
            transaction.otherwise.get_or_init(|| self.state.clone());
            self.state = transaction.after();
            self.scenes.push(Scene::Optional(transaction));
        }
    }

    /// Whether simplifying alone shows that the requirements can't be met.
    pub(super) fn is_refuted(&self) -> bool {
        let last = self.scenes.iter().rev().find_map(|scene| if let Scene::Sent(last) = scene { Some(last) } else { None });
        let splits = last.and_then(|last| Some(last.names_attacker(last.entry()?))).unwrap_or_default();
        !splits.is_empty() && self.stage.solver.refutes(&self.required, &splits)
    }

    /// The goal's own transactions.
    fn own(&self) -> impl Iterator<Item = &Tx<'a>> {
        self.scenes.iter().filter_map(|scene| match scene {
            Scene::Sent(transaction) => Some(transaction),
            Scene::Interrupted(interruption) => Some(&interruption.inner),
            Scene::Optional(_) | Scene::Forced { .. } => None,
        })
    }

    /// The path that each of the goal's own transactions takes, if it takes one.
    pub(super) fn route(&self, model: &Model) -> Route {
        let taken = |transaction: &Tx| {
            let mut paths = self.stage.system.entries[transaction.entry()?].paths.clone();
            paths.find(|&path| model.holds(self.stage.terms, transaction.takes(path)))
        };
        self.own().map(taken).collect()
    }

    /// Whether one of the goal's own transactions takes another path.
    pub(super) fn leaves(&self, route: &Route) -> Term {
        let terms = self.stage.terms;
        terms.any(self.own().zip(route).filter_map(|(transaction, &path)| Some(terms.not(transaction.takes(path?)))))
    }

    /// Whether the first arbitrary transaction is an honest one.
    pub fn opens_honestly(&self) -> Term {
        let (terms, entries) = (self.stage.terms, self.stage.system.entries.len());
        self.selectors.first().map_or(Term::FALSE, |&chosen| terms.lt(chosen, terms.number(entries)))
    }

    /// Whether the attacker has sent none of the arbitrary transactions.
    pub fn attacker_is_new(&self) -> Term {
        let (terms, entries) = (self.stage.terms, self.stage.system.entries.len());
        terms.all(
            self.selectors.iter().map(|&chosen| {
                terms.either(terms.lt(chosen, terms.number(entries)), terms.eq(chosen, terms.number(2 * entries)))
            }),
        )
    }

    /// Gives the contract any amount of other people's ether, and returns the amount.
    pub fn endow(&mut self, target: Address) -> Term {
        self.force(cast::USER, target)
    }

    pub fn force(&mut self, sender: Address, target: Address) -> Term {
        let terms = self.stage.terms;
        let amount = terms.variable(Range::up_to(cast::LARGEST_VALUE), cast::ETHER * U256::from(10));
        let cell = Cell::account(Space::Ether, self.stage.address(target));
        self.state = self.state.with(vec![(cell, terms.add(self.read(cell), amount))]);
        self.scenes.push(Scene::Forced { sender, target, amount, inputs: self.inputs(Conduct::STRICT) });
        amount
    }

    /// Waits, and sends a transaction down the opening's path. Its outside call reaches the attacker, who calls
    /// `inner_entry`. Returns the outer and the inner call.
    pub fn interrupt(&mut self, conduct: Conduct, opening: &Opening, inner_entry: usize) -> Option<(Tx<'a>, Tx<'a>)> {
        let (stage, terms, &Opening { entry, ref path, call, event: split, .. }) = (self.stage, self.stage.terms, opening);
        self.wait();
        let outer = self.draft(conduct, entry);

        let written = |events: &[Event]| writes(events).map(|write| (outer.cell(write.cell), outer.term(write.value))).collect();
        let callee = outer.term(path.calls().nth(call)?.callee);
        let reaches_attacker = Some(terms.eq(callee, stage.address(cast::ATTACKER))).filter(|&reaches| reaches != Term::FALSE)?;

        let is_shared = |meaning: &Meaning| {
            matches!(meaning, Meaning::Origin | Meaning::Coinbase | Meaning::Randomness | Meaning::GasLimit | Meaning::BaseFee)
        };
        let mut shared: Vec<Term> =
            stage.system.meanings.iter().filter(|(_, meaning)| is_shared(meaning)).map(|(&variable, _)| variable).collect();
        shared.sort_unstable();
        let inputs = self
            .inputs(conduct.by(Senders::Hostile))
            .changed(shared.into_iter().map(|variable| (variable, outer.term(variable))));
        let during = self.state.with(written(&path.events[..split]));
        let inner = Transaction::new(stage, during, inputs, Choice::Entry(inner_entry), conduct.by(Senders::Hostile), true);
        outer.resumed.set(inner.after()).ok()?;

        let accepted = outer.term(path.calls().nth(call)?.succeeded);
        self.required.extend([reaches_attacker, accepted, stage.has_code(callee), stage.has_code(inner.sender())]);
        let conditions = path.conditions().chain(std::iter::once_with(|| stage.admits(conduct, entry, path)));
        self.require(terms.all(conditions.map(|condition| outer.term(condition))))?;
        self.state = inner.after().with(written(&path.events[split..]));
        self.scenes.push(Scene::Interrupted(Rc::new(Interruption {
            outer: outer.clone(),
            inner: inner.clone(),
            entry,
            path: path.clone(),
            call,
        })));
        Some((outer, inner))
    }
}
