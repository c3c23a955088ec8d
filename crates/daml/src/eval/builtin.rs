//! The builtins that look only at the shape of their operands. The others need known values, or a symbolic model.

use super::{Failure, Machine, Result, Status};
use crate::lf::Builtin;
use crate::value::{Map, Value};

impl Machine<'_> {
    pub(super) fn builtin(&mut self, builtin: Builtin, operands: &[Value]) -> Result<Value> {
        Ok(match (builtin, operands) {
            (Builtin::Identity, [value]) => value.clone(),
            (Builtin::Trace, [message, value]) => {
                if let (Some(log), Value::Text(message)) = (&mut self.log, message) {
                    log.push(message.clone());
                }
                value.clone()
            }
            (Builtin::Error, [message]) => return Err(Failure::Error(message.as_str().unwrap_or_default().into()).into()),
            (Builtin::FailWithStatus, [id, Value::Int(category), message, meta]) => {
                let [id, message] = [id, message].map(|text| text.as_str().unwrap_or_default().to_owned());
                let meta = if let Value::Map(meta) = meta { meta.clone() } else { Map::default() };
                return Err(Failure::Status(Status { id, category: *category, message, meta }).into());
            }
            (Builtin::ExceptionMessage, [exception]) => self.exception_message(exception)?,
            (Builtin::Equal, [a, b]) => Value::Bool(self.are_equal(a, b)?),
            (Builtin::Less, [a, b]) | (Builtin::Greater, [b, a]) => Value::Bool(self.is_less(a, b)?),
            (Builtin::LessEq, [a, b]) | (Builtin::GreaterEq, [b, a]) => Value::Bool(!self.is_less(b, a)?),
            (Builtin::Foldl, [step, first, list]) => {
                let (mut total, mut rest) = (first.clone(), list.clone());
                while let Value::Cons(cell) = self.force(&rest)? {
                    total = self.apply(step, &[total, cell.head.clone()])?;
                    rest = cell.tail.clone();
                }
                total
            }
            (Builtin::Foldr, [step, last, list]) => {
                self.elements(list)?.into_iter().try_rfold(last.clone(), |total, item| self.apply(step, &[item, total]))?
            }
            (Builtin::EqualList, [test, first, second]) => Value::Bool(self.agree(test, first.clone(), second.clone())?),
            (Builtin::ContractIdToText, [Value::Contract(id)]) if !self.ledger.is_in_transaction() => {
                Value::Some(Value::text(&format!("00{:064x}", id.0)).into())
            }
            (Builtin::ContractIdToText, _) => Value::None,
            (Builtin::MapInsert, [key, value, map]) => {
                Value::Map(self.map(map).and_then(|map| self.changed(&map, key, Some(value)))?)
            }
            (Builtin::MapDelete, [key, map]) => Value::Map(self.map(map).and_then(|map| self.changed(&map, key, None))?),
            (Builtin::MapLookup, [key, map]) => Value::optional(self.map(map).and_then(|map| self.look_up(&map, key))?),
            (Builtin::MapSize, [map]) => Value::Int(self.map(map)?.len() as i64),
            (Builtin::MapKeys, [map]) => Value::list(self.map(map)?.entries().into_iter().map(|(key, _)| key.clone())),
            (Builtin::MapValues, [map]) => Value::list(self.map(map)?.entries().into_iter().map(|(_, value)| value.clone())),
            (Builtin::MapToList, [map]) => {
                let names = ["key", "value"].map(|name| self.program.known_name(name).unwrap_or_default());
                let entry =
                    |(key, value): (&Value, &Value)| Value::Struct([(names[0], key.clone()), (names[1], value.clone())].into());
                Value::list(self.map(map)?.entries().into_iter().map(entry))
            }
            _ if self.path.is_some() => self.symbolic_builtin(builtin, operands)?,
            _ => self.concrete_builtin(builtin, operands)?,
        })
    }

    pub(crate) fn concrete_builtin(&mut self, builtin: Builtin, operands: &[Value]) -> Result<Value> {
        match super::arithmetic::apply(builtin, operands) {
            Some(Some(value)) => Ok(value),
            Some(None) => Err(self.arithmetic_error(builtin, operands)),
            None => super::text::apply(self.program, builtin, operands),
        }
    }

    pub(crate) fn arithmetic_error(&mut self, builtin: Builtin, operands: &[Value]) -> Box<Failure> {
        let operands: Vec<String> =
            operands.iter().map(|operand| crate::value::literal_text(operand).unwrap_or_default()).collect();
        let message = Value::text(&format!("ArithmeticError while evaluating ({} {}).", builtin.name(), operands.join(" ")));
        match self.standard("DA.Exception.ArithmeticError:ArithmeticError") {
            Ok(data) => Failure::Exception(Value::any(data, Value::Record(data, [message].into()))).into(),
            Err(failure) => failure,
        }
    }

    pub fn elements(&mut self, list: &Value) -> Result<Vec<Value>> {
        let (mut items, mut rest) = (Vec::new(), list.clone());
        while let Value::Cons(cell) = self.force(&rest)? {
            items.push(cell.head.clone());
            rest = cell.tail.clone();
        }
        Ok(items)
    }

    fn agree(&mut self, test: &Value, mut first: Value, mut second: Value) -> Result<bool> {
        // The official engine gives the test every other pair the wrong way round, starting with the first.
        loop {
            let (a, b) = match (self.force(&first)?, self.force(&second)?) {
                (Value::Cons(a), Value::Cons(b)) => (a, b),
                ends => return Ok(matches!(ends, (Value::Nil, Value::Nil))),
            };
            let answer = self.apply(test, &[b.head.clone(), a.head.clone()])?;
            if !self.truth(&answer)? {
                return Ok(false);
            }
            (first, second) = (b.tail.clone(), a.tail.clone());
        }
    }

    pub fn truth(&mut self, value: &Value) -> Result<bool> {
        if let Value::Bool(truth) = self.force(value)? { Ok(truth) } else { Failure::ill_typed("a condition") }
    }

    fn map(&mut self, value: &Value) -> Result<Map> {
        if let Value::Map(map) = self.force(value)? { Ok(map) } else { Failure::ill_typed("a map") }
    }

    pub fn changed(&mut self, map: &Map, key: &Value, value: Option<&Value>) -> Result<Map> {
        check_key(key)?;
        self.offer_keys(map, key)?;
        map.with(key, value, &mut |other| self.order(key, other))
    }

    pub fn look_up(&mut self, map: &Map, key: &Value) -> Result<Option<Value>> {
        check_key(key)?;
        self.offer_keys(map, key)?;
        Ok(map.get(&mut |other| self.order(key, other))?.cloned())
    }
}

fn check_key(key: &Value) -> Result<()> {
    match key {
        Value::Function(..) => Err(Failure::NotComparable.into()),
        Value::Record(_, fields) => fields.iter().try_for_each(check_key),
        _ => key.parts().into_iter().try_for_each(check_key),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lf::{Expr, Program};

    #[test]
    fn lists_are_compared_with_every_other_pair_swapped() {
        let mut program = Program::default();
        program.main = program.add_package(Default::default());
        let mut machine = Machine::new(&program, Default::default());
        let less = machine.evaluate(&Expr::Builtin(Builtin::Less)).unwrap();
        let list = |items: [i64; 3]| Value::list(items.map(Value::Int));
        assert!(machine.agree(&less, list([2, 1, 2]), list([1, 2, 1])).unwrap());
        assert!(!machine.agree(&less, list([2, 1, 1]), list([1, 2, 2])).unwrap());
    }
}
