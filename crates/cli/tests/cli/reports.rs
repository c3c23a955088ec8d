//! Reports of real findings.

use crate::schema::assert_is_sarif;
use crate::workspace::*;

const FLAGGED: &str = "        (bool ok,) = msg.sender.call";

fn every_example() -> Workspace {
    let workspace = Workspace::with(&[]);
    evm_rules().iter().for_each(|page| workspace.write(&format!("{}.sol", page.id), page.vulnerable));
    workspace
}

#[test]
fn a_comment_with_a_reason_suppresses_its_rule() {
    let workspace = Workspace::with_example("reentrancy");
    let source = workspace.read("Code.sol");
    let scan_with = |comment: &str| {
        workspace.write("Code.sol", &source.replace(FLAGGED, &format!("// indenture-ignore {comment}\n{FLAGGED}")));
        workspace.run("scan Code.sol --format json")
    };
    let run = scan_with("reentrancy: a teaching example");
    assert_eq!((run.code, run.json()["results"][0]["suppressed"][0]["reason"].as_str()), (0, Some("a teaching example")));
    assert_eq!(scan_with("reentrancy").code, 1);
    assert_eq!(scan_with("tx-origin: another rule").code, 1);
}

#[test]
fn a_baseline_survives_moved_lines_and_lets_new_findings_through() {
    let workspace = Workspace::with_example("reentrancy");
    assert_eq!(workspace.run("scan Code.sol --write-baseline known.json").code, 0);
    let moved = workspace.read("Code.sol").replace("contract Bank {", "\n\ncontract Bank {\nuint256 public opened;\n");
    workspace.write("Code.sol", &moved.replace(FLAGGED, FLAGGED.trim_start()));
    assert_eq!(workspace.run("scan Code.sol").code, 1);
    assert_eq!(workspace.run("scan Code.sol --baseline known.json").code, 0);

    workspace
        .write("Code.sol", &moved.replace("uint256 public opened;", "function close() external { selfdestruct(payable(0)); }"));
    let alarms = workspace.run("scan Code.sol --baseline known.json --format json").alarms();
    assert!(alarms.contains(&"open-selfdestruct".into()) && !alarms.contains(&"reentrancy".into()), "{alarms:?}");
}

#[test]
fn sarif_of_every_rule_fits_the_schema() {
    let log = every_example().run("scan . --format sarif").json();
    assert_is_sarif(&log);
    let results = log["runs"][0]["results"].as_array().unwrap();
    assert!(evm_rules().iter().all(|page| results.iter().any(|result| result["ruleId"] == page.id)));
    assert!(results.iter().all(|result| result["locations"][0]["physicalLocation"]["region"]["startLine"].is_u64()));
}

#[test]
fn a_budget_gives_one_report_however_many_jobs_run() {
    let workspace = every_example();
    for (budget, is_cut_short) in [(2_000, true), (1_000_000_000, false)] {
        let [one, two] = [1, 2].map(|jobs| workspace.run(&format!("scan . --format json --budget {budget} --jobs {jobs}")));
        assert_eq!(one.stdout, two.stdout);
        assert_eq!(one.stdout.contains(r#""kind": "budget""#), is_cut_short);
    }
}
