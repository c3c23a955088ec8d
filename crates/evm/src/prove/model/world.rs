//! The world that proofs explore in: an unknown state, but for the slots that never change after deployment.
//!
//! At first every slot is taken never to change. Exploring shows which ones do, and what read them is explored again.
//! When that finds no more, it is an induction: no move changes a slot that is still frozen.

use super::label::fields_of_slot;
use super::workshop::{Named, Setting, Workshop};
use crate::cast;
use crate::input::Contract;
use crate::machine::{
    Block, Cell, Code, Context, Function, Machine, Meaning, Outside, Proving, Site, Space, Symbols, Visited, World,
};
use alloy_primitives::{Address, U256};
use indenture_prover::FIRST_FREE_EPOCH;
use indenture_term::{Range, Term, Terms};
use rustc_hash::FxHashMap;
use std::cell::{Cell as Shared, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

#[derive(Clone)]
pub struct Member<'a> {
    pub code: Arc<Code>,
    pub nonce: u64,
    pub contract: Option<&'a Contract>,
}

/// A run of bits in a slot, and their value if they never change.
type Field = (usize, usize, Option<Term>);

pub struct Arena<'a> {
    pub workshop: &'a Workshop<'a>,
    pub members: BTreeMap<Address, Member<'a>>,
    pub is_closed: bool,
    /// The ends of the deployment's paths. `None` while it is under way.
    pub born: Option<Birth>,
    pub may_starve: Shared<bool>,
    pub uses_transient_storage: Shared<bool>,
    pub epochs: Shared<u32>,
    fields: RefCell<FxHashMap<Cell, Vec<Field>>>,
    /// Cells with symbolic keys that some move writes.
    loose: RefCell<BTreeSet<Cell>>,
    visited: Visited,
}

pub struct Birth {
    pub ends: Vec<Rc<Machine>>,
    pub written: BTreeSet<Cell>,
}

impl<'a> Arena<'a> {
    pub fn new(workshop: &'a Workshop<'a>, members: BTreeMap<Address, Member<'a>>, is_closed: bool, born: Option<Birth>) -> Self {
        let (uses_transient_storage, fields, loose, visited) = Default::default();
        let (may_starve, epochs) = (Shared::new(!is_closed && born.is_some()), Shared::new(FIRST_FREE_EPOCH));
        Self { workshop, members, is_closed, born, may_starve, uses_transient_storage, epochs, fields, loose, visited }
    }

