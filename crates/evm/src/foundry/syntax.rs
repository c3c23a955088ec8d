//! Values as Solidity text. Names and narration come from the scanned code, so none of it may turn into code.

use crate::cast;
use crate::replay::{Names, ether, number};
use alloy_primitives::{Address, U256, hex, keccak256};
use std::collections::BTreeMap;

/// With more arguments the compiler runs out of stack.
const MOST_SPELLED_WORDS: usize = 6;
/// Larger numbers are most often hashes or packed fields.
const DECIMAL_BITS: usize = 128;

/// The constants that stand for accounts.
pub struct Constants<'a> {
    names: &'a Names,
    pub identifiers: BTreeMap<Address, String>,
}

impl<'a> Constants<'a> {
    pub fn new(names: &'a Names, accounts: impl Iterator<Item = Address>, test_name: &str) -> Self {
        let mut identifiers: BTreeMap<Address, String> = BTreeMap::new();
        for account in accounts {
            let stem = names.accounts.get(&account).and_then(|name| upper_snake_case(name)).unwrap_or_else(|| "ACCOUNT".into());
            let candidates = std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}_{number}")));
            let is_free = |name: &String| name != "ETHER" && name != test_name && !identifiers.values().any(|used| used == name);
            let identifier = candidates.into_iter().find(is_free).unwrap_or_default();
            identifiers.entry(account).or_insert(identifier);
        }
        Self { names, identifiers }
    }

    pub fn account(&self, address: Address) -> String {
        self.identifiers.get(&address).cloned().unwrap_or_else(|| address.to_string())
    }

    /// An expression of type `uint256`.
    pub fn word(&self, value: U256) -> String {
        self.named(value).map_or_else(|| literal(value), |account| format!("uint160({account})"))
    }

    pub fn calldata(&self, target: Address, data: &[u8]) -> String {
        let signatures = self.names.functions.get(&target).into_iter().flatten();
        let mut texts = signatures.map(|signature| format!("{}{}", signature.name, signature.parameters));
        let Some(text) = texts.find(|text| data.starts_with(&keccak256(text)[..4])) else { return bytes(data) };
        let (words, rest) = data[4..].as_chunks::<32>();
        if !rest.is_empty() || words.len() > MOST_SPELLED_WORDS {
            return bytes(data);
        }
        let argument = |value: U256| self.named(value).cloned().unwrap_or_else(|| format!("uint256({})", literal(value)));
        let arguments: String = words.iter().map(|word| format!(", {}", argument(U256::from_be_bytes(*word)))).collect();
        format!("abi.encodeWithSignature({}{arguments})", string(&text))
    }

    fn named(&self, value: U256) -> Option<&String> {
        self.identifiers.get(&cast::address(value)).filter(|_| (1..=160).contains(&value.bit_len()))
    }
}

fn upper_snake_case(name: &str) -> Option<String> {
    let mut identifier = String::new();
    let mut after_lower_case = false;
    for character in name.chars().filter(char::is_ascii_alphanumeric) {
        identifier.extend((after_lower_case && character.is_ascii_uppercase()).then_some('_'));
        identifier.push(character.to_ascii_uppercase());
        after_lower_case = character.is_ascii_lowercase();
    }
    identifier.starts_with(|first: char| first.is_ascii_alphabetic()).then_some(identifier)
}

pub fn literal(value: U256) -> String {
    match number(value) {
        // Padded, since solc takes about forty hexadecimal digits for an address.
        digits if value.bit_len() > DECIMAL_BITS && digits.len() > 20 => format!("{value:#066x}"),
        short => short,
    }
}

pub fn wei(value: U256) -> String {
    if value.is_zero() { "0".into() } else { ether(value) }
}

pub fn bytes(data: &[u8]) -> String {
    if data.is_empty() { "\"\"".into() } else { format!("hex\"{}\"", hex::encode(data)) }
}

pub fn string(text: &str) -> String {
    let escaped = |byte: u8| match byte {
        b' '..=b'~' if !b"\"\\".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\x{byte:02x}"),
    };
    format!("\"{}\"", without_licence_tag(&text.bytes().map(escaped).collect::<String>(), "\\x2d"))
}

pub fn comment(text: &str) -> String {
    let kept = |character: char| if matches!(character, ' '..='~' | '└') { character } else { '?' };
    format!("// {}", without_licence_tag(&text.chars().map(kept).collect::<String>(), " "))
}

/// solc refuses a file with two of them, wherever they stand.
fn without_licence_tag(text: &str, hyphen: &str) -> String {
    text.replace("SPDX-", &format!("SPDX{hyphen}"))
}
