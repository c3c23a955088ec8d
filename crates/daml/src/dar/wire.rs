//! One level of a protobuf message. Daml-LF 1 and 2 differ mostly in their field numbers, so one decoder serves both.

use super::Result;
use prost::encoding::decode_varint;
use smallvec::SmallVec;

#[derive(Clone, Copy)]
pub enum Field<'a> {
    Number(u64),
    Bytes(&'a [u8]),
}

#[derive(Default)]
pub struct Message<'a>(pub SmallVec<[(u32, Field<'a>); 4]>);

const BROKEN: &str = "it isn't valid protobuf";

fn varint(bytes: &mut &[u8]) -> Result<u64> {
    Ok(decode_varint(bytes).map_err(|_| BROKEN)?)
}

pub fn signed(zigzag: u64) -> i64 {
    (zigzag >> 1) as i64 ^ -((zigzag & 1) as i64)
}

impl<'a> Field<'a> {
    pub fn number(self) -> u64 {
        if let Field::Number(number) = self { number } else { 0 }
    }

    pub fn bytes(self) -> &'a [u8] {
        if let Field::Bytes(bytes) = self { bytes } else { &[] }
    }

    pub fn text(self) -> Result<&'a str> {
        Ok(std::str::from_utf8(self.bytes()).map_err(|_| "a string in it isn't UTF-8")?)
    }

    pub fn message(self) -> Result<Message<'a>> {
        let (mut rest, mut message) = (self.bytes(), Message::default());
        while !rest.is_empty() {
            let key = varint(&mut rest)?;
            let field = match key & 7 {
                0 => Field::Number(varint(&mut rest)?),
                1 => Field::Number(rest.split_off(..8).ok_or(BROKEN)?.iter().rfold(0, |sum, &byte| sum << 8 | u64::from(byte))),
                2 => {
                    let len = usize::try_from(varint(&mut rest)?).map_err(|_| BROKEN)?;
                    Field::Bytes(rest.split_off(..len).ok_or(BROKEN)?)
                }
                _ => return Err(BROKEN.into()),
            };
            message.0.push((u32::try_from(key >> 3).map_err(|_| BROKEN)?, field));
        }
        Ok(message)
    }
}

impl<'a> Message<'a> {
    pub fn all(&self, number: u32) -> impl DoubleEndedIterator<Item = Field<'a>> {
        self.0.iter().filter(move |&&(known, _)| known == number).map(|&(_, field)| field)
    }

    pub fn find(&self, number: u32) -> Option<Field<'a>> {
        self.all(number).next_back()
    }

    /// A field that is absent is zero or empty.
    pub fn get(&self, number: u32) -> Field<'a> {
        self.find(number).unwrap_or(Field::Number(0))
    }

    pub fn child(&self, number: u32) -> Result<Message<'a>> {
        self.get(number).message()
    }

    /// The member of a `oneof` that has all the fields but `other`.
    pub fn chosen(&self, other: u32) -> Result<(u32, Field<'a>)> {
        Ok(*self.0.iter().rfind(|&&(number, _)| number != other).ok_or("a part that it must have is missing")?)
    }

    /// Packed or not.
    pub fn numbers(&self, number: u32) -> Result<Vec<u64>> {
        let mut numbers = Vec::new();
        for field in self.all(number) {
            let mut packed = field.bytes();
            numbers.extend(matches!(field, Field::Number(_)).then(|| field.number()));
            while !packed.is_empty() {
                numbers.push(varint(&mut packed)?);
            }
        }
        Ok(numbers)
    }
}
