//! Runs a request: every input, every subject, one report.

use crate::plan::{Plan, Planner, Task};
use crate::schedule::{Mishap, contained, fair_share, in_lanes, threads};
use crate::{Error, Limit, Request};
use indenture_evm::Settings;
use indenture_report::{Baseline, Report, SubjectResult};
use indenture_solver::Workers;
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::Instant;

#[derive(Clone, Copy, Debug)]
pub enum Progress<'a> {
    Found {
        inputs: usize,
    },
    Loading {
        input: &'a str,
    },
    Loaded {
        subjects: usize,
    },
    Scanning {
        subject: &'a str,
    },
    /// Before the baseline is applied.
    Scanned(&'a SubjectResult),
}

/// What goes wrong with one input becomes a result, and the other inputs go on. `progress` is called from several threads.
pub fn run(request: &Request, progress: &(dyn Fn(Progress) + Sync)) -> Result<Report, Error> {
    let scanner = Scanner::new(request, progress)?;
    let baseline = request.baseline.as_deref().map(read_baseline).transpose()?;
    let mut results = scanner.planner.inputs.failures.clone();
    results.extend(scanner.scan_all());
    results.extend(nothing_to_check(request, results.iter().map(|result| result.subject.as_str())));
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
pub(crate) fn nothing_to_check<'a>(request: &Request, subjects: impl Iterator<Item = &'a str>) -> Option<SubjectResult> {
    let subjects: Vec<_> = subjects.collect();
    let wanted = request.setup.as_ref().map_or(&request.filters.contracts[..], std::slice::from_ref);
    let why = match wanted.iter().find(|name| !subjects.contains(&name.as_str())) {
        _ if subjects.contains(&"") => return None,
        Some(name) if request.setup.is_some() => {
            format!("no contract with code is named `{name}`; a test that doesn't compile in time is left out, and -v says why")
        }
        Some(name) => format!("no contract with code is named `{name}`, or a filter leaves it out"),
        None if !subjects.is_empty() => return None,
        None if request.chain.is_some() => "no account has code".into(),
        None => "no contract with code passes the filters; libraries, dependencies and tests need --contract NAME".into(),
    };
    let paths: Vec<_> = request.paths.iter().map(|path| path.display().to_string()).collect();
    let input = request.chain.as_ref().map_or(paths.join(", "), |chain| chain.name());
    Some(SubjectResult::failed(&input, "", format!("nothing to check: {why}")))
}

pub(crate) struct Scanner<'a> {
    pub planner: Arc<Planner>,
    pub jobs: usize,
    /// The solver is looked for only once there is something to solve.
    workers: Arc<OnceLock<Result<Workers, String>>>,
    progress: &'a (dyn Fn(Progress) + Sync),
}

impl<'a> Scanner<'a> {
    pub fn new(request: &Request, progress: &'a (dyn Fn(Progress) + Sync)) -> Result<Self, Error> {
        request.check()?;
        Ok(Self { planner: Arc::new(Planner::new(request)?), jobs: threads(request.jobs), workers: Arc::default(), progress })
    }

    fn scan_all(&self) -> Vec<SubjectResult> {
        if let Some(state) = self.planner.request.chain.clone() {
            (self.progress)(Progress::Found { inputs: 1 });
            return self.scan_input(&state.name(), self.jobs, move |planner, deadline| planner.of_chain(&state, deadline));
        }
        let paths = &self.planner.inputs.paths;
        (self.progress)(Progress::Found { inputs: paths.len() });
        let jobs_each = (self.jobs / paths.len().max(1)).max(1);
        let results = in_lanes(paths.len(), self.jobs, |turn| {
            let path = paths[turn].clone();
            self.scan_input(&path.display().to_string(), jobs_each, move |planner, deadline| planner.of_path(&path, deadline))
        });
        results.into_iter().flatten().collect()
    }

    fn scan_input(
        &self,
        input: &str,
        jobs: usize,
        plan: impl FnOnce(&Planner, Option<Instant>) -> Plan + Send + 'static,
    ) -> Vec<SubjectResult> {
        let deadline = self.planner.request.limit.deadline();
        let Plan { tasks, mut failures } = self.plan(input, deadline, move |planner| plan(planner, deadline));
        failures.extend(self.scan_tasks(input, &tasks, jobs, deadline));
        failures
    }

