//! Loading every form of input, with real compilers.
#![cfg(test)]

mod artifacts;
mod hex;
mod projects;
mod sources;

use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;

use indenture_evm::input::{Bundle, Contract};
use indenture_solidity::{LoadError, LoadOptions, Loaded, load};
use indenture_toolchain::Toolchain;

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
