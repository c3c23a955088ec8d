//! Where a contract keeps its variables.

use alloy_primitives::U256;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Layout {
    /// Those of base contracts first. A later one shadows an earlier one of the same name.
    pub variables: Vec<Variable>,
    /// [`TypeId`]s index this, so that a struct can hold itself through a mapping.
    pub types: Vec<Type>,
    /// The contract's own name and those of its bases, the most derived first.
    pub lineage: Vec<String>,
    /// Every enum in the sources, by its bare name, with its members.
    pub enums: Vec<(String, Vec<String>)>,
}

pub type TypeId = usize;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Variable {
    pub name: String,
    pub kind: TypeId,
    pub home: Home,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Home {
    Storage(Position),
    Transient(Position),
    /// Offsets of the 32-byte words in the runtime code that hold it. None if the code never reads it.
    Immutable(Vec<usize>),
    /// As the word that the ABI would return. `None` if it isn't a value type, or couldn't be worked out.
    Constant(Option<U256>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Position {
    pub slot: U256,
    /// In bytes, from the least significant end.
    pub offset: u8,
}

/// A user-defined value type is its underlying type.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Type {
    Bool,
    /// With the name of its contract or interface, if it has one.
    Address(Option<String>),
    Unsigned {
        bits: u16,
    },
    Signed {
        bits: u16,
    },
    FixedBytes {
        len: u8,
    },
    Enum {
        name: String,
        members: Vec<String>,
    },
    /// `bytes` and `string`.
    Text,
    Mapping {
        key: TypeId,
        value: TypeId,
    },
    /// Dynamic if it has no length.
    Array {
        element: TypeId,
        len: Option<U256>,
    },
    /// Positions count from the struct's first slot.
    Struct {
        name: String,
        members: Vec<(String, TypeId, Position)>,
        slots: U256,
    },
    /// Functions and fixed-point numbers.
    Opaque {
        len: u8,
    },
}

impl Layout {
    /// The bytes that a value takes, if it can share a slot.
    pub fn packed_len(&self, kind: TypeId) -> Option<u8> {
        match self.types.get(kind)? {
            Type::Bool => Some(1),
            Type::Address(_) => Some(20),
            Type::Unsigned { bits } | Type::Signed { bits } => Some((bits / 8) as u8),
            Type::FixedBytes { len } | Type::Opaque { len } => Some(*len),
            Type::Enum { members, .. } => Some(if members.len() > 256 { 2 } else { 1 }),
            Type::Text | Type::Mapping { .. } | Type::Array { .. } | Type::Struct { .. } => None,
        }
    }

    /// The slots that a value takes when it starts one.
    pub fn slots(&self, kind: TypeId) -> U256 {
        match self.types.get(kind) {
            Some(Type::Struct { slots, .. }) => *slots,
            Some(&Type::Array { element, len: Some(len) }) => match self.packed_len(element) {
                Some(bytes) => len.div_ceil(U256::from(32 / bytes.clamp(1, 32))),
                None => len.saturating_mul(self.slots(element)),
            },
            _ => U256::ONE,
        }
    }
}
