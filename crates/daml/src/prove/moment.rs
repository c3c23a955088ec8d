//! The ledger round one step, as a property sees it.
//!
//! It lists the contracts that the step knows of. In an induction there are others too, which the step leaves alone, and
//! each count and sum has an unknown part for those.

use crate::ledger::{Contract, Transaction};
use crate::lf::{DataId, Program, Type};
use crate::symbolic::{Move, Path, Place};
use crate::value::{ContractId, Value, from_json};
use indenture_spec::When;
use indenture_term::{BigInt, Number, Range, Term, Terms, U256};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

/// No ledger has 2^64 contracts, and no amount reaches 2^127 units.
const COUNT_BITS: u16 = 64;
const SUM_BITS: u16 = 192;

/// The active contracts of a template whose fields have given values, or one field of each.
#[derive(Clone)]
pub struct Selection {
    pub template: DataId,
    filters: Vec<(Vec<usize>, Number)>,
    pub path: Vec<usize>,
    pub of_type: Type,
    when: When,
}

impl Selection {
    pub fn all(template: DataId, when: When) -> Self {
        Self { template, filters: Vec::new(), path: Vec::new(), of_type: Type::named(template), when }
    }

    pub fn is_whole(&self) -> bool {
        self.path.is_empty() && self.filters.is_empty()
    }

    pub fn at(&self, position: usize, of_type: Type) -> Self {
        Self { path: [&self.path[..], &[position]].concat(), of_type, ..self.clone() }
    }

    pub fn with(&self, value: Number) -> Self {
        Self { filters: [&self.filters[..], &[(self.path.clone(), value)]].concat(), ..Self::all(self.template, self.when) }
    }
}

/// What stays the same from step to step and from run to run.
#[derive(Default)]
pub struct Memory {
    pub mentioned: RefCell<BTreeSet<DataId>>,
    /// The values of quantified variables in a replay, as JSON.
    pub given: BTreeMap<String, String>,
    pub chosen: RefCell<BTreeMap<String, Value>>,
    pub chosen_words: RefCell<BTreeMap<String, Term>>,
    /// The number fields that `ensure` keeps from being negative.
    pub never_negative: FxHashSet<(DataId, Vec<usize>)>,
    /// For each count and sum, whether the other contracts add nothing to it.
    pub nothing_else: RefCell<BTreeSet<Term>>,
    /// What holds of those parts in any ledger.
    pub facts: RefCell<BTreeSet<Term>>,
    words: RefCell<FxHashMap<(String, u16), Term>>,
    unknowns: RefCell<FxHashMap<(Type, usize), Value>>,
}

pub struct Entry {
    pub contract: Rc<Contract>,
    pub was_active: bool,
    pub is_active: bool,
}

pub struct Step<'s> {
    /// `None` for a command that can't change what the properties mention, which stands for all such.
    pub mover: Option<Move>,
    pub transaction: &'s Transaction,
}

pub struct Moment<'m> {
    pub program: &'m Program,
    pub terms: Rc<Terms>,
    pub path: RefCell<&'m mut Path>,
    pub memory: &'m Memory,
    pub entries: &'m [Entry],
    /// `None` at the start, and when only time passes.
    pub step: Option<Step<'m>>,
    pub time: Value,
    pub monitors: &'m FxHashMap<String, Term>,
    /// Counts the steps.
    pub number: usize,
    pub is_first: bool,
    /// There are other contracts besides the entries.
    pub is_open: bool,
    /// It stands for the state before the step, alone.
    pub is_earlier_state: bool,
}

pub fn part<'v>(value: &'v Value, path: &[usize]) -> Option<&'v Value> {
    path.iter().try_fold(value, |record, &position| record.parts().get(position).copied())
}

