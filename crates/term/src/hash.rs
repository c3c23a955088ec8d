//! Keccak-256 as an injective function that agrees with every hash computed so far.

use crate::rewrite::Outcome;
use crate::{Op, Rewrite, Term, Terms, U256};

#[derive(Clone)]
pub(crate) struct Preimage {
    pub(crate) bytes: u32,
    pub(crate) words: Vec<Term>,
}

impl Terms {
    /// The last word is padded with zeros on the right.
    pub fn hash(&self, words: &[Term], bytes: usize) -> Term {
        self.make(Op::Hash { bytes: bytes as u32 }, words)
    }

    /// The greatest hash computed so far that is at most `value`, and within `reach` of it.
    pub fn hash_below(&self, value: U256, reach: U256) -> Option<U256> {
        let span = value.saturating_sub(reach)..=value;
        let own = self.own.borrow().preimages.range(span.clone()).next_back().map(|(&hash, _)| hash);
        own.max(self.base.preimages.range(span).next_back().map(|(&hash, _)| hash))
    }

    /// The length and words that were hashed, for a symbolic hash or a computed one.
    pub fn preimage(&self, term: Term) -> Option<(u32, Vec<Term>)> {
        if let Op::Hash { bytes } = self.op(term) {
            return Some((bytes, self.node(term).args.to_vec()));
        }
        self.preimage_of(self.value(term)?)
    }

    pub fn preimage_of(&self, hash: U256) -> Option<(u32, Vec<Term>)> {
        let known = self.base.preimages.get(&hash).cloned().or_else(|| self.own.borrow().preimages.get(&hash).cloned())?;
        Some((known.bytes, known.words))
    }

    pub(crate) fn equal_hashes(&self, a: Term, b: Term) -> Outcome {
        let ((bytes, words), (other_bytes, others)) = (self.preimage(a)?, self.preimage(b)?);
        let rule = if self.value(b).is_some() { Rewrite::EqKnownHash } else { Rewrite::EqHashes };
        if bytes != other_bytes {
            return Some((rule, Term::FALSE));
        }
        // The last word is most often a constant, which settles it at once.
        Some((rule, self.all(words.into_iter().zip(others).rev().map(|(word, other)| self.eq(word, other)))))
    }
}
