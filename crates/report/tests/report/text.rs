use crate::sample::*;
use indenture_report::Report;
use indenture_report::render::{Format, text};
use serde_json::{Value, json};

#[test]
fn a_finding_reads_as_a_diagnostic_joined_to_a_trace() {
    let expected = r#"high[reentrancy]: `withdraw` pays out before it clears the balance
 --> src/Bank.sol:4:23
  |
4 |         (bool ok, ) = msg.sender.call{value: balances[msg.sender]}("");
  |                       ^^^^^^^^^^^^^^^ the attacker calls back in here
5 |         require(ok);
6 |         balances[msg.sender] = 0;
  |         ------------------------ cleared too late
  |
  = replayed: the attacker pays in 1 ether and leaves with 2
      1. user      deposit{1 ether}()
      2. attacker  withdraw()
         └ attacker  withdraw()
  = help: clear the balance before the call

Bank  src/Bank.sol  complete  1 high  97% of 40 blocks

bounds: 4 transactions, 2 loop turns
assumes: time never goes back

1 high in 1 contract
"#;
    assert_eq!(text(&bank(BANK), false), expected);
}

#[test]
fn what_contracts_share_is_said_once() {
    let shown = text(&Report::new(vec![result("Bank", BANK), result("Heir", BANK)]), false);
    assert_eq!(shown.matches("high[reentrancy]").count(), 1);
    assert_eq!(shown.matches("time never goes back").count(), 1);
    assert!(shown.contains("= in: Bank, Heir\n"), "{shown}");
}

#[test]
fn unconfirmed_findings_follow_the_replayed_and_bytecode_has_a_pc() {
    let shown = text(&troubled(), false);
    let in_order = [
        "= replayed:",
        "Unconfirmed.",
        "--> my till.hex, in 0x3ccfd60b, pc 0x1a3",
        "error: Bad.sol: expected `;`",
        "incomplete: time ran out (till)",
        "1 high, 1 unconfirmed in 2 contracts; 1 not searched to the end; 1 error",
    ];
    assert!(in_order.map(|part| shown.find(part).expect(part)).is_sorted(), "{shown}");
}

#[test]
fn the_input_cannot_command_the_terminal() {
    let shown = text(&hostile(), false);
    assert!(
        !shown.contains(|character: char| character == '\u{202e}' || (character.is_control() && character != '\n')),
        "{shown:?}"
    );
    assert!(text(&bank(BANK), true).contains('\u{1b}'));
}

#[test]
fn a_span_that_does_not_fit_the_source_falls_back_to_the_line() {
    for bytes in [(1, 3), (5, 9000), (9, 4)] {
        let mut report = bank(&format!("é{BANK}"));
        report.results[0].findings[0].location.bytes = Some(bytes);
        assert!(text(&report, false).contains("--> src/Bank.sol:4: the attacker calls back"));
    }
}

#[test]
fn json_leaves_out_the_keys_that_do_not_apply() {
    let report: Value = serde_json::from_str(&Format::Json.render(&bank(BANK), &[], true).unwrap()).unwrap();
    let result = report["results"][0].as_object().unwrap();
    let mut keys: Vec<_> = result.keys().collect();
    keys.sort();
    assert_eq!(keys, ["assumptions", "bounds", "coverage", "findings", "input", "statistics", "status", "subject"]);
    let finding = &result["findings"][0];
    assert_eq!(json!([report["version"], finding["severity"], finding["evidence"]]), json!([1, "high", "replayed"]));
}
