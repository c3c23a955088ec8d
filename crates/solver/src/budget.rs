//! Limits on time and on work.

use std::cell::Cell;
use std::time::{Duration, Instant};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exhausted {
    Time,
    Work,
}

/// A unit of work is about one machine instruction, or one term handled. Counting it doesn't depend on the clock.
#[derive(Clone, Debug, Default)]
pub struct Budget {
    deadline: Option<Instant>,
    limit: Option<u64>,
    spent: Cell<u64>,
}

impl Budget {
    pub fn new(deadline: Option<Instant>, limit: Option<u64>) -> Self {
        Self { deadline, limit, spent: Cell::new(0) }
    }

    /// One of `parts` equal parts of the work that is left, with the same deadline.
    pub fn part(&self, parts: usize) -> Self {
        Self::new(self.deadline, self.limit.map(|limit| limit.saturating_sub(self.spent()) / parts.max(1) as u64))
    }

    /// One of `parts` equal parts of both the work and the time that are left.
    pub fn turn(&self, parts: usize) -> Self {
        let deadline = self.time_left().map(|left| Instant::now() + left / parts.max(1) as u32);
        Self { deadline, ..self.part(parts) }
    }

    /// The same, with no more work than this.
    pub fn at_most(self, work: u64) -> Self {
        Self { limit: Some(self.limit.map_or(work, |limit| limit.min(work))), ..self }
    }

    pub fn work_left(&self) -> u64 {
        self.limit.map_or(u64::MAX, |limit| limit.saturating_sub(self.spent()))
    }

    pub fn spend(&self, work: u64) {
        self.spent.set(self.spent().saturating_add(work));
    }

    pub fn spent(&self) -> u64 {
        self.spent.get()
    }

    pub fn time_left(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    pub fn check(&self) -> Result<(), Exhausted> {
        if self.limit.is_some_and(|limit| self.spent() >= limit) {
            Err(Exhausted::Work)
        } else if self.time_left().is_some_and(|left| left.is_zero()) {
            Err(Exhausted::Time)
        } else {
            Ok(())
        }
    }
}
