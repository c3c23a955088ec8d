//! Runs the prover's traces on revm, and reads the property off the states that result.

mod concrete;
mod director;
mod judge;
mod perform;
mod realise;

use crate::machine::{Bytes, Context};
use alloy_primitives::Address;
use indenture_prover::Statement;
use indenture_term::Term;

pub use judge::{Case, Claim, Witness};
pub use realise::realise;

/// What a note in a trace is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tag {
    /// Each [`super::model::workshop::Setting`], and at the start the chain's id.
    Block,
    /// The sender, the address, the value and the arguments.
    Deploy,
    /// The sender, the target, the value, the data's length, its first four bytes and the words after those.
    Call,
    /// The sender, the target and the value. With no target, time passes.
    Force,
    /// The callee, whether it accepts, whether it is frozen, and its answer's length and words.
    CallOut,
    /// The account, the amount, and whether it is forced in during a call.
    Gift,
    /// These two: the account, the value, and whether that is at the start of the step.
    Purse,
    CodeLen,
    /// An offset, the word there, and whether that is in the call's own data.
    Datum,
    /// The words of the answer.
    Pick,
    /// A variable of the specification, by its place among those noted, and its value.
    Value,
}

impl Tag {
    const ALL: [Tag; 11] = [
        Tag::Block,
        Tag::Deploy,
        Tag::Call,
        Tag::Force,
        Tag::CallOut,
        Tag::Gift,
        Tag::Purse,
        Tag::CodeLen,
        Tag::Datum,
        Tag::Pick,
        Tag::Value,
    ];

    pub fn note(self, values: impl IntoIterator<Item = Term>) -> Statement {
        Statement::Note { tag: self as u32, values: values.into_iter().collect() }
    }

    pub fn call(cx: &Context, caller: Term, target: Address, value: Term, known: &Bytes, len: Term) -> Statement {
        let words = known.part(4, known.len().saturating_sub(4)).words(cx.terms);
        Tag::Call.note([caller, cx.address(target), value, len, known.selector(cx.terms)].into_iter().chain(words))
    }
}
