//! Takes the script library's values apart and builds them, by name, since their shapes vary with the SDK.

use super::Runner;
use crate::eval::{Failure, Result};
use crate::lf::{DataId, Primitive, Type};
use crate::value::Value;

pub fn unknown_form<T>(what: &str) -> Result<T> {
    Err(Failure::Unsupported(format!("a form of Daml Script with an unknown `{what}`")).into())
}

impl<'p> Runner<'_, 'p> {
    pub fn field<'v>(&self, record: &'v Value, name: &str) -> Result<&'v Value> {
        record.field(self.program, name).map_or_else(|| unknown_form(name), Ok)
    }

    /// The items of a list field that not every SDK has.
    pub fn listed<'v>(&self, record: &'v Value, name: &str) -> impl Iterator<Item = &'v Value> + use<'v> {
        record.field(self.program, name).into_iter().flat_map(Value::items)
    }

    pub fn text<'v>(&self, record: &'v Value, name: &str) -> Result<&'v str> {
        self.field(record, name)?.as_str().map_or_else(|| unknown_form(name), Ok)
    }

    pub fn constructor<'v>(&self, value: &'v Value) -> Result<(&'p str, &'v Value)> {
        let (data, position, argument) = match value {
            Value::Variant(data, position, argument) => (*data, *position, &**argument),
            Value::Enum(data, position) => (*data, *position, value),
            _ => return unknown_form("constructor"),
        };
        self.program[data]
            .name_at(position as usize)
            .map_or_else(|| unknown_form("constructor"), |name| Ok((&self.program[name], argument)))
    }

    /// A type of the script library, in whichever module this SDK has it.
    pub fn library_type(&self, name: &str) -> Option<DataId> {
        self.program
            .module_ids()
            .filter(|&module| self.program[module].package == self.library)
            .find_map(|module| self.program.find_in(module, name))
    }

    /// Fields that this SDK lacks are dropped, and optional ones that aren't given are empty.
    fn filled(&self, data: DataId, given: &[(&str, Value)]) -> Option<Value> {
        let field = |(name, of_type): &(_, Type)| {
            let value =
                given.iter().find(|(known, _)| *known == &self.program[*name as crate::lf::Name]).map(|(_, value)| value.clone());
            value.or((of_type.primitive() == Some(Primitive::Optional)).then_some(Value::None))
        };
        Some(Value::Record(data, self.program[data].fields().iter().map(field).collect::<Option<_>>()?))
    }

    pub fn record(&self, name: &str, fields: &[(&str, Value)]) -> Result<Value> {
        self.library_type(name).and_then(|data| self.filled(data, fields)).map_or_else(|| unknown_form(name), Ok)
    }

    /// A constructor's own fields are given by name, and a single argument under the empty name.
    pub fn variant_of(&self, data: DataId, constructor: &str, fields: &[(&str, Value)]) -> Option<Value> {
        let position = self.program[data].position(self.program.known_name(constructor)?)?;
        let argument = match (fields, self.program[data].type_at(position, &[])) {
            (_, None) => return Some(Value::Enum(data, position as u32)),
            ([("", argument)], _) => argument.clone(),
            (_, Some(of_type)) => of_type.data().map_or(Some(Value::Unit), |record| self.filled(record, fields))?,
        };
        Some(Value::Variant(data, position as u32, argument.into()))
    }

    pub fn variant(&self, name: &str, constructor: &str, fields: &[(&str, Value)]) -> Result<Value> {
        self.library_type(name).and_then(|data| self.variant_of(data, constructor, fields)).map_or_else(|| unknown_form(name), Ok)
    }

    pub fn either(&mut self, outcome: std::result::Result<Value, Value>) -> Result<Value> {
        let data = self.machine.standard("DA.Types:Either")?;
        Ok(Value::Variant(data, outcome.is_ok().into(), outcome.unwrap_or_else(|left| left).into()))
    }

    pub fn standard(&mut self, name: &'static str, fields: impl IntoIterator<Item = Value>) -> Result<Value> {
        Ok(Value::Record(self.machine.standard(name)?, fields.into_iter().collect()))
    }

    pub fn type_rep(&mut self, data: DataId) -> Result<Value> {
        self.standard("DA.Internal.Any:TemplateTypeRep", [Value::TypeRep(Type::named(data).into())])
    }

    pub fn any_template(&mut self, template: DataId, payload: Value) -> Result<Value> {
        self.standard("DA.Internal.Any:AnyTemplate", [Value::any(template, payload)])
    }

    pub fn any_id(&mut self, template: DataId, id: crate::value::ContractId) -> Result<Value> {
        let template = self.type_rep(template)?;
        self.record("AnyContractId", &[("templateId", template), ("contractId", Value::Contract(id))])
    }

    /// What a `TemplateTypeRep`, an `AnyTemplate`, an `AnyChoice` or an `AnyContractKey` holds.
    pub fn content<'v>(&self, wrapper: &'v Value) -> Result<(&'v Type, &'v Value)> {
        match wrapper.parts().first() {
            Some(Value::Any(any)) => Ok((&any.0, &any.1)),
            Some(&whole @ Value::TypeRep(of_type)) => Ok((of_type, whole)),
            _ => unknown_form("Any"),
        }
    }

    pub fn data_in(&self, record: &Value, name: &str) -> Result<DataId> {
        self.content(self.field(record, name)?)?.0.data().map_or_else(|| unknown_form(name), Ok)
    }
}
