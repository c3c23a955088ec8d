//! solc's `storageLayout` output. It has no constants, immutables, bases or members of enums.

use std::collections::BTreeMap;
use std::path::Path;

use alloy_primitives::U256;
use indenture_evm::input::{Home, Layout, Position, Type, TypeId, Variable};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::type_name::{array_length, decimal, plain};
use crate::LoadError;
use crate::files::{self, JSON_LIMIT};

const WORD: U256 = U256::from_limbs([32, 0, 0, 0]);

/// Reads solc's `storageLayout` JSON, bare or under that key. The result has passed [`Layout::check`].
pub fn read_layout(path: &Path) -> Result<Layout, LoadError> {
    let text = files::read(path, JSON_LIMIT)?;
    let fields: BTreeMap<String, &RawValue> = serde_json::from_str(&text).map_err(|error| {
        LoadError::invalid(path, format!("not a JSON object, as `forge inspect NAME storageLayout --json` writes: {error}"))
    })?;
    let field = |key| fields.get(key).map(|value| value.get());
    let reported = match field("storageLayout") {
        Some(storage) => Reported { storage, transient: field("transientStorageLayout") },
        None if fields.contains_key("storage") => Reported { storage: &text, transient: None },
        None => return Err(LoadError::invalid(path, "not a storage layout: it has neither `storage` nor `storageLayout`")),
    };
    reported.layout().map_err(|cause| LoadError::invalid(path, format!("the storage layout is malformed: {cause}")))
}

/// The JSON of `storageLayout` and `transientStorageLayout`.
pub struct Reported<'a> {
    pub storage: &'a str,
    pub transient: Option<&'a str>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with `storage` and `types`")]
struct Table {
    storage: Vec<Entry>,
    /// Null if there are no variables.
    types: Option<BTreeMap<String, Description>>,
}

#[derive(Deserialize)]
struct Entry {
    label: String,
    slot: Value,
    offset: u8,
    #[serde(rename = "type")]
    kind: String,
    /// `FILE:NAME` of the contract that was compiled, whichever base declares the variable.
    contract: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Description {
    encoding: String,
    label: String,
    number_of_bytes: Value,
    key: Option<String>,
    value: Option<String>,
    base: Option<String>,
    members: Option<Vec<Entry>>,
}

type Numbering<'a> = BTreeMap<&'a str, TypeId>;

impl Reported<'_> {
    pub fn layout(&self) -> Result<Layout, String> {
        let mut layout = Layout::default();
        let parse = |json| serde_json::from_str::<Table>(json).map_err(|error| error.to_string());
        parse(self.storage)?.add_to(&mut layout, Home::Storage)?;
        if let Some(json) = self.transient.filter(|json| *json != "null") {
            parse(json)?.add_to(&mut layout, Home::Transient)?;
        }
        Ok(layout)
    }
}

impl Table {
    fn add_to(self, layout: &mut Layout, home: fn(Position) -> Home) -> Result<(), String> {
        let types = self.types.unwrap_or_default();
        let numbering: Numbering = types.keys().map(String::as_str).zip(layout.types.len()..).collect();
        for (key, description) in &types {
            layout.types.push(description.kind(key, &numbering).map_err(|cause| format!("in the type `{key}`, {cause}"))?);
        }
        for entry in &self.storage {
            let (name, kind, at) = entry.resolve(&numbering)?;
            layout.variables.push(Variable { name, kind, home: home(at) });
        }
        if layout.lineage.is_empty() {
            let named = self.storage.last().and_then(|entry| entry.contract.as_ref()?.rsplit(':').next());
            layout.lineage.extend(named.map(String::from));
        }
        layout.check()?;
        // Users of the layout work sizes out for themselves, so the file must agree with them.
        for ((key, description), &kind) in types.iter().zip(numbering.values()) {
            let size = layout.packed_len(kind).map_or(layout.slots(kind).checked_mul(WORD), |len| Some(U256::from(len)));
            if size != number(&description.number_of_bytes) {
                return Err(format!("the type `{key}` cannot take {} bytes", description.number_of_bytes));
            }
        }
        Ok(())
    }
}

impl Entry {
    fn resolve(&self, numbering: &Numbering) -> Result<(String, TypeId, Position), String> {
        let slot = number(&self.slot).ok_or_else(|| format!("the slot of `{}` is not a number below 2^256", self.label))?;
        Ok((self.label.clone(), look_up(numbering, &self.kind)?, Position { slot, offset: self.offset }))
    }
}

impl Description {
    fn kind(&self, key: &str, numbering: &Numbering) -> Result<Type, String> {
        let part = |field: &Option<String>, name| look_up(numbering, field.as_ref().ok_or(format!("`{name}` is missing"))?);
        let size = number(&self.number_of_bytes).ok_or("`numberOfBytes` is not a number below 2^256")?;
        Ok(match (self.encoding.as_str(), &self.members) {
            ("bytes", _) => Type::Text,
            ("mapping", _) => Type::Mapping { key: part(&self.key, "key")?, value: part(&self.value, "value")? },
            ("dynamic_array", _) => Type::Array { element: part(&self.base, "base")?, len: None },
            ("inplace", Some(members)) => Type::Struct {
                name: self.label.rsplit([' ', '.']).next().unwrap_or_default().into(),
                members: members.iter().map(|member| member.resolve(numbering)).collect::<Result<_, _>>()?,
                slots: size / WORD,
            },
            ("inplace", None) if self.label.ends_with(']') => {
                let len = array_length(&self.label).ok_or("the label has no length")?;
                Type::Array { element: part(&self.base, "base")?, len: Some(len) }
            }
            ("inplace", None) => {
                self.value_type(key, size).ok_or(format!("`{}` is no value type of {size} bytes", self.label))?
            }
            (other, _) => return Err(format!("the encoding `{other}` is unknown")),
        })
    }

    fn value_type(&self, key: &str, size: U256) -> Option<Type> {
        let len = u8::try_from(size).ok()?;
        let starts_with = |prefix: &&str| self.label.starts_with(prefix);
        // The file doesn't say what a user-defined value type stands for, not even whether it is signed.
        if key.starts_with("t_userDefinedValueType") || ["function ", "fixed", "ufixed"].iter().any(starts_with) {
            Some(Type::Opaque { len })
        } else if starts_with(&"enum ") {
            // An enum without its members would seem to have no values.
            Some(Type::Unsigned { bits: u16::from(len) * 8 })
        } else {
            plain(&self.label).filter(|kind| *kind != Type::Text)
        }
    }
}

fn look_up(numbering: &Numbering, key: &str) -> Result<TypeId, String> {
    numbering.get(key).copied().ok_or_else(|| format!("`{key}` is not among the `types`"))
}

/// solc writes decimal text. A file written by hand may have a JSON number, or a hash in hexadecimal.
fn number(value: &Value) -> Option<U256> {
    let Some(text) = value.as_str() else { return value.as_u64().map(U256::from) };
    match text.strip_prefix("0x") {
        Some(digits) if !digits.is_empty() => U256::from_str_radix(digits, 16).ok(),
        _ => decimal(text),
    }
}
