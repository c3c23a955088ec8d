//! A symbolic transaction on a symbolic state.
//!
//! Nothing is worked out until a cell is read, and then only for the paths that may write it. So a sequence holds
//! just those functions that the goal depends on through storage.

use super::{Conduct, Stage};
use crate::machine::{Cell, Function, Space};
use crate::summary::Path;
use indenture_term::{Memo, Substitution, Term, Terms, recurse};
use rustc_hash::FxHashMap;
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

#[derive(Clone)]
pub enum State<'a> {
    First,
    /// Any state in which the cells that nothing writes have their first values.
    Any,
    After(Rc<Transaction<'a>>),
    Written(Rc<(State<'a>, Vec<(Cell, Term)>)>),
}

impl<'a> State<'a> {
    pub fn read(&self, stage: &Stage, cell: Cell) -> Term {
        let terms = stage.terms;
        recurse(|| match self {
            State::Written(layer) => cell.after(terms, layer.1.iter().copied(), || layer.0.read(stage, cell)),
            State::After(transaction) => transaction.read_after(cell),
            State::Any if cell.space != Space::Transient && (cell.space == Space::Ether || !stage.writers(cell).is_empty()) => {
                cell.unknown(terms, 0)
            }
            State::First | State::Any => stage.system.genesis.value(terms, cell),
        })
    }

    pub fn with(&self, writes: Vec<(Cell, Term)>) -> State<'a> {
        State::Written(Rc::new((self.clone(), writes)))
    }
}

/// One transaction's values for the variables of the summaries. It can be run on several states.
#[derive(Default)]
pub struct Inputs {
    values: RefCell<FxHashMap<Term, Term>>,
    /// Supplies the values that these don't override.
    original: Option<Rc<Inputs>>,
}

impl Inputs {
    pub fn new(fixed: impl IntoIterator<Item = (Term, Term)>) -> Rc<Self> {
        Rc::new(Self { values: RefCell::new(fixed.into_iter().collect()), original: None })
    }

    pub fn changed(self: &Rc<Self>, changes: impl IntoIterator<Item = (Term, Term)>) -> Rc<Self> {
        Rc::new(Self { values: RefCell::new(changes.into_iter().collect()), original: Some(self.clone()) })
    }

    pub fn value(&self, terms: &Terms, variable: Term) -> Term {
        let fresh = || terms.variable(terms.range(variable), terms.preferred(variable));
        *self
            .values
            .borrow_mut()
            .entry(variable)
            .or_insert_with(|| self.original.as_ref().map_or_else(fresh, |original| original.value(terms, variable)))
    }
}

/// Which function is called.
#[derive(Clone, Copy)]
pub enum Choice {
    Entry(usize),
    /// The entry whose index this term holds; past the last, none.
    Any(Term),
}

/// If no path's guard holds, the transaction reverts and changes nothing.
pub struct Transaction<'a> {
    stage: &'a Stage<'a>,
    pub before: State<'a>,
    pub inputs: Rc<Inputs>,
    pub choice: Choice,
    pub conduct: Conduct,
    /// It is a call made back during another, so transient storage outlives it.
    nested: bool,
    /// The state that epoch 1 reads, for a transaction that is called back.
    pub(super) resumed: OnceCell<State<'a>>,
    memo: Memo,
    guards: RefCell<FxHashMap<usize, Term>>,
    reads: RefCell<FxHashMap<Cell, Term>>,
}

impl<'a> Transaction<'a> {
    pub fn new(
        stage: &'a Stage<'a>,
        before: State<'a>,
        inputs: Rc<Inputs>,
        choice: Choice,
        conduct: Conduct,
        nested: bool,
    ) -> Rc<Self> {
        let (resumed, memo, guards, reads) = Default::default();
        Rc::new(Self { stage, before, inputs, choice, conduct, nested, resumed, memo, guards, reads })
    }

    /// The same transaction on another state.
    pub fn on(&self, before: State<'a>) -> Rc<Self> {
        Self::new(self.stage, before, self.inputs.clone(), self.choice, self.conduct, false)
    }

    /// The same call with other values for some inputs.
    pub fn changed(&self, before: State<'a>, conduct: Conduct, changes: impl IntoIterator<Item = (Term, Term)>) -> Rc<Self> {
        Self::new(self.stage, before, self.inputs.changed(changes), self.choice, conduct, false)
    }

