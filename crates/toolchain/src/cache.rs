//! The cache folder: installed programs, and results kept by the content they came from.
//!
//! Everything arrives by a rename, so whatever exists is whole and readers need no lock.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use sha2::{Digest, Sha256};

use crate::{ToolError, Toolchain};

/// How long a download may take when the caller sets no deadline.
const INSTALL_TIME: Duration = Duration::from_secs(600);
const LOCK_POLL: Duration = Duration::from_millis(25);

/// One file that installs itself.
pub(crate) struct Package {
    /// As messages name it.
    pub title: String,
    /// The environment variable that names a copy of the user's own.
    pub variable: &'static str,
    pub destination: PathBuf,
}

impl Toolchain {
    pub fn cache_folder(&self) -> Result<PathBuf, ToolError> {
        match self.variable("INDENTURE_CACHE") {
            Some(folder) => std::path::absolute(folder).map_err(|error| ToolError::Cache(error.to_string())),
            None => Ok(dirs::cache_dir().ok_or_else(|| ToolError::Cache("there is no home folder".into()))?.join("indenture")),
        }
    }

    /// What [`Self::remember`] last stored under this key.
    pub fn recall(&self, key: &[&str]) -> Option<String> {
        fs::read_to_string(self.entry(key).ok()?).ok()
    }

    /// A cache that can't be written only costs time, so that is not an error.
    pub fn remember(&self, key: &[&str], value: &str) {
        if let Err(error) = self.entry(key).map_err(io::Error::other).and_then(|entry| write_atomically(&entry, value)) {
            tracing::debug!("a result was not cached: {error}");
        }
    }

    fn entry(&self, key: &[&str]) -> Result<PathBuf, ToolError> {
        let mut hash = Sha256::new();
        for part in key {
            hash.update((part.len() as u64).to_le_bytes());
            hash.update(part);
        }
        Ok(self.cache_folder()?.join("results").join(format!("{:x}", hash.finalize())))
    }

    /// Has `fetch` produce the file in a scratch folder, unless it is there or another thread or process gets there first.
    pub(crate) fn install(
        &self,
        package: &Package,
        deadline: Option<Instant>,
        fetch: impl FnOnce(&Path, Instant) -> Result<PathBuf, ToolError>,
    ) -> Result<(), ToolError> {
        let Package { title, variable, destination } = package;
        if destination.is_file() {
            return Ok(());
        }
        if self.offline {
            return Err(ToolError::Offline { program: title.clone(), variable });
        }
        let deadline = deadline.unwrap_or_else(|| Instant::now() + INSTALL_TIME);
        let late = || ToolError::TimedOut { program: format!("the download of {title}") };
        let folder = destination.parent().unwrap_or(destination);
        let unusable = |error: io::Error| ToolError::Cache(format!("{}: {error}", folder.display()));

        fs::create_dir_all(folder).map_err(unusable)?;
        let lock = File::create(folder.join("install.lock")).map_err(unusable)?;
        loop {
            match lock.try_lock() {
                Ok(()) => break,
                Err(TryLockError::WouldBlock) if Instant::now() < deadline => std::thread::sleep(LOCK_POLL),
                Err(TryLockError::WouldBlock) => return Err(late()),
                Err(TryLockError::Error(error)) => return Err(unusable(error)),
            }
        }
        if destination.is_file() {
            return Ok(());
        }
        tracing::info!("installing {title} into {}", folder.display());
        let scratch = tempfile::tempdir_in(folder).map_err(unusable)?;
        let fetched = fetch(scratch.path(), deadline).map_err(|error| match error {
            ToolError::TimedOut { .. } => late(),
            other => ToolError::Install { program: title.clone(), cause: other.to_string() },
        })?;
        fs::rename(fetched, destination).map_err(unusable)
    }
}

fn write_atomically(path: &Path, text: &str) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(text.as_bytes())?;
    file.persist(path)?;
    Ok(())
}

/// The file that a package manager left in an otherwise empty folder.
pub(crate) fn downloaded(folder: &Path, extension: &str) -> io::Result<File> {
    let mut paths = fs::read_dir(folder)?.flatten().map(|entry| entry.path());
    let path = paths.find(|path| path.extension().is_some_and(|found| found == extension));
    File::open(path.ok_or_else(|| io::Error::other(format!("no .{extension} file was downloaded")))?)
}
