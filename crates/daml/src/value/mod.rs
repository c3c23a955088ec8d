//! Values, concrete and symbolic.

mod big;
mod json;
mod map;
mod numeric;
mod show;

pub use big::{BigNumeric, Rounding};
pub use json::{from_json, to_json};
pub use map::Map;
pub use numeric::{MOST_SCALE, Numeric};
pub use show::{Style, literal_text, show};

use crate::lf::{DataId, Name, Program, Type};
use crate::symbolic::{InputId, Symbol};
use std::ops::RangeInclusive;
use std::rc::Rc;

/// From the year 1 to the year 9999.
pub const DAYS: RangeInclusive<i64> = -719_162..=2_932_896;
pub const MICROSECONDS: RangeInclusive<i64> = -62_135_596_800_000_000..=253_402_300_799_999_999;

/// Counts the contracts of one ledger.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ContractId(pub u32);

/// With a tag of one byte, every move of a value would copy seven odd bytes, and stall the processor.
#[derive(Clone, Debug, Default)]
#[repr(u32)]
pub enum Value {
    #[default]
    Unit,
    Bool(bool),
    Int(i64),
    Numeric(Numeric),
    Time(i64),
    Date(i32),
    Contract(ContractId),
    Nil,
    None,
    Enum(DataId, u32),
    /// An unknown list, map, optional, variant, enum, truth or contract id, whose form is chosen once it is looked at.
    Input(InputId),
    Big(Rc<BigNumeric>),
    Text(Rc<str>),
    Party(Rc<str>),
    Cons(Rc<Cell>),
    Some(Rc<Value>),
    Map(Map),
    Record(DataId, Rc<[Value]>),
    Variant(DataId, u32, Rc<Value>),
    /// Sorted by the names' text.
    Struct(Rc<[(Name, Value)]>),
    Any(Rc<(Type, Value)>),
    TypeRep(Rc<Type>),
    /// Code of the machine that made it, with what it captured and the arguments given so far.
    Function(u32, Rc<[Value]>),
    Symbol(Rc<Symbol>),
}

#[derive(Debug)]
pub struct Cell {
    pub head: Value,
    pub tail: Value,
}

/// A long list would otherwise be dropped by recursion.
impl Drop for Cell {
    #[inline]
    fn drop(&mut self) {
        if !matches!(&self.tail, Value::Cons(next) if Rc::strong_count(next) == 1) {
            return;
        }
        let mut rest = std::mem::take(&mut self.tail);
        while let Value::Cons(cell) = rest {
            rest = Rc::into_inner(cell).map(|mut cell| std::mem::take(&mut cell.tail)).unwrap_or_default();
        }
    }
}

impl Value {
    pub fn text(text: &str) -> Value {
        Value::Text(text.into())
    }

    pub fn cons(head: Value, tail: Value) -> Value {
        Value::Cons(Cell { head, tail }.into())
    }

    pub fn list(items: impl IntoIterator<Item = Value, IntoIter: DoubleEndedIterator>) -> Value {
        items.into_iter().rfold(Value::Nil, |tail, head| Value::cons(head, tail))
    }

    pub fn optional(value: Option<Value>) -> Value {
        value.map_or(Value::None, |value| Value::Some(value.into()))
    }

    pub fn any(data: DataId, value: Value) -> Value {
        Value::Any((Type::named(data), value).into())
    }

    /// Of a list, as far as it is known.
    pub fn items(&self) -> impl Iterator<Item = &Value> {
        std::iter::successors(self.cell(), |cell| cell.tail.cell()).map(|cell| &cell.head)
    }

    fn cell(&self) -> Option<&Cell> {
        if let Value::Cons(cell) = self { Some(cell) } else { None }
    }

    /// Of a text or a party.
    pub fn as_str(&self) -> Option<&str> {
        if let Value::Text(text) | Value::Party(text) = self { Some(text) } else { None }
    }

    pub fn field(&self, program: &Program, name: &str) -> Option<&Value> {
        let Value::Record(data, fields) = self else { return None };
        fields.get(program[*data].position(program.known_name(name)?)?)
    }

    /// The values directly inside a piece of data.
    pub fn parts(&self) -> Vec<&Value> {
        match self {
            Value::Cons(_) => self.items().collect(),
            Value::Some(inner) | Value::Variant(_, _, inner) => vec![inner],
            Value::Map(map) => map.entries().into_iter().flat_map(|(key, value)| [key, value]).collect(),
            Value::Record(_, fields) => fields.iter().collect(),
            Value::Struct(members) => members.iter().map(|(_, member)| member).collect(),
            Value::Any(any) => vec![&any.1],
            _ => Vec::new(),
        }
    }

    /// The value and all that is in it.
    pub fn all_parts(&self) -> impl Iterator<Item = &Value> {
        let mut pending = vec![self];
        std::iter::from_fn(move || pending.pop().inspect(|next| pending.extend(next.parts().into_iter().rev())))
    }

    /// The same piece of known data, with other contract ids in it.
    pub fn with_ids(&self, id: &mut impl FnMut(ContractId) -> ContractId) -> Value {
        indenture_term::recurse(|| match self {
            Value::Contract(old) => Value::Contract(id(*old)),
            Value::Cons(_) => Value::list(self.items().map(|item| item.with_ids(id)).collect::<Vec<_>>()),
            Value::Some(inner) => Value::Some(inner.with_ids(id).into()),
            Value::Record(data, fields) => Value::Record(*data, fields.iter().map(|field| field.with_ids(id)).collect()),
            Value::Variant(data, position, argument) => Value::Variant(*data, *position, argument.with_ids(id).into()),
            Value::Map(map) => {
                let mut entries: Vec<_> =
                    map.entries().into_iter().map(|(key, value)| (key.with_ids(id), value.with_ids(id))).collect();
                entries.sort_by_key(|(key, _)| if let Value::Contract(id) = key { Some(*id) } else { None });
                Value::Map(Map::from_sorted(&entries))
            }
            other => other.clone(),
        })
    }

    pub fn ids(&self) -> impl Iterator<Item = ContractId> {
        self.all_parts().filter_map(|part| if let Value::Contract(id) = part { Some(*id) } else { None })
    }
}
