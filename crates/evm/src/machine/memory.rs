//! Memory, and the data that passes between calls.
//!
//! A scan settles every offset and length, and memory is plain bytes. A proof can't, so a write to a symbolic place
//! lies over those bytes as a patch. What a read can't be sure of is a new variable, which covers whatever is really there.

use super::offset::Offset;
use super::{Byte, Bytes, Context, FAULT, Fresh, Function, Machine, Step, Stop};
use alloy_primitives::U256;
use indenture_term::{Term, Terms, recurse};
use std::ops::Range;
use std::rc::Rc;

/// More memory than this costs more gas than a transaction may have.
pub(super) const MEMORY_LIMIT: usize = 4 << 20;
/// A symbolic offset or length is known to fault above the first, and needn't be asked about below 2^the second.
const SYMBOLIC_LIMIT: u64 = 1 << 32;
const HARMLESS_BITS: usize = 100;
/// Of data of unknown length, this much is spelt out where it is certain to be there.
const LONGEST_PREFIX: usize = 4 + 32 * 16;
/// A read at a symbolic index is exact among this many words.
const MOST_CHOICES: usize = 64;

#[derive(Clone, Default)]
pub struct Memory {
    /// Shared between paths until one of them writes.
    pub bytes: Rc<Bytes>,
    /// Oldest first.
    pub patches: Rc<Vec<Patch>>,
}

#[derive(Clone)]
pub struct Patch {
    pub region: Region,
    /// No lower place is touched.
    pub floor: usize,
    source: Source,
    from: Term,
}

#[derive(Clone, Copy, Debug)]
pub struct Region {
    pub start: Term,
    pub len: Term,
}

/// All of them read as zeros past their end.
#[derive(Clone)]
pub enum Source {
    Known(Rc<Bytes>),
    /// Past the known bytes it is any data, told from others by `id`.
    Open {
        known: Rc<Bytes>,
        id: Term,
    },
    Window(Rc<(Memory, Region)>),
}

#[derive(Clone)]
pub struct Data {
    pub source: Source,
    pub len: Term,
}

impl Default for Data {
    fn default() -> Self {
        Self { source: Source::Known(Rc::default()), len: Term::ZERO }
    }
}

impl Data {
    pub fn known(terms: &Terms, bytes: impl Into<Rc<Bytes>>) -> Self {
        let bytes = bytes.into();
        Self { len: terms.number(bytes.len()), source: Source::Known(bytes) }
    }

    pub fn is_same(&self, other: &Data) -> bool {
        self.len == other.len
            && match (&self.source, &other.source) {
                (Source::Known(a), Source::Known(b)) => a == b,
                (Source::Open { id: a, .. }, Source::Open { id: b, .. }) => a == b,
                (Source::Window(a), Source::Window(b)) => Rc::ptr_eq(a, b),
                _ => false,
            }
    }
}

impl Region {
    pub const EMPTY: Region = Region { start: Term::ZERO, len: Term::ZERO };

    pub fn fixed(self, terms: &Terms) -> Option<Range<usize>> {
        let start: usize = terms.value(self.start)?.try_into().ok()?;
        Some(start..start.checked_add(terms.value(self.len)?.try_into().ok()?)?)
    }
}

