//! What a proof needs besides a layout: assertions, the optimizer's state, and a bundle that can be saved.

use indenture_evm::input::Bundle;
use serde_json::json;

use crate::{Folder, compiled, full_output};

#[test]
fn only_the_built_in_assert_counts() {
    let source = "contract A { function f(uint x) public { assert(x > 1); require(x > 2); assert(x > 3); } }
        contract Own { function assert(bool) internal {} }
        contract B is Own { function f(uint x) public { assert(x > 4); } }";
    for version in ["0.4.11", "0.4.13", "0.4.24", "0.5.17", "0.8.39"] {
        let file = compiled(version, source).sources.remove(0);
        let calls: Vec<_> = file.assertions.iter().map(|&(start, end)| &file.text[start as usize..end as usize]).collect();
        assert_eq!(calls, ["assert(x > 1)", "assert(x > 3)"], "{version}");
    }
}

#[test]
fn code_is_unoptimized_only_if_that_is_known() {
    let source = "pragma solidity 0.8.39; contract A {}";
    let output = full_output("0.8.39", &[("A.sol", source)]);
    let unoptimized = |file| Folder::with(&[("A.json", &format!("{file}"))]).bundle("A.json").contracts[0].unoptimized;
    for (settings, expected) in [
        (json!({}), true),
        (json!({"optimizer": {"enabled": true}}), false),
        (json!({"optimizer": {"enabled": false, "details": {"cse": true}}}), false),
        (json!({"viaIR": true}), false),
    ] {
        let input = json!({"language": "Solidity", "sources": {"A.sol": {"content": source}}, "settings": settings});
        assert_eq!(unoptimized(json!({"input": input, "output": output})), expected, "{settings}");
        assert_eq!(unoptimized(input), expected, "{settings}");
    }
    let built = &output["contracts"]["A.sol"]["A"];
    assert!(unoptimized(json!({"evm": built["evm"], "rawMetadata": built["metadata"]})));
    assert!(!unoptimized(json!({"evm": built["evm"]})));
    assert!(unoptimized(output));
}

fn sample() -> Bundle {
    let source = "library L { function g() external {} } contract A { struct S { uint a; } mapping(uint => S) m;
        uint immutable i = 2; event E(uint); function f(S memory s) external { assert(s.a + i > 0); L.g(); } }";
    compiled("0.8.39", source)
}

#[test]
fn a_bundle_survives_saving() {
    let bundle = sample();
    let text = serde_json::to_string(&bundle).unwrap();
    assert!(text.contains(r#""bytes":"0x6080"#));
    let from_reader: Bundle = serde_json::from_reader(text.as_bytes()).unwrap();
    let from_value: Bundle = serde_json::from_value(json!(bundle)).unwrap();
    assert_eq!(format!("{from_reader:?}"), format!("{bundle:?}"));
    assert_eq!(format!("{from_value:?}"), format!("{bundle:?}"));
}

#[test]
fn a_damaged_bundle_is_refused() {
    let saved = json!(sample());
    for (place, value, cause) in [
        ("/contracts/0/source", json!(1), "no source number 1"),
        ("/contracts/0/runtime/bytes", json!("0x6"), "in the bytecode"),
        ("/contracts/0/runtime/links/0/offset", json!(usize::MAX), "outside the code"),
        ("/contracts/0/runtime/source_map", json!("1:2"), "`1:2`"),
        ("/contracts/0/runtime/source_map", json!("1:2:3"), "outside the sources"),
        ("/contracts/0/layout/variables/0/kind", json!(99), "no type number 99"),
        ("/contracts/0/layout/variables/1/home/Immutable/0", json!(99_999), "the immutable `i`"),
        ("/sources/0/assertions/0/1", json!(0), "the text has no bytes"),
    ] {
        let mut damaged = saved.clone();
        *damaged.pointer_mut(place).unwrap() = value;
        let error = serde_json::from_value::<Bundle>(damaged).unwrap_err().to_string();
        assert!(error.contains(cause), "{place}: {error}");
    }
}
