//! Each tool's files are laid out here from a real compiler's output.

use std::sync::LazyLock;

use indenture_toolchain::Solc;
use serde_json::{Value, json};

use crate::{Folder, TOOLCHAIN, contract, maps_to, names};

const BASE: &str = "pragma solidity 0.8.39; library Fees { function cut() external {} }
    abstract contract Base { uint n; function up() external { n += 1; Fees.cut(); } }";
const SHOP: &str = "pragma solidity 0.8.39; import './Base.sol'; contract Shop is Base { function down() external { n -= 1; } }";

static INPUT: LazyLock<Value> = LazyLock::new(|| {
    let selection = json!({"*": {"": ["ast"], "*": ["abi", "metadata", "evm.bytecode", "evm.deployedBytecode"]}});
    let sources = json!({"src/Base.sol": {"content": BASE}, "src/Shop.sol": {"content": SHOP}});
    json!({"language": "Solidity", "sources": sources, "settings": {"outputSelection": selection}})
});

static OUTPUT: LazyLock<Value> = LazyLock::new(|| {
    let solc = Solc { version: semver::Version::new(0, 8, 39), executable: None };
    serde_json::from_str(&TOOLCHAIN.compile(&solc, &INPUT.to_string(), None).unwrap()).unwrap()
});

fn project() -> Folder {
    Folder::with(&[("src/Base.sol", BASE), ("src/Shop.sol", SHOP)])
}

fn shop() -> &'static Value {
    &OUTPUT["contracts"]["src/Shop.sol"]["Shop"]
}

/// Whether Shop's own code, and the code that it inherits, have source lines.
fn mapped(folder: &Folder, name: &str, expected: &str) -> [bool; 2] {
    let bundle = folder.bundle(name);
    assert_eq!(names([&bundle]), expected);
    let shop = contract(&bundle, "Shop");
    assert_eq!(shop.runtime.as_ref().unwrap().links[0].library, "Fees");
    assert_eq!(shop.abi.as_ref().unwrap().functions.len(), 2);
    ["n -= 1", "n += 1"].map(|text| maps_to(&bundle, "Shop", text))
}

fn hardhat_artifact() -> Value {
    let (creation, runtime) = (&shop()["evm"]["bytecode"], &shop()["evm"]["deployedBytecode"]);
    let prefixed = |code: &Value| format!("0x{}", code["object"].as_str().unwrap());
    json!({
        "contractName": "Shop", "sourceName": "src/Shop.sol", "abi": shop()["abi"],
        "bytecode": prefixed(creation), "linkReferences": creation["linkReferences"],
        "deployedBytecode": prefixed(runtime), "deployedLinkReferences": runtime["linkReferences"],
    })
}

#[test]
fn standard_input_with_content_or_paths() {
    let folder = project();
    let mut input = INPUT.clone();
    input["settings"] = json!({"stopAfter": "parsing"});
    input["sources"]["src/Base.sol"] = json!({"urls": ["bzzr://00", "src/Base.sol"]});
    folder.write("input.json", input);
    assert_eq!(mapped(&folder, "input.json", "Fees Shop"), [true, true]);
}

#[test]
fn standard_output_uses_only_unchanged_sources() {
    let folder = project();
    folder.write("out/output.json", &*OUTPUT);
    assert_eq!(mapped(&folder, "out/output.json", "Fees Shop"), [true, true]);
    folder.write("src/Shop.sol", format!("{SHOP}\n"));
    assert_eq!(mapped(&folder, "out/output.json", "Fees Shop"), [false, true]);
}

#[test]
fn combined_json_with_the_abi_as_a_list_or_as_text() {
    for as_text in [false, true] {
        let entry = |contract: &Value| {
            let (creation, runtime) = (&contract["evm"]["bytecode"], &contract["evm"]["deployedBytecode"]);
            json!({
                "abi": if as_text { contract["abi"].to_string().into() } else { contract["abi"].clone() },
                "bin": creation["object"], "srcmap": creation["sourceMap"], "metadata": contract["metadata"],
                "bin-runtime": runtime["object"], "srcmap-runtime": runtime["sourceMap"],
            })
        };
        let contracts =
            json!({"src/Base.sol:Fees": entry(&OUTPUT["contracts"]["src/Base.sol"]["Fees"]), "src/Shop.sol:Shop": entry(shop())});
        let folder = project();
        folder.write(
            "all.json",
            json!({"contracts": contracts, "sourceList": ["src/Base.sol", "src/Shop.sol"], "version": "0.8.39"}),
        );
        assert_eq!(mapped(&folder, "all.json", "Fees Shop"), [true, true]);
    }
}

