//! Semantics, rules and replay of the Ethereum virtual machine.

mod cast;
mod explore;
pub mod flow;
mod gaps;
mod genesis;
pub mod input;
pub mod machine;
mod replay;
mod rules;
mod scan;
mod search;
mod settings;
mod source;
mod summary;

pub use replay::{CounterexampleError, Replay, flagged_pcs, replay};
pub use scan::scan;
pub use settings::{Settings, Subject};

pub fn rule_pages() -> Vec<&'static indenture_report::RulePage> {
    rules::RULES.iter().map(|rule| &rule.page).collect()
}

/// A self-contained Foundry test, in a contract called `name`, that passes when the attack works.
pub fn foundry_test(_name: &str, _: &serde_json::Value) -> Result<String, CounterexampleError> {
    Err(CounterexampleError("Foundry tests can't be written yet".into()))
}
