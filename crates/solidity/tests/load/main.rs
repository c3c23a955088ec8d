//! Loading every form of input, with real compilers.
#![cfg(test)]

mod artifacts;
mod constants;
mod facts;
mod hex;
mod layout_files;
mod layouts;
mod projects;
mod sources;

use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;

use indenture_evm::input::{Bundle, Contract, Home, Layout};
use indenture_solidity::{LoadError, LoadOptions, Loaded, load};
use indenture_toolchain::{Solc, Toolchain};
use serde_json::{Value, json};

static TOOLCHAIN: LazyLock<Toolchain> = LazyLock::new(|| Toolchain::new(false).with_variable("INDENTURE_SOLC", ""));

struct Folder(tempfile::TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: impl ToString) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text.to_string()).unwrap();
    }

    fn load_with(&self, name: &str, options: &LoadOptions) -> Result<Loaded, LoadError> {
        load(&self.path(name), options, &TOOLCHAIN)
    }

    fn load(&self, name: &str) -> Loaded {
        self.load_with(name, &LoadOptions::default()).unwrap_or_else(|error| panic!("{error}"))
    }

    fn bundle(&self, name: &str) -> Bundle {
        let Loaded { mut bundles, failures } = self.load(name);
        assert!(failures.is_empty() && bundles.len() == 1, "{} bundles, {failures:?}", bundles.len());
        bundles.remove(0)
    }

    /// With paths relative to the folder.
    fn describe(&self, error: &LoadError) -> String {
        error.to_string().replace(self.path("").to_str().unwrap(), "")
    }

    fn error(&self, name: &str) -> String {
        self.describe(&self.load_with(name, &LoadOptions::default()).expect_err("it loaded"))
    }
}

fn contract<'a>(bundle: &'a Bundle, name: &str) -> &'a Contract {
    bundle.contracts.iter().find(|contract| contract.name == name).unwrap_or_else(|| panic!("there is no {name}"))
}

/// Sorted, with auxiliary ones in brackets.
fn names<'a>(bundles: impl IntoIterator<Item = &'a Bundle>) -> String {
    let contracts = bundles.into_iter().flat_map(|bundle| &bundle.contracts);
    let mut names: Vec<_> =
        contracts.map(|each| if each.auxiliary { format!("[{}]", each.name) } else { each.name.clone() }).collect();
    names.sort();
    names.join(" ")
}

/// Whether some instruction of the runtime code maps to exactly this text.
fn maps_to(bundle: &Bundle, name: &str, text: &str) -> bool {
    let mut spans = contract(bundle, name).runtime.as_ref().unwrap().source_map.iter().flatten();
    spans.any(|span| &bundle.sources[span.source as usize].text[span.start as usize..span.end as usize] == text)
}

fn runtime<'a>(bundle: &'a Bundle, name: &str) -> &'a [u8] {
    &contract(bundle, name).runtime.as_ref().unwrap().bytes
}

/// The version that solc 0.5.9 and later leave at the end of the code.
fn compiler_of(bundle: &Bundle, name: &str) -> [u8; 3] {
    runtime(bundle, name).last_chunk::<5>().unwrap()[..3].try_into().unwrap()
}

/// Compiles one file with exactly this compiler.
fn compiled(version: &str, source: &str) -> Bundle {
    Folder::with(&[("A.sol", &format!("pragma solidity {version};\n{source}"))]).bundle("A.sol")
}

/// solc's standard output with trees, code, metadata and layouts.
fn full_output(version: &str, files: &[(&str, &str)]) -> Value {
    let wanted = ["abi", "metadata", "evm.bytecode", "evm.deployedBytecode", "storageLayout", "transientStorageLayout"];
    let sources: Value = files.iter().map(|(name, text)| (*name, json!({"content": text}))).collect();
    let settings = json!({"outputSelection": {"*": {"": ["ast"], "*": wanted}}});
    let input = json!({"language": "Solidity", "sources": sources, "settings": settings});
    let solc = Solc { version: version.parse().unwrap(), executable: None };
    let output: Value = serde_json::from_str(&TOOLCHAIN.compile(&solc, &input.to_string(), None).unwrap()).unwrap();
    assert!(output["contracts"].is_object(), "{version}: {}", output["errors"]);
    output
}

fn layout<'a>(bundle: &'a Bundle, name: &str) -> &'a Layout {
    contract(bundle, name).layout.as_ref().unwrap_or_else(|| panic!("{name} has no layout"))
}

fn home<'a>(layout: &'a Layout, name: &str) -> &'a Home {
    &layout.variables.iter().rfind(|variable| variable.name == name).unwrap_or_else(|| panic!("there is no {name}")).home
}
