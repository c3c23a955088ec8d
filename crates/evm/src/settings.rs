//! What to scan, and how hard.

use crate::input::Chain;
use alloy_primitives::Address;
use indenture_report::Severity;
use revm::primitives::hardfork::SpecId;
use std::sync::Arc;
use std::time::Instant;

/// Where the first state comes from.
#[derive(Clone)]
pub enum Subject {
    /// Deploy this contract of the bundle. With runtime code alone, its storage starts empty.
    Contract(usize),
    /// Deploy this contract, call its `setUp()` if it has one, and scan all that it created.
    Fixture(usize),
    /// A contract that is already on a chain. The bundle, which may be empty, only lends names and sources.
    Deployed { chain: Arc<dyn Chain>, address: Address },
}

#[derive(Clone, Debug)]
pub struct Settings {
    pub fork: SpecId,
    /// Transactions in a sequence.
    pub depth: usize,
    pub deadline: Option<Instant>,
    /// Units of work, in place of `deadline`.
    pub budget: Option<u64>,
    /// Multiplies the paths followed per function and the solver's steps per question. At least 1.
    pub effort: u32,
    /// Rule ids; empty for all.
    pub rules: Vec<String>,
    /// The least severity that fails the run.
    pub threshold: Severity,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            fork: SpecId::OSAKA,
            depth: 4,
            deadline: None,
            budget: None,
            effort: 1,
            rules: Vec::new(),
            threshold: Severity::Medium,
        }
    }
}
