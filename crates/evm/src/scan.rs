//! One subject from start to finish: first state, summaries, then every rule, in parallel.

use crate::explore::{LOOP_BOUND, SAMPLES, TIGHT_LOOP_BOUND};
use crate::gaps::Gaps;
use crate::genesis::Deployer;
use crate::input::Bundle;
use crate::rules::{RULES, Rule};
use crate::search::{LONGEST_WAIT_YEARS, Search, Stage};
use crate::source::Sources;
use crate::summary::calldata::SHAPES;
use crate::summary::{System, summarise};
use crate::{Settings, Subject, cast};
use indenture_report::{Finding, Severity, Statistics, Status, SubjectResult};
use indenture_solver::{Budget, Solver, Workers};
use indenture_term::Terms;
use rayon::prelude::*;
use std::cmp::Reverse;
use std::time::Instant;

/// Summaries may take one part in this many of the budget, so that the rules get their turn.
const SUMMARY_SHARE: usize = 2;
/// At the least effort. It is about a second.
const WORK_PER_RULE: u64 = 16_000_000;
/// At the least effort. They take about 250 MB.
const TERMS_PER_RULE: usize = 1_000_000;
/// Rules that fell short are run again with this many times the work.
const SECOND_EFFORT: u64 = 10;

struct Searched {
    rule: &'static Rule,
    findings: Vec<Finding>,
    gaps: Gaps,
    queries: u64,
    work: u64,
}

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

    let (frozen, sources) = (terms.freeze(), Sources::new(bundle, &system.genesis.ran));
    let is_chosen = |rule: &&Rule| {
        !system.entries.is_empty() && (settings.rules.is_empty() || settings.rules.iter().any(|id| id == rule.page.id))
    };
    let rules: Vec<&Rule> = RULES.into_iter().filter(is_chosen).collect();
    // Each rule has its own terms and its own part of the work, so the report doesn't depend on the scheduling.
    let run = |rules: &[&'static Rule], is_second_try: bool| -> Vec<Searched> {
        let effort = u64::from(settings.effort) * if is_second_try { SECOND_EFFORT } else { 1 };
        let budgets = vec![budget.part(rules.len()).at_most(WORK_PER_RULE * effort); rules.len()];
        let search = |(rule, budget): (&&'static Rule, Budget)| {
            let (terms, started) = (frozen.extend(), Instant::now());
            let solver = Solver::new(&terms, workers, &budget);
            let stage = Stage::new(&terms, &system, &solver, TERMS_PER_RULE * settings.effort as usize);
            let search = Search::new(&stage, &sources, settings, &rule.page, is_second_try);
            (rule.search)(&search);
            tracing::debug!("{} took {:.1?} and {} queries", rule.page.id, started.elapsed(), solver.queries());
            let (findings, gaps) = search.finish();
            Searched { rule, findings, gaps, queries: solver.queries(), work: budget.spent() }
        };
        let searched: Vec<Searched> = rules.par_iter().zip(budgets).with_max_len(1).map(search).collect();
        budget.spend(searched.iter().map(|searched| searched.work).sum());
        searched
    };
    let mut searched = run(&rules, false);
    // More effort is spent only where it can turn "inconclusive" into an answer.
    let is_undecided = searched.iter().flat_map(|searched| &searched.findings).all(|finding| finding.severity < Severity::Medium);
    let short: Vec<&Rule> = searched.iter().filter(|searched| !searched.gaps.is_empty()).map(|searched| searched.rule).collect();
    if is_undecided
        && gaps.is_empty()
        && searched.iter().all(|searched| searched.gaps.want_only_effort())
        && budget.check().is_ok()
    {
        for mut again in run(&short, true) {
            if let Some(first) = searched.iter_mut().find(|first| first.rule.page.id == again.rule.page.id) {
                again.queries += first.queries;
                *first = again;
            }
        }
    }
    let mut findings = Vec::new();
    for searched in searched {
        findings.extend(searched.findings);
        gaps.absorb(searched.gaps);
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
        bounds: bounds(settings, &system),
        assumptions: assumptions(&system),
        statistics: Statistics { paths: system.paths_explored, solver_queries, code_bytes, ..Statistics::default() },
        ..SubjectResult::default()
    }
}

fn bounds(settings: &Settings, system: &System) -> Vec<String> {
    let tight: Vec<&str> = system.tightly_bound.iter().map(String::as_str).collect();
    let except = if tight.is_empty() { String::new() } else { format!(" ({TIGHT_LOOP_BOUND} in {})", tight.join(", ")) };
    vec![
        format!("{} transactions", settings.depth),
        "1 call back".to_owned(),
        format!("{LOOP_BOUND} turns of a loop{except}"),
        format!("arrays of up to {} elements", SHAPES[0].elements),
        format!("{SAMPLES} values of any other length or offset"),
    ]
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
    let limits = format!("a transaction sends at most {most}, at most {LONGEST_WAIT_YEARS} years after the one before");
    let stated = [
        (true, "honest people give the attacker no role, and pass ordinary numbers"),
        (true, &*limits),
        (calls().any(|call| call.to_token != indenture_term::Term::FALSE), "outside tokens are standard ones"),
        (
            calls().any(|call| !call.input.is_empty()),
            "other outside contracts don't help the attacker to steal or to take a role",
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
