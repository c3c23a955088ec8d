//! The names of the rewrite rules, so that a test can have a solver check every one.

use crate::{Node, Op, Term, Terms};

macro_rules! rules {
    ($($name:ident),* $(,)?) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Rewrite { $($name),* }

        impl Rewrite {
            pub const ALL: &[Rewrite] = &[$(Rewrite::$name),*];
        }
    };
}

rules! {
    RangeIsOneValue, OverChoice,
    AddZero, AddConstants, AddUndoesSub, SubConstant, SubSameBase, SubUndoesAdd, SubTwice, MonusNeverStops,
    MulOne, MulCondition, MulPowerOfTwo, DivPowerOfTwo, DivUndoesMul, DivSelf, RemPowerOfTwo, RemSmall, ExpSmall, ExpPowerOfTwo,
    BitwiseSelf, BitwiseConditions, BitwiseOverIte, AndMask, DisjointFields, XorAllOnes, XorTwice, AndAbsorbsOr,
    SliceWhole, SliceShorter, SliceOfSlice, SliceOfJoin, SliceOverIte, JoinNothing,
    EqSelf, EqCondition, EqSameBase, EqShiftConstant, EqDifferenceZero, EqOrZero, EqFields, EqOwnSlice, EqOverIte, EqProductCheck,
    EqHashes, EqKnownHash,
    LtSelf, LtZero, LtOne, LtCarry, LtNoCarry, LtBorrow, LtRoomOrder, LtProductCheck, MulWrapsConstant,
    NotTwice, ConnectiveUnit, ConnectiveSelf, ConnectiveOpposite,
    IteDecided, IteSame, IteNegated, IteConditions, IteNested,
}

/// One use of a rule: `before`, built as it stands, should equal `after`.
#[derive(Clone, Debug)]
pub struct Rewritten {
    pub rule: Rewrite,
    pub before: Node,
    pub after: Term,
}

pub(crate) type Outcome = Option<(Rewrite, Term)>;

impl Terms {
    /// Commutative operators arrive with a constant, if they have one, on the right.
    pub(crate) fn rewrite(&self, op: Op, args: &[Term]) -> Outcome {
        let specific = match (op, args) {
            (Op::Add, &[a, b]) => self.rewrite_add(a, b),
            (Op::Sub, &[a, b]) => self.rewrite_sub(a, b),
            (Op::Monus, &[a, b]) => self.rewrite_monus(a, b),
            (Op::Mul, &[a, b]) => self.rewrite_mul(a, b),
            (Op::Div, &[a, b]) => self.rewrite_div(a, b),
            (Op::Rem, &[a, b]) => self.rewrite_rem(a, b),
            (Op::Exp, &[a, b]) => self.rewrite_exp(a, b),
            (Op::And | Op::Or | Op::Xor, &[a, b]) => self.rewrite_bitwise(op, a, b),
            (Op::Slice { low, len }, &[a]) => self.rewrite_slice(a, low.into(), len.into()),
            (Op::Join { .. }, &[Term::ZERO, low]) => Some((Rewrite::JoinNothing, low)),
            (Op::Eq, &[a, b]) => self.rewrite_eq(a, b),
            (Op::Lt, &[a, b]) => self.rewrite_lt(a, b),
            (Op::MulWraps, &[a, b]) => self.rewrite_mul_wraps(a, b),
            (Op::Not, &[a]) => self.unary(Op::Not, a).map(|inner| (Rewrite::NotTwice, inner)),
            (Op::Both | Op::Either, &[a, b]) => self.rewrite_connective(op, a, b),
            (Op::Ite, &[condition, yes, no]) => self.rewrite_ite(condition, yes, no),
            _ => None,
        };
        specific.or_else(|| self.over_choice(op, args))
    }

    /// Pushes an operator into a choice among constants, where that folds it or keeps it linear.
    fn over_choice(&self, op: Op, args: &[Term]) -> Outcome {
        let &[a, b] = args else { return None };
        let folds = matches!(op, Op::Eq | Op::Lt | Op::Add | Op::Sub | Op::Or | Op::Xor);
        let nonlinear = matches!(op, Op::Mul | Op::Div | Op::Rem | Op::Exp | Op::MulWraps | Op::And);
        let lifts = |choice: Term, other: Term| self.is_choice(choice) && (nonlinear || folds && self.value(other).is_some());
        let lifted = if lifts(b, a) {
            let [condition, yes, no] = self.as_ite(b)?;
            self.ite(condition, self.make(op, &[a, yes]), self.make(op, &[a, no]))
        } else if lifts(a, b) {
            let [condition, yes, no] = self.as_ite(a)?;
            self.ite(condition, self.make(op, &[yes, b]), self.make(op, &[no, b]))
        } else {
            return None;
        };
        Some((Rewrite::OverChoice, lifted))
    }
}
