//! Decodes expressions. Types are erased, but for the scales of Daml-LF 1, which become arguments as they are in 2.

use super::Result;
use super::reference::{Decoder, entry};
use super::wire::{Field, Message, signed};
use crate::lf::{Builtin, DataId, Expr, Head, Literal, Name, Operation, Pattern, Type};

/// The forms of Daml-LF 1, by their numbers in 2.
fn renumbered(form: u32) -> u32 {
    match form {
        29 => 2,
        2..=7 => form + 1,
        22 => 9,
        8 => 10,
        28 => 11,
        9 | 10 => form + 3,
        23 => 14,
        11..=18 => form + 4,
        20 => 23,
        21 => 24,
        26 | 27 => form - 1,
        30..=46 => form - 3,
        47 | 48 => form + 954,
        1 | 9999 => form,
        _ => 0,
    }
}

/// The builtins of Daml-LF 1 that take scales which they have no use for, and how many.
fn with_spare_scales(number: u64) -> Option<(Builtin, usize)> {
    Some(match number {
        107 => (Builtin::AddNumeric, 1),
        108 => (Builtin::SubNumeric, 1),
        109 => (Builtin::MulNumeric, 2),
        110 => (Builtin::DivNumeric, 2),
        111 => (Builtin::RoundNumeric, 1),
        112 => (Builtin::LessEq, 1),
        113 => (Builtin::Less, 1),
        114 => (Builtin::GreaterEq, 1),
        115 => (Builtin::Greater, 1),
        116 => (Builtin::ToText, 1),
        119 => (Builtin::NumericToInt, 1),
        120 => (Builtin::Equal, 1),
        121 => (Builtin::CastNumeric, 1),
        122 => (Builtin::ShiftNumeric, 1),
        145 => (Builtin::NumericToBig, 1),
        _ => return None,
    })
}

pub fn unsupported(what: &'static str) -> Expr {
    Expr::operate(Operation::Unsupported(what), [])
}

