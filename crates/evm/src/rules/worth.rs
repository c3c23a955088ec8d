//! What someone is worth: ether, tokens, and what the contracts' books say that they may take out.

use crate::cast;
use crate::machine::{Cell, Space, ValueKind, selectors};
use crate::replay::{Engine, Holdings};
use crate::search::{Conduct, Senders, Stage, State, Story, Tx};
use crate::summary::Path;
use alloy_primitives::{Address, U256};
use indenture_solver::Model;
use indenture_term::{Op, Term, low_mask};
use serde::{Deserialize, Serialize};

/// A number that the books keep for the sender: some bits of a cell.
#[derive(Clone, Copy, PartialEq)]
pub struct Quantity {
    pub cell: Cell,
    low: usize,
    len: usize,
}

/// A quantity in one concrete slot for each account.
#[derive(Clone, Serialize, Deserialize)]
pub struct Booked {
    contract: Address,
    slots: Vec<U256>,
    low: usize,
    len: usize,
}

impl Booked {
    pub fn value(&self, engine: &Engine) -> U256 {
        let field = |&slot: &U256| (engine.slot(self.contract, slot) >> self.low) & low_mask(self.len);
        self.slots.iter().map(field).fold(U256::ZERO, U256::saturating_add)
    }
}

/// Assets, then credits.
pub fn worth(engine: &mut Engine, accounts: &[Address], credits: &[Booked]) -> Holdings {
    let mut holdings = engine.holdings(accounts);
    holdings.0.extend(credits.iter().map(|credit| credit.value(engine)));
    holdings
}

#[derive(Default)]
pub struct Books {
    /// Those that can be spent, each with the entry in whose terms it is written.
    credits: Vec<(usize, Quantity)>,
    /// Those that only grow.
    tallies: Vec<(usize, Quantity)>,
}

impl Books {
    pub fn new(stage: &Stage) -> Self {
        let mut books = Books::default();
        for (index, path) in stage.acting_paths() {
            let entry = stage.entry_of(index);
            // What falls when its owner pays in is a debt.
            let spent = if stage.takes_payment(path) { Vec::new() } else { spent(stage, path) };
            for (found, known) in [(spent, &mut books.credits), (changed(stage, path, false), &mut books.tallies)] {
                let new: Vec<_> =
                    found.into_iter().map(|quantity| (entry, quantity)).filter(|pair| !known.contains(pair)).collect();
                known.extend(new);
            }
        }
        books
    }

    /// Those that make sense in a call to `entry`: its own, and those keyed by the sender alone.
    fn for_entry(stage: &Stage, all: &[(usize, Quantity)], entry: usize) -> Vec<Quantity> {
        let mut found = Vec::new();
        for &(own, quantity) in all {
            if !found.contains(&quantity)
                && (own == entry || !stage.mentions([quantity.cell.key], |term| stage.is_argument(term)))
            {
                found.push(quantity);
            }
        }
        found
    }

    pub fn credits(&self, stage: &Stage, entry: usize) -> Vec<Quantity> {
        Self::for_entry(stage, &self.credits, entry)
    }

    pub fn tallies(&self, stage: &Stage, entry: usize) -> Vec<Quantity> {
        Self::for_entry(stage, &self.tallies, entry)
    }
}

fn quantity(stage: &Stage, term: Term) -> Option<Quantity> {
    let (word, low, len) = match stage.terms.op(term) {
        op @ Op::Slice { low, len } => (stage.terms.unary(op, term)?, low.into(), len.into()),
        _ => (term, 0, 256),
    };
    let (cell, _) = Cell::read_by(stage.terms, word).filter(|(cell, _)| cell.space == Space::Storage)?;
    Some(Quantity { cell, low, len })
}

/// The sender's quantities that the path lowers, or that it raises.
fn changed(stage: &Stage, path: &Path, lowered: bool) -> Vec<Quantity> {
    let terms = stage.terms;
    let operands = |term: Term| match (terms.op(term), &terms.node(term).args[..]) {
        (Op::Sub | Op::Monus, &[whole, _]) if lowered => vec![whole],
        (Op::Add, &[a, b]) if lowered == terms.value(b).is_some_and(|value| value.bit(255)) => vec![a, b],
        _ => Vec::new(),
    };
    let mut found = Vec::new();
    for write in path.stores().filter(|write| stage.is_keyed_by_caller(write.cell)) {
        let parts = terms.reachable([write.value], |term| !matches!(terms.op(term), Op::Apply { .. }));
        // A sum that starts from a known value is folded into a constant.
        let is_set = !lowered && terms.value(write.value).is_some_and(|value| !value.is_zero());
        found.extend(is_set.then_some(Quantity { cell: write.cell, low: 0, len: 256 }));
        found.extend(
            parts.into_iter().flat_map(operands).filter_map(|term| quantity(stage, term)).filter(|own| own.cell == write.cell),
        );
    }
    found
}

/// Those that are lowered, and those that are paid out whole and overwritten.
fn spent(stage: &Stage, path: &Path) -> Vec<Quantity> {
    let paid = stage.payouts(path).filter_map(|payment| quantity(stage, payment.amount));
    let cleared = paid.filter(|own| stage.is_keyed_by_caller(own.cell) && path.stores().any(|write| write.cell == own.cell));
    changed(stage, path, true).into_iter().chain(cleared).collect()
}

