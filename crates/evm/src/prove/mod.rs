//! Proofs of properties, and symbolic tests.

use crate::input::{Bundle, Contract};
use crate::{CounterexampleError, Settings, Subject};
use indenture_report::{Grounds, Location, PropertyResult, SubjectResult, TestResult, Verdict};
use indenture_solver::Workers;
use serde::Deserialize;
use serde_json::Value;
use std::time::Instant;

#[derive(Clone, Debug)]
pub struct SpecFile {
    pub path: String,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Engine {
    Search,
    Induction,
    Learn,
    KInduction,
    Refine,
    Spacer,
}

#[derive(Clone, Debug, Default)]
pub struct Brief {
    pub specs: Vec<SpecFile>,
    pub engines: Vec<Engine>,
    pub keeps_evidence: bool,
}

pub struct Recheck {
    pub name: String,
    pub verdict: Verdict,
    pub grounds: Grounds,
}

fn undecided() -> Grounds {
    Grounds { reason: "no engine ran".into(), ..Grounds::default() }
}

pub fn built_in_spec(name: &str) -> Option<SpecFile> {
    ["erc20", "erc721", "erc4626", "ownable"].contains(&name).then(|| SpecFile { path: name.into(), text: String::new() })
}

pub fn check_spec(_: &SpecFile) -> Result<(), String> {
    Ok(())
}

pub fn proof_subjects(_: &Bundle, _: &Brief, candidates: &[usize]) -> Result<Vec<Subject>, String> {
    Ok(candidates.iter().copied().map(Subject::Contract).collect())
}

pub fn prove(_: &Bundle, _: &Subject, brief: &Brief, _: &Settings, _: &Workers) -> SubjectResult {
    let properties = brief.specs.iter().flat_map(|spec| {
        spec.text.lines().zip(1..).filter_map(|(text, line)| {
            let name = text.trim().strip_prefix("property ")?.split([' ', '{']).next()?.into();
            let location = Location { file: spec.path.clone(), line: Some(line), ..Location::default() };
            Some(PropertyResult { name, location, grounds: undecided(), ..PropertyResult::default() })
        })
    });
    SubjectResult { properties: properties.collect(), ..SubjectResult::default() }
}

pub fn symbolic_tests(contract: &Contract) -> Vec<String> {
    let names = contract.abi.iter().flat_map(|abi| abi.functions.keys());
    names.filter(|name| ["check_", "prove", "invariant_"].iter().any(|prefix| name.starts_with(prefix))).cloned().collect()
}

pub fn run_tests(bundle: &Bundle, contract: usize, tests: &[String], _: &Brief, _: &Settings, _: &Workers) -> SubjectResult {
    let contract = &bundle.contracts[contract].name;
    let test = |name| TestResult { name: format!("{contract}:{name}"), grounds: undecided(), ..TestResult::default() };
    SubjectResult { tests: tests.iter().map(test).collect(), ..SubjectResult::default() }
}

pub fn is_proof_evidence(saved: &Value) -> bool {
    saved.get("property").is_some()
}

pub fn recheck(_: &Value, _: &dyn Fn() -> Result<Workers, String>, _: Option<Instant>) -> Result<Recheck, CounterexampleError> {
    Ok(Recheck { name: String::new(), verdict: Verdict::Unknown, grounds: undecided() })
}
