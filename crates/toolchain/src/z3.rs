//! Z3, from the wheel that its makers publish.

use std::env::consts::EXE_SUFFIX;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use semver::Version;

use crate::cache::{Package, downloaded};
use crate::locate::{Program, beside_executable};
use crate::{ToolError, Toolchain, process};

const VARIABLE: &str = "INDENTURE_Z3";
pub(crate) const PINNED: &str = "5.5.0.0";
/// A Z3 that is merely lying about must be as new as the one that the encodings are tuned for.
const OLDEST_FOUND: Version = Version::new(5, 5, 0);
/// One that the user names need only understand the queries.
const OLDEST_NAMED: Version = Version::new(4, 12, 0);

impl Toolchain {
    /// Installs Z3 if no suitable one is found.
    pub fn z3(&self) -> Result<PathBuf, ToolError> {
        if let Some(path) = self.find_z3()? {
            return Ok(path);
        }
        let package = Package { title: format!("Z3 {PINNED}"), variable: VARIABLE, destination: self.cached_z3()? };
        self.install(&package, None, |scratch, deadline| self.fetch_z3(scratch, deadline))?;
        Ok(package.destination)
    }

    pub(crate) fn find_z3(&self) -> Result<Option<PathBuf>, ToolError> {
        if let Some(path) = self.named_by(VARIABLE)? {
            let Program { path, version } = Program::probe(path).map_err(|error| self.bad_variable(VARIABLE, error))?;
            if version < OLDEST_NAMED {
                return Err(
                    self.bad_variable(VARIABLE, format!("that is version {version}, and Z3 {OLDEST_NAMED} or later is needed"))
                );
            }
            return Ok(Some(path));
        }
        let recent = |path| Program::probe(path).ok().filter(|z3| z3.version >= OLDEST_FOUND).map(|z3| z3.path);
        let cached = || self.cached_z3().ok().filter(|path| path.is_file());
        Ok(beside_executable("z3").and_then(recent).or_else(cached).or_else(|| self.on_path("z3").and_then(recent)))
    }

    fn cached_z3(&self) -> Result<PathBuf, ToolError> {
        Ok(self.cache_folder()?.join("z3").join(PINNED).join(format!("z3{EXE_SUFFIX}")))
    }

    fn fetch_z3(&self, scratch: &Path, deadline: Instant) -> Result<PathBuf, ToolError> {
        let mut pip = self.pip()?;
        pip.args(["download", "--quiet", "--disable-pip-version-check", "--no-input", "--no-deps", "--only-binary=:all:"]);
        pip.args(["--dest", ".", &format!("z3-solver=={PINNED}")]).current_dir(scratch);
        process::run("pip", &mut pip, "", Some(deadline))?;
        let path = unpack(scratch).map_err(|error| ToolError::failed("unpacking the wheel", error))?;
        // A wheel can fit the platform and still need a newer C library.
        probe_fresh(&path)?;
        Ok(path)
    }

    fn pip(&self) -> Result<Command, ToolError> {
        if let Some(pip) = self.on_path("pip3").or_else(|| self.on_path("pip")) {
            return Ok(Command::new(pip));
        }
        let advice = format!("install Python 3 with pip, or set {VARIABLE} to a Z3 executable");
        let python = self.on_path("python3").or_else(|| self.on_path("python"));
        let mut command = Command::new(python.ok_or(ToolError::Missing { program: "pip".into(), advice })?);
        command.args(["-m", "pip"]);
        Ok(command)
    }
}

/// A child that another thread forked while the file was being written keeps it busy until that child executes.
fn probe_fresh(path: &Path) -> Result<Program, ToolError> {
    Program::probe(path.into()).or_else(|_| {
        std::thread::sleep(std::time::Duration::from_millis(200));
        Program::probe(path.into())
    })
}

fn unpack(scratch: &Path) -> io::Result<PathBuf> {
    let mut wheel = zip::ZipArchive::new(downloaded(scratch, "whl")?)?;
    let mut executable = wheel.by_name(&format!("z3_solver-{PINNED}.data/data/bin/z3{EXE_SUFFIX}"))?;
    let path = scratch.join(format!("z3{EXE_SUFFIX}"));
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o755);
    io::copy(&mut executable, &mut options.write(true).create_new(true).open(&path)?)?;
    Ok(path)
}
