//! Proofs of properties, and a project's symbolic tests.

use crate::job::Job;
use crate::runner::Runner;
use crate::scan::empty_handed;
use crate::{Error, Progress, Request};
use indenture_evm::{Brief, SpecFile, built_in_spec, check_spec};
use indenture_report::{Command, ReasonKind, Report, SubjectResult};
use std::path::Path;

const BUILT_IN: &str = "erc20, erc721, erc4626 or ownable";

/// Proves or refutes the properties in the request's specifications and the `assert`s in its sources.
pub fn prove(request: &Request, progress: &(dyn Fn(Progress) + Sync)) -> Result<Report, Error> {
    let mut brief = brief(request)?;
    for name in &request.specs {
        let spec = read_spec(name)?;
        if brief.specs.iter().all(|known| known.path != spec.path) {
            check_spec(&spec).map_err(Error::Usage)?;
            brief.specs.push(spec);
        }
    }
    let advice = match brief.specs.is_empty() {
        true => format!("there is no property; write an `assert`, or give --spec FILE or a built-in one: {BUILT_IN}"),
        false => "no property speaks of a contract that passes the filters; write `property NAME { always(...); }` in a \
                  --spec file, and name a library, a dependency or a test with --contract NAME"
            .into(),
    };
    Ok(Report::of(Command::Prove, results(&Runner::new(request, Job::Prove(brief), progress)?, &advice)))
}

/// Runs the `check_`, `prove` and `invariant_` functions of the contracts in the request's paths.
pub fn test(request: &Request, progress: &(dyn Fn(Progress) + Sync)) -> Result<Report, Error> {
    if request.setup.is_some() {
        return Err(Error::Usage("a test contract is its own setup; pick one with --contract".into()));
    }
    let advice = "no test passes the filters; a test is a Daml Script, or a public function whose name starts with `check_`, `prove` or \
                  `invariant_`, and --match looks at `Module:script` or `Contract:function`";
    Ok(Report::of(Command::Test, results(&Runner::new(request, Job::Test(brief(request)?), progress)?, advice)))
}

fn brief(request: &Request) -> Result<Brief, Error> {
    if request.chain.is_some() {
        return Err(Error::Usage("proofs and tests start from deployment, and not from a chain's state".into()));
    }
    Ok(Brief { specs: Vec::new(), engines: request.engines.clone(), keeps_evidence: request.keeps_evidence })
}

fn read_spec(name: &Path) -> Result<SpecFile, Error> {
    if name.is_file() {
        return Ok(SpecFile {
            path: name.display().to_string(),
            text: std::fs::read_to_string(name).map_err(Error::in_file(name))?.trim_start_matches('\u{feff}').into(),
        });
    }
    let missing = || Error::in_file(name)(format!("this is neither a file nor a built-in specification ({BUILT_IN})"));
    name.to_str().and_then(built_in_spec).ok_or_else(missing)
}

/// `advice` is for when there turns out to be nothing to check.
fn results(runner: &Runner, advice: &str) -> Vec<SubjectResult> {
    let (request, mut results) = (&runner.planner.request, runner.run_all());
    // What failed or ran out of time may well hold what is missing.
    let is_unseen = |result: &SubjectResult| {
        result.error.is_some()
            || result.reasons.iter().any(|reason| matches!(reason.kind, ReasonKind::Timeout | ReasonKind::Budget))
    };
    let wanted = request.setup.as_ref().map_or(&request.filters.contracts[..], std::slice::from_ref);
    let why = match wanted.iter().find(|name| !runner.planner.has_met(name)) {
        _ if results.iter().any(|result| result.subject.is_empty()) => return results,
        Some(name) => format!("no contract with code is named `{name}`, or a filter leaves it out"),
        None if results.iter().any(|result| is_unseen(result) || !result.properties.is_empty() || !result.tests.is_empty()) => {
            return results;
        }
        None => advice.into(),
    };
    results.push(empty_handed(request, &why));
    results
}
