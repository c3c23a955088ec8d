//! The form of SDK 3, where a question is a name and a payload, and the answers that both forms share.

use super::answer::unknown_form;
use super::commands::Expect;
use super::{Runner, fail};
use crate::eval::{Failure, Result, is_party};
use crate::ledger::Target;
use crate::lf::PackageId;
use crate::value::Value;
use indenture_term::recurse;

impl Runner<'_, '_> {
    pub fn question_step(&mut self, question: &Value) -> Result<Value> {
        let (name, payload) = (self.text(question, "commandName")?, self.field(question, "payload")?);
        let answer = match name {
            "Submit" => Value::list(
                self.listed(payload, "submissions").map(|submission| self.submit_one(submission)).collect::<Result<Vec<_>>>()?,
            ),
            "Catch" | "TryFailureStatus" => recurse(|| self.catch(name == "Catch", payload))?,
            "FailWithStatus" => return Err(Failure::Status(self.status_from(self.field(payload, "status")?)?).into()),
            "AllocateParty" => {
                let requested = self.text(payload, "requestedName").or_else(|_| self.text(payload, "displayName"))?;
                self.allocate(requested, self.text(payload, "idHint")?, self.program[self.program.main].language.0 == 2)?
            }
            "QueryContractId" => {
                Value::optional(self.by_id(payload)?.map(|found| self.standard("DA.Types:Tuple3", found)).transpose()?)
            }
            "VetPackages" | "UnvetPackages" | "ListVettedPackages" | "ListAllPackages" => self.vetting(name, payload)?,
            _ => self.answer(name, payload)?,
        };
        self.resume(question, answer)
    }

    pub fn answer(&mut self, name: &str, payload: &Value) -> Result<Value> {
        match name {
            "GetTime" => Ok(self.machine.ledger.time.clone()),
            "SetTime" => {
                (self.machine.ledger.time, self.has_set_time) = (self.field(payload, "time")?.clone(), true);
                Ok(Value::Unit)
            }
            "Sleep" => Ok(Value::Unit),
            "Throw" => Err(Failure::Exception(self.field(payload, "exc")?.clone()).into()),
            "ListKnownParties" => {
                let parties = self.machine.ledger.parties.iter().flatten();
                let details = parties.map(|name| {
                    self.record("PartyDetails", &[("party", Value::Party(name.clone())), ("isLocal", Value::Bool(true))])
                });
                Ok(Value::list(details.collect::<Result<Vec<_>>>()?))
            }
            _ if name.starts_with("Query") => self.query(name, payload),
            _ if name.contains("User") => self.manage_users(name, payload),
            _ => unknown_form(name),
        }
    }

    /// With no hint, SDK 3 makes the name unique with a suffix, and SDK 2 with a number only where it has to.
    pub fn allocate(&mut self, requested: &str, hint: &str, has_suffix: bool) -> Result<Value> {
        let known = self.machine.ledger.parties.get_or_insert_default();
        let stem = if requested.is_empty() { "party" } else { requested };
        let candidate = |number: usize| match number {
            _ if has_suffix => format!("{stem}-{}", known.len() + number + 1),
            0 => stem.to_owned(),
            _ => format!("{stem}{number}"),
        };
        let name = if hint.is_empty() {
            (0..).map(candidate).find(|name| !known.contains(&**name)).unwrap_or_default()
        } else {
            hint.into()
        };
        match () {
            () if !is_party(&name) => fail(format!("`{name}` can't be a party's name")),
            () if has_suffix && !hint.is_empty() && !requested.is_empty() && hint != requested => {
                fail(format!("the name `{requested}` differs from the hint `{hint}`"))
            }
            () if !known.insert(name.as_str().into()) => fail(format!("the party `{name}` exists already")),
            () => Ok(Value::Party(name.into())),
        }
    }

    fn catch(&mut self, takes_exceptions: bool, payload: &Value) -> Result<Value> {
        let caught = match self.machine.apply(self.field(payload, "act")?, &[Value::Unit]).and_then(|script| self.run(&script)) {
            Ok(result) => return self.either(Ok(result)),
            Err(failure) => match (&*failure, self.status_of(&failure)) {
                (Failure::Exception(exception), _) if takes_exceptions => exception.clone(),
                (_, Some(status)) if !takes_exceptions => self.status_value(status)?,
                _ => return Err(failure),
            },
        };
        self.culprit = None;
        self.either(Err(caught))
    }

    fn submit_one(&mut self, record: &Value) -> Result<Value> {
        let command = |wrapped: &Value| match wrapped.field(self.program, "command") {
            Some(command) => {
                self.command(command, matches!(wrapped.field(self.program, "explicitPackageId"), Some(Value::Bool(true))))
            }
            None => self.command(wrapped, false),
        };
        let commands = self.listed(record, "sCommands").map(command).collect::<Result<_>>()?;
        let submission = self.submission(record, ["sActAs", "sReadAs", "sDisclosures"], commands)?;
        let expect = match self.constructor(self.field(record, "sErrorBehaviour")?)?.0 {
            "MustSucceed" => Expect::Success,
            "MustFail" => Expect::Failure,
            _ => Expect::Either,
        };
        let outcome = match self.submit(&submission, expect)? {
            Ok(results) => {
                let kinds = submission.commands.iter().flat_map(|command| {
                    let creates = matches!(command.target, Target::New(_)).then_some("CreateResult");
                    creates.into_iter().chain(command.choice.as_ref().map(|_| "ExerciseResult"))
                });
                let results = kinds.zip(results).map(|(kind, result)| self.variant("CommandResult", kind, &[("", result)]));
                let (results, tree) = (Value::list(results.collect::<Result<Vec<_>>>()?), self.tree()?);
                Ok(self.machine.pair(results, tree)?)
            }
            Err(failure) => Err(self.submit_error(&failure)?),
        };
        self.either(outcome)
    }

    fn vetting(&mut self, name: &str, payload: &Value) -> Result<Value> {
        let program = self.program;
        let named = |id: PackageId| [("name", Value::text(&program[id].name)), ("version", Value::text(&program[id].version))];
        if name.starts_with("List") {
            let listed =
                program.package_ids().filter(|id| name == "ListAllPackages" || !self.machine.ledger.unvetted.contains(id));
            return Ok(Value::list(listed.map(|id| self.record("PackageName", &named(id))).collect::<Result<Vec<_>>>()?));
        }
        for package in self.listed(payload, "packages") {
            let wanted = (self.text(package, "name")?, self.text(package, "version")?);
            let found = program.package_ids().find(|&id| (&*program[id].name, &*program[id].version) == wanted);
            let id = found.map_or_else(|| fail(format!("there is no package {}-{}", wanted.0, wanted.1)), Ok)?;
            let unvetted = &mut self.machine.ledger.unvetted;
            _ = if name == "VetPackages" { unvetted.remove(&id) } else { unvetted.insert(id) };
        }
        Ok(Value::Unit)
    }
}
