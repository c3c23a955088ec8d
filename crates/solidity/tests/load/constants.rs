//! The values of constants.

use alloy_primitives::{U256, keccak256};
use indenture_evm::input::Home;

use crate::{compiled, home, layout};

/// A type, an expression, and the word.
type Case = (&'static str, &'static str, Option<U256>);

fn number(value: i128) -> Option<U256> {
    Some(if value < 0 { -U256::from(value.unsigned_abs()) } else { U256::from(value) })
}

fn bytes(bytes: &[u8]) -> Option<U256> {
    Some(U256::from_be_slice(bytes) << (256 - 8 * bytes.len()))
}

fn assert_values(version: &str, before: &str, cases: &[Case]) {
    let lines = cases.iter().enumerate().map(|(index, (kind, value, _))| format!("{kind} constant C{index} = {value};"));
    let source = format!(
        "{before} contract Base {{ uint8 constant SMALL = 18; int constant MINUS = -7; enum E {{ X, Y }} }}
        contract A is Base {{ {} }}",
        lines.collect::<String>()
    );
    let bundle = compiled(version, &source);
    for (index, (_, value, word)) in cases.iter().enumerate() {
        assert_eq!(home(layout(&bundle, "A"), &format!("C{index}")), &Home::Constant(*word), "{value} under {version}");
    }
}

#[test]
fn constants_of_every_version() {
    let hash = keccak256("role");
    let cases = [
        ("uint", "1.5 ether + 2 days", number(1_500_000_000_000_172_800)),
        ("uint", "2**256 - 1", Some(U256::MAX)),
        ("uint", "(1 / 3) * 6", number(2)),
        ("int8", "-128", number(-128)),
        ("int", "MINUS / 2 * 10 + MINUS % 4", number(-33)),
        ("int", "-MINUS", number(7)),
        ("uint", "5 * 10 ** uint(SMALL)", number(5_000_000_000_000_000_000)),
        ("uint", "(uint(SMALL) << 8 | 1) >> 1", number(2304)),
        ("uint", "~SMALL", number(237)),
        ("uint", "uint8(uint(300))", number(44)),
        ("int", "int8(uint8(200))", number(-56)),
        ("uint", "SMALL * SMALL", None),
        ("int", "MINUS >> 1", None),
        ("bool", "!false", number(1)),
        ("E", "E.Y", number(1)),
        ("address", "0x1000000000000000000000000000000000000001", Some((U256::ONE << 156) + U256::ONE)),
        ("address", "address(5)", number(5)),
        ("bytes4", "0x01020304", bytes(&[1, 2, 3, 4])),
        ("bytes8", "bytes2(0x0102)", bytes(&[1, 2])),
        ("bytes32", "'abc'", bytes(b"abc")),
        ("bytes32", "keccak256('role')", bytes(&hash[..])),
        ("uint32", "uint32(bytes4(keccak256('role')))", Some(U256::from_be_slice(&hash[..4]))),
        ("bytes32", "bytes32(uint(keccak256('role')) - 1)", Some(U256::from_be_bytes(hash.0) - U256::ONE)),
        ("bytes32", "sha256('role')", None),
        ("string", "'abc'", None),
    ];
    for version in ["0.4.13", "0.4.24", "0.5.17", "0.7.6", "0.8.39"] {
        assert_values(version, "", &cases);
    }
}

#[test]
fn constants_of_some_versions() {
    let early = [("uint", "uint(-1)", Some(U256::MAX)), ("uint", "now", None), ("bytes32", "keccak256('a', 'b')", None)];
    assert_values("0.4.24", "", &early);
    let recent = [
        ("uint", "type(uint96).max", number((1 << 96) - 1)),
        ("int", "type(int16).min", number(-32768)),
        ("int", "type(int16).max", number(32767)),
        ("uint", "FREE + L.INNER", number(7)),
        ("Price", "Price.wrap(-2)", number(-2)),
        ("bytes32", "keccak256(abi.encodePacked('role'))", bytes(&keccak256("role")[..])),
        ("bytes32", "keccak256(abi.encode('role'))", None),
    ];
    assert_values("0.8.39", "uint constant FREE = 3; type Price is int64; library L { uint constant INNER = 4; }", &recent);
}
