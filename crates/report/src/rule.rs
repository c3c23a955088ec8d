//! A rule's page, as `explain` and SARIF show it.

use crate::Severity;

#[derive(Clone, Copy, Debug)]
pub struct RulePage {
    pub id: &'static str,
    /// When the witness shows the harm.
    pub severity: Severity,
    pub title: &'static str,
    /// What a replay must show.
    pub witness: &'static str,
    pub not_a_finding: &'static str,
    /// How to mend it, in one line that starts in lower case.
    pub help: &'static str,
    /// Source code with the flaw, and without it. Both run as tests.
    pub vulnerable: &'static str,
    pub fixed: &'static str,
}
