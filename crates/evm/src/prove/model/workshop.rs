//! What all the parts of one model share: its goals, its variables, and the state that isn't the EVM's own.

use super::assertions::Assertions;
use crate::Settings;
use crate::input::Bundle;
use crate::machine::{Cell, Code, CodeId, Function, Site, Symbols};
use alloy_primitives::U256;
use indenture_prover::GoalId;
use indenture_solver::Budget;
use indenture_term::{Range, Term, Terms};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Aim {
    Property(usize),
    /// That the premise of that property never holds.
    Premise(usize),
    /// By its place in [`Assertions::spans`]; `None` for all those of code that has no source.
    Assertion(Option<usize>),
    /// Stands for every assertion, where it can't be told which one failed.
    AnyAssertion,
    /// That a test never fails.
    Test,
    /// That it never runs to its end.
    Completion,
    /// That nothing happens which the model can't follow.
    Gap(&'static str, Option<Site>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Setting {
    Timestamp,
    Number,
    Origin,
    Coinbase,
    Randomness,
    GasLimit,
    BaseFee,
    BlobBaseFee,
    GasPrice,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ghost {
    Setting(Setting),
    Monitor(String),
    /// A limb of the sum of its argument, over all values of the markers in that.
    Sum {
        high: bool,
    },
}

/// A variable that a specification asks for.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Named {
    Chosen(String, u16),
    Arbitrary(String, u16),
    Marker(usize, u16),
    /// A word of code that differs among the constructor's paths.
    Immutable(usize),
    ChainId,
    Input(Setting),
}

pub struct Workshop<'a> {
    pub terms: &'a Terms,
    pub bundle: &'a Bundle,
    pub settings: &'a Settings,
    pub budget: &'a Budget,
    /// A failed `assert` counts only if the test itself ends with it.
    pub is_testing: bool,
    pub assertions: Assertions<'a>,
    pub start_symbols: Symbols,
    pub move_symbols: Symbols,
    pub aims: RefCell<Vec<Aim>>,
    pub ghosts: RefCell<Vec<Ghost>>,
    pub named: RefCell<BTreeMap<Named, Term>>,
    /// The names that notes refer to, by index.
    pub noted: RefCell<Vec<Named>>,
    pub rigid: RefCell<FxHashSet<Term>>,
    pub labels: RefCell<FxHashMap<Term, String>>,
    /// The settings that the model reads.
    pub is_read: RefCell<BTreeSet<Setting>>,
    /// The properties that have a premise.
    pub premises: RefCell<BTreeSet<usize>>,
    /// The code that gaps are in.
    pub codes: RefCell<BTreeMap<CodeId, Arc<Code>>>,
}

impl Setting {
    pub const ALL: [Setting; 9] = {
        use Setting::*;
        [Timestamp, Number, Origin, Coinbase, Randomness, GasLimit, BaseFee, BlobBaseFee, GasPrice]
    };

    pub fn range(self) -> Range {
        let least = matches!(self, Setting::Timestamp | Setting::Number | Setting::Origin);
        Range::new(U256::from(least), indenture_term::low_mask(self.describe().1.into()))
    }

    /// Its name, its bits and its usual value.
    pub fn describe(self) -> (&'static str, u16, u64) {
        match self {
            Setting::Timestamp => ("block.timestamp", 64, 1_800_000_000),
            Setting::Number => ("block.number", 64, 24_000_000),
            Setting::Origin => ("tx.origin", 160, 0x0e1a_0000),
            Setting::Coinbase => ("block.coinbase", 160, 0xc01b),
            Setting::Randomness => ("block.prevrandao", 256, 1),
            Setting::GasLimit => ("block.gaslimit", 64, crate::cast::BLOCK_GAS_LIMIT),
            Setting::BaseFee => ("block.basefee", 256, 1),
            Setting::BlobBaseFee => ("block.blobbasefee", 256, 1),
            Setting::GasPrice => ("tx.gasprice", 256, crate::cast::GAS_PRICE),
        }
    }
}

fn intern<T: PartialEq>(all: &RefCell<Vec<T>>, item: T) -> usize {
    let mut all = all.borrow_mut();
    all.iter().position(|known| *known == item).unwrap_or_else(|| {
        all.push(item);
        all.len() - 1
    })
}

impl<'a> Workshop<'a> {
    pub fn new(terms: &'a Terms, bundle: &'a Bundle, settings: &'a Settings, budget: &'a Budget, is_testing: bool) -> Self {
        let (start_symbols, move_symbols, aims, ghosts, named, noted, rigid, labels) = Default::default();
        let (assertions, (is_read, premises, codes)) = (Assertions::new(bundle), Default::default());
        Self {
            terms,
            bundle,
            settings,
            budget,
            is_testing,
            assertions,
            start_symbols,
            move_symbols,
            aims,
            ghosts,
            named,
            noted,
            rigid,
            labels,
            is_read,
            premises,
            codes,
        }
    }

    pub fn goal(&self, aim: Aim) -> GoalId {
        intern(&self.aims, aim)
    }

    pub fn note_index(&self, named: Named) -> usize {
        intern(&self.noted, named)
    }

    pub fn ghost(&self, ghost: Ghost, bits: u16, args: &[Term]) -> Term {
        Function::Other { id: Function::FIRST_FREE_ID + intern(&self.ghosts, ghost) as u32, bits }.apply(self.terms, args)
    }

    pub fn ghost_of(&self, function: Function) -> Option<(Ghost, u16)> {
        let Function::Other { id, bits } = function else { return None };
        Some((self.ghosts.borrow().get(id.checked_sub(Function::FIRST_FREE_ID)? as usize)?.clone(), bits))
    }

    pub fn ghost_of_term(&self, term: Term) -> Option<Ghost> {
        Some(self.ghost_of(Function::of(self.terms, term)?)?.0)
    }

    /// What a move reads.
    pub fn setting(&self, setting: Setting) -> Term {
        self.ghost(Ghost::Setting(setting), setting.describe().1, &[])
    }

    /// What a step sets it to.
    pub fn input(&self, setting: Setting) -> Term {
        self.variable(Named::Input(setting), setting.range(), U256::from(setting.describe().2))
    }

    pub fn variable(&self, named: Named, range: Range, preferred: U256) -> Term {
        let is_rigid = matches!(named, Named::Chosen(..) | Named::Immutable(_) | Named::ChainId);
        let variable = *self.named.borrow_mut().entry(named).or_insert_with(|| self.terms.variable(range, preferred));
        self.rigid.borrow_mut().extend(is_rigid.then_some(variable));
        variable
    }

    /// Whether the term has one value for a whole run.
    pub fn is_rigid(&self, term: Term) -> bool {
        let is_settled = |part: Term| match self.terms.op(part) {
            indenture_term::Op::Var => self.rigid.borrow().contains(&part),
            op => !matches!(op, indenture_term::Op::Apply { .. }),
        };
        self.terms.reachable([term], |_| true).into_iter().all(is_settled)
    }

    /// How a write names the cell that it goes to, until the model is lifted.
    pub fn place(&self, cell: Cell) -> Term {
        cell.unknown(self.terms, 0)
    }
}
