//! A finding: what is wrong, where, and how to see it happen.

use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Info,
    Low,
    Medium,
    High,
}

impl Severity {
    pub const WORST_FIRST: [Self; 4] = [Self::High, Self::Medium, Self::Low, Self::Info];

    pub fn name(self) -> &'static str {
        match self {
            Self::Info => "info",
            Self::Low => "low",
            Self::Medium => "medium",
            Self::High => "high",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Evidence {
    /// The rule's witness was checked on a concrete engine.
    Replayed,
    /// It could be neither replayed nor ruled out.
    Unconfirmed,
}

impl Evidence {
    pub fn name(self) -> &'static str {
        match self {
            Self::Replayed => "replayed",
            Self::Unconfirmed => "unconfirmed",
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Location {
    /// The source file, or the input itself where there is no source.
    pub file: String,
    /// Counted from 1, as is `column`, which counts characters.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub column: Option<u32>,
    /// Byte offsets of the start and end in the file's text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bytes: Option<(u32, u32)>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub function: Option<String>,
    /// The instruction's offset in the code.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pc: Option<u32>,
}

impl Location {
    pub fn of_bytes(path: &str, text: &str, start: u32, end: u32) -> Location {
        let before = text.get(..start as usize).unwrap_or_default();
        let column = before.chars().rev().take_while(|&character| character != '\n').count() as u32 + 1;
        Location {
            file: path.into(),
            line: Some(before.matches('\n').count() as u32 + 1),
            column: Some(column),
            bytes: Some((start, end)),
            ..Location::default()
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.file)?;
        if let Some(line) = self.line {
            write!(out, ":{line}")?;
            return self.column.map_or(Ok(()), |column| write!(out, ":{column}"));
        }
        if let Some(function) = &self.function {
            write!(out, ", in {function}")?;
        }
        self.pc.map_or(Ok(()), |pc| write!(out, ", pc {pc:#x}"))
    }
}

/// A remark on one place.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Label {
    pub location: Location,
    pub text: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TraceStep {
    /// The sender's address.
    pub actor: String,
    /// The sender's part in the story: `deployer`, `user`, `attacker`.
    pub role: String,
    /// The contract called, when it isn't the subject.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
    pub call: String,
    pub arguments: Vec<String>,
    /// In the platform's smallest unit, in decimal.
    pub value: String,
    /// `value` as people say it: `1 ether`. Absent when nothing is paid.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub amount: Option<String>,
    /// Such as `30 days later` or `reverts`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// Calls made back into the subject while this one runs.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub nested: Vec<TraceStep>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub rule: String,
    pub severity: Severity,
    pub evidence: Evidence,
    pub message: String,
    pub location: Location,
    /// The remark on `location`.
    pub label: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub related: Vec<Label>,
    /// What the replay showed, or why the finding is unconfirmed.
    pub witness: String,
    pub trace: Vec<TraceStep>,
    pub help: String,
    /// All that `replay` needs, in the platform's own versioned format.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub counterexample: Option<serde_json::Value>,
}
