//! The transaction on the machine. With symbolic inputs it takes the one path that the case's own values take.

use super::{Case, Effects, State, block_hash, reference};
use alloy_primitives::{Address, LogData, TxKind, U256};
use indenture_evm::machine::{
    Block, Bytes, Cell, Code, Context, Ending, Event, Function, Machine, Message, Outside, Space, Stop, Symbols, World,
};
use indenture_term::{Memo, Range, Substitution, Term, Terms};
use revm::context::{Block as _, Transaction};
use revm::primitives::hardfork::SpecId;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

const STEPS_BETWEEN_CHECKS: u64 = 64;
/// Where gas ended a frame on revm, nothing may end it here.
const MOST_STEPS_WITHOUT_GAS: u64 = 200_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Inputs {
    Constant,
    /// The caller, value, calldata, timestamp, storage and balances.
    Symbolic,
}

pub struct Run {
    pub effects: Result<Effects, String>,
    pub read_gas: bool,
}

/// The state that the first frame starts in, and the value of everything symbolic.
struct Start<'a> {
    case: &'a Case,
    state: &'a State,
    inputs: Inputs,
    codes: BTreeMap<Address, Arc<Code>>,
    values: Memo,
    read_gas: std::cell::Cell<bool>,
}

impl Start<'_> {
    fn input(&self, terms: &Terms, value: U256, bits: usize) -> Term {
        if self.inputs != Inputs::Symbolic {
            return terms.constant(value);
        }
        let variable = terms.variable(Range::bits(bits), U256::ZERO);
        self.values.borrow_mut().insert(variable, terms.constant(value));
        variable
    }

    fn held(&self, terms: &Terms, cell: Cell) -> Option<Term> {
        let (account, key) = (self.state.get(&Address::from_word(terms.value(cell.owner)?.into())), terms.value(cell.key)?);
        let value = account.and_then(|account| match cell.space {
            Space::Ether => Some(account.balance),
            _ => account.storage.get(&key).copied(),
        });
        Some(terms.constant(value.unwrap_or_default()))
    }

    fn evaluate(&self, terms: &Terms, term: Term) -> U256 {
        terms.range(terms.substitute(term, self)).low
    }
}

impl World for Start<'_> {
    fn outside(&self) -> Outside {
        Outside::Empty
    }

    fn code(&self, address: Address) -> Option<Arc<Code>> {
        self.codes.get(&address).cloned()
    }

    fn nonce(&self, address: Address) -> u64 {
        self.state.get(&address).map_or(0, |account| account.nonce.to())
    }

    fn read(&self, terms: &Terms, cell: Cell, epoch: u32) -> Term {
        if cell.space == Space::Transient {
            return Term::ZERO;
        }
        self.held(terms, cell).filter(|_| self.inputs == Inputs::Constant).unwrap_or_else(|| cell.unknown(terms, epoch))
    }

    fn contracts(&self) -> Vec<Address> {
        self.codes.keys().copied().collect()
    }

    fn block_hash(&self, terms: &Terms, number: Term) -> Term {
        terms.constant(block_hash(self.evaluate(terms, number)))
    }

    fn blob_hashes(&self) -> &[alloy_primitives::B256] {
        &self.case.tx.blob_hashes
    }
}

impl Substitution for Start<'_> {
    fn memo(&self) -> &Memo {
        &self.values
    }

    /// The inputs are in the memo, so this is the machine's own variable for gas.
    fn variable(&self, terms: &Terms, gas: Term) -> Term {
        self.read_gas.set(true);
        terms.constant(terms.preferred(gas))
    }

    fn function(&self, terms: &Terms, function: u32, args: &[Term]) -> Option<Term> {
        let Function::Read(space, _) = Function::numbered(function) else { return None };
        self.held(terms, Cell { space, owner: args[0], key: args[1] })
    }
}

/// The machine counts no gas, so fees are charged as revm counted them.
pub fn transact(case: &Case, inputs: Inputs, reference: &reference::Run) -> Run {
    let (tx, mut state) = (&case.tx, case.pre.clone());
    let burnt = if case.fork.is_enabled_in(SpecId::LONDON) { u128::from(case.block.basefee) } else { 0 };
    let (price, fee) = (tx.effective_gas_price(burnt), |gas: u64, price: u128| U256::from(gas) * U256::from(price));
    let sender = state.entry(tx.caller).or_default();
    sender.nonce += U256::ONE;
    sender.balance -= fee(tx.gas_limit, price) + fee(tx.total_blob_gas(), case.block.blob_gasprice().unwrap_or(0));
    let refund = (tx.caller, fee(tx.gas_limit - reference.gas_used, price));
    let reward = (case.block.beneficiary, fee(reference.gas_used, price - burnt));
    execute(case, &state, tx.caller, inputs, &reference.seen, &[refund, reward])
}

