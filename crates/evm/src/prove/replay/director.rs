//! Watches a step on revm. It gives each outside account the code that its part calls for, and answers cheatcodes.

use crate::cast;
use crate::fixture::recorder::{Recorder, SetupContext};
use crate::machine::{
    self, Blame, CONSOLE, Cheat, CodeId, DUMMY_ANSWER_LEN, Invocation, PANIC_ASSERTION, SVM, VM, is_expected_revert,
};
use crate::prove::model::assertions::{Assertions, Compiled};
use crate::replay::{Assembler, Reply};
use alloy_primitives::{Address, Bytes, Log, U256};
use indenture_term::{Term, Terms};
use revm::Inspector;
use revm::bytecode::{Bytecode, opcode as op};
use revm::context::JournalTr;
use revm::context::journaled_state::account::JournaledAccountTr;
use revm::interpreter::interpreter_types::{InputsTr, Jumps};
use revm::interpreter::{
    CallInputs, CallOutcome, CreateInputs, CreateOutcome, CreateScheme, Gas, InstructionResult, Interpreter, InterpreterResult,
};
use std::collections::{BTreeSet, VecDeque};
use std::rc::Rc;

const STIPEND: u64 = 2300;

/// An `assert` that failed.
#[derive(Clone, Copy, Debug)]
pub struct Failure {
    pub assertion: Option<usize>,
    pub has_source: bool,
    pub is_panic: bool,
    /// It is an `assert`, in code that the optimizer may have rearranged.
    pub is_in_doubt: bool,
}

#[derive(Default)]
pub struct Seen {
    /// These two leave out what is reverted, and what happens during calls back.
    pub logs: Vec<Log>,
    pub payments: Vec<(Address, Address, U256)>,
    pub failures: Vec<Failure>,
    /// A cheatcode's assertion failed.
    pub is_disappointed: bool,
}

#[derive(Default)]
struct Frame {
    /// What an outside account is doing, and how many of its calls it has made.
    part: Option<(Reply, usize)>,
    compiled: Option<Rc<Compiled>>,
    blame: Blame,
    /// The assertions whose functions have run, in code where that has to be asked.
    entered: BTreeSet<usize>,
    expected_revert: Option<Option<machine::Bytes>>,
    is_cheat: bool,
    logs: usize,
    payments: usize,
}

pub struct Director<'d> {
    assertions: &'d Assertions<'d>,
    terms: Terms,
    pub recorder: Recorder,
    pub has_cheats: bool,
    /// The outside accounts that have code.
    pub actors: BTreeSet<Address>,
    pub replies: VecDeque<Reply>,
    pub picks: VecDeque<Bytes>,
    /// Where the step's own creation goes, and who it says started the transaction.
    pub destination: Option<Address>,
    pub origin: Address,
    pub seen: Seen,
    frames: Vec<Frame>,
}

fn set_balance(context: &mut SetupContext, account: Address, change: impl FnOnce(U256) -> U256) {
    let Ok(mut loaded) = context.journaled_state.load_account_mut(account);
    let balance = change(*loaded.data.balance());
    loaded.data.touch();
    loaded.data.set_balance(balance);
}

fn code_for(reply: &Reply) -> Bytecode {
    let mut code = Assembler::default();
    for deed in &reply.deeds {
        let call = &deed.call;
        if deed.is_forced {
            code.load(&[&[op::PUSH20], call.target.as_slice(), &[op::SELFDESTRUCT]].concat())
                .push(22)
                .push(0)
                .push(call.value)
                .ops(&[op::CREATE]);
        } else {
            code.load(&call.data)
                .push(0)
                .push(0)
                .push(call.data.len())
                .push(0)
                .push(call.value)
                .push(cast::word(call.target))
                .ops(&[op::GAS, op::CALL]);
        }
    }
    if !reply.answer.is_empty() {
        code.load(&reply.answer);
    }
    code.push(reply.answer.len()).push(0).ops(&[if reply.refuses { op::REVERT } else { op::RETURN }]);
    Bytecode::new_legacy(code.finish())
}

impl<'d> Director<'d> {
    pub fn new(assertions: &'d Assertions<'d>) -> Self {
        let (terms, recorder, has_cheats, actors, replies, picks, destination, origin, seen, frames) = Default::default();
        Self { assertions, terms, recorder, has_cheats, actors, replies, picks, destination, origin, seen, frames }
    }

    fn is_called_back(&self) -> bool {
        self.frames.iter().any(|frame| frame.part.is_some())
    }

