//! Solvers that overrun, crash or aren't there.

use crate::chain::cycle;
use crate::{real_workers, variables, z3};
use indenture_solver::{Answer, Budget, Effort, Encoding, GaveUp, Reply, Solver, Workers, Z3};
use indenture_term::{Op, Term, Terms, low_mask};
use std::path::PathBuf;
use std::time::Duration;

#[test]
fn the_query_after_an_overrun_gets_its_own_answer() {
    let (terms, workers) = (Terms::default(), real_workers());
    let [p, q] = variables(&terms, 128);
    // Two Mersenne primes, which no bit-vector solver finds.
    let product = terms.constant(low_mask(127) * low_mask(107));
    let factors = [terms.eq(terms.mul(p, q), product), terms.lt(Term::ONE, p), terms.lt(Term::ONE, q)];
    let impatient = Z3 { patience: Duration::from_millis(20), ..z3(&workers, u64::MAX) };
    assert!(matches!(impatient.check(&terms, &factors, Encoding::Vectors), Reply::Unknown));
    assert!(matches!(z3(&workers, 500_000).check(&terms, &cycle(&terms), Encoding::Integers), Reply::Unsat));
}

fn assert_fails(program: PathBuf) {
    let (terms, workers, budget) = (Terms::default(), Workers::new(program), Budget::default());
    let answer = Solver::new(&terms, &workers, &budget).solve(&cycle(&terms), Effort::Steps(500_000));
    assert!(matches!(answer, Answer::Unknown(GaveUp::Failed(_))), "{answer:?}");
}

#[test]
fn a_missing_solver_is_a_failure() {
    assert_fails(PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("no-such-solver"));
}

#[test]
fn a_solver_that_exits_is_a_failure() {
    assert_fails(PathBuf::from("false"));
}

#[test]
fn running_out_of_memory_is_an_overrun() {
    let (terms, workers) = (Terms::default(), real_workers());
    let [a, b, modulus] = variables(&terms, 256);
    let power = (0..4).fold(a, |product, _| terms.make(Op::MulMod, &[product, b, modulus]));
    let reply = z3(&workers, u64::MAX).check(&terms, &[terms.eq(power, terms.number(12_345))], Encoding::Vectors);
    assert!(matches!(reply, Reply::Unknown), "{reply:?}");
}
