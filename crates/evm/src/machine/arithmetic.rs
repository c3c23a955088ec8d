//! Arithmetic, comparison and bitwise instructions.

use super::{Context, Event, FAULT, Machine, Step, Wrap, WrapKind};
use alloy_primitives::U256;
use indenture_term::{Op, Term, Terms};
use revm::bytecode::opcode as op;

impl Machine {
    pub(super) fn arithmetic(&mut self, cx: &Context, opcode: u8) -> Step {
        let terms = cx.terms;
        match opcode {
            op::ISZERO => self.finish(1, terms.not(self.operands::<1>()?[0])),
            op::NOT => self.finish(1, terms.complement(self.operands::<1>()?[0])),
            op::CLZ => self.finish(1, leading_zeros(terms, self.operands::<1>()?[0])),
            op::ADDMOD => self.finish(3, terms.make(Op::AddMod, &self.operands::<3>()?)),
            op::MULMOD => self.finish(3, terms.make(Op::MulMod, &self.operands::<3>()?)),
            _ => {
                let [a, b] = self.operands()?;
                let result = self.binary(cx, opcode, a, b)?;
                if terms.op(a) != Op::Const || terms.op(b) != Op::Const {
                    if !self.is_exhaustive {
                        self.note_overflow(terms, opcode, [a, b], result);
                    }
                } else if matches!(opcode, op::LT | op::GT | op::SLT | op::SGT) {
                    self.note_countdown(terms.range(a).low.abs_diff(terms.range(b).low));
                }
                self.finish(2, result)
            }
        }
    }

    fn binary(&self, cx: &Context, opcode: u8, a: Term, b: Term) -> Step<Term> {
        let terms = cx.terms;
        Ok(match opcode {
            op::ADD => terms.add(a, b),
            op::MUL => terms.mul(a, b),
            op::SUB => terms.sub(a, b),
            op::DIV => terms.div(a, b),
            op::SDIV => terms.signed_div(a, b),
            op::MOD => terms.rem(a, b),
            op::SMOD => terms.signed_rem(a, b),
            op::EXP => terms.make(Op::Exp, &[a, self.settle(cx, b)]),
            op::SIGNEXTEND => terms.sign_extend(b, self.concrete(cx, a)?.saturating_to::<u8>().min(31) as usize * 8 + 8),
            op::LT => terms.lt(a, b),
            op::GT => terms.lt(b, a),
            op::SLT => terms.signed_lt(a, b),
            op::SGT => terms.signed_lt(b, a),
            op::EQ => terms.eq(a, b),
            op::AND => terms.make(Op::And, &[a, b]),
            op::OR => terms.make(Op::Or, &[a, b]),
            op::XOR => terms.make(Op::Xor, &[a, b]),
            op::BYTE => {
                let shifted = terms.div(b, terms.power_of_two(terms.mul(terms.monus(terms.number(31), a), terms.number(8))));
                terms.ite(terms.lt(a, terms.number(32)), terms.slice(shifted, 0, 8), Term::ZERO)
            }
            op::SHL => terms.mul(b, terms.power_of_two(a)),
            op::SHR => terms.div(b, terms.power_of_two(a)),
            op::SAR => terms.signed_shift_right(b, a),
            _ => return Err(FAULT),
        })
    }

    fn note_countdown(&mut self, distance: U256) {
        let Ok(distance) = distance.try_into() else { return };
        let (pc, countdowns) = (self.frame.pc, std::rc::Rc::make_mut(&mut self.countdowns));
        match countdowns.iter_mut().find(|(known, _)| *known == pc) {
            Some((_, left)) => *left = distance,
            None => countdowns.push((pc, distance)),
        }
    }

    /// Compilers test `a != b` by subtracting, and branching on the difference.
    fn is_inequality(&self) -> bool {
        let mut next = self.upcoming();
        matches!((next.next(), next.next()), (Some(op::ISZERO), _) | (Some(op::PUSH1..=op::PUSH4), Some(op::JUMPI)))
    }

    fn note_overflow(&mut self, terms: &Terms, opcode: u8, operands: [Term; 2], result: Term) {
        let [a, b] = operands;
        let constant = terms.value(a).map(|value| (value, b)).or_else(|| terms.value(b).map(|value| (value, a)));
        let (kind, condition) = match (opcode, constant) {
            (op::SLT | op::SGT | op::SDIV | op::SMOD | op::SAR | op::SIGNEXTEND, _) => return self.signed.extend([a, b, result]),
            // Compilers make masks by taking one from a power of two, or from zero.
            (op::SUB | op::ADD, Some((_, other))) if terms.is_choice(other) || terms.op(other) == Op::Exp => return,
            // Optimizers subtract a constant by adding its negative.
            (op::ADD, Some((value, other))) if value.bit(255) => {
                (WrapKind::Sub, terms.lt(other, terms.constant(value.wrapping_neg())))
            }
            (op::ADD, _) => (WrapKind::Add, terms.add_wraps(a, b)),
            (op::SUB, _) if self.is_inequality() => return,
            (op::SUB, _) => (WrapKind::Sub, terms.lt(a, b)),
            (op::MUL, _) => (WrapKind::Mul, terms.mul_wraps(a, b)),
            // A shift by a constant packs fields. One by an input is a product.
            (op::SHL, _) if terms.value(a).is_none() => {
                let factor = terms.power_of_two(a);
                (WrapKind::Mul, terms.either(terms.mul_wraps(b, factor), terms.both(b, terms.lt(terms.number(255), a))))
            }
            (op::AND, Some((mask, other))) if is_width_mask(mask) => (WrapKind::Truncate, terms.lt(terms.constant(mask), other)),
            _ => return,
        };
        if terms.op(condition) != Op::Const && self.facts.decide(terms, condition) != Some(false) {
            self.events.push(Event::Wrap(Wrap { site: self.site(), kind, operands, result, condition }));
        }
    }
}

/// The mask of an integer type narrower than a word. That of addresses isn't one.
fn is_width_mask(mask: U256) -> bool {
    let bits = mask.bit_len();
    mask.trailing_ones() == bits && bits.is_multiple_of(8) && ![0, 160, 256].contains(&bits)
}

fn leading_zeros(terms: &Terms, word: Term) -> Term {
    let reaches = |bit: usize| terms.le(terms.constant(U256::ONE << bit), word);
    (0..256).fold(terms.number(256), |fewer, bit| terms.ite(reaches(bit), terms.number(255 - bit), fewer))
}
