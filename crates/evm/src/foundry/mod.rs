//! A counterexample as a Foundry test that needs nothing but forge.

mod steps;
mod syntax;

use crate::cast;
use crate::replay::{Counterexample, CounterexampleError, Scenario};
use crate::rules::Witness;
use revm::primitives::hardfork::SpecId;
use steps::StepWriter;
use syntax::{Constants, bytes, comment, string, wei};

const HARNESS: &str = include_str!("Story.sol");

/// A self-contained Foundry test, in a contract called `name`, that passes when the attack works.
pub fn foundry_test(name: &str, saved: &serde_json::Value) -> Result<String, CounterexampleError> {
    let is_identifier = name.starts_with(|first: char| first.is_ascii_uppercase())
        && name.chars().all(|character| character.is_ascii_alphanumeric() || character == '_');
    if !is_identifier || ["Vm", "Story"].contains(&name) {
        return Err(CounterexampleError(format!("{name:?} can't be the name of a test contract")));
    }
    let counterexample = Counterexample::read(saved)?;
    let witness = counterexample.judge().ok_or_else(|| CounterexampleError("the attack does not reproduce".into()))?;
    let Counterexample { scenario, names, rule, .. } = &counterexample;
    let steps = || scenario.deployments.iter().chain(&scenario.steps).chain(&witness.control);
    let taking_part = steps().flat_map(|step| [step.origin, step.call.sender, step.call.target]);
    let constants = Constants::new(names, names.accounts.keys().copied().chain(taking_part).chain(scenario.tokens()), name);

    let mut declarations: Vec<String> =
        constants.identifiers.iter().map(|(address, identifier)| format!("address constant {identifier} = {address};")).collect();
    declarations.sort();
    let block_gas = block_gas_limit(scenario);
    Ok(format!(
        "// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.13;

{summary}
// The test at the end of this file passes when the attack works. `forge test -vvvv` shows every call.
// If the contracts read `block.gaslimit`, foundry.toml must have `block_gas_limit = {block_gas}`.

{HARNESS}
/// forge-config: default.isolate = true
contract {name} is Story {{
{declarations}
    function setUp() public {{
{first_state}    }}

    function test_attack() public {{
{attack}    }}
}}
",
        summary = comment(&format!("{rule}: {}", witness.text)),
        declarations = indented(1, &declarations),
        first_state = indented(2, &first_state(scenario, &constants)),
        attack = indented(2, &attack(&counterexample, &witness, &constants)),
    ))
}

fn block_gas_limit(scenario: &Scenario) -> u64 {
    scenario.steps.last().or(scenario.deployments.last()).map_or(scenario.gas_limit(), |step| step.block.gas_limit)
}

fn indented(levels: usize, lines: &[String]) -> String {
    lines.iter().map(|line| format!("{}{line}", "    ".repeat(levels)).trim_end().to_owned() + "\n").collect()
}

fn first_state(scenario: &Scenario, constants: &Constants) -> Vec<String> {
    let mut lines = vec![
        format!("vm.chainId({});", scenario.chain_id),
        format!("gasPrice = {};", cast::GAS_PRICE),
        format!("gasPerTransaction = {};", scenario.gas_limit()),
    ];
    lines.extend((scenario.fork != SpecId::OSAKA).then(|| format!("fork = \"{}\";", foundry_fork(scenario.fork))));
    lines.extend(constants.identifiers.values().map(|account| format!("watched.push({account});")));
    lines.extend(scenario.tokens().map(|token| format!("assets.push({});", constants.account(token))));
    lines.extend(scenario.outside_tokens.iter().map(|&token| format!("isModelled[{}] = true;", constants.account(token))));
    for (&address, stored) in &scenario.accounts {
        let account = constants.account(address);
        lines.extend((!stored.balance.is_zero()).then(|| format!("vm.deal({account}, {});", wei(stored.balance))));
        lines.extend((!stored.code.is_empty()).then(|| format!("vm.etch({account}, {});", bytes(&stored.code))));
        lines.extend((stored.nonce > 0).then(|| format!("vm.setNonceUnsafe({account}, {});", stored.nonce)));
        let store = |(&slot, &value)| format!("store({account}, {}, {});", constants.word(slot), constants.word(value));
        lines.extend(stored.storage.iter().map(store));
    }
    lines
}

/// Foundry knows forks by solc's names, which start at Homestead.
fn foundry_fork(fork: SpecId) -> String {
    match fork {
        SpecId::FRONTIER => "homestead".into(),
        SpecId::TANGERINE => "tangerineWhistle".into(),
        SpecId::SPURIOUS_DRAGON => "spuriousDragon".into(),
        SpecId::MERGE => "paris".into(),
        other => other.to_string().to_lowercase(),
    }
}

fn attack(counterexample: &Counterexample, witness: &Witness, constants: &Constants) -> Vec<String> {
    let Counterexample { scenario, names, claim, .. } = counterexample;
    let (earlier, own) = scenario.steps.split_at(scenario.steps.len().saturating_sub(claim.own_steps()));
    let mut writer = StepWriter::new(scenario, names, constants);
    let mut lines = vec![format!("emit log({});", string(&witness.text))];
    lines.extend(writer.write(&scenario.deployments));
    lines.extend(writer.write(earlier));
    if !witness.control.is_empty() {
        lines.extend([String::new(), comment("First, for comparison, the same story with another ending.")]);
        lines.push("uint256 crossroads = vm.snapshotState();".into());
        // A test has one gas limit for all its blocks.
        let mut control = witness.control.clone();
        control.iter_mut().for_each(|step| step.block.gas_limit = block_gas_limit(scenario));
        lines.extend(writer.clone().write(&control));
        lines.extend([String::new(), comment("Now the attack, from the same state.")]);
        lines.push("require(vm.revertToState(crossroads));".into());
        writer.forget_block();
    }
    lines.extend(writer.write(own));
    lines
}
