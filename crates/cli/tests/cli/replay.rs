use crate::workspace::*;
use serde_json::{Value, json};

const SAVED: &str = "saved/Reentrancy_Bank_Withdraw.json";

fn with_saved_attack() -> Workspace {
    let workspace = Workspace::with_example("reentrancy");
    assert_eq!(workspace.run("scan Code.sol --save saved --format json -o report.json").code, 1);
    std::fs::remove_file(workspace.path("Code.sol")).unwrap();
    workspace
}

fn replay_with(workspace: &Workspace, pointer: &str, value: Value) -> Run {
    let mut saved: Value = serde_json::from_str(&workspace.read(SAVED)).unwrap();
    *saved.pointer_mut(pointer).expect(pointer) = value;
    workspace.write("changed.json", &saved.to_string());
    workspace.run("replay changed.json")
}

#[test]
fn a_saved_attack_replays_with_no_source_and_no_solver() {
    let workspace = with_saved_attack();
    for file in [SAVED, "report.json"] {
        let run = Run::of(workspace.command(&format!("replay {file}")).env("INDENTURE_Z3", "absent"));
        assert!(
            run.code == 1 && run.stdout.starts_with("reentrancy: replayed: ") && run.stdout.contains("└ attacker"),
            "{}",
            run.stdout
        );
    }
}

#[test]
fn a_changed_story_does_not_reproduce() {
    let workspace = with_saved_attack();
    for (pointer, value) in [
        ("/scenario/steps", json!([])),
        ("/scenario/deployments/0/data", json!("0xfe")),
        ("/scenario/steps/0/value", json!(format!("0x{}", "f".repeat(64)))),
        ("/scenario/steps/2/reactions", json!([])),
        ("/scenario/steps/2/times", json!(0)),
        ("/scenario/steps/2/depth", json!(u32::MAX)),
        ("/scenario/accounts", json!({})),
    ] {
        let run = replay_with(&workspace, pointer, value);
        assert!(run.code == 0 && run.stdout.contains("does not reproduce"), "{pointer}: {}{}", run.stdout, run.stderr);
    }
}

#[test]
fn a_malformed_file_is_refused() {
    let workspace = with_saved_attack();
    for (pointer, value, cause) in [
        ("/version", json!(99), "version 99"),
        ("/claim/kind", json!("other"), "not an EVM counterexample"),
        ("/scenario/fork", json!("other"), "unknown fork"),
        ("/scenario/steps/0/data", json!("0xabc"), "not an EVM counterexample"),
        ("/scenario/steps/0/times", json!(u32::MAX), "the limit is"),
    ] {
        replay_with(&workspace, pointer, value).is_refused_for(cause);
    }
}

fn numbers_and_lists(value: &Value, pointer: &str) -> Vec<(String, Value)> {
    let within = |key: &dyn std::fmt::Display, part| numbers_and_lists(part, &format!("{pointer}/{key}"));
    match value {
        Value::Object(fields) => fields.iter().flat_map(|(key, field)| within(key, field)).collect(),
        Value::Array(items) => {
            items.iter().take(1).flat_map(|item| within(&0, item)).chain([(pointer.into(), json!([]))]).collect()
        }
        Value::Number(_) => [0, u64::from(u16::MAX), u64::MAX].map(|extreme| (pointer.into(), json!(extreme))).into(),
        _ => Vec::new(),
    }
}

#[test]
fn no_extreme_in_any_rules_file_is_a_fault() {
    let mut faults = Vec::new();
    for page in evm_rules() {
        let workspace = Workspace::with_example(page.id);
        let saved = &workspace.run("scan Code.sol --format json").attack(page.id).unwrap()["counterexample"];
        workspace.write(SAVED, &saved.to_string());
        // The rest has one shape for every rule.
        let is_worth_trying = |pointer: &str| match page.id {
            "reentrancy" => !pointer.ends_with("/times"),
            _ => pointer.starts_with("/claim") || pointer == "/scenario/steps" || pointer.starts_with("/scenario/steps/0/block"),
        };
        for (pointer, value) in numbers_and_lists(saved, "").into_iter().filter(|(pointer, _)| is_worth_trying(pointer)) {
            let run = replay_with(&workspace, &pointer, value.clone());
            faults.extend((run.code > 2).then(|| format!("{} {pointer} = {value}: {}", page.id, run.stderr)));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
