//! Contracts that were compiled together.

use alloy_json_abi::JsonAbi;
use serde::{Deserialize, Serialize};

use super::{Layout, wire};

/// Deserializing one checks every index and range in it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(try_from = "wire::UncheckedBundle")]
pub struct Bundle {
    pub contracts: Vec<Contract>,
    pub sources: Vec<SourceFile>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum ContractKind {
    #[default]
    Contract,
    Library,
}

/// A contract with code: interfaces and abstract contracts are left out.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Contract {
    pub name: String,
    pub kind: ContractKind,
    /// An index into [`Bundle::sources`].
    pub source: Option<usize>,
    /// It comes from a dependency, a test or a script, so it is scanned only when asked for by name.
    pub auxiliary: bool,
    pub creation: Option<Bytecode>,
    pub runtime: Option<Bytecode>,
    pub abi: Option<JsonAbi>,
    /// `None` unless it is certain.
    #[serde(default)]
    pub layout: Option<Layout>,
    /// It is known that the optimizer was off and the IR pipeline wasn't used.
    #[serde(default)]
    pub unoptimized: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Bytecode {
    /// With zeros in place of libraries' addresses.
    #[serde(with = "wire::bytes")]
    pub bytes: Vec<u8>,
    pub links: Vec<Link>,
    /// One entry per instruction, `None` for code that the compiler made up. Empty without source.
    #[serde(with = "wire::source_map")]
    pub source_map: Vec<Option<Span>>,
}

/// Twenty bytes that await a library's address.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Link {
    pub offset: usize,
    /// The library's bare name, or the placeholder's text where that is all there is.
    pub library: String,
}

/// Bytes of one of [`Bundle::sources`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Span {
    pub source: u32,
    pub start: u32,
    pub end: u32,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SourceFile {
    /// As the user would type it from the working folder.
    pub path: String,
    /// Exactly what the spans index.
    pub text: String,
    /// Functions and modifiers, by start.
    pub definitions: Vec<Definition>,
    /// By start.
    pub arithmetic: Vec<Arithmetic>,
    /// Start and end of each call of the built-in `assert`, sorted.
    #[serde(default)]
    pub assertions: Vec<(u32, u32)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Definition {
    /// `constructor`, `fallback` and `receive` for those.
    pub name: String,
    /// Empty for a free function.
    pub contract: String,
    pub start: u32,
    pub end: u32,
}

/// An integer `+`, `-`, `*` or `**` (also as `+=`, `++` and so on), or a conversion between integer types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Arithmetic {
    pub start: u32,
    pub end: u32,
    /// Of the result's type.
    pub signed: bool,
    pub bits: u16,
}

impl Contract {
    /// Unless the ABI says otherwise.
    pub fn is_payable(&self, selector: u32) -> bool {
        let mut functions = self.abi.iter().flat_map(JsonAbi::functions);
        let function = functions.find(|function| function.selector() == selector.to_be_bytes());
        function.is_none_or(|function| function.state_mutability == alloy_json_abi::StateMutability::Payable)
    }
}
