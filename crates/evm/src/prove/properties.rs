//! `prove`: the properties of one subject, from the model to the report.

use super::Brief;
use super::evidence::Evidence;
use super::grounds::{assumptions, tell};
use super::model::assertions::Assertions;
use super::model::workshop::{Aim, Workshop};
use super::problem::{build, plan};
use super::replay::{Case, Claim, realise};
use super::specs::Specs;
use crate::input::Bundle;
use crate::{Settings, Subject};
use indenture_prover::{Answer, Goal, decide};
use indenture_report::{Location, PropertyResult, Statistics, Status, SubjectResult, Verdict};
use indenture_solver::{Budget, Solver, Workers};
use indenture_spec::Kind;
use indenture_term::Terms;
use std::collections::BTreeSet;

/// VerX's name for the contract that makes the first state.
const DEPLOYER: &str = "Deployer";
/// Building the model may take one part in this many of the time and the work.
const MODEL_SHARE: usize = 2;
/// The claim about the `assert`s that have no place of their own.
const ALL_ASSERTIONS: &str = "assertions";

/// The subjects among the `candidates` that the specifications speak of, or with none, that have `assert`s.
pub fn proof_subjects(bundle: &Bundle, brief: &Brief, candidates: &[usize]) -> Result<Vec<Subject>, String> {
    let (specs, assertions) = (Specs::read(&brief.specs)?, Assertions::new(bundle));
    let names: BTreeSet<String> = specs.0.iter().flat_map(|(_, spec)| spec.names()).collect();
    let contract = |index: usize| &bundle.contracts[index];
    let is_named = |&index: &usize| names.contains(&contract(index).name);
    let creates = |index: usize, other: usize| {
        let (outer, inner) = (contract(index).creation.as_ref(), contract(other).runtime.as_ref());
        index == other
            || outer
                .zip(inner)
                .is_some_and(|(outer, inner)| outer.bytes.windows(inner.bytes.len().max(1)).any(|part| part == inner.bytes))
    };
    let named: Vec<usize> = (0..bundle.contracts.len())
        .filter(is_named)
        .filter(|&index| contract(index).name != "StandardToken" || candidates.contains(&index))
        .collect();
    if let Some(&index) = candidates.iter().find(|&&index| {
        contract(index).name == DEPLOYER
            && !is_named(&index)
            && contract(index).abi.as_ref().is_some_and(|abi| abi.functions.is_empty())
    }) {
        return Ok(vec![Subject::Fixture(index)]);
    }
    let chosen: Vec<usize> = if specs.0.is_empty() {
        let is_orphan = |index: usize| assertions.spans.iter().any(|span| Some(span.source as usize) == contract(index).source);

        let links = |index: usize, other: usize| {
            contract(index)
                .creation
                .iter()
                .chain(&contract(index).runtime)
                .flat_map(|code| &code.links)
                .any(|link| link.library == contract(other).name)
        };
        let has_code = |&other: &usize| contract(other).runtime.as_ref().is_some_and(|code| !code.bytes.is_empty());
        let mut asserting: Vec<usize> =
            (0..bundle.contracts.len()).filter(has_code).filter(|&other| assertions.may_have(contract(other))).collect();
        // So do those that link to or create one that does.
        for next in 0.. {
            let Some(&used) = asserting.get(next) else { break };
            let uses =
                |user: &usize| !asserting.contains(user) && (links(*user, used) || has_code(&used) && creates(*user, used));
            asserting.extend((0..bundle.contracts.len()).filter(uses).collect::<Vec<_>>());
        }
        let asserts = |index: &usize| asserting.contains(index) || assertions.may_have(contract(*index));
        let found: Vec<usize> = candidates.iter().copied().filter(asserts).collect();
        if found.is_empty() { candidates.iter().copied().filter(|&index| is_orphan(index)).take(1).collect() } else { found }
    } else if named.is_empty() {
        let is_base = |&index: &usize| {
            candidates.iter().any(|&other| {
                other != index && contract(other).layout.iter().any(|layout| layout.lineage.contains(&contract(index).name))
            })
        };
        let derived: Vec<usize> = candidates.iter().copied().filter(|index| !is_base(index)).collect();
        let scores: Vec<usize> = derived.iter().map(|&index| likeness(&specs, contract(index))).collect();
        derived.iter().zip(&scores).filter(|&(_, score)| Some(score) == scores.iter().max()).map(|(&index, _)| index).collect()
    } else {
        let makes_all = |index: &usize| named.iter().all(|&other| creates(*index, other));
        let makers: Vec<usize> = candidates.iter().copied().filter(makes_all).collect();
        let own: Vec<usize> = makers.iter().copied().filter(is_named).collect();
        if makers.is_empty() && candidates.iter().any(is_named) {
            let names: Vec<String> = named.iter().map(|&index| format!("`{}`", contract(index).name)).collect();
            return Err(format!(
                "no one contract deploys {}; write one that does, and name it with --setup",
                names.join(" and ")
            ));
        }
        if own.is_empty() { makers } else { own }
    };
    Ok(chosen.into_iter().map(Subject::Contract).collect())
}

