//! The property language, on a small made-up platform.

#![cfg(test)]

mod arithmetic;
mod errors;
mod meaning;
mod mock;
mod syntax;
mod traces;

use indenture_spec::{Expr, parse};

fn formula(text: &str) -> Expr {
    let spec = parse(&format!("property p {{ {text}; }}")).unwrap_or_else(|error| panic!("{text}: {error}"));
    spec.properties[0].formula.clone()
}

/// `INDENTURE_ROUNDS=20` makes every random test twenty times as long.
fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..usual * std::env::var("INDENTURE_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap())
}
