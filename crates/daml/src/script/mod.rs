//! Runs Daml Script. A script is a free monad of questions, whose compiled form depends on the SDK.

mod answer;
mod classic;
mod commands;
mod errors;
mod queries;
mod questions;
mod users;

use crate::eval::{Failure, Machine, Result};
use crate::ledger::{Ledger, Rejected, Submission, Transaction};
use crate::lf::{DataId, PackageId, Program, SpanId, ValueId};
use crate::value::Value;

/// The top-level scripts that take no argument.
pub fn scripts(program: &Program, package: PackageId) -> Vec<ValueId> {
    let is_script = |&id: &ValueId| {
        let definition = &program[id];
        program[definition.module].package == package
            && !program[definition.name].contains('$')
            && script_type(program, id).is_some()
    };
    let mut scripts: Vec<ValueId> = program.value_ids().filter(is_script).collect();
    scripts.sort_by_cached_key(|&id| script_name(program, id));
    scripts
}

fn script_type(program: &Program, id: ValueId) -> Option<DataId> {
    let data = program[id].signature.as_ref()?.data()?;
    (program.short(data) == "Script" && program.qualified(data).starts_with("Daml.Script")).then_some(data)
}

/// `Module:script`.
pub fn script_name(program: &Program, id: ValueId) -> String {
    format!("{}:{}", &program[program[program[id].module].name], &program[program[id].name])
}

pub struct Performance {
    /// Those that were committed.
    pub transactions: Vec<Transaction>,
    /// All of them, each with whether it was.
    pub submissions: Vec<(Submission, bool)>,
    pub has_set_time: bool,
    pub failure: Option<Failure>,
    /// The submission that the script ended at, if it was one: refused, or accepted though it had to fail.
    pub culprit: Option<Rejected>,
    /// Where the script was.
    pub span: Option<SpanId>,
}

struct Runner<'m, 'p> {
    machine: &'m mut Machine<'p>,
    program: &'p Program,
    /// The script library.
    library: PackageId,
    users: users::Users,
    tree_types: Option<commands::TreeTypes>,
    transactions: Vec<Transaction>,
    submissions: Vec<(Submission, bool)>,
    has_set_time: bool,
    culprit: Option<Rejected>,
}

/// On a fresh ledger, which the machine keeps afterwards.
pub fn run_script(machine: &mut Machine, script: ValueId) -> Performance {
    let program = machine.program;
    machine.ledger = Ledger::with_allocation();
    machine.span = program[script].span;
    let library = script_type(program, script).map(|data| program.package_of(data)).unwrap_or_default();
    let mut runner = Runner {
        machine,
        program,
        library,
        users: Default::default(),
        tree_types: None,
        transactions: Vec::new(),
        submissions: Vec::new(),
        has_set_time: false,
        culprit: None,
    };
    let failure = runner.machine.global(script).and_then(|script| runner.run(&script)).err().map(|failure| *failure);
    Performance {
        transactions: runner.transactions,
        submissions: runner.submissions,
        has_set_time: runner.has_set_time,
        culprit: runner.culprit.filter(|_| failure.is_some()),
        failure,
        span: runner.machine.span,
    }
}

impl Runner<'_, '_> {
    fn run(&mut self, script: &Value) -> Result<Value> {
        let free = self.machine.apply(self.field(script, "runScript")?, &[Value::Unit])?;
        let outcome = self.interpret(free)?;
        self.field(&outcome, "_1").cloned()
    }

    fn interpret(&mut self, mut free: Value) -> Result<Value> {
        loop {
            free = match self.constructor(&free)? {
                ("Pure", result) => return Ok(result.clone()),
                (_, step @ Value::Variant(..)) => self.classic_step(step)?,
                (_, step) => self.question_step(step.parts().first().copied().unwrap_or(step))?,
            };
        }
    }

    /// Goes on from where a question was asked.
    fn resume(&mut self, question: &Value, answer: Value) -> Result<Value> {
        self.machine.apply(self.field(question, "continue")?, &[answer])
    }
}

fn fail<T>(message: String) -> Result<T> {
    Err(Failure::Error(message).into())
}
