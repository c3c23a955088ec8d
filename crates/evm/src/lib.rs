//! Semantics, rules and replay of the Ethereum virtual machine.

pub mod cast;
pub mod input;
pub mod machine;
mod settings;

pub use settings::{Settings, Subject};

use indenture_report::{Reason, ReasonKind, RulePage, SubjectResult, TraceStep};

/// Searches for attacks on the subject. The caller fills in `input` and `subject`, and an empty `Location::file`.
pub fn scan(_: &input::Bundle, _: &Subject, _: &Settings, _: &indenture_solver::Workers) -> SubjectResult {
    let reason = Reason { kind: ReasonKind::Unsupported, message: "no rule is registered".into() };
    SubjectResult { reasons: vec![reason], ..SubjectResult::default() }
}

pub fn rule_pages() -> Vec<&'static RulePage> {
    Vec::new()
}

/// What came of running a saved counterexample again.
pub struct Replay {
    pub rule: String,
    /// What the run showed, or `None` if the rule's witness doesn't hold.
    pub witness: Option<String>,
    pub trace: Vec<TraceStep>,
}

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct CounterexampleError(pub String);

/// Runs a finding's `counterexample` on revm. Needs no solver.
pub fn replay(_: &serde_json::Value) -> Result<Replay, CounterexampleError> {
    Err(CounterexampleError("no rule is registered".into()))
}

/// A self-contained Foundry test, in a contract called `name`, that passes when the attack works.
pub fn foundry_test(_name: &str, _: &serde_json::Value) -> Result<String, CounterexampleError> {
    Err(CounterexampleError("no rule is registered".into()))
}
