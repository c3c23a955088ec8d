//! Finds what a system's own guards, writes and checks say about its state.

use crate::horn::{Horn, KEYS, REACHED};
use crate::system::{ComponentId, End, GoalId, Move, Purpose, START, Sort, Statement, System, Write, read_by, reading};
use indenture_term::{Memo, Op, Substitution, Term, Terms, U256};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

/// In terms. A larger condition is seldom part of an invariant, and slows every question that it is in.
const LARGEST_ATOM: usize = 60;

#[derive(Default)]
pub(crate) struct Mined {
    /// What the user or the platform suggests, and its parts; each with the goal that it restates.
    pub hints: Vec<(Option<GoalId>, Term)>,
    pub atoms: Vec<Term>,
    /// The constants that each component is set to, or compared with.
    pub constants: FxHashMap<ComponentId, BTreeSet<U256>>,
    /// Reads of tables at keys that stay the same.
    pub entries: Vec<Term>,
}

/// Makes every read one of the state at [`START`].
struct Timeless<'a>(&'a System, Memo);

impl Substitution for Timeless<'_> {
    fn memo(&self) -> &Memo {
        &self.1
    }

    fn function(&self, terms: &Terms, function: u32, args: &[Term]) -> Option<Term> {
        reading(function).map(|(component, _)| self.0.read(terms, component, START, args))
    }
}

/// The conditions in the terms that aren't made of other conditions.
pub(crate) fn atoms_of(terms: &Terms, roots: impl IntoIterator<Item = Term>) -> Vec<Term> {
    let is_atom = |&term: &Term| {
        !matches!(terms.op(term), Op::Const | Op::Not | Op::Both | Op::Either | Op::Ite) && terms.is_condition(term)
    };
    terms.reachable(roots, |_| true).into_iter().filter(is_atom).collect()
}

pub(crate) fn size(terms: &Terms, term: Term) -> usize {
    terms.reachable([term], |_| true).len()
}

impl Mined {
    pub fn of(horn: &Horn) -> Self {
        let (terms, system) = (horn.ground.terms, horn.ground.system);
        let (mut mined, mut seen, timeless) = (Mined::default(), FxHashSet::default(), Timeless(system, Memo::default()));
        let general = system.hints.iter().map(|&(goal, hint)| (goal, with_keys(horn, hint)));
        for (goal, hint) in general.filter(|&(_, hint)| horn.is_in_scope(REACHED, hint)) {
            mined.hints.extend(terms.conjuncts([hint]).into_iter().chain([hint]).map(|part| (goal, part)));
        }
        let mut found = atoms_of(terms, system.hints.iter().map(|&(_, hint)| hint));
        for mover in system.starts.iter().chain(&system.moves).filter(|mover| mover.purpose != Purpose::Search) {
            found.extend(mined.of_move(horn, mover, &timeless));
        }
        for atom in found.into_iter().flat_map(|atom| [atom, with_keys(horn, atom)]) {
            let is_identity =
                |side: &Term| read_by(terms, *side).is_some_and(|(id, _)| system.components[id].sort == Sort::Identity);
            let orders_identities = terms.op(atom) == Op::Lt && terms.node(atom).args.iter().any(is_identity);
            if terms.value(atom).is_none()
                && !orders_identities
                && seen.insert(atom)
                && horn.is_in_scope(REACHED, atom)
                && size(terms, atom) <= LARGEST_ATOM
            {
                mined.atoms.push(atom);
                if let [a, b] = terms.node(atom).args[..] {
                    [(a, b), (b, a)].into_iter().for_each(|(read, constant)| mined.note_constant(terms, read, constant));
                }
            }
        }
        let is_entry =
            |&term: &Term| read_by(terms, term).is_some() && terms.node(term).args.iter().any(|key| !horn.keys.contains(key));
        mined.entries = terms.subterms(mined.atoms.iter().copied()).into_iter().filter(is_entry).collect();
        mined
    }

    fn note_constant(&mut self, terms: &Terms, read: Term, constant: Term) {
        if let Some(((component, _), value)) = read_by(terms, read).zip(terms.value(constant)) {
            self.constants.entry(component).or_default().insert(value);
        }
    }

    fn of_move(&mut self, horn: &Horn, mover: &Move, timeless: &Timeless) -> Vec<Term> {
        let (terms, system) = (horn.ground.terms, horn.ground.system);
        let (mut conditions, mut writes): (Vec<Term>, Vec<&Write>) = Default::default();
        for block in mover.body.all() {
            conditions.extend(block.own_statements().filter_map(|statement| match *statement {
                Statement::Assume(holds) | Statement::Check { holds, .. } => Some(holds),
                _ => None,
            }));
            writes.extend(block.own_writes());
            if let End::Finish { closing, .. } = &block.end {
                writes.extend(&closing.writes);
            }
        }
        let now = |term: Term| terms.substitute(term, timeless);
        conditions.extend(writes.iter().map(|write| write.value));
        let mut atoms: Vec<Term> = atoms_of(terms, conditions).into_iter().map(now).collect();
        // What a guard says of an input, it says of the place where that is stored.
        let stored = Memo::default();
        let mut equations = Vec::new();
        for write in writes {
            let (place, value) = (now(system.read(terms, write.component, START, &write.keys)), now(write.value));
            self.note_constant(terms, place, value);
            if terms.op(value) == Op::Var {
                stored.borrow_mut().entry(value).or_insert(place);
            }
            if terms.value(value).is_none() && !terms.reachable([value], |_| true).contains(&place) {
                equations.push(terms.eq(place, value));
            }
        }
        atoms.extend(equations);
        let of_places: Vec<Term> = atoms.iter().map(|&atom| terms.substitute(atom, &stored)).collect();
        atoms.extend(of_places);
        atoms
    }
}

/// The atom about any key, where it is about one that a move chooses.
fn with_keys(horn: &Horn, atom: Term) -> Term {
    let (terms, general) = (horn.ground.terms, Memo::default());
    for read in terms.subterms([atom]).into_iter().filter(|&term| read_by(terms, term).is_some()) {
        for (position, key) in terms.node(read).args.into_iter().enumerate().take(KEYS) {
            if !horn.is_in_scope(REACHED, key) {
                general.borrow_mut().entry(key).or_insert(horn.keys[position]);
            }
        }
    }
    terms.substitute(atom, &general)
}
