//! Constant expressions, cut down to the forms whose value is the same under every compiler.

use alloy_primitives::{B256, Bytes, U256, hex, keccak256};
use indenture_evm::input::Type;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::type_name::{decimal, plain};
use super::{DEEPEST, NodeId, text, type_identifier, type_string};

#[derive(Debug, Deserialize, Serialize)]
pub enum Expression {
    Unknown,
    Number(U256),
    Negative(U256),
    /// A string literal that is short enough for `bytes32`.
    Text(Bytes),
    Hash(B256),
    Constant(NodeId),
    EnumMember(NodeId, String),
    /// These have the type of their result first.
    Conversion(Scalar, Box<Expression>),
    Unary(Scalar, String, Box<Expression>),
    Binary(Scalar, String, Box<Expression>, Box<Expression>),
}

/// A value type, with its width in bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub enum Scalar {
    Unsigned(usize),
    Signed(usize),
    Bytes(usize),
}

impl Scalar {
    pub fn of(kind: &Type) -> Option<Self> {
        match *kind {
            Type::Bool => Some(Self::Unsigned(1)),
            Type::Address(_) => Some(Self::Unsigned(160)),
            Type::Unsigned { bits } => Some(Self::Unsigned(bits.into())),
            Type::Signed { bits } => Some(Self::Signed(bits.into())),
            Type::FixedBytes { len } => Some(Self::Bytes(usize::from(len) * 8)),
            _ => None,
        }
    }
}

impl Expression {
    pub fn read(node: &Value) -> Self {
        read(node, DEEPEST).unwrap_or(Self::Unknown)
    }
}

fn read(node: &Value, depth: usize) -> Option<Expression> {
    if let Some(fraction) = type_identifier(node).strip_prefix("t_rational_") {
        return whole_number(fraction);
    }
    let depth = depth.checked_sub(1)?;
    let part = |key| read(&node[key], depth).map(Box::new);
    let operator = || text(node, "operator").to_owned();
    match text(node, "nodeType") {
        "Literal" => literal(node),
        "TupleExpression" if node["isInlineArray"] != true => read(only(&node["components"])?, depth),
        "Identifier" => node["referencedDeclaration"].as_u64().map(Expression::Constant),
        "MemberAccess" => member(node),
        "FunctionCall" => call(node, depth),
        // A user-defined operator names its function.
        _ if !node["function"].is_null() => None,
        "UnaryOperation" => Some(Expression::Unary(scalar(node)?, operator(), part("subExpression")?)),
        "BinaryOperation" => {
            Some(Expression::Binary(scalar(node)?, operator(), part("leftExpression")?, part("rightExpression")?))
        }
        _ => None,
    }
}

/// The compiler does arithmetic on literals and units exactly, and puts the result in the type, as `N_by_D`.
fn whole_number(fraction: &str) -> Option<Expression> {
    let numerator = fraction.strip_suffix("_by_1")?;
    match numerator.strip_prefix("minus_").or_else(|| numerator.strip_prefix('-')) {
        Some(magnitude) => decimal(magnitude).map(Expression::Negative),
        None => decimal(numerator).map(Expression::Number),
    }
}

fn literal(node: &Value) -> Option<Expression> {
    match (plain(type_string(node)), text(node, "value")) {
        (Some(Type::Bool), value) => value.parse::<bool>().ok().map(|value| Expression::Number(U256::from(value))),
        (Some(Type::Address(_)), value) if node["subdenomination"].is_null() => {
            U256::from_str_radix(value.strip_prefix("0x")?, 16).ok().map(Expression::Number)
        }
        _ => string_literal(node).filter(|bytes| bytes.len() <= 32).map(|bytes| Expression::Text(bytes.into())),
    }
}

fn member(node: &Value) -> Option<Expression> {
    let (owner, name) = (type_identifier(&node["expression"]), text(node, "memberName"));
    if owner.starts_with("t_magic_meta_type") {
        return match (scalar(node)?, name) {
            (Scalar::Unsigned(_), "min") => Some(Expression::Number(U256::ZERO)),
            (Scalar::Unsigned(bits), "max") => Some(Expression::Number(U256::MAX >> (256 - bits))),
            (Scalar::Signed(bits), "min") => Some(Expression::Negative(U256::ONE << (bits - 1))),
            (Scalar::Signed(bits), "max") => Some(Expression::Number(U256::MAX >> (257 - bits))),
            _ => None,
        };
    }
    if owner.starts_with("t_type$_t_enum") {
        return Some(Expression::EnumMember(type_identifier(node).rsplit('$').next()?.parse().ok()?, name.into()));
    }
    node["referencedDeclaration"].as_u64().map(Expression::Constant)
}

fn call(node: &Value, depth: usize) -> Option<Expression> {
    let argument = only(&node["arguments"])?;
    if text(node, "kind") == "typeConversion" || calls(node, "unwrap") {
        Some(Expression::Conversion(scalar(node)?, Box::new(read(argument, depth)?)))
    } else if calls(node, "wrap") {
        read(argument, depth)
    } else if calls(node, "keccak256") || calls(node, "sha3") {
        Some(Expression::Hash(keccak256(hashed_bytes(argument)?)))
    } else if calls(node, "erc7201") {
        let inner = U256::from_be_bytes(keccak256(string_literal(argument)?).0).wrapping_sub(U256::ONE);
        Some(Expression::Number(U256::from_be_bytes(keccak256(B256::from(inner)).0) & !U256::from(u8::MAX)))
    } else {
        None
    }
}

/// A string literal, bare or in `bytes(..)` or `abi.encodePacked(..)`.
fn hashed_bytes(node: &Value) -> Option<Vec<u8>> {
    let is_cast = text(node, "kind") == "typeConversion" && plain(type_string(node)) == Some(Type::Text);
    string_literal(if is_cast || calls(node, "abiencodepacked") { only(&node["arguments"])? } else { node })
}

fn string_literal(node: &Value) -> Option<Vec<u8>> {
    hex::decode(node["hexValue"].as_str().filter(|_| type_identifier(node).starts_with("t_stringliteral"))?).ok()
}

/// Goes by the callee's type, since a user's function can take the name of a built-in one.
pub fn calls(call: &Value, built_in: &str) -> bool {
    let kind = type_identifier(&call["expression"]).strip_prefix("t_function_");
    kind.is_some_and(|kind| kind.split(['_', '$']).next() == Some(built_in))
}

fn scalar(node: &Value) -> Option<Scalar> {
    Scalar::of(&plain(type_string(node))?)
}

fn only(list: &Value) -> Option<&Value> {
    list.as_array().filter(|items| items.len() == 1)?.first()
}
