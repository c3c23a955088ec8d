//! The compiler's errors, placed in the user's files.

use serde::{Deserialize, Serialize};

use super::Compiled;
use crate::compiler::Sources;
use crate::{LoadError, Place};

#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Diagnostic {
    severity: String,
    #[serde(rename = "type")]
    kind: String,
    message: String,
    formatted_message: String,
    source_location: Option<SourceLocation>,
}

#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default)]
struct SourceLocation {
    file: String,
    start: i64,
}

impl Diagnostic {
    pub fn is_error(&self) -> bool {
        self.severity == "error"
    }

    fn place(&self, sources: &Sources) -> Option<Place> {
        if let Some(SourceLocation { file, start }) = &self.source_location {
            let source = sources.get(file)?;
            return Some(Place::at(&source.path, source.text, usize::try_from(*start).unwrap_or(usize::MAX)));
        }
        // Early compilers give the place only in the text, as `file:line:column: `.
        sources.iter().find_map(|(name, source)| {
            let mut numbers = self.formatted_message.strip_prefix(name.as_str())?.strip_prefix(':')?.split(':').map(str::parse);
            Some(Place { file: source.path.clone(), position: Some((numbers.next()?.ok()?, numbers.next()?.ok()?)) })
        })
    }
}

impl Compiled {
    /// Whether an error says this, which must be in lower case.
    pub fn complains_of(&self, phrase: &str) -> bool {
        self.errors.iter().any(|error| error.message.to_lowercase().contains(phrase))
    }

    /// The first error, since later ones often follow from it.
    pub fn error(&self, sources: &Sources, subject: &str, compiler: &str) -> Option<LoadError> {
        let (first, others) = self.errors.split_first()?;
        Some(LoadError::Compile {
            place: first.place(sources).unwrap_or_else(|| Place::file(subject)),
            message: format!("{}: {}", first.kind, first.message.trim()),
            compiler: match others.len() {
                0 => compiler.into(),
                more => format!("{compiler}; the first of {} errors", more + 1),
            },
        })
    }
}
