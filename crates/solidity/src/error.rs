use std::fmt;
use std::path::Path;

use indenture_toolchain::ToolError;

#[derive(Clone, Debug, thiserror::Error)]
pub enum LoadError {
    #[error("cannot read {path}: {cause}")]
    Read { path: String, cause: String },
    /// Malformed, too large, or not of a known form.
    #[error("{place}: {message}")]
    Invalid { place: Place, message: String },
    #[error("{place}: cannot import \"{import}\": {cause}")]
    Import { place: Place, import: String, cause: String },
    #[error("{place}: no supported compiler (solc {supported}) satisfies {pragmas}")]
    NoCompiler { place: Place, pragmas: String, supported: String },
    #[error("{place}: {message} ({compiler})")]
    Compile { place: Place, message: String, compiler: String },
    #[error(transparent)]
    Tool(#[from] ToolError),
}

impl LoadError {
    /// The deadline passed, which says nothing against the input.
    pub fn is_timeout(&self) -> bool {
        matches!(self, Self::Tool(ToolError::TimedOut { .. }))
    }

    pub(crate) fn read(path: &Path, cause: impl ToString) -> Self {
        Self::Read { path: path.display().to_string(), cause: cause.to_string() }
    }

    pub(crate) fn invalid(path: &Path, message: impl ToString) -> Self {
        Self::Invalid { place: Place::file(path.display()), message: message.to_string() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub file: String,
    /// Line and column, from 1.
    pub position: Option<(usize, usize)>,
}

impl Place {
    pub(crate) fn file(file: impl ToString) -> Self {
        Self { file: file.to_string(), position: None }
    }

    pub(crate) fn at(file: impl ToString, text: &str, offset: usize) -> Self {
        let position = text.get(..offset).map(|before| {
            let line = before.rsplit('\n').next().unwrap_or_default();
            (before.matches('\n').count() + 1, line.chars().count() + 1)
        });
        Self { file: file.to_string(), position }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.position {
            Some((line, column)) => write!(out, "{}:{line}:{column}", self.file),
            None => out.write_str(&self.file),
        }
    }
}
