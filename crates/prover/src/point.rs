//! One member of a relation, known in part: what a model or a concrete run says, and nothing more.

use crate::frame::Frame;
use crate::horn::KEYS;
use indenture_solver::Model;
use indenture_term::{Op, Term, Terms, U256, recurse};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::cell::RefCell;
use std::rc::Rc;

/// The values of the variables and applications that a question mentions.
#[derive(Default)]
pub(crate) struct Valuation {
    variables: FxHashMap<Term, U256>,
    applications: FxHashMap<(u32, SmallVec<[U256; 2]>), U256>,
    /// Of a concrete run, in which everything has a value.
    whole: Option<Model>,
}

impl Valuation {
    pub fn whole(model: Model) -> Self {
        Self { whole: Some(model), ..Self::default() }
    }
    pub fn of(terms: &Terms, conditions: &[Term], model: &Model) -> Self {
        let mut valuation = Self::default();
        for term in terms.reachable(conditions.iter().copied(), |_| true) {
            match terms.op(term) {
                Op::Var => _ = valuation.variables.insert(term, model.value(terms, term)),
                Op::Apply { function, .. } => {
                    let args = terms.node(term).args.iter().map(|&arg| model.value(terms, arg)).collect();
                    valuation.applications.insert((function, args), model.value(terms, term));
                }
                _ => {}
            }
        }
        valuation
    }
}

pub(crate) struct Point<'a> {
    terms: &'a Terms,
    pub frame: Frame<'a>,
    valuation: Rc<Valuation>,
    memo: RefCell<FxHashMap<Term, Option<U256>>>,
}

impl<'a> Point<'a> {
    /// The first of the `keys` take the `values`.
    pub fn new(terms: &'a Terms, frame: Frame<'a>, valuation: Rc<Valuation>, keys: [Term; KEYS], values: &[U256]) -> Self {
        let memo = RefCell::new(keys.into_iter().zip(values.iter().copied().map(Some)).collect());
        Self { terms, frame, valuation, memo }
    }

    /// Of a term in the relation's own symbols.
    pub fn value(&self, term: Term) -> Option<U256> {
        self.evaluate(self.frame.term(term))
    }

    pub fn refutes(&self, condition: Term) -> bool {
        self.value(condition) == Some(U256::ZERO)
    }

    fn evaluate(&self, term: Term) -> Option<U256> {
        if let Some(known) = self.terms.value(term).map(Some).or_else(|| self.memo.borrow().get(&term).copied()) {
            return known;
        }
        if let Some(model) = &self.valuation.whole {
            return Some(model.value(self.terms, term));
        }
        let node = self.terms.node(term);
        let value = recurse(|| match (node.op, &node.args[..]) {
            (Op::Var, _) => self.valuation.variables.get(&term).copied(),
            (Op::Ite, &[condition, yes, no]) => self.evaluate(if self.evaluate(condition)?.is_zero() { no } else { yes }),
            (Op::Both | Op::Either, &[a, b]) => {
                let (decisive, sides) = (Some(U256::from(node.op == Op::Either)), [self.evaluate(a), self.evaluate(b)]);
                if sides.contains(&decisive) { decisive } else { sides[0].and(sides[1]) }
            }
            (op, args) => {
                let values: SmallVec<[U256; 2]> = args.iter().map(|&arg| self.evaluate(arg)).collect::<Option<_>>()?;
                match op {
                    Op::Apply { function, .. } => self.valuation.applications.get(&(function, values)).copied(),
                    _ => op.evaluate(&values),
                }
            }
        });
        self.memo.borrow_mut().insert(term, value);
        value
    }
}
