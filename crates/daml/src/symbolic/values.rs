//! Looking into symbolic values: their forms, their order, and what they are in a model.

use super::path::Branch;
use super::{InputId, Inputs, Path, Sort};
use crate::eval::{Failure, Machine, Result};
use crate::lf::{Primitive, Program, Shape};
use crate::value::{ContractId, Map, Numeric, Value};
use indenture_solver::Model;
use indenture_term::{BigInt, Number, Term, U256, exact_word, recurse};
use std::cmp::Ordering;

/// What an id that the run never looked at is.
const DANGLING: ContractId = ContractId(u32::MAX);

const MOST_KEYS_OFFERED: usize = 8;

impl Inputs {
    /// The value with that constructor. A map is left as a list of its first key, its first value and the rest.
    fn formed(&mut self, program: &Program, id: InputId, form: usize) -> Result<Value> {
        let parts = self.parts(program, id, form).ok_or(Failure::Cut("a type that has no value to store"))?;
        let of_type = &self[id].of_type;
        Ok(match (of_type.primitive(), of_type.data(), &parts[..]) {
            (Some(Primitive::Bool), ..) => Value::Bool(form == 1),
            (Some(Primitive::Optional), ..) => Value::optional(parts.first().cloned()),
            (Some(Primitive::List), _, [head, tail]) => Value::cons(head.clone(), tail.clone()),
            (_, Some(data), []) if matches!(program[data].shape, Shape::Enum(_)) => Value::Enum(data, form as u32),
            (_, Some(data), [argument]) => Value::Variant(data, form as u32, argument.clone().into()),
            _ => Value::list(parts.iter().cloned()),
        })
    }

    pub fn is_map(&self, id: InputId) -> bool {
        matches!(self[id].of_type.primitive(), Some(Primitive::Map | Primitive::TextMap))
    }

    pub fn is_id(&self, id: InputId) -> bool {
        self[id].of_type.primitive() == Some(Primitive::ContractId)
    }

    /// Truths and enums count as integers.
    pub fn number(&mut self, value: &Value) -> Option<(Sort, Number)> {
        Some(match value {
            Value::Symbol(symbol) => (symbol.sort, symbol.number.clone()),
            Value::Int(number) => (Sort::Int, Number::constant(*number)),
            Value::Numeric(number) => (Sort::Numeric(number.scale), Number::constant(number.units())),
            Value::Time(time) => (Sort::Time, Number::constant(*time)),
            Value::Date(days) => (Sort::Date, Number::constant(*days)),
            Value::Party(name) => (Sort::Party, Number::constant(self.number_of(Sort::Party, name))),
            Value::Text(text) => (Sort::Text, Number::constant(self.number_of(Sort::Text, text))),
            Value::Bool(truth) => (Sort::Int, Number::constant(u8::from(*truth))),
            Value::Enum(_, position) => (Sort::Int, Number::constant(*position)),
            &Value::Input(id) if !self.is_id(id) => (Sort::Int, Number::word(&self.terms, self[id].form)),
            _ => return None,
        })
    }

    /// Values for a variable that read better than the one that it has, the best first.
    pub fn round_values(&self, variable: Term, value: U256) -> Vec<U256> {
        let mut values = vec![self.terms.preferred(variable)];
        if let Some((_, symbol)) =
            self.scalars.get(&variable).filter(|(_, symbol)| !matches!(symbol.sort, Sort::Party | Sort::Text))
        {
            let (least, units) = (symbol.number.evaluate(|_| U256::ZERO), symbol.number.evaluate(|_| value));
            let step = BigInt::from(if symbol.sort == Sort::Time { 86_400_000_000 } else { symbol.sort.one() });
            let small = [1, 2, 10, 50, 200, 1000, -1, -100, 0]
                .map(|count| &step * count)
                .into_iter()
                .filter(|_| symbol.sort != Sort::Time);
            let near = [0, 1, -1].map(|steps| (&units / &step + steps) * &step);
            values.extend(small.chain(near).filter_map(|units| exact_word(&(units - &least))));
        }
        values
    }

    pub fn scalar_of(&self, sort: Sort, number: &BigInt) -> Value {
        let units = i128::try_from(number).unwrap_or_default().clamp(*sort.range().start(), *sort.range().end());
        match sort {
            Sort::Int => Value::Int(units as i64),
            Sort::Numeric(scale) => Numeric::new(units, scale).map(Value::Numeric).unwrap_or_default(),
            Sort::Time => Value::Time(units as i64),
            Sort::Date => Value::Date(units as i32),
            Sort::Party => Value::Party(self.name_of(sort, units as usize)),
            Sort::Text => Value::Text(self.name_of(sort, units as usize)),
        }
    }
}

impl Path {
    fn form(&mut self, id: InputId) -> usize {
        let (input, terms) = (&self.inputs[id], self.terms());
        if !input.is_beyond(self.inputs.most_items) {
            return self.choose(input.form, input.forms);
        }
        let (variable, form) = (input.form, self.model.value(&terms, input.form));
        self.branch(terms.eq(variable, terms.constant(form)), Branch::Bound, true);
        form.saturating_to()
    }
}

