//! Splits a source into tokens.

use super::Place;
use crate::diagnostic::{Diagnostic, Result, refuse};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Lower,
    Upper,
    Operator,
    /// A keyword, or punctuation.
    Reserved,
    Number,
    Text,
    /// Of the file, or of a block's item.
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    pub place: Place,
    /// The length of the module's name before it, with the dot.
    pub qualifier: u32,
    /// From 1.
    pub column: u32,
    pub starts_line: bool,
    pub is_spaced: bool,
}

#[derive(Default)]
pub struct Lexed {
    pub tokens: Vec<Token>,
    pub comments: Vec<Place>,
    pub errors: Vec<Diagnostic>,
}

const TAB: u32 = 8;

#[rustfmt::skip]
fn is_reserved(word: &str) -> bool {
    matches!(word, "case" | "catch" | "class" | "data" | "deriving" | "do" | "else" | "if" | "import" | "in" | "infix" | "infixl" | "infixr"
        | "instance" | "let" | "module" | "newtype" | "of" | "then" | "try" | "type" | "where" | "with" | "_"
        | ".." | ":" | "=" | "\\" | "|" | "<-" | "->" | "@" | "=>")
}

fn is_symbol(letter: char) -> bool {
    matches!(letter, '!' | '#'..='&' | '*' | '+' | '-'..='/' | ':' | '<'..='@' | '\\' | '^' | '|' | '~')
        || !letter.is_ascii() && !letter.is_alphanumeric() && !letter.is_whitespace()
}

fn is_inner(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_' || letter == '\''
}

fn run(text: &str, belongs: impl Fn(char) -> bool) -> usize {
    text.find(|letter| !belongs(letter)).unwrap_or(text.len())
}

/// `None` if it never ends.
fn block_comment(text: &[u8]) -> Option<usize> {
    let (mut depth, mut at) = (1, 2);
    while depth > 0 {
        let change = match text.get(at..at + 2)? {
            b"{-" => 1,
            b"-}" => -1,
            _ => 0,
        };
        (depth, at) = (depth + change, at + 1 + usize::from(change != 0));
    }
    Some(at)
}

fn string(text: &[u8]) -> Option<usize> {
    let mut at = 1;
    loop {
        at += match (*text.get(at)?, text.get(at + 1)) {
            (b'"', _) => return Some(at + 1),
            (b'\n', _) => return None,
            (b'\\', Some(gap)) if gap.is_ascii_whitespace() => 2 + text[at + 1..].iter().position(|&byte| byte == b'\\')?,
            (b'\\', _) => 2,
            _ => 1,
        };
    }
}

fn number(text: &str) -> usize {
    let digits = |from: usize| from + run(&text[from..], |letter| letter.is_ascii_digit() || letter == '_');
    if let [b'0', b'x' | b'X' | b'o' | b'O' | b'b' | b'B', ..] = text.as_bytes() {
        return run(text, is_inner);
    }
    let whole = digits(0);
    let end = if let [b'.', b'0'..=b'9', ..] = text.as_bytes()[whole..] { digits(whole + 1) } else { whole };
    match text.as_bytes()[end..] {
        [b'e' | b'E', b'0'..=b'9', ..] | [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => digits(end + 2),
        _ => end,
    }
}

/// The kind, the qualifier's length and the whole length.
fn token(text: &str, first: char) -> std::result::Result<(Kind, usize, usize), &'static str> {
    let unless_reserved =
        |kind: Kind, length: usize| (if is_reserved(&text[..length]) { Kind::Reserved } else { kind }, 0, length);
    Ok(match first {
        '(' | ')' | '[' | ']' | '{' | '}' | ',' | ';' | '`' => (Kind::Reserved, 0, 1),
        '"' => (Kind::Text, 0, string(text.as_bytes()).ok_or("this text has no closing quote")?),
        '\'' => return Err("Daml has no characters; write a text in double quotes"),
        '0'..='9' => (Kind::Number, 0, number(text)),
        _ if first.is_uppercase() => {
            let mut start = 0;
            loop {
                let end = start + run(&text[start..], is_inner);
                let after = text[end..].strip_prefix('.').unwrap_or_default();
                match after.chars().next() {
                    Some(next) if next.is_uppercase() => start = end + 1,
                    Some(next) if next.is_alphabetic() || next == '_' => {
                        break (Kind::Lower, end + 1, end + 1 + run(after, is_inner));
                    }
                    Some(next)
                        if is_symbol(next)
                            && (next != '.'
                                || !after[1..].trim_start().starts_with(|letter| is_inner(letter) || letter == ']')) =>
                    {
                        break (Kind::Operator, end + 1, end + 1 + run(after, is_symbol));
                    }
                    _ => break (Kind::Upper, start, end),
                }
            }
        }
        _ if is_inner(first) => unless_reserved(Kind::Lower, run(text, is_inner)),
        _ if is_symbol(first) => unless_reserved(Kind::Operator, run(text, is_symbol)),
        _ => return Err("this character has no place in Daml"),
    })
}

pub fn lex(source: &str) -> Lexed {
    let (mut lexed, mut at, mut column, mut starts_line, mut is_spaced) = (Lexed::default(), 0, 1, true, true);
    while let Some(first) = source[at..].chars().next() {
        let rest = &source[at..];
        let place = |length: usize| Place { start: at as u32, end: (at + length) as u32 };
        let line = || rest.find('\n').unwrap_or(rest.len());
        let is_comment = rest.starts_with("--") && run(rest, |letter| letter == '-') == run(rest, is_symbol);
        let spaced_before = std::mem::replace(&mut is_spaced, true);
        let length: Result<usize> = match first {
            _ if first.is_whitespace() => Ok(run(rest, char::is_whitespace)),
            _ if is_comment || rest.starts_with("{-") => {
                match if is_comment { Some(line()) } else { block_comment(rest.as_bytes()) } {
                    Some(length) => Ok(length).inspect(|_| lexed.comments.push(place(length))),
                    None => refuse(place(2), "this comment never ends"),
                }
            }
            _ => {
                token(rest, first).or_else(|message| refuse(place(first.len_utf8()), message)).map(|(kind, qualifier, length)| {
                    lexed.tokens.push(Token {
                        kind,
                        place: place(length),
                        qualifier: qualifier as u32,
                        column,
                        starts_line,
                        is_spaced: spaced_before,
                    });
                    (starts_line, is_spaced) = (false, false);
                    length
                })
            }
        };
        let length = length.unwrap_or_else(|error| {
            lexed.errors.push(*error);
            if first == '{' { rest.len() } else { line() }
        });
        for letter in rest[..length].chars() {
            starts_line |= letter == '\n' && is_spaced;
            column = match letter {
                '\n' => 1,
                '\t' => column.next_multiple_of(TAB) + 1,
                _ => column + 1,
            };
        }
        at += length;
    }
    let place = Place { start: at as u32, end: at as u32 };
    lexed.tokens.push(Token { kind: Kind::End, place, qualifier: 0, column: 0, starts_line: true, is_spaced: true });
    lexed
}
