//! Semantics, rules and replay of the Ethereum virtual machine.

pub mod input;
mod settings;

pub use settings::{Settings, Subject};
