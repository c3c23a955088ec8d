use crate::sample::*;
use indenture_report::{Exit, Report, Severity, SubjectResult};

#[test]
fn the_first_of_4_1_2_3_wins() {
    let [unconfirmed, replayed, error] = troubled().results.try_into().unwrap();
    let clean = SubjectResult { findings: vec![], ..replayed.clone() };
    let mut results = vec![SubjectResult { fault: true, ..error.clone() }, replayed, error, unconfirmed, clean];
    for code in [4, 1, 2, 3, 0, 2] {
        assert_eq!(Report::new(results.clone()).exit(Severity::Medium) as u8, code);
        results.drain(..results.len().min(1));
    }
}

#[test]
fn only_findings_at_the_threshold_count() {
    let mut report = bank(BANK);
    report.results[0].findings[0].severity = Severity::Low;
    assert_eq!([Severity::Medium, Severity::Low].map(|threshold| report.exit(threshold)), [Exit::Clean, Exit::Violated]);
    report.results[0].findings[0].evidence = indenture_report::Evidence::Unconfirmed;
    assert_eq!([Severity::Medium, Severity::Low].map(|threshold| report.exit(threshold)), [Exit::Clean, Exit::Inconclusive]);
}
