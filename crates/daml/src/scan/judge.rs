//! Replays a scenario on a fresh, concrete ledger and looks for a rule's witness. Nothing else makes a finding.

use super::Scene;
use crate::eval::Machine;
use crate::policy::Policy;
use crate::replay::{Claim, Played, Saved, Scenario, narrate};
use crate::rules::{RULES, Rule, Suspicion, dead_choice, runtime_error};
use crate::symbolic::{Fidelity, Inputs, Path, World};
use indenture_report::TraceStep;
use indenture_term::Term;

/// The replay, and the witness if it shows it.
pub fn judge(machine: &mut Machine, rule: &Rule, key: &str, policy: &Policy, scenario: &Scenario) -> (Played, Option<Suspicion>) {
    let played = scenario.play(machine);
    let (outer, is_cast) = (machine.path.take(), scenario.steps.iter().all(|step| !step.act_as.is_empty()));
    let witness = match &played.rejected {
        Some(_) if played.transactions.len() + 1 < scenario.steps.len() => None,
        Some(rejected) if rule.page.id == runtime_error::RULE.page.id => runtime_error::suspect(machine, rejected),
        Some(rejected) if rule.page.id == dead_choice::RULE.page.id => dead_choice::suspect(machine, rejected),
        Some(_) => None,
        None => {
            let mut path = Path::new(Inputs::new(Default::default(), Fidelity::Search), World::Closed);
            let shown = played.transactions.iter().rev().take(rule.times).map(|transaction| {
                let scene = Scene::new(machine.program, policy, transaction, &mut path, true)?;
                (rule.suspect)(&scene).into_iter().find(|suspicion| suspicion.key == key && suspicion.holds == Term::TRUE)
            });
            shown.collect::<Option<Vec<_>>>().filter(|all| all.len() == rule.times).and_then(|mut all| all.pop())
        }
    };
    machine.path = outer;
    (played, witness.filter(|witness| is_cast && witness.key == key))
}

/// The rule of a saved finding, what its replay shows if anything, and the trace.
pub fn replay_finding(
    program: &crate::lf::Program,
    saved: &Saved,
    deadline: Option<std::time::Instant>,
) -> Result<(String, Option<String>, Vec<TraceStep>), String> {
    let machine = &mut Machine::new(program, indenture_solver::Budget::new(deadline, None));
    let Claim::Finding { rule: id, key, policy } = &saved.claim else { return Err("this is no finding".into()) };
    let rule = RULES.iter().find(|rule| rule.page.id == id).ok_or_else(|| format!("there is no rule `{id}` for Daml"))?;
    let scenario = saved.scenario(machine.program)?;
    let (played, witness) = judge(machine, rule, key, policy, &scenario);
    Ok((id.clone(), witness.map(|witness| witness.witness), narrate(machine.program, &scenario, &played)))
}
