//! What must be known of source files before a compiler can be run: their imports and their pragmas.

mod graph;
mod header;
mod pragma;
mod resolve;

pub use graph::{FileId, Graph};
pub use header::{Header, without_comments};
pub use pragma::{Pragma, Requirement};
pub use resolve::{Remapping, Resolver};