/// Runs the first frame from `state`, and then pays `fees`.
pub fn execute(
    case: &Case,
    state: &State,
    origin: Address,
    inputs: Inputs,
    seen: &reference::Seen,
    fees: &[(Address, U256)],
) -> Run {
    let (terms, tx, block) = (&Terms::default(), &case.tx, &case.block);
    let codes = state.iter().map(|(&address, account)| (address, Arc::new(Code::new(Bytes::constant(&account.code))))).collect();
    let start = Start { case, state, inputs, codes, values: Memo::default(), read_gas: false.into() };
    let number = |value: u128| terms.constant(U256::from(value));
    let randomness = block.prevrandao.filter(|_| case.fork.is_enabled_in(SpecId::MERGE)).map_or(block.difficulty, Into::into);
    let cx = Context {
        terms,
        world: &start,
        symbols: &Symbols::default(),
        fork: case.fork,
        block: Block {
            number: terms.constant(block.number),
            timestamp: start.input(terms, block.timestamp, 64),
            coinbase: terms.constant(block.beneficiary.into_word().into()),
            randomness: terms.constant(randomness),
            gas_limit: number(block.gas_limit.into()),
            base_fee: number(block.basefee.into()),
            blob_base_fee: number(block.blob_gasprice().unwrap_or(0)),
            chain_id: Term::ONE,
        },
        origin: terms.constant(origin.into_word().into()),
        gas_price: number(tx.effective_gas_price(block.basefee.into())),
        visited: &Default::default(),
    };
    let words = Bytes::constant(&tx.data).words(terms);
    let words: Vec<Term> = words.into_iter().map(|word| start.input(terms, terms.range(word).low, 256)).collect();
    let data = Bytes::from_words(terms, &words).part(0, tx.data.len());
    let (caller, value) = (start.input(terms, tx.caller.into_word().into(), 160), start.input(terms, tx.value, 128));
    let message = |address, data| Message { caller, address, value, data: Rc::new(data), is_static: false, stipend: false };
    let mut machine = match tx.kind {
        TxKind::Call(address) => Machine::transaction(&cx, message(address, data)),
        TxKind::Create => Machine::creation(&cx, message(tx.caller.create(tx.nonce), Bytes::default()), data),
    };
    let effects = follow(&cx, &start, &mut machine, seen).map(|ending| effects(&cx, &start, &machine, &ending, fees));
    Run { effects, read_gas: start.read_gas.get() }
}

fn follow(cx: &Context, start: &Start, machine: &mut Machine, seen: &reference::Seen) -> Result<Ending, String> {
    let terms = cx.terms;
    // A stop uses up a turn, and an instruction may need several.
    for _ in 0..seen.instructions + MOST_STEPS_WITHOUT_GAS / STEPS_BETWEEN_CHECKS {
        let consistent = match machine.run(cx, STEPS_BETWEEN_CHECKS) {
            Stop::Paused
                if (seen.out_of_gas || start.read_gas.get()) && machine.steps > seen.instructions + MOST_STEPS_WITHOUT_GAS =>
            {
                break;
            }
            Stop::Paused => true,
            Stop::Branch(condition) => {
                machine.assume(cx, if start.evaluate(terms, condition).is_zero() { terms.not(condition) } else { condition })
            }
            Stop::Value(term) => {
                let value = start.evaluate(terms, term);
                machine.assume(cx, terms.eq(term, terms.constant(value))) && machine.facts.fix(terms, term, value)
            }
            Stop::Ended(ending) => {
                let broken = machine.guards.iter().find(|guard| start.evaluate(terms, guard.condition).is_zero());
                return broken.map_or(Ok(ending), |guard| Err(format!("the guard {} fails", terms.show(guard.condition, 6))));
            }
            Stop::Impossible => false,
            Stop::Unsupported(what) => return Err(format!("unsupported: {what}")),
        };
        if !consistent {
            return Err(format!("the path is refuted at {:?}", machine.site()));
        }
    }
    Err("the machine doesn't stop".into())
}

fn effects(cx: &Context, start: &Start, machine: &Machine, ending: &Ending, fees: &[(Address, U256)]) -> Effects {
    let value = |term: Term| start.evaluate(cx.terms, term);
    let (success, output) = match ending {
        Ending::Returned(output) => (true, output.evaluate(value)),
        Ending::Reverted(output) => (false, output.evaluate(value)),
        Ending::Invalid | Ending::Faulted => (false, Vec::new()),
    };
    let (mut state, mut logs, mut deleted) = (start.state.clone(), Vec::new(), Vec::new());
    for event in machine.events.iter().filter(|_| success) {
        match event {
            Event::Write(write) if write.cell.space != Space::Transient => {
                let account = state.entry(Address::from_word(value(write.cell.owner).into())).or_default();
                let place = match write.cell.space {
                    Space::Ether => &mut account.balance,
                    _ => account.storage.entry(value(write.cell.key)).or_default(),
                };
                *place = value(write.value);
            }
            Event::Log { topics, data, .. } => {
                let topics = topics.iter().map(|&topic| value(topic).into()).collect();
                logs.push(LogData::new_unchecked(topics, data.evaluate(value).into()));
            }
            Event::SelfDestruct { account, .. } if machine.deletes(cx, *account) => deleted.push(*account),
            _ => {}
        }
    }
    for (&address, created) in machine.accounts.iter().filter(|_| success) {
        let account = state.entry(address).or_default();
        (account.code, account.nonce) = (created.code.bytes.evaluate(value).into(), U256::from(created.nonce));
    }
    fees.iter().for_each(|&(address, fee)| state.entry(address).or_default().balance += fee);
    state.retain(|address, _| !deleted.contains(address));
    Effects { success, output: output.into(), logs, state }
}
