//! From the EVM's cells to a lean state: a table for each mapping, and a variable for each packed field.

use super::components::Components;
use super::slots::LENGTH_BITS;
use super::workshop::{Aim, Ghost, Named, Workshop};
use super::world::Arena;
use crate::machine::{Cell, Function, Meaning};
use crate::prove::replay::Tag;
use alloy_primitives::U256;
use indenture_prover::{Block, Change, Closing, End, GoalId, Loop, Move, START, Statement, System, Write, read_by};
use indenture_term::{Memo, Op, Substitution, Term, Terms, recurse};
use rustc_hash::FxHashSet;
use std::cell::RefCell;

/// A system whose terms still speak of cells and ghosts.
#[derive(Default)]
pub struct Draft {
    pub starts: Vec<Move>,
    pub moves: Vec<Move>,
    pub hints: Vec<(Option<GoalId>, Term)>,
    /// The goals that are asked about. Checks of any others, gaps aside, are dropped.
    pub goals: Vec<GoalId>,
    /// Those that a failure counts against when it can't be told which it belongs to.
    pub assertions: Vec<GoalId>,
    /// Assertions that are no claims on purpose.
    pub ignored: Vec<GoalId>,
    /// Assertions that a path came to, but that no member's source has. Another contract may have the very same code.
    pub foreign: Vec<GoalId>,
    /// What holds of every step's origin.
    pub origin: Vec<Term>,
}

struct Lifter<'l, 'a> {
    workshop: &'a Workshop<'a>,
    draft: &'l Draft,
    components: RefCell<Components>,
    outside: FxHashSet<Term>,
    memo: Memo,
    error: RefCell<Option<String>>,
}

pub fn terms_of(block: &Block) -> Vec<Term> {
    let mut found = Vec::new();
    for statement in block.own_statements() {
        match statement {
            &Statement::Assume(term) | &Statement::Prefer(term) | &Statement::Check { holds: term, .. } => found.push(term),
            Statement::Note { values, .. } => found.extend(values),
            Statement::Yield { .. } => {}
        }
    }
    match &block.end {
        End::Loop(repeated) => found.extend(repeated.variables.iter().map(|&(_, first)| first)),
        End::Repeat { values, .. } => found.extend(values),
        _ => {}
    }
    found.extend(writes_of(block).flat_map(|write| [write.value]));
    found
}

pub fn writes_of(block: &Block) -> impl Iterator<Item = &Write> {
    block.own_writes().chain(if let End::Finish { closing, .. } = &block.end { &closing.writes[..] } else { &[] })
}

impl Draft {
    pub fn lift(&self, arena: &Arena) -> Result<System, String> {
        let (workshop, terms) = (arena.workshop, arena.workshop.terms);
        let all = || self.starts.iter().chain(&self.moves);
        let blocks: Vec<&Block> = all().flat_map(|mover| mover.body.all()).collect();
        let writes: Vec<(Term, Term)> =
            blocks.iter().flat_map(|block| writes_of(block)).map(|write| (write.keys[0], write.value)).collect();
        let keys = writes.iter().flat_map(|&(place, _)| terms.node(place).args);
        let others = all().flat_map(|mover| mover.opening.iter().copied()).chain(self.hints.iter().map(|&(_, hint)| hint));
        let used = terms.subterms(blocks.iter().flat_map(|block| terms_of(block)).chain(keys).chain(others));
        let is_outside = |&term: &Term| {
            Function::of(terms, term)
                .is_some_and(|function| [Function::PURSE, Function::CODE_LEN, Function::DATA].contains(&function))
        };
        // Terms come after their parts, so one pass finds all that mention an outside account.
        let mut outside = FxHashSet::default();
        for &term in &used {
            if is_outside(&term) || terms.node(term).args.iter().any(|arg| outside.contains(arg)) {
                outside.insert(term);
            }
        }
        let components = RefCell::new(Components::new(arena, &used, &writes)?);
        let lifter = Lifter { workshop, draft: self, components, outside, memo: Memo::default(), error: RefCell::default() };
        let (starts, moves) = (
            self.starts.iter().map(|mover| lifter.mover(mover)).collect(),
            self.moves.iter().map(|mover| lifter.mover(mover)).collect(),
        );
        let hints: Vec<_> = self.hints.iter().map(|&(goal, hint)| (goal, lifter.term(hint))).collect();
        if let Some(error) = lifter.error.take() {
            return Err(error);
        }
        let (lengths, mut system) = lifter.components.into_inner().finish(terms);
        let is_short = |length: Term| (None, terms.le(length, terms.constant(U256::ONE << LENGTH_BITS)));
        system.hints = hints.into_iter().chain(lengths.into_iter().map(is_short)).collect();
        system.gaps = workshop
            .aims
            .borrow()
            .iter()
            .enumerate()
            .filter(|(_, aim)| matches!(aim, Aim::Gap(..)))
            .map(|(goal, _)| goal)
            .collect();
        let mut system = System { starts, moves, ..system };
        super::variables::describe(arena, &mut system);
        Ok(system)
    }
}

