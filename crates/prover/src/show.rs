//! Terms in the names that people gave.

use crate::horn::{Clause, Context, Horn, KEYS, Kind, REACHED};
use crate::obligation::Lemma;
use crate::system::{EARLIER, Role, START, read_by};
use indenture_solver::Model;
use indenture_term::{BigInt, Number, Op, Term, U256};

const KEY_NAMES: [&str; KEYS] = ["k", "l", "m"];
/// Terms nested deeper than this end in an ellipsis.
const DEEPEST: usize = 12;
const LONGEST_STATE: usize = 16;

/// Text, and how tightly its outermost operator binds.
struct Shown(String, u8);

const IMPLIES: u8 = 0;
const OR: u8 = 1;
const AND: u8 = 2;
const COMPARISON: u8 = 3;
const SUM: u8 = 4;
const PRODUCT: u8 = 5;
const TIGHT: u8 = 6;

impl Shown {
    fn within(self, binding: u8) -> String {
        if self.1 < binding { format!("({})", self.0) } else { self.0 }
    }

    fn joined(self, operator: &str, other: Shown, binding: u8) -> Shown {
        let associates = matches!(operator, "&&" | "||" | "+");
        Shown(format!("{} {operator} {}", self.within(binding.max(OR)), other.within(binding + u8::from(!associates))), binding)
    }
}

pub fn show_number(value: U256) -> String {
    let below = value.wrapping_add(U256::ONE);
    match value.bit_len() {
        0..=32 => value.to_string(),
        bits if value.is_power_of_two() => format!("2**{}", bits - 1),
        bits if below.is_zero() || below.is_power_of_two() => format!("2**{bits} - 1"),
        129.. => format!("{value:#x}"),
        _ => value.to_string(),
    }
}