    pub fn after(self: &Rc<Self>) -> State<'a> {
        State::After(self.clone())
    }

    /// A term of the summaries, as it stands in this transaction.
    pub fn term(&self, term: Term) -> Term {
        self.stage.terms.substitute(term, self)
    }

    pub fn cell(&self, cell: Cell) -> Cell {
        Cell { owner: self.term(cell.owner), key: self.term(cell.key), ..cell }
    }

    pub fn sender(&self) -> Term {
        self.term(self.stage.system.template.caller)
    }

    pub fn entry(&self) -> Option<usize> {
        if let Choice::Entry(entry) = self.choice { Some(entry) } else { None }
    }

    /// The first word returned, or zero if the transaction reverts.
    pub fn result(&self) -> Term {
        let (stage, terms) = (self.stage, self.stage.terms);
        let results = self
            .entry()
            .into_iter()
            .flat_map(|entry| stage.system.paths(entry))
            .filter_map(|(index, path)| Some((index, path.result(terms)?)));
        results.fold(Term::ZERO, |otherwise, (path, result)| terms.ite(self.takes(path), self.term(result), otherwise))
    }

    pub fn calls(&self, entry: usize) -> Term {
        match self.choice {
            Choice::Entry(chosen) => Term::from_byte((chosen == entry).into()),
            Choice::Any(chosen) => self.stage.terms.eq(chosen, self.stage.terms.number(entry)),
        }
    }

    /// Whether the transaction takes this path.
    pub fn takes(&self, path: usize) -> Term {
        if let Some(&known) = self.guards.borrow().get(&path) {
            return known;
        }
        let (stage, entry) = (self.stage, self.stage.entry_of(path));
        let guard = self.guard(entry, stage.path(path), || {
            *stage
                .admitted
                .borrow_mut()
                .entry((self.conduct, path))
                .or_insert_with(|| stage.admits(self.conduct, entry, stage.path(path)))
        });
        self.guards.borrow_mut().insert(path, guard);
        guard
    }

    pub(super) fn guard(&self, entry: usize, path: &Path, admitted: impl FnOnce() -> Term) -> Term {
        let conditions = path.conditions().chain(std::iter::once_with(admitted)).map(|condition| self.term(condition));
        self.stage.terms.all([self.calls(entry)].into_iter().chain(conditions))
    }

    /// Whether it takes one of the paths, with the condition that goes with that path.
    pub fn takes_any(&self, paths: impl IntoIterator<Item = (usize, Term)>) -> Term {
        let terms = self.stage.terms;
        let with = |(path, condition): (usize, Term)| {
            terms.all([self.takes(path)].into_iter().chain(std::iter::once_with(|| self.term(condition))))
        };
        terms.any(paths.into_iter().map(with))
    }

    pub fn takes_one_of(&self, paths: impl IntoIterator<Item = usize>) -> Term {
        self.takes_any(paths.into_iter().map(|path| (path, Term::TRUE)))
    }

    /// Whether it calls this entry, commits, and has an effect.
    pub fn acts_in(&self, entry: usize) -> Term {
        self.takes_one_of(self.stage.system.paths(entry).filter(|(_, path)| path.acts()).map(|(index, _)| index))
    }

    fn read_after(&self, cell: Cell) -> Term {
        if cell.space == Space::Transient && !self.nested {
            return Term::ZERO;
        }
        if let Some(&known) = self.reads.borrow().get(&cell) {
            return known;
        }
        let (stage, terms) = (self.stage, self.stage.terms);
        let before = self.before.read(stage, cell);
        let mut value = before;
        for &path in stage.writers(cell).iter() {
            if self.takes(path) != Term::FALSE {
                let writes = stage.path(path).writes().filter(|write| write.cell.may_be(terms, cell));
                let written = cell.after(terms, writes.map(|write| (self.cell(write.cell), self.term(write.value))), || before);
                value = if written == before { value } else { terms.ite(self.takes(path), written, value) };
            }
        }
        self.reads.borrow_mut().insert(cell, value);
        value
    }
}

impl Substitution for Transaction<'_> {
    fn memo(&self) -> &Memo {
        &self.memo
    }

    fn variable(&self, terms: &Terms, variable: Term) -> Term {
        // The rest are the constructor's, and are the same in every transaction.
        if self.stage.meaning(variable).is_some() { self.inputs.value(terms, variable) } else { variable }
    }

    fn function(&self, _: &Terms, function: u32, args: &[Term]) -> Option<Term> {
        let Function::Read(space, epoch) = Function::numbered(function) else { return None };
        let state = if epoch == 0 { &self.before } else { self.resumed.get()? };
        Some(state.read(self.stage, Cell { space, owner: args[0], key: args[1] }))
    }
}
