use crate::sample::*;
use indenture_report::render::sarif;
use indenture_report::{Baseline, Report, RulePage, Severity};
use serde_json::{Value, json};
use std::path::Path;
use std::process::Command;

const RULE: RulePage = RulePage {
    id: "reentrancy",
    severity: Severity::High,
    title: "A call back in finds stale state",
    witness: "The attacker gains with calls nested.",
    not_a_finding: "A lock.",
    help: "take a lock",
    vulnerable: "",
    fixed: "",
};

fn official_schema() -> Value {
    let output = Command::new(env!("CARGO")).args(["metadata", "--format-version", "1"]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    let package = metadata["packages"].as_array().unwrap().iter().find(|package| package["name"] == "serde-sarif").unwrap();
    let schema = Path::new(package["manifest_path"].as_str().unwrap()).with_file_name("src").join("schema.json");
    serde_json::from_slice(&std::fs::read(schema).unwrap()).unwrap()
}

#[test]
fn every_kind_of_report_fits_the_official_schema() {
    let validator = jsonschema::options().should_validate_formats(true).build(&official_schema()).unwrap();
    assert!(!validator.is_valid(&json!({"version": "2.1.0", "runs": [{}]})));
    for report in [bank(BANK), troubled(), hostile(), Report::new(vec![])] {
        let log = sarif(&report, &[&RULE]);
        let errors: Vec<_> = validator.iter_errors(&log).map(|error| format!("{}: {error}", error.instance_path)).collect();
        assert!(errors.is_empty(), "{errors:#?}");
    }
}

#[test]
fn a_result_has_its_rule_region_and_flow() {
    let log = sarif(&bank(&BANK.replace("bool ok", "bool ök")), &[&RULE]);
    let result = &log["runs"][0]["results"][0];
    assert_eq!((&result["ruleIndex"], &result["level"]), (&json!(0), &json!("error")));
    assert_eq!(result["locations"][0]["physicalLocation"]["region"], json!({"startLine": 4, "startColumn": 23, "endColumn": 38}));
    let flow = &result["codeFlows"][0]["threadFlows"][0]["locations"];
    assert_eq!(flow[0]["location"]["message"]["text"], "user: deposit{{1 ether}}()");
    assert_eq!(flow[2]["nestingLevel"], 1);
}

#[test]
fn shortfalls_are_notifications_and_known_findings_are_suppressed() {
    let mut report = troubled();
    Baseline::of(&bank(BANK)).apply(&mut report);
    let run = &sarif(&report, &[&RULE])["runs"][0];
    let invocation = &run["invocations"][0];
    assert_eq!(invocation["executionSuccessful"], false);
    let notifications = invocation["toolExecutionNotifications"].as_array().unwrap();
    assert_eq!(notifications.iter().map(|note| &note["descriptor"]["id"]).collect::<Vec<_>>(), ["timeout", "error"]);
    assert_eq!(run["results"][0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"], "my%20till.hex");
    assert_eq!(run["results"][0]["suppressions"], json!([]));
    assert_eq!(run["results"][1]["suppressions"][0]["kind"], "external");
}
