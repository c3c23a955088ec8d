//! Invariants proposed by Spacer, Z3's engine for Horn clauses.

mod definitions;
mod division;
mod expression;

use crate::Solver;
use crate::chain::WORK_PER_TERM;
use crate::encode::clauses;
use crate::worker::WorkerError;
use expression::Expression;
use indenture_term::Term;
use std::time::Instant;

/// Inlined or sliced relations come back defined by quantifiers. The search keeps its defaults: on the systems in the
/// tests, global guidance and other generalisers gain nothing, and the newer arithmetic solver is slower and solves fewer.
const OPTIONS: &str = "(set-option :fp.engine spacer)
(set-option :fp.xform.slice false)
(set-option :fp.xform.inline_linear false)
(set-option :fp.xform.inline_eager false)
";
/// Spacer takes about four million of Z3's steps in a second.
const WORK_PER_STEP: u64 = 2;
/// Z3's limit on steps has 32 bits.
const MOST_WORK: u64 = WORK_PER_STEP * u32::MAX as u64;
/// Starting a process and setting Spacer up.
const WORK_TO_START: u64 = 120_000;

#[derive(Clone, Debug, PartialEq)]
pub struct Application {
    pub relation: usize,
    pub arguments: Vec<Term>,
}

/// The body and the conditions together imply the head, whatever the values of the variables.
#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    pub body: Vec<Application>,
    pub conditions: Vec<Term>,
    /// `None` is false.
    pub head: Option<Application>,
}

impl Solver<'_> {
    /// For each relation, a condition on its `parameters` that should make all the rules valid. It is only a proposal:
    /// what can't be read of Spacer's answer is left out, so the caller must check it.
    ///
    /// A relation's parameters are distinct variables or applications. `None` says nothing about the rules.
    pub fn invariants(&self, parameters: &[Vec<Term>], rules: &[Rule], work: u64) -> Option<Vec<Term>> {
        self.budget.check().ok()?;
        let work = work.min(self.budget.work_left()).min(MOST_WORK);
        let steps = work.div_ceil(WORK_PER_STEP);
        let fits = |used: &Application| parameters.get(used.relation).map(Vec::len) == Some(used.arguments.len());
        // To Z3, a limit of zero is no limit.
        if steps == 0 || !rules.iter().flat_map(|rule| rule.body.iter().chain(&rule.head)).all(fits) {
            return None;
        }
        let started = Instant::now();
        let (text, size) = clauses(self.terms, parameters, rules);
        let reply = self.ask_spacer(&text, steps, work);
        let (verdict, rest) = reply.as_deref().and_then(|reply| reply.split_once('\n')).unwrap_or(("no answer", ""));
        let answers = if matches!(verdict, "sat" | "unsat") { Expression::parse_all(rest) } else { None }.unwrap_or_default();
        let searched = answers.first().and_then(steps_taken).map_or(work, |taken| taken.saturating_mul(WORK_PER_STEP).min(work));
        self.charge_query(searched.saturating_add(WORK_TO_START + WORK_PER_TERM * size as u64), started);
        tracing::debug!("Spacer on {size} terms: {verdict} in {:.1?}", started.elapsed());
        definitions::read(self.terms, parameters, answers.get(1).filter(|_| verdict == "sat")?)
    }

    /// The process serves this query alone, so neither its logic nor its options can reach another.
    fn ask_spacer(&self, clauses: &str, steps: u64, work: u64) -> Option<String> {
        let query = format!(
            "(set-logic HORN)\n{OPTIONS}{clauses}(set-option :rlimit {steps})(check-sat)(set-option :rlimit 0)\
             (get-info :rlimit)(get-model)\n"
        );
        tracing::trace!("{query}");
        match self.workers.start().and_then(|mut worker| worker.ask(&query, self.patience(work))) {
            Ok(reply) => Some(reply),
            Err(WorkerError::Overran) => None,
            Err(WorkerError::Failed(cause)) => {
                tracing::debug!("Spacer failed: {cause}");
                None
            }
        }
    }
}

fn steps_taken(info: &Expression) -> Option<u64> {
    let [Expression::Atom(":rlimit"), Expression::Atom(count)] = info.list()? else { return None };
    count.parse().ok()
}
