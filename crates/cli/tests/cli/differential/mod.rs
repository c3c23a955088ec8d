//! No run on revm may contradict a proof. `INDENTURE_SEEDS` sets how many random contracts are tried.

mod chain;
mod contract;
mod property;

use crate::workspace::*;
use chain::{Chain, History, story};
use contract::Contract;
use indenture_toolchain::Toolchain;
use property::{Author, Formula};
use rand::SeedableRng;
use rand::rngs::SmallRng;

const SEEDS: u64 = 10;
const CONTRACTS_IN_A_FILE: usize = 10;
const RUNS: usize = 300;
const PROPERTIES: usize = 10;
/// So many of the properties must hold in the first few runs. Those are true or only just false, which is where a prover errs.
const PLAUSIBLE_PROPERTIES: usize = 8;
const SCREENING_RUNS: usize = 3;
const BUDGET: u64 = 12_000_000;

#[derive(Debug, Default)]
struct Tally {
    claims: usize,
    proved: usize,
    violated: usize,
    /// Violated, and contradicted by a random run too.
    confirmed: usize,
}

fn properties(contract: &Contract, runs: &[History], random: &mut SmallRng) -> Vec<Formula<bool>> {
    let (mut author, mut chosen) = (Author { contract, random }, Vec::new());
    while chosen.len() < PROPERTIES {
        let property = author.property();
        let is_plausible = runs[..SCREENING_RUNS].iter().all(|run| property.failure(&run.steps).is_none());
        if is_plausible || chosen.len() >= PLAUSIBLE_PROPERTIES {
            chosen.push(property);
        }
    }
    chosen
}

/// The story of a run that fails the property `pN`, or the assertion `fN:LINE`.
fn contradiction(name: &str, properties: &[Formula<bool>], runs: &[History]) -> Option<String> {
    let nth: usize = name[1..].split(':').next().unwrap().parse().expect(name);
    if name.starts_with('p') {
        runs.iter().filter_map(|run| properties[nth].failure(&run.steps)).min_by_key(|steps| steps.len()).map(story)
    } else {
        let panics = runs.iter().flat_map(|run| &run.panics).filter(|(function, _)| *function == nth);
        panics.map(|(_, told)| told.clone()).min_by_key(String::len)
    }
}

/// Returns the faults.
fn judge(workspace: &Workspace, contract: &Contract, runs: &[History], random: &mut SmallRng, tally: &mut Tally) -> Vec<String> {
    let properties = properties(contract, runs, random);
    let spec: String = (0..).zip(&properties).map(|(nth, it)| format!("property p{nth} {{ {}; }}\n", it.claim())).collect();
    workspace.write("Random.spec", &spec);
    let name = &contract.name;
    let run = workspace.run(&format!("prove Random.sol --contract {name} --spec Random.spec --budget {BUDGET} --format json"));
    let fault = |what: String| format!("{name}: {what}\n{}{spec}", contract.source);
    if ![0, 1, 3].contains(&run.code) {
        return vec![fault(format!("exit {}\n{}{}", run.code, run.stdout, run.stderr))];
    }
    let mut faults = Vec::new();
    for claim in run.gather("properties") {
        let name = claim["name"].as_str().unwrap();
        tally.claims += 1;
        match (claim["verdict"].as_str().unwrap(), contradiction(name, &properties, runs)) {
            ("proved", Some(story)) => faults.push(fault(format!("{name} is proved, yet this run fails it:\n{story}"))),
            ("proved", None) => tally.proved += usize::from(claim["vacuous"] != true),
            ("violated", story) => {
                tally.violated += 1;
                tally.confirmed += usize::from(story.is_some());
            }
            _ => {}
        }
    }
    faults
}

fn try_file(seeds: &[u64], tally: &mut Tally) -> Vec<String> {
    let generate = |&seed: &u64| {
        let mut random = SmallRng::seed_from_u64(seed);
        (Contract::random(format!("Seed{seed}"), &mut random), random)
    };
    let contracts: Vec<_> = seeds.iter().map(generate).collect();
    let sources: String = contracts.iter().map(|(contract, _)| contract.source.as_str()).collect();
    let workspace =
        Workspace::with(&[("Random.sol", &format!("pragma solidity ^0.8.24;\n{sources}{}", include_str!("Attacker.sol")))]);
    let loaded = indenture_solidity::load(&workspace.path("Random.sol"), &Default::default(), &Toolchain::new(false)).unwrap();
    let compiled = |name: &str| loaded.bundles[0].contracts.iter().find(|contract| contract.name == name).unwrap();
    let attacker = &compiled("Attacker").runtime.as_ref().unwrap().bytes;
    let mut faults = Vec::new();
    for (contract, mut random) in contracts {
        let creation = &compiled(&contract.name).creation.as_ref().unwrap().bytes;
        let runs: Vec<_> = (0..RUNS).map(|_| Chain::run(&contract, creation, attacker, &mut random)).collect();
        faults.extend(judge(&workspace, &contract, &runs, &mut random, tally));
    }
    faults
}

#[test]
fn no_run_contradicts_a_proof() {
    let seeds: Vec<u64> = (0..std::env::var("INDENTURE_SEEDS").map_or(SEEDS, |count| count.parse().unwrap())).collect();
    let mut tally = Tally::default();
    let faults: Vec<_> = seeds.chunks(CONTRACTS_IN_A_FILE).flat_map(|seeds| try_file(seeds, &mut tally)).collect();
    println!("{tally:?}");
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(tally.claims >= seeds.len() * PROPERTIES, "properties went missing: {tally:?}");
    assert!(tally.proved * 4 >= tally.claims && tally.violated * 5 >= tally.claims, "too few verdicts to tell: {tally:?}");
    assert!(tally.confirmed * 4 >= tally.violated * 3, "the random runs miss too much to be an oracle: {tally:?}");
}
