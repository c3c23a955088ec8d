//! The parent of one measured program.
//!
//! The kernel sums the CPU time of all the children that a process has reaped, so each measurement has a process of its own.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use nix::errno::Errno;
use nix::sys::prctl::set_child_subreaper;
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::signal::{Signal, kill};
use nix::sys::time::TimeValLike;
use nix::sys::wait::wait;
use nix::unistd::Pid;
use procfs::process::{Stat, all_processes};

use crate::measure::Usage;

const SAMPLING_PERIOD: Duration = Duration::from_millis(50);

#[derive(clap::Args)]
pub struct Options {
    usage_file: PathBuf,
    kill_after_seconds: u64,
    program: OsString,
    #[arg(last = true)]
    arguments: Vec<OsString>,
}

pub fn run(options: &Options) -> Result<()> {
    // Orphans become this process's children, so their time counts too.
    set_child_subreaper(true)?;
    let start = Instant::now();
    let mut child = Command::new(&options.program)
        .args(&options.arguments)
        .spawn()
        .with_context(|| format!("cannot start {}", options.program.display()))?;
    let deadline = start + Duration::from_secs(options.kill_after_seconds);
    let (running, ended) = channel();
    let watcher = std::thread::spawn(move || watch(&ended, deadline));

    let status = child.wait()?;
    let wall_seconds = start.elapsed().as_secs_f64();
    while wait() != Err(Errno::ECHILD) {}
    drop(running);

    let watched = watcher.join().map_err(|_| anyhow!("the memory sampler failed"))??;
    let reaped = getrusage(UsageWho::RUSAGE_CHILDREN)?;
    // The kernel's figure is for the largest single process, but misses no peak between samples.
    let largest_process = u64::try_from(reaped.max_rss())? * 1024;
    let usage = Usage {
        cpu_seconds: (reaped.user_time() + reaped.system_time()).num_microseconds() as f64 / 1e6,
        wall_seconds,
        peak_bytes: watched.peak_bytes.max(largest_process),
        exit_code: status.code(),
        killed: watched.killed,
    };
    Ok(std::fs::write(&options.usage_file, serde_json::to_vec(&usage)?)?)
}

#[derive(Default)]
struct Watched {
    peak_bytes: u64,
    killed: bool,
}

fn watch(ended: &Receiver<()>, deadline: Instant) -> Result<Watched> {
    let mut watched = Watched::default();
    while ended.recv_timeout(SAMPLING_PERIOD) == Err(RecvTimeoutError::Timeout) {
        let tree = descendants()?;
        let resident_pages: u64 = tree.iter().map(|process| process.rss).sum();
        watched.peak_bytes = watched.peak_bytes.max(resident_pages * procfs::page_size());
        if Instant::now() >= deadline {
            for process in &tree {
                watched.killed |= kill(Pid::from_raw(process.pid), Signal::SIGKILL).is_ok();
            }
        }
    }
    Ok(watched)
}

fn descendants() -> Result<Vec<Stat>> {
    // A process may end while the list is read.
    let mut others: Vec<Stat> = all_processes()?.filter_map(|process| process.ok()?.stat().ok()).collect();
    let mut tree = Vec::new();
    let mut parents = vec![Pid::this().as_raw()];
    while let Some(parent) = parents.pop() {
        for child in others.extract_if(.., |process| process.ppid == parent) {
            parents.push(child.pid);
            tree.push(child);
        }
    }
    Ok(tree)
}