/// How many of the contract's functions and variables the files mention.
fn likeness(specs: &Specs, contract: &crate::input::Contract) -> usize {
    let words: BTreeSet<&str> =
        specs.0.iter().flat_map(|(file, _)| file.text.split(|letter: char| !letter.is_alphanumeric() && letter != '_')).collect();
    let variables = contract.layout.iter().flat_map(|layout| &layout.variables).map(|variable| &variable.name);
    let own: BTreeSet<&str> =
        contract.abi.iter().flat_map(|abi| abi.functions.keys()).chain(variables).map(String::as_str).collect();
    own.intersection(&words).count()
}

/// The caller fills in `input` and `subject`, and an empty `Location::file`.
pub fn prove(bundle: &Bundle, subject: &Subject, brief: &Brief, settings: &Settings, workers: &Workers) -> SubjectResult {
    attempt(bundle, subject, brief, settings, workers).unwrap_or_else(|error| SubjectResult::failed("", "", error))
}

/// A claim's name and place.
pub fn describe(workshop: &Workshop, specs: &Specs, claim: &Claim) -> (String, Location) {
    match *claim {
        Claim::Property(index) => specs
            .properties()
            .nth(index)
            .map(|(file, property)| (property.name.clone(), file.locate(property.span)))
            .unwrap_or_default(),
        Claim::Assertion(Some(index)) => {
            let Some(span) = workshop.assertions.spans.get(index) else { return Default::default() };
            let file = &workshop.bundle.sources[span.source as usize];
            let function = workshop.assertions.home(index).map(|home| home.name.clone());
            let location =
                Location { function: function.clone(), ..Location::of_bytes(&file.path, &file.text, span.start, span.end) };
            (format!("{}:{}", function.as_deref().unwrap_or("assert"), location.line.unwrap_or_default()), location)
        }
        Claim::Assertion(None) => (ALL_ASSERTIONS.into(), Location::default()),
        Claim::Test(ref signature) => (signature.clone(), Location::default()),
    }
}

/// What `reachable(p)` claims is that the prover's goal fails.
pub fn is_reachability(specs: &Specs, claim: &Claim) -> bool {
    matches!(*claim, Claim::Property(index) if specs.properties().nth(index).is_some_and(|(_, property)| property.kind == Kind::Reachable))
}

/// Leaves out the claim about all assertions where one with a place tells of the same failure.
fn without_echo(claims: &[(Claim, usize)], properties: Vec<PropertyResult>) -> Vec<PropertyResult> {
    let is_violated = |property: &PropertyResult| property.verdict == Verdict::Violated;
    let is_told = claims
        .iter()
        .zip(&properties)
        .any(|((claim, _), property)| matches!(claim, Claim::Assertion(Some(_))) && is_violated(property));
    let is_echo = |claim: &Claim, property: &PropertyResult| is_told && *claim == Claim::Assertion(None) && is_violated(property);
    claims
        .iter()
        .zip(properties)
        .filter(|((claim, _), property)| !is_echo(claim, property))
        .map(|(_, property)| property)
        .collect()
}

