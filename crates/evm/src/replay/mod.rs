//! Concrete runs on revm, an engine that shares no code with the symbolic machine.

mod assembler;
mod counterexample;
mod database;
mod engine;
mod narrate;
mod observer;
mod puppet;
mod scenario;
mod script;
mod shrink;
mod token;

pub use assembler::Assembler;
pub use counterexample::{Counterexample, CounterexampleError, Replay, flagged_pcs, replay};
pub use database::Backing;
pub use engine::{Engine, Holdings, Outcome};
pub use narrate::{Names, duration, ether, number};
pub use observer::{Hit, Probe};
pub use puppet::{COUNTER, FRAMES, Transaction};
pub use scenario::{Action, BlockValues, Call, Reaction, Scenario, Step, StoredAccount};
pub use script::{Deed, Reply, Script};
pub use shrink::shrink;
pub use token::starting_ledger;
