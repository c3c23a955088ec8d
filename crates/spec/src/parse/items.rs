//! Properties, assumptions and summaries.

use super::Parser;
use super::lexer::{Class, is_line_end};
use crate::error::Result;
use crate::{Expectation, Expr, Form, Kind, Property, Quantifier, Spec, Summary};
use std::collections::BTreeSet;

impl Parser<'_> {
    pub(super) fn spec(mut self) -> Result<Spec> {
        let (mut spec, mut names, mut wrapped) = (Spec::default(), BTreeSet::new(), false);
        while wrapped || self.peek().class != Class::End {
            let start = self.peek().span;
            self.scope.begin(Vec::new());
            if self.eat("property") {
                let property = self.property()?;
                if !names.insert(property.name.clone()) {
                    return Err(property.span.error(format!("there is already a property named `{}`", property.name)));
                }
                spec.properties.push(property);
            } else if self.eat("assume") {
                spec.assumptions.push(self.expression()?);
                self.require(";")?;
            } else if self.eat("summary") {
                let subject = self.expression()?;
                self.require("is")?;
                let kind = self.word("the name of a summary")?.text.to_owned();
                spec.summaries.push(Summary { subject, kind, span: self.span_from(start) });
                self.require(";")?;
            } else if self.is_at("pragma") {
                self.skip_pragma();
            } else if !wrapped && self.eat("contract") {
                self.word("a name")?;
                self.require("{")?;
                wrapped = true;
            } else if wrapped && self.eat("}") {
                wrapped = false;
            } else if !self.eat(";") {
                let items = if wrapped { "`property`, `assume`, `summary` or `}`" } else { "`property`, `assume` or `summary`" };
                return Err(self.expected(items));
            }
        }
        Ok(spec)
    }

    /// Stops at the end of the line, so that a missing semicolon can't hide an item.
    fn skip_pragma(&mut self) {
        loop {
            let (last, next) = (self.advance(), self.peek());
            let between = self.text.get(last.span.end as usize..next.span.start as usize).unwrap_or_default();
            if last.text == ";" || next.class == Class::End || between.contains(is_line_end) {
                return;
            }
        }
    }

    fn property(&mut self) -> Result<Property> {
        let name = self.word("the property's name")?;
        self.require("{")?;
        let formula = self.formula()?;
        self.end_of_line()?;
        let variables = self.scope.declared();
        let (mut hints, mut passed_over) = (Vec::new(), Vec::new());
        while !self.eat("}") {
            let first = self.next;
            self.scope.begin(variables.clone());
            match self.expression().and_then(|hint| self.end_of_line().map(|()| hint)) {
                Ok(hint) => hints.push(hint),
                Err(error) => {
                    self.next = first;
                    self.skip_hint()?;
                    passed_over.push(error);
                }
            }
        }
        Ok(Property { name: name.text.to_owned(), span: name.span, kind: Kind::of(&formula), formula, hints, passed_over })
    }

    fn end_of_line(&mut self) -> Result<()> {
        if self.is_at("}") { Ok(()) } else { self.require(";") }
    }

    fn skip_hint(&mut self) -> Result<()> {
        let mut braces = 0usize;
        while braces > 0 || !(self.is_at("}") || self.eat(";")) {
            // A missing brace must not turn the next property into a hint, where nothing would check it.
            if self.peek().class == Class::End || self.is_at("property") && self.ahead(1).class == Class::Word {
                return Err(self.expected("`}`"));
            }
            match self.advance().text {
                "{" => braces += 1,
                "}" => braces -= 1,
                _ => {}
            }
        }
        Ok(())
    }

    /// The forms that only a whole property can have start here.
    fn formula(&mut self) -> Result<Expr> {
        let start = self.peek().span;
        if !self.eat("reachable (") {
            return self.invariant_or_attempt();
        }
        let goal = self.expression()?;
        self.require(")")?;
        self.node(start, Form::Reachable(goal.into()))
    }

    fn invariant_or_attempt(&mut self) -> Result<Expr> {
        if self.quantifier_ahead() == Some(Quantifier::Forall) {
            return self.quantified(Quantifier::Forall, Self::invariant_or_attempt);
        }
        let subject = self.expression()?;
        let Some(expectation) = Expectation::ALL.into_iter().find(|expectation| self.eat(expectation.spelling())) else {
            return Ok(subject);
        };
        if !subject.is_path() {
            return Err(subject
                .span
                .error(format!("expected a function before `{}`, as in `C.f(uint256)`", expectation.spelling())));
        }
        let (start, condition) = (subject.span, self.expression()?.into());
        self.node(start, Form::Attempt { call: subject.into(), expectation, condition })
    }
}