    fn open(&mut self, context: &mut SetupContext) {
        if self.frames.is_empty() {
            std::mem::swap(&mut context.tx.caller, &mut self.origin);
        }
        self.frames.push(Frame { logs: self.seen.logs.len(), payments: self.seen.payments.len(), ..Frame::default() });
    }

    fn close(&mut self, context: &mut SetupContext, result: &InterpreterResult) -> Frame {
        let frame = self.frames.pop().unwrap_or_default();
        if !result.is_ok() {
            self.seen.logs.truncate(frame.logs);
            self.seen.payments.truncate(frame.payments);
        }
        let is_panic = result.result == InstructionResult::Revert && result.output[..] == PANIC_ASSERTION && frame.part.is_none();
        let culprit = frame.blame.culprit(is_panic).filter(|_| is_panic || result.result == InstructionResult::InvalidFEOpcode);
        let failure = |(assertion, compiled): (Option<usize>, &Rc<Compiled>)| {
            // `INVALID` has other causes too, so there only the source map makes it an assertion's.
            let is_in_doubt = !compiled.is_exact && (is_panic || assertion.is_some());
            let assertion = if is_in_doubt { self.assertions.single_out(compiled, assertion, &frame.entered) } else { assertion };
            Failure { assertion, has_source: compiled.has_source, is_panic, is_in_doubt }
        };
        self.seen.is_disappointed |= frame.expected_revert.is_some() && result.is_ok();
        self.seen.failures.extend(culprit.zip(frame.compiled.as_ref()).map(failure));
        match self.frames.last_mut() {
            Some(caller) if !frame.is_cheat => caller.blame = Blame::after_call(is_panic || frame.part.is_some()),
            Some(_) => {}
            None => std::mem::swap(&mut context.tx.caller, &mut self.origin),
        }
        frame
    }

    /// The answer to a cheatcode that a set-up alone has no use for.
    fn cheat(&mut self, data: &[u8]) -> Option<Bytes> {
        let input = machine::Bytes::constant(data);
        let invocation = Invocation { terms: &self.terms, input: &input };
        if let Some(holds) = invocation.expectation() {
            self.seen.is_disappointed |= holds == Term::FALSE && self.recorder.refused.is_none();
            return Some(Bytes::new());
        }
        match invocation.cheat()? {
            Cheat::ExpectRevert(_) => self.frames.iter_mut().rev().nth(1)?.expected_revert = invocation.expected_revert(),
            Cheat::Pick { .. } | Cheat::PickBetween(_) | Cheat::PickBytes => return self.picks.pop_front(),
            Cheat::Ignore => {}
            _ => return None,
        }
        Some(Bytes::new())
    }

    /// A callee can have any other account make its calls, given the gas to reach it.
    fn call_back(&mut self, context: &mut SetupContext, inputs: &mut CallInputs) {
        let Some((reply, made)) = self.frames.iter_mut().rev().nth(1).and_then(|caller| caller.part.as_mut()) else { return };
        let Some(deed) = reply.deeds.iter().filter(|deed| !deed.is_forced).nth(std::mem::replace(made, *made + 1)) else {
            return;
        };
        let can_relay =
            deed.call.sender != context.tx.caller || context.cfg.spec.is_enabled_in(revm::primitives::hardfork::SpecId::PRAGUE);
        if inputs.gas_limit > STIPEND && can_relay {
            inputs.caller = deed.call.sender;
        }
        set_balance(context, inputs.caller, |held| held.max(deed.call.value));
        deed.replies.iter().rev().for_each(|reply| self.replies.push_front(reply.clone()));
    }
}

