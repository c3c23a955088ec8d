//! The contracts as a transition system: a first state, and paths that lead from any state to the next.

use super::path::Constants;
use super::{Path, Template};
use crate::cast;
use crate::gaps::{Gap, Gaps};
use crate::genesis::Genesis;
use crate::machine::{Bytes, Cell, Event, Footprint, Guard, Meaning, Space, World};
use alloy_primitives::Address;
use indenture_report::Coverage;
use indenture_solver::Budget;
use indenture_term::{Op, Term, Terms};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// Accounts besides the deployer and the user that may send honest transactions.
const MOST_ROLE_HOLDERS: usize = 9;

/// One function, with one shape of arguments.
pub struct Entry {
    pub target: Address,
    pub name: String,
    pub selector: Option<u32>,
    pub calldata: Bytes,
    /// Indices into [`System::summaries`].
    pub paths: Range<usize>,
}

impl Entry {
    pub fn quoted(&self) -> String {
        format!("`{}`", self.name)
    }
}

pub struct Summary {
    pub entry: usize,
    /// When nobody calls back.
    pub path: Path,
    /// As it was explored, if somebody can call back.
    pub interruptible: Option<Path>,
}

impl Summary {
    /// A path that can't be taken by itself is kept, with a false guard, if a callback can undo what it has written
    /// or make it fail an assertion.
    fn new(terms: &Terms, entry: usize, flat: Option<Path>, interruptible: Option<Path>, constants: Constants) -> Option<Self> {
        let with_callback = || {
            let explored = interruptible.as_ref()?;
            let mut before_call =
                explored.events.iter().take_while(|event| !matches!(event, Event::Call(call) if call.opens_epoch));
            let sets_state = |event: &Event| matches!(event, Event::Write(write) if matches!(write.cell.space, Space::Storage | Space::Transient));
            (!explored.commits() || before_call.any(sets_state)).then_some(())?;
            let mut epochs = 1..=explored.calls().filter(|call| call.opens_epoch).count() as u32;
            let path = epochs.find_map(|epoch| explored.flatten(terms, Some(epoch), constants))?;
            Some(Path { guards: vec![Guard { condition: Term::FALSE, site: path.end }], ..path })
        };
        Some(Self { entry, path: flat.or_else(with_callback)?, interruptible })
    }
}

pub struct System {
    pub genesis: Genesis,
    pub template: Template,
    pub meanings: FxHashMap<Term, Meaning>,
    pub entries: Vec<Entry>,
    pub summaries: Vec<Summary>,
    /// What committing paths write, with those paths.
    written: BTreeMap<Footprint, Vec<usize>>,
    /// Honest senders besides the deployer and the user: those that the code singles out.
    pub role_holders: Vec<Address>,
    pub(super) special_arguments: FxHashSet<Term>,
    pub coverage: Coverage,
    pub paths_explored: u64,
    /// The functions whose loops were followed under the tight bound.
    pub tightly_bound: BTreeSet<String>,
}

impl System {
    #[expect(clippy::too_many_arguments)]
    pub(super) fn new(
        terms: &Terms,
        genesis: Genesis,
        template: Template,
        meanings: FxHashMap<Term, Meaning>,
        entries: Vec<Entry>,
        explored: Vec<(usize, Path)>,
        budget: &Budget,
        gaps: &mut Gaps,
    ) -> Self {
        let mut within_budget =
            |entry: usize| budget.check().map_err(|exhausted| gaps.note(exhausted, entries[entry].quoted())).is_ok();
        let summarise = |(entry, path): (usize, Path)| {
            let flat = within_budget(entry).then(|| path.flatten(terms, None, &|_| None))?;
            let can_call_back = path.calls().any(|call| call.opens_epoch);
            Summary::new(terms, entry, flat, can_call_back.then_some(path), &|_| None)
        };
        let summaries = explored.into_iter().filter_map(summarise).collect();
        let (written, role_holders, special_arguments, coverage) = Default::default();
        let mut system = Self {
            genesis,
            template,
            meanings,
            entries,
            summaries,
            written,
            role_holders,
            special_arguments,
            coverage,
            paths_explored: 0,
            tightly_bound: BTreeSet::new(),
        };
        system.index(terms);
        let compared = system.compared_with_caller(terms);
        system.genesis.complete(terms, &system.summaries, &system.meanings, &compared);
        system.fold_constants(terms, budget);
        system.index(terms);
        system.set_special_arguments_apart(terms);
        system.role_holders = system.find_role_holders(terms);
        for holder in system.role_holders.split_off(system.role_holders.len().min(MOST_ROLE_HOLDERS)) {
            gaps.note(Gap::Unsupported("a transaction from one of many holders of roles"), holder.to_string());
        }
        for summary in &system.summaries {
            tracing::trace!(
                "{} commits={}{}",
                system.entries[summary.entry].name,
                summary.path.commits(),
                summary.path.show(terms)
            );
            // Code that those in charge pick is trusted, like any other outside contract. Code at a fixed address, or behind
            // a proxy that came without its storage, is a part of the contract that is missing.
            let is_missing = |callee: Term| match terms.value(system.genesis.at_first(terms, callee)).map(cast::address) {
                Some(Address::ZERO) => !system.genesis.placed.is_empty(),
                Some(address) => {
                    system.genesis.code(address).is_none()
                        && !system.genesis.parties.contains(&address)
                        && !cast::PEOPLE.contains(&address)
                }
                None => false,
            };
            if summary.path.calls().any(|call| call.delegated && is_missing(call.callee)) {
                gaps.note(Gap::DelegatesOutside, system.entries[summary.entry].quoted());
            }
        }
        system
    }

