//! One subject to work on, of any platform.

use indenture_daml::lf::{DataId, Program, ValueId};
use indenture_evm::Subject;
use indenture_evm::input::{Bundle, Contract};
use std::sync::Arc;

#[derive(Clone)]
pub(crate) struct Task {
    pub name: String,
    pub work: Work,
    /// What to run, if the job is to test: functions, or `Module:script`.
    pub tests: Vec<String>,
}

#[derive(Clone)]
pub(crate) enum Work {
    Evm { bundle: Arc<Bundle>, subject: Subject },
    Daml(Package),
}

#[derive(Clone)]
pub(crate) struct Package {
    pub program: Arc<Program>,
    /// Its absolute path.
    pub input: String,
    pub templates: Vec<DataId>,
    pub scripts: Vec<ValueId>,
    /// What reading its source has shown.
    pub findings: Vec<indenture_report::Finding>,
}

impl Task {
    pub fn new(bundle: &Arc<Bundle>, subject: Subject) -> Self {
        let task = Self { name: String::new(), work: Work::Evm { bundle: bundle.clone(), subject }, tests: Vec::new() };
        Self { name: task.contract().map(|contract| contract.name.clone()).unwrap_or_default(), ..task }
    }

    pub fn contract(&self) -> Option<&Contract> {
        match &self.work {
            Work::Evm { bundle, subject: Subject::Contract(index) | Subject::Fixture(index) } => bundle.contracts.get(*index),
            _ => None,
        }
    }

    pub fn code_size(&self) -> usize {
        let code = self.contract().and_then(|contract| contract.creation.as_ref().or(contract.runtime.as_ref()));
        code.map_or(0, |code| code.bytes.len())
    }

    /// Each file's name in locations, and its text.
    pub fn sources(&self) -> Vec<(&String, &String)> {
        match &self.work {
            Work::Evm { bundle, .. } => bundle.sources.iter().map(|source| (&source.path, &source.text)).collect(),
            Work::Daml(package) => package
                .program
                .modules
                .iter()
                .filter_map(|module| module.source.as_ref())
                .map(|source| (&source.path, &source.text))
                .collect(),
        }
    }

    /// As reports have them.
    pub fn test_names(&self) -> impl Iterator<Item = String> {
        self.tests.iter().map(|test| if let Work::Daml(_) = self.work { test.clone() } else { format!("{}:{test}", self.name) })
    }
}
