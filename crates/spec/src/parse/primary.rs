//! Literals, names and the built-in functions.

use super::lexer::{Class, Token};
use super::{Parser, literal};
use crate::error::Result;
use crate::{Binary, Expr, Form, Type, Unary};
use indenture_term::BigInt;

/// Like the conversions to value types, these stand for their argument.
const TRANSPARENT: [&str; 4] = ["payable", "string", "bytes", "frame"];

impl Parser<'_> {
    pub(super) fn primary(&mut self) -> Result<Expr> {
        let token = self.peek();
        if self.eat("(") {
            let inner = self.expression()?;
            self.require(")")?;
            return Ok(inner);
        }
        if !matches!(token.class, Class::Number | Class::Text | Class::Word) {
            return Err(self.expected("an expression"));
        }
        self.advance();
        let form = match (token.class, token.text) {
            (Class::Number, digits) => {
                let unit = literal::unit(self.peek().text).inspect(|_| self.next += 1).unwrap_or(1);
                literal::number(digits, unit).map_err(|message| token.span.error(message))?
            }
            (Class::Text, quoted) => Form::Text(literal::text(quoted).map_err(|message| token.span.error(message))?),
            (_, name) if self.is_at("(") => self.built_in(token)?.unwrap_or_else(|| self.named(name)),
            (_, name) => self.named(name),
        };
        self.node(token.span, form)
    }

    fn named(&self, name: &str) -> Form {
        match (self.scope.find(name), name) {
            (_, "true" | "false") => Form::Truth(name == "true"),
            (_, "INIT") => Form::Init,
            (Some(variable), _) => Form::Variable(variable.clone()),
            (None, _) => Form::Name(name.to_owned()),
        }
    }

    fn built_in(&mut self, name: Token) -> Result<Option<Form>> {
        Ok(Some(if let Some(op) = Unary::FUNCTIONS.into_iter().find(|op| op.spelling() == name.text) {
            let [operand] = self.exactly(name)?;
            Form::Unary(op, operand.into())
        } else if let Some(op) = Binary::FUNCTIONS.into_iter().find(|op| op.spelling() == name.text) {
            let [a, b] = self.exactly(name)?;
            Form::Binary(op, a.into(), b.into())
        } else if Type::named(name.text).is_some() || TRANSPARENT.contains(&name.text) {
            let [inner] = self.exactly(name)?;
            inner.form
        } else if name.text == "type" {
            self.type_limit(name)?
        } else if name.text == "reachable" {
            return Err(name.span.error("`reachable(...)` must be the whole formula of a property"));
        } else {
            return Ok(None);
        }))
    }

    fn exactly<const N: usize>(&mut self, name: Token) -> Result<[Expr; N]> {
        self.arguments()?.try_into().map_err(|given: Vec<Expr>| {
            let wanted = if N == 1 { "one argument" } else { "two arguments" };
            self.span_from(name.span).error(format!("`{}` takes {wanted}, not {}", name.text, given.len()))
        })
    }

    fn type_limit(&mut self, name: Token) -> Result<Form> {
        self.require("(")?;
        let (bits, signed) = match Type::named(self.peek().text) {
            Some(Type::Unsigned(bits)) => (bits, false),
            Some(Type::Signed(bits)) => (bits - 1, true),
            _ => return Err(self.expected("an integer type")),
        };
        self.advance();
        self.require(")")?;
        let count = BigInt::from(1) << bits;
        if self.eat(". max") {
            Ok(Form::Number(count - 1))
        } else if !self.eat(". min") {
            Err(self.expected("`.max` or `.min`"))
        } else if signed {
            Ok(Form::Unary(Unary::Negate, self.node(name.span, Form::Number(count))?.into()))
        } else {
            Ok(Form::Number(BigInt::ZERO))
        }
    }
}
