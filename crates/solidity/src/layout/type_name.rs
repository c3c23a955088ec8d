//! Types as a declaration writes them.

use alloy_primitives::U256;
use indenture_evm::input::Type;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{NodeId, text, type_string};

/// An address and a selector.
const EXTERNAL_FUNCTION_BYTES: u8 = 24;
const INTERNAL_FUNCTION_BYTES: u8 = 8;

#[derive(Debug, Deserialize, Serialize)]
pub enum TypeName {
    /// It refers to no other type.
    Plain(Type),
    /// A struct, an enum or a user-defined value type.
    Declared(NodeId),
    Mapping(Box<TypeName>, Box<TypeName>),
    Array(Box<TypeName>, Option<U256>),
}

impl TypeName {
    pub fn read(node: &Value, depth: usize) -> Option<Self> {
        let part = |key| Self::read(&node[key], depth.checked_sub(1)?).map(Box::new);
        Some(match text(node, "nodeType") {
            "ElementaryTypeName" => Self::Plain(plain(type_string(node))?),
            "UserDefinedTypeName" if type_string(node).starts_with("contract ") => Self::Plain(plain(type_string(node))?),
            "UserDefinedTypeName" => Self::Declared(node["referencedDeclaration"].as_u64()?),
            "Mapping" => Self::Mapping(part("keyType")?, part("valueType")?),
            "ArrayTypeName" if node["length"].is_null() => Self::Array(part("baseType")?, None),
            // The compiler has worked out the length's expression, by the rules of its own version.
            "ArrayTypeName" => Self::Array(part("baseType")?, Some(array_length(type_string(node))?)),
            "FunctionTypeName" => match text(node, "visibility") {
                "external" => Self::Plain(Type::Opaque { len: EXTERNAL_FUNCTION_BYTES }),
                "internal" => Self::Plain(Type::Opaque { len: INTERNAL_FUNCTION_BYTES }),
                _ => return None,
            },
            _ => return None,
        })
    }
}

/// The outermost length, which Solidity writes last.
pub fn array_length(written: &str) -> Option<U256> {
    decimal(written.rsplit_once('[')?.1.split_once(']')?.0)
}

pub fn decimal(digits: &str) -> Option<U256> {
    U256::from_str_radix(digits, 10).ok().filter(|_| !digits.is_empty() && digits.bytes().all(|digit| digit.is_ascii_digit()))
}

/// An elementary type or a contract, from the compiler's way of writing it.
pub fn plain(written: &str) -> Option<Type> {
    let mut words = written.split(' ');
    let name = words.next()?;
    let (stem, size) = name.split_at(name.find(|c: char| c.is_ascii_digit()).unwrap_or(name.len()));
    let bits = |size: &str| size.parse::<u16>().ok().filter(|bits| (8..=256).contains(bits) && bits % 8 == 0);
    Some(match (stem, size) {
        _ if written.contains('[') => return None,
        ("bool", "") => Type::Bool,
        ("address", "") => Type::Address(None),
        ("contract", "") => Type::Address(Some(words.next()?.into())),
        ("bytes" | "string", "") => Type::Text,
        ("uint", _) => Type::Unsigned { bits: bits(size)? },
        ("int", _) => Type::Signed { bits: bits(size)? },
        ("bytes", _) => Type::FixedBytes { len: size.parse().ok().filter(|len| (1..=32).contains(len))? },
        ("fixed" | "ufixed", _) => {
            // Early compilers read `MxN` as M + N bits, so a name that is valid both ways has no sure size.
            let (total, _) = size.split_once('x').filter(|(_, decimals)| bits(decimals).is_none())?;
            Type::Opaque { len: (bits(total)? / 8) as u8 }
        }
        _ => return None,
    })
}