#[test]
fn a_hardhat_artifact_draws_on_its_build_info() {
    let (folder, artifact) = (Folder::with(&[]), "artifacts/src/Shop.sol/Shop.json");
    folder.write(artifact, hardhat_artifact());
    assert_eq!(mapped(&folder, artifact, "Shop"), [false, false]);

    folder.write("artifacts/src/Shop.sol/Shop.dbg.json", json!({"buildInfo": "../../build-info/1.json"}));
    folder.write("artifacts/build-info/1.json", json!({"solcVersion": "0.8.39", "input": *INPUT, "output": *OUTPUT}));
    assert_eq!(mapped(&folder, artifact, "Shop [Fees]"), [true, true]);
    assert_eq!(mapped(&folder, "artifacts/build-info/1.json", "Fees Shop"), [true, true]);
}

#[test]
fn hardhat_3_keeps_the_output_apart() {
    let (folder, mut artifact) = (Folder::with(&[]), hardhat_artifact());
    artifact["buildInfoId"] = "solc-1".into();
    folder.write("artifacts/src/Shop.sol/Shop.json", artifact);
    folder.write("artifacts/build-info/solc-1.json", json!({"solcVersion": "0.8.39", "input": *INPUT}));
    folder.write("artifacts/build-info/solc-1.output.json", json!({"output": *OUTPUT}));
    assert_eq!(mapped(&folder, "artifacts/src/Shop.sol/Shop.json", "Shop [Fees]"), [true, true]);
}

#[test]
fn a_foundry_artifact() {
    let (folder, artifact, evm) = (project(), "out/Shop.sol/Shop.json", &shop()["evm"]);
    folder.write(
        artifact,
        json!({"abi": shop()["abi"], "bytecode": evm["bytecode"], "deployedBytecode": evm["deployedBytecode"], "rawMetadata": shop()["metadata"], "id": 1}),
    );
    assert_eq!(mapped(&folder, artifact, "Shop"), [true, false]);
    folder.write("out/build-info/1.json", json!({"source_id_to_path": {"0": "src/Base.sol", "1": "src/Shop.sol"}}));
    assert_eq!(mapped(&folder, artifact, "Shop"), [true, true]);
    folder.write("out/build-info/2.json", json!({"source_id_to_path": {"2": "src/Base.sol", "1": "src/Shop.sol"}}));
    assert_eq!(mapped(&folder, artifact, "Shop"), [true, false]);
}

#[test]
fn a_truffle_artifact_carries_its_source() {
    let (folder, mut artifact) = (Folder::with(&[]), hardhat_artifact());
    artifact["source"] = SHOP.into();
    artifact["ast"] = OUTPUT["sources"]["src/Shop.sol"]["ast"].clone();
    artifact["deployedSourceMap"] = shop()["evm"]["deployedBytecode"]["sourceMap"].clone();
    folder.write("Shop.json", artifact);
    assert_eq!(mapped(&folder, "Shop.json", "Shop"), [true, false]);
    assert_eq!(folder.bundle("Shop.json").sources[0].definitions[0].name, "down");
}

#[test]
fn an_interface_is_no_error() {
    assert!(Folder::with(&[("I.json", r#"{"abi": [], "bytecode": "0x"}"#)]).bundle("I.json").contracts.is_empty());
}

#[test]
fn bad_json_says_what_is_wrong() {
    let failed = r#"{"errors": [{"severity": "error", "type": "ParserError", "message": "Oops", "formattedMessage": ""}]}"#;
    for (text, cause) in [
        ("{\"bytecode\":\n", "line 2"),
        (r#"{"name": "shop"}"#, "neither an artifact"),
        (r#"{"contracts": {"A.sol": {"A": {"abi": []}}}, "sources": {}}"#, "no bytecode"),
        (r#"{"bytecode": "0x6g"}"#, "'g' at offset 3"),
        (r#"{"bytecode": 5}"#, "`bytecode` is malformed"),
        (r#"{"language": "Vyper", "sources": {}}"#, "the language is `Vyper`"),
        (r#"{"language": "Solidity", "sources": {"A.sol": {}}}"#, "neither `content` nor `urls`"),
        (failed, "ParserError: Oops"),
    ] {
        let error = Folder::with(&[("A.json", text)]).error("A.json");
        assert!(error.starts_with("A.json: ") && error.contains(cause), "{error}");
    }
}
