//! What a module defines.

use super::{DataId, Expr, ModuleId, Name, SpanId, Type};

#[derive(Clone, Debug, Default)]
pub struct Definition {
    pub module: ModuleId,
    pub name: Name,
    pub span: Option<SpanId>,
    /// Both are absent if it is only mentioned.
    pub signature: Option<Type>,
    pub body: Option<Expr>,
}

/// A type, with the template, interface or exception of its name.
#[derive(Clone, Debug, Default)]
pub struct Data {
    pub module: ModuleId,
    pub name: Name,
    pub span: Option<SpanId>,
    pub parameters: Vec<Name>,
    pub shape: Shape,
    pub template: Option<Box<Template>>,
    pub interface: Option<Box<Interface>>,
    /// Of a template or an interface.
    pub choices: Vec<Choice>,
    /// Of an exception: a function of its value.
    pub message: Option<Expr>,
}

#[derive(Clone, Debug, Default)]
pub enum Shape {
    #[default]
    Undefined,
    Record(Vec<(Name, Type)>),
    Variant(Vec<(Name, Type)>),
    Enum(Vec<Name>),
    Interface,
    Synonym(Type),
}

/// Its expressions are functions of the contract's payload.
#[derive(Clone, Debug)]
pub struct Template {
    pub precondition: Expr,
    pub signatories: Expr,
    pub observers: Expr,
    pub key: Option<Key>,
    pub instances: Vec<Instance>,
}

#[derive(Clone, Debug)]
pub struct Key {
    pub of_type: Type,
    pub body: Expr,
    /// A function of the key.
    pub maintainers: Expr,
}

/// The controllers, observers and authorizers are functions of the contract and the argument. The body also takes the id, last.
#[derive(Clone, Debug)]
pub struct Choice {
    pub name: Name,
    pub span: Option<SpanId>,
    pub is_consuming: bool,
    pub argument: Type,
    pub result: Type,
    pub controllers: Expr,
    pub observers: Option<Expr>,
    pub authorizers: Option<Expr>,
    pub body: Expr,
}

#[derive(Clone, Debug)]
pub struct Interface {
    pub view: Type,
    pub methods: Vec<(Name, Type)>,
    pub requires: Vec<DataId>,
    /// Those that the interface itself declares for earlier templates.
    pub instances: Vec<Instance>,
}

/// Its expressions are functions of the contract's payload.
#[derive(Clone, Debug)]
pub struct Instance {
    pub interface: DataId,
    pub template: DataId,
    pub view: Expr,
    pub methods: Vec<(Name, Expr)>,
}

impl Data {
    /// Of a record; otherwise none.
    pub fn fields(&self) -> &[(Name, Type)] {
        if let Shape::Record(fields) = &self.shape { fields } else { &[] }
    }

    /// The place of a field or a constructor.
    pub fn position(&self, name: Name) -> Option<usize> {
        match &self.shape {
            Shape::Record(parts) | Shape::Variant(parts) => parts.iter().position(|&(part, _)| part == name),
            Shape::Enum(names) => names.iter().position(|&part| part == name),
            _ => None,
        }
    }

    pub fn name_at(&self, position: usize) -> Option<Name> {
        match &self.shape {
            Shape::Record(parts) | Shape::Variant(parts) => parts.get(position).map(|&(name, _)| name),
            Shape::Enum(names) => names.get(position).copied(),
            _ => None,
        }
    }

    /// The type of a field or of a constructor's argument, given the type's own arguments.
    pub fn type_at(&self, position: usize, arguments: &[Type]) -> Option<Type> {
        let (Shape::Record(parts) | Shape::Variant(parts)) = &self.shape else { return None };
        Some(parts.get(position)?.1.substituted(&self.parameters, arguments))
    }

    pub fn choice(&self, name: Name) -> Option<&Choice> {
        self.choices.iter().find(|choice| choice.name == name)
    }
}

impl super::Program {
    pub fn instance(&self, interface: DataId, template: DataId) -> Option<&Instance> {
        let own = self[template].template.iter().flat_map(|template| &template.instances);
        let retroactive = self[interface].interface.iter().flat_map(|interface| &interface.instances);
        own.chain(retroactive).find(|instance| instance.interface == interface && instance.template == template)
    }

    /// The templates whose contracts an id of this type may stand for.
    pub fn implementers(&self, data: DataId) -> Vec<DataId> {
        match self[data].template {
            Some(_) => vec![data],
            None => self.templates().filter(|&template| self.instance(data, template).is_some()).collect(),
        }
    }
}
