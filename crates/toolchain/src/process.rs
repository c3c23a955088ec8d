//! Running a program to its end, or to a deadline.

use std::io::{self, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use crate::ToolError;

const EXIT_POLL: Duration = Duration::from_micros(200);
const COMPLAINT_LINES: usize = 6;
const COMPLAINT_WIDTH: usize = 300;

/// A child that is killed and reaped when dropped.
pub(crate) struct Running(pub Child);

impl Running {
    pub fn start(command: &mut Command) -> io::Result<Self> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().map(Self)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        // Both fail only if the child is gone already.
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Standard output of a run that succeeded.
pub(crate) fn run(program: &str, command: &mut Command, input: &str, deadline: Option<Instant>) -> Result<String, ToolError> {
    let late = || ToolError::TimedOut { program: program.into() };
    let mut child = Running::start(command).map_err(|error| ToolError::failed(program, error))?;
    if let Some(mut stdin) = child.0.stdin.take() {
        let input = input.to_owned();
        // A child that stops reading says why through its exit status.
        std::thread::spawn(move || stdin.write_all(input.as_bytes()));
    }
    let (stdout, stderr) = (collect(child.0.stdout.take()), collect(child.0.stderr.take()));
    let output = receive(&stdout, deadline).map_err(|_| late())?;
    let status = loop {
        match child.0.try_wait().map_err(|error| ToolError::failed(program, error))? {
            Some(status) => break status,
            None if deadline.is_some_and(|deadline| Instant::now() >= deadline) => return Err(late()),
            None => std::thread::sleep(EXIT_POLL),
        }
    };
    if status.success() {
        return Ok(output);
    }
    let complaint = last_lines(&receive(&stderr, deadline).unwrap_or_default());
    Err(ToolError::failed(program, format!("{status}\n{complaint}").trim_end()))
}

/// Reads a pipe to its end on another thread, so that the child never blocks on it.
pub(crate) fn collect(pipe: Option<impl Read + Send + 'static>) -> Receiver<String> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let mut bytes = Vec::new();
        let _ = pipe.map(|mut pipe| pipe.read_to_end(&mut bytes));
        sender.send(String::from_utf8_lossy(&bytes).into_owned())
    });
    receiver
}

pub(crate) fn receive<T>(receiver: &Receiver<T>, deadline: Option<Instant>) -> Result<T, RecvTimeoutError> {
    receiver.recv_timeout(deadline.map_or(Duration::MAX, |deadline| deadline.saturating_duration_since(Instant::now())))
}

/// The end of a program's complaints, where the cause usually stands.
pub(crate) fn last_lines(text: &str) -> String {
    let lines: Vec<String> = text.trim().lines().map(|line| line.chars().take(COMPLAINT_WIDTH).collect()).collect();
    lines[lines.len().saturating_sub(COMPLAINT_LINES)..].join("\n")
}
