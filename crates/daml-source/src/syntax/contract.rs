//! Parses templates, interfaces and exceptions.

use super::lexer::Kind;
use super::parser::{Layout, Parser};
use super::{Choice, Consumption, Contract, ContractKind, Declaration, Expr, TypeKind};
use crate::diagnostic::{Result, refuse};

fn once<T>(slot: &mut Option<T>, value: T, keyword: super::Word) -> Result<()> {
    slot.replace(value).map_or(Ok(()), |_| refuse(keyword.place, "there is one of these already"))
}

impl Parser<'_> {
    /// At its keyword.
    pub fn contract(&mut self, kind: ContractKind) -> Result<Contract> {
        self.at += 1;
        let name = self.take_word();
        let requires = if self.eat("requires") { self.separated(",", Self::simple_type)? } else { Vec::new() };
        let fields = if self.eat("with") { self.typed_fields()? } else { Vec::new() };
        let (signatories, observers, ensure, key, maintainers, locals, choices, instances, view, methods, message) =
            Default::default();
        let mut contract = Contract {
            kind,
            name,
            fields,
            requires,
            signatories,
            observers,
            ensure,
            key,
            maintainers,
            locals,
            choices,
            instances,
            view,
            methods,
            message,
        };
        if self.eat("where") {
            self.block(|parser| parser.clause(&mut contract))?;
        }
        Ok(contract)
    }

    fn parties(&mut self) -> Result<Vec<Expr>> {
        self.nested(Layout { lists_parties: true, ..self.layout }, |parser| parser.separated(",", Self::expression))
    }

    fn methods(&mut self) -> Result<Vec<Declaration>> {
        if self.eat("where") { self.locals() } else { Ok(Vec::new()) }
    }

    fn clause(&mut self, contract: &mut Contract) -> Result<()> {
        use ContractKind::{Exception, Interface, Template};
        if contract.kind == Interface && self.kind() == Kind::Lower && self.text_ahead(1) == ":" {
            let name = self.take_word();
            self.at += 1;
            return self.of_type().map(|of_type| contract.methods.push((name, of_type)));
        }
        if contract.kind != Exception && (self.is("choice") || self.next_text().ends_with("consuming")) {
            return self.choice(None).map(|choice| contract.choices.push(choice));
        }
        let (text, keyword) = (self.next_text(), self.take_word());
        match (contract.kind, text) {
            (Template, "signatory") => contract.signatories.extend(self.parties()?),
            (Template, "observer") => contract.observers.extend(self.parties()?),
            (Template, "maintainer") => contract.maintainers.extend(self.parties()?),
            (Template, "ensure") => once(&mut contract.ensure, self.expression()?, keyword)?,
            (Template, "agreement") => _ = self.expression()?,
            (Template, "let") => contract.locals.extend(self.locals()?),
            (Template, "key") => {
                once(&mut contract.key, (self.chain()?, self.expect(":").and_then(|()| self.of_type())?), keyword)?
            }
            (Template, "controller") => {
                let controllers = self.parties()?;
                self.expect("can")?;
                contract.choices.extend(self.block(|parser| parser.choice(Some(&controllers)))?);
                contract.observers.extend(controllers);
            }
            (Template | Interface, "interface") => {
                let interface = self.expect("instance").and_then(|()| self.simple_type())?;
                let template = self.expect("for").and_then(|()| self.simple_type())?;
                contract.instances.push((interface, template, self.methods()?));
            }
            (Template, "implements") => {
                let template = contract.name.place.holding(TypeKind::Name(contract.name));
                contract.instances.push((self.simple_type()?, template, self.methods()?));
            }
            (Interface, "viewtype") => once(&mut contract.view, self.of_type()?, keyword)?,
            (Exception, "message") => once(&mut contract.message, self.expression()?, keyword)?,
            (Template, _) => {
                return refuse(
                    keyword.place,
                    format!("expected `signatory`, `observer`, `ensure`, `key` or a choice, found `{text}`"),
                );
            }
            (Interface, _) => return refuse(keyword.place, format!("expected `viewtype`, a method or a choice, found `{text}`")),
            (Exception, _) => return refuse(keyword.place, format!("expected `message`, found `{text}`")),
        }
        Ok(())
    }

    /// Under `controller ... can`, its controllers are known and it has no keyword.
    fn choice(&mut self, known: Option<&Vec<Expr>>) -> Result<Choice> {
        let consumption = match () {
            () if self.eat("nonconsuming") => Consumption::Never,
            () if self.eat("preconsuming") => Consumption::Before,
            () if self.eat("postconsuming") => Consumption::After,
            () => Consumption::Consuming,
        };
        if known.is_none() {
            self.expect("choice")?;
        }
        let name = self.word(Kind::Upper, "a choice's name")?;
        let result = self.expect(":").and_then(|()| self.of_type())?;
        let fields = if self.eat("with") { self.typed_fields()? } else { Vec::new() };
        let mut lists = [known.cloned().unwrap_or_default(), Vec::new(), Vec::new()];
        let is_braced = self.eat("where") && self.eat("{");
        while let Some(index) = ["controller", "observer", "authority"].iter().position(|keyword| self.eat_aligned(keyword)) {
            lists[index].extend(self.parties()?);
        }
        if is_braced {
            self.expect("}")?;
        }
        let [controllers, observers, authorizers] = lists;
        if controllers.is_empty() {
            return self.expected("`controller`");
        }
        // The body may start in the choice's own column.
        self.layout.first = if self.text_ahead(0) == "do" { self.at } else { self.layout.first };
        let body = if self.is("do") { self.expression()? } else { return self.expected("`do`") };
        Ok(Choice { name, consumption, result, fields, controllers, observers, authorizers, body })
    }
}
