//! What the outside does during one step of a counterexample to a property.

use super::Call;
use alloy_primitives::{Address, Bytes, U256};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Script {
    /// To the calls that the contracts make, in order.
    pub replies: Vec<Reply>,
    /// What outside accounts hold as it starts.
    pub purses: BTreeMap<Address, U256>,
    /// The outside accounts that have code, with its length.
    pub code_lens: BTreeMap<Address, u32>,
    /// The answers of cheatcodes that give any value.
    pub picks: Vec<Bytes>,
    /// Of the specification's variables.
    pub values: BTreeMap<String, U256>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Reply {
    pub account: Address,
    pub deeds: Vec<Deed>,
    /// What outside accounts hold afterwards.
    pub purses: BTreeMap<Address, U256>,
    pub refuses: bool,
    pub answer: Bytes,
}

/// A call back, or ether forced in.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Deed {
    pub call: Call,
    pub is_forced: bool,
    pub replies: Vec<Reply>,
}
