//! Values as Daml source.

use super::{ContractId, Value};
use crate::lf::{DataId, Program};
use chrono::{DateTime, Datelike, SecondsFormat, Timelike};

const MICROSECONDS_PER_DAY: i64 = 86_400_000_000;

/// What the builtin conversions to text give.
pub fn literal_text(value: &Value) -> Option<String> {
    Some(match value {
        Value::Int(number) => number.to_string(),
        Value::Numeric(number) => number.to_string(),
        Value::Big(number) => number.to_string(),
        Value::Text(text) | Value::Party(text) => text.to_string(),
        Value::Time(time) => DateTime::from_timestamp_micros(*time)?.to_rfc3339_opts(SecondsFormat::AutoSi, true),
        Value::Date(days) => DateTime::from_timestamp(i64::from(*days) * 86_400, 0)?.date_naive().to_string(),
        _ => return None,
    })
}

/// How to write what a value only refers to. The defaults are for people.
pub trait Style {
    fn party(&self, name: &str) -> String {
        name.into()
    }

    fn contract(&self, id: ContractId) -> String {
        format!("#{}", id.0)
    }

    /// What goes before the name of one of this type's constructors.
    fn qualifier(&self, _data: DataId) -> String {
        String::new()
    }

    fn name(&self, name: &str) -> String {
        name.into()
    }

    /// Whether the text has to compile.
    fn is_source(&self) -> bool {
        false
    }
}

impl Style for () {}

pub fn show(program: &Program, value: &Value, style: &dyn Style) -> String {
    Writer { program, style }.open(value)
}

struct Writer<'w> {
    program: &'w Program,
    style: &'w dyn Style,
}

impl Writer<'_> {
    fn closed(&self, value: &Value) -> String {
        let text = self.open(value);
        let is_atom = !text.contains([' ', '-']) || text.starts_with(['"', '[', '(']);
        if is_atom { text } else { format!("({text})") }
    }

    fn listed<'v>(&self, values: impl IntoIterator<Item = &'v Value>) -> String {
        values.into_iter().map(|value| self.open(value)).collect::<Vec<_>>().join(", ")
    }

    fn fields(&self, data: DataId, values: &[Value]) -> String {
        let field = |((name, _), value): (&(crate::lf::Name, _), &Value)| {
            format!("{} = {}", self.style.name(&self.program[*name]), self.open(value))
        };
        let fields: Vec<String> = self.program[data].fields().iter().zip(values).map(field).collect();
        if fields.is_empty() { String::new() } else { format!(" {{{}}}", fields.join(", ")) }
    }

    fn constructor(&self, data: DataId, position: u32) -> String {
        let name = self.program[data].name_at(position as usize).map_or("?", |name| &self.program[name]);
        self.style.qualifier(data) + &self.style.name(name)
    }

    fn open(&self, value: &Value) -> String {
        let program = self.program;
        match value {
            Value::Unit => "()".into(),
            Value::Bool(truth) => if *truth { "True" } else { "False" }.into(),
            Value::Text(text) => quoted(text),
            Value::Party(name) => self.style.party(name),
            Value::Contract(id) => self.style.contract(*id),
            Value::Time(time) if self.style.is_source() => source_time(*time),
            Value::Date(days) if self.style.is_source() => source_date(i64::from(*days)),
            Value::Nil | Value::Cons(_) => format!("[{}]", self.listed(value.items())),
            Value::None => "None".into(),
            Value::Some(inner) => format!("Some {}", self.closed(inner)),
            Value::Map(map) => {
                let entries: Vec<String> =
                    map.entries().into_iter().map(|(key, value)| format!("({})", self.listed([key, value]))).collect();
                format!("mapOf [{}]", entries.join(", "))
            }
            Value::Record(data, fields) => match (program.qualified(*data).as_str(), &fields[..]) {
                (name, _) if name.starts_with("DA.Types:Tuple") => format!("({})", self.listed(fields.iter())),
                ("DA.Time.Types:RelTime", [length]) => format!("microseconds {}", self.closed(length)),
                ("DA.Set.Types:Set", [Value::Map(map)]) => {
                    format!("setOf [{}]", self.listed(map.entries().into_iter().map(|(key, _)| key)))
                }
                _ => self.style.qualifier(*data) + &self.style.name(program.short(*data)) + &self.fields(*data, fields),
            },
            Value::Variant(data, position, argument) => {
                let constructor = self.constructor(*data, *position);
                match &**argument {
                    Value::Unit => constructor,
                    Value::Record(inner, fields) if program.short(*inner).contains('.') => {
                        constructor + &self.fields(*inner, fields)
                    }
                    other => format!("{constructor} {}", self.closed(other)),
                }
            }
            Value::Enum(data, position) => self.constructor(*data, *position),
            Value::Any(any) => self.open(&any.1),
            Value::TypeRep(of_type) => of_type.show(program),
            other => literal_text(other).unwrap_or_else(|| "_".into()),
        }
    }
}

fn quoted(text: &str) -> String {
    let escaped = text.chars().map(|letter| match letter {
        '"' | '\\' => format!("\\{letter}"),
        ' '..='~' => letter.into(),
        _ if letter.is_alphanumeric() => letter.into(),
        _ => format!("\\{}\\&", u32::from(letter)),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

fn source_date(days: i64) -> String {
    let date = DateTime::from_timestamp(days * 86_400, 0).unwrap_or_default();
    format!("date {} {} {}", date.year(), date.format("%b"), date.day())
}

fn source_time(time: i64) -> String {
    let clock = DateTime::from_timestamp_micros(time).unwrap_or_default();
    let day = source_date(time.div_euclid(MICROSECONDS_PER_DAY));
    let whole = format!("time ({day}) {} {} {}", clock.hour(), clock.minute(), clock.second());
    match clock.timestamp_subsec_micros() {
        0 => whole,
        rest => format!("addRelTime ({whole}) (microseconds {rest})"),
    }
}
