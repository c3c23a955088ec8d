//! The form of SDK 2 and before: each question is a constructor, and commands are a free applicative.

use super::Runner;
use super::commands::Expect;
use crate::eval::{Failure, Result};
use crate::lf::{Expr, Name, Operation};
use crate::value::Value;

impl Runner<'_, '_> {
    pub fn classic_step(&mut self, step: &Value) -> Result<Value> {
        let (name, question) = self.constructor(step)?;
        let answer = match name {
            "Submit" | "SubmitMustFail" | "SubmitTree" => return self.classic_submission(name, question),
            "Catch" => return self.classic_catch(question),
            "AllocParty" => self.allocate(self.text(question, "displayName")?, self.text(question, "idHint")?, false)?,
            "Query" => self.answer("QueryACS", question)?,
            "QueryContractId" | "QueryDisclosure" => {
                let found = self.by_id(question)?;
                Value::optional(match found {
                    Some([payload, ..]) if name == "QueryContractId" => Some(payload),
                    found => found.map(|[_, template, blob]| self.machine.pair(template, blob)).transpose()?,
                })
            }
            _ => self.answer(name, question)?,
        };
        self.resume(question, answer)
    }

    fn classic_catch(&mut self, question: &Value) -> Result<Value> {
        let attempt = self.machine.apply(self.field(question, "act")?, &[Value::Unit]).and_then(|free| self.interpret(free));
        let next = match attempt.as_ref().map_err(|failure| &**failure) {
            Ok(outcome) => self.field(outcome, "_1")?.clone(),
            Err(Failure::Exception(exception)) => {
                match self.machine.apply(self.field(question, "handle")?, std::slice::from_ref(exception))? {
                    Value::Some(handler) => Value::clone(&handler),
                    _ => return attempt,
                }
            }
            Err(_) => return attempt,
        };
        self.culprit = None;
        self.resume(question, next)
    }

    /// The commands in order, and the function that takes their results, the last one's first.
    fn unfold(&mut self, commands: &Value) -> Result<(Vec<Value>, Value)> {
        let [first, rest, ..] = Name::TEMPORARIES;
        let cons = self
            .machine
            .evaluate(&Expr::lambda([first, rest], Expr::operate(Operation::Cons, [first, rest].map(Expr::Variable))))?;
        let (mut found, mut next) = (Vec::new(), commands.parts().first().copied().unwrap_or(commands).clone());
        loop {
            let split = match self.constructor(&next)? {
                ("PureA", finish) => return Ok((found, finish.clone())),
                (_, split) => self.machine.apply(split, std::slice::from_ref(&cons))?,
            };
            let Value::Cons(cell) = split else { return super::answer::unknown_form("Ap") };
            found.push(cell.head.clone());
            next = cell.tail.clone();
        }
    }

    fn classic_submission(&mut self, name: &str, question: &Value) -> Result<Value> {
        let (values, finish) = self.unfold(self.field(question, "commands")?)?;
        let commands = values.iter().map(|command| self.command(command, false)).collect::<Result<_>>()?;
        let submission = self.submission(question, ["actAs", "readAs", "disclosures"], commands)?;
        let Ok(mut results) =
            self.submit(&submission, if name == "SubmitMustFail" { Expect::Failure } else { Expect::Success })?
        else {
            return self.resume(question, Value::Unit);
        };
        if name == "SubmitTree" {
            return self.tree().and_then(|tree| self.resume(question, tree));
        }
        let mut arguments = Vec::new();
        for command in values.iter().rev() {
            let (kind, fields) = self.constructor(command)?;
            let result = results.pop().unwrap_or_default();
            results.truncate(results.len().saturating_sub(usize::from(kind == "CreateAndExercise")));
            arguments.push(
                self.machine.apply(self.field(fields, if kind == "Create" { "continueC" } else { "continueE" })?, &[result])?,
            );
        }
        self.machine.apply(&finish, &arguments)
    }
}
