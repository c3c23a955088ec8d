//! Runs code. Frames lie on one stack of values, and a call in last place reuses its caller's.

use super::code::{Code, Lambda, Slot, Test, translate};
use super::{Failure, Result};
use crate::ledger::Ledger;
use crate::lf::{Builtin, DataId, Expr, Program, SpanId, ValueId};
use crate::symbolic::Path;
use crate::value::Value;
use indenture_solver::Budget;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::rc::Rc;

/// Of calls within calls.
const DEEPEST: usize = 400_000;
/// The stack is looked at once in this many levels, and grown when less than the reserve is left.
const LEVELS_PER_LOOK: usize = 8;
const STACK_RESERVE: usize = 4 << 20;
const CALLS_PER_CHECK: u32 = 1024;
const WORK_PER_CALL: u64 = 1;
/// The SDK leaves it to the script runner to make these the identity.
const CASTS: [&str; 3] = ["dangerousCast", "fromLedgerValue", "castCatchPayload"];

pub(super) type Operands = SmallVec<[Value; 4]>;

pub struct Machine<'p> {
    pub program: &'p Program,
    pub ledger: Ledger,
    pub budget: Budget,
    /// The latest place in users' code.
    pub span: Option<SpanId>,
    /// What `trace` and `debug` have said, if anyone listens.
    pub log: Option<Vec<Rc<str>>>,
    pub(crate) path: Option<Box<Path>>,
    lambdas: Vec<Rc<Lambda>>,
    globals: Vec<Option<Value>>,
    closed: FxHashMap<*const Expr, Value>,
    standard: FxHashMap<&'static str, Option<DataId>>,
    stack: Vec<Value>,
    /// The function that a call in last place has made the frame ready for.
    pending: Option<u32>,
    depth: usize,
    calls: u32,
}

impl<'p> Machine<'p> {
    pub fn new(program: &'p Program, budget: Budget) -> Self {
        let (span, log, path, lambdas, closed, standard, stack, pending, depth, calls) = Default::default();
        let (ledger, globals) = (Ledger::default(), vec![None; program.values.len()]);
        Self { program, ledger, budget, span, log, path, lambdas, globals, closed, standard, stack, pending, depth, calls }
    }

    /// Of an expression with no free variables.
    pub fn evaluate(&mut self, expr: &Expr) -> Result<Value> {
        match translate(self.program, &mut self.lambdas, expr) {
            Some(lambda) => self.run(lambda, self.stack.len()),
            None => Failure::ill_typed("a variable that nothing binds"),
        }
    }

    /// Applies one of the functions that define a template, an interface or an exception.
    pub fn call(&mut self, function: &'p Expr, arguments: &[Value]) -> Result<Value> {
        let value = match self.closed.get(&std::ptr::from_ref(function)) {
            Some(known) => known.clone(),
            None => self.evaluate(function).inspect(|value| _ = self.closed.insert(function, value.clone()))?,
        };
        self.apply(&value, arguments)
    }

    pub fn apply(&mut self, function: &Value, arguments: &[Value]) -> Result<Value> {
        let height = self.stack.len();
        self.enter(function.clone(), arguments, None, |machine, argument| {
            machine.stack.extend_from_slice(std::slice::from_ref(argument));
            Ok(())
        })
        .inspect_err(|_| self.stack.truncate(height))
    }

    pub fn global(&mut self, id: ValueId) -> Result<Value> {
        match &self.globals[id.0 as usize] {
            Some(known) => Ok(known.clone()),
            None => self.define(id),
        }
    }

    #[cold]
    fn define(&mut self, id: ValueId) -> Result<Value> {
        let (program, definition, span) = (self.program, &self.program[id], self.span);
        let module = &program[definition.module];
        let is_cast = program[module.name].starts_with("Daml.Script") && CASTS.contains(&&program[definition.name]);
        let value = match &definition.body {
            Some(_) if is_cast => self.evaluate(&Expr::Builtin(Builtin::Identity))?,
            Some(body) => self.evaluate(body)?,
            None => return Failure::ill_typed(&format!("`{}`, which nothing defines", &program[definition.name])),
        };
        self.span = span;
        Ok(self.globals[id.0 as usize].insert(value).clone())
    }

    /// A type of the SDK's, by `Module:Name`.
    pub fn standard(&mut self, name: &'static str) -> Result<DataId> {
        let found = *self.standard.entry(name).or_insert_with(|| self.program.standard(name));
        Ok(found.ok_or_else(|| Failure::Unsupported(format!("a use of {name} in a DAR that lacks it")))?)
    }

    pub fn pair(&mut self, first: Value, second: Value) -> Result<Value> {
        Ok(Value::Record(self.standard("DA.Types:Tuple2")?, [first, second].into()))
    }

