//! Runs the rules on a summarised system: all of them once, and again those that fell short.

use crate::Settings;
use crate::gaps::{Gap, Gaps};
use crate::rules::Rule;
use crate::search::{Pass, Search, Stage};
use crate::source::Sources;
use crate::summary::System;
use indenture_report::{Finding, Severity};
use indenture_solver::{Budget, Solver, Workers};
use indenture_term::Frozen;
use rayon::prelude::*;
use std::collections::BTreeSet;
use std::time::Instant;

/// At the least effort. It is about a second.
const WORK_PER_RULE: u64 = 16_000_000;
/// At the least effort. They take about 250 MB.
const TERMS_PER_RULE: usize = 1_000_000;
const THOROUGH_FACTOR: u64 = 8;
/// With more rules short than this, the contract is too hard for that to be enough.
const MOST_THOROUGH_RULES: usize = 3;

pub struct Searched {
    rule: &'static Rule,
    pub findings: Vec<Finding>,
    pub gaps: Gaps,
    pub harmless: BTreeSet<String>,
    pub queries: u64,
    work: u64,
}

pub struct Passes<'a> {
    pub terms: Frozen,
    pub system: &'a System,
    pub sources: Sources<'a>,
    pub settings: &'a Settings,
    pub workers: &'a Workers,
}

impl Passes<'_> {
    /// `can_be_complete` says that the summaries themselves left no gap.
    pub fn run(&self, rules: &[&'static Rule], budget: &Budget, can_be_complete: bool) -> Vec<Searched> {
        let mut all = self.pass(rules, Pass::Normal, budget);
        // Much more work is spent only where it can turn "inconclusive" into an answer.
        let is_undecided = all.iter().flat_map(|searched| &searched.findings).all(|finding| finding.severity < Severity::Medium);
        let is_close = all.iter().filter(|searched| !searched.gaps.is_empty()).count() <= MOST_THOROUGH_RULES;
        let is_worth_it =
            can_be_complete && is_undecided && is_close && all.iter().all(|searched| searched.gaps.want_only_effort());
        let pass = if is_worth_it { Pass::Thorough } else { Pass::Quick };
        let fell_short =
            |searched: &&mut Searched| if is_worth_it { !searched.gaps.is_empty() } else { searched.gaps.has(&Gap::Work) };
        let short: Vec<&mut Searched> = all.iter_mut().filter(fell_short).collect();
        let again = self.pass(&short.iter().map(|searched| searched.rule).collect::<Vec<_>>(), pass, budget);
        for (first, second) in short.into_iter().zip(again) {
            second.findings.into_iter().for_each(|finding| crate::search::keep_gravest(&mut first.findings, finding));
            first.harmless.extend(second.harmless);
            first.queries += second.queries;
            if pass == Pass::Thorough {
                first.gaps = second.gaps;
            }
        }
        all
    }

    /// Each rule has its own terms and its own part of the work, so the report doesn't depend on the scheduling.
    fn pass(&self, rules: &[&'static Rule], pass: Pass, budget: &Budget) -> Vec<Searched> {
        let effort = u64::from(self.settings.effort) * if pass == Pass::Thorough { THOROUGH_FACTOR } else { 1 };
        let budgets = vec![budget.part(rules.len()).at_most(WORK_PER_RULE * effort); rules.len()];
        let jobs = rules.par_iter().zip(budgets).with_max_len(1);
        let all: Vec<Searched> = jobs.map(|(rule, budget)| self.search(rule, pass, &budget)).collect();
        budget.spend(all.iter().map(|searched| searched.work).sum());
        all
    }

    fn search(&self, rule: &'static Rule, pass: Pass, budget: &Budget) -> Searched {
        let (terms, started) = (self.terms.extend(), Instant::now());
        let solver = Solver::new(&terms, self.workers, budget);
        let stage = Stage::new(&terms, self.system, &solver, TERMS_PER_RULE * self.settings.effort as usize);
        let search = Search::new(&stage, &self.sources, self.settings, &rule.page, pass);
        (rule.search)(&search);
        tracing::debug!("{} took {:.1?} and {} queries", rule.page.id, started.elapsed(), solver.queries());
        let (findings, gaps, harmless) = search.finish();
        Searched { rule, findings, gaps, harmless, queries: solver.queries(), work: budget.spent() }
    }
}
