//! Watches a run on revm, and can change one instruction's result to see what hangs on it.

use crate::machine::{CodeId, Site};
use alloy_primitives::{Address, Bytes, U256};
use revm::Inspector;
use revm::context_interface::ContextTr;
use revm::interpreter::interpreter_types::{InputsTr, Jumps};
use revm::interpreter::{CallInputs, CallOutcome, CallScheme, Interpreter};

/// Instructions remembered of one transaction.
const LONGEST_TRAIL: usize = 1 << 18;

/// One execution of the probed instruction.
#[derive(Clone, Copy, Debug)]
pub struct Hit {
    pub opcode: u8,
    /// Topmost first.
    pub operands: [U256; 2],
    /// `None` if the frame ended there.
    pub result: Option<U256>,
}

#[derive(Clone, Copy, Default)]
pub struct Probe {
    pub site: Option<Site>,
    /// Gives the result to put in place of the true one.
    pub alter: Option<fn(&Hit) -> Option<U256>>,
}

impl Probe {
    pub fn at(site: Site) -> Self {
        Self { site: Some(site), alter: None }
    }

    pub fn altering(site: Site, alter: fn(&Hit) -> Option<U256>) -> Self {
        Self { site: Some(site), alter: Some(alter) }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SeenCall {
    pub from: Address,
    pub to: Address,
    /// Whose code ran.
    pub code: Address,
    pub delegated: bool,
    pub value: U256,
    pub input: Bytes,
    pub output: Bytes,
    /// It, and every call that it was part of, succeeded.
    pub committed: bool,
}

#[derive(Default)]
pub(super) struct Observer {
    /// Without one, instructions aren't followed.
    probe: Option<Probe>,
    pub hits: Vec<Hit>,
    pub trail: Vec<Site>,
    pub calls: Vec<SeenCall>,
    /// Each with the call during which it happened.
    pub self_destructs: Vec<(Address, usize)>,
    open_calls: Vec<usize>,
    /// Hits whose result is yet to come, each with the depth of its frame.
    awaited: Vec<(usize, usize)>,
}

impl Observer {
    pub fn new(probe: Option<Probe>) -> Self {
        Self { probe, ..Self::default() }
    }
}

impl<C: ContextTr> Inspector<C> for Observer {
    fn step(&mut self, interpreter: &mut Interpreter, _: &mut C) {
        let Some(probe) = self.probe else { return };
        let code = match interpreter.input.bytecode_address() {
            Some(&address) => CodeId { address, init: false },
            None => CodeId { address: interpreter.input.target_address(), init: true },
        };
        let (site, depth) = (Site { code, pc: interpreter.bytecode.pc() as u32 }, self.open_calls.len());
        if self.trail.len() < LONGEST_TRAIL {
            self.trail.push(site);
        }
        let stack = interpreter.stack.data_mut();
        if let Some((index, _)) = self.awaited.pop_if(|&mut (_, at)| at >= depth)
            && probe.site == Some(Site { pc: site.pc.wrapping_sub(1), ..site })
            && let Some(top) = stack.last_mut()
        {
            self.hits[index].result = Some(*top);
            *top = probe.alter.and_then(|alter| alter(&self.hits[index])).unwrap_or(*top);
        }
        if probe.site == Some(site) {
            let operands = [1, 2].map(|depth| stack.len().checked_sub(depth).map(|index| stack[index]).unwrap_or_default());
            self.awaited.push((self.hits.len(), depth));
            self.hits.push(Hit { opcode: interpreter.bytecode.opcode(), operands, result: None });
        }
    }

    fn call(&mut self, context: &mut C, inputs: &mut CallInputs) -> Option<CallOutcome> {
        self.open_calls.push(self.calls.len());
        self.calls.push(SeenCall {
            from: inputs.caller,
            to: inputs.target_address,
            code: inputs.bytecode_address,
            delegated: matches!(inputs.scheme, CallScheme::DelegateCall | CallScheme::CallCode),
            value: inputs.transfer_value().unwrap_or_default(),
            input: inputs.input.bytes(context),
            output: Bytes::new(),
            committed: true,
        });
        None
    }

    fn call_end(&mut self, _: &mut C, _: &CallInputs, outcome: &mut CallOutcome) {
        let Some(index) = self.open_calls.pop() else { return };
        self.calls[index].output = outcome.output().clone();
        if !outcome.result.is_ok() {
            self.calls[index..].iter_mut().for_each(|call| call.committed = false);
        }
    }

    fn selfdestruct(&mut self, contract: Address, _: Address, _: U256) {
        self.self_destructs.extend(self.open_calls.last().map(|&call| (contract, call)));
    }
}
