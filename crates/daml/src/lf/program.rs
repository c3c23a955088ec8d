//! A package with all that it depends on.

use super::{Data, Definition, Shape};
use indenture_report::Location;
use rustc_hash::FxHashMap;
use std::fmt;
use std::ops::{Index, IndexMut};
use std::sync::Arc;

macro_rules! tables {
    ($($id:ident => $table:ident: $item:ty),*) => {$(
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $id(pub u32);

        impl Index<$id> for Program {
            type Output = $item;

            fn index(&self, id: $id) -> &$item {
                &self.$table[id.0 as usize]
            }
        }

        impl IndexMut<$id> for Program {
            fn index_mut(&mut self, id: $id) -> &mut $item {
                &mut self.$table[id.0 as usize]
            }
        }
    )*};
}

tables!(
    PackageId => packages: Package,
    ModuleId => modules: Module,
    DataId => data: Data,
    ValueId => values: Definition,
    SpanId => spans: Span
);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name(u32);

impl Name {
    /// Variables that no source can mention.
    pub const IGNORED: Name = Name(0);
    pub const TOKEN: Name = Name(1);
    pub const TEMPORARIES: [Name; 4] = [Name(2), Name(3), Name(4), Name(5)];
    const RESERVED: [&str; 6] = [" ignored", " token", " first", " second", " third", " fourth"];
}

/// Of Daml-LF.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version(pub u8, pub u8);

impl Version {
    pub fn has_upgrades(self) -> bool {
        self >= Version(1, 17)
    }

    /// The engines for Daml-LF 2 take operands from right to left, though the specification says otherwise.
    pub fn evaluates_leftwards(self) -> bool {
        self.0 == 2
    }

    pub fn has_unique_keys(self) -> bool {
        self < Version(2, 3)
    }

    /// Whether a party can use a contract that it has only witnessed.
    pub fn has_divulgence(self) -> bool {
        self.0 == 1
    }
}

impl fmt::Display for Version {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}.{}", self.0, self.1)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Package {
    pub hash: String,
    pub name: String,
    pub version: String,
    pub language: Version,
}

impl Package {
    /// Whether it comes with the SDK.
    pub fn is_standard(&self) -> bool {
        let libraries = ["daml-prim", "daml-stdlib", "daml-script", "daml3-script", "daml-trigger", "ghc-stdlib"];
        self.name.is_empty() || libraries.iter().any(|library| self.name.starts_with(library))
    }

    pub fn release(&self) -> Vec<u64> {
        self.version.split('.').map(|part| part.parse().unwrap_or_default()).collect()
    }
}

#[derive(Clone, Debug)]
pub struct Module {
    pub package: PackageId,
    pub name: Name,
    pub source: Option<Source>,
}

#[derive(Clone, Debug)]
pub struct Source {
    pub path: String,
    pub text: String,
}

/// Lines and columns count from 0, and the end is exclusive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub module: ModuleId,
    pub start: (u32, u32),
    pub end: (u32, u32),
}

#[derive(Clone, Debug)]
pub struct Program {
    pub packages: Vec<Package>,
    pub modules: Vec<Module>,
    pub data: Vec<Data>,
    pub values: Vec<Definition>,
    spans: Vec<Span>,
    pub main: PackageId,
    /// The version of the SDK that the main package is for.
    pub sdk: String,
    names: Vec<Arc<str>>,
    by_text: FxHashMap<Arc<str>, Name>,
    module_ids: FxHashMap<(PackageId, Name), ModuleId>,
    data_ids: FxHashMap<(ModuleId, Name), DataId>,
    value_ids: FxHashMap<(ModuleId, Name), ValueId>,
}

impl Index<Name> for Program {
    type Output = str;

    fn index(&self, name: Name) -> &str {
        &self.names[name.0 as usize]
    }
}

impl Default for Program {
    fn default() -> Self {
        let (packages, modules, data, values, spans, main, sdk) = Default::default();
        let (names, by_text, module_ids, data_ids, value_ids) = Default::default();
        let mut program =
            Self { packages, modules, data, values, spans, main, sdk, names, by_text, module_ids, data_ids, value_ids };
        Name::RESERVED.iter().for_each(|text| _ = program.name(text));
        program
    }
}

/// Building. A definition gets its id when it is first mentioned, and its content later.
impl Program {
    pub fn name(&mut self, text: &str) -> Name {
        self.known_name(text).unwrap_or_else(|| {
            let name = Name(self.names.len() as u32);
            self.names.push(text.into());
            self.by_text.insert(self.names[name.0 as usize].clone(), name);
            name
        })
    }

    pub fn add_package(&mut self, package: Package) -> PackageId {
        PackageId(push(&mut self.packages, package))
    }

    pub fn add_span(&mut self, span: Span) -> SpanId {
        SpanId(push(&mut self.spans, span))
    }

    pub fn module_id(&mut self, package: PackageId, name: Name) -> ModuleId {
        let new = || ModuleId(push(&mut self.modules, Module { package, name, source: None }));
        *self.module_ids.entry((package, name)).or_insert_with(new)
    }

