//! What a path does, in order.

use super::{Bytes, Cell, Site};
use alloy_primitives::Address;
use indenture_term::{Term, Terms};

/// A condition that the path rests on.
#[derive(Clone, Copy, Debug)]
pub struct Guard {
    pub condition: Term,
    pub site: Site,
}

#[derive(Clone, Copy, Debug)]
pub struct Write {
    pub cell: Cell,
    pub value: Term,
    pub site: Site,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Asset {
    Ether,
    /// An outside token, by its address. An ERC-721 token counts as one unit.
    Token(Term),
}

#[derive(Clone, Copy, Debug)]
pub struct Payment {
    pub asset: Asset,
    pub from: Term,
    pub to: Term,
    /// Zero if the payment fails.
    pub amount: Term,
    pub site: Site,
}

/// A call to code that isn't in the input.
#[derive(Clone, Debug)]
pub struct OutsideCall {
    pub site: Site,
    pub callee: Term,
    pub value: Term,
    pub input: Bytes,
    pub delegated: bool,
    /// The callee's own choice not to fail.
    pub accepts: Term,
    /// The flag that the caller sees.
    pub succeeded: Term,
    /// What the callee returns, unless it is a standard token.
    pub answer: Bytes,
    pub answer_len: Term,
    /// Whether the callee is taken for a standard token.
    pub to_token: Term,
    /// If so, for an ERC-721 one.
    pub moves_item: bool,
    pub honours: Term,
    /// Whether the callee has the gas and the right to change state by calling back. A new epoch follows.
    pub opens_epoch: bool,
    /// A caller further up reverted afterwards.
    pub undone: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WrapKind {
    Add,
    Sub,
    Mul,
    Truncate,
}

/// An operation whose true result may not fit.
#[derive(Clone, Copy, Debug)]
pub struct Wrap {
    pub site: Site,
    pub kind: WrapKind,
    pub operands: [Term; 2],
    pub result: Term,
    pub condition: Term,
}

#[derive(Clone, Debug)]
pub enum Event {
    Write(Write),
    Payment(Payment),
    Call(Box<OutsideCall>),
    /// A call between contracts of the input failed, and its caller went on.
    FailedCall(Site),
    Wrap(Wrap),
    Log {
        site: Site,
        account: Address,
        topics: Vec<Term>,
        data: Bytes,
    },
    SelfDestruct {
        site: Site,
        account: Address,
    },
    Create {
        site: Site,
        account: Address,
    },
    /// A read of the block or of `tx.origin`. `argument` is the number given to `BLOCKHASH`.
    Observe {
        site: Site,
        value: Term,
        argument: Option<Term>,
    },
    /// The code asks how much ether an account has.
    ReadsBalance,
    /// `ecrecover` of symbolic data. A signer of zero stands for a bad signature.
    Recover {
        digest: Term,
        signature: [Term; 3],
        signer: Term,
    },
    /// Another precompile on symbolic data, with a made-up result.
    Compute {
        address: Address,
        input: Bytes,
        output: Vec<Term>,
    },
    /// The loop bound kept the path from going round again. Whether it does depends on `cells`.
    LoopBound {
        site: Site,
        cells: Vec<Cell>,
    },
}

impl Event {
    /// The same event with every term changed.
    pub fn map(&self, terms: &Terms, change: &mut impl FnMut(Term) -> Term) -> Event {
        let mut event = self.clone();
        let (words, strings): (Vec<&mut Term>, Vec<&mut Bytes>) = match &mut event {
            Event::Write(Write { cell, value, .. }) => (vec![&mut cell.owner, &mut cell.key, value], vec![]),
            Event::Payment(Payment { asset: Asset::Token(token), from, to, amount, .. }) => {
                (vec![token, from, to, amount], vec![])
            }
            Event::Payment(Payment { from, to, amount, .. }) => (vec![from, to, amount], vec![]),
            Event::Call(call) => {
                // `accepts` and `honours` stay the variables that they are, so that a model can be asked for them.
                let OutsideCall { callee, value, input, succeeded, answer, answer_len, to_token, .. } = &mut **call;
                (vec![callee, value, succeeded, answer_len, to_token], vec![input, answer])
            }
            Event::Wrap(Wrap { operands: [a, b], result, condition, .. }) => (vec![a, b, result, condition], vec![]),
            Event::Log { topics, data, .. } => (topics.iter_mut().collect(), vec![data]),
            Event::Observe { value, argument: Some(number), .. } => (vec![value, number], vec![]),
            Event::Recover { digest, signature: [v, r, s], signer } => (vec![digest, v, r, s, signer], vec![]),
            Event::Compute { input, output, .. } => (output.iter_mut().collect(), vec![input]),

            Event::Observe { .. }
            | Event::ReadsBalance
            | Event::LoopBound { .. }
            | Event::FailedCall(_)
            | Event::SelfDestruct { .. }
            | Event::Create { .. } => (vec![], vec![]),
        };
        words.into_iter().for_each(|word| *word = change(*word));
        strings.into_iter().for_each(|bytes| *bytes = bytes.map(terms, &mut *change));
        event
    }
}
