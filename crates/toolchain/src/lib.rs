//! Finds, installs and runs outside programs.

mod cache;
mod daml;
mod error;
mod foundry;
mod locate;
mod process;
mod solc;
mod survey;
mod z3;

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::sync::{Arc, Mutex, OnceLock};

pub use error::ToolError;
pub use solc::{Solc, solc_releases};
pub use survey::ProgramStatus;

/// Clones share what has been found and the compilers that are running.
#[derive(Clone)]
pub struct Toolchain {
    offline: bool,
    variables: Arc<HashMap<OsString, OsString>>,
    found: Arc<Found>,
}

#[derive(Default)]
struct Found {
    native_compilers: OnceLock<Vec<Solc>>,
    named_compiler: OnceLock<Result<Option<Solc>, ToolError>>,
    idle_compilers: Mutex<Vec<solc::NodeCompiler>>,
}

impl Toolchain {
    /// With `offline`, nothing is ever downloaded.
    pub fn new(offline: bool) -> Self {
        Self { offline, variables: Arc::new(std::env::vars_os().collect()), found: Arc::default() }
    }

    /// Looks for programs as if the environment variable had this value. An empty value unsets it.
    #[must_use]
    pub fn with_variable(mut self, name: &str, value: impl Into<OsString>) -> Self {
        Arc::make_mut(&mut self.variables).insert(name.into(), value.into());
        Self { found: Arc::default(), ..self }
    }

    fn variable(&self, name: &str) -> Option<&OsStr> {
        let same = |key: &OsStr| if cfg!(windows) { key.eq_ignore_ascii_case(name) } else { key == name };
        self.variables.iter().find(|(key, value)| same(key) && !value.is_empty()).map(|(_, value)| value.as_os_str())
    }
}
