//! The table of terms.

use crate::hash::Preimage;
use crate::{Node, Op, Range, Rewrite, Rewritten, Term, U256, recurse};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

/// The most constants that a tree of `Ite`s may pick among and still count as a choice.
const CHOICE_LIMIT: u8 = 12;
/// Constants below this have themselves as their handle.
const SMALL_CONSTANTS: u32 = 256;

pub(crate) struct Entry {
    pub(crate) node: Node,
    range: Range,
    /// How many constants the term picks among; zero if it is anything else.
    choices: u8,
}

#[derive(Default)]
pub(crate) struct Table {
    entries: Vec<Entry>,
    constants: FxHashMap<U256, Term>,
    /// Every node asked for, with what it was rewritten to.
    built: FxHashMap<Node, Term>,
    preferred: FxHashMap<Term, U256>,
    pub(crate) preimages: BTreeMap<U256, Preimage>,
}

/// Terms that no longer change. Threads share them, and each adds its own on top.
#[derive(Clone, Default)]
pub struct Frozen(Arc<Table>);

impl Frozen {
    pub fn extend(&self) -> Terms {
        Terms { base: self.0.clone(), own: RefCell::default(), spare_marks: RefCell::default(), audit: None }
    }
}

pub struct Terms {
    pub(crate) base: Arc<Table>,
    pub(crate) own: RefCell<Table>,
    pub(crate) spare_marks: RefCell<Vec<Vec<bool>>>,
    audit: Option<RefCell<Vec<Rewritten>>>,
}

impl Default for Terms {
    fn default() -> Self {
        let terms = Frozen::default().extend();
        for value in 0..SMALL_CONSTANTS {
            terms.push(Node { op: Op::Const, args: SmallVec::new() }, Range::exactly(U256::from(value)), 1);
        }
        terms
    }
}

impl Terms {
    /// A table that records each use of a rewrite rule.
    pub fn audited() -> Self {
        Self { audit: Some(RefCell::default()), ..Self::default() }
    }

    pub fn take_rewrites(&self) -> Vec<Rewritten> {
        self.audit.as_ref().map(RefCell::take).unwrap_or_default()
    }

    /// For a table that doesn't itself extend another.
    pub fn freeze(self) -> Frozen {
        debug_assert!(self.base.entries.is_empty());
        Frozen(Arc::new(self.own.into_inner()))
    }

    pub fn count(&self) -> usize {
        self.base.entries.len() + self.own.borrow().entries.len()
    }

    pub fn constant(&self, value: U256) -> Term {
        if value < U256::from(SMALL_CONSTANTS) {
            return Term(value.to());
        }
        let known = self.base.constants.get(&value).copied().or_else(|| self.own.borrow().constants.get(&value).copied());
        known.unwrap_or_else(|| {
            let term = self.push(Node { op: Op::Const, args: SmallVec::new() }, Range::exactly(value), 1);
            self.own.borrow_mut().constants.insert(value, term);
            term
        })
    }

    pub fn number(&self, value: usize) -> Term {
        self.constant(U256::from(value))
    }

    /// A new variable. Models give it `preferred` where they can.
    pub fn variable(&self, range: Range, preferred: U256) -> Term {
        if let Some(value) = range.value() {
            return self.constant(value);
        }
        let term = self.push(Node { op: Op::Var, args: SmallVec::new() }, range, 0);
        self.own.borrow_mut().preferred.insert(term, preferred.clamp(range.low, range.high));
        term
    }

    pub fn preferred(&self, term: Term) -> U256 {
        self.base.preferred.get(&term).copied().or_else(|| self.own.borrow().preferred.get(&term).copied()).unwrap_or_default()
    }

