//! A report for a pull request or a job's summary.

use super::diagnostic::{Palette, annotated_code};
use super::digest::{Digest, Shared, UNCONFIRMED, row};
use super::trace_lines;
use crate::escape::{self, markdown_block, markdown_prose};
use crate::{Evidence, Finding, Report};

pub fn markdown(report: &Report) -> String {
    let digest = Digest::of(report);
    let mut blocks = vec!["# Indenture report\n".to_owned(), format!("**{}**\n", digest.conclusion())];
    if !digest.scanned.is_empty() {
        let rows =
            digest.scanned.iter().map(|result| format!("| {} |\n", row(result).map(|cell| escape::markdown(&cell)).join(" | ")));
        blocks.push(format!(
            "| Contract | Input | Search | Findings | Coverage |\n|---|---|---|---|---|\n{}",
            rows.collect::<String>()
        ));
    }
    let mut section = |heading: &str, body: Vec<String>| {
        if !body.is_empty() {
            blocks.push(format!("## {heading}\n"));
            blocks.extend(body);
        }
    };
    let findings = |evidence| digest.with_evidence(evidence).into_iter().flat_map(finding).collect();
    section("Replayed", findings(Evidence::Replayed));
    section(&format!("Unconfirmed\n\n{UNCONFIRMED}"), findings(Evidence::Unconfirmed));
    let errors = digest
        .errors
        .iter()
        .flat_map(|error| [format!("### {}\n", escape::markdown(&error.subjects())), markdown_block(error.item)]);
    section("Errors", errors.collect());
    let suppressed = digest.suppressed.iter().map(|Shared { item, .. }| {
        (item.finding.rule.as_str(), escape::markdown(&format!("{}: {}", item.finding.location, item.reason)))
    });
    section("Suppressed", list(suppressed));
    section("Limits of the search", list(digest.remarks.iter().map(|(label, text)| (*label, markdown_prose(text)))));
    blocks.join("\n")
}

fn list<'a>(items: impl Iterator<Item = (&'a str, String)>) -> Vec<String> {
    let list: String = items.map(|(label, text)| format!("- **{}**: {text}\n", escape::markdown(label))).collect();
    if list.is_empty() { Vec::new() } else { vec![list] }
}

fn finding(shared: &Shared<&Finding>) -> Vec<String> {
    let finding = shared.item;
    let (code, _) = annotated_code(finding, &shared.first.sources, Palette { colour: false });
    let below_title = code.split_once('\n').map_or("", |(_, rest)| rest);
    let mut blocks = vec![
        format!("### {} {}: {}\n", finding.severity.name(), escape::markdown(&finding.rule), markdown_prose(&finding.message)),
        format!("In {}:\n", escape::markdown(&shared.subjects())),
        markdown_block(below_title),
        format!("**{}**: {}\n", finding.evidence.name(), markdown_prose(&finding.witness)),
    ];
    blocks.extend((!finding.trace.is_empty()).then(|| markdown_block(&trace_lines(&finding.trace).join("\n"))));
    blocks.push(format!("**help**: {}\n", markdown_prose(&finding.help)));
    blocks
}
