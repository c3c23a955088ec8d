//! The state that revm runs on.

use super::{Scenario, StoredAccount};
use crate::input::Chain;
use alloy_primitives::{Address, B256, Bytes, U256, keccak256};
use revm::bytecode::Bytecode;
use revm::state::AccountInfo;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::convert::Infallible;
use std::rc::Rc;
use std::sync::Arc;

/// A chain, and all that has been read from it, so that a saved scenario needs the chain no more.
pub struct Backing {
    chain: Arc<dyn Chain>,
    pub read: RefCell<BTreeMap<Address, StoredAccount>>,
    /// Once set, no run on this backing shows anything.
    pub failure: RefCell<Option<crate::input::ChainError>>,
}

impl Backing {
    pub fn new(chain: Arc<dyn Chain>) -> Self {
        Self { chain, read: RefCell::default(), failure: RefCell::default() }
    }

    fn with_account<T>(&self, address: Address, view: impl FnOnce(&mut StoredAccount) -> T) -> T {
        let fetch = || {
            let account = self.chain.account(address).map_err(|error| self.failure.replace(Some(error))).unwrap_or_default();
            StoredAccount { balance: account.balance, nonce: account.nonce, code: account.code, storage: BTreeMap::new() }
        };
        view(self.read.borrow_mut().entry(address).or_insert_with(fetch))
    }

    fn storage(&self, address: Address, slot: U256) -> U256 {
        let value = self.chain.storage(address, slot).map_err(|error| self.failure.replace(Some(error))).unwrap_or_default();
        self.with_account(address, |account| account.storage.extend((!value.is_zero()).then_some((slot, value))));
        value
    }
}

#[derive(Clone)]
pub(super) struct Database {
    pub accounts: FxHashMap<Address, AccountInfo>,
    pub storage: FxHashMap<(Address, U256), U256>,
    pub hash_seed: U256,
    /// Accounts about which the chain has no say.
    detached: FxHashSet<Address>,
    backing: Option<Rc<Backing>>,
}

pub(super) fn with_code(account: AccountInfo, code: Bytes) -> AccountInfo {
    account.with_code(Bytecode::new_raw_checked(code.clone()).unwrap_or_else(|_| Bytecode::new_legacy(code)))
}

fn info(account: &StoredAccount) -> AccountInfo {
    with_code(AccountInfo { balance: account.balance, nonce: account.nonce, ..AccountInfo::default() }, account.code.clone())
}

impl Database {
    pub fn new(scenario: &Scenario) -> Self {
        let accounts = || scenario.accounts.iter().map(|(&address, account)| (address, account));
        Self {
            accounts: accounts().map(|(address, account)| (address, info(account))).collect(),
            storage: accounts()
                .flat_map(|(address, account)| account.storage.iter().map(move |(&slot, &value)| ((address, slot), value)))
                .collect(),
            hash_seed: U256::ZERO,
            detached: scenario.accounts.keys().copied().collect(),
            backing: scenario.backing.clone(),
        }
    }

    pub fn account(&mut self, address: Address) -> &mut AccountInfo {
        let fetch =
            || self.backing.as_ref().map(|backing| backing.with_account(address, |account| info(account))).unwrap_or_default();
        self.accounts.entry(address).or_insert_with(fetch)
    }

    pub fn slot(&self, address: Address, slot: U256) -> U256 {
        let on_chain =
            || self.backing.as_ref().filter(|_| !self.detached.contains(&address)).map(|backing| backing.storage(address, slot));
        self.storage.get(&(address, slot)).copied().or_else(on_chain).unwrap_or_default()
    }

    pub fn delete(&mut self, address: Address) {
        self.accounts.insert(address, AccountInfo::default());
        self.storage.retain(|&(owner, _), _| owner != address);
        self.detached.insert(address);
    }
}

impl revm::Database for Database {
    type Error = Infallible;

    fn basic(&mut self, address: Address) -> Result<Option<AccountInfo>, Infallible> {
        Ok(Some(self.account(address).clone()).filter(|account| !account.is_empty()))
    }

    fn code_by_hash(&mut self, hash: B256) -> Result<Bytecode, Infallible> {
        Ok(self
            .accounts
            .values()
            .find(|account| account.code_hash == hash)
            .and_then(|account| account.code.clone())
            .unwrap_or_default())
    }

    fn storage(&mut self, address: Address, slot: U256) -> Result<U256, Infallible> {
        Ok(self.slot(address, slot))
    }

    fn block_hash(&mut self, number: u64) -> Result<B256, Infallible> {
        Ok(keccak256([self.hash_seed, U256::from(number)].map(|word| word.to_be_bytes::<32>()).as_flattened()))
    }
}
