//! Instructions that ask about the transaction, the block and other accounts.

use super::{Bytes, Cell, Code, Context, Dial, Event, FAULT, Fresh, Function, Machine, Meaning, Outside, Space, Step, Stop};
use alloy_primitives::{Address, B256, KECCAK256_EMPTY, U256};
use indenture_term::{Range, Term};
use revm::bytecode::opcode as op;
use std::collections::BTreeSet;
use std::sync::Arc;

/// What a transaction starts with.
const GAS: Range = Range { low: U256::from_limbs([8_000_000, 0, 0, 0]), high: U256::from_limbs([16_000_000, 0, 0, 0]) };
/// Of outside code, only whether there is any is known.
const OUTSIDE_CODE_LEN: usize = 100;
const BLOCK_HASHES_KEPT: usize = 256;

impl Machine {
    pub(super) fn environment(&mut self, cx: &Context, opcode: u8) -> Step {
        let (terms, block, message) = (cx.terms, &cx.block, &self.frame.message);
        let observed = match opcode {
            op::ADDRESS => return self.finish(0, cx.address(message.address)),
            op::CALLER => return self.finish(0, message.caller),
            op::CALLVALUE => return self.finish(0, self.settle(cx, message.value)),
            op::GASPRICE => return self.finish(0, cx.gas_price),
            op::CHAINID => return self.finish(0, self.dial(cx, Dial::ChainId)),
            op::GAS if self.is_exhaustive => {
                self.gas_left = Some(self.fresh(cx, Fresh::Word(64)));
                return self.finish(0, self.gas_left);
            }
            op::BLOBHASH if self.is_exhaustive => return self.finish(1, self.fresh(cx, Fresh::Word(256))),
            op::BLOBBASEFEE => return self.finish(0, block.blob_base_fee),
            op::BLOBHASH => {
                let [index] = self.operands()?;
                let pick = |rest, (nth, &hash): (usize, &B256)| {
                    terms.ite(terms.eq(index, terms.number(nth)), terms.constant(hash.into()), rest)
                };
                return self.finish(1, cx.world.blob_hashes().iter().enumerate().fold(Term::ZERO, pick));
            }
            op::GAS => {
                let start = cx.symbols.variable(terms, Meaning::Gas, GAS, GAS.high);
                return self.finish(0, terms.monus(start, terms.constant(U256::from(self.steps))));
            }
            op::BLOCKHASH => {
                let [number] = self.operands()?;
                let (current, age) = (self.dial(cx, Dial::Number), terms.sub(self.dial(cx, Dial::Number), number));
                let kept = terms.both(terms.lt(number, current), terms.le(age, terms.number(BLOCK_HASHES_KEPT)));
                let value = terms.ite(self.settle(cx, kept), cx.world.block_hash(terms, number), Term::ZERO);
                self.events.push(Event::Observe { site: self.site(), value, argument: Some(number) });
                return self.finish(1, value);
            }
            op::ORIGIN => self.frame.arranged.origin.unwrap_or(cx.origin),
            op::COINBASE => self.dial(cx, Dial::Coinbase),
            op::TIMESTAMP => self.dial(cx, Dial::Timestamp),
            op::NUMBER => self.dial(cx, Dial::Number),
            op::DIFFICULTY => block.randomness,
            op::GASLIMIT => block.gas_limit,
            op::BASEFEE => self.dial(cx, Dial::BaseFee),
            _ => return Err(FAULT),
        };
        self.events.push(Event::Observe { site: self.site(), value: observed, argument: None });
        self.finish(0, observed)
    }

    pub fn code_at(&self, cx: &Context, address: Address) -> Option<Arc<Code>> {
        self.accounts.get(&address).map(|account| account.code.clone()).or_else(|| cx.world.code(address))
    }

    pub(super) fn nonce_of(&self, cx: &Context, address: Address) -> u64 {
        self.accounts.get(&address).map_or_else(|| cx.world.nonce(address), |account| account.nonce)
    }