impl<'m> Moment<'m> {
    pub fn step(&self) -> Result<Option<&Step<'m>>, String> {
        if self.is_earlier_state { Err("this speaks of a step".into()) } else { Ok(self.step.as_ref()) }
    }

    pub fn number(&self, value: &Value) -> Option<Number> {
        self.path.borrow_mut().number(value).map(|(_, number)| number)
    }

    pub fn word(&self, key: &str, bits: u16) -> Term {
        *self
            .memory
            .words
            .borrow_mut()
            .entry((key.into(), bits))
            .or_insert_with(|| self.terms.variable(Range::bits(bits.into()), U256::ZERO))
    }

    pub fn chosen_word(&self, key: &str, bits: u16) -> Term {
        let key = format!("{key}: {bits} bits");
        let given = self.memory.given.get(&key).and_then(|text| text.parse().ok()).map(|value| self.terms.constant(value));
        *self
            .memory
            .chosen_words
            .borrow_mut()
            .entry(key.clone())
            .or_insert_with(|| given.unwrap_or_else(|| self.word(&key, bits)))
    }

    fn unknown(&self, of_type: &Type, label: &str) -> Result<Value, String> {
        let made = self.path.borrow_mut().inputs.make(self.program, of_type, Place::of_caller(label));
        made.ok_or_else(|| format!("`{}` has no values that can be stored", of_type.show(self.program)))
    }

    pub fn chosen_datum(&self, name: &str, of_type: &Type) -> Result<Value, String> {
        let key = format!("{name}: {}", of_type.show(self.program));
        let known = self.memory.chosen.borrow().get(&key).cloned();
        let given = || from_json(self.program, &serde_json::from_str(self.memory.given.get(&key)?).ok()?, of_type);
        let value = known.or_else(given).map_or_else(|| self.unknown(of_type, name), Ok)?;
        Ok(self.memory.chosen.borrow_mut().entry(key).or_insert(value).clone())
    }

    /// For the argument of a choice that wasn't the one exercised.
    pub fn anything(&self, of_type: &Type) -> Result<Value, String> {
        let key = (of_type.clone(), self.number);
        let known = self.memory.unknowns.borrow().get(&key).cloned();
        let value = known.map_or_else(|| self.unknown(of_type, "any"), Ok)?;
        Ok(self.memory.unknowns.borrow_mut().entry(key).or_insert(value).clone())
    }

    fn active(&self, template: DataId, when: When) -> impl Iterator<Item = &Rc<Contract>> {
        let is_before = when == When::Before || self.is_earlier_state;
        let is_active = move |entry: &&Entry| {
            entry.contract.template == template && if is_before { entry.was_active } else { entry.is_active }
        };
        self.entries.iter().filter(is_active).map(|entry| &entry.contract)
    }

    /// The first is none, so that a formula's types are checked even where there is no contract.
    pub fn members(&self, template: DataId, when: When) -> Result<Vec<(Term, Rc<Contract>)>, String> {
        let (signatories, observers, key, created) = Default::default();
        let none = Contract {
            id: ContractId(u32::MAX),
            template,
            payload: self.anything(&Type::named(template))?,
            signatories,
            observers,
            key,
            created,
        };
        Ok([(Term::FALSE, none.into())]
            .into_iter()
            .chain(self.active(template, when).map(|contract| (Term::TRUE, contract.clone())))
            .collect())
    }

    /// Of the selected field, or with none, the count.
    pub fn total(&self, selection: &Selection) -> Number {
        let (terms, zero) = (&self.terms, Number::default());
        let at = |contract: &Contract, path: &[usize]| part(&contract.payload, path).and_then(|value| self.number(value));
        let share = |contract: &Rc<Contract>| {
            let is_selected = terms
                .all(selection.filters.iter().map(|(path, wanted)| terms.equal(&at(contract, path).unwrap_or_default(), wanted)));
            Number::choose(terms, is_selected, &at(contract, &selection.path).unwrap_or(Number::constant(1)), &zero)
        };
        self.active(selection.template, selection.when).map(share).fold(self.of_the_others(selection), |sum, share| &sum + &share)
    }

    fn of_the_others(&self, selection: &Selection) -> Number {
        if !self.is_open {
            return Number::default();
        }
        let (terms, key) = (&self.terms, format!("{:?} {:?}", selection.template, selection.filters));
        let count = self.word(&format!("count {key}"), COUNT_BITS);
        self.memory.nothing_else.borrow_mut().insert(terms.not(count));
        if selection.path.is_empty() {
            return Number::word(terms, count);
        }
        let sum = Number::word(terms, self.word(&format!("sum {key} {:?}", selection.path), SUM_BITS));
        let is_signed = !self.memory.never_negative.contains(&(selection.template, selection.path.clone()));
        let sum = &sum - &Number::constant(BigInt::from(u8::from(is_signed)) << (SUM_BITS - 1));
        self.memory.facts.borrow_mut().insert(terms.implies(terms.not(count), terms.equal(&sum, &Number::default())));
        sum
    }

    /// Whether the party submits the latest step, or with `by_signature`, has signed the contract that it is on.
    pub fn has_part(&self, party: &Number, by_signature: bool) -> Result<Term, String> {
        let Some(step) = self.step()? else { return Ok(Term::FALSE) };
        if step.mover.is_none() {
            return Ok(self.word(&format!("part {party:?} {by_signature} at {}", self.number), 1));
        }
        let signatories = step
            .transaction
            .roots
            .iter()
            .filter(|_| by_signature)
            .filter_map(|root| root.contract())
            .flat_map(|contract| &contract.signatories);
        Ok(self.terms.any(
            step.transaction
                .act_as
                .iter()
                .chain(signatories)
                .filter_map(|other| self.number(other))
                .map(|other| self.terms.equal(party, &other)),
        ))
    }
}
