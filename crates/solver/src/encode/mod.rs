//! Terms as SMT-LIB. What an encoding can't say exactly becomes an uninterpreted function, so `unsat` always holds
//! for the terms, and `sat` is checked against them.

mod clauses;
mod integers;
mod vectors;

pub(crate) use clauses::{clauses, relation_name};

use indenture_term::{Node, Op, Range, Term, Terms, U256};
use std::collections::BTreeSet;

/// Beyond this, the powers of an even base are zero.
const LARGEST_TABLED_POWER: usize = 256;
/// Constant powers up to this are written as products.
const LARGEST_SPELT_POWER: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Integers,
    Vectors,
}

pub(crate) struct Script {
    pub(crate) text: String,
    /// The variables and applications, each declared under [`name`].
    pub(crate) unknowns: Vec<Term>,
    /// Whether it leaves out something that the other encoding can say.
    pub(crate) loses_bits: bool,
    pub(crate) is_linear: bool,
    pub(crate) size: usize,
}

pub(crate) fn name(term: Term) -> String {
    format!("t{}", term.index())
}

fn is_linear(terms: &Terms, node: &Node) -> bool {
    match node.op {
        Op::Mul | Op::MulWraps | Op::Div | Op::Rem | Op::AddMod => {
            node.args.last().is_some_and(|&last| terms.value(last).is_some())
        }
        Op::Below { .. } => {
            let unknowns = |product: &[Term]| product.iter().filter(|&&factor| terms.value(factor).is_none()).count();
            node.op.sides(&node.args).into_iter().flatten().flatten().all(|product| unknowns(product) <= 1)
        }
        op => op != Op::MulMod,
    }
}

struct Printer<'a> {
    terms: &'a Terms,
    encoding: Encoding,
    declarations: BTreeSet<String>,
    axioms: Vec<String>,
    /// In a Horn clause, which may have no functions, the variables that stand in their place.
    quantified: Option<Vec<String>>,
    loses_bits: bool,
}

impl Encoding {
    pub(crate) fn script(self, terms: &Terms, conditions: &[Term]) -> Script {
        let mut printer = Printer::new(terms, self);
        let order = terms.subterms(conditions.iter().copied());
        let hashes = order.iter().any(|&term| matches!(terms.op(term), Op::Hash { .. }));
        let (mut bindings, mut open, mut unknowns) = (String::new(), 0, Vec::new());
        for &term in &order {
            let node = terms.node(term);
            match node.op {
                Op::Const if hashes => printer.state_preimage(term),
                Op::Const => {}
                Op::Var | Op::Apply { .. } | Op::Hash { .. } => {
                    printer.declare(term, &node);
                    unknowns.push(term);
                }
                _ => {
                    bindings += &format!("(let (({} {}))\n", name(term), printer.expression(term, &node));
                    open += 1;
                }
            }
        }
        let claims: Vec<String> = conditions.iter().map(|&condition| printer.truth(condition)).collect();
        let declarations: String = printer.declarations.into_iter().collect();
        let (axioms, claims, closing) = (printer.axioms.join("\n"), claims.join(" "), ")".repeat(open));
        let text = format!("{declarations}(assert {bindings}(and true {axioms} {claims}){closing})\n");
        let is_linear = order.iter().all(|&term| is_linear(terms, &terms.node(term)));
        Script { text, unknowns, is_linear, loses_bits: printer.loses_bits, size: order.len() }
    }
}

impl<'a> Printer<'a> {
    fn new(terms: &'a Terms, encoding: Encoding) -> Self {
        Self { terms, encoding, declarations: BTreeSet::new(), axioms: Vec::new(), quantified: None, loses_bits: false }
    }

