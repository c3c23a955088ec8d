//! The builtins on known texts.

use super::crypto::{bytes_of, is_valid_key, verify};
use super::{Failure, Result};
use crate::lf::{Builtin, Program};
use crate::value::{Numeric, Value, literal_text};
use alloy_primitives::{hex, keccak256};
use sha2::{Digest, Sha256};

const LONGEST_PARTY: usize = 255;
/// Doubling a text a few dozen times would otherwise take all memory.
const LONGEST_TEXT: usize = 1 << 28;

pub fn is_party(text: &str) -> bool {
    (1..=LONGEST_PARTY).contains(&text.len())
        && text.bytes().all(|letter| letter.is_ascii_alphanumeric() || b":-_ ".contains(&letter))
}

fn joined(parts: &[&str]) -> Result<Value> {
    match parts.iter().map(|part| part.len()).sum::<usize>() {
        0..=LONGEST_TEXT => Ok(Value::text(&parts.concat())),
        _ => Err(Failure::Unsupported(format!("a text of over {} MB", LONGEST_TEXT >> 20)).into()),
    }
}

/// As Java does it, where an encoded surrogate is one mistake and not three.
fn decoded(bytes: Vec<u8>) -> String {
    let (mut mended, mut rest) = (Vec::new(), &bytes[..]);
    while let Some(&first) = rest.first() {
        let (byte, length) = match rest {
            [0xed, 0xa0..=0xbf, 0x80..=0xbf, ..] => (0xff, 3),
            [0xed, 0xa0..=0xbf, ..] => (0xff, 2),
            _ => (first, 1),
        };
        mended.push(byte);
        rest = &rest[length..];
    }
    String::from_utf8_lossy(&mended).into_owned()
}

pub fn apply(program: &Program, builtin: Builtin, operands: &[Value]) -> Result<Value> {
    use Value::Text;
    let hexadecimal = |bytes: &[u8]| Value::text(&hex::encode(bytes));
    Ok(match (builtin, operands) {
        (Builtin::Append, [Text(empty), other] | [other, Text(empty)]) if empty.is_empty() => other.clone(),
        (Builtin::Append, [Text(a), Text(b)]) => joined(&[a, b])?,
        (Builtin::Implode, [list]) => joined(&list.items().filter_map(Value::as_str).collect::<Vec<_>>())?,
        (Builtin::Explode, [Text(text)]) => Value::list(text.chars().map(|letter| Value::text(letter.encode_utf8(&mut [0; 4])))),
        (Builtin::TextToCodePoints, [Text(text)]) => Value::list(text.chars().map(|letter| Value::Int(u32::from(letter).into()))),
        (Builtin::CodePointsToText, [list]) => {
            let letter =
                |point: &Value| if let Value::Int(point) = point { char::from_u32((*point).try_into().ok()?) } else { None };
            let text: Option<String> = list.items().map(letter).collect();
            Value::text(&text.ok_or_else(|| Failure::Malformed("list of code points", crate::value::show(program, list, &())))?)
        }
        (Builtin::ToText, [Value::Party(name)]) => Text(name.clone()),
        (Builtin::ToText, [value]) => Value::text(&literal_text(value).unwrap_or_default()),
        (Builtin::PartyToQuotedText, [Value::Party(name)]) => joined(&["'", name, "'"])?,
        (Builtin::TextToParty, [Text(text)]) => Value::optional(is_party(text).then(|| Value::Party(text.clone()))),
        (Builtin::TextToInt, [Text(text)]) => Value::optional(text.parse().ok().map(Value::Int)),
        (Builtin::TextToNumeric, [Value::Numeric(like), Text(text)]) => {
            Value::optional(Numeric::parse(text, like.scale).map(Value::Numeric))
        }
        (Builtin::TypeName, [Value::TypeRep(of_type)]) => Value::optional(
            of_type.data().filter(|_| of_type.arguments.is_empty()).map(|data| Value::text(&program.identifier(data))),
        ),
        (Builtin::Sha256Text, [Text(text)]) => hexadecimal(&Sha256::digest(text.as_bytes())),
        (Builtin::Sha256Hex, [Text(text)]) => hexadecimal(&Sha256::digest(bytes_of(text)?)),
        (Builtin::Keccak256, [Text(text)]) => hexadecimal(&keccak256(bytes_of(text)?)[..]),
        (Builtin::TextToHex, [Text(text)]) => hexadecimal(text.as_bytes()),
        (Builtin::HexToText, [Text(text)]) => Value::text(&decoded(bytes_of(text)?)),
        (Builtin::VerifyMessage, [Text(signature), Text(message), Text(key)]) => {
            let digest = Sha256::digest(bytes_of(message)?);
            Value::Bool(verify(signature, &hex::encode(digest), key)?)
        }
        (Builtin::VerifyDigest, [Text(signature), Text(message), Text(key)]) => Value::Bool(verify(signature, message, key)?),
        (Builtin::ValidateKey, [Text(key)]) => Value::Bool(is_valid_key(key)?),
        _ => return Failure::ill_typed(builtin.name()),
    })
}
