//! Indenture and a peer, one after the other on the same bytecode.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context, Result};
use indenture_report::Severity;

use crate::corpus::{Case, cases};
use crate::measure::{Usage, measure};
use crate::peer::Peer;
use crate::scanner::{Scan, Scanner};
use crate::statistics::Series;
use crate::table::{print_table, row, seconds, yes_or_no};

/// Far beyond either peer's own time limit.
const PEER_HANG_SECONDS: u64 = 600;

#[derive(clap::Args)]
pub struct Options {
    /// The folder that holds `vulnerabilities.json`.
    corpus: PathBuf,
    #[arg(long)]
    peer: Peer,
    /// The peer's executable: `myth` or `oyente.py`.
    #[arg(long)]
    program: PathBuf,
    /// Take every Kth contract.
    #[arg(long, value_name = "K", default_value = "7")]
    every: NonZeroUsize,
    #[command(flatten)]
    scanner: Scanner,
}

struct Outcome {
    case: Case,
    contract: String,
    scan: Scan,
    peer_usage: Usage,
    /// `None` if the peer failed.
    peer_found: Option<bool>,
}

impl Outcome {
    fn found(&self, least: Severity) -> bool {
        self.scan.findings().any(|finding| finding.severity >= least && self.case.category.has_rule(&finding.rule))
    }
}

pub fn run(options: &Options) -> Result<()> {
    let mut outcomes = Vec::new();
    for case in cases(&options.corpus, options.every)? {
        match main_code(&case, options.peer) {
            Ok((contract, code)) => outcomes.push(compare(options, case, contract, &code)?),
            Err(error) => println!("{} is left out: {error}\n", case.name),
        }
    }
    print_contracts(options.peer, &outcomes);
    print_totals(options.peer, &outcomes);
    print_method(options.peer, &outcomes);
    Ok(())
}

/// The main contract's name, and its code in the form that the peer reads.
fn main_code(case: &Case, peer: Peer) -> Result<(String, Vec<u8>)> {
    let labelled = case.compile()?;
    let contract = labelled.main_contract().context("no contract has code for a labelled line")?;
    let code = match peer {
        Peer::Mythril => &contract.creation,
        Peer::Oyente => &contract.runtime,
    };
    Ok((contract.name.clone(), code.as_ref().context("the main contract has no code")?.bytes.clone()))
}

fn compare(options: &Options, case: Case, contract: String, code: &[u8]) -> Result<Outcome> {
    // In a folder of its own, no ABI or source lies near the code.
    let folder = tempfile::tempdir()?;
    let file = folder.path().join(format!("{contract}.hex"));
    std::fs::write(&file, alloy_primitives::hex::encode(code))?;

    let scan = options.scanner.scan(&file)?;
    let run = measure(&options.peer.command(&options.program, &file), PEER_HANG_SECONDS)?;
    let alarms = options.peer.alarms(&run);
    match &alarms {
        Some(alarms) => eprintln!("{:?}: {alarms:?}, {:.2} s of CPU", options.peer, run.usage.cpu_seconds),
        None => eprintln!("{:?} failed:\n{}{}", options.peer, run.stdout, run.stderr),
    }
    let peer_found = alarms.map(|alarms| options.peer.alarms_for(case.category).iter().any(|alarm| alarms.contains(*alarm)));
    Ok(Outcome { case, contract, scan, peer_usage: run.usage, peer_found })
}

fn print_contracts(peer: Peer, outcomes: &[Outcome]) {
    let rows = outcomes.iter().map(|outcome| {
        row![
            outcome.case.name,
            outcome.contract,
            outcome.case.category.name(),
            seconds(outcome.scan.usage.cpu_seconds),
            if outcome.scan.crashed() || outcome.scan.has_error() { "failed" } else { yes_or_no(outcome.found(Severity::Info)) },
            seconds(outcome.peer_usage.cpu_seconds),
            outcome.peer_found.map_or("failed", yes_or_no),
        ]
    });
    print_table(["File", "Contract", "Category", "Indenture's CPU", "Found", &format!("{peer:?}'s CPU"), "Found"], rows);
}

fn print_totals(peer: Peer, outcomes: &[Outcome]) {
    let having = |test: &dyn Fn(&Outcome) -> bool| outcomes.iter().filter(|outcome| test(outcome)).count();
    let in_reach = |outcome: &Outcome| !peer.alarms_for(outcome.case.category).is_empty();
    let totals = |name: &str, cpu: &Series, found: &dyn Fn(&Outcome) -> bool| {
        row![
            name,
            seconds(cpu.total()),
            seconds(cpu.median()),
            format!("{} of {}", having(found), outcomes.len()),
            format!("{} of {}", having(&|outcome| in_reach(outcome) && found(outcome)), having(&in_reach)),
        ]
    };
    let ours: Series = outcomes.iter().map(|outcome| outcome.scan.usage.cpu_seconds).collect();
    let theirs: Series = outcomes.iter().map(|outcome| outcome.peer_usage.cpu_seconds).collect();
    print_table(
        ["Tool", "Total CPU", "Median CPU", "Found", &format!("Found in {peer:?}'s categories")],
        [
            totals("Indenture", &ours, &|outcome| outcome.found(Severity::Info)),
            totals("Indenture, medium or above", &ours, &|outcome| outcome.found(Severity::Medium)),
            totals(&format!("{peer:?}"), &theirs, &|outcome| outcome.peer_found == Some(true)),
        ],
    );
    let failures = having(&|outcome| outcome.peer_found.is_none());
    println!("{peer:?} takes {:.1} times Indenture's CPU time, and fails on {failures}.\n", theirs.total() / ours.total());
}

fn print_method(peer: Peer, outcomes: &[Outcome]) {
    println!("{peer:?} runs with `{} FILE`.", peer.arguments().join(" "));
    println!("A tool finds a category when it reports one of these, at any severity and anywhere in the contract:\n");
    let categories: BTreeSet<_> = outcomes.iter().map(|outcome| outcome.case.category).collect();
    let rows = categories
        .into_iter()
        .map(|category| row![category.name(), category.rules().join(", "), peer.alarms_for(category).join(", ")]);
    print_table(["Category", "Indenture", &format!("{peer:?}")], rows);
}
