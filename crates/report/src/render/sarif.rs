//! SARIF 2.1.0, for code-scanning services and editors.

use super::trace::{actor, call, flatten};
use crate::claim::{Claim, Standing};
use crate::{Finding, Location, Report, RulePage, Severity, Sources, Status, SubjectResult, Suppressed, SuppressedBy, TraceStep};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use std::path::{MAIN_SEPARATOR, Path};

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const ESCAPED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

pub fn sarif(report: &Report, rules: &[&RulePage]) -> Value {
    let results = report.results.iter().flat_map(|subject| {
        let open = subject.findings.iter().map(|finding| result(subject, finding, None, rules));
        open.chain(subject.suppressed.iter().map(|suppressed| result(subject, &suppressed.finding, Some(suppressed), rules)))
    });
    let claim_rules = [false, true].into_iter().filter(|&is_test| report.claims().any(|claim| claim.is_test == is_test));
    json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "Indenture",
                "semanticVersion": env!("CARGO_PKG_VERSION"),
                "rules": rules.iter().map(|page| rule(page)).chain(claim_rules.map(claim_rule)).collect::<Value>(),
            }},
            "columnKind": "unicodeCodePoints",
            "invocations": [{
                "executionSuccessful": report.results.iter().all(|subject| subject.status != Status::Error),
                "toolExecutionNotifications": report.results.iter().flat_map(notifications).collect::<Value>(),
            }],
            "results": results.chain(report.claims().map(verdict)).collect::<Value>(),
        }],
    })
}

fn rule(page: &RulePage) -> Value {
    let score = match page.severity {
        Severity::High => "8.0",
        Severity::Medium => "5.5",
        Severity::Low => "3.0",
        Severity::Info => "0.0",
    };
    json!({
        "id": page.id,
        "shortDescription": message(page.title),
        "fullDescription": message(page.witness),
        "help": message(page.help),
        "defaultConfiguration": {"level": level(page.severity)},
        "properties": {"tags": ["security"], "security-severity": score},
    })
}

fn result(subject: &SubjectResult, finding: &Finding, suppressed: Option<&Suppressed>, rules: &[&RulePage]) -> Value {
    let related = finding.related.iter().enumerate().map(|(id, label)| {
        let mut place = location(&label.location, &label.text, &subject.sources);
        place["id"] = id.into();
        place
    });
    let suppressions = suppressed.map(|suppressed| {
        let kind = if suppressed.by == SuppressedBy::Comment { "inSource" } else { "external" };
        json!({"kind": kind, "justification": suppressed.reason})
    });
    let mut result = json!({
        "ruleId": finding.rule,
        "level": level(finding.severity),
        "message": message(&format!("{} ({}: {})", finding.message, finding.evidence.name(), finding.witness)),
        "locations": [location(&finding.location, &finding.label, &subject.sources)],
        "relatedLocations": related.collect::<Value>(),
        "partialFingerprints": {"indenture/v1": subject.fingerprint(finding)},
        "suppressions": suppressions.into_iter().collect::<Value>(),
        "properties": {"subject": subject.subject, "severity": finding.severity, "evidence": finding.evidence},
    });
    if let Some(index) = rules.iter().position(|page| page.id == finding.rule) {
        result["ruleIndex"] = index.into();
    }
    if !finding.trace.is_empty() {
        result["codeFlows"] =
            json!([code_flow(&finding.trace, &finding.witness, (&finding.location, &finding.label), &subject.sources)]);
    }
    result
}

fn claim_rule_id(is_test: bool) -> &'static str {
    if is_test { "test" } else { "property" }
}

fn claim_rule(is_test: bool) -> Value {
    let title = if is_test { "A symbolic test passes for every input" } else { "A property holds after every transaction" };
    json!({"id": claim_rule_id(is_test), "shortDescription": message(title), "defaultConfiguration": {"level": "error"}})
}

