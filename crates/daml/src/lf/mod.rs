//! The intermediate form, shaped like Daml-LF. Expressions keep only the types that evaluation needs.

mod builtin;
mod definition;
mod expr;
mod program;
mod types;

pub use builtin::Builtin;
pub use definition::{Choice, Data, Definition, Instance, Interface, Key, Shape, Template};
pub use expr::{Action, Expr, Literal, Operation, Pattern};
pub use program::{DataId, Module, ModuleId, Name, Package, PackageId, Program, Source, Span, SpanId, ValueId, Version};
pub use types::{Head, Primitive, Type};
