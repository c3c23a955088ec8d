//! What a front end hands over: compiled contracts, their sources, and a chain's state.

mod bundle;
mod chain;

pub use bundle::{Arithmetic, Bundle, Bytecode, Contract, ContractKind, Definition, Link, SourceFile, Span};
pub use chain::{Account, Chain, ChainError, Head};
