//! Operators and quantifiers.

use super::Parser;
use super::lexer::Class;
use crate::error::Result;
use crate::syntax::Level;
use crate::{Binary, Domain, Expr, Form, Quantifier, Type, Unary, Variable};

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Result<Expr> {
        self.operand(Level::Quantifier)
    }

    /// An expression whose operators bind at least as tightly as `least`.
    fn operand(&mut self, least: Level) -> Result<Expr> {
        self.nested(|parser| parser.chain(least))
    }

    fn chain(&mut self, least: Level) -> Result<Expr> {
        let start = self.peek().span;
        let mut left = self.prefixed()?;
        loop {
            let next = self.peek().text;
            let form = if let Some(op) = Binary::INFIX.into_iter().find(|op| op.spelling() == next && op.notation().1 >= least) {
                let (_, _, [_, right]) = op.notation();
                self.advance();
                Form::Binary(op, left.into(), self.operand(right)?.into())
            } else if least <= Level::Conditional && self.eat("?") {
                let yes = self.expression()?;
                self.require(":")?;
                Form::Conditional([left, yes, self.operand(Level::Conditional)?].into())
            } else {
                return Ok(left);
            };
            left = self.node(start, form)?;
        }
    }

    fn prefixed(&mut self) -> Result<Expr> {
        let start = self.peek().span;
        if let Some(quantifier) = self.quantifier_ahead() {
            return self.quantified(quantifier, Self::expression);
        }
        let Some(op) = [Unary::Not, Unary::Negate].into_iter().find(|op| self.eat(op.spelling())) else {
            return self.postfixed();
        };
        let operand = self.operand(Level::Prefix)?;
        self.node(start, Form::Unary(op, operand.into()))
    }

    fn postfixed(&mut self) -> Result<Expr> {
        let start = self.peek().span;
        let mut expr = self.primary()?;
        loop {
            let form = if self.eat(".") {
                Form::Member(expr.into(), self.word("a member's name")?.text.to_owned())
            } else if self.eat("[") {
                let key = self.expression()?;
                self.require("]")?;
                Form::Index(expr.into(), key.into())
            } else if !self.is_at("(") {
                return Ok(expr);
            } else if let Some(types) = self.signature() {
                Form::Signature(expr.into(), types)
            } else {
                Form::Call(expr.into(), self.arguments()?)
            };
            expr = self.node(start, form)?;
        }
    }

    pub(super) fn arguments(&mut self) -> Result<Vec<Expr>> {
        self.require("(")?;
        let arguments = if self.is_at(")") { Vec::new() } else { self.separated(Self::expression)? };
        self.require(")")?;
        Ok(arguments)
    }

    /// The two words stay free as the names of a contract's own members.
    pub(super) fn quantifier_ahead(&self) -> Option<Quantifier> {
        let binds = self.ahead(1).class == Class::Word && !["since", "is", "must", "reverts"].contains(&self.ahead(1).text);
        [Quantifier::Forall, Quantifier::Exists].into_iter().find(|quantifier| binds && self.is_at(quantifier.spelling()))
    }

    pub(super) fn quantified(&mut self, quantifier: Quantifier, body: fn(&mut Self) -> Result<Expr>) -> Result<Expr> {
        let start = self.advance().span;
        let variables = self.separated(Self::binder)?;
        self.require(".")?;
        let body = body(self)?;
        self.scope.unbind(variables.len());
        self.node(start, Form::Quantified(quantifier, variables, body.into()))
    }

    fn binder(&mut self) -> Result<Variable> {
        let name = self.word("a variable's name")?;
        if !self.eat(":") {
            return Err(self.expected("`:` and a type, as in `forall a: address.`"));
        }
        let text = self.peek().text;
        let domain =
            Type::named(text).map(Domain::Values).or(text.starts_with(char::is_uppercase).then(|| Domain::Named(text.into())));
        let domain = domain.ok_or_else(|| self.expected("`address`, `bool`, `uintN`, `intN`, `bytesN` or a Daml type"))?;
        self.advance();
        self.scope.bind(name.text, domain).map_err(|message| name.span.error(message))
    }
}
