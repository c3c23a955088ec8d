//! Concrete data as JSON, which is how it is saved and how it passes between threads.

use super::{ContractId, DAYS, MICROSECONDS, Map, Numeric, Value};
use crate::lf::{Primitive, Program, Shape, Type};
use serde_json::{Value as Json, json};

pub fn to_json(program: &Program, value: &Value) -> Json {
    let all = |values: Vec<&Value>| values.into_iter().map(|value| to_json(program, value)).collect::<Vec<_>>();
    let constructor =
        |data, position: u32| program[data as crate::lf::DataId].name_at(position as usize).map(|name| &program[name]);
    match value {
        Value::Bool(truth) => json!(truth),
        Value::Int(number) => json!(number),
        Value::Numeric(number) => json!({"numeric": number.padded()}),
        Value::Big(number) => json!({"bignumeric": number.to_string()}),
        Value::Text(text) => json!(**text),
        Value::Party(name) => json!({"party": **name}),
        Value::Contract(id) => json!({"id": format!("#{}", id.0)}),
        Value::Date(days) => json!({"date": days}),
        Value::Time(time) => json!({"time": time}),
        Value::Nil | Value::Cons(_) => json!(all(value.parts())),
        Value::None => json!({"none": true}),
        Value::Some(inner) => json!({"some": to_json(program, inner)}),
        Value::Map(_) => json!({"map": all(value.parts()).chunks(2).collect::<Vec<_>>()}),
        Value::Record(..) | Value::Struct(_) => json!({"record": all(value.parts())}),
        Value::Variant(data, position, argument) => {
            json!({"variant": constructor(*data, *position), "value": to_json(program, argument)})
        }
        Value::Enum(data, position) => json!({"enum": constructor(*data, *position)}),
        _ => json!({}),
    }
}

/// `None` if it isn't of that type. A map's keys are taken in the order given.
pub fn from_json(program: &Program, json: &Json, of_type: &Type) -> Option<Value> {
    let within =
        |key: &str, range: std::ops::RangeInclusive<i64>| json.get(key)?.as_i64().filter(|number| range.contains(number));
    let Some(primitive) = of_type.primitive() else { return data_from_json(program, json, of_type) };
    Some(match primitive {
        Primitive::Unit => Value::Unit,
        Primitive::Bool => Value::Bool(json.as_bool()?),
        Primitive::Int => Value::Int(json.as_i64()?),
        Primitive::Numeric => Value::Numeric(Numeric::literal(json.get("numeric")?.as_str()?)?.cast(of_type.scale())?),
        Primitive::Text => Value::text(json.as_str()?),
        Primitive::Party => Value::Party(json.get("party")?.as_str()?.into()),
        Primitive::ContractId => Value::Contract(ContractId(json.get("id")?.as_str()?.strip_prefix('#')?.parse().ok()?)),
        Primitive::Date => Value::Date(within("date", DAYS)? as i32),
        Primitive::Time => Value::Time(within("time", MICROSECONDS)?),
        Primitive::List => Value::list(
            json.as_array()?.iter().map(|item| from_json(program, item, &of_type.argument(0))).collect::<Option<Vec<_>>>()?,
        ),
        Primitive::Optional if json.get("none").is_some() => Value::None,
        Primitive::Optional => Value::Some(from_json(program, json.get("some")?, &of_type.argument(0))?.into()),
        Primitive::Map | Primitive::TextMap => {
            let [key, value] = of_type.entry();
            let entry =
                |entry: &Json| Some((from_json(program, entry.get(0)?, &key)?, from_json(program, entry.get(1)?, &value)?));
            Value::Map(Map::from_sorted(&json.get("map")?.as_array()?.iter().map(entry).collect::<Option<Vec<_>>>()?))
        }
        _ => return None,
    })
}

fn data_from_json(program: &Program, json: &Json, of_type: &Type) -> Option<Value> {
    let id = of_type.data()?;
    let data = &program[id];
    let position = |key: &str| data.position(program.known_name(json.get(key)?.as_str()?)?);
    let part = |position: usize, json: &Json| from_json(program, json, &data.type_at(position, &of_type.arguments)?);
    match &data.shape {
        Shape::Record(fields) => {
            let given = json.get("record")?.as_array().filter(|given| given.len() == fields.len())?;
            Some(Value::Record(id, given.iter().enumerate().map(|(position, json)| part(position, json)).collect::<Option<_>>()?))
        }
        Shape::Variant(_) => {
            Some(Value::Variant(id, position("variant")? as u32, part(position("variant")?, json.get("value")?)?.into()))
        }
        Shape::Enum(_) => Some(Value::Enum(id, position("enum")? as u32)),
        _ => None,
    }
}
