//! Layouts in files of their own.

use indenture_evm::input::{Layout, Type};
use indenture_solidity::read_layout;
use serde_json::{Value, json};

use crate::Folder;

fn sample() -> Value {
    json!({
        "storage": [{"label": "s", "slot": "3", "offset": 0, "type": "s", "contract": "A.sol:A"}],
        "types": {
            "a": {"encoding": "inplace", "label": "uint128[3]", "numberOfBytes": "64", "base": "u"},
            "m": {"encoding": "mapping", "label": "mapping(uint128 => struct A.S)", "numberOfBytes": "32", "key": "u", "value": "s"},
            "s": {"encoding": "inplace", "label": "struct A.S", "numberOfBytes": "96", "members": [
                {"label": "next", "slot": "0", "offset": 0, "type": "m"}, {"label": "list", "slot": "1", "offset": 0, "type": "a"}]},
            "u": {"encoding": "inplace", "label": "uint128", "numberOfBytes": "16"},
        }
    })
}

fn read(text: &str) -> Result<Layout, String> {
    let folder = Folder::with(&[("L.json", text)]);
    read_layout(&folder.path("L.json")).map_err(|error| folder.describe(&error))
}

#[test]
fn bare_or_under_a_key_and_from_any_editor() {
    let layout = read(&sample().to_string()).unwrap();
    assert_eq!(layout.lineage, ["A"]);
    assert!(matches!(&layout.types[layout.variables[0].kind], Type::Struct { name, .. } if name == "S"));
    let windows = format!("\u{feff}{:#}\n", json!({"abi": [], "storageLayout": sample()})).replace('\n', "\r\n");
    assert_eq!(read(&windows), Ok(layout));
    assert_eq!(read(r#"{"storage": [], "types": null}"#), Ok(Layout::default()));
}

#[test]
fn a_bad_layout_says_what_is_wrong() {
    assert!(read("| Name | Type |").unwrap_err().contains("--json"));
    assert!(read("{}").unwrap_err().contains("neither `storage` nor `storageLayout`"));
    for (place, value, cause) in [
        ("/storage/0/type", json!("gone"), "`gone` is not among"),
        ("/storage/0/slot", json!(""), "the slot of `s`"),
        ("/storage/0/slot", json!("9".repeat(80)), "the slot of `s`"),
        ("/storage/0/slot", json!(format!("0x{}", "f".repeat(64))), "runs past the end"),
        ("/storage/0/offset", json!(255), "does not fit its slot"),
        ("/types/a/base", json!("a"), "holds itself"),
        ("/types/a/base", json!("s"), "holds itself"),
        ("/types/m/value", json!("m"), "holds itself"),
        ("/types/m/key", json!("s"), "a mapping's key"),
        ("/types/a/label", json!("uint128[0]"), "length 0"),
        ("/types/a/numberOfBytes", json!("96"), "cannot take"),
        ("/types/s/numberOfBytes", json!("64"), "`list` at slot 1 runs past"),
        ("/types/u/label", json!("uint7"), "no value type"),
        ("/types/u/encoding", json!("packed"), "`packed` is unknown"),
    ] {
        let mut layout = sample();
        *layout.pointer_mut(place).unwrap() = value;
        let error = read(&layout.to_string()).unwrap_err();
        assert!(error.starts_with("L.json: ") && error.contains(cause), "{place}: {error}");
    }
}
