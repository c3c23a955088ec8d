//! The real forge, offline, with npm's solc.

use crate::workspace::*;
use indenture_toolchain::{Solc, Toolchain, solc_releases};
use std::collections::BTreeMap;
use std::process::Command;

/// Runs the project in the folder. Gives each test contract's name, with why it fails if it does.
pub fn forge_test(workspace: &Workspace, folder: &str) -> BTreeMap<String, Option<String>> {
    let (toolchain, version) = (Toolchain::new(false), solc_releases().next_back().unwrap());
    let module = toolchain.cache_folder().unwrap().join(format!("solc/{version}/soljson.js"));
    // This installs the compiler.
    toolchain.compile(&Solc { version, executable: None }, "{}", None).unwrap();
    let mut forge = Command::new(toolchain.forge().unwrap());
    forge.args(["test", "--offline", "--json", "--use", concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/solc.js")]);
    let suites = Run::of(forge.current_dir(workspace.path(folder)).env("SOLJSON", module)).json();
    let outcomes = suites.as_object().unwrap().iter().map(|(name, suite)| {
        let (_, test) = suite["test_results"].as_object().unwrap().iter().next().unwrap();
        let failure = (test["status"] != "Success").then(|| test["reason"].as_str().unwrap_or_default().to_owned());
        (name.rsplit(':').next().unwrap().to_owned(), failure)
    });
    outcomes.collect()
}

#[track_caller]
pub fn assert_emitted_tests_pass(workspace: &Workspace, folder: &str) {
    let outcomes = forge_test(workspace, folder);
    assert_eq!(outcomes.len(), workspace.path(folder).join("test").read_dir().unwrap().count());
    assert!(!outcomes.is_empty() && outcomes.values().all(Option::is_none), "{outcomes:#?}");
}
