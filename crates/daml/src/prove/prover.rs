//! What the induction and the bounded search share: the unknowns, the formulas, and the replay of candidates.

use super::claims::{Formula, Specs, Verdicts};
use super::confirm::{Violation, confirm};
use super::moment::{Entry, Memory, Moment, Step};
use crate::eval::Machine;
use crate::ledger::Command;
use crate::replay::{Scenario, realise};
use crate::symbolic::{Explorer, Move, Path, Shortfall, World};
use crate::value::{ContractId, Value, to_json};
use indenture_solver::Solver;
use indenture_term::{Term, Terms};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// For one property.
const MOST_REPLAYS: usize = 24;

pub struct Prover<'s, 'p> {
    pub machine: &'s mut Machine<'p>,
    pub terms: &'s Rc<Terms>,
    pub solver: &'s Solver<'s>,
    pub specs: &'s Specs<'s>,
    pub formulas: Vec<Formula<'s>>,
    pub memory: Memory,
    pub effort: u32,
    pub filler: Option<Command>,
    /// By formula.
    pub violations: FxHashMap<usize, Violation>,
    pub replays: FxHashMap<usize, usize>,
    pub paths: u64,
}

/// Where in a run the formulas are judged.
pub struct Situation<'s> {
    pub entries: &'s [Entry],
    pub step: Option<Step<'s>>,
    pub time: Value,
    pub monitors: &'s FxHashMap<String, Term>,
    /// 0 at the start.
    pub number: usize,
}

impl<'s> Prover<'s, '_> {
    pub fn at<T>(
        &mut self,
        situation: Situation,
        is_earlier_state: bool,
        look: impl FnOnce(&'s Specs<'s>, &[Formula<'s>], &Moment) -> Result<T, String>,
    ) -> Result<T, String> {
        let (Situation { entries, step, time, monitors, number }, program) = (situation, self.machine.program);
        let path = self.machine.path.as_deref_mut().ok_or("a proof lost its unknowns")?;
        let (is_first, is_open) = (number == 0, number > 0 && path.world == World::Open);
        let (terms, path, memory) = (self.terms.clone(), path.into(), &self.memory);
        look(
            self.specs,
            &self.formulas,
            &Moment { program, terms, path, memory, entries, step, time, monitors, number, is_first, is_open, is_earlier_state },
        )
    }

    pub fn judge(&mut self, situation: Situation) -> Result<Verdicts, String> {
        self.at(situation, false, |specs, formulas, moment| specs.judge(formulas, moment))
    }

    pub fn moves(&self) -> Vec<Move> {
        let program = self.machine.program;
        program.templates().flat_map(|template| Move::of(program, template)).collect()
    }

    pub fn set_world(&mut self, world: World) {
        self.machine.path.iter_mut().for_each(|path| path.world = world);
    }

    /// Replays the latest run with inputs that meet the goal. Returns whether there are any.
    pub fn refute(
        &mut self,
        explorer: &mut Explorer,
        index: usize,
        goal: Term,
        moves: &[(Command, Value, Vec<ContractId>)],
    ) -> Result<bool, Shortfall> {
        let Some(path) = self.machine.path.as_deref() else { return Ok(false) };
        let Some(assignment) = explorer.solve(path, goal)? else { return Ok(false) };
        let replays = self.replays.entry(index).and_modify(|replays| *replays += 1).or_default();
        if *replays < MOST_REPLAYS {
            let (model, program) = (explorer.tidied(path, goal, &assignment), self.machine.program);
            let words = self
                .memory
                .chosen_words
                .borrow()
                .iter()
                .map(|(key, &word)| (key.clone(), model.value(self.terms, word).to_string()))
                .collect::<Vec<_>>();
            let data = self.memory.chosen.borrow().clone().into_iter();
            let chosen = data
                .filter_map(|(key, value)| {
                    Some((key, to_json(program, &self.machine.ground(&value, Some(&model)).ok()?).to_string()))
                })
                .chain(words)
                .collect();
            let scenario = if moves.is_empty() {
                Some(Scenario::default())
            } else {
                realise(self.machine, &model, moves, self.filler.as_ref())
            };
            self.violations.extend(
                scenario
                    .and_then(|scenario| confirm(self.machine, self.specs, index, scenario, chosen))
                    .map(|violation| (index, violation)),
            );
        }
        Ok(true)
    }

    /// Whether it is a property that no replay has broken.
    pub fn is_unrefuted(&self, index: usize) -> bool {
        !self.formulas[index].is_hint && !self.violations.contains_key(&index)
    }
}

/// That time doesn't run backwards between the two.
pub fn in_order(path: &mut Path, earlier: &Value, now: &Value) -> Term {
    path.number(earlier).zip(path.number(now)).map_or(Term::TRUE, |((_, earlier), (_, now))| path.terms().at_most(&earlier, &now))
}
