//! The state of one symbolic run.

use super::{InputId, Inputs, Sort};
use crate::eval::{Failure, Machine, Result};
use crate::ledger::{Contract, includes};
use crate::lf::SpanId;
use crate::value::{ContractId, Value};
use indenture_solver::Model;
use indenture_term::{Number, Term, Terms};
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

/// In one run. A loop that counts towards an unknown would otherwise never end.
const MOST_DECISIONS: usize = 2000;
const MOST_CALLS: u32 = 5_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fidelity {
    /// What can't be modelled is worked out for the model's values, so each run is a real one.
    Search,
    /// What can't be modelled is unknown, so each real run is covered by some path.
    Proof,
}

/// What an unknown contract id may stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum World {
    /// Any valid contract.
    Open,
    /// One that the run has created, or none.
    Closed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Branch {
    Free,
    /// The other way ends in a failure that nothing can catch, and that is nobody's mistake.
    Guard,
    /// The other way is past the bounds on inputs.
    Bound,
}

#[derive(Clone, Copy, Debug)]
pub struct Decision {
    pub condition: Term,
    /// The condition or its negation, as it was taken.
    pub holds: Term,
    pub branch: Branch,
    pub is_true: bool,
    pub span: Option<SpanId>,
    /// It only says what makes a supposed contract valid.
    pub is_validity: bool,
    /// It only says what form an input has.
    pub is_form: bool,
}

#[derive(Clone, Copy)]
pub struct Mark {
    decisions: usize,
    texts_built: usize,
    actions: usize,
    unknowns: usize,
}

pub struct Path {
    pub inputs: Inputs,
    pub model: Model,
    pub world: World,
    pub decisions: Vec<Decision>,
    /// The contracts that the run takes to have been there, each with the id that asked for it.
    pub supposed: Vec<(InputId, Rc<Contract>)>,
    /// The unknown ids that have been told apart, in order.
    pub identified: Vec<(InputId, ContractId)>,
    /// If it is still set when the run ends, a supposed contract wasn't valid.
    pub is_supposing: bool,
    pub(super) key_holders: FxHashMap<(crate::lf::DataId, usize), InputId>,
    pub(super) span: Option<SpanId>,
    pub(super) tries: usize,
    pub(super) texts_built: usize,
    pub(super) actions: usize,
    pub(super) unknowns: usize,
    decided: FxHashSet<Term>,
    calls: u32,
}

impl Path {
    pub fn new(inputs: Inputs, world: World) -> Self {
        let (model, decisions, supposed, identified, is_supposing, key_holders, span) = Default::default();
        let (tries, texts_built, actions, unknowns, decided, calls) = Default::default();
        Self {
            inputs,
            model,
            world,
            decisions,
            supposed,
            identified,
            is_supposing,
            key_holders,
            span,
            tries,
            texts_built,
            actions,
            unknowns,
            decided,
            calls,
        }
    }

    /// For another run, on the same inputs.
    pub fn restarted(self, model: Model) -> Self {
        Self { model, key_holders: self.key_holders, ..Self::new(self.inputs, self.world) }
    }

    pub fn terms(&self) -> Rc<Terms> {
        self.inputs.terms.clone()
    }

    pub fn is_proving(&self) -> bool {
        self.inputs.fidelity == Fidelity::Proof
    }

    pub fn holds(&self, condition: Term) -> bool {
        self.model.holds(&self.inputs.terms, condition)
    }

    pub fn decide(&mut self, condition: Term) -> bool {
        self.branch(condition, Branch::Free, false)
    }

    /// For what fails unless it holds.
    pub(super) fn guard(&mut self, condition: Term) -> bool {
        self.branch(condition, if self.tries == 0 && self.holds(condition) { Branch::Guard } else { Branch::Free }, false)
    }

    pub(super) fn branch(&mut self, condition: Term, branch: Branch, is_form: bool) -> bool {
        let is_true = self.holds(condition);
        let holds = if is_true { condition } else { self.inputs.terms.not(condition) };
        if holds != Term::TRUE && self.decided.insert(holds) {
            self.decisions.push(Decision {
                condition,
                holds,
                branch,
                is_true,
                span: self.span,
                is_validity: self.is_supposing,
                is_form,
            });
        }
        is_true
    }

