//! A choice that crashes on a valid contract.

use super::{Rule, Suspicion};
use crate::eval::{Failure, Machine};
use crate::ledger::{Node, Rejected};
use indenture_report::{RulePage, Severity};
use indenture_term::Term;

pub static RULE: Rule = Rule {
    page: RulePage {
        id: "runtime-error",
        severity: Severity::Medium,
        title: "A choice can crash",
        witness: "A choice on a valid contract fails in a partial function, a division by zero or a pattern that doesn't match.",
        not_a_finding: "`assert`, `abort`, `error` and `ensure`. Overflow from absurd amounts. A crash in another package's choice is low.",
        help: "handle the missing case, or rule it out with `ensure` or an `assertMsg` that says why",
        vulnerable: include_str!("examples/runtime-error.daml"),
        fixed: include_str!("examples/runtime-error.fixed.daml"),
    },
    suspect: |_| Vec::new(),
    times: 1,
};

/// What the standard library and the compiler say of partial functions and patterns, and the name for each.
const MISTAKES: [(&str, &str); 9] = [
    (": empty list", "an empty list"),
    ("fromSome: None", "`fromSome None`"),
    ("(!!): ", "an index outside its list"),
    ("Non-exhaustive ", "a case that no pattern matches"),
    ("Pattern match failure", "a case that no pattern matches"),
    ("No match in record selector", "a field that the constructor lacks"),
    ("Missing field in record construction", "a field that was never set"),
    ("is defined only for", "a number outside a function's domain"),
    (".toEnum: ", "a number that is no constructor's"),
];

pub fn suspect(machine: &mut Machine, rejected: &Rejected) -> Option<Suspicion> {
    let is_crash = |kind: &str| matches!(kind, "GeneralError" | "ArithmeticError" | "error");
    matches!(rejected.failure, Failure::Exception(_) | Failure::Error(_)).then_some(())?;
    let explained = machine.explain(&rejected.failure);
    let (_, text) = explained.split_once(": ").filter(|(kind, _)| is_crash(kind))?;
    let is_division = (text.contains("(DIV_") || text.contains("(MOD_")) && (text.ends_with(" 0).") || text.ends_with(" 0.0)."));
    // A library function's complaint is its name and no more, and anything longer is the contract's own.
    let is_said = |sign: &str| text.contains(sign) && (sign != MISTAKES[0].0 || text.split(' ').count() == 3);
    let cause = if is_division { "a division by zero" } else { MISTAKES.iter().find(|(sign, _)| is_said(sign))?.1 };
    // A file's path depends on where the command is run.
    let place = rejected
        .span
        .map(|span| machine.program[span])
        .map(|span| (&machine.program[machine.program[span.module].name], span.start));
    let key = format!("{cause} at {place:?}");
    let suspicion = Suspicion::new(
        key,
        Term::TRUE,
        (rejected.span, "it fails here"),
        format!("can crash on {cause}"),
        format!("it fails with {explained}"),
    );
    let unfinished = rejected.attempt.nodes().filter_map(Node::exercise).filter(|exercise| exercise.result.is_none());
    let packages: Vec<_> = unfinished.map(|exercise| machine.program.package_of(exercise.contract.template)).collect();
    Some(if packages.first() == packages.last() { suspicion } else { suspicion.lessened_to(Severity::Low) })
}
