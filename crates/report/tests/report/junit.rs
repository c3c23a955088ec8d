use crate::sample::*;
use indenture_report::render::junit;
use indenture_report::{Gate, Outcome, Report, Severity, Status, printable};
use roxmltree::Document;

/// The element within each case, having checked the totals against them.
fn endings(report: &Report, gate: Gate) -> Vec<String> {
    let xml = junit(report, gate);
    let document = Document::parse(&xml).unwrap();
    for group in document.descendants().filter(|node| node.tag_name().name().starts_with("testsuite")) {
        for (total, tag) in [("tests", "testcase"), ("failures", "failure"), ("errors", "error"), ("skipped", "skipped")] {
            let count = group.descendants().filter(|node| node.has_tag_name(tag)).count();
            assert_eq!(group.attribute(total), Some(count.to_string().as_str()), "{xml}");
        }
    }
    let cases = document.descendants().filter(|node| node.has_tag_name("testcase"));
    cases.map(|case| case.first_element_child().unwrap().tag_name().name().replace("system-out", "passed")).collect()
}

#[test]
fn each_property_and_test_is_a_case() {
    assert_eq!(endings(&proof(), Gate::default()), ["passed", "failure"]);
    let tests = suite(&[Outcome::Passed, Outcome::Failed, Outcome::Unknown]);
    assert_eq!(endings(&tests, Gate::default()), ["passed", "failure", "skipped"]);
    assert_eq!(endings(&undecided(), Gate::default()), ["skipped"; 3]);
    assert_eq!(endings(&undecided(), Gate { accepts_bounded: true, ..Gate::default() }), ["passed", "skipped", "skipped"]);
    let xml = junit(&proof(), Gate::default());
    assert!(xml.contains(r#"<testcase name="capped" classname="Bank" file="Bank.spec" line="2">"#), "{xml}");
    assert!(xml.contains("1. user  deposit{9 wei}()") && xml.contains("assumes: time never goes back"), "{xml}");
}

#[test]
fn a_shortfall_that_no_verdict_tells_of_is_a_case() {
    let mut report = suite(&[Outcome::Passed]);
    report.results[0].status = Status::Incomplete;
    assert_eq!(endings(&report, Gate::default()), ["passed", "skipped"]);
}

#[test]
fn a_scan_fails_at_the_threshold() {
    assert_eq!(endings(&troubled(), Gate::default()), ["skipped", "skipped", "failure", "passed", "error"]);
    let mut report = bank(BANK);
    report.results[0].findings[0].severity = Severity::Low;
    assert_eq!(endings(&report, Gate::default()), ["passed", "passed"]);
    assert_eq!(endings(&report, Severity::Low.into()), ["failure", "passed"]);
}

#[test]
fn the_input_stays_text() {
    for report in [hostile(), hostile_proof()] {
        let xml = junit(&report, Gate::default());
        let document = Document::parse(&xml).unwrap();
        assert!(!document.descendants().any(|node| node.has_tag_name("script")), "{xml}");
        let suite = document.root_element().first_element_child().unwrap();
        assert_eq!(suite.attribute("name"), Some(printable(HOSTILE).as_str()));
    }
}
