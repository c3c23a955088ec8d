//! Strings of bytes, each a constant or a byte of a term. Memory, calldata, return data and code are all made of them.

use alloy_primitives::U256;
use indenture_term::{Term, Terms};
use smallvec::SmallVec;
use std::ops::{Deref, DerefMut};

const LAST: u8 = 31;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Byte {
    word: Term,
    /// From the most significant end.
    index: u8,
}

impl Byte {
    pub const ZERO: Byte = Byte::constant(0);

    pub const fn constant(value: u8) -> Self {
        Self { word: Term::from_byte(value), index: LAST }
    }

    pub fn value(self) -> Option<u8> {
        self.word.as_byte().filter(|_| self.index == LAST)
    }

    pub fn split(terms: &Terms, word: Term) -> [Byte; 32] {
        match terms.value(word) {
            Some(value) => value.to_be_bytes::<32>().map(Byte::constant),
            None => std::array::from_fn(|index| Byte { word, index: index as u8 }),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Bytes(pub Vec<Byte>);

impl Deref for Bytes {
    type Target = Vec<Byte>;

    fn deref(&self) -> &Vec<Byte> {
        &self.0
    }
}

impl DerefMut for Bytes {
    fn deref_mut(&mut self) -> &mut Vec<Byte> {
        &mut self.0
    }
}

impl Bytes {
    pub fn constant(bytes: &[u8]) -> Self {
        Self(bytes.iter().copied().map(Byte::constant).collect())
    }

    pub fn from_words(terms: &Terms, words: &[Term]) -> Self {
        Self(words.iter().flat_map(|&word| Byte::split(terms, word)).collect())
    }

    /// Reads zeros past the end, as do all the methods.
    pub fn part(&self, offset: usize, len: usize) -> Bytes {
        let mut part = self.get(offset..).unwrap_or_default().iter().take(len).copied().collect::<Vec<Byte>>();
        part.resize(len, Byte::ZERO);
        Bytes(part)
    }

    pub fn word(&self, terms: &Terms, offset: usize) -> Term {
        let at = |index: usize| self.get(offset.saturating_add(index)).copied().unwrap_or(Byte::ZERO);
        let bytes: [Byte; 32] = std::array::from_fn(at);
        if bytes.iter().all(|byte| byte.value().is_some()) {
            return terms.constant(U256::from_be_bytes(bytes.map(|byte| byte.value().unwrap_or(0))));
        }
        let continues =
            |a: &Byte, b: &Byte| (a.word == b.word && a.index + 1 == b.index) || (a.value().is_some() && b.value().is_some());
        let run = |run: &[Byte]| {
            let constant: SmallVec<[u8; 32]> = run.iter().filter_map(|byte| byte.value()).collect();
            let (last, bits) = (run[run.len() - 1], 8 * run.len());
            match constant.len() {
                0 => (terms.slice(last.word, 8 * usize::from(LAST - last.index), bits), bits),
                _ => (terms.constant(U256::from_be_slice(&constant)), bits),
            }
        };
        match &bytes.chunk_by(continues).map(run).collect::<SmallVec<[(Term, usize); 4]>>()[..] {
            [(whole, _)] => *whole,
            parts => terms.concatenate(parts),
        }
    }

    pub fn words(&self, terms: &Terms) -> Vec<Term> {
        (0..self.len()).step_by(32).map(|offset| self.word(terms, offset)).collect()
    }

    /// The first four bytes.
    pub fn selector(&self, terms: &Terms) -> Term {
        terms.slice(self.part(0, 4).word(terms, 0), 224, 32)
    }

    pub fn hash(&self, terms: &Terms) -> Term {
        terms.hash(&self.words(terms), self.len())
    }

    pub fn value(&self) -> Option<Vec<u8>> {
        self.iter().map(|byte| byte.value()).collect()
    }

    /// The bytes, given the value of each term.
    pub fn evaluate(&self, mut value: impl FnMut(Term) -> U256) -> Vec<u8> {
        self.iter().map(|byte| byte.value().unwrap_or_else(|| value(byte.word).byte(usize::from(LAST - byte.index)))).collect()
    }

    pub fn map(&self, terms: &Terms, mut change: impl FnMut(Term) -> Term) -> Bytes {
        let mut one = |byte: Byte| {
            let word = change(byte.word);
            terms.value(word).map_or(Byte { word, ..byte }, |value| Byte::constant(value.byte(usize::from(LAST - byte.index))))
        };
        Bytes(self.iter().map(|&byte| if byte.value().is_some() { byte } else { one(byte) }).collect())
    }

    /// The terms that the bytes are taken from.
    pub fn sources(&self) -> impl Iterator<Item = Term> {
        self.chunk_by(|a, b| a.word == b.word).filter(|run| run[0].value().is_none()).map(|run| run[0].word)
    }
}
