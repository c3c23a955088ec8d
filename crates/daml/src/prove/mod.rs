//! `prove`: properties of the active contracts, by induction where that works and within bounds where it doesn't.

mod bounded;
mod claims;
mod confirm;
mod induction;
mod moment;
mod prover;
mod vocabulary;

use crate::Settings;
use crate::eval::Machine;
use crate::lf::Program;
use crate::replay::{Claim, Saved, Scenario, narrate, script_source};
use crate::symbolic::{Fidelity, Inputs, MOST_ITEMS, Path, World};
use crate::value::Value;
use claims::Specs;
use confirm::{Violation, confirm};
use indenture_report::{Grounds, PropertyResult, Statistics, Status, SubjectResult, Verdict};
use indenture_solver::{Budget, Solver, Workers};
use indenture_spec::{Kind, SpecFile};
use indenture_term::Terms;
use induction::Standing;
use prover::{Prover, Situation};
use std::rc::Rc;

const REPLAYED: &str = "replayed on the concrete ledger";

pub fn prove(program: &Program, files: &[SpecFile], settings: &Settings, workers: &Workers) -> SubjectResult {
    attempt(program, files, settings, workers).unwrap_or_else(|error| SubjectResult::failed("", "", error))
}

fn attempt(program: &Program, files: &[SpecFile], settings: &Settings, workers: &Workers) -> Result<SubjectResult, String> {
    let (specs, terms, budget) =
        (Specs::read(files)?, Rc::new(Terms::default()), Budget::new(settings.deadline, settings.budget));
    let (solver, mut machine) = (Solver::new(&terms, workers, &budget), Machine::new(program, budget.clone()));
    let filler = crate::replay::filler(&mut machine);
    machine.path = Some(Path::new(Inputs::new(terms.clone(), Fidelity::Proof), World::Open).into());
    let (formulas, memory, violations, replays) = Default::default();
    let mut prover = Prover {
        machine: &mut machine,
        terms: &terms,
        solver: &solver,
        specs: &specs,
        formulas,
        memory,
        effort: settings.effort,
        filler,
        violations,
        replays,
        paths: 0,
    };
    let monitors = Default::default();
    let empty = || Situation { entries: &[], step: None, time: Value::Time(0), monitors: &monitors, number: 0 };
    prover.formulas = prover.at(empty(), false, |specs, _, moment| Ok(specs.formulas(moment)))?;
    prover.judge(empty())?;

    let standings = prover.induct()?;
    let open = (0..standings.len())
        .filter(|&index| prover.is_unrefuted(index) && matches!(standings[index], Standing::Open(_)))
        .collect();
    let depths = prover.search(open, settings.depth)?;
    let lemmas = || {
        prover
            .formulas
            .iter()
            .zip(&standings)
            .filter(|(_, standing)| matches!(standing, Standing::Proved { .. }))
            .map(|(formula, _)| formula.expr.to_string())
    };
    let texts: Vec<String> = files.iter().map(|file| file.text.clone()).collect();
    let saved = |claim: Claim, scenario: &Scenario, script: String| {
        Saved::new(program, &settings.input, claim, scenario, script).to_json().filter(|_| settings.keeps_evidence)
    };
    let property = |(index, formula): (usize, &claims::Formula)| {
        let (name, specs) = (formula.property.name.clone(), texts.clone());
        let (verdict, mut grounds) = match (prover.violations.get(&index), &standings[index], depths.get(&index)) {
            (Some(violation @ Violation { scenario, played, chosen, .. }), ..) => {
                let claim = Claim::Violation { property: index, specs, chosen: chosen.clone() };
                let counterexample =
                    saved(claim, scenario, script_source(program, scenario, played, &format!("This breaks `{name}`.")));
                (Verdict::Violated, Grounds { counterexample, ..grounds_of(program, violation) })
            }
            (_, Standing::Proved { .. }, _) => {
                let certificate = saved(Claim::Proof { property: index, specs }, &Scenario::default(), String::new());
                let invariant = lemmas().filter(|lemma| *lemma != formula.expr.to_string()).collect();
                (
                    Verdict::Proved,
                    Grounds { reason: "every command keeps it".into(), invariant, certificate, ..Grounds::default() },
                )
            }
            (_, Standing::Open(why), Some(&depth @ 1..)) => {
                let bounds = vec![
                    format!("{depth} commands"),
                    format!("lists and maps of up to {MOST_ITEMS} items"),
                    "time passes only with a command".into(),
                ];
                (Verdict::Bounded, Grounds { reason: why.clone(), bounds, ..Grounds::default() })
            }
            (_, Standing::Open(why), _) => (Verdict::Unknown, Grounds { reason: why.clone(), ..Grounds::default() }),
        };
        let verdict = match (verdict, formula.property.kind) {
            (Verdict::Proved, Kind::Reachable) => {
                grounds.reason = "no run reaches it, by induction".into();
                Verdict::Violated
            }
            (Verdict::Violated, Kind::Reachable) => Verdict::Proved,
            (Verdict::Bounded, Kind::Reachable) => Verdict::Unknown,
            _ => verdict,
        };
        let vacuous = verdict == Verdict::Proved && matches!(standings[index], Standing::Proved { is_vacuous: true });
        grounds.reason = if vacuous { "its premise never holds".into() } else { grounds.reason };
        PropertyResult { name, verdict, location: formula.file.locate(formula.property.span), vacuous, grounds }
    };
    let own = [
        "a step is one command, by any parties, who may be shown any contract".to_owned(),
        "only the input's templates exist".into(),
    ];
    Ok(SubjectResult {
        status: Status::Complete,
        properties: prover.formulas.iter().enumerate().filter(|(_, formula)| !formula.is_hint).map(property).collect(),
        assumptions: specs.assumptions().map(|(_, expr)| expr.to_string()).chain(own).collect(),
        statistics: Statistics { paths: prover.paths, solver_queries: solver.queries(), ..Statistics::default() },

        ..SubjectResult::default()
    })
}

