//! The places where a program may be.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use semver::Version;

use crate::{ToolError, Toolchain, process};

const VERSION_TIME: Duration = Duration::from_secs(20);

#[derive(Clone, Debug)]
pub(crate) struct Program {
    pub path: PathBuf,
    pub version: Version,
}

impl Program {
    /// Asks for `--version`, and takes the first three dotted numbers of the answer.
    pub fn probe(path: PathBuf) -> Result<Self, ToolError> {
        let name = path.display().to_string();
        let answer = process::run(&name, Command::new(&path).arg("--version"), "", Some(Instant::now() + VERSION_TIME))?;
        let version = answer.split(|c: char| !c.is_ascii_digit() && c != '.').find_map(|word| word.parse().ok());
        Ok(Self { path, version: version.ok_or_else(|| ToolError::failed(&name, "`--version` printed no version"))? })
    }
}

impl Toolchain {
    /// The program that the variable names, by path or by a name on PATH.
    pub(crate) fn named_by(&self, variable: &'static str) -> Result<Option<PathBuf>, ToolError> {
        let Some(value) = self.variable(variable) else { return Ok(None) };
        let found = which::which_in(value, self.variable("PATH"), std::env::current_dir().unwrap_or_default());
        found.map(Some).map_err(|_| self.bad_variable(variable, "that is not a program that can be run"))
    }

    pub(crate) fn bad_variable(&self, variable: &'static str, problem: impl ToString) -> ToolError {
        ToolError::BadVariable {
            variable,
            value: self.variable(variable).unwrap_or_default().into(),
            problem: problem.to_string(),
        }
    }

    /// Relative entries of PATH are passed over: they would let an analysed folder supply the program.
    pub(crate) fn on_path(&self, name: &str) -> Option<PathBuf> {
        let folders = std::env::split_paths(self.variable("PATH")?);
        folders.filter(|folder| folder.is_absolute()).find_map(|folder| in_folder(&folder, name))
    }
}

pub(crate) fn beside_executable(name: &str) -> Option<PathBuf> {
    in_folder(std::env::current_exe().ok()?.parent()?, name)
}

fn in_folder(folder: &Path, name: &str) -> Option<PathBuf> {
    which::which(folder.join(name)).ok()
}
