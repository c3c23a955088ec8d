//! The code of a standard token: the concrete twin of the machine's model.
//!
//! A balance is at the holder's address, an allowance at the hash of holder and spender, and an item's owner at the
//! hash of its id. Until it is first moved, an item with an odd id is the attacker's and any other the user's.

use super::assembler::{Assembler, Label};
use crate::cast;
use crate::machine::selectors;
use alloy_primitives::{Address, U256, keccak256};
use revm::bytecode::opcode as op;
use std::collections::BTreeMap;

type Operand<'a> = &'a dyn Fn(&mut Assembler);

/// Each holder is rich and has approved every contract, and each contract holds `stock`.
pub fn starting_ledger(holders: &[Address], contracts: &[Address], stock: U256) -> BTreeMap<U256, U256> {
    let allowance = |holder: &Address, spender: &Address| keccak256([holder.into_word(), spender.into_word()].concat()).into();
    let allowances =
        holders.iter().flat_map(|holder| contracts.iter().map(move |spender| (allowance(holder, spender), U256::MAX)));
    let stocks = contracts.iter().map(|&contract| (cast::word(contract), stock));
    holders.iter().map(|&holder| (cast::word(holder), cast::WEALTH)).chain(stocks).chain(allowances).collect()
}

fn number(index: usize) -> impl Fn(&mut Assembler) {
    move |code| _ = code.push(4 + 32 * index).ops(&[op::CALLDATALOAD])
}

fn holder(index: usize) -> impl Fn(&mut Assembler) {
    move |code| _ = code.push(4 + 32 * index).ops(&[op::CALLDATALOAD]).push(indenture_term::low_mask(160)).ops(&[op::AND])
}

fn caller(code: &mut Assembler) {
    code.ops(&[op::CALLER]);
}

fn one(code: &mut Assembler) {
    code.push(1);
}

fn hash(code: &mut Assembler, words: &[Operand]) {
    for (index, word) in words.iter().enumerate() {
        word(code);
        code.push(32 * index).ops(&[op::MSTORE]);
    }
    code.push(32 * words.len()).push(0).ops(&[op::KECCAK256]);
}

fn owner_of(code: &mut Assembler, id: Operand) {
    let (user, attacker) = (cast::word(cast::USER), cast::word(cast::ATTACKER));
    hash(code, &[id]);
    code.ops(&[op::SLOAD, op::DUP1, op::ISZERO]);
    id(code);
    code.push(1).ops(&[op::AND]).push(attacker.wrapping_sub(user)).ops(&[op::MUL]).push(user).ops(&[op::ADD, op::MUL, op::ADD]);
}

fn pay(code: &mut Assembler, from: Operand, to: Operand, amount: Operand, failure: Label) {
    amount(code);
    hash(code, &[from, &caller]);
    code.ops(&[op::SLOAD, op::LT, op::CALLER]);
    from(code);
    code.ops(&[op::EQ, op::ISZERO, op::AND]).jump_if(failure);
    amount(code);
    from(code);
    code.ops(&[op::SLOAD, op::DUP2, op::DUP2, op::LT]).jump_if(failure).ops(&[op::SUB]);
    from(code);
    code.ops(&[op::SSTORE]);
    amount(code);
    to(code);
    code.ops(&[op::SLOAD, op::ADD]);
    to(code);
    code.ops(&[op::SSTORE]).push(1);
}

pub(super) fn write(code: &mut Assembler, of_items: bool, failure: Label) {
    // Each body leaves the word to return on the stack.
    let mut function = |selector: u32, body: Operand| {
        let next = code.label();
        body(code.expect_selector(selector, next));
        code.push(0).ops(&[op::MSTORE]).push(32).push(0).ops(&[op::RETURN]).place(next);
    };
    function(selectors::BALANCE_OF, &|code| {
        holder(0)(code);
        code.ops(&[op::SLOAD]);
    });
    function(selectors::TRANSFER, &|code| pay(code, &caller, &holder(0), &number(1), failure));
    if !of_items {
        function(selectors::TRANSFER_FROM, &|code| pay(code, &holder(0), &holder(1), &number(2), failure));
    }
    function(selectors::DECIMALS, &|code| _ = code.push(cast::TOKEN_DECIMALS));
    function(selectors::OWNER_OF, &|code| owner_of(code, &number(0)));
    function(selectors::ALLOWANCE, &|code| {
        hash(code, &[&holder(0), &holder(1)]);
        code.ops(&[op::SLOAD]);
    });
    function(selectors::APPROVE, &|code| {
        number(1)(code);
        hash(code, &[&caller, &holder(0)]);
        code.ops(&[op::SSTORE]).push(1);
    });
    for selector in [selectors::SAFE_TRANSFER_FROM, selectors::SAFE_TRANSFER_WITH_DATA, selectors::TRANSFER_FROM] {
        function(selector, &|code| {
            owner_of(code, &number(2));
            holder(0)(code);
            code.ops(&[op::EQ]).jump_unless(failure);
            holder(1)(code);
            hash(code, &[&number(2)]);
            pay(code.ops(&[op::SSTORE]), &holder(0), &holder(1), &one, failure);
        });
    }
}
