//! Foundry's programs, which are found but never installed.

use std::path::PathBuf;

use crate::locate::beside_executable;
use crate::{ToolError, Toolchain};

impl Toolchain {
    pub fn forge(&self) -> Result<PathBuf, ToolError> {
        self.foundry_program("forge", "INDENTURE_FORGE")
    }

    pub fn anvil(&self) -> Result<PathBuf, ToolError> {
        self.foundry_program("anvil", "INDENTURE_ANVIL")
    }

    fn foundry_program(&self, name: &str, variable: &'static str) -> Result<PathBuf, ToolError> {
        self.named_by(variable)?.or_else(|| beside_executable(name)).or_else(|| self.on_path(name)).ok_or_else(|| {
            let advice = format!("install it with `npm install --global @foundry-rs/{name}`, or set {variable}");
            ToolError::Missing { program: name.into(), advice }
        })
    }
}
