//! Lists of types, which tell a signature from a call.

use super::Parser;
use crate::Type;
use crate::error::Result;

impl Parser<'_> {
    /// The canonical list, if one or more types in parentheses come next. Otherwise it takes nothing.
    pub(super) fn signature(&mut self) -> Option<String> {
        let first = self.next;
        self.tuple().inspect_err(|_| self.next = first).ok()
    }

    fn tuple(&mut self) -> Result<String> {
        self.require("(")?;
        let types = self.nested(|parser| parser.separated(Self::parameter))?;
        self.require(")")?;
        Ok(format!("({})", types.join(",")))
    }

    fn parameter(&mut self) -> Result<String> {
        let mut name = if self.is_at("(") { self.tuple()? } else { self.elementary()? };
        while self.eat("[") {
            let length = self.peek().text.parse::<u64>().inspect(|_| self.next += 1);
            name += &length.map_or("[]".to_owned(), |length| format!("[{length}]"));
            self.require("]")?;
        }
        self.next += usize::from(self.is_at("memory") || self.is_at("calldata"));
        Ok(name)
    }

    fn elementary(&mut self) -> Result<String> {
        if self.eat("address payable") {
            return Ok(Type::Address.to_string());
        }
        let name = match self.peek().text {
            dynamic @ ("string" | "bytes") => dynamic.to_owned(),
            other => Type::named(other).ok_or_else(|| self.expected("a type"))?.to_string(),
        };
        self.advance();
        Ok(name)
    }
}
