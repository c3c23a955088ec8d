//! What is done with each subject.

use crate::plan::Planner;
use crate::task::{Package, Task, Work};
use indenture_evm::{Brief, Settings, SpecFile, Subject};
use indenture_report::{Finding, SubjectResult};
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

    /// The solver is asked for only by the jobs that need it.
    pub fn run<'w>(
        &self,
        task: &Task,
        settings: &Settings,
        planner: &Planner,
        workers: impl FnOnce() -> Result<&'w Workers, String>,
    ) -> Result<SubjectResult, String> {
        let (bundle, subject) = match &task.work {
            Work::Evm { bundle, subject } => (bundle, subject),
            Work::Daml(package) => {
                let (program, settings) = (&package.program, self.daml_settings(package, settings, planner));
                return Ok(match self {
                    Self::Scan => {
                        let mut result = indenture_daml::scan(program, &settings, workers()?);
                        let files: Vec<String> =
                            settings.templates.iter().map(|&id| program.locate(program[id].span, None).file).collect();
                        let is_wanted = |finding: &&Finding| {
                            files.contains(&finding.location.file)
                                && (settings.rules.is_empty() || settings.rules.contains(&finding.rule))
                        };
                        result.findings.extend(package.findings.iter().filter(is_wanted).cloned());
                        result
                    }
                    Self::Prove(brief) => indenture_daml::prove(program, &brief.specs, &settings, workers()?),
                    Self::Test(_) => indenture_daml::run_tests(program, &package.scripts, &settings),
                });
            }
        };
        Ok(match (self, subject) {
            (Self::Scan, _) => indenture_evm::scan(bundle, subject, settings, workers()?),
            (Self::Prove(brief), _) => indenture_evm::prove(bundle, subject, brief, settings, workers()?),
            (Self::Test(brief), Subject::Contract(contract) | Subject::Fixture(contract)) => {
                indenture_evm::run_tests(bundle, *contract, &task.tests, brief, settings, workers()?)
            }
            (Self::Test(_), Subject::Deployed { .. }) => return Err("a deployed contract has no tests".into()),
        })
    }

    fn daml_settings(&self, package: &Package, settings: &Settings, planner: &Planner) -> indenture_daml::Settings {
        indenture_daml::Settings {
            input: package.input.clone(),
            templates: package.templates.clone(),
            rules: settings.rules.clone(),
            policy: planner.policy.clone(),
            remote: planner.request.ledger.clone(),
            threshold: settings.threshold,
            effort: settings.effort,
            depth: settings.depth,
            deadline: settings.deadline,
            budget: settings.budget,
            keeps_evidence: matches!(self, Self::Prove(brief) if brief.keeps_evidence),
        }
    }
}
