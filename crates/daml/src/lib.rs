//! Daml: the intermediate form, the DAR reader, the evaluator, the ledger model, the rules and their replay.

mod coverage;
pub mod dar;
pub mod eval;
pub mod ledger;
pub mod lf;
mod meaning;
mod model;
mod policy;
mod prove;
mod remote;
mod replay;
mod rules;
mod scan;
pub mod script;
mod symbolic;
mod test;
pub mod value;

pub use meaning::is_price;
pub use model::DataModel;
pub use policy::Policy;
pub use prove::{prove, recheck};
pub use remote::Remote;
pub use replay::{Claim, Saved, script_project};
pub use rules::rule_pages;
pub use scan::{replay_finding, scan};
pub use test::run_tests;

use eval::Machine;
use indenture_report::Severity;
use lf::{DataId, Program};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

#[derive(Clone, Debug)]
pub struct Settings {
    /// Where the package is, for evidence to point to.
    pub input: String,
    /// Those to scan, or to count in the coverage.
    pub templates: Vec<DataId>,
    /// Empty for all.
    pub rules: Vec<String>,
    pub policy: Policy,
    /// A ledger on which tests are run again.
    pub remote: Option<Remote>,
    pub threshold: Severity,
    pub effort: u32,
    pub depth: usize,
    pub deadline: Option<Instant>,
    pub budget: Option<u64>,
    pub keeps_evidence: bool,
}

impl Default for Settings {
    fn default() -> Self {
        let (input, templates, rules, policy, remote, deadline, budget, keeps_evidence) = Default::default();
        Self {
            input,
            templates,
            rules,
            policy,
            remote,
            threshold: Severity::Medium,
            effort: 1,
            depth: 4,
            deadline,
            budget,
            keeps_evidence,
        }
    }
}

/// Works through the items on the threads of the present pool, each with a machine of its own. The results are in order.
fn per_thread<T: Sync, S, R: Send>(
    program: &Program,
    items: &[T],
    prepare: impl Fn(&mut Machine) -> S + Sync,
    work: impl Fn(&mut Machine, &S, &T) -> R + Sync,
) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let of_threads = rayon::broadcast(|_| {
        let mut machine = Machine::new(program, Default::default());
        let (prepared, turns) = (prepare(&mut machine), std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed)));
        turns.map_while(|turn| Some((turn, work(&mut machine, &prepared, items.get(turn)?)))).collect::<Vec<_>>()
    });
    let mut done: Vec<(usize, R)> = of_threads.into_iter().flatten().collect();
    done.sort_by_key(|&(turn, _)| turn);
    done.into_iter().map(|(_, result)| result).collect()
}
