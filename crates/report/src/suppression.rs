//! `// indenture-ignore RULE: reason`.

use crate::source::Excerpt;
use crate::{Finding, Label, Location, SubjectResult};
use serde::{Deserialize, Serialize};

const MARKER: &str = "indenture-ignore";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SuppressedBy {
    Comment,
    Baseline,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Suppressed {
    pub by: SuppressedBy,
    pub reason: String,
    pub finding: Finding,
}

impl SubjectResult {
    /// Moves the findings that a comment excuses to `suppressed`, and warns of comments that give no reason.
    pub fn apply_comments(&mut self) {
        let mut reasons = Vec::new();
        for finding in &self.findings {
            let excerpt = self.sources.excerpt(&finding.location);
            let mut excuse = None;
            for (line, comment) in excerpt.iter().flat_map(comments) {
                match reason_for(&finding.rule, comment) {
                    Some("") => self.warnings.push(missing_reason(finding, line)),
                    Some(reason) => excuse = Some(reason.to_owned()),
                    None => {}
                }
            }
            reasons.push(excuse);
        }
        self.suppress(SuppressedBy::Comment, reasons);
    }

    /// `reasons` has an entry for each finding.
    pub(crate) fn suppress(&mut self, by: SuppressedBy, reasons: Vec<Option<String>>) {
        for (finding, reason) in std::mem::take(&mut self.findings).into_iter().zip(reasons) {
            match reason {
                Some(reason) => self.suppressed.push(Suppressed { by, reason, finding }),
                None => self.findings.push(finding),
            }
        }
    }
}

/// With their line numbers. A comment that follows code on the line above speaks of that code.
fn comments<'a>(excerpt: &Excerpt<'a>) -> impl Iterator<Item = (usize, &'a str)> + use<'a> {
    let above = excerpt.line_above().and_then(|line| line.trim_start().strip_prefix("//"));
    let beside = trailing_comment(excerpt.line_text());
    above.map(|text| (excerpt.number - 1, text)).into_iter().chain(beside.map(|text| (excerpt.number, text)))
}

fn trailing_comment(line: &str) -> Option<&str> {
    let mut quote = None;
    let mut characters = line.char_indices();
    while let Some((offset, character)) = characters.next() {
        match (quote, character) {
            (None, '/') if line[offset..].starts_with("//") => return Some(&line[offset + 2..]),
            (None, '"' | '\'') => quote = Some(character),
            (Some(_), '\\') => _ = characters.next(),
            (Some(open), _) if open == character => quote = None,
            _ => {}
        }
    }
    None
}

/// `None` if the comment isn't about the rule; empty if it gives no reason.
fn reason_for<'a>(rule: &str, comment: &'a str) -> Option<&'a str> {
    let rest = comment.trim_start().strip_prefix(MARKER)?;
    let (rules, reason) = rest.split_once(':').unwrap_or((rest, ""));
    let named = rules.split([',', ' ', '\t']).any(|named| named == rule);
    (named || rest.trim().is_empty()).then_some(reason.trim())
}

fn missing_reason(finding: &Finding, line: usize) -> Label {
    Label {
        location: Location { file: finding.location.file.clone(), line: u32::try_from(line).ok(), ..Location::default() },
        text: format!("this comment gives no reason, so it suppresses nothing; write `// {MARKER} {}: REASON`", finding.rule),
    }
}
