//! What must hold of a layout or a bundle that comes from a file, so that its users can index and add without care.

use alloy_primitives::U256;

use super::{Bundle, Bytecode, Contract, Home, Layout, Position, Type, TypeId};

const WORD: usize = 32;
const ADDRESS: usize = 20;

impl Layout {
    /// How deep types may nest, which bounds every recursion over them.
    pub const DEEPEST: usize = 64;

    /// Every index is in range, every value fits where it lies, and only a struct holds itself, through a mapping or a
    /// dynamic array.
    pub fn check(&self) -> Result<(), String> {
        let mut used = self.types.iter().flat_map(parts).chain(self.variables.iter().map(|variable| variable.kind));
        if let Some(kind) = used.find(|kind| *kind >= self.types.len()) {
            return Err(format!("there is no type number {kind}"));
        }
        self.check_nesting(|kind| !matches!(kind, Type::Mapping { .. } | Type::Array { len: None, .. }))?;
        self.check_nesting(|kind| !matches!(kind, Type::Struct { .. }))?;
        (0..self.types.len()).try_for_each(|kind| self.check_type(kind))?;
        self.variables.iter().try_for_each(|variable| match variable.home {
            Home::Storage(at) | Home::Transient(at) => self.check_position(&variable.name, variable.kind, at, U256::MAX),
            Home::Immutable(_) | Home::Constant(_) => Ok(()),
        })
    }

    /// Peels off, level by level, the types whose parts are all gone. Only the parts of `followed` types count.
    fn check_nesting(&self, followed: impl Fn(&Type) -> bool) -> Result<(), String> {
        let mut left: Vec<bool> = self.types.iter().map(&followed).collect();
        for _ in 0..Self::DEEPEST {
            if !left.contains(&true) {
                return Ok(());
            }
            left = self.types.iter().zip(&left).map(|(kind, stays)| *stays && parts(kind).any(|part| left[part])).collect();
        }
        Err(format!("a type holds itself, or is nested {} or more levels deep", Self::DEEPEST))
    }

    fn check_type(&self, kind: TypeId) -> Result<(), String> {
        match &self.types[kind] {
            Type::Unsigned { bits } | Type::Signed { bits } if !(8..=256).contains(bits) || bits % 8 != 0 => {
                Err(format!("no integer has {bits} bits"))
            }
            Type::FixedBytes { len } | Type::Opaque { len } if !(1..=32).contains(len) => {
                Err(format!("no value type has {len} bytes"))
            }
            Type::Enum { name, members } if !(1..=1 << 16).contains(&members.len()) => {
                Err(format!("the enum `{name}` has {} members", members.len()))
            }
            Type::Mapping { key, .. } if self.packed_len(*key).is_none() && self.types[*key] != Type::Text => {
                Err("a mapping's key is not a value type, `bytes` or `string`".into())
            }
            Type::Array { len: Some(len), .. } if len.is_zero() || self.slots(kind) == U256::MAX => {
                Err(format!("an array of length {len} cannot be stored"))
            }
            Type::Struct { name, slots, .. } if slots.is_zero() => Err(format!("the struct `{name}` takes no slot")),
            Type::Struct { members, slots, .. } => {
                members.iter().try_for_each(|(name, kind, at)| self.check_position(name, *kind, *at, *slots))
            }
            _ => Ok(()),
        }
    }

    fn check_position(&self, name: &str, kind: TypeId, at: Position, room: U256) -> Result<(), String> {
        if usize::from(at.offset) + self.packed_len(kind).map_or(WORD, usize::from) > WORD {
            return Err(format!("`{name}` does not fit its slot at offset {}", at.offset));
        }
        match at.slot.checked_add(self.slots(kind)).is_some_and(|end| end <= room) {
            true => Ok(()),
            false => Err(format!("`{name}` at slot {} runs past the end of what holds it", at.slot)),
        }
    }
}

fn parts(kind: &Type) -> impl Iterator<Item = TypeId> {
    let (direct, members) = match kind {
        Type::Mapping { key, value } => ([Some(*key), Some(*value)], &[][..]),
        Type::Array { element, .. } => ([Some(*element), None], &[][..]),
        Type::Struct { members, .. } => ([None; 2], &members[..]),
        _ => ([None; 2], &[][..]),
    };
    direct.into_iter().flatten().chain(members.iter().map(|(_, kind, _)| *kind))
}

impl Bundle {
    pub(super) fn check(&self) -> Result<(), String> {
        for file in &self.sources {
            let definitions = file.definitions.iter().map(|definition| (definition.start, definition.end));
            let arithmetic = file.arithmetic.iter().map(|operation| (operation.start, operation.end));
            let mut ranges = definitions.chain(arithmetic).chain(file.assertions.iter().copied());
            if let Some((start, end)) = ranges.find(|(start, end)| file.text.get(*start as usize..*end as usize).is_none()) {
                return Err(format!("{}: the text has no bytes {start} to {end}", file.path));
            }
            if let Some(operation) = file.arithmetic.iter().find(|operation| !(8..=256).contains(&operation.bits)) {
                return Err(format!("{}: no integer has {} bits", file.path, operation.bits));
            }
        }
        self.contracts
            .iter()
            .try_for_each(|contract| self.check_contract(contract).map_err(|cause| format!("{}: {cause}", contract.name)))
    }

    fn check_contract(&self, contract: &Contract) -> Result<(), String> {
        if let Some(index) = contract.source.filter(|index| *index >= self.sources.len()) {
            return Err(format!("there is no source number {index}"));
        }
        for code in contract.creation.iter().chain(&contract.runtime) {
            if !code.links.iter().all(|link| code.holds(link.offset, ADDRESS)) {
                return Err("a library's address lies outside the code".into());
            }
            let mut spans = code.source_map.iter().flatten();
            if !spans.all(|span| {
                let file = self.sources.get(span.source as usize);
                file.is_some_and(|file| file.text.get(span.start as usize..span.end as usize).is_some())
            }) {
                return Err("the source map points outside the sources".into());
            }
        }
        let Some(layout) = &contract.layout else { return Ok(()) };
        for variable in &layout.variables {
            if let Home::Immutable(offsets) = &variable.home
                && !offsets.iter().all(|offset| contract.runtime.as_ref().is_some_and(|code| code.holds(*offset, WORD)))
            {
                return Err(format!("the immutable `{}` lies outside the code", variable.name));
            }
        }
        layout.check()
    }
}

impl Bytecode {
    fn holds(&self, offset: usize, len: usize) -> bool {
        offset.checked_add(len).is_some_and(|end| end <= self.bytes.len())
    }
}
