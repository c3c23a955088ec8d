//! What `prove --save` and `test --save` write, replayed as it is, changed and damaged.

use crate::workspace::*;
use serde_json::{Value, json};

const PAIR: &str = "pragma solidity ^0.8.0;
contract Pair { uint a; uint b; function step() external { require(a < 100); a += 1; b += 2; } }
contract PairTest {
    function check_fits(uint8 x) public pure { assert(uint(x) + 1 <= 256); }
    function check_unlucky(uint8 x) public pure { assert(x != 7); }
}";
const SPEC: &str = "property capped { always(Pair.b <= 200); }\nproperty small { always(Pair.b < 4); }\n";
const CERTIFICATE: &str = "saved/Certificate_Pair_Capped.json";
const COUNTEREXAMPLE: &str = "saved/Counterexample_Pair_Small.json";

/// With the sources gone, since `replay` must need none.
fn saved_by(command: &str) -> Workspace {
    let workspace = Workspace::with(&[("Pair.sol", PAIR), ("Pair.spec", SPEC)]);
    assert_eq!(workspace.run(&format!("{command} --save saved --format json -o report.json")).code, 1);
    ["Pair.sol", "Pair.spec"].iter().for_each(|name| std::fs::remove_file(workspace.path(name)).unwrap());
    workspace
}

fn saved_verdicts() -> Workspace {
    saved_by("prove Pair.sol --spec Pair.spec")
}

fn replay_changed(workspace: &Workspace, file: &str, change: impl FnOnce(&mut Value)) -> Run {
    let original: Value = serde_json::from_str(&workspace.read(file)).unwrap();
    let mut saved = original.clone();
    change(&mut saved);
    assert!(saved != original, "nothing was changed");
    workspace.write("changed.json", &saved.to_string());
    workspace.run("replay changed.json")
}

fn replace(text: &mut Value, old: &str, new: &str) {
    *text = text.as_str().unwrap().replace(old, new).into();
}

#[test]
fn a_certificate_holds_and_a_counterexample_reproduces() {
    let workspace = saved_verdicts();
    workspace.run(&format!("replay {CERTIFICATE}")).ends_with(0, &["capped: the certificate holds", "Pair.b <= 200"]);
    let without_solver = Run::of(workspace.command(&format!("replay {COUNTEREXAMPLE}")).env("INDENTURE_Z3", "absent"));
    without_solver.ends_with(1, &["small: replayed", "step()", "Pair.b = 4"]);
    workspace.run("replay report.json").ends_with(1, &["capped: the certificate holds", "small: replayed"]);
}

#[test]
fn the_evidence_of_tests_replays_too() {
    let workspace = saved_by("test Pair.sol");
    workspace.run("replay saved/Certificate_PairTest_CheckFits.json").ends_with(0, &["check_fits: the certificate holds"]);
    workspace.run("replay saved/Counterexample_PairTest_CheckUnlucky.json").ends_with(1, &["check_unlucky(7)"]);
    let borrowed = |saved: &mut Value| replace(&mut saved["claim"]["test"], "check_fits", "check_unlucky");
    replay_changed(&workspace, "saved/Certificate_PairTest_CheckFits.json", borrowed).ends_with(3, &["check_fits"]);
}

#[test]
fn a_certificate_with_a_lemma_removed_or_changed_does_not_hold() {
    let workspace = saved_verdicts();
    let saved: Value = serde_json::from_str(&workspace.read(CERTIFICATE)).unwrap();
    let certificate = &saved["certificate"];
    // The bound on `b` follows from no single step, so at least the lemma that ties it to `a` is needed.
    let without = |nth: usize| {
        let remove = |saved: &mut Value| drop(saved["certificate"]["lemmas"].as_array_mut().unwrap().remove(nth));
        replay_changed(&workspace, CERTIFICATE, remove).code
    };
    let codes: Vec<i32> = (0..certificate["lemmas"].as_array().unwrap().len()).map(without).collect();
    assert!(codes.contains(&3) && codes.iter().all(|code| [0, 3].contains(code)), "{codes:?}");
    replay_changed(&workspace, CERTIFICATE, |saved| saved["certificate"]["lemmas"] = json!([])).ends_with(3, &["capped"]);

    let two = certificate["terms"].as_array().unwrap().iter().position(|term| term["constant"] == "0x2").unwrap();
    let tripled = |saved: &mut Value| saved["certificate"]["terms"][two] = json!({"constant": "0x3"});
    replay_changed(&workspace, CERTIFICATE, tripled).ends_with(3, &["capped"]);
    // From `false` anything follows, but no deployment meets it.
    let absurd = |saved: &mut Value| {
        saved["certificate"]["terms"] = json!([{"constant": "0x0"}]);
        saved["certificate"]["lemmas"] = json!([[certificate["lemmas"][0][0], 0]]);
    };
    replay_changed(&workspace, CERTIFICATE, absurd).ends_with(3, &["capped"]);
}

