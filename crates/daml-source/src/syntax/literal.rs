//! The values of numbers and texts as they are written.

use super::Constant;

/// No `Numeric` comes near it.
const LARGEST_EXPONENT: i64 = 1000;
const CONTROLS: &str =
    "NUL SOH STX ETX EOT ENQ ACK BEL BS HT LF VT FF CR SO SI DLE DC1 DC2 DC3 DC4 NAK SYN ETB CAN EM SUB ESC FS GS RS US SP";

pub fn number(written: &str) -> Option<Constant> {
    let text = written.replace('_', "").to_lowercase();
    for (prefix, radix) in [("0x", 16), ("0o", 8), ("0b", 2)] {
        if let Some(digits) = text.strip_prefix(prefix) {
            return i128::from_str_radix(digits, radix).ok().map(Constant::Int);
        }
    }
    if !text.contains(['.', 'e']) {
        return text.parse().ok().map(Constant::Int);
    }
    let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    let exponent = exponent.parse::<i64>().ok().filter(|exponent| exponent.abs() <= LARGEST_EXPONENT)?;
    let padding = "0".repeat(exponent.unsigned_abs() as usize);
    let point = (padding.len() + mantissa.find('.').unwrap_or(mantissa.len())).checked_add_signed(exponent as isize)?;
    let digits = format!("{padding}{}{padding}", mantissa.replace('.', ""));
    let whole = digits[..point].trim_start_matches('0');
    Some(Constant::Decimal(format!("{}.{}", if whole.is_empty() { "0" } else { whole }, digits[point..].trim_end_matches('0'))))
}

/// What follows a backslash: the letter that it stands for, if any, and its length.
fn escape(rest: &str) -> Option<(Option<char>, usize)> {
    let coded = |skipped: usize, radix: u32| {
        let end = skipped + rest[skipped..].find(|digit: char| !digit.is_digit(radix)).unwrap_or(rest.len() - skipped);
        Some((Some(char::from_u32(u32::from_str_radix(&rest[skipped..end], radix).ok()?)?), end))
    };
    match rest.chars().next()? {
        '&' => Some((None, 1)),
        'x' => coded(1, 16),
        'o' => coded(1, 8),
        '0'..='9' => coded(0, 10),
        '^' => Some((Some(rest.as_bytes().get(1).filter(|letter| (b'@'..=b'_').contains(letter))?.wrapping_sub(b'@').into()), 2)),
        'A'..='Z' => {
            let mut named = CONTROLS.split(' ').zip(0u8..).chain([("DEL", 127)]);
            named.find(|(name, _)| rest.starts_with(name)).map(|(name, code)| (Some(code.into()), name.len()))
        }
        gap if gap.is_whitespace() => Some((None, rest.find('\\')? + 1)),
        letter => Some(("\x07\x08\x0c\n\r\t\x0b\\\"'".chars().nth("abfnrtv\\\"'".find(letter)?), 1)),
    }
}

/// Of what lies between the quotes.
pub fn text(mut written: &str) -> Option<String> {
    let mut text = String::new();
    while let Some((plain, rest)) = written.split_once('\\') {
        let (letter, length) = escape(rest)?;
        text.extend(plain.chars().chain(letter));
        written = &rest[length..];
    }
    Some(text + written)
}
