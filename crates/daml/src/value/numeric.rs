//! Decimals of 38 digits with a fixed scale. An operation gives `None` where the language throws.

use super::big::{Rounding, power_of_ten};
use indenture_term::BigInt;
use std::fmt;

pub const MOST_SCALE: u8 = 37;
const DIGITS: u8 = 38;

/// Packed, so that a value stays three words long.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(Rust, packed)]
pub struct Numeric {
    units: i128,
    pub scale: u8,
}

impl Numeric {
    pub const MOST_UNITS: i128 = 10i128.pow(DIGITS as u32) - 1;

    pub fn new(units: i128, scale: u8) -> Option<Numeric> {
        (units.unsigned_abs() <= Numeric::MOST_UNITS.unsigned_abs()).then_some(Numeric { units, scale })
    }

    pub fn from_big(units: &BigInt, scale: u8) -> Option<Numeric> {
        Numeric::new(units.try_into().ok()?, scale)
    }

    /// In its last decimal place.
    pub fn units(self) -> i128 {
        self.units
    }

    /// Its scale is the number of its decimals.
    pub fn literal(text: &str) -> Option<Numeric> {
        let (whole, decimals) = text.split_once('.')?;
        let scale = u8::try_from(decimals.len()).ok().filter(|&scale| scale <= MOST_SCALE)?;
        Numeric::new(format!("{whole}{decimals}").parse().ok()?, scale)
    }

    /// An optional sign, digits, and perhaps a point and more digits.
    pub fn parse(text: &str, scale: u8) -> Option<Numeric> {
        let (whole, decimals) = text.split_once('.').unwrap_or((text, "0"));
        let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|digit| digit.is_ascii_digit());
        (is_digits(whole.strip_prefix(['+', '-']).unwrap_or(whole)) && is_digits(decimals)).then_some(())?;
        Numeric::literal(&format!("{whole}.{}", decimals.trim_end_matches('0')))?.cast(scale)
    }

    pub fn plus(self, other: Numeric) -> Option<Numeric> {
        Numeric::new(self.units().checked_add(other.units)?, self.scale)
    }

    pub fn minus(self, other: Numeric) -> Option<Numeric> {
        Numeric::new(self.units().checked_sub(other.units)?, self.scale)
    }

    pub fn times(self, other: Numeric, scale: u8) -> Option<Numeric> {
        let shift = i32::from(scale) - i32::from(self.scale) - i32::from(other.scale);
        Numeric::new(ratio([self.units, other.units], 1, shift)?, scale)
    }

    pub fn over(self, other: Numeric, scale: u8) -> Option<Numeric> {
        let shift = i32::from(scale) - i32::from(self.scale) + i32::from(other.scale);
        Numeric::new(ratio([self.units, 1], other.units, shift)?, scale)
    }

    /// The places that rounding to these decimals takes away, if it can be done.
    pub fn places_rounded(scale: u8, decimals: i64) -> Option<u32> {
        u32::try_from(i64::from(scale).checked_sub(decimals)?).ok().filter(|&places| places < DIGITS.into())
    }

    pub fn round(self, decimals: i64) -> Option<Numeric> {
        let step = 10i128.pow(Numeric::places_rounded(self.scale, decimals)?);
        Numeric::new(ratio([self.units, 1], step, 0)?.checked_mul(step)?, self.scale)
    }

    /// The same number, if it fits.
    pub fn cast(self, scale: u8) -> Option<Numeric> {
        let step = 10i128.pow(scale.abs_diff(self.scale).into());
        let units = if scale >= self.scale {
            self.units().checked_mul(step)
        } else {
            (self.units % step == 0).then(|| self.units / step)
        };
        Numeric::new(units?, scale)
    }

    pub fn truncate(self) -> Option<i64> {
        (self.units / 10i128.pow(self.scale.into())).try_into().ok()
    }

    /// With every decimal of its scale.
    pub fn padded(self) -> String {
        let (digits, scale) = (self.units().unsigned_abs().to_string(), usize::from(self.scale));
        let digits = format!("{digits:0>width$}", width = scale + 1);
        let (whole, decimals) = digits.split_at(digits.len() - scale);
        format!("{}{whole}.{decimals}", if self.units() < 0 { "-" } else { "" })
    }
}

/// `a * b * 10^shift / divisor`, rounded to the nearest and from a tie to the even.
fn ratio([a, b]: [i128; 2], divisor: i128, shift: i32) -> Option<i128> {
    let [up, down] = [shift, -shift].map(|places| places.max(0).unsigned_abs());
    let small =
        |value: Option<i128>, places: u32| value?.checked_mul(10i128.checked_pow(places)?).filter(|&value| value != i128::MIN);
    match (small(a.checked_mul(b), up), small(Some(divisor), down)) {
        (Some(dividend), Some(divisor)) => Rounding::HalfEven.divide(dividend, divisor),
        _ => Rounding::HalfEven.divide(power_of_ten(up) * a * b, power_of_ten(down) * divisor)?.try_into().ok(),
    }
}

/// As `show` has it.
impl fmt::Display for Numeric {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let padded = self.padded();
        let short = padded.trim_end_matches('0');
        write!(out, "{short}{}", if short.ends_with('.') { "0" } else { "" })
    }
}
