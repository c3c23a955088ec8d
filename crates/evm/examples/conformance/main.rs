//! Runs the official Ethereum tests in a folder on the machine: `cargo run -p indenture-evm --example conformance -- DIR`.
//!
//! It reads both the legacy VM tests and the general state tests. The exit code is 1 if any test disagrees.

#[path = "../../tests/machine/harness/mod.rs"]
mod harness;
mod state_test;
mod vm_test;

use alloy_primitives::{Address, B256, Log, U256, keccak256};
use harness::{Verdict, reference::NotRun};
use revm::context::BlockEnv;
use revm::context_interface::block::BlobExcessGasAndPrice;
use revm::primitives::hardfork::SpecId;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::error::Error;
use std::process::ExitCode;

enum Outcome {
    Compared(Verdict),
    NotRun(NotRun),
    UnknownFork,
    /// The machine starts in a contract's code.
    NoFrame,
    /// revm doesn't give the official state root and logs, so its state can't stand in for them.
    NoReference,
}

impl Outcome {
    fn label(&self) -> &'static str {
        match self {
            Outcome::Compared(Verdict::Agree) => "agree",
            Outcome::Compared(Verdict::Disagree(_)) => "disagree",
            Outcome::Compared(Verdict::OutOfGas) => "gas-dependent: a frame runs out of gas on revm",
            Outcome::Compared(Verdict::ReadsGas) => "gas-dependent: the value of GAS matters",
            Outcome::Compared(Verdict::HugeMemory) => "gas-dependent: more memory than a block's gas pays for",
            Outcome::NoFrame => "not run: no code runs (sent to a precompile, or creates a taken address)",
            Outcome::Compared(Verdict::CodeSizeLimit) => "differ by design: code passes a size limit",
            Outcome::NotRun(NotRun::InvalidTransaction) => "not run: the transaction is invalid",
            Outcome::NotRun(NotRun::TooLong) => "not run: too many instructions",
            Outcome::UnknownFork => "not run: revm lacks the fork",
            Outcome::NoReference => "not run: revm misses the official result",
        }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Environment {
    current_coinbase: Address,
    current_difficulty: U256,
    current_gas_limit: U256,
    current_number: U256,
    current_timestamp: U256,
    #[serde(default)]
    current_base_fee: U256,
    #[serde(default)]
    current_excess_blob_gas: U256,
    current_random: Option<B256>,
}

impl Environment {
    fn block(&self, fork: SpecId) -> BlockEnv {
        BlockEnv {
            number: self.current_number,
            beneficiary: self.current_coinbase,
            timestamp: self.current_timestamp,
            gas_limit: self.current_gas_limit.saturating_to(),
            basefee: self.current_base_fee.saturating_to(),
            difficulty: self.current_difficulty,
            prevrandao: self.current_random,
            blob_excess_gas_and_price: Some(BlobExcessGasAndPrice::new_with_spec(
                self.current_excess_blob_gas.saturating_to(),
                fork,
            )),
            ..BlockEnv::default()
        }
    }
}

fn logs_hash(logs: &Vec<Log>) -> B256 {
    keccak256(alloy_rlp::encode(logs))
}

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let folder = std::env::args_os().nth(1).ok_or("usage: conformance DIR")?;
    let mut counts: BTreeMap<&str, u64> = BTreeMap::new();
    for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
        let path = entry?.into_path();
        if path.extension().is_none_or(|extension| extension != "json") {
            continue;
        }
        let in_file = |error: serde_json::Error| format!("{}: {error}", path.display());
        let tests: BTreeMap<String, serde_json::Value> = serde_json::from_slice(&std::fs::read(&path)?).map_err(in_file)?;
        for (name, test) in tests {
            let outcomes = match test.get("exec") {
                Some(_) => vec![(String::new(), vm_test::run(serde_json::from_value(test).map_err(in_file)?))],
                None => state_test::run(&serde_json::from_value(test).map_err(in_file)?),
            };
            for (variant, outcome) in outcomes {
                *counts.entry(outcome.label()).or_default() += 1;
                match outcome {
                    Outcome::Compared(Verdict::Disagree(difference)) => println!("{name} {variant}: {difference}"),
                    Outcome::NoReference => println!("{name} {variant}: {}", outcome.label()),
                    _ => {}
                }
            }
        }
    }
    if counts.is_empty() {
        return Err("the folder holds no tests".into());
    }
    let disagree = *counts.entry("disagree").or_default();
    counts.iter().for_each(|(label, count)| println!("{count:>7} {label}"));
    Ok(if disagree == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
