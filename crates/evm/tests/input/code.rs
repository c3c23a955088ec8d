use indenture_evm::input::{Bytecode, HexError, Link};

#[test]
fn spelling_does_not_matter() {
    for text in ["60ab00", "0x60ab00", "0X60AB00", "\u{feff}0x60ab00\r\n", "\n 60 ab\t00 ", "60a\r\nb00"] {
        assert_eq!(Bytecode::from_hex(text).unwrap().bytes, [0x60, 0xab, 0], "{text:?}");
    }
}

#[test]
fn placeholders_become_links() {
    let hash = format!("${}$", "ab".repeat(17));
    let text = format!("73{:_<40}73__{hash}__ff\n\n// {hash} -> src/Fees.sol:Fees\n", "__lib/Sets.sol:Sets");
    let code = Bytecode::from_hex(&text).unwrap();
    assert_eq!(code.links, [Link { offset: 1, library: "Sets".into() }, Link { offset: 22, library: "Fees".into() }]);
    assert_eq!(code.bytes, [&[0x73][..], &[0; 20], &[0x73], &[0; 20], &[0xff]].concat());
}

#[test]
fn errors_give_the_offset() {
    assert_eq!(Bytecode::from_hex("0x60g0").unwrap_err(), HexError::Digit { offset: 4, found: 'g' });
    assert_eq!(Bytecode::from_hex("60é").unwrap_err(), HexError::Digit { offset: 2, found: 'é' });
    assert_eq!(Bytecode::from_hex("600\n").unwrap_err(), HexError::HalfByte { offset: 2 });
    assert_eq!(Bytecode::from_hex("73__Short__").unwrap_err(), HexError::Placeholder { offset: 2 });
}

fn is_creation(hex: &str) -> bool {
    Bytecode::from_hex(hex).unwrap().is_creation()
}

#[test]
fn creation_code_is_known_even_if_it_reverts() {
    assert!(is_creation("6003 80 6009 5f 39 5f f3  5f3500"), "copies and returns");
    assert!(is_creation("62 5f3500 5f 52 6003 601d f3"), "builds the code in memory");
    assert!(is_creation("34 6007 57 5f5ffd 5b 6003 80 6011 5f 39 5f f3  5f3500"), "demands ether");
    assert!(is_creation("34 6007 57 5f5ffd 5b 61000f 56  5f3500  5b 6003 600c 5f 39 6003 5f f3"), "leaps over the runtime code");
}

#[test]
fn runtime_code_is_known_even_if_it_returns_data() {
    assert!(!is_creation("602a 5f 52 6020 5f f3"), "returns a number");
    assert!(!is_creation("5f35 6008 57 5f5ffd 5b 6002 5f 5f 39 6002 5f f3"), "a function returns a constant from the code");
    assert!(!is_creation("600c 600c 5f 39 600c 5f 5f f0 00 fe  6003 80 6009 5f 39 5f f3 5f3500"), "carries a child");
    assert!(!is_creation("5b 5f 56"), "loops for ever");
    assert!(!is_creation("7f00"), "ends inside a push");
}
