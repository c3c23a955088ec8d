//! What a report means to the script that asked for it.

use crate::claim::Standing;
use crate::{Evidence, Finding, Report, Severity, Status, SubjectResult};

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

/// What a run must show to pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gate {
    /// The least severity that fails.
    pub threshold: Severity,
    pub accepts_bounded: bool,
}

impl Default for Gate {
    fn default() -> Self {
        Severity::Medium.into()
    }
}

impl From<Severity> for Gate {
    fn from(threshold: Severity) -> Self {
        Self { threshold, accepts_bounded: false }
    }
}

impl Gate {
    pub(crate) fn on_finding(self, finding: &Finding) -> Exit {
        match finding.evidence {
            _ if finding.severity < self.threshold => Exit::Clean,
            Evidence::Replayed => Exit::Violated,
            Evidence::Unconfirmed => Exit::Inconclusive,
        }
    }

    pub(crate) fn on_standing(self, standing: Standing) -> Exit {
        match standing {
            Standing::Holds => Exit::Clean,
            Standing::Bounded if self.accepts_bounded => Exit::Clean,
            Standing::Broken => Exit::Violated,
            Standing::Bounded | Standing::Unknown | Standing::Vacuous => Exit::Inconclusive,
        }
    }

    /// Whoever accepts `bounded` accepts that the search for a proof fell short.
    pub(crate) fn on_status(self, result: &SubjectResult) -> Exit {
        let is_accepted = self.accepts_bounded && result.claims().any(|claim| claim.standing == Standing::Bounded);
        if is_accepted && result.status == Status::Incomplete { Exit::Clean } else { result.exit() }
    }
}

impl SubjectResult {
    /// Its findings, properties and tests aside.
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
    pub fn exit(&self, gate: impl Into<Gate>) -> Exit {
        let gate = gate.into();
        let of_statuses = self.results.iter().map(|result| gate.on_status(result));
        let of_findings = self.findings().map(|finding| gate.on_finding(finding));
        let of_claims = self.claims().map(|claim| gate.on_standing(claim.standing));
        of_statuses.chain(of_findings).chain(of_claims).reduce(Exit::or).unwrap_or(Exit::BadInput)
    }
}
