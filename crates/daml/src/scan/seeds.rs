//! The choices that the project's scripts exercise, with the contracts that they meet, as places for a search to start.

use crate::eval::Machine;
use crate::ledger::{Command, Node, Target, Transaction};
use crate::lf::{DataId, Program, Type, ValueId};
use crate::script::run_script;
use crate::symbolic::{Assignment, Inputs, Move, Seeder};
use crate::value::{ContractId, Value, from_json, to_json};
use rustc_hash::FxHashMap;
use serde_json::Value as Json;
use std::sync::Arc;

const SEEDS_PER_CHOICE: usize = 3;

/// As JSON, since values stay on their thread.
pub struct Seed {
    id: ContractId,
    argument: Json,
    time: Json,
    contracts: Arc<FxHashMap<ContractId, (DataId, Json)>>,
    /// Tells runs that do different things apart.
    outline: Vec<Option<DataId>>,
}

#[derive(Default)]
pub struct Seeds(FxHashMap<Move, Vec<Seed>>);

impl Seeds {
    pub fn of_script(machine: &mut Machine, script: ValueId) -> Self {
        let mut seeds = Self::default();
        run_script(machine, script).transactions.iter().for_each(|transaction| seeds.note(machine.program, transaction));
        seeds
    }

    fn note(&mut self, program: &Program, transaction: &Transaction) {
        let contracts = std::cell::LazyCell::new(|| {
            let used = transaction.nodes().filter_map(Node::contract);
            Arc::new(used.map(|contract| (contract.id, (contract.template, to_json(program, &contract.payload)))).collect())
        });
        for exercise in transaction.effective().filter_map(Node::exercise) {
            let mover = Move { template: exercise.contract.template, choice: Some((exercise.owner, exercise.choice)) };
            let outline = exercise.children.iter().map(|child| child.contract().map(|contract| contract.template)).collect();
            if self.wants(mover, &outline) {
                let (argument, time) = (to_json(program, &exercise.argument), to_json(program, &transaction.time));
                self.0.entry(mover).or_default().push(Seed {
                    id: exercise.contract.id,
                    argument,
                    time,
                    contracts: Arc::clone(&contracts),
                    outline,
                });
            }
        }
    }

    fn wants(&self, mover: Move, outline: &Vec<Option<DataId>>) -> bool {
        self.0.get(&mover).is_none_or(|known| known.len() < SEEDS_PER_CHOICE && known.iter().all(|seed| seed.outline != *outline))
    }

    pub fn merged(mut self, other: Self) -> Self {
        for (mover, seed) in other.0.into_iter().flat_map(|(mover, seeds)| seeds.into_iter().map(move |seed| (mover, seed))) {
            if self.wants(mover, &seed.outline) {
                self.0.entry(mover).or_default().push(seed);
            }
        }
        self
    }

    /// The preferred values come first, and so are run last.
    pub fn starts(&self, program: &Program, inputs: &mut Inputs, mover: Move, command: &Command, now: &Value) -> Vec<Assignment> {
        let assignment = |seed: &Seed| {
            let (Target::Id(id), Some((_, argument))) = (&command.target, &command.choice) else { return None };
            let contract = |id| {
                seed.contracts
                    .get(&id)
                    .and_then(|(template, json)| Some((*template, from_json(program, json, &Type::named(*template))?)))
            };
            let mut seeder = Seeder { program, inputs, contract: &contract, assignment: Assignment::default() };
            seeder.seed(id, &Value::Contract(seed.id));
            seeder.seed(argument, &from_json(program, &seed.argument, &mover.definition(program)?.argument)?);
            seeder.seed(now, &Value::Time(seed.time["time"].as_i64()?));
            Some(seeder.assignment)
        };
        [Assignment::default()].into_iter().chain(self.0.get(&mover).into_iter().flatten().filter_map(assignment)).collect()
    }
}
