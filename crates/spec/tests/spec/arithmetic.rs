//! Division and large totals, against big integers.

use crate::formula;
use crate::mock::{Mock, State};
use indenture_spec::{assume, judge};
use indenture_term::{BigInt, Term, Terms, U256, exact_word, to_integer};

type Meaning = fn(&[BigInt; 3]) -> BigInt;

const OPERANDS: [(&str, Meaning); 6] = [
    ("x", |[x, ..]| x.clone()),
    ("s", |[.., s]| s.clone()),
    ("(y - x)", |[x, y, _]| y - x),
    ("(x * y + 1)", |[x, y, _]| x * y + 1),
    ("(s * y)", |[_, y, s]| s * y),
    ("-7", |_| BigInt::from(-7)),
];

fn states() -> impl Iterator<Item = (State, [BigInt; 3])> {
    let words = [U256::ZERO, U256::from(10), U256::ONE << 255, U256::MAX - U256::from(2)];
    (0..64).map(move |pick: usize| {
        let [x, y, s] = [0, 2, 4].map(|shift| words[pick >> shift & 3]);
        ([x, y, s, U256::ZERO, U256::ZERO], [to_integer(x), to_integer(y), BigInt::from_signed_bytes_be(&s.to_be_bytes::<32>())])
    })
}

/// Gives the limbs that the judgement asked for the magnitude of `quotient`.
fn set_quotient(mock: &Mock, quotient: &BigInt) {
    let magnitude = BigInt::from(quotient.magnitude().clone());
    for (index, (_, limb)) in mock.asked.borrow().iter().filter(|(key, _)| key.starts_with("limb")).enumerate() {
        mock.values.borrow_mut().insert(*limb, exact_word(&((&magnitude >> (256 * index)) & to_integer(U256::MAX))).unwrap());
    }
}

/// The expression has the value, on constants and on symbols, and the definitions allow the true quotient alone.
fn check(text: &str, state: State, value: &BigInt, quotient: Option<&BigInt>) {
    let (terms, claim) = (Terms::default(), formula(&format!("{text} == {value}")));
    let concrete = judge(&terms, &Mock::new(&terms, false, None, state), &claim).unwrap();
    assert!(concrete.holds == Term::TRUE && concrete.definitions.is_empty(), "{claim}");
    let mock = Mock::new(&terms, true, None, state);
    let symbolic = judge(&terms, &mock, &claim).unwrap();
    let defined = terms.all(symbolic.definitions);
    set_quotient(&mock, quotient.unwrap_or(&BigInt::ZERO));
    assert_eq!(mock.value(terms.both(defined, symbolic.holds)), U256::ONE, "{claim}");
    for wrong in quotient.filter(|_| defined != Term::TRUE).into_iter().flat_map(|right| [right + 1, right - 1]) {
        set_quotient(&mock, &wrong);
        assert_eq!(mock.value(defined), U256::ZERO, "{claim}");
    }
}

#[test]
fn division_truncates_and_shifts_round_down() {
    for (state, values) in states() {
        for (left, a) in OPERANDS.map(|(text, meaning)| (text, meaning(&values))) {
            check(&format!("{left} >> 2"), state, &(&a >> 2), Some(&(&a >> 2)));
            for (right, b) in OPERANDS.map(|(text, meaning)| (text, meaning(&values))) {
                // The mock's arbitrary values are zero.
                let (quotient, remainder) = (a.checked_div(&b), if b == BigInt::ZERO { BigInt::ZERO } else { &a % &b });
                check(&format!("{left} / {right}"), state, &quotient.clone().unwrap_or_default(), quotient.as_ref());
                check(&format!("{left} % {right}"), state, &remainder, quotient.as_ref());
            }
        }
    }
}

#[test]
fn a_division_by_zero_has_any_value() {
    let terms = Terms::default();
    let mock = Mock::any_step(&terms);
    let holds = assume(&terms, &mock, &formula("x / y == 0")).unwrap().holds;
    mock.values.borrow_mut().insert(mock.asked.borrow()[0].1, U256::from(5));
    assert_eq!(mock.value(holds), U256::ZERO);
}

#[test]
fn a_total_of_large_amounts_is_exact() {
    let claim = formula("SUM(s * 1e18) < 0");
    for (state, [.., s]) in states() {
        let (terms, amount) = (Terms::default(), s * 10u64.pow(18));
        let mock = Mock::new(&terms, true, None, state);
        let symbolic = judge(&terms, &mock, &claim).unwrap();
        let concrete = judge(&terms, &Mock::new(&terms, false, None, state), &claim).unwrap();
        let limbs: Vec<U256> = concrete.monitors.iter().map(|monitor| terms.value(monitor.value).unwrap()).collect();
        let total = |at: usize| (to_integer(limbs[at]) << 256) + to_integer(limbs[at + 1]);
        assert_eq!(total(0) - total(2), amount);
        mock.values.borrow_mut().extend(mock.asked.borrow().iter().map(|&(_, high)| high).zip([limbs[0], limbs[2]]));
        assert_eq!(mock.value(terms.all(symbolic.definitions)), U256::ONE);
        assert_eq!(symbolic.monitors.iter().map(|monitor| mock.value(monitor.value)).collect::<Vec<_>>(), limbs);
    }
}