    /// Builds `op(args)`, simplified.
    pub fn make(&self, op: Op, args: &[Term]) -> Term {
        let ranges: SmallVec<[Range; 4]> = args.iter().map(|&arg| self.range(arg)).collect();
        if let Some(values) = ranges.iter().map(Range::value).collect::<Option<SmallVec<[U256; 4]>>>()
            && let Some(value) = op.evaluate(&values)
        {
            if let Op::Hash { bytes } = op {
                self.own.borrow_mut().preimages.entry(value).or_insert_with(|| Preimage { bytes, words: args.to_vec() });
            }
            return self.constant(value);
        }
        let mut node = Node { op, args: args.into() };
        if op.commutes() && (ranges[0].value().is_some(), args[0]) > (ranges[1].value().is_some(), args[1]) {
            node.args.swap(0, 1);
        }
        if let Some(term) = self.base.built.get(&node).copied().or_else(|| self.own.borrow().built.get(&node).copied()) {
            return term;
        }
        let range = self.range_of_minimum(&node).unwrap_or_else(|| Range::of(op, &ranges));
        let outcome = match range.value() {
            Some(value) => Some((Rewrite::RangeIsOneValue, self.constant(value))),
            None => recurse(|| self.rewrite(op, &node.args)),
        };
        if let (Some(audit), Some((rule, after))) = (&self.audit, outcome) {
            audit.borrow_mut().push(Rewritten { rule, before: node.clone(), after });
        }
        let term = outcome.map_or_else(|| self.push(node.clone(), range, self.count_choices(&node)), |(_, after)| after);
        self.own.borrow_mut().built.insert(node, term);
        term
    }

    /// Builds a node as it stands, and claims nothing about its range but that a condition is 0 or 1.
    pub fn unsimplified(&self, node: Node) -> Term {
        let condition = matches!(node.op, Op::Eq | Op::Lt | Op::Below { .. } | Op::MulWraps | Op::Not | Op::Both | Op::Either);
        self.push(node, if condition { Range::BOOL } else { Range::FULL }, 0)
    }

    pub fn node(&self, term: Term) -> Node {
        self.read(term, |entry| entry.node.clone())
    }

    pub fn op(&self, term: Term) -> Op {
        self.read(term, |entry| entry.node.op)
    }

    pub fn range(&self, term: Term) -> Range {
        self.read(term, |entry| entry.range)
    }

    pub fn value(&self, term: Term) -> Option<U256> {
        self.read(term, |entry| (entry.node.op == Op::Const).then_some(entry.range.low))
    }

    pub fn is_condition(&self, term: Term) -> bool {
        self.read(term, |entry| entry.range.high <= U256::ONE)
    }

    /// Whether the term picks among a few constants.
    pub fn is_choice(&self, term: Term) -> bool {
        self.read(term, |entry| entry.choices > 1)
    }

    pub fn unary(&self, op: Op, term: Term) -> Option<Term> {
        self.read(term, |entry| (entry.node.op == op).then(|| entry.node.args[0]))
    }

    pub fn binary(&self, op: Op, term: Term) -> Option<(Term, Term)> {
        self.read(term, |entry| (entry.node.op == op).then(|| (entry.node.args[0], entry.node.args[1])))
    }

    pub fn as_ite(&self, term: Term) -> Option<[Term; 3]> {
        self.read(term, |entry| entry.node.args[..].try_into().ok().filter(|_| entry.node.op == Op::Ite))
    }

    /// `a - (a - b)`, stopping at zero, is the lesser of the two, which the ranges of its arguments alone don't show.
    fn range_of_minimum(&self, node: &Node) -> Option<Range> {
        let (Op::Monus, &[a, excess]) = (node.op, &node.args[..]) else { return None };
        let (_, b) = self.binary(Op::Monus, excess).filter(|&(whole, _)| whole == a)?;
        let (a, b) = (self.range(a), self.range(b));
        Some(Range::new(a.low.min(b.low), a.high.min(b.high)))
    }

    fn count_choices(&self, node: &Node) -> u8 {
        let (Op::Ite, &[_, yes, no]) = (node.op, &node.args[..]) else { return 0 };
        let (yes, no) = (self.read(yes, |entry| entry.choices), self.read(no, |entry| entry.choices));
        if yes > 0 && no > 0 && yes + no <= CHOICE_LIMIT { yes + no } else { 0 }
    }

    pub(crate) fn read<T>(&self, term: Term, view: impl FnOnce(&Entry) -> T) -> T {
        match self.base.entries.get(term.index()) {
            Some(entry) => view(entry),
            None => view(&self.own.borrow().entries[term.index() - self.base.entries.len()]),
        }
    }

    fn push(&self, node: Node, range: Range, choices: u8) -> Term {
        let term = Term(self.count() as u32);
        self.own.borrow_mut().entries.push(Entry { node, range, choices });
        term
    }
}
