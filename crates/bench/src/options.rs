//! The options that several benchmarks share.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use regex::Regex;

use crate::scanner::Scanner;

#[derive(clap::Args)]
pub struct Sampling {
    /// The corpus's root.
    pub corpus: PathBuf,
    /// Take every Kth contract.
    #[arg(long, value_name = "K", default_value = "1")]
    pub every: NonZeroUsize,
    #[command(flatten)]
    pub scanner: Scanner,
}

#[derive(clap::Args)]
pub struct Picking {
    /// The corpus's root.
    pub corpus: PathBuf,
    /// Take the tasks whose names match.
    #[arg(long, value_name = "REGEX")]
    only: Option<Regex>,
    #[command(flatten)]
    pub scanner: Scanner,
}

impl Picking {
    pub fn takes(&self, task: &str) -> bool {
        self.only.as_ref().is_none_or(|only| only.is_match(task))
    }
}
