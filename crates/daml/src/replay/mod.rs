//! Concrete scenarios: made from a model, run on a fresh ledger, saved, told, and written as Daml Script.

mod emit;
mod narrate;
mod realise;
mod saved;
mod scenario;

pub use emit::{script_project, script_source};
pub use narrate::{narrate, narrate_tree};
pub use realise::{filler, realise};
pub use saved::{Claim, Saved};
pub use scenario::{Played, Scenario, Step};
