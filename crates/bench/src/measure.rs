//! Running a program and learning what it cost.

use std::process::Command;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

/// Of a program and all that it started.
#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize)]
pub struct Usage {
    /// User and system time.
    pub cpu_seconds: f64,
    /// Until the program itself ended.
    pub wall_seconds: f64,
    /// Resident memory, summed over the processes, so shared pages count in each.
    pub peak_bytes: u64,
    /// `None` after a signal.
    pub exit_code: Option<i32>,
    /// Some process outlasted the limit.
    pub killed: bool,
}

pub struct Measured {
    pub usage: Usage,
    pub stdout: String,
    pub stderr: String,
}

/// Only the command's program and arguments are used.
pub fn measure(command: &Command, kill_after_seconds: u64) -> Result<Measured> {
    let usage_file = tempfile::NamedTempFile::new()?;
    let output = Command::new(std::env::current_exe()?)
        .arg("supervise")
        .arg(usage_file.path())
        .arg(kill_after_seconds.to_string())
        .arg(command.get_program())
        .arg("--")
        .args(command.get_args())
        .output()?;
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes).into_owned());
    ensure!(output.status.success(), "measuring failed: {stderr}");
    Ok(Measured { usage: serde_json::from_reader(usage_file)?, stdout, stderr })
}
