//! The saved form of a finding: all that is needed to see it again, with no solver and no source.

use super::{Names, Probe, Scenario};
use crate::machine::Site;
use crate::rules::{Claim, Witness};
use indenture_report::TraceStep;
use serde::{Deserialize, Serialize};
use serde_json::Value;

const VERSION: u64 = 1;
/// Transactions in a saved file, repeats included. A scan writes far fewer.
const MOST_TRANSACTIONS: u64 = 100_000;

#[derive(Clone, Serialize, Deserialize)]
pub struct Counterexample {
    version: u64,
    pub rule: String,
    pub claim: Claim,
    /// The instruction that the finding points at.
    pub site: Site,
    pub scenario: Scenario,
    pub names: Names,
}

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct CounterexampleError(pub String);

/// What came of running a saved counterexample again.
pub struct Replay {
    pub rule: String,
    /// What the run showed, or `None` if the rule's witness doesn't hold.
    pub witness: Option<String>,
    pub trace: Vec<TraceStep>,
}

impl Counterexample {
    pub fn new(rule: &str, claim: Claim, site: Site, scenario: Scenario, names: Names) -> Self {
        Self { version: VERSION, rule: rule.to_owned(), claim, site, scenario, names }
    }

    pub fn read(saved: &Value) -> Result<Self, CounterexampleError> {
        if let Some(version) = saved["version"].as_u64().filter(|&version| version != VERSION) {
            return Err(CounterexampleError(format!(
                "the counterexample has format version {version}, and this release reads {VERSION}"
            )));
        }
        let read =
            Self::deserialize(saved).map_err(|error| CounterexampleError(format!("not an EVM counterexample: {error}")))?;
        let count: u64 = read.scenario.deployments.iter().chain(&read.scenario.steps).map(|step| u64::from(step.times)).sum();
        if count > MOST_TRANSACTIONS {
            return Err(CounterexampleError(format!(
                "the counterexample has {count} transactions, and the limit is {MOST_TRANSACTIONS}"
            )));
        }
        Ok(read)
    }

    pub fn judge(&self) -> Option<Witness> {
        self.claim.judge(&self.scenario, &self.names)
    }

    /// The instructions of the last transaction that runs the flagged one.
    pub fn trail(&self) -> Vec<Site> {
        let (mut engine, mut found) = (self.scenario.blank(), Vec::new());
        for step in self.scenario.deployments.iter().chain(&self.scenario.steps) {
            let outcome = engine.probe(step, Probe::at(self.site));
            found = if outcome.hits.is_empty() { found } else { outcome.trail };
            // A flood of transactions only makes the last one's loop longer.
            engine.run(&super::Step { times: 1, ..step.clone() });
        }
        found
    }
}

/// Runs a finding's `counterexample` on revm.
pub fn replay(saved: &Value) -> Result<Replay, CounterexampleError> {
    let counterexample = Counterexample::read(saved)?;
    let witness = counterexample.judge().map(|witness| witness.text);
    Ok(Replay { witness, trace: counterexample.names.trace(&counterexample.scenario), rule: counterexample.rule })
}

/// The offsets run, in order, in the flagged code during the flagged transaction.
pub fn flagged_pcs(saved: &Value) -> Vec<u32> {
    let Ok(counterexample) = Counterexample::read(saved) else { return Vec::new() };
    let is_flagged_code = |site: &Site| site.code == counterexample.site.code && !site.code.init;
    counterexample.trail().into_iter().filter(is_flagged_code).map(|site| site.pc).collect()
}
