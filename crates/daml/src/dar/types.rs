//! Decodes types.

use super::Result;
use super::reference::{Decoder, entry};
use super::wire::{Field, Message, signed};
use crate::lf::{Head, Name, Primitive, Type};
use crate::value::MOST_SCALE;

/// Types that share their parts are small in a file, and may still be too large to walk.
const LARGEST_TYPE: usize = 100_000;

fn primitive(major: u8, number: u64) -> Option<Primitive> {
    use Primitive::*;
    Some(match (major, number) {
        (_, 0) => Unit,
        (_, 1) => Bool,
        (_, 2) => Int,
        (1, 12) | (2, 3) => Date,
        (1, 6) | (2, 4) => Time,
        (1, 17) | (2, 5) => Numeric,
        (1, 8) | (2, 6) => Party,
        (1, 5) | (2, 7) => Text,
        (1, 13) | (2, 8) => ContractId,
        (1, 14) | (2, 9) => Optional,
        (1, 9) | (2, 10) => List,
        (1, 20) | (2, 11) => Map,
        (1, 18) | (2, 13) => Any,
        (1, 23) | (2, 14) => AnyException,
        (1, 19) | (2, 15) => TypeRep,
        (1, 15) | (2, 16) => Arrow,
        (1, 10) | (2, 17) => Update,
        (2, 18) => FailureCategory,
        (1, 16) | (2, 19) => TextMap,
        (1, 21) | (2, 1002) => BigNumeric,
        (1, 22) | (2, 1003) => RoundingMode,
        (1, 11) => Scenario,
        _ => return None,
    })
}

impl<'a> Decoder<'_, 'a> {
    pub fn of_type(&mut self, field: Field<'a>) -> Result<Type> {
        Ok(self.sized_type(field)?.0)
    }

    pub fn sized_type(&mut self, field: Field<'a>) -> Result<(Type, usize)> {
        let mut size = 0;
        let decoded = self.type_within(field, &mut size)?;
        if size > LARGEST_TYPE {
            return Err(format!("a type in it has over {LARGEST_TYPE} parts, which is the limit").into());
        }
        Ok((decoded, size))
    }

    fn type_within(&mut self, field: Field<'a>, size: &mut usize) -> Result<Type> {
        *size += 1;
        self.nested(|this| {
            let (form, content) = field.message()?.chosen(0)?;
            let message = content.message()?;
            let head = match (this.major, form) {
                (_, 1) => Head::Variable(this.name(&message, 1, [3, 3])?),
                (_, 2) | (1, 12) | (2, 7) => Head::Data(this.data_ref(message.get(1))?),
                (1, 3) if message.get(1).number() == 3 => {
                    return Ok(Type::of(Primitive::Numeric, [Type::new(Head::Nat(10), [])]));
                }
                (_, 3) => {
                    Head::Primitive(primitive(this.major, message.get(1).number()).ok_or("it has an unknown built-in type")?)
                }
                (1, 5) | (2, 4) => Head::Forall(this.each(&message, 1, |this, bound| this.name(&bound, 1, [3, 3]))?.into()),
                (1, 7) | (2, 5) => {
                    let member = |this: &mut Self, field: Message<'a>| {
                        Ok((this.name(&field, 1, [3, 3])?, this.type_within(field.get(2), size)?))
                    };
                    let (names, types): (Vec<Name>, Vec<Type>) = this.each(&message, 1, member)?.into_iter().unzip();
                    return Ok(Type::new(Head::Struct(names.into()), types));
                }
                (1, 11) | (2, 6) => {
                    let scale = u8::try_from(signed(content.number())).ok().filter(|&scale| scale <= MOST_SCALE);
                    Head::Nat(scale.ok_or("it has a scale outside 0 to 37")?)
                }
                (1, 13) | (2, 8) => {
                    let (shared, parts) = entry(&this.types, content.number())?;
                    *size += parts;
                    return Ok(shared);
                }
                (2, 9) => return Ok(this.type_within(message.get(1), size)?.applied([this.type_within(message.get(2), size)?])),
                _ => return Err(format!("it has a type of an unknown form, {form}").into()),
            };
            let arguments: Vec<Type> = message.all(2).map(|argument| this.type_within(argument, size)).collect::<Result<_>>()?;
            Ok(Type::new(head, arguments))
        })
    }

    /// A field, a constructor or a variable.
    pub fn typed_name(&mut self, message: Message<'a>) -> Result<(Name, Type)> {
        Ok((self.name(&message, 1, [3, 3])?, self.of_type(message.get(2))?))
    }
}
