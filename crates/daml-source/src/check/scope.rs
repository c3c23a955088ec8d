//! Which names mean what: definitions, imports and exports.

use super::constructor::Constructor;
use super::{Checker, Ty};
use crate::diagnostic::{Result, refuse};
use crate::syntax::{Import, Item, Place, Word};
use indenture_daml::lf::{Name, ValueId};
use rustc_hash::FxHashMap;
use std::rc::Rc;

#[derive(Clone, PartialEq)]
pub enum Entity {
    Value(ValueId),
    Constructor(Rc<Constructor>),
    /// With its type's head, unless several types have one of that name.
    Field(Option<Ty>),
}

#[derive(Clone, PartialEq)]
pub enum TypeEntity {
    Head(Ty),
    Synonym(usize),
}

#[derive(Clone, Default)]
pub struct Exports {
    pub(super) values: FxHashMap<Name, Entity>,
    pub(super) types: FxHashMap<Name, TypeEntity>,
    pub(super) is_library: bool,
}

pub struct Imported {
    alias: Name,
    is_qualified: bool,
    exports: Rc<Exports>,
}

impl Exports {
    /// Whether the name was free. Fields may share theirs.
    pub(super) fn add(&mut self, name: Name, entity: Entity) -> bool {
        let known = self.values.entry(name).or_insert_with(|| entity.clone());
        match (&*known, &entity) {
            (a, b) if a == b => {}
            (Entity::Field(_), Entity::Field(_)) => *known = Entity::Field(None),
            // A field can still be reached with a dot.
            (Entity::Field(_), Entity::Value(_)) => *known = entity,
            (Entity::Value(_), Entity::Field(_)) => {}
            _ => return false,
        }
        true
    }

    fn absorb(&mut self, other: &Exports) {
        other.values.iter().for_each(|(&name, entity)| _ = self.add(name, entity.clone()));
        other.types.iter().for_each(|(&name, entity)| _ = self.types.entry(name).or_insert_with(|| entity.clone()));
    }
}

impl Checker {
    pub(super) fn declare(&mut self, word: Word, entity: Entity) -> Result<()> {
        if self.unit.own.add(word.name, entity) { Ok(()) } else { self.about(word, "{} is defined more than once") }
    }

    pub(super) fn declare_type(&mut self, word: Word, entity: TypeEntity) -> Result<()> {
        self.unit
            .own
            .types
            .insert(word.name, entity)
            .map_or(Ok(()), |_| self.about(word, "the type {} is defined more than once"))
    }

    pub(super) fn publish_standard(&mut self) {
        self.standard.absorb(&self.unit.own);
    }

    fn visible(&self, qualifier: Option<Name>) -> impl Iterator<Item = &Exports> {
        let own = qualifier.is_none_or(|module| module == self.program[self.unit.id].name).then_some(&self.unit.own);
        let imports =
            self.unit.imports.iter().filter(move |import| qualifier.map_or(!import.is_qualified, |alias| alias == import.alias));
        own.into_iter().chain(imports.map(|import| &*import.exports))
    }

    /// Our library has the names of every SDK, so a user's own name wins over one of them.
    fn find<T: Clone + PartialEq>(
        &self,
        word: Word,
        what: &str,
        table: fn(&Exports) -> &FxHashMap<Name, T>,
        joined: fn(&T, &T) -> Option<T>,
    ) -> Result<T> {
        let rank = |exports: &Exports| if std::ptr::eq(exports, &self.unit.own) { 2 } else { u8::from(!exports.is_library) };
        let (mut best, mut is_ambiguous): (Option<(u8, T)>, bool) = (None, false);
        for (rank, found) in
            self.visible(word.qualifier).filter_map(|exports| Some((rank(exports), table(exports).get(&word.name)?)))
        {
            match &mut best {
                Some((_, known)) if known == found => {}
                Some((same, known))
                    if *same == rank
                        && let Some(both) = joined(known, found) =>
                {
                    *known = both
                }
                Some((known, _)) if *known >= rank => is_ambiguous |= *known == rank,
                _ => (best, is_ambiguous) = (Some((rank, found.clone())), false),
            }
        }
        match best {
            Some(_) if is_ambiguous => self.about(word, "{} is ambiguous, since several imports have it; qualify it or hide one"),
            Some((_, found)) => Ok(found),
            None if crate::library::is_left_out(&self.program[word.name]) => {
                crate::diagnostic::unsupported(word.place, &format!("`{}`", &self.program[word.name]))
            }
            None => self.about(word, &format!("cannot find the {what} {{}} in this scope")),
        }
    }

