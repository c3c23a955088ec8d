//! A choice that can never commit.

use super::{Rule, Suspicion};
use crate::eval::{Failure, Machine};
use crate::ledger::Rejected;
use indenture_report::{RulePage, Severity};
use indenture_term::Term;

pub static RULE: Rule = Rule {
    page: RulePage {
        id: "dead-choice",
        severity: Severity::Medium,
        title: "A choice can never be exercised",
        witness: "A proof that every path through the choice fails, whatever the contracts, the actors, the arguments and the time.",
        not_a_finding: "A choice that does nothing but abort, as a retired one does, is info.",
        help: "mend the conditions that contradict each other, or remove the choice",
        vulnerable: include_str!("examples/dead-choice.daml"),
        fixed: include_str!("examples/dead-choice.fixed.daml"),
    },
    suspect: |_| Vec::new(),
    times: 1,
};

pub const KEY: &str = "dead";

/// What goes with the proof: one attempt, and how it fails.
pub fn suspect(machine: &mut Machine, rejected: &Rejected) -> Option<Suspicion> {
    (!rejected.failure.is_inconclusive()).then_some(())?;
    let explained = machine.explain(&rejected.failure);
    let aborts = matches!(rejected.failure, Failure::Error(_) | Failure::Status(_)) || explained.starts_with("GeneralError");
    let witness = format!("every path through it fails, this one with {explained}");
    let suspicion =
        Suspicion::new(KEY.into(), Term::TRUE, (None, "no run gets through this"), "can never commit".into(), witness);
    Some(if aborts { suspicion.lessened_to(Severity::Info) } else { suspicion })
}
