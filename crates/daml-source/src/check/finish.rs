//! Once a module's types are known: puts in the dictionaries and the decimals, and calls known methods directly.

use super::class::selected;
use super::{Checker, Code, Ty};
use crate::diagnostic::{Result, refuse};
use crate::syntax::Place;
use indenture_daml::lf::{Builtin, Literal, Name, Operation, Primitive};
use indenture_daml::value::Numeric;

pub struct Decimal {
    name: Name,
    place: Place,
    digits: String,
    ty: Ty,
    /// For a type whose scale isn't known: makes one from a `BigNumeric`.
    convert: Code,
}

impl Checker {
    pub(super) fn decimal(&mut self, place: Place, digits: &str, ty: &Ty) -> Result<Code> {
        let (name, convert) = (self.fresh_name(), self.method(place, "IsNumeric", "fromBigNumeric", std::slice::from_ref(ty))?);
        self.unit.decimals.push(Decimal { name, place, digits: digits.into(), ty: ty.clone(), convert });
        Ok(Code::Variable(name))
    }

    fn decimal_code(&mut self, Decimal { place, digits, ty, convert, .. }: Decimal) -> Result<Code> {
        let scale = if let (Ty::Primitive(Primitive::Numeric), &[Ty::Nat(scale)]) =
            (self.types.head(&ty), &self.types.spine(&ty).1[..])
        {
            Some(scale)
        } else {
            None
        };
        let Some(number) = Numeric::literal(&digits).and_then(|number| number.cast(scale.unwrap_or(number.scale))) else {
            return refuse(place, format!("`{}` can't hold this number", self.shown(&ty)));
        };
        let literal = Code::Literal(Literal::Numeric(self.program.name(&number.padded())));
        Ok(if scale.is_some() { literal } else { convert.apply([Code::Builtin(Builtin::NumericToBig).apply([literal])]) })
    }

    pub(super) fn finish(&mut self) {
        for decimal in std::mem::take(&mut self.unit.decimals) {
            let (name, code) = (decimal.name, self.apart(|checker| checker.decimal_code(decimal)));
            self.unit.evidence.extend(code.map(|code| (name, code)));
        }
        for (id, mut code) in std::mem::take(&mut self.unit.unfinished) {
            self.complete(&mut code);
            self.program[id].body = Some(code);
        }
    }

    fn complete(&self, code: &mut Code) {
        indenture_term::recurse(|| match code {
            Code::Variable(name) => {
                if let Some(evidence) = self.unit.evidence.get(name) {
                    *code = evidence.clone();
                    self.complete(code);
                }
            }
            Code::Value(_) | Code::Builtin(_) | Code::Literal(_) => {}
            Code::At(_, body) | Code::Lambda(_, body) => self.complete(body),
            Code::Let(bindings, body) => {
                bindings.iter_mut().map(|(_, bound)| bound).chain([&mut **body]).for_each(|part| self.complete(part))
            }
            Code::Case(subject, arms) => {
                arms.iter_mut().map(|(_, arm)| arm).chain([&mut **subject]).for_each(|part| self.complete(part))
            }
            Code::Operate(_, operands) => operands.iter_mut().for_each(|part| self.complete(part)),
            Code::Apply(callee, arguments) => {
                arguments.iter_mut().chain([&mut **callee]).for_each(|part| self.complete(part));
                *code = self.called(std::mem::replace(callee, Code::UNIT), std::mem::take(arguments));
            }
        })
    }

    fn called(&self, callee: Code, mut arguments: Vec<Code>) -> Code {
        match callee {
            _ if arguments.is_empty() => callee,
            Code::Apply(inner, earlier) => self.called(*inner, earlier.into_iter().chain(arguments).collect()),
            Code::Value(id) if let Some(&member) = self.instances.members.get(&id) => {
                self.called(self.member(member, arguments.remove(0)), arguments)
            }
            Code::Value(id) if let Some(Code::Builtin(builtin)) = self.program[id].body => {
                Code::Builtin(builtin).apply(arguments)
            }
            // It has no use for its dictionary.
            Code::Value(id)
                if let Some(Code::Lambda(parameters, body)) = &self.program[id].body
                    && let (1, &Code::Builtin(builtin)) = (parameters.len(), &**body)
                    && matches!(arguments[0], Code::Value(_) | Code::Variable(_)) =>
            {
                Code::Builtin(builtin).apply(arguments.split_off(1))
            }
            // A constructor or a field: one operation, on each of the parameters.
            Code::Lambda(ref parameters, ref body)
                if parameters.len() <= arguments.len()
                    && let Some(order) = operand_order(parameters, body)
                    && let Code::Operate(operation, _) = &**body =>
            {
                let more = arguments.split_off(order.len());
                Code::Operate(
                    operation.clone(),
                    order.into_iter().map(|index| std::mem::replace(&mut arguments[index], Code::UNIT)).collect(),
                )
                .apply(more)
            }
            callee => callee.apply(arguments),
        }
    }

    fn member(&self, member: Name, dictionary: Code) -> Code {
        let method = |instance: &Code| {
            if let Code::Value(id) = instance {
                self.instances.methods.get(&(*id, member)).copied().map(Code::Value)
            } else {
                None
            }
        };
        match dictionary {
            _ if let Some(method) = method(&dictionary) => method,
            Code::Apply(instance, context) if let Some(method) = method(&instance) => method.apply(context),
            Code::Operate(operation, mut members)
                if let Operation::Struct(names) = &*operation
                    && let Some(index) = names.iter().position(|&name| name == member) =>
            {
                match members.swap_remove(index) {
                    Code::Lambda(_, body) => *body,
                    other => other.apply([Code::UNIT]),
                }
            }
            dictionary => selected(member, dictionary),
        }
    }
}

fn operand_order(parameters: &[Name], body: &Code) -> Option<Vec<usize>> {
    let Code::Operate(operation, operands) = body else { return None };
    let position =
        |operand: &Code| parameters.iter().position(|&parameter| matches!(operand, Code::Variable(name) if *name == parameter));
    let order: Vec<usize> = operands.iter().map(position).collect::<Option<_>>()?;
    let is_each_once = order.len() == parameters.len() && (0..order.len()).all(|index| order.contains(&index));
    (is_each_once && !matches!(**operation, Operation::Perform(_))).then_some(order)
}
