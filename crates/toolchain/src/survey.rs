//! What is installed, for `doctor`.

use std::path::PathBuf;

use crate::locate::Program;
use crate::{ToolError, Toolchain, z3};

#[derive(Clone, Debug)]
pub struct ProgramStatus {
    pub name: &'static str,
    pub purpose: &'static str,
    /// The path and the version.
    pub found: Option<(PathBuf, String)>,
    /// What to do about a program that wasn't found; empty otherwise.
    pub advice: String,
}

type Search = Result<Option<(PathBuf, String)>, ToolError>;

impl Toolchain {
    /// Installs nothing.
    pub fn survey(&self) -> Vec<ProgramStatus> {
        let installs = |what: &str| match self.offline {
            true => format!("run once without --offline to install {what}"),
            false => format!("the first scan that needs it installs {what}"),
        };
        let z3_advice = installs(&format!("Z3 {} through pip", z3::PINNED));
        vec![
            status("z3", "decides path conditions", described(self.find_z3()), &z3_advice),
            status("solc", "compiles Solidity", self.any_solc(), &installs("the version that the source asks for through npm")),
            status("node", "runs npm's solc where no native one fits", described(self.node().map(Some)), ""),
            status("forge", "runs emitted tests (optional)", described(self.forge().map(Some)), ""),
            status("anvil", "serves a local chain for --rpc (optional)", described(self.anvil().map(Some)), ""),
            // Asking it for its version would reach for the network.
            status(
                "daml",
                "also builds emitted Daml (optional)",
                self.daml().map(|path| Some((path?, "some version".into()))),
                "install the Daml SDK, or set INDENTURE_DAML",
            ),
        ]
    }
}

fn described(path: Result<Option<PathBuf>, ToolError>) -> Search {
    Ok(path?.map(Program::probe).transpose()?.map(|program| (program.path, program.version.to_string())))
}

fn status(name: &'static str, purpose: &'static str, search: Search, if_absent: &str) -> ProgramStatus {
    let (found, advice) = match search {
        Ok(Some(found)) => (Some(found), String::new()),
        Ok(None) => (None, if_absent.into()),
        Err(ToolError::Missing { advice, .. }) => (None, advice),
        Err(error) => (None, error.to_string()),
    };
    ProgramStatus { name, purpose, found, advice }
}