fn attempt(
    bundle: &Bundle,
    subject: &Subject,
    brief: &Brief,
    settings: &Settings,
    workers: &Workers,
) -> Result<SubjectResult, String> {
    let (terms, budget, specs) = (Terms::default(), Budget::new(settings.deadline, settings.budget), Specs::read(&brief.specs)?);
    let (share, (plan, is_fixture)) = (budget.turn(MODEL_SHARE), plan(bundle, subject, &specs)?);
    let workshop = Workshop::new(&terms, bundle, settings, &share, false);
    let problem = build(&workshop, &plan, is_fixture, &specs)?;
    budget.spend(share.spent());
    tracing::debug!("{} paths, {} components", problem.paths, problem.system.components.len());

    let goal = |(claim, id): &(Claim, usize)| Goal { id: *id, name: describe(&workshop, &specs, claim).0, aside_to: None };
    let mut goals: Vec<Goal> = problem.claims.iter().map(goal).collect();
    let mut premises = Vec::new();
    for (index, _) in specs.properties().enumerate().filter(|(index, _)| workshop.premises.borrow().contains(index)) {
        premises.push(index);
        goals.push(Goal {
            id: workshop.goal(Aim::Premise(index)),
            name: format!("the premise of {}", goals[index].name),
            aside_to: Some(goals[index].id),
        });
    }
    let (solver, case) = (
        Solver::new(&terms, workers, &budget),
        Case { bundle, plan: &plan, specs: &specs, assertions: &workshop.assertions, is_fixture },
    );
    let mut answers = decide(&terms, &problem.system, &solver, &goals, &brief.options(settings), &mut |goal, trace| {
        let (claim, _) = problem.claims.iter().find(|&&(_, id)| id == goal)?;
        case.confirm(claim, realise(&workshop, &plan, trace))
    });
    let asides = answers.split_off(problem.claims.len());
    let is_vacuous = |claim: &Claim| {
        premises
            .iter()
            .zip(&asides)
            .any(|(&index, answer)| *claim == Claim::Property(index) && matches!(answer, Answer::Proved { .. }))
    };
    let never_starts = problem.is_stillborn
        || !answers.iter().any(|answer| matches!(answer, Answer::Refuted(_)))
            && !indenture_prover::can_start(&terms, &problem.system, &solver);

    let property = |((claim, _), answer): (&(Claim, usize), Answer<_>)| {
        let (name, location) = describe(&workshop, &specs, claim);
        let evidence = brief.keeps_evidence.then(|| Evidence::new(&name, bundle, subject, brief, settings, claim));
        let (verdict, mut grounds) = tell(&workshop, answer, evidence);
        let verdict = match (verdict, is_reachability(&specs, claim)) {
            (Verdict::Proved, true) => {
                grounds.reason = format!("no run reaches it: {}", grounds.reason);
                Verdict::Violated
            }
            (Verdict::Violated, true) => Verdict::Proved,
            (Verdict::Bounded, true) => Verdict::Unknown,
            _ => verdict,
        };
        let vacuous = verdict == Verdict::Proved && (never_starts || is_vacuous(claim));
        if vacuous {
            grounds.reason =
                if never_starts { "no deployment succeeds and meets the assumptions" } else { "its premise never holds" }.into();
        }
        PropertyResult { name, verdict, location, vacuous, grounds }
    };
    let assumed = specs.assumptions().map(|(_, formula)| formula.to_string());
    let summarised =
        specs.summaries().map(|(_, summary)| format!("{} is a standard {}, once it is set", summary.subject, summary.kind));
    let left_out =
        problem.leaves_out_math.then(|| "an `assert` in a base or library with `Math` in its name only checks input".to_owned());
    let unborn = plan.creation.is_none().then(|| "with no constructor, storage starts empty".to_owned());
    Ok(SubjectResult {
        status: Status::Complete,
        properties: without_echo(&problem.claims, problem.claims.iter().zip(answers).map(property).collect()),
        assumptions: assumed
            .chain(summarised)
            .chain(left_out)
            .chain(unborn)
            .chain(assumptions(&workshop, &problem.system))
            .collect(),
        statistics: Statistics { paths: problem.paths, solver_queries: solver.queries(), ..Statistics::default() },
        ..SubjectResult::default()
    })
}
