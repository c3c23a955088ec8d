//! What a door asks for.

use crate::{Engine, Error, Fork};
use alloy_primitives::Address;
use indenture_report::Severity;
use serde::Deserialize;
use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;
use std::str::FromStr;
use std::time::{Duration, Instant};

const MOST_DEPTH: usize = 32;
const MOST_EFFORT: u32 = 1000;

#[derive(Clone, Debug, Default)]
pub struct Request {
    /// Files and folders. With `chain`, they only lend names and sources.
    pub paths: Vec<PathBuf>,
    pub chain: Option<ChainState>,
    /// A deployer contract, or a Foundry test with `setUp()`. What it creates is scanned.
    pub setup: Option<String>,
    pub filters: Filters,
    pub limit: Limit,
    pub depth: Option<NonZeroUsize>,
    /// Multiplies the paths followed per function and the solver's steps per question.
    pub effort: Option<NonZeroU32>,
    pub fork: Option<Fork>,
    /// The least severity that fails, `medium` by default. The search for anything at or above it is thorough.
    pub fail_on: Option<Severity>,
    /// `prefix=path`, as solc takes them.
    pub remappings: Vec<String>,
    pub baseline: Option<PathBuf>,
    /// For Daml: who is meant to hold which right.
    pub policy: Option<PathBuf>,
    /// For Daml's tests: a ledger on which they are run again.
    pub ledger: Option<indenture_daml::Remote>,
    /// For proofs: files, or the names of built-in specifications. A file wins.
    pub specs: Vec<PathBuf>,
    /// For proofs and tests; empty for all.
    pub engines: Vec<Engine>,
    /// solc's `storageLayout`, which names the variables of bare bytecode.
    pub layout: Option<PathBuf>,
    /// Properties and tests come with their counterexamples and certificates.
    pub keeps_evidence: bool,
    /// One for each core by default.
    pub jobs: Option<NonZeroUsize>,
    pub trust_project: bool,
    pub offline: bool,
}

impl Request {
    pub(crate) fn check(&self) -> Result<(), Error> {
        self.filters.rules.iter().try_for_each(|id| crate::rule(id).map(drop))?;
        let picks_by_name = !self.filters.contracts.is_empty() || self.filters.matching.is_some();
        let objection = match (&self.chain, &self.setup) {
            (Some(ChainState::Rpc { .. }), _) if self.offline => "--offline forbids --rpc",
            _ if self.offline && self.ledger.is_some() => "--offline forbids --ledger",
            (Some(_), Some(_)) => "--setup and a chain's state both give the first state; choose one",
            (Some(_), _) if picks_by_name => "deployed contracts are picked with --address, not with --contract or --match",
            (_, Some(_)) if self.layout.is_some() => "--layout describes one contract, and --setup may create many; choose one",
            _ if self.depth.is_some_and(|depth| depth.get() > MOST_DEPTH) => &format!("--depth is at most {MOST_DEPTH}"),
            _ if self.effort.is_some_and(|effort| effort.get() > MOST_EFFORT) => &format!("--effort is at most {MOST_EFFORT}"),
            _ if self.remappings.iter().any(|remapping| !remapping.contains('=')) => "--remap takes PREFIX=PATH",
            _ => return Ok(()),
        };
        Err(Error::Usage(objection.into()))
    }
}

/// Contracts that are already deployed.
#[derive(Clone, Debug)]
pub enum ChainState {
    /// geth's alloc JSON. With no address, every account that has code.
    File {
        path: PathBuf,
        address: Option<Address>,
    },
    Rpc {
        url: String,
        address: Address,
    },
}

impl ChainState {
    /// As reports show it. A node's URL often holds a key, so it stays out.
    pub(crate) fn name(&self) -> String {
        match self {
            Self::File { path, .. } => path.display().to_string(),
            Self::Rpc { address, .. } => address.to_string(),
        }
    }
}

/// An empty filter lets everything through.
#[derive(Clone, Debug, Default)]
pub struct Filters {
    /// Exact names, which may be those of libraries, dependencies and tests.
    pub contracts: Vec<String>,
    /// A regular expression for contracts' names; for tests, for `Contract:function`.
    pub matching: Option<String>,
    pub rules: Vec<String>,
    /// Globs for paths.
    pub exclude: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "f64")]
pub struct Timeout(pub Duration);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    /// Wall time for each input, compiling included.
    Time(Timeout),
    /// Units of work for each subject.
    Budget(u64),
}

impl Limit {
    /// For an input that starts now.
    pub(crate) fn deadline(self) -> Option<Instant> {
        match self {
            Self::Time(Timeout(time)) => Instant::now().checked_add(time),
            Self::Budget(_) => None,
        }
    }
}

impl Default for Limit {
    fn default() -> Self {
        Self::Time(Timeout(Duration::from_secs(120)))
    }
}

impl TryFrom<f64> for Timeout {
    type Error = String;

    fn try_from(seconds: f64) -> Result<Self, String> {
        if seconds > 0.0 && seconds <= 1e9 {
            Ok(Self(Duration::from_secs_f64(seconds)))
        } else {
            Err("a timeout is a number of seconds above 0 and at most 1e9".into())
        }
    }
}

impl FromStr for Timeout {
    type Err = String;

    fn from_str(seconds: &str) -> Result<Self, String> {
        seconds.parse::<f64>().map_err(|error| error.to_string())?.try_into()
    }
}
