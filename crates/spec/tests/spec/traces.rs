//! Monitors and chosen values, against a direct reading of random formulas over whole traces.

use crate::mock::{Mock, State};
use crate::{formula, seeds};
use indenture_spec::{Binary, Expr, Form, Quantifier, Unary, judge, predicate_of_formula};
use indenture_term::{BigInt, Term, Terms, U256, to_integer};
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use std::collections::BTreeMap;

/// In a shape, `T` stands for a truth and `N` for a number.
const TRUTHS: &[&str] = &[
    "!T",
    "T && T",
    "T || T",
    "T ==> T",
    "T <==> T",
    "T != T",
    "T ? T : T",
    "always(T)",
    "always(T)",
    "once(T)",
    "!once(T)",
    "prev(T)",
    "T since T",
    "N < N",
    "N >= N",
    "N == N",
    "forall k: bool. T",
    "forall k: bool. T",
    "exists k: bool. T",
];
const NUMBERS: &[&str] =
    &["N + N", "N - N", "-N", "N * 3", "T ? N : N", "prev(N)", "SUM(N)", "SUM(N)", "min(N, N)", "max(N, N)", "abs(N)"];

fn generate(rng: &mut SmallRng, shape: &str, depth: usize, bound: bool) -> String {
    let bound = bound || shape.contains("k:");
    let mut expand = |character: char| {
        let (shapes, leaves): (_, &[&str]) = match character {
            'T' if bound => (TRUTHS, &["k == p", "k == q", "k", "p"]),
            'T' => (TRUTHS, &["p", "q", "p", "q", "INIT", "true"]),
            'N' => (NUMBERS, &["x", "y", "s", "1", "SUM(m)", "m[0]"]),
            _ => return character.to_string(),
        };
        if depth == 0 || rng.random_ratio(1, 6) {
            return format!("({})", leaves.choose(rng).unwrap());
        }
        let shape = shapes.choose(rng).unwrap();
        format!("({})", generate(rng, shape, depth - 1, bound))
    };
    shape.chars().map(&mut expand).collect()
}

fn state(rng: &mut SmallRng) -> State {
    let words = [U256::ZERO, U256::ONE, U256::from(2), U256::MAX, U256::MAX - U256::ONE, U256::ONE << 255];
    std::array::from_fn(|index| if index < 3 { *words.choose(rng).unwrap() } else { U256::from(rng.random::<bool>()) })
}

/// The value after the last step of `trace`, with truths as 0 and 1.
fn read(expr: &Expr, trace: &[State], k: bool) -> BigInt {
    let [x, y, s, p, q] = trace[trace.len() - 1];
    let at = |expr: &Expr, steps: usize| read(expr, &trace[..steps], k);
    let (now, steps) = (|expr: &Expr| at(expr, trace.len()), || 1..=trace.len());
    let holds = |expr: &Expr, steps: usize| at(expr, steps) != BigInt::ZERO;
    match &expr.form {
        Form::Truth(truth) => (*truth).into(),
        Form::Number(number) => number.clone(),
        Form::Init => (trace.len() == 1).into(),
        Form::Variable(_) => k.into(),
        Form::Index(..) => to_integer(x),
        Form::Name(name) if name == "s" => BigInt::from_signed_bytes_be(&s.to_be_bytes::<32>()),
        Form::Name(name) => to_integer([x, y, p, q]["xypq".find(name).unwrap()]),
        Form::Conditional(parts) => now(&parts[if holds(&parts[0], trace.len()) { 1 } else { 2 }]),
        Form::Quantified(Quantifier::Forall, _, body) => read(body, trace, false).min(read(body, trace, true)),
        Form::Quantified(Quantifier::Exists, _, body) => read(body, trace, false).max(read(body, trace, true)),
        Form::Unary(op, a) => match op {
            Unary::Not => 1 - now(a),
            Unary::Negate => -now(a),
            Unary::Abs => now(a).max(-now(a)),
            Unary::Always => steps().all(|step| holds(a, step)).into(),
            Unary::Once => steps().any(|step| holds(a, step)).into(),
            Unary::Prev => at(a, (trace.len() - 1).max(1)),
            Unary::Sum if a.to_string() == "m" => to_integer(x) + to_integer(y),
            Unary::Sum => steps().map(|step| at(a, step)).sum(),
        },
        Form::Binary(Binary::Since, a, b) => {
            steps().any(|began| holds(b, began) && steps().skip(began).all(|step| holds(a, step))).into()
        }
        Form::Binary(op, a, b) => match (op, now(a), now(b)) {
            (Binary::And | Binary::Min, a, b) => a.min(b),
            (Binary::Or | Binary::Max, a, b) => a.max(b),
            (Binary::Implies, a, b) => (a <= b).into(),
            (Binary::Iff | Binary::Equal, a, b) => (a == b).into(),
            (Binary::Unequal, a, b) => (a != b).into(),
            (Binary::Less, a, b) => (a < b).into(),
            (Binary::AtLeast, a, b) => (a >= b).into(),
            (Binary::Add, a, b) => a + b,
            (Binary::Subtract, a, b) => a - b,
            (Binary::Multiply, a, b) => a * b,
            _ => unreachable!(),
        },
        _ => unreachable!(),
    }
}

