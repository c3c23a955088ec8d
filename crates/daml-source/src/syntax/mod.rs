//! From text to a syntax tree. Every part keeps its place, and the comments are kept beside it.

mod contract;
mod declaration;
mod expression;
mod lexer;
mod literal;
mod module;
mod parser;
mod pattern;
mod tree;
mod types;

pub use module::parse;
pub use tree::*;
