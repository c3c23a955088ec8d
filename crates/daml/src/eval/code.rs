//! Expressions with their names resolved to slots and positions. Each definition is translated when it is first used.

use crate::lf::{Builtin, DataId, Expr, Literal, Name, Operation, Pattern, Program, SpanId, ValueId};
use crate::value::{Map, Numeric, Value};
use indenture_term::recurse;
use std::rc::Rc;

/// Counted from a frame's first argument. What a function captured lies below that.
pub type Slot = isize;

pub enum Code {
    Local(Slot),
    Constant(Value),
    Global(ValueId),
    At(SpanId, Box<Code>),
    Closure(u32, Box<[Slot]>),
    Apply {
        function: Box<Code>,
        arguments: Box<[Code]>,
        is_last: bool,
    },
    Let(Box<[(Slot, Code)]>, Box<Code>),
    /// The arms bind from the slot on.
    Case(Box<Code>, Slot, Box<[(Test, Code)]>),
    Project(Box<Code>, usize),
    Member(Box<Code>, Name),
    Builtin(Builtin, Box<[Code]>),
    /// These three are most of what code does, so they have short ways of their own.
    Binary(Builtin, Box<[Code; 2]>),
    Cons(Box<[Code; 2]>),
    Record(DataId, Box<[Code]>),
    /// With the position of the field or the constructor that it names.
    Operate(Box<Operation>, usize, Box<[Code]>),
}

#[derive(Clone, Copy)]
pub enum Test {
    Any,
    Bool(bool),
    Nil,
    Cons,
    None,
    Some,
    Constructor(u32),
}

pub struct Lambda {
    pub captures: usize,
    /// Its captures and its parameters.
    pub needs: usize,
    /// Those and its local variables.
    pub frame: usize,
    pub body: Code,
}

#[derive(Default)]
struct Scope {
    locals: Vec<Name>,
    captures: Vec<Name>,
    most_locals: usize,
}

pub struct Translator<'t> {
    program: &'t Program,
    lambdas: &'t mut Vec<Rc<Lambda>>,
    scope: Scope,
}

fn unsupported(what: &'static str) -> Code {
    Code::Operate(Operation::Unsupported(what).into(), 0, [].into())
}

fn can_fail(expr: &Expr) -> bool {
    match expr {
        Expr::At(_, inner) => can_fail(inner),
        Expr::Operate(operation, operands) if matches!(**operation, Operation::Project(..) | Operation::Member(_)) => {
            operands.iter().any(can_fail)
        }
        other => matches!(other, Expr::Apply(..) | Expr::Let(..) | Expr::Case(..) | Expr::Operate(..)),
    }
}

/// Gives a function of no arguments.
pub fn translate(program: &Program, lambdas: &mut Vec<Rc<Lambda>>, expr: &Expr) -> Option<u32> {
    let (lambda, free) = Translator { program, lambdas, scope: Scope::default() }.lambda(Vec::new(), expr);
    free.is_empty().then_some(lambda)
}

