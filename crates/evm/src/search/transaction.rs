//! A symbolic transaction on a symbolic state.
//!
//! Nothing is worked out until a cell is read, and then only for the paths that may write it. So a sequence holds
//! just those functions that the goal depends on through storage.

use super::{Conduct, SIDE_QUESTION, Stage, Trust};
use crate::cast;
use crate::machine::{Cell, Function, Space, ValueKind, Write};
use indenture_solver::Answer;

use indenture_term::{Memo, Substitution, Term, Terms, recurse};
use rustc_hash::FxHashMap;
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

const MOST_WRITES_COMPARED: usize = 4;
const MOST_SPLITS: usize = 2;
/// In terms.
const LARGEST_SIDE_QUESTION: usize = 400;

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
    /// Set if the sender is honest.
    trust: Option<Trust>,
}

impl Inputs {
    pub fn new(trust: Option<Trust>, fixed: impl IntoIterator<Item = (Term, Term)>) -> Rc<Self> {
        Rc::new(Self { values: RefCell::new(fixed.into_iter().collect()), original: None, trust })
    }

    pub fn changed(self: &Rc<Self>, changes: impl IntoIterator<Item = (Term, Term)>) -> Rc<Self> {
        Rc::new(Self { values: RefCell::new(changes.into_iter().collect()), original: Some(self.clone()), trust: None })
    }

    pub fn value(&self, stage: &Stage, variable: Term) -> Term {
        let terms = stage.terms;
        let range = || {
            self.trust.map_or(terms.range(variable), |trust| stage.system.honest_range(terms, variable, trust == Trust::Credit))
        };
        let fresh = || terms.variable(range(), terms.preferred(variable));
        *self
            .values
            .borrow_mut()
            .entry(variable)
            .or_insert_with(|| self.original.as_ref().map_or_else(fresh, |original| original.value(stage, variable)))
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
    /// The state if this transaction does nothing, where that isn't `before`.
    pub(super) otherwise: OnceCell<State<'a>>,
    memo: Memo,
    guards: RefCell<FxHashMap<usize, Term>>,
    effective: RefCell<FxHashMap<usize, bool>>,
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
        let (resumed, otherwise, memo, guards, effective, reads) = Default::default();
        Rc::new(Self { stage, before, inputs, choice, conduct, nested, resumed, otherwise, memo, guards, effective, reads })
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
        let admitted = || {
            *stage
                .admitted
                .borrow_mut()
                .entry((self.conduct, path))
                .or_insert_with(|| stage.admits(self.conduct, entry, stage.path(path)))
        };
        let conditions = stage.path(path).conditions().chain(std::iter::once_with(admitted));
        let guard =
            stage.terms.all([self.calls(entry)].into_iter().chain(conditions.map(|condition| self.on_path(path, condition))));
        self.guards.borrow_mut().insert(path, guard);
        guard
    }

    /// A term's value if the transaction takes the path.
    fn on_path(&self, path: usize, term: Term) -> Term {
        self.term(self.stage.capped(path, term))
    }

    /// Whether it takes one of the paths, with the condition that goes with that path.
    pub fn takes_any(&self, paths: &[(usize, Term)]) -> Term {
        let terms = self.stage.terms;
        let with = |&(path, condition): &(usize, Term)| {
            terms.all([self.takes(path)].into_iter().chain(std::iter::once_with(|| self.on_path(path, condition))))
        };
        terms.any(paths.iter().map(with))
    }

    pub fn takes_one_of(&self, paths: impl IntoIterator<Item = usize>) -> Term {
        self.stage.terms.any(paths.into_iter().map(|path| self.takes(path)))
    }

    pub fn commits_in(&self, entry: usize) -> Term {
        self.takes_one_of(self.stage.system.paths(entry).filter(|(_, path)| path.commits()).map(|(index, _)| index))
    }

    /// Whether it calls this entry, commits, and has an effect.
    pub fn acts_in(&self, entry: usize) -> Term {
        self.takes_one_of(self.stage.system.paths(entry).filter(|(_, path)| path.acts()).map(|(index, _)| index))
    }

    /// Many paths can do nothing in the states that a prefix reaches, such as a transfer by an attacker who has no
    /// tokens. Asking that of each alone is far cheaper than leaving them all in one large question.
    fn may_change_state(&self, path: usize) -> bool {
        let (stage, terms, guard) = (self.stage, self.stage.terms, self.takes(path));
        if guard == Term::FALSE || self.otherwise.get().is_none() {
            return guard != Term::FALSE;
        }
        // A longer prefix reaches all the states that a shorter one does.
        if stage.effective.borrow().contains(&(self.conduct, path)) {
            return true;
        }
        let is_effective = *self.effective.borrow_mut().entry(path).or_insert_with(|| {
            let differs = |write: &Write| terms.ne(self.on_path(path, write.value), self.term(write.cell.unknown(terms, 0)));
            let writes = stage.path(path).writes().filter(|write| write.cell.space != Space::Transient).map(differs);
            let changes = if stage.path(path).writes().count() > MOST_WRITES_COMPARED { Term::TRUE } else { terms.any(writes) };
            let is_idle = || {
                stage.solver.refutes(&[guard, changes], &self.names_attacker(stage.entry_of(path)))
                    || matches!(stage.solver.solve(&[guard, changes], SIDE_QUESTION), Answer::Unsat)
            };
            terms.reachable([guard, changes], |_| true).len() > LARGEST_SIDE_QUESTION || !is_idle()
        });
        stage.effective.borrow_mut().extend(is_effective.then_some((self.conduct, path)));
        is_effective
    }

    /// For the entry's first few address arguments, whether each is the attacker. Once that is settled, much folds.
    pub(super) fn names_attacker(&self, entry: usize) -> Vec<Term> {
        let (stage, terms) = (self.stage, self.stage.terms);
        let accounts = stage.arguments(entry).into_iter().filter(|&(_, kind)| kind == ValueKind::Address);
        let splits = accounts.map(|(account, _)| terms.eq(self.term(account), stage.address(cast::ATTACKER)));
        splits.filter(|&split| terms.value(split).is_none()).take(MOST_SPLITS).collect()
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
        let mut value = self.otherwise.get().map_or(before, |otherwise| otherwise.read(stage, cell));
        // Out of budget, the value is wrong; but a search checks the budget before it asks anything.
        for &path in stage.writers(cell).iter().take_while(|_| stage.check_budget().is_ok()) {
            if self.may_change_state(path) {
                let writes = stage.path(path).writes().filter(|write| stage.may_be(write.cell, cell));
                let written =
                    cell.after(terms, writes.map(|write| (self.cell(write.cell), self.on_path(path, write.value))), || before);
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

    fn variable(&self, _: &Terms, variable: Term) -> Term {
        // The rest are the constructor's, and are the same in every transaction.
        if self.stage.meaning(variable).is_some() { self.inputs.value(self.stage, variable) } else { variable }
    }

    fn function(&self, _: &Terms, function: u32, args: &[Term]) -> Option<Term> {
        let Function::Read(space, epoch) = Function::numbered(function) else { return None };
        let state = if epoch == 0 { &self.before } else { self.resumed.get()? };
        Some(state.read(self.stage, Cell { space, owner: args[0], key: args[1] }))
    }
}
