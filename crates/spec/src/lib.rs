//! The property language: its syntax, and its meaning as terms over one step.
//!
//! It knows no platform. A [`Vocabulary`] says what names mean, and [`judge`] turns a formula about whole runs into a
//! condition on the latest step, with the [`Monitor`]s that carry what it needs of the past.

mod display;
mod error;
mod file;
mod judge;
mod parse;
mod spec;
mod syntax;
mod types;
mod vocabulary;

pub use error::{Span, SpecError};
pub use file::SpecFile;
pub use judge::{Judgement, Monitor, assume, judge, judge_hint, number, predicate, predicate_of_formula};
pub use parse::parse;
pub use spec::{Kind, Property, Spec, Summary};
pub use syntax::{Binary, Expectation, Expr, Form, Quantifier, Unary, Variable};
pub use types::{Domain, Type};
pub use vocabulary::{Range, Value, Vocabulary, When};
