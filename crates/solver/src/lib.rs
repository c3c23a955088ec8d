//! The solver chain and its Z3 workers.

use std::path::PathBuf;

/// Long-lived Z3 processes, shared by all searches. None starts until it is needed.
pub struct Workers {
    pub program: PathBuf,
}

impl Workers {
    pub fn new(program: PathBuf) -> Self {
        Self { program }
    }
}
