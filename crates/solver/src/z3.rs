//! One query to Z3, in one encoding.

use crate::encode::{Script, name};
use crate::worker::{Worker, WorkerError};
use crate::{Encoding, Model, Workers};
use indenture_term::{Op, Term, Terms, U256};
use std::time::Duration;

/// Z3's older arithmetic solver is about 1.5 times as fast on linear queries, and much weaker on the others.
const LINEAR_TACTIC: &str = "(then simplify propagate-values solve-eqs (using-params smt :arith.solver 2))";
const NONLINEAR_TACTIC: &str = "(then simplify propagate-values solve-eqs smt)";
const VECTOR_TACTIC: &str = "qfufbv";

#[derive(Clone, Debug)]
pub enum Reply {
    /// Unchecked: it may rest on made-up hashes, or on what the encoding leaves out.
    Sat(Model),
    Unsat,
    Unknown,
    Failed(String),
}

#[derive(Clone, Copy)]
pub struct Z3<'a> {
    pub workers: &'a Workers,
    /// Z3's own count of steps, which is the same on every machine.
    pub steps: u64,
    /// After this the process is killed.
    pub patience: Duration,
    /// Starts from a blank solver, so that earlier queries can't sway the answer.
    pub repeatable: bool,
}

impl Z3<'_> {
    pub fn check(&self, terms: &Terms, conditions: &[Term], encoding: Encoding) -> Reply {
        self.run(terms, &encoding.script(terms, conditions), encoding)
    }

    pub(crate) fn run(&self, terms: &Terms, script: &Script, encoding: Encoding) -> Reply {
        let attempt = self.workers.take().and_then(|mut worker| {
            let reply = self.converse(&mut worker, terms, script, encoding)?;
            self.workers.give_back(worker);
            Ok(reply)
        });
        match attempt {
            Ok(reply) => reply,
            Err(WorkerError::Overran) => Reply::Unknown,
            Err(WorkerError::Failed(cause)) => Reply::Failed(cause),
        }
    }

    fn converse(&self, worker: &mut Worker, terms: &Terms, script: &Script, encoding: Encoding) -> Result<Reply, WorkerError> {
        let tactic = match encoding {
            Encoding::Vectors => VECTOR_TACTIC,
            Encoding::Integers if script.is_linear => LINEAR_TACTIC,
            Encoding::Integers => NONLINEAR_TACTIC,
        };
        let (blank, steps) = (if self.repeatable { "(reset)" } else { "" }, self.steps.min(u32::MAX.into()));
        let query = format!(
            "{blank}(push)\n{}(set-option :rlimit {steps})(check-sat-using {tactic})(set-option :rlimit 0)\n",
            script.text
        );
        tracing::trace!("{query}");
        let verdict = worker.ask(&query, self.patience)?;
        let names: Vec<String> = script.unknowns.iter().map(|&term| name(term)).collect();
        let ask_values =
            if verdict == "sat\n" && !names.is_empty() { format!("(get-value ({}))", names.join(" ")) } else { String::new() };
        let values = worker.ask(&format!("{ask_values}(pop)\n"), self.patience)?;
        match verdict.trim_end() {
            "sat" => read_model(terms, &script.unknowns, &values).ok_or(WorkerError::Failed(values)),
            "unsat" => Ok(Reply::Unsat),
            "unknown" => Ok(Reply::Unknown),
            other if ["canceled", "resource limit", "memory"].iter().any(|limit| other.contains(limit)) => {
                Err(WorkerError::Overran)
            }
            other => Err(WorkerError::Failed(other.to_owned())),
        }
    }
}

/// `unknowns` come in the order of their terms, so an application's arguments have their values before it does.
fn read_model(terms: &Terms, unknowns: &[Term], reply: &str) -> Option<Reply> {
    let mut values = reply.split(['(', ')', ' ', '\n']).filter(|token| !token.is_empty()).skip(1).step_by(2);
    let mut model = Model::default();
    for &term in unknowns {
        let token = values.next()?;
        let value = token.strip_prefix("#x").map_or_else(|| token.parse(), |hex| U256::from_str_radix(hex, 16)).ok()?;
        let node = terms.node(term);
        if let Op::Apply { function, .. } = node.op {
            let args = node.args.iter().map(|&arg| model.value(terms, arg)).collect();
            model.functions.entry((function, args)).or_insert(value);
        } else if node.op == Op::Var {
            model.variables.insert(term, value);
        }
    }
    Some(Reply::Sat(model))
}

impl Reply {
    pub(crate) fn word(&self) -> &str {
        match self {
            Reply::Sat(_) => "sat",
            Reply::Unsat => "unsat",
            Reply::Unknown => "unknown",
            Reply::Failed(cause) => cause,
        }
    }
}
