//! The builtins on known numbers, dates and times.

use crate::lf::Builtin;
use crate::value::{BigNumeric, DAYS, MICROSECONDS, Numeric, Rounding, Value};

/// `None` for other builtins, and `Some(None)` for an `ArithmeticError`.
pub fn apply(builtin: Builtin, operands: &[Value]) -> Option<Option<Value>> {
    use Value::{Big, Int, Numeric as Fixed};
    let big = |number: Option<BigNumeric>| number.map(|number| Big(number.into()));
    Some(match (builtin, operands) {
        (Builtin::AddInt, &[Int(a), Int(b)]) => a.checked_add(b).map(Int),
        (Builtin::SubInt, &[Int(a), Int(b)]) => a.checked_sub(b).map(Int),
        (Builtin::MulInt, &[Int(a), Int(b)]) => a.checked_mul(b).map(Int),
        (Builtin::DivInt, &[Int(a), Int(b)]) => a.checked_div(b).map(Int),
        (Builtin::ModInt, &[Int(a), Int(b)]) => (b != 0).then(|| Int(a.wrapping_rem(b))),
        // Only -1, 0 and 1 have a power past the 64th, and for them its parity settles it.
        (Builtin::ExpInt, &[Int(a), Int(b)]) => u32::try_from(b.min(64 + b % 2)).ok().and_then(|b| a.checked_pow(b)).map(Int),
        (Builtin::AddNumeric, &[Fixed(a), Fixed(b)]) => a.plus(b).map(Fixed),
        (Builtin::SubNumeric, &[Fixed(a), Fixed(b)]) => a.minus(b).map(Fixed),
        (Builtin::MulNumeric, &[Fixed(like), Fixed(a), Fixed(b)]) => a.times(b, like.scale).map(Fixed),
        (Builtin::DivNumeric, &[Fixed(like), Fixed(a), Fixed(b)]) => a.over(b, like.scale).map(Fixed),
        (Builtin::RoundNumeric, &[Int(decimals), Fixed(a)]) => a.round(decimals).map(Fixed),
        (Builtin::CastNumeric, &[Fixed(like), Fixed(a)]) => a.cast(like.scale).map(Fixed),
        (Builtin::ShiftNumeric, &[Fixed(like), Fixed(a)]) => Numeric::new(a.units(), like.scale).map(Fixed),
        (Builtin::IntToNumeric, &[Fixed(like), Int(a)]) => Numeric::new(a.into(), 0)?.cast(like.scale).map(Fixed),
        (Builtin::NumericToInt, &[Fixed(a)]) => a.truncate().map(Int),
        (Builtin::DateToDays, &[Value::Date(days)]) => Some(Int(days.into())),
        (Builtin::DaysToDate, &[Int(days)]) => DAYS.contains(&days).then_some(Value::Date(days as i32)),
        (Builtin::TimeToMicroseconds, &[Value::Time(time)]) => Some(Int(time)),
        (Builtin::MicrosecondsToTime, &[Int(time)]) => MICROSECONDS.contains(&time).then_some(Value::Time(time)),
        (Builtin::BigScale, [Big(a)]) => Some(Int(a.scale)),
        (Builtin::BigPrecision, [Big(a)]) => Some(Int(a.precision())),
        (Builtin::AddBig, [Big(a), Big(b)]) => big(a.plus(b, 1)),
        (Builtin::SubBig, [Big(a), Big(b)]) => big(a.plus(b, -1)),
        (Builtin::MulBig, [Big(a), Big(b)]) => big(a.times(b)),
        (Builtin::DivBig, [Int(scale), Int(mode), Big(a), Big(b)]) => big(a.over(b, *scale, Rounding::numbered(*mode)?)),
        (Builtin::ShiftBig, [Int(places), Big(a)]) => big(a.shifted_right(*places)),
        (Builtin::BigToNumeric, [Fixed(like), Big(a)]) => a.to_numeric(like.scale).map(Fixed),
        (Builtin::NumericToBig, [Fixed(a)]) => big(BigNumeric::new(a.units().into(), a.scale.into())),
        _ => return None,
    })
}
