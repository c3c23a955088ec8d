//! The set of cells that a symbolic cell can stand for, in any transaction. Paths depend on each other only where
//! their footprints meet.

use super::{Cell, Space, hashed_root};
use alloy_primitives::U256;
use indenture_term::{Range, Term, Terms, recurse};

type Interval = (U256, U256);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Footprint {
    space: Space,
    owner: Interval,
    key: Key,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Key {
    values: Interval,
    /// For a key counted from a hash: how many bytes were hashed, the words, and the distance from the hash.
    hashed: Option<(u32, Vec<Key>, Interval)>,
}

fn interval(terms: &Terms, term: Term) -> Interval {
    let Range { low, high } = terms.range(term);
    (low, high)
}

fn overlap(a: &Interval, b: &Interval) -> bool {
    a.0 <= b.1 && b.0 <= a.1
}

impl Key {
    fn new(terms: &Terms, key: Term, is_slot: bool) -> Self {
        let root = if is_slot { hashed_root(terms, key) } else { None };
        let parts = root.and_then(|(hash, offset)| Some((terms.preimage(hash)?, offset)));
        let words = |words: Vec<Term>| words.into_iter().map(|word| recurse(|| Key::new(terms, word, true))).collect();
        Self {
            values: interval(terms, key),
            hashed: parts.map(|((len, hashed), offset)| (len, words(hashed), interval(terms, offset))),
        }
    }

    /// A mapping's key may be a hash in one place and any number in another. A slot is the one or the other.
    fn meets(&self, other: &Key, is_slot: bool) -> bool {
        match (&self.hashed, &other.hashed) {
            (Some((len, words, offset)), Some((other_len, others, other_offset))) => {
                len == other_len
                    && overlap(offset, other_offset)
                    && words.iter().zip(others).rev().all(|(a, b)| recurse(|| a.meets(b, false)))
            }
            (ours, theirs) => !(is_slot && ours.is_some() != theirs.is_some()) && overlap(&self.values, &other.values),
        }
    }
}

impl Footprint {
    pub fn new(terms: &Terms, cell: Cell) -> Self {
        let is_slot = matches!(cell.space, Space::Storage | Space::Transient);
        Self { space: cell.space, owner: interval(terms, cell.owner), key: Key::new(terms, cell.key, is_slot) }
    }

    pub fn meets(&self, other: &Footprint) -> bool {
        self.space == other.space && overlap(&self.owner, &other.owner) && self.key.meets(&other.key, true)
    }
}
