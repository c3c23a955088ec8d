use alloy_primitives::{Address, U256};
use indenture_evm::input::{AllocState, Chain, Head, implementation};
use serde_json::json;

pub const IMPLEMENTATION_SLOT: &str = "0x360894a13ba1a3210667c828492db98dca3e2076cc3735a920a3ca505d382bbc";
pub const BEACON_SLOT: &str = "0xa3f0ad74e5423aebfd80d3ef4346578335a9a72aeaee59ff6cb3582b35133d50";
/// Returns slot 0 when called as `implementation()`, and reverts otherwise.
pub const BEACON_CODE: &str = "0x5f3560e01c635c60da1b146011575f5ffd5b5f545f5260205ff3";

const FIRST: Address = Address::repeat_byte(0x11);
const SECOND: Address = Address::repeat_byte(0x22);
const THIRD: Address = Address::repeat_byte(0x33);

#[test]
fn every_wrapping_and_spelling_gives_the_same_state() {
    let accounts = format!(
        r#"{{"{FIRST:x}": {{"balance": 100000000000000000001, "nonce": "0x10", "code": "6000", "storage": {{"10": "0x2A", "0x2": "00"}}}},
            "{SECOND}": {{"balance": "10", "nonce": 3, "code": null}}}}"#
    );
    for text in [
        format!("\u{feff}{accounts}"),
        format!(r#"{{"alloc": {accounts}}}"#),
        format!(r#"{{"block": null, "accounts": {accounts}}}"#),
    ] {
        let state = AllocState::parse(&text).unwrap();
        let first = state.account(FIRST).unwrap();
        assert_eq!(
            (first.balance.to_string().as_str(), first.nonce, &first.code[..]),
            ("100000000000000000001", 16, &[0x60, 0][..])
        );
        assert_eq!(state.account(SECOND).unwrap().balance, U256::from(10));
        assert_eq!(state.account(THIRD).unwrap(), Default::default());
        assert_eq!(state.slots(FIRST).unwrap(), [(U256::from(16), U256::from(42))]);
        assert_eq!(state.storage(FIRST, U256::from(16)).unwrap(), U256::from(42));
        assert_eq!((state.contracts(), state.head()), (vec![FIRST], None));
    }
}

#[test]
fn a_genesis_file_gives_the_head() {
    let state = AllocState::parse(r#"{"config": {"chainId": 5}, "timestamp": "0x64", "alloc": {}}"#).unwrap();
    assert_eq!(state.head(), Some(Head { chain_id: 5, number: 0, timestamp: 100 }));
}

#[test]
fn errors_name_the_field() {
    for (text, cause) in [
        ("{".to_owned(), "line 1"),
        (json!({"0x12": {}}).to_string(), "`0x12` is not an address"),
        (json!({FIRST.to_string(): {"balance": -1}}).to_string(), "`balance` is -1"),
        (json!({FIRST.to_string(): {"balance": 1.5}}).to_string(), "`balance` is 1.5"),
        (json!({FIRST.to_string(): {"nonce": "0x10000000000000000"}}).to_string(), "`nonce`"),
        (json!({FIRST.to_string(): {"storage": {"0x1": "zz"}}}).to_string(), "`zz` in `storage`"),
        (json!({FIRST.to_string(): {}, format!("{FIRST:x}"): {}}).to_string(), "listed twice"),
    ] {
        let error = AllocState::parse(&text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn proxies_lead_to_their_code() {
    let with = |proxy_storage, beacon_code| {
        let accounts = json!({
            FIRST.to_string(): {"code": "0x00", "storage": proxy_storage},
            SECOND.to_string(): {"code": beacon_code, "storage": {"0x0": THIRD}},
        });
        implementation(&AllocState::parse(&accounts.to_string()).unwrap(), FIRST)
    };
    assert_eq!(with(json!({}), BEACON_CODE).unwrap(), None);
    assert_eq!(with(json!({IMPLEMENTATION_SLOT: SECOND}), BEACON_CODE).unwrap(), Some(SECOND));
    assert_eq!(with(json!({BEACON_SLOT: SECOND}), BEACON_CODE).unwrap(), Some(THIRD));
    assert!(with(json!({BEACON_SLOT: SECOND}), "0x5f5ffd").unwrap_err().0.contains("does not answer"));
}
