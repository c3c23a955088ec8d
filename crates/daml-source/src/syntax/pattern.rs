//! Parses patterns.

use super::lexer::Kind;
use super::parser::{LONGEST_ROW, Parser};
use super::{ExprKind, Link, Pattern, PatternKind, Word};
use crate::diagnostic::Result;

impl Parser<'_> {
    pub fn pattern(&mut self) -> Result<Pattern> {
        let pattern = self.untyped_pattern()?;
        let Some(of_type) = self.eat(":").then(|| self.of_type()).transpose()? else { return Ok(pattern) };
        Ok(self.node(pattern.place, PatternKind::Typed(pattern, of_type)))
    }

    /// A constructor in backquotes groups to the left. One that is a symbol groups to the right and more loosely, as `::` does.
    pub fn untyped_pattern(&mut self) -> Result<Pattern> {
        let mut left = self.applied_pattern()?;
        for _ in 0..LONGEST_ROW {
            let Some(constructor) = (if self.is("`") && self.ahead(1).kind == Kind::Upper { self.operator()? } else { None })
            else {
                break;
            };
            let (start, operands) = (left.place, vec![left, self.applied_pattern()?]);
            left = self.node(start, PatternKind::Constructor(constructor, operands));
        }
        if self.kind() != Kind::Operator || !self.next_text().starts_with(':') {
            return Ok(left);
        }
        let constructor = self.take_word();
        let right = self.nested(self.layout, Self::untyped_pattern)?;
        Ok(self.node(left.place, PatternKind::Constructor(constructor, vec![left, right])))
    }

    fn applied_pattern(&mut self) -> Result<Pattern> {
        let start = self.start();
        if self.ahead(1).kind == Kind::Number && self.eat("-") {
            let number = self.constant().map(|number| self.node(start, ExprKind::Constant(number)))?;
            return Ok(self.node(
                start,
                PatternKind::Equal(self.node(start, ExprKind::Chain(vec![Link::Minus(start), Link::Operand(number)]))),
            ));
        }
        if self.kind() != Kind::Upper || matches!(self.text_ahead(1), "{" | "with") {
            return self.simple_pattern();
        }
        let (constructor, arguments) = (self.take_word(), self.simple_patterns()?);
        Ok(self.node(start, PatternKind::Constructor(constructor, arguments)))
    }

    /// Daml is strict anyway, so the signs for strict and lazy patterns mean nothing.
    pub fn is_bang(&self) -> bool {
        (self.is("!") || self.is("~")) && self.peek().is_spaced && !self.ahead(1).is_spaced || self.is("~")
    }

    pub fn simple_patterns(&mut self) -> Result<Vec<Pattern>> {
        let mut patterns = Vec::new();
        loop {
            if !(self.is_bang()
                || matches!(self.kind(), Kind::Lower | Kind::Upper | Kind::Number | Kind::Text)
                || matches!(self.next_text(), "(" | "[" | "_"))
            {
                return Ok(patterns);
            }
            patterns.push(self.simple_pattern()?);
        }
    }

    fn simple_pattern(&mut self) -> Result<Pattern> {
        _ = self.eat("!") || self.eat("~");
        let start = self.start();
        let kind = match self.kind() {
            _ if self.kind() == Kind::Lower || self.is_bracketed_operator() => {
                let name = self.variable()?;
                PatternKind::Variable(name, self.eat("@").then(|| self.nested(self.layout, Self::simple_pattern)).transpose()?)
            }
            Kind::Upper => {
                let (constructor, pun) = (self.take_word(), |word: Word| word.place.holding(PatternKind::Variable(word, None)));
                match self.is("{") || self.eat("with") {
                    true => PatternKind::Record(constructor, self.fields(Self::viewed_pattern, pun)?),
                    false => PatternKind::Constructor(constructor, Vec::new()),
                }
            }
            Kind::Number | Kind::Text => PatternKind::Equal(start.holding(ExprKind::Constant(self.constant()?))),
            _ if self.eat("_") => PatternKind::Any,
            _ if self.eat("[") => PatternKind::List(self.listed("]", Self::viewed_pattern)?),
            _ if self.eat("(") => match self.listed(")", Self::viewed_pattern)? {
                mut only if only.len() == 1 => return Ok(only.remove(0)),
                parts => PatternKind::Tuple(parts),
            },
            _ => return self.expected("a pattern"),
        };
        Ok(self.node(start, kind))
    }

    /// Whether an arrow follows that is no lambda's, alternative's or type's, before the brackets around it close.
    fn has_view(&self) -> bool {
        let mut depth = 0;
        for token in self.tokens[self.at..].iter().filter(|token| token.kind == Kind::Reserved) {
            match (self.text_of(*token), depth) {
                ("->", 0) => {
                    return self.tokens[..self.at].last().is_some_and(|opening| self.text_of(*opening) != "=")
                        || self.layout.indent == 0;
                }
                ("(" | "[" | "{", _) => depth += 1,
                (")" | "]" | "}" | "," | ":" | "\\" | "case" | "if" | "=" | "<-" | "|" | "with", 0) | ("do", _) => break,
                (")" | "]" | "}", _) => depth -= 1,
                _ => {}
            }
        }
        false
    }

    fn viewed_pattern(&mut self) -> Result<Pattern> {
        if !self.has_view() {
            return self.pattern();
        }
        let view = self.expression()?;
        self.expect("->")?;
        let inner = self.nested(self.layout, Self::viewed_pattern)?;
        Ok(self.node(view.place, PatternKind::View(view, inner)))
    }
}