impl Machine {
    /// Settles a stretch of memory, unless this is a proof, and grows memory over it.
    pub(super) fn region(&mut self, cx: &Context, offset: Term, len: Term) -> Step<Region> {
        let terms = cx.terms;
        let known = |machine: &Self, term: Term| match machine.concrete(cx, term) {
            Err(_) if machine.is_exhaustive => Ok(None),
            value => value.map(|value| Some(value.saturating_to::<usize>())),
        };
        let fixed_len = known(self, len)?;
        if fixed_len == Some(0) {
            return Ok(Region::EMPTY);
        }
        if let (Some(start), Some(len)) = (known(self, offset)?, fixed_len) {
            let end = start
                .checked_add(len)
                .filter(|&end| end <= MEMORY_LIMIT)
                .ok_or_else(|| self.beyond_memory(cx, start.saturating_add(len)))?;
            if end > self.frame.memory.bytes.len() {
                self.steps += (end - self.frame.memory.bytes.len()) as u64 / 32;
                Rc::make_mut(&mut self.frame.memory.bytes).resize(end.next_multiple_of(32), Byte::ZERO);
            }
            self.steps += len as u64 / 32;
            return Ok(Region { start: terms.number(start), len: terms.number(len) });
        }
        let is_beyond = |term: Term| match self.extent(cx, term).1.bit_len() {
            0..=HARMLESS_BITS => Ok(false),
            _ => self.decide(cx, terms.lt(terms.constant(U256::from(SYMBOLIC_LIMIT)), term)),
        };
        if fixed_len > Some(MEMORY_LIMIT) || is_beyond(len)? {
            return Err(self.beyond_memory(cx, fixed_len.unwrap_or(usize::MAX)));
        }
        if is_beyond(offset)? {
            return if self.decide(cx, len)? { Err(FAULT) } else { Ok(Region::EMPTY) };
        }
        Ok(Region { start: self.settle(cx, offset), len: self.settle(cx, len) })
    }

    /// A test has more gas than any transaction.
    fn beyond_memory(&self, cx: &Context, end: usize) -> Stop {
        if self.has_cheats(cx) && end as u64 <= SYMBOLIC_LIMIT { Stop::Unsupported("more than 4 MB of memory") } else { FAULT }
    }

    /// The least and the greatest value on this path.
    pub fn extent(&self, cx: &Context, term: Term) -> (U256, U256) {
        let range = self.facts.range(cx.terms, term);
        match Offset::of(cx.terms, term).bounds(cx.terms, &self.facts).filter(|(least, _)| !least.is_negative()) {
            Some((least, most)) => (range.low.max(least.into_raw()), range.high.min(most.into_raw())),
            None => (range.low, range.high),
        }
    }

    /// `a <= b`, for places and lengths that [`Machine::region`] has let pass, and sums of two such.
    fn precedes(&self, cx: &Context, a: Term, b: Term) -> Term {
        let terms = cx.terms;
        let decided = match Offset::between(terms, a, b).bounds(terms, &self.facts) {
            Some((least, most)) if !least.is_negative() || most.is_negative() => Some(!least.is_negative()),
            _ if self.extent(cx, a).1 <= self.extent(cx, b).0 => Some(true),
            _ => self.facts.decide(terms, terms.le(a, b)),
        };
        decided.map_or_else(|| terms.le(a, b), |holds| terms.number(holds.into()))
    }

    pub(super) fn load(&self, cx: &Context, region: Region) -> Data {
        match cx.terms.value(region.len) {
            Some(len) => Data::known(cx.terms, self.read_memory(cx, &self.frame.memory, region.start, len.to())),
            None => Data { source: Source::Window(Rc::new((self.frame.memory.clone(), region))), len: region.len },
        }
    }

    pub(super) fn load_word(&self, cx: &Context, start: Term) -> Term {
        match cx.terms.value(start).filter(|_| self.frame.memory.patches.is_empty()) {
            Some(start) => self.frame.memory.bytes.word(cx.terms, start.to()),
            None => self.read_memory(cx, &self.frame.memory, start, 32).word(cx.terms, 0),
        }
    }

    /// All of the data if its length is known, and otherwise the start that it is sure to have.
    pub fn prefix(&self, cx: &Context, data: &Data) -> Bytes {
        match &data.source {
            Source::Known(bytes) => Bytes::clone(bytes),
            source => {
                self.read_source(cx, source, Term::ZERO, self.extent(cx, data.len).0.saturating_to::<usize>().min(LONGEST_PREFIX))
            }
        }
    }

