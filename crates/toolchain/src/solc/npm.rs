//! npm's builds of solc. Only the compiler is kept, not the package's wrapper or its dependencies.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use semver::Version;

use crate::cache::{Package, downloaded};
use crate::{ToolError, Toolchain, process};

pub(super) const MODULE: &str = "soljson.js";

/// The minor version, with its first and last patch.
const SERIES: [(u64, u64, u64); 5] = [(4, 9, 26), (5, 0, 17), (6, 0, 12), (7, 0, 6), (8, 0, 39)];
const NEVER_PUBLISHED: Version = Version::new(0, 4, 12);
/// These were published again as `VERSION-fixed`. The first 0.8.7, for one, holds solc 0.7.5.
const REPUBLISHED: [Version; 3] = [Version::new(0, 8, 7), Version::new(0, 8, 14), Version::new(0, 8, 23)];

/// The versions that can be installed, oldest first.
pub fn solc_releases() -> impl DoubleEndedIterator<Item = Version> {
    let all = SERIES.into_iter().flat_map(|(minor, first, last)| (first..=last).map(move |patch| Version::new(0, minor, patch)));
    all.filter(|version| *version != NEVER_PUBLISHED)
}

impl Toolchain {
    pub(super) fn npm_folder(&self) -> Result<PathBuf, ToolError> {
        Ok(self.cache_folder()?.join("solc"))
    }

    pub(super) fn solc_module(&self, version: &Version, deadline: Option<Instant>) -> Result<PathBuf, ToolError> {
        let destination = self.npm_folder()?.join(version.to_string()).join(MODULE);
        let package = Package { title: format!("solc {version}"), variable: super::VARIABLE, destination };
        self.install(&package, deadline, |scratch, deadline| {
            let suffix = if REPUBLISHED.contains(version) { "-fixed" } else { "" };
            let mut npm = Command::new(self.node_program("npm")?);
            npm.args([
                "pack",
                "--ignore-scripts",
                "--loglevel=error",
                "--no-update-notifier",
                &format!("solc@{version}{suffix}"),
            ]);
            process::run("npm", npm.current_dir(scratch), "", Some(deadline))?;
            unpack(scratch).map_err(|error| ToolError::failed("unpacking the package", error))
        })?;
        Ok(package.destination)
    }

    pub(crate) fn node(&self) -> Result<PathBuf, ToolError> {
        self.node_program("node")
    }

    fn node_program(&self, name: &str) -> Result<PathBuf, ToolError> {
        let advice = "install Node.js with npm, or put a native solc of the right version on PATH";
        self.on_path(name).ok_or_else(|| ToolError::Missing { program: name.into(), advice: advice.into() })
    }
}

fn unpack(scratch: &Path) -> io::Result<PathBuf> {
    let mut archive = tar::Archive::new(flate2::read::GzDecoder::new(downloaded(scratch, "tgz")?));
    for entry in archive.entries()? {
        let mut entry = entry?;
        if entry.path()? == Path::new("package").join(MODULE) {
            let path = scratch.join(MODULE);
            io::copy(&mut entry, &mut std::fs::File::create(&path)?)?;
            return Ok(path);
        }
    }
    Err(io::Error::other(format!("it has no {MODULE}")))
}
