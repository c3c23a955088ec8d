//! The official Daml compiler, which is found but never installed.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::{ToolError, Toolchain};

impl Toolchain {
    pub fn daml(&self) -> Result<Option<PathBuf>, ToolError> {
        Ok(self.named_by("INDENTURE_DAML")?.or_else(|| self.on_path("dpm")).or_else(|| self.on_path("daml")))
    }

    /// Builds the project if the compiler is there. The error holds what it printed.
    pub fn build_daml(&self, project: &Path) -> Result<(), String> {
        let Some(compiler) = self.daml().map_err(|error| error.to_string())? else { return Ok(()) };
        let failed = |cause: String| format!("{} can't build it: {cause}", compiler.display());
        let output =
            Command::new(&compiler).arg("build").current_dir(project).output().map_err(|error| failed(error.to_string()))?;
        if output.status.success() {
            Ok(())
        } else {
            Err(failed(String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into()))
        }
    }
}
