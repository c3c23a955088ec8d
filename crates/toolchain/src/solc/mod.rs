//! Choosing a Solidity compiler and running it on standard JSON.

mod node;
mod npm;

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use semver::Version;

pub(crate) use node::NodeCompiler;
pub use npm::solc_releases;

use crate::locate::{Program, beside_executable};
use crate::{ToolError, Toolchain, process};

const VARIABLE: &str = "INDENTURE_SOLC";

/// A compiler that is here, or that can be installed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solc {
    pub version: Version,
    /// `None` for npm's build, which runs on Node.
    pub executable: Option<PathBuf>,
}

impl Solc {
    /// Runs the executable to learn its version.
    pub fn at(executable: &Path) -> Result<Self, ToolError> {
        let Program { path, version } = Program::probe(executable.into())?;
        Ok(Self { version, executable: Some(path) })
    }
}

impl Toolchain {
    /// The compilers worth trying among those that `accepts` allows, best first. Installs nothing.
    ///
    /// Series (0.8, 0.7, ...) go from new to old. Each offers its best compiler at hand, then its newest release.
    pub fn solc_candidates(&self, accepts: impl Fn(&Version) -> bool) -> Result<Vec<Solc>, ToolError> {
        if let Some(named) = self.named_solc()? {
            if !accepts(&named.version) {
                return Err(
                    self.bad_variable(VARIABLE, format!("that is solc {}, which the input does not allow", named.version))
                );
            }
            return Ok(vec![named]);
        }
        let newest_releases = solc_releases().rev().map(|version| Solc { version, executable: None });
        let mut candidates = Vec::new();
        for offer in [self.compilers_at_hand(), newest_releases.collect()] {
            let mut series_seen = Vec::new();
            for solc in offer.into_iter().filter(|solc| accepts(&solc.version)) {
                if !series_seen.contains(&series(&solc)) {
                    series_seen.push(series(&solc));
                    candidates.push(solc);
                }
            }
        }
        candidates.sort_by_key(|solc| Reverse(series(solc)));
        candidates.dedup_by(|later, earlier| later.version == earlier.version);
        Ok(candidates)
    }

    /// Standard JSON in, standard JSON out. Installs the compiler if need be, and kills it at the deadline.
    pub fn compile(&self, solc: &Solc, input: &str, deadline: Option<Instant>) -> Result<String, ToolError> {
        let Some(executable) = &solc.executable else { return self.compile_on_node(&solc.version, input, deadline) };
        let name = format!("solc {}", solc.version);
        // solc looks in its working folder for imports that the input lacks.
        let empty = tempfile::tempdir().map_err(|error| ToolError::failed(&name, error))?;
        process::run(&name, Command::new(executable).arg("--standard-json").current_dir(&empty), input, deadline)
    }

    /// One compiler's path, with the versions of all.
    pub(crate) fn any_solc(&self) -> Result<Option<(PathBuf, String)>, ToolError> {
        let compilers = self.named_solc()?.map_or_else(|| self.compilers_at_hand(), |named| vec![named]);
        let Some(first) = compilers.first() else { return Ok(None) };
        let path = first.executable.clone().map_or_else(|| self.npm_folder(), Ok)?;
        Ok(Some((path, compilers.iter().map(|solc| solc.version.to_string()).collect::<Vec<_>>().join(", "))))
    }

    fn named_solc(&self) -> Result<Option<Solc>, ToolError> {
        let probe = |path: PathBuf| Solc::at(&path).map_err(|error| self.bad_variable(VARIABLE, error));
        self.found.named_compiler.get_or_init(|| self.named_by(VARIABLE)?.map(probe).transpose()).clone()
    }

    /// Native ones first, since they are several times faster; newest first within each kind.
    fn compilers_at_hand(&self) -> Vec<Solc> {
        let mut compilers = self.found.native_compilers.get_or_init(|| self.native_compilers()).clone();
        compilers.extend(
            self.npm_folder()
                .iter()
                .flat_map(|folder| installed(folder, |_| npm::MODULE.into()))
                .map(|(version, _)| Solc { version, executable: None }),
        );
        compilers.sort_by_key(|solc| (solc.executable.is_none(), Reverse(solc.version.clone())));
        compilers
    }

    fn native_compilers(&self) -> Vec<Solc> {
        let loose =
            [beside_executable("solc"), self.on_path("solc")].into_iter().flatten().filter_map(|path| Solc::at(&path).ok());
        let home = self.variable("HOME").map(PathBuf::from).or_else(dirs::home_dir);
        let svm_folders = [home.map(|home| home.join(".svm")), dirs::data_dir().map(|data| data.join("svm"))];
        let from_svm = svm_folders.iter().flatten().flat_map(|folder| installed(folder, |version| format!("solc-{version}")));
        let all = loose.chain(from_svm.map(|(version, path)| Solc { version, executable: Some(path) }));
        // Earlier executables have no --standard-json.
        all.filter(|solc| solc.version >= Version::new(0, 4, 11)).collect()
    }
}

fn series(solc: &Solc) -> (u64, u64) {
    (solc.version.major, solc.version.minor)
}

/// The files at `folder/VERSION/file_name(VERSION)`.
fn installed(folder: &Path, file_name: fn(&Version) -> String) -> Vec<(Version, PathBuf)> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let files = entries.filter_map(|entry| {
        let version = entry.file_name().to_str()?.parse().ok()?;
        let path = entry.path().join(file_name(&version));
        path.is_file().then_some((version, path))
    });
    files.collect()
}
