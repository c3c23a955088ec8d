//! From slots back to the names that the source gives them.

use super::pattern::Pattern;
use crate::input::{Home, Layout, Position, Type, TypeId};
use alloy_primitives::U256;
use indenture_prover::{Sort, show_number};

/// The value that some byte of a slot belongs to.
pub struct Found {
    pub label: String,
    pub kind: TypeId,
    /// In bytes.
    low: usize,
    len: usize,
}

/// The runs of bits that a plain slot is packed from, lowest first, with those between them.
pub fn fields_of_slot(layout: Option<&Layout>, slot: U256) -> Vec<(usize, usize)> {
    let pattern = Pattern::Word { low: slot, high: slot, known: 256, bits: slot };
    let (mut fields, mut byte) = (Vec::new(), 0);
    while byte < 32 {
        let found = layout.and_then(|layout| locate(layout, &pattern, false, byte, &mut 0)).filter(|found| found.low == byte);
        let len = found.map_or(32, |found| found.len.max(1)).min(32 - byte);
        fields.push((8 * byte, 8 * len));
        byte += len;
    }
    fields
}

/// `next` counts the keys, as in [`Pattern::show`].
pub fn locate(layout: &Layout, pattern: &Pattern, is_transient: bool, byte: usize, next: &mut usize) -> Option<Found> {
    match pattern {
        &Pattern::Word { low, known, .. } => {
            let homes = layout.variables.iter().filter_map(|variable| match (&variable.home, is_transient) {
                (&Home::Storage(position), false) | (&Home::Transient(position), true) => {
                    Some((&*variable.name, variable.kind, position))
                }
                _ => None,
            });
            let found = among(layout, String::new(), homes, low, byte)?;
            let keyed = |array: &str| format!("{array}[slot {}]", pattern.show(next));
            Some(if known == 256 { found } else { Found { label: found.label.split('[').next().map(keyed)?, ..found } })
        }
        Pattern::Hashed { words, offset, .. } => {
            let (parent, key) = words.split_last()?;
            let Found { label, kind, .. } = locate(layout, parent, is_transient, 0, next)?;
            match (&layout.types[kind], key, *offset) {
                (&Type::Mapping { value, .. }, [key], Some(offset)) => {
                    within(layout, format!("{label}[{}]", key.show(next)), value, offset, byte)
                }
                (&Type::Array { element, len: None }, [], Some(offset)) => element_of(layout, &label, element, offset, byte),
                (&Type::Array { element, len: None }, [], None) => {
                    let is_plain = layout.slots(element) == U256::ONE && layout.packed_len(element).is_none_or(|len| len > 16);
                    *next += 1;
                    within(
                        layout,
                        format!("{label}[{}{{{}}}]", if is_plain { "" } else { "slot " }, *next - 1),
                        element,
                        U256::ZERO,
                        if is_plain { byte } else { 0 },
                    )
                }
                _ => None,
            }
        }
    }
}

fn among<'l>(
    layout: &Layout,
    label: String,
    members: impl Iterator<Item = (&'l str, TypeId, Position)>,
    slot: U256,
    byte: usize,
) -> Option<Found> {
    let holds = |&(_, kind, position): &(&str, TypeId, Position)| match layout.packed_len(kind) {
        Some(len) => {
            position.slot == slot
                && (usize::from(position.offset)..usize::from(position.offset) + usize::from(len)).contains(&byte)
        }
        None => slot.checked_sub(position.slot).is_some_and(|into| into < layout.slots(kind)),
    };
    let (name, kind, position) = members.filter(holds).last()?;
    let found = within(layout, format!("{label}{name}"), kind, slot - position.slot, byte - usize::from(position.offset))?;
    Some(Found { low: found.low + usize::from(position.offset), ..found })
}

fn within(layout: &Layout, label: String, kind: TypeId, slot: U256, byte: usize) -> Option<Found> {
    match &layout.types[kind] {
        Type::Struct { members, .. } => {
            among(layout, label + ".", members.iter().map(|(name, kind, position)| (&**name, *kind, *position)), slot, byte)
        }
        &Type::Array { element, len: Some(_) } => element_of(layout, &label, element, slot, byte),
        _ => Some(Found { label, kind, low: 0, len: layout.packed_len(kind).unwrap_or(32).into() })
            .filter(|found| byte < found.len && slot.is_zero()),
    }
}

fn element_of(layout: &Layout, label: &str, element: TypeId, slot: U256, byte: usize) -> Option<Found> {
    let Some(len) = layout.packed_len(element).map(|len| usize::from(len.max(1))) else {
        let (index, into) = slot.div_rem(layout.slots(element).max(U256::ONE));
        return within(layout, format!("{label}[{}]", show_number(index)), element, into, byte);
    };
    let index = slot.saturating_mul(U256::from(32 / len)).saturating_add(U256::from(byte / len));
    (byte / len < 32 / len).then(|| Found {
        label: format!("{label}[{}]", show_number(index)),
        kind: element,
        low: byte - byte % len,
        len,
    })
}

impl Found {
    /// The name and sort of the bits from `low` on.
    pub fn describe(self, layout: &Layout, low: usize, bits: usize) -> (String, Sort) {
        let label = match layout.types[self.kind] {
            Type::Array { .. } => self.label + ".length",
            _ if low == 8 * self.low && bits >= 8 * self.len => self.label,
            _ => format!("uint{bits}({} >> {})", self.label, low - 8 * self.low),
        };
        let sort = match layout.types[self.kind] {
            Type::Bool | Type::Enum { .. } | Type::Unsigned { bits: 8 } => Sort::Mode,
            Type::Signed { bits: 256 } => Sort::Signed,
            Type::Unsigned { .. } | Type::Signed { .. } | Type::Array { .. } => Sort::Amount,
            _ => Sort::Identity,
        };
        (label, sort)
    }
}
