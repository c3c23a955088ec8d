use crate::sample::*;
use indenture_report::{Baseline, Finding, Report, Severity, SubjectResult};

fn commented(old: &str, new: &str) -> SubjectResult {
    let mut result = result("Bank", &BANK.replace(old, new));
    result.apply_comments();
    result
}

#[test]
fn a_comment_with_a_reason_suppresses_from_beside_or_above() {
    let beside = commented(r#"("");"#, r#"("//"); // indenture-ignore reentrancy: the callee is ours"#);
    let above = commented("external {\n", "external {\r\n  // indenture-ignore tx-origin, reentrancy: the callee is ours\r\n");
    for result in [beside, above] {
        assert!(result.findings.is_empty());
        assert_eq!(result.suppressed[0].reason, "the callee is ours");
    }
}

#[test]
fn a_comment_with_no_reason_is_pointed_out() {
    for comment in ["indenture-ignore", "indenture-ignore reentrancy", "indenture-ignore reentrancy:  "] {
        let result = commented("external {", &format!("external {{\n// {comment}"));
        assert_eq!(result.findings.len(), 1);
        assert_eq!(result.warnings[0].location.line, Some(4));
    }
}

#[test]
fn a_comment_about_something_else_suppresses_nothing() {
    for (old, new) in [
        (r#"("");"#, r#"(""); // indenture-ignore tx-origin: another rule"#),
        (r#"("");"#, r#"("\" // indenture-ignore reentrancy: a string");"#),
        ("external {", "external { // indenture-ignore reentrancy: beside other code"),
        ("external {", "external {\n// indenture-ignore reentrancy: too far up\n"),
    ] {
        assert_eq!(commented(old, new).findings.len(), 1, "{new}");
    }
}

fn left_by_baseline(mut report: Report) -> Vec<Finding> {
    let written = serde_json::to_string(&Baseline::of(&bank(BANK))).unwrap();
    Baseline::parse(&written).unwrap().apply(&mut report);
    report.findings().cloned().collect()
}

#[test]
fn a_baseline_survives_moved_and_reindented_lines() {
    assert_eq!(left_by_baseline(bank(&format!("// A licence.\n\n{}", BANK.replace("    ", "\t")))), []);
}

#[test]
fn a_baseline_hides_no_new_finding() {
    let mut elsewhere = bank(BANK);
    elsewhere.results[0].findings[0].location.function = Some("refund".into());
    assert_eq!(left_by_baseline(elsewhere).len(), 1);
    assert_eq!(left_by_baseline(bank(&BANK.replace("bool ok", "bool sent"))).len(), 1);

    let twice = format!("{BANK}{BANK}");
    let mut copy = reentrancy(BANK);
    copy.location.line = Some(12);
    copy.location.bytes = copy.location.bytes.map(|(start, end)| (start + BANK.len() as u32, end + BANK.len() as u32));
    let mut report = bank(&twice);
    report.results[0].findings.insert(0, copy.clone());
    assert_eq!(left_by_baseline(report), [copy]);
}

#[test]
fn a_finding_that_became_worse_comes_back() {
    let (mut before, mut after) = (bank(BANK), bank(BANK));
    before.results[0].findings[0].severity = Severity::Low;
    Baseline::of(&before).apply(&mut after);
    assert_eq!(after.findings().count(), 1);
}

#[test]
fn a_baseline_of_another_version_is_refused() {
    assert!(Baseline::parse(r#"{"version": 2, "entries": {}}"#).unwrap_err().to_string().contains("version 2"));
}