    pub fn paths(&self, entry: usize) -> impl Iterator<Item = (usize, &Path)> {
        self.entries[entry].paths.clone().map(|index| (index, &self.summaries[index].path))
    }

    /// The paths that may write the cell, in order.
    pub fn writers(&self, footprint: &Footprint) -> Vec<usize> {
        let aliases = self.written.iter().filter(|(written, _)| written.meets(footprint));
        let mut writers: Vec<usize> = aliases.flat_map(|(_, paths)| paths.iter().copied()).collect();
        writers.sort_unstable();
        writers.dedup();
        writers
    }

    /// The value of a storage cell that nothing writes.
    pub fn constant(&self, terms: &Terms, cell: Cell) -> Option<Term> {
        let footprint = Footprint::new(terms, cell);
        let fixed = cell.space == Space::Storage && !self.written.keys().any(|written| written.meets(&footprint));
        fixed.then(|| self.genesis.value(terms, cell))
    }

    fn index(&mut self, terms: &Terms) {
        let mut written: BTreeMap<Cell, Vec<usize>> = BTreeMap::new();
        self.entries.iter_mut().for_each(|entry| entry.paths = 0..0);
        for (index, summary) in self.summaries.iter().enumerate() {
            let paths = &mut self.entries[summary.entry].paths;
            *paths = if paths.end == 0 { index } else { paths.start }..index + 1;
            for write in summary.path.writes().filter(|_| summary.path.commits()) {
                written.entry(write.cell).or_default().push(index);
            }
        }
        self.written.clear();
        for (cell, paths) in written {
            self.written.entry(Footprint::new(terms, cell)).or_default().extend(paths);
        }
    }

    fn fold_constants(&mut self, terms: &Terms, budget: &Budget) {
        let known: RefCell<FxHashMap<Cell, Option<Term>>> = RefCell::default();
        let summaries = std::mem::take(&mut self.summaries);
        let constants = |cell: Cell| *known.borrow_mut().entry(cell).or_insert_with(|| self.constant(terms, cell));
        let fold = |summary: Summary| match budget.check() {
            Ok(()) => Summary::new(
                terms,
                summary.entry,
                summary.path.flatten(terms, None, &constants),
                summary.interruptible,
                &constants,
            ),
            Err(_) => Some(summary),
        };
        self.summaries = summaries.into_iter().filter_map(fold).collect();
    }

    /// What the guards compare the sender or the origin with.
    fn compared_with_caller(&self, terms: &Terms) -> Vec<Term> {
        let senders = [self.template.caller, self.template.origin];
        let conditions = self.summaries.iter().flat_map(|summary| summary.path.conditions());
        let comparisons = terms.subterms(conditions).into_iter().filter_map(|term| terms.binary(Op::Eq, term));
        comparisons.filter_map(|(a, b)| if senders.contains(&a) { Some(b) } else { senders.contains(&b).then_some(a) }).collect()
    }

    fn find_role_holders(&self, terms: &Terms) -> Vec<Address> {
        let at_first = |term: Term| terms.value(self.genesis.at_first(terms, term)).map(cast::address);
        let calls = self.summaries.iter().flat_map(|summary| summary.path.calls());
        let services: Vec<Address> =
            calls.filter(|call| !call.input.is_empty()).filter_map(|call| at_first(call.callee)).collect();
        let parties = self.genesis.parties.iter().copied().filter(|party| !services.contains(party));
        let mut holders = Vec::new();
        for address in self.compared_with_caller(terms).into_iter().filter_map(at_first).chain(parties) {
            let can_send = terms.range(self.template.caller).contains(cast::word(address)) && !self.genesis.is_deployed(address);
            if can_send && !cast::PEOPLE.contains(&address) && !holders.contains(&address) {
                holders.push(address);
            }
        }

        holders
    }
}
