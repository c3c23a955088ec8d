//! The two encodings agree with each other and with evaluation.

use crate::random::Random;
use crate::{differ, real_workers, seeds, unsimplified, z3};
use indenture_solver::{Encoding, Reply};
use indenture_term::{Op, Term, Terms, U256};

const ENCODINGS: [Encoding; 2] = [Encoding::Integers, Encoding::Vectors];

/// Whether the encoding says all there is to say about the terms.
fn is_exact(terms: &Terms, roots: &[Term], encoding: Encoding) -> bool {
    terms.subterms(roots.iter().copied()).into_iter().all(|part| match terms.op(part) {
        Op::And | Op::Or | Op::Xor => encoding == Encoding::Vectors,
        Op::Exp if terms.value(terms.node(part).args[1]).is_some_and(|power| power <= U256::from(8)) => true,
        Op::Exp => terms.value(terms.node(part).args[0]).is_some_and(|base| !base.bit(0)),
        _ => true,
    })
}

/// Bit-vectors run out of memory on these, unless the variables are fixed.
fn needs_a_wide_circuit(terms: &Terms, root: Term) -> bool {
    terms.subterms([root]).into_iter().map(|part| terms.node(part)).any(|node| {
        let is_wide = node.args.iter().any(|&arg| terms.range(arg).high.bit_len() > 32);
        is_wide && matches!(node.op, Op::Mul | Op::MulWraps | Op::Div | Op::Rem | Op::AddMod | Op::MulMod)
    })
}

#[test]
fn each_encoding_gives_a_term_its_value_and_no_other() {
    let workers = real_workers();
    for seed in seeds(150) {
        let terms = Terms::default();
        let mut random = Random::new(&terms, seed);
        let (made, model) = (random.terms(10), random.model());
        let value = |term: Term| terms.constant(model.value(&terms, term));
        let has_its_value = |&term: &Term| unsimplified(&terms, Op::Eq, &[term, value(term)]);
        let point: Vec<Term> = random.variables.iter().map(has_its_value).collect();
        for encoding in ENCODINGS {
            let ask = |claims: Vec<Term>| z3(&workers, 5_000_000).check(&terms, &[&point[..], &claims].concat(), encoding);
            let right = ask(made.iter().map(has_its_value).collect());
            assert!(matches!(right, Reply::Sat(_)), "seed {seed} as {encoding:?}: {right:?}");
            let exact = made.iter().filter(|&&term| is_exact(&terms, &[term], encoding));
            let or_differs =
                |any: Term, &term: &Term| unsimplified(&terms, Op::Either, &[any, differ(&terms, term, value(term))]);
            let wrong = ask(vec![exact.fold(Term::FALSE, or_differs)]);
            assert!(matches!(wrong, Reply::Unsat), "seed {seed} as {encoding:?}: {wrong:?}");
        }
    }
}

#[test]
fn the_encodings_agree_on_random_queries() {
    let workers = real_workers();
    let (mut both_sat, mut both_unsat) = (0, 0);
    for seed in seeds(150) {
        let terms = Terms::default();
        let mut random = Random::new(&terms, seed);
        let suits = |&condition: &Term| terms.value(condition).is_none() && !needs_a_wide_circuit(&terms, condition);
        let open = std::iter::repeat_with(|| random.condition()).take(60).filter(suits);
        let conditions: Vec<Term> = open.take(3).collect();
        let replies = ENCODINGS.map(|encoding| (encoding, z3(&workers, 50_000).check(&terms, &conditions, encoding)));
        let verdicts = replies.map(|(encoding, reply)| match reply {
            Reply::Sat(model) if conditions.iter().all(|&condition| model.holds(&terms, condition)) => Some(true),
            Reply::Sat(_) if is_exact(&terms, &conditions, encoding) => panic!("seed {seed}: a wrong model as {encoding:?}"),
            Reply::Unsat => Some(false),
            Reply::Sat(_) | Reply::Unknown => None,
            Reply::Failed(cause) => panic!("seed {seed}: {cause}"),
        });
        if let [Some(integers), Some(vectors)] = verdicts {
            assert_eq!(integers, vectors, "seed {seed}");
            *if integers { &mut both_sat } else { &mut both_unsat } += 1;
        }
    }
    println!("both encodings answer: {both_sat} satisfiable, {both_unsat} not");
    assert!(both_sat >= 20 && both_unsat >= 20);
}
