//! What a set of conditions says about the ranges of terms.

use indenture_term::{Op, Range, Term, Terms, U256};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// How far below a term facts are looked for, and pushed.
const REACH: usize = 5;

#[derive(Clone, Default)]
pub struct Facts {
    narrowed: FxHashMap<Term, Range>,
}

impl Facts {
    pub fn range(&self, terms: &Terms, term: Term) -> Range {
        self.range_within(terms, term, REACH)
    }

    pub fn decide(&self, terms: &Terms, condition: Term) -> Option<bool> {
        self.range(terms, terms.truth(condition)).value().map(|value| !value.is_zero())
    }

    /// Returns false if the condition contradicts what is known.
    #[must_use]
    pub fn assume(&mut self, terms: &Terms, condition: Term) -> bool {
        self.narrow(terms, terms.truth(condition), Range::exactly(U256::ONE), 4 * REACH).is_some()
    }

    /// Returns false if the term can't have that value.
    #[must_use]
    pub fn fix(&mut self, terms: &Terms, term: Term, value: U256) -> bool {
        self.narrow(terms, term, Range::exactly(value), REACH).is_some()
    }

    pub(crate) fn recorded(&self, term: Term) -> Option<Range> {
        self.narrowed.get(&term).copied()
    }

    fn range_within(&self, terms: &Terms, term: Term, reach: usize) -> Range {
        let known = self.recorded(term).unwrap_or_else(|| terms.range(term));
        if reach == 0 || known.value().is_some() || matches!(terms.op(term), Op::Var | Op::Apply { .. } | Op::Hash { .. }) {
            return known;
        }
        self.derive(terms, term, reach).meet(&known).unwrap_or(known)
    }

    fn derive(&self, terms: &Terms, term: Term, reach: usize) -> Range {
        let node = terms.node(term);
        let args: SmallVec<[Range; 3]> = node.args.iter().map(|&arg| self.range_within(terms, arg, reach - 1)).collect();
        let values = args.iter().map(Range::value).collect::<Option<SmallVec<[U256; 3]>>>();
        values.and_then(|values| node.op.evaluate(&values)).map_or_else(|| Range::of(node.op, &args), Range::exactly)
    }

    fn narrow(&mut self, terms: &Terms, term: Term, to: Range, reach: usize) -> Option<()> {
        let before = self.range(terms, term);
        let range = before.meet(&to)?;
        if terms.op(term) == Op::Const {
            return Some(());
        }
        self.narrowed.insert(term, range);
        if reach == 0 {
            return Some(());
        }
        let node = terms.node(term);
        let (holds, fails) = (!range.low.is_zero(), range.high.is_zero());
        let consequences: SmallVec<[(Term, Range); 2]> = match (node.op, &node.args[..]) {
            (Op::Not, &[a]) if holds || fails => [(a, Range::exactly(U256::from(fails)))].into_iter().collect(),
            (Op::Both, &[a, b]) if holds => [(a, range), (b, range)].into(),
            (Op::Either, &[a, b]) if fails => [(a, range), (b, range)].into(),
            (Op::Both | Op::Either, &[a, b]) if holds || fails => {
                let is_out = |side: Term| self.decide(terms, side) == Some(fails);
                [(a, b), (b, a)].into_iter().filter(|&(out, _)| is_out(out)).map(|(_, rest)| (rest, range)).collect()
            }
            (Op::Eq | Op::Lt, &[a, b]) if holds || fails => {
                let (left, right) = compared(node.op, holds, self.range(terms, a), self.range(terms, b))?;
                [(a, left), (b, right)].into()
            }
            (Op::Add, &[a, b]) => {
                let shifted = terms.value(b).map(|offset| Range::of(Op::Sub, &[range, Range::exactly(offset)]));
                shifted.map(|shifted| (a, shifted)).into_iter().collect()
            }
            _ => SmallVec::new(),
        };
        consequences.into_iter().try_for_each(|(part, to)| self.narrow(terms, part, to, reach - 1))
    }
}

/// What is left of two ranges once their comparison is known.
fn compared(op: Op, holds: bool, a: Range, b: Range) -> Option<(Range, Range)> {
    let without = |range: Range, other: Range| match other.value() {
        Some(value) if range.value() == Some(value) => None,
        Some(value) if range.low == value => Some(Range::new(value + U256::ONE, range.high)),
        Some(value) if range.high == value => Some(Range::new(range.low, value - U256::ONE)),
        _ => Some(range),
    };
    match (op, holds) {
        (Op::Eq, true) => Some((b, a)),
        (Op::Eq, false) => Some((without(a, b)?, without(b, a)?)),
        (_, true) => Some((Range::up_to(b.high.checked_sub(U256::ONE)?), Range::new(a.low.checked_add(U256::ONE)?, U256::MAX))),
        (_, false) => Some((Range::new(b.low, U256::MAX), Range::up_to(a.high))),
    }
}
