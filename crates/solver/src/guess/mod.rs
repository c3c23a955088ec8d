//! Local search for a model: evaluate, pick a false conjunct, and push the value that it needs down to a variable.
//!
//! Most queries about contracts are satisfiable, and fall to this in microseconds, with round numbers.

mod below;
mod invert;

use crate::{Facts, Model};
use indenture_term::{Op, Range, Term, Terms, U256};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// Choices stay the same for this many moves, so that a plan of several moves can finish.
const MOVES_PER_PLAN: usize = 10;

struct Cell {
    term: Term,
    op: Op,
    args: SmallVec<[u32; 4]>,
    range: Range,
}

pub(crate) struct Guesser<'a> {
    terms: &'a Terms,
    cells: Vec<Cell>,
    roots: Vec<usize>,
    values: Vec<U256>,
    stale: Vec<bool>,
    /// The move in which each cell was last given a target.
    visited: Vec<usize>,
    model: Model,
    moves: usize,
    pub(crate) work: u64,
}

impl<'a> Guesser<'a> {
    pub(crate) fn new(terms: &'a Terms, conjuncts: &[Term], facts: &Facts, start: Model) -> Self {
        let order = terms.subterms(conjuncts.iter().copied());
        let index: FxHashMap<Term, u32> = order.iter().zip(0..).map(|(&term, index)| (term, index)).collect();
        let cell = |&term: &Term| {
            let node = terms.node(term);
            let range = facts.recorded(term).unwrap_or_else(|| terms.range(term));
            Cell { term, op: node.op, args: node.args.iter().map(|arg| index[arg]).collect(), range }
        };
        let cells: Vec<Cell> = order.iter().map(cell).collect();
        let first = |cell: &Cell| match cell.op {
            Op::Var => start.value(terms, cell.term).clamp(cell.range.low, cell.range.high),
            _ => cell.range.low,
        };
        Self {
            terms,
            roots: conjuncts.iter().map(|conjunct| index[conjunct] as usize).collect(),
            values: cells.iter().map(first).collect(),
            stale: vec![true; cells.len()],
            visited: vec![0; cells.len()],
            work: cells.len() as u64,
            cells,
            model: start,
            moves: 0,
        }
    }

    pub(crate) fn search(&mut self, moves: usize) -> Option<Model> {
        loop {
            self.evaluate();
            let unmet: SmallVec<[usize; 16]> = self.roots.iter().copied().filter(|&root| self.values[root].is_zero()).collect();
            if unmet.is_empty() {
                return Some(self.finish());
            }
            if self.moves >= moves + self.roots.len().min(moves) {
                return None;
            }
            self.moves += 1;
            self.want(unmet[self.noise(0) % unmet.len()], Range::exactly(U256::ONE));
        }
    }

    fn finish(&mut self) -> Model {
        let mut model = Model::default();
        model.functions = std::mem::take(&mut self.model.functions);
        let variables = self.cells.iter().zip(&self.values).filter(|(cell, _)| cell.op == Op::Var);
        model.variables = variables.map(|(cell, &value)| (cell.term, value)).collect();
        model
    }

    fn arguments(&self, index: usize) -> SmallVec<[U256; 2]> {
        self.cells[index].args.iter().map(|&arg| self.values[arg as usize]).collect()
    }

    fn evaluate(&mut self) {
        let first = self.moves == 0;
        for index in 0..self.cells.len() {
            let cell = &self.cells[index];
            let applies = matches!(cell.op, Op::Apply { .. });
            if matches!(cell.op, Op::Const | Op::Var)
                || !(first || applies || cell.args.iter().any(|&arg| self.stale[arg as usize]))
            {
                continue;
            }
            let value = match (cell.op, &cell.args[..]) {
                (Op::Apply { function, .. }, _) => self.model.functions.get(&(function, self.arguments(index))).copied(),
                (op, &[a, b]) => op.evaluate(&[self.values[a as usize], self.values[b as usize]]),
                (Op::Ite, &[condition, yes, no]) => {
                    Some(self.values[if self.values[condition as usize].is_zero() { no } else { yes } as usize])
                }
                (op, _) => op.evaluate(&self.arguments(index)),
            };
            self.assign(index, value.unwrap_or_default());
        }
        self.stale.fill(false);
        self.work += 1 + self.cells.len() as u64 / 16;
    }

    fn assign(&mut self, index: usize, value: U256) {
        self.stale[index] |= self.values[index] != value;
        self.values[index] = value;
    }

    /// Differs from move to move.
    fn noise(&self, index: usize) -> usize {
        scramble(index as u64, self.moves as u64)
    }

    /// Mostly the same for one cell throughout a plan.
    fn habit(&self, index: usize) -> usize {
        let plan = (self.moves / MOVES_PER_PLAN) as u64;
        if self.noise(index).is_multiple_of(8) { self.noise(index) >> 8 } else { scramble(index as u64, !plan) }
    }
}

fn scramble(a: u64, b: u64) -> usize {
    let mixed = (a.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ b).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    ((mixed ^ (mixed >> 31)).wrapping_mul(0x94d0_49bb_1331_11eb) >> 33) as usize
}
