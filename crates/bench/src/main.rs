//! Runs the `indenture` command on public corpora as whole processes, and prints the results as Markdown.

mod category;
mod corpus;
mod curated;
mod labelled;
mod measure;
mod peer;
mod robustness;
mod scanner;
mod statistics;
mod supervise;
mod swc;
mod table;
mod versus;

use clap::Parser;

#[derive(Parser)]
#[command(about)]
enum Benchmark {
    /// Which labelled bugs of smartbugs-curated are found.
    Curated(curated::Options),
    /// False alarms on the fixed samples of the SWC registry.
    Swc(swc::Options),
    /// Crashes, overruns, memory and coverage on a folder of bytecode.
    Robustness(robustness::Options),
    /// Side by side with a peer, on bytecode from smartbugs-curated.
    Versus(versus::Options),
    #[command(hide = true)]
    Supervise(supervise::Options),
}

fn main() -> anyhow::Result<()> {
    match Benchmark::parse() {
        Benchmark::Curated(options) => curated::run(&options),
        Benchmark::Swc(options) => swc::run(&options),
        Benchmark::Robustness(options) => robustness::run(&options),
        Benchmark::Versus(options) => versus::run(&options),
        Benchmark::Supervise(options) => supervise::run(&options),
    }
}
