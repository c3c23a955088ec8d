//! Standard output for results; standard error for progress and logs.

use anstream::{AutoStream, ColorChoice};
use indenture::report::printable;
use indenture::{Error, Progress};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::time::Duration;
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

/// Whether results go to a terminal that wants colour.
pub fn has_colour(file: Option<&Path>) -> bool {
    file.is_none() && AutoStream::choice(&io::stdout()) != ColorChoice::Never
}

/// A reader that has seen enough and closed the pipe is no error.
pub fn deliver(text: &str, file: Option<&Path>) -> Result<(), Error> {
    match file {
        Some(file) => std::fs::write(file, text).map_err(Error::in_file(file)),
        None => match anstream::stdout().write_all(text.as_bytes()) {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(Error::Usage(format!("standard output: {error}"))),
            _ => Ok(()),
        },
    }
}

/// Writes to standard error. If that is closed, there is nobody to tell.
pub fn tell(text: &str) {
    for line in text.lines() {
        _ = writeln!(io::stderr(), "{}", printable(line));
    }
}

/// A progress bar, which shows only on a terminal, and the logs that pass above it.
#[derive(Clone)]
pub struct Status(ProgressBar);

impl Status {
    pub fn start(verbosity: u8) -> Self {
        let style = ProgressStyle::with_template("{spinner} {elapsed:>3} [{bar:24}] {pos}/{len} {wide_msg}");
        let style = style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> ");
        let status = Self(ProgressBar::new(0).with_style(style).with_finish(ProgressFinish::AndClear));
        if !status.0.is_hidden() {
            status.0.enable_steady_tick(Duration::from_millis(100));
        }
        // At the quietest level, the logs say what is being installed and what was passed over.
        let level = [Level::INFO, Level::DEBUG].get(usize::from(verbosity)).copied().unwrap_or(Level::TRACE);
        let writer = status.clone();
        let logs = tracing_subscriber::fmt::layer().with_writer(move || writer.clone()).log_internal_errors(false);
        let logs = match verbosity {
            0 => logs.without_time().with_target(false).with_level(false).boxed(),
            _ => logs.with_timer(tracing_subscriber::fmt::time::uptime()).boxed(),
        };
        tracing_subscriber::registry().with(logs.with_filter(Targets::new().with_target("indenture", level))).init();
        status
    }

    /// An input counts as one step until its subjects are known.
    pub fn show(&self, progress: Progress) {
        match progress {
            Progress::Found { inputs } => self.0.set_length(inputs as u64),
            Progress::Loading { input } => self.0.set_message(printable(&format!("reading {input}"))),
            Progress::Loaded { subjects } => {
                self.0.inc_length(subjects as u64);
                self.0.inc(1);
            }
            Progress::Scanning { subject } => self.0.set_message(printable(&format!("checking {subject}"))),
            Progress::Scanned(_) => self.0.inc(1),
        }
    }

    pub fn finish(&self) {
        self.0.finish_and_clear();
    }
}

impl Write for Status {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.suspend(|| io::stderr().write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stderr().flush()
    }
}
