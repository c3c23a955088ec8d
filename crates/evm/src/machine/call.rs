//! Calls between contracts whose code is known, and the return from them.

use super::frame::{Frame, Suspended};
use super::memory::{Data, Region};
use super::precompile::{LAST_PRECOMPILE, is_precompile};
use super::{
    Blame, Bytes, CONSOLE, Cell, Code, CodeId, Context, Ending, Event, FAULT, Function, Machine, Message, Outside, SVM, Step,
    Stop, VM, Write,
};
use alloy_primitives::{Address, U256};
use indenture_term::{Memo, Substitution, Term, Terms};
use revm::bytecode::opcode as op;
use revm::primitives::hardfork::SpecId;

use std::rc::Rc;
use std::sync::Arc;

pub(super) const DEPTH_LIMIT: usize = 1024;
const DEEPEST_PROVED: usize = 24;
const STIPEND: u64 = 2300;

/// A call instruction's operands, settled.
pub(super) struct Call {
    pub opcode: u8,
    pub callee: Term,
    pub value: Term,
    /// All of `data`, unless its length isn't known.
    pub input: Bytes,
    pub data: Data,
    pub output: Region,
    pub stipend: bool,
    /// It passes some amount of gas, and not all that there is.
    pub is_rationed: bool,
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
        match cx.terms.value(call.callee).map(crate::cast::address).filter(|_| self.has_cheats(cx)) {
            Some(VM | SVM) => return self.cheat(cx, &call),
            Some(CONSOLE) => {
                self.deliver(cx, call.output, Data::default(), false);
                return self.finish(call.operand_count(), Term::ONE);
            }
            _ => {}
        }
        let payer = self.payer(cx, call.value)?;
        let Some(callee) = self.resolve(cx, call.callee, selector.map(|selector| selector.to()))? else {
            return match cx.world.proving() {
                Some(proving) => self.call_anyone(cx, proving, call, payer),
                None => self.call_outside(cx, call),
            };
        };
        let this = self.frame.message.address;
        if self.is_exhaustive && self.callers.len() >= DEEPEST_PROVED {
            return Err(Stop::Unsupported("a recursion among the contracts"));
        }
        if self.callers.len() >= DEPTH_LIMIT
            || !self.decide(cx, self.can_pay(cx, payer, call.value))?
            || self.starves(cx, call.is_rationed)?
        {
            self.events.push(Event::FailedCall(self.site()));
            return self.complete(cx, &call, None);
        }
        let address = if call.delegated() { this } else { callee };
        if is_precompile(callee, cx.fork) {
            let output = self.precompile(cx, callee, &call)?;
            if output.is_some() {
                self.move_ether(cx, payer, cx.address(address), call.value);
            }
            return self.complete(cx, &call, output);
        }
        let ((caller, origin), value) = match opcode {
            op::DELEGATECALL => ((self.frame.message.caller, self.frame.arranged.origin), self.frame.message.value),
            _ => (self.take_prank(cx), call.value),
        };
        let delegate = self.code_at(cx, callee).and_then(|code| code.delegation(cx.fork));
        let id = CodeId { address: delegate.unwrap_or(callee), init: false };
        let (popped, payment) = (call.operand_count(), self.own_token_payment(cx, &call, callee));
        let message =
            Message { caller, address, value, data: Rc::new(call.input), is_static: call.is_static, stipend: call.stipend };
        self.enter(cx, message, self.code_at(cx, id.address).unwrap_or_default(), id, popped, call.output);
        (self.frame.data, self.frame.arranged.origin) = (call.data, origin);
        self.events.extend(payment.map(Event::Payment));
        self.move_ether(cx, payer, cx.address(address), call.value);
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
        let data = self.load(cx, input);
        Ok(Call {
            opcode,
            callee: self.settle(cx, cx.terms.slice(callee, 0, 160)),
            value: self.settle(cx, value),
            input: self.prefix(cx, &data),
            data,
            output,
            is_rationed: on_stipend || self.is_exhaustive && !self.is_all_gas(cx, gas),
            stipend: on_stipend || self.passes_only_stipend(cx, gas, value),
            is_static: is_static || opcode == op::STATICCALL,
        })
    }

    /// Old compilers hold a constant back.
    fn is_all_gas(&self, cx: &Context, gas: Term) -> bool {
        self.gas_left.is_some_and(|left| super::Offset::between(cx.terms, left, gas).value().is_some())
    }

    /// A payment adds the stipend to the gas that is passed. Since EIP-2200 anything above the stipend may buy a write.
    fn passes_only_stipend(&self, cx: &Context, gas: Term, value: Term) -> bool {
        let passes_some_when_paying = || {
            let mut facts = self.facts.clone();
            facts.assume(cx.terms, value) && !facts.range(cx.terms, gas).high.is_zero()
        };
        let tops_up = || self.facts.decide(cx.terms, value) != Some(false) && passes_some_when_paying();
        self.facts.range(cx.terms, gas).high <= U256::from(STIPEND) && !(cx.fork.is_enabled_in(SpecId::ISTANBUL) && tops_up())
    }

    /// Whose ether a call or a creation sends: this contract's, or under a prank another's.
    pub(super) fn payer(&mut self, cx: &Context, value: Term) -> Step<Term> {
        let Some(prank) = self.frame.arranged.prank.filter(|_| value != Term::ZERO) else {
            return Ok(cx.address(self.frame.message.address));
        };
        Ok(self.resolve(cx, prank.sender, None)?.map_or(prank.sender, |address| cx.address(address)))
    }

    pub(super) fn can_pay(&self, cx: &Context, payer: Term, value: Term) -> Term {
        cx.terms.le(value, self.read(cx, self.ether_cell(cx, payer)))
    }

    /// The known account that `account` is, or `None` for an outside one.
    ///
    /// A symbolic address may be the contract that it names right after deployment, or another contract that has
    /// the function called. Otherwise it is assumed to be outside. In a proof it may be any contract.
    pub(super) fn resolve(&mut self, cx: &Context, account: Term, selector: Option<u32>) -> Step<Option<Address>> {
        let terms = cx.terms;
        let is_known = |address: &Address| is_precompile(*address, cx.fork) || self.code_at(cx, *address).is_some();
        if cx.world.outside() == Outside::Empty {
            return Ok(Some(Address::from_word(self.concrete(cx, account)?.into())));
        }
        if let Some(word) = terms.value(account) {
            return Ok(Some(Address::from_word(word.into())).filter(is_known));
        }
        if self.is_exhaustive {
            for address in self.contracts(cx) {
                if self.decide(cx, terms.eq(account, cx.address(address)))? {
                    return Ok(Some(address));
                }
            }
            return Ok(None);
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
    pub(super) fn complete(&mut self, cx: &Context, call: &Call, output: Option<Data>) -> Step {
        self.take_prank(cx);
        let (result, output) = self.meet_expectation(cx, cx.terms.number(output.is_some().into()), output.unwrap_or_default());
        self.deliver(cx, call.output, output, false);
        self.finish(call.operand_count(), result)
    }

    /// Writes as much of the output as fits. `fills` says that it is known to be long enough.
    pub(super) fn deliver(&mut self, cx: &Context, region: Region, output: Data, fills: bool) {
        let is_short = if fills { Term::FALSE } else { self.settle(cx, cx.terms.lt(output.len, region.len)) };
        self.store_from(cx, Region { len: cx.terms.ite(is_short, output.len, region.len), ..region }, &output.source, Term::ZERO);
        self.frame.returned = output;
    }

    pub(super) fn enter(&mut self, cx: &Context, message: Message, code: Arc<Code>, id: CodeId, popped: usize, output: Region) {
        cx.visit(id, &code, 0);
        let mut frame = std::mem::replace(&mut self.frame, Frame::new(cx.terms, message, code, id));
        self.frame.number = self.steps;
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
        self.note_ending(&ending);
        let (id, failed_assertion) = (self.frame.id, self.is_exhaustive && ending.is_failed_assertion());
        let ending = if id.init { self.install(cx, ending) } else { ending };
        let Some(mut caller) = self.callers.pop() else { return Some(ending) };
        let (result, output) = match ending {
            Ending::Returned(_) if id.init => (cx.address(id.address), Bytes::default()),
            Ending::Returned(output) => (Term::ONE, output),
            Ending::Reverted(output) => (Term::ZERO, output),
            Ending::Invalid | Ending::Faulted => (Term::ZERO, Bytes::default()),
        };
        std::mem::swap(&mut self.frame, &mut caller.frame);
        let (region, output) = (caller.output, self.output.take().unwrap_or_else(|| Data::known(cx.terms, output)));
        if result == Term::ZERO {
            self.roll_back(cx, caller);
            self.events.push(Event::FailedCall(self.site()));
        }
        let (result, output) = self.meet_expectation(cx, result, output);
        self.deliver(cx, region, output, false);
        self.frame.blame = Blame::after_call(failed_assertion);
        self.frame.stack.push(result);
        self.frame.pc += 1;
        None
    }

    fn roll_back(&mut self, cx: &Context, caller: Suspended) {
        self.accounts = caller.accounts;
        if self.is_exhaustive {
            // What cheatcodes do to the block isn't reverted.
            let dials = super::Dial::ALL
                .map(|dial| dial.cell(cx.terms))
                .map(|cell| (cell, self.has_cheats(cx).then(|| self.read(cx, cell))));
            self.events.truncate(caller.events);
            self.resume_at(caller.epoch, caller.recent);
            for (cell, value) in dials {
                value.filter(|&value| value != self.read(cx, cell)).into_iter().for_each(|value| self.write(cell, value));
            }
            return;
        }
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
