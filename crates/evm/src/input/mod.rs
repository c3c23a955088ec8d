//! What a front end hands over: compiled contracts, their sources, and a chain's state.

mod alloc;
mod bundle;
mod chain;
mod check;
mod creation;
mod hex;
mod layout;
mod proxy;
mod rpc;
mod wire;

pub use alloc::AllocState;
pub use bundle::{Arithmetic, Bundle, Bytecode, Contract, ContractKind, Definition, Link, SourceFile, Span};
pub use chain::{Account, Chain, ChainError, Head};
pub use hex::HexError;
pub use layout::{Home, Layout, Position, Type, TypeId, Variable};
pub use proxy::implementation;
pub use rpc::RpcChain;
