//! Numbers that never wrap, against big integers, the encodings and the local search.

use crate::random::Random;
use crate::{differ, real_workers, seeds, unsimplified, variables, z3};
use indenture_solver::{Budget, Encoding, Model, Reply, Solver};
use indenture_term::{BigInt, Memo, Number, Op, Term, Terms, U256, to_integer};
use rand::Rng;
use rand::seq::IndexedRandom;

/// A random number, with its value in the model as big integers work it out.
fn number(terms: &Terms, random: &mut Random, model: &Model, depth: usize) -> (Number, BigInt) {
    let [x, y] = [(); 2].map(|()| *random.variables.choose(&mut random.rng).unwrap());
    let value = |term: Term| to_integer(model.value(terms, term));
    if depth == 0 {
        return match random.rng.random_range(0..8) {
            0 => (Number::signed(terms, x), BigInt::from_signed_bytes_be(&model.value(terms, x).to_be_bytes::<32>())),
            1 => (Number::limbs(terms, x, y), (value(x) << 256) + value(y)),
            2 | 3 => {
                let constant = to_integer(random.word()) << *[0usize, 0, 0, 300].choose(&mut random.rng).unwrap();
                (Number::constant(constant.clone()), constant)
            }
            _ => (Number::word(terms, x), value(x)),
        };
    }
    let [(a, p), (b, q)] = [depth - 1, random.rng.random_range(0..depth)].map(|depth| number(terms, random, model, depth));
    match random.rng.random_range(0..7) {
        0 | 1 => (&a + &b, p + q),
        2 | 3 => (&a - &b, p - q),
        4 => (&a * &b, p * q),
        5 => (-&a, -p),
        _ => (Number::choose(terms, terms.lt(x, y), &a, &b), if value(x) < value(y) { p } else { q }),
    }
}

/// Comparisons with their truth in the model, some of them on the very edge.
fn comparisons(terms: &Terms, random: &mut Random, model: &Model, depth: usize) -> Vec<(Term, bool)> {
    let [(a, p), other] = [depth, depth - 1].map(|depth| number(terms, random, model, depth));
    assert_eq!(a.evaluate(|term| model.value(terms, term)), p);
    assert_eq!(to_integer(model.value(terms, a.to_word(terms))), &p & to_integer(U256::MAX));
    let (least, greatest) = a.bounds(terms);
    assert!(least <= p && p <= greatest);
    let near: BigInt = &p + random.rng.random_range(-1..2);
    [other, (Number::constant(near.clone()), near)]
        .into_iter()
        .flat_map(|(b, q)| [(terms.below(&a, &b), p < q), (terms.at_most(&a, &b), p <= q), (terms.equal(&a, &b), p == q)])
        .collect()
}

#[test]
fn numbers_agree_with_big_integers_also_after_substitution() {
    for seed in seeds(2000) {
        let terms = Terms::default();
        let mut random = Random::new(&terms, seed);
        let model = random.model();
        for (condition, truth) in comparisons(&terms, &mut random, &model, 3) {
            assert_eq!(model.holds(&terms, condition), truth, "seed {seed}");
            if let Some((left, right)) = terms.as_comparison(condition) {
                assert_eq!((&left - &right).evaluate(|term| model.value(&terms, term)) < BigInt::ZERO, truth, "seed {seed}");
            }
            let mut rest = condition;
            for &variable in &random.variables {
                let value = terms.constant(model.value(&terms, variable));
                rest = terms.substitute(rest, &Memo::new([(variable, value)].into_iter().collect()));
                assert_eq!(model.holds(&terms, rest), truth, "seed {seed}");
            }
            assert_eq!(terms.value(rest), Some(U256::from(truth)), "seed {seed}");
        }
    }
}

#[test]
fn each_encoding_gives_a_comparison_its_truth_and_no_other() {
    let workers = real_workers();
    for seed in seeds(60) {
        let terms = Terms::default();
        let mut random = Random::new(&terms, seed);
        let model = random.model();
        let value = |term: Term| terms.constant(model.value(&terms, term));
        let point: Vec<Term> = random.variables.iter().map(|&term| unsimplified(&terms, Op::Eq, &[term, value(term)])).collect();
        let wrong = comparisons(&terms, &mut random, &model, 2).into_iter().map(|(term, _)| differ(&terms, term, value(term)));
        let any_wrong = wrong.fold(Term::FALSE, |any, next| unsimplified(&terms, Op::Either, &[any, next]));
        for encoding in [Encoding::Integers, Encoding::Vectors] {
            let ask = |claim: Term| z3(&workers, 5_000_000).check(&terms, &[&point[..], &[claim]].concat(), encoding);
            assert!(matches!(ask(any_wrong), Reply::Unsat), "seed {seed} as {encoding:?}");
            assert!(matches!(ask(unsimplified(&terms, Op::Not, &[any_wrong])), Reply::Sat(_)), "seed {seed} as {encoding:?}");
        }
    }
}

#[test]
fn comparisons_are_plain_words_when_they_fit() {
    let terms = Terms::default();
    let ([x, y], [small]) = (variables(&terms, 256), variables(&terms, 96));
    let [a, b, c] = [x, y, small].map(|term| Number::word(&terms, term));
    assert_eq!(terms.below(&(&a + &c), &(&b + &c)), terms.lt(x, y));
    assert_eq!(terms.below(&a, &(&b + &Number::constant(1))), terms.le(x, y));
    assert_eq!(terms.equal(&(&c * &c), &a), terms.eq(terms.mul(small, small), x));
    let wide = terms.below(&(&a + &c), &b);
    assert_eq!(terms.as_comparison(wide), Some((&a + &c, b)));
    assert_eq!(terms.substitute(wide, &Memo::new([(small, Term::ZERO)].into_iter().collect())), terms.lt(x, y));
}

#[test]
fn the_local_search_meets_most_comparisons_that_can_be_met() {
    let (workers, budget) = (real_workers(), Budget::default());
    let (mut asked, mut met) = (0, 0);
    for seed in seeds(300) {
        let terms = Terms::default();
        let mut random = Random::new(&terms, seed);
        let model = random.model();
        for (condition, truth) in comparisons(&terms, &mut random, &model, 2) {
            let goal = if truth { condition } else { terms.not(condition) };
            if !Model::default().holds(&terms, goal) {
                asked += 1;
                met += usize::from(Solver::new(&terms, &workers, &budget).guess_from(&[goal], Model::default()).is_some());
            }
        }
    }
    println!("the local search meets {met} of {asked}");
    assert!(met * 10 >= asked * 8);
}

#[test]
fn a_guess_keeps_what_it_starts_from() {
    let (terms, workers, budget) = (Terms::default(), real_workers(), Budget::default());
    let [x, y, apart] = variables(&terms, 256);
    let read = terms.make(Op::Apply { function: 0, bits: 256 }, &[apart]);
    let mut start = Model::default();
    start.set(apart, U256::from(7));
    start.set_function(0, &[U256::from(7)], U256::from(9));
    let beyond = terms.below(&Number::of_value(U256::MAX), &(&Number::word(&terms, x) + &Number::word(&terms, y)));
    let solver = Solver::new(&terms, &workers, &budget);
    let found = solver.guess_from(&[beyond], start.clone()).unwrap();
    assert!(found.holds(&terms, beyond));
    assert_eq!(found.value(&terms, read), U256::from(9));
    assert!(solver.guess_from(&[beyond, terms.not(x)], start).is_none());
}