impl Inspector<SetupContext> for Director<'_> {
    fn initialize_interp(&mut self, interpreter: &mut Interpreter, _: &mut SetupContext) {
        let id = CodeId { address: interpreter.input.target_address(), init: interpreter.input.bytecode_address().is_none() };
        let id = CodeId { address: interpreter.input.bytecode_address().copied().unwrap_or(id.address), ..id };
        let is_outside = self.frames.iter().rev().take(1 + usize::from(id.init)).any(|frame| frame.part.is_some());
        if let Some(frame) = self.frames.last_mut().filter(|_| !is_outside) {
            frame.compiled = Some(self.assertions.of_code(id, &interpreter.bytecode.original_bytes()));
        }
    }

    fn step(&mut self, interpreter: &mut Interpreter, context: &mut SetupContext) {
        self.recorder.step(interpreter, context);
        if let Some(Frame { compiled: Some(compiled), entered, .. }) = self.frames.last_mut() {
            entered.extend(compiled.homes.get(&(interpreter.bytecode.pc() as u32)).into_iter().flatten());
        }
        let (opcode, pc) = (interpreter.bytecode.opcode(), interpreter.bytecode.pc() as u32);
        if let Some(frame) = self.frames.last_mut().filter(|_| matches!(opcode, op::JUMP | op::JUMPI | op::INVALID)) {
            let assertion = frame.compiled.as_ref().and_then(|compiled| compiled.by_offset.get(&pc).copied());
            if opcode != op::INVALID || assertion.is_some() {
                frame.blame.jump(assertion);
            }
        }
    }

    fn log(&mut self, _: &mut SetupContext, log: Log) {
        self.seen.logs.extend((!self.is_called_back()).then_some(log));
    }

    fn selfdestruct(&mut self, contract: Address, heir: Address, value: U256) {
        self.seen.payments.extend((!self.is_called_back()).then_some((contract, heir, value)));
    }

    fn call(&mut self, context: &mut SetupContext, inputs: &mut CallInputs) -> Option<CallOutcome> {
        self.open(context);
        self.call_back(context, inputs);
        let is_cheat = self.has_cheats && [VM, SVM, CONSOLE].contains(&inputs.target_address);
        let answer = (is_cheat && inputs.target_address != CONSOLE).then(|| self.cheat(&inputs.input.bytes(context))).flatten();
        self.frames.last_mut()?.is_cheat = is_cheat;
        if let Some(answer) = answer {
            self.recorder.open_frame(context, false);
            let result = InterpreterResult::new(InstructionResult::Return, answer, Gas::new(inputs.gas_limit));
            return Some(CallOutcome::new(result, inputs.return_memory_offset.clone()));
        }
        let outcome = if self.has_cheats {
            self.recorder.call(context, inputs)
        } else {
            self.recorder.open_frame(context, false).and(None)
        };
        let payment =
            inputs.transfer_value().filter(|_| !self.is_called_back()).map(|value| (inputs.caller, inputs.target_address, value));
        self.seen.payments.extend(payment);
        if self.actors.contains(&inputs.bytecode_address) && inputs.bytecode_address == inputs.target_address {
            let next = self.replies.iter().position(|reply| reply.account == inputs.target_address);
            let reply = next.and_then(|index| self.replies.remove(index)).unwrap_or_default();
            let needed = reply
                .deeds
                .iter()
                .filter(|deed| deed.is_forced)
                .fold(U256::ZERO, |sum, deed| sum.saturating_add(deed.call.value));
            if !needed.is_zero() {
                set_balance(context, inputs.target_address, |held| held.saturating_add(needed));
            }
            let code = code_for(&reply);
            inputs.known_bytecode = (code.hash_slow(), code);
            self.frames.last_mut()?.part = Some((reply, 0));
        }
        outcome
    }

    fn call_end(&mut self, context: &mut SetupContext, inputs: &CallInputs, outcome: &mut CallOutcome) {
        self.recorder.call_end(context, inputs, outcome);
        let frame = self.close(context, &outcome.result);
        let may_spend = outcome.result.is_ok() && !inputs.is_static && inputs.gas_limit > STIPEND;
        for (&account, &wei) in frame.part.iter().flat_map(|(reply, _)| &reply.purses).filter(|_| may_spend) {
            // An account with no code can't spend in another's transaction.
            set_balance(context, account, |held| if self.actors.contains(&account) { wei } else { held.max(wei) });
        }
        if let Some(expected) =
            self.frames.last_mut().filter(|_| !frame.is_cheat).and_then(|caller| caller.expected_revert.take())
        {
            let is_expected = is_expected_revert(&self.terms, expected.as_ref(), &machine::Bytes::constant(outcome.output()));
            self.seen.is_disappointed |= (outcome.result.is_ok() || is_expected != Term::TRUE) && self.recorder.refused.is_none();
            (outcome.result.result, outcome.result.output) = (InstructionResult::Return, vec![0; DUMMY_ANSWER_LEN].into());
        }
    }

    fn create(&mut self, context: &mut SetupContext, inputs: &mut CreateInputs) -> Option<CreateOutcome> {
        self.open(context);
        self.destination.take().into_iter().for_each(|address| inputs.set_scheme(CreateScheme::Custom { address }));
        self.recorder.create(context, inputs)
    }

    fn create_end(&mut self, context: &mut SetupContext, inputs: &CreateInputs, outcome: &mut CreateOutcome) {
        self.recorder.create_end(context, inputs, outcome);
        let payment =
            outcome.address.filter(|_| !self.is_called_back()).map(|address| (inputs.caller(), address, inputs.value()));
        self.seen.payments.extend(payment);
        self.close(context, &outcome.result);
    }
}
