//! A report in each of its formats.

mod diagnostic;
mod digest;
mod junit;
mod markdown;
mod sarif;
mod text;
mod trace;
mod verdict;

pub use digest::listed;
pub use junit::junit;
pub use markdown::markdown;
pub use sarif::sarif;
pub use text::{rule_list, rule_page, text};
pub use trace::trace_lines;
pub use verdict::grounds_lines;

use crate::{Gate, Report, RulePage};
use serde::Deserialize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    #[default]
    Text,
    Json,
    Sarif,
    Markdown,
    Junit,
}

impl Format {
    /// Only text has colour.
    pub fn render(self, report: &Report, rules: &[&RulePage], colour: bool) -> Result<String, serde_json::Error> {
        self.render_under(Gate::default(), report, rules, colour)
    }

    /// Only JUnit depends on the gate, since it says what failed.
    pub fn render_under(
        self,
        gate: Gate,
        report: &Report,
        rules: &[&RulePage],
        colour: bool,
    ) -> Result<String, serde_json::Error> {
        Ok(match self {
            Self::Text => text(report, colour),
            Self::Json => serde_json::to_string_pretty(report)? + "\n",
            Self::Sarif => format!("{:#}\n", sarif(report, rules)),
            Self::Markdown => markdown(report),
            Self::Junit => junit(report, gate),
        })
    }
}
