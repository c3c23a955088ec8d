//! What a report means to the script that asked for it.

use crate::{Evidence, Report, Severity, Status, SubjectResult};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Clean = 0,
    Violated = 1,
    /// Also bad usage, a missing outside program, and nothing to check.
    BadInput = 2,
    Inconclusive = 3,
    /// A fault in the program itself.
    Fault = 4,
}

impl Exit {
    /// The one that wins where both apply.
    pub fn or(self, other: Self) -> Self {
        let by_precedence = [Self::Fault, Self::Violated, Self::BadInput, Self::Inconclusive];
        by_precedence.into_iter().find(|&exit| exit == self || exit == other).unwrap_or(Self::Clean)
    }
}

impl SubjectResult {
    /// Its findings aside.
    pub fn exit(&self) -> Exit {
        match self.status {
            Status::Complete => Exit::Clean,
            Status::Incomplete => Exit::Inconclusive,
            Status::Error if self.fault => Exit::Fault,
            Status::Error => Exit::BadInput,
        }
    }
}

impl Report {
    pub fn exit(&self, threshold: Severity) -> Exit {
        let of_findings = self.findings().filter(|finding| finding.severity >= threshold).map(|finding| match finding.evidence {
            Evidence::Replayed => Exit::Violated,
            Evidence::Unconfirmed => Exit::Inconclusive,
        });
        self.results.iter().map(SubjectResult::exit).chain(of_findings).reduce(Exit::or).unwrap_or(Exit::BadInput)
    }
}
