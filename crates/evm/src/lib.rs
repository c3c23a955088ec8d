//! Semantics, rules and replay of the Ethereum virtual machine.

mod cast;
mod explore;
mod fixture;
pub mod flow;
mod foundry;
mod gaps;
mod genesis;
pub mod input;
pub mod machine;
mod passes;
mod prove;
mod replay;
mod rules;
mod scan;
mod search;
mod settings;
mod source;
mod summary;

pub use foundry::foundry_test;
pub use prove::{
    Brief, Engine, Recheck, SpecFile, built_in_spec, check_spec, is_proof_evidence, proof_subjects, prove, recheck, run_tests,
    stand_ins, symbolic_tests,
};
pub use replay::{CounterexampleError, Replay, flagged_pcs, replay};
pub use scan::scan;
pub use settings::{Settings, Subject};

pub fn rule_pages() -> Vec<&'static indenture_report::RulePage> {
    rules::RULES.iter().map(|rule| &rule.page).collect()
}
