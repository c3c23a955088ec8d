//! Shares threads and time among pieces of work, and contains those that go wrong.

use indenture_report::{Reason, ReasonKind, SubjectResult};
use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::time::{Duration, Instant};

/// Terms and paths are walked by recursion. Only the pages that are touched take memory.
const STACK_BYTES: usize = 256 << 20;

/// Time to wind up after a deadline, well within the second by which a timeout may be overrun.
const GRACE: Duration = Duration::from_millis(700);

pub(crate) fn threads(jobs: Option<NonZeroUsize>) -> usize {
    jobs.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get)
}

/// Does `work(0)` to `work(count - 1)`, starting them in that order, at most `lanes` at once.
///
/// The lanes are plain threads: a rayon thread that waits would steal the next piece and run it on this one's time.
pub(crate) fn in_lanes<T: Send>(count: usize, lanes: usize, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let next = AtomicUsize::new(0);
    let lane = || {
        let turns = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed)).take_while(|&turn| turn < count);
        turns.map(|turn| (turn, work(turn))).collect::<Vec<_>>()
    };
    let mut done = std::thread::scope(|scope| {
        let others: Vec<_> = (1..lanes.min(count)).map(|_| scope.spawn(lane)).collect();
        let mut done = lane();
        done.extend(others.into_iter().flat_map(|other| other.join().unwrap_or_else(|panic| resume_unwind(panic))));
        done
    });
    done.sort_by_key(|&(turn, _)| turn);
    done.into_iter().map(|(_, outcome)| outcome).collect()
}

/// The deadline of the next of `waiting` pieces. What earlier ones left unused is in what remains.
pub(crate) fn fair_share(now: Instant, deadline: Instant, waiting: usize, lanes: usize) -> Instant {
    let rounds = u32::try_from(waiting.div_ceil(lanes)).unwrap_or(u32::MAX);
    now + deadline.saturating_duration_since(now) / rounds.max(1)
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Mishap {
    Fault(String),
    Overran,
}

impl Mishap {
    /// The caller names the input and the subject.
    pub fn during(self, activity: &str) -> SubjectResult {
        match self {
            Self::Fault(message) => SubjectResult { fault: true, ..SubjectResult::failed("", "", message) },
            Self::Overran => {
                let message = format!("time ran out while {activity}; raise --timeout");
                SubjectResult { reasons: vec![Reason { kind: ReasonKind::Timeout, message }], ..SubjectResult::default() }
            }
        }
    }
}

/// Runs `work` on a rayon pool of its own, so that no other work is stolen into it. Work that ignores the deadline is left behind.
pub(crate) fn contained<T: Send + 'static>(
    threads: usize,
    deadline: Option<Instant>,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Mishap> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build();
    let pool = pool.map_err(|error| Mishap::Fault(format!("no thread could be started: {error}")))?;
    let (sender, receiver) = mpsc::channel();
    pool.spawn(move || _ = sender.send(catch_unwind(AssertUnwindSafe(work))));
    let patience = deadline.map_or(Duration::MAX, |deadline| (deadline + GRACE).saturating_duration_since(Instant::now()));
    receiver.recv_timeout(patience).map_err(|_| Mishap::Overran)?.map_err(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or_else(|| panic.downcast_ref::<&str>().copied());
        Mishap::Fault(format!("a fault in Indenture itself: {}", message.unwrap_or("a panic with no message")))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn outcomes_come_back_in_order() {
        assert_eq!(in_lanes(100, 3, |turn| turn), (0..100).collect::<Vec<_>>());
    }

    #[test]
    fn time_is_split_among_the_rounds_that_remain() {
        let now = Instant::now();
        let after = |seconds| now + Duration::from_secs(seconds);
        assert_eq!(fair_share(now, after(90), 5, 2), after(30));
        assert_eq!(fair_share(after(10), after(90), 3, 2), after(50));
        assert_eq!(fair_share(after(50), after(90), 2, 2), after(90));
        assert_eq!(fair_share(after(95), after(90), 1, 2), after(95));
    }

    #[test]
    fn a_panic_is_a_fault_with_its_message() {
        let outcome = contained(2, None, || rayon::join(|| (), || panic!("stack underflow at {}", 7)).0);
        assert_eq!(outcome, Err(Mishap::Fault("a fault in Indenture itself: stack underflow at 7".into())));
    }

    #[test]
    fn work_that_never_ends_is_left_behind() {
        let (_keep_waiting, receiver) = mpsc::channel::<()>();
        assert_eq!(contained(1, Some(Instant::now()), move || receiver.recv()), Err(Mishap::Overran));
    }
}
