//! How scans behave on a folder of unlabelled bytecode.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use indenture_report::{Evidence, Finding, Severity};
use rayon::iter::{ParallelBridge, ParallelIterator};
use serde_json::{Value, json};

use crate::scanner::{Scan, Scanner};
use crate::statistics::Series;
use crate::table::{print_table, row, seconds};

#[derive(clap::Args)]
pub struct Options {
    /// A folder of bytecode files.
    corpus: PathBuf,
    /// Take every Kth file, in order of name.
    #[arg(long, value_name = "K", default_value = "1")]
    every: NonZeroUsize,
    /// Scans at a time.
    #[arg(long, default_value = "1")]
    jobs: NonZeroUsize,
    /// Seconds past the timeout, for writing the report, that aren't an overrun.
    #[arg(long, default_value_t = 1.0)]
    grace: f64,
    /// Where each contract's result is written as a line of JSON, as soon as it is known.
    #[arg(long)]
    log: PathBuf,
    #[command(flatten)]
    scanner: Scanner,
}

struct Outcome {
    name: String,
    overran: bool,
    scan: Scan,
}

impl Outcome {
    /// Zero where the report gives none, so that a failure can't raise the median.
    fn coverage_percent(&self) -> f64 {
        let coverages = self.scan.results().iter().filter_map(|result| result.coverage);
        let (covered, blocks) = coverages.fold((0, 0), |(covered, blocks), next| (covered + next.covered, blocks + next.blocks));
        100.0 * covered as f64 / blocks.max(1) as f64
    }

    fn log_entry(&self) -> Value {
        let results = self.scan.results();
        let brief = |finding: &Finding| {
            let Finding { rule, severity, evidence, location, .. } = finding;
            json!({"rule": rule, "severity": severity, "evidence": evidence, "function": location.function, "pc": location.pc})
        };
        json!({
            "contract": self.name,
            "status": self.scan.status(),
            "overran": self.overran,
            "usage": self.scan.usage,
            "coverage_percent": self.coverage_percent(),
            "errors": Vec::from_iter(results.iter().flat_map(|result| &result.error)),
            "reasons": Vec::from_iter(results.iter().flat_map(|result| &result.reasons)),
            "findings": Vec::from_iter(self.scan.findings().map(brief)),
        })
    }
}

pub fn run(options: &Options) -> Result<()> {
    let entries = std::fs::read_dir(&options.corpus).with_context(|| format!("cannot read {}", options.corpus.display()))?;
    let mut files = entries.map(|entry| Ok(entry?.path())).collect::<Result<BTreeSet<_>>>()?;
    files.retain(|path| indenture_solidity::recognises(path));
    ensure!(!files.is_empty(), "{} holds no input", options.corpus.display());

    let log = File::create(&options.log).with_context(|| format!("cannot write {}", options.log.display()))?;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(options.jobs.get()).build()?;
    let sample = files.iter().step_by(options.every.get());
    let mut outcomes = pool.install(|| sample.par_bridge().map(|file| scan(options, file, &log)).collect::<Result<Vec<_>>>())?;
    outcomes.sort_by(|a, b| a.name.cmp(&b.name));

    print_totals(options, &outcomes);
    print_spreads(&outcomes);
    print_reasons(&outcomes)?;
    print_rules(&outcomes);
    print_failures(&outcomes);
    Ok(())
}

fn scan(options: &Options, file: &Path, mut log: &File) -> Result<Outcome> {
    let scan = options.scanner.scan(file)?;
    let overran = scan.usage.killed || scan.usage.wall_seconds > options.scanner.timeout as f64 + options.grace;
    let outcome = Outcome { name: file.file_name().unwrap_or_default().to_string_lossy().into_owned(), overran, scan };
    // One write for each line keeps parallel scans' lines apart.
    log.write_all(format!("{}\n", outcome.log_entry()).as_bytes())?;
    Ok(outcome)
}

fn print_totals(options: &Options, outcomes: &[Outcome]) {
    let having = |test: fn(&Outcome) -> bool| outcomes.iter().filter(|outcome| test(outcome)).count();
    let peak_bytes = outcomes.iter().map(|outcome| outcome.scan.usage.peak_bytes).max().unwrap_or_default();
    let overruns = format!("Overruns of {} s by more than {} s", options.scanner.timeout, options.grace);
    let totals = row![
        outcomes.len(),
        having(|outcome| outcome.scan.is_complete()),
        having(|outcome| outcome.scan.crashed()),
        having(|outcome| outcome.scan.has_error() && !outcome.scan.crashed()),
        having(|outcome| outcome.overran),
        format!("{:.0} MB", peak_bytes as f64 / 1e6),
    ];
    print_table(["Contracts", "Complete", "Crashes", "Errors", &overruns, "Highest peak memory"], [totals]);
}

fn print_spreads(outcomes: &[Outcome]) {
    let coverage: Series = outcomes.iter().map(Outcome::coverage_percent).collect();
    let [lower, median, upper] = [0.25, 0.5, 0.75].map(|share| format!("{:.1}%", coverage.quantile(share)));
    print_table(["", "Lower quartile", "Median", "Upper quartile"], [row!["Block coverage", lower, median, upper]]);

    let times = |name: &str, time: fn(&Outcome) -> f64| {
        let series: Series = outcomes.iter().map(time).collect();
        let [median, high, most] = [0.5, 0.9, 1.0].map(|share| seconds(series.quantile(share)));
        row![name, median, high, most, seconds(series.total())]
    };
    print_table(
        ["", "Median", "90th percentile", "Maximum", "Total"],
        [times("CPU", |outcome| outcome.scan.usage.cpu_seconds), times("Wall", |outcome| outcome.scan.usage.wall_seconds)],
    );
}

fn print_reasons(outcomes: &[Outcome]) -> Result<()> {
    let mut contracts: BTreeMap<String, BTreeSet<&str>> = BTreeMap::new();
    for outcome in outcomes {
        for reason in outcome.scan.results().iter().flat_map(|result| &result.reasons) {
            let kind = serde_json::from_value(json!(reason.kind))?;
            contracts.entry(kind).or_default().insert(&outcome.name);
        }
    }
    print_table(["Incomplete because of", "Contracts"], contracts.iter().map(|(kind, names)| row![kind, names.len()]));
    Ok(())
}

fn print_rules(outcomes: &[Outcome]) {
    let findings = || outcomes.iter().flat_map(|outcome| outcome.scan.findings());
    let rules: BTreeSet<&str> = findings().map(|finding| finding.rule.as_str()).collect();
    let rows = rules.into_iter().map(|rule| {
        let of_rule = || findings().filter(|finding| finding.rule == rule);
        row![
            rule,
            outcomes.iter().filter(|outcome| outcome.scan.findings().any(|finding| finding.rule == rule)).count(),
            of_rule().count(),
            of_rule().filter(|finding| finding.evidence == Evidence::Replayed).count(),
            of_rule().filter(|finding| finding.severity >= Severity::Medium).count(),
        ]
    });
    print_table(["Rule", "Contracts", "Findings", "Replayed", "Medium or above"], rows);
}

fn print_failures(outcomes: &[Outcome]) {
    let failed = outcomes.iter().filter(|outcome| outcome.overran || outcome.scan.crashed() || outcome.scan.has_error());
    let rows = failed.map(|Outcome { name, scan, .. }| row![name, scan.status(), seconds(scan.usage.wall_seconds)]);
    print_table(["Crash, error or overrun", "Scan", "Wall"], rows);
}
