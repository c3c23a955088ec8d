//! Parses a file: its header, its imports and its declarations.

use super::lexer::{Kind, Lexed, lex};
use super::parser::{Layout, Parser};
use super::{Constant, Import, Item, Module, Word};
use crate::diagnostic::{Diagnostic, Result};
use indenture_daml::lf::Program;

/// A declaration with an error is left out, and the rest are kept. Names are interned in the program.
pub fn parse(text: &str, program: &mut Program) -> (Module, Vec<Diagnostic>) {
    let Lexed { tokens, comments, mut errors } = lex(text);
    let pragmas = comments
        .iter()
        .filter_map(|place| text[place.start as usize..place.end as usize].strip_prefix("{-#")?.trim().strip_prefix("LANGUAGE"));
    let extensions =
        pragmas.flat_map(|names| names.split(|letter: char| !letter.is_alphanumeric())).filter(|name| !name.is_empty());
    let mut module = Module { extensions: extensions.map(str::to_owned).collect(), comments, ..Module::default() };
    let mut parser = Parser { text, program, tokens, at: 0, layout: Layout::default(), depth: 0 };
    if let Err(error) = parser.header(&mut module) {
        errors.push(*error);
        parser.at = parser.tokens.iter().position(|&token| parser.text_of(token) == "where").map_or(0, |at| at + 1);
    }
    let (indent, lexical) = (parser.ahead(0).column, errors.len());
    while parser.ahead(0).kind != Kind::End {
        let (first, start) = (parser.at, parser.start().start);
        parser.layout = Layout { indent, first, lists_parties: false };
        let Err(error) = parser.top_item(&mut module) else { continue };
        parser.at = first + 1;
        while parser.kind() != Kind::End {
            parser.at += 1;
        }
        let follows = errors[..lexical].iter().any(|earlier| (start..parser.start().start).contains(&earlier.place.start));
        errors.extend((!follows).then_some(*error));
    }
    errors.sort_by_key(|error| error.place.start);
    (module, errors)
}

impl Parser<'_> {
    fn module_name(&mut self) -> Result<Word> {
        let (name, word) = (self.next_text(), self.word(Kind::Upper, "a module's name")?);
        Ok(Word { qualifier: None, name: self.program.name(name), ..word })
    }

    fn header(&mut self, module: &mut Module) -> Result<()> {
        // Old files start with `daml 1.2`.
        self.at += if self.is("daml") && self.ahead(1).kind == Kind::Number { 2 } else { 0 };
        self.expect("module")?;
        module.name = Some(self.module_name()?);
        module.exports = self.items()?;
        self.expect("where")
    }

    fn top_item(&mut self, module: &mut Module) -> Result<()> {
        match self.eat("import") {
            true => module.imports.push(self.import()?),
            false => module.declarations.extend(self.declaration()?),
        }
        if self.eat(";") || self.kind() == Kind::End { Ok(()) } else { self.expected("the end of the declaration") }
    }

    fn import(&mut self) -> Result<Import> {
        let is_qualified = self.eat("qualified");
        let package = if let Some(Constant::Text(name)) = (self.kind() == Kind::Text).then(|| self.constant()).transpose()? {
            Some(name)
        } else {
            None
        };
        let (module, is_qualified) = (self.module_name()?, self.eat("qualified") || is_qualified);
        let alias = if self.eat("as") { self.module_name()?.name } else { module.name };
        Ok(Import { module, package, alias, is_qualified, is_hiding: self.eat("hiding"), items: self.items()? })
    }

    fn items(&mut self) -> Result<Option<Vec<Item>>> {
        let item = |parser: &mut Self| (!parser.is(",") && !parser.is(")")).then(|| parser.item()).transpose();
        let items = self.eat("(").then(|| self.listed(")", item)).transpose()?;
        Ok(items.map(|items| items.into_iter().flatten().collect()))
    }

    fn item(&mut self) -> Result<Item> {
        if self.eat("module") {
            return self.module_name().map(Item::Module);
        }
        if self.ahead(1).kind == Kind::Upper && self.eat("pattern") {
            return Ok(Item::Value(self.take_word()));
        }
        _ = self.text_ahead(1) == "(" && self.eat("pattern");
        self.eat("type");
        if self.kind() != Kind::Upper {
            return self.variable().map(Item::Value);
        }
        let member = |parser: &mut Self| match parser.kind() {
            _ if parser.eat("..") => Ok(None),
            Kind::Upper => Ok(Some(parser.take_word().name)),
            _ => parser.variable().map(|word| Some(word.name)),
        };
        let (name, members) = (self.take_word(), if self.eat("(") { self.listed(")", member)? } else { Vec::new() });
        Ok(Item::Type(name, members.into_iter().collect()))
    }
}
