//! Corners that random programs seldom reach.

use crate::harness::{Account, Case, Verdict, compare, ours::Inputs, reference};
use alloy_primitives::{Address, B256, TxKind, U256};
use revm::bytecode::opcode::*;
use revm::context::{BlockEnv, TxEnv};
use revm::primitives::hardfork::SpecId;

const CONTRACT: Address = Address::with_last_byte(0xc0);

fn calling(code: &[u8]) -> Case {
    let funded = Account { balance: U256::from(u64::MAX), ..Account::default() };
    let contract = Account { code: code.to_vec().into(), nonce: U256::ONE, ..funded.clone() };
    let caller = Address::with_last_byte(0xa0);
    let tx = TxEnv { tx_type: 0, caller, kind: TxKind::Call(CONTRACT), data: vec![1; 32].into(), ..TxEnv::default() };
    Case { fork: SpecId::OSAKA, pre: [(caller, funded), (CONTRACT, contract)].into(), block: BlockEnv::default(), tx }
}

/// Checks the machine against revm, and that the program leaves `stored` in its first slot.
fn assert_stores(case: &Case, stored: U256) {
    let expected = reference::transact(case).unwrap();
    assert!(expected.effects.success);
    assert_eq!(expected.effects.state[&CONTRACT].storage.get(&U256::ZERO).copied().unwrap_or_default(), stored);
    for inputs in [Inputs::Constant, Inputs::Symbolic] {
        assert_eq!(compare(case, &expected, inputs), Verdict::Agree, "{inputs:?}");
    }
}

#[test]
fn a_symbolic_address_may_be_a_contract_just_created() {
    let create_one_byte = [PUSH4, PUSH1, 1, PUSH0, RETURN, PUSH0, MSTORE, PUSH1, 4, PUSH1, 28, PUSH0, CREATE];
    let store_its_size = [PUSH0, CALLDATALOAD, PUSH1, 1, AND, MUL, EXTCODESIZE, PUSH0, SSTORE];
    assert_stores(&calling(&[&create_one_byte[..], &store_its_size].concat()), U256::ONE);
}

#[test]
fn an_account_with_the_last_nonce_creates_nothing() {
    let mut case = calling(&[PUSH0, PUSH0, PUSH0, CREATE, ISZERO, PUSH0, SSTORE]);
    case.pre.get_mut(&CONTRACT).unwrap().nonce = U256::from(u64::MAX);
    assert_stores(&case, U256::ONE);
}

#[test]
fn a_blob_hash_is_the_transactions() {
    let (mut case, hash) = (calling(&[PUSH1, 1, BLOBHASH, PUSH0, SSTORE]), B256::repeat_byte(1));
    (case.tx.tx_type, case.tx.max_fee_per_blob_gas) = (3, 1);
    case.tx.blob_hashes = vec![B256::right_padding_from(&[1]), hash];
    assert_stores(&case, hash.into());
}

/// Writes 1 and calls itself with this gas and value. The inner call writes 2.
fn writing_twice(gas: u16, value: u8) -> Case {
    let ([high, low], inner) = (gas.to_be_bytes(), [PUSH1, 2, PUSH0, SSTORE, STOP]);
    let outer = [JUMPDEST, PUSH1, 1, PUSH0, SSTORE, PUSH0, PUSH0, PUSH0, PUSH0, PUSH1, value, ADDRESS, PUSH2, high, low, CALL];
    calling(&[&[CALLDATASIZE, PUSH1, 4 + inner.len() as u8, JUMPI][..], &inner, &outer].concat())
}

#[test]
fn the_stipend_alone_allows_no_write() {
    assert_stores(&writing_twice(0, 1), U256::ONE);
    assert_stores(&writing_twice(2300, 0), U256::ONE);
}

#[test]
fn the_stipend_pays_for_self_destruction_only_before_eip_150() {
    let pay_and_store_success = [PUSH1, 0, DUP1, DUP1, DUP1, PUSH1, 1, PUSH1, 0xc1, PUSH1, 0, CALL, PUSH1, 0, SSTORE];
    let mut case = calling(&pay_and_store_success);
    case.pre.insert(Address::with_last_byte(0xc1), Account { code: [CALLER, SELFDESTRUCT].into(), ..Account::default() });
    assert_stores(&Case { fork: SpecId::HOMESTEAD, ..case.clone() }, U256::ONE);
    assert_stores(&Case { fork: SpecId::TANGERINE, ..case }, U256::ZERO);
}

#[test]
fn the_stipend_comes_on_top_of_the_gas_that_is_passed() {
    assert_stores(&writing_twice(2300, 1), U256::from(2));
}
