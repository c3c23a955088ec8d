//! What every part of a search shares, and the questions that rules ask about paths.

use super::Conduct;
use crate::cast;
use crate::machine::{Asset, Cell, Event, Footprint, Function, Meaning, OutsideCall, Payment, Space, ValueKind, selectors};
use crate::summary::{Path, System};
use alloy_primitives::{Address, U256};
use indenture_solver::{Exhausted, Solver};
use indenture_term::{Memo, Op, Term, Terms};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::RefCell;
use std::rc::Rc;

const WORK_PER_TERM: u64 = 16;
const FEW_CELLS: usize = 4;
/// A number of more bits than this may make a sum wrap.
const SAFE_BITS: usize = 128;

/// Footprints by number, since many cells share one.
#[derive(Default)]
struct Footprints {
    of_cell: FxHashMap<Cell, usize>,
    numbers: FxHashMap<Footprint, usize>,
    /// Each with the paths that write it.
    all: Vec<(Footprint, Rc<[usize]>)>,
}

pub struct Stage<'a> {
    pub terms: &'a Terms,
    pub system: &'a System,
    pub solver: &'a Solver<'a>,
    pub(super) admitted: RefCell<FxHashMap<(Conduct, usize), Term>>,
    /// The paths that have been seen to be able to change the state, under each conduct.
    pub(super) effective: RefCell<FxHashSet<(Conduct, usize)>>,
    footprints: RefCell<Footprints>,
    bounds: RefCell<FxHashMap<usize, Rc<Memo>>>,
    /// How many terms have been charged to the budget.
    charged: std::cell::Cell<usize>,
    /// Bounds the memory.
    most_terms: usize,
}

impl<'a> Stage<'a> {
    pub fn new(terms: &'a Terms, system: &'a System, solver: &'a Solver<'a>, room: usize) -> Self {
        Self {
            terms,
            system,
            solver,
            admitted: RefCell::default(),
            effective: RefCell::default(),
            footprints: RefCell::default(),
            bounds: RefCell::default(),
            charged: terms.count().into(),
            most_terms: terms.count() + room,
        }
    }

    /// Charges for the terms built since the last check. Once this fails it always will.
    pub fn check_budget(&self) -> Result<(), Exhausted> {
        self.solver.budget.spend(WORK_PER_TERM * (self.terms.count() - self.charged.replace(self.terms.count())) as u64);
        if self.terms.count() > self.most_terms { Err(Exhausted::Work) } else { self.solver.budget.check() }
    }

    /// An equal term, on the path, in which each number that a guard caps is written as the lesser of it and its cap.
    /// Ranges then carry the cap along, and show for instance that moving tokens about can't make a balance wrap.
    pub fn capped(&self, path: usize, term: Term) -> Term {
        let terms = self.terms;
        let caps = self.bounds.borrow_mut().entry(path).or_insert_with(|| Rc::new(self.caps(self.path(path)))).clone();
        let is_uncapped = caps.borrow().is_empty();
        if is_uncapped { term } else { terms.substitute(term, &*caps) }
    }

    fn caps(&self, path: &Path) -> Memo {
        let (terms, mut caps) = (self.terms, FxHashMap::default());
        for condition in path.conditions() {
            let Some((cap, number)) = terms.unary(Op::Not, condition).and_then(|exceeds| terms.binary(Op::Lt, exceeds)) else {
                continue;
            };
            let is_wide = terms.range(number).high.bit_len() > SAFE_BITS && Cell::read_by(terms, number).is_none();
            if is_wide && !self.is_carry(terms.not(condition)) && self.mentions([number], |term| self.is_argument(term)) {
                let earlier = Memo::new(caps.clone());
                let [low_cap, low_number] = [cap, number].map(|term| terms.substitute(term, &earlier));
                let rest = terms.monus(low_cap, low_number);
                caps.extend([
                    (number, terms.monus(low_cap, rest)),
                    (terms.monus(cap, number), rest),
                    (condition, terms.le(low_number, low_cap)),
                ]);
            }
        }
        Memo::new(caps)
    }

