//! The one report type that every platform fills in, and its renderers.

mod baseline;
mod claim;
mod escape;
mod exit;
mod finding;
mod fingerprint;
pub mod graph;
mod property;
pub mod render;
mod result;
mod rule;
mod source;
mod suppression;

pub use baseline::{Baseline, BaselineError};
pub use escape::printable;
pub use exit::{Exit, Gate};
pub use finding::{Evidence, Finding, Label, Location, Severity, TraceStep};
pub use property::{Grounds, Outcome, PropertyResult, TestResult, Verdict};
pub use result::{Command, Coverage, Reason, ReasonKind, Report, Statistics, Status, SubjectResult, TemplateCoverage};
pub use rule::RulePage;
pub use source::Sources;
pub use suppression::{Suppressed, SuppressedBy};
