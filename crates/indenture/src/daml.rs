//! Daml inputs: reading them, and picking their templates and scripts.

use crate::plan::{Plan, Planner};
use crate::task::{Package, Task, Work};
use crate::{Error, Request};
use indenture_daml::Policy;
use indenture_daml::dar::{read_dar, read_file};
use indenture_daml::lf::{DataId, Program};
use indenture_daml::script::{script_name, scripts};
use indenture_daml_source::{Compiled, Failure, compile, is_project, is_source};
use indenture_report::{Reason, ReasonKind, SubjectResult};
use std::path::Path;
use std::sync::PoisonError;

fn is_dar(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("dar"))
}

pub(crate) fn recognises(path: &Path) -> bool {
    if path.is_dir() { is_project(path) } else { is_dar(path) || is_source(path) }
}

pub(crate) fn load(path: &Path) -> Result<Compiled, Failure> {
    if is_dar(path) { Ok(Compiled { program: read_dar(&read_file(path)?)?, findings: Vec::new() }) } else { compile(path) }
}

/// Source that we can't follow may be right, so it is no error, and nothing is said of it.
fn load_failure(path: &Path, failure: Failure) -> SubjectResult {
    let input = path.display().to_string();
    let reasons: Vec<Reason> =
        failure.unsupported.into_iter().map(|message| Reason { kind: ReasonKind::Unsupported, message }).collect();
    if reasons.is_empty() {
        SubjectResult::failed(&input, "", failure.message)
    } else {
        SubjectResult { input, reasons, ..SubjectResult::default() }
    }
}

pub(crate) fn read_policy(request: &Request) -> Result<Policy, Error> {
    let read =
        |file: &Path| Policy::parse(&std::fs::read_to_string(file).map_err(Error::in_file(file))?).map_err(Error::in_file(file));
    request.policy.as_deref().map_or(Ok(Policy::default()), read)
}

impl Planner {
    pub fn of_package(&self, path: &Path) -> Plan {
        let Compiled { program, findings } = match load(path) {
            Ok(compiled) => compiled,
            Err(failure) => return Plan { failures: vec![load_failure(path, failure)], ..Plan::default() },
        };
        let templates = self.templates(&program);
        self.met.lock().unwrap_or_else(PoisonError::into_inner).extend(templates.iter().map(|&id| program.short(id).to_owned()));
        let mut scripts = if self.job.is_test() { scripts(&program, program.main) } else { Vec::new() };
        scripts.retain(|&script| self.selection.matches(&script_name(&program, script)));
        let has_no_work = if self.job.is_test() { scripts.is_empty() } else { templates.is_empty() };
        if has_no_work {
            return Plan::default();
        }
        let (name, tests) =
            (program[program.main].name.clone(), scripts.iter().map(|&script| script_name(&program, script)).collect());
        let input = path.canonicalize().unwrap_or_else(|_| path.into()).display().to_string();
        Plan {
            tasks: vec![Task {
                name,
                tests,
                work: Work::Daml(Package { program: program.into(), input, templates, scripts, findings }),
            }],
            ..Plan::default()
        }
    }

    /// The package's own. One that only has scripts stands for the packages that it tests.
    fn templates(&self, program: &Program) -> Vec<DataId> {
        let has_own = program.templates().any(|id| program.package_of(id) == program.main);
        let is_wanted = |&id: &DataId| {
            let (name, package) = (program.short(id), program.package_of(id));
            let file = program.locate(program[id].span, None).file;
            let is_in_scope = match &self.selection.names[..] {
                [] if has_own => package == program.main,
                [] => !program[package].is_standard(),
                names => names.iter().any(|wanted| wanted == name),
            };
            is_in_scope && (self.job.is_test() || self.selection.matches(name)) && !self.selection.excludes(Path::new(&file))
        };
        let mut templates: Vec<DataId> = program.templates().filter(is_wanted).collect();
        templates.sort_by_cached_key(|&id| program.qualified(id));
        templates
    }
}