    /// Those of the world, and those that the path has created.
    pub(super) fn contracts(&self, cx: &Context) -> Vec<Address> {
        let mut contracts = cx.world.contracts();
        let created: BTreeSet<Address> = self.accounts.keys().copied().filter(|address| !contracts.contains(address)).collect();
        contracts.extend(created);
        contracts
    }

    /// Something about an account that may be any of the known contracts, or none.
    pub fn of_account(&self, cx: &Context, account: Term, known: impl Fn(Address, &Code) -> Term, otherwise: Term) -> Term {
        let candidates = match cx.terms.value(account) {
            Some(word) => vec![Address::from_word(word.into())],
            None => self.contracts(cx),
        };
        let coded = candidates.into_iter().filter_map(|address| Some((address, self.code_at(cx, address)?)));
        coded.fold(otherwise, |rest, (address, code)| {
            cx.terms.ite(cx.terms.eq(account, cx.address(address)), known(address, &code), rest)
        })
    }

    pub(super) fn has_outside_code(&self, cx: &Context, account: Term) -> Term {
        match cx.world.outside() {
            Outside::Empty => Term::FALSE,
            _ if self.is_exhaustive => cx.terms.truth(self.outside_code_len(cx, account)),
            _ => cx.terms.both(account, Function::HasCode.apply(cx.terms, &[account])),
        }
    }

    pub(super) fn account(&mut self, cx: &Context, opcode: u8) -> Step {
        let terms = cx.terms;
        self.events.extend(matches!(opcode, op::BALANCE | op::SELFBALANCE).then_some(Event::ReadsBalance));
        let balance = |address: Address| self.read(cx, Cell::account(Space::Ether, cx.address(address)));
        if opcode == op::SELFBALANCE {
            return self.finish(0, balance(self.frame.message.address));
        }
        let account = self.settle(cx, terms.slice(self.operands::<1>()?[0], 0, 160));
        let has_code = self.has_outside_code(cx, account);
        let value = match opcode {
            op::BALANCE => {
                self.of_account(cx, account, |address, _| balance(address), self.read(cx, self.ether_cell(cx, account)))
            }
            op::EXTCODESIZE => {
                let outside = if self.is_exhaustive {
                    self.outside_code_len(cx, account)
                } else {
                    terms.ite(has_code, terms.number(OUTSIDE_CODE_LEN), Term::ZERO)
                };
                self.of_account(cx, account, |_, code| terms.number(code.plain.len()), outside)
            }
            op::EXTCODEHASH => {
                let used = terms.value(account).is_some_and(|word| self.nonce_of(cx, Address::from_word(word.into())) > 0);
                let held = self.read(cx, self.ether_cell(cx, account));
                // An account with no ether exists if it has ever sent a transaction.
                let exists = terms.any([
                    terms.number(used.into()),
                    held,
                    if self.is_exhaustive { self.fresh(cx, Fresh::Word(1)) } else { Term::FALSE },
                ]);
                let empty = terms.ite(exists, terms.constant(KECCAK256_EMPTY.into()), Term::ZERO);
                let known = |address, code: &Code| match code.plain.is_empty() && self.nonce_of(cx, address) == 0 {
                    true => empty,
                    false => code.bytes.hash(terms),
                };
                let outside = if self.is_exhaustive {
                    Function::CODE_HASH.apply(terms, &[cx.epoch_tag(self.epoch_of(Space::Purse)), account])
                } else {
                    terms.hash(&[account], 32)
                };
                self.of_account(cx, account, known, terms.ite(has_code, outside, empty))
            }
            _ => {
                let [_, to, from, len] = self.operands()?;
                return match self.resolve(cx, account, None)?.and_then(|address| self.code_at(cx, address)) {
                    Some(code) => self.copy_code(cx, &code.bytes, [to, from, len], 4),
                    None if self.decide(cx, terms.both(has_code, len))? => {
                        Err(Stop::Unsupported("a copy of code that isn't in the input"))
                    }
                    None => self.copy_code(cx, &Bytes::default(), [to, from, len], 4),
                };
            }
        };
        self.finish(1, value)
    }
}
