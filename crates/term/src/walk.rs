//! Visiting and rebuilding terms.

use crate::{Op, Term, Terms};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use std::cell::RefCell;

/// Runs `work` with room on the stack, since input decides how deep terms nest.
pub fn recurse<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(128 << 10, 4 << 20, work)
}

pub type Memo = RefCell<FxHashMap<Term, Term>>;

/// What to put in place of variables and uninterpreted functions. Both may substitute in turn.
pub trait Substitution {
    fn memo(&self) -> &Memo;

    fn variable(&self, _terms: &Terms, variable: Term) -> Term {
        variable
    }

    /// `args` are already substituted. `None` keeps the function.
    fn function(&self, _terms: &Terms, _function: u32, _args: &[Term]) -> Option<Term> {
        None
    }
}

/// Replaces the terms that it already holds.
impl Substitution for Memo {
    fn memo(&self) -> &Memo {
        self
    }
}

impl Terms {
    /// Branches that a condition rules out are never visited.
    pub fn substitute(&self, term: Term, by: &impl Substitution) -> Term {
        if self.op(term) == Op::Const {
            return term;
        }
        if let Some(&done) = by.memo().borrow().get(&term) {
            return done;
        }
        let result = recurse(|| self.rebuild(term, by));
        by.memo().borrow_mut().insert(term, result);
        result
    }

    fn rebuild(&self, term: Term, by: &impl Substitution) -> Term {
        let node = self.node(term);
        let first = node.args.first().map(|&arg| self.substitute(arg, by));
        match (node.op, first) {
            (Op::Var, _) => return by.variable(self, term),
            (Op::Ite, Some(Term::TRUE)) => return self.substitute(node.args[1], by),
            (Op::Ite, Some(Term::FALSE)) => return self.substitute(node.args[2], by),
            (Op::Both, Some(Term::FALSE)) => return Term::FALSE,
            (Op::Either, Some(Term::TRUE)) => return Term::TRUE,
            _ => {}
        }
        let args: SmallVec<[Term; 4]> = node.args.iter().map(|&arg| self.substitute(arg, by)).collect();
        if let Op::Apply { function, .. } = node.op
            && let Some(value) = by.function(self, function, &args)
        {
            return value;
        }
        if args == node.args { term } else { self.remake(node.op, &args) }
    }

    /// Like [`Terms::make`], for arguments that may have wider ranges than the operator relies on.
    pub fn remake(&self, op: Op, args: &[Term]) -> Term {
        match (op, args) {
            (Op::Join { at }, &[high, low]) => self.join(high, low, at.into()),
            (Op::Not, &[a]) => self.not(a),
            (Op::Both, &[a, b]) => self.both(a, b),
            (Op::Either, &[a, b]) => self.either(a, b),
            (Op::Ite, &[condition, yes, no]) => self.ite(condition, yes, no),
            (Op::Below { .. }, _) if let Some((left, right)) = self.compared(op, args) => self.below(&left, &right),
            _ => self.make(op, args),
        }
    }

    /// The roots and all that they are made of, arguments before their users.
    pub fn subterms(&self, roots: impl IntoIterator<Item = Term>) -> Vec<Term> {
        let mut found = self.reachable(roots, |_| true);
        found.sort_unstable();
        found
    }

    /// The roots and their parts, looking inside only those terms that `enter` accepts.
    pub fn reachable(&self, roots: impl IntoIterator<Item = Term>, mut enter: impl FnMut(Term) -> bool) -> Vec<Term> {
        // `enter` may walk too, so each walk borrows marks of its own.
        let mut marks = self.spare_marks.borrow_mut().pop().unwrap_or_default();
        let mut is_new = |term: &Term| {
            marks.resize(marks.len().max(term.index() + 1), false);
            !std::mem::replace(&mut marks[term.index()], true)
        };
        let mut found: Vec<Term> = roots.into_iter().filter(&mut is_new).collect();
        let mut next = 0;
        while let Some(&term) = found.get(next) {
            if enter(term) {
                self.read(term, |entry| found.extend(entry.node.args.iter().copied().filter(&mut is_new)));
            }
            next += 1;
        }
        found.iter().for_each(|term| marks[term.index()] = false);
        self.spare_marks.borrow_mut().push(marks);
        found
    }

    /// The conditions that hold, each alone, exactly when all of `conditions` do.
    pub fn conjuncts(&self, conditions: impl IntoIterator<Item = Term>) -> Vec<Term> {
        let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
        let mut pending: Vec<Term> = conditions.into_iter().map(|condition| self.truth(condition)).collect();
        pending.reverse();
        while let Some(condition) = pending.pop() {
            if condition == Term::TRUE || !seen.insert(condition) {
                continue;
            }
            let neither = || self.binary(Op::Either, self.unary(Op::Not, condition)?).map(|(a, b)| (self.not(a), self.not(b)));
            match self.binary(Op::Both, condition).or_else(neither) {
                Some((a, b)) => pending.extend([b, a]),
                None => found.push(condition),
            }
        }
        found
    }

    /// The term as an S-expression, cut off below `depth`, for logs.
    pub fn show(&self, term: Term, depth: usize) -> String {
        let node = self.node(term);
        match (self.value(term), node.op) {
            (Some(value), _) => format!("{value:#x}"),
            (_, op) if op == Op::Var || depth == 0 => format!("t{}", term.index()),
            (_, op) => {
                format!("({op:?}{})", node.args.iter().map(|&arg| format!(" {}", self.show(arg, depth - 1))).collect::<String>())
            }
        }
    }
}
