//! The paths of one call, sharing their starts. Its terms and writes still speak of the EVM's cells.

use crate::machine::{Ending, Machine};
use indenture_prover::{Block, Change, End, Epoch, Loop, Statement};
use indenture_term::{Term, recurse};
use std::rc::Rc;

#[derive(Clone)]
pub struct Tree {
    pub statements: Vec<Statement>,
    pub tip: Tip,
}

#[derive(Clone)]
pub enum Tip {
    Fork(Vec<Tree>),
    Leaf(Rc<Machine>, Ending),
    Loop { id: u32, variables: Vec<(Term, Term)>, state: Option<(Epoch, Change)>, body: Box<Tree> },
    Repeat { id: u32, values: Vec<Term>, change: Change },
}

impl Tip {
    pub const DROPPED: Tip = Tip::Fork(Vec::new());
}

impl From<Tip> for Tree {
    fn from(tip: Tip) -> Self {
        Self { statements: Vec::new(), tip }
    }
}

impl Tree {
    pub fn after(mut self, statements: impl IntoIterator<Item = Statement>) -> Self {
        self.statements.splice(0..0, statements);
        self
    }

    pub fn leaves(&self) -> Vec<(&Rc<Machine>, &Ending)> {
        let (mut pending, mut found) = (vec![self], Vec::new());
        while let Some(tree) = pending.pop() {
            match &tree.tip {
                Tip::Fork(sides) => pending.extend(sides.iter().rev()),
                Tip::Loop { body, .. } => pending.push(body),
                Tip::Leaf(machine, ending) => found.push((machine, ending)),
                Tip::Repeat { .. } => {}
            }
        }
        found
    }

    pub fn successes(&self) -> Vec<Rc<Machine>> {
        self.leaves()
            .into_iter()
            .filter(|(_, ending)| matches!(ending, Ending::Returned(_)))
            .map(|(machine, _)| machine.clone())
            .collect()
    }

    /// Goes on from each path that succeeds, and drops the others.
    pub fn then(mut self, next: &mut impl FnMut(Rc<Machine>) -> Tree) -> Tree {
        self.tip = match self.tip {
            Tip::Fork(sides) => Tip::Fork(sides.into_iter().map(|side| recurse(|| side.then(next))).collect()),
            Tip::Loop { id, variables, state, body } => {
                Tip::Loop { id, variables, state, body: Box::new(recurse(|| body.then(next))) }
            }
            Tip::Leaf(machine, Ending::Returned(_)) => return next(machine).after(self.statements),
            Tip::Leaf(..) => Tip::DROPPED,
            repeat @ Tip::Repeat { .. } => repeat,
        };
        self
    }

    pub fn close<E>(&self, finish: &mut impl FnMut(&Machine, &Ending) -> Result<Block, E>) -> Result<Block, E> {
        let mut statements = self.statements.clone();
        let end = match &self.tip {
            Tip::Fork(sides) => End::Fork(sides.iter().map(|side| recurse(|| side.close(finish))).collect::<Result<_, E>>()?),
            Tip::Loop { id, variables, state, body } => End::Loop(Box::new(Loop {
                id: *id,
                variables: variables.clone(),
                state: state.clone(),
                body: recurse(|| body.close(finish))?,
            })),
            Tip::Repeat { id, values, change } => End::Repeat { id: *id, values: values.clone(), change: change.clone() },
            Tip::Leaf(machine, ending) => {
                let last = finish(machine, ending)?;
                statements.extend(last.statements);
                last.end
            }
        };
        Ok(Block { statements, end })
    }
}
