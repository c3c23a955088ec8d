//! Runs one transaction on the machine and on revm, and compares what they do.

pub mod ours;
pub mod reference;

use alloy_primitives::{Address, Bytes, LogData, U256, keccak256};
use revm::context::{BlockEnv, TxEnv};
use revm::primitives::hardfork::SpecId;
use serde::Deserialize;
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
pub struct Account {
    pub balance: U256,
    pub nonce: U256,
    pub code: Bytes,
    pub storage: BTreeMap<U256, U256>,
}

pub type State = BTreeMap<Address, Account>;

#[derive(Clone, Debug)]
pub struct Case {
    pub fork: SpecId,
    pub pre: State,
    pub block: BlockEnv,
    pub tx: TxEnv,
}

#[derive(Clone, Debug, Default)]
pub struct Effects {
    pub success: bool,
    pub output: Bytes,
    pub logs: Vec<LogData>,
    pub state: State,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    Agree,
    /// They differ, and revm ran out of gas in some frame.
    OutOfGas,
    /// They differ, and the value of `GAS` reached a branch or an effect, or another value changes revm's result.
    ReadsGas,
    /// They differ, and revm used more memory than a block's gas pays for.
    HugeMemory,
    /// They differ, and revm refused code for its size. The machine has no such limit, on purpose.
    CodeSizeLimit,
    Disagree(String),
}

impl Verdict {
    pub fn of(difference: Option<String>, case: &Case, ours: &ours::Run, reference: &reference::Run) -> Self {
        let seen = &reference.seen;
        match difference {
            None => Verdict::Agree,
            Some(_) if seen.out_of_gas => Verdict::OutOfGas,
            Some(_) if seen.huge_memory => Verdict::HugeMemory,
            Some(_) if ours.read_gas || reference.depends_on_gas(case) => Verdict::ReadsGas,
            Some(_) if seen.oversized_code => Verdict::CodeSizeLimit,
            Some(difference) => Verdict::Disagree(difference),
        }
    }
}

pub fn compare(case: &Case, reference: &reference::Run, inputs: ours::Inputs) -> Verdict {
    let ours = ours::transact(case, inputs, reference);
    let difference = ours.effects.as_ref().map_or_else(|why| Some(why.clone()), |effects| effects.difference(&reference.effects));
    Verdict::of(difference, case, &ours, reference)
}

impl Effects {
    /// Zero slots count as absent. So do empty accounts, which EIP-161 clears with their storage.
    pub fn difference(&self, expected: &Effects) -> Option<String> {
        let account = |state: &State, address: &Address| {
            let mut account = state.get(address).cloned().unwrap_or_default();
            let is_empty = account.balance.is_zero() && account.nonce.is_zero() && account.code.is_empty();
            account.storage.retain(|_, value| !is_empty && !value.is_zero());
            account
        };
        let in_account = |address| unless_equal(address, account(&self.state, address), account(&expected.state, address));
        unless_equal("success", self.success, expected.success)
            .or_else(|| unless_equal("output", &self.output, &expected.output))
            .or_else(|| unless_equal("logs", &self.logs, &expected.logs))
            .or_else(|| self.state.keys().chain(expected.state.keys()).find_map(in_account))
    }
}

pub fn unless_equal<T: PartialEq + std::fmt::Debug>(what: impl std::fmt::Display, ours: T, expected: T) -> Option<String> {
    (ours != expected).then(|| format!("{what}: {ours:?}, expected {expected:?}"))
}

/// The convention of the official tests, and of revm's empty database.
fn block_hash(number: U256) -> U256 {
    keccak256(number.to_string()).into()
}
