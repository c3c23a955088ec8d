//! Reading bytecode and a chain's state.
#![cfg(test)]

mod alloc;
mod code;
mod rpc;
