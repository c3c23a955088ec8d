//! The states around a replayed step, as a specification reads them. Every term is a constant.

use super::perform::Performer;
use crate::cast;
use crate::machine::{Bytes, Cell};
use crate::prove::model::workshop::Setting;
use crate::prove::names::{Answered, Happened, Keys, Moment};
use crate::replay::Step;
use alloy_primitives::{Address, U256};
use indenture_spec::When;
use indenture_term::{Number, Term, Terms, low_mask};
use revm::DatabaseRef;
use revm::database::InMemoryDB;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

/// Entries looked at for one sum.
const MOST_ENTRIES: usize = 200_000;

pub struct Concrete<'c> {
    pub terms: &'c Terms,
    pub performer: &'c Performer<'c>,
    pub before: &'c InMemoryDB,
    pub step: &'c Step,
    pub chain_id: u64,
    pub happened: Happened<'c>,
    pub monitors: &'c BTreeMap<String, Term>,
    pub values: &'c BTreeMap<String, U256>,
    /// The quantified variables that were asked for, with their bits.
    pub chosen: RefCell<BTreeMap<String, (u16, U256)>>,
}

impl Concrete<'_> {
    fn state(&self, when: When) -> &InMemoryDB {
        if when == When::Before { self.before } else { self.performer.database() }
    }

    fn value(&self, term: Term) -> U256 {
        self.terms.value(term).unwrap_or_default()
    }

    /// An entry that isn't zero has had its key hashed.
    fn candidates(&self, keys: Keys) -> Vec<Term> {
        let hashed = self.performer.preimages().iter();
        let words: BTreeSet<U256> = match keys {
            Keys::Below(len) => (0..self.value(len).saturating_to::<usize>().min(MOST_ENTRIES + 1)).map(U256::from).collect(),
            Keys::Bits(160) => hashed.flat_map(|data| data.windows(20).step_by(4)).map(U256::from_be_slice).collect(),
            Keys::Bits(_) => hashed.flat_map(|data| data.chunks_exact(32)).map(U256::from_be_slice).collect(),
        };
        words.into_iter().map(|word| self.terms.constant(word)).collect()
    }
}

impl Moment for Concrete<'_> {
    fn step(&self) -> Option<&Happened<'_>> {
        Some(&self.happened)
    }

    fn cell(&self, cell: Cell, when: When) -> Term {
        let Ok(value) = self.state(when).storage_ref(cast::address(self.value(cell.owner)), self.value(cell.key));
        self.terms.constant(value)
    }

    fn balance(&self, account: Term, when: When) -> Result<Term, String> {
        let Ok(info) = self.state(when).basic_ref(cast::address(self.value(account)));
        Ok(self.terms.constant(info.unwrap_or_default().balance))
    }

    fn has_code(&self, account: Term, _: When) -> Term {
        self.terms.number((!self.performer.code(cast::address(self.value(account))).is_empty()).into())
    }

    fn code_word(&self, contract: Address, offset: usize) -> Term {
        Bytes::constant(self.performer.code(contract).get(offset..offset.saturating_add(32)).unwrap_or_default())
            .word(self.terms, 0)
    }

    fn setting(&self, setting: Setting) -> Term {
        let block = self.performer.block();
        self.terms.constant(match setting {
            Setting::Timestamp => block.timestamp,
            Setting::Number => block.number,
            Setting::Origin => cast::word(self.step.origin),
            Setting::Coinbase => cast::word(block.beneficiary),
            Setting::Randomness => block.difficulty,
            Setting::GasLimit => U256::from(block.gas_limit),
            Setting::BaseFee => U256::from(block.basefee),
            Setting::BlobBaseFee => U256::ONE,
            Setting::GasPrice => U256::from(cast::GAS_PRICE),
        })
    }

    fn chain_id(&self) -> Term {
        self.terms.constant(U256::from(self.chain_id))
    }

    fn call(&self, target: Address, data: Bytes, sender: Option<Term>, when: When) -> Answered {
        let (from, data) = (cast::address(self.value(sender.unwrap_or(Term::ZERO))), data.value().unwrap_or_default());
        let output = self.performer.ask(self.state(when), from, target, data.into(), sender.is_none());
        let words =
            output.iter().flat_map(|output| output.chunks_exact(32)).map(|word| self.terms.constant(U256::from_be_slice(word)));
        Ok((self.terms.number(output.is_some().into()), words.collect()))
    }

    fn sum(&self, keys: &[Keys], entry: &dyn Fn(&[Term]) -> Result<Term, String>) -> Result<Number, String> {
        let mut all: Vec<Vec<Term>> = vec![Vec::new()];
        for candidates in keys.iter().map(|&keys| self.candidates(keys)) {
            if all.len() * candidates.len() > MOST_ENTRIES {
                return Err("there are too many entries to add up".into());
            }
            all = all.iter().flat_map(|start| candidates.iter().map(move |&key| [&start[..], &[key]].concat())).collect();
        }
        all.iter().try_fold(Number::constant(0), |sum, keys| Ok(&sum + &Number::word(self.terms, entry(keys)?)))
    }

    fn remembered(&self, key: &str, _: u16) -> Term {
        self.monitors.get(key).copied().unwrap_or(Term::ZERO)
    }

    fn chosen(&self, key: &str, bits: u16) -> Term {
        let value = self.values.get(&format!("{key}:{bits}")).copied().unwrap_or_default() & low_mask(bits.into());
        self.chosen.borrow_mut().insert(key.to_owned(), (bits, value));
        self.terms.constant(value)
    }

    fn arbitrary(&self, key: &str, bits: u16) -> Term {
        let value = self.step.script.as_ref().and_then(|script| script.values.get(&format!("{key}:{bits}")));
        self.terms.constant(value.copied().unwrap_or_default() & low_mask(bits.into()))
    }
}
