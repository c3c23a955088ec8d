//! The machine against revm.

#![cfg(test)]

mod corners;
#[expect(dead_code, reason = "only the conformance runner hashes logs")]
mod harness;
mod program;
mod random;
