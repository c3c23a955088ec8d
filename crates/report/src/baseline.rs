//! Findings that a project already knows of.

use crate::{Report, Severity, SuppressedBy};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Baseline {
    version: u32,
    findings: BTreeSet<Entry>,
}

/// Only the fingerprint and the severity are matched; the rest is for whoever reviews the file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Entry {
    file: String,
    subject: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    function: Option<String>,
    rule: String,
    severity: Severity,
    fingerprint: String,
}

#[derive(Debug, thiserror::Error)]
pub enum BaselineError {
    #[error("not a baseline: {0}")]
    Malformed(#[from] serde_json::Error),
    #[error("a baseline of version {0}, but this program reads version {VERSION}")]
    Version(u32),
}

impl Baseline {
    /// Every finding but those that a comment suppresses.
    pub fn of(report: &Report) -> Self {
        let entries = report.results.iter().flat_map(|result| {
            let known = result.suppressed.iter().filter(|suppressed| suppressed.by == SuppressedBy::Baseline);
            result.findings.iter().chain(known.map(|suppressed| &suppressed.finding)).map(|finding| Entry {
                file: finding.location.file.clone(),
                subject: result.subject.clone(),
                function: finding.location.function.clone(),
                rule: finding.rule.clone(),
                severity: finding.severity,
                fingerprint: result.fingerprint(finding),
            })
        });
        Self { version: VERSION, findings: entries.collect() }
    }

    pub fn parse(text: &str) -> Result<Self, BaselineError> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        match serde_json::from_str::<Versioned>(text)?.version {
            VERSION => Ok(serde_json::from_str(text)?),
            other => Err(BaselineError::Version(other)),
        }
    }

    /// Suppresses the findings that it lists, unless they have become more severe.
    pub fn apply(&self, report: &mut Report) {
        for result in &mut report.results {
            let known = result.findings.iter().map(|finding| {
                let fingerprint = result.fingerprint(finding);
                let listed =
                    self.findings.iter().any(|entry| entry.fingerprint == fingerprint && entry.severity >= finding.severity);
                listed.then(|| "in the baseline".to_owned())
            });
            result.suppress(SuppressedBy::Baseline, known.collect());
        }
    }
}
