//! Runs the `indenture` command on public corpora as whole processes, and prints the results as Markdown.

mod answer;
mod asserts;
mod category;
mod corpus;
mod curated;
mod files;
mod ghosts;
mod labelled;
mod measure;
mod mutants;
mod options;
mod peer;
mod robustness;
mod scanner;
mod scoreboard;
mod scored;
mod spec_text;
mod statistics;
mod supervise;
mod swc;
mod symbolic_tests;
mod table;
mod use_case;
mod versus;
mod verx;

use clap::Parser;

use options::{Picking, Sampling};

#[derive(Parser)]
#[command(about)]
enum Benchmark {
    /// Which labelled bugs of smartbugs-curated are found.
    Curated(Sampling),
    /// False alarms on the fixed samples of the SWC registry.
    Swc(Sampling),
    /// Crashes, overruns, memory and coverage on a folder of bytecode.
    Robustness(robustness::Options),
    /// Side by side with a peer, on bytecode from smartbugs-curated.
    Versus(versus::Options),
    /// The properties of verx-benchmarks, with their hints deleted.
    Verx(Picking),
    /// Changes of one line to verx-benchmarks, each of which breaks a property.
    Mutants(Picking),
    /// The tasks of contracts-verification-benchmark that come as asserts.
    #[command(mut_arg("timeout", |timeout| timeout.default_value("30")))]
    Asserts(Picking),
    /// The scored tasks of contracts-verification-benchmark, from a folder of specifications.
    Scored(scored::Options),
    /// The symbolic unit tests of eth-sc-comp.
    #[command(mut_arg("timeout", |timeout| timeout.default_value("30")))]
    SymbolicTests(Picking),
    #[command(hide = true)]
    Supervise(supervise::Options),
}

fn main() -> anyhow::Result<()> {
    match Benchmark::parse() {
        Benchmark::Curated(options) => curated::run(&options),
        Benchmark::Swc(options) => swc::run(&options),
        Benchmark::Robustness(options) => robustness::run(&options),
        Benchmark::Versus(options) => versus::run(&options),
        Benchmark::Verx(options) => verx::run(&options),
        Benchmark::Mutants(options) => mutants::run(&options),
        Benchmark::Asserts(options) => asserts::run(&options),
        Benchmark::Scored(options) => scored::run(&options),
        Benchmark::SymbolicTests(options) => symbolic_tests::run(&options),
        Benchmark::Supervise(options) => supervise::run(&options),
    }
}
