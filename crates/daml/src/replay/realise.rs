//! From a symbolic run and a model to a scenario: the supposed contracts are created first, each by its signatories.

use super::{Scenario, Step};
use crate::eval::Machine;
use crate::ledger::{Command, Target};
use crate::lf::Type;
use crate::symbolic::{Fidelity, Inputs, Path, Place, World};
use crate::value::{ContractId, Value};
use indenture_solver::Model;
use rustc_hash::FxHashMap;

/// A contract that needs no other, for the ids that have to be given though nothing looks behind them.
pub fn filler(machine: &mut Machine) -> Option<Command> {
    let (program, outer) = (machine.program, machine.path.take());
    let mut templates: Vec<_> =
        program.templates().filter(|&id| program[id].template.as_ref().is_some_and(|template| template.key.is_none())).collect();
    templates.sort_by_key(|&id| (program.package_of(id) != program.main, program[id].fields().len()));
    let found = templates.into_iter().find_map(|template| {
        let mut inputs = Inputs::new(Default::default(), Fidelity::Search);
        let unknown = inputs.make(program, &Type::named(template), Place::of_caller("this"))?;
        machine.path = Some(Path::new(inputs, World::Closed).into());
        let payload = machine.ground(&unknown, None).ok().filter(|payload| payload.ids().next().is_none());
        machine.path = None;
        machine.instantiate(ContractId(0), template, payload.clone()?).ok()?;
        Some(Command { data: template, is_exact: true, target: Target::New(payload?), choice: None })
    });
    machine.path = outer;
    found
}

struct Realiser<'r> {
    supposed: FxHashMap<ContractId, Command>,
    numbers: FxHashMap<ContractId, ContractId>,
    filler: Option<&'r Command>,
    commands: Vec<Command>,
}

impl Realiser<'_> {
    /// Creates it after all that it names. An id on a cycle gets a filler, and the replay will tell.
    fn provide(&mut self, id: ContractId) -> ContractId {
        if let Some(&known) = self.numbers.get(&id) {
            return known;
        }
        let Some(command) = self.supposed.remove(&id).or_else(|| self.filler.cloned()) else {
            return ContractId(u32::MAX / 2 - id.0 % 1024);
        };
        let command = command.with_ids(|named| self.provide(named));
        self.commands.push(command);
        *self.numbers.entry(id).or_insert(ContractId(self.commands.len() as u32 - 1))
    }
}

/// Each of the `moves` comes with its time and the ids that it created.
pub fn realise(
    machine: &mut Machine,
    model: &Model,
    moves: &[(Command, Value, Vec<ContractId>)],
    filler: Option<&Command>,
) -> Option<Scenario> {
    let supposed: Vec<_> = machine.path.as_ref()?.supposed.iter().map(|(_, contract)| contract.clone()).collect();
    let mut realiser = Realiser { supposed: FxHashMap::default(), numbers: FxHashMap::default(), filler, commands: Vec::new() };
    for contract in &supposed {
        let target = Target::New(machine.ground(&contract.payload, Some(model)).ok()?);
        realiser.supposed.insert(contract.id, Command { data: contract.template, is_exact: true, target, choice: None });
    }
    let mut known = Vec::new();
    for (command, time, _) in moves {
        known.push((command.map(|value| machine.ground(value, Some(model))).ok()?, machine.ground(time, Some(model)).ok()?));
    }
    let created: Vec<ContractId> = moves.iter().flat_map(|(_, _, created)| created).copied().collect();
    supposed.iter().for_each(|contract| _ = realiser.provide(contract.id));
    known
        .iter()
        .for_each(|(command, _)| _ = command.with_ids(|id| if created.contains(&id) { id } else { realiser.provide(id) }));
    let first = realiser.commands.len() as u32;
    realiser.numbers.extend(created.into_iter().zip((first..).map(ContractId)));

    let start = known.first()?.1.clone();
    let own: Vec<_> = known.into_iter().map(|(command, time)| (command.with_ids(|id| realiser.provide(id)), time)).collect();
    let steps = realiser.commands.into_iter().map(|command| (command, start.clone())).chain(own);
    Some(
        Scenario {
            steps: steps.map(|(command, time)| Step { act_as: Vec::new(), disclosed: Vec::new(), time, command }).collect(),
        }
        .cast(machine),
    )
}
