//! Turns the machine's journal into statements.

use super::explore::Explorer;
use super::slots::access_condition;
use super::workshop::Aim;
use crate::cast;
use crate::machine::{Changes, Entry, Machine, Site, Space};
use crate::prove::replay::Tag;
use alloy_primitives::U256;
use indenture_prover::{Change, Statement, Write};
use indenture_term::{Term, low_mask};
use rustc_hash::FxHasher;
use std::hash::{Hash, Hasher};

pub const ETHER_BITS: usize = 128;

impl Explorer<'_, '_> {
    /// Returns whether the path can go on.
    pub fn transcribe(&mut self, machine: &mut Machine, statements: &mut Vec<Statement>) -> bool {
        let (workshop, terms) = (self.arena.workshop, self.cx.terms);
        workshop.codes.borrow_mut().entry(machine.frame.id).or_insert_with(|| machine.frame.code.clone());
        for entry in std::mem::take(&mut machine.journal) {
            match entry {
                Entry::Assume(Term::FALSE) => return false,
                Entry::Assume(condition) => statements.push(Statement::Assume(condition)),
                Entry::Prefer(condition) => statements.extend((condition != Term::TRUE).then_some(Statement::Prefer(condition))),
                Entry::Access(cell) => {
                    self.accessed.insert(cell);
                    let (holds, what) = access_condition(terms, &machine.facts, cell.key);
                    if holds != Term::TRUE {
                        statements.push(Statement::Check { goal: workshop.goal(Aim::Gap(what, Some(machine.site()))), holds });
                        if holds == Term::FALSE {
                            return false;
                        }
                    }
                }
                Entry::Yield { site, changes, epoch } => {
                    let mut hasher = FxHasher::default();
                    (site, machine.calling_context(&self.cx).collect::<Vec<_>>()).hash(&mut hasher);
                    if self.arena.born.is_some() && !machine.accounts.is_empty() {
                        statements.extend(self.gap(CREATES, Some(site)).statements);
                    }
                    let change = self.change(changes, statements);
                    statements.push(Statement::Yield { site: (hasher.finish() % 10_000) as u32, change, epoch });
                }
                Entry::CallOut { callee, accepts, is_frozen, answer_len, answer } => {
                    statements.push(
                        Tag::CallOut.note(
                            [callee, terms.number(accepts.into()), terms.number(is_frozen.into()), answer_len]
                                .into_iter()
                                .chain(answer),
                        ),
                    );
                }
                Entry::Gift { account, amount, is_forced } => {
                    statements.push(Tag::Gift.note([
                        terms.constant(cast::word(account)),
                        amount,
                        terms.number(is_forced.into()),
                    ]));
                }
                Entry::Pick(words) => statements.push(Tag::Pick.note(words)),
                Entry::Expect(holds) => statements.push(Statement::Check { goal: workshop.goal(Aim::AnyAssertion), holds }),
                Entry::Failure { site, code, assertion, is_panic } => {
                    statements.extend(
                        self.blamed(site, &code.plain, assertion, is_panic)
                            .map(|aim| Statement::Check { goal: workshop.goal(aim), holds: Term::FALSE }),
                    );
                }
            }
        }
        true
    }

    fn blamed(&self, site: Site, code: &[u8], assertion: Option<usize>, is_panic: bool) -> Option<Aim> {
        let compiled = self.arena.workshop.assertions.of_code(site.code, code);
        match assertion {
            // A test sees `Panic(1)` when it is passed on, and `INVALID` leaves no such trace.
            _ if self.arena.workshop.is_testing => {
                (!is_panic && (assertion.is_some() || !compiled.is_exact)).then_some(Aim::AnyAssertion)
            }
            _ if !compiled.has_source => Some(Aim::Assertion(None)),
            Some(_) if compiled.is_exact => Some(Aim::Assertion(assertion)),
            _ => (is_panic || !compiled.is_exact).then_some(Aim::AnyAssertion),
        }
    }

    pub fn change(&mut self, changes: Changes, statements: &mut Vec<Statement>) -> Change {
        self.written.extend(changes.writes.iter().copied());
        lasting(self.arena, changes, statements)
    }
}

pub const CREATES: &str = "the creation of a contract after deployment";

/// The writes that are part of the state. Outside accounts' ether isn't, since it changes as they like.
pub fn lasting(arena: &super::world::Arena, changes: Changes, statements: &mut Vec<Statement>) -> Change {
    let (workshop, terms, most): (_, _, U256) = (arena.workshop, arena.workshop.terms, low_mask(ETHER_BITS));
    let mut writes = Vec::new();
    for (cell, value) in changes.writes {
        if matches!(cell.space, Space::Ether | Space::Purse) && terms.range(value).high > most {
            let holds = terms.le(value, terms.constant(most));
            // A test can deal any amount.
            let is_dealt = terms.range(value).high.bit_len() > ETHER_BITS + 8;
            let check = arena
                .is_closed
                .then(|| Statement::Check { goal: workshop.goal(Aim::Gap("a balance of 2^128 wei or more", None)), holds });
            statements.extend(check.filter(|_| is_dealt).into_iter().chain([Statement::Assume(holds)]));
        }
        if cell.space != Space::Purse || arena.is_closed {
            writes.push(Write { component: 0, keys: vec![workshop.place(cell)], value });
        }
    }
    Change { from: changes.epoch, writes }
}
