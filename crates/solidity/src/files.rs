//! Reading files within limits, and naming them for the user.

use std::fs;
use std::path::{Path, PathBuf};

use crate::LoadError;

pub const MEGABYTE: u64 = 1 << 20;
/// For a source, hex, ABI or configuration file.
pub const TEXT_LIMIT: u64 = 16 * MEGABYTE;
/// For an artifact or standard JSON, which holds a whole project's syntax trees.
pub const JSON_LIMIT: u64 = 512 * MEGABYTE;

pub fn read(path: &Path, limit: u64) -> Result<String, LoadError> {
    let metadata = fs::metadata(path).map_err(|error| LoadError::read(path, error))?;
    if !metadata.is_file() {
        return Err(LoadError::read(path, "it is not a regular file"));
    }
    if metadata.len() > limit {
        return Err(LoadError::invalid(path, format!("the file is larger than the limit of {} MB", limit / MEGABYTE)));
    }
    let bytes = fs::read(path).map_err(|error| LoadError::read(path, error))?;
    Ok(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').to_owned())
}

pub fn is_source(path: &Path) -> bool {
    crate::FileKind::of(path) == Some(crate::FileKind::Source)
}

/// The path that the user gave.
pub struct Input {
    pub typed: PathBuf,
    pub canonical: PathBuf,
    working_folder: Option<PathBuf>,
}

impl Input {
    pub fn new(path: &Path) -> Result<Self, LoadError> {
        let canonical = path.canonicalize().map_err(|error| LoadError::read(path, error))?;
        Ok(Self { typed: path.into(), canonical, working_folder: Path::new(".").canonicalize().ok() })
    }

    /// The input itself, or the folder that holds it.
    pub fn folder(&self) -> &Path {
        self.canonical.parent().filter(|_| !self.canonical.is_dir()).unwrap_or(&self.canonical)
    }

    /// How the user would type a canonical path.
    pub fn show(&self, path: &Path) -> String {
        let below_input = path.strip_prefix(&self.canonical).ok().map(|rest| self.typed.iter().chain(rest).collect::<PathBuf>());
        let from_here = || path.strip_prefix(self.working_folder.as_ref().filter(|_| self.typed.is_relative())?).ok();
        let shown = below_input.as_deref().or_else(from_here).unwrap_or(path);
        let shown = shown.strip_prefix(".").unwrap_or(shown).display().to_string();
        if shown.is_empty() { ".".into() } else { shown }
    }
}
