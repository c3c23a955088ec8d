//! What the names in a specification mean on the EVM. The same code reads a symbolic step, and a replayed one.

mod calls;
mod place;
mod vocabulary;

use super::model::workshop::Setting;
use crate::input::Contract;
use crate::machine::{Bytes, Cell};
use crate::summary::{Signature, signatures};
use alloy_primitives::Address;
use indenture_spec::When;
use indenture_term::{Number, Term};

pub use vocabulary::Reader;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Door {
    Function(u32),
    Receive,
    Fallback,
}

#[derive(Clone, Debug)]
pub struct Called {
    pub target: Address,
    pub door: Door,
    /// At least the selector and the head of the arguments.
    pub data: Bytes,
}

/// The latest step.
pub struct Happened<'h> {
    pub is_first: bool,
    pub caller: Term,
    pub value: Term,
    pub called: Option<&'h Called>,
    /// `None` before it has run.
    pub effects: Option<Effects>,
}

/// Those of calls back are left out.
#[derive(Default)]
pub struct Effects {
    pub succeeded: bool,
    pub output: Bytes,

    /// The emitter, the topics and the data.
    pub logs: Vec<(Address, Vec<Term>, Bytes)>,
    /// From, to and how much.
    pub payments: Vec<[Term; 3]>,
    /// There may be more logs and payments than these.
    pub is_partial: bool,
}

/// What a sum ranges over.
#[derive(Clone, Copy, Debug)]
pub enum Keys {
    Bits(u16),
    /// The indices of an array of this length.
    Below(Term),
}

/// A call that a specification makes: whether it succeeds, and its first words.
pub type Answered = Result<(Term, Vec<Term>), String>;

/// The states around the latest step.
pub trait Moment {
    /// `None` where only a state is spoken of.
    fn step(&self) -> Option<&Happened<'_>>;
    fn cell(&self, cell: Cell, when: When) -> Term;
    fn balance(&self, account: Term, when: When) -> Result<Term, String>;
    fn has_code(&self, account: Term, when: When) -> Term;
    fn code_word(&self, contract: Address, offset: usize) -> Term;
    fn setting(&self, setting: Setting) -> Term;
    fn chain_id(&self) -> Term;
    /// With no sender, it is a static call.
    fn call(&self, target: Address, data: Bytes, sender: Option<Term>, when: When) -> Answered;
    fn sum(&self, keys: &[Keys], entry: &dyn Fn(&[Term]) -> Result<Term, String>) -> Result<Number, String>;
    fn remembered(&self, key: &str, bits: u16) -> Term;
    fn chosen(&self, key: &str, bits: u16) -> Term;
    fn arbitrary(&self, key: &str, bits: u16) -> Term;
}

pub struct Party<'a> {
    pub address: Address,
    pub name: String,
    pub contract: Option<&'a Contract>,
    pub signatures: Vec<Signature>,
}

/// The contracts that a specification can name.
pub struct Roster<'a> {
    pub parties: Vec<Party<'a>>,
    /// What `this` and bare names refer to.
    pub subject: Option<usize>,
}

/// Copies of one contract are numbered.
pub fn name_among<'c>(address: Address, all: impl Iterator<Item = (Address, Option<&'c Contract>)> + Clone) -> String {
    let Some(own) = all.clone().find(|&(known, _)| known == address).and_then(|(_, contract)| contract) else {
        return address.to_string();
    };
    let namesakes: Vec<Address> =
        all.filter(|(_, other)| other.is_some_and(|other| other.name == own.name)).map(|(address, _)| address).collect();
    match namesakes.iter().position(|&other| other == address).filter(|_| namesakes.len() > 1) {
        Some(index) => format!("{}_{}", own.name, index + 1),
        None => own.name.clone(),
    }
}

impl<'a> Roster<'a> {
    /// The accounts come in the order of their addresses, each with its code.
    pub fn new(accounts: &[(Address, Option<&'a Contract>, &[u8])], subject: Address) -> Self {
        let party = |&(address, contract, code): &(Address, Option<&'a Contract>, &[u8])| Party {
            address,
            name: name_among(address, accounts.iter().map(|&(address, contract, _)| (address, contract))),
            contract,
            signatures: signatures(contract.and_then(|contract| contract.abi.as_ref()), code),
        };
        let parties: Vec<Party> = accounts.iter().map(party).collect();
        let subject = parties.iter().position(|party| party.address == subject).or((parties.len() == 1).then_some(0));
        Self { parties, subject }
    }

    /// By its own name, or by that of a base that no other has.
    pub fn find(&self, name: &str) -> Option<usize> {
        let derives = |party: &&Party| {
            party
                .contract
                .and_then(|contract| contract.layout.as_ref())
                .is_some_and(|layout| layout.lineage.iter().any(|base| base == name))
        };
        let heir = || {
            (self.parties.iter().filter(derives).count() == 1).then(|| self.parties.iter().position(|party| derives(&party)))?
        };
        self.parties.iter().position(|party| party.name == name).or_else(heir)
    }
}
