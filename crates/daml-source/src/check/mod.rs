//! Checks types, and lowers each module into the intermediate form as it goes. Classes become dictionaries.

mod application;
mod binding;
mod class;
mod compiled;
mod constructor;
mod contract;
mod convert;
mod data;
mod derive;
mod expression;
mod finish;
mod matching;
mod module;
mod native;
mod operators;
mod pattern;
mod record;
mod scope;
mod solve;
mod statements;
mod ty;

pub use scope::Exports;

use crate::diagnostic::{Diagnostic, Result, refuse, refuse_with};
use crate::syntax::{Fixity, Place};
use indenture_daml::lf::{self, Literal, ModuleId, Name, Operation, Program, SpanId, ValueId};
use rustc_hash::FxHashMap;
use std::rc::Rc;
use ty::{Ty, Types};

type Code = lf::Expr;

/// What all modules add to.
#[derive(Default)]
pub struct Checker {
    pub program: Program,
    /// The statements of updates that only say again what one before them says.
    pub repeated: Vec<SpanId>,
    types: Types,
    globals: FxHashMap<ValueId, Ty>,
    fixities: FxHashMap<ValueId, Fixity>,
    synonyms: Vec<convert::Synonym>,
    /// By a type's head.
    constructors: FxHashMap<Ty, Vec<Rc<constructor::Constructor>>>,
    /// What `T(..)` stands for.
    members: FxHashMap<Ty, Vec<Name>>,
    tuples: FxHashMap<usize, Ty>,
    classes: Vec<Rc<class::Class>>,
    compiled_classes: FxHashMap<lf::DataId, usize>,
    instances: class::Instances,
    /// What the library defines, exported or not.
    standard: Exports,
    /// Names for variables that no source can clash with.
    spare_names: Vec<Name>,
    unit: Unit,
    frame: Frame,
}

/// The module that is being checked.
#[derive(Default)]
struct Unit {
    id: ModuleId,
    is_library: bool,
    has_applicative_do: bool,
    line_starts: Vec<u32>,
    own: Exports,
    imports: Vec<scope::Imported>,
    /// Values with no signature are inferred when they are first used.
    uninferred: FxHashMap<ValueId, binding::Binding>,
    /// While they are, they have one type, and a name stands for them.
    being_inferred: FxHashMap<ValueId, (Ty, Name)>,
    /// What the names that stand for dictionaries have turned out to be.
    evidence: FxHashMap<Name, Code>,
    decimals: Vec<finish::Decimal>,
    unfinished: Vec<(ValueId, Code)>,
    names_used: usize,
    errors: Vec<Diagnostic>,
}

/// The definition that is being checked.
#[derive(Default)]
struct Frame {
    owner: Option<ValueId>,
    locals: Vec<binding::Local>,
    groups: Vec<binding::Group>,
    type_variables: Vec<(Name, Ty)>,
    givens: solve::Givens,
    wanted: Vec<solve::Wanted>,
    /// The outermost local in use whose type may still have holes. What uses none can be generalised.
    reach: usize,
    /// Whether it uses another value that is still being inferred.
    is_entangled: bool,
}

fn truth(value: bool) -> Code {
    Code::Literal(Literal::Bool(value))
}

fn either(condition: Code, then: Code, otherwise: Code) -> Code {
    Code::Case(condition.into(), vec![(lf::Pattern::Bool(true), then), (lf::Pattern::Any, otherwise)])
}

fn delayed(code: Code) -> Code {
    Code::lambda([Name::IGNORED], code)
}

/// A function with no free variables.
fn function<const N: usize>(body: impl FnOnce([Code; N]) -> Code) -> Code {
    let parameters: [Name; N] = std::array::from_fn(|index| Name::TEMPORARIES[index]);
    Code::lambda(parameters, body(parameters.map(Code::Variable)))
}

impl Checker {
    fn fresh_name(&mut self) -> Name {
        if self.unit.names_used == self.spare_names.len() {
            self.spare_names.push(self.program.name(&format!(" {}", self.unit.names_used)));
        }
        self.unit.names_used += 1;
        self.spare_names[self.unit.names_used - 1]
    }

    /// A value of the module that no source can name.
    fn hidden_value(&mut self, what: &str) -> ValueId {
        let name = self.program.name(&format!("${what}{}", self.program.values.len()));
        self.program.value_id(self.unit.id, name)
    }

    fn text(&mut self, text: &str) -> Code {
        Code::Literal(Literal::Text(self.program.name(text)))
    }

    /// The library has none, so that failures point into users' code.
    fn span(&mut self, place: Place) -> Option<SpanId> {
        let (module, starts) = (self.unit.id, &self.unit.line_starts);
        let source = self.program[module].source.as_ref()?;
        let position = |offset: u32| {
            let line = starts.partition_point(|&start| start <= offset) - 1;
            (line as u32, source.text[starts[line] as usize..offset as usize].chars().count() as u32)
        };
        let span = lf::Span { module, start: position(place.start), end: position(place.end) };
        Some(self.program.add_span(span))
    }

    fn at(&mut self, place: Place, code: Code) -> Code {
        match self.span(place) {
            Some(span) => Code::At(span, code.into()),
            None => code,
        }
    }

    /// Throws one of the library's exceptions.
    fn throw(&mut self, exception: &str, message: Code) -> Code {
        let data = self.stable_data(&format!("DA.Exception.{exception}"), exception);
        let thrown = Code::operate(Operation::ToAny(lf::Type::named(data)), [Code::operate(Operation::Record(data), [message])]);
        Code::operate(Operation::Throw, [thrown])
    }

    fn failure(&mut self, place: Place, message: &str) -> Code {
        let message = self.text(message);
        let code = self.throw("GeneralError", message);
        self.at(place, code)
    }

    fn expect(&mut self, place: Place, found: &Ty, expected: &Ty) -> Result<()> {
        match self.types.unify(found, expected) {
            true => Ok(()),
            false => refuse_with(
                place,
                "mismatched types",
                format!("expected `{}`, found `{}`", self.shown(expected), self.shown(found)),
            ),
        }
    }

    fn about<T>(&self, word: crate::syntax::Word, message: &str) -> Result<T> {
        let qualifier = word.qualifier.map(|module| format!("{}.", &self.program[module])).unwrap_or_default();
        refuse(word.place, message.replace("{}", &format!("`{qualifier}{}`", &self.program[word.name])))
    }

    /// What it binds is forgotten afterwards.
    fn scoped<T>(&mut self, inner: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let (locals, variables) = (self.frame.locals.len(), self.frame.type_variables.len());
        let result = inner(self);
        self.frame.locals.truncate(locals);
        self.frame.type_variables.truncate(variables);
        result
    }

    /// In a frame of its own. An error is noted, so that one pass finds them all.
    fn apart<T>(&mut self, inner: impl FnOnce(&mut Self) -> Result<T>) -> Option<T> {
        let outer = std::mem::take(&mut self.frame);
        let result = inner(self);
        self.frame = outer;
        result.map_err(|error| self.unit.errors.push(*error)).ok()
    }

    fn define(&mut self, id: ValueId, body: impl FnOnce(&mut Self) -> Result<Code>) {
        let code = self.apart(|checker| body(checker).and_then(|code| checker.settle().map(|()| code)));
        self.unit.unfinished.extend(code.map(|code| (id, code)));
    }
}
