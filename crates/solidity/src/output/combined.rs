//! The output of `solc --combined-json`, in the shape of its standard output.

use std::collections::BTreeMap;

use alloy_primitives::{hex, keccak256};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::{RawValue, to_raw_value};

use super::{Code, Compiled, CompiledContract, CompiledFile, Evm, LinkReference, LinkReferences};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct CombinedOutput {
    /// By `FILE:NAME`.
    contracts: BTreeMap<String, CombinedContract>,
    #[serde(default)]
    source_list: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct CombinedContract {
    /// Before solc 0.8, a string that holds the JSON.
    abi: Option<Value>,
    bin: Option<String>,
    bin_runtime: Option<String>,
    srcmap: Option<String>,
    srcmap_runtime: Option<String>,
    metadata: Option<String>,
    /// Like `abi`.
    storage_layout: Option<Value>,
}

impl Compiled {
    pub fn read_combined(output: &str) -> Result<Self, serde_json::Error> {
        let CombinedOutput { contracts, source_list } = serde_json::from_str(output)?;
        let files =
            source_list.into_iter().zip(0..).map(|(name, id)| (name, CompiledFile { id: Some(id), ..Default::default() }));
        let mut compiled = Self { files: files.collect(), ..Self::default() };
        let placeholders: Vec<_> = contracts.keys().flat_map(|key| placeholders(key).map(|text| (text, key.clone()))).collect();
        let code = |object: Option<String>, source_map| {
            object.map(|object| Code {
                link_references: link_references(&object, &placeholders),
                object,
                source_map,
                ..Code::default()
            })
        };
        for (key, contract) in contracts {
            let abi = match contract.abi {
                Some(Value::String(text)) => serde_json::from_str(&text)?,
                abi => serde_json::from_value(abi.unwrap_or_default())?,
            };
            let evm = Evm {
                bytecode: code(contract.bin, contract.srcmap),
                deployed_bytecode: code(contract.bin_runtime, contract.srcmap_runtime),
            };
            let storage_layout = contract.storage_layout.and_then(|layout| match layout {
                Value::String(text) => RawValue::from_string(text).ok(),
                layout => to_raw_value(&layout).ok(),
            });
            let contract = CompiledContract { abi, evm, metadata: contract.metadata, storage_layout, ..Default::default() };
            let (file, name) = file_and_name(&key);
            compiled.contracts.entry(file).or_default().insert(name, contract);
        }
        Ok(compiled)
    }
}

fn file_and_name(key: &str) -> (String, String) {
    let (file, name) = key.rsplit_once(':').unwrap_or(("", key));
    (file.into(), name.into())
}

/// What stands for a library's address, since solc 0.5 and before.
fn placeholders(key: &str) -> [String; 2] {
    [format!("__${}$__", hex::encode(&keccak256(key)[..17])), format!("__{key:_<36.36}__")]
}

fn link_references(object: &str, placeholders: &[(String, String)]) -> LinkReferences {
    let mut references = LinkReferences::new();
    for (placeholder, key) in placeholders {
        for (digit, _) in object.match_indices(placeholder) {
            let (file, name) = file_and_name(key);
            references.entry(file).or_default().entry(name).or_default().push(LinkReference { start: digit / 2 });
        }
    }
    references
}
