//! Symbolic calldata, laid out as the ABI has it.

use crate::cast;
use crate::machine::{Meaning, Symbols, ValueKind};
use alloy_dyn_abi::DynSolType;
use alloy_primitives::U256;
use indenture_term::{Range, Term, Terms};

/// The lengths given to every dynamic argument of a call.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub elements: usize,
    pub bytes: usize,
    pub characters: usize,
    /// Counted in order, a dynamic argument that is empty all the same.
    pub empty: Option<usize>,
}

impl Shape {
    const fn new(elements: usize, bytes: usize, characters: usize) -> Self {
        Self { elements, bytes, characters, empty: None }
    }
}

/// 65 bytes are a signature, and 100 a call with three arguments.
pub const SHAPES: [Shape; 3] = [Shape::new(2, 65, 8), Shape::new(1, 100, 32), Shape::new(0, 0, 0)];

/// Shapes that count only where they reach code that the usual ones don't.
pub fn unusual_shapes(dynamic_arguments: usize) -> impl Iterator<Item = Shape> {
    let mixed = (0..dynamic_arguments).filter(move |_| dynamic_arguments > 1).map(|nth| Shape { empty: Some(nth), ..SHAPES[1] });
    let sized = [(3, 32, 3), (4, 64, 4), (1, 128, 5), (1, 20, 6), (1, 4, 7), (1, 256, 64)];
    mixed.chain(sized.map(|(elements, bytes, characters)| Shape::new(elements, bytes, characters)))
}

/// Calldata of more words than this isn't built.
const MOST_WORDS: usize = 4096;

/// The variable for a transaction's nth leaf.
pub fn argument(terms: &Terms, symbols: &Symbols, nth: u32, kind: ValueKind) -> Term {
    let (bits, preferred) = match kind {
        ValueKind::Address => (160, cast::word(cast::USER)),
        ValueKind::Unsigned(bits @ 96..) => (bits, cast::ETHER),
        ValueKind::Unsigned(bits) | ValueKind::Signed(bits) => (bits, U256::ONE),
        ValueKind::Bool => (1, U256::ONE),
        // Letters, in case it is text.
        ValueKind::Bits(bits) => (bits, U256::from_be_bytes([b'a'; 32]) >> usize::from(256 - bits)),
    };
    symbols.variable(terms, Meaning::Argument(nth, kind), Range::bits(bits.into()), preferred)
}

pub struct Encoder<'a> {
    pub terms: &'a Terms,
    pub shape: Shape,
    /// Gives each leaf its value, in order.
    pub leaf: &'a mut dyn FnMut(ValueKind) -> Term,
}

impl Encoder<'_> {
    /// `None` if the arguments are too large.
    pub fn encode(&mut self, types: &[DynSolType]) -> Option<Vec<Term>> {
        let parts: Vec<Vec<Term>> = types.iter().map(|kind| self.value(kind)).collect::<Option<_>>()?;
        let head_len: usize = types.iter().zip(&parts).map(|(kind, part)| if kind.is_dynamic() { 1 } else { part.len() }).sum();
        let (mut head, mut tail) = (Vec::new(), Vec::new());
        for (kind, part) in types.iter().zip(parts) {
            if kind.is_dynamic() {
                head.push(self.terms.number(32 * (head_len + tail.len())));
                tail.extend(part);
            } else {
                head.extend(part);
            }
        }
        head.extend(tail);
        (head.len() <= MOST_WORDS).then_some(head)
    }

    fn value(&mut self, kind: &DynSolType) -> Option<Vec<Term>> {
        let terms = self.terms;
        if matches!(kind, DynSolType::Bytes | DynSolType::String | DynSolType::Array(_))
            && let Some(before) = self.shape.empty
        {
            self.shape.empty = before.checked_sub(1);
            if before == 0 {
                return Some(vec![Term::ZERO]);
            }
        }
        Some(match kind {
            DynSolType::Address => vec![(self.leaf)(ValueKind::Address)],
            DynSolType::Bool => vec![(self.leaf)(ValueKind::Bool)],
            DynSolType::Uint(bits) => vec![(self.leaf)(ValueKind::Unsigned(*bits as u16))],
            DynSolType::Int(bits) => vec![terms.sign_extend((self.leaf)(ValueKind::Signed(*bits as u16)), *bits)],
            DynSolType::FixedBytes(len) => self.bytes(*len),
            DynSolType::Function => self.bytes(24),
            DynSolType::Bytes => [vec![terms.number(self.shape.bytes)], self.bytes(self.shape.bytes)].concat(),
            DynSolType::String => [vec![terms.number(self.shape.characters)], self.bytes(self.shape.characters)].concat(),
            DynSolType::Array(element) => {
                [vec![terms.number(self.shape.elements)], self.repeat(element, self.shape.elements)?].concat()
            }
            DynSolType::FixedArray(element, len) => self.repeat(element, *len)?,
            DynSolType::Tuple(members) => self.encode(members)?,
        })
    }

    fn repeat(&mut self, element: &DynSolType, len: usize) -> Option<Vec<Term>> {
        (element.minimum_words().max(1).saturating_mul(len) <= MOST_WORDS).then(|| self.encode(&vec![element.clone(); len]))?
    }

    fn bytes(&mut self, len: usize) -> Vec<Term> {
        let word = |start: usize| {
            let bits = 8 * (len - start).min(32);
            self.terms.shift_left((self.leaf)(ValueKind::Bits(bits as u16)), 256 - bits)
        };
        (0..len).step_by(32).map(word).collect()
    }
}
