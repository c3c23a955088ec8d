//! A report in each of its formats.

mod diagnostic;
mod digest;
mod markdown;
mod sarif;
mod text;
mod trace;

pub use markdown::markdown;
pub use sarif::sarif;
pub use text::{rule_list, rule_page, text};
pub use trace::trace_lines;

use crate::{Report, RulePage};
use serde::Deserialize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    #[default]
    Text,
    Json,
    Sarif,
    Markdown,
}

impl Format {
    /// Only text has colour.
    pub fn render(self, report: &Report, rules: &[&RulePage], colour: bool) -> Result<String, serde_json::Error> {
        Ok(match self {
            Self::Text => text(report, colour),
            Self::Json => serde_json::to_string_pretty(report)? + "\n",
            Self::Sarif => format!("{:#}\n", sarif(report, rules)),
            Self::Markdown => markdown(report),
        })
    }
}
