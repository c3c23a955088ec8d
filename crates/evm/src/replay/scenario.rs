//! A concrete story: a first state and transactions, with what each outside account does when it is called.

use super::{Backing, Script};
use alloy_primitives::{Address, Bytes, U256};
use revm::primitives::hardfork::SpecId;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

#[derive(Clone, Serialize, Deserialize)]
pub struct Scenario {
    #[serde(with = "fork_name")]
    pub fork: SpecId,
    pub chain_id: u64,
    pub accounts: BTreeMap<Address, StoredAccount>,
    /// Outside accounts that have code. It is written afresh for each step, from that step's reactions.
    pub puppets: BTreeSet<Address>,
    /// The puppets that are standard tokens.
    pub outside_tokens: BTreeSet<Address>,
    /// Those of them whose `transferFrom` moves an item, and not an amount.
    #[serde(default)]
    pub item_tokens: BTreeSet<Address>,
    /// Contracts of the input that answer `balanceOf`.
    pub own_tokens: BTreeSet<Address>,
    pub deployments: Vec<Step>,
    pub steps: Vec<Step>,
    /// The chain that supplies whatever `accounts` lacks.
    #[serde(skip)]
    pub backing: Option<Rc<Backing>>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct StoredAccount {
    pub balance: U256,
    pub nonce: u64,
    #[serde(default, skip_serializing_if = "<[u8]>::is_empty")]
    pub code: Bytes,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub storage: BTreeMap<U256, U256>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Call,
    /// `target` is the address that results, and `data` the creation code.
    Deploy,
    /// Ether is forced on `target` by a contract that destroys itself.
    Force,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Call {
    pub sender: Address,
    pub target: Address,
    pub value: U256,
    pub data: Bytes,
    /// Where in `data` the free numbers and addresses are, for shrinking.
    #[serde(skip)]
    pub numbers: Vec<usize>,
    #[serde(skip)]
    pub accounts: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Step {
    pub action: Action,
    #[serde(flatten)]
    pub call: Call,
    /// If it isn't the sender, it calls the sender, whose code passes the call on.
    pub origin: Address,
    pub block: BlockValues,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub reactions: Vec<Reaction>,
    /// How many times it is sent.
    pub times: u32,
    /// Each time from a new account, which also takes the sender's place in the data.
    #[serde(default)]
    pub fresh_senders: bool,
    /// Frames that the sender's code puts on the call stack first.
    #[serde(default)]
    pub depth: u32,
    #[serde(default)]
    pub reverts: bool,
    /// In a counterexample to a property, this takes the place of `reactions`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub script: Option<Box<Script>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BlockValues {
    pub number: u64,
    pub timestamp: u64,
    pub coinbase: Address,
    pub randomness: U256,
    pub gas_limit: u64,
    pub base_fee: u64,
    /// An earlier block's hash is that of this and its number.
    pub hash_seed: U256,
}

/// What an outside account does when it gets a call with this selector. Empty data counts as selector zero.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reaction {
    pub account: Address,
    pub selector: u32,
    pub refuses: bool,
    pub answer: Bytes,
    /// Made once, when `skipped` such calls with enough gas have gone by.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub callback: Option<Call>,
    #[serde(default)]
    pub skipped: u32,
}

impl Step {
    pub fn new(action: Action, call: Call, block: BlockValues) -> Self {
        Self {
            action,
            origin: call.sender,
            call,
            block,
            reactions: Vec::new(),
            times: 1,
            fresh_senders: false,
            depth: 0,
            reverts: false,
            script: None,
        }
    }

    /// Another transaction in the same block.
    pub fn beside(&self, action: Action, sender: Address, target: Address, value: U256, data: Bytes) -> Step {
        Step::new(action, Call { sender, target, value, data, ..Call::default() }, self.block)
    }

    pub fn is_hostile(&self) -> bool {
        crate::cast::HOSTILE.contains(&self.call.sender)
    }

    pub fn sent_by(&self, sender: Address) -> Step {
        Step { origin: sender, call: Call { sender, ..self.call.clone() }, ..self.clone() }
    }

    /// The same transaction, later by `seconds`, which may be negative.
    pub fn shifted(&self, seconds: i64) -> Step {
        Step {
            block: BlockValues { timestamp: self.block.timestamp.saturating_add_signed(seconds), ..self.block },
            ..self.clone()
        }
    }

    /// The step's own call, and those made back during it.
    pub fn calls_mut(&mut self) -> impl Iterator<Item = &mut Call> {
        let scripted = self.script.iter_mut().flat_map(|script| &mut script.replies).flat_map(|reply| &mut reply.deeds);
        let reacting = self.reactions.iter_mut().filter_map(|reaction| reaction.callback.as_mut());
        std::iter::once(&mut self.call).chain(reacting).chain(scripted.map(|deed| &mut deed.call))
    }
}

impl Call {
    /// A selector followed by whole words.
    pub fn encode(selector: u32, words: &[U256]) -> Bytes {
        selector.to_be_bytes().into_iter().chain(words.iter().flat_map(U256::to_be_bytes::<32>)).collect()
    }

    pub fn names(&self, account: Address) -> bool {
        self.data.windows(20).any(|bytes| account.as_slice() == bytes)
    }

    /// Replaces each argument word that equals `old`.
    pub fn replace_word(&mut self, old: U256, new: U256) {
        let mut data = self.data.to_vec();
        let words = data.get_mut(4..).unwrap_or_default().chunks_exact_mut(32);
        words.filter(|word| U256::from_be_slice(word) == old).for_each(|word| word.copy_from_slice(&new.to_be_bytes::<32>()));
        self.data = data.into();
    }

    /// The first four bytes, padded with zeros.
    pub fn selector_of(data: &[u8]) -> u32 {
        u32::from_be_bytes(std::array::from_fn(|index| data.get(index).copied().unwrap_or(0)))
    }
}

mod fork_name {
    use super::SpecId;
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    pub fn serialize<S: Serializer>(fork: &SpecId, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(fork)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<SpecId, D::Error> {
        let name = String::deserialize(deserializer)?;
        name.parse().map_err(|_| D::Error::custom(format!("unknown fork `{name}`")))
    }
}
