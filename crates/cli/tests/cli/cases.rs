//! Each case in `tests/cases` against its right answer.

use crate::workspace::*;
use serde_json::Value;
use std::process::Command;

const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/cases");

fn listed<'a>(case: &'a Value, key: &str) -> Vec<&'a str> {
    case[key].as_array().into_iter().flatten().map(|item| item.as_str().unwrap()).collect()
}

fn faults(folder: &str, case: &Value) -> Vec<String> {
    let [command, path] = ["command", "path"].map(|key| case[key].as_str().unwrap());
    let mut program = Command::new(env!("CARGO_BIN_EXE_indenture"));
    program.args([command, path]).args(listed(case, "args")).args(["--format", "json", "--budget", "100000000000"]);
    let run = Run::of(program.current_dir(folder));
    let (finds, absent, is_clean) = (listed(case, "finds"), listed(case, "absent"), case["clean"] == true);
    let right_codes: &[i32] = match (finds.is_empty(), is_clean) {
        (false, _) => &[1],
        (true, true) => &[0],
        (true, false) => &[0, 1],
    };
    let missed = finds.iter().filter(|rule| run.attack(rule).is_none()).map(|rule| format!("missed {rule}"));
    let false_alarms = run.alarms().into_iter().filter(|rule| is_clean || absent.contains(&rule.as_str()));
    let wrong_exit = (!right_codes.contains(&run.code)).then(|| format!("exit {}", run.code));
    let faults = missed.chain(false_alarms.map(|rule| format!("false alarm {rule}"))).chain(wrong_exit);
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

/// Model-labelled: for each rule, flaws of several kinds and near misses.
#[test]
fn every_wider_case_is_right() {
    check("evm-scan-wider");
}
