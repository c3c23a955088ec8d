//! Where contracts keep their variables. A wrong layout makes a false proof, so whatever is in doubt is left out.

mod constant;
mod declaration;
mod derive;
mod expression;
mod index;
mod reported;
mod type_name;

pub use declaration::Declarations;
pub use expression::calls;
pub use index::Index;
pub use reported::{Reported, read_layout};

use serde_json::Value;

/// A node's number, which is unique within one run of the compiler.
type NodeId = u64;

/// Of a type name or an expression. It keeps the cache within the 128 levels that serde_json reads.
const DEEPEST: usize = 40;

fn text<'a>(node: &'a Value, key: &str) -> &'a str {
    node[key].as_str().unwrap_or_default()
}

/// A node's type as Solidity writes it.
fn type_string(node: &Value) -> &str {
    text(&node["typeDescriptions"], "typeString")
}

/// A node's type in full: it tells built-in functions apart, and doesn't shorten long numbers.
fn type_identifier(node: &Value) -> &str {
    text(&node["typeDescriptions"], "typeIdentifier")
}
