//! Calls between contracts whose code is known, and the return from them.

use super::frame::{Frame, Suspended};
use super::precompile::{LAST_PRECOMPILE, is_precompile};
use super::{Bytes, Cell, Code, CodeId, Context, Ending, Event, FAULT, Function, Machine, Message, Outside, Step, Write};
use alloy_primitives::{Address, U256};
use indenture_term::{Memo, Substitution, Term, Terms};
use revm::bytecode::opcode as op;
use revm::primitives::hardfork::SpecId;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

pub(super) const DEPTH_LIMIT: usize = 1024;
const STIPEND: u64 = 2300;

/// A call instruction's operands, settled.
pub(super) struct Call {
    pub opcode: u8,
    pub callee: Term,
    pub value: Term,
    pub input: Bytes,
    pub output: Range<usize>,
    pub stipend: bool,
    pub is_static: bool,
}

impl Call {
    pub fn operand_count(&self) -> usize {
        if matches!(self.opcode, op::CALL | op::CALLCODE) { 7 } else { 6 }
    }

    /// The callee's code runs on the caller's storage.
    pub fn delegated(&self) -> bool {
        matches!(self.opcode, op::DELEGATECALL | op::CALLCODE)
    }
}

/// Reads every cell as of epoch 0, so that two reads of one variable look alike.
#[derive(Default)]
struct Timeless(Memo);

impl Substitution for Timeless {
    fn memo(&self) -> &Memo {
        &self.0
    }

    fn function(&self, terms: &Terms, function: u32, args: &[Term]) -> Option<Term> {
        let Function::Read(space, _) = Function::numbered(function) else { return None };
        Some(Function::Read(space, 0).apply(terms, args))
    }
}

impl Machine {
    pub(super) fn call(&mut self, cx: &Context, opcode: u8) -> Step {
        let call = self.call_operands(cx, opcode)?;
        let selector = cx.terms.value(call.input.selector(cx.terms)).filter(|_| call.input.len() >= 4);
        let Some(callee) = self.resolve(cx, call.callee, selector.map(|selector| selector.to()))? else {
            return self.call_outside(cx, call);
        };
        let this = self.frame.message.address;
        if self.callers.len() >= DEPTH_LIMIT || !self.decide(cx, self.can_pay(cx, call.value))? {
            self.events.push(Event::FailedCall(self.site()));
            return self.complete(cx, &call, None);
        }
        let address = if call.delegated() { this } else { callee };
        if is_precompile(callee, cx.fork) {
            let output = self.precompile(cx, callee, &call.input)?;
            if output.is_some() {
                self.move_ether(cx, cx.address(this), cx.address(address), call.value);
            }
            return self.complete(cx, &call, output);
        }
        let (caller, value) = match opcode {
            op::DELEGATECALL => (self.frame.message.caller, self.frame.message.value),
            _ => (cx.address(this), call.value),
        };
        let delegate = self.code_at(cx, callee).and_then(|code| code.delegation(cx.fork));
        let id = CodeId { address: delegate.unwrap_or(callee), init: false };
        let (popped, payment) = (call.operand_count(), self.own_token_payment(cx, &call, callee));
        let message =
            Message { caller, address, value, data: Rc::new(call.input), is_static: call.is_static, stipend: call.stipend };
        self.enter(cx, message, self.code_at(cx, id.address).unwrap_or_default(), id, popped, call.output);
        self.events.extend(payment.map(Event::Payment));
        self.move_ether(cx, cx.address(this), cx.address(address), call.value);
        Ok(())
    }

    fn call_operands(&mut self, cx: &Context, opcode: u8) -> Step<Call> {
        let [gas, callee, value, input, input_len, output, output_len] = if matches!(opcode, op::CALL | op::CALLCODE) {
            self.operands()?
        } else {
            let [gas, callee, input, input_len, output, output_len] = self.operands()?;
            [gas, callee, Term::ZERO, input, input_len, output, output_len]
        };
        let (input, output) = (self.region(cx, input, input_len)?, self.region(cx, output, output_len)?);
        let (is_static, on_stipend) = (self.frame.message.is_static, self.frame.message.stipend);
        if ((is_static && opcode == op::CALL) || on_stipend) && self.decide(cx, value)? {
            return Err(FAULT);
        }
        Ok(Call {
            opcode,
            callee: self.settle(cx, cx.terms.slice(callee, 0, 160)),
            value: self.settle(cx, value),
            input: self.load(input),
            output,
            stipend: on_stipend || self.passes_only_stipend(cx, gas, value),
            is_static: is_static || opcode == op::STATICCALL,
        })
    }

    /// A payment adds the stipend to the gas that is passed. Since EIP-2200 anything above the stipend may buy a write.
    fn passes_only_stipend(&self, cx: &Context, gas: Term, value: Term) -> bool {
        let tops_up = !cx.terms.range(gas).low.is_zero() && self.facts.decide(cx.terms, value) != Some(false);
        self.facts.range(cx.terms, gas).high <= U256::from(STIPEND) && !(tops_up && cx.fork.is_enabled_in(SpecId::ISTANBUL))
    }

    pub(super) fn can_pay(&self, cx: &Context, value: Term) -> Term {
        cx.terms.le(value, self.read(cx, self.ether_cell(cx, cx.address(self.frame.message.address))))
    }

