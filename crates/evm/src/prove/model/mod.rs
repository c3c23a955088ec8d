//! Builds the prover's transition system from bytecode.
//!
//! Unlike a scan's summaries, its paths cover everything that can happen: any calldata, any number of turns and of calls
//! back, any answer from outside. Where they can't, they end in a gap, and no proof stands unless the gap is never met.

pub mod assertions;
pub mod calldata;
mod components;
pub mod deploy;
pub mod explore;
mod generalise;
mod label;
pub mod lift;
pub mod moves;
mod pattern;
pub mod slots;
pub mod transcribe;
pub mod tree;
mod variables;
pub mod workshop;
pub mod world;
