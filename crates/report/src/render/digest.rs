//! A report with repetition taken out, for the formats that people read.

use crate::claim::Claim;
use crate::{Command, Evidence, Finding, Report, Severity, Status, SubjectResult, Suppressed};
use std::cmp::Reverse;
use std::collections::HashMap;
use std::hash::Hash;

const NAMES_SHOWN: usize = 5;

pub(super) const UNCONFIRMED: &str = "These could be neither replayed nor ruled out.";

/// The first `most` names, and how many more there are.
pub fn listed(names: &[impl std::borrow::Borrow<str>], most: usize) -> String {
    match names.len().saturating_sub(most) {
        0 => names.join(", "),
        more => format!("{} and {more} more", names[..most].join(", ")),
    }
}

/// Something that one or more results say alike.
pub(super) struct Shared<'a, T> {
    pub item: T,
    /// The result that `item` is from.
    pub first: &'a SubjectResult,
    pub others: Vec<&'a SubjectResult>,
}

impl<T> Shared<'_, T> {
    pub fn subjects(&self) -> String {
        let names: Vec<&str> = std::iter::once(&self.first).chain(&self.others).map(|result| result.name()).collect();
        listed(&names, NAMES_SHOWN)
    }
}

pub(super) struct Digest<'a> {
    pub command: Command,
    /// Worst first.
    pub claims: Vec<Claim<'a>>,
    /// Replayed first, then worst first.
    pub findings: Vec<Shared<'a, &'a Finding>>,
    pub suppressed: Vec<Shared<'a, &'a Suppressed>>,
    pub errors: Vec<Shared<'a, &'a str>>,
    /// The results that aren't errors.
    pub scanned: Vec<&'a SubjectResult>,
    /// Labelled lines: reasons, warnings, bounds and assumptions.
    pub remarks: Vec<(&'static str, String)>,
}

impl<'a> Digest<'a> {
    pub fn of(report: &'a Report) -> Self {
        let mut findings = each(&report.results, |result| &result.findings);
        findings.sort_by_key(|(_, finding)| (finding.evidence, Reverse(finding.severity)));
        let scanned: Vec<_> = report.results.iter().filter(|result| result.status != Status::Error).collect();
        let mut claims: Vec<_> = report.claims().collect();
        claims.sort_by_key(|claim| claim.standing);
        Self {
            command: report.command,
            claims,
            findings: merge(findings, |result, finding| place(result, finding)),
            suppressed: merge(each(&report.results, |result| &result.suppressed), |result, item| place(result, &item.finding)),
            errors: merge(each(&report.results, |result| result.error.as_deref()), |_, error| *error),
            remarks: remarks(&report.results, scanned.len()),
            scanned,
        }
    }

    pub fn with_evidence(&self, evidence: Evidence) -> Vec<&Shared<'a, &'a Finding>> {
        self.findings.iter().filter(|shared| shared.item.evidence == evidence).collect()
    }

    /// The last word: what was found, and in how much.
    pub fn conclusion(&self) -> String {
        // A verdict says for itself how far its search went.
        let is_cut_short = |result: &SubjectResult| result.status == Status::Incomplete && result.claims().next().is_none();
        let incomplete = self.scanned.iter().filter(|result| is_cut_short(result)).count();
        let errors = self.errors.iter().map(|error| error.others.len() + 1).sum();
        let noun = if self.scanned.iter().all(|result| result.covers_templates()) { "package" } else { "contract" };
        let mut parts = vec![match self.scanned.len() {
            0 if self.command.is_scan() => "nothing was scanned".into(),
            0 => "nothing was checked".into(),
            scanned if self.command.is_scan() => {
                format!("{} in {}", tally(self.findings.iter().map(|shared| shared.item)), count(scanned, noun))
            }
            checked => format!("{} in {}", verdict_tally(self.claims.iter().copied()), count(checked, noun)),
        }];
        parts.extend((!self.suppressed.is_empty()).then(|| format!("{} suppressed", self.suppressed.len())));
        parts.extend((incomplete > 0).then(|| format!("{incomplete} not searched to the end")));
        parts.extend((errors > 0).then(|| count(errors, "error")));
        parts.join("; ")
    }
}

/// Subject, input, status, findings and coverage.
pub(super) fn row(result: &SubjectResult) -> [String; 5] {
    let status = if result.status == Status::Complete { "complete" } else { "incomplete" };
    let coverage = result.coverage.filter(|coverage| coverage.blocks > 0);
    let coverage =
        coverage.map(|coverage| format!("{}% of {} blocks", coverage.covered * 100 / coverage.blocks, coverage.blocks));
    let coverage = coverage.or(result.template_coverage.as_ref().map(ToString::to_string));
    [result.name().into(), result.input.clone(), status.into(), tally(result.findings.iter()), coverage.unwrap_or_default()]
}

