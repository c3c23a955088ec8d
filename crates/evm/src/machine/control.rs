//! Jumps, and the ways in which a call ends.

use super::{Bytes, Code, Context, Ending, FAULT, Machine, Step, Stop};
use indenture_term::Term;
use revm::bytecode::opcode as op;

impl Machine {
    pub(super) fn control(&mut self, cx: &Context, opcode: u8) -> Step {
        if opcode == op::JUMPI {
            self.last_branch = Some(self.site());
        }
        if matches!(opcode, op::JUMP | op::JUMPI) {
            self.note_jump(cx);
        }
        match opcode {
            op::JUMP => self.jump(cx, 1),
            op::JUMPI if self.decide(cx, self.operands::<2>()?[1])? => self.jump(cx, 2),
            op::JUMPI => {
                cx.visit(self.frame.id, &self.frame.code, self.frame.pc + 1);
                self.finish(2, None)
            }
            op::JUMPDEST => {
                cx.visit(self.frame.id, &self.frame.code, self.frame.pc);
                self.finish(0, None)?;
                if self.is_exhaustive { Err(Stop::Paused) } else { Ok(()) }
            }
            op::PC => self.finish(0, cx.terms.number(self.frame.pc)),
            op::STOP => Err(Stop::Ended(Ending::Returned(Bytes::default()))),
            op::INVALID => Err(Stop::Ended(Ending::Invalid)),
            _ => {
                let [offset, len]: [Term; 2] = self.operands()?;
                let region = self.region(cx, offset, len)?;
                let data = self.load(cx, region);
                let is_known = cx.terms.value(data.len).is_some();
                if self.frame.id.init && opcode == op::RETURN && !is_known {
                    return Err(Stop::Unsupported("the creation of code of unknown length"));
                }
                let output = self.prefix(cx, &data);
                self.output = (!is_known).then_some(data);
                Err(Stop::Ended(if opcode == op::RETURN { Ending::Returned(output) } else { Ending::Reverted(output) }))
            }
        }
    }

    fn jump(&mut self, cx: &Context, popped: usize) -> Step {
        let target = self.concrete(cx, self.operands::<1>()?[0])?.saturating_to();
        if !self.frame.code.is_landing(target) {
            return Err(FAULT);
        }
        self.finish(popped, None)?;
        self.frame.pc = target;
        Ok(())
    }

    /// The instructions that follow this one in the code.
    pub(super) fn upcoming(&self) -> impl Iterator<Item = u8> {
        Code::instructions(&self.frame.code.plain[self.frame.pc..]).skip(1).map(|(_, opcode)| opcode)
    }

    /// The instruction that the machine stands at.
    pub fn opcode(&self) -> Option<u8> {
        self.frame.code.opcode(self.frame.pc)
    }

    /// Whether the machine stands at a decided `JUMPI` that leads to a block that no path has entered.
    pub fn enters_new_block(&self, cx: &Context) -> bool {
        let next = self.operands().and_then(|[target, condition]| match self.decide(cx, condition)? {
            true => Ok(self.concrete(cx, target)?.saturating_to()),
            false => Ok(self.frame.pc + 1),
        });
        self.opcode() == Some(op::JUMPI)
            && next.is_ok_and(|pc: usize| cx.visited.borrow()[&self.frame.id].1.get(pc) == Some(&false))
    }
}
