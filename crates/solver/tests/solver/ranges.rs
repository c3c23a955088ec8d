//! Ranges and facts never leave out a value that can occur.

use crate::random::Random;
use crate::seeds;
use indenture_solver::Facts;
use indenture_term::{Op, Range, Terms, U256};

#[test]
fn an_operators_range_holds_its_values() {
    use Op::*;
    let terms = Terms::default();
    let unary =
        [Not, Slice { low: 0, len: 8 }, Slice { low: 4, len: 4 }, Slice { low: 96, len: 160 }, Slice { low: 0, len: 255 }];
    let binary = [Add, Sub, Monus, Mul, Div, Rem, Exp, And, Or, Xor, Eq, Lt, MulWraps];
    for seed in seeds(2000) {
        let mut random = Random::new(&terms, seed);
        for (ops, arity) in [(&unary[..], 1), (&binary, 2), (&[AddMod, MulMod, Ite], 3)] {
            let range = |_| if seed % 2 == 0 { random.range() } else { random.short_range(20) };
            let ranges: Vec<Range> = (0..arity).map(range).collect();
            for _ in 0..8 {
                let values: Vec<U256> = ranges.iter().map(|&range| random.within(range)).collect();
                for &op in ops {
                    assert!(Range::of(op, &ranges).contains(op.evaluate(&values).unwrap()), "{op:?} of {values:?} in {ranges:?}");
                }
            }
        }
    }
}

#[test]
fn a_terms_range_holds_its_values_and_fits_its_user() {
    for seed in seeds(5000) {
        let terms = Terms::default();
        let mut random = Random::new(&terms, seed);
        let parts = terms.subterms(random.terms(30));
        for model in (0..8).map(|_| random.model()) {
            let outside = parts.iter().find(|&&part| !terms.range(part).contains(model.value(&terms, part)));
            assert_eq!(outside.map(|&part| terms.show(part, 6)), None, "seed {seed}");
        }
        for part in parts {
            let (node, width) = (terms.node(part), |term| terms.range(term).high.bit_len());
            let fits = match (node.op, &node.args[..]) {
                (Op::Join { at }, &[high, low]) => width(low) <= at.into() && width(high) <= 256 - usize::from(at),
                (Op::Not | Op::Both | Op::Either, args) => args.iter().all(|&arg| terms.is_condition(arg)),
                (Op::Ite, args) => terms.is_condition(args[0]),
                _ => true,
            };
            assert!(fits, "seed {seed}: {}", terms.show(part, 6));
        }
    }
}

#[test]
fn facts_keep_the_point_at_which_their_conditions_hold() {
    let mut narrowed = 0;
    for seed in seeds(5000) {
        let terms = Terms::default();
        let mut random = Random::new(&terms, seed);
        let (model, mut facts) = (random.model(), Facts::default());
        for _ in 0..12 {
            let condition = random.condition();
            let holds = model.holds(&terms, condition);
            assert_ne!(facts.decide(&terms, condition), Some(!holds), "seed {seed}");
            assert!(facts.assume(&terms, if holds { condition } else { terms.not(condition) }), "seed {seed}");
            assert_eq!(facts.decide(&terms, condition), Some(holds), "seed {seed}");
        }
        let fixed = random.term();
        assert!(facts.fix(&terms, fixed, model.value(&terms, fixed)), "seed {seed}");
        for part in terms.subterms(random.made) {
            assert!(facts.range(&terms, part).contains(model.value(&terms, part)), "seed {seed}: {}", terms.show(part, 6));
            narrowed += usize::from(facts.range(&terms, part) != terms.range(part));
        }
    }
    assert!(narrowed > 0);
}
