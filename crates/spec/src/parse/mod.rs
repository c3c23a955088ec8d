//! Text into a [`Spec`]. This file has the cursor over tokens that the others share.

mod expression;
mod items;
mod lexer;
mod literal;
mod primary;
mod scope;
mod signature;

use crate::error::Result;
use crate::{Expr, Form, Span, Spec, SpecError};
use indenture_term::recurse;
use lexer::{Class, Token};
use scope::Scope;

const MOST_BYTES: usize = 1 << 20;
const DEEPEST: usize = 256;
/// A message quotes no more characters of a token than this.
const LONGEST_QUOTE: usize = 40;

pub fn parse(text: &str) -> std::result::Result<Spec, SpecError> {
    if text.len() > MOST_BYTES {
        return Err(Span::default().error(format!("this specification is too large: the limit is {MOST_BYTES} bytes")));
    }
    Parser { text, tokens: lexer::tokens(text)?, next: 0, depth: 0, scope: Scope::default() }.spec()
}

struct Parser<'a> {
    text: &'a str,
    tokens: Vec<Token<'a>>,
    next: usize,
    depth: usize,
    scope: Scope,
}

impl<'a> Parser<'a> {
    fn ahead(&self, by: usize) -> Token<'a> {
        let end = self.tokens.last().map_or(0, |last| last.span.end);
        self.tokens.get(self.next + by).copied().unwrap_or(Token { class: Class::End, text: "", span: Span { start: end, end } })
    }

    fn peek(&self) -> Token<'a> {
        self.ahead(0)
    }

    fn advance(&mut self) -> Token<'a> {
        let token = self.peek();
        self.next += 1;
        token
    }

    fn is_at(&self, text: &str) -> bool {
        self.peek().text == text
    }

    /// Takes the tokens, which spaces set apart in `phrase`, if they all come next.
    fn eat(&mut self, phrase: &str) -> bool {
        let found = phrase.split(' ').enumerate().all(|(by, text)| self.ahead(by).text == text);
        self.next += if found { phrase.split(' ').count() } else { 0 };
        found
    }

    fn require(&mut self, text: &str) -> Result<()> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    fn word(&mut self, what: &str) -> Result<Token<'a>> {
        if self.peek().class == Class::Word { Ok(self.advance()) } else { Err(self.expected(what)) }
    }

    fn expected(&self, what: &str) -> SpecError {
        let token = self.peek();
        let advice = match token.text {
            "=" => "; equality is `==`, and implication is `==>`",
            "&" | "|" | "^" | "~" => "; there are no bitwise operators, and the logical ones are `&&`, `||` and `!`",
            "must" | "reverts" => {
                "; a whole property can be `CALL must succeed if COND`, `CALL reverts unless COND` or `CALL reverts if COND`"
            }
            _ => "",
        };
        let quoted: String =
            token.text.chars().take(LONGEST_QUOTE).map(|shown| if shown.is_control() { '?' } else { shown }).collect();
        let found = if token.class == Class::End { "the end of the file".into() } else { format!("`{quoted}`") };
        token.span.error(format!("expected {what}, found {found}{advice}"))
    }

    /// From `start` to the last token taken.
    fn span_from(&self, start: Span) -> Span {
        self.next.checked_sub(1).and_then(|last| self.tokens.get(last)).map_or(start, |last| start.to(last.span))
    }

    fn node(&self, start: Span, form: Form) -> Result<Expr> {
        let (span, height) = (self.span_from(start), 1 + form.children().iter().map(|child| child.height).max().unwrap_or(0));
        if height > DEEPEST { Err(too_deep(span)) } else { Ok(Expr { span, form, height }) }
    }

    fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth >= DEEPEST {
            return Err(too_deep(self.peek().span));
        }
        self.depth += 1;
        let parsed = recurse(|| inner(self));
        self.depth -= 1;
        parsed
    }

    /// One or more, with commas between.
    fn separated<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }
}

fn too_deep(span: Span) -> SpecError {
    span.error(format!(
        "this expression is nested too deeply: the limit is {DEEPEST} levels, and each operator of a chain is one"
    ))
}
