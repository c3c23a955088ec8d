//! A chain's state at one block.

use alloy_primitives::{Address, Bytes, U256};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Account {
    pub balance: U256,
    pub nonce: u64,
    pub code: Bytes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Head {
    pub chain_id: u64,
    pub number: u64,
    pub timestamp: u64,
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct ChainError(pub String);

/// Answers never change, and asking twice is cheap.
pub trait Chain: Send + Sync {
    fn account(&self, address: Address) -> Result<Account, ChainError>;

    fn storage(&self, address: Address, slot: U256) -> Result<U256, ChainError>;

    /// Every slot of the account that isn't zero, or `None` where the source can't list them.
    fn slots(&self, address: Address) -> Option<Vec<(U256, U256)>>;

    /// `None` where the source doesn't say.
    fn head(&self) -> Option<Head>;
}
