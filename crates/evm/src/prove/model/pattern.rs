//! The shapes of slots. Slots whose shapes overlap are entries of one table, and what varies in the shape is its keys.

use crate::machine::hashed_root;
use alloy_primitives::U256;
use indenture_term::{Op, Range, Term, Terms, low_mask};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pattern {
    /// Any word in the range whose lowest `known` bits are those of `bits`.
    Word { low: U256, high: U256, known: usize, bits: U256 },
    /// The last word is the slot of the mapping or array, and those before it are the key. `None` is any offset.
    Hashed { bytes: u32, words: Vec<Pattern>, offset: Option<U256> },
}

const ANY: Pattern = Pattern::Word { low: U256::ZERO, high: U256::MAX, known: 0, bits: U256::ZERO };

impl Pattern {
    pub fn of_slot(terms: &Terms, slot: Term) -> Self {
        let Some((offset, (bytes, words))) =
            hashed_root(terms, slot).and_then(|(hash, offset)| Some((offset, terms.preimage(hash)?)))
        else {
            return Self::of_word(terms, slot);
        };
        let pattern = |(index, &word): (usize, &Term)| match index + 1 == words.len() {
            true => indenture_term::recurse(|| Self::of_slot(terms, word)),
            false => Self::of_word(terms, word),
        };
        Pattern::Hashed { bytes, words: words.iter().enumerate().map(pattern).collect(), offset: terms.value(offset) }
    }

    pub fn of_word(terms: &Terms, word: Term) -> Self {
        let (Range { low, high }, (known, bits)) = (terms.range(word), low_bits(terms, word));
        Pattern::Word { low, high, known, bits }
    }

    pub fn overlaps(&self, other: &Pattern) -> bool {
        match (self, other) {
            (
                Pattern::Word { low, high, known, bits },
                Pattern::Word { low: least, high: most, known: other_known, bits: other_bits },
            ) => low <= most && least <= high && ((bits ^ other_bits) & low_mask(*known.min(other_known))).is_zero(),
            (
                Pattern::Hashed { bytes, words, offset },
                Pattern::Hashed { bytes: other_bytes, words: others, offset: other_offset },
            ) => {
                bytes == other_bytes
                    && offset.zip(*other_offset).is_none_or(|(a, b)| a == b)
                    && words.iter().zip(others).all(|(a, b)| a.overlaps(b))
            }
            (&Pattern::Word { low, high, known, .. }, _) => {
                known < 256 && Range::new(low, high).meet(&Range::of(Op::Hash { bytes: 32 }, &[])).is_some()
            }
            _ => other.overlaps(self),
        }
    }

    /// The narrowest pattern that covers both.
    pub fn join(&self, other: &Pattern) -> Pattern {
        match (self, other) {
            (
                Pattern::Word { low, high, known, bits },
                Pattern::Word { low: least, high: most, known: other_known, bits: other_bits },
            ) => {
                let known = (bits ^ other_bits).trailing_zeros().min(*known).min(*other_known);
                Pattern::Word { low: *low.min(least), high: *high.max(most), known, bits: bits & low_mask(known) }
            }
            (
                Pattern::Hashed { bytes, words, offset },
                Pattern::Hashed { bytes: other_bytes, words: others, offset: other_offset },
            ) if bytes == other_bytes => {
                let words = words.iter().zip(others).map(|(a, b)| a.join(b)).collect();
                Pattern::Hashed { bytes: *bytes, words, offset: offset.filter(|_| offset == other_offset) }
            }
            _ => ANY,
        }
    }

    /// What tells a slot of this shape from the others, outermost first.
    pub fn keys(&self, terms: &Terms, slot: Term, found: &mut Vec<Term>) -> Option<()> {
        match self {
            Pattern::Word { known: 256, .. } => {}
            &Pattern::Word { known, .. } => found.push(terms.slice(slot, known, 256)),
            Pattern::Hashed { words: patterns, offset: fixed, .. } => {
                let (hash, offset) = hashed_root(terms, slot)?;
                let mut parts: Vec<(&Pattern, Term)> = patterns.iter().zip(terms.preimage(hash)?.1).collect();
                let count = parts.len().min(1);
                parts.rotate_right(count);
                parts.into_iter().try_for_each(|(pattern, word)| pattern.keys(terms, word, found))?;
                found.extend(fixed.is_none().then_some(offset));
            }
        }
        Some(())
    }

    pub fn arity(&self) -> usize {
        match self {
            Pattern::Word { known, .. } => usize::from(*known < 256),
            Pattern::Hashed { words, offset, .. } => {
                words.iter().map(Pattern::arity).sum::<usize>() + usize::from(offset.is_none())
            }
        }
    }

    /// With `{0}`, `{1}`... for the keys, counted from `next`.
    pub fn show(&self, next: &mut usize) -> String {
        let key = |next: &mut usize| format!("{{{}}}", std::mem::replace(next, *next + 1));
        match self {
            &Pattern::Word { known: 256, bits, .. } => indenture_prover::show_number(bits),
            Pattern::Word { known: 0, .. } => key(next),
            Pattern::Word { known, bits, .. } => format!("{} << {known} | {bits:#x}", key(next)),
            Pattern::Hashed { words, offset, .. } => {
                let last = words.last().map(|parent| parent.show(next));
                let shown: Vec<String> =
                    words[..words.len().saturating_sub(1)].iter().map(|word| word.show(next)).chain(last).collect();
                let offset = match *offset {
                    Some(U256::ZERO) => String::new(),
                    Some(offset) if offset.bit(255) => format!(" - {}", offset.wrapping_neg()),
                    Some(offset) => format!(" + {offset}"),
                    None => format!(" + {}", key(next)),
                };
                format!("keccak256({}){offset}", shown.join(", "))
            }
        }
    }
}

/// How many of the word's lowest bits are constant, and their value.
fn low_bits(terms: &Terms, word: Term) -> (usize, U256) {
    match (terms.value(word), terms.op(word)) {
        (Some(value), _) => (256, value),
        (_, op @ Op::Join { at }) => {
            let (known, bits) = terms.binary(op, word).map_or((0, U256::ZERO), |(_, low)| low_bits(terms, low));
            (known.min(at.into()), bits)
        }
        _ => (0, U256::ZERO),
    }
}
