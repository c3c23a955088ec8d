//! The first state: made by constructors with symbolic arguments, or taken from a chain.

mod constructor;
mod deploy;
mod onchain;
mod precomputed;

use crate::cast;
use crate::input::{Chain, ChainError};
use crate::machine::{Block, Bytes, Cell, Code, CodeId, Function, Meaning, Outside, Space, World, hashed_root};
use crate::summary::{Path, Signature, Summary};
use alloy_primitives::{Address, U256};
use indenture_term::{Memo, Op, Substitution, Term, Terms};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock};

pub use deploy::Deployer;
pub use precomputed::recognise_hashes;

/// Units of each outside token that a contract holds if it doesn't keep books on its own balance.
const TOKEN_STOCK: U256 = alloy_primitives::uint!(1_000_000_000_000_000_000_000_000_U256);

/// A contract that transactions are sent to.
pub struct Target {
    pub address: Address,
    pub name: String,
    pub signatures: Vec<Signature>,
    /// Findings are looked for in its functions. The others only take part.
    pub scanned: bool,
    /// Where its logic is: itself, or the implementation behind it.
    pub logic: Address,
}

/// One creation transaction by the deployer.
pub struct Deployment {
    pub address: Address,
    pub init: Bytes,
    /// How much of `init` comes before the arguments, and their types.
    pub code_len: usize,
    pub parameters: String,
    pub value: Term,
    pub paths: Vec<Path>,
}

pub struct Genesis {
    pub chain_id: u64,
    pub block: Block,
    pub contracts: Vec<Target>,
    pub deployments: Vec<Deployment>,
    /// Code that is put in place without a constructor.
    pub placed: Vec<Address>,
    /// The honest accounts given to constructors.
    pub parties: Vec<Address>,
    /// Under which the deployments succeed.
    pub conditions: Vec<Term>,
    /// Numbers that the deployer may choose, each with an ordinary value that meets the conditions.
    pub typical: Vec<(Term, U256)>,
    /// Oldest first.
    pub cells: Vec<(Cell, Term)>,
    pub token_stock: U256,
    /// All code that any path has run, for locating findings.
    pub ran: BTreeMap<CodeId, Arc<Code>>,
    pub chain: Option<Arc<dyn Chain>>,
    pub chain_error: OnceLock<ChainError>,
    accounts: BTreeMap<Address, (Arc<Code>, u64)>,
    fetched: Mutex<FxHashMap<Address, Option<Arc<Code>>>>,
}

impl Genesis {
    pub fn is_deployed(&self, address: Address) -> bool {
        self.accounts.contains_key(&address)
    }

    pub fn scanned_code(&self) -> Vec<Address> {
        self.contracts.iter().filter(|contract| contract.scanned).map(|contract| contract.logic).collect()
    }

    pub fn is_scanned(&self, address: Address) -> bool {
        self.contracts.iter().any(|contract| contract.scanned && contract.address == address)
    }

    /// Those who start with outside tokens, and have let the contracts spend them.
    pub fn token_holders(&self) -> impl Iterator<Item = Address> {
        cast::PEOPLE.into_iter()
    }

    pub fn value(&self, terms: &Terms, cell: Cell) -> Term {
        cell.after(terms, self.cells.iter().copied(), || self.unwritten(terms, cell))
    }

    fn unwritten(&self, terms: &Terms, cell: Cell) -> Term {
        let among = |account: Term, set: &mut dyn Iterator<Item = Address>| {
            terms.any(set.map(|member| terms.eq(account, terms.constant(cast::word(member)))))
        };
        let or_zero = |condition: Term, value: U256| terms.ite(condition, terms.constant(value), Term::ZERO);
        match cell.space {
            Space::Storage | Space::Ether => terms.constant(self.on_chain(terms, cell).unwrap_or_default()),
            Space::Transient => Term::ZERO,
            Space::Purse => terms.constant(cast::WEALTH),
            Space::Token => {
                let stock = or_zero(among(cell.key, &mut self.accounts.keys().copied()), self.token_stock);
                terms.ite(among(cell.key, &mut self.token_holders()), terms.constant(cast::WEALTH), stock)
            }
            Space::Allowance => match terms.preimage(cell.key).as_ref().map(|(_, words)| &words[..]) {
                Some(&[holder, spender]) => or_zero(
                    terms.both(among(holder, &mut self.token_holders()), among(spender, &mut self.accounts.keys().copied())),
                    U256::MAX,
                ),
                _ => Term::ZERO,
            },
            Space::TokenOwner => {
                let [odd, even] = [cast::ATTACKER, cast::USER].map(|owner| terms.constant(cast::word(owner)));
                terms.ite(terms.slice(cell.key, 0, 1), odd, even)
            }
        }
    }