#[test]
fn a_certificate_does_not_hold_of_other_code_or_another_specification() {
    let workspace = saved_verdicts();
    // `PUSH1 100` becomes `PUSH1 101`.
    let raised_limit = |saved: &mut Value| {
        for code in ["creation", "runtime"] {
            replace(&mut saved["bundle"]["contracts"][0][code]["bytes"], "5b6064", "5b6065");
        }
    };
    replay_changed(&workspace, CERTIFICATE, raised_limit).ends_with(3, &["capped"]);
    replay_changed(&workspace, CERTIFICATE, |saved| replace(&mut saved["specs"][0]["text"], "200", "199"))
        .ends_with(3, &["capped"]);
    replay_changed(&workspace, CERTIFICATE, |saved| saved["claim"]["property"] = json!(1)).ends_with(3, &["capped"]);
}

#[test]
fn a_counterexample_does_not_reproduce_once_it_is_cut_or_the_claim_is_true() {
    let workspace = saved_verdicts();
    replay_changed(&workspace, COUNTEREXAMPLE, |saved| saved["scenario"]["steps"] = json!([]))
        .ends_with(3, &["does not reproduce"]);
    replay_changed(&workspace, COUNTEREXAMPLE, |saved| replace(&mut saved["specs"][0]["text"], "< 4", "< 400"))
        .ends_with(3, &["does not reproduce"]);
}

#[test]
fn a_damaged_file_is_refused() {
    let workspace = saved_verdicts();
    for file in [CERTIFICATE, COUNTEREXAMPLE] {
        let text = workspace.read(file);
        for cut in ["", &text[..text.len() / 2]] {
            workspace.write("changed.json", cut);
            workspace.run("replay changed.json").is_refused_for("changed.json");
        }
        for (pointer, value) in [
            ("/version", json!(99)),
            ("/fork", json!("nowhere")),
            ("/claim", json!("everything")),
            ("/contract", json!(99)),
            ("/specs/0/text", json!("property {")),
            ("/bundle", json!(null)),
            ("/bundle/sources", json!([])),
            ("/bundle/contracts/0/creation/bytes", json!("0xzz")),
            ("/bundle/contracts/0/layout/variables/0/kind", json!(99)),
        ] {
            let run = replay_changed(&workspace, file, |saved| *saved.pointer_mut(pointer).expect(pointer) = value);
            assert!(run.code == 2 && !run.stderr.contains("panicked"), "{file}{pointer}: {}{}", run.stdout, run.stderr);
        }
    }
    replay_changed(&workspace, CERTIFICATE, |saved| saved["certificate"] = json!(null)).is_refused_for("neither");
}

#[test]
fn a_certificate_of_nonsense_does_not_hold() {
    let workspace = saved_verdicts();
    for (pointer, value) in [
        ("/lemmas/0/0", json!("nowhere")),
        ("/lemmas/0/1", json!(u32::MAX)),
        ("/terms/0", json!({"node": ["Not", [0]]})),
        ("/terms/0", json!({"node": ["Lt", []]})),
        ("/terms/0", json!({"key": 99})),
        ("/terms/0", json!({"read": ["nothing", 0, []]})),
    ] {
        let change = |saved: &mut Value| *saved["certificate"].pointer_mut(pointer).expect(pointer) = value;
        replay_changed(&workspace, CERTIFICATE, change).ends_with(3, &["means nothing"]);
    }
}
