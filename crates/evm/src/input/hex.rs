//! Bytecode written as hexadecimal text.

use super::{Bytecode, Link};

/// Characters that stand for a library's address.
const PLACEHOLDER_LENGTH: usize = 40;

/// Offsets count bytes of the text, from 0.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum HexError {
    #[error("{found:?} at offset {offset} is not a hexadecimal digit")]
    Digit { offset: usize, found: char },
    #[error("the digit at offset {offset} is only half a byte: the number of digits is odd")]
    HalfByte { offset: usize },
    #[error("the library placeholder at offset {offset} is not 40 characters from `__` to `_`")]
    Placeholder { offset: usize },
}

impl Bytecode {
    /// Takes an optional `0x`, either case, white space anywhere, solc's library placeholders, and the `//` lines in which
    /// solc explains them.
    pub fn from_hex(text: &str) -> Result<Self, HexError> {
        let body = text.trim_start_matches('\u{feff}').trim_start();
        let mut rest = body.strip_prefix("0x").or_else(|| body.strip_prefix("0X")).unwrap_or(body);
        let mut code = Self { bytes: Vec::with_capacity(rest.len() / 2), ..Self::default() };
        let mut high_digit = None;
        while let Some(found) = rest.chars().next() {
            let offset = text.len() - rest.len();
            let mut length = found.len_utf8();
            if let Some(digit) = found.to_digit(16) {
                match high_digit.take() {
                    Some((_, high)) => code.bytes.push((high << 4 | digit) as u8),
                    None => high_digit = Some((offset, digit)),
                }
            } else if rest.starts_with("__") && high_digit.is_none() {
                length = PLACEHOLDER_LENGTH;
                let placeholder =
                    rest.get(..length).filter(|text| text.ends_with('_')).ok_or(HexError::Placeholder { offset })?;
                code.links.push(Link { offset: code.bytes.len(), library: library_name(placeholder.trim_matches('_')) });
                code.bytes.extend([0; PLACEHOLDER_LENGTH / 2]);
            } else if rest.starts_with("//") {
                let comment = rest.lines().next().unwrap_or(rest);
                length = comment.len();
                code.name_library(comment);
            } else if !found.is_whitespace() {
                return Err(HexError::Digit { offset, found });
            }
            rest = &rest[length..];
        }
        high_digit.map_or(Ok(code), |(offset, _)| Err(HexError::HalfByte { offset }))
    }

    /// Reads `// $hash$ -> path:Name`.
    fn name_library(&mut self, comment: &str) {
        let Some((placeholder, name)) = comment.trim_start_matches('/').split_once("->") else { return };
        for link in self.links.iter_mut().filter(|link| link.library == placeholder.trim()) {
            link.library = library_name(name.trim());
        }
    }
}

/// `Name` of `path:Name`.
fn library_name(qualified: &str) -> String {
    qualified.rsplit_once(':').map(|(_, name)| name).filter(|name| !name.is_empty()).unwrap_or(qualified).into()
}
