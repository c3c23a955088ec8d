//! A trace as people read it.

use crate::{TraceStep, printable};

/// Numbered transactions, each with the calls made back into the subject beneath it.
pub fn trace_lines(trace: &[TraceStep]) -> Vec<String> {
    let number_width = trace.len().to_string().len();
    let actor_width = flatten(trace).iter().map(|(_, step)| actor(step).chars().count()).max().unwrap_or(0);
    let mut lines = Vec::new();
    for (number, transaction) in (1..).zip(trace) {
        for (depth, step) in flatten(std::slice::from_ref(transaction)) {
            let lead = match depth {
                0 => format!("{number:>number_width$}."),
                _ => format!("{}└", " ".repeat(number_width + 2 * depth)),
            };
            lines.push(printable(&format!("{lead} {:actor_width$}  {}", actor(step), call(step))));
        }
    }
    lines
}

/// Every step in the order in which it starts, with how deep it is nested.
pub(super) fn flatten(trace: &[TraceStep]) -> Vec<(usize, &TraceStep)> {
    let mut pending: Vec<_> = trace.iter().rev().map(|step| (0, step)).collect();
    let mut steps = Vec::new();
    while let Some((depth, step)) = pending.pop() {
        pending.extend(step.nested.iter().rev().map(|nested| (depth + 1, nested)));
        steps.push((depth, step));
    }
    steps
}

pub(super) fn actor(step: &TraceStep) -> &str {
    if step.role.is_empty() { &step.actor } else { &step.role }
}

pub(super) fn call(step: &TraceStep) -> String {
    let target = step.target.as_ref().map(|target| format!("{target}.")).unwrap_or_default();
    let amount = step.amount.as_ref().map(|amount| format!("{{{amount}}}")).unwrap_or_default();
    let notes = if step.notes.is_empty() { String::new() } else { format!("  [{}]", step.notes.join("; ")) };
    format!("{target}{}{amount}({}){notes}", step.call, step.arguments.join(", "))
}
