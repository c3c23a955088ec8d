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

/// `right` maps names to what `key` must be in the items of that name.
fn wrong_answers(right: &Value, items: &[Value], key: &str) -> Vec<String> {
    let fault = |(name, right): (&String, &Value)| {
        let given: Vec<_> = items.iter().filter(|item| is_named(item, name)).map(|item| &item[key]).collect();
        (given.is_empty() || given.iter().any(|given| *given != right)).then(|| format!("{name} is {right}, not {given:?}"))
    };
    right.as_object().into_iter().flatten().filter_map(fault).collect()
}

fn faults(folder: &str, case: &Value) -> Vec<String> {
    let [command, path] = ["command", "path"].map(|key| case[key].as_str().unwrap());
    let mut program = Command::new(env!("CARGO_BIN_EXE_indenture"));
    program.args([command, path]).args(listed(case, "args")).args(["--format", "json", "--budget", "100000000000"]);
    let run = Run::of(program.current_dir(folder));
    let (finds, absent, is_clean) = (listed(case, "finds"), listed(case, "absent"), case["clean"] == true);
    let mut answers = ["verdicts", "outcomes"].into_iter().filter_map(|key| case[key].as_object()).flatten();
    let is_broken = !finds.is_empty() || answers.any(|(_, answer)| answer == "violated" || answer == "failed");
    let right_codes: &[i32] = match (is_broken, is_clean) {
        (true, _) => &[1],
        (false, true) => &[0],
        (false, false) => &[0, 1],
    };
    let missed = finds.iter().filter(|rule| run.attack(rule).is_none()).map(|rule| format!("missed {rule}"));
    let false_alarms = run.alarms().into_iter().filter(|rule| is_clean || absent.contains(&rule.as_str()));
    let wrong_exit = (!right_codes.contains(&run.code)).then(|| format!("exit {}", run.code));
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
fn every_proof_case_is_right() {
    check("evm-prove");
}

/// Model-labelled: for each rule, flaws of several kinds and near misses.
#[test]
fn every_wider_case_is_right() {
    check("evm-scan-wider");
}
