//! The value types that a quantifier can range over.

use std::fmt;

/// Each size is in bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Bool,
    Address,
    Unsigned(u16),
    Signed(u16),
    Bytes(u16),
}

impl Type {
    pub fn named(name: &str) -> Option<Type> {
        let size = |prefix: &str| name.strip_prefix(prefix).filter(|digits| !digits.starts_with('0'))?.parse::<u16>().ok();
        let bits = |prefix: &str| size(prefix).filter(|bits| *bits <= 256 && bits.is_multiple_of(8));
        match name {
            "bool" => Some(Type::Bool),
            "address" => Some(Type::Address),
            "uint" => Some(Type::Unsigned(256)),
            "int" => Some(Type::Signed(256)),
            "byte" => Some(Type::Bytes(8)),
            _ => (bits("uint").map(Type::Unsigned))
                .or(bits("int").map(Type::Signed))
                .or(size("bytes").filter(|&bytes| bytes <= 32).map(|bytes| Type::Bytes(8 * bytes))),
        }
    }

    pub fn bits(self) -> u16 {
        match self {
            Type::Bool => 1,
            Type::Address => 160,
            Type::Unsigned(bits) | Type::Signed(bits) | Type::Bytes(bits) => bits,
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Type::Bool => out.write_str("bool"),
            Type::Address => out.write_str("address"),
            Type::Unsigned(bits) => write!(out, "uint{bits}"),
            Type::Signed(bits) => write!(out, "int{bits}"),
            Type::Bytes(bits) => write!(out, "bytes{}", bits / 8),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Domain {
    Values(Type),
    /// A name with a capital, which is the platform's to explain.
    Named(String),
}

impl fmt::Display for Domain {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Domain::Values(of_type) => of_type.fmt(out),
            Domain::Named(name) => out.write_str(name),
        }
    }
}
