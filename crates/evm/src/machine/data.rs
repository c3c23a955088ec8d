//! Instructions on memory, and those that copy into it.

use super::memory::{Region, Source};
use super::{Byte, Bytes, Context, Event, FAULT, Fresh, Machine, Step};
use indenture_term::Term;
use revm::bytecode::opcode as op;
use std::rc::Rc;

impl Machine {
    pub(super) fn memory(&mut self, cx: &Context, opcode: u8) -> Step {
        let terms = cx.terms;
        match opcode {
            op::MSIZE if self.is_exhaustive => self.finish(0, self.fresh(cx, Fresh::Word(256))),
            op::MSIZE => self.finish(0, terms.number(self.frame.memory.bytes.len())),
            op::MLOAD => {
                let region = self.region(cx, self.operands::<1>()?[0], terms.number(32))?;
                self.finish(1, self.load_word(cx, region.start))
            }
            op::MSTORE | op::MSTORE8 => {
                let ([offset, value], len) = (self.operands()?, if opcode == op::MSTORE { 32 } else { 1 });
                let region = self.region(cx, offset, terms.number(len))?;
                self.store(cx, region.start, &Byte::split(terms, value)[32 - len..]);
                self.finish(2, None)
            }
            op::MCOPY => {
                let [to, from, len] = self.operands()?;
                let (from, to) = (self.region(cx, from, len)?, self.region(cx, to, len)?);
                self.store_from(cx, to, &self.load(cx, from).source, Term::ZERO);
                self.finish(3, None)
            }
            op::KECCAK256 => {
                let [offset, len] = self.operands()?;
                let region = self.region(cx, offset, len)?;
                let hash = self.hash(cx, region);
                self.finish(2, hash)
            }
            _ => self.log(cx, usize::from(opcode - op::LOG0)),
        }
    }

    /// Of data of unknown length, it is only known that hashing it twice in a row gives the same.
    fn hash(&mut self, cx: &Context, region: Region) -> Term {
        if let Source::Known(bytes) = self.load(cx, region).source {
            return bytes.hash(cx.terms);
        }
        let memory = &self.frame.memory;
        let is_same = |(earlier, place, _): &(super::memory::Memory, _, _)| {
            *place == [region.start, region.len] && Rc::ptr_eq(&earlier.patches, &memory.patches) && earlier.bytes == memory.bytes
        };
        let hash = self.digest.take().filter(is_same).map_or_else(|| self.fresh(cx, Fresh::Word(256)), |(.., hash)| hash);
        self.digest = Some((memory.clone(), [region.start, region.len], hash));
        hash
    }

    fn log(&mut self, cx: &Context, topic_count: usize) -> Step {
        let [offset, len] = self.operands()?;
        if self.frame.message.is_static {
            return Err(FAULT);
        }
        let region = self.region(cx, offset, len)?;
        let topics = self.frame.stack.iter().rev().skip(2).take(topic_count).copied().collect();
        self.has_unseen_events |= cx.terms.value(region.len).is_none();
        self.events.push(Event::Log {
            site: self.site(),
            account: self.frame.message.address,
            topics,
            data: self.prefix(cx, &self.load(cx, region)),
        });
        self.finish(2 + topic_count, None)
    }

    pub(super) fn data(&mut self, cx: &Context, opcode: u8) -> Step {
        let terms = cx.terms;
        match opcode {
            op::CALLDATASIZE => self.finish(0, self.frame.data.len),
            op::CODESIZE => {
                self.finish(0, self.frame.open_code.as_ref().map_or(terms.number(self.frame.code.plain.len()), |code| code.len))
            }
            op::RETURNDATASIZE => self.finish(0, self.settle(cx, self.frame.returned.len)),
            op::CALLDATALOAD => {
                let offset = self.place(cx, self.operands::<1>()?[0])?;
                let word = self.read_source(cx, &self.frame.data.source, offset, 32).word(terms, 0);

                let is_past = terms.value(offset).is_none()
                    && self.facts.decide(terms, terms.lt(self.frame.data.len, offset)) == Some(true);
                self.finish(1, if is_past { Term::ZERO } else { word })
            }
            op::CALLDATACOPY => self.copy(cx, self.frame.data.source.clone(), self.operands()?, 3),
            op::CODECOPY => match &self.frame.open_code {
                Some(code) => self.copy(cx, code.source.clone(), self.operands()?, 3),
                None => self.copy_code(cx, &self.frame.code.clone().bytes, self.operands()?, 3),
            },
            _ => {
                let [to, from, len] = self.operands()?;
                let (len, from) = (self.place(cx, len)?, self.place(cx, from)?);
                let passes_end =
                    terms.either(terms.add_wraps(from, len), terms.lt(self.frame.returned.len, terms.add(from, len)));
                if self.decide(cx, passes_end)? {
                    return Err(FAULT);
                }
                self.copy(cx, self.frame.returned.source.clone(), [to, from, len], 3)
            }
        }
    }

    /// An offset or a length, which only a scan must settle.
    fn place(&self, cx: &Context, term: Term) -> Step<Term> {
        if self.is_exhaustive { Ok(self.settle(cx, term)) } else { Ok(cx.terms.constant(self.concrete(cx, term)?)) }
    }

    fn copy(&mut self, cx: &Context, source: Source, [to, from, len]: [Term; 3], popped: usize) -> Step {
        let region = self.region(cx, to, len)?;
        if region.len != Term::ZERO {
            self.store_from(cx, region, &source, self.place(cx, from)?);
        }
        self.finish(popped, None)
    }

    pub(super) fn copy_code(&mut self, cx: &Context, code: &Bytes, [to, from, len]: [Term; 3], popped: usize) -> Step {
        // Code is long, and mostly copied from a constant place.
        let part = cx.terms.value(from).zip(cx.terms.value(len).filter(|&len| len <= alloy_primitives::U256::from(code.len())));
        match part {
            Some((from, count)) => {
                self.copy(cx, Source::Known(Rc::new(code.part(from.saturating_to(), count.to()))), [to, Term::ZERO, len], popped)
            }
            None => self.copy(cx, Source::Known(Rc::new(code.clone())), [to, from, len], popped),
        }
    }
}
