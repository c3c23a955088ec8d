//! A report for a pull request or a job's summary.

use super::diagnostic::{Palette, annotated_code, annotated_place};
use super::digest::{Digest, Shared, UNCONFIRMED, row, verdict_row};
use super::trace_lines;
use super::verdict::{grounds_lines, title};
use crate::claim::{Claim, Standing};
use crate::escape::{self, markdown_block, markdown_prose};
use crate::{Evidence, Finding, Report};

pub fn markdown(report: &Report) -> String {
    let digest = Digest::of(report);
    let mut blocks = vec!["# Indenture report\n".to_owned(), format!("**{}**\n", digest.conclusion())];
    let subjects = digest.scanned.iter().copied();
    blocks.extend(match digest.command.is_scan() {
        true => table(["Contract", "Input", "Search", "Findings", "Coverage"], subjects.map(row)),
        false => table(["Contract", "Input", "Verdicts"], subjects.map(verdict_row)),
    });
    let mut section = |heading: &str, body: Vec<String>| {
        if !body.is_empty() {
            blocks.push(format!("## {heading}\n"));
            blocks.extend(body);
        }
    };
    let findings = |evidence| digest.with_evidence(evidence).into_iter().flat_map(finding).collect();
    section("Replayed", findings(Evidence::Replayed));
    section(&format!("Unconfirmed\n\n{UNCONFIRMED}"), findings(Evidence::Unconfirmed));
    section("Verdicts", digest.claims.iter().flat_map(verdict).collect());
    let errors = digest
        .errors
        .iter()
        .flat_map(|error| [format!("### {}\n", escape::markdown(&error.subjects())), markdown_block(error.item)]);
    section("Errors", errors.collect());
    let suppressed = digest.suppressed.iter().map(|Shared { item, .. }| {
        (item.finding.rule.as_str(), escape::markdown(&format!("{}: {}", item.finding.location, item.reason)))
    });
    section("Suppressed", list(suppressed));
    let limits = if digest.command.is_scan() { "Limits of the search" } else { "Bounds and assumptions" };
    section(limits, list(digest.remarks.iter().map(|(label, text)| (*label, markdown_prose(text)))));
    blocks.join("\n")
}

fn table<const COLUMNS: usize>(header: [&str; COLUMNS], rows: impl Iterator<Item = [String; COLUMNS]>) -> Option<String> {
    let rows: String = rows.map(|row| format!("| {} |\n", row.map(|cell| escape::markdown(&cell)).join(" | "))).collect();
    (!rows.is_empty()).then(|| format!("| {} |\n{}|\n{rows}", header.join(" | "), "|---".repeat(COLUMNS)))
}

fn list<'a>(items: impl Iterator<Item = (&'a str, String)>) -> Vec<String> {
    let list: String = items.map(|(label, text)| format!("- **{}**: {text}\n", escape::markdown(label))).collect();
    if list.is_empty() { Vec::new() } else { vec![list] }
}

fn below_title(code: &str) -> &str {
    code.split_once('\n').map_or("", |(_, rest)| rest)
}

fn verdict(claim: &Claim) -> Vec<String> {
    let place = escape::markdown(&format!("In {}, at {}", claim.result.name(), claim.location));
    let mut blocks = vec![
        format!("### {} {}\n", claim.word(), escape::markdown(claim.name)),
        format!("{place}: {}\n", markdown_prose(&claim.grounds.reason)),
    ];
    if claim.standing != Standing::Holds {
        let (code, _) = annotated_place(&title(claim), claim.location, &claim.result.sources, Palette { colour: false });
        blocks.push(markdown_block(below_title(&code)));
    }
    let grounds = grounds_lines(claim.grounds);
    blocks.extend((!grounds.is_empty()).then(|| markdown_block(&grounds.join("\n"))));
    blocks
}

fn finding(shared: &Shared<&Finding>) -> Vec<String> {
    let finding = shared.item;
    let (code, _) = annotated_code(finding, &shared.first.sources, Palette { colour: false });
    let mut blocks = vec![
        format!("### {} {}: {}\n", finding.severity.name(), escape::markdown(&finding.rule), markdown_prose(&finding.message)),
        format!("In {}:\n", escape::markdown(&shared.subjects())),
        markdown_block(below_title(&code)),
        format!("**{}**: {}\n", finding.evidence.name(), markdown_prose(&finding.witness)),
    ];
    blocks.extend((!finding.trace.is_empty()).then(|| markdown_block(&trace_lines(&finding.trace).join("\n"))));
    blocks.push(format!("**help**: {}\n", markdown_prose(&finding.help)));
    blocks
}
