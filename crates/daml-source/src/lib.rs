//! Daml from source: projects, syntax, types and the standard library. It gives the same intermediate form as a DAR does.

mod build;
mod check;
mod diagnostic;
mod library;
mod project;
mod quick;
pub mod syntax;

pub use build::{Compiled, Failure, compile};
pub use diagnostic::Diagnostic;
pub use project::{is_project, is_source, packages_in};
pub use quick::rule_pages;