    /// Whether the condition says that a sum or a product wraps.
    pub fn is_carry(&self, condition: Term) -> bool {
        let terms = self.terms;
        let is_room = |room: Term| {
            terms.range(room).low.bit_len() > SAFE_BITS
                || terms.binary(Op::Sub, room).is_some_and(|(max, _)| terms.value(max) == Some(U256::MAX))
        };
        terms.op(condition) == Op::MulWraps || terms.binary(Op::Lt, condition).is_some_and(|(room, _)| is_room(room))
    }

    pub fn address(&self, address: Address) -> Term {
        self.terms.constant(cast::word(address))
    }

    pub fn has_code(&self, account: Term) -> Term {
        Function::HasCode.apply(self.terms, &[account])
    }

    pub fn meaning(&self, term: Term) -> Option<Meaning> {
        self.system.meanings.get(&term).copied()
    }

    pub fn is_argument(&self, term: Term) -> bool {
        matches!(self.meaning(term), Some(Meaning::Argument(..)))
    }

    pub fn path(&self, index: usize) -> &'a Path {
        &self.system.summaries[index].path
    }

    pub fn entry_of(&self, path: usize) -> usize {
        self.system.summaries[path].entry
    }

    /// The entries in which findings are looked for.
    pub fn scanned_entries(&self) -> impl Iterator<Item = usize> {
        (0..self.system.entries.len()).filter(|&entry| self.system.genesis.is_scanned(self.system.entries[entry].target))
    }

    pub fn scanned_paths(&self) -> impl Iterator<Item = (usize, &'a Path)> {
        self.scanned_entries().flat_map(|entry| self.system.paths(entry))
    }

    /// Every path that commits and has an effect.
    pub fn acting_paths(&self) -> impl Iterator<Item = (usize, &'a Path)> + use<'a> {
        self.system.summaries.iter().map(|summary| &summary.path).enumerate().filter(|(_, path)| path.acts())
    }

    /// The entry's arguments, in order.
    pub fn arguments(&self, entry: usize) -> Vec<(Term, ValueKind)> {
        let kind = |term: Term| if let Some(Meaning::Argument(_, kind)) = self.meaning(term) { Some((term, kind)) } else { None };
        self.system.entries[entry].calldata.sources().flat_map(|word| self.terms.subterms([word])).filter_map(kind).collect()
    }

    fn footprint(&self, cell: Cell) -> usize {
        let Footprints { of_cell, numbers, all } = &mut *self.footprints.borrow_mut();
        *of_cell.entry(cell).or_insert_with(|| {
            *numbers.entry(Footprint::new(self.terms, cell)).or_insert_with_key(|footprint| {
                all.push((footprint.clone(), self.system.writers(footprint).into()));
                all.len() - 1
            })
        })
    }

    /// The paths that may write the cell.
    pub fn writers(&self, cell: Cell) -> Rc<[usize]> {
        let footprint = self.footprint(cell);
        self.footprints.borrow().all[footprint].1.clone()
    }

    /// Whether the two can be one cell in some pair of transactions.
    pub fn may_be(&self, cell: Cell, other: Cell) -> bool {
        self.solver.budget.spend(1);
        cell.space == other.space && {
            let (ours, theirs) = (self.footprint(cell), self.footprint(other));
            let all = &self.footprints.borrow().all;
            ours == theirs || all[ours].0.meets(&all[theirs].0)
        }
    }

    pub fn overlap(&self, cells: &[Cell], others: &[Cell]) -> bool {
        if self.check_budget().is_err() {
            return false;
        }
        let (cells, others) = (self.distinct(cells.to_vec()), self.distinct(others.to_vec()));
        cells.iter().any(|&cell| others.iter().any(|&other| self.may_be(cell, other)))
    }

    /// One cell for each footprint.
    pub fn distinct(&self, mut cells: Vec<Cell>) -> Vec<Cell> {
        self.solver.budget.spend(cells.len() as u64);
        if cells.len() > FEW_CELLS {
            let mut seen = FxHashSet::default();
            cells.retain(|&cell| seen.insert(self.footprint(cell)));
        }
        cells
    }

    /// The roots and their parts, looking inside only those that `enter` accepts. Out of budget there are none,
    /// which brings a rule quickly to its end, where the gap is noted.
    pub fn parts(&self, roots: impl IntoIterator<Item = Term>, enter: impl FnMut(Term) -> bool) -> Vec<Term> {
        let parts = if self.check_budget().is_ok() { self.terms.reachable(roots, enter) } else { Vec::new() };
        self.solver.budget.spend(1 + parts.len() as u64 / 2);
        parts
    }

    pub fn mentions(&self, roots: impl IntoIterator<Item = Term>, wanted: impl Fn(Term) -> bool) -> bool {
        let mut found = false;
        self.parts(roots, |term| {
            found = found || wanted(term);
            !found
        });
        found
    }

    /// The cells that the terms depend on.
    pub fn reads(&self, roots: impl IntoIterator<Item = Term>) -> Vec<Cell> {
        self.parts(roots, |_| true).into_iter().filter_map(|term| Some(Cell::read_by(self.terms, term)?.0)).collect()
    }

    /// Whether the path can tell what the cell holds. Every payment reads a balance, but only to see if it is enough.
    pub fn looks_at(&self, path: &Path, cell: Cell) -> bool {
        let asks = |call: &OutsideCall| {
            let selector = self.terms.value(call.input.selector(self.terms)).map(|selector| selector.to());
            matches!(selector, Some(selectors::BALANCE_OF | selectors::OWNER_OF | selectors::ALLOWANCE))
        };
        match cell.space {
            Space::Storage | Space::Transient => true,
            Space::Ether | Space::Purse => path.events.iter().any(|event| matches!(event, Event::ReadsBalance)),
            Space::Token | Space::Allowance | Space::TokenOwner => path.calls().any(asks),
        }
    }

    pub fn is_keyed_by_caller(&self, cell: Cell) -> bool {
        self.mentions([cell.key], |term| term == self.system.template.caller)
    }

    /// Payments other than what the sender pays in.
    pub fn payouts<'p>(&self, path: &'p Path) -> impl Iterator<Item = &'p Payment> {
        path.payments().filter(|payment| payment.from != self.system.template.caller)
    }

    /// Whether the path pays out at least `least` to an account for which `is_payee` holds.
    pub fn pays(&self, path: &Path, is_payee: impl Fn(Term) -> Term, least: U256) -> Term {
        let terms = self.terms;
        terms.any(
            self.payouts(path).map(|payment| terms.both(is_payee(payment.to), terms.le(terms.constant(least), payment.amount))),
        )
    }

    /// What the path's course and effects hang on.
    pub fn deciders(&self, path: &Path) -> Vec<Term> {
        let stores = path.stores().flat_map(|write| [write.cell.key, write.value]);
        path.conditions().chain(stores).chain(self.payouts(path).flat_map(|payment| [payment.to, payment.amount])).collect()
    }

    /// The parts that the terms are computed from, as opposed to those that only pick a cell.
    pub fn ingredients(&self, roots: impl IntoIterator<Item = Term>) -> Vec<Term> {
        self.parts(roots, |term| !matches!(self.terms.op(term), Op::Apply { .. } | Op::Hash { .. }))
    }

    pub fn takes_payment(&self, path: &Path) -> bool {
        path.payments().any(|payment| payment.from == self.system.template.caller)
    }

    /// The outside tokens that the path moves.
    pub fn tokens_moved(&self, path: &Path) -> impl Iterator<Item = Term> {
        path.payments().filter_map(|payment| if let Asset::Token(token) = payment.asset { Some(token) } else { None })
    }
}
