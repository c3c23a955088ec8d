//! Decimals of up to 2^16 digits, and the ways of rounding.

use super::Numeric;
use indenture_term::BigInt;
use num_integer::Integer;
use std::cmp::Ordering;
use std::fmt;
use std::ops::Neg;

/// On either side of the point.
const MOST_DIGITS: i64 = 1 << 15;

pub fn power_of_ten(exponent: u32) -> BigInt {
    BigInt::from(10).pow(exponent)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rounding {
    Up,
    Down,
    Ceiling,
    Floor,
    HalfUp,
    HalfDown,
    HalfEven,
    Unnecessary,
}

impl Rounding {
    pub fn numbered(number: i64) -> Option<Rounding> {
        use Rounding::*;
        [Up, Down, Ceiling, Floor, HalfUp, HalfDown, HalfEven, Unnecessary].get(usize::try_from(number).ok()?).copied()
    }

    pub fn divide<N: Integer + Clone + Neg<Output = N>>(self, dividend: N, divisor: N) -> Option<N> {
        let (dividend, divisor) = match divisor.cmp(&N::zero()) {
            Ordering::Equal => return None,
            Ordering::Less => (-dividend, -divisor),
            Ordering::Greater => (dividend, divisor),
        };
        let (floor, rest) = dividend.div_mod_floor(&divisor);
        let is_positive = dividend > N::zero();
        let goes_up = match (self, rest.cmp(&(divisor - rest.clone()))) {
            _ if rest.is_zero() => false,
            (Rounding::Unnecessary, _) => return None,
            (Rounding::Ceiling | Rounding::Floor, _) => self == Rounding::Ceiling,
            (Rounding::Up, _) | (Rounding::HalfUp, Ordering::Equal) => is_positive,
            (Rounding::Down, _) | (Rounding::HalfDown, Ordering::Equal) => !is_positive,
            (Rounding::HalfEven, Ordering::Equal) => floor.is_odd(),
            (_, to_half) => to_half.is_gt(),
        };
        Some(if goes_up { floor + N::one() } else { floor })
    }
}

/// With no zeros at the end of its units.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BigNumeric {
    units: BigInt,
    pub scale: i64,
}

impl BigNumeric {
    pub fn new(units: BigInt, scale: i64) -> Option<BigNumeric> {
        let digits = units.magnitude().to_string();
        let significant = digits.trim_end_matches('0').len();
        let zeros = digits.len() - significant;
        let scale = if significant == 0 { 0 } else { scale - zeros as i64 };
        let fits = scale <= MOST_DIGITS && significant as i64 - scale <= MOST_DIGITS;
        fits.then(|| BigNumeric { units: units / power_of_ten(zeros as u32), scale })
    }

    pub fn precision(&self) -> i64 {
        self.units.magnitude().to_string().len() as i64
    }

    /// Its units at a scale no less than its own.
    fn units_at(&self, scale: i64) -> BigInt {
        &self.units * power_of_ten((scale - self.scale) as u32)
    }

    pub fn compare(&self, other: &BigNumeric) -> Ordering {
        let scale = self.scale.max(other.scale);
        self.units_at(scale).cmp(&other.units_at(scale))
    }

    /// Adds the other, `times` times.
    pub fn plus(&self, other: &BigNumeric, times: i8) -> Option<BigNumeric> {
        let scale = self.scale.max(other.scale);
        BigNumeric::new(self.units_at(scale) + other.units_at(scale) * times, scale)
    }

    pub fn times(&self, other: &BigNumeric) -> Option<BigNumeric> {
        BigNumeric::new(&self.units * &other.units, self.scale + other.scale)
    }

    pub fn over(&self, other: &BigNumeric, scale: i64, rounding: Rounding) -> Option<BigNumeric> {
        (-MOST_DIGITS..=MOST_DIGITS).contains(&scale).then_some(())?;
        let common = self.scale.max(other.scale + scale);
        BigNumeric::new(rounding.divide(self.units_at(common), other.units_at(common - scale))?, scale)
    }

    pub fn shifted_right(&self, places: i64) -> Option<BigNumeric> {
        BigNumeric::new(self.units.clone(), self.scale + places.clamp(-4 * MOST_DIGITS, 4 * MOST_DIGITS))
    }

    pub fn to_numeric(&self, scale: u8) -> Option<Numeric> {
        (self.scale <= scale.into()).then(|| Numeric::from_big(&self.units_at(scale.into()), scale))?
    }
}

impl fmt::Display for BigNumeric {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let scale = self.scale.max(1);
        let digits = self.units_at(scale).magnitude().to_string();
        let digits = "0".repeat((scale as usize + 1).saturating_sub(digits.len())) + &digits;
        let (whole, decimals) = digits.split_at(digits.len() - scale as usize);
        write!(out, "{}{whole}.{decimals}", if self.units < BigInt::ZERO { "-" } else { "" })
    }
}
