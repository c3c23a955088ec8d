//! The scalars in a value, with the fields that lead to them.

use super::Path;
use crate::lf::{Name, Primitive, Program, Shape};
use crate::value::Value;
use indenture_term::recurse;

#[derive(Clone)]
pub struct Leaf {
    /// The names of the fields, with dots between them.
    pub path: String,
    pub value: Value,
    /// It is one of many, in a list or a map.
    pub is_listed: bool,
}

impl Leaf {
    /// The path as users write it, without what the library's collections add.
    pub fn field(&self) -> String {
        self.path.trim_end_matches(".map").trim_end_matches(".hd").trim_end_matches(".tl").into()
    }

    pub fn label(&self) -> &str {
        self.path
            .rsplit('.')
            .find(|name| !name.starts_with('_') && !matches!(*name, "map" | "unpack" | "hd" | "tl"))
            .unwrap_or_default()
    }
}

impl Path {
    /// Unknowns keep their symbols, and have the forms that the model gives them. It notes no branch.
    pub fn leaves(&mut self, program: &Program, value: &Value) -> Vec<Leaf> {
        let mut leaves = Vec::new();
        self.gather(program, value, "", false, &mut leaves);
        leaves
    }

    fn gather(&mut self, program: &Program, value: &Value, path: &str, is_listed: bool, leaves: &mut Vec<Leaf>) {
        let mut leaf = |value: Value| leaves.push(Leaf { path: path.into(), value, is_listed });
        let (parts, lists): (Vec<Value>, bool) = match value {
            Value::Record(data, fields) => {
                for (&(name, _), field) in program[*data].fields().iter().zip(fields.iter()) {
                    let inner = format!("{path}{}{}", if path.is_empty() { "" } else { "." }, &program[name as Name]);
                    recurse(|| self.gather(program, field, &inner, is_listed, leaves));
                }
                return;
            }
            &Value::Input(id) if self.inputs.is_id(id) => return leaf(self.id_of(id).map_or(Value::Input(id), Value::Contract)),
            &Value::Input(id) => {
                let (of_type, form) =
                    (self.inputs[id].of_type.clone(), self.model.value(&self.inputs.terms, self.inputs[id].form));
                if of_type.primitive() == Some(Primitive::Bool)
                    || of_type.data().is_some_and(|data| matches!(program[data].shape, Shape::Enum(_)))
                {
                    return leaf(value.clone());
                }
                let parts = self.inputs.parts(program, id, form.saturating_to()).unwrap_or_default();
                (parts.to_vec(), self.inputs.is_map(id) || of_type.primitive() == Some(Primitive::List))
            }
            Value::Cons(cell) => (vec![cell.head.clone(), cell.tail.clone()], true),
            Value::Some(_) | Value::Variant(..) | Value::Map(_) => {
                (value.parts().into_iter().cloned().collect(), matches!(value, Value::Map(_)))
            }
            Value::Unit | Value::Nil | Value::None => return,
            scalar => return leaf(scalar.clone()),
        };
        parts.iter().for_each(|part| recurse(|| self.gather(program, part, path, is_listed || lists, leaves)));
    }
}
