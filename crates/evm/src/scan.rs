//! One subject from start to finish: first state, summaries, then every rule, in parallel.

use crate::explore::{LOOP_BOUND, SAMPLES, TIGHT_LOOP_BOUND};
use crate::gaps::Gaps;
use crate::genesis::Deployer;
use crate::input::Bundle;
use crate::passes::Passes;
use crate::rules::{RULES, Rule};
use crate::search::LONGEST_WAIT_YEARS;
use crate::source::Sources;
use crate::summary::calldata::SHAPES;
use crate::summary::{System, summarise};
use crate::{Settings, Subject, cast};
use indenture_report::{Statistics, Status, SubjectResult};
use indenture_solver::{Budget, Solver, Workers};
use indenture_term::Terms;

use std::cmp::Reverse;
use std::time::Instant;

/// Summaries may take one part in this many of the budget, so that the rules get their turn.
const SUMMARY_SHARE: usize = 2;

/// Searches for attacks on the subject. The caller fills in `input` and `subject`, and an empty `Location::file`.
pub fn scan(bundle: &Bundle, subject: &Subject, settings: &Settings, workers: &Workers) -> SubjectResult {
    let failed = |error: String| SubjectResult { status: Status::Error, error: Some(error), ..SubjectResult::default() };
    let (budget, started) = (Budget::new(settings.deadline, settings.budget), Instant::now());
    let (terms, share, mut gaps) = (Terms::default(), budget.turn(SUMMARY_SHARE), Gaps::default());
    let solver = Solver::new(&terms, workers, &share);
    let deployer = Deployer::new(&terms, &solver, bundle, settings, &mut gaps);
    let genesis = match subject {
        Subject::Contract(index) => deployer.contract(*index),
        Subject::Deployed { chain, address } => deployer.on_chain(chain.clone(), &[*address], Vec::new()),
        Subject::Fixture(index) => match crate::fixture::genesis(deployer, &terms, bundle, *index, settings) {
            Ok(genesis) => genesis,
            Err(error) => return failed(error),
        },
    };
    if let (Subject::Deployed { address, .. }, None, []) = (subject, genesis.chain_error.get(), &genesis.contracts[..]) {
        return failed(format!("there is no contract at {address}"));
    }
    let system = summarise(&terms, &solver, genesis, settings, &mut gaps);
    tracing::debug!("{} paths summarised as {} in {:.1?}", system.paths_explored, system.summaries.len(), started.elapsed());
    let mut solver_queries = solver.queries();
    budget.spend(share.spent());

    let passes =
        Passes { terms: terms.freeze(), system: &system, sources: Sources::new(bundle, &system.genesis.ran), settings, workers };
    let is_chosen = |rule: &&Rule| {
        !system.entries.is_empty() && (settings.rules.is_empty() || settings.rules.iter().any(|id| id == rule.page.id))
    };
    let rules: Vec<&Rule> = RULES.into_iter().filter(is_chosen).collect();
    let (mut findings, mut harmless) = (Vec::new(), Vec::new());
    for searched in passes.run(&rules, &budget, gaps.is_empty()) {
        findings.extend(searched.findings);
        gaps.absorb(searched.gaps);
        harmless.extend(searched.harmless);
        solver_queries += searched.queries;
    }
    if let Some(error) = system.genesis.chain_error.get() {
        return failed(error.to_string());
    }
    findings.sort_by_key(|finding| (Reverse(finding.severity), finding.location.line, finding.location.pc));
    let reasons = gaps.reasons();
    let scanned = system.genesis.ran.iter().filter(|(id, _)| !id.init && system.genesis.scanned_code().contains(&id.address));
    let code_bytes = scanned.map(|(_, code)| code.plain.len() as u64).sum();
    SubjectResult {
        status: if reasons.is_empty() { Status::Complete } else { Status::Incomplete },
        reasons,
        findings,
        coverage: Some(system.coverage),
        bounds: bounds(settings, &system, &harmless),
        assumptions: assumptions(&system),
        statistics: Statistics { paths: system.paths_explored, solver_queries, code_bytes, ..Statistics::default() },
        ..SubjectResult::default()
    }
}

fn bounds(settings: &Settings, system: &System, harmless: &[String]) -> Vec<String> {
    let tight: Vec<&str> = system.tightly_bound.iter().map(String::as_str).collect();
    let except = if tight.is_empty() { String::new() } else { format!(" ({TIGHT_LOOP_BOUND} in {})", tight.join(", ")) };
    let mut bounds = vec![
        format!("{} transactions", settings.depth),
        "1 call back".to_owned(),
        format!("{LOOP_BOUND} turns of a loop{except}"),
        format!("arrays of up to {} elements", SHAPES[0].elements),
        "strings and bytes of a few lengths".to_owned(),
        format!("{SAMPLES} values of any other length or offset"),
    ];
    bounds.extend(
        harmless
            .iter()
            .map(|place| format!("up to {} candidates for {place}, which did no harm", crate::search::MOST_CANDIDATES)),
    );
    bounds
}

fn assumptions(system: &System) -> Vec<String> {
    let genesis = &system.genesis;
    let calls = || system.summaries.iter().flat_map(|summary| summary.path.calls());
    let creates = system
        .summaries
        .iter()
        .flat_map(|summary| &summary.path.events)
        .any(|event| matches!(event, crate::machine::Event::Create { .. }));
    let most = crate::replay::ether(cast::LARGEST_VALUE);
    let limits = format!(
        "a transaction on chain {} has 8 to 16 million gas, sends at most {most}, and comes at most {LONGEST_WAIT_YEARS} years after the last",
        genesis.chain_id
    );
    let stated = [
        (true, "honest people give the attacker no role, and pass ordinary numbers"),
        (true, &*limits),
        (
            true,
            "the attacker has two accounts, knows no preimage that others have set, and steals only after the honest have acted",
        ),
        (calls().any(|call| call.to_token != indenture_term::Term::FALSE), "outside tokens are standard ones"),
        (
            calls().any(|call| !call.input.is_empty()),
            "an outside contract that is asked something, or told an amount, doesn't help the attacker to steal or to take a role",
        ),
        (calls().any(|call| call.delegated), "outside code that the contract delegates to is trusted, and was not scanned"),
        (creates, "a contract created after deployment is followed only within the transaction that creates it"),
        (!genesis.placed.is_empty(), "with no constructor, storage starts empty and the deployer holds every role"),
        (genesis.chain.is_some(), "mappings on the chain are read for the accounts in sight and for small numbers"),
        (
            genesis.contracts.iter().flat_map(|contract| &contract.signatures).any(|signature| signature.inferred),
            "with no ABI, argument types are inferred",
        ),
    ];
    stated.into_iter().filter(|(applies, _)| *applies).map(|(_, text)| text.to_owned()).collect()
}
