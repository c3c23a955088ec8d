//! A file of bytecode, with the ABI that lies near it.

use std::path::Path;

use alloy_json_abi::JsonAbi;
use indenture_evm::input::{Bundle, Bytecode, Contract, HexError};

use crate::files::{self, TEXT_LIMIT};
use crate::output::{abi, kind_of_code};
use crate::{LoadError, Place};

pub fn load(path: &Path) -> Result<Bundle, LoadError> {
    let text = files::read(path, TEXT_LIMIT)?;
    let code = Bytecode::from_hex(&text).map_err(|error| {
        let (HexError::Digit { offset, .. } | HexError::HalfByte { offset } | HexError::Placeholder { offset }) = error;
        LoadError::Invalid { place: Place::at(path.display(), &text, offset), message: error.to_string() }
    })?;
    if code.bytes.is_empty() {
        return Err(LoadError::invalid(path, "the file holds no code"));
    }
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let name = stem.strip_suffix(".rt").unwrap_or(&stem);
    let named_runtime = name != stem || path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("bin-runtime"));
    let mut contract = Contract { name: name.into(), abi: nearby_abi(path, name)?, ..Contract::default() };
    if !named_runtime && code.is_creation() {
        contract.creation = Some(code);
    } else {
        contract.kind = kind_of_code(&code);
        contract.runtime = Some(code);
    }
    Ok(Bundle { contracts: vec![contract], sources: Vec::new() })
}

fn nearby_abi(code: &Path, name: &str) -> Result<Option<JsonAbi>, LoadError> {
    let candidates = [format!("{name}.abi"), format!("../abi/{name}.abi")].map(|relative| code.with_file_name(relative));
    let Some(path) = candidates.iter().find(|path| path.is_file()) else { return Ok(None) };
    let malformed = |cause: String| LoadError::invalid(path, format!("not an ABI: {cause}"));
    let entries = serde_json::from_str(&files::read(path, TEXT_LIMIT)?).map_err(|error| malformed(error.to_string()))?;
    abi::parse(entries).map(Some).map_err(malformed)
}
