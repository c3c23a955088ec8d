//! Declares data types, in the shapes that the official compiler gives them.

use super::constructor::{Constructor, Form};
use super::scope::{Entity, TypeEntity};
use super::{Checker, Ty};
use crate::diagnostic::{Result, refuse};
use crate::syntax::{Data, Place, Word};
use indenture_daml::lf::{DataId, Name, Primitive, Shape};
use rustc_hash::FxHashSet;
use std::rc::Rc;

#[rustfmt::skip]
const PRIMITIVES: [Primitive; 15] = {
    use Primitive::*;
    [Bool, Int, Date, Time, Numeric, Party, Text, ContractId, Optional, Map, Any, AnyException, TypeRep, Update, TextMap]
};

/// Where the SDK's frozen packages have a type that our library defines in this module.
fn stable_module(module: &str, name: &str) -> String {
    match name {
        "Either" => "DA.Types".into(),
        "Ordering" => "GHC.Types".into(),
        "Archive" => "DA.Internal.Template".into(),
        "RelTime" => "DA.Time.Types".into(),
        "Down" => "DA.Internal.Down".into(),
        "State" => "DA.Action.State.Type".into(),
        "FailureStatus" | "FailureCategory" => "DA.Internal.Fail.Types".into(),
        "AnyTemplate" | "AnyChoice" | "AnyContractKey" | "TemplateTypeRep" => "DA.Internal.Any".into(),
        "GeneralError" | "ArithmeticError" | "AssertionFailed" | "PreconditionFailed" => format!("DA.Exception.{name}"),
        _ => format!("{module}.Types"),
    }
}

impl Checker {
    /// A DAR that the project depends on has the SDK's types already, and they must be the same ones.
    pub(super) fn stable_data(&mut self, module: &str, name: &str) -> DataId {
        self.program.standard(&format!("{module}:{name}")).unwrap_or_else(|| {
            let library =
                self.program.package_ids().find(|&id| self.program[id].hash == crate::library::STANDARD).unwrap_or_default();
            let (module, name) = (self.program.name(module), self.program.name(name));
            let module = self.program.module_id(library, module);
            self.program.data_id(module, name)
        })
    }

    pub(super) fn name_data(&mut self, data: &Data) -> Result<Ty> {
        let (module, name) = (self.program[self.program[self.unit.id].name].to_owned(), self.program[data.name.name].to_owned());
        let primitive = PRIMITIVES.into_iter().chain([Primitive::BigNumeric]).find(|primitive| format!("{primitive:?}") == name);
        let head = match primitive {
            Some(primitive) if self.unit.is_library && data.constructors.is_empty() => Ty::Primitive(primitive),
            _ if self.unit.is_library && module.starts_with("DA.") => {
                Ty::Data(self.stable_data(&stable_module(&module, &name), &name))
            }
            _ => Ty::Data(self.program.data_id(self.unit.id, data.name.name)),
        };
        self.declare_type(data.name, TypeEntity::Head(head.clone())).map(|()| head)
    }

    pub(super) fn declare_data(&mut self, id: DataId, data: &Data) -> Result<()> {
        let (variables, is_only) = (self.bind_variables(&data.parameters), data.constructors.len() == 1);
        let is_enum = variables.is_empty()
            && data.constructors.iter().all(|variant| {
                variant.argument.is_none() && variant.fields.as_ref().is_none_or(|fields| fields.is_empty() && !is_only)
            });
        let mut constructors = Vec::new();
        for variant in &data.constructors {
            let (name, is_record) = (variant.name.name, variant.fields.is_some());
            let mut fields: Vec<(Name, Ty)> = Vec::new();
            let unnamed = variant
                .argument
                .iter()
                .map(|argument| (Word { name: self.program.name("unpack"), ..variant.name }, argument.clone()));
            for (word, of_type) in variant.fields.iter().flatten().cloned().chain(unnamed).collect::<Vec<_>>() {
                if fields.iter().any(|&(known, _)| known == word.name) {
                    return self.about(word, "there is a field {} already");
                }
                fields.push((word.name, self.convert(&of_type)?));
            }
            let form = match () {
                () if is_enum => Form::Enum(id),
                () if is_only && (is_record || data.is_newtype) && name != data.name.name => {
                    return self.about(variant.name, "the only constructor of a record, {}, must have its type's name");
                }
                () if is_only && (is_record || data.is_newtype) => Form::Record(id),
                () if is_record && !fields.is_empty() => {
                    let inner = self.program.name(&format!("{}.{}", self.program.short(id), &self.program[name]));
                    Form::Variant(id, Some(self.program.data_id(self.program[id].module, inner)))
                }
                () => Form::Variant(id, None),
            };
            constructors.push(Constructor {
                name,
                head: Ty::Data(id),
                variables: variables.clone(),
                fields,
                is_record,
                is_only,
                form,
            });
        }
        self.lay_out(id, &variables, constructors);
        self.program[id].span = self.span(data.name.place);
        match self.offer_members(&Ty::Data(id)) {
            Some(name) => self.about(Word { name, ..data.name }, "{} is defined more than once"),
            None => Ok(()),
        }
    }

