//! JUnit XML, for the test panels of CI services: a suite for each result.

use super::trace_lines;
use super::verdict::grounds_lines;
use crate::claim::Claim;
use crate::escape::xml;
use crate::{Command, Exit, Finding, Gate, Location, Report, SubjectResult};

struct Case<'a> {
    name: String,
    location: Option<&'a Location>,
    /// What it alone would make of the run.
    exit: Exit,
    kind: &'a str,
    message: String,
    details: Vec<String>,
}

pub fn junit(report: &Report, gate: Gate) -> String {
    let suites: Vec<_> = report.results.iter().map(|result| (result, cases(result, report.command, gate))).collect();
    let totals = counts(suites.iter().flat_map(|(_, cases)| cases));
    let mut out = format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"indenture\" {totals}>\n");
    for (result, cases) in &suites {
        out += &format!("  <testsuite name=\"{}\" {}>\n", xml(result.name()), counts(cases.iter()));
        out.extend(cases.iter().map(|case| test_case(result.name(), case)));
        let labelled = |label, texts: &[String]| texts.iter().map(|text| format!("{label}: {text}")).collect::<Vec<_>>();
        let limits = [labelled("bounds", &result.bounds), labelled("assumes", &result.assumptions)].concat();
        out.extend((!limits.is_empty()).then(|| format!("    <system-out>{}</system-out>\n", text(&limits))));
        out += "  </testsuite>\n";
    }
    out + "</testsuites>\n"
}

fn cases(result: &SubjectResult, command: Command, gate: Gate) -> Vec<Case<'_>> {
    let findings = result.findings.iter().map(|finding| of_finding(finding, gate));
    let mut cases: Vec<_> = findings.chain(result.claims().map(|claim| of_claim(claim, gate))).collect();
    let exit = gate.on_status(result);
    // A clean scan has something to show too, and a shortfall shows unless a verdict tells of it.
    let is_told = exit == Exit::Clean || (exit == Exit::Inconclusive && cases.iter().any(|case| case.exit == exit));
    if command.is_scan() || !is_told {
        cases.push(of_status(result, command, exit));
    }
    cases
}

fn of_finding(finding: &Finding, gate: Gate) -> Case<'_> {
    let mut details = vec![format!("{}: {}", finding.evidence.name(), finding.witness)];
    details.extend(trace_lines(&finding.trace));
    details.push(format!("help: {}", finding.help));
    Case {
        name: format!("{} at {}", finding.rule, finding.location),
        location: Some(&finding.location),
        exit: gate.on_finding(finding),
        kind: finding.severity.name(),
        message: finding.message.clone(),
        details,
    }
}

fn of_claim(claim: Claim<'_>, gate: Gate) -> Case<'_> {
    Case {
        name: claim.name.into(),
        location: Some(claim.location),
        exit: gate.on_standing(claim.standing),
        kind: claim.word(),
        message: claim.grounds.reason.clone(),
        details: grounds_lines(claim.grounds),
    }
}

fn of_status(result: &SubjectResult, command: Command, exit: Exit) -> Case<'_> {
    let name = match command {
        Command::Scan => "scan",
        Command::Prove => "prove",
        Command::Test => "test",
    };
    let kind = match exit {
        Exit::Clean => "complete",
        Exit::Inconclusive => "incomplete",
        Exit::Violated | Exit::BadInput | Exit::Fault => "error",
    };
    let reasons = result.reasons.iter().map(|reason| reason.message.as_str());
    let mut lines = result.error.iter().flat_map(|error| error.lines()).chain(reasons).map(String::from);
    Case { name: name.into(), location: None, exit, kind, message: lines.next().unwrap_or_default(), details: lines.collect() }
}

fn element(exit: Exit) -> Option<&'static str> {
    match exit {
        Exit::Clean => None,
        Exit::Violated => Some("failure"),
        Exit::Inconclusive => Some("skipped"),
        Exit::BadInput | Exit::Fault => Some("error"),
    }
}

fn counts<'a>(cases: impl Iterator<Item = &'a Case<'a>> + Clone) -> String {
    let [failures, errors, skipped] =
        ["failure", "error", "skipped"].map(|name| cases.clone().filter(|case| element(case.exit) == Some(name)).count());
    format!("tests=\"{}\" failures=\"{failures}\" errors=\"{errors}\" skipped=\"{skipped}\"", cases.count())
}

fn test_case(suite: &str, case: &Case) -> String {
    let mut attributes = format!("name=\"{}\" classname=\"{}\"", xml(&case.name), xml(suite));
    attributes.extend(case.location.map(|location| format!(" file=\"{}\"", xml(&location.file))));
    attributes.extend(case.location.and_then(|location| location.line).map(|line| format!(" line=\"{line}\"")));
    let summary = if case.message.is_empty() { case.kind.into() } else { format!("{}: {}", case.kind, case.message) };
    let body = text(&[std::slice::from_ref(&summary), &case.details].concat());
    let child = match element(case.exit) {
        Some(element) => format!("<{element} message=\"{}\">{body}</{element}>", xml(&summary)),
        None => format!("<system-out>{body}</system-out>"),
    };
    format!("    <testcase {attributes}>\n      {child}\n    </testcase>\n")
}

fn text(lines: &[String]) -> String {
    lines.iter().map(|line| xml(line)).collect::<Vec<_>>().join("\n")
}