    /// Calls as soon as a function has all its arguments. `frame` is the caller's, if it has no more use for it.
    #[inline(always)]
    fn enter<A>(
        &mut self,
        mut function: Value,
        mut arguments: &[A],
        frame: Option<usize>,
        push: impl Fn(&mut Self, &A) -> Result<()>,
    ) -> Result<Value> {
        while !arguments.is_empty() {
            let Value::Function(lambda, held) = function else { return Failure::ill_typed("a call") };
            let (start, missing) = (self.stack.len(), self.lambdas[lambda as usize].needs - held.len());
            self.stack.extend_from_slice(&held);
            let given;
            (given, arguments) = arguments.split_at(missing.min(arguments.len()));
            for argument in given {
                push(self, argument)?;
            }
            function = match frame {
                _ if given.len() < missing => return Ok(Value::Function(lambda, self.stack.drain(start..).collect())),
                Some(frame) if arguments.is_empty() => {
                    self.stack.drain(frame..start);
                    self.pending = Some(lambda);
                    return Ok(Value::Unit);
                }
                None if arguments.is_empty() => return self.run(lambda, start),
                _ => self.run(lambda, start)?,
            };
        }
        Ok(function)
    }

    /// The function's captures and arguments lie from `start` on.
    #[inline]
    fn run(&mut self, lambda: u32, start: usize) -> Result<Value> {
        let Some(mark) = self.path.as_ref().map(|path| path.mark()) else { return self.run_deeper(lambda, start) };
        let value = self.run_deeper(lambda, start)?;
        Ok(match &mut self.path {
            Some(path) => path.returned(mark, value),
            None => value,
        })
    }

    fn run_deeper(&mut self, lambda: u32, start: usize) -> Result<Value> {
        self.depth += 1;
        let result = match self.depth {
            DEEPEST.. => Err(Failure::Unsupported(format!("calls that nest over {DEEPEST} deep")).into()),
            depth if depth % LEVELS_PER_LOOK == 1 => {
                stacker::maybe_grow(STACK_RESERVE, 8 * STACK_RESERVE, || self.repeat(lambda, start))
            }
            _ => self.repeat(lambda, start),
        };
        self.depth -= 1;
        self.stack.truncate(start);
        result
    }

    #[inline(always)]
    fn repeat(&mut self, mut lambda: u32, start: usize) -> Result<Value> {
        loop {
            self.tick()?;
            let function = self.lambdas[lambda as usize].clone();
            self.stack.resize_with(start + function.frame, Value::default);
            let result = self.eval(&function.body, start + function.captures, start);
            match self.pending.take() {
                Some(next) => lambda = next,
                None => return result,
            }
        }
    }

    #[inline(always)]
    fn tick(&mut self) -> Result<()> {
        self.calls += 1;
        if self.calls == CALLS_PER_CHECK {
            self.calls = 0;
            self.budget.spend(WORK_PER_CALL * u64::from(CALLS_PER_CHECK));
            self.budget.check().map_err(Failure::Exhausted)?;
            self.path.as_mut().map_or(Ok(()), |path| path.count_calls(CALLS_PER_CHECK))?;
        }
        Ok(())
    }

    #[inline(always)]
    fn local(&self, base: usize, slot: Slot) -> &Value {
        &self.stack[base.wrapping_add_signed(slot)]
    }

    /// Most operands are variables, which need no call.
    #[inline(always)]
    fn operand(&mut self, code: &Code, base: usize) -> Result<Value> {
        match code {
            Code::Local(slot) => Ok(self.local(base, *slot).clone()),
            Code::Constant(value) => Ok(value.clone()),
            Code::Global(id) => self.global(*id),
            _ => self.eval(code, base, base),
        }
    }

    /// Copies what it can straight to the stack.
    #[inline(always)]
    fn push(&mut self, code: &Code, base: usize) -> Result<()> {
        match code {
            Code::Local(slot) => self.stack.extend_from_within(base.wrapping_add_signed(*slot)..=base.wrapping_add_signed(*slot)),
            Code::Constant(value) => self.stack.extend_from_slice(std::slice::from_ref(value)),
            _ => {
                let span = self.span;
                let value = self.operand(code, base)?;
                self.span = span;
                self.stack.push(value);
            }
        }
        Ok(())
    }

