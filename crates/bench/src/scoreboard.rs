//! Answers against their labels.

use indenture_report::Verdict;

use crate::answer::Answer;
use crate::table::{print_table, row, seconds};

pub struct Task {
    /// `GROUP/...`.
    pub name: String,
    /// By its label.
    pub holds: bool,
    pub answer: Answer,
    /// Tasks that share a process share its time evenly.
    pub cpu_seconds: f64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    Right,
    Undecided,
    FalseViolation,
    FalseProof,
}

impl Task {
    pub fn mark(&self) -> Mark {
        match (self.answer.verdict, self.holds) {
            (Verdict::Proved, true) | (Verdict::Violated, false) => Mark::Right,
            (Verdict::Proved, false) => Mark::FalseProof,
            (Verdict::Violated, true) => Mark::FalseViolation,
            (Verdict::Bounded | Verdict::Unknown, _) => Mark::Undecided,
        }
    }

    fn group(&self) -> &str {
        self.name.split_once('/').map_or(&self.name, |(group, _)| group)
    }
}

/// The tasks of a group stand together.
pub fn print(tasks: &[Task]) -> anyhow::Result<()> {
    anyhow::ensure!(!tasks.is_empty(), "the corpus holds no task, or --only matches none");
    let groups = tasks.chunk_by(|a, b| a.group() == b.group()).map(|group| totals(group[0].group(), group));
    print_table(
        [
            "Group",
            "Tasks",
            "Right",
            "Of them vacuous",
            "Undecided",
            "False violations",
            "False proofs",
            "CPU",
            "CPU of the right",
        ],
        groups.chain([totals("**All**", tasks)]),
    );
    let misses = tasks.iter().filter(|task| task.mark() != Mark::Right).map(|task| {
        let answer = match task.mark() {
            Mark::FalseProof => "**false proof**",
            Mark::FalseViolation => "**false violation**",
            _ if task.answer.verdict == Verdict::Bounded => "bounded",
            _ => "unknown",
        };
        let label = if task.holds { "holds" } else { "fails" };
        row![task.name, label, answer, seconds(task.cpu_seconds), task.answer.reason.replace('\n', " ")]
    });
    print_table(["Not right", "Label", "Answer", "CPU", "Reason"], misses);
    Ok(())
}

fn totals(name: &str, tasks: &[Task]) -> [String; 9] {
    let marked = |mark| tasks.iter().filter(move |task| task.mark() == mark);
    let add_time = |total, task: &Task| total + task.cpu_seconds;
    row![
        name,
        tasks.len(),
        marked(Mark::Right).count(),
        marked(Mark::Right).filter(|task| task.answer.is_vacuous).count(),
        marked(Mark::Undecided).count(),
        marked(Mark::FalseViolation).count(),
        marked(Mark::FalseProof).count(),
        seconds(tasks.iter().fold(0.0, add_time)),
        seconds(marked(Mark::Right).fold(0.0, add_time)),
    ]
}
