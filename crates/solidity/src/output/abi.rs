//! The JSON ABI of every compiler version.

use alloy_json_abi::{AbiItem, JsonAbi};
use serde::Deserialize;
use serde_json::Value;

pub fn parse(entries: Vec<Value>) -> Result<JsonAbi, String> {
    let callable = entries.into_iter().filter(|entry| !has_library_type(entry));
    callable.map(item).collect()
}

fn item(mut entry: Value) -> Result<AbiItem<'static>, String> {
    let fields = entry.as_object_mut().ok_or("an entry of the ABI is not an object")?;
    // Early versions of the specification let these be left out.
    fields.entry("type").or_insert("function".into());
    if fields["type"] == "function" {
        fields.entry("outputs").or_insert(Value::Array(Vec::new()));
    } else if fields["type"] == "event" {
        fields.entry("anonymous").or_insert(false.into());
    }
    AbiItem::deserialize(&entry)
        .map_err(|error| format!("the ABI's entry for {}: {error}", entry.get("name").unwrap_or(&entry["type"])))
}

/// A library's functions name storage pointers, enums and contracts in a way that the ABI can't encode.
fn has_library_type(entry: &Value) -> bool {
    let lists = ["inputs", "outputs", "components"].into_iter().filter_map(|key| entry[key].as_array());
    lists
        .flatten()
        .any(|parameter| parameter["type"].as_str().is_some_and(|name| !is_abi_type(name)) || has_library_type(parameter))
}

fn is_abi_type(name: &str) -> bool {
    const STEMS: [&str; 10] = ["address", "bool", "bytes", "fixed", "function", "int", "string", "tuple", "ufixed", "uint"];
    let stem = name.split(|c: char| c == '[' || c.is_ascii_digit()).next().unwrap_or_default();
    STEMS.contains(&stem) && !name.contains(' ')
}