    /// The value of a variable that is below `count`.
    pub fn choose(&mut self, variable: Term, count: usize) -> usize {
        let terms = self.terms();
        let last = count.saturating_sub(1);
        (0..last).find(|&option| self.branch(terms.eq(variable, terms.number(option)), Branch::Free, true)).unwrap_or(last)
    }

    pub(super) fn next_unknown(&mut self) -> usize {
        self.unknowns += 1;
        self.unknowns
    }

    pub(super) fn unknown(&mut self, sort: Sort) -> Value {
        let occurrence = self.next_unknown();
        self.inputs.unknown_value(sort, occurrence)
    }

    pub fn either_way(&mut self) -> bool {
        let occurrence = self.next_unknown();
        let truth = self.inputs.unknown(None, occurrence);
        self.decide(truth)
    }

    pub fn number(&mut self, value: &Value) -> Option<(Sort, Number)> {
        self.inputs.number(value)
    }

    /// For scalars.
    pub fn same(&mut self, a: &Value, b: &Value) -> Term {
        self.number(a).zip(self.number(b)).map_or(Term::FALSE, |((_, a), (_, b))| self.inputs.terms.equal(&a, &b))
    }

    pub fn among<'v>(&mut self, party: &Value, parties: impl IntoIterator<Item = &'v Value>) -> Term {
        self.terms().any(parties.into_iter().map(|other| self.same(party, other)))
    }

    pub(crate) fn mark(&self) -> Mark {
        Mark { decisions: self.decisions.len(), texts_built: self.texts_built, actions: self.actions, unknowns: self.unknowns }
    }

    /// Forgets the branches of a call that only put a text together, as `show` does: they would multiply the paths.
    /// Another way through it gives another text or fails, and outside `try` a failure changes nothing.
    pub(crate) fn returned(&mut self, mark: Mark, value: Value) -> Value {
        let is_text = matches!(&value, Value::Text(_)) || matches!(&value, Value::Symbol(symbol) if symbol.sort == Sort::Text);
        let only_wrote = is_text && self.texts_built > mark.texts_built && self.actions == mark.actions;
        if !only_wrote || self.decisions.len() <= mark.decisions || self.is_proving() && self.tries > 0 {
            return value;
        }
        self.decisions.drain(mark.decisions..).for_each(|decision| _ = self.decided.remove(&decision.holds));
        self.unknowns = mark.unknowns;
        if self.is_proving() { self.unknown(Sort::Text) } else { value }
    }

    pub(crate) fn count_calls(&mut self, calls: u32) -> Result<()> {
        self.calls += calls;
        if self.calls > MOST_CALLS || self.decisions.len() > MOST_DECISIONS {
            Err(Failure::Cut("a loop that goes on too long").into())
        } else {
            Ok(())
        }
    }
}

impl Machine<'_> {
    /// The path, ready to note a branch at the present place.
    pub fn path(&mut self) -> Option<&mut Path> {
        let path = self.path.as_deref_mut()?;
        path.span = self.span;
        Some(path)
    }

    pub(crate) fn note_action(&mut self) {
        self.path.iter_mut().for_each(|path| path.actions += 1);
    }

    pub(crate) fn catching(&mut self, body: impl FnOnce(&mut Self) -> Result<Value>) -> Result<Value> {
        self.path.iter_mut().for_each(|path| path.tries += 1);
        let result = body(self);
        self.path.iter_mut().for_each(|path| path.tries -= 1);
        result
    }

    /// Whether each of `required` is among `present`.
    pub(crate) fn covers(&mut self, present: &[Value], required: &[Value]) -> bool {
        let Some(path) = self.path() else { return required.iter().all(|party| includes(present, party)) };
        let condition = path.terms().all(required.iter().map(|party| path.among(party, present)));
        path.decide(condition)
    }

    pub(crate) fn meets(&mut self, present: &[Value], wanted: &[Value]) -> bool {
        let Some(path) = self.path() else { return wanted.iter().any(|party| includes(present, party)) };
        let condition = path.terms().any(wanted.iter().map(|party| path.among(party, present)));
        path.decide(condition)
    }

    /// In a proof, one unknown party stands for a contract's observers, however many: all they do is let it be fetched.
    pub(crate) fn any_observer(&mut self) -> Option<Value> {
        self.path()
            .filter(|path| path.is_proving() && (path.tries == 0 || path.is_supposing))
            .map(|path| path.unknown(Sort::Party))
    }
}
