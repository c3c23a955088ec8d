//! `scan`: searches each choice of each template from any valid state, and from those that the scripts reach.

mod judge;
mod scene;
mod search;
mod seeds;

pub use judge::replay_finding;
pub use scene::{Piece, Scene, is_party};

use crate::eval::Machine;
use crate::lf::Program;
use crate::rules::Rule;
use crate::script::scripts;
use crate::symbolic::{MOST_ITEMS, Move, Shortfall};
use crate::{Settings, per_thread};
use indenture_report::render::listed;
use indenture_report::{Finding, Statistics, Status, SubjectResult};
use indenture_solver::{Budget, Workers};
use search::{Search, Searched};
use seeds::Seeds;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};

/// For one choice, at the least effort. It is about two seconds.
const WORK_PER_CHOICE: u64 = 24_000_000;
/// The scripts may take one part in this many of the time.
const SCRIPTS_SHARE: usize = 4;
/// Most choices take far less than their share of the time, so each may take this many.
const SHARES_PER_CHOICE: usize = 8;
/// The choices share these out, each within the least and the most.
const RUNS_PER_PACKAGE: usize = 40_000;
const RUNS_PER_CHOICE: [usize; 2] = [400, 4000];
const NAMED_PLACES: usize = 6;

pub struct Brief<'b> {
    settings: &'b Settings,
    workers: &'b Workers,
    seeds: Seeds,
    /// For one choice, at the least effort.
    most_runs: usize,
}

impl Brief<'_> {
    fn wants(&self, rule: &Rule) -> bool {
        self.settings.rules.is_empty() || self.settings.rules.iter().any(|id| id == rule.page.id)
    }
}

pub fn scan(program: &Program, settings: &Settings, workers: &Workers) -> SubjectResult {
    if let Err(error) = settings.policy.check(program) {
        return SubjectResult::failed("", "", error);
    }
    let (deadline, limit) = (settings.deadline, settings.budget);
    let scripts_end = Budget::new(deadline, None).turn(SCRIPTS_SHARE).time_left().map(|left| std::time::Instant::now() + left);
    let of_scripts = per_thread(
        program,
        &scripts(program, program.main),
        |_| (),
        |machine, (), &script| {
            machine.budget = Budget::new(scripts_end, limit).at_most(WORK_PER_CHOICE);
            Seeds::of_script(machine, script)
        },
    );
    let moves: Vec<Move> = settings.templates.iter().flat_map(|&template| Move::of(program, template)).collect();
    let most_runs = (RUNS_PER_PACKAGE / moves.len().max(1)).clamp(RUNS_PER_CHOICE[0], RUNS_PER_CHOICE[1]);
    let brief = Brief { settings, workers, seeds: of_scripts.into_iter().fold(Seeds::default(), Seeds::merged), most_runs };
    let waiting = AtomicUsize::new(moves.len());
    let all = per_thread(program, &moves, crate::replay::filler, |machine: &mut Machine, filler, &mover| {
        let turns = waiting.fetch_sub(1, Ordering::Relaxed).div_ceil(SHARES_PER_CHOICE);
        let work = limit.map_or(u64::MAX, |limit| limit / moves.len() as u64).min(WORK_PER_CHOICE * u64::from(settings.effort));
        let (budget, started) = (Budget::new(deadline, None).turn(turns).at_most(work), std::time::Instant::now());
        let searched =
            Search { machine, brief: &brief, filler: filler.as_ref(), mover, budget, searched: Searched::default() }.run();
        tracing::debug!(
            "{} took {:.1?}, {} runs and {} queries",
            mover.name(program),
            started.elapsed(),
            searched.paths,
            searched.queries
        );
        searched
    });
    result(program, &moves, all)
}

fn result(program: &Program, moves: &[Move], all: Vec<Searched>) -> SubjectResult {
    let coverage = crate::coverage::of(program, moves.iter().zip(&all).map(|(&mover, searched)| (mover, searched.commits)));
    let (mut findings, mut gaps, mut statistics) =
        (Vec::<Finding>::new(), BTreeMap::<Shortfall, Vec<String>>::new(), Statistics::default());
    for (mover, searched) in moves.iter().zip(all) {
        searched
            .shortfalls
            .into_iter()
            .for_each(|shortfall| gaps.entry(shortfall).or_default().push(format!("`{}`", mover.name(program))));
        (statistics.paths, statistics.solver_queries) =
            (statistics.paths + searched.paths, statistics.solver_queries + searched.queries);
        // A flaw in shared code is told once, by its shortest trace.
        let earlier = findings.len();
        for new in searched.findings.into_values() {
            let place = |finding: &Finding| {
                (
                    finding.rule.clone(),
                    finding.location.file.clone(),
                    finding.location.line,
                    finding.location.line.is_none().then(|| finding.message.clone()),
                )
            };
            let rank = |finding: &Finding| (std::cmp::Reverse(finding.severity), finding.trace.len());
            match findings[..earlier].iter_mut().find(|known| place(known) == place(&new)) {
                Some(known) if rank(&new) < rank(known) => *known = new,
                Some(_) => {}
                None => findings.push(new),
            }
        }
    }
    SubjectResult {
        status: if gaps.is_empty() { Status::Complete } else { Status::Incomplete },
        reasons: gaps.iter().map(|(shortfall, places)| shortfall.reason(&listed(places, NAMED_PLACES))).collect(),
        findings,
        template_coverage: Some(coverage),
        bounds: vec![
            "1 command from any valid contracts, or the same one twice".into(),
            format!("lists and maps of up to {MOST_ITEMS} items, or as the scripts have them"),
            "amounts up to 10^9, none negative in a contract".into(),
            "1 sample of each text that is taken apart, and 1 order of names".into(),
        ],
        assumptions: vec!["anyone may be shown any contract, and only the input's templates exist".into()],
        statistics,
        ..SubjectResult::default()
    }
}