/// Subject, input and verdicts.
pub(super) fn verdict_row(result: &SubjectResult) -> [String; 3] {
    [result.name().into(), result.input.clone(), verdict_tally(result.claims())]
}

fn verdict_tally<'a>(claims: impl Iterator<Item = Claim<'a>>) -> String {
    let mut words: Vec<_> = claims.map(|claim| (claim.standing, claim.word())).collect();
    words.sort();
    let parts: Vec<_> = words.chunk_by(PartialEq::eq).map(|alike| format!("{} {}", alike.len(), alike[0].1)).collect();
    if parts.is_empty() { "no verdicts".into() } else { parts.join(", ") }
}

fn tally<'a>(findings: impl Iterator<Item = &'a Finding> + Clone) -> String {
    let (replayed, unconfirmed): (Vec<_>, Vec<_>) = findings.partition(|finding| finding.evidence == Evidence::Replayed);
    let by_severity = Severity::WORST_FIRST
        .map(|severity| (replayed.iter().filter(|finding| finding.severity == severity).count(), severity.name()));
    let counts = by_severity.into_iter().chain([(unconfirmed.len(), "unconfirmed")]).filter(|&(number, _)| number > 0);
    let parts: Vec<_> = counts.map(|(number, kind)| format!("{number} {kind}")).collect();
    if parts.is_empty() { "no findings".into() } else { parts.join(", ") }
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

fn remarks(results: &[SubjectResult], scanned: usize) -> Vec<(&'static str, String)> {
    let said_once = |label, texts| {
        merge(texts, |_, text: &String| text.clone()).into_iter().map(move |shared| match shared.others.len() + 1 {
            subjects if subjects >= scanned => (label, shared.item),
            _ => (label, format!("{} ({})", shared.item, shared.subjects())),
        })
    };
    let warnings = each(results, |result| result.warnings.iter().map(|label| format!("{}: {}", label.location, label.text)));
    let warnings = merge(warnings, |_, text| text.clone()).into_iter().map(|shared| ("warning", shared.item));
    warnings
        .chain(said_once("incomplete", each(results, |result| result.reasons.iter().map(|reason| reason.message.clone()))))
        .chain(said_once("coverage", each(results, covered)))
        .chain(said_once("bounds", each(results, |result| (!result.bounds.is_empty()).then(|| result.bounds.join(", ")))))
        .chain(said_once("assumes", each(results, |result| result.assumptions.clone())))
        .collect()
}

/// A scan has it in its row.
fn covered(result: &SubjectResult) -> Option<String> {
    let coverage = result.template_coverage.as_ref().filter(|_| !result.tests.is_empty())?;
    let missed = &coverage.missed;
    Some(if missed.is_empty() { coverage.to_string() } else { format!("{coverage}; not {}", listed(missed, NAMES_SHOWN)) })
}

/// Inherited code has one place in the source, whatever its offset in each heir's code.
fn place<'a>(result: &'a SubjectResult, finding: &'a Finding) -> impl Hash + Eq + use<'a> {
    let location = &finding.location;
    let in_code = location.line.is_none().then_some((&result.subject, &location.function, location.pc));
    (&finding.rule, &location.file, location.line, location.bytes, in_code)
}

fn each<'a, I: IntoIterator>(
    results: &'a [SubjectResult],
    items: impl Fn(&'a SubjectResult) -> I,
) -> Vec<(&'a SubjectResult, I::Item)> {
    results.iter().flat_map(|result| items(result).into_iter().map(move |item| (result, item))).collect()
}

/// Keeps the first item with each key, in order.
fn merge<'a, T, K: Hash + Eq>(
    items: Vec<(&'a SubjectResult, T)>,
    key: impl Fn(&'a SubjectResult, &T) -> K,
) -> Vec<Shared<'a, T>> {
    let mut positions = HashMap::new();
    let mut merged: Vec<Shared<T>> = Vec::new();
    for (result, item) in items {
        let position = *positions.entry(key(result, &item)).or_insert(merged.len());
        match merged.get_mut(position) {
            None => merged.push(Shared { item, first: result, others: Vec::new() }),
            Some(shared) if shared.others.iter().chain([&shared.first]).any(|&seen| std::ptr::eq(seen, result)) => {}
            Some(shared) => shared.others.push(result),
        }
    }
    merged
}