fn verdict(claim: Claim) -> Value {
    let Claim { result: subject, grounds, .. } = claim;
    // The standard gives a level to failures alone.
    let (kind, level) = match claim.standing {
        Standing::Broken => ("fail", "error"),
        Standing::Unknown | Standing::Bounded => ("open", "none"),
        Standing::Vacuous => ("review", "none"),
        Standing::Holds => ("pass", "none"),
    };
    let mut result = json!({
        "ruleId": claim_rule_id(claim.is_test),
        "kind": kind,
        "level": level,
        "message": message(&format!("{} {}: {}", claim.word(), claim.name, grounds.reason)),
        "locations": [location(claim.location, "", &subject.sources)],
        "partialFingerprints": {"indenture/v1": format!("{}/{}", subject.subject, claim.name)},
        "properties": {
            "subject": subject.subject,
            "name": claim.name,
            "verdict": claim.word(),
            "invariant": grounds.invariant,
            "state": grounds.state,
            "bounds": grounds.bounds.iter().chain(&subject.bounds).collect::<Vec<_>>(),
            "assumptions": subject.assumptions,
        },
    });
    if !grounds.trace.is_empty() {
        result["codeFlows"] = json!([code_flow(&grounds.trace, &grounds.reason, (claim.location, claim.name), &subject.sources)]);
    }
    result
}

/// The transactions have no lines of their own; the flow ends at the flagged place.
fn code_flow(trace: &[TraceStep], witness: &str, (end, label): (&Location, &str), sources: &Sources) -> Value {
    let calls = flatten(trace).into_iter().map(|(depth, step)| {
        let place = Location { file: end.file.clone(), function: Some(step.call.clone()), ..Location::default() };
        json!({"location": location(&place, &format!("{}: {}", actor(step), call(step)), sources), "nestingLevel": depth})
    });
    let flagged = json!({"location": location(end, label, sources), "importance": "essential"});
    json!({"message": message(witness), "threadFlows": [{"locations": calls.chain([flagged]).collect::<Value>()}]})
}

fn notifications(subject: &SubjectResult) -> Vec<Value> {
    let input = Location { file: subject.input.clone(), ..Location::default() };
    let notification = |level: &str, id: Value, place: &Location, text: &str| {
        json!({
            "level": level,
            "descriptor": {"id": id},
            "message": message(&format!("{}: {text}", subject.name())),
            "locations": [location(place, "", &subject.sources)],
        })
    };
    let errors = subject.error.iter().map(|error| notification("error", "error".into(), &input, error));
    let reasons = subject.reasons.iter().map(|reason| notification("warning", json!(reason.kind), &input, &reason.message));
    let warnings = subject.warnings.iter().map(|label| notification("warning", "warning".into(), &label.location, &label.text));
    errors.chain(reasons).chain(warnings).collect()
}

fn location(place: &Location, text: &str, sources: &Sources) -> Value {
    let mut physical = json!({"artifactLocation": {"uri": uri(&place.file)}});
    if let Some(excerpt) = sources.excerpt(place) {
        let column = |offset| excerpt.file_text[excerpt.line.start..offset].chars().count() + 1;
        physical["region"] = json!({"startLine": excerpt.number, "startColumn": column(excerpt.marked.start), "endColumn": column(excerpt.marked.end)});
    } else if let Some(line) = place.line {
        physical["region"] = json!({"startLine": line});
    } else if let Some(pc) = place.pc {
        physical["address"] = json!({"absoluteAddress": pc, "kind": "instruction"});
    }
    let mut location = json!({"physicalLocation": physical});
    if let Some(function) = &place.function {
        location["logicalLocations"] = json!([{"name": function, "kind": "function"}]);
    }
    if !text.is_empty() {
        location["message"] = message(text);
    }
    location
}

fn uri(file: &str) -> String {
    let path = file.replace(MAIN_SEPARATOR, "/");
    let encoded = utf8_percent_encode(path.trim_start_matches("./").trim_start_matches('/'), ESCAPED_IN_PATHS);
    if Path::new(file).is_absolute() { format!("file:///{encoded}") } else { encoded.to_string() }
}

/// In a message, single braces are placeholders and `[text](target)` is a link.
fn message(text: &str) -> Value {
    let text = text.replace('{', "{{").replace('}', "}}");
    json!({"text": if text.contains("](") { text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]") } else { text }})
}

fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::High => "error",
        Severity::Medium => "warning",
        Severity::Low | Severity::Info => "note",
    }
}
