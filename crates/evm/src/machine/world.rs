//! What a transaction runs in.

use super::{Cell, Code, CodeId, Proving, Symbols};
use alloy_primitives::{Address, B256, U256};
use indenture_term::{Term, Terms};
use revm::primitives::hardfork::SpecId;
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::sync::Arc;

/// What to make of accounts whose code the world doesn't have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outside {
    /// They have none.
    Empty,
    /// They may fail or return anything.
    Answers,
    /// They may also call back, after which nothing is known of the state.
    CallsBack,
}

pub trait World {
    fn outside(&self) -> Outside;

    fn proving(&self) -> Option<&dyn Proving> {
        None
    }

    fn code(&self, address: Address) -> Option<Arc<Code>>;

    fn nonce(&self, address: Address) -> u64;

    /// What the cell held when the transaction began (epoch 0), or after the latest chance to call back.
    fn read(&self, terms: &Terms, cell: Cell, epoch: u32) -> Term;

    /// The accounts with code that a symbolic address may turn out to be.
    fn contracts(&self) -> Vec<Address>;

    /// Whether the contract is known to have a function with this selector.
    fn answers_to(&self, _address: Address, _selector: u32) -> bool {
        false
    }

    /// The term's value right after deployment, if that settles it.
    fn first_value(&self, _terms: &Terms, _term: Term) -> Option<U256> {
        None
    }

    fn block_hash(&self, terms: &Terms, number: Term) -> Term {
        terms.hash(&[terms.constant(Block::HASH_SEED), number], 64)
    }

    /// Those of the transaction's blobs.
    fn blob_hashes(&self) -> &[B256] {
        &[]
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Block {
    pub number: Term,
    pub timestamp: Term,
    pub coinbase: Term,
    pub randomness: Term,
    pub gas_limit: Term,
    pub base_fee: Term,
    pub blob_base_fee: Term,
    pub chain_id: Term,
}

impl Block {
    /// A block's hash is that of this word and the block's number.
    pub const HASH_SEED: U256 = U256::from_limbs([0xb10c_4a54, 0, 0, 0]);
}

pub struct Context<'a> {
    pub terms: &'a Terms,
    pub world: &'a dyn World,
    pub symbols: &'a Symbols,
    pub fork: SpecId,
    pub block: Block,
    pub origin: Term,
    pub gas_price: Term,
    pub visited: &'a Visited,
}

/// Each code that was run, and the basic blocks entered in it, by offset.
pub type Visited = RefCell<FxHashMap<CodeId, (Arc<Code>, Vec<bool>)>>;

impl Context<'_> {
    pub fn address(&self, address: Address) -> Term {
        self.terms.constant(address.into_word().into())
    }

    pub(super) fn visit(&self, id: CodeId, code: &Arc<Code>, pc: usize) {
        if self.world.proving().is_some() {
            return;
        }
        let mut visited = self.visited.borrow_mut();
        let (_, entered) = visited.entry(id).or_insert_with(|| (code.clone(), vec![false; code.plain.len()]));
        if let Some(entered) = entered.get_mut(pc) {
            *entered = true;
        }
    }
}
