//! The rules. Each has its page, and says what in a transaction would be its witness.

mod access_control;
pub mod dead_choice;
mod idor;
mod privacy_leak;
mod replayable_choice;
pub mod runtime_error;
mod value_not_conserved;
mod weak_signatory;

use crate::lf::SpanId;
use crate::scan::Scene;
use indenture_report::{RulePage, Severity};
use indenture_term::Term;

pub struct Rule {
    pub page: RulePage,
    /// For a transaction that commits.
    pub suspect: fn(&Scene) -> Vec<Suspicion>,
    /// How many times the command has to commit, each time with the witness.
    pub times: usize,
}

/// A witness that a transaction may be.
#[derive(Clone)]
pub struct Suspicion {
    /// Tells it from the rule's others, in a symbolic run and in its replay alike.
    pub key: String,
    pub holds: Term,
    /// Where it is below the rule's.
    pub lessened_to: Option<Severity>,
    pub span: Option<SpanId>,
    /// Follows the name of the choice.
    pub message: String,
    pub label: &'static str,
    pub witness: String,
}

impl Suspicion {
    fn new(key: String, holds: Term, (span, label): (Option<SpanId>, &'static str), message: String, witness: String) -> Self {
        Self { key, holds, lessened_to: None, span, message, label, witness }
    }

    fn lessened_to(self, severity: Severity) -> Self {
        Self { lessened_to: Some(severity), ..self }
    }
}

pub static RULES: [&Rule; 8] = [
    &idor::RULE,
    &access_control::RULE,
    &weak_signatory::RULE,
    &replayable_choice::RULE,
    &value_not_conserved::RULE,
    &dead_choice::RULE,
    &runtime_error::RULE,
    &privacy_leak::RULE,
];

pub fn rule_pages() -> Vec<&'static RulePage> {
    RULES.iter().map(|rule| &rule.page).collect()
}
