//! The states around a symbolic step, as a specification reads them.

use super::model::explore::Explorer;
use super::model::slots::access_condition;
use super::model::tree::{Tip, Tree};
use super::model::workshop::{Aim, Ghost, Named, Setting, Workshop};
use super::model::world::Arena;
use super::names::{Answered, Happened, Keys, Moment};
use crate::cast;
use crate::machine::{Bytes, Cell, Context, Dial, Ending, Function, Machine, Message, Space, World, hashed_root};
use alloy_primitives::{Address, U256};
use indenture_prover::{END, Epoch, START, Statement};
use indenture_spec::When;
use indenture_term::{Memo, Number, Range, Substitution, Term, Terms, recurse};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::rc::Rc;

/// Each call that a specification makes has this many variables to itself, after those of any step.
const VARIABLES_PER_CALL: u32 = 1 << 12;
const FIRST_VARIABLE: u32 = 1 << 24;

/// The calls that the specifications have made so far.
#[derive(Default)]
pub struct Answers(RefCell<FxHashMap<Question, Answered>>);

type Question = (Address, Vec<Term>, Option<Term>, Epoch);

pub struct Symbolic<'s, 'a> {
    pub arena: &'s Arena<'a>,
    pub answers: &'s Answers,
    pub step: Option<Happened<'s>>,
    /// The end of the step's path, and what it ran in.
    pub end: Option<(&'s Machine, &'s Context<'s>)>,
    /// What `When::After` means.
    pub after: Epoch,
    /// The variables that were asked for.
    pub asked: RefCell<Vec<(Named, Term)>>,
    /// A slot was read that may be some other variable's.
    pub is_unsure: std::cell::Cell<bool>,
    /// That the arrays which are summed are zero past their lengths.
    pub tidy_arrays: RefCell<Vec<Term>>,
}

impl<'s, 'a> Symbolic<'s, 'a> {
    pub fn new(
        arena: &'s Arena<'a>,
        answers: &'s Answers,
        step: Option<Happened<'s>>,
        end: Option<(&'s Machine, &'s Context<'s>)>,
    ) -> Self {
        let after = if step.is_some() { END } else { START };
        Self {
            arena,
            answers,
            step,
            end,
            after,
            asked: RefCell::default(),
            is_unsure: Default::default(),
            tidy_arrays: RefCell::default(),
        }
    }

    fn epoch(&self, when: When) -> Epoch {
        if when == When::Before { START } else { self.after }
    }

    fn ask(&self, named: Named, bits: u16) -> Term {
        let variable = self.arena.workshop.variable(named.clone(), Range::bits(bits.into()), U256::ZERO);
        if self.asked.borrow().iter().all(|&(_, known)| known != variable) {
            self.asked.borrow_mut().push((named, variable));
        }
        variable
    }

    fn explore(&self, target: Address, data: Bytes, sender: Option<Term>, epoch: Epoch) -> Answered {
        let (arena, may_starve) = (self.arena, self.arena.may_starve.replace(false));
        let (mut explorer, caller) = (Explorer::new(arena), sender.unwrap_or(Term::ZERO));
        let message = Message {
            caller,
            address: target,
            value: Term::ZERO,
            data: Rc::new(data),
            is_static: sender.is_none(),
            stipend: false,
        };
        let mut machine = Machine::transaction(&explorer.cx, message);
        machine.resume_at(epoch, Vec::new());
        machine.variables.set(FIRST_VARIABLE + VARIABLES_PER_CALL * self.answers.0.borrow().len() as u32);
        let tree = explorer.explore(machine);
        arena.may_starve.set(may_starve);
        self.merge(arena.workshop.terms, &tree)
    }

    /// The sides of a fork exclude each other, and together cover all.
    fn merge(&self, terms: &Terms, tree: &Tree) -> Answered {
        for statement in &tree.statements {
            match *statement {
                Statement::Yield { epoch: Some(_), .. } => return Err("it calls outside code".into()),
                Statement::Check { goal, holds: Term::FALSE } => {
                    if let Aim::Gap(what, _) = self.arena.workshop.aims.borrow()[goal] {
                        return Err(format!("it comes to {what}"));
                    }
                }
                _ => {}
            }
        }
        match &tree.tip {
            Tip::Leaf(_, Ending::Returned(output)) => Ok((Term::TRUE, output.part(0, output.len() / 32 * 32).words(terms))),
            Tip::Leaf(..) => Ok((Term::FALSE, Vec::new())),
            Tip::Loop { .. } | Tip::Repeat { .. } => Err("it has a loop".into()),
            Tip::Fork(sides) => {
                let mut merged: Option<(Term, Vec<Term>)> = None;
                for side in sides {
                    let Some(&Statement::Assume(condition)) = side.statements.first() else {
                        return recurse(|| self.merge(terms, side));
                    };
                    let (succeeds, words) = recurse(|| self.merge(terms, side))?;
                    merged = Some(match merged {
                        None => (succeeds, words),
                        Some((other, others)) => {
                            let chosen =
                                words.iter().zip(&others).map(|(&word, &rest)| terms.ite(condition, word, rest)).collect();
                            (
                                terms.ite(condition, succeeds, other),
                                if succeeds == Term::FALSE {
                                    others
                                } else if other == Term::FALSE {
                                    words
                                } else {
                                    chosen
                                },
                            )
                        }
                    });
                }
                Ok(merged.unwrap_or((Term::FALSE, Vec::new())))
            }
        }
    }
}

/// Makes a call one of its own, in the latest step's block.
struct Apart<'m>(&'m dyn Moment, &'m Workshop<'m>, Memo);

impl Substitution for Apart<'_> {
    fn memo(&self) -> &Memo {
        &self.2
    }

