use crate::sample::*;
use crate::schema::assert_is_sarif;
use indenture_report::render::sarif;
use indenture_report::{Baseline, Report, RulePage, Severity};
use serde_json::json;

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

#[test]
fn every_kind_of_report_fits_the_official_schema() {
    for report in [bank(BANK), troubled(), hostile(), Report::new(vec![])] {
        assert_is_sarif(&sarif(&report, &[&RULE]));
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
