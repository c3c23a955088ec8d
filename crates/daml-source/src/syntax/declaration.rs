//! Parses values, data types, classes and instances.

use super::lexer::Kind;
use super::parser::Parser;
use super::{
    Class, Clause, Constant, ContractKind, Data, Declaration, Fixity, Pattern, PatternKind, Side, Type, TypeKind, Variant,
};
use crate::diagnostic::{Result, refuse, unsupported};

impl Parser<'_> {
    pub fn declaration(&mut self) -> Result<Vec<Declaration>> {
        let (start, names_type) = (self.start(), self.ahead(1).kind == Kind::Upper);
        Ok(vec![match self.next_text() {
            "data" | "type" if matches!(self.text_ahead(1), "family" | "instance") => return unsupported(start, "type families"),
            "pattern" if names_type || self.text_ahead(2).starts_with(':') && self.ahead(2).kind == Kind::Operator => {
                return self.alias();
            }
            "#" => return unsupported(start, "the C preprocessor"),
            "template" if names_type => Declaration::Contract(self.contract(ContractKind::Template)?.into()),
            "interface" if names_type => Declaration::Contract(self.contract(ContractKind::Interface)?.into()),
            "exception" if names_type => Declaration::Contract(self.contract(ContractKind::Exception)?.into()),
            "data" | "newtype" => Declaration::Data(self.data()?),
            "type" if self.eat("type") => {
                let (name, parameters) = (self.word(Kind::Upper, "a type's name")?, self.parameters()?);
                self.expect("=")?;
                Declaration::Synonym(name, parameters, self.of_type()?)
            }
            "class" if self.eat("class") => Declaration::Class(self.class()?),
            "deriving" if self.eat("deriving") => {
                Declaration::Instance(self.expect("instance").and_then(|()| self.of_type())?, None)
            }
            "instance" if self.eat("instance") => Declaration::Instance(self.of_type()?, Some(self.members()?)),
            _ => return self.local(),
        }])
    }

    fn alias(&mut self) -> Result<Vec<Declaration>> {
        self.at += 1;
        let own = self.untyped_pattern()?;
        if self.eat(":") {
            return self.of_type().map(|_| Vec::new());
        }
        let meant = self.eat("=").then(|| self.pattern()).transpose()?;
        let variable = |part: &Pattern| if let PatternKind::Variable(word, None) = *part.kind { Some(word.name) } else { None };
        match (&*own.kind, meant.as_ref().map(|meant| &*meant.kind)) {
            (PatternKind::Constructor(name, parameters), Some(PatternKind::Constructor(constructor, arguments)))
                if parameters.iter().all(|part| variable(part).is_some())
                    && parameters.iter().map(variable).eq(arguments.iter().map(variable)) =>
            {
                Ok(vec![Declaration::Alias(*name, *constructor)])
            }
            _ => unsupported(own.place, "pattern synonyms that do more than rename a constructor"),
        }
    }

    fn members(&mut self) -> Result<Vec<Declaration>> {
        Ok(if self.eat("where") { self.block(Self::local)?.concat() } else { Vec::new() })
    }

    pub fn locals(&mut self) -> Result<Vec<Declaration>> {
        let is_fixity = |parser: &Self| matches!(parser.next_text(), "infix" | "infixl" | "infixr");
        Ok(self
            .block(
                |parser| {
                    if is_fixity(parser) { unsupported(parser.start(), "a fixity for a local operator") } else { parser.local() }
                },
            )?
            .concat())
    }

    fn local(&mut self) -> Result<Vec<Declaration>> {
        match self.next_text() {
            "infix" => return self.fixity(Side::Neither),
            "infixl" => return self.fixity(Side::Left),
            "infixr" => return self.fixity(Side::Right),
            "type" | "data" => return unsupported(self.start(), "type families"),
            "default" if self.ahead(1).kind == Kind::Lower && self.text_ahead(2) == ":" => {
                return unsupported(self.start(), "default signatures");
            }
            _ => {}
        }
        if let Some(names) = self.attempt(|parser| parser.separated(",", Self::variable).ok().filter(|_| parser.eat(":"))) {
            let (name, signature) = (names[0], Declaration::Signature(names, self.of_type()?));
            let value = (self.is("=") || self.is("|")).then(|| self.body("=")).transpose()?;
            return Ok([signature]
                .into_iter()
                .chain(value.map(|body| Declaration::Function(name, Clause { patterns: Vec::new(), body })))
                .collect());
        }
        let left = self.pattern()?;

        let (name, patterns) = match (if self.is_bang() { None } else { self.operator()? }, &*left.kind) {
            (Some(operator), _) => (operator, vec![left, self.untyped_pattern()?]),
            (None, &PatternKind::Variable(name, None)) => (name, self.simple_patterns()?),
            (None, _) => return Ok(vec![Declaration::Pattern(left, self.body("=")?)]),
        };
        let result = self.eat(":").then(|| self.of_type()).transpose()?;
        let mut body = self.body("=")?;
        for (of_type, (_, branch)) in result.iter().cycle().zip(&mut body.branches) {
            *branch = branch.place.holding(super::ExprKind::Typed(branch.clone(), of_type.clone()));
        }
        Ok(vec![Declaration::Function(name, Clause { patterns, body })])
    }

    fn fixity(&mut self, side: Side) -> Result<Vec<Declaration>> {
        self.at += 1;
        let level = match (self.kind() == Kind::Number).then(|| self.constant()).transpose()? {
            None => 9,
            Some(Constant::Int(level @ 0..=9)) => level as u8,
            Some(_) => return refuse(self.previous(), "a precedence is from 0 to 9"),
        };
        let operators = self.separated(",", |parser| parser.operator()?.map_or_else(|| parser.expected("an operator"), Ok))?;
        if let Some(word) =
            operators.iter().find(|word| self.program[word.name].starts_with(|first: char| first == ':' || first.is_uppercase()))
        {
            return unsupported(word.place, "a fixity for a constructor");
        }
        Ok(vec![Declaration::Fixity(Fixity(side, level), operators)])
    }

    fn data(&mut self) -> Result<Data> {
        let is_newtype = self.is("newtype");
        self.at += 1;
        let (name, parameters) = (self.word(Kind::Upper, "a type's name")?, self.parameters()?);
        if self.is("where") || self.is("=>") || self.is(":") {
            return unsupported(self.start(), "this form of a data type");
        }
        let (constructors, mut deriving) =
            (if self.eat("=") { self.separated("|", Self::variant)? } else { Vec::new() }, Vec::new());
        while self.eat("deriving") {
            if !self.eat("stock") && (self.is("newtype") || self.is("anyclass")) {
                return unsupported(self.start(), "this way of deriving");
            }
            deriving.extend(if self.eat("(") { self.listed(")", Self::of_type)? } else { vec![self.simple_type()?] });
        }
        Ok(Data { name, parameters, constructors, deriving, is_newtype })
    }

    fn variant(&mut self) -> Result<Variant> {
        if self.is("forall") {
            return unsupported(self.start(), "existential types");
        }
        let name = if self.is_bracketed_operator() { self.variable()? } else { self.word(Kind::Upper, "a constructor")? };
        let fields = (self.is("{") || self.eat("with")).then(|| self.typed_fields()).transpose()?;
        let argument = self.starts_type().then(|| self.simple_type()).transpose()?;
        match self.starts_type() {
            true => refuse(name.place, "a constructor with several fields must name them, after `with`"),
            false if self.is("=>") => unsupported(name.place, "existential types"),
            false => Ok(Variant { name, fields, argument }),
        }
    }

    fn class(&mut self) -> Result<Class> {
        let context: Option<Type> = self.attempt(|parser| parser.applied_type().ok().filter(|_| parser.eat("=>")));
        let context = context.filter(|context| !matches!(*context.kind, TypeKind::Tuple(0)));
        let (name, parameters) = (self.word(Kind::Upper, "a class's name")?, self.parameters()?);
        let dependency = |parser: &mut Self| Ok([parser.parameters()?, parser.expect("->").and_then(|()| parser.parameters())?]);
        let dependencies = if self.eat("|") { self.separated(",", dependency)? } else { Vec::new() };
        Ok(Class { name, parameters, context, dependencies, body: self.members()? })
    }
}
