//! What every part of a search shares, and the questions that rules ask about paths.

use super::Conduct;
use crate::cast;
use crate::machine::{Asset, Cell, Meaning, Payment, ValueKind};
use crate::summary::{Path, System};
use alloy_primitives::Address;
use indenture_solver::Solver;
use indenture_term::{Term, Terms};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::rc::Rc;

pub struct Stage<'a> {
    pub terms: &'a Terms,
    pub system: &'a System,
    pub solver: &'a Solver<'a>,
    pub(super) admitted: RefCell<FxHashMap<(Conduct, usize), Term>>,
    writers: RefCell<FxHashMap<Cell, Rc<[usize]>>>,
}

impl<'a> Stage<'a> {
    pub fn new(terms: &'a Terms, system: &'a System, solver: &'a Solver<'a>) -> Self {
        Self { terms, system, solver, admitted: RefCell::default(), writers: RefCell::default() }
    }

    pub fn address(&self, address: Address) -> Term {
        self.terms.constant(cast::word(address))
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

    /// The paths that may write the cell.
    pub fn writers(&self, cell: Cell) -> Rc<[usize]> {
        self.writers.borrow_mut().entry(cell).or_insert_with(|| self.system.writers(self.terms, cell).into()).clone()
    }

    pub fn mentions(&self, roots: impl IntoIterator<Item = Term>, wanted: impl Fn(Term) -> bool) -> bool {
        let mut found = false;
        self.terms.reachable(roots, |term| {
            found = found || wanted(term);
            !found
        });
        found
    }

    /// The cells that the terms depend on.
    pub fn reads(&self, roots: impl IntoIterator<Item = Term>) -> Vec<Cell> {
        self.terms.reachable(roots, |_| true).into_iter().filter_map(|term| Some(Cell::read_by(self.terms, term)?.0)).collect()
    }

    pub fn overlap(&self, cells: &[Cell], others: &[Cell]) -> bool {
        cells.iter().any(|cell| others.iter().any(|other| cell.may_be(self.terms, *other)))
    }

    pub fn is_keyed_by_caller(&self, cell: Cell) -> bool {
        self.mentions([cell.key], |term| term == self.system.template.caller)
    }

    /// Payments other than what the sender pays in.
    pub fn payouts<'p>(&self, path: &'p Path) -> impl Iterator<Item = &'p Payment> {
        path.payments().filter(|payment| payment.from != self.system.template.caller)
    }

    pub fn takes_payment(&self, path: &Path) -> bool {
        path.payments().any(|payment| payment.from == self.system.template.caller)
    }

    /// The outside tokens that the path moves.
    pub fn tokens_moved(&self, path: &Path) -> impl Iterator<Item = Term> {
        path.payments().filter_map(|payment| if let Asset::Token(token) = payment.asset { Some(token) } else { None })
    }
}
