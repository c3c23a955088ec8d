//! Parses types.

use super::lexer::Kind;
use super::parser::Parser;
use super::{Constant, Type, TypeKind, Word};
use crate::diagnostic::{Result, refuse, unsupported};
use indenture_daml::lf::Name;

/// They follow a type in a template, and are never its variables.
const KEYWORDS: [&str; 7] = ["controller", "observer", "authority", "maintainer", "requires", "for", "forall"];

impl Parser<'_> {
    pub fn of_type(&mut self) -> Result<Type> {
        self.nested(self.layout, |parser| {
            let start = parser.start();
            let kind = if parser.eat("forall") {
                let variables = parser.parameters()?;
                parser.expect(".")?;
                TypeKind::Forall(variables, parser.of_type()?)
            } else {
                let left = parser.applied_type()?;
                match parser.next_text() {
                    "->" if parser.eat("->") => TypeKind::Apply(start.holding(TypeKind::Arrow), vec![left, parser.of_type()?]),
                    "=>" if parser.eat("=>") => TypeKind::Context(left, parser.of_type()?),
                    "~" | "`" => return unsupported(parser.start(), "operators on types"),
                    _ => return Ok(left),
                }
            };
            Ok(parser.node(start, kind))
        })
    }

    /// Kinds are passed over.
    pub fn parameters(&mut self) -> Result<Vec<Name>> {
        let mut names = Vec::new();
        loop {
            names.push(match self.kind() {
                Kind::Lower => self.take_word().name,
                _ if self.eat("(") => self.enclosed(")", |parser| {
                    let name = parser.word(Kind::Lower, "a type variable")?.name;
                    parser.expect(":")?;
                    parser.of_type().map(|_| name)
                })?,
                _ => return Ok(names),
            });
        }
    }

    pub fn starts_type(&self) -> bool {
        match self.kind() {
            Kind::Lower => !KEYWORDS.contains(&self.next_text()),
            Kind::Upper | Kind::Number | Kind::Text => true,
            _ => matches!(self.next_text(), "(" | "[" | "_" | "!" | "*"),
        }
    }

    pub fn applied_type(&mut self) -> Result<Type> {
        let (head, mut arguments) = (self.simple_type()?, Vec::new());
        while self.starts_type() {
            arguments.push(self.simple_type()?);
        }
        Ok(if arguments.is_empty() { head } else { self.node(head.place, TypeKind::Apply(head, arguments)) })
    }

    pub fn simple_type(&mut self) -> Result<Type> {
        self.eat("!");
        let start = self.start();
        let kind = match self.kind() {
            Kind::Lower => TypeKind::Variable(self.take_word().name),
            Kind::Upper => TypeKind::Name(self.take_word()),
            Kind::Number | Kind::Text => match self.constant()? {
                Constant::Int(number) => TypeKind::Nat(number),
                Constant::Text(text) => TypeKind::Symbol(text),
                Constant::Decimal(_) => return refuse(start, "a number in a type must be whole"),
            },
            _ if self.eat("_") || self.eat("*") => TypeKind::Any,
            _ if self.eat("[") => TypeKind::Apply(
                start.holding(TypeKind::List),
                self.enclosed(
                    "]",
                    |parser| {
                        if parser.is("]") { Ok(Vec::new()) } else { parser.of_type().map(|item| vec![item]) }
                    },
                )?,
            ),
            _ if self.eat("(") => return self.enclosed(")", Self::bracketed_type),
            _ => return self.expected("a type"),
        };
        Ok(self.node(start, kind))
    }

    fn bracketed_type(&mut self) -> Result<Type> {
        let (start, commas) = (self.previous(), std::iter::from_fn(|| self.eat(",").then_some(())).count());
        let kind = match self.next_text() {
            ")" => TypeKind::Tuple(if commas == 0 { 0 } else { commas + 1 }),
            "->" if self.eat("->") => TypeKind::Arrow,
            _ => {
                let mut parts = self.separated(",", Self::of_type)?;
                if self.eat(":") {
                    self.of_type()?;
                }
                if parts.len() == 1 {
                    return Ok(parts.remove(0));
                }
                TypeKind::Apply(start.holding(TypeKind::Tuple(parts.len())), parts)
            }
        };
        Ok(start.to(self.start()).holding(kind))
    }

    /// After `with`, or at a brace.
    pub fn typed_fields(&mut self) -> Result<Vec<(Word, Type)>> {
        let starts = |parser: &Self| parser.kind() == Kind::Lower && matches!(parser.text_ahead(1), ":" | ",");
        let groups = self.block_of(&[";", ","], starts, |parser| {
            let names = parser.separated(",", |parser| parser.word(Kind::Lower, "a field"))?;
            parser.expect(":")?;
            let of_type = parser.of_type()?;
            Ok(names.into_iter().map(move |name| (name, of_type.clone())))
        })?;
        Ok(groups.into_iter().flatten().collect())
    }
}
