//! Types.

use super::{DataId, Name, Program};
use std::cmp::Ordering;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Type {
    pub head: Head,
    pub arguments: Arc<[Type]>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Head {
    Primitive(Primitive),
    /// A synonym too.
    Data(DataId),
    Nat(u8),
    /// The arguments are the types of these fields.
    Struct(Arc<[Name]>),
    Variable(Name),
    /// The one argument is the body.
    Forall(Arc<[Name]>),
}

/// In the order in which the language sorts them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Primitive {
    Unit,
    Bool,
    Int,
    Date,
    Time,
    Numeric,
    Party,
    Text,
    ContractId,
    Optional,
    List,
    Map,
    Any,
    AnyException,
    TypeRep,
    Arrow,
    Update,
    FailureCategory,
    TextMap,
    BigNumeric,
    RoundingMode,
    Scenario,
}

impl Type {
    pub fn new(head: Head, arguments: impl IntoIterator<Item = Type>) -> Self {
        let arguments: Vec<Type> = arguments.into_iter().collect();
        Self { head, arguments: if arguments.is_empty() { Arc::default() } else { arguments.into() } }
    }

    pub fn of(primitive: Primitive, arguments: impl IntoIterator<Item = Type>) -> Self {
        Self::new(Head::Primitive(primitive), arguments)
    }

    pub fn named(data: DataId) -> Self {
        Self::new(Head::Data(data), [])
    }

    pub fn applied(&self, more: impl IntoIterator<Item = Type>) -> Self {
        Self::new(self.head.clone(), self.arguments.iter().cloned().chain(more))
    }

    pub fn primitive(&self) -> Option<Primitive> {
        if let Head::Primitive(primitive) = self.head { Some(primitive) } else { None }
    }

    pub fn data(&self) -> Option<DataId> {
        if let Head::Data(data) = self.head { Some(data) } else { None }
    }

    /// `()` past the last, so that an ill-formed type can't cause a fault.
    pub fn argument(&self, index: usize) -> Type {
        self.arguments.get(index).cloned().unwrap_or_else(|| Type::of(Primitive::Unit, []))
    }

    /// Of a `Numeric`.
    pub fn scale(&self) -> u8 {
        if let Head::Nat(scale) = self.argument(0).head { scale } else { 0 }
    }

    /// The types of a map's keys and values.
    pub fn entry(&self) -> [Type; 2] {
        match self.primitive() {
            Some(Primitive::TextMap) => [Type::of(Primitive::Text, []), self.argument(0)],
            _ => [self.argument(0), self.argument(1)],
        }
    }

    /// For types with no `forall` inside.
    pub fn substituted(&self, variables: &[Name], by: &[Type]) -> Type {
        if variables.is_empty() {
            return self.clone();
        }
        let arguments = self.arguments.iter().map(|argument| argument.substituted(variables, by));
        match variables.iter().zip(by).find(|&(&variable, _)| self.head == Head::Variable(variable)) {
            Some((_, replacement)) => replacement.applied(arguments),
            None => Type::new(self.head.clone(), arguments),
        }
    }

    /// The language's order on closed types.
    pub fn compare(&self, other: &Type, program: &Program) -> Ordering {
        let key = |of: &Type| match &of.head {
            Head::Primitive(primitive) => (0, *primitive as u8, Vec::new()),
            Head::Data(data) => (1, 0, program.identifier(*data).split(':').map(str::to_owned).collect()),
            Head::Nat(number) => (2, *number, Vec::new()),
            Head::Struct(fields) => (3, 0, fields.iter().map(|&field| program[field].to_owned()).collect()),
            Head::Variable(_) | Head::Forall(_) => (4, 0, Vec::new()),
        };
        let applications = |of: &Type| if let Head::Struct(_) = of.head { 0 } else { of.arguments.len() };
        if self == other {
            return Ordering::Equal;
        }
        let mut arguments = self.arguments.iter().zip(other.arguments.iter()).map(|(a, b)| a.compare(b, program));
        (applications(self), key(self))
            .cmp(&(applications(other), key(other)))
            .then_with(|| arguments.find(|order| order.is_ne()).unwrap_or(Ordering::Equal))
    }

    /// As Daml writes it.
    pub fn show(&self, program: &Program) -> String {
        let all = || self.arguments.iter().map(|argument| argument.show(program)).collect::<Vec<_>>();
        let head = match &self.head {
            Head::Primitive(Primitive::Unit) => "()".into(),
            Head::Primitive(Primitive::Numeric) if self.scale() == 10 => return "Decimal".into(),
            Head::Primitive(Primitive::List) => return format!("[{}]", all().join("")),
            Head::Primitive(Primitive::Arrow) => return format!("({})", all().join(" -> ")),
            Head::Data(data) if program.qualified(*data).starts_with("DA.Types:Tuple") => {
                return format!("({})", all().join(", "));
            }
            Head::Primitive(primitive) => format!("{primitive:?}"),
            Head::Data(data) => program.short(*data).into(),
            Head::Nat(number) => number.to_string(),
            Head::Variable(name) => program[*name].into(),
            Head::Struct(_) => "struct".into(),
            Head::Forall(_) => "forall".into(),
        };
        let is_open = |text: &str| text.contains(' ') && !text.starts_with(['(', '[']);
        all()
            .into_iter()
            .fold(head, |text, next| if is_open(&next) { format!("{text} ({next})") } else { format!("{text} {next}") })
    }
}