impl Substitution for Lifter<'_, '_> {
    fn memo(&self) -> &Memo {
        &self.memo
    }

    fn function(&self, terms: &Terms, function: u32, args: &[Term]) -> Option<Term> {
        let function = Function::numbered(function);
        let lifted = match (function, self.workshop.ghost_of(function)) {
            (Function::Read(space, epoch), _) => {
                self.components.borrow().read(terms, Cell { space, owner: args[0], key: args[1] }, epoch)
            }
            (_, Some((Ghost::Sum { high }, _))) => self.total(args[0], high),
            (_, Some((ghost, _))) => Some(
                self.components
                    .borrow()
                    .ghost(&ghost)
                    .map_or(Term::ZERO, |id| self.components.borrow().system.read(terms, id, START, &[])),
            ),
            _ => return None,
        };
        Some(lifted.unwrap_or_else(|| {
            self.error.borrow_mut().get_or_insert_with(|| "the storage has a shape that can't be modelled".into());
            Term::ZERO
        }))
    }
}

impl Lifter<'_, '_> {
    fn term(&self, term: Term) -> Term {
        self.workshop.terms.substitute(term, self)
    }

    fn total(&self, entry: Term, high: bool) -> Option<Term> {
        let (terms, named) = (self.workshop.terms, self.workshop.named.borrow());
        let markers: Vec<Term> =
            named.iter().filter(|(name, _)| matches!(name, Named::Marker(..))).map(|(_, &marker)| marker).collect();
        let keys = terms.node(entry).args;
        let kept: Vec<usize> = (0..keys.len()).filter(|&position| !markers.contains(&keys[position])).collect();
        let is_plain = kept.iter().all(|&position| terms.subterms([keys[position]]).iter().all(|part| !markers.contains(part)));
        let Some((of, epoch)) = read_by(terms, entry).filter(|_| is_plain && kept.len() < keys.len()) else {
            let error = "`SUM` needs entries that are each stored as a plain unsigned number";
            self.error.borrow_mut().get_or_insert_with(|| error.into());
            return (entry == Term::ZERO).then(|| self.error.borrow_mut().take_if(|known| known == error)).map(|_| Term::ZERO);
        };
        let (mut components, kept_keys) =
            (self.components.borrow_mut(), kept.iter().map(|&position| keys[position]).collect::<Vec<_>>());
        let total = components.total(of, kept);
        Some(components.system.read(terms, if high { total.high } else { total.low }, epoch, &kept_keys))
    }

    /// Conditions on the origin don't by themselves make it part of the state.
    fn about_origin(&self, conditions: &[Term]) -> Vec<Term> {
        let is_read = self.workshop.is_read.borrow().contains(&super::workshop::Setting::Origin);
        conditions.iter().filter(|_| is_read).map(|&holds| self.term(holds)).collect()
    }

    fn mover(&self, mover: &Move) -> Move {
        let opening =
            [mover.opening.iter().map(|&holds| self.term(holds)).collect(), self.about_origin(&self.draft.origin)].concat();
        Move {
            name: mover.name.clone(),
            inputs: mover.inputs.clone(),
            opening,
            called_back: self.about_origin(&mover.called_back),
            body: self.block(&mover.body),
            ..*mover
        }
    }

    fn block(&self, block: &Block) -> Block {
        let mut statements = self.statements(&block.statements);
        let end = match &block.end {
            End::Fork(sides) => End::Fork(sides.iter().map(|side| recurse(|| self.block(side))).collect()),
            End::Finish { change, closing } => {
                let change = change.as_ref().map(|change| self.change(change, &mut statements));
                let mut last = self.statements(&closing.statements);
                let writes = self.change(&Change { from: START, writes: closing.writes.clone() }, &mut last).writes;
                End::Finish { change, closing: Closing { statements: last, writes } }
            }
            End::Loop(repeated) => End::Loop(Box::new(Loop {
                id: repeated.id,
                variables: repeated.variables.iter().map(|&(variable, first)| (variable, self.term(first))).collect(),
                state: repeated.state.as_ref().map(|(epoch, change)| (*epoch, self.change(change, &mut statements))),
                body: recurse(|| self.block(&repeated.body)),
            })),
            End::Repeat { id, values, change } => End::Repeat {
                id: *id,
                values: values.iter().map(|&value| self.term(value)).collect(),
                change: self.change(change, &mut statements),
            },
        };
        Block { statements, end }
    }