    pub fn data_id(&mut self, module: ModuleId, name: Name) -> DataId {
        let new = || DataId(push(&mut self.data, Data { module, name, ..Data::default() }));
        *self.data_ids.entry((module, name)).or_insert_with(new)
    }

    pub fn value_id(&mut self, module: ModuleId, name: Name) -> ValueId {
        let new = || ValueId(push(&mut self.values, Definition { module, name, ..Definition::default() }));
        *self.value_ids.entry((module, name)).or_insert_with(new)
    }
}

fn push<T>(table: &mut Vec<T>, item: T) -> u32 {
    table.push(item);
    table.len() as u32 - 1
}

impl Program {
    pub fn known_name(&self, text: &str) -> Option<Name> {
        self.by_text.get(text).copied()
    }

    pub fn package_ids(&self) -> impl Iterator<Item = PackageId> + use<> {
        (0..self.packages.len() as u32).map(PackageId)
    }

    pub fn module_ids(&self) -> impl Iterator<Item = ModuleId> + use<> {
        (0..self.modules.len() as u32).map(ModuleId)
    }

    pub fn data_ids(&self) -> impl Iterator<Item = DataId> + use<> {
        (0..self.data.len() as u32).map(DataId)
    }

    pub fn value_ids(&self) -> impl Iterator<Item = ValueId> + use<> {
        (0..self.values.len() as u32).map(ValueId)
    }

    pub fn package_of(&self, data: DataId) -> PackageId {
        self[self[data].module].package
    }

    pub fn find_module(&self, package: PackageId, name: &str) -> Option<ModuleId> {
        self.module_ids.get(&(package, self.known_name(name)?)).copied()
    }

    pub fn find_in(&self, module: ModuleId, name: &str) -> Option<DataId> {
        self.data_ids.get(&(module, self.known_name(name)?)).copied().filter(|&id| !matches!(self[id].shape, Shape::Undefined))
    }

    /// A type of the SDK's, by `Module:Name`.
    pub fn standard(&self, qualified: &str) -> Option<DataId> {
        let (module, name) = qualified.split_once(':')?;
        let mut packages = self.package_ids().filter(|&package| self[package].is_standard());
        packages.find_map(|package| self.find_in(self.find_module(package, module)?, name))
    }

    /// The type of the same name in another version of the package.
    pub fn counterpart(&self, data: DataId, package: PackageId) -> Option<DataId> {
        self.find_in(self.find_module(package, &self[self[self[data].module].name])?, &self[self[data].name])
    }

    /// Whether the two are one type, in versions of one package.
    pub fn are_versions(&self, a: DataId, b: DataId) -> bool {
        let [first, second] = [a, b].map(|data| &self[self.package_of(data)]);
        a == b
            || self[a].name == self[b].name
                && first.name == second.name
                && first.language.has_upgrades()
                && second.language.has_upgrades()
                && self.counterpart(a, self.package_of(b)) == Some(b)
    }

    /// `Module:Name`.
    pub fn qualified(&self, data: DataId) -> String {
        format!("{}:{}", &self[self[self[data].module].name], &self[self[data].name])
    }

    /// With the package's hash in front.
    pub fn identifier(&self, data: DataId) -> String {
        format!("{}:{}", self[self.package_of(data)].hash, self.qualified(data))
    }

    pub fn by_identifier(&self, identifier: &str) -> Option<DataId> {
        let [hash, module, name] = identifier.split(':').collect::<Vec<_>>().try_into().ok()?;
        let package = self.package_ids().find(|&package| self[package].hash == hash)?;
        self.find_in(self.find_module(package, module)?, name)
    }

    pub fn short(&self, data: DataId) -> &str {
        &self[self[data].name]
    }

    pub fn templates(&self) -> impl Iterator<Item = DataId> {
        self.data_ids().filter(|&id| self[id].template.is_some())
    }

    pub fn locate(&self, span: Option<SpanId>, function: Option<String>) -> Location {
        let Some(Span { module, start, end }) = span.map(|span| self[span]) else {
            return Location { function, ..Location::default() };
        };
        let Module { name, source, .. } = &self[module];
        let file = source.as_ref().map_or_else(|| self[*name].replace('.', "/") + ".daml", |source| source.path.clone());
        let bytes = source.as_ref().and_then(|source| source.offset(start).zip(source.offset(end)));
        Location {
            file,
            line: Some(start.0.saturating_add(1)),
            column: Some(start.1.saturating_add(1)),
            bytes,
            function,
            pc: None,
        }
    }
}

impl Source {
    fn offset(&self, (line, column): (u32, u32)) -> Option<u32> {
        let start: usize = self.text.split_inclusive('\n').take(line as usize).map(str::len).sum();
        let within: usize = self.text[start..].lines().next()?.chars().take(column as usize).map(char::len_utf8).sum();
        u32::try_from(start + within).ok()
    }
}
