use alloy_json_abi::StateMutability::{NonPayable, Payable, View};

use crate::{Folder, contract};

const CREATION: &str = "0x6003806009 5f395ff3 5f3500\r\n";

#[test]
fn the_code_decides_unless_the_name_says_runtime() {
    for (name, text, is_creation) in [
        ("A.hex", CREATION, true),
        ("A.bin", CREATION, true),
        ("A.evm", "5f3500", false),
        ("A.rt.hex", CREATION, false),
        ("A.bin-runtime", CREATION, false),
    ] {
        let bundle = Folder::with(&[(name, text)]).bundle(name);
        let loaded = contract(&bundle, "A");
        assert_eq!((loaded.creation.is_some(), loaded.runtime.is_some()), (is_creation, !is_creation), "{name}");
    }
}

#[test]
fn an_old_abi_is_found_and_understood() {
    let abi = r#"[{"name": "look", "constant": true, "payable": false, "inputs": [], "outputs": [], "type": "function"},
        {"name": "pay", "constant": false, "payable": true, "inputs": [], "outputs": [], "type": "function"},
        {"name": "set", "constant": false, "inputs": [{"name": "", "type": "uint8[2][]"}]},
        {"name": "Paid", "inputs": [], "type": "event"}, {"inputs": [], "type": "constructor"}, {"payable": true, "type": "fallback"}]"#;
    for place in ["bin/A.abi", "abi/A.abi"] {
        let bundle = Folder::with(&[("bin/A.rt.hex", "00"), (place, abi)]).bundle("bin/A.rt.hex");
        let abi = contract(&bundle, "A").abi.as_ref().unwrap();
        assert_eq!(abi.functions().map(|function| function.state_mutability).collect::<Vec<_>>(), [View, Payable, NonPayable]);
        assert_eq!(abi.fallback.unwrap().state_mutability, Payable);
    }
}

#[test]
fn errors_name_the_place() {
    let folder = Folder::with(&[("bad.hex", "6000\n60zz"), ("empty.hex", "0x\n"), ("A.hex", "00"), ("A.abi", "[1]")]);
    assert_eq!(folder.error("bad.hex"), "bad.hex:2:3: 'z' at offset 7 is not a hexadecimal digit");
    assert_eq!(folder.error("empty.hex"), "empty.hex: the file holds no code");
    assert!(folder.error("A.hex").starts_with("A.abi: not an ABI"));
}
