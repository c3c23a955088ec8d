//! The values of constants. Arithmetic that leaves its type wraps in some compilers and reverts in others, so it has none.

use std::collections::HashMap;

use alloy_primitives::aliases::I512;
use alloy_primitives::{U256, U512};

use super::NodeId;
use super::declaration::{Keeping, Meaning};
use super::expression::{Expression, Scalar};
use super::index::Index;
use super::type_name::TypeName;

/// Of an expression together with those of the constants that it names, which an artifact can make circular.
const DEEPEST: usize = 256;

#[derive(Clone, Copy)]
enum Value {
    Integer(I512),
    /// The bytes as a big-endian number, and their width in bits.
    Bytes(I512, usize),
}

pub struct Constants<'a> {
    index: &'a Index<'a>,
    known: HashMap<NodeId, Option<Value>>,
}

impl<'a> Constants<'a> {
    pub fn new(index: &'a Index<'a>) -> Self {
        Self { index, known: HashMap::new() }
    }

    /// As the ABI would return it.
    pub fn word(&mut self, constant: NodeId) -> Option<U256> {
        Some(match self.constant(constant, DEEPEST)? {
            Value::Integer(number) => low_word(number),
            Value::Bytes(number, bits) => low_word(number) << (256 - bits),
        })
    }

    pub fn slot(&mut self, expression: &Expression) -> Option<U256> {
        coerce(self.evaluate(expression, DEEPEST)?, Scalar::Unsigned(256)).map(low_word)
    }

    fn constant(&mut self, id: NodeId, depth: usize) -> Option<Value> {
        if let Some(known) = self.known.get(&id) {
            return *known;
        }
        let (_, Meaning::Variable(kind, Keeping::Constant(expression))) = self.index.get(id)? else { return None };
        let scalar = self.scalar(kind)?;
        let value = self.evaluate(expression, depth).and_then(|value| typed(coerce(value, scalar)?, scalar));
        self.known.insert(id, value);
        value
    }

    fn scalar(&self, kind: &TypeName) -> Option<Scalar> {
        match kind {
            TypeName::Plain(kind) => Scalar::of(kind),
            TypeName::Declared(id) => match self.index.get(*id)?.1 {
                Meaning::ValueType(TypeName::Plain(kind)) => Scalar::of(kind),
                Meaning::Enum(_) => Some(Scalar::Unsigned(16)),
                _ => None,
            },
            TypeName::Mapping(..) | TypeName::Array(..) => None,
        }
    }

    fn evaluate(&mut self, expression: &Expression, depth: usize) -> Option<Value> {
        let depth = depth.checked_sub(1)?;
        match expression {
            Expression::Unknown => None,
            Expression::Number(number) => Some(Value::Integer(widen(*number))),
            Expression::Negative(magnitude) => Some(Value::Integer(-widen(*magnitude))),
            Expression::Text(bytes) => Some(Value::Bytes(widen(U256::try_from_be_slice(bytes)?), bytes.len() * 8)),
            Expression::Hash(hash) => Some(Value::Bytes(widen((*hash).into()), 256)),
            Expression::Constant(id) => self.constant(*id, depth),
            Expression::EnumMember(id, name) => {
                let (_, Meaning::Enum(members)) = self.index.get(*id)? else { return None };
                Some(Value::Integer(widen(U256::from(members.iter().position(|member| member == name)?))))
            }
            Expression::Conversion(to, operand) => convert(self.evaluate(operand, depth)?, *to),
            Expression::Unary(kind, operator, operand) => unary(*kind, operator, self.evaluate(operand, depth)?),
            Expression::Binary(kind, operator, left, right) => {
                binary(*kind, operator, self.evaluate(left, depth)?, self.evaluate(right, depth)?)
            }
        }
    }
}

fn unary(kind: Scalar, operator: &str, operand: Value) -> Option<Value> {
    let operand = coerce(operand, kind)?;
    match operator {
        "-" => typed(-operand, kind),
        "~" => typed(wrap(!operand, kind), kind),
        "!" => typed(I512::ONE - operand, kind),
        _ => None,
    }
}

fn binary(kind: Scalar, operator: &str, left: Value, right: Value) -> Option<Value> {
    let left = coerce(left, kind)?;
    // An exponent or a shift has a type of its own.
    let count = || usize::try_from(low_word(coerce(right, Scalar::Unsigned(8))?)).ok();
    let right = || coerce(right, kind);
    let result = match operator {
        "+" => left.checked_add(right()?),
        "-" => left.checked_sub(right()?),
        "*" => left.checked_mul(right()?),
        "/" => left.checked_div(right()?),
        "%" => left.checked_rem(right()?),
        "**" => (0..count()?).try_fold(I512::ONE, |power, _| power.checked_mul(left)),
        "<<" => left.checked_mul(I512::ONE << count()?),
        // Compilers differ on which way a negative number is rounded.
        ">>" if !left.is_negative() => Some(left >> count()?),
        "&" | "&&" => Some(left & right()?),
        "|" | "||" => Some(left | right()?),
        "^" => Some(left ^ right()?),
        _ => None,
    };
    typed(result?, kind)
}

/// An explicit conversion, which may cut bits off.
fn convert(value: Value, to: Scalar) -> Option<Value> {
    let number = match (value, to) {
        (Value::Bytes(number, from), Scalar::Bytes(bits)) if bits < from => number >> (from - bits),
        (_, Scalar::Bytes(_)) => coerce(value, to)?,
        (Value::Integer(number) | Value::Bytes(number, _), _) => wrap(number, to),
    };
    typed(number, to)
}

/// An implicit conversion, which loses nothing.
fn coerce(value: Value, to: Scalar) -> Option<I512> {
    match (value, to) {
        (Value::Integer(number), _) => typed(number, to).map(|_| number),
        (Value::Bytes(number, from), Scalar::Bytes(bits)) => Some(number << bits.checked_sub(from)?),
        (Value::Bytes(..), _) => None,
    }
}

/// `None` if the number is outside the type.
fn typed(number: I512, kind: Scalar) -> Option<Value> {
    (wrap(number, kind) == number).then_some(match kind {
        Scalar::Bytes(bits) => Value::Bytes(number, bits),
        Scalar::Unsigned(_) | Scalar::Signed(_) => Value::Integer(number),
    })
}

fn wrap(number: I512, kind: Scalar) -> I512 {
    let (Scalar::Unsigned(bits) | Scalar::Signed(bits) | Scalar::Bytes(bits)) = kind;
    let modulus = I512::ONE << bits;
    let low = number & (modulus - I512::ONE);
    if matches!(kind, Scalar::Signed(_)) && low.bit(bits - 1) { low - modulus } else { low }
}

fn widen(word: U256) -> I512 {
    I512::from_raw(U512::from(word))
}

fn low_word(number: I512) -> U256 {
    number.into_raw().wrapping_to()
}
