use crate::sample::*;
use indenture_report::render::markdown;
use pulldown_cmark::{Event, Options, Parser, Tag};

#[test]
fn sections_keep_the_kinds_of_evidence_apart() {
    let page = markdown(&troubled());
    let sections: Vec<_> = page.lines().filter_map(|line| line.strip_prefix("## ")).collect();
    assert_eq!(sections, ["Replayed", "Unconfirmed", "Errors", "Limits of the search"]);
    assert!(page.contains("### high reentrancy: `withdraw` pays out"), "{page}");
    assert!(page.contains("| Bank | src/Bank.sol | complete | 1 high | 97% of 40 blocks |"), "{page}");
}

#[test]
fn the_input_adds_no_markup() {
    let page = markdown(&hostile());
    let count = |wanted: fn(&Event) -> bool| Parser::new_ext(&page, Options::ENABLE_TABLES).filter(wanted).count();
    assert_eq!(
        count(|event| matches!(event, Event::Html(_) | Event::InlineHtml(_) | Event::Start(Tag::Link { .. }))),
        0,
        "{page}"
    );
    assert_eq!(count(|event| matches!(event, Event::Start(Tag::Heading { .. }))), 7, "{page}");
    assert_eq!(count(|event| matches!(event, Event::Start(Tag::CodeBlock(_)))), 3, "{page}");
    assert_eq!(count(|event| matches!(event, Event::Text(text) if &**text == "97% of 40 blocks")), 1, "{page}");
}
