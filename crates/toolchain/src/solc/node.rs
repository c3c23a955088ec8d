//! npm's solc as a long-lived Node process that answers each line of JSON with another.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::Command;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use semver::Version;

use crate::process::{self, Running};
use crate::{ToolError, Toolchain};

const DRIVER: &str = concat!(include_str!("driver.js"), include_str!("legacy.js"));
/// Each idle compiler holds 100 MB or more.
const MOST_IDLE: usize = 4;
/// Old compilers never free their memory.
const MOST_USES: usize = 200;

pub(crate) struct NodeCompiler {
    version: Version,
    uses: usize,
    requests: Sender<String>,
    answers: Receiver<String>,
    complaints: Receiver<String>,
    _process: Running,
}

impl NodeCompiler {
    fn start(node: &Path, module: &Path, version: &Version) -> std::io::Result<Self> {
        let mut command = Command::new(node);
        command
            .args(["--no-warnings", "--eval", DRIVER])
            .arg(module)
            .arg(version.to_string())
            .current_dir(module.parent().unwrap_or(module));
        let mut process = Running::start(&mut command)?;
        let (stdin, stdout) = process.0.stdin.take().zip(process.0.stdout.take()).ok_or(std::io::ErrorKind::BrokenPipe)?;
        let (requests, pending) = mpsc::channel::<String>();
        let (answered, answers) = mpsc::channel();
        std::thread::spawn(move || {
            let (mut stdin, mut lines) = (stdin, BufReader::new(stdout).lines());
            for request in pending {
                stdin.write_all(request.as_bytes()).ok()?;
                answered.send(lines.next()?.ok()?).ok()?;
            }
            Some(())
        });
        let complaints = process::collect(process.0.stderr.take());
        Ok(Self { version: version.clone(), uses: 0, requests, answers, complaints, _process: process })
    }

    fn ask(&mut self, input: &str, deadline: Option<Instant>) -> Result<String, ToolError> {
        let program = format!("solc {}", self.version);
        self.uses += 1;
        // In JSON a line break can only be white space. If the compiler is gone, the missing answer says so.
        let _ = self.requests.send(input.replace(['\n', '\r'], " ") + "\n");
        process::receive(&self.answers, deadline).map_err(|error| match error {
            RecvTimeoutError::Timeout => ToolError::TimedOut { program },
            RecvTimeoutError::Disconnected => match self.complaints.recv_timeout(Duration::from_secs(1)) {
                Ok(complaint) if !complaint.trim().is_empty() => ToolError::failed(&program, process::last_lines(&complaint)),
                _ => ToolError::failed(&program, "it stopped without an answer"),
            },
        })
    }
}

impl Toolchain {
    pub(super) fn compile_on_node(&self, version: &Version, input: &str, deadline: Option<Instant>) -> Result<String, ToolError> {
        let mut compiler = match self.take_idle(version) {
            Some(compiler) => compiler,
            None => {
                let (module, node) = (self.solc_module(version, deadline)?, self.node()?);
                NodeCompiler::start(&node, &module, version).map_err(|error| ToolError::failed("node", error))?
            }
        };
        let output = compiler.ask(input, deadline)?;
        if compiler.uses < MOST_USES {
            let mut idle = self.idle_compilers();
            idle.insert(0, compiler);
            idle.truncate(MOST_IDLE);
        }
        Ok(output)
    }

    fn take_idle(&self, version: &Version) -> Option<NodeCompiler> {
        let mut idle = self.idle_compilers();
        let index = idle.iter().position(|compiler| compiler.version == *version)?;
        Some(idle.remove(index))
    }

    fn idle_compilers(&self) -> MutexGuard<'_, Vec<NodeCompiler>> {
        self.found.idle_compilers.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
