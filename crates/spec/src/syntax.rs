//! Expressions.

use crate::{Domain, Span};
use indenture_term::BigInt;

#[derive(Clone, Debug)]
pub struct Expr {
    pub span: Span,
    pub form: Form,
    /// The parser limits it, so that walking a tree can't exhaust the stack.
    pub(crate) height: usize,
}

/// Parentheses, conversions and `frame` leave no trace.
#[derive(Clone, Debug)]
pub enum Form {
    Truth(bool),
    /// Never negative.
    Number(BigInt),
    /// Digits, and how many of them follow the point.
    Decimal(BigInt, u32),
    Text(String),
    Init,
    Name(String),
    Variable(Variable),
    Member(Box<Expr>, String),
    Index(Box<Expr>, Box<Expr>),
    Call(Box<Expr>, Vec<Expr>),
    /// A function and its canonical types, as in `(address,uint256)`.
    Signature(Box<Expr>, String),
    Unary(Unary, Box<Expr>),
    Binary(Binary, Box<Expr>, Box<Expr>),
    Conditional(Box<[Expr; 3]>),
    Quantified(Quantifier, Vec<Variable>, Box<Expr>),
    Reachable(Box<Expr>),
    Attempt {
        call: Box<Expr>,
        expectation: Expectation,
        condition: Box<Expr>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable {
    pub name: String,
    /// The name, or the name and a number. In one formula no two binders share a key, and in one file a key has one type.
    pub key: String,
    pub domain: Domain,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantifier {
    Forall,
    Exists,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expectation {
    SucceedsIf,
    RevertsUnless,
    RevertsIf,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Not,
    Negate,
    Abs,
    Always,
    Once,
    Prev,
    Sum,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Implies,
    Iff,
    Since,
    Or,
    And,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    ShiftLeft,
    ShiftRight,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Min,
    Max,
}

/// How tightly a form binds, loosest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Level {
    Quantifier,
    Implication,
    Equivalence,
    Conditional,
    Since,
    Or,
    And,
    Equality,
    Order,
    Shift,
    Sum,
    Product,
    Power,
    Prefix,
    Postfix,
}

impl Unary {
    pub(crate) const FUNCTIONS: [Unary; 5] = [Unary::Abs, Unary::Always, Unary::Once, Unary::Prev, Unary::Sum];

    pub(crate) fn spelling(self) -> &'static str {
        match self {
            Unary::Not => "!",
            Unary::Negate => "-",
            Unary::Abs => "abs",
            Unary::Always => "always",
            Unary::Once => "once",
            Unary::Prev => "prev",
            Unary::Sum => "SUM",
        }
    }
}

impl Binary {
    pub(crate) const FUNCTIONS: [Binary; 3] = [Binary::Since, Binary::Min, Binary::Max];
    pub(crate) const INFIX: [Binary; 19] = {
        use Binary::*;
        [
            Implies, Iff, Since, Or, And, Equal, Unequal, Less, AtMost, Greater, AtLeast, ShiftLeft, ShiftRight, Add, Subtract,
            Multiply, Divide, Remainder, Power,
        ]
    };

    /// The spelling, the operator's own level, and the least levels of its left and right operands.
    pub(crate) fn notation(self) -> (&'static str, Level, [Level; 2]) {
        let leftward = |spelling, level, next| (spelling, level, [level, next]);
        let rightward = |spelling, level, next| (spelling, level, [next, level]);
        match self {
            Binary::Implies => rightward("==>", Level::Implication, Level::Equivalence),
            Binary::Iff => leftward("<==>", Level::Equivalence, Level::Conditional),
            Binary::Since => leftward("since", Level::Since, Level::Or),
            Binary::Or => leftward("||", Level::Or, Level::And),
            Binary::And => leftward("&&", Level::And, Level::Equality),
            Binary::Equal => leftward("==", Level::Equality, Level::Order),
            Binary::Unequal => leftward("!=", Level::Equality, Level::Order),
            Binary::Less => leftward("<", Level::Order, Level::Shift),
            Binary::AtMost => leftward("<=", Level::Order, Level::Shift),
            Binary::Greater => leftward(">", Level::Order, Level::Shift),
            Binary::AtLeast => leftward(">=", Level::Order, Level::Shift),
            Binary::ShiftLeft => leftward("<<", Level::Shift, Level::Sum),
            Binary::ShiftRight => leftward(">>", Level::Shift, Level::Sum),
            Binary::Add => leftward("+", Level::Sum, Level::Product),
            Binary::Subtract => leftward("-", Level::Sum, Level::Product),
            Binary::Multiply => leftward("*", Level::Product, Level::Power),
            Binary::Divide => leftward("/", Level::Product, Level::Power),
            Binary::Remainder => leftward("%", Level::Product, Level::Power),
            Binary::Power => rightward("**", Level::Power, Level::Prefix),
            Binary::Min => leftward("min", Level::Postfix, Level::Postfix),
            Binary::Max => leftward("max", Level::Postfix, Level::Postfix),
        }
    }

    pub(crate) fn spelling(self) -> &'static str {
        self.notation().0
    }
}

impl Quantifier {
    pub(crate) fn spelling(self) -> &'static str {
        if self == Quantifier::Forall { "forall" } else { "exists" }
    }
}

impl Expectation {
    pub(crate) const ALL: [Expectation; 3] = [Expectation::SucceedsIf, Expectation::RevertsUnless, Expectation::RevertsIf];

    pub(crate) fn spelling(self) -> &'static str {
        match self {
            Expectation::SucceedsIf => "must succeed if",
            Expectation::RevertsUnless => "reverts unless",
            Expectation::RevertsIf => "reverts if",
        }
    }
}

impl Form {
    pub(crate) fn children(&self) -> Vec<&Expr> {
        match self {
            Form::Truth(_)
            | Form::Number(_)
            | Form::Decimal(..)
            | Form::Text(_)
            | Form::Init
            | Form::Name(_)
            | Form::Variable(_) => Vec::new(),
            Form::Member(a, _) | Form::Signature(a, _) | Form::Unary(_, a) | Form::Quantified(_, _, a) | Form::Reachable(a) => {
                vec![a]
            }
            Form::Index(a, b) | Form::Binary(_, a, b) | Form::Attempt { call: a, condition: b, .. } => vec![a, b],
            Form::Call(callee, arguments) => std::iter::once(&**callee).chain(arguments).collect(),
            Form::Conditional(parts) => parts.iter().collect(),
        }
    }
}

impl Expr {
    /// The expression and all within it, each before its own parts, from left to right.
    pub fn parts(&self) -> impl Iterator<Item = &Expr> {
        let mut pending = vec![self];
        std::iter::from_fn(move || pending.pop().inspect(|next| pending.extend(next.form.children().into_iter().rev())))
    }

    /// Whether its value comes straight from the platform. Nothing else can be a thing.
    pub(crate) fn is_path(&self) -> bool {
        match &self.form {
            Form::Name(_) | Form::Member(..) | Form::Index(..) | Form::Call(..) | Form::Signature(..) => true,
            Form::Unary(Unary::Prev, inner) => inner.is_path(),
            _ => false,
        }
    }
}
