//! Submissions, which commit whole or not at all.

use super::{Open, Transaction, includes};
use crate::eval::{Failure, Machine, Refusal, Result};
use crate::lf::{DataId, Name, PackageId, SpanId, Type};
use crate::value::{ContractId, Value};

#[derive(Clone, Debug, Default)]
pub struct Submission {
    /// `None` stands for whoever it takes, shown every contract.
    pub act_as: Option<Vec<Value>>,
    pub read_as: Vec<Value>,
    pub disclosed: Vec<ContractId>,
    /// Versions to use in place of the newest.
    pub preferred: Vec<PackageId>,
    pub commands: Vec<Command>,
}

#[derive(Clone, Debug)]
pub struct Command {
    /// The template or the interface.
    pub data: DataId,
    /// It means this version of the package, and not the preferred one.
    pub is_exact: bool,
    pub target: Target,
    /// The choice to exercise on the target, and its argument.
    pub choice: Option<(Name, Value)>,
}

#[derive(Clone, Debug)]
pub enum Target {
    /// A contract to create with this payload.
    New(Value),
    Id(Value),
    Key(Value),
}

#[derive(Clone, Debug)]
pub struct Rejected {
    pub failure: Failure,
    pub span: Option<SpanId>,
    /// As far as it got.
    pub attempt: Transaction,
}

impl Machine<'_> {
    /// Also returns the result of each root.
    pub fn submit(&mut self, submission: &Submission) -> std::result::Result<(Transaction, Vec<Value>), Box<Rejected>> {
        let Submission { act_as, read_as, disclosed, preferred, .. } = submission.clone();
        let readers = act_as.as_ref().map(|act_as| [&act_as[..], &read_as].concat());
        let first_own = self.ledger.contracts.len() as u32;
        self.ledger.open = Some(Open { readers, disclosed, preferred, authority: act_as.clone(), first_own, ..Open::default() });
        let (savepoint, results) = (self.ledger.savepoint(), self.run_commands(submission));
        let roots = std::mem::take(&mut self.ledger.open().nodes);
        let needed = || {
            let of_root = |root: &super::Node| {
                root.exercise().map(|root| root.actors.clone()).or(root.contract().map(|new| new.signatories.clone()))
            };
            roots.iter().filter_map(of_root).flatten().collect()
        };
        let transaction = Transaction { act_as: act_as.unwrap_or_else(needed), read_as, time: self.ledger.time.clone(), roots };
        let outcome = match results.and_then(|results| self.check_parties(&transaction).map(|()| results)) {
            Ok(results) => {
                self.divulge(&transaction);
                Ok((transaction, results))
            }
            Err(failure) => {
                self.ledger.restore(savepoint);
                Err(Rejected { failure: *failure, span: self.span, attempt: transaction }.into())
            }
        };
        self.ledger.open = None;
        outcome
    }

    fn run_commands(&mut self, submission: &Submission) -> Result<Vec<Value>> {
        if let Some(&stale) = submission.disclosed.iter().find(|&&id| !self.ledger.is_active(id)) {
            return Err(Refusal::NotActive(stale).into());
        }
        let mut results = Vec::new();
        for command in &submission.commands {
            self.run_command(command, &mut results)?;
        }
        Ok(results)
    }

    fn run_command(&mut self, command: &Command, results: &mut Vec<Value>) -> Result<()> {
        let data = if command.is_exact { self.vetted(command.data)? } else { self.preferred(command.data)? };
        let id = match &command.target {
            Target::New(payload) => {
                let payload = self.upgraded_to(payload, command.data, data, |data| Some(Type::named(data)))?;
                self.create(data, payload).map(Value::Contract).inspect(|id| results.push(id.clone()))?
            }
            Target::Id(id) => id.clone(),
            Target::Key(key) => {
                let key = self.upgraded_to(key, command.data, data, |data| {
                    Some(self.program[data].template.as_ref()?.key.as_ref()?.of_type.clone())
                })?;
                Value::Contract(self.by_key(data, &key)?)
            }
        };
        let Some((name, argument)) = &command.choice else { return Ok(()) };
        let choice = |data: DataId| self.program[data].choice(*name);
        let argument = self.upgraded_to(argument, command.data, data, |data| Some(choice(data)?.argument.clone()))?;
        let result = self.exercise(data, *name, &id, argument, None)?;
        results
            .push(self.upgraded_to(&result, data, command.data, |data| Some(self.program[data].choice(*name)?.result.clone()))?);
        Ok(())
    }

    fn check_parties(&self, transaction: &Transaction) -> Result<()> {
        let Some(known) = &self.ledger.parties else { return Ok(()) };
        let informees = transaction.nodes().flat_map(|node| {
            let of_exercise = node.exercise().into_iter().flat_map(super::Exercise::informees);
            of_exercise.chain(node.contract().into_iter().flat_map(|contract| contract.stakeholders()))
        });
        let mut parties = transaction.act_as.iter().chain(&transaction.read_as).chain(informees).filter_map(Value::as_str);
        parties
            .find(|party| !known.contains(*party))
            .map_or(Ok(()), |party| Err(Refusal::Other(format!("the party {party} isn't allocated")).into()))
    }

    fn divulge(&mut self, transaction: &Transaction) {
        if self.path.is_none() && self.program[self.program.main].language.has_divulgence() {
            for sighting in transaction.sightings() {
                let witnesses = self.ledger.witnesses.entry(sighting.contract.id).or_default();
                if !includes(&*witnesses, sighting.party) {
                    witnesses.push(sighting.party.clone());
                }
            }
        }
    }
}
