//! The solver chain and its Z3 workers.
//!
//! A query meets the cheap layers first: simplification, intervals, independence, a cache and a local search.
//! Only what they leave goes to Z3, as integers and then as bit-vectors. Every model is checked against the terms.

mod algebra;
mod budget;
mod cases;
mod chain;
mod encode;
mod facts;
mod guess;
mod horn;
mod model;
mod simplify;
mod worker;
mod z3;

pub use budget::{Budget, Exhausted};
pub use chain::{Answer, Effort, GaveUp, Solver};
pub use encode::Encoding;
pub use facts::Facts;
pub use horn::{Application, Rule};
pub use model::Model;
pub use worker::Workers;
pub use z3::{Reply, Z3};
