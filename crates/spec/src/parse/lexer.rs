//! Text into tokens.

use crate::Span;
use crate::error::Result;

/// Each comes before those that it starts with.
const SYMBOLS: [&str; 30] = [
    "<==>", "==>", "==", "!=", "<=", ">=", "<<", ">>", "&&", "||", "**", "<", ">", "+", "-", "*", "/", "%", "!", "?", ":", ";",
    ",", ".", "(", ")", "[", "]", "{", "}",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Class {
    Word,
    Number,
    /// With its quotes, of which the last may be missing.
    Text,
    Symbol,
    /// An error only where the parser has to understand it, which in a hint it doesn't.
    Stray,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub(super) class: Class,
    pub(super) text: &'a str,
    pub(super) span: Span,
}

/// The text must be shorter than 2^32 bytes.
pub(super) fn tokens(text: &str) -> Result<Vec<Token<'_>>> {
    let (mut tokens, mut rest) = (Vec::new(), text);
    loop {
        rest = rest.trim_start_matches(|character: char| character.is_whitespace() || character == '\u{feff}');
        let start = text.len() - rest.len();
        let span = |len: usize| Span { start: start as u32, end: (start + len) as u32 };
        if rest.starts_with("//") {
            rest = rest.trim_start_matches(|character| !is_line_end(character));
        } else if let Some(comment) = rest.strip_prefix("/*") {
            rest = comment.split_once("*/").ok_or_else(|| span(2).error("this comment is never closed with `*/`"))?.1;
        } else if let Some(first) = rest.chars().next() {
            let (class, len) = measure(first, rest);
            tokens.push(Token { class, text: &rest[..len], span: span(len) });
            rest = &rest[len..];
        } else {
            return Ok(tokens);
        }
    }
}

pub(super) fn is_line_end(character: char) -> bool {
    matches!(character, '\n' | '\r')
}

fn measure(first: char, rest: &str) -> (Class, usize) {
    let in_word = |character: char| character.is_ascii_alphanumeric() || matches!(character, '_' | '$');
    let word_len = |text: &str| text.len() - text.trim_start_matches(in_word).len();
    match first {
        '0'..='9' => {
            let whole = word_len(rest);
            let fraction =
                rest[whole..].strip_prefix('.').filter(|digits| digits.starts_with(|digit: char| digit.is_ascii_digit()));
            (Class::Number, whole + fraction.map_or(0, |digits| 1 + word_len(digits)))
        }
        '"' | '\'' => (Class::Text, text_len(first, rest)),
        _ if in_word(first) => (Class::Word, word_len(rest)),
        _ => match SYMBOLS.iter().find(|&symbol| rest.starts_with(symbol)) {
            Some(symbol) => (Class::Symbol, symbol.len()),
            None => (Class::Stray, first.len_utf8()),
        },
    }
}

fn text_len(quote: char, rest: &str) -> usize {
    let mut escaped = false;
    for (at, character) in rest.char_indices().skip(1) {
        if is_line_end(character) {
            return at;
        }
        if character == quote && !escaped {
            return at + 1;
        }
        escaped = character == '\\' && !escaped;
    }
    rest.len()
}
