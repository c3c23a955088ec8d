use crate::sample::*;
use indenture_report::{Exit, Gate, Outcome, Report, Severity, Status, SubjectResult, Verdict};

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

fn strict_and_lenient(report: &Report) -> [u8; 2] {
    [false, true].map(|accepts_bounded| report.exit(Gate { accepts_bounded, ..Gate::default() }) as u8)
}

#[test]
fn only_a_proof_passes_unless_bounded_is_accepted() {
    let codes = [(Verdict::Proved, [0, 0]), (Verdict::Violated, [1, 1]), (Verdict::Bounded, [3, 0]), (Verdict::Unknown, [3, 3])];
    for (verdict, right) in codes {
        assert_eq!(strict_and_lenient(&proof_of(vec![property("p", verdict, 1, because(""))])), right, "{verdict:?}");
    }
    let vacuous = undecided().results[0].properties[2].clone();
    assert_eq!(strict_and_lenient(&proof_of(vec![vacuous])), [3, 3]);
}

#[test]
fn accepting_bounded_excuses_only_the_search_behind_it() {
    for (verdict, right) in [(Verdict::Bounded, [3, 0]), (Verdict::Proved, [3, 3])] {
        let mut report = proof_of(vec![property("p", verdict, 1, because(""))]);
        report.results[0].status = Status::Incomplete;
        assert_eq!(strict_and_lenient(&report), right, "{verdict:?}");
    }
}

#[test]
fn a_failed_test_outweighs_an_unknown_one() {
    assert_eq!(strict_and_lenient(&suite(&[Outcome::Passed])), [0, 0]);
    assert_eq!(strict_and_lenient(&suite(&[Outcome::Unknown, Outcome::Failed])), [1, 1]);
    let mut report = suite(&[Outcome::Passed, Outcome::Unknown]);
    assert_eq!(strict_and_lenient(&report), [3, 3]);
    report.results[0].tests[1].grounds.bounds = vec!["2 loop turns".into()];
    assert_eq!(strict_and_lenient(&report), [3, 0]);
}
