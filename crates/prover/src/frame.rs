//! Gives a term's epochs their states, and its variables their values.

use crate::store::{Ground, Store};
use crate::system::{Change, Epoch, Write, reading};
use indenture_term::{Memo, Substitution, Term, Terms};
use std::rc::Rc;

pub(crate) type Renaming<'a> = Rc<dyn Fn(Term) -> Term + 'a>;

/// What isn't bound stays as it is, or is renamed.
#[derive(Clone)]
pub(crate) struct Frame<'a> {
    ground: Ground<'a>,
    stores: Vec<(Epoch, Store)>,
    values: Vec<(Term, Term)>,
    renaming: Option<Renaming<'a>>,
    memo: Rc<Memo>,
}

impl<'a> Frame<'a> {
    pub fn new(ground: Ground<'a>) -> Self {
        Self { ground, stores: Vec::new(), values: Vec::new(), renaming: None, memo: Rc::default() }
    }

    pub fn with_store(&self, epoch: Epoch, store: Store) -> Self {
        let others = self.stores.iter().filter(|(bound, _)| *bound != epoch).cloned();
        Self { stores: others.chain([(epoch, store)]).collect(), memo: Rc::default(), ..self.clone() }
    }

    pub fn with_values(&self, values: impl IntoIterator<Item = (Term, Term)>) -> Self {
        let mut values: Vec<(Term, Term)> = values.into_iter().collect();
        let others: Vec<_> = self.values.iter().filter(|(old, _)| values.iter().all(|(new, _)| new != old)).copied().collect();
        values.extend(others);
        Self { values, memo: Rc::default(), ..self.clone() }
    }

    pub fn with_renaming(&self, renaming: Renaming<'a>) -> Self {
        Self { renaming: Some(renaming), memo: Rc::default(), ..self.clone() }
    }

    pub fn term(&self, term: Term) -> Term {
        self.ground.terms.substitute(term, self)
    }

    pub fn terms(&self, terms: &[Term]) -> Vec<Term> {
        terms.iter().map(|&term| self.term(term)).collect()
    }

    pub fn store(&self, epoch: Epoch) -> Store {
        let bound = self.stores.iter().find(|(bound, _)| *bound == epoch);
        bound.map_or_else(|| Store::unknown(self.ground, epoch), |(_, store)| store.clone())
    }

    pub fn changed(&self, change: &Change) -> Store {
        self.written(self.store(change.from), &change.writes)
    }

    pub fn written(&self, mut store: Store, writes: &[Write]) -> Store {
        for write in writes {
            store.write(self.ground, write.component, self.terms(&write.keys), self.term(write.value));
        }
        store
    }
}

impl Substitution for Frame<'_> {
    fn memo(&self) -> &Memo {
        &self.memo
    }

    fn variable(&self, _: &Terms, variable: Term) -> Term {
        let bound = self.values.iter().find(|(bound, _)| *bound == variable).map(|&(_, value)| value);
        bound.or_else(|| self.renaming.as_ref().map(|rename| rename(variable))).unwrap_or(variable)
    }

    fn function(&self, _: &Terms, function: u32, args: &[Term]) -> Option<Term> {
        let (component, epoch) = reading(function)?;
        let (_, store) = self.stores.iter().find(|(bound, _)| *bound == epoch)?;
        Some(store.read(self.ground, component, args))
    }
}
