//! Words as 256-bit vectors, for real bit tricks.

use super::Printer;
use indenture_term::{Node, Op, Term, U256};
use std::cmp::Ordering;

fn resize(vector: &str, from: usize, to: usize) -> String {
    match from.cmp(&to) {
        Ordering::Less => format!("((_ zero_extend {}) {vector})", to - from),
        Ordering::Equal => vector.to_owned(),
        Ordering::Greater => format!("((_ extract {} 0) {vector})", to - 1),
    }
}

impl Printer<'_> {
    pub(super) fn vector(&mut self, term: Term, node: &Node) -> String {
        if let Some(special) = self.shift(node).or_else(|| self.wide_comparison(node)) {
            return special;
        }
        let (words, zero) = (self.words(&node.args), self.word(Term::ZERO));
        // Circuits for products and quotients grow with the square of the width, so they get only the bits in use.
        let widths: Vec<usize> = node.args.iter().map(|&arg| self.terms.range(arg).high.bit_len().max(1)).collect();
        let (product, widest) = (widths.iter().take(2).sum::<usize>(), widths.iter().copied().max().unwrap_or(256));
        let at = |bits: usize, op: &str, a: &str, b: &str| format!("({op} {} {})", resize(a, 256, bits), resize(b, 256, bits));
        let unless_zero =
            |divisor: &str, value: String, bits| format!("(ite (= {divisor} {zero}) {zero} {})", resize(&value, bits, 256));
        let modular = |bits: usize, op: &str, a: &str, b: &str, m: &str| {
            unless_zero(m, format!("(bvurem {} {})", at(bits, op, a, b), resize(m, 256, bits)), bits)
        };
        match (node.op, &words[..]) {
            (Op::Add, [a, b]) => format!("(bvadd {a} {b})"),
            (Op::Sub, [a, b]) => format!("(bvsub {a} {b})"),
            (Op::Monus, [a, b]) => format!("(ite (bvult {a} {b}) {zero} (bvsub {a} {b}))"),
            (Op::Mul, [a, b]) => resize(&at(product.min(256), "bvmul", a, b), product.min(256), 256),
            (Op::MulWraps, [a, b]) => {
                format!("(not (= ((_ extract 511 256) {}) {zero}))", resize(&at(product, "bvmul", a, b), product, 512))
            }
            (Op::Div, [a, b]) => unless_zero(b, at(widest, "bvudiv", a, b), widest),
            (Op::Rem, [a, b]) => unless_zero(b, at(widest, "bvurem", a, b), widest),
            (Op::AddMod, [a, b, m]) => modular(widest + 1, "bvadd", a, b, m),
            (Op::MulMod, [a, b, m]) => modular(product.max(widest), "bvmul", a, b, m),
            (Op::And, [a, b]) => format!("(bvand {a} {b})"),
            (Op::Or, [a, b]) => format!("(bvor {a} {b})"),
            (Op::Xor, [a, b]) => format!("(bvxor {a} {b})"),
            (Op::Slice { low, len }, [a]) => format!("((_ zero_extend {}) ((_ extract {} {low}) {a}))", 256 - len, low + len - 1),
            (Op::Join { at }, [high, low]) => {
                format!("(concat ((_ extract {} 0) {high}) ((_ extract {} 0) {low}))", 255 - at, at - 1)
            }
            _ => self.power(term, node),
        }
    }

    /// An [`Op::Below`], on vectors so wide that neither side wraps.
    fn wide_comparison(&self, node: &Node) -> Option<String> {
        let [left, right] = node.op.totals(&node.args, |&arg| self.terms.range(arg).high)?;
        let bits = left.max(right).bits().max(1) as usize;
        let [left, right] = self.sums(node.op, &node.args, ["bvadd", "bvmul"], |arg| resize(&self.word(arg), 256, bits))?;
        Some(format!("(bvult {left} {right})"))
    }

    /// Powers of two, and products and quotients with them.
    fn shift(&self, node: &Node) -> Option<String> {
        let is_two = |base: Term| self.terms.value(base) == Some(U256::from(2));
        let bits = |term: Term| self.terms.binary(Op::Exp, term).filter(|&(base, _)| is_two(base)).map(|(_, bits)| bits);
        let (op, word, by) = match (node.op, &node.args[..]) {
            (Op::Exp, &[base, by]) if is_two(base) => ("bvshl", Term::ONE, by),
            (Op::Mul, &[a, b]) => bits(b).map(|by| ("bvshl", a, by)).or_else(|| bits(a).map(|by| ("bvshl", b, by)))?,
            (Op::Div, &[a, b]) => ("bvlshr", a, bits(b)?),
            _ => return None,
        };
        Some(format!("({op} {} {})", self.word(word), self.word(by)))
    }
}
