//! Each case in `tests/cases` against its right answer.

use crate::workspace::*;
use serde_json::Value;
use std::process::Command;

const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/cases");

fn listed<'a>(case: &'a Value, key: &str) -> Vec<&'a str> {
    case[key].as_array().into_iter().flatten().map(|item| item.as_str().unwrap()).collect()
}

/// A property in a source file goes by `line:N` too.
fn is_named(item: &Value, name: &str) -> bool {
    let location = &item["location"];
    let is_in_source = location["file"].as_str().is_some_and(|file| file.ends_with(".sol"));
    item["name"] == name || (is_in_source && name == format!("line:{}", location["line"]))
}

/// Beyond the report's own words: `vacuous`, which is not `proved`, and two for where only one answer is wrong.
fn is_right(item: &Value, key: &str, right: &Value) -> bool {
    let given = if item["vacuous"] == true { "vacuous" } else { item[key].as_str().unwrap() };
    match right.as_str().unwrap() {
        "unproved" => !["proved", "passed"].contains(&given),
        "unrefuted" => !["violated", "failed"].contains(&given),
        right => given == right,
    }
}

/// `right` maps names to what `key` must be in the items of that name.
fn wrong_answers(right: &Value, items: &[Value], key: &str) -> Vec<String> {
    let fault = |(name, right): (&String, &Value)| {
        let named: Vec<_> = items.iter().filter(|item| is_named(item, name)).collect();
        let given: Vec<_> = named.iter().map(|item| format!("{} (vacuous: {})", item[key], item["vacuous"] == true)).collect();
        let is_wrong = named.is_empty() || !named.iter().all(|item| is_right(item, key, right));
        is_wrong.then(|| format!("{name} is {right}, not [{}]", given.join(", ")))
    };
    right.as_object().into_iter().flatten().filter_map(fault).collect()
}

fn right_exit_codes(case: &Value) -> &'static [i32] {
    let answers = || ["verdicts", "outcomes"].into_iter().filter_map(|key| case[key].as_object()).flatten();
    let expects = |word: &str| answers().any(|(_, answer)| answer == word);
    if !listed(case, "finds").is_empty() || expects("violated") || expects("failed") {
        &[1]
    } else if expects("unproved") {
        &[1, 3]
    } else if expects("vacuous") || expects("unknown") {
        &[3]
    } else if expects("unrefuted") {
        &[0, 3]
    } else if case["clean"] == true {
        &[0]
    } else {
        &[0, 1]
    }
}

fn faults(folder: &str, case: &Value) -> Vec<String> {
    let [command, path] = ["command", "path"].map(|key| case[key].as_str().unwrap());
    // A case that no solver can settle uses up its whole budget, so it names a smaller one.
    let budget = case["budget"].as_str().unwrap_or("100000000000");
    let mut program = Command::new(env!("CARGO_BIN_EXE_indenture"));
    program.args([command, path]).args(listed(case, "args")).args(["--format", "json", "--budget", budget]);
    let run = Run::of(program.current_dir(folder));
    let (finds, absent, is_clean) = (listed(case, "finds"), listed(case, "absent"), case["clean"] == true);
    let missed = finds.iter().filter(|rule| run.attack(rule).is_none()).map(|rule| format!("missed {rule}"));
    let false_alarms = run.alarms().into_iter().filter(|rule| is_clean || absent.contains(&rule.as_str()));
    let wrong_exit = (!right_exit_codes(case).contains(&run.code)).then(|| format!("exit {}", run.code));
    let faults = missed.chain(false_alarms.map(|rule| format!("false alarm {rule}"))).chain(wrong_exit);
    let faults = faults.chain(wrong_answers(&case["verdicts"], &run.gather("properties"), "verdict"));
    let faults = faults.chain(wrong_answers(&case["outcomes"], &run.gather("tests"), "outcome"));
    faults.map(|fault| format!("{path}: {fault}")).collect()
}

fn check(name: &str) {
    let folder = format!("{CASES}/{name}");
    let cases: Vec<Value> = serde_json::from_str(&std::fs::read_to_string(format!("{folder}/expected.json")).unwrap()).unwrap();
    let faults: Vec<_> = cases.iter().flat_map(|case| faults(&folder, case)).collect();
    assert!(!cases.is_empty() && faults.is_empty(), "{faults:#?}");
}

#[test]
fn every_acceptance_case_is_right() {
    check("evm-scan");
}

#[test]
fn every_daml_case_is_right() {
    check("daml");
}

/// Model-labelled: sound idioms, flaws, and false properties with their true twins.
#[test]
fn every_wider_daml_case_is_right() {
    check("daml-wider");
}

#[test]
fn every_proof_case_is_right() {
    check("evm-prove");
}

/// Model-labelled: for each rule, flaws of several kinds and near misses.
#[test]
fn every_wider_case_is_right() {
    check("evm-scan-wider");
}

/// Model-labelled: false properties that a careless prover would prove, their true twins, and each part of the language.
#[test]
fn every_proof_pitfall_is_avoided() {
    check("evm-prove-pitfalls");
}

/// Model-labelled: optimized code, odd callers and cheatcodes, where a source map or a shortcut could mislead a proof.
#[test]
fn every_proof_corner_is_right() {
    check("evm-prove-corners");
}
