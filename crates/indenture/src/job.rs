//! What is done with each subject.

use crate::plan::Task;
use indenture_evm::{Brief, Settings, SpecFile, Subject};
use indenture_report::SubjectResult;
use indenture_solver::Workers;

pub(crate) enum Job {
    Scan,
    Prove(Brief),
    Test(Brief),
}

impl Job {
    pub fn is_test(&self) -> bool {
        matches!(self, Self::Test(_))
    }

    pub fn specs(&self) -> &[SpecFile] {
        match self {
            Self::Scan => &[],
            Self::Prove(brief) | Self::Test(brief) => &brief.specs,
        }
    }

    pub fn run(&self, task: &Task, settings: &Settings, workers: &Workers) -> SubjectResult {
        let Task { bundle, subject, tests, .. } = task;
        match (self, subject) {
            (Self::Scan, _) => indenture_evm::scan(bundle, subject, settings, workers),
            (Self::Prove(brief), _) => indenture_evm::prove(bundle, subject, brief, settings, workers),
            (Self::Test(brief), Subject::Contract(contract) | Subject::Fixture(contract)) => {
                indenture_evm::run_tests(bundle, *contract, tests, brief, settings, workers)
            }
            (Self::Test(_), Subject::Deployed { .. }) => SubjectResult::failed("", "", "a deployed contract has no tests".into()),
        }
    }
}