impl Translator<'_> {
    /// Also returns what it captures.
    fn lambda(&mut self, parameters: Vec<Name>, body: &Expr) -> (u32, Vec<Name>) {
        let arity = parameters.len();
        let outer = std::mem::replace(&mut self.scope, Scope { most_locals: arity, locals: parameters, captures: Vec::new() });
        let body = self.code(body, true);
        let Scope { captures, most_locals, .. } = std::mem::replace(&mut self.scope, outer);
        let count = captures.len();
        self.lambdas.push(Lambda { captures: count, needs: count + arity, frame: count + most_locals, body }.into());
        (self.lambdas.len() as u32 - 1, captures)
    }

    fn closure(&mut self, mut parameters: Vec<Name>, mut body: &Expr) -> Code {
        loop {
            let mut inner = body;
            while let Expr::At(_, located) = inner {
                inner = located;
            }
            let Expr::Lambda(more, rest) = inner else { break };
            parameters.extend(more);
            body = rest;
        }
        match self.lambda(parameters, body) {
            (lambda, captures) if captures.is_empty() => Code::Constant(Value::Function(lambda, [].into())),
            (lambda, captures) => Code::Closure(lambda, captures.into_iter().rev().map(|name| self.slot(name)).collect()),
        }
    }

    fn slot(&mut self, name: Name) -> Slot {
        let Scope { locals, captures, .. } = &mut self.scope;
        if let Some(slot) = locals.iter().rposition(|&local| local == name) {
            return slot as Slot;
        }
        let index = captures.iter().position(|&captured| captured == name).unwrap_or_else(|| {
            captures.push(name);
            captures.len() - 1
        });
        -1 - index as Slot
    }

    fn bind(&mut self, name: Name) -> Slot {
        self.scope.locals.push(name);
        self.scope.most_locals = self.scope.most_locals.max(self.scope.locals.len());
        self.scope.locals.len() as Slot - 1
    }

    /// `is_last` says that the function has nothing left to do after it.
    fn code(&mut self, expr: &Expr, is_last: bool) -> Code {
        let bound = self.scope.locals.len();
        let code = recurse(|| match expr {
            Expr::Variable(name) => Code::Local(self.slot(*name)),
            Expr::Value(id) => Code::Global(*id),
            Expr::Literal(literal) => self.constant(literal).map_or_else(|| unsupported("an ill-formed literal"), Code::Constant),
            Expr::Builtin(Builtin::MapEmpty) => Code::Constant(Value::Map(Map::default())),
            Expr::Builtin(builtin) => {
                let parameters = &Name::TEMPORARIES[..builtin.arity()];
                self.closure(parameters.to_vec(), &expr.clone().apply(parameters.iter().copied().map(Expr::Variable)))
            }
            Expr::At(span, inner) => match self.code(inner, is_last) {
                // Nothing can go wrong in these.
                plain @ (Code::Constant(_) | Code::Closure(..) | Code::Local(_) | Code::Project(..) | Code::At(..)) => plain,
                code => Code::At(*span, code.into()),
            },
            Expr::Lambda(parameters, body) => self.closure(parameters.clone(), body),
            Expr::Apply(function, arguments) => self.application(function, arguments, is_last),
            Expr::Let(bindings, body) => {
                let binding = |(name, bound): &(Name, Expr)| {
                    let code = self.code(bound, false);
                    (self.bind(*name), code)
                };
                Code::Let(bindings.iter().map(binding).collect(), self.code(body, is_last).into())
            }
            Expr::Case(subject, arms) => {
                let subject = self.code(subject, false).into();
                Code::Case(subject, bound as Slot, arms.iter().map(|(pattern, body)| self.arm(*pattern, body, is_last)).collect())
            }
            Expr::Operate(operation, operands) => self.operation(operation, operands),
        });
        self.scope.locals.truncate(bound);
        code
    }

    fn application(&mut self, mut function: &Expr, arguments: &[Expr], is_last: bool) -> Code {
        if let Expr::At(_, inner) = function
            && let Expr::Builtin(_) = **inner
        {
            function = inner;
        }
        match function {
            &Expr::Builtin(builtin) if builtin.arity() == arguments.len() => {
                self.in_order(arguments.iter().collect(), usize::MAX, |codes| match <[Code; 2]>::try_from(codes) {
                    Ok(pair) => Code::Binary(builtin, pair.into()),
                    Err(codes) => Code::Builtin(builtin, codes.into()),
                })
            }
            _ => self.in_order([function].into_iter().chain(arguments).collect(), 2, |mut codes| Code::Apply {
                function: codes.remove(0).into(),
                arguments: codes.into(),
                is_last,
            }),
        }
    }

    /// The machine goes from left to right, and has the first `early` operands before anything is called.
    fn in_order(&mut self, operands: Vec<&Expr>, early: usize, finish: impl FnOnce(Vec<Code>) -> Code) -> Code {
        if !self.program[self.program.main].language.evaluates_leftwards() {
            return finish(operands.into_iter().map(|operand| self.code(operand, false)).collect());
        }
        let last_to_run = operands.iter().position(|operand| can_fail(operand)).filter(|&index| index < early);
        let (mut bindings, mut codes) = (Vec::new(), Vec::new());
        for (index, operand) in operands.into_iter().enumerate().rev() {
            let mut code = self.code(operand, false);
            if can_fail(operand) && Some(index) != last_to_run {
                let slot = self.bind(Name::IGNORED);
                bindings.push((slot, std::mem::replace(&mut code, Code::Local(slot))));
            }
            codes.push(code);
        }
        codes.reverse();
        if bindings.is_empty() { finish(codes) } else { Code::Let(bindings.into(), finish(codes).into()) }
    }

    fn arm(&mut self, pattern: Pattern, body: &Expr, is_last: bool) -> (Test, Code) {
        let (test, names) = match pattern {
            Pattern::Any => (Test::Any, vec![]),
            Pattern::Bool(truth) => (Test::Bool(truth), vec![]),
            Pattern::Nil => (Test::Nil, vec![]),
            Pattern::Cons(head, tail) => (Test::Cons, vec![head, tail]),
            Pattern::None => (Test::None, vec![]),
            Pattern::Some(inner) => (Test::Some, vec![inner]),
            Pattern::Constructor(data, name, argument) => (
                Test::Constructor(self.program[data].position(name).map_or(u32::MAX, |position| position as u32)),
                vec![argument],
            ),
        };
        let bound = self.scope.locals.len();
        names.into_iter().for_each(|name| _ = self.bind(name));
        let body = self.code(body, is_last);
        self.scope.locals.truncate(bound);
        (test, body)
    }

    fn operation(&mut self, operation: &Operation, operands: &[Expr]) -> Code {
        let position = match *operation {
            Operation::Project(data, name) | Operation::Replace(data, name) | Operation::Variant(data, name) => {
                self.program[data].position(name)
            }
            _ => Some(0),
        };
        match (operation, operands, position) {
            (_, _, None) => unsupported("a field or a constructor that its type lacks"),
            (Operation::Project(..), [record], Some(position)) => Code::Project(self.code(record, false).into(), position),
            (Operation::Member(name), [of], _) => Code::Member(self.code(of, false).into(), *name),
            (_, _, Some(position)) => {
                self.in_order(operands.iter().collect(), usize::MAX, |codes| match (operation, <[Code; 2]>::try_from(codes)) {
                    (Operation::Cons, Ok(pair)) => Code::Cons(pair.into()),
                    (_, pair) => {
                        let codes = pair.map_or_else(Box::from, |pair| Box::from(Vec::from(pair)));
                        if let Operation::Record(data) = *operation {
                            Code::Record(data, codes)
                        } else {
                            Code::Operate(operation.clone().into(), position, codes)
                        }
                    }
                })
            }
        }
    }

    fn constant(&self, literal: &Literal) -> Option<Value> {
        Some(match *literal {
            Literal::Unit => Value::Unit,
            Literal::Bool(truth) => Value::Bool(truth),
            Literal::Int(number) => Value::Int(number),
            Literal::Numeric(text) => Value::Numeric(Numeric::literal(&self.program[text])?),
            Literal::Text(text) => Value::text(&self.program[text]),
            Literal::Time(time) => crate::value::MICROSECONDS.contains(&time).then_some(Value::Time(time))?,
            Literal::Date(days) => crate::value::DAYS.contains(&days.into()).then_some(Value::Date(days))?,
            Literal::Nil => Value::Nil,
            Literal::None => Value::None,
            Literal::Enum(data, name) => Value::Enum(data, self.program[data].position(name)? as u32),
        })
    }
}
