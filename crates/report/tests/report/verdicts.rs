use crate::sample::*;
use crate::schema::assert_is_sarif;
use indenture_report::render::{Format, markdown, sarif, text};
use indenture_report::{Outcome, Report, SubjectResult};
use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::{Value, json};

#[test]
fn a_violation_shows_its_place_and_a_proof_is_compact() {
    let expected = "violated[capped]: it fails after 1 transaction
 --> Bank.spec:2:1
  |
2 | property capped { always(total < 9); }
  | ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
  |
  = trace:
      1. user  deposit{9 wei}()
  = state:
      total = 9
      cap = 8

proved[solvent]: by induction (Bank.spec:1)
  = invariant: total == SUM(balances)

assumes: time never goes back

1 violated, 1 proved in 1 contract
";
    assert_eq!(text(&proof(), false), expected);
}

#[test]
fn what_is_undecided_says_how_far_it_got() {
    let shown = text(&undecided(), false);
    let in_order = [
        "unknown[hard]: the solver gave up",
        "bounded[deep]",
        "= bounds: 8 transactions, 2 loop turns",
        "vacuous[idle]",
        "1 unknown, 1 bounded, 1 vacuous in 1 contract",
    ];
    assert!(in_order.map(|part| shown.find(part).expect(part)).is_sorted(), "{shown}");
}

#[test]
fn several_subjects_are_told_apart() {
    let mut report = proof();
    report.results.push(SubjectResult { subject: "Heir".into(), ..report.results[0].clone() });
    let shown = text(&report, false);
    assert_eq!(shown.matches("= in: Heir\n").count(), 2, "{shown}");
    assert!(shown.contains("Heir  src/Bank.sol  1 violated, 1 proved\n"), "{shown}");
}

#[test]
fn tests_pass_and_fail() {
    let shown = text(&suite(&[Outcome::Passed, Outcome::Failed]), false);
    assert!(shown.starts_with("failed[Bank:check_1]: so it went\n --> src/Bank.sol:5:9"), "{shown}");
    assert!(shown.ends_with("1 failed, 1 passed in 1 contract\n"), "{shown}");
}

#[test]
fn a_verdict_cannot_command_the_terminal_or_add_markup() {
    let shown = text(&hostile_proof(), false);
    assert!(!shown.contains(|letter: char| letter == '\u{202e}' || (letter.is_control() && letter != '\n')), "{shown:?}");
    let page = markdown(&hostile_proof());
    let count = |wanted: fn(&Event) -> bool| Parser::new_ext(&page, Options::ENABLE_TABLES).filter(wanted).count();
    assert_eq!(
        count(|event| matches!(event, Event::Html(_) | Event::InlineHtml(_) | Event::Start(Tag::Link { .. }))),
        0,
        "{page}"
    );
    assert_eq!(count(|event| matches!(event, Event::Start(Tag::Heading { .. }))), 5, "{page}");
}

#[test]
fn markdown_has_the_verdicts_and_what_they_rest_on() {
    let page = markdown(&proof());
    let in_order = [
        "| Bank | src/Bank.sol | 1 violated, 1 proved |",
        "### violated capped",
        "2 | property capped",
        "1. user  deposit{9 wei}()",
        "### proved solvent",
        "total == SUM(balances)",
        "- **assumes**: time never goes back",
    ];
    assert!(in_order.map(|part| page.find(part).expect(part)).is_sorted(), "{page}");
}

#[test]
fn json_is_flat_and_reads_back() {
    let rendered = Format::Json.render(&proof(), &[], false).unwrap();
    let report: Value = serde_json::from_str(&rendered).unwrap();
    let solvent = json!({
        "name": "solvent", "verdict": "proved", "location": {"file": "Bank.spec", "line": 1},
        "reason": "by induction", "invariant": ["total == SUM(balances)"],
    });
    assert_eq!((&report["command"], &report["results"][0]["properties"][0]), (&json!("prove"), &solvent));
    assert_eq!(serde_json::from_str::<Report>(&rendered).unwrap().results[0].properties, proof().results[0].properties);
}

#[test]
fn sarif_fits_the_schema_and_only_a_violation_fails() {
    for (report, rule, kinds) in [
        (proof(), "property", &["pass", "fail"][..]),
        (hostile_proof(), "property", &["pass", "fail"]),
        (undecided(), "property", &["open", "open", "review"]),
        (suite(&[Outcome::Failed, Outcome::Unknown]), "test", &["fail", "open"]),
    ] {
        let log = sarif(&report, &[]);
        assert_is_sarif(&log);
        assert_eq!(log["runs"][0]["tool"]["driver"]["rules"][0]["id"], rule);
        let results = log["runs"][0]["results"].as_array().unwrap();
        assert_eq!(results.iter().map(|result| result["kind"].as_str().unwrap()).collect::<Vec<_>>(), kinds);
        assert!(results.iter().all(|result| (result["level"] == "error") == (result["kind"] == "fail")));
    }
    let flow = &sarif(&proof(), &[])["runs"][0]["results"][1]["codeFlows"][0]["threadFlows"][0]["locations"];
    assert_eq!(flow[1]["location"]["physicalLocation"]["region"]["startLine"], 2);
}
