//! Turns a step into a plain transaction, and code for the outside accounts that take part in it.

use super::assembler::{Assembler, Label};
use super::{Action, Call, Reaction, Scenario, Step, token};
use crate::cast;
use alloy_primitives::{Address, Bytes, U256};
use revm::bytecode::opcode as op;
use std::collections::BTreeMap;

/// Asks a puppet to make the call that it has been given. No real function is likely to have these selectors.
const PASS_ON: u32 = 0xffff_fff0;
const PASS_BACK: u32 = 0xffff_fff1;
/// With less gas than this a puppet only answers, so that the stipend is enough for it.
const GAS_TO_ACT: u64 = 60_000;
/// Kept back from a call, since before EIP-150 asking for all the gas fails.
const GAS_RESERVE: u64 = 40_000;
const GAS_RESERVE_PER_FRAME: u64 = 500;

pub struct Transaction {
    pub from: Address,
    /// `None` creates a contract.
    pub to: Option<Address>,
    pub value: U256,
    pub data: Bytes,
    /// To be put in place first, each with [`COUNTER`] cleared.
    pub codes: BTreeMap<Address, Bytes>,
}

/// The slot in which a puppet counts the calls that could set off its callback.
pub const COUNTER: U256 = U256::MAX;
/// The slot in which a puppet counts the frames that it has stacked.
pub const FRAMES: U256 = U256::from_limbs([u64::MAX - 1, u64::MAX, u64::MAX, u64::MAX]);

impl Scenario {
    pub fn transaction(&self, step: &Step) -> Transaction {
        let Call { sender, target, value, .. } = step.call;
        let passed_on = step.origin != sender || step.depth > 0;
        let callbacks = || step.reactions.iter().filter_map(|reaction| Some((reaction.account, reaction.callback.as_ref()?)));
        let helpers = callbacks().map(|(_, call)| call.sender).chain(passed_on.then_some(sender));
        let accounts = self.puppets.iter().copied().chain(step.reactions.iter().map(|reaction| reaction.account)).chain(helpers);
        let code = |account: Address| {
            let mut code = Assembler::default();
            let failure = code.label();
            if passed_on && account == sender {
                pass_on(&mut code, PASS_ON, &step.call, step.depth, failure);
            }
            if let Some((_, call)) = callbacks().find(|(reacting, call)| call.sender == account && *reacting != account) {
                pass_on(&mut code, PASS_BACK, call, 0, failure);
            }
            step.reactions
                .iter()
                .filter(|reaction| reaction.account == account)
                .for_each(|reaction| react(&mut code, reaction, failure));
            if self.outside_tokens.contains(&account) {
                token::write(&mut code, self.item_tokens.contains(&account), failure);
            }
            code.ops(&[op::STOP]).place(failure).push(0).push(0).ops(&[op::REVERT]);
            (account, code.finish())
        };
        let (to, value, data) = match step.action {
            Action::Deploy => (None, value, step.call.data.clone()),
            Action::Force => (None, value, [&[op::PUSH20], target.as_slice(), &[op::SELFDESTRUCT]].concat().into()),
            Action::Call if passed_on => (Some(sender), U256::ZERO, Call::encode(PASS_ON, &[])),
            Action::Call => (Some(target), value, step.call.data.clone()),
        };
        Transaction { from: step.origin, to, value, data, codes: accounts.map(code).collect() }
    }
}

/// Leaves the call's success on the stack.
fn call(code: &mut Assembler, target: Address, value: U256, data: &[u8], reserve: u64) {
    code.load(data).push(0).push(0).push(data.len()).push(0).push(value).push(cast::word(target));
    code.push(reserve).ops(&[op::GAS, op::SUB, op::CALL]);
}

/// Leaves the slot's value from before on the stack.
fn count(code: &mut Assembler, slot: U256) {
    code.push(slot).ops(&[op::SLOAD, op::DUP1]).push(1).ops(&[op::ADD]).push(slot).ops(&[op::SSTORE]);
}

fn pass_on(code: &mut Assembler, selector: u32, passed: &Call, depth: u32, failure: Label) {
    let (next, deep_enough) = (code.label(), code.label());
    code.expect_selector(selector, next);
    if depth > 0 {
        count(code, FRAMES);
        code.push(depth - 1).ops(&[op::EQ]).jump_if(deep_enough);
        call(code, passed.sender, U256::ZERO, &Call::encode(selector, &[]), GAS_RESERVE_PER_FRAME);
        code.jump_unless(failure).ops(&[op::STOP]).place(deep_enough);
    }
    call(code, passed.target, passed.value, &passed.data, GAS_RESERVE);
    code.jump_unless(failure).ops(&[op::STOP]).place(next);
}

fn react(code: &mut Assembler, reaction: &Reaction, failure: Label) {
    let (next, answer) = (code.label(), code.label());
    code.expect_selector(reaction.selector, next);
    if let Some(callback) = &reaction.callback {
        code.push(GAS_TO_ACT).ops(&[op::GAS, op::LT]).jump_if(answer);
        count(code, COUNTER);
        code.push(reaction.skipped).ops(&[op::EQ]).jump_unless(answer);
        if callback.sender == reaction.account {
            call(code, callback.target, callback.value, &callback.data, GAS_RESERVE);
        } else {
            call(code, callback.sender, U256::ZERO, &Call::encode(PASS_BACK, &[]), GAS_RESERVE);
        }
    }
    code.place(answer).push(u8::from(reaction.refuses)).jump_if(failure);
    code.load(&reaction.answer).push(reaction.answer.len()).push(0).ops(&[op::RETURN]).place(next);
}
