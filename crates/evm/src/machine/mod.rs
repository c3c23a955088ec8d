//! The EVM's semantics, written once over terms. With constants it is an ordinary interpreter.
//!
//! The machine asks no solver. An instruction that can't go on stops with what it needs, having changed nothing,
//! and runs again once the driver has assumed an answer. Gas isn't counted, except that the stipend allows no write.

mod arithmetic;
mod bytes;
mod call;
mod cheats;
mod code;
mod control;
mod create;
mod data;
mod environment;
mod event;
mod exhaustive;
mod footprint;
mod frame;
mod memory;
mod offset;
mod outside;
mod precompile;
mod resume;
mod storage;
mod symbols;
mod token;
mod world;

pub use bytes::{Byte, Bytes};
pub(crate) use cheats::{CONSOLE, Cheat, DUMMY_ANSWER_LEN, Dial, Invocation, SVM, VM, is_expected_revert};
pub use code::{Code, CodeId, Site};
pub use event::{Asset, Event, Guard, OutsideCall, Payment, Wrap, WrapKind, Write};
pub use exhaustive::{Blame, Changes, Entry, Fresh, PANIC_ASSERTION, Proving, may_be_precompile};
pub use footprint::Footprint;
pub use frame::{Frame, Message};
pub use memory::{Data, Source};
pub use offset::Offset;
pub(crate) use precompile::run_precompile;
pub use storage::{Cell, Function, Space, hashed_root};
pub use symbols::{Meaning, Symbols, ValueKind};
pub(crate) use token::selectors;
pub use world::{Block, Context, Outside, Visited, World};

use alloy_primitives::{Address, U256};
use frame::Suspended;
use indenture_solver::Facts;
use indenture_term::Term;
use revm::bytecode::opcode as op;
use rustc_hash::FxHashMap;
use std::rc::Rc;
use std::sync::Arc;

/// How a call ends.
#[derive(Clone, Debug)]
pub enum Ending {
    Returned(Bytes),
    Reverted(Bytes),
    /// The designated `INVALID` instruction, which is `assert` before Solidity 0.8.
    Invalid,
    /// A bad jump, an unknown instruction, a write under `STATICCALL`, more gas than any block has.
    Faulted,
}

/// Why [`Machine::run`] returned.
#[derive(Clone, Debug)]
pub enum Stop {
    /// The condition must be assumed to hold, or not to.
    Branch(Term),
    /// The term must be assumed to equal some constant.
    Value(Term),
    Ended(Ending),
    /// The assumptions made so far contradict each other.
    Impossible,
    Unsupported(&'static str),
    /// The instructions allowed for this run are used up. It can go on.
    Paused,
}

type Step<T = ()> = Result<T, Stop>;

const FAULT: Stop = Stop::Ended(Ending::Faulted);

/// An account whose code the path itself has settled.
#[derive(Clone)]
pub struct Created {
    pub code: Arc<Code>,
    pub nonce: u64,
    /// Made by this transaction.
    pub new: bool,
}

/// For each comparison of two nearby constants, by offset, how far apart they last were.
pub type Countdowns = Rc<Vec<(usize, u16)>>;

/// One path through one transaction.
#[derive(Clone)]
pub struct Machine {
    pub frame: Frame,
    callers: Vec<Suspended>,
    pub guards: Vec<Guard>,
    pub facts: Facts,
    pub events: Vec<Event>,
    pub accounts: FxHashMap<Address, Created>,
    /// Writes since outside code last had the chance to call back.
    recent: Vec<(Cell, Term)>,
    /// How many such chances there have been.
    epoch: u32,
    /// Which account each callee read from storage turned out to be; `None` for outside code.
    callees: Vec<(Term, Option<Address>)>,
    /// Operands of signed instructions.
    pub signed: Vec<Term>,
    pub countdowns: Countdowns,
    pub last_branch: Option<Site>,
    pub steps: u64,
    /// It runs for a proof. It then pauses after each `JUMPDEST`, keeps a journal in place of guards, and stops for no length or offset.
    pub is_exhaustive: bool,
    pub journal: Vec<Entry>,
    /// How many [`Machine::fresh`] variables the path has made.
    pub variables: std::cell::Cell<u32>,
    /// What the call that is ending returns, if its length isn't known. [`Ending`] then has only the start.
    pub output: Option<Data>,
    /// What `GAS` last gave.
    gas_left: Option<Term>,
    /// A call on this path failed for lack of gas.
    pub is_starved: bool,
    /// Turns of a loop have made logs or payments that aren't among the events.
    pub has_unseen_events: bool,
    /// The epoch of outside accounts, where it has moved on without that of the contracts.
    pub outside_epoch: Option<u32>,
    /// The data last hashed whose length isn't known, and its hash.
    digest: Option<(memory::Memory, [Term; 2], Term)>,
}

impl Machine {
    /// Starts a transaction to an account. The sender is taken to have the ether that it sends.
    pub fn transaction(cx: &Context, message: Message) -> Self {
        let delegate = cx.world.code(message.address).and_then(|code| code.delegation(cx.fork));
        let address = delegate.unwrap_or(message.address);
        Self::new(cx, message, cx.world.code(address).unwrap_or_default(), CodeId { address, init: false })
    }