    fn statements(&self, statements: &[Statement]) -> Vec<Statement> {
        let (mut lifted, aims) = (Vec::new(), self.workshop.aims.borrow());
        for statement in statements {
            match statement {
                &Statement::Assume(condition) => {
                    self.note_outside(condition, &mut lifted);
                    lifted.extend(Some(self.term(condition)).filter(|&holds| holds != Term::TRUE).map(Statement::Assume));
                }
                &Statement::Prefer(condition) => lifted.push(Statement::Prefer(self.term(condition))),
                &Statement::Check { goal, holds } => {
                    let goals = match aims[goal] {
                        Aim::AnyAssertion => &self.draft.assertions[..],
                        Aim::Gap(..) => &[goal],
                        _ if self.draft.goals.contains(&goal) && !self.draft.foreign.contains(&goal) => &[goal],
                        Aim::Assertion(_) if !self.draft.ignored.contains(&goal) => &self.draft.assertions[..],
                        _ => continue,
                    };
                    self.note_outside(holds, &mut lifted);
                    lifted.extend(goals.iter().map(|&goal| Statement::Check { goal, holds: self.term(holds) }));
                }
                Statement::Note { tag, values } => {
                    lifted.push(Statement::Note { tag: *tag, values: values.iter().map(|&value| self.term(value)).collect() })
                }
                Statement::Yield { site, change, epoch } => {
                    let change = self.change(change, &mut lifted);
                    lifted.push(Statement::Yield { site: *site, change, epoch: *epoch });
                }
            }
        }
        lifted
    }

    /// Tells the replay what the term takes outside accounts to have.
    fn note_outside(&self, term: Term, statements: &mut Vec<Statement>) {
        let (terms, workshop) = (self.workshop.terms, self.workshop);
        for part in terms.reachable(self.outside.get(&term).copied(), |part| self.outside.contains(&part)) {
            let tag = match Function::of(terms, part) {
                Some(Function::PURSE) => Tag::Purse,
                Some(Function::CODE_LEN) => Tag::CodeLen,
                Some(Function::DATA) => Tag::Datum,
                _ => continue,
            };
            let args = terms.node(part).args;
            let is_first = [&workshop.start_symbols, &workshop.move_symbols]
                .iter()
                .any(|symbols| symbols.known(Meaning::Tag(if tag == Tag::Datum { u32::MAX } else { 0 })) == Some(args[0]));
            statements.push(tag.note([self.term(args[1]), self.term(part), terms.number(is_first.into())]));
        }
    }

    fn change(&self, change: &Change, statements: &mut Vec<Statement>) -> Change {
        let (terms, mut writes) = (self.workshop.terms, Vec::<Write>::new());
        for write in &change.writes {
            self.note_outside(write.value, statements);
            let (place, value) = (write.keys[0], self.term(write.value));
            let Some((cell, _)) = Cell::read_by(terms, place) else {
                let ghost = Function::of(terms, place).and_then(|function| self.workshop.ghost_of(function));
                let component = ghost.and_then(|(ghost, _)| self.components.borrow().ghost(&ghost));
                writes.extend(component.map(|component| Write { component, keys: Vec::new(), value }));
                continue;
            };
            let cell = Cell { owner: self.term(cell.owner), key: self.term(cell.key), ..cell };
            let components = self.components.borrow();
            let Some((parts, is_length)) = components.split(terms, cell, value) else {
                self.error.borrow_mut().get_or_insert_with(|| "the storage has a shape that can't be modelled".into());
                continue;
            };
            for part in parts {
                let old = components.system.read(terms, part.component, change.from, &part.keys);
                if is_length
                    && terms.op(part.value) == Op::Add
                    && terms.split_offset(part.value).0 == old
                    && !terms.split_offset(part.value).1.bit(255)
                {
                    let grows_little = terms.split_offset(part.value).1.bit_len() < 32;
                    let is_short = terms.le(part.value, terms.constant(U256::ONE << LENGTH_BITS));
                    let was_short = terms.le(old, terms.constant(U256::ONE << LENGTH_BITS));
                    statements.extend(grows_little.then(|| Statement::Assume(terms.implies(was_short, is_short))));
                }
                if part.value != old || writes.iter().any(|earlier| earlier.component == part.component) {
                    writes.push(part);
                }
            }
        }
        Change { from: change.from, writes }
    }
}
