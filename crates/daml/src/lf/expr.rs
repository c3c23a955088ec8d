//! Expressions. An update is a function that acts on the ledger once it is given a token.

use super::{Builtin, DataId, Name, SpanId, Type, ValueId};

#[derive(Clone, Debug)]
pub enum Expr {
    Variable(Name),
    Value(ValueId),
    Builtin(Builtin),
    Literal(Literal),
    At(SpanId, Box<Expr>),
    Apply(Box<Expr>, Vec<Expr>),
    Lambda(Vec<Name>, Box<Expr>),
    /// Each binding sees those before it.
    Let(Vec<(Name, Expr)>, Box<Expr>),
    Case(Box<Expr>, Vec<(Pattern, Expr)>),
    /// The operands are evaluated first.
    Operate(Box<Operation>, Vec<Expr>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    Unit,
    Bool(bool),
    Int(i64),
    /// With as many decimals as its scale.
    Numeric(Name),
    Text(Name),
    Time(i64),
    Date(i32),
    Nil,
    None,
    Enum(DataId, Name),
}

#[derive(Clone, Copy, Debug)]
pub enum Pattern {
    Any,
    Bool(bool),
    Nil,
    Cons(Name, Name),
    None,
    Some(Name),
    /// Of a variant, or of an enum, which binds nothing.
    Constructor(DataId, Name, Name),
}

#[derive(Clone, Debug)]
pub enum Operation {
    Record(DataId),
    Project(DataId, Name),
    /// Takes the record and the new value.
    Replace(DataId, Name),
    Variant(DataId, Name),
    Struct(Vec<Name>),
    Member(Name),
    ReplaceMember(Name),
    /// Takes the elements and then the tail.
    Cons,
    Some,
    /// Exceptions and interface values are `Any`s too.
    ToAny(Type),
    FromAny(Type),
    TypeRep(Type),
    Throw,
    FromInterface(DataId),
    /// Takes the contract's id and the interface value.
    UnsafeFromInterface(DataId),
    /// To the interface that requires this one.
    Narrow(DataId),
    UnsafeNarrow(DataId),
    Method(DataId, Name),
    View(DataId),
    Signatories,
    Observers,
    TemplateOf,
    /// Both take the contract and the choice's argument.
    Controllers(DataId, Name),
    ChoiceObservers(DataId, Name),
    /// Acts at once, so it stands under a token: see [`Expr::update`].
    Perform(Action),
    /// What evaluation can't get past.
    Unsupported(&'static str),
}

/// The ids are of templates or interfaces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    Create(DataId),
    /// Takes the id, the argument, and for an interface perhaps a guard.
    Exercise(DataId, Name),
    ExerciseByKey(DataId, Name),
    Fetch(DataId),
    FetchByKey(DataId),
    LookupByKey(DataId),
    /// Takes the most to return, and the key.
    QueryByKey(DataId),
    GetTime,
    IsTimeBelow,
    /// Takes a function of `()` that gives the update, and a function of the exception that may give another.
    Try,
}

impl Expr {
    pub const UNIT: Expr = Expr::Literal(Literal::Unit);

    pub fn apply(self, arguments: impl IntoIterator<Item = Expr>) -> Expr {
        let arguments: Vec<Expr> = arguments.into_iter().collect();
        match self {
            function if arguments.is_empty() => function,
            Expr::Apply(function, mut earlier) => {
                earlier.extend(arguments);
                Expr::Apply(function, earlier)
            }
            function => Expr::Apply(function.into(), arguments),
        }
    }

    pub fn lambda(parameters: impl IntoIterator<Item = Name>, body: Expr) -> Expr {
        let parameters: Vec<Name> = parameters.into_iter().collect();
        if parameters.is_empty() { body } else { Expr::Lambda(parameters, body.into()) }
    }

    pub fn bind(bindings: Vec<(Name, Expr)>, body: Expr) -> Expr {
        if bindings.is_empty() { body } else { Expr::Let(bindings, body.into()) }
    }

    pub fn operate(operation: Operation, operands: impl IntoIterator<Item = Expr>) -> Expr {
        Expr::Operate(operation.into(), operands.into_iter().collect())
    }

    /// Evaluates the operands now, and `finish` on them once it has the token.
    fn deferred(mut operands: Vec<Expr>, finish: impl FnOnce(Vec<Expr>) -> Expr) -> Expr {
        let computed = Name::TEMPORARIES
            .into_iter()
            .zip(&mut operands)
            .filter(|(_, operand)| !matches!(operand, Expr::Variable(_) | Expr::Literal(_)));
        let bindings = computed.map(|(name, operand)| (name, std::mem::replace(operand, Expr::Variable(name)))).collect();
        Expr::bind(bindings, Expr::lambda([Name::TOKEN], finish(operands)))
    }

    pub fn update(action: Action, operands: Vec<Expr>) -> Expr {
        Expr::deferred(operands, |operands| Expr::operate(Operation::Perform(action), operands))
    }

    pub fn pure(value: Expr) -> Expr {
        Expr::deferred(vec![value], |mut operands| operands.remove(0))
    }

    /// An update that evaluates this one only when it runs.
    pub fn embedded(update: Expr) -> Expr {
        Expr::lambda([Name::TOKEN], update.apply([Expr::UNIT]))
    }

    /// Runs the updates in turn. Only the first is evaluated beforehand.
    pub fn block(mut steps: Vec<(Name, Expr)>, last: Expr) -> Expr {
        let Some((_, first)) = steps.first_mut() else { return last };
        Expr::deferred(vec![std::mem::replace(first, Expr::UNIT)], |mut first| {
            steps[0].1 = first.remove(0);
            Expr::bind(
                steps.into_iter().map(|(name, update)| (name, update.apply([Expr::UNIT]))).collect(),
                last.apply([Expr::UNIT]),
            )
        })
    }

    pub fn children(&self) -> Vec<&Expr> {
        match self {
            Expr::Variable(_) | Expr::Value(_) | Expr::Builtin(_) | Expr::Literal(_) => Vec::new(),
            Expr::At(_, body) | Expr::Lambda(_, body) => vec![body],
            Expr::Apply(function, arguments) => [&**function].into_iter().chain(arguments).collect(),
            Expr::Let(bindings, body) => bindings.iter().map(|(_, bound)| bound).chain([&**body]).collect(),
            Expr::Case(subject, arms) => [&**subject].into_iter().chain(arms.iter().map(|(_, body)| body)).collect(),
            Expr::Operate(_, operands) => operands.iter().collect(),
        }
    }
}