    /// The term with every read made in the first state.
    pub fn at_first(&self, terms: &Terms, term: Term) -> Term {
        terms.substitute(term, &AtFirst(self, Memo::default()))
    }

    /// Fills in what can be told only from the paths. `compared` is what they compare the sender with.
    pub fn complete(&mut self, terms: &Terms, summaries: &[Summary], meanings: &FxHashMap<Term, Meaning>, compared: &[Term]) {
        self.fetch_entries(terms, summaries, meanings);
        self.appoint_deployer(terms, compared);
        let stored = summaries.iter().flat_map(|summary| summary.path.stores()).map(|write| write.value);
        let reads_own_tokens = |term: Term| Cell::read_by(terms, term).is_some_and(|(cell, _)| cell.space == Space::Token);
        if self
            .deployments
            .iter()
            .flat_map(|deployment| &deployment.paths)
            .all(|path| path.calls().all(|call| call.to_token == Term::FALSE))
            && !terms.reachable(stored, |term| !terms.is_condition(term)).into_iter().any(reads_own_tokens)
        {
            self.token_stock = TOKEN_STOCK;
        }
    }

    /// Code without its constructor has no owner, so the variables that the sender is checked against get the deployer.
    fn appoint_deployer(&mut self, terms: &Terms, compared: &[Term]) {
        for &term in compared {
            let op @ Op::Slice { low, len: 160 } = terms.op(term) else { continue };
            let Some((cell, _)) = terms.unary(op, term).and_then(|word| Cell::read_by(terms, word)) else { continue };
            let is_placed = terms.value(cell.owner).is_some_and(|owner| self.placed.contains(&cast::address(owner)));
            if is_placed
                && cell.space == Space::Storage
                && terms.value(cell.key).is_some()
                && hashed_root(terms, cell.key).is_none()
            {
                self.cells.push((cell, terms.constant(cast::word(cast::DEPLOYER) << usize::from(low))));
            }
        }
    }
}

impl World for Genesis {
    fn outside(&self) -> Outside {
        Outside::Answers
    }

    fn code(&self, address: Address) -> Option<Arc<Code>> {
        self.accounts.get(&address).map(|(code, _)| code.clone()).or_else(|| self.code_on_chain(address))
    }

    fn nonce(&self, address: Address) -> u64 {
        self.accounts
            .get(&address)
            .map_or_else(|| self.account_on_chain(address).map_or(0, |account| account.nonce), |&(_, nonce)| nonce)
    }

    fn read(&self, terms: &Terms, cell: Cell, _epoch: u32) -> Term {
        self.value(terms, cell)
    }

    fn contracts(&self) -> Vec<Address> {
        self.accounts.keys().copied().collect()
    }

    fn answers_to(&self, address: Address, selector: u32) -> bool {
        let has_it = |contract: &Target| contract.signatures.iter().any(|signature| signature.selector == selector);
        self.contracts.iter().any(|contract| contract.address == address && has_it(contract))
    }
}

struct AtFirst<'a>(&'a Genesis, Memo);

impl Substitution for AtFirst<'_> {
    fn memo(&self) -> &Memo {
        &self.1
    }

    fn function(&self, terms: &Terms, function: u32, args: &[Term]) -> Option<Term> {
        let Function::Read(space, _) = Function::numbered(function) else { return None };
        Some(self.0.value(terms, Cell { space, owner: args[0], key: args[1] }))
    }
}
