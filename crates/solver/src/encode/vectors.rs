//! Words as 256-bit vectors, for real bit tricks.

use super::Printer;
use indenture_term::{Node, Op, Term, U256};

impl Printer<'_> {
    pub(super) fn vector(&mut self, term: Term, node: &Node) -> String {
        if let Some(shift) = self.shift(node) {
            return shift;
        }
        let (words, zero) = (self.words(&node.args), self.word(Term::ZERO));
        let wide = |word: &str| format!("((_ zero_extend 256) {word})");
        let modular = |op: &str, a: &str, b: &str, m: &str| {
            format!("(ite (= {m} {zero}) {zero} ((_ extract 255 0) (bvurem ({op} {} {}) {})))", wide(a), wide(b), wide(m))
        };
        match (node.op, &words[..]) {
            (Op::Add, [a, b]) => format!("(bvadd {a} {b})"),
            (Op::Sub, [a, b]) => format!("(bvsub {a} {b})"),
            (Op::Monus, [a, b]) => format!("(ite (bvult {a} {b}) {zero} (bvsub {a} {b}))"),
            (Op::Mul, [a, b]) => format!("(bvmul {a} {b})"),
            (Op::MulWraps, [a, b]) => format!("(not (= ((_ extract 511 256) (bvmul {} {})) {zero}))", wide(a), wide(b)),
            (Op::Div, [a, b]) => format!("(ite (= {b} {zero}) {zero} (bvudiv {a} {b}))"),
            (Op::Rem, [a, b]) => format!("(ite (= {b} {zero}) {zero} (bvurem {a} {b}))"),
            (Op::AddMod, [a, b, m]) => modular("bvadd", a, b, m),
            (Op::MulMod, [a, b, m]) => modular("bvmul", a, b, m),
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