    pub(super) fn value(&self, word: Word) -> Result<Entity> {
        let joined = |a: &Entity, b: &Entity| match (a, b) {
            (Entity::Field(_), Entity::Field(_)) => Some(Entity::Field(None)),
            (Entity::Field(_), other) | (other, Entity::Field(_)) => Some(other.clone()),
            _ => None,
        };
        self.find(word, "value", |exports| &exports.values, joined)
    }

    pub(super) fn type_entity(&self, word: Word) -> Result<TypeEntity> {
        self.find(word, "type", |exports| &exports.types, |_, _| None)
    }

    /// The library's first modules use their own.
    fn in_library<T: Clone>(&self, name: &str, table: fn(&Exports) -> &FxHashMap<Name, T>) -> Option<T> {
        let name = self.program.known_name(name)?;
        table(&self.standard).get(&name).or_else(|| table(&self.unit.own).get(&name).filter(|_| self.unit.is_library)).cloned()
    }

    pub(super) fn standard_value(&self, name: &str) -> Result<Entity> {
        self.in_library(name, |exports| &exports.values)
            .map_or_else(|| refuse(Place::default(), format!("the library lacks `{name}`")), Ok)
    }

    pub(super) fn standard_code(&self, name: &str) -> Result<super::Code> {
        Ok(if let Entity::Value(id) = self.standard_value(name)? { super::Code::Value(id) } else { super::Code::UNIT })
    }

    pub(super) fn standard_type(&self, name: &str) -> Result<Ty> {
        match self.in_library(name, |exports| &exports.types) {
            Some(TypeEntity::Head(head)) => Ok(head),
            _ => refuse(Place::default(), format!("the library lacks `{name}`")),
        }
    }

    fn members_of(&self, entity: &TypeEntity, named: &Option<Vec<Name>>) -> Vec<Name> {
        let all = || if let TypeEntity::Head(head) = entity { self.members.get(head).cloned() } else { None };
        named.clone().or_else(all).unwrap_or_default()
    }

    pub(super) fn import(&mut self, import: &Import, offered: &Rc<Exports>) -> Result<()> {
        let mut listed = Exports { is_library: offered.is_library, ..Exports::default() };
        for item in import.items.iter().flatten() {
            let (Item::Value(word) | Item::Type(word, _) | Item::Module(word)) = item;
            let names = match (item, offered.types.get(&word.name)) {
                (Item::Type(_, members), Some(entity)) => {
                    listed.types.insert(word.name, entity.clone());
                    [self.members_of(entity, members), Vec::from_iter(import.is_hiding.then_some(word.name))].concat()
                }
                _ if import.is_hiding || matches!(item, Item::Value(_)) && offered.values.contains_key(&word.name) => {
                    vec![word.name]
                }
                _ => return self.about(*word, &format!("`{}` doesn't export {{}}", &self.program[import.module.name])),
            };
            listed.values.extend(names.into_iter().filter_map(|name| Some((name, offered.values.get(&name)?.clone()))));
        }
        let exports = match import.items {
            None => offered.clone(),
            Some(_) if import.is_hiding => {
                let mut rest = Exports::clone(offered);
                rest.values.retain(|name, _| !listed.values.contains_key(name));
                rest.types.retain(|name, _| !listed.types.contains_key(name));
                rest.into()
            }
            Some(_) => listed.into(),
        };
        self.unit.imports.push(Imported { alias: import.alias, is_qualified: import.is_qualified, exports });
        Ok(())
    }

    pub(super) fn exports(&self, items: Option<&[Item]>) -> Result<Exports> {
        let Some(items) = items else { return Ok(self.unit.own.clone()) };
        let mut exports = Exports { is_library: self.unit.is_library, ..Exports::default() };
        for item in items {
            match item {
                Item::Value(word) => _ = exports.add(word.name, self.value(*word)?),
                Item::Type(word, members) => {
                    let entity = self.type_entity(*word)?;
                    // Its members may be in scope under any qualifier, and others may have their names.
                    let scopes = [&self.unit.own].into_iter().chain(self.unit.imports.iter().map(|import| &*import.exports));
                    let homes: Vec<&Exports> = scopes.filter(|scope| scope.types.get(&word.name) == Some(&entity)).collect();
                    for name in self.members_of(&entity, members) {
                        homes.iter().find_map(|home| home.values.get(&name)).map(|member| exports.add(name, member.clone()));
                    }
                    exports.types.insert(word.name, entity);
                }
                Item::Module(word) => {
                    let imports = self.unit.imports.iter().filter(|import| import.alias == word.name && !import.is_qualified);
                    let own = (word.name == self.program[self.unit.id].name).then_some(&self.unit.own);
                    own.into_iter().chain(imports.map(|import| &*import.exports)).for_each(|more| exports.absorb(more));
                }
            }
        }
        Ok(exports)
    }
}