impl Machine<'_> {
    /// The value with its outermost constructor known.
    #[inline]
    pub fn force(&mut self, value: &Value) -> Result<Value> {
        if let Value::Input(id) = value { self.force_input(*id) } else { Ok(value.clone()) }
    }

    fn force_input(&mut self, id: InputId) -> Result<Value> {
        let program = self.program;
        let Some(path) = self.path() else { return Failure::ill_typed("an unknown outside a search") };
        if path.inputs.is_id(id) {
            return self.identify(&Value::Input(id)).map(Value::Contract);
        }
        let form = path.form(id);
        let value = path.inputs.formed(program, id, form)?;
        if path.inputs.is_map(id) { self.map_from(&value, Self::force) } else { Ok(value) }
    }

    fn map_from(&mut self, parts: &Value, rest_of: impl FnOnce(&mut Self, &Value) -> Result<Value>) -> Result<Value> {
        let [key, value, rest] = &parts.items().collect::<Vec<_>>()[..] else { return Ok(Value::Map(Map::default())) };
        let Value::Map(rest) = rest_of(self, rest)? else { return Failure::ill_typed("a map") };
        Ok(Value::Map(self.changed(&rest, key, Some(value))?))
    }

    /// What the value is in the model, or else in the one that the run follows. It notes no branch.
    pub fn ground(&mut self, value: &Value, model: Option<&Model>) -> Result<Value> {
        let program = self.program;
        let Some(path) = self.path.as_deref_mut() else { return Ok(value.clone()) };
        let terms = path.terms();
        let number = |term: Term| model.unwrap_or(&path.model).value(&terms, term);
        let formed = match value {
            Value::Symbol(symbol) => return Ok(path.inputs.scalar_of(symbol.sort, &symbol.number.evaluate(number))),
            &Value::Input(id) if path.inputs.is_id(id) => return Ok(Value::Contract(path.id_of(id).unwrap_or(DANGLING))),
            &Value::Input(id) => {
                let form = number(path.inputs[id].form).saturating_to();
                let (formed, is_map) = (path.inputs.formed(program, id, form)?, path.inputs.is_map(id));
                let formed = recurse(|| self.ground(&formed, model))?;
                return if is_map { self.map_from(&formed, |_, rest| Ok(rest.clone())) } else { Ok(formed) };
            }
            known => known,
        };
        let mut ground = |part: &Value| recurse(|| self.ground(part, model));
        Ok(match formed {
            Value::Cons(cell) => Value::cons(ground(&cell.head)?, ground(&cell.tail)?),
            Value::Some(inner) => Value::Some(ground(inner)?.into()),
            Value::Record(data, fields) => Value::Record(*data, fields.iter().map(ground).collect::<Result<_>>()?),
            Value::Variant(data, position, argument) => Value::Variant(*data, *position, ground(argument)?.into()),
            Value::Map(_) => {
                let parts: Vec<Value> = formed.parts().into_iter().map(ground).collect::<Result<_>>()?;
                Value::Map(parts.chunks(2).try_fold(Map::default(), |map, entry| self.changed(&map, &entry[0], entry.get(1)))?)
            }
            other => other.clone(),
        })
    }

    /// `None` unless one of them is a symbolic number or time, for which one branch is enough.
    pub(crate) fn symbolic_less(&mut self, a: &Value, b: &Value) -> Result<Option<bool>> {
        let ((Value::Symbol(_), _) | (_, Value::Symbol(_))) = (a, b) else { return Ok(None) };
        let Some(path) = self.path() else { return Ok(None) };
        Ok(match path.number(a).zip(path.number(b)) {
            Some(((Sort::Party | Sort::Text, _), _)) | None => None,
            Some(((_, a), (_, b))) => Some(path.decide(path.terms().below(&a, &b))),
        })
    }

    pub(crate) fn symbolic_order(&mut self, a: &Value, b: &Value, ranks: bool) -> Result<Ordering> {
        let Some(path) = self.path() else { return Failure::ill_typed("a symbol outside a search") };
        let Some(((sort, first), (_, second))) = path.number(a).zip(path.number(b)) else {
            return Failure::ill_typed("a comparison");
        };
        let terms = path.terms();
        if path.decide(terms.equal(&first, &second)) {
            return Ok(Ordering::Equal);
        }
        let is_less = match sort {
            _ if !ranks => true,
            // A search takes names in the order that they happen to have.
            Sort::Party | Sort::Text if !path.is_proving() => self.ground(a, None)?.as_str() < self.ground(b, None)?.as_str(),
            Sort::Party | Sort::Text => path.either_way(),
            _ => path.decide(terms.below(&first, &second)),
        };
        Ok(if is_less { Ordering::Less } else { Ordering::Greater })
    }

    /// A search keeps to one order of names, so the way down a map would pass by keys that this one could be made equal to.
    pub(crate) fn offer_keys(&mut self, map: &Map, key: &Value) -> Result<()> {
        if self.path.as_ref().is_some_and(|path| !path.is_proving()) && (2..=MOST_KEYS_OFFERED).contains(&map.len()) {
            for (other, _) in map.entries() {
                if self.are_equal(key, other)? {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Of different ids. A real ledger's are hashes, so a proof allows either order.
    pub(crate) fn order_of_ids(&mut self, a: ContractId, b: ContractId) -> Result<Ordering> {
        Ok(match self.path().filter(|path| path.is_proving()).map(Path::either_way) {
            Some(true) => b.cmp(&a),
            _ => a.cmp(&b),
        })
    }
}
