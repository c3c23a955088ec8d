//! Parses expressions and statements.

use super::lexer::Kind;
use super::parser::{LONGEST_ROW, Layout, Parser};
use super::{Body, Clause, Expr, ExprKind, Link, Place, Statement, Word};
use crate::diagnostic::{Result, refuse};

pub fn named(word: Word) -> Expr {
    word.place.holding(ExprKind::Name(word))
}

impl Parser<'_> {
    pub fn expression(&mut self) -> Result<Expr> {
        let expr = self.chain()?;
        let Some(of_type) = self.eat(":").then(|| self.of_type()).transpose()? else { return Ok(expr) };
        Ok(self.node(expr.place, ExprKind::Typed(expr, of_type)))
    }

    /// It leaves an operator that a closing bracket follows.
    pub fn chain(&mut self) -> Result<Expr> {
        let (start, mut links) = (self.start(), Vec::new());
        while links.len() < 2 * LONGEST_ROW {
            links.extend(self.eat("-").then(|| Link::Minus(self.previous())));
            let operand = self.application()?;
            match self.attempt(|parser| parser.operator().ok()?.filter(|_| !parser.is(")"))) {
                Some(operator) => links.extend([Link::Operand(operand), Link::Operator(operator)]),
                None if links.is_empty() => return Ok(operand),
                None => {
                    links.push(Link::Operand(operand));
                    return Ok(self.node(start, ExprKind::Chain(links)));
                }
            }
        }
        refuse(start, format!("this has over {LONGEST_ROW} operators in a row, which is the limit"))
    }

    fn starts_argument(&self) -> bool {
        let is_keyword =
            self.layout.lists_parties && matches!(self.next_text(), "controller" | "observer" | "authority" | "can" | "do");
        let starts = matches!(self.kind(), Kind::Lower | Kind::Upper | Kind::Number | Kind::Text)
            || matches!(self.next_text(), "(" | "[" | "@" | "_" | "do" | "\\" | "case" | "if" | "let" | "try");
        starts && !is_keyword
    }

    fn application(&mut self) -> Result<Expr> {
        let (head, mut arguments) = (self.argument()?, Vec::new());
        while self.starts_argument() {
            let start = self.start();
            arguments.push(match self.eat("@") {
                true => self.simple_type().map(|of_type| self.node(start, ExprKind::TypeArgument(of_type)))?,
                false => self.argument()?,
            });
        }
        Ok(if arguments.is_empty() { head } else { self.node(head.place, ExprKind::Apply(head, arguments)) })
    }

    /// With no space on either side of it, a dot is no operator.
    fn is_field(&self) -> bool {
        let field = self.ahead(1);
        self.is(".") && !self.peek().is_spaced && field.kind == Kind::Lower && !field.is_spaced && field.qualifier == 0
    }

    fn argument(&mut self) -> Result<Expr> {
        let (start, mut expr) = (self.start(), self.atom()?);
        for _ in 0..LONGEST_ROW {
            let kind = match () {
                () if self.is_field() && self.eat(".") => ExprKind::Field(expr, self.take_word()),
                () if self.is("{") || self.eat("with") => ExprKind::With(expr, self.fields(Self::expression, named)?),
                () => break,
            };
            expr = self.node(start, kind);
        }
        Ok(expr)
    }

    fn atom(&mut self) -> Result<Expr> {
        let start = self.start();
        let kind = match self.kind() {
            Kind::Lower | Kind::Upper => ExprKind::Name(self.take_word()),
            Kind::Number | Kind::Text => ExprKind::Constant(self.constant()?),
            _ if self.is_bracketed_operator() => ExprKind::Name(self.variable()?),
            _ if self.eat("(") => self.enclosed(")", Self::bracketed)?,
            _ if self.eat("[") => self.enclosed("]", Self::list)?,
            _ => self.nested(self.layout, Self::keyword_expression)?,
        };
        Ok(self.node(start, kind))
    }

    fn keyword_expression(&mut self) -> Result<ExprKind> {
        let after = |parser: &mut Self, keyword: &str| parser.expect(keyword).and_then(|()| parser.expression());
        Ok(match () {
            () if self.eat("do") => {
                // Its statements may be aligned with the enclosing block's.
                self.layout.first = if self.ahead(0).column == self.layout.indent { self.at } else { self.layout.first };
                ExprKind::Do(self.block(Self::statement)?)
            }
            () if self.eat("\\") => ExprKind::Lambda(match self.eat("case") {
                true => self.alternatives()?,
                false => vec![Clause::new(self.simple_patterns()?, after(self, "->")?)],
            }),
            () if self.eat("let") => ExprKind::Let(self.locals()?, after(self, "in")?),
            () if self.eat("if") => match self.is("|") {
                true => {
                    let layout = Layout { indent: self.peek().column - 1, ..self.layout };
                    ExprKind::Guards(Body { branches: self.nested(layout, |parser| parser.branches("->"))?, locals: Vec::new() })
                }
                false => ExprKind::If(self.expression()?, after(self, "then")?, after(self, "else")?),
            },
            () if self.eat("case") => ExprKind::Case(self.expression()?, self.expect("of").and_then(|()| self.alternatives())?),
            () if self.eat("try") => ExprKind::Try(self.expression()?, self.expect("catch").and_then(|()| self.alternatives())?),
            () => return self.expected("an expression"),
        })
    }

    fn alternatives(&mut self) -> Result<Vec<Clause>> {
        self.block(|parser| Ok(Clause { patterns: vec![parser.untyped_pattern()?], body: parser.body("->")? }))
    }

    fn branches(&mut self, sign: &str) -> Result<Vec<(Vec<Statement>, Expr)>> {
        let mut branches = Vec::new();
        while branches.is_empty() || self.is("|") {
            let guards = if self.eat("|") { self.separated(",", Self::statement)? } else { Vec::new() };
            self.expect(sign)?;
            let is_last = guards.is_empty();
            branches.push((guards, self.expression()?));
            if is_last || branches.len() == LONGEST_ROW {
                break;
            }
        }
        Ok(branches)
    }

    /// `sign` comes before each result.
    pub fn body(&mut self, sign: &str) -> Result<Body> {
        Ok(Body { branches: self.branches(sign)?, locals: if self.eat("where") { self.locals()? } else { Vec::new() } })
    }

    fn statement(&mut self) -> Result<Statement> {
        let start = self.start();
        if self.eat("let") {
            let locals = self.locals()?;
            let Some(body) = self.eat_aligned("in").then(|| self.expression()).transpose()? else {
                return Ok(Statement::Let(locals));
            };
            return Ok(Statement::Plain(self.node(start, ExprKind::Let(locals, body))));
        }
        match self.attempt(|parser| parser.pattern().ok().filter(|_| parser.eat("<-"))) {
            Some(pattern) => Ok(Statement::Bind(pattern, self.expression()?)),
            None => self.expression().map(Statement::Plain),
        }
    }

    fn bracketed(&mut self) -> Result<ExprKind> {
        let mut path = Vec::new();
        while self.is_field() && self.eat(".") {
            path.push(self.take_word());
        }
        if !path.is_empty() {
            return Ok(ExprKind::Selector(path));
        }
        if let Some(operator) = if self.is("-") { None } else { self.operator()? } {
            return Ok(ExprKind::Section(named(operator), self.expression()?));
        }
        let parts =
            self.separated(",", |parser| (!parser.is(",") && !parser.is(")")).then(|| parser.expression()).transpose())?;
        Ok(match (&parts[..], self.operator()?) {
            ([None], None) => ExprKind::Tuple(Vec::new()),
            ([Some(left)], Some(operator)) => ExprKind::Apply(named(operator), vec![left.clone()]),
            (_, Some(Word { place, .. })) => return missing_operand(place),
            ([Some(only)], None) => ExprKind::Chain(vec![Link::Operand(only.clone())]),
            _ => ExprKind::Tuple(parts),
        })
    }

    fn list(&mut self) -> Result<ExprKind> {
        let mut items = if self.is("]") { Vec::new() } else { self.separated(",", Self::expression)? };
        Ok(match items.len() {
            1 if self.eat("|") => ExprKind::Comprehension(items.remove(0), self.separated(",", Self::statement)?),
            1 | 2 if self.eat("..") => {
                ExprKind::Range(items.remove(0), items.pop(), (!self.is("]")).then(|| self.expression()).transpose()?)
            }
            _ => ExprKind::List(items),
        })
    }
}

fn missing_operand<T>(place: Place) -> Result<T> {
    refuse(place, "this operator lacks an operand")
}
