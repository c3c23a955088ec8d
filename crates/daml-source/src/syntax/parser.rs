//! The cursor over the tokens, and the layout rule.

use super::lexer::{Kind, Token};
use super::{Constant, Fields, Node, Place, Word, literal};
use crate::diagnostic::{Result, refuse, refuse_with};
use indenture_daml::lf::Program;

/// Of brackets, blocks and lambdas within one another.
const DEEPEST: usize = 200;
/// Of statements, alternatives or operators in a row, each of which is checked inside the one before.
pub const LONGEST_ROW: usize = 2000;

/// What ends the present item.
#[derive(Clone, Copy, Default)]
pub struct Layout {
    /// A line that starts here or further left. It is 0 between braces.
    pub indent: u32,
    /// The item's first token, which doesn't end it.
    pub first: usize,
    /// In a choice's header, the next keyword does too.
    pub lists_parties: bool,
}

pub struct Parser<'p> {
    pub text: &'p str,
    pub program: &'p mut Program,
    pub tokens: Vec<Token>,
    pub at: usize,
    pub layout: Layout,
    pub depth: usize,
}

impl<'p> Parser<'p> {
    /// Whatever the layout.
    pub fn ahead(&self, count: usize) -> Token {
        self.tokens[(self.at + count).min(self.tokens.len() - 1)]
    }

