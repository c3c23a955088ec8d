//! Values in storage, found through the layout.

use super::Keys;
use super::vocabulary::{Outcome, Reader, Thing};
use crate::cast;
use crate::input::{Layout, Type, TypeId};
use crate::machine::{Bytes, Cell, Space};
use alloy_primitives::{Address, U256};
use indenture_spec::{Value, When};
use indenture_term::{Number, Term};

/// A fixed array up to this long is summed element by element.
const LONGEST_SUMMED: usize = 256;
/// In words. Longer strings are never known to be equal.
const LONGEST_COMPARED: usize = 1024;

#[derive(Clone)]
pub struct Place<'a> {
    pub owner: Address,
    pub layout: &'a Layout,
    pub kind: TypeId,
    pub slot: Term,
    /// In bytes.
    pub offset: Term,
    pub when: When,
    pub is_transient: bool,
    /// Unless this holds, an index on the way was out of range.
    pub exists: Term,
    /// Members to take of each entry, for `SUM(m.field)`.
    pub column: Vec<String>,
}

impl<'a> Place<'a> {
    fn kind(&self) -> &'a Type {
        &self.layout.types[self.kind]
    }

    fn at(&self, kind: TypeId, slot: Term, offset: Term) -> Self {
        Self { kind, slot, offset, ..self.clone() }
    }
}

impl<'a> Reader<'a> {
    fn slot(&self, place: &Place, slot: Term) -> Term {
        // Transient storage is empty between transactions.
        let cell = Cell { space: Space::Storage, owner: self.terms.constant(cast::word(place.owner)), key: slot };
        if place.is_transient { Term::ZERO } else { self.moment.cell(cell, place.when) }
    }

    fn bits(&self, place: &Place) -> Option<Term> {
        let (terms, len) = (self.terms, usize::from(place.layout.packed_len(place.kind)?).max(1));
        let (word, field) = (self.slot(place, place.slot), |word: Term, offset: usize| terms.slice(word, 8 * offset, 8 * len));
        let value = match terms.value(place.offset) {
            Some(offset) => field(word, offset.to()),
            None => (0..=32 - len).step_by(len).fold(Term::ZERO, |rest, offset| {
                terms.ite(terms.eq(place.offset, terms.number(offset)), field(word, offset), rest)
            }),
        };
        Some(if place.exists == Term::TRUE {
            value
        } else {
            terms.ite(place.exists, value, self.any_value("an element out of range", &[place.slot], 8 * len as u16))
        })
    }