    pub(super) fn store(&mut self, cx: &Context, start: Term, bytes: &[Byte]) {
        let memory = &mut self.frame.memory;
        let is_clear = |start: &usize| memory.patches.iter().all(|patch| start + bytes.len() <= patch.floor);
        match cx.terms.value(start).map(|start| start.to::<usize>()).filter(is_clear) {
            _ if bytes.is_empty() => {}
            Some(start) => {
                let all = Rc::make_mut(&mut memory.bytes);
                if all.len() < start + bytes.len() {
                    all.resize((start + bytes.len()).next_multiple_of(32), Byte::ZERO);
                }
                all[start..start + bytes.len()].copy_from_slice(bytes);
            }
            None => self.patch(
                cx,
                Region { start, len: cx.terms.number(bytes.len()) },
                Source::Known(Rc::new(Bytes(bytes.to_vec()))),
                Term::ZERO,
            ),
        }
    }

    pub(super) fn store_from(&mut self, cx: &Context, region: Region, source: &Source, from: Term) {
        match cx.terms.value(region.len) {
            Some(len) => self.store(cx, region.start, &self.read_source(cx, source, from, len.to())),
            // A sum with such an offset could wrap round to the start of the data.
            None if self.extent(cx, from).1.bit_len() > HARMLESS_BITS => {
                self.patch(cx, region, self.any_data(cx).source, Term::ZERO)
            }
            None => self.patch(cx, region, source.clone(), from),
        }
    }

    fn patch(&mut self, cx: &Context, region: Region, source: Source, from: Term) {
        let floor = self.extent(cx, region.start).0.saturating_to();
        Rc::make_mut(&mut self.frame.memory.patches).push(Patch { region, floor, source, from });
    }

    /// Makes all memory from `start` on unknown.
    pub fn forget_memory(&mut self, cx: &Context, start: Term) {
        let len = cx.terms.constant(U256::ONE << (HARMLESS_BITS + 2));
        self.patch(cx, Region { start, len }, self.any_data(cx).source, start);
    }

    pub fn any_data(&self, cx: &Context) -> Data {
        Data {
            source: Source::Open { known: Rc::default(), id: self.fresh(cx, Fresh::Tag) },
            len: self.fresh(cx, Fresh::Word(32)),
        }
    }

    pub(super) fn read_source(&self, cx: &Context, source: &Source, start: Term, len: usize) -> Bytes {
        let (terms, fixed) = (cx.terms, cx.terms.value(start).map(|start| start.saturating_to::<usize>()));
        match (source, fixed) {
            (Source::Known(bytes), Some(start)) => bytes.part(start, len),
            (Source::Open { known, .. }, Some(start)) if start.saturating_add(len) <= known.len() => known.part(start, len),
            // Such a place can't be added to without wrapping, so it is read in one piece or not at all.
            _ if len > 32 && self.extent(cx, start).1.bit_len() > 2 * HARMLESS_BITS => {
                self.by_words(cx, Term::ZERO, len, |_, len| self.unsure(cx, len))
            }
            _ if len > 32 => self.by_words(cx, start, len, |start, len| self.read_source(cx, source, start, len)),
            (Source::Known(bytes), None) => self.read_at_index(cx, bytes, start, len),
            (Source::Open { known, .. }, Some(start)) if start < known.len() => {
                let rest = self.read_source(cx, source, terms.number(known.len()), start + len - known.len());
                Bytes([&known[start..], &rest].concat())
            }
            (Source::Open { id, .. }, _) => Bytes::from_words(terms, &[Function::DATA.apply(terms, &[*id, start])]).part(0, len),
            (Source::Window(_), _) if self.extent(cx, start).1.bit_len() > HARMLESS_BITS => self.unsure(cx, len),
            (Source::Window(window), _) => {
                let (memory, region) = &**window;
                let within = self.precedes(cx, terms.add(start, terms.number(len)), region.len);
                let inside = || recurse(|| self.read_memory(cx, memory, terms.add(region.start, start), len));
                let beyond = || {
                    either(terms, self.precedes(cx, region.len, start), || Bytes::default().part(0, len), || self.unsure(cx, len))
                };
                either(terms, within, inside, beyond)
            }
        }
    }

    fn by_words(&self, cx: &Context, start: Term, len: usize, read: impl Fn(Term, usize) -> Bytes) -> Bytes {
        Bytes(
            (0..len)
                .step_by(32)
                .flat_map(|done| read(cx.terms.add(start, cx.terms.number(done)), (len - done).min(32)).0)
                .collect(),
        )
    }

