//! A search for vulnerabilities: every input, every subject, one report.

use crate::job::Job;
use crate::runner::Runner;
use crate::{Error, Progress, Request};
use indenture_report::{Baseline, Report, SubjectResult};
use std::path::Path;

/// What goes wrong with one input becomes a result, and the other inputs go on. `progress` is called from several threads.
pub fn run(request: &Request, progress: &(dyn Fn(Progress) + Sync)) -> Result<Report, Error> {
    let runner = Runner::new(request, Job::Scan, progress)?;
    let baseline = request.baseline.as_deref().map(read_baseline).transpose()?;
    let mut results = runner.run_all();
    results.extend(nothing_to_check(&runner, results.iter().map(|result| result.subject.as_str())));
    let mut report = Report::new(results);
    if let Some(baseline) = baseline {
        baseline.apply(&mut report);
    }
    Ok(report)
}

fn read_baseline(file: &Path) -> Result<Baseline, Error> {
    Baseline::parse(&std::fs::read_to_string(file).map_err(Error::in_file(file))?).map_err(Error::in_file(file))
}

/// An input that failed has no subject, and may well hold the contract that is missing.
pub(crate) fn nothing_to_check<'a>(runner: &Runner, subjects: impl Iterator<Item = &'a str>) -> Option<SubjectResult> {
    let (request, subjects) = (&runner.planner.request, Vec::from_iter(subjects));
    let wanted = request.setup.as_ref().map_or(&request.filters.contracts[..], std::slice::from_ref);
    let why = match wanted.iter().find(|name| !subjects.contains(&name.as_str()) && !runner.planner.has_met(name)) {
        _ if subjects.contains(&"") => return None,
        Some(name) if request.setup.is_some() => {
            format!("no contract with code is named `{name}`; a test that doesn't compile in time is left out, and -v says why")
        }
        Some(name) => format!("no contract with code is named `{name}`, or a filter leaves it out"),
        None if !subjects.is_empty() => return None,
        None if request.chain.is_some() => "no account has code".into(),
        None => "no contract with code passes the filters; libraries, dependencies and tests need --contract NAME".into(),
    };
    Some(empty_handed(request, &why))
}

pub(crate) fn empty_handed(request: &Request, why: &str) -> SubjectResult {
    let paths: Vec<_> = request.paths.iter().map(|path| path.display().to_string()).collect();
    let input = request.chain.as_ref().map_or(paths.join(", "), |chain| chain.name());
    SubjectResult::failed(&input, "", format!("nothing to check: {why}"))
}