/// The things by which some accounts' worth is measured in one story.
pub struct Measure<'a> {
    stage: &'a Stage<'a>,
    accounts: Vec<Address>,
    tokens: Vec<Term>,
    /// `balanceOf` on each contract that has it.
    balances: Vec<Tx<'a>>,
    /// Each quantity, with its cell for each account.
    booked: Vec<(Quantity, Vec<Cell>)>,
}

impl<'a> Measure<'a> {
    /// Counts ether, the tokens that `entry` moves in `transaction`, those fixed at deployment, and the contracts' own.
    pub fn assets(story: &Story<'a>, accounts: &[Address], transaction: &Tx<'a>, entry: usize) -> Self {
        let (stage, system) = (story.stage, story.stage.system);
        let own = system.paths(entry).flat_map(|(_, path)| stage.tokens_moved(path)).map(|token| transaction.term(token));
        let fixed = stage
            .acting_paths()
            .flat_map(|(_, path)| stage.tokens_moved(path))
            .filter(|&token| stage.terms.value(token).is_some());
        let mut tokens: Vec<Term> = own.chain(fixed).collect();
        tokens.sort_unstable();
        tokens.dedup();
        let getters = (0..system.entries.len()).filter(|&entry| system.entries[entry].selector == Some(selectors::BALANCE_OF));
        let balances = getters.map(|entry| story.draft(Conduct::ORDINARY.by(Senders::Only(cast::USER)), entry)).collect();
        Self { stage, accounts: accounts.to_vec(), tokens, balances, booked: Vec::new() }
    }

    /// Counts nothing but these quantities.
    pub fn booked(stage: &'a Stage<'a>, accounts: &[Address], transaction: &Tx<'a>, quantities: &[Quantity]) -> Self {
        Self { stage, accounts: Vec::new(), tokens: Vec::new(), balances: Vec::new(), booked: Vec::new() }.and(
            accounts,
            transaction,
            quantities,
        )
    }

    pub fn and(mut self, accounts: &[Address], transaction: &Tx<'a>, quantities: &[Quantity]) -> Self {
        let (stage, caller) = (self.stage, self.stage.system.template.caller);
        let as_account = |&account: &Address| {
            transaction.changed(transaction.before.clone(), transaction.conduct, [(caller, stage.address(account))])
        };
        let senders: Vec<Tx> = accounts.iter().map(as_account).collect();
        self.booked.extend(
            quantities.iter().map(|&quantity| (quantity, senders.iter().map(|sender| sender.cell(quantity.cell)).collect())),
        );
        self
    }

    pub fn of(&self, state: &State<'a>) -> Worth<'a> {
        let (stage, terms) = (self.stage, self.stage.terms);
        let sum = |parts: &mut dyn Iterator<Item = Term>| parts.fold(Term::ZERO, |sum, part| terms.add(sum, part));
        let total = |held: &dyn Fn(Term) -> Term| sum(&mut self.accounts.iter().map(|&account| held(stage.address(account))));
        let ether = total(&|account| state.read(stage, Cell::account(Space::Purse, account)));
        let tokens = self.tokens.iter().map(|&owner| total(&|key| state.read(stage, Cell { space: Space::Token, owner, key })));
        let balances = self.balances.iter().map(|getter| total(&|account| balance_of(stage, getter, state, account)));
        let field = |quantity: &Quantity, cell: Cell| terms.slice(state.read(stage, cell), quantity.low, quantity.len);
        let booked = self.booked.iter().map(|(quantity, cells)| sum(&mut cells.iter().map(|&cell| field(quantity, cell))));
        Worth { stage, parts: [ether].into_iter().chain(tokens).chain(balances).chain(booked).collect() }
    }

    pub fn concrete(&self, model: &Model) -> Vec<Booked> {
        let value = |term: Term| model.value(self.stage.terms, term);
        let booked = |(quantity, cells): &(Quantity, Vec<Cell>)| Booked {
            contract: cast::address(value(quantity.cell.owner)),
            slots: cells.iter().map(|cell| value(cell.key)).collect(),
            low: quantity.low,
            len: quantity.len,
        };
        self.booked.iter().map(booked).collect()
    }
}

/// What a call like `getter`, to `balanceOf`, returns for the account.
pub fn balance_of<'a>(stage: &Stage, getter: &Tx<'a>, state: &State<'a>, account: Term) -> Term {
    let Some(entry) = getter.entry() else { return Term::ZERO };
    let holder =
        stage.arguments(entry).into_iter().find(|&(_, kind)| kind == ValueKind::Address).map(|(holder, _)| (holder, account));
    getter.changed(state.clone(), getter.conduct, holder.into_iter().chain([(stage.system.template.value, Term::ZERO)])).result()
}

pub struct Worth<'a> {
    stage: &'a Stage<'a>,
    /// Ether first.
    pub parts: Vec<Term>,
}

impl Worth<'_> {
    /// Whether it has more of something.
    pub fn exceeds(&self, other: &Worth) -> Term {
        self.exceeds_in(other, 0..self.parts.len())
    }

    pub fn exceeds_in(&self, other: &Worth, parts: std::ops::Range<usize>) -> Term {
        self.stage.terms.any(parts.map(|part| self.stage.terms.lt(other.parts[part], self.parts[part])))
    }

    pub fn covers(&self, other: &Worth) -> Term {
        self.stage.terms.not(other.exceeds(self))
    }

    /// Whether it has more of something, and less of nothing.
    pub fn beats(&self, other: &Worth) -> Term {
        self.stage.terms.both(self.exceeds(other), self.covers(other))
    }
}
