//! What became of each contract, and how far the search went.

use crate::{Finding, Label, PropertyResult, Sources, Suppressed, TestResult};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub version: u32,
    #[serde(default, skip_serializing_if = "Command::is_scan")]
    pub command: Command,
    pub results: Vec<SubjectResult>,
}

impl Report {
    pub const VERSION: u32 = 1;

    pub fn new(results: Vec<SubjectResult>) -> Self {
        Self::of(Command::Scan, results)
    }

    pub fn of(command: Command, results: Vec<SubjectResult>) -> Self {
        Self { version: Self::VERSION, command, results }
    }

    /// Those that aren't suppressed.
    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.results.iter().flat_map(|result| &result.findings)
    }
}

/// What a report answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Command {
    #[default]
    Scan,
    Prove,
    Test,
}

impl Command {
    pub(crate) fn is_scan(&self) -> bool {
        *self == Self::Scan
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Complete,
    #[default]
    Incomplete,
    Error,
}

/// Every way in which a search falls short of its stated bounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ReasonKind {
    Timeout,
    Budget,
    SolverGaveUp,
    TooManyPaths,
    /// Code that matters isn't in the input: a `delegatecall` target, an unlinked library.
    MissingCode,
    Unsupported,
    /// No arguments were found with which the constructor succeeds.
    NotDeployed,
    /// A candidate's replay went another way than predicted.
    ReplayDiverged,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Reason {
    pub kind: ReasonKind,
    /// Names the place, and what the user can do.
    pub message: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Coverage {
    pub blocks: u64,
    pub covered: u64,
}

/// Of Daml: the templates that were created, and the choices that were exercised.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TemplateCoverage {
    pub templates: u64,
    pub created: u64,
    pub choices: u64,
    pub exercised: u64,
    /// `Template` or `Template.Choice`.
    pub missed: Vec<String>,
}

impl std::fmt::Display for TemplateCoverage {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{} of {} templates, {} of {} choices", self.created, self.templates, self.exercised, self.choices)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Statistics {
    pub paths: u64,
    pub solver_queries: u64,
    pub states: u64,
    pub edges: u64,
    pub code_bytes: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SubjectResult {
    pub input: String,
    pub subject: String,
    pub status: Status,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub reasons: Vec<Reason>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// The error is the program's own fault, not the input's.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub fault: bool,
    #[serde(default)]
    pub findings: Vec<Finding>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub properties: Vec<PropertyResult>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tests: Vec<TestResult>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub suppressed: Vec<Suppressed>,
    /// Remarks on the input that change no verdict.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Label>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub coverage: Option<Coverage>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub template_coverage: Option<TemplateCoverage>,
    /// Short phrases, such as `4 transactions`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub bounds: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub assumptions: Vec<String>,
    #[serde(default)]
    pub statistics: Statistics,
    /// The files that the findings, properties and tests point into.
    #[serde(skip)]
    pub sources: Sources,
}

impl SubjectResult {
    /// Whether it is the scan or the test of a Daml package.
    pub fn covers_templates(&self) -> bool {
        self.template_coverage.is_some()
    }

    pub fn failed(input: &str, subject: &str, error: String) -> Self {
        Self { input: input.into(), subject: subject.into(), status: Status::Error, error: Some(error), ..Self::default() }
    }

    /// The subject, or the input where it never came to one.
    pub fn name(&self) -> &str {
        if self.subject.is_empty() { &self.input } else { &self.subject }
    }
}