/// The first step after which the judgement fails. `None` if the formula is refused, or needs definitions.
fn first_failure(formula: &Expr, trace: &[State], mut known: BTreeMap<String, U256>) -> Option<usize> {
    let terms = Terms::default();
    for (step, &after) in trace.iter().enumerate() {
        let mock = |symbolic: bool, before: Option<State>, known: &BTreeMap<String, U256>| {
            let mut mock = Mock::new(&terms, symbolic, before, after);
            mock.known = known.clone();
            mock
        };
        let [symbols, values] = [true, false].map(|symbolic| mock(symbolic, trace[..step].last().copied(), &known));
        let symbolic = judge(&terms, &symbols, formula).ok().filter(|judgement| judgement.definitions.is_empty())?;
        let concrete = judge(&terms, &values, formula).unwrap();
        assert_eq!(terms.value(concrete.holds), Some(symbols.value(symbolic.holds)), "{formula}");
        assert_eq!(symbolic.monitors.len(), concrete.monitors.len(), "{formula}");
        for (symbolic, concrete) in symbolic.monitors.into_iter().zip(concrete.monitors) {
            assert_eq!((&symbolic.key, Some(symbols.value(symbolic.value))), (&concrete.key, terms.value(concrete.value)));
            assert_eq!(known.insert(concrete.key, symbols.value(symbolic.value)).is_some(), step > 0, "{formula}");
        }
        let lemma = predicate_of_formula(&terms, &mock(false, Some(after), &known), formula);
        assert!(lemma.is_none_or(|lemma| lemma == concrete.holds), "{formula}");
        if concrete.holds == Term::FALSE {
            return Some(step);
        }
    }
    Some(trace.len())
}

#[test]
fn a_judgement_first_fails_where_the_formula_does() {
    let (mut compared, mut quantified, mut late) = (0, 0, 0);
    for seed in seeds(6000) {
        let mut rng = SmallRng::seed_from_u64(seed);
        let shape = ["T", "T", "T || T", "N == N || N < N"].choose(&mut rng).unwrap();
        let expr = formula(&generate(&mut rng, shape, 3, false));
        assert_eq!(format!("{:#}", formula(&expr.to_string())), format!("{expr:#}"));
        let trace: Vec<State> = (0..6).map(|_| state(&mut rng)).collect();
        let binders =
            expr.parts().filter_map(|part| if let Form::Quantified(_, bound, _) = &part.form { bound.first() } else { None });
        let keys: Vec<&String> = binders.map(|variable| &variable.key).collect();
        let choice = |bits: usize| keys.iter().enumerate().map(|(at, &key)| (key.clone(), U256::from(bits >> at & 1))).collect();
        let failures: Option<Vec<usize>> = (0..1 << keys.len()).map(|bits| first_failure(&expr, &trace, choice(bits))).collect();
        let Some(failures) = failures else { continue };
        let expected = (0..trace.len()).find(|&step| read(&expr, &trace[..=step], false) == BigInt::ZERO).unwrap_or(trace.len());
        assert_eq!(failures.into_iter().min(), Some(expected), "seed {seed}: {expr}");
        compared += 1;
        quantified += usize::from(!keys.is_empty());
        late += usize::from(0 < expected && expected < trace.len());
    }
    println!("{compared} formulas, {quantified} with quantifiers, {late} that fail after the first step");
    assert!(compared > 2000 && quantified > 200 && late > 300);
}
