//! Instructions on memory, and those that copy into it.

use super::{Byte, Bytes, Context, Event, FAULT, Machine, Step};
use indenture_term::Term;
use revm::bytecode::opcode as op;

impl Machine {
    pub(super) fn memory(&mut self, cx: &Context, opcode: u8) -> Step {
        let terms = cx.terms;
        match opcode {
            op::MSIZE => self.finish(0, terms.number(self.frame.memory.len())),
            op::MLOAD => {
                let region = self.region(cx, self.operands::<1>()?[0], terms.number(32))?;
                self.finish(1, self.frame.memory.word(terms, region.start))
            }
            op::MSTORE | op::MSTORE8 => {
                let ([offset, value], len) = (self.operands()?, if opcode == op::MSTORE { 32 } else { 1 });
                let region = self.region(cx, offset, terms.number(len))?;
                self.store(region, &Byte::split(terms, value)[32 - len..]);
                self.finish(2, None)
            }
            op::MCOPY => {
                let [to, from, len] = self.operands()?;
                let (from, to) = (self.region(cx, from, len)?, self.region(cx, to, len)?);
                self.store(to, &self.load(from));
                self.finish(3, None)
            }
            op::KECCAK256 => {
                let [offset, len] = self.operands()?;
                let region = self.region(cx, offset, len)?;
                self.finish(2, self.load(region).hash(terms))
            }
            _ => self.log(cx, usize::from(opcode - op::LOG0)),
        }
    }

    fn log(&mut self, cx: &Context, topic_count: usize) -> Step {
        let [offset, len] = self.operands()?;
        if self.frame.message.is_static {
            return Err(FAULT);
        }
        let region = self.region(cx, offset, len)?;
        let topics = self.frame.stack.iter().rev().skip(2).take(topic_count).copied().collect();
        self.events.push(Event::Log { site: self.site(), topics, data: self.load(region) });
        self.finish(2 + topic_count, None)
    }

    pub(super) fn data(&mut self, cx: &Context, opcode: u8) -> Step {
        let terms = cx.terms;
        match opcode {
            op::CALLDATASIZE => self.finish(0, terms.number(self.frame.message.data.len())),
            op::CODESIZE => self.finish(0, terms.number(self.frame.code.plain.len())),
            op::RETURNDATASIZE => self.finish(0, self.settle(cx, self.frame.returned_len)),
            op::CALLDATALOAD => {
                let offset = self.concrete(cx, self.operands::<1>()?[0])?.saturating_to();
                self.finish(1, self.frame.message.data.word(terms, offset))
            }
            op::CALLDATACOPY => self.copy(cx, &self.frame.message.data.clone(), self.operands()?, 3),
            op::CODECOPY => self.copy(cx, &self.frame.code.clone().bytes, self.operands()?, 3),
            _ => {
                let [to, from, len] = self.operands()?;
                let end = self.concrete(cx, len)?.checked_add(self.concrete(cx, from)?).ok_or(FAULT)?;
                if self.decide(cx, terms.lt(self.frame.returned_len, terms.constant(end)))? {
                    return Err(FAULT);
                }
                self.copy(cx, &self.frame.returned.clone(), [to, from, len], 3)
            }
        }
    }

    pub(super) fn copy(&mut self, cx: &Context, source: &Bytes, [to, from, len]: [Term; 3], popped: usize) -> Step {
        let region = self.region(cx, to, len)?;
        if !region.is_empty() {
            let bytes = source.part(self.concrete(cx, from)?.saturating_to(), region.len());
            self.store(region, &bytes);
        }
        self.finish(popped, None)
    }
}
