//! One transaction, as the rules look at it.
//!
//! A rule builds its witness as a term over the scene's values. On a symbolic run that is the goal to solve for, and on the
//! replay it folds to true or false, so each witness is written once.

use crate::ledger::{Contract, Node, Transaction};
use crate::lf::{Program, SpanId};
use crate::meaning::{is_amount, is_holder, is_issuer, is_paperwork, is_setting};
use crate::policy::Policy;
use crate::symbolic::{Leaf, Path, Sort};
use crate::value::{ContractId, Value, show};
use indenture_term::{Number, Op, Term, Terms};
use rustc_hash::FxHashSet;
use std::cell::RefCell;
use std::rc::Rc;

/// A contract that the transaction uses or leaves.
pub struct Piece {
    pub contract: Rc<Contract>,
    pub leaves: Vec<Leaf>,
    pub parties: Vec<Leaf>,
    /// Of its first use.
    pub span: Option<SpanId>,
    pub is_archived: bool,
    /// Its id is in the choice's argument.
    pub is_passed: bool,
}

pub struct Scene<'s> {
    pub program: &'s Program,
    pub policy: &'s Policy,
    pub terms: Rc<Terms>,
    pub transaction: &'s Transaction,
    pub root: &'s Node,
    /// The contract that the command creates, or exercises a choice on.
    pub own: Piece,
    pub argument: Vec<Leaf>,
    /// The other earlier contracts that it uses outside a rollback.
    pub inputs: Vec<Piece>,
    pub outputs: Vec<Piece>,
    path: RefCell<&'s mut Path>,
    /// The variables that the transaction branches on. A replay has none to tell of.
    weighed: Option<FxHashSet<Term>>,
    branches: Vec<Term>,
}

impl<'s> Scene<'s> {
    pub fn new(
        program: &'s Program,
        policy: &'s Policy,
        transaction: &'s Transaction,
        path: &'s mut Path,
        is_replay: bool,
    ) -> Option<Self> {
        let (root, terms) = (transaction.roots.first()?, path.terms());
        let argument = root.exercise().map(|exercise| path.leaves(program, &exercise.argument)).unwrap_or_default();
        let passed: Vec<ContractId> = argument.iter().flat_map(|leaf| leaf.value.ids()).collect();
        let archived: Vec<ContractId> = transaction.archived().map(|contract| contract.id).collect();
        let mut piece = |contract: &Rc<Contract>, span: Option<SpanId>| {
            let leaves = path.leaves(program, &contract.payload);
            let parties = leaves.iter().filter(|leaf| is_party(&leaf.value)).cloned().collect();
            Piece {
                contract: contract.clone(),
                leaves,
                parties,
                span,
                is_archived: archived.contains(&contract.id),
                is_passed: passed.contains(&contract.id),
            }
        };
        let own = piece(root.contract()?, root.span);
        let counts = |(contract, _): &(&Rc<Contract>, &Node)| {
            transaction.effective().filter_map(Node::contract).any(|used| used.id == contract.id)
        };
        let inputs =
            transaction.inputs().into_iter().skip(1).filter(counts).map(|(contract, node)| piece(contract, node.span)).collect();
        let span_of =
            |id: ContractId| transaction.nodes().find(|node| node.contract().is_some_and(|contract| contract.id == id))?.span;
        let outputs = transaction.outputs().into_iter().map(|contract| piece(contract, span_of(contract.id))).collect();
        let branches =
            path.decisions.iter().filter(|decision| !decision.is_validity && decision.branch != crate::symbolic::Branch::Guard);
        let branches: Vec<Term> = branches.map(|decision| decision.holds).collect();
        let weighed = (!is_replay).then(|| terms.subterms(branches.iter().copied()).into_iter().collect());
        Some(Self {
            program,
            policy,
            terms,
            transaction,
            root,
            own,
            argument,
            inputs,
            outputs,
            path: path.into(),
            weighed,
            branches,
        })
    }

    pub fn leaves(&self, value: &Value) -> Vec<Leaf> {
        self.path.borrow_mut().leaves(self.program, value)
    }

    pub fn number(&self, value: &Value) -> Option<(Sort, Number)> {
        self.path.borrow_mut().number(value)
    }

    pub fn same(&self, a: &Value, b: &Value) -> Term {
        self.path.borrow_mut().same(a, b)
    }

