//! The command line, and how it overrides `indenture.toml`.

use clap::{ArgAction, Args, Parser, Subcommand};
use indenture::report::Severity;
use indenture::report::graph::GraphFormat;
use indenture::report::render::Format;
use indenture::{Accept, Address, ChainState, Config, Engine, Error, Filters, Fork, Limit, Request, Timeout};
use serde::de::{DeserializeOwned, IntoDeserializer};
use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;

const EXIT_CODES: &str = "Exit codes: 0 clean, 1 a replayed attack, 2 bad input, 3 inconclusive, 4 a fault in this program.";
const VERDICT_EXIT_CODES: &str = "Exit codes: 0 all hold, 1 a replayed counterexample, 2 bad input or nothing to check, 3 inconclusive, 4 a fault in this program.";
const REPLAY_EXIT_CODES: &str = "Exit codes: 0 a certificate holds or a scan's attack fails, 1 a counterexample reproduces, \
                                 2 a bad file, 3 a verdict's evidence doesn't check, 4 a fault in this program.";

/// A smart-contract verifier that replays every attack it reports.
#[derive(Parser)]
#[command(name = "indenture", version, after_help = EXIT_CODES)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// Log what is being done; repeat for more
    #[arg(short, long, global = true, action = ArgAction::Count)]
    pub verbose: u8,
}

#[derive(Subcommand)]
pub enum Command {
    /// Find vulnerabilities; needs no specification
    #[command(after_help = EXIT_CODES)]
    Scan(Box<Scan>),
    /// Prove or refute the asserts in the source and the properties in specifications
    #[command(after_help = VERDICT_EXIT_CODES)]
    Prove(Box<Prove>),
    /// Run Daml Scripts, or a project's check_, prove and invariant_ functions on all inputs
    #[command(after_help = VERDICT_EXIT_CODES)]
    Test(Box<Test>),
    /// Run a saved counterexample again, or check a saved certificate
    #[command(after_help = REPLAY_EXIT_CODES)]
    Replay(Replay),
    /// Draw the control flow or Daml's data model, with the paths of findings marked
    Graph(Box<Graph>),
    /// Show a rule's page, or list the rules
    Explain { rule: Option<String> },
    /// Show which outside programs were found
    Doctor,
}

#[derive(Args)]
pub struct Scan {
    /// Solidity files, projects, artifacts, hex files, DARs, or folders of them
    #[arg(value_name = "PATH", required_unless_present_any = ["state", "rpc"])]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub output: Output,
    /// The least severity that fails: high, medium, low or info [default: medium]
    #[arg(long, value_name = "SEVERITY", value_parser = by_name::<Severity>)]
    pub fail_on: Option<Severity>,
    /// Suppress the findings that this file lists
    #[arg(long, value_name = "FILE")]
    pub baseline: Option<PathBuf>,
    /// Accept the present findings, and list them in this file
    #[arg(long, value_name = "FILE")]
    pub write_baseline: Option<PathBuf>,
    /// Write each counterexample as a file for `replay`
    #[arg(long, value_name = "DIR")]
    pub save: Option<PathBuf>,
    /// For Daml: who is meant to hold which right
    #[arg(long, value_name = "FILE")]
    pub policy: Option<PathBuf>,
    /// Scan nothing, and write the rights that a Daml package gives today as a policy
    #[arg(long)]
    pub emit_policy: bool,
    /// Write the attacks as a Foundry or a Daml project
    #[arg(long, value_name = "DIR")]
    pub emit: Option<PathBuf>,
    #[command(flatten)]
    pub rules: Rules,
    #[command(flatten)]
    pub search: Search,
    #[command(flatten)]
    pub start: Start,
}

#[derive(Args)]
pub struct Prove {
    /// A Solidity or Daml file, a project, an artifact, a hex file or a DAR
    pub path: PathBuf,
    /// A file of properties, or erc20, erc721, erc4626 or ownable; may be repeated
    #[arg(long, value_name = "FILE|NAME")]
    pub spec: Vec<PathBuf>,
    /// solc's storageLayout JSON, to name the variables of bare bytecode
    #[arg(long, value_name = "FILE")]
    pub layout: Option<PathBuf>,
    /// Start from what this deployer contract, or this Foundry test's setUp(), creates
    #[arg(long, value_name = "CONTRACT", conflicts_with = "contract")]
    pub setup: Option<String>,
    #[command(flatten)]
    pub proving: Proving,
}

#[derive(Args)]
#[command(mut_arg("match", |arg| arg.help("Only tests whose `Contract:function` or `Module:script` matches")))]
pub struct Test {
    /// A Foundry or Daml project, a Solidity or Daml file, or a DAR
    pub path: PathBuf,
    /// For Daml: run each script again on this ledger's JSON API, with the token in INDENTURE_LEDGER_TOKEN
    #[arg(long, value_name = "URL")]
    pub ledger: Option<String>,
    #[command(flatten)]
    pub proving: Proving,
}

#[derive(Args)]
pub struct Proving {
    /// Only this engine: search, induction, learn, k-induction, refine or spacer; may be repeated
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = by_name::<Engine>)]
    pub engine: Vec<Engine>,
    /// With `bounded`, let what holds within the stated bounds pass
    #[arg(long, value_name = "VERDICT", value_parser = by_name::<Accept>)]
    pub accept: Option<Accept>,
    /// Write each counterexample and certificate as a file for `replay`
    #[arg(long, value_name = "DIR")]
    pub save: Option<PathBuf>,
    #[command(flatten)]
    pub output: Output,
    #[command(flatten)]
    pub search: Search,
}

