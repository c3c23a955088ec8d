//! The syntax tree. Its nodes are shared, so the checker can rearrange them cheaply.

use indenture_daml::lf::Name;
use std::rc::Rc;

/// In bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place {
    pub start: u32,
    pub end: u32,
}

impl Place {
    pub fn to(self, last: Place) -> Place {
        Place { start: self.start, end: last.end }
    }

    pub fn holding<T>(self, kind: T) -> Node<T> {
        Node { place: self, kind: kind.into() }
    }
}

#[derive(Clone, Debug)]
pub struct Node<T> {
    pub place: Place,
    pub kind: Rc<T>,
}

/// A name as it is written.
#[derive(Clone, Copy, Debug)]
pub struct Word {
    pub qualifier: Option<Name>,
    pub name: Name,
    pub place: Place,
}

pub type Expr = Node<ExprKind>;
pub type Pattern = Node<PatternKind>;
pub type Type = Node<TypeKind>;

#[derive(Clone, Debug)]
pub enum Constant {
    /// It has no sign, so the least `Int` is one more than the greatest.
    Int(i128),
    /// Digits with a point among them.
    Decimal(String),
    Text(Name),
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    /// A variable or a constructor.
    Name(Word),
    /// One of the library's, whatever is in scope. No source has it.
    Standard(&'static str),
    Constant(Constant),
    Apply(Expr, Vec<Expr>),
    /// `@T`, as an argument.
    TypeArgument(Type),
    /// Fixities aren't known until the imports are.
    Chain(Vec<Link<Expr>>),
    Lambda(Vec<Clause>),
    Let(Vec<Declaration>, Expr),
    If(Expr, Expr, Expr),
    Guards(Body),
    Case(Expr, Vec<Clause>),
    Do(Vec<Statement>),
    Try(Expr, Vec<Clause>),
    /// With gaps, it is a function. With no parts, it is `()`.
    Tuple(Vec<Option<Expr>>),
    List(Vec<Expr>),
    /// The first, the second and the last.
    Range(Expr, Option<Expr>, Option<Expr>),
    Comprehension(Expr, Vec<Statement>),
    /// The operator, and its right operand.
    Section(Expr, Expr),
    Field(Expr, Word),
    /// `(.a.b)`.
    Selector(Vec<Word>),
    /// After a constructor it builds a record, and otherwise it changes one.
    With(Expr, Fields<Expr>),
    Typed(Expr, Type),
}

#[derive(Clone, Debug)]
pub enum Link<T> {
    Operand(T),
    Operator(Word),
    Minus(Place),
}

#[derive(Clone, Debug)]
pub struct Fields<T> {
    /// Each with its path. A pun is written out.
    pub given: Vec<(Vec<Word>, T)>,
    pub has_wildcard: bool,
}

#[derive(Clone, Debug)]
pub enum Statement {
    Bind(Pattern, Expr),
    Let(Vec<Declaration>),
    Plain(Expr),
}

#[derive(Clone, Debug)]
pub struct Clause {
    pub patterns: Vec<Pattern>,
    pub body: Body,
}

#[derive(Clone, Debug)]
pub struct Body {
    /// Each with its guards.
    pub branches: Vec<(Vec<Statement>, Expr)>,
    pub locals: Vec<Declaration>,
}

impl Clause {
    pub fn new(patterns: Vec<Pattern>, result: Expr) -> Clause {
        Clause { patterns, body: Body { branches: vec![(Vec::new(), result)], locals: Vec::new() } }
    }
}

#[derive(Clone, Debug)]
pub enum PatternKind {
    Any,
    /// With what follows its `@`.
    Variable(Word, Option<Pattern>),
    /// A constant, or its negation.
    Equal(Expr),
    Constructor(Word, Vec<Pattern>),
    Record(Word, Fields<Pattern>),
    Tuple(Vec<Pattern>),
    List(Vec<Pattern>),
    View(Expr, Pattern),
    Typed(Pattern, Type),
}

#[derive(Clone, Debug)]
pub enum TypeKind {
    Variable(Name),
    Name(Word),
    Any,
    Nat(i128),
    Symbol(Name),
    /// The constructors that have no name. A tuple of none is `()`.
    Arrow,
    List,
    Tuple(usize),
    Apply(Type, Vec<Type>),
    Forall(Vec<Name>, Type),
    /// The constraints, and what they hold for.
    Context(Type, Type),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Left,
    Right,
    Neither,
}

#[derive(Clone, Copy, Debug)]
pub struct Fixity(pub Side, pub u8);

#[derive(Clone, Debug)]
pub enum Declaration {
    Signature(Vec<Word>, Type),
    Function(Word, Clause),
    Pattern(Pattern, Body),
    Fixity(Fixity, Vec<Word>),
    Data(Data),
    /// `pattern`, as another name for a constructor.
    Alias(Word, Word),
    Synonym(Word, Vec<Name>, Type),
    Class(Class),
    /// One with no body is derived.
    Instance(Type, Option<Vec<Declaration>>),
    Contract(Rc<Contract>),
}

#[derive(Clone, Debug)]
pub struct Data {
    pub name: Word,
    pub parameters: Vec<Name>,
    pub constructors: Vec<Variant>,
    pub deriving: Vec<Type>,
    pub is_newtype: bool,
}

#[derive(Clone, Debug)]
pub struct Variant {
    pub name: Word,
    /// If it is written as a record.
    pub fields: Option<Vec<(Word, Type)>>,
    pub argument: Option<Type>,
}

#[derive(Clone, Debug)]
pub struct Class {
    pub name: Word,
    pub parameters: Vec<Name>,
    pub context: Option<Type>,
    /// Which parameters determine which.
    pub dependencies: Vec<[Vec<Name>; 2]>,
    pub body: Vec<Declaration>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ContractKind {
    Template,
    Interface,
    Exception,
}

#[derive(Clone, Debug)]
pub struct Contract {
    pub kind: ContractKind,
    pub name: Word,
    pub fields: Vec<(Word, Type)>,
    pub requires: Vec<Type>,
    pub signatories: Vec<Expr>,
    pub observers: Vec<Expr>,
    pub ensure: Option<Expr>,
    pub key: Option<(Expr, Type)>,
    pub maintainers: Vec<Expr>,
    pub locals: Vec<Declaration>,
    pub choices: Vec<Choice>,
    /// The interface, the template, and the methods.
    pub instances: Vec<(Type, Type, Vec<Declaration>)>,
    pub view: Option<Type>,
    pub methods: Vec<(Word, Type)>,
    pub message: Option<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Consumption {
    Consuming,
    Before,
    After,
    Never,
}

#[derive(Clone, Debug)]
pub struct Choice {
    pub name: Word,
    pub consumption: Consumption,
    pub result: Type,
    pub fields: Vec<(Word, Type)>,
    pub controllers: Vec<Expr>,
    pub observers: Vec<Expr>,
    pub authorizers: Vec<Expr>,
    pub body: Expr,
}

/// In a list of imports or exports.
#[derive(Clone, Debug)]
pub enum Item {
    Value(Word),
    /// With the members that it names, or with all.
    Type(Word, Option<Vec<Name>>),
    Module(Word),
}

#[derive(Clone, Debug)]
pub struct Import {
    pub module: Word,
    /// The name of the package that it must come from.
    pub package: Option<Name>,
    pub alias: Name,
    pub is_qualified: bool,
    pub is_hiding: bool,
    pub items: Option<Vec<Item>>,
}

#[derive(Clone, Debug, Default)]
pub struct Module {
    pub name: Option<Word>,
    pub extensions: Vec<String>,
    pub exports: Option<Vec<Item>>,
    pub imports: Vec<Import>,
    pub declarations: Vec<Declaration>,
    pub comments: Vec<Place>,
}
