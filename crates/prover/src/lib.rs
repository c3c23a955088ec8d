//! Proves or refutes goals of a transition system, for any number of steps. It knows no platform.
//!
//! Engines only propose: a proof is an argument that the checker has accepted, and a refutation is a run that the
//! platform has replayed.

mod bounded;
mod certificate;
mod check;
mod decide;
mod equations;
mod frame;
mod horn;
mod learn;
mod literals;
mod mine;
mod obligation;
mod point;
mod refine;
mod run;
mod show;
mod spacer;
mod store;
mod system;
mod trace;
mod unroll;
mod verdict;
mod walk;

pub use bounded::can_start;
pub use certificate::Certificate;
pub use decide::decide;
pub use run::Reach;
pub use show::show_number;
pub use system::*;
pub use trace::{Happening, Step, Trace};
pub use verdict::{Answer, Doubt, Engine, Goal, Open, Options};
