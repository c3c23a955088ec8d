//! What stops a whole command. What stops one input is a result in the report.

use std::fmt::Display;
use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Usage(String),
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: String },
    /// A fault in the program itself.
    #[error("{0}")]
    Fault(String),
}

impl Error {
    /// For `map_err`.
    pub fn in_file<E: Display>(path: &Path) -> impl Fn(E) -> Self {
        move |cause| Self::File { path: path.into(), cause: cause.to_string() }
    }
}