    /// The known account that `account` is, or `None` for an outside one.
    ///
    /// A symbolic address may be the contract that it names right after deployment, or another contract that has
    /// the function called. Otherwise it is assumed to be outside.
    pub(super) fn resolve(&mut self, cx: &Context, account: Term, selector: Option<u32>) -> Step<Option<Address>> {
        let terms = cx.terms;
        let is_known = |address: &Address| is_precompile(*address, cx.fork) || self.code_at(cx, *address).is_some();
        if cx.world.outside() == Outside::Empty {
            return Ok(Some(Address::from_word(self.concrete(cx, account)?.into())));
        }
        if let Some(word) = terms.value(account) {
            return Ok(Some(Address::from_word(word.into())).filter(is_known));
        }
        let timeless = terms.substitute(account, &Timeless::default());
        let earlier = self.callees.iter().find(|&&(callee, _)| callee == timeless).map(|&(_, address)| address);
        let first = cx.world.first_value(terms, account).map(|word| Address::from_word(word.into())).filter(is_known);
        let fits = |&address: &Address| {
            address != self.frame.message.address && selector.is_some_and(|s| cx.world.answers_to(address, s))
        };
        let mut found = earlier.flatten();
        if earlier.is_none() {
            for address in first.into_iter().chain(cx.world.contracts().into_iter().filter(fits)) {
                if self.decide(cx, terms.eq(account, cx.address(address)))? {
                    found = Some(address);
                    break;
                }
            }
            self.callees.push((timeless, found));
        }
        let not_known = || cx.world.contracts().into_iter().map(|address| terms.ne(account, cx.address(address)));
        let not_precompile = || terms.either(terms.not(account), terms.lt(terms.number(LAST_PRECOMPILE), account));
        let assumed = found
            .map_or_else(|| terms.all(not_known().chain([not_precompile()])), |address| terms.eq(account, cx.address(address)));
        self.require(cx, assumed).map(|()| found)
    }

    /// Completes a call that needed no frame. `None` is failure.
    fn complete(&mut self, cx: &Context, call: &Call, output: Option<Bytes>) -> Step {
        let succeeded = if output.is_some() { Term::ONE } else { Term::ZERO };
        self.deliver(cx, call.output.clone(), output.unwrap_or_default());
        self.finish(call.operand_count(), succeeded)
    }

    pub(super) fn deliver(&mut self, cx: &Context, region: Range<usize>, output: Bytes) {
        self.store(region, &output);
        self.frame.returned_len = cx.terms.number(output.len());
        self.frame.returned = Rc::new(output);
    }

    pub(super) fn enter(
        &mut self,
        cx: &Context,
        message: Message,
        code: Arc<Code>,
        id: CodeId,
        popped: usize,
        output: Range<usize>,
    ) {
        cx.visit(id, &code, 0);
        let mut frame = std::mem::replace(&mut self.frame, Frame::new(message, code, id));
        frame.stack.truncate(frame.stack.len() - popped);
        let (events, epoch) = (self.events.len(), self.epoch);
        self.callers.push(Suspended {
            frame,
            output,
            events,
            recent: self.recent.clone(),
            epoch,
            accounts: self.accounts.clone(),
        });
    }

    /// Ends the current call. Gives the ending back if that ends the transaction.
    pub(super) fn leave(&mut self, cx: &Context, ending: Ending) -> Option<Ending> {
        let id = self.frame.id;
        let ending = if id.init { self.install(cx, ending) } else { ending };
        let Some(mut caller) = self.callers.pop() else { return Some(ending) };
        let (result, output) = match ending {
            Ending::Returned(_) if id.init => (cx.address(id.address), Bytes::default()),
            Ending::Returned(output) => (Term::ONE, output),
            Ending::Reverted(output) => (Term::ZERO, output),
            Ending::Invalid | Ending::Faulted => (Term::ZERO, Bytes::default()),
        };
        std::mem::swap(&mut self.frame, &mut caller.frame);
        let region = caller.output.clone();
        if result == Term::ZERO {
            self.roll_back(cx, caller);
            self.events.push(Event::FailedCall(self.site()));
        }
        self.deliver(cx, region, output);
        self.frame.stack.push(result);
        self.frame.pc += 1;
        None
    }

    fn roll_back(&mut self, cx: &Context, caller: Suspended) {
        self.accounts = caller.accounts;
        // Reads in later epochs saw the writes, so those stay, and are then written over.
        let observed = self.epoch != caller.epoch;
        let mut overwritten: Vec<Cell> = Vec::new();
        for mut event in self.events.split_off(caller.events) {
            match &mut event {
                Event::Call(call) => call.undone = true,
                Event::Write(Write { cell, .. }) if observed => overwritten.push(*cell),
                Event::Observe { .. }
                | Event::ReadsBalance
                | Event::Recover { .. }
                | Event::Compute { .. }
                | Event::LoopBound { .. } => {}
                _ => continue,
            }
            self.events.push(event);
        }
        for cell in overwritten {
            self.write(cell, cell.after(cx.terms, caller.recent.iter().copied(), || cx.world.read(cx.terms, cell, caller.epoch)));
        }
        if !observed {
            self.recent = caller.recent;
        }
    }
}
