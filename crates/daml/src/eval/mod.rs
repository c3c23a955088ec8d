//! The one evaluator, for concrete and symbolic values.

mod arithmetic;
mod builtin;
mod code;
mod compare;
mod crypto;
mod failure;
mod machine;
mod operation;
mod text;

pub use failure::{Failure, Refusal, Result, Status};
pub use machine::Machine;
pub use operation::unwrapped;
pub use text::is_party;