impl<'a> Decoder<'_, 'a> {
    pub fn expr(&mut self, field: Field<'a>) -> Result<Expr> {
        self.nested(|this| {
            let (message, location) = (field.message()?, this.by(25, 1));
            let (form, content) = message.chosen(location)?;
            let expr = this.form(this.by(renumbered(form), form), content)?;
            Ok(match (expr, message.find(location)) {
                (atom @ (Expr::Variable(_) | Expr::Literal(_)), _) | (atom, None) => atom,
                (expr, location) => match this.span(location)? {
                    Some(span) => Expr::At(span, expr.into()),
                    None => expr,
                },
            })
        })
    }

    pub fn operands(&mut self, message: &Message<'a>, numbers: &[u32]) -> Result<Vec<Expr>> {
        numbers.iter().map(|&number| self.expr(message.get(number))).collect()
    }

    /// A variable is bound to each.
    pub fn bindings(&mut self, block: &Message<'a>) -> Result<Vec<(Name, Expr)>> {
        self.each(block, 1, |this, binding| Ok((this.name(&binding.child(1)?, 1, [3, 3])?, this.expr(binding.get(2))?)))
    }

    fn form(&mut self, form: u32, content: Field<'a>) -> Result<Expr> {
        match form {
            1 => return Ok(Expr::Variable(self.program.name(content.text()?))),
            2 => return Ok(Expr::Variable(self.string(content)?)),
            4 => return Ok(self.builtin(content.number())),
            5 => {
                return Ok(Expr::Literal(if content.number() == 0 {
                    Literal::Unit
                } else {
                    Literal::Bool(content.number() == 2)
                }));
            }
            21 => return Ok(Expr::Literal(Literal::Nil)),
            24 => return Ok(unsupported("a scenario")),
            25 => return Ok(Expr::Literal(Literal::None)),
            29 => return Ok(Expr::operate(Operation::TypeRep(self.of_type(content)?), [])),
            44 => return self.expr(entry(&self.expressions, content.number())?),
            9999 => return Ok(Expr::lambda([Name::IGNORED], unsupported("an experimental builtin"))),
            _ => {}
        }
        let message = content.message()?;
        Ok(match form {
            3 => Expr::Value(self.value_ref(&message)?),
            6 => self.literal(&message)?,
            11 => Expr::Literal(Literal::Enum(self.data_ref(message.get(1))?, self.name(&message, 2, [3, 2])?)),
            15 => {
                let function = self.expr(message.get(1))?;
                function.apply(message.all(2).map(|argument| self.expr(argument)).collect::<Result<Vec<_>>>()?)
            }
            16 => {
                let function = self.expr(message.get(1))?;
                let types = message.all(2).filter(|_| self.major == 1).collect::<Vec<_>>();
                let types: Vec<Type> = types.into_iter().map(|field| self.of_type(field)).collect::<Result<_>>()?;
                function.apply(types.iter().filter_map(|argument| self.scale(argument)))
            }
            17 => Expr::lambda(self.each(&message, 1, |this, bound| this.name(&bound, 1, [3, 3]))?, self.expr(message.get(2))?),
            18 => self.type_abstraction(&message)?,
            19 => Expr::Case(self.expr(message.get(1))?.into(), self.each(&message, 2, Self::arm)?),
            20 => Expr::bind(self.bindings(&message)?, self.expr(message.get(2))?),
            23 => self.update(&message)?,
            41 => self.expr(message.get(3))?,
            _ => self.operation(form, &message)?,
        })
    }

    fn builtin(&self, number: u64) -> Expr {
        match (Builtin::numbered(self.major, number), with_spare_scales(number)) {
            (Some(builtin), _) => Expr::Builtin(builtin),
            (None, Some((builtin, spare))) if self.major == 1 => Expr::lambda(vec![Name::IGNORED; spare], Expr::Builtin(builtin)),
            _ => Expr::lambda([Name::IGNORED], unsupported("a builtin that no supported version of Daml-LF has")),
        }
    }

    fn literal(&mut self, message: &Message<'a>) -> Result<Expr> {
        let (form, content) = message.chosen(0)?;
        Ok(Expr::Literal(match (self.major, form) {
            (_, 1) => Literal::Int(signed(content.number())),
            (1, 5) | (2, 2) => Literal::Time(content.number() as i64),
            (1, 10) | (2, 3) => Literal::Numeric(self.string(content)?),
            (1, 11) | (2, 4) => Literal::Text(self.string(content)?),
            (1, 4) => Literal::Text(self.program.name(content.text()?)),
            (1, 8) | (2, 5) => Literal::Date(content.number() as i32),
            (2, 6) | (1, 13) | (2, 1001) => Literal::Int(content.number() as i64),
            _ => return Ok(unsupported("a literal that no supported version of Daml-LF has")),
        }))
    }

    /// Type variables have names of their own, apart from those of values.
    fn scale_variable(&mut self, variable: Name) -> Name {
        let text = format!("@{}", &self.program[variable]);
        self.program.name(&text)
    }

    /// A `Numeric` of that scale, if the type is one.
    fn scale(&mut self, argument: &Type) -> Option<Expr> {
        match argument.head {
            Head::Nat(scale) => {
                Some(Expr::Literal(Literal::Numeric(self.program.name(&format!("1.{}", "0".repeat(scale.into()))))))
            }
            Head::Variable(name) => {
                let &(_, is_scale) = self.type_variables.iter().rfind(|&&(bound, _)| bound == name)?;
                is_scale.then(|| Expr::Variable(self.scale_variable(name)))
            }
            _ => None,
        }
    }

    fn type_abstraction(&mut self, message: &Message<'a>) -> Result<Expr> {
        if self.major != 1 {
            return self.expr(message.get(2));
        }
        let bound =
            self.each(message, 1, |this, bound| Ok((this.name(&bound, 1, [3, 3])?, bound.child(2)?.find(3).is_some())))?;
        let outer = self.type_variables.len();
        self.type_variables.extend(&bound);
        let body = self.expr(message.get(2))?;
        self.type_variables.truncate(outer);
        Ok(Expr::lambda(bound.iter().filter(|(_, is_scale)| *is_scale).map(|&(name, _)| self.scale_variable(name)), body))
    }

    fn arm(&mut self, arm: Message<'a>) -> Result<(Pattern, Expr)> {
        let body = self.by(6, 1);
        let (form, content) = arm.chosen(body)?;
        let message = content.message()?;
        let pattern = match form + u32::from(form < 7 && self.major == 1) {
            2 => Pattern::Any,
            3 => Pattern::Constructor(
                self.data_ref(message.get(1))?,
                self.name(&message, 2, [4, 2])?,
                self.name(&message, 3, [5, 3])?,
            ),
            4 if content.number() == 0 => Pattern::Any,
            4 => Pattern::Bool(content.number() == 2),
            5 => Pattern::Nil,
            6 => Pattern::Cons(self.name(&message, 1, [3, 1])?, self.name(&message, 2, [4, 2])?),
            7 => Pattern::None,
            8 => Pattern::Some(self.name(&message, 1, [2, 1])?),
            9 => Pattern::Constructor(self.data_ref(message.get(1))?, self.name(&message, 2, [3, 2])?, Name::IGNORED),
            _ => return Err(format!("it has a pattern of an unknown form, {form}").into()),
        };
        Ok((pattern, self.expr(arm.get(body))?))
    }

    /// Of a `Type.Con`.
    pub fn applied_data(&mut self, message: &Message<'a>) -> Result<DataId> {
        self.data_ref(message.child(1)?.get(1))
    }

    fn operation(&mut self, form: u32, message: &Message<'a>) -> Result<Expr> {
        let mut data = |number: u32| self.data_ref(message.get(number));
        let (operation, operands): (Operation, &[u32]) = match form {
            33 => (Operation::ToAny(Type::named(data(2)?)), &[3]),
            34 => (Operation::FromInterface(data(2)?), &[3]),
            35 => (Operation::Method(data(1)?, self.string(message.get(2))?), &[3]),
            36 => (Operation::Signatories, &[2]),
            37 => (Operation::Observers, &[2]),
            38 => (Operation::View(data(1)?), &[2]),
            39 => (Operation::UnsafeFromInterface(data(2)?), &[3, 4]),
            40 => (Operation::TemplateOf, &[2]),
            42 => (Operation::Narrow(data(2)?), &[3]),
            43 => (Operation::UnsafeNarrow(data(2)?), &[3, 4]),
            1001 => (Operation::Controllers(data(1)?, self.string(message.get(2))?), &[3, 4]),
            1002 => (Operation::ChoiceObservers(data(1)?, self.string(message.get(2))?), &[3, 4]),
            7 => {
                let record = Operation::Record(self.applied_data(message)?);
                return Ok(Expr::operate(record, self.each(message, 2, |this, field| this.expr(field.get(2)))?));
            }
            8 => (Operation::Project(self.applied_data(message)?, self.name(message, 2, [4, 4])?), &[3]),
            9 => (Operation::Replace(self.applied_data(message)?, self.name(message, 2, [5, 2])?), &[3, 4]),
            10 => (Operation::Variant(self.applied_data(message)?, self.name(message, 2, [4, 2])?), &[3]),
            12 => {
                let members =
                    self.each(message, 1, |this, field| Ok((this.name(&field, 1, [3, 3])?, this.expr(field.get(2))?)))?;
                let (names, values): (Vec<Name>, Vec<Expr>) = members.into_iter().unzip();
                return Ok(Expr::operate(Operation::Struct(names), values));
            }
            13 => (Operation::Member(self.name(message, 1, [3, 1])?), &[2]),
            14 => (Operation::ReplaceMember(self.name(message, 1, [4, 1])?), &[2, 3]),
            22 => {
                let parts: Vec<Expr> =
                    message.all(2).chain([message.get(3)]).map(|part| self.expr(part)).collect::<Result<_>>()?;
                return Ok(Expr::operate(Operation::Cons, parts));
            }
            26 => (Operation::Some, &[2]),
            27 | 30 => (Operation::ToAny(self.of_type(message.get(1))?), &[2]),
            28 | 31 => (Operation::FromAny(self.of_type(message.get(1))?), &[2]),
            32 => {
                let exception = Expr::operate(Operation::ToAny(self.of_type(message.get(2))?), self.operands(message, &[3])?);
                return Ok(Expr::operate(Operation::Throw, [exception]));
            }
            _ => return Err("it has an expression of an unknown form".into()),
        };
        Ok(Expr::operate(operation, self.operands(message, operands)?))
    }
}
