//! Decimals, which are exact: no operator on them rounds.

use super::Judge;
use super::evaluate::mismatch;
use super::place::Place;
use crate::error::Result;
use crate::{Binary, Expr, Value, Vocabulary};
use indenture_term::{BigInt, Number};

/// Units of the last place, and how many places there are.
pub(super) type Decimal = (Number, u32);

pub(super) fn with_places<T>(number: Number, places: u32) -> Value<T> {
    if places == 0 { Value::Number(number) } else { Value::Decimal(number, places) }
}

pub(super) fn as_decimal<T>(value: &Value<T>) -> Option<Decimal> {
    match value {
        Value::Number(number) => Some((number.clone(), 0)),
        Value::Decimal(number, places) => Some((number.clone(), *places)),
        _ => None,
    }
}

/// Both with the places of the one that has more.
pub(super) fn aligned(both: [Decimal; 2]) -> ([Number; 2], u32) {
    let most = both[0].1.max(both[1].1);
    (both.map(|(number, places)| &number * &Number::constant(BigInt::from(10).pow(most - places))), most)
}

impl<V: Vocabulary> Judge<'_, V> {
    pub(super) fn decimal(&mut self, expr: &Expr, place: Place) -> Result<Decimal> {
        let value = self.value(expr, place)?;
        self.demand_decimal(expr, value, place)
    }

    pub(super) fn demand_decimal(&mut self, expr: &Expr, value: Value<V::Thing>, place: Place) -> Result<Decimal> {
        let value = self.demand_plain(expr, value, place)?;
        as_decimal(&value).ok_or_else(|| mismatch(expr, "a number", &value))
    }

    pub(super) fn on_decimals(
        &mut self,
        expr: &Expr,
        op: Binary,
        [a, b]: [Decimal; 2],
        right: &Expr,
        place: Place,
    ) -> Result<Value<V::Thing>> {
        let ([a, b], places) = match op {
            Binary::Multiply => ([a.0, b.0], a.1 + b.1),
            Binary::Divide | Binary::Remainder | Binary::Power | Binary::ShiftLeft | Binary::ShiftRight if a.1 + b.1 > 0 => {
                return Err(expr.span.error(format!("`{}` takes no decimals; multiply the other side", op.spelling())));
            }
            _ => aligned([a, b]),
        };
        Ok(match self.on_numbers(expr, op, [&a, &b], right, place)? {
            Value::Number(number) => with_places(number, places),
            truth => truth,
        })
    }
}
