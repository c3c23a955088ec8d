//! Z3 processes that live long and can be killed.

use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

const MEMORY_MEGABYTES: u32 = 384;
/// Z3's exit code when it passes that limit.
const OUT_OF_MEMORY: i32 = 101;
const END_OF_REPLY: &str = "end-of-reply";

/// Shared by all searches. No process starts until it is needed.
pub struct Workers {
    program: PathBuf,
    idle: Mutex<Vec<Worker>>,
}

pub(crate) enum WorkerError {
    Overran,
    Failed(String),
}

impl Workers {
    pub fn new(program: PathBuf) -> Self {
        Self { program, idle: Mutex::default() }
    }

    pub(crate) fn take(&self) -> Result<Worker, WorkerError> {
        let idle = self.idle.lock().unwrap_or_else(PoisonError::into_inner).pop();
        idle.map_or_else(|| self.start(), Ok)
    }

    /// Only a worker that answered without an error comes back.
    pub(crate) fn give_back(&self, worker: Worker) {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner).push(worker);
    }

    /// A process that has seen no query.
    pub(crate) fn start(&self) -> Result<Worker, WorkerError> {
        let mut command = Command::new(&self.program);
        command
            .args(["-in", &format!("-memory:{MEMORY_MEGABYTES}")])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut child = command.spawn().map_err(|error| WorkerError::Failed(format!("{}: {error}", self.program.display())))?;
        let ((scripts, pending), (answered, replies)) = (channel::<String>(), channel());
        let pipes = child.stdin.take().zip(child.stdout.take());
        // Pipes can block, so a thread holds them and the caller keeps the clock.
        std::thread::spawn(move || {
            let (mut input, output) = pipes?;
            let mut lines = BufReader::new(output).lines();
            for script in pending {
                input.write_all(script.as_bytes()).ok()?;
                let mut reply = String::new();
                loop {
                    match lines.next()?.ok()? {
                        line if line == END_OF_REPLY => break,
                        line => reply.extend([&line, "\n"]),
                    }
                }
                answered.send(reply).ok()?;
            }
            Some(())
        });
        Ok(Worker { child, scripts, replies })
    }
}

pub(crate) struct Worker {
    child: Child,
    scripts: Sender<String>,
    replies: Receiver<String>,
}

impl Worker {
    pub(crate) fn ask(&mut self, script: &str, patience: Duration) -> Result<String, WorkerError> {
        // If the thread is gone, so is the other end of `replies`.
        self.scripts.send(format!("{script}(echo \"{END_OF_REPLY}\")\n")).ok();
        match self.replies.recv_timeout(patience) {
            Ok(reply) => Ok(reply),
            Err(RecvTimeoutError::Timeout) => Err(WorkerError::Overran),
            Err(RecvTimeoutError::Disconnected) => match self.child.wait() {
                Ok(status) if status.code() == Some(OUT_OF_MEMORY) => Err(WorkerError::Overran),
                _ => Err(WorkerError::Failed("Z3 stopped without an answer".into())),
            },
        }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}
