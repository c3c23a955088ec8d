//! Control-flow graphs, with the paths that a scan flags.

use crate::job::Job;
use crate::runner::Runner;
use crate::scan::nothing_to_check;
use crate::{Error, Progress, Request};
use indenture_evm::flow::{self, FlaggedPath};
use indenture_report::graph::Graph;
use indenture_report::{Finding, SubjectResult};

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
            let Some(contract) = task.contract() else { continue };
            let flagged: Vec<_> = results.get(index).iter().flat_map(|result| &result.findings).map(flagged_path).collect();
            match flow::graph(&task.bundle, contract, &flagged) {
                Ok(graph) => graphs.push(graph),
                Err(error) => shortfalls.push(SubjectResult::failed(&input, &task.name, error.to_string())),
            }
        }
        shortfalls.extend(results.into_iter().filter(|result| result.error.is_some() || !result.reasons.is_empty()));
    }
    let subjects = graphs.iter().map(|graph| graph.name.as_str()).chain(shortfalls.iter().map(|result| result.subject.as_str()));
    shortfalls.extend(nothing_to_check(request, subjects));
    Ok(Drawing { graphs, shortfalls })
}

fn flagged_path(finding: &Finding) -> FlaggedPath {
    let run = finding.counterexample.iter().flat_map(indenture_evm::flagged_pcs);
    FlaggedPath { rule: finding.rule.clone(), pc: finding.location.pc, pcs: run.collect() }
}
