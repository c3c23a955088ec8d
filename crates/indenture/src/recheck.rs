//! Saved evidence, checked again: counterexamples are run, and certificates go to a fresh solver.

use crate::counterexamples::evidence;
use crate::schedule::{Mishap, contained};
use crate::{Error, Limit, Recheck, Replay, Timeout};
use indenture_daml::{Claim, Saved};
use indenture_evm::is_proof_evidence;
use indenture_report::{Exit, Grounds, PropertyResult, Report, Verdict};
use indenture_solver::Workers;
use indenture_toolchain::Toolchain;
use serde_json::Value;
use std::path::Path;
use std::time::Instant;

pub enum Rerun {
    /// A scan's counterexample.
    Attack(Replay),
    /// The counterexample or the certificate of a property or a test.
    Verdict(Box<Recheck>),
}

impl Rerun {
    pub fn exit(&self) -> Exit {
        match self {
            Self::Attack(replay) if replay.witness.is_some() => Exit::Violated,
            Self::Attack(_) => Exit::Clean,
            Self::Verdict(recheck) => match recheck.verdict {
                Verdict::Proved => Exit::Clean,
                Verdict::Violated => Exit::Violated,
                Verdict::Bounded | Verdict::Unknown => Exit::Inconclusive,
            },
        }
    }
}

/// Runs a scan's saved counterexample, or each one in its JSON report. [`recheck`] takes those of proofs and tests too.
pub fn replay(file: &Path) -> Result<Vec<Replay>, Error> {
    read(file)?.iter().map(|saved| indenture_evm::replay(saved).map_err(Error::in_file(file))).collect()
}

/// Checks a saved counterexample or certificate, or each one in a JSON report. Only certificates need the solver.
pub fn recheck(file: &Path, timeout: Option<Timeout>, offline: bool) -> Result<Vec<Rerun>, Error> {
    let deadline = timeout.map(Limit::Time).unwrap_or_default().deadline();
    let rerun = |saved| match is_proof_evidence(&saved) {
        _ if Saved::is_one(&saved) => on_daml(file, &saved, deadline, offline),
        true => verdict(file, saved, deadline, offline).map(|recheck| Rerun::Verdict(recheck.into())),
        false => indenture_evm::replay(&saved).map(Rerun::Attack).map_err(Error::in_file(file)),
    };
    read(file)?.into_iter().map(rerun).collect()
}

fn verdict(file: &Path, saved: Value, deadline: Option<Instant>, offline: bool) -> Result<Recheck, Error> {
    let workers = move || Toolchain::new(offline).z3().map(Workers::new).map_err(|error| error.to_string());
    let outcome = match deadline.is_some_and(|deadline| Instant::now() >= deadline) {
        true => Err(Mishap::Overran),
        false => contained(1, deadline, move || indenture_evm::recheck(&saved, &workers, deadline)),
    };
    match outcome {
        Ok(recheck) => recheck.map_err(Error::in_file(file)),
        Err(Mishap::Fault(message)) => Err(Error::Fault(message)),
        Err(Mishap::Overran) => Ok(out_of_time(file)),
    }
}

fn on_daml(file: &Path, saved: &Value, deadline: Option<Instant>, offline: bool) -> Result<Rerun, Error> {
    let saved = Saved::read(saved).map_err(Error::in_file(file))?;
    let rerun = move || {
        let program = crate::daml::load(Path::new(&saved.input))
            .map_err(|failure| format!("{}: {}", saved.input, failure.message))?
            .program;
        if let Claim::Finding { .. } = saved.claim {
            let (rule, witness, trace) = indenture_daml::replay_finding(&program, &saved, deadline)?;
            return Ok(Rerun::Attack(Replay { rule, witness, trace }));
        }
        let workers = || Toolchain::new(offline).z3().map(Workers::new).map_err(|error| error.to_string());
        let PropertyResult { name, verdict, grounds, .. } = indenture_daml::recheck(&program, &saved, deadline, &workers)?;
        Ok::<_, String>(Rerun::Verdict(Recheck { name, verdict, grounds }.into()))
    };
    match contained(1, deadline, rerun) {
        Ok(rerun) => rerun.map_err(Error::in_file(file)),
        Err(Mishap::Fault(message)) => Err(Error::Fault(message)),
        Err(Mishap::Overran) => Ok(Rerun::Verdict(out_of_time(file).into())),
    }
}

fn out_of_time(file: &Path) -> Recheck {
    let grounds = Grounds { reason: "time ran out; raise --timeout".into(), ..Grounds::default() };
    Recheck { name: file.display().to_string(), verdict: Verdict::Unknown, grounds }
}

fn read(file: &Path) -> Result<Vec<Value>, Error> {
    let text = std::fs::read_to_string(file).map_err(Error::in_file(file))?;
    let saved: Value = serde_json::from_str(&text).map_err(Error::in_file(file))?;
    if saved.get("results").is_none() {
        return Ok(vec![saved]);
    }
    let report: Report = serde_json::from_value(saved).map_err(Error::in_file(file))?;
    if report.version != Report::VERSION {
        let cause = format!("a report of version {}, but this program reads version {}", report.version, Report::VERSION);
        return Err(Error::in_file(file)(cause));
    }
    let saved: Vec<_> = evidence(&report).map(|(_, saved)| saved.clone()).collect();
    if saved.is_empty() {
        let cause = "this report holds no counterexample and no certificate; `prove` and `test` include them with --save";
        return Err(Error::in_file(file)(cause));
    }
    Ok(saved)
}