fn grounds_of(program: &Program, violation: &Violation) -> Grounds {
    Grounds {
        reason: REPLAYED.into(),
        trace: narrate(program, &violation.scenario, &violation.played),
        state: violation.state.clone(),
        ..Grounds::default()
    }
}

/// A counterexample is run again. A proof's obligations are built again from the package, for a fresh solver.
pub fn recheck(
    program: &Program,
    saved: &Saved,
    deadline: Option<std::time::Instant>,
    workers: &dyn Fn() -> Result<Workers, String>,
) -> Result<PropertyResult, String> {
    let (Claim::Violation { property, specs, .. } | Claim::Proof { property, specs }) = &saved.claim else {
        return Err("this is no verdict".into());
    };
    let files: Vec<SpecFile> =
        specs.iter().map(|text| SpecFile { path: "the saved specification".into(), text: text.clone() }).collect();
    let (specs, scenario) = (Specs::read(&files)?, saved.scenario(program)?);
    let own = specs.properties().nth(*property).ok_or("the specification has no such property")?;
    let mut result = PropertyResult { name: own.name.clone(), ..PropertyResult::default() };
    let (mut holds, mut fails) = (Verdict::Proved, Verdict::Violated);
    if own.kind == Kind::Reachable {
        std::mem::swap(&mut holds, &mut fails);
    }
    match &saved.claim {
        Claim::Violation { chosen, .. } => {
            let mut machine = Machine::new(program, Budget::new(deadline, None));
            result.grounds.reason = "the saved steps don't break it".into();
            if let Some(violation) = confirm(&mut machine, &specs, *property, scenario, chosen.clone()) {
                (result.verdict, result.grounds) = (fails, grounds_of(program, &violation));
            }
        }
        _ => {
            let again = attempt(
                program,
                &files,
                &Settings { depth: 0, keeps_evidence: true, deadline, ..Settings::default() },
                &workers()?,
            )?
            .properties
            .swap_remove(*property);
            result.verdict = if again.grounds.certificate.is_some() { holds } else { Verdict::Unknown };
            result.grounds = Grounds { certificate: None, counterexample: None, ..again.grounds };
        }
    }
    Ok(result)
}