    fn sort(&self) -> &'static str {
        if self.encoding == Encoding::Integers { "Int" } else { "(_ BitVec 256)" }
    }

    fn literal(&self, value: U256) -> String {
        if self.encoding == Encoding::Integers { value.to_string() } else { format!("#x{value:064x}") }
    }

    fn less(&self, a: &str, b: &str) -> String {
        format!("({} {a} {b})", if self.encoding == Encoding::Integers { "<" } else { "bvult" })
    }

    fn is_boolean(&self, term: Term) -> bool {
        match self.terms.op(term) {
            Op::Eq | Op::Lt | Op::Below { .. } | Op::MulWraps | Op::Not | Op::Both | Op::Either => true,
            Op::Ite => self.terms.is_condition(term),
            _ => false,
        }
    }

    fn word(&self, term: Term) -> String {
        match self.terms.value(term) {
            Some(value) => self.literal(value),
            None if self.is_boolean(term) => format!("(ite {} {} {})", name(term), self.word(Term::ONE), self.word(Term::ZERO)),
            None => name(term),
        }
    }

    fn truth(&self, term: Term) -> String {
        if self.is_boolean(term) { name(term) } else { format!("(not (= {} {}))", self.word(term), self.word(Term::ZERO)) }
    }

    fn bound(&mut self, word: &str, range: Range) {
        let (low, high) = (self.literal(range.low), self.literal(range.high));
        self.axioms.push(format!("(not {}) (not {})", self.less(word, &low), self.less(&high, word)));
    }

    fn apply(&mut self, function: &str, args: &[String]) -> String {
        let sort = self.sort();
        self.declarations.insert(format!("(declare-fun {function} ({}) {sort})\n", vec![sort; args.len()].join(" ")));
        if args.is_empty() { function.to_owned() } else { format!("({function} {})", args.join(" ")) }
    }

    fn words(&self, args: &[Term]) -> Vec<String> {
        args.iter().map(|&arg| self.word(arg)).collect()
    }

    fn declare(&mut self, term: Term, node: &Node) {
        let own = self.apply(&name(term), &[]);
        self.bound(&own, self.terms.range(term));
        match node.op {
            Op::Apply { function, .. } => {
                let application = self.apply(&format!("f{function}"), &self.words(&node.args));
                self.axioms.push(format!("(= {own} {application})"));
            }
            Op::Hash { bytes } => self.state_hash(&own, bytes, &node.args),
            _ => {}
        }
    }

    fn state_preimage(&mut self, constant: Term) {
        if let Some((bytes, words)) = self.terms.preimage(constant) {
            self.state_hash(&self.word(constant), bytes, &words);
        }
    }

    /// Inverse functions make hashing injective without an axiom for each pair.
    fn state_hash(&mut self, hash: &str, bytes: u32, args: &[Term]) {
        let (words, hash) = (self.words(args), [hash.to_owned()]);
        let (hashed, length) = (self.apply(&format!("hash{bytes}"), &words), self.apply("length", &hash));
        self.axioms.push(format!("(= {} {hashed}) (= {length} {})", hash[0], self.literal(U256::from(bytes))));
        for (index, word) in words.iter().enumerate() {
            let inverse = self.apply(&format!("word{index}"), &hash);
            self.axioms.push(format!("(= {inverse} {word})"));
        }
    }

    /// Stands for an operator of which only the range is said.
    fn approximate(&mut self, term: Term, node: &Node) -> String {
        if self.quantified.is_some() {
            return self.quantify(term);
        }
        let application = self.apply(&format!("{:?}Of", node.op), &self.words(&node.args));
        self.bound(&name(term), self.terms.range(term));
        application
    }

    fn product(&self, factors: &[String]) -> String {
        let (one, factors) = (self.word(Term::ONE), factors.join(" "));
        match self.encoding {
            Encoding::Integers => format!("(mod (* 1 1 {factors}) {})", integers::MODULUS),
            Encoding::Vectors => format!("(bvmul {one} {one} {factors})"),
        }
    }

    /// The two sums of an [`Op::Below`], in the arithmetic that the two operators name.
    fn sums(&self, op: Op, args: &[Term], [plus, times]: [&str; 2], word: impl Fn(Term) -> String) -> Option<[String; 2]> {
        let combine = |operator: &str, unit: Term, parts: Vec<String>| match &parts[..] {
            [] => word(unit),
            [only] => only.clone(),
            _ => format!("({operator} {})", parts.join(" ")),
        };
        let product = |factors: &[Term]| {
            combine(times, Term::ONE, factors.iter().filter(|&&factor| factor != Term::ONE).map(|&factor| word(factor)).collect())
        };
        Some(op.sides(args)?.map(|side| combine(plus, Term::ZERO, side.map(product).collect())))
    }

    fn power(&mut self, term: Term, node: &Node) -> String {
        let (exponent, range) = (self.word(node.args[1]), self.terms.range(node.args[1]));
        if let Some(count) = range.value().filter(|&count| count <= U256::from(LARGEST_SPELT_POWER)) {
            return self.product(&vec![self.word(node.args[0]); count.to()]);
        }
        let Some(base) = self.terms.value(node.args[0]) else { return self.approximate(term, node) };
        let last = range.high.saturating_to::<usize>().min(LARGEST_TABLED_POWER);
        let exact = range.high <= U256::from(last) || !base.bit(0);
        let beyond = if exact { self.word(Term::ZERO) } else { self.approximate(term, node) };
        let powers = (range.low.saturating_to::<usize>()..=last).map(U256::from);
        let cases: Vec<String> = powers
            .map(|power| format!("(ite (= {exponent} {}) {} ", self.literal(power), self.literal(base.wrapping_pow(power))))
            .collect();
        format!("{}{beyond}{}", cases.concat(), ")".repeat(cases.len()))
    }

    fn expression(&mut self, term: Term, node: &Node) -> String {
        match (node.op, &node.args[..]) {
            (Op::Eq, &[a, b]) if self.is_boolean(a) && self.is_boolean(b) => format!("(= {} {})", name(a), name(b)),
            (Op::Eq, &[a, b]) => format!("(= {} {})", self.word(a), self.word(b)),
            (Op::Lt, &[a, b]) => self.less(&self.word(a), &self.word(b)),
            (Op::Not, &[a]) => format!("(not {})", self.truth(a)),
            (Op::Both, &[a, b]) => format!("(and {} {})", self.truth(a), self.truth(b)),
            (Op::Either, &[a, b]) => format!("(or {} {})", self.truth(a), self.truth(b)),
            (Op::Ite, &[c, yes, no]) if self.is_boolean(term) => {
                format!("(ite {} {} {})", self.truth(c), self.truth(yes), self.truth(no))
            }
            (Op::Ite, &[c, yes, no]) => format!("(ite {} {} {})", self.truth(c), self.word(yes), self.word(no)),
            _ if self.encoding == Encoding::Integers => self.integer(term, node),
            _ => self.vector(term, node),
        }
    }
}
