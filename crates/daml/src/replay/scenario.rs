//! A sequence of submissions with known values.

use crate::eval::Machine;
use crate::ledger::{Command, Rejected, Submission, Target, Transaction, includes};
use crate::value::{ContractId, Value};

/// A contract id in it counts the contracts that the steps before have created, from 0.
#[derive(Clone, Debug, Default)]
pub struct Scenario {
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug)]
pub struct Step {
    /// Empty for whoever it takes.
    pub act_as: Vec<Value>,
    pub disclosed: Vec<ContractId>,
    pub time: Value,
    pub command: Command,
}

#[derive(Default)]
pub struct Played {
    pub transactions: Vec<Transaction>,
    /// The step after those, if it was refused.
    pub rejected: Option<Rejected>,
    /// The ledger's id for each of the scenario's.
    pub ids: Vec<ContractId>,
}

impl Command {
    /// The same with each value in it changed.
    pub fn map<E>(&self, mut change: impl FnMut(&Value) -> Result<Value, E>) -> Result<Command, E> {
        let target = match &self.target {
            Target::New(payload) => Target::New(change(payload)?),
            Target::Id(id) => Target::Id(change(id)?),
            Target::Key(key) => Target::Key(change(key)?),
        };
        let choice =
            self.choice.as_ref().map(|(name, argument)| change(argument).map(|argument| (*name, argument))).transpose()?;
        Ok(Command { target, choice, ..*self })
    }

    pub fn with_ids(&self, mut id: impl FnMut(ContractId) -> ContractId) -> Command {
        let Ok(command) = self.map(|value| Ok::<_, std::convert::Infallible>(value.with_ids(&mut id)));
        command
    }
}

impl Played {
    fn ledger_id(&self, id: ContractId) -> ContractId {
        self.ids.get(id.0 as usize).copied().unwrap_or(ContractId(u32::MAX - id.0.min(u32::MAX / 2)))
    }

    pub fn number(&self, id: ContractId) -> Option<ContractId> {
        self.ids.iter().position(|&known| known == id).map(|number| ContractId(number as u32))
    }

    /// The refused one too.
    pub fn attempts(&self) -> impl Iterator<Item = &Transaction> {
        self.transactions.iter().chain(self.rejected.iter().map(|rejected| &rejected.attempt))
    }
}

impl Scenario {
    /// On a fresh ledger, with no symbols. It leaves the machine as it was.
    pub fn play(&self, machine: &mut Machine) -> Played {
        let (path, ledger) = (machine.path.take(), std::mem::take(&mut machine.ledger));
        let mut played = Played::default();
        for step in &self.steps {
            (machine.ledger.time, machine.span) = (step.time.clone(), None);
            let submission = Submission {
                act_as: (!step.act_as.is_empty()).then(|| step.act_as.clone()),
                disclosed: step.disclosed.iter().map(|&id| played.ledger_id(id)).collect(),
                commands: vec![step.command.with_ids(|id| played.ledger_id(id))],
                ..Submission::default()
            };
            match machine.submit(&submission) {
                Ok((transaction, _)) => {
                    played.ids.extend(transaction.created().map(|contract| contract.id));
                    played.transactions.push(transaction);
                }
                Err(rejected) => {
                    played.rejected = Some(*rejected);
                    break;
                }
            }
        }
        (machine.path, machine.ledger) = (path, ledger);
        played
    }

    /// Says who submits each step, and which contracts they have to be shown.
    pub fn cast(mut self, machine: &mut Machine) -> Scenario {
        let played = self.play(machine);
        let mut previous = Vec::new();
        for (step, transaction) in self.steps.iter_mut().zip(played.attempts()) {
            // A choice whose controllers can't even be worked out is tried by those who acted last.
            for party in if transaction.act_as.is_empty() { &previous } else { &transaction.act_as } {
                if !includes(&step.act_as, party) {
                    step.act_as.push(party.clone());
                }
            }
            let looked_up = transaction
                .nodes()
                .flat_map(|node| if let crate::ledger::Event::Lookup { found, .. } = &node.event { &found[..] } else { &[] });
            let used: Vec<ContractId> =
                transaction.inputs().into_iter().map(|(contract, _)| contract.id).chain(looked_up.copied()).collect();
            let earlier =
                played.transactions.iter().take_while(|other| !std::ptr::eq(*other, transaction)).flat_map(Transaction::created);
            let hidden = earlier.filter(|contract| {
                used.contains(&contract.id) && !contract.stakeholders().any(|party| includes(&step.act_as, party))
            });
            step.disclosed = hidden.filter_map(|contract| played.number(contract.id)).collect();
            previous.clone_from(&step.act_as);
        }
        self
    }
}
