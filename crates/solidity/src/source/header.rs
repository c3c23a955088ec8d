//! Finds `import` and `pragma solidity` directives without parsing, so that one reader serves every version of the language.

use super::{Pragma, Requirement};
use crate::{LoadError, Place};

#[derive(Debug, Default)]
pub struct Header {
    /// Each path, with the offset of its directive.
    pub imports: Vec<(String, usize)>,
    pub pragmas: Vec<Pragma>,
}

impl Header {
    pub fn read(file: &str, text: &str) -> Result<Self, LoadError> {
        let code = without_comments(text);
        let mut header = Self::default();
        let (mut offset, mut depth) = (0, 0_usize);
        while let Some(rest) = code.get(offset..).filter(|rest| !rest.is_empty()) {
            let mut token = first_token(rest);
            match token {
                "{" => depth += 1,
                "}" => depth = depth.saturating_sub(1),
                "import" if depth == 0 => {
                    token = directive(rest);
                    let path = token.find(['"', '\'']).map(|start| first_token(&token[start..]));
                    header.imports.extend(path.map(|quoted| (quoted.trim_matches(['"', '\'']).to_owned(), offset)));
                }
                "pragma" if depth == 0 => {
                    token = directive(rest);
                    if let Some(range) = token["pragma".len()..].trim_start().strip_prefix("solidity") {
                        header.pragmas.push(pragma(range, Place::at(file, text, offset))?);
                    }
                }
                _ => {}
            }
            offset += token.len();
        }
        Ok(header)
    }
}

fn pragma(range: &str, place: Place) -> Result<Pragma, LoadError> {
    match Requirement::parse(range) {
        Some(requirement) => Ok(Pragma { requirement, place }),
        None => {
            let first_line = range.trim().lines().next().unwrap_or_default();
            let message = format!("expected a range of versions and a `;` after `pragma solidity`, but found `{first_line:.60}`");
            Err(LoadError::Invalid { place, message })
        }
    }
}

/// Up to the next semicolon outside a string.
fn directive(code: &str) -> &str {
    let mut length = 0;
    while length < code.len() && !code[length..].starts_with(';') {
        length += first_token(&code[length..]).len();
    }
    &code[..length]
}

/// A comment, a string, a word or a single character.
fn first_token(code: &str) -> &str {
    let in_word = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$');
    let length = match code.as_bytes() {
        [b'/', b'/', ..] => code.find(['\n', '\r']).unwrap_or(code.len()),
        [b'/', b'*', ..] => code[2..].find("*/").map_or(code.len(), |end| end + 4),
        [quote @ (b'"' | b'\''), rest @ ..] => {
            let mut escaped = false;
            let end = rest.iter().position(|byte| {
                let ends = !escaped && (byte == quote || *byte == b'\n');
                escaped = !escaped && *byte == b'\\' || escaped && *byte == b'\r';
                ends
            });
            end.map_or(code.len(), |end| end + 2)
        }
        bytes @ [first, ..] if in_word(first) => bytes.iter().take_while(|byte| in_word(byte)).count(),
        _ => code.chars().next().map_or(0, char::len_utf8),
    };
    &code[..length]
}

/// Comments become spaces, so offsets are kept. Serves JavaScript too.
pub fn without_comments(text: &str) -> String {
    let mut code = String::with_capacity(text.len());
    while code.len() < text.len() {
        match first_token(&text[code.len()..]) {
            comment if comment.starts_with("//") || comment.starts_with("/*") => code.push_str(&" ".repeat(comment.len())),
            token => code.push_str(token),
        }
    }
    code
}

#[cfg(test)]
mod tests {
    use super::*;

    fn imports(text: &str) -> Vec<String> {
        Header::read("A.sol", text).unwrap().imports.into_iter().map(|(path, _)| path).collect()
    }

    #[test]
    fn finds_every_form_of_import() {
        let text = "import \"a.sol\"; import 'b;.sol' as B;\nimport * as C from \"c.sol\"; import {D as E, /* \"no\" */ F} from\"//d.sol\";";
        assert_eq!(imports(text), ["a.sol", "b;.sol", "c.sol", "//d.sol"]);
    }

    #[test]
    fn passes_over_comments_strings_and_names() {
        let text = r#"// import "a.sol";
            /* é import "b.sol"; */ string constant reimport = "\" import 'c.sol';"; contract A { string s = "}"; } import "d.sol";"#;
        assert_eq!(imports(text), ["d.sol"]);
    }

    #[test]
    fn survives_text_that_ends_anywhere() {
        let text = "pragma solidity ^0.8.0; /* é */ import \"a\\é.sol\"; // é\n'é";
        for (end, _) in text.char_indices() {
            assert_eq!(without_comments(&text[..end]).len(), end);
            assert!(Header::read("A.sol", &text[..end]).map_or(true, |header| header.imports.len() <= 1));
        }
    }

    #[test]
    fn a_bad_pragma_is_placed() {
        let error = Header::read("A.sol", "\n  pragma solidity ^0.8.0\ncontract A { uint a; }").unwrap_err();
        assert!(error.to_string().starts_with("A.sol:2:3: expected a range of versions"), "{error}");
    }
}
