//! Random properties, each with its text for the prover and its meaning in plain Rust.

use super::chain::{ACCOUNTS, Number, Step, address_number, number};
use super::contract::{COMPARISONS, Contract, FUNCTIONS, LITERALS, MAPPINGS};
use rand::Rng;
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use std::rc::Rc;

const TOTAL: usize = 0;
const STAMP: usize = 1;
const CREDIT: usize = 0;

/// Takes the run so far, and which account `a` is, which is also the value of `i`.
type Meaning<T> = Rc<dyn Fn(&[Step], usize) -> T>;

#[derive(Clone)]
pub struct Formula<T> {
    text: String,
    meaning: Meaning<T>,
}

fn formula<T>(text: impl Into<String>, meaning: impl Fn(&[Step], usize) -> T + 'static) -> Formula<T> {
    Formula { text: text.into(), meaning: Rc::new(meaning) }
}

fn present<T>(text: impl Into<String>, meaning: impl Fn(&Step, usize) -> T + 'static) -> Formula<T> {
    formula(text, move |run, bound| meaning(run.last().unwrap(), bound))
}

fn join<T: 'static, U>(left: Formula<T>, sign: &str, right: Formula<T>, apply: impl Fn(T, T) -> U + 'static) -> Formula<U> {
    let text = format!("({} {sign} {})", left.text, right.text);
    formula(text, move |run, bound| apply((left.meaning)(run, bound), (right.meaning)(run, bound)))
}

fn compare(left: Formula<Number>, sign: &'static str, right: Formula<Number>) -> Formula<bool> {
    join(left, sign, right, move |left, right| match sign {
        "<" => left < right,
        "<=" => left <= right,
        "==" => left == right,
        "!=" => left != right,
        ">=" => left >= right,
        _ => left > right,
    })
}

fn implies(premise: Formula<bool>, conclusion: Formula<bool>) -> Formula<bool> {
    join(premise, "==>", conclusion, |premise, conclusion| !premise || conclusion)
}

fn prev(inner: Formula<Number>) -> Formula<Number> {
    formula(format!("prev({})", inner.text), move |run, bound| (inner.meaning)(&run[..(run.len() - 1).max(1)], bound))
}

fn once(inner: Formula<bool>) -> Formula<bool> {
    formula(format!("once({})", inner.text), move |run, bound| (1..=run.len()).any(|end| (inner.meaning)(&run[..end], bound)))
}

fn changes(quantity: Formula<Number>, sign: &'static str) -> Formula<bool> {
    compare(quantity.clone(), sign, prev(quantity))
}

fn sender() -> Formula<Number> {
    present("msg.sender", |step, _| address_number(step.sender))
}

fn balance() -> Formula<Number> {
    present("BALANCE(this)", |step, _| step.balance)
}

fn length() -> Formula<Number> {
    present("this.list.length", |step, _| number(step.list.len()))
}

fn entry(mapping: usize) -> Formula<Number> {
    present(format!("this.{}[a]", MAPPINGS[mapping]), move |step, bound| step.mappings[mapping][bound])
}

fn sum(mapping: usize) -> Formula<Number> {
    present(format!("SUM(this.{})", MAPPINGS[mapping]), move |step, _| step.mappings[mapping].iter().copied().sum())
}

impl Formula<bool> {
    pub fn claim(&self) -> String {
        let binders = [("[a]", "forall a: address. "), ("[i]", "forall i: uint256. ")];
        let binders: String = binders.iter().filter(|(usage, _)| self.text.contains(usage)).map(|(_, binder)| *binder).collect();
        format!("{binders}always({})", self.text)
    }

    /// The shortest start of the run after which it is false.
    pub fn failure<'r>(&self, run: &'r [Step]) -> Option<&'r [Step]> {
        (1..=run.len()).map(|end| &run[..end]).find(|start| (0..ACCOUNTS.len()).any(|bound| !(self.meaning)(start, bound)))
    }
}

pub struct Author<'a> {
    pub contract: &'a Contract,
    pub random: &'a mut SmallRng,
}

impl Author<'_> {
    pub fn property(&mut self) -> Formula<bool> {
        let (mapping, sign) = (self.random.random_range(0..MAPPINGS.len()), self.sign());
        match self.random.random_range(0..16) {
            0 => compare(sum(CREDIT), sign, self.scalar(TOTAL)),
            1 => compare([sum(CREDIT), entry(CREDIT), self.scalar(TOTAL)].choose(self.random).unwrap().clone(), "<=", balance()),
            2 | 3 => changes(self.quantity(), sign),
            4 => implies(changes(self.quantity(), "!="), self.called()),
            5 => implies(self.called(), changes(self.quantity(), sign)),
            6 => implies(self.comparison(), once(self.called())),
            7 => implies(once(self.comparison()), self.comparison()),
            8 => {
                let holder = present("a", |_, bound| address_number(ACCOUNTS[bound]));
                implies(changes(entry(mapping), "<"), compare(sender(), "==", holder))
            }
            9 => {
                let owner = present("this.owner", |step, _| step.owner);
                implies(changes(self.quantity(), "!="), implies(self.called(), compare(sender(), "==", prev(owner))))
            }
            10 => {
                let element = present("this.list[i]", |step, bound| step.list.get(bound).copied().unwrap_or_default());
                implies(compare(present("i", |_, bound| number(bound)), "<", length()), compare(element, sign, self.literal()))
            }
            11 if self.random.random() => present("!this.locked", |step, _| !step.is_locked),
            11 => compare(self.scalar(STAMP), sign, present("now", |step, _| step.time)),
            12 => {
                let quantity = self.quantity();
                compare(join(quantity.clone(), "-", prev(quantity), |new, old| new - old), sign, self.literal())
            }
            13 => implies(self.comparison(), self.comparison()),
            _ => self.comparison(),
        }
    }

    fn sign(&mut self) -> &'static str {
        COMPARISONS.choose(self.random).unwrap()
    }

    fn literal(&mut self) -> Formula<Number> {
        let value = usize::from(*LITERALS.choose(self.random).unwrap());
        present(value.to_string(), move |_, _| number(value))
    }

    fn scalar(&self, nth: usize) -> Formula<Number> {
        present(format!("this.{}", self.contract.scalars[nth].0), move |step, _| step.scalars[nth])
    }

    fn called(&mut self) -> Formula<bool> {
        let nth = self.random.random_range(0..FUNCTIONS);
        present(format!("FUNCTION == this.{}", self.contract.functions[nth].signature), move |step, _| step.function == Some(nth))
    }

    fn quantity(&mut self) -> Formula<Number> {
        let (mapping, nth) =
            (self.random.random_range(0..MAPPINGS.len()), self.random.random_range(0..self.contract.scalars.len()));
        match self.random.random_range(0..12) {
            0 => entry(mapping),
            1 => sum(mapping),
            2 => length(),
            3 => balance(),
            4 => join(self.scalar(nth), "+", self.quantity(), |left, right| left + right),
            _ => self.scalar(nth),
        }
    }

    fn comparison(&mut self) -> Formula<bool> {
        let right = if self.random.random_ratio(1, 3) { self.quantity() } else { self.literal() };
        compare(self.quantity(), self.sign(), right)
    }
}
