//! A specification's text, and places in it.

use crate::{Span, SpecError};
use indenture_report::Location;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SpecFile {
    pub path: String,
    pub text: String,
}

impl SpecFile {
    pub fn locate(&self, span: Span) -> Location {
        Location::of_bytes(&self.path, &self.text, span.start, span.end)
    }

    /// With the line, and the place marked in it.
    pub fn complain(&self, error: &SpecError) -> String {
        const SHOWN: usize = 100;
        let location = self.locate(error.span);
        let (line, column) = (location.line.unwrap_or(1) as usize - 1, location.column.unwrap_or(1) as usize - 1);
        let skipped = column.saturating_sub(SHOWN);
        let text: String =
            self.text.lines().nth(line).unwrap_or_default().replace('\t', " ").chars().skip(skipped).take(2 * SHOWN).collect();
        let marked = self
            .text
            .get(error.span.start as usize..error.span.end as usize)
            .and_then(|text| text.lines().next())
            .map_or(1, |text| text.chars().count());
        format!("{location}: {}\n{text}\n{}{}", error.message, " ".repeat(column - skipped), "^".repeat(marked.clamp(1, SHOWN)))
    }
}
