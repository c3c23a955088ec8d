//! A symbolic state. Copies share all that they haven't changed.

use crate::system::{ComponentId, Epoch, Role, System};
use indenture_solver::Model;
use indenture_term::{Term, Terms, U256, recurse};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

pub(crate) enum Table {
    /// Of a component that has no keys.
    Value(Term),
    /// Zero wherever it has no entry.
    Known(BTreeMap<Vec<U256>, U256>),
    Unknown(Epoch),
    Written {
        keys: Vec<Term>,
        value: Term,
        older: Rc<Table>,
    },
    Either {
        condition: Term,
        yes: Rc<Table>,
        no: Rc<Table>,
        read: RefCell<FxHashMap<Vec<Term>, Term>>,
    },
}

#[derive(Clone)]
pub(crate) struct Store(Rc<Vec<Rc<Table>>>);

/// What every engine works with.
#[derive(Clone, Copy)]
pub(crate) struct Ground<'a> {
    pub terms: &'a Terms,
    pub system: &'a System,
}

impl Store {
    pub fn zero(ground: Ground) -> Self {
        Self::filled(ground, Table::Known(BTreeMap::new()))
    }

    pub fn unknown(ground: Ground, epoch: Epoch) -> Self {
        Self::filled(ground, Table::Unknown(epoch))
    }

    fn filled(ground: Ground, table: Table) -> Self {
        let shared = Rc::new(table);
        Self(Rc::new(vec![shared; ground.system.components.len()]))
    }

    /// The same, but that nothing is known of these components.
    pub fn forgetting(&self, components: impl IntoIterator<Item = ComponentId>, epoch: Epoch) -> Self {
        let (mut tables, unknown) = (Vec::clone(&self.0), Rc::new(Table::Unknown(epoch)));
        components.into_iter().for_each(|component| tables[component] = unknown.clone());
        Self(Rc::new(tables))
    }

    pub fn differs(&self, other: &Store, component: ComponentId) -> bool {
        !Rc::ptr_eq(&self.0[component], &other.0[component])
    }

    pub fn read(&self, ground: Ground, component: ComponentId, keys: &[Term]) -> Term {
        self.0[component].read(ground, component, keys)
    }

    pub fn write(&mut self, ground: Ground, component: ComponentId, keys: Vec<Term>, value: Term) {
        let terms = ground.terms;
        let old = self.read(ground, component, &keys);
        if old == value {
            return;
        }
        for total in ground.system.totals.iter().filter(|total| total.of == component) {
            let kept: Vec<Term> = total.kept.iter().map(|&position| keys[position]).collect();
            let [low, high] = [total.low, total.high].map(|limb| self.read(ground, limb, &kept));
            let rest = terms.sub(low, old);
            let high = terms.add(terms.sub(high, terms.lt(low, old)), terms.add_wraps(rest, value));
            self.set(total.high, kept.clone(), high);
            self.set(total.low, kept, terms.add(rest, value));
        }
        self.set(component, keys, value);
    }

    fn set(&mut self, component: ComponentId, keys: Vec<Term>, value: Term) {
        let table = &mut Rc::make_mut(&mut self.0)[component];
        *table =
            Rc::new(if keys.is_empty() { Table::Value(value) } else { Table::Written { keys, value, older: table.clone() } });
    }

    /// The state in which a step starts, and what the settings must meet. `input` gives the value of each one's variable.
    pub fn opened(&self, ground: Ground, input: impl Fn(Term) -> Term) -> (Store, Vec<Term>) {
        let (mut store, mut conditions) = (self.clone(), Vec::new());
        for (id, component) in ground.system.components.iter().enumerate() {
            match component.role {
                Role::Scratch => Rc::make_mut(&mut store.0)[id] = Rc::new(Table::Known(BTreeMap::new())),
                Role::Setting { input: variable, rises } => {
                    conditions.extend(rises.then(|| ground.terms.le(self.read(ground, id, &[]), input(variable))));
                    store.set(id, Vec::new(), input(variable));
                }
                _ => {}
            }
        }
        (store, conditions)
    }