    pub fn text_of(&self, token: Token) -> &'p str {
        if token.kind == Kind::End { "" } else { &self.text[token.place.start as usize..token.place.end as usize] }
    }

    pub fn text_ahead(&self, count: usize) -> &'p str {
        self.text_of(self.ahead(count))
    }

    pub fn peek(&self) -> Token {
        let token = self.ahead(0);
        let is_outside = token.starts_line && token.column <= self.layout.indent && self.at != self.layout.first;
        if is_outside { Token { kind: Kind::End, ..token } } else { token }
    }

    pub fn kind(&self) -> Kind {
        self.peek().kind
    }

    pub fn next_text(&self) -> &'p str {
        self.text_of(self.peek())
    }

    pub fn is(&self, text: &str) -> bool {
        self.next_text() == text
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let is_there = self.is(text);
        self.at += usize::from(is_there);
        is_there
    }

    /// It may start a line of the enclosing block, as `else` may.
    pub fn eat_aligned(&mut self, text: &str) -> bool {
        let length = if self.is(";") { 2 } else { 1 };
        let token = self.ahead(length - 1);
        let is_there = self.text_of(token) == text && (!token.starts_line || token.column >= self.layout.indent);
        self.at += if is_there { length } else { 0 };
        is_there
    }

    pub fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat_aligned(text) { Ok(()) } else { self.expected(&format!("`{text}`")) }
    }

    pub fn expected<T>(&self, what: &str) -> Result<T> {
        match (self.kind(), self.ahead(0).kind) {
            (_, Kind::End) => refuse(self.previous(), format!("expected {what} after this, found the end of the file")),
            (Kind::End, _) => refuse_with(
                self.previous(),
                format!("expected {what} after this"),
                "the next line isn't indented enough to go on",
            ),
            _ => refuse(self.peek().place, format!("expected {what}, found `{}`", self.next_text())),
        }
    }

    pub fn previous(&self) -> Place {
        self.tokens[self.at.saturating_sub(1)].place
    }

    pub fn start(&self) -> Place {
        self.ahead(0).place
    }

    pub fn node<T>(&self, start: Place, kind: T) -> Node<T> {
        start.to(self.previous()).holding(kind)
    }

    pub fn take_word(&mut self) -> Word {
        let token = self.ahead(0);
        let (qualifier, name) = self.text_of(token).split_at(token.qualifier as usize);
        self.at += 1;
        Word {
            qualifier: qualifier.strip_suffix('.').map(|module| self.program.name(module)),
            name: self.program.name(name),
            place: token.place,
        }
    }

    pub fn word(&mut self, kind: Kind, what: &str) -> Result<Word> {
        if self.kind() == kind { Ok(self.take_word()) } else { self.expected(what) }
    }

    pub fn is_bracketed_operator(&self) -> bool {
        self.is("(") && self.ahead(1).kind == Kind::Operator && self.text_ahead(2) == ")"
    }

    /// A variable, or an operator in brackets.
    pub fn variable(&mut self) -> Result<Word> {
        if !self.is_bracketed_operator() {
            return self.word(Kind::Lower, "a name");
        }
        self.at += 1;
        let word = self.take_word();
        self.at += 1;
        Ok(word)
    }

    /// A symbol, or a name in backquotes.
    pub fn operator(&mut self) -> Result<Option<Word>> {
        if !self.eat("`") {
            return Ok((self.kind() == Kind::Operator).then(|| self.take_word()));
        }
        let word = self.word(if self.kind() == Kind::Upper { Kind::Upper } else { Kind::Lower }, "a name")?;
        self.expect("`").map(|()| Some(word))
    }

    pub fn constant(&mut self) -> Result<Constant> {
        let (token, written) = (self.peek(), self.next_text());
        self.at += 1;
        if token.kind == Kind::Number {
            return literal::number(written).map_or_else(|| refuse(token.place, "this number is out of range"), Ok);
        }
        match literal::text(&written[1..written.len() - 1]) {
            Some(text) => Ok(Constant::Text(self.program.name(&text))),
            None => refuse(token.place, "this text has an escape that stands for no character"),
        }
    }

    pub fn nested<T>(&mut self, layout: Layout, inner: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth >= DEEPEST {
            return refuse(self.start(), format!("this nests over {DEEPEST} deep, which is the limit"));
        }
        let outer = std::mem::replace(&mut self.layout, layout);
        self.depth += 1;
        let result = indenture_term::recurse(|| inner(self));
        (self.layout, self.depth) = (outer, self.depth - 1);
        result
    }

    /// After the opening bracket.
    pub fn enclosed<T>(&mut self, closing: &str, inner: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let indent = if closing == "}" { 0 } else { self.layout.indent };
        self.nested(Layout { indent, lists_parties: false, ..self.layout }, |parser| {
            let result = inner(parser)?;
            parser.expect(closing).map(|()| result)
        })
    }

    pub fn separated<T>(&mut self, separator: &str, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(separator) {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// After the opening bracket.
    pub fn listed<T>(&mut self, closing: &str, item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.enclosed(closing, |parser| if parser.is(closing) { Ok(Vec::new()) } else { parser.separated(",", item) })
    }

    /// A token that can only go on with something closes the blocks that are open, wherever it stands.
    pub fn starts_item(&self) -> bool {
        match self.kind() {
            Kind::Reserved => {
                !["where", "then", "else", "of", "in", "catch", "deriving", "with", ")", "]", "}", ",", "|", "=", "`", ":", "->"]
                    .contains(&self.next_text())
            }
            Kind::Operator => self.is("-") || self.is_bang(),
            kind => kind != Kind::End,
        }
    }

    pub fn block<T>(&mut self, item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.block_of(&[";"], Self::starts_item, item)
    }

    /// Items between braces, or aligned with the first.
    pub fn block_of<T>(
        &mut self,
        separators: &[&str],
        starts: impl Fn(&Self) -> bool,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let (start, is_braced) = (self.start(), self.eat("{"));
        if !is_braced && self.kind() == Kind::End {
            return Ok(Vec::new());
        }
        let indent = if is_braced { 0 } else { self.peek().column };
        self.nested(Layout { indent, first: self.at, lists_parties: false }, |parser| {
            let mut items = Vec::new();
            let is_inside = |parser: &Self| !parser.ahead(0).starts_line || parser.ahead(0).column >= indent;
            loop {
                let (before, is_aligned) = (parser.at, parser.ahead(0).starts_line && parser.ahead(0).column == indent);
                while is_inside(parser) && separators.contains(&parser.text_ahead(0)) {
                    parser.at += 1;
                }
                parser.layout.first = parser.at;
                if !(items.is_empty() || is_aligned || parser.at > before) || !is_inside(parser) || !starts(parser) {
                    // A comma that no field follows is that of a list or a tuple around.
                    parser.at = if is_braced || separators.len() == 1 || !is_inside(parser) { parser.at } else { before };
                    return if is_braced { parser.expect("}").map(|()| items) } else { Ok(items) };
                }
                if items.len() == LONGEST_ROW {
                    return refuse(start, format!("this block has over {LONGEST_ROW} items, which is the limit"));
                }
                items.push(item(parser)?);
            }
        })
    }

    /// After `with`, or at a brace.
    pub fn fields<T>(&mut self, value: fn(&mut Self) -> Result<T>, pun: fn(Word) -> T) -> Result<Fields<T>> {
        let is_past_wildcard =
            |parser: &Self| [2, 1].map(|back| parser.text_of(parser.tokens[parser.at.saturating_sub(back)])) == ["..", ","];
        let starts = |parser: &Self| (parser.kind() == Kind::Lower || parser.is("..")) && !is_past_wildcard(parser);
        let items = self.block_of(&[";", ","], starts, |parser| {
            if parser.eat("..") {
                return Ok(None);
            }
            let path = parser.separated(".", |parser| parser.word(Kind::Lower, "a field"))?;
            let last = Word { qualifier: None, ..path[path.len() - 1] };
            Ok(Some((path, if parser.eat("=") { value(parser)? } else { pun(last) })))
        })?;
        Ok(Fields { has_wildcard: items.iter().any(Option::is_none), given: items.into_iter().flatten().collect() })
    }

    /// Goes back if it gives nothing.
    pub fn attempt<T>(&mut self, inner: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let before = self.at;
        let result = inner(self);
        self.at = if result.is_some() { self.at } else { before };
        result
    }
}
