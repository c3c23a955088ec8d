//! What parses, and its canonical text.

use crate::{formula, seeds};
use indenture_spec::{Kind, parse};
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};

const FILE: &str = "\u{feff}pragma solidity ^0.5.0;\r\n\
    /* é */ contract Spec {\r\n\
        assume now < 2**64; // a comment\r\n\
        summary Bank.token is erc20;\r\n\
        property first { forall a: address. always(Bank.m[a] <= SUM(Bank.m)); frame(Other.m[a] == 0); 1 @ { ; } 2; once(p) }\r\n\
        property second { reachable(exists a: uint. a == min(cap, 1)); }\r\n\
        property third { forall a: address. Bank.f(uint) reverts unless msg.sender == a; }\r\n\
    }";

#[test]
fn a_file_has_properties_assumptions_and_summaries() {
    let spec = parse(FILE).unwrap();
    let named =
        spec.properties.iter().map(|property| (&FILE[property.span.start as usize..property.span.end as usize], property.kind));
    assert_eq!(Vec::from_iter(named), [("first", Kind::Invariant), ("second", Kind::Reachable), ("third", Kind::Attempt)]);
    assert_eq!(Vec::from_iter(spec.properties[0].hints.iter().map(ToString::to_string)), ["Other.m[a] == 0", "once(p)"]);
    assert_eq!(spec.properties[0].passed_over.len(), 1);
    assert_eq!(format!("{:#}", spec.properties[1].formula), "reachable(exists a#2: uint256. a#2 == min(cap, 1))");
    assert_eq!((spec.summaries[0].subject.to_string(), &*spec.summaries[0].kind), ("Bank.token".into(), "erc20"));
    assert_eq!(Vec::from_iter(spec.names()), ["Bank", "cap", "msg", "now"]);
}

#[test]
fn the_canonical_text_keeps_only_the_parentheses_that_matter() {
    for (text, canonical) in [
        ("(a ==> (b ==> c)) ==> ((d <==> e) ==> f)", "(a ==> b ==> c) ==> d <==> e ==> f"),
        ("((a || (b && (c == (d < (e << (f + (g * (h ** (-i))))))))))", "a || b && c == d < e << f + g * h ** -i"),
        ("(a - b) - (c - d) + -(e ** f)", "a - b - (c - d) + -(e ** f)"),
        ("(a ? b : (c ? d : e)) ==> f", "a ? b : c ? d : e ==> f"),
        ("a || b since c ==> d", "since(a || b, c) ==> d"),
        ("a ==> forall x: uint, y: byte. b || c", "a ==> (forall x: uint256, y: bytes1. b || c)"),
        ("1.5 ether + 1_000 + 2e3 + 0xff + 2 weeks", "1500000000000000000 + 1000 + 2000 + 255 + 1209600"),
        ("type(uint8).max + type(int8).min + type(uint).min", "255 + -128 + 0"),
        ("address(0xABCDEF0123456789ABCD) == payable(uint160(a))", "0xabcdef0123456789abcd == a"),
        ("C.f(uint, (address payable, int[2])[], bytes calldata)[0]", "C.f(uint256,(address,int256[2])[],bytes)[0]"),
        ("C.once(uint(a), 'b\"\\n') && exists(a) && (min)(a, b)", r#"C.once(a, "b\"\n") && exists(a) && (min)(a, b)"#),
    ] {
        assert_eq!(formula(text).to_string(), canonical);
        assert_eq!(formula(canonical).to_string(), canonical);
    }
}

#[test]
fn a_damaged_file_parses_or_gets_an_error_within_it() {
    let characters: Vec<char> = FILE.chars().chain("\"'\\.0ex".chars()).collect();
    for seed in seeds(5000) {
        let (mut rng, mut damaged) = (SmallRng::seed_from_u64(seed), Vec::from_iter(FILE.chars()));
        for _ in 0..rng.random_range(1..4) {
            let at = rng.random_range(0..damaged.len());
            let end = damaged.len().min(at + if rng.random_ratio(1, 10) { 200 } else { rng.random_range(0..3) });
            damaged.splice(at..end, [characters[rng.random_range(0..characters.len())]]);
        }
        let text = String::from_iter(damaged);
        assert!(parse(&text).err().is_none_or(|error| text.get(error.span.start as usize..error.span.end as usize).is_some()));
    }
}

/// `INDENTURE_SPECS` names a folder of specifications from elsewhere, as `*/spec*/*.sol`.
#[test]
fn outside_specifications_parse_with_all_their_hints() {
    let Some(root) = std::env::var_os("INDENTURE_SPECS") else { return };
    let entries = |folder: std::path::PathBuf| std::fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    let folders =
        entries(root.into()).flat_map(entries).filter(|folder| folder.file_name().unwrap().to_string_lossy().starts_with("spec"));
    let files: Vec<_> =
        folders.flat_map(entries).filter(|file| file.extension().is_some_and(|extension| extension == "sol")).collect();
    for file in &files {
        let spec = parse(&std::fs::read_to_string(file).unwrap()).unwrap_or_else(|error| panic!("{file:?}: {error}"));
        assert!(
            !spec.properties.is_empty() && spec.properties.iter().all(|property| property.passed_over.is_empty()),
            "{file:?}"
        );
    }
    println!("{} files parse", files.len());
    assert!(!files.is_empty());
}
