//! The search for counterexamples among all short runs from the empty ledger.

use super::confirm::advance;
use super::moment::Step;
use super::prover::{Prover, Situation, in_order};
use crate::ledger::{Command, Ledger};
use crate::symbolic::{Assignment, Explorer, Move, Shortfall, World, unknown_time};
use crate::value::Value;
use indenture_term::{Range, Term, U256};
use rustc_hash::FxHashMap;

/// For one depth, at the least effort.
const MOST_RUNS: usize = 20_000;

/// One place in a run, with unknowns of its own for each move.
struct Turn {
    which: Term,
    time: Value,
    commands: Vec<Command>,
}

impl Prover<'_, '_> {
    /// For each of the `open` formulas, the most commands within which it is known to hold, if the empty ledger is.
    pub fn search(&mut self, mut open: Vec<usize>, most: usize) -> Result<FxHashMap<usize, usize>, String> {
        self.set_world(World::Closed);
        let (program, mut depths, mut turns) = (self.machine.program, FxHashMap::default(), Vec::new());
        // Any contract may be needed by a command that matters, so any command may be a step towards it.
        let moves = self.moves();
        for depth in 0..=most {
            let is_whole = self.search_at(&moves, &turns, &mut open)?;
            open.retain(|&index| self.is_unrefuted(index));
            depths.extend(open.iter().filter(|_| is_whole).map(|&index| (index, depth)));
            let Some(path) = self.machine.path.as_deref_mut().filter(|_| is_whole && !open.is_empty()) else { break };
            let Some(commands) = moves.iter().map(|mover| mover.draft(program, &mut path.inputs)).collect() else { break };
            let which = self.terms.variable(Range::up_to(U256::from(moves.len().saturating_sub(1))), U256::ZERO);
            turns.push(Turn { which, time: unknown_time(&mut path.inputs), commands });
        }
        Ok(depths)
    }

    /// Looks at the last step of each run of that length. A formula that it can neither refute nor clear leaves `open`.
    fn search_at(&mut self, moves: &[Move], turns: &[Turn], open: &mut Vec<usize>) -> Result<bool, String> {
        let terms = self.terms;
        let mut explorer = Explorer::new(terms, self.solver, vec![Assignment::default()], MOST_RUNS, self.effort);
        let start = self.machine.path.as_deref_mut().map(|path| unknown_time(&mut path.inputs)).unwrap_or_default();
        let mut doubted = Vec::new();
        while open.iter().any(|&index| self.is_unrefuted(index)) && explorer.begin(self.machine) {
            self.machine.ledger = Ledger::default();
            let (mut entries, mut played, mut failure) = (Vec::new(), Vec::new(), None);
            let time = turns.first().map_or(&start, |turn| &turn.time).clone();
            let mut verdicts = self.judge(Situation {
                entries: &[],
                step: None,
                time: time.clone(),
                monitors: &FxHashMap::default(),
                number: 0,
            })?;
            let (mut given, mut clock) = (verdicts.given, time);
            for (turn, number) in turns.iter().zip(1..) {
                let Some(path) = self.machine.path() else { break };
                let chosen = path.choose(turn.which, moves.len());
                let is_later = in_order(path, &clock, &turn.time);
                (self.machine.ledger.time, clock) = (turn.time.clone(), turn.time.clone());
                let transaction = match moves[chosen].play(self.machine, &turn.commands[chosen]) {
                    Ok(transaction) => transaction,
                    Err(rejected) => {
                        failure = Some(rejected.failure);
                        break;
                    }
                };
                advance(&mut entries, &transaction);
                played.push((
                    turn.commands[chosen].clone(),
                    turn.time.clone(),
                    transaction.created().map(|contract| contract.id).collect(),
                ));
                let step = Some(Step { mover: Some(moves[chosen]), transaction: &transaction });
                verdicts = self.judge(Situation {
                    entries: &entries,
                    step,
                    time: turn.time.clone(),
                    monitors: &verdicts.monitors,
                    number,
                })?;
                given = terms.all([given, verdicts.given, is_later]);
            }
            self.machine.path.as_deref().inspect(|path| explorer.end(path, failure.as_ref()));
            for &index in open.iter().filter(|_| failure.is_none()) {
                let goal = terms.both(given, terms.not(verdicts.judgements[index].holds));
                if self.is_unrefuted(index) && self.refute(&mut explorer, index, goal, &played) != Ok(false) {
                    doubted.push(index);
                }
            }
        }
        self.paths += explorer.runs;
        open.retain(|index| !doubted.contains(index));
        explorer.shortfalls.remove(&Shortfall::Bounds);
        Ok(explorer.is_exhaustive())
    }
}
