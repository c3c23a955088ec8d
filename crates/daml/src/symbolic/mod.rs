//! Symbolic runs. The evaluator follows one model of the unknown inputs and notes each branch; the explorer solves for a
//! model that takes a branch the other way, and runs again.

mod arithmetic;
mod contracts;
mod explore;
mod inputs;
mod leaves;
mod moves;
mod path;
mod values;

pub use explore::{Assignment, Explorer, Shortfall};
pub use inputs::{InputId, Inputs, MOST_ITEMS, Origin, Place};
pub use leaves::Leaf;
pub use moves::{Move, Seeder, unknown_time};
pub use path::{Branch, Decision, Fidelity, Path, World};

use indenture_term::Number;

#[derive(Clone, Debug)]
pub struct Symbol {
    pub sort: Sort,
    /// In the sort's least unit. Parties and texts are numbered.
    pub number: Number,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sort {
    Int,
    Numeric(u8),
    Time,
    Date,
    Party,
    Text,
}
