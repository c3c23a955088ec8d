//! Takes each input through planning and each subject through its job, within their shares of time.

use crate::job::Job;
use crate::plan::{Plan, Planner};
use crate::schedule::{Mishap, contained, fair_share, in_lanes, threads};
use crate::task::Task;
use crate::{Error, Limit, Request};
use indenture_evm::Settings;
use indenture_report::{Grounds, SubjectResult, TestResult};
use indenture_solver::Workers;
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

pub(crate) struct Runner<'a> {
    pub planner: Arc<Planner>,
    pub jobs: usize,
    /// The solver is looked for only once there is something to solve.
    workers: Arc<OnceLock<Result<Workers, String>>>,
    progress: &'a (dyn Fn(Progress) + Sync),
}

impl<'a> Runner<'a> {
    pub fn new(request: &Request, job: Job, progress: &'a (dyn Fn(Progress) + Sync)) -> Result<Self, Error> {
        request.check()?;
        Ok(Self {
            planner: Arc::new(Planner::new(request, job)?),
            jobs: threads(request.jobs),
            workers: Arc::default(),
            progress,
        })
    }

    pub fn run_all(&self) -> Vec<SubjectResult> {
        [self.planner.inputs.failures.clone(), self.run_inputs()].concat()
    }

    fn run_inputs(&self) -> Vec<SubjectResult> {
        if let Some(state) = self.planner.request.chain.clone() {
            (self.progress)(Progress::Found { inputs: 1 });
            return self.run_input(&state.name(), self.jobs, move |planner, deadline| planner.of_chain(&state, deadline));
        }
        let paths = &self.planner.inputs.paths;
        (self.progress)(Progress::Found { inputs: paths.len() });
        let jobs_each = (self.jobs / paths.len().max(1)).max(1);
        let results = in_lanes(paths.len(), self.jobs, |turn| {
            let path = paths[turn].clone();
            self.run_input(&path.display().to_string(), jobs_each, move |planner, deadline| planner.of_path(&path, deadline))
        });
        results.into_iter().flatten().collect()
    }

    fn run_input(
        &self,
        input: &str,
        jobs: usize,
        plan: impl FnOnce(&Planner, Option<Instant>) -> Plan + Send + 'static,
    ) -> Vec<SubjectResult> {
        let deadline = self.planner.request.limit.deadline();
        let Plan { tasks, mut failures } = self.plan(input, deadline, move |planner| plan(planner, deadline));
        failures.extend(self.run_tasks(input, &tasks, jobs, deadline));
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
    pub fn run_tasks(&self, input: &str, tasks: &[Task], jobs: usize, deadline: Option<Instant>) -> Vec<SubjectResult> {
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
            let result = completed(self.search(task, threads, share, deadline), input, task, &self.planner.job);
            tracing::debug!(subject = task.name, status = ?result.status, time = ?start.elapsed(), "checked");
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
            let workers = || {
                workers
                    .get_or_init(|| planner.toolchain.z3().map(Workers::new).map_err(|error| error.to_string()))
                    .as_ref()
                    .map_err(String::clone)
            };
            planner.job.run(&task, &settings, &planner, workers).unwrap_or_else(|error| SubjectResult::failed("", "", error))
        });
        outcome.unwrap_or_else(|mishap| mishap.during("searching"))
    }
}

/// Adds what the platform doesn't know: names, and the sources for snippets and comments.
fn completed(mut result: SubjectResult, input: &str, task: &Task, job: &Job) -> SubjectResult {
    result.input = input.into();
    result.subject.clone_from(&task.name);
    // Tests whose turn never came still count.
    if let Some(reason) = result.reasons.first().filter(|_| result.tests.is_empty()) {
        let grounds = Grounds { reason: reason.message.clone(), ..Grounds::default() };
        let unknown = |name| TestResult { name, grounds: grounds.clone(), ..TestResult::default() };
        result.tests = task.test_names().map(unknown).collect();
    }
    let of_findings = result
        .findings
        .iter_mut()
        .flat_map(|finding| finding.related.iter_mut().map(|label| &mut label.location).chain([&mut finding.location]));
    let locations = of_findings
        .chain(result.properties.iter_mut().map(|property| &mut property.location))
        .chain(result.tests.iter_mut().map(|test| &mut test.location))
        .chain(result.warnings.iter_mut().map(|warning| &mut warning.location));
    let sources = task.sources();
    let files = job.specs().iter().map(|spec| (&spec.path, &spec.text)).chain(sources);
    for location in locations {
        if location.file.is_empty() {
            location.file = input.into();
        } else if let Some((path, text)) = files.clone().find(|(path, _)| **path == location.file) {
            result.sources.add(path, text);
        }
    }
    result.apply_comments();
    result
}