    pub fn plan(&self, input: &str, deadline: Option<Instant>, plan: impl FnOnce(&Planner) -> Plan + Send + 'static) -> Plan {
        (self.progress)(Progress::Loading { input });
        let planner = self.planner.clone();
        let mut plan = contained(1, deadline, move || plan(&planner))
            .unwrap_or_else(|mishap| Plan { failures: vec![mishap.during("reading the input")], ..Plan::default() });
        plan.failures.iter_mut().filter(|failure| failure.input.is_empty()).for_each(|failure| failure.input = input.into());
        tracing::debug!(input, subjects = plan.tasks.len(), failures = plan.failures.len(), "loaded");
        (self.progress)(Progress::Loaded { subjects: plan.tasks.len() });
        plan
    }

    /// The results are in the order of `tasks`.
    pub fn scan_tasks(&self, input: &str, tasks: &[Task], jobs: usize, deadline: Option<Instant>) -> Vec<SubjectResult> {
        // Small contracts go first, so that the time they leave passes to those that need it.
        let mut order: Vec<_> = (0..tasks.len()).collect();
        order.sort_by_key(|&index| tasks[index].code_size());
        let lanes = jobs.min(tasks.len()).max(1);
        // Twice a lane's share, so that no core idles when the lane beside it ends early.
        let threads = (2 * jobs.div_ceil(lanes)).min(self.jobs);
        let mut results = in_lanes(tasks.len(), lanes, |turn| {
            let task = &tasks[order[turn]];
            (self.progress)(Progress::Scanning { subject: &task.name });
            let start = Instant::now();
            let share = deadline.map(|deadline| fair_share(start, deadline, tasks.len() - turn, lanes));
            let result = completed(self.search(task, threads, share, deadline), input, task);
            tracing::debug!(subject = task.name, status = ?result.status, time = ?start.elapsed(), "scanned");
            (self.progress)(Progress::Scanned(&result));
            (order[turn], result)
        });
        results.sort_by_key(|&(index, _)| index);
        results.into_iter().map(|(_, result)| result).collect()
    }

    fn search(&self, task: &Task, threads: usize, share: Option<Instant>, deadline: Option<Instant>) -> SubjectResult {
        if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            return Mishap::Overran.during("this contract waited for its turn");
        }
        let request = &self.planner.request;
        let mut settings = Settings { deadline: share, rules: request.filters.rules.clone(), ..Settings::default() };
        settings.fork = request.fork.map_or(settings.fork, |fork| fork.0);
        settings.depth = request.depth.map_or(settings.depth, usize::from);
        settings.effort = request.effort.map_or(settings.effort, u32::from);
        settings.threshold = request.fail_on.unwrap_or(settings.threshold);
        if let Limit::Budget(units) = request.limit {
            settings.budget = Some(units);
        }
        let (task, planner, workers) = (task.clone(), self.planner.clone(), self.workers.clone());
        let outcome = contained(threads, deadline, move || {
            match workers.get_or_init(|| planner.toolchain.z3().map(Workers::new).map_err(|error| error.to_string())) {
                Ok(workers) => indenture_evm::scan(&task.bundle, &task.subject, &settings, workers),
                Err(error) => SubjectResult::failed("", "", error.clone()),
            }
        });
        outcome.unwrap_or_else(|mishap| mishap.during("searching"))
    }
}

/// Adds what the platform doesn't know: names, and the sources for snippets and comments.
fn completed(mut result: SubjectResult, input: &str, task: &Task) -> SubjectResult {
    result.input = input.into();
    result.subject.clone_from(&task.name);
    for finding in &mut result.findings {
        for location in finding.related.iter_mut().map(|label| &mut label.location).chain([&mut finding.location]) {
            if location.file.is_empty() {
                location.file = input.into();
            } else if let Some(source) = task.bundle.sources.iter().find(|source| source.path == location.file) {
                result.sources.add(&source.path, &source.text);
            }
        }
    }
    result.apply_comments();
    result
}
