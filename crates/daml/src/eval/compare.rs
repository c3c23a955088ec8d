//! The language's one order on all data.

use super::{Failure, Machine, Result};
use crate::value::Value;
use indenture_term::recurse;
use std::cmp::Ordering;

impl Machine<'_> {
    pub fn are_equal(&mut self, a: &Value, b: &Value) -> Result<bool> {
        Ok(self.compare(a, b, false)?.is_eq())
    }

    pub fn is_less(&mut self, a: &Value, b: &Value) -> Result<bool> {
        match self.symbolic_less(a, b)? {
            Some(is_less) => Ok(is_less),
            None => Ok(self.order(a, b)?.is_lt()),
        }
    }

    pub fn order(&mut self, a: &Value, b: &Value) -> Result<Ordering> {
        self.compare(a, b, true)
    }

    /// Unless it `ranks` them, unequal symbols come out in any order, which saves a branch.
    fn compare(&mut self, a: &Value, b: &Value, ranks: bool) -> Result<Ordering> {
        Ok(match (a, b) {
            (Value::Input(a), Value::Input(b)) if a == b => Ordering::Equal,
            (Value::Input(_), _) | (_, Value::Input(_)) => {
                let (a, b) = (self.force(a)?, self.force(b)?);
                self.compare(&a, &b, ranks)?
            }
            (Value::Symbol(_), _) | (_, Value::Symbol(_)) => self.symbolic_order(a, b, ranks)?,
            (Value::Unit, Value::Unit) | (Value::Nil, Value::Nil) | (Value::None, Value::None) => Ordering::Equal,
            (Value::Nil, Value::Cons(_)) | (Value::None, Value::Some(_)) => Ordering::Less,
            (Value::Cons(_), Value::Nil) | (Value::Some(_), Value::None) => Ordering::Greater,
            (Value::Bool(a), Value::Bool(b)) => a.cmp(b),
            (Value::Int(a), Value::Int(b)) | (Value::Time(a), Value::Time(b)) => a.cmp(b),
            (Value::Date(a), Value::Date(b)) => a.cmp(b),
            (Value::Numeric(a), Value::Numeric(b)) => a.units().cmp(&b.units()),
            (Value::Big(a), Value::Big(b)) => a.compare(b),
            (Value::Text(a), Value::Text(b)) | (Value::Party(a), Value::Party(b)) => a.cmp(b),
            (&Value::Contract(a), &Value::Contract(b)) if ranks && a != b => self.order_of_ids(a, b)?,
            (Value::Contract(a), Value::Contract(b)) => a.cmp(b),
            (Value::Enum(_, a), Value::Enum(_, b)) => a.cmp(b),
            (Value::TypeRep(a), Value::TypeRep(b)) => a.compare(b, self.program),
            (Value::Variant(_, a, _), Value::Variant(_, b, _)) if a != b => a.cmp(b),
            (Value::Any(a), Value::Any(b)) if a.0 != b.0 => a.0.compare(&b.0, self.program),
            (Value::Function(..), Value::Function(..)) => return Err(Failure::NotComparable.into()),
            (Value::Record(_, a), Value::Record(_, b)) => self.in_turn(a.iter(), b.iter(), ranks)?,
            (Value::Cons(_), Value::Cons(_)) => {
                let (mut a, mut b) = (a, b);
                while let (Value::Cons(first), Value::Cons(second)) = (a, b) {
                    match recurse(|| self.compare(&first.head, &second.head, ranks))? {
                        Ordering::Equal => (a, b) = (&first.tail, &second.tail),
                        order => return Ok(order),
                    }
                }
                self.compare(a, b, ranks)?
            }
            _ if std::mem::discriminant(a) == std::mem::discriminant(b) => {
                self.in_turn(a.parts().into_iter(), b.parts().into_iter(), ranks)?
            }
            _ => return Failure::ill_typed("a comparison"),
        })
    }

    fn in_turn<'v, I: ExactSizeIterator<Item = &'v Value>>(&mut self, first: I, second: I, ranks: bool) -> Result<Ordering> {
        let by_length = first.len().cmp(&second.len());
        recurse(|| {
            let mut orders = first.zip(second).map(|(a, b)| self.compare(a, b, ranks));
            orders.find(|order| !matches!(order, Ok(Ordering::Equal))).unwrap_or(Ok(by_length))
        })
    }
}
