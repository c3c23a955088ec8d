//! One call's stack and memory.

use super::cheats::Arranged;
use super::code::immediate_len;
use super::memory::{Data, Memory, Region};
use super::{Blame, Bytes, Cell, Code, CodeId, Context, Created, FAULT, Machine, Step};
use alloy_primitives::{Address, U256};
use indenture_term::{Term, Terms};
use revm::bytecode::opcode as op;
use rustc_hash::FxHashMap;

use std::rc::Rc;
use std::sync::Arc;

const STACK_LIMIT: usize = 1024;

#[derive(Clone)]
pub struct Message {
    pub caller: Term,
    /// Whose storage and balance the code works on.
    pub address: Address,
    pub value: Term,
    pub data: Rc<Bytes>,
    pub is_static: bool,
    /// The call has too little gas to write.
    pub stipend: bool,
}

#[derive(Clone)]
pub struct Frame {
    pub message: Message,
    pub code: Arc<Code>,
    pub id: CodeId,
    pub pc: usize,
    pub stack: Vec<Term>,
    pub memory: Memory,
    /// The message's, unless its length isn't known.
    pub data: Data,
    /// The creation code with its arguments, if their length isn't known.
    pub open_code: Option<Data>,
    pub returned: Data,
    pub blame: Blame,
    pub arranged: Arranged,
    /// Tells it from other calls of the same code: the instructions run before it.
    pub number: u64,
}

impl Frame {
    pub fn new(terms: &Terms, message: Message, code: Arc<Code>, id: CodeId) -> Self {
        let (data, (stack, memory, open_code, returned, blame, arranged)) =
            (Data::known(terms, message.data.clone()), Default::default());
        Self { message, code, id, pc: 0, stack, memory, data, open_code, returned, blame, arranged, number: 0 }
    }
}

/// A caller, with all that a revert of its callee puts back.
#[derive(Clone)]
pub(super) struct Suspended {
    pub frame: Frame,
    pub output: Region,
    pub events: usize,
    pub recent: Vec<(Cell, Term)>,
    pub epoch: u32,
    pub accounts: FxHashMap<Address, Created>,
}

impl Machine {
    /// The top of the stack, topmost first. It stays there until [`Machine::finish`].
    pub(super) fn operands<const N: usize>(&self) -> Step<[Term; N]> {
        let top = self.frame.stack.last_chunk::<N>().ok_or(FAULT)?;
        Ok(std::array::from_fn(|index| top[N - 1 - index]))
    }

    /// Completes an instruction.
    pub(super) fn finish(&mut self, popped: usize, pushed: impl Into<Option<Term>>) -> Step {
        let stack = &mut self.frame.stack;
        stack.truncate(stack.len().checked_sub(popped).ok_or(FAULT)?);
        stack.extend(pushed.into());
        self.frame.pc += 1;
        if stack.len() > STACK_LIMIT { Err(FAULT) } else { Ok(()) }
    }

    pub(super) fn stack_instruction(&mut self, cx: &Context, opcode: u8) -> Step {
        let below_top = |depth: u8| self.frame.stack.len().checked_sub(1 + usize::from(depth)).ok_or(FAULT);
        match opcode {
            op::POP => self.finish(1, None),
            op::DUP1..=op::DUP16 => self.finish(0, self.frame.stack[below_top(opcode - op::DUP1)?]),
            op::SWAP1..=op::SWAP16 => {
                let (top, other) = (below_top(0)?, below_top(opcode - op::SWAP1 + 1)?);
                self.frame.stack.swap(top, other);
                self.finish(0, None)
            }
            _ => {
                let (code, start, len) = (&self.frame.code, self.frame.pc + 1, immediate_len(opcode));
                let value = match code.bytes.get(start..start + len) {
                    Some(bytes) if bytes.iter().all(|byte| byte.value().is_some()) => {
                        cx.terms.constant(U256::from_be_slice(&code.plain[start..start + len]))
                    }
                    _ => cx.terms.slice(code.bytes.part(start, len).word(cx.terms, 0), 256 - 8 * len, 8 * len),
                };
                self.frame.pc += len;
                self.finish(0, value)
            }
        }
    }

    /// How many calls this one is inside.
    pub fn depth(&self) -> usize {
        self.callers.len()
    }

    /// Where each of them will go on.
    pub fn returns(&self) -> impl Iterator<Item = usize> {
        self.callers.iter().map(|caller| caller.frame.pc)
    }

    /// Tells apart the visits to one instruction that come through different internal calls.
    pub fn calling_context(&self, cx: &Context) -> impl Iterator<Item = usize> {
        // Small landings are more likely to be counters than return addresses.
        let is_return = |&pc: &usize| pc > 64 && self.frame.code.is_landing(pc);
        let returns = self.frame.stack.iter().filter_map(|&term| cx.terms.value(term)?.try_into().ok()).filter(is_return);
        returns.chain(self.returns())
    }
}
