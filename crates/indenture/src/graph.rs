//! Control-flow graphs and Daml's data models, with what a scan flags.

use crate::job::Job;
use crate::runner::Runner;
use crate::scan::nothing_to_check;
use crate::task::{Package, Task, Work};
use crate::{Error, Progress, Request};
use indenture_daml::DataModel;
use indenture_evm::flow::{self, FlaggedPath};
use indenture_report::graph::Graph;
use indenture_report::{Finding, SubjectResult};
use indenture_solver::{Budget, Workers};
use std::time::Instant;

pub struct Drawing {
    /// One for each subject.
    pub graphs: Vec<Graph>,
    /// What couldn't be read, scanned or drawn, and the scans that were cut short.
    pub shortfalls: Vec<SubjectResult>,
}

/// Draws the contracts in the request's paths. Without `scan`, nothing is flagged and no solver is needed.
pub fn graph(request: &Request, scan: bool, progress: &(dyn Fn(Progress) + Sync)) -> Result<Drawing, Error> {
    let runner = Runner::new(request, Job::Scan, progress)?;
    let inputs = &runner.planner.inputs;
    let (mut graphs, mut shortfalls) = (Vec::new(), inputs.failures.clone());
    progress(Progress::Found { inputs: inputs.paths.len() });
    for path in inputs.paths.clone() {
        let (input, deadline) = (path.display().to_string(), request.limit.deadline());
        let plan = runner.plan(&input, deadline, move |planner| planner.of_path(&path, deadline));
        shortfalls.extend(plan.failures);
        let results = if scan { runner.run_tasks(&input, &plan.tasks, runner.jobs, deadline) } else { Vec::new() };
        for (index, task) in plan.tasks.iter().enumerate() {
            let bundle = match &task.work {
                Work::Evm { bundle, .. } => bundle,
                Work::Daml(package) => {
                    graphs.push(data_model(package, deadline).graph(results.get(index).map_or(&[], |result| &result.findings)));
                    continue;
                }
            };
            let Some(contract) = task.contract() else { continue };
            let flagged: Vec<_> = results.get(index).iter().flat_map(|result| &result.findings).map(flagged_path).collect();
            match flow::graph(bundle, contract, &flagged) {
                Ok(graph) => graphs.push(graph),
                Err(error) => shortfalls.push(SubjectResult::failed(&input, &task.name, error.to_string())),
            }
        }
        shortfalls.extend(results.into_iter().filter(|result| result.error.is_some() || !result.reasons.is_empty()));
    }
    let subjects = graphs.iter().map(|graph| graph.name.as_str()).chain(shortfalls.iter().map(|result| result.subject.as_str()));
    shortfalls.extend(nothing_to_check(&runner, subjects));
    Ok(Drawing { graphs, shortfalls })
}

/// Plain branches need no solver, so one that is missing only leaves out parties behind hard conditions.
fn data_model(package: &Package, deadline: Option<Instant>) -> DataModel {
    let workers = Workers::new(indenture_toolchain::Toolchain::new(true).z3().unwrap_or_default());

    DataModel::of(&package.program, &package.templates, &workers, Budget::new(deadline, None))
}

/// The rights that the request's one Daml package gives today, as the text of a policy.
pub fn present_policy(request: &Request) -> Result<String, Error> {
    let runner = Runner::new(request, Job::Scan, &|_| {})?;
    let usage = || Error::Usage("--emit-policy takes one Daml package that has templates".into());
    let ([path], deadline) = (&runner.planner.inputs.paths[..], request.limit.deadline()) else { return Err(usage()) };
    let (input, path) = (path.display().to_string(), path.clone());
    let plan = runner.plan(&input, deadline, move |planner| planner.of_path(&path, deadline));
    match (&plan.tasks[..], plan.failures.first().and_then(|failure| failure.error.as_ref())) {
        (_, Some(error)) => Err(Error::Usage(format!("{input}: {error}"))),
        ([Task { work: Work::Daml(package), .. }], _) => Ok(data_model(package, deadline).policy()),
        _ => Err(usage()),
    }
}

fn flagged_path(finding: &Finding) -> FlaggedPath {
    let run = finding.counterexample.iter().flat_map(indenture_evm::flagged_pcs);
    FlaggedPath { rule: finding.rule.clone(), pc: finding.location.pc, pcs: run.collect() }
}
