//! Terms and the solver chain against evaluation, brute force and Z3.

#![cfg(test)]

mod chain;
mod derived;
mod encodings;
mod idioms;
mod invariants;
mod numbers;
mod random;
mod ranges;
mod rewrites;
mod spacer_replies;
mod workers;

use indenture_solver::{Workers, Z3};
use indenture_term::{Node, Op, Range, Term, Terms, U256};
use indenture_toolchain::Toolchain;
use std::time::Duration;

fn real_workers() -> Workers {
    Workers::new(Toolchain::new(false).z3().unwrap())
}

/// Limited by its count of steps, so that it answers the same on every machine.
fn z3(workers: &Workers, steps: u64) -> Z3<'_> {
    Z3 { workers, steps, patience: Duration::from_secs(300), repeatable: true }
}

/// `INDENTURE_ROUNDS=20` makes every random test twenty times as long.
fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..usual * std::env::var("INDENTURE_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap())
}

fn variables<const N: usize>(terms: &Terms, bits: usize) -> [Term; N] {
    std::array::from_fn(|_| terms.variable(Range::bits(bits), U256::ZERO))
}

fn unsimplified(terms: &Terms, op: Op, args: &[Term]) -> Term {
    terms.unsimplified(Node { op, args: args.into() })
}

fn differ(terms: &Terms, a: Term, b: Term) -> Term {
    unsimplified(terms, Op::Not, &[unsimplified(terms, Op::Eq, &[a, b])])
}
