//! `test`: runs a package's scripts.

use crate::eval::Machine;
use crate::ledger::{Event, Transaction};
use crate::lf::{Program, ValueId};
use crate::remote::{Disagreement, Remote};
use crate::replay::narrate_tree;
use crate::script::{run_script, script_name};
use crate::symbolic::Move;
use crate::{Settings, per_thread};
use indenture_report::{Grounds, Outcome, Status, SubjectResult, TestResult};
use indenture_solver::Budget;
use rustc_hash::FxHashSet;

/// Of a script that fails: the last transactions before it, and the last lines that it has logged.
const TRANSACTIONS_SHOWN: usize = 8;
const LINES_SHOWN: usize = 20;

pub fn run_tests(program: &Program, scripts: &[ValueId], settings: &Settings) -> SubjectResult {
    let outcomes = per_thread(
        program,
        scripts,
        |_| (),
        |machine, (), &script| {
            machine.budget = Budget::new(settings.deadline, settings.budget);
            run_test(machine, script, settings.remote.as_ref())
        },
    );
    let played: FxHashSet<Move> = outcomes.iter().flat_map(|(_, played)| played).copied().collect();
    let moves = settings.templates.iter().flat_map(|&template| Move::of(program, template));
    SubjectResult {
        status: Status::Complete,
        template_coverage: Some(crate::coverage::of(program, moves.map(|mover| (mover, played.contains(&mover))))),
        tests: outcomes.into_iter().map(|(test, _)| test).collect(),
        ..SubjectResult::default()
    }
}

fn run_test(machine: &mut Machine, script: ValueId, remote: Option<&Remote>) -> (TestResult, FxHashSet<Move>) {
    let program = machine.program;
    machine.log = Some(Vec::new());
    let performance = run_script(machine, script);
    let (count, log) = (performance.transactions.len(), machine.log.take().unwrap_or_default());
    let played = performance.transactions.iter().flat_map(Transaction::nodes).filter_map(|node| match &node.event {
        Event::Create(contract) => Some(Move { template: contract.template, choice: None }),
        Event::Exercise(exercise) => {
            Some(Move { template: exercise.contract.template, choice: Some((exercise.owner, exercise.choice)) })
        }
        _ => None,
    });
    let name = script_name(program, script);
    let Some(failure) = &performance.failure else {
        let parties: Vec<&str> = machine.ledger.parties.iter().flatten().map(|party| &**party).collect();
        let counted = format!("{count} transaction{}", if count == 1 { "" } else { "s" });
        let (outcome, reason) = match remote.map(|remote| remote.compare(program, &parties, &performance)) {
            None => (Outcome::Passed, counted),
            Some(Ok(())) => (Outcome::Passed, counted + ", and the same on the ledger"),
            Some(Err(Disagreement::Differs(how))) => (Outcome::Failed, how),
            Some(Err(Disagreement::Unknown(why))) => (Outcome::Unknown, why),
        };
        let (location, grounds) = (program.locate(program[script].span, None), Grounds { reason, ..Grounds::default() });
        return (TestResult { name, outcome, location, grounds }, played.collect());
    };
    let shown = performance.transactions[count.saturating_sub(TRANSACTIONS_SHOWN)..].iter();
    let mut trace: Vec<_> = shown.flat_map(|transaction| narrate_tree(program, &transaction.roots)).collect();
    let mut reason = machine.explain(performance.culprit.as_ref().map_or(failure, |culprit| &culprit.failure));
    if let Some(culprit) = &performance.culprit {
        let first = trace.len();
        trace.extend(narrate_tree(program, &culprit.attempt.roots));
        trace[first..].iter_mut().for_each(|step| step.notes.push("the script ends here".into()));
        reason.extend(
            culprit
                .span
                .filter(|_| culprit.span != performance.span)
                .map(|span| format!(", at {}", program.locate(Some(span), None))),
        );
    }
    let state = log[log.len().saturating_sub(LINES_SHOWN)..].iter().map(|line| format!("logged {line}")).collect();
    let is_own = |span: &crate::lf::SpanId| program[program[*span].module].source.is_some();
    let location = program.locate(performance.span.filter(is_own).or(program[script].span), None);
    let outcome = if failure.is_inconclusive() { Outcome::Unknown } else { Outcome::Failed };
    (TestResult { name, outcome, location, grounds: Grounds { reason, trace, state, ..Grounds::default() } }, played.collect())
}