    fn unsure(&self, cx: &Context, len: usize) -> Bytes {
        Bytes::from_words(cx.terms, &[self.fresh(cx, Fresh::Word(256))]).part(0, len)
    }

    fn read_at_index(&self, cx: &Context, bytes: &Bytes, start: Term, len: usize) -> Bytes {
        let (terms, offset, (least, most)) = (cx.terms, Offset::of(cx.terms, start), self.extent(cx, start));
        let stride = 1 << offset.parts.iter().map(|(_, factor)| factor.trailing_zeros()).min().unwrap_or(0).min(5);
        let (least, end) = (least.saturating_to::<usize>(), most.saturating_to::<usize>().saturating_add(1).min(bytes.len()));
        let places = (least..end).filter(|place| place % stride == offset.constant.byte(0) as usize % stride);
        let past = terms.le(terms.number(bytes.len()), start);
        if end.saturating_sub(least) > MOST_CHOICES * stride {
            return either(terms, past, || Bytes::default().part(0, len), || self.unsure(cx, len));
        }
        let word = places
            .fold(Term::ZERO, |rest, place| terms.ite(terms.eq(start, terms.number(place)), bytes.word(terms, place), rest));
        Bytes::from_words(terms, &[word]).part(0, len)
    }

    fn read_memory(&self, cx: &Context, memory: &Memory, start: Term, len: usize) -> Bytes {
        match cx.terms.value(start).map(|start| start.saturating_to::<usize>()) {
            Some(start) if memory.patches.iter().all(|patch| start.saturating_add(len) <= patch.floor) => {
                memory.bytes.part(start, len)
            }
            _ => self.by_words(cx, start, len, |start, len| self.read_under(cx, &memory.bytes, &memory.patches, start, len)),
        }
    }

    /// At most a word.
    fn read_under(&self, cx: &Context, bytes: &Rc<Bytes>, patches: &[Patch], start: Term, len: usize) -> Bytes {
        let (terms, end) = (cx.terms, cx.terms.add(start, cx.terms.number(len)));
        for (index, patch) in patches.iter().enumerate().rev() {
            let (first, last) = (patch.region.start, terms.add(patch.region.start, patch.region.len));
            let misses = terms.any([self.precedes(cx, end, first), self.precedes(cx, last, start), terms.not(patch.region.len)]);
            if misses == Term::TRUE {
                continue;
            }
            let distance = |edge: Term| {
                usize::try_from(Offset::between(terms, start, edge).value()?).ok().filter(|cut| (1..len).contains(cut))
            };
            if let Some(cut) = distance(first).or_else(|| distance(last)) {
                let part = |start: Term, len: usize| self.read_under(cx, bytes, &patches[..=index], start, len).0;
                return Bytes([part(start, cut), part(terms.add(start, terms.number(cut)), len - cut)].concat());
            }
            let into = Offset::between(terms, first, start);
            let (within, into) = match into.value() {
                None if terms.value(patch.region.len) == Some(U256::from(len)) => (terms.eq(start, first), Term::ZERO),
                value if value.is_some_and(|into| into.is_negative()) => (Term::FALSE, Term::ZERO),
                _ => (terms.both(self.precedes(cx, first, start), self.precedes(cx, end, last)), into.term(terms)),
            };
            let inside = || self.read_source(cx, &patch.source, terms.add(patch.from, into), len);
            let older = || recurse(|| self.read_under(cx, bytes, &patches[..index], start, len));
            return either(terms, within, inside, || either(terms, misses, older, || self.unsure(cx, len)));
        }
        self.read_source(cx, &Source::Known(bytes.clone()), start, len)
    }
}

/// For at most a word.
fn either(terms: &Terms, condition: Term, yes: impl FnOnce() -> Bytes, no: impl FnOnce() -> Bytes) -> Bytes {
    match condition {
        Term::TRUE => yes(),
        Term::FALSE => no(),
        _ => {
            let yes = yes();
            Bytes::from_words(terms, &[terms.ite(condition, yes.word(terms, 0), no().word(terms, 0))]).part(0, yes.len())
        }
    }
}
