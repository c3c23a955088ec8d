//! A compiler's output, cut down to what a bundle needs so that it is cheap to cache.

pub mod abi;
mod assemble;
mod assertion;
mod ast;
mod combined;
mod diagnostic;
mod settings;
mod source_map;
mod variables;

use std::collections::BTreeMap;

use indenture_toolchain::Toolchain;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

pub use assemble::kind_of_code;
pub use ast::Outline;
pub use settings::records_unoptimized;

use crate::LoadError;

/// Part of every cache key. Change it whenever what is kept, or how it is derived, changes.
const FORMAT: &str = "solc output 4";

#[derive(Debug, Default, Deserialize, Serialize)]
pub struct Compiled {
    /// By file, then by name.
    pub contracts: BTreeMap<String, BTreeMap<String, CompiledContract>>,
    pub files: BTreeMap<String, CompiledFile>,
    errors: Vec<diagnostic::Diagnostic>,
}

#[derive(Debug, Default, Deserialize, Serialize)]
pub struct CompiledFile {
    /// What source maps call the file.
    pub id: Option<u32>,
    pub outline: Outline,
}

#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct CompiledContract {
    pub abi: Option<Vec<Value>>,
    pub evm: Evm,
    /// JSON, which has the hash of every source.
    pub metadata: Option<String>,
    pub storage_layout: Option<Box<RawValue>>,
    pub transient_storage_layout: Option<Box<RawValue>>,
    /// It follows from the settings, and no output is trusted to say it.
    #[serde(skip)]
    pub unoptimized: bool,
}

#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Evm {
    pub bytecode: Option<Code>,
    pub deployed_bytecode: Option<Code>,
}

#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Code {
    pub object: String,
    pub source_map: Option<String>,
    pub link_references: LinkReferences,
    /// By the number of the variable's declaration.
    pub immutable_references: Option<BTreeMap<String, Vec<LinkReference>>>,
}

/// By file, then by library.
pub type LinkReferences = BTreeMap<String, BTreeMap<String, Vec<LinkReference>>>;

#[derive(Debug, Deserialize, Serialize)]
pub struct LinkReference {
    start: usize,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct StandardOutput<'a> {
    contracts: BTreeMap<String, BTreeMap<String, CompiledContract>>,
    #[serde(borrow)]
    sources: BTreeMap<String, StandardSource<'a>>,
    errors: Vec<diagnostic::Diagnostic>,
}

#[derive(Deserialize)]
struct StandardSource<'a> {
    id: Option<u32>,
    #[serde(borrow)]
    ast: Option<&'a RawValue>,
    #[serde(rename = "legacyAST")]
    legacy_ast: Option<&'a RawValue>,
}

impl Compiled {
    /// Reads solc's standard JSON output.
    pub fn read(output: &str) -> Result<Self, String> {
        let StandardOutput { contracts, sources, mut errors } =
            serde_json::from_str(output).map_err(|error| error.to_string())?;
        errors.retain(diagnostic::Diagnostic::is_error);
        let mut files = BTreeMap::new();
        for (name, source) in sources {
            let outline = source.ast.or(source.legacy_ast).map(Outline::read).transpose()?.unwrap_or_default();
            files.insert(name, CompiledFile { id: source.id, outline });
        }
        let mut compiled = Self { contracts, files, errors };
        compiled.drop_derivable_layouts();
        Ok(compiled)
    }
}

/// What `compute` gave for this key before, in any process, or else what it gives now.
pub fn cached(
    toolchain: &Toolchain,
    key: &[&str],
    compute: impl FnOnce() -> Result<Compiled, LoadError>,
) -> Result<Compiled, LoadError> {
    let key = [&[FORMAT], key].concat();
    if let Some(known) = toolchain.recall(&key).and_then(|text| serde_json::from_str(&text).ok()) {
        return Ok(known);
    }
    let compiled = compute()?;
    if let Ok(text) = serde_json::to_string(&compiled) {
        toolchain.remember(&key, &text);
    }
    Ok(compiled)
}
