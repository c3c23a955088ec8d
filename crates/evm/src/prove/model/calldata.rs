//! The data of a call, in a form that covers all that anyone can send.

use crate::machine::{Bytes, Context, Data, Meaning, Source, ValueKind};
use crate::summary::calldata::{Encoder, SHAPES, argument};
use alloy_dyn_abi::DynSolType;
use alloy_primitives::U256;
use indenture_prover::{Purpose, Statement};
use indenture_term::{Range, Term};
use std::rc::Rc;

/// Words that are spelt out. Any beyond them are just unknown.
const MOST_WORDS: usize = 128;
/// The room that each dynamic argument has in a counterexample.
const ROOM: usize = 8192;
/// Where the variables of the search's own forms are counted from.
const FIRST_SAMPLED: u32 = 1000;

pub struct Arguments {
    pub purpose: Purpose,
    pub words: Vec<Term>,
    /// Whether more may follow the words, or some of them be missing.
    is_open: bool,
    /// No word has bits that its type doesn't.
    pub is_clean: Term,
    /// The words that say where a dynamic argument is.
    offsets: Vec<Term>,
}

/// The form for proofs, and those of a few lengths for the search if it has dynamic parts. `may_be_dirty` allows bits that
/// the types don't.
pub fn forms(cx: &Context, types: &[DynSolType], may_be_dirty: bool) -> Vec<Arguments> {
    let (terms, is_dynamic, mut general) = (cx.terms, types.iter().any(DynSolType::is_dynamic), Arguments::plain(Vec::new()));
    types.iter().for_each(|kind| head(cx, kind, may_be_dirty, &mut general));
    let mut found = vec![Arguments { purpose: if is_dynamic { Purpose::Proof } else { Purpose::Both }, ..general }];
    for shape in SHAPES.into_iter().chain(crate::summary::calldata::unusual_shapes(0).take(2)).filter(|_| is_dynamic) {
        let mut next = FIRST_SAMPLED..;
        let leaf = &mut |kind: ValueKind| argument(terms, cx.symbols, next.next().unwrap_or_default(), kind);
        found.extend(Encoder { terms, shape, leaf }.encode(types).map(|words| Arguments {
            purpose: Purpose::Search,
            is_open: false,
            ..Arguments::plain(words)
        }));
    }
    found
}

fn head(cx: &Context, kind: &DynSolType, may_be_dirty: bool, form: &mut Arguments) {
    let (terms, nth) = (cx.terms, form.words.len() as u32);
    let value = |kind: ValueKind| argument(terms, cx.symbols, nth, kind);
    let dirt = |bits: usize| match may_be_dirty && bits > 0 {
        true => cx.symbols.variable(terms, Meaning::Dirt(nth, bits as u16), Range::bits(bits), U256::ZERO),
        false => Term::ZERO,
    };
    let low = |kind: ValueKind, bits: usize| terms.join(dirt(256 - bits), value(kind), bits);
    let word = match kind {
        _ if form.words.len() >= MOST_WORDS => return,
        _ if kind.is_dynamic() => value(ValueKind::Bits(256)),
        DynSolType::Tuple(members) => return members.iter().for_each(|member| head(cx, member, may_be_dirty, form)),
        DynSolType::FixedArray(element, len) => {
            return (0..MOST_WORDS.min(*len)).for_each(|_| head(cx, element, may_be_dirty, form));
        }
        DynSolType::Address => low(ValueKind::Address, 160),
        DynSolType::Bool => low(ValueKind::Bool, 1),
        &DynSolType::Uint(bits) => low(ValueKind::Unsigned(bits as u16), bits),
        &DynSolType::Int(bits) if !may_be_dirty => terms.sign_extend(value(ValueKind::Signed(bits as u16)), bits),
        &DynSolType::FixedBytes(len) => terms.join(value(ValueKind::Bits(8 * len as u16)), dirt(256 - 8 * len), 256 - 8 * len),
        _ => value(ValueKind::Signed(256)),
    };
    let clean = match *kind {
        DynSolType::Address => terms.slice(word, 0, 160),
        DynSolType::Bool => terms.slice(word, 0, 1),
        DynSolType::Uint(bits) => terms.slice(word, 0, bits),
        DynSolType::Int(bits) if may_be_dirty => terms.sign_extend(word, bits),
        DynSolType::FixedBytes(len) => terms.shift_left(terms.slice(word, 256 - 8 * len, 256), 256 - 8 * len),
        _ => word,
    };
    form.is_clean = terms.both(form.is_clean, terms.eq(word, clean));
    form.offsets.extend(kind.is_dynamic().then_some(word));
    form.words.push(word);
}

impl Arguments {
    pub fn plain(words: Vec<Term>) -> Self {
        Self { purpose: Purpose::Both, words, is_open: true, is_clean: Term::TRUE, offsets: Vec::new() }
    }

    /// Keeps the dynamic arguments of a counterexample apart, in data of that length.
    pub fn usual_layout(&self, cx: &Context, len: Term) -> Vec<Statement> {
        let (terms, head) = (cx.terms, 32 * self.words.len());
        let places = self.offsets.iter().enumerate().map(|(nth, &offset)| terms.eq(offset, terms.number(head + nth * ROOM)));
        let is_whole = (!self.offsets.is_empty()).then(|| terms.eq(len, terms.number(4 + head + self.offsets.len() * ROOM)));
        places.chain(is_whole).map(Statement::Prefer).collect()
    }

    /// The arguments after `start`: a selector, or creation code. The data is at least `least` long, or whole if that is `None`.
    pub fn after(&self, cx: &Context, start: &Bytes, least: Option<usize>) -> (Rc<Bytes>, Data) {
        let known = Rc::new(Bytes([&start[..], &Bytes::from_words(cx.terms, &self.words)].concat()));
        if !self.is_open {
            return (known.clone(), Data::known(cx.terms, known));
        }
        let (least, usual) = (least.unwrap_or(known.len()) as u32, (known.len() + self.offsets.len() * ROOM) as u32);
        let len = cx.symbols.variable(
            cx.terms,
            Meaning::DataLen(least, usual),
            Range::new(U256::from(least), U256::from(u32::MAX)),
            U256::from(usual),
        );
        let id = cx.symbols.variable(cx.terms, Meaning::Tag(u32::MAX), Range::bits(64), U256::ZERO);
        (known.clone(), Data { source: Source::Open { known, id }, len })
    }
}

/// The variables in the terms.
pub fn inputs(cx: &Context, data: &Data, others: &[Term]) -> Vec<Term> {
    let (sources, id): (Vec<Term>, _) = match &data.source {
        Source::Open { known, id } => (known.sources().collect(), Some(*id)),
        Source::Known(known) => (known.sources().collect(), None),
        Source::Window(_) => (Vec::new(), None),
    };
    let roots = sources.into_iter().chain(id).chain([data.len, cx.epoch_tag(0)]).chain(others.iter().copied());
    cx.terms.subterms(roots).into_iter().filter(|&term| cx.terms.op(term) == indenture_term::Op::Var).collect()
}