#[derive(Args)]
pub struct Replay {
    /// A file from `--save`, or a JSON report
    pub file: PathBuf,
    /// Wall time for checking the evidence of properties and tests [default: 120]
    #[arg(long, value_name = "SECONDS")]
    pub timeout: Option<Timeout>,
    /// Install nothing
    #[arg(long)]
    pub offline: bool,
}

#[derive(Args)]
pub struct Output {
    /// text, json, sarif, markdown or junit [default: text]
    #[arg(long, value_parser = by_name::<Format>)]
    pub format: Option<Format>,
    /// Write the report here instead of to standard output
    #[arg(short = 'o', long = "output", value_name = "FILE")]
    pub file: Option<PathBuf>,
}

#[derive(Args)]
pub struct Rules {
    /// Only this rule; may be repeated
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    pub rule: Vec<String>,
}

#[derive(Args)]
pub struct Graph {
    /// A Solidity file, a project, an artifact, a hex file or a DAR
    pub path: PathBuf,
    /// dot, svg or json
    #[arg(long, default_value = "dot", value_parser = by_name::<GraphFormat>)]
    pub format: GraphFormat,
    /// Write the drawing here instead of to standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Only draw; mark nothing
    #[arg(long)]
    pub no_scan: bool,
    #[command(flatten)]
    pub rules: Rules,
    #[command(flatten)]
    pub search: Search,
}

#[derive(Args)]
#[command(next_help_heading = "First state")]
pub struct Start {
    /// Scan the contracts in geth's alloc JSON; PATH then only lends names and sources
    #[arg(long, value_name = "FILE", group = "chain")]
    state: Option<PathBuf>,
    /// Read the state from this JSON-RPC node; PATH then only lends names and sources
    #[arg(long, value_name = "URL", group = "chain", requires = "address")]
    rpc: Option<String>,
    /// The deployed contract to scan
    #[arg(long)]
    address: Option<Address>,
    /// Scan what this deployer contract, or this Foundry test's setUp(), creates
    #[arg(long, value_name = "CONTRACT", conflicts_with_all = ["chain", "contract"])]
    setup: Option<String>,
}

#[derive(Args)]
#[command(next_help_heading = "Search")]
pub struct Search {
    /// Wall time for each input, compiling included [default: 120]
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<Timeout>,
    /// Limit work instead of time, for the same report on any machine
    #[arg(long, value_name = "N")]
    budget: Option<u64>,
    /// Transactions in a sequence, at most 32 [default: 4]
    #[arg(long, value_name = "N")]
    depth: Option<NonZeroUsize>,
    /// Multiplies the paths per function and the solver's steps per question, at most 1000 [default: 1]
    #[arg(long, value_name = "N")]
    effort: Option<NonZeroU32>,
    /// Only this contract, even a library, a dependency or a test; may be repeated
    #[arg(long, value_name = "NAME")]
    contract: Vec<String>,
    /// Only contracts whose names match
    #[arg(long, value_name = "REGEX")]
    r#match: Option<String>,
    /// Leave out these files and folders; may be repeated
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,
    /// The EVM's rules, from frontier to osaka [default: osaka]
    #[arg(long, value_name = "NAME")]
    fork: Option<Fork>,
    /// Resolve imports that start with PREFIX under PATH; may be repeated
    #[arg(long, value_name = "PREFIX=PATH")]
    remap: Vec<String>,
    /// Allow a build that runs the project's own code
    #[arg(long)]
    trust_project: bool,
    /// Searches to run at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Install nothing and reach no node
    #[arg(long)]
    offline: bool,
}

impl Search {
    pub fn request(self, paths: Vec<PathBuf>, config: &Config) -> Request {
        let config = config.clone();
        let limit = |budget: Option<u64>, timeout: Option<Timeout>| budget.map(Limit::Budget).or(timeout.map(Limit::Time));
        Request {
            paths,
            filters: Filters {
                contracts: either(self.contract, config.contract),
                matching: self.r#match.or(config.r#match),
                rules: Vec::new(),
                exclude: either(self.exclude, config.exclude),
            },
            limit: limit(self.budget, self.timeout).or(limit(config.budget, config.timeout)).unwrap_or_default(),
            depth: self.depth.or(config.depth),
            effort: self.effort.or(config.effort),
            fork: self.fork.or(config.fork),
            remappings: either(self.remap, config.remap),
            jobs: self.jobs.or(config.jobs),
            trust_project: self.trust_project,
            offline: self.offline || config.offline,
            ..Request::default()
        }
    }
}

impl Start {
    pub fn apply(self, request: &mut Request, config: &Config) -> Result<(), Error> {
        let given = self.state.is_some() || self.rpc.is_some() || self.setup.is_some();
        let (state, setup) = if given { (self.state, self.setup) } else { (config.state.clone(), config.setup.clone()) };
        request.setup = setup;
        request.chain = match (self.rpc, state, self.address) {
            (Some(url), _, Some(address)) => Some(ChainState::Rpc { url, address }),
            (_, Some(path), address) => Some(ChainState::File { path, address }),
            (_, None, Some(_)) => return Err(Error::Usage("--address needs --state FILE or --rpc URL".into())),
            (_, None, None) => None,
        };
        Ok(())
    }
}

/// A list on the command line replaces the configured one.
pub fn either<T>(given: Vec<T>, configured: Vec<T>) -> Vec<T> {
    if given.is_empty() { configured } else { given }
}

/// Takes the same names as `indenture.toml`.
fn by_name<T: DeserializeOwned>(name: &str) -> Result<T, serde::de::value::Error> {
    T::deserialize(name.into_deserializer())
}
