//! Comparisons and conditions. Compilers' overflow checks are recognised here.

use crate::rewrite::Outcome;
use crate::{Op, Rewrite, Term, Terms, U256};

impl Terms {
    pub fn eq(&self, a: Term, b: Term) -> Term {
        self.make(Op::Eq, &[a, b])
    }

    pub fn ne(&self, a: Term, b: Term) -> Term {
        self.not(self.eq(a, b))
    }

    pub fn lt(&self, a: Term, b: Term) -> Term {
        self.make(Op::Lt, &[a, b])
    }

    pub fn le(&self, a: Term, b: Term) -> Term {
        self.not(self.lt(b, a))
    }

    /// Whether the word is zero.
    pub fn not(&self, term: Term) -> Term {
        if self.is_condition(term) { self.make(Op::Not, &[term]) } else { self.eq(term, Term::ZERO) }
    }

    /// Whether the word isn't zero.
    pub fn truth(&self, term: Term) -> Term {
        if self.is_condition(term) { term } else { self.ne(term, Term::ZERO) }
    }

    pub fn both(&self, a: Term, b: Term) -> Term {
        self.make(Op::Both, &[self.truth(a), self.truth(b)])
    }

    pub fn either(&self, a: Term, b: Term) -> Term {
        self.make(Op::Either, &[self.truth(a), self.truth(b)])
    }

    pub fn implies(&self, premise: Term, conclusion: Term) -> Term {
        self.either(self.not(premise), conclusion)
    }

    /// Stops drawing on `conditions` at the first that is false.
    pub fn all(&self, conditions: impl IntoIterator<Item = Term>) -> Term {
        let add = |sofar: Term, next: Term| Some(self.both(sofar, next)).filter(|&joined| joined != Term::FALSE);
        conditions.into_iter().try_fold(Term::TRUE, add).unwrap_or(Term::FALSE)
    }

    pub fn any(&self, conditions: impl IntoIterator<Item = Term>) -> Term {
        conditions.into_iter().fold(Term::FALSE, |sofar, next| self.either(sofar, next))
    }

    pub fn ite(&self, condition: Term, yes: Term, no: Term) -> Term {
        self.make(Op::Ite, &[self.truth(condition), yes, no])
    }

    pub(crate) fn rewrite_eq(&self, a: Term, b: Term) -> Outcome {
        if a == b {
            return Some((Rewrite::EqSelf, Term::TRUE));
        }
        if let Some(equal) = self.equal_hashes(a, b) {
            return Some(equal);
        }
        if let Some(equal) = self.equal_fields(a, b).or_else(|| self.equal_fields(b, a)) {
            return Some((Rewrite::EqFields, equal));
        }
        if self.split_offset(a).0 == self.split_offset(b).0 {
            return Some((Rewrite::EqSameBase, Term::FALSE));
        }
        let specific = self.equal_checked(a, b).or_else(|| self.equal_checked(b, a));
        specific.or_else(|| self.equal_constant(a, b, self.value(b)?))
    }

    /// `a * b / a == b` and `uint8(x) == x`.
    fn equal_checked(&self, check: Term, expected: Term) -> Outcome {
        if let op @ Op::Slice { low: 0, len } = self.op(check)
            && self.unary(op, check) == Some(expected)
        {
            return Some((Rewrite::EqOwnSlice, self.lt(expected, self.constant(U256::ONE << usize::from(len)))));
        }
        let (_, factor) = self.binary(Op::Div, check).filter(|&(product, factor)| product == self.mul(factor, expected))?;
        let intact = self.ite(self.not(factor), self.not(expected), self.not(self.mul_wraps(factor, expected)));
        Some((Rewrite::EqProductCheck, intact))
    }