    pub fn among<'v>(&self, party: &Value, parties: impl IntoIterator<Item = &'v Value>) -> Term {
        self.path.borrow_mut().among(party, parties)
    }

    pub fn outside<'v>(&self, party: &Value, parties: impl IntoIterator<Item = &'v Value>) -> Term {
        self.terms.not(self.among(party, parties))
    }

    pub fn submitters(&self) -> &[Value] {
        &self.transaction.act_as
    }

    pub fn argument_parties(&self) -> impl Iterator<Item = &Value> {
        self.argument.iter().map(|leaf| &leaf.value).filter(|value| is_party(value))
    }

    /// Whether someone who doesn't submit has signed it.
    pub fn binds_another(&self, piece: &Piece) -> Term {
        self.terms.any(piece.contract.signatories.iter().map(|party| self.outside(party, self.submitters())))
    }

    /// Whether the choice spends or makes a contract that another signatory of its own has signed. A gift harms nobody.
    pub fn has_victim(&self) -> Term {
        let spent = [&self.own].into_iter().chain(&self.inputs).filter(|piece| piece.is_archived);
        let mut bound: Vec<&Value> = spent.flat_map(|piece| &piece.contract.signatories).collect();
        for new in &self.outputs {
            bound.extend(self.holding(new).map_or_else(|| new.contract.signatories.iter().collect(), |_| self.issuers(new)));
        }
        let is_bound = |party: &Value| self.among(party, bound.iter().copied());
        self.terms.any(
            self.own
                .contract
                .signatories
                .iter()
                .map(|party| self.terms.both(self.outside(party, self.submitters()), is_bound(party))),
        )
    }

    /// Whether the run branches on it. A replay can't tell, and says `unless_known`.
    pub fn weighs(&self, value: &Value, unless_known: bool) -> bool {
        let Some(weighed) = &self.weighed else { return unless_known };
        self.number(value)
            .is_some_and(|(_, number)| number.monomials().flat_map(|(factors, _)| factors).any(|factor| weighed.contains(factor)))
    }

    /// Whether no branch on one of them is on anything else. A replay can't tell, and says yes.
    pub fn weighs_only(&self, values: [&Value; 2]) -> bool {
        let own: Vec<Term> =
            values.iter().filter_map(|value| if let Value::Symbol(symbol) = value { symbol.variable() } else { None }).collect();
        self.branches.iter().all(|&branch| {
            let variables = self.terms.subterms([branch]).into_iter().filter(|&term| self.terms.op(term) == Op::Var);
            let (ours, others): (Vec<Term>, Vec<Term>) = variables.partition(|variable| own.contains(variable));
            ours.is_empty() || others.is_empty()
        })
    }

    /// Whether it goes into a new contract. A replay can't tell, and says `unless_known`.
    pub fn stores(&self, value: &Value, unless_known: bool) -> bool {
        let variables = |value: &Value| {
            let number = self.number(value).map(|(_, number)| number).unwrap_or_default();
            self.terms.subterms(number.monomials().flat_map(|(factors, _)| factors.to_vec()))
        };
        let (own, mut stored) = (variables(value), self.outputs.iter().flat_map(|piece| &piece.leaves));
        if self.weighed.is_none() {
            unless_known
        } else {
            stored.any(|leaf| variables(&leaf.value).iter().any(|part| own.contains(part)))
        }
    }

    /// Whether that very field is one of its signatories.
    pub fn signs(&self, piece: &Piece, leaf: &Leaf) -> bool {
        self.among(&leaf.value, &piece.contract.signatories) == Term::TRUE
    }

    /// The field that says how much it is of something.
    pub fn amount<'p>(&self, piece: &'p Piece) -> Option<&'p Leaf> {
        let is_number = |leaf: &Leaf| {
            matches!(leaf.value, Value::Int(_) | Value::Numeric(_))
                || matches!(sort(&leaf.value), Some(Sort::Int | Sort::Numeric(_)))
        };
        piece.leaves.iter().find(|leaf| !leaf.is_listed && is_number(leaf) && is_amount(leaf.label()) && !is_setting(&leaf.path))
    }

    /// The same, if the contract is the thing itself and no mere paper about it.
    pub fn holding<'p>(&self, piece: &'p Piece) -> Option<&'p Leaf> {
        self.amount(piece).filter(|_| !is_paperwork(self.name(piece)))
    }

    /// Those who stand behind an asset: the signatories that are named so, or else those that aren't named as its holders.
    pub fn issuers<'p>(&self, piece: &'p Piece) -> Vec<&'p Value> {
        let signing = |is_wanted: &dyn Fn(&str) -> bool| -> Vec<&Value> {
            piece
                .parties
                .iter()
                .filter(|leaf| is_wanted(leaf.label()) && self.signs(piece, leaf))
                .map(|leaf| &leaf.value)
                .collect()
        };
        Some(signing(&is_issuer)).filter(|named| !named.is_empty()).unwrap_or_else(|| signing(&|label| !is_holder(label)))
    }

    /// Whether it is some of an asset whose issuer doesn't submit.
    pub fn is_others_value(&self, piece: &Piece) -> Term {
        let (Some((_, amount)), issuers) = (self.holding(piece).and_then(|leaf| self.number(&leaf.value)), self.issuers(piece))
        else {
            return Term::FALSE;
        };
        let is_unissued = self.terms.all(issuers.iter().map(|issuer| self.outside(issuer, self.submitters())));
        if issuers.is_empty() { Term::FALSE } else { self.terms.both(is_unissued, self.terms.below(&Number::default(), &amount)) }
    }

    pub fn name(&self, piece: &Piece) -> &'s str {
        self.program.short(piece.contract.template)
    }

    pub fn choice(&self) -> &'s str {
        self.root.exercise().map_or("create", |exercise| &self.program[exercise.choice])
    }

    pub fn show(&self, value: &Value) -> String {
        show(self.program, value, &())
    }

    pub fn who(&self) -> String {
        let names: std::collections::BTreeSet<String> = self.submitters().iter().map(|party| self.show(party)).collect();
        Vec::from_iter(names).join(" and ")
    }
}

impl Piece {
    pub fn party_values(&self) -> impl Iterator<Item = &Value> {
        self.parties.iter().map(|leaf| &leaf.value)
    }

    pub fn leaf(&self, label: &str) -> Option<&Leaf> {
        self.leaves.iter().find(|leaf| !leaf.is_listed && leaf.label() == label)
    }
}

fn sort(value: &Value) -> Option<Sort> {
    if let Value::Symbol(symbol) = value { Some(symbol.sort) } else { None }
}

pub fn is_party(value: &Value) -> bool {
    matches!(value, Value::Party(_)) || sort(value) == Some(Sort::Party)
}
