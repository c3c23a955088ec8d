//! What became of each property and each test.

use crate::{Location, TraceStep};
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Proved,
    Violated,
    Bounded,
    #[default]
    Unknown,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Passed,
    Failed,
    #[default]
    Unknown,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PropertyResult {
    pub name: String,
    pub verdict: Verdict,
    pub location: Location,
    /// It is proved, but only because its premise never holds.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub vacuous: bool,
    #[serde(flatten)]
    pub grounds: Grounds,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TestResult {
    /// `Contract:function`.
    pub name: String,
    pub outcome: Outcome,
    pub location: Location,
    #[serde(flatten)]
    pub grounds: Grounds,
}

/// What a verdict rests on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Grounds {
    /// One sentence: how it was proved, what the replay showed, or why neither happened and what the user can do.
    pub reason: String,
    /// The lemmas of a proof, in the source's names.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub invariant: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub trace: Vec<TraceStep>,
    /// Lines of `name = value`: what the property speaks of where it fails, or the state that breaks induction.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub state: Vec<String>,
    /// Within which no counterexample exists.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub bounds: Vec<String>,
    /// These two hold all that `replay` needs, in the platform's own versioned format. They are there only if asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub counterexample: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub certificate: Option<Value>,
}