    /// Starts a transaction that creates `message.address`.
    pub fn creation(cx: &Context, message: Message, init: Bytes) -> Self {
        let id = CodeId { address: message.address, init: true };
        Self::new(cx, message, Arc::new(Code::new(init)), id)
    }

    fn new(cx: &Context, message: Message, code: Arc<Code>, id: CodeId) -> Self {
        let mut machine = Self {
            frame: Frame::new(cx.terms, message, code, id),
            callers: Vec::new(),
            guards: Vec::new(),
            facts: Facts::default(),
            events: Vec::new(),
            accounts: FxHashMap::default(),
            recent: Vec::new(),
            epoch: 0,
            callees: Vec::new(),
            signed: Vec::new(),
            countdowns: Rc::default(),
            last_branch: None,
            steps: 0,
            is_exhaustive: cx.world.proving().is_some(),
            journal: Vec::new(),
            variables: Default::default(),
            output: None,
            gas_left: None,
            is_starved: false,
            has_unseen_events: false,
            outside_epoch: None,
            digest: None,
        };
        machine.begin(cx);
        machine
    }

    fn begin(&mut self, cx: &Context) {
        let (id, Message { caller, address, value, .. }) = (self.frame.id, self.frame.message.clone());
        if id.init {
            self.open_account(cx, address);
        }
        self.move_ether(cx, caller, cx.address(address), value);
        cx.visit(id, &self.frame.code, 0);
    }

    pub fn site(&self) -> Site {
        Site { code: self.frame.id, pc: self.frame.pc as u32 }
    }

    /// Returns false if the condition contradicts the path.
    #[must_use]
    pub fn assume(&mut self, cx: &Context, condition: Term) -> bool {
        if self.is_exhaustive {
            self.journal.extend((condition != Term::TRUE).then_some(Entry::Assume(condition)));
        } else if condition != Term::TRUE && !self.guards.iter().any(|guard| guard.condition == condition) {
            self.guards.push(Guard { condition, site: self.site() });
        }
        self.facts.assume(cx.terms, condition)
    }

    /// Pauses after `steps` instructions, or as many new terms.
    pub fn run(&mut self, cx: &Context, steps: u64) -> Stop {
        let most_terms = cx.terms.count().saturating_add(steps as usize);
        for _ in (0..steps).take_while(|_| cx.terms.count() < most_terms) {
            self.steps += 1;
            let variables = self.variables.get();
            match self.step(cx) {
                Ok(()) => {}
                Err(Stop::Ended(ending)) => {
                    if let Some(ending) = self.leave(cx, ending) {
                        return Stop::Ended(ending);
                    }
                }
                Err(stop) => {
                    // When the instruction runs again, it must ask about the same variables.
                    self.variables.set(variables);
                    return stop;
                }
            }
        }
        Stop::Paused
    }

    fn step(&mut self, cx: &Context) -> Step {
        let opcode = self.frame.code.opcode(self.frame.pc).ok_or(Stop::Unsupported("an instruction that isn't constant"))?;
        if !code::exists(opcode, cx.fork) {
            return Err(FAULT);
        }
        match opcode {
            op::PUSH0..=op::SWAP16 | op::POP => self.stack_instruction(cx, opcode),
            op::STOP | op::JUMP..=op::PC | op::JUMPDEST | op::RETURN | op::REVERT | op::INVALID => self.control(cx, opcode),
            op::ADD..=op::CLZ => self.arithmetic(cx, opcode),
            op::MLOAD..=op::MSTORE8 | op::MSIZE | op::MCOPY | op::KECCAK256 | op::LOG0..=op::LOG4 => self.memory(cx, opcode),
            op::CALLDATALOAD..=op::CODECOPY | op::RETURNDATASIZE | op::RETURNDATACOPY => self.data(cx, opcode),
            op::SLOAD | op::SSTORE | op::TLOAD | op::TSTORE => self.storage(cx, opcode),
            op::BALANCE | op::SELFBALANCE | op::EXTCODESIZE | op::EXTCODECOPY | op::EXTCODEHASH => self.account(cx, opcode),
            op::CALL | op::CALLCODE | op::DELEGATECALL | op::STATICCALL => self.call(cx, opcode),
            op::CREATE | op::CREATE2 => self.create(cx, opcode),
            op::SELFDESTRUCT => self.self_destruct(cx),
            _ => self.environment(cx, opcode),
        }
    }

    fn decide(&self, cx: &Context, condition: Term) -> Step<bool> {
        match condition {
            Term::TRUE | Term::FALSE => Ok(condition == Term::TRUE),
            _ => self.facts.decide(cx.terms, condition).ok_or_else(|| Stop::Branch(cx.terms.truth(condition))),
        }
    }

    fn concrete(&self, cx: &Context, term: Term) -> Step<U256> {
        cx.terms.value(term).or_else(|| self.facts.range(cx.terms, term).value()).ok_or(Stop::Value(term))
    }

    /// The term, or its value if the path has settled it.
    fn settle(&self, cx: &Context, term: Term) -> Term {
        self.concrete(cx, term).map_or(term, |value| cx.terms.constant(value))
    }

    fn require(&mut self, cx: &Context, condition: Term) -> Step {
        if self.assume(cx, condition) { Ok(()) } else { Err(Stop::Impossible) }
    }
}