    fn eval(&mut self, mut code: &Code, base: usize, start: usize) -> Result<Value> {
        loop {
            code = match code {
                Code::Local(_) | Code::Constant(_) | Code::Global(_) => return self.operand(code, base),
                Code::At(span, inner) => {
                    self.span = Some(*span);
                    inner
                }
                Code::Closure(lambda, slots) => {
                    return Ok(Value::Function(*lambda, slots.iter().map(|&slot| self.local(base, slot).clone()).collect()));
                }
                Code::Apply { function, arguments, is_last } => {
                    let function = self.operand(function, base)?;
                    return self
                        .enter(function, arguments, is_last.then_some(start), |machine, argument| machine.push(argument, base));
                }
                Code::Let(bindings, body) => {
                    let span = self.span;
                    for (slot, bound) in bindings {
                        self.stack[base.wrapping_add_signed(*slot)] = self.operand(bound, base)?;
                        self.span = span;
                    }
                    body
                }
                Code::Case(subject, slot, arms) => {
                    let slot = base.wrapping_add_signed(*slot);
                    match **subject {
                        Code::Local(own) if !matches!(self.local(base, own), Value::Input(_)) => {
                            let (earlier, bound) = self.stack.split_at_mut(slot);
                            select(&earlier[base.wrapping_add_signed(own)], arms, bound)?
                        }
                        _ => select(&self.subject(subject, base, arms)?, arms, &mut self.stack[slot..])?,
                    }
                }
                Code::Project(record, position) => {
                    return self.looking_at(record, base, |record| match record {
                        Value::Record(_, fields) => fields.get(*position),
                        _ => None,
                    });
                }
                Code::Member(of, name) => {
                    return self.looking_at(of, base, |of| match of {
                        Value::Struct(members) => members.iter().find(|(known, _)| known == name).map(|(_, member)| member),
                        _ => None,
                    });
                }
                Code::Cons(pair) => return Ok(Value::cons(self.operand(&pair[0], base)?, self.operand(&pair[1], base)?)),
                Code::Record(data, fields) => return self.record_of(*data, fields, base),
                Code::Binary(builtin, pair) => return self.binary(*builtin, pair, base),
                Code::Builtin(..) | Code::Operate(..) => return self.primitive(code, base),
            };
        }
    }

    /// A variable is looked at where it lies.
    #[inline(always)]
    fn looking_at(&mut self, code: &Code, base: usize, part: impl Fn(&Value) -> Option<&Value>) -> Result<Value> {
        let found = match *code {
            Code::Local(slot) => part(self.local(base, slot)).cloned(),
            _ => part(&self.operand(code, base)?).cloned(),
        };
        found.map_or_else(|| Failure::ill_typed("a field"), Ok)
    }

    #[inline(never)]
    fn record_of(&mut self, data: DataId, fields: &[Code], base: usize) -> Result<Value> {
        let start = self.stack.len();
        for field in fields {
            self.push(field, base)?;
        }
        Ok(Value::Record(data, self.stack.drain(start..).collect()))
    }

    #[inline(never)]
    fn binary(&mut self, builtin: Builtin, [first, second]: &[Code; 2], base: usize) -> Result<Value> {
        let span = self.span;
        let operands = [self.operand(first, base)?, self.operand(second, base)?];
        self.span = span;
        self.builtin(builtin, &operands)
    }

    #[inline(never)]
    fn primitive(&mut self, code: &Code, base: usize) -> Result<Value> {
        let (Code::Builtin(_, codes) | Code::Operate(_, _, codes)) = code else { return self.operand(code, base) };
        let (mut operands, span) = (Operands::with_capacity(codes.len()), self.span);
        for code in codes {
            operands.push(self.operand(code, base)?);
        }
        self.span = span;
        match code {
            Code::Builtin(builtin, _) => self.builtin(*builtin, &operands),
            Code::Operate(operation, position, _) => self.operate(operation, *position, operands),
            _ => Ok(Value::Unit),
        }
    }

    /// An unknown gets a form only if an arm looks at it.
    #[inline(always)]
    fn subject(&mut self, code: &Code, base: usize, arms: &[(Test, Code)]) -> Result<Value> {
        match (self.operand(code, base)?, arms) {
            (unknown @ Value::Input(_), [(first, _), ..]) if !matches!(first, Test::Any) => self.force(&unknown),
            (known, _) => Ok(known),
        }
    }
}

/// The first arm that fits. What it binds goes to the start of `bound`.
#[inline(always)]
fn select<'c>(subject: &Value, arms: &'c [(Test, Code)], bound: &mut [Value]) -> Result<&'c Code> {
    for (test, body) in arms {
        match (*test, subject) {
            (Test::Any, _) | (Test::Nil, Value::Nil) | (Test::None, Value::None) => {}
            (Test::Bool(wanted), &Value::Bool(truth)) if wanted == truth => {}
            (Test::Constructor(wanted), &Value::Enum(_, position)) if wanted == position => {}
            (Test::Constructor(wanted), Value::Variant(_, position, argument)) if wanted == *position => {
                bound[0].clone_from(argument)
            }
            (Test::Some, Value::Some(inner)) => bound[0].clone_from(inner),
            (Test::Cons, Value::Cons(cell)) => {
                bound[0].clone_from(&cell.head);
                bound[1].clone_from(&cell.tail);
            }
            _ => continue,
        }
        return Ok(body);
    }
    Failure::ill_typed("a `case` with no arm that fits")
}
