//! One measured run of `indenture`.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use indenture_report::{Finding, Report, Status, SubjectResult};

use crate::measure::{Usage, measure};

const FAULT_EXIT_CODE: i32 = 4;
/// How long past its timeout a scan may go on before it is killed.
const HANG_SECONDS: u64 = 60;

#[derive(clap::Args)]
pub struct Scanner {
    /// The `indenture` binary to measure.
    #[arg(long)]
    indenture: PathBuf,
    /// Each run's timeout, in seconds.
    #[arg(long, default_value_t = 120)]
    pub timeout: u64,
    /// More options for `indenture`.
    #[arg(last = true)]
    scan_options: Vec<String>,
}

pub struct Scan {
    pub usage: Usage,
    /// `None` if the output isn't a report.
    pub report: Option<Report>,
    pub stderr: String,
}

impl Scanner {
    /// Fills the compile cache. An input that doesn't compile shows as an error in its scan.
    pub fn compile(&self, input: &Path) -> Result<()> {
        let drawn = Command::new(&self.indenture).args(["graph", "--no-scan"]).arg(input).output();
        drawn.map(drop).with_context(|| format!("cannot start {}", self.indenture.display()))
    }

    pub fn scan(&self, input: &Path) -> Result<Scan> {
        self.run("scan", input, &[])
    }

    pub fn run(&self, job: &str, input: &Path, options: &[&OsStr]) -> Result<Scan> {
        let mut command = Command::new(&self.indenture);
        command.arg(job).arg(input).args(options).args(["--format", "json", "--timeout", &self.timeout.to_string()]);
        let measured = measure(command.args(&self.scan_options), self.timeout + HANG_SECONDS)?;
        let scan = Scan { usage: measured.usage, report: serde_json::from_str(&measured.stdout).ok(), stderr: measured.stderr };
        eprintln!("{}: {}, {:.2} s of CPU", input.display(), scan.status(), scan.usage.cpu_seconds);
        for error in scan.results().iter().flat_map(|result| &result.error) {
            eprintln!("{error}");
        }
        if scan.crashed() {
            eprint!("{}", scan.stderr);
        }
        Ok(scan)
    }
}

impl Scan {
    pub fn results(&self) -> &[SubjectResult] {
        self.report.as_ref().map_or(&[], |report| &report.results)
    }

    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.report.iter().flat_map(Report::findings)
    }

    pub fn crashed(&self) -> bool {
        self.report.is_none() || self.usage.exit_code.is_none_or(|code| code == FAULT_EXIT_CODE)
    }

    pub fn has_error(&self) -> bool {
        self.results().is_empty() || self.results().iter().any(|result| result.status == Status::Error)
    }

    pub fn is_complete(&self) -> bool {
        !self.crashed() && !self.has_error() && self.results().iter().all(|result| result.status == Status::Complete)
    }

    /// The worst of the subjects' statuses.
    pub fn status(&self) -> &'static str {
        let worst_first = [(self.crashed(), "crash"), (self.has_error(), "error"), (!self.is_complete(), "incomplete")];
        worst_first.into_iter().find_map(|(applies, status)| applies.then_some(status)).unwrap_or("complete")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn status(exit_code: Option<i32>, statuses: Option<&[Status]>) -> &'static str {
        let result = |&status| SubjectResult { status, ..SubjectResult::default() };
        let report = statuses.map(|statuses| Report::new(statuses.iter().map(result).collect()));
        Scan { usage: Usage { exit_code, ..Usage::default() }, report, stderr: String::new() }.status()
    }

    #[test]
    fn a_fault_a_signal_and_a_missing_report_are_crashes() {
        assert_eq!(status(Some(4), Some(&[Status::Complete])), "crash");
        assert_eq!(status(None, Some(&[Status::Complete])), "crash");
        assert_eq!(status(Some(0), None), "crash");
    }

    #[test]
    fn a_scan_is_complete_only_if_every_subject_is() {
        assert_eq!(status(Some(1), Some(&[Status::Complete])), "complete");
        assert_eq!(status(Some(3), Some(&[Status::Complete, Status::Incomplete])), "incomplete");
        assert_eq!(status(Some(2), Some(&[])), "error");
    }
}
