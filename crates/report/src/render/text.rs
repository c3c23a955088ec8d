//! Reports and rules' pages for a terminal.

use super::diagnostic::{Palette, diagnostic, severity_style};
use super::digest::{Digest, UNCONFIRMED, row, verdict_row};
use super::verdict::verdict;
use crate::claim::Standing;
use crate::{Evidence, Report, RulePage, Severity, printable};

pub fn text(report: &Report, colour: bool) -> String {
    let palette = Palette { colour };
    let digest = Digest::of(report);
    let mut sections: Vec<String> = Vec::new();
    for evidence in [Evidence::Replayed, Evidence::Unconfirmed] {
        let findings = digest.with_evidence(evidence);
        if evidence == Evidence::Unconfirmed && !findings.is_empty() {
            sections.push(format!("{} {UNCONFIRMED}\n", palette.bold("Unconfirmed.")));
        }
        sections.extend(findings.into_iter().map(|shared| diagnostic(shared, palette)));
    }
    let shown = |claim| verdict(claim, digest.scanned.len() > 1, palette);
    let (holding, troubled): (Vec<_>, Vec<_>) = digest.claims.iter().partition(|claim| claim.standing == Standing::Holds);
    sections.extend(troubled.into_iter().map(shown));
    sections.push(holding.into_iter().map(shown).collect());
    for error in &digest.errors {
        let label = palette.paint(severity_style(Severity::High), "error");
        let subjects = error.subjects();
        let lead = if error.item.contains(&subjects) { String::new() } else { printable(&subjects) + ": " };
        let lines: Vec<_> = error.item.trim_end().lines().map(printable).collect();
        sections.push(format!("{label}: {lead}{}\n", lines.join("\n  ")));
    }
    let suppressed = digest.suppressed.iter().map(|shared| {
        let finding = &shared.item.finding;
        let line = format!("{} at {}: {}", finding.rule, finding.location, shared.item.reason);
        format!("{}: {}\n", palette.bold("suppressed"), printable(&line))
    });
    sections.push(suppressed.collect());
    if digest.command.is_scan() {
        sections.push(table(&digest.scanned.iter().map(|result| row(result)).collect::<Vec<_>>()));
    } else if digest.scanned.len() > 1 {
        sections.push(table(&digest.scanned.iter().map(|result| verdict_row(result)).collect::<Vec<_>>()));
    }
    sections.push(digest.remarks.iter().map(|(label, text)| format!("{}: {}\n", palette.bold(label), printable(text))).collect());
    sections.push(palette.bold(&digest.conclusion()) + "\n");
    sections.retain(|section| !section.is_empty());
    sections.join("\n")
}

pub fn rule_list(rules: &[&RulePage]) -> String {
    table(&rules.iter().map(|rule| [rule.id, rule.severity.name(), rule.title].map(String::from)).collect::<Vec<_>>())
}

pub fn rule_page(rule: &RulePage, colour: bool) -> String {
    let palette = Palette { colour };
    let name = palette.paint(severity_style(rule.severity), &format!("{}[{}]", rule.severity.name(), rule.id));
    let mut out = format!("{name}: {}\n", palette.bold(rule.title));
    let sections = [
        ("What a replay must show", rule.witness),
        ("Not a finding", rule.not_a_finding),
        ("How to mend it", rule.help),
        ("Vulnerable", rule.vulnerable),
        ("Fixed", rule.fixed),
    ];
    for (heading, body) in sections.into_iter().filter(|(_, body)| !body.is_empty()) {
        out += &format!("\n{}\n", palette.bold(heading));
        out.extend(body.trim_matches('\n').lines().map(|line| format!("    {line}").trim_end().to_owned() + "\n"));
    }
    out
}

fn table<const COLUMNS: usize>(rows: &[[String; COLUMNS]]) -> String {
    let rows: Vec<_> = rows.iter().map(|row| row.each_ref().map(|cell| printable(cell))).collect();
    let widths: [usize; COLUMNS] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
    let line =
        |row: &[String; COLUMNS]| row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}  ")).collect::<String>();
    rows.iter().map(|row| line(row).trim_end().to_owned() + "\n").collect()
}
