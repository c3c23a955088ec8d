//! Words as integers, with wrap-around spelt out only where the ranges allow it to happen.

use super::{Printer, name};
use indenture_term::{Node, Op, Range, Term, U256};

/// 2^256.
pub(super) const MODULUS: &str = "115792089237316195423570985008687907853269984665640564039457584007913129639936";

fn power_of_two(bits: u16) -> String {
    if bits >= 256 { MODULUS.to_owned() } else { (U256::ONE << usize::from(bits)).to_string() }
}

impl Printer<'_> {
    pub(super) fn integer(&mut self, term: Term, node: &Node) -> String {
        if let Some([left, right]) = self.sums(node.op, &node.args, ["+", "*"], |arg| self.word(arg)) {
            return format!("(< {left} {right})");
        }
        let words = self.words(&node.args);
        let ranges: Vec<Range> = node.args.iter().map(|&arg| self.terms.range(arg)).collect();
        let unless_zero = |divisor: &str, range: &Range, value: String| {
            if range.low.is_zero() { format!("(ite (= {divisor} 0) 0 {value})") } else { value }
        };
        match (node.op, &words[..], &ranges[..]) {
            (Op::Add, [a, b], [x, y]) if x.high.checked_add(y.high).is_some() => format!("(+ {a} {b})"),
            (Op::Add, [a, b], _) => format!("(let ((s (+ {a} {b}))) (ite (< s {MODULUS}) s (- s {MODULUS})))"),
            (Op::Sub, [a, b], [x, y]) if x.low >= y.high => format!("(- {a} {b})"),
            (Op::Sub, [a, b], _) => format!("(ite (< {a} {b}) (+ (- {a} {b}) {MODULUS}) (- {a} {b}))"),
            (Op::Monus, [a, b], _) => {
                match self.terms.binary(Op::Monus, node.args[1]).filter(|&(whole, _)| whole == node.args[0]) {
                    // The lesser of two numbers.
                    Some((_, other)) => format!("(ite (< {a} {0}) {a} {0})", self.word(other)),
                    None => format!("(ite (< {a} {b}) 0 (- {a} {b}))"),
                }
            }
            (Op::Mul, [a, b], [x, y]) if x.high.checked_mul(y.high).is_some() => format!("(* {a} {b})"),
            (Op::Mul, [a, b], _) => format!("(let ((p (* {a} {b}))) (ite (< p {MODULUS}) p (mod p {MODULUS})))"),
            (Op::MulWraps, [a, b], _) => format!("(not (< (* {a} {b}) {MODULUS}))"),
            (Op::Div, [a, b], [_, y]) => unless_zero(b, y, format!("(div {a} {b})")),
            (Op::Rem, [a, b], [_, y]) => unless_zero(b, y, format!("(mod {a} {b})")),
            (Op::AddMod, [a, b, m], [_, _, z]) => unless_zero(m, z, format!("(mod (+ {a} {b}) {m})")),
            (Op::MulMod, [a, b, m], [_, _, z]) => unless_zero(m, z, format!("(mod (* {a} {b}) {m})")),
            (Op::Join { at }, [high, low], _) => format!("(+ (* {} {high}) {low})", power_of_two(at)),
            (Op::Slice { low, len }, [a], [x]) => {
                let shifted = if low == 0 { a.clone() } else { format!("(div {a} {})", power_of_two(low)) };
                if x.high.bit_len() <= usize::from(low + len) {
                    shifted
                } else {
                    format!("(mod {shifted} {})", power_of_two(len))
                }
            }
            (Op::Exp, ..) => self.power(term, node),
            (op, words, _) => {
                self.loses_bits = true;
                let own = name(term);
                match (op, words) {
                    (Op::And, [a, b]) => self.axioms.push(format!("(<= {own} {a}) (<= {own} {b})")),
                    (Op::Or, [a, b]) => self.axioms.push(format!("(<= {a} {own}) (<= {b} {own}) (<= {own} (+ {a} {b}))")),
                    _ => {}
                }
                self.approximate(term, node)
            }
        }
    }
}
