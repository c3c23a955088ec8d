//! The part of the first state that a chain supplies.

use super::Genesis;
use crate::cast;
use crate::input::{Account, ChainError};
use crate::machine::{Bytes, Cell, Code, Meaning, Space, ValueKind};
use crate::summary::Summary;
use alloy_primitives::{Address, U256};
use indenture_term::{Memo, Op, Term, Terms};
use rustc_hash::FxHashMap;
use std::sync::{Arc, PoisonError};

/// Indices and numeric keys below this are looked up.
const SMALL_KEYS: usize = 4;
const MOST_KNOWN_ACCOUNTS: usize = 12;
const MOST_KEYS_PER_SLOT: usize = 2;
/// Entries can name accounts whose own entries are then worth a look.
const ROUNDS: usize = 2;

impl Genesis {
    fn answer<T>(&self, answer: Result<T, ChainError>) -> Option<T> {
        answer.map_err(|error| self.chain_error.set(error)).ok()
    }

    pub(super) fn account_on_chain(&self, address: Address) -> Option<Account> {
        let chain = self.chain.as_ref().filter(|_| !cast::PEOPLE.contains(&address) && self.chain_error.get().is_none())?;
        self.answer(chain.account(address))
    }

    pub(super) fn code_on_chain(&self, address: Address) -> Option<Arc<Code>> {
        self.chain.as_ref()?;
        let fetch = || {
            let account = self.account_on_chain(address).filter(|account| !account.code.is_empty())?;
            Some(Arc::new(Code::new(Bytes::constant(&account.code))))
        };
        self.fetched.lock().unwrap_or_else(PoisonError::into_inner).entry(address).or_insert_with(fetch).clone()
    }

    pub(super) fn on_chain(&self, terms: &Terms, cell: Cell) -> Option<U256> {
        let chain = self.chain.as_ref().filter(|_| self.chain_error.get().is_none())?;
        let owner = cast::address(terms.value(cell.owner)?);
        match cell.space {
            Space::Ether => Some(self.account_on_chain(owner)?.balance),
            _ => self.answer(chain.storage(owner, terms.value(cell.key)?)),
        }
    }

    /// A chain can't list a mapping's keys, so each slot that a path reads is looked up for the accounts in sight
    /// and for small numbers.
    pub(super) fn fetch_entries(&mut self, terms: &Terms, summaries: &[Summary], meanings: &FxHashMap<Term, Meaning>) {
        if self.chain.is_none() {
            return;
        }
        let used = summaries.iter().flat_map(|summary| summary.path.terms(terms));
        let reads = terms.subterms(used).into_iter().filter_map(|term| Cell::read_by(terms, term));
        let reads: Vec<Cell> = reads.map(|(cell, _)| cell).filter(|cell| cell.space == Space::Storage).collect();
        let numbers: Vec<U256> = (0..SMALL_KEYS).map(U256::from).collect();
        let people = cast::PEOPLE.into_iter().chain(self.parties.iter().copied()).chain(self.accounts.keys().copied());
        let mut accounts: Vec<U256> = people.map(cast::word).collect();
        for _ in 0..ROUNDS {
            for &cell in &reads {
                let variables: Vec<Term> =
                    terms.subterms([cell.key]).into_iter().filter(|&term| terms.op(term) == Op::Var).collect();
                let is_account = |variable: &Term| {
                    matches!(
                        meanings.get(variable),
                        Some(Meaning::Caller | Meaning::Origin | Meaning::Argument(_, ValueKind::Address))
                    )
                };
                let mut choices: Vec<Vec<(Term, Term)>> = vec![Vec::new(); usize::from(variables.len() <= MOST_KEYS_PER_SLOT)];
                for variable in &variables {
                    let values = if is_account(variable) { &accounts } else { &numbers };
                    let with = |chosen: &Vec<(Term, Term)>, value: U256| {
                        [chosen.clone(), vec![(*variable, terms.constant(value))]].concat()
                    };
                    choices = choices.iter().flat_map(|chosen| values.iter().map(move |&value| with(chosen, value))).collect();
                }
                for chosen in choices {
                    let key = self.at_first(terms, terms.substitute(cell.key, &Memo::new(chosen.into_iter().collect())));
                    self.fetch_entry(terms, Cell { key, ..cell }, &mut accounts);
                }
            }
        }
    }

    fn fetch_entry(&mut self, terms: &Terms, cell: Cell, accounts: &mut Vec<U256>) {
        let is_new = !self.cells.iter().any(|&(known, _)| known == cell);
        let Some(value) = self.on_chain(terms, cell).filter(|value| is_new && !value.is_zero()) else { return };
        self.cells.push((cell, terms.constant(value)));
        // Amounts are far below 2^128, and addresses almost never are.
        let account = cast::word(cast::address(value));
        if account.bit_len() > 128
            && value.bit_len() < 200
            && accounts.len() < MOST_KNOWN_ACCOUNTS
            && !accounts.contains(&account)
        {
            accounts.push(account);
        }
    }
}