impl Horn<'_> {
    pub(crate) fn show(&self, term: Term) -> String {
        self.condition(term, true, DEEPEST).0
    }

    pub(crate) fn show_lemmas(&self, lemmas: &[Lemma]) -> Vec<String> {
        let mut lemmas = lemmas.to_vec();
        lemmas.sort_by_key(|lemma| lemma.relation);
        let show = |lemma: Lemma| {
            let parts = self.ground.terms.subterms([lemma.holds]);
            let keys: Vec<&str> = (0..KEYS).filter(|&key| parts.contains(&self.keys[key])).map(|key| KEY_NAMES[key]).collect();
            let all = if keys.is_empty() { String::new() } else { format!("forall {}. ", keys.join(", ")) };
            let relation = &self.relations[lemma.relation];
            let place = if lemma.relation == REACHED { String::new() } else { format!("{}: ", relation.name) };
            let text = self.show(lemma.holds);
            // At a loop's head, the state at the start of the call is the earlier one.
            let text = if relation.kind == Kind::Head && relation.earlier.is_none() { text.replace('′', "") } else { text };
            format!("{place}{all}{text}")
        };
        lemmas.into_iter().map(show).collect()
    }

    pub(crate) fn mover(&self, clause: &Clause) -> String {
        let system = self.ground.system;
        match clause.context {
            Context::Start => system.starts[clause.mover].name.clone(),
            Context::Step => system.moves[clause.mover].name.clone(),
            Context::CallBack { .. } => format!("{}, called back", system.moves[clause.mover].name),
        }
    }

    /// The values of the state that the conditions read.
    pub(crate) fn show_state(&self, conditions: &[Term], model: &Model) -> Vec<String> {
        let (terms, system) = (self.ground.terms, self.ground.system);
        let mut lines: Vec<String> = Vec::new();
        for term in terms.subterms(conditions.iter().copied()) {
            let Some((component, epoch)) = read_by(terms, term) else { continue };
            let keys: Vec<Term> = terms.node(term).args.iter().map(|&key| terms.constant(model.value(terms, key))).collect();
            let name = self.word(system.read(terms, component, epoch, &keys), DEEPEST).0;
            let line = format!("{name} = {}", self.word(terms.constant(model.value(terms, term)), 1).0);
            if system.components[component].role != (Role::Limb { high: true }) && !lines.contains(&line) {
                lines.push(line);
            }
        }
        lines.truncate(LONGEST_STATE);
        lines
    }

    fn condition(&self, term: Term, holds: bool, depth: usize) -> Shown {
        let (terms, node) = (self.ground.terms, self.ground.terms.node(term));
        let Some(depth) = depth.checked_sub(1) else { return Shown("…".into(), TIGHT) };
        let side = |term: Term, holds: bool| self.condition(term, holds, depth);
        let compared = |a: Shown, operators: [&str; 2], b: Shown| a.joined(operators[usize::from(holds)], b, COMPARISON);
        if let Some((a, b)) = self.as_equation(term) {
            let (a, b) = self.sides(&(&a - &b), depth);
            return compared(a, ["!=", "=="], b);
        }
        if let Some((a, b)) = terms.as_comparison(term).filter(|_| node.op != Op::Lt) {
            let (a, b) = self.sides(&(&a - &b), depth);
            return compared(a, [">=", "<"], b);
        }
        match (node.op, &node.args[..]) {
            (Op::Const, _) => Shown(((term != Term::FALSE) == holds).to_string(), TIGHT),
            (Op::Not, &[inner]) => side(inner, !holds),
            (Op::Either, &[a, b]) if holds && terms.op(a) == Op::Not => side(a, false).joined("==>", side(b, true), IMPLIES),
            (Op::Both | Op::Either, &[a, b]) if holds == (node.op == Op::Both) => {
                side(a, holds).joined("&&", side(b, holds), AND)
            }
            (Op::Both | Op::Either, &[a, b]) => side(a, holds).joined("||", side(b, holds), OR),
            (Op::Eq, &[a, b]) => compared(self.word(a, depth), ["!=", "=="], self.word(b, depth)),
            (Op::Lt, &[a, b]) if terms.value(a).is_some() || !holds && terms.value(b).is_none() => {
                compared(self.word(b, depth), ["<=", ">"], self.word(a, depth))
            }
            (Op::Lt, &[a, b]) => compared(self.word(a, depth), [">=", "<"], self.word(b, depth)),
            _ if holds => self.plain(term, depth),
            _ => Shown(format!("!{}", self.plain(term, depth).within(TIGHT)), TIGHT),
        }
    }

    /// Neither is below the other.
    fn as_equation(&self, term: Term) -> Option<(Number, Number)> {
        let terms = self.ground.terms;
        let (first, second) = terms.binary(Op::Both, term)?;
        let [(a, b), (c, d)] =
            [terms.as_comparison(terms.unary(Op::Not, first)?)?, terms.as_comparison(terms.unary(Op::Not, second)?)?];
        (&a - &b == &d - &c).then_some((a, b))
    }

    /// The positive and the negative part. A total's high limb goes without saying.
    fn sides(&self, difference: &Number, depth: usize) -> (Shown, Shown) {
        let (terms, system) = (self.ground.terms, self.ground.system);
        let is_high = |&factor: &Term| {
            read_by(terms, factor).is_some_and(|(id, _)| system.components[id].role == Role::Limb { high: true })
        };
        let side = |sign: BigInt| {
            let monomials =
                difference.monomials().filter(|(factors, times)| times.sign() == sign.sign() && !factors.iter().any(is_high));
            let products = monomials.filter_map(|(factors, times)| {
                let times = (times * &sign).to_string();
                let shown = Shown(
                    times.parse().map_or_else(|_| times.replace(&(BigInt::from(1) << 256u32).to_string(), "2**256"), show_number),
                    PRODUCT,
                );
                let factors = (times != "1" || factors.is_empty())
                    .then_some(shown)
                    .into_iter()
                    .chain(factors.iter().map(|&factor| self.word(factor, depth)));
                factors.reduce(|product, factor| product.joined("*", factor, PRODUCT))
            });
            products.reduce(|sum, product| sum.joined("+", product, SUM)).unwrap_or(Shown("0".into(), TIGHT))
        };
        (side(1.into()), side((-1).into()))
    }

    fn word(&self, term: Term, depth: usize) -> Shown {
        let terms = self.ground.terms;
        if terms.is_condition(term)
            && matches!(terms.op(term), Op::Not | Op::Both | Op::Either | Op::Eq | Op::Lt | Op::Below { .. })
        {
            self.condition(term, true, depth)
        } else {
            self.plain(term, depth)
        }
    }

    fn plain(&self, term: Term, depth: usize) -> Shown {
        let (terms, system, node) = (self.ground.terms, self.ground.system, self.ground.terms.node(term));
        let key = self.keys.iter().position(|&key| key == term).map(|position| KEY_NAMES[position]);
        if let Some(name) = key.or(system.labels.get(&term).or(system.names.get(&term)).map(String::as_str)) {
            return Shown(name.into(), TIGHT);
        }
        if let Some(text) = terms.value(term).map(show_number) {
            let binding = if text.contains(' ') { SUM } else { TIGHT };
            return Shown(text, binding);
        }
        let Some(depth) = depth.checked_sub(1) else { return Shown("…".into(), TIGHT) };
        let word = |term: Term| self.word(term, depth);
        if let Some((component, epoch)) = read_by(terms, term) {
            let fill = |label: String, (position, &key): (usize, &Term)| label.replace(&format!("{{{position}}}"), &word(key).0);
            let name = node.args.iter().enumerate().fold(system.components[component].label.clone(), fill);
            return Shown(
                if epoch == START {
                    name
                } else if epoch == EARLIER {
                    format!("old({name})")
                } else {
                    format!("{name}′")
                },
                TIGHT,
            );
        }
        let applied = |name: &str| {
            Shown(format!("{name}({})", node.args.iter().map(|&arg| word(arg).0).collect::<Vec<_>>().join(", ")), TIGHT)
        };
        match (node.op, &node.args[..]) {
            (Op::Add, &[a, b]) => match terms.value(b).filter(|value| value.bit(255)) {
                Some(value) => word(a).joined("-", word(terms.constant(value.wrapping_neg())), SUM),
                None => word(a).joined("+", word(b), SUM),
            },
            (Op::Sub, &[a, b]) => word(a).joined("-", word(b), SUM),
            (Op::Mul, &[a, b]) => word(a).joined("*", word(b), PRODUCT),
            (Op::Div, &[a, b]) => word(a).joined("/", word(b), PRODUCT),
            (Op::Rem, &[a, b]) => word(a).joined("%", word(b), PRODUCT),
            (Op::Slice { low: 0, len }, _) => applied(&format!("uint{len}")),
            (Op::Slice { low, len }, &[a]) => Shown(format!("uint{len}({} >> {low})", word(a).within(SUM)), TIGHT),
            (Op::Join { at }, &[high, low]) => {
                let shifted = word(high).joined("*", word(terms.constant(U256::ONE << usize::from(at))), PRODUCT);
                if low == Term::ZERO { shifted } else { shifted.joined("+", word(low), SUM) }
            }
            (Op::Ite, &[condition, yes, no]) => {
                Shown(format!("({} ? {} : {})", self.condition(condition, true, depth).0, word(yes).0, word(no).0), TIGHT)
            }
            (Op::Hash { .. }, _) => applied("keccak256"),
            (Op::Apply { .. }, _) => applied("input"),
            (op, _) => applied(&format!("{op:?}").to_lowercase()),
        }
    }
}
