//! Judges a property on a concrete run. Nothing else makes a `violated`.

use super::claims::Specs;
use super::moment::{Entry, Memory, Moment, Step};
use crate::eval::Machine;
use crate::ledger::Transaction;
use crate::replay::{Played, Scenario};
use crate::symbolic::{Fidelity, Inputs, Move, Path, World};
use crate::value::{Numeric, Value};
use indenture_term::Term;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

pub struct Violation {
    /// Up to the step that breaks the property.
    pub scenario: Scenario,
    pub played: Played,
    pub chosen: BTreeMap<String, String>,
    pub state: Vec<String>,
}

/// Brings the entries up to date with a transaction.
pub fn advance(entries: &mut Vec<Entry>, transaction: &Transaction) {
    entries.retain(|entry| entry.is_active);
    for entry in entries.iter_mut() {
        (entry.was_active, entry.is_active) = (true, transaction.archived().all(|archived| archived.id != entry.contract.id));
    }
    entries.extend(transaction.outputs().into_iter().map(|contract| Entry {
        contract: contract.clone(),
        was_active: false,
        is_active: true,
    }));
}

pub fn move_of(transaction: &Transaction) -> Option<Move> {
    let root = transaction.roots.first()?;
    Some(Move { template: root.contract()?.template, choice: root.exercise().map(|exercise| (exercise.owner, exercise.choice)) })
}

/// The ledger starts empty, at the time of the first step.
pub fn confirm(
    machine: &mut Machine,
    specs: &Specs,
    index: usize,
    mut scenario: Scenario,
    chosen: BTreeMap<String, String>,
) -> Option<Violation> {
    let (program, played) = (machine.program, scenario.play(machine));
    let mut memory = Memory::default();
    memory.given.clone_from(&chosen);
    let mut path = Path::new(Inputs::new(Default::default(), Fidelity::Proof), World::Closed);
    let (terms, mut entries, mut monitors) = (path.terms(), Vec::new(), FxHashMap::default());
    let start = scenario.steps.first().map_or(Value::Time(0), |step| step.time.clone());
    let (mut formulas, mut clock) = (None, i64::MIN);
    for (number, transaction) in [None].into_iter().chain(played.transactions.iter().map(Some)).enumerate() {
        transaction.inspect(|transaction| advance(&mut entries, transaction));
        let time = transaction.map_or(start.clone(), |transaction| transaction.time.clone());
        let Value::Time(now) = time else { return None };
        (std::mem::replace(&mut clock, now) <= now).then_some(())?;
        let step = transaction.map(|transaction| Step { mover: move_of(transaction), transaction });
        let (path, is_first) = ((&mut path).into(), number == 0);
        let moment = Moment {
            program,
            terms: terms.clone(),
            path,
            memory: &memory,
            entries: &entries,
            step,
            time,
            monitors: &monitors,
            number,
            is_first,
            is_open: false,
            is_earlier_state: false,
        };
        let verdicts = specs
            .judge(formulas.get_or_insert_with(|| specs.formulas(&moment)), &moment)
            .ok()
            .filter(|verdicts| verdicts.given == Term::TRUE)?;
        let judgement = verdicts.judgements.get(index)?;
        if judgement.holds == Term::FALSE {
            let shown = judgement.witnesses.iter().zip(&judgement.places).filter_map(|((name, number), &places)| {
                let (units, places) = (number.value()?, u8::try_from(places).ok()?);
                Some(format!(
                    "{name} = {}",
                    Numeric::from_big(&units, places)
                        .filter(|_| places > 0)
                        .map_or(units.to_string(), |number| number.to_string())
                ))
            });
            let variables = memory
                .chosen
                .borrow()
                .iter()
                .map(|(key, value)| format!("{key} = {}", crate::value::show(program, value, &())))
                .collect::<Vec<_>>();
            let state = variables.into_iter().chain(shown).collect();
            scenario.steps.truncate(number);
            return Some(Violation { played: scenario.play(machine), scenario, chosen, state });
        }
        monitors = verdicts.monitors;
    }
    None
}
