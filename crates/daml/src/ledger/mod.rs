//! The ledger model: contracts, transactions, authority and visibility.

mod action;
mod key;
mod print;
mod submit;
mod tree;
mod upgrade;

pub(crate) use action::check_storable;
pub use print::tree_json;
pub use submit::{Command, Rejected, Submission, Target};
pub use tree::{Event, Exercise, Node, Sighting, Transaction};

use crate::lf::{DataId, PackageId};
use crate::value::{ContractId, Map, Value};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;
use std::rc::Rc;

/// Of a payload, an argument or a result.
pub const DEEPEST_VALUE: usize = 100;

#[derive(Clone, Debug)]
pub struct Contract {
    pub id: ContractId,
    pub template: DataId,
    pub payload: Value,
    pub signatories: Vec<Value>,
    pub observers: Vec<Value>,
    pub key: Option<KeyValue>,
    pub created: Value,
}

#[derive(Clone, Debug)]
pub struct KeyValue {
    pub value: Value,
    pub maintainers: Vec<Value>,
}

impl Contract {
    pub fn stakeholders(&self) -> impl Iterator<Item = &Value> {
        self.signatories.iter().chain(&self.observers)
    }
}

pub struct Ledger {
    pub time: Value,
    /// The parties that exist, where a script has to allocate them.
    pub parties: Option<BTreeSet<Rc<str>>>,
    pub unvetted: BTreeSet<PackageId>,
    /// An id has no contract if it was only made up.
    contracts: Vec<Option<Rc<Contract>>>,
    active: BTreeSet<ContractId>,
    /// From a template's number and a key to the contracts that have it, the newest first.
    keys: Map,
    /// Who has seen a contract without being its stakeholder.
    witnesses: FxHashMap<ContractId, Vec<Value>>,
    open: Option<Open>,
}

/// The transaction that is being built.
#[derive(Default)]
struct Open {
    /// `None` lets everything be seen.
    readers: Option<Vec<Value>>,
    disclosed: Vec<ContractId>,
    preferred: Vec<PackageId>,
    /// `None` at the root of a transaction that whoever is needed submits.
    authority: Option<Vec<Value>>,
    nodes: Vec<Node>,
    first_own: u32,
    /// The contracts that it has created or archived.
    journal: Vec<ContractId>,
}

struct Savepoint {
    journal: usize,
    keys: Map,
}

impl Default for Ledger {
    fn default() -> Self {
        let (parties, unvetted, contracts, active, keys, witnesses, open) = Default::default();
        Self { time: Value::Time(0), parties, unvetted, contracts, active, keys, witnesses, open }
    }
}

impl Ledger {
    /// One on which parties have to be allocated.
    pub fn with_allocation() -> Self {
        Self { parties: Some(BTreeSet::new()), ..Self::default() }
    }

    /// Active or not.
    pub fn contract(&self, id: ContractId) -> Option<&Rc<Contract>> {
        self.contracts.get(id.0 as usize)?.as_ref()
    }

    pub fn is_active(&self, id: ContractId) -> bool {
        self.active.contains(&id)
    }

    /// The oldest first.
    pub fn active(&self) -> impl Iterator<Item = &Rc<Contract>> {
        self.active.iter().filter_map(|&id| self.contract(id))
    }

    /// Those from before the open transaction, active or not.
    pub(crate) fn earlier(&self) -> impl Iterator<Item = &Rc<Contract>> {
        self.contracts.iter().take(self.open.as_ref().map_or(usize::MAX, |open| open.first_own as usize)).flatten()
    }

    pub fn is_in_transaction(&self) -> bool {
        self.open.is_some()
    }

    pub(crate) fn new_id(&mut self) -> ContractId {
        self.contracts.push(None);
        ContractId(self.contracts.len() as u32 - 1)
    }

    /// Makes it active, as if it had always been there.
    pub(crate) fn admit(&mut self, contract: Rc<Contract>) {
        let id = contract.id;
        self.contracts[id.0 as usize] = Some(contract);
        self.active.insert(id);
    }

    fn open(&mut self) -> &mut Open {
        self.open.get_or_insert_default()
    }

    fn savepoint(&mut self) -> Savepoint {
        Savepoint { journal: self.open().journal.len(), keys: self.keys.clone() }
    }

    fn restore(&mut self, savepoint: Savepoint) {
        for id in self.open().journal.split_off(savepoint.journal) {
            if !self.active.remove(&id) {
                self.active.insert(id);
            }
        }
        self.keys = savepoint.keys;
    }
}

/// For known parties.
pub fn includes<'v>(parties: impl IntoIterator<Item = &'v Value>, party: &Value) -> bool {
    parties.into_iter().any(|other| other.as_str().is_some() && other.as_str() == party.as_str())
}
