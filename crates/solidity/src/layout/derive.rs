//! Placing a contract's variables by the language's rules, which are the same in every version.

use std::collections::HashMap;

use alloy_primitives::U256;
use indenture_evm::input::{Home, Layout, Position, Type, TypeId, Variable};

use super::NodeId;
use super::constant::Constants;
use super::declaration::{Declaration, Declarations, Keeping, Meaning};
use super::index::Index;
use super::type_name::TypeName;

const START: Position = Position { slot: U256::ZERO, offset: 0 };

impl Index<'_> {
    /// Of the contract `name` in `file`. `immutable` gives the offsets of a declaration in the runtime code, if they are known.
    pub fn layout(&self, file: &Declarations, name: &str, immutable: impl Fn(NodeId) -> Option<Vec<usize>>) -> Option<Layout> {
        let contract = file.all.iter().find_map(|Declaration(_, declared, meaning)| match meaning {
            Meaning::Contract(contract) if declared == name => Some(contract),
            _ => None,
        })?;
        let lineage = contract.lineage.iter().map(|id| self.contract(*id)).collect::<Option<Vec<_>>>()?;
        let inherited = lineage.iter().rev().flat_map(|(_, base)| &base.members);
        let in_scope: Vec<NodeId> = file.free.iter().chain(inherited).copied().collect();

        let mut constants = Constants::new(self);
        let first_slot = contract.first_slot.as_ref().map_or(Some(U256::ZERO), |slot| constants.slot(slot))?;
        let (mut storage, mut transient) = (Cursor(Position { slot: first_slot, offset: 0 }), Cursor(START));
        let mut types = Types { index: self, layout: Layout::default(), declared: HashMap::new(), unfilled: Vec::new() };
        let mut variables = Vec::new();
        for &id in &in_scope {
            let (name, Meaning::Variable(written, keeping)) = self.get(id)? else { continue };
            let kind = types.complete(written)?;
            let home = match keeping {
                Keeping::Storage => Home::Storage(storage.place(&types.layout, kind)?),
                Keeping::Transient => Home::Transient(transient.place(&types.layout, kind)?),
                // No offsets would claim that the code never reads it.
                Keeping::Immutable => immutable(id).map_or(Home::Constant(None), Home::Immutable),
                Keeping::Constant(_) => Home::Constant(constants.word(id)),
            };
            variables.push(Variable { name: name.into(), kind, home });
        }
        let lineage = lineage.iter().map(|(name, _)| name.to_string()).collect();
        Some(Layout { variables, lineage, enums: self.enums(&in_scope), ..types.layout }).filter(|layout| layout.check().is_ok())
    }
}

/// The first free byte.
struct Cursor(Position);

impl Cursor {
    fn place(&mut self, layout: &Layout, kind: TypeId) -> Option<Position> {
        let packed = layout.packed_len(kind);
        let fits = packed.is_some_and(|len| self.0.offset + len <= 32);
        let at = if fits { self.0 } else { Position { slot: self.free_slot()?, offset: 0 } };
        self.0 = match packed {
            Some(len) => Position { offset: at.offset + len, ..at },
            None => Position { slot: at.slot.checked_add(layout.slots(kind))?, offset: 0 },
        };
        Some(at)
    }

    fn free_slot(&self) -> Option<U256> {
        self.0.slot.checked_add(U256::from(self.0.offset > 0))
    }
}

/// Builds a layout's table of types. Structs can refer to one another, so they are numbered first and measured last.
struct Types<'a> {
    index: &'a Index<'a>,
    layout: Layout,
    declared: HashMap<NodeId, TypeId>,
    /// Structs whose members are yet to be numbered.
    unfilled: Vec<(TypeId, &'a [(String, TypeName)])>,
}

impl Types<'_> {
    fn complete(&mut self, written: &TypeName) -> Option<TypeId> {
        let first_new = self.layout.types.len();
        let kind = self.number(written)?;
        while let Some((id, declared)) = self.unfilled.pop() {
            let numbered =
                declared.iter().map(|(name, kind)| Some((name.clone(), self.number(kind)?, START))).collect::<Option<_>>()?;
            if let Type::Struct { members, .. } = &mut self.layout.types[id] {
                *members = numbered;
            }
        }
        (first_new..self.layout.types.len()).try_for_each(|new| self.measure(new, Layout::DEEPEST))?;
        Some(kind)
    }

    fn number(&mut self, written: &TypeName) -> Option<TypeId> {
        let kind = match written {
            TypeName::Plain(kind) => kind.clone(),
            TypeName::Mapping(key, value) => Type::Mapping { key: self.number(key)?, value: self.number(value)? },
            TypeName::Array(element, len) => Type::Array { element: self.number(element)?, len: *len },
            TypeName::Declared(id) => match self.index.get(*id)? {
                (_, Meaning::ValueType(TypeName::Plain(kind))) => kind.clone(),
                (name, Meaning::Enum(members)) => Type::Enum { name: name.into(), members: members.clone() },
                (name, Meaning::Struct(members)) => {
                    return Some(*self.declared.entry(*id).or_insert_with(|| {
                        self.unfilled.push((self.layout.types.len(), members));
                        self.layout.types.push(Type::Struct { name: name.into(), members: Vec::new(), slots: U256::ZERO });
                        self.layout.types.len() - 1
                    }));
                }
                _ => return None,
            },
        };
        Some(self.layout.types.iter().position(|known| *known == kind).unwrap_or_else(|| {
            self.layout.types.push(kind);
            self.layout.types.len() - 1
        }))
    }

    /// Places the members of a struct, after those of the structs within it. One of no slots is not yet measured.
    fn measure(&mut self, kind: TypeId, depth: usize) -> Option<()> {
        let depth = depth.checked_sub(1)?;
        match &self.layout.types[kind] {
            Type::Array { element, len: Some(_) } => self.measure(*element, depth)?,
            Type::Struct { name, members, slots } if slots.is_zero() => {
                let (name, mut members, mut cursor) = (name.clone(), members.clone(), Cursor(START));
                for (_, member, at) in &mut members {
                    self.measure(*member, depth)?;
                    *at = cursor.place(&self.layout, *member)?;
                }
                // Before 0.5 a struct can be empty, and still takes a slot.
                self.layout.types[kind] = Type::Struct { name, members, slots: cursor.free_slot()?.max(U256::ONE) };
            }
            _ => {}
        }
        Some(())
    }
}
