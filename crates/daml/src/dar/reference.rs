//! The decoder of one package, and how it reads names and references.

use super::Result;
use super::wire::{Field, Message};
use crate::lf::{DataId, ModuleId, Name, PackageId, Program, Span, SpanId, Type, ValueId};
use rustc_hash::FxHashMap;

/// Of expressions and types in a DAR, counting a shared one each time that it is used.
pub const MOST_NODES: usize = 20_000_000;
/// As the official reader has it.
const DEEPEST: usize = 1000;
const STACK_RESERVE: usize = 256 << 10;

pub struct Decoder<'d, 'a> {
    pub program: &'d mut Program,
    pub package: PackageId,
    pub module: ModuleId,
    pub major: u8,
    pub strings: Vec<Name>,
    pub dotted: Vec<Name>,
    /// Each with its size.
    pub types: Vec<(Type, usize)>,
    pub expressions: Vec<Field<'a>>,
    pub imports: Vec<Name>,
    /// The type variables in scope, and whether each is a scale.
    pub type_variables: Vec<(Name, bool)>,
    /// Places in the SDK's code tell users nothing.
    pub keeps_spans: bool,
    pub fuel: &'d mut usize,
    pub depth: usize,
    pub package_ids: &'d FxHashMap<String, PackageId>,
    pub modules: FxHashMap<&'a [u8], ModuleId>,
}

pub fn entry<T: Clone>(table: &[T], index: u64) -> Result<T> {
    Ok(usize::try_from(index)
        .ok()
        .and_then(|index| table.get(index))
        .ok_or("it refers past the end of one of its tables")?
        .clone())
}

impl<'a> Decoder<'_, 'a> {
    /// A field's number in Daml-LF 1 and 2.
    pub fn by<T>(&self, first: T, second: T) -> T {
        if self.major == 1 { first } else { second }
    }

    pub fn spend(&mut self, nodes: usize) -> Result<()> {
        let left = self.fuel.checked_sub(nodes);
        *self.fuel = left.ok_or_else(|| format!("it has over {MOST_NODES} expressions and types, which is the limit"))?;
        Ok(())
    }

    pub fn nested<T>(&mut self, decode: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.spend(1)?;
        if self.depth >= DEEPEST {
            return Err(format!("it nests over {DEEPEST} levels deep, which is the limit").into());
        }
        self.depth += 1;
        let decoded = stacker::maybe_grow(STACK_RESERVE, 16 * STACK_RESERVE, || decode(self));
        self.depth -= 1;
        decoded
    }

    pub fn each<T>(
        &mut self,
        message: &Message<'a>,
        number: u32,
        mut decode: impl FnMut(&mut Self, Message<'a>) -> Result<T>,
    ) -> Result<Vec<T>> {
        message.all(number).map(|field| decode(self, field.message()?)).collect()
    }

    pub fn string(&self, field: Field) -> Result<Name> {
        entry(&self.strings, field.number())
    }

    /// Daml-LF 1.6 spells names out, in the field `plain`. `interned` has the other field's numbers.
    pub fn name(&mut self, message: &Message, plain: u32, interned: [u32; 2]) -> Result<Name> {
        match message.find(plain).filter(|_| self.major == 1) {
            Some(text) => Ok(self.program.name(text.text()?)),
            None => self.string(message.get(self.by(interned[0], interned[1]))),
        }
    }

    pub fn dotted_name(&mut self, message: &Message, plain: u32, interned: [u32; 2]) -> Result<Name> {
        match message.find(plain).filter(|_| self.major == 1) {
            Some(name) => self.joined(&name.message()?, 1),
            None => entry(&self.dotted, message.get(self.by(interned[0], interned[1])).number()),
        }
    }

    /// A value's name, whose segments are a field of the message itself.
    pub fn value_name(&mut self, message: &Message, plain: u32, interned: [u32; 2]) -> Result<Name> {
        if self.major == 1 && message.find(plain).is_some() {
            self.joined(message, plain)
        } else {
            self.dotted_name(message, 0, interned)
        }
    }

    fn joined(&mut self, message: &Message, number: u32) -> Result<Name> {
        let segments: Vec<&str> = message.all(number).map(Field::text).collect::<Result<_>>()?;
        Ok(self.program.name(&segments.join(".")))
    }

    fn module_ref(&mut self, field: Field<'a>) -> Result<ModuleId> {
        if let Some(&known) = self.modules.get(field.bytes()) {
            return Ok(known);
        }
        let message = field.message()?;
        let hash = match message.child(1)?.chosen(0)? {
            (1, _) => None,
            (2, hash) => Some(self.program.name(hash.text()?)),
            (3, hash) => Some(self.string(hash)?),
            (_, import) => Some(entry(&self.imports, import.number())?),
        };
        let package = match hash.map(|hash| &self.program[hash]) {
            Some(hash) => {
                *self.package_ids.get(hash).ok_or_else(|| format!("it needs the package {hash}, which the DAR lacks"))?
            }
            None => self.package,
        };
        let name = self.dotted_name(&message, 2, [3, 2])?;
        let module = self.program.module_id(package, name);
        self.modules.insert(field.bytes(), module);
        Ok(module)
    }

    pub fn data_ref(&mut self, field: Field<'a>) -> Result<DataId> {
        let message = field.message()?;
        let (module, name) = (self.module_ref(message.get(1))?, self.dotted_name(&message, 2, [3, 2])?);
        Ok(self.program.data_id(module, name))
    }

    pub fn value_ref(&mut self, message: &Message<'a>) -> Result<ValueId> {
        let (module, name) = (self.module_ref(message.get(1))?, self.value_name(message, 2, [3, 2])?);
        Ok(self.program.value_id(module, name))
    }

    pub fn span(&mut self, location: Option<Field<'a>>) -> Result<Option<SpanId>> {
        let Some(location) = location.filter(|_| self.keeps_spans) else { return Ok(None) };
        let location = location.message()?;
        let module = location.find(1).map_or(Ok(self.module), |module| self.module_ref(module))?;
        let range = location.child(2)?;
        let at = |number: u32| range.get(number).number() as u32;
        // Code that was inlined from another package keeps its place there.
        let is_own = self.program[module].package == self.package;
        Ok(is_own.then(|| self.program.add_span(Span { module, start: (at(1), at(2)), end: (at(3), at(4)) })))
    }
}