    /// The state that `selector` picks among `choices`, counted from zero; past them, `self`.
    pub fn or_one_of<'s>(&self, ground: Ground, selector: Term, choices: impl Iterator<Item = &'s Store>) -> Store {
        let mut tables = Vec::clone(&self.0);
        for (index, choice) in choices.enumerate() {
            let condition = ground.terms.eq(selector, ground.terms.number(index));
            for (id, table) in tables.iter_mut().enumerate().filter(|&(id, _)| self.differs(choice, id)) {
                *table =
                    Rc::new(Table::Either { condition, yes: choice.0[id].clone(), no: table.clone(), read: RefCell::default() });
            }
        }
        Store(Rc::new(tables))
    }

    /// For a store that was made from a known one.
    pub fn evaluate(&self, terms: &Terms, model: &Model) -> Store {
        Store(Rc::new(self.0.iter().map(|table| Table::evaluate(table, terms, model)).collect()))
    }

    /// The same store with each term changed, and each unknown table replaced.
    pub fn map(&self, term: &impl Fn(Term) -> Term, unknown: &impl Fn(Epoch) -> Store) -> Store {
        let tables = self.0.iter().enumerate().map(|(id, table)| Table::map(table, term, &|epoch| unknown(epoch).0[id].clone()));
        Store(Rc::new(tables.collect()))
    }

    /// The keys of a known table's entries.
    pub fn entries(&self, component: ComponentId) -> impl Iterator<Item = (&Vec<U256>, &U256)> {
        (if let Table::Known(entries) = &*self.0[component] { Some(entries) } else { None }).into_iter().flatten()
    }
}

impl Table {
    fn read(&self, ground: Ground, component: ComponentId, wanted: &[Term]) -> Term {
        let terms = ground.terms;
        let same = |keys: &mut dyn Iterator<Item = Term>| terms.all(keys.zip(wanted).map(|(key, &wanted)| terms.eq(key, wanted)));
        let inner = |table: &Table| recurse(|| table.read(ground, component, wanted));
        match self {
            Table::Value(value) => *value,
            Table::Unknown(epoch) => ground.system.read(terms, component, *epoch, wanted),
            Table::Known(entries) => match wanted.iter().map(|&key| terms.value(key)).collect::<Option<Vec<U256>>>() {
                Some(keys) => terms.constant(entries.get(&keys).copied().unwrap_or_default()),
                None => entries.iter().fold(Term::ZERO, |rest, (keys, &value)| {
                    terms.ite(same(&mut keys.iter().map(|&key| terms.constant(key))), terms.constant(value), rest)
                }),
            },
            Table::Written { keys, value, older } => match same(&mut keys.iter().copied()) {
                Term::TRUE => *value,
                same => terms.ite(same, *value, inner(older)),
            },
            Table::Either { condition, yes, no, read } => {
                let known = read.borrow().get(wanted).copied();
                known.unwrap_or_else(|| {
                    let value = terms.ite(*condition, inner(yes), inner(no));
                    read.borrow_mut().insert(wanted.to_vec(), value);
                    value
                })
            }
        }
    }

    fn evaluate(table: &Rc<Table>, terms: &Terms, model: &Model) -> Rc<Table> {
        match &**table {
            &Table::Value(value) if terms.value(value).is_none() => {
                Rc::new(Table::Value(terms.constant(model.value(terms, value))))
            }
            Table::Value(_) | Table::Known(_) | Table::Unknown(_) => table.clone(),
            Table::Either { condition, yes, no, .. } => {
                recurse(|| Self::evaluate(if model.holds(terms, *condition) { yes } else { no }, terms, model))
            }
            Table::Written { keys, value, older } => {
                let older = recurse(|| Self::evaluate(older, terms, model));
                let mut entries = if let Table::Known(entries) = &*older { entries.clone() } else { BTreeMap::new() };
                entries.insert(keys.iter().map(|&key| model.value(terms, key)).collect(), model.value(terms, *value));
                Rc::new(Table::Known(entries))
            }
        }
    }

    fn map(table: &Rc<Table>, term: &impl Fn(Term) -> Term, unknown: &impl Fn(Epoch) -> Rc<Table>) -> Rc<Table> {
        let inner = |table: &Rc<Table>| recurse(|| Self::map(table, term, unknown));
        Rc::new(match &**table {
            Table::Known(_) => return table.clone(),
            Table::Unknown(epoch) => return unknown(*epoch),
            Table::Value(value) => Table::Value(term(*value)),
            Table::Written { keys, value, older } => {
                Table::Written { keys: keys.iter().map(|&key| term(key)).collect(), value: term(*value), older: inner(older) }
            }
            Table::Either { condition, yes, no, .. } => {
                Table::Either { condition: term(*condition), yes: inner(yes), no: inner(no), read: RefCell::default() }
            }
        })
    }
}
