//! The general state tests. They state only a root, so the machine is compared with revm once revm has given that root.

use crate::harness::{Account, Case, State, compare, ours::Inputs, reference};
use crate::{Environment, Outcome, logs_hash};
use alloy_primitives::{Address, B256, Bytes, TxKind, U256, keccak256};
use alloy_trie::TrieAccount;
use alloy_trie::root::{state_root_unhashed, storage_root_unhashed};
use revm::context::TxEnv;
use revm::context::transaction::{AccessList, AccessListItem};
use revm::precompile::{PrecompileSpecId, Precompiles};
use revm::primitives::hardfork::SpecId;
use serde::Deserialize;
use std::collections::BTreeMap;

#[derive(Deserialize)]
pub struct StateTest {
    env: Environment,
    pre: State,
    transaction: Transactions,
    post: BTreeMap<String, Vec<Expectation>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Transactions {
    sender: Address,
    /// Empty for a creation.
    to: String,
    nonce: U256,
    data: Vec<Bytes>,
    gas_limit: Vec<U256>,
    /// Text, since a value may be too large on purpose.
    value: Vec<String>,
    #[serde(alias = "maxFeePerGas")]
    gas_price: U256,
    max_priority_fee_per_gas: Option<U256>,
    #[serde(default)]
    max_fee_per_blob_gas: U256,
    #[serde(default)]
    blob_versioned_hashes: Vec<B256>,
    #[serde(default)]
    access_lists: Vec<Option<Vec<Access>>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Access {
    address: Address,
    storage_keys: Vec<B256>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Expectation {
    hash: B256,
    logs: B256,
    indexes: Indexes,
    expect_exception: Option<String>,
}

#[derive(Debug, Deserialize)]
struct Indexes {
    data: usize,
    gas: usize,
    value: usize,
}

impl Transactions {
    fn at(&self, indexes: &Indexes) -> Option<TxEnv> {
        let accesses = self.access_lists.get(indexes.data).into_iter().flatten().flatten();
        let item = |access: &Access| AccessListItem { address: access.address, storage_keys: access.storage_keys.clone() };
        let mut tx = TxEnv {
            caller: self.sender,
            kind: if self.to.is_empty() { TxKind::Create } else { TxKind::Call(self.to.parse().ok()?) },
            nonce: self.nonce.try_into().ok()?,
            data: self.data.get(indexes.data)?.clone(),
            gas_limit: self.gas_limit.get(indexes.gas)?.try_into().ok()?,
            value: self.value.get(indexes.value)?.parse().ok()?,
            gas_price: self.gas_price.try_into().ok()?,
            gas_priority_fee: self.max_priority_fee_per_gas.map(|fee| fee.saturating_to()),
            max_fee_per_blob_gas: self.max_fee_per_blob_gas.saturating_to(),
            blob_hashes: self.blob_versioned_hashes.clone(),
            access_list: AccessList(accesses.map(item).collect()),
            ..TxEnv::default()
        };
        tx.derive_tx_type().ok().map(|()| tx)
    }
}

pub fn run(test: &StateTest) -> Vec<(String, Outcome)> {
    let variants = test.post.iter().flat_map(|(fork, expectations)| expectations.iter().map(move |expected| (fork, expected)));
    variants.map(|(fork, expected)| (format!("{fork} {:?}", expected.indexes), run_variant(test, fork, expected))).collect()
}

fn run_variant(test: &StateTest, fork: &str, expected: &Expectation) -> Outcome {
    let fork = match fork {
        "EIP150" => Ok(SpecId::TANGERINE),
        "EIP158" => Ok(SpecId::SPURIOUS_DRAGON),
        "ConstantinopleFix" => Ok(SpecId::PETERSBURG),
        "Paris" => Ok(SpecId::MERGE),
        name => name.parse(),
    };
    let Ok(fork) = fork else { return Outcome::UnknownFork };
    if expected.expect_exception.is_some() {
        return Outcome::NotRun(reference::NotRun::InvalidTransaction);
    }
    let Some(tx) = test.transaction.at(&expected.indexes) else { return Outcome::NoReference };
    let is_taken = |account: &Account| !account.nonce.is_zero() || !account.code.is_empty();
    let has_no_frame = match tx.kind {
        TxKind::Call(to) => Precompiles::new(PrecompileSpecId::from_spec_id(fork)).contains(&to),
        TxKind::Create => test.pre.get(&tx.caller.create(tx.nonce)).is_some_and(is_taken),
    };
    if has_no_frame {
        return Outcome::NoFrame;
    }
    let case = Case { fork, pre: test.pre.clone(), block: test.env.block(fork), tx };
    match reference::transact(&case) {
        Ok(run) if (root(&run.effects.state), logs_hash(&run.logs)) == (expected.hash, expected.logs) => {
            Outcome::Compared(compare(&case, &run, Inputs::Constant))
        }
        Ok(_) | Err(reference::NotRun::InvalidTransaction) => Outcome::NoReference,
        Err(why) => Outcome::NotRun(why),
    }
}

fn root(state: &State) -> B256 {
    let leaf = |account: &Account| {
        let slots = account.storage.iter().filter(|(_, value)| !value.is_zero()).map(|(&slot, &value)| (slot.into(), value));
        TrieAccount {
            nonce: account.nonce.to(),
            balance: account.balance,
            storage_root: storage_root_unhashed(slots),
            code_hash: keccak256(&account.code),
        }
    };
    state_root_unhashed(state.iter().map(|(&address, account)| (address, leaf(account))))
}
