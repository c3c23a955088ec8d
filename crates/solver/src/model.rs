//! Values for variables and uninterpreted functions.

use indenture_term::{Op, Term, Terms, U256, recurse};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::cell::RefCell;

pub(crate) type Application = (u32, SmallVec<[U256; 2]>);

/// A variable that isn't mentioned has its preferred value, and a function is zero wherever it isn't.
#[derive(Clone, Debug, Default)]
pub struct Model {
    pub(crate) variables: FxHashMap<Term, U256>,
    pub(crate) functions: FxHashMap<Application, U256>,
    evaluated: RefCell<FxHashMap<Term, U256>>,
}

impl Model {
    pub fn set(&mut self, variable: Term, value: U256) {
        self.variables.insert(variable, value);
        self.evaluated.get_mut().clear();
    }

    pub fn set_function(&mut self, function: u32, args: &[U256], value: U256) {
        self.functions.insert((function, args.into()), value);
        self.evaluated.get_mut().clear();
    }

    /// Takes over the values of a model of other variables.
    pub(crate) fn absorb(&mut self, other: &Model) {
        self.variables.extend(other.variables.iter().map(|(&variable, &value)| (variable, value)));
        self.functions.extend(other.functions.iter().map(|(key, &value)| (key.clone(), value)));
        self.evaluated.get_mut().clear();
    }

    /// The arguments at which a function isn't zero.
    pub fn support(&self, function: u32) -> impl Iterator<Item = &[U256]> {
        self.functions
            .iter()
            .filter(move |((known, _), value)| *known == function && !value.is_zero())
            .map(|((_, args), _)| &args[..])
    }

    pub fn holds(&self, terms: &Terms, condition: Term) -> bool {
        !self.value(terms, condition).is_zero()
    }

    pub fn value(&self, terms: &Terms, term: Term) -> U256 {
        if let Some(value) = terms.value(term).or_else(|| self.evaluated.borrow().get(&term).copied()) {
            return value;
        }
        let node = terms.node(term);
        let value = recurse(|| match (node.op, &node.args[..]) {
            (Op::Var, _) => self.variables.get(&term).copied().unwrap_or_else(|| terms.preferred(term)),
            (Op::Ite, &[condition, yes, no]) => self.value(terms, if self.holds(terms, condition) { yes } else { no }),
            (op, args) => {
                let values: SmallVec<[U256; 2]> = args.iter().map(|&arg| self.value(terms, arg)).collect();
                match op {
                    Op::Apply { function, .. } => self.functions.get(&(function, values)).copied(),
                    _ => op.evaluate(&values),
                }
                .unwrap_or_default()
            }
        });
        self.evaluated.borrow_mut().insert(term, value);
        value
    }
}