    fn equal_constant(&self, term: Term, constant: Term, value: U256) -> Outcome {
        if self.is_condition(term) {
            return Some((Rewrite::EqCondition, if value.is_zero() { self.not(term) } else { term }));
        }
        let (base, offset) = self.split_offset(term);
        if !offset.is_zero() {
            return Some((Rewrite::EqShiftConstant, self.eq(base, self.constant(value.wrapping_sub(offset)))));
        }
        if let Some([condition, yes, no]) = self.as_ite(term)
            && [yes, no].iter().any(|&branch| self.value(branch).is_some() || !self.range(branch).contains(value))
        {
            return Some((Rewrite::EqOverIte, self.ite(condition, self.eq(yes, constant), self.eq(no, constant))));
        }
        if !value.is_zero() {
            return None;
        }
        if let Some((a, b)) = self.binary(Op::Sub, term).or_else(|| self.binary(Op::Xor, term)) {
            return Some((Rewrite::EqDifferenceZero, self.eq(a, b)));
        }
        self.binary(Op::Or, term).map(|(a, b)| (Rewrite::EqOrZero, self.both(self.not(a), self.not(b))))
    }

    pub(crate) fn rewrite_lt(&self, a: Term, b: Term) -> Outcome {
        if a == b {
            return Some((Rewrite::LtSelf, Term::FALSE));
        }
        if a == Term::ZERO {
            return Some((Rewrite::LtZero, self.truth(b)));
        }
        if b == Term::ONE {
            return Some((Rewrite::LtOne, self.not(a)));
        }
        if let Some(added) = self.partner(Op::Add, a, b) {
            return Some((Rewrite::LtCarry, self.add_wraps(b, added)));
        }
        if let Some(added) = self.partner(Op::Add, b, a) {
            return Some((Rewrite::LtNoCarry, self.both(added, self.not(self.add_wraps(a, added)))));
        }
        if let Some((_, taken)) = self.binary(Op::Sub, b).filter(|&(whole, _)| whole == a) {
            return Some((Rewrite::LtBorrow, self.lt(a, taken)));
        }
        let of_max = |op: Op| self.binary(op, a).filter(|&(max, _)| self.value(max) == Some(U256::MAX)).map(|(_, other)| other);
        if let Some(added) = of_max(Op::Sub).filter(|&added| added < b || self.value(b).is_some()) {
            return Some((Rewrite::LtRoomOrder, self.lt(self.complement(b), added)));
        }
        let factor = of_max(Op::Div)?;
        Some((Rewrite::LtProductCheck, self.ite(self.not(factor), self.truth(b), self.mul_wraps(factor, b))))
    }

    pub(crate) fn rewrite_connective(&self, op: Op, a: Term, b: Term) -> Outcome {
        let (unit, absorbing) = if op == Op::Both { (Term::TRUE, Term::FALSE) } else { (Term::FALSE, Term::TRUE) };
        if a == unit || b == unit {
            return Some((Rewrite::ConnectiveUnit, if a == unit { b } else { a }));
        }
        if a == b || self.partner(op, a, b).is_some() {
            return Some((Rewrite::ConnectiveSelf, a));
        }
        let opposite = self.unary(Op::Not, a) == Some(b) || self.unary(Op::Not, b) == Some(a);
        opposite.then_some((Rewrite::ConnectiveOpposite, absorbing))
    }

    pub(crate) fn rewrite_ite(&self, condition: Term, yes: Term, no: Term) -> Outcome {
        if let Some(value) = self.value(condition) {
            return Some((Rewrite::IteDecided, if value.is_zero() { no } else { yes }));
        }
        if yes == no {
            return Some((Rewrite::IteSame, yes));
        }
        if let Some(inner) = self.unary(Op::Not, condition) {
            return Some((Rewrite::IteNegated, self.ite(inner, no, yes)));
        }
        let connective = match (yes, no) {
            _ if !self.is_condition(yes) || !self.is_condition(no) => None,
            (Term::TRUE, _) => Some(self.either(condition, no)),
            (Term::FALSE, _) => Some(self.both(self.not(condition), no)),
            (_, Term::TRUE) => Some(self.implies(condition, yes)),
            (_, Term::FALSE) => Some(self.both(condition, yes)),
            _ => None,
        };
        if let Some(connective) = connective {
            return Some((Rewrite::IteConditions, connective));
        }
        let merged = match (self.as_ite(yes), self.as_ite(no)) {
            (Some([inner, deep, _]), _) if inner == condition => self.ite(condition, deep, no),
            (_, Some([inner, _, deep])) if inner == condition => self.ite(condition, yes, deep),
            (_, Some([inner, same, deep])) if same == yes => self.ite(self.either(condition, inner), yes, deep),
            _ => return None,
        };
        Some((Rewrite::IteNested, merged))
    }
}