    fn symbols(&self) -> &'a Symbols {
        if self.born.is_some() { &self.workshop.move_symbols } else { &self.workshop.start_symbols }
    }

    /// The deployment's own value of a setting.
    pub fn first_setting(&self, setting: Setting) -> Term {
        let (workshop, (_, bits, usual)) = (self.workshop, setting.describe());
        let meaning = Meaning::Argument(u32::MAX - setting as u32, crate::machine::ValueKind::Bits(bits));
        let variable = workshop.start_symbols.variable(workshop.terms, meaning, setting.range(), U256::from(usual));
        workshop.rigid.borrow_mut().insert(variable);
        workshop
            .labels
            .borrow_mut()
            .entry(variable)
            .or_insert_with(|| format!("deployment.{}", setting.describe().0.rsplit('.').next().unwrap_or_default()));
        variable
    }

    pub fn context(&self) -> Context<'_> {
        let (workshop, terms) = (self.workshop, self.workshop.terms);
        let get = |setting: Setting| match setting {
            Setting::Origin if self.is_closed && self.born.is_none() => terms.constant(cast::word(super::deploy::TEST_SENDER)),
            _ if self.born.is_some() => workshop.setting(setting),
            _ => self.first_setting(setting),
        };
        let block = Block {
            number: get(Setting::Number),
            timestamp: get(Setting::Timestamp),
            coinbase: get(Setting::Coinbase),
            randomness: get(Setting::Randomness),
            gas_limit: get(Setting::GasLimit),
            base_fee: get(Setting::BaseFee),
            blob_base_fee: get(Setting::BlobBaseFee),
            chain_id: workshop.variable(Named::ChainId, Range::bits(64), U256::ONE),
        };
        let (origin, gas_price) = (get(Setting::Origin), get(Setting::GasPrice));
        Context {
            terms,
            world: self,
            symbols: self.symbols(),
            fork: workshop.settings.fork,
            block,
            origin,
            gas_price,
            visited: &self.visited,
        }
    }

    /// What every path of the deployment leaves in a cell with a constant key.
    pub fn first_value_of(&self, cell: Cell) -> Option<Term> {
        let (terms, birth) = (self.workshop.terms, self.born.as_ref()?);
        if birth.written.iter().all(|&written| cell.same(terms, written) == Term::FALSE) {
            return Some(Term::ZERO);
        }
        let mut values = birth.ends.iter().map(|end| {
            let changes = end.changes();
            cell.after(terms, changes.writes.into_iter(), || {
                if changes.epoch == 0 { Term::ZERO } else { cell.unknown(terms, changes.epoch) }
            })
        });
        let first = values.next()?;
        (values.all(|value| value == first) && self.workshop.is_rigid(first)).then_some(first)
    }

    pub fn fields(&self, cell: Cell) -> Vec<Field> {
        let terms = self.workshop.terms;
        let first = || {
            let is_loose = self.loose.borrow().iter().any(|&loose| cell.same(terms, loose) != Term::FALSE);
            let value = self.first_value_of(cell).filter(|_| !is_loose);
            let layout =
                terms.value(cell.owner).and_then(|owner| self.members.get(&cast::address(owner))?.contract?.layout.as_ref());
            let spans = fields_of_slot(layout, terms.value(cell.key).unwrap_or_default());
            spans.into_iter().map(|(low, len)| (low, len, value.map(|value| terms.slice(value, low, len)))).collect()
        };
        let known = self.fields.borrow().get(&cell).cloned();
        known.unwrap_or_else(|| {
            let fields: Vec<Field> = first();
            self.fields.borrow_mut().insert(cell, fields.clone());
            fields
        })
    }

    pub fn is_freezable(&self, cell: Cell) -> bool {
        let is_dial = self.workshop.terms.value(cell.owner) == Some(cast::word(crate::machine::VM));
        cell.space == Space::Storage && !is_dial && self.born.is_some() && self.workshop.terms.value(cell.key).is_some()
    }

    /// Unfreezes what the write may change. Returns the cells of which less is now known.
    pub fn thaw(&self, cell: Cell, value: Term) -> Vec<Cell> {
        let terms = self.workshop.terms;
        let mut thawed = Vec::new();
        if self.is_freezable(cell) {
            let mut fields = self.fields(cell);
            for (low, len, frozen) in &mut fields {
                thawed.extend(frozen.take_if(|frozen| *frozen != terms.slice(value, *low, *len)).map(|_| cell));
            }
            self.fields.borrow_mut().insert(cell, fields);
        } else if cell.space == Space::Storage && self.loose.borrow_mut().insert(cell) {
            for (&known, fields) in
                self.fields.borrow_mut().iter_mut().filter(|(known, _)| known.same(terms, cell) != Term::FALSE)
            {
                thawed.extend(fields.iter_mut().filter_map(|(.., frozen)| frozen.take().map(|_| known)));
            }
        }
        thawed
    }
}

impl World for Arena<'_> {
    fn outside(&self) -> Outside {
        Outside::CallsBack
    }

    fn proving(&self) -> Option<&dyn Proving> {
        Some(self)
    }

    fn code(&self, address: Address) -> Option<Arc<Code>> {
        self.members.get(&address).map(|member| member.code.clone())
    }

    fn nonce(&self, address: Address) -> u64 {
        self.members.get(&address).map_or(0, |member| member.nonce)
    }

    fn read(&self, terms: &Terms, cell: Cell, epoch: u32) -> Term {
        match cell.space {
            Space::Purse if !self.is_closed => Function::PURSE.apply(terms, &[self.context().epoch_tag(epoch), cell.owner]),
            _ if self.born.is_none() && epoch == 0 => Term::ZERO,
            _ if self.is_freezable(cell) => {
                let (fields, unknown) = (self.fields(cell), cell.unknown(terms, epoch));
                let parts = fields
                    .into_iter()
                    .rev()
                    .map(|(low, len, frozen)| (frozen.unwrap_or_else(|| terms.slice(unknown, low, len)), len));
                terms.concatenate(&parts.collect::<Vec<_>>())
            }
            _ => cell.unknown(terms, epoch),
        }
    }

    fn contracts(&self) -> Vec<Address> {
        self.members.keys().copied().filter(|address| ![crate::machine::VM, crate::machine::SVM].contains(address)).collect()
    }

    fn block_hash(&self, terms: &Terms, number: Term) -> Term {
        Function::BLOCK_HASH.apply(terms, &[number])
    }
}

impl Proving for Arena<'_> {
    fn is_closed(&self) -> bool {
        self.is_closed
    }

    fn is_deploying(&self) -> bool {
        self.born.is_none()
    }

    fn may_starve(&self) -> bool {
        self.may_starve.get()
    }

    fn uses_transient_storage(&self) -> bool {
        self.uses_transient_storage.get()
    }

    fn new_epoch(&self) -> u32 {
        self.epochs.replace(self.epochs.get() + 1)
    }

    fn assertion_at(&self, code: &Arc<Code>, site: Site) -> Option<usize> {
        self.workshop.assertions.of_code(site.code, &code.plain).by_offset.get(&site.pc).copied()
    }
}