    pub(super) fn load(&self, place: &Place) -> Outcome<'a> {
        let what = match place.kind() {
            Type::Mapping { .. } => "a mapping needs a key, or `SUM`",
            Type::Array { .. } => "an array needs an index, `.length` or `SUM`",
            Type::Struct { .. } => "a struct needs a member",
            _ => "a string can only be compared for equality",
        };
        Ok(self.typed(place.kind(), self.bits(place).ok_or(what)?))
    }

    /// From a value's own bits, lowest first.
    pub(super) fn typed(&self, kind: &Type, bits: Term) -> Value<Thing<'a>> {
        match *kind {
            Type::Bool => Value::Truth(self.terms.truth(bits)),
            Type::Signed { bits: width } => Value::Number(Number::signed(self.terms, self.terms.sign_extend(bits, width.into()))),
            _ => Value::Number(Number::word(self.terms, bits)),
        }
    }

    pub(super) fn member_of_place(&self, place: &Place<'a>, name: &str) -> Outcome<'a> {
        let (terms, number) = (self.terms, |word: Term| Ok(Value::Number(Number::word(self.terms, word))));
        match (place.kind(), name) {
            (Type::Struct { members, name: own, .. }, _) => {
                let (_, kind, position) =
                    members.iter().find(|(known, ..)| known == name).ok_or_else(|| format!("`{own}` has no member `{name}`"))?;
                let slot = terms.add(place.slot, terms.constant(position.slot));
                Ok(Value::Thing(Thing::Place(place.at(*kind, slot, terms.number(position.offset.into())))))
            }
            (Type::Array { len, .. }, "length") => {
                number(len.map_or_else(|| self.slot(place, place.slot), |len| terms.constant(len)))
            }
            (Type::Text, "length") => number(self.text_len(place)),
            (Type::Mapping { .. } | Type::Array { .. }, _) => Ok(Value::Thing(Thing::Place(Place {
                column: [&place.column[..], &[name.to_owned()]].concat(),
                ..place.clone()
            }))),
            _ => self.member_of_account(self.word(&Value::Thing(Thing::Place(place.clone())))?, name, place.when),
        }
    }

    pub(super) fn entry(&self, place: &Place<'a>, key: &Value<Thing<'a>>) -> Result<Place<'a>, String> {
        let terms = self.terms;
        match (place.kind(), key) {
            _ if !place.column.is_empty() => Err(format!("this has no member `{}`, except in `SUM`", place.column[0])),
            (&Type::Mapping { key: kind, value }, Value::Text(text)) if place.layout.types[kind] == Type::Text => {
                let hashed = Bytes([Bytes::constant(text.as_bytes()).0, Bytes::from_words(terms, &[place.slot]).0].concat());
                Ok(place.at(value, hashed.hash(terms), Term::ZERO))
            }
            (&Type::Mapping { key: kind, .. }, _) => match place.layout.types[kind] {
                Type::Text => Err("this mapping's key must be a string in quotes".into()),
                Type::FixedBytes { len } => self.entry_at(place, terms.shift_left(self.word(key)?, 256 - 8 * usize::from(len))),
                _ => self.entry_at(place, self.word(key)?),
            },
            _ => self.entry_at(place, self.word(key)?),
        }
    }

    fn entry_at(&self, place: &Place<'a>, key: Term) -> Result<Place<'a>, String> {
        let terms = self.terms;
        let (element, first, index, exists) = match *place.kind() {
            Type::Mapping { value, .. } => return Ok(place.at(value, terms.hash(&[key, place.slot], 64), Term::ZERO)),
            Type::Array { element, len: None } => (element, terms.hash(&[place.slot], 32), key, Term::TRUE),
            Type::Array { element, len: Some(len) } => {
                let last = terms.constant(len.saturating_sub(U256::ONE));
                (element, place.slot, terms.monus(last, terms.monus(last, key)), terms.le(key, last))
            }
            _ => return Err("only a mapping or an array takes an index".into()),
        };
        let (slots, offset) = match place.layout.packed_len(element).map(|len| usize::from(len.max(1))) {
            Some(len) => {
                (terms.div(index, terms.number(32 / len)), terms.mul(terms.rem(index, terms.number(32 / len)), terms.number(len)))
            }
            None => (terms.mul(index, terms.constant(place.layout.slots(element))), Term::ZERO),
        };
        Ok(Place { exists: terms.both(place.exists, exists), ..place.at(element, terms.add(first, slots), offset) })
    }

    pub(super) fn sum_of_place(&self, place: &Place<'a>) -> Option<Result<Number, String>> {
        match *place.kind() {
            Type::Array { len: Some(len), .. } if len <= U256::from(LONGEST_SUMMED) => {
                Some((0..len.to()).try_fold(Number::constant(0), |sum, index| {
                    let element = self.descend(self.entry_at(place, self.terms.number(index))?)?;
                    Ok(&sum
                        + &self.sum_of_place(&element).unwrap_or_else(|| self.number(&Value::Thing(Thing::Place(element))))?)
                }))
            }
            Type::Mapping { .. } | Type::Array { len: None, .. } => Some(self.sum_of_entries(place)),
            Type::Array { .. } => Some(Err(format!("`SUM` takes a fixed array of at most {LONGEST_SUMMED} elements"))),
            _ => None,
        }
    }

    /// Takes the members that the column names, as far as there are structs.
    fn descend(&self, mut place: Place<'a>) -> Result<Place<'a>, String> {
        while let (Type::Struct { .. }, Some((name, rest))) = (place.kind(), place.column.clone().split_first()) {
            let Value::Thing(Thing::Place(member)) = self.member_of_place(&place, name)? else { break };
            place = Place { column: rest.to_vec(), ..member };
        }
        Ok(place)
    }

    fn sum_of_entries(&self, root: &Place<'a>) -> Result<Number, String> {
        const DEEPEST: usize = 3;
        let (mut keys, mut place) = (Vec::new(), root.clone());
        while keys.len() < DEEPEST {
            keys.push(match *place.kind() {
                Type::Mapping { key, .. } if place.layout.types[key] == Type::Text => {
                    return Err("`SUM` takes no mapping with strings as keys".into());
                }
                Type::Mapping { key, .. } => {
                    Keys::Bits(if matches!(place.layout.types[key], Type::Address(_)) { 160 } else { 256 })
                }
                Type::Array { len: None, .. } if keys.is_empty() => Keys::Below(self.slot(&place, place.slot)),
                _ => break,
            });
            place = self.descend(self.entry_at(&place, Term::ZERO)?)?;
        }
        if !matches!(place.kind(), Type::Unsigned { .. } | Type::Bool) || !place.column.is_empty() {
            return Err("`SUM` needs unsigned numbers or truths; of structs, name the member, as in `SUM(C.m.amount)`".into());
        }
        self.moment.sum(&keys, &|keys| {
            let last = keys.iter().try_fold(root.clone(), |place, &key| self.descend(self.entry_at(&place, key)?))?;
            self.bits(&last).ok_or_else(String::new)
        })
    }

    fn text_len(&self, place: &Place) -> Term {
        let (terms, head) = (self.terms, self.slot(place, place.slot));
        terms.ite(terms.slice(head, 0, 1), terms.slice(head, 1, 255), terms.slice(head, 1, 7))
    }

    /// A short string is all in its head. A long one has only its length there.
    pub(super) fn equal_texts(&self, place: &Place<'a>, other: &Value<Thing<'a>>) -> Option<Term> {
        let terms = self.terms;
        let word_of =
            |place: &Place, index: usize| self.slot(place, terms.add(terms.hash(&[place.slot], 32), terms.number(index)));
        let (head, other_word): (Term, Box<dyn Fn(usize) -> Term>) = match other {
            _ if *place.kind() != Type::Text => return None,
            Value::Thing(Thing::Place(other)) if *other.kind() == Type::Text => {
                (self.slot(other, other.slot), Box::new(move |index| word_of(other, index)))
            }
            Value::Text(text) => {
                let (bytes, len) = (Bytes::constant(text.as_bytes()), text.len());
                let head =
                    if len < 32 { terms.add(bytes.word(terms, 0), terms.number(2 * len)) } else { terms.number(2 * len + 1) };
                (head, Box::new(move |index| bytes.word(terms, 32 * index)))
            }
            _ => return None,
        };
        let words =
            [head, self.slot(place, place.slot)].into_iter().find_map(|head| terms.value(head)).map(|head| match head.bit(0) {
                true => (head >> 1usize).saturating_to::<usize>().div_ceil(32),
                false => 0,
            });
        let rest = match words.filter(|&words| words <= LONGEST_COMPARED) {
            Some(words) => terms.all((0..words).map(|index| terms.eq(word_of(place, index), other_word(index)))),
            None => terms.either(
                terms.not(terms.slice(head, 0, 1)),
                self.any_value("two long strings are equal", &[place.slot, self.slot(place, place.slot), head], 1),
            ),
        };
        Some(terms.both(terms.eq(self.slot(place, place.slot), head), rest))
    }
}
