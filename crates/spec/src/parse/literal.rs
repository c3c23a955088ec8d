//! The values of numbers and strings.

use crate::Form;
use indenture_term::BigInt;

/// The most digits in a number, and the greatest power of ten.
const MOST_DIGITS: usize = 512;

pub(super) fn unit(name: &str) -> Option<u64> {
    Some(match name {
        "wei" | "seconds" => 1,
        "gwei" => 1_000_000_000,
        "ether" => 1_000_000_000_000_000_000,
        "minutes" => 60,
        "hours" => 60 * 60,
        "days" => 24 * 60 * 60,
        "weeks" => 7 * 24 * 60 * 60,
        _ => return None,
    })
}

pub(super) fn number(text: &str, unit: u64) -> Result<Form, String> {
    let too_large = || format!("this number is too large: the limit is {MOST_DIGITS} digits, and 1e{MOST_DIGITS}");
    let plain = text.replace('_', "");
    if plain.len() > MOST_DIGITS {
        return Err(too_large());
    }
    let digits =
        |digits: &str, radix| BigInt::parse_bytes(digits.as_bytes(), radix).ok_or_else(|| format!("`{text}` is not a number"));
    if let Some(hex) = plain.strip_prefix("0x").or(plain.strip_prefix("0X")) {
        return Ok(Form::Number(digits(hex, 16)? * unit));
    }
    let (mantissa, exponent) = plain.split_once(['e', 'E']).unwrap_or((&plain, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let exponent =
        usize::try_from(digits(exponent, 10)?).ok().filter(|&exponent| exponent <= MOST_DIGITS).ok_or_else(too_large)?;
    let power_of_ten = |exponent: usize| BigInt::from(10).pow(exponent as u32);
    let (scaled, divisor) =
        (digits(&format!("{whole}{fraction}"), 10)? * power_of_ten(exponent) * unit, power_of_ten(fraction.len()));
    Ok(if &scaled % &divisor == BigInt::ZERO {
        Form::Number(scaled / divisor)
    } else {
        Form::Decimal(scaled, fraction.len() as u32)
    })
}

pub(super) fn text(quoted: &str) -> Result<String, String> {
    let (mut characters, mut text) = (quoted.chars(), String::new());
    let quote = characters.next();
    loop {
        text.push(match characters.next() {
            None => return Err("this string is not closed on its line".into()),
            closing if closing == quote => return Ok(text),
            Some('\\') => match characters.next() {
                Some('n') => '\n',
                Some('r') => '\r',
                Some('t') => '\t',
                Some(escaped @ ('\\' | '"' | '\'')) => escaped,
                _ => return Err(r#"the escapes in a string are \n, \r, \t, \\, \" and \'"#.into()),
            },
            Some(character) => character,
        });
    }
}