    fn function(&self, _: &Terms, function: u32, _: &[Term]) -> Option<Term> {
        match (Function::numbered(function), self.1.ghost_of(Function::numbered(function))) {
            (Function::Read(Space::Transient, _), _) => Some(Term::ZERO),
            (_, Some((Ghost::Setting(setting), _))) => Some(self.0.setting(setting)),
            _ => None,
        }
    }
}

impl Moment for Symbolic<'_, '_> {
    fn step(&self) -> Option<&Happened<'_>> {
        self.step.as_ref()
    }

    fn cell(&self, cell: Cell, when: When) -> Term {
        let terms = self.arena.workshop.terms;
        let is_wild =
            hashed_root(terms, cell.key).is_none() && access_condition(terms, &Default::default(), cell.key).0 != Term::TRUE;
        self.is_unsure.set(self.is_unsure.get() || is_wild);
        self.arena.read(terms, cell, self.epoch(when))
    }

    fn balance(&self, account: Term, when: When) -> Result<Term, String> {
        let (terms, purse) = (self.arena.workshop.terms, Cell::account(Space::Purse, account));
        let is_contract = terms.value(account).is_some_and(|word| self.arena.members.contains_key(&cast::address(word)));
        let is_after = when == When::After
            && self.step.as_ref().is_some_and(|step| step.effects.as_ref().is_some_and(|effects| effects.succeeded));
        let outside = match self.end {
            _ if is_contract => Term::ZERO,
            Some((machine, cx)) if is_after => machine.read(cx, purse),
            Some((_, cx)) => cx.world.read(terms, purse, START),
            None if when == When::Before => self.arena.read(terms, purse, START),
            None => return Err("an outside account's ether is no part of the state".into()),
        };
        let contracts = self.arena.contracts().into_iter().map(|address| terms.constant(cast::word(address)));
        Ok(contracts.fold(outside, |rest, own| match terms.eq(account, own) {
            Term::FALSE => rest,
            is_it => terms.ite(is_it, self.arena.read(terms, Cell::account(Space::Ether, own), self.epoch(when)), rest),
        }))
    }

    fn has_code(&self, account: Term, when: When) -> Term {
        let (terms, own) = (self.arena.workshop.terms, self.arena.context());
        let is_contract = terms.any(self.arena.contracts().into_iter().map(|address| terms.eq(account, own.address(address))));
        // Code doesn't go away during a transaction.
        let later = self.end.filter(|_| when == When::After).map(|(machine, cx)| machine.outside_code_len(cx, account));
        terms.any([is_contract, self.end.map_or(&own, |(_, cx)| cx).outside_code_len(account, START)].into_iter().chain(later))
    }

    fn code_word(&self, contract: Address, offset: usize) -> Term {
        self.arena.members[&contract].code.bytes.word(self.arena.workshop.terms, offset)
    }

    fn setting(&self, setting: Setting) -> Term {
        match (self.end.filter(|_| self.step.as_ref().is_some_and(|step| step.is_first)), setting) {
            (Some((machine, cx)), Setting::Timestamp) => machine.dial(cx, Dial::Timestamp),
            (Some((machine, cx)), Setting::Number) => machine.dial(cx, Dial::Number),
            (Some(_), _) => self.arena.first_setting(setting),
            (None, _) => self.arena.workshop.setting(setting),
        }
    }

    fn chain_id(&self) -> Term {
        self.arena.context().block.chain_id
    }

    fn call(&self, target: Address, data: Bytes, sender: Option<Term>, when: When) -> Answered {
        let terms = self.arena.workshop.terms;
        let key = (
            target,
            [data.part(0, 4).words(terms), data.part(4, data.len() - 4).words(terms)].concat(),
            sender,
            self.epoch(when),
        );
        let known = self.answers.0.borrow().get(&key).cloned();
        let (succeeds, words) = known.unwrap_or_else(|| {
            let answer = self.explore(target, data, sender, key.3);
            self.answers.0.borrow_mut().insert(key, answer.clone());
            answer
        })?;
        let apart = Apart(self, self.arena.workshop, Memo::default());
        Ok((terms.substitute(succeeds, &apart), words.into_iter().map(|word| terms.substitute(word, &apart)).collect()))
    }

    fn sum(&self, keys: &[Keys], entry: &dyn Fn(&[Term]) -> Result<Term, String>) -> Result<Number, String> {
        let workshop = self.arena.workshop;
        let marker = |(position, keys): (usize, &Keys)| {
            let bits = if let &Keys::Bits(bits) = keys { bits } else { 256 };
            workshop.variable(Named::Marker(position, bits), Range::bits(bits.into()), U256::ZERO)
        };
        if let [Keys::Below(len), rest @ ..] = keys {
            let any: Vec<Term> = (0..=rest.len())
                .map(|nth| workshop.variable(Named::Chosen(format!("index{nth}"), 256), Range::FULL, U256::ZERO))
                .collect();
            self.tidy_arrays
                .borrow_mut()
                .push(workshop.terms.either(workshop.terms.lt(any[0], *len), workshop.terms.not(entry(&any)?)));
        }
        let entry = entry(&keys.iter().enumerate().map(marker).collect::<Vec<_>>())?;
        let [high, low] = [true, false].map(|high| workshop.ghost(Ghost::Sum { high }, 256, &[entry]));
        Ok(Number::limbs(workshop.terms, high, low))
    }

    fn remembered(&self, key: &str, bits: u16) -> Term {
        self.arena.workshop.ghost(Ghost::Monitor(key.to_owned()), bits, &[])
    }

    fn chosen(&self, key: &str, bits: u16) -> Term {
        self.ask(Named::Chosen(key.to_owned(), bits), bits)
    }

    fn arbitrary(&self, key: &str, bits: u16) -> Term {
        self.ask(Named::Arbitrary(key.to_owned(), bits), bits)
    }
}
