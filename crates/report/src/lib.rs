//! The one report type that every platform fills in, and its renderers.

mod finding;
mod result;
mod rule;

pub use finding::{Evidence, Finding, Label, Location, Severity, TraceStep};
pub use result::{Coverage, Reason, ReasonKind, Report, Statistics, Status, SubjectResult};
pub use rule::RulePage;
