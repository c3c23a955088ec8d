//! A state at the head of a loop that covers the states of all its turns.
//!
//! It starts as the first turn's own. Each time a turn ends in a state that it doesn't cover, it is widened and the loop
//! is explored again. A word that moves by a constant keeps its form, so that pointers keep their roots and their bounds.

use crate::machine::{Byte, Cell, Context, Event, Fresh, Machine, Meaning, Offset, Space, hashed_root};
use alloy_primitives::{I256, U256};
use indenture_term::{Op, Term};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

/// A turn adds less than 2^this to a rising word.
const STRIDE_BITS: usize = 40;
const RISE_BITS: u16 = STRIDE_BITS as u16 + 32;
/// With more, all memory is forgotten.
const MOST_FLOORS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Slot {
    Stack(usize),
    Memory(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Drift {
    Steady(I256),
    Rising,
    Free,
}

#[derive(Clone, Default, PartialEq)]
pub struct Widening {
    slots: BTreeMap<Slot, Drift>,
    /// Memory from each of these on is unknown.
    floors: Vec<Term>,
    writes: bool,
    /// Variables that were written before the loop, and that it may write again.
    rewritten: BTreeSet<Cell>,
    calls: bool,
    has_events: bool,
}

pub struct Head {
    pub id: u32,
    pub general: Machine,
    pub epoch: Option<u32>,
    widening: Widening,
    turns: Term,
    /// For each slot that doesn't move steadily: its variable, and its first value.
    own: Vec<(Slot, Term, Term)>,
    kept: Vec<(Cell, Term)>,
    /// The first of the variables that are made in the loop.
    first_variable: u32,
    first_epoch: u32,
}

fn get(cx: &Context, machine: &Machine, slot: Slot) -> Term {
    match slot {
        Slot::Stack(index) => machine.frame.stack[index],
        Slot::Memory(start) => machine.frame.memory.bytes.word(cx.terms, start),
    }
}

fn set(cx: &Context, machine: &mut Machine, slot: Slot, value: Term) {
    match slot {
        Slot::Stack(index) => machine.frame.stack[index] = value,
        Slot::Memory(start) => {
            let bytes = Rc::make_mut(&mut machine.frame.memory.bytes);
            let len = bytes.len().max(start + 32);
            bytes.resize(len, Byte::ZERO);
            bytes[start..start + 32].copy_from_slice(&Byte::split(cx.terms, value));
        }
    }
}

impl Head {
    pub fn new(cx: &Context, id: u32, first: &Machine, widening: Widening) -> Self {
        let (terms, mut general, first_variable) = (cx.terms, first.clone(), first.variables.get());
        let (turns, mut own) = (general.fresh(cx, Fresh::Turns), Vec::new());
        for (&slot, &drift) in &widening.slots {
            let start = get(cx, first, slot);
            let mut variable = |bits: u16| {
                own.push((slot, general.fresh(cx, Fresh::Word(bits)), start));
                own[own.len() - 1].1
            };
            let value = match drift {
                Drift::Steady(step) if step.is_negative() => {
                    terms.sub(start, terms.mul(turns, terms.constant(step.unsigned_abs())))
                }
                Drift::Steady(step) => terms.add(start, terms.mul(turns, terms.constant(step.into_raw()))),
                Drift::Rising => terms.add(start, variable(RISE_BITS)),
                Drift::Free => variable(256),
            };
            set(cx, &mut general, slot, value);
        }
        widening.floors.iter().for_each(|&floor| general.forget_memory(cx, floor));
        if widening.calls {
            general.frame.returned = general.any_data(cx);
        }
        general.has_unseen_events |= widening.has_events;
        let first_epoch = cx.world.proving().map_or(0, |proving| proving.new_epoch());
        let is_kept = |cell: &Cell| {
            let is_plain = terms.value(cell.key).is_some() && hashed_root(terms, cell.key).is_none();
            widening.writes && cell.space == Space::Storage && is_plain && !widening.rewritten.contains(cell)
        };
        let kept: Vec<(Cell, Term)> = first
            .changes()
            .writes
            .into_iter()
            .map(|(cell, _)| cell)
            .filter(is_kept)
            .map(|cell| (cell, first.read(cx, cell)))
            .collect();
        if widening.writes {
            general.resume_at(first_epoch, kept.clone());
        }
        Self {
            id,
            general,
            epoch: widening.writes.then_some(first_epoch),
            widening,
            turns,
            own,
            kept,
            first_variable,
            first_epoch,
        }
    }

    /// Each with its first value.
    pub fn variables(&self) -> Vec<(Term, Term)> {
        let first = |&(slot, variable, start): &(Slot, Term, Term)| {
            (variable, if self.widening.slots[&slot] == Drift::Free { start } else { Term::ZERO })
        };
        [(self.turns, Term::ZERO)].into_iter().chain(self.own.iter().map(first)).collect()
    }

    /// Whether the machine is at this head again, and not in another call of the same code.
    pub fn is_met_by(&self, cx: &Context, machine: &Machine) -> bool {
        let (ours, theirs) = (&self.general.frame, &machine.frame);
        let is_landing = |word: Term| cx.terms.value(word).is_some_and(|pc| ours.code.is_landing(pc.saturating_to()));
        self.general.site() == machine.site()
            && ours.stack.len() == theirs.stack.len()
            && ours.number == theirs.number
            && ours.stack.iter().zip(&theirs.stack).all(|(&a, &b)| a == b || !is_landing(a) || !is_landing(b))
    }

    /// The variables' next values, and the conditions that they are in range, which only lack of gas could break. The error is a
    /// wider head if there is one.
    pub fn close(&self, cx: &Context, machine: &Machine) -> Result<(Vec<Term>, Vec<Term>), Option<Widening>> {
        let (terms, general) = (cx.terms, &self.general);
        let nonces = |machine: &Machine| {
            machine
                .accounts
                .iter()
                .map(|(&address, account)| (address, account.nonce, account.code.plain.len()))
                .collect::<BTreeSet<_>>()
        };
        if nonces(machine) != nonces(general) || machine.frame.arranged != general.frame.arranged {
            return Err(None);
        }
        let wider = self.widened(cx, machine);
        if wider != self.widening {
            return Err(Some(wider));
        }
        let next = |&(slot, _, start): &(Slot, Term, Term)| match self.widening.slots[&slot] {
            Drift::Free => get(cx, machine, slot),
            _ => Offset::between(terms, start, get(cx, machine, slot)).term(terms),
        };
        let values: Vec<Term> = [terms.add(self.turns, Term::ONE)].into_iter().chain(self.own.iter().map(next)).collect();
        let in_range =
            |(&value, (variable, _)): (&Term, (Term, Term))| terms.le(value, terms.constant(terms.range(variable).high));
        let conditions = values.iter().zip(self.variables()).map(in_range).collect();
        Ok((values, conditions))
    }

    fn widened(&self, cx: &Context, machine: &Machine) -> Widening {
        let (terms, general, mut wider) = (cx.terms, &self.general, self.widening.clone());
        let (before, after) = (&general.frame.memory, &machine.frame.memory);
        let words = (0..after.bytes.len())
            .step_by(32)
            .filter(|&start| *before.bytes.part(start, 32) != *after.bytes.part(start, 32))
            .map(Slot::Memory);
        for slot in (0..machine.frame.stack.len()).map(Slot::Stack).chain(words).chain(self.widening.slots.keys().copied()) {
            let bounds = Offset::between(terms, get(cx, general, slot), get(cx, machine, slot)).bounds(terms, &machine.facts);
            let bounds = bounds.filter(|(least, most)| least.unsigned_abs().max(most.unsigned_abs()).bit_len() <= STRIDE_BITS);
            let drift = match (self.widening.slots.get(&slot), bounds) {
                (None, Some((I256::ZERO, I256::ZERO))) => continue,
                (None, Some((least, most))) if least == most => Drift::Steady(least),
                (Some(&Drift::Steady(step)), Some(bounds)) if bounds == (step, step) => Drift::Steady(step),
                (None | Some(Drift::Steady(_) | Drift::Rising), Some((least, _))) if !least.is_negative() => Drift::Rising,
                _ => Drift::Free,
            };
            wider.slots.insert(slot, drift);
        }
        // Until the pointers are known to move, the places written say too little.
        for patch in
            after.patches[before.patches.len()..].iter().filter(|_| wider.slots == self.widening.slots).collect::<Vec<_>>()
        {
            let is_above = |&floor: &Term| {
                floor == Term::ZERO
                    || machine.extent(cx, floor).1 <= U256::from(patch.floor)
                    || Offset::between(terms, floor, patch.region.start)
                        .bounds(terms, &machine.facts)
                        .is_some_and(|(least, _)| !least.is_negative())
            };
            if !wider.floors.iter().any(is_above) {
                let floor =
                    Some(self.settled_part(cx, patch.region.start)).filter(|floor| is_above(floor) && self.is_small(cx, *floor));
                wider.floors.push(if wider.floors.len() < MOST_FLOORS {
                    floor.unwrap_or(terms.number(patch.floor))
                } else {
                    Term::ZERO
                });
            }
        }
        let (ours, theirs) = (general.changes(), machine.changes());
        wider.writes |=
            (ours.epoch, ours.writes) != (theirs.epoch, theirs.writes) || machine.outside_epoch != general.outside_epoch;
        wider.rewritten.extend(self.kept.iter().filter(|&&(cell, value)| machine.read(cx, cell) != value).map(|&(cell, _)| cell));
        wider.calls |= !machine.frame.returned.is_same(&general.frame.returned);
        wider.has_events |= machine.has_unseen_events != general.has_unseen_events
            || machine.events[general.events.len()..].iter().any(|event| matches!(event, Event::Log { .. } | Event::Payment(_)));
        wider
    }

    fn is_small(&self, cx: &Context, place: Term) -> bool {
        self.general.extent(cx, place).1 < U256::ONE << 100
    }

    /// The place without what the loop adds to it.
    fn settled_part(&self, cx: &Context, place: Term) -> Term {
        let (terms, meanings) = (cx.terms, cx.symbols.meanings());
        let is_local = |part: Term| match (terms.op(part), meanings.get(&part)) {
            (_, Some(&Meaning::Fresh(number, _))) => number >= self.first_variable,
            (_, Some(&Meaning::Tag(epoch))) => epoch >= self.first_epoch,
            (Op::Apply { .. }, _) => Cell::read_by(terms, part).is_some_and(|(_, epoch)| epoch >= self.first_epoch),
            _ => false,
        };
        let mut offset = Offset::of(terms, place);
        offset.parts.retain(|(part, _)| !terms.reachable([*part], |_| true).into_iter().any(is_local));
        offset.term(terms)
    }
}
