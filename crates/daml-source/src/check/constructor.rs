//! How each constructor's values are built and taken apart.

use super::matching::Step;
use super::ty::paired;
use super::{Checker, Code, Ty};
use indenture_daml::lf::{DataId, Literal, Name, Operation, Pattern, Primitive};
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Record(DataId),
    /// With the record that holds its fields, if they have names.
    Variant(DataId, Option<DataId>),
    Enum(DataId),
    Unit,
    Bool(bool),
    Nil,
    Cons,
    None,
    Some,
}

#[derive(PartialEq)]
pub struct Constructor {
    pub name: Name,
    pub head: Ty,
    pub variables: Vec<u32>,
    pub fields: Vec<(Name, Ty)>,
    /// Whether the source can name its fields.
    pub is_record: bool,
    pub is_only: bool,
    pub form: Form,
}

impl Constructor {
    pub fn result(&self) -> Ty {
        self.head.clone().of(self.variables.iter().copied().map(Ty::Variable))
    }

    pub fn scheme(&self) -> Ty {
        self.fields.iter().rfold(self.result(), |result, (_, field)| field.clone().to(result)).for_all(
            self.variables.clone(),
            Vec::new(),
            false,
        )
    }

    /// Given the type's own arguments.
    pub fn field_types(&self, arguments: &[Ty]) -> Vec<Ty> {
        let by = paired(&self.variables, arguments);
        self.fields.iter().map(|(_, field)| field.substituted(&by)).collect()
    }

    pub fn position(&self, field: Name) -> Option<usize> {
        self.fields.iter().position(|&(name, _)| name == field && self.is_record)
    }

    pub fn build(&self, mut values: Vec<Code>) -> Code {
        match self.form {
            Form::Record(data) => Code::operate(Operation::Record(data), values),
            Form::Variant(data, Some(record)) => {
                Code::operate(Operation::Variant(data, self.name), [Code::operate(Operation::Record(record), values)])
            }
            Form::Variant(data, None) => Code::operate(Operation::Variant(data, self.name), [values.pop().unwrap_or(Code::UNIT)]),
            Form::Enum(data) => Code::Literal(Literal::Enum(data, self.name)),
            Form::Unit => Code::UNIT,
            Form::Bool(value) => super::truth(value),
            Form::Nil => Code::Literal(Literal::Nil),
            Form::None => Code::Literal(Literal::None),
            Form::Cons => Code::operate(Operation::Cons, values),
            Form::Some => Code::operate(Operation::Some, values),
        }
    }
}

pub fn list(items: impl IntoIterator<Item = Code>) -> Code {
    let mut parts: Vec<Code> = items.into_iter().chain([Code::Literal(Literal::Nil)]).collect();
    if parts.len() == 1 { parts.remove(0) } else { Code::operate(Operation::Cons, parts) }
}

impl Checker {
    /// Adds the test that the subject has this constructor, and gives its fields.
    pub(super) fn open(&mut self, constructor: &Constructor, subject: &Code, steps: &mut Vec<Step>) -> Vec<Code> {
        let fields = |record: DataId, of: &Code| {
            constructor.fields.iter().map(|&(name, _)| Code::operate(Operation::Project(record, name), [of.clone()])).collect()
        };
        let names = match constructor.form {
            Form::Record(data) => return fields(data, subject),
            Form::Unit => return Vec::new(),
            _ => [self.fresh_name(), self.fresh_name()],
        };
        let pattern = match constructor.form {
            Form::Variant(data, _) | Form::Enum(data) => Pattern::Constructor(data, constructor.name, names[0]),
            Form::Bool(value) => Pattern::Bool(value),
            Form::Nil => Pattern::Nil,
            Form::Cons => Pattern::Cons(names[0], names[1]),
            Form::None => Pattern::None,
            Form::Some => Pattern::Some(names[0]),
            Form::Record(_) | Form::Unit => Pattern::Any,
        };
        steps.push(Step::Test { subject: subject.clone(), pattern, can_fail: !constructor.is_only });
        match constructor.form {
            Form::Variant(_, Some(record)) => fields(record, &Code::Variable(names[0])),
            _ => names.into_iter().take(constructor.fields.len()).map(Code::Variable).collect(),
        }
    }

    pub(super) fn constructors_of(&self, head: &Ty) -> Vec<Rc<Constructor>> {
        self.constructors.get(head).cloned().unwrap_or_default()
    }

    /// Of the types that the evaluator knows.
    pub(super) fn declare_primitives(&mut self) {
        let variable = self.types.variable(self.program.name("a"));
        // The code for keys and agreements looks these up.
        ["", "contract", "contractId"].into_iter().for_each(|text| _ = self.program.name(text));
        let item = Ty::Variable(variable);
        let all = [
            (Primitive::Unit, "()", Form::Unit, vec![]),
            (Primitive::Bool, "False", Form::Bool(false), vec![]),
            (Primitive::Bool, "True", Form::Bool(true), vec![]),
            (Primitive::List, "[]", Form::Nil, vec![]),
            (Primitive::List, "::", Form::Cons, vec![item.clone(), item.clone().wrapped(Primitive::List)]),
            (Primitive::Optional, "None", Form::None, vec![]),
            (Primitive::Optional, "Some", Form::Some, vec![item]),
        ];
        for (primitive, text, form, fields) in all {
            let (head, name) = (Ty::Primitive(primitive), self.program.name(text));
            let variables = Vec::from_iter(matches!(primitive, Primitive::List | Primitive::Optional).then_some(variable));
            let fields = fields.into_iter().map(|field| (Name::IGNORED, field)).collect();
            let constructor = Rc::new(Constructor {
                name,
                head: head.clone(),
                variables,
                fields,
                is_record: false,
                is_only: form == Form::Unit,
                form,
            });
            self.unit.own.add(name, super::scope::Entity::Constructor(constructor.clone()));
            self.members.entry(head.clone()).or_default().push(name);
            self.constructors.entry(head).or_default().push(constructor);
        }
    }

    pub(super) fn declare_tuple(&mut self, count: usize) -> Ty {
        let data = self.stable_data("DA.Types", &format!("Tuple{count}"));
        let names: Vec<Name> = (1..=count).map(|index| self.program.name(&format!("_{index}"))).collect();
        let variables: Vec<u32> = names.iter().map(|&name| self.types.variable(name)).collect();
        let fields = names.into_iter().zip(variables.iter().copied().map(Ty::Variable)).collect();
        let (name, head) = (self.program[data].name, Ty::Data(data));
        self.lay_out(
            data,
            &variables.clone(),
            vec![Constructor {
                name,
                head: head.clone(),
                variables,
                fields,
                is_record: true,
                is_only: true,
                form: Form::Record(data),
            }],
        );
        head
    }
}