    /// Brings its constructors and fields into scope. Returns a name that was taken.
    pub(super) fn offer_members(&mut self, head: &Ty) -> Option<Name> {
        let mut taken = None;
        for constructor in self.constructors_of(head) {
            let fields = constructor
                .fields
                .iter()
                .filter(|_| constructor.is_record)
                .map(|&(name, _)| (name, Entity::Field(Some(head.clone()))));
            for (name, entity) in fields.chain([(constructor.name, Entity::Constructor(constructor.clone()))]) {
                self.members.entry(head.clone()).or_default().push(name);
                taken = taken.or((!self.unit.own.add(name, entity)).then_some(name));
            }
        }
        taken
    }

    pub(super) fn lay_out(&mut self, id: DataId, variables: &[u32], constructors: Vec<Constructor>) {
        let parameters: Vec<Name> = variables.iter().map(|&variable| self.types.names[variable as usize]).collect();
        let (mut shape, mut variants) = (None, Vec::new());
        for constructor in &constructors {
            let record = Shape::Record(constructor.fields.iter().map(|(name, field)| (*name, self.lowered(field))).collect());
            let argument = match constructor.form {
                Form::Variant(_, Some(inner)) => {
                    (self.program[inner].shape, self.program[inner].parameters) = (record, parameters.clone());
                    Ty::Data(inner).of(variables.iter().copied().map(Ty::Variable))
                }
                Form::Variant(..) => constructor.fields.first().map_or(Ty::UNIT, |(_, argument)| argument.clone()),
                Form::Record(_) => {
                    shape = Some(record);
                    continue;
                }
                _ => {
                    shape = Some(Shape::Enum(constructors.iter().map(|constructor| constructor.name).collect()));
                    break;
                }
            };
            variants.push((constructor.name, self.lowered(&argument)));
        }
        (self.program[id].shape, self.program[id].parameters) = (shape.unwrap_or(Shape::Variant(variants)), parameters);
        self.constructors.insert(Ty::Data(id), constructors.into_iter().map(Rc::new).collect());
    }

    /// Only plain data can be stored on a ledger.
    pub(super) fn check_serializable(&self, place: Place, ty: &Ty) -> Result<()> {
        use Primitive::{Any, AnyException, Arrow, BigNumeric, ContractId, TypeRep, Update};
        let (mut pending, mut seen) = (vec![ty.clone()], FxHashSet::default());
        while let Some(part) = pending.pop() {
            let (head, arguments) = self.types.spine(&part);
            let is_opaque = matches!(head, Ty::Data(data) if self.program[data].interface.is_some());
            if is_opaque
                || matches!(head, Ty::Forall(_) | Ty::Primitive(Any | AnyException | Arrow | BigNumeric | TypeRep | Update))
            {
                return refuse(place, format!("`{}` can't be stored on a ledger", self.shown(&part)));
            }
            pending.extend(arguments.into_iter().filter(|_| head != Ty::Primitive(ContractId)));
            let constructors = self.constructors.get(&head).filter(|_| seen.insert(head.clone())).into_iter().flatten();
            pending.extend(constructors.flat_map(|constructor| &constructor.fields).map(|(_, field)| field.clone()));
        }
        Ok(())
    }
}
