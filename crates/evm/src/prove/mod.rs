//! Proofs of properties, and symbolic tests.

mod closing;
mod evidence;
mod grounds;
mod model;
mod names;
mod problem;
mod properties;
mod replay;
mod specs;
mod symbolic;
mod targets;
mod tests;

use crate::Settings;

pub use evidence::{Recheck, is_proof_evidence, recheck};
pub use indenture_prover::Engine;
pub use indenture_spec::SpecFile;
pub use properties::{proof_subjects, prove};
pub use specs::{built_in_spec, check_spec, stand_ins};
pub use tests::{run_tests, symbolic_tests};

/// What to prove, and how.
#[derive(Clone, Debug, Default)]
pub struct Brief {
    pub specs: Vec<SpecFile>,
    /// Empty for all.
    pub engines: Vec<Engine>,
    /// Puts each certificate and counterexample in the report.
    pub keeps_evidence: bool,
}

impl Brief {
    fn options(&self, settings: &Settings) -> indenture_prover::Options {
        indenture_prover::Options { engines: self.engines.clone(), depth: settings.depth, effort: settings.effort }
    }
}
