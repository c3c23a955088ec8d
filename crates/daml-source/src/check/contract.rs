//! Templates, interfaces and exceptions. Each clause becomes a hidden value, which is checked once all names are declared.

use super::constructor::list;
use super::operators::call;
use super::scope::Entity;
use super::{Checker, Code, Ty, either, function, truth};
use crate::diagnostic::{Result, refuse};
use crate::syntax::{
    Choice, Consumption, Contract, ContractKind, Data, Declaration, Expr, ExprKind, Place, Statement, Type, Variant, Word,
};
use indenture_daml::lf::{self, DataId, Name, Operation, Primitive, Shape, ValueId};

type Body = Box<dyn FnOnce(&mut Checker) -> Result<Code>>;

/// The checks that are left for later, each with the value that it defines.
pub type Clauses = Vec<(ValueId, Body)>;

/// What a clause can name.
#[derive(Clone)]
struct Scope {
    this: DataId,
    locals: Vec<Declaration>,
    argument: Option<DataId>,
    takes_id: bool,
}

/// The records that it declares: its own, and one for each choice.
pub fn records(contract: &Contract) -> impl Iterator<Item = Data> {
    let record = |name: Word, fields: Option<&Vec<(Word, Type)>>| {
        let constructors = Vec::from_iter(fields.map(|fields| Variant { name, fields: Some(fields.clone()), argument: None }));
        Data { name, parameters: Vec::new(), constructors, deriving: Vec::new(), is_newtype: false }
    };
    let own = record(contract.name, Some(&contract.fields).filter(|_| contract.kind != ContractKind::Interface));
    [own].into_iter().chain(contract.choices.iter().map(move |choice| record(choice.name, Some(&choice.fields))))
}

impl Checker {
    fn data_named(&mut self, word: Word) -> Result<DataId> {
        self.data_of(&word.place.holding(crate::syntax::TypeKind::Name(word)))
    }

    fn data_of(&mut self, of_type: &Type) -> Result<DataId> {
        if let Ty::Data(data) = self.convert(of_type)? {
            Ok(data)
        } else {
            refuse(of_type.place, "expected a template or an interface")
        }
    }

    /// The variable, and its fields if it has any.
    fn bind_record(&mut self, name: &str, data: DataId) -> Name {
        let (variable, name) = (self.fresh_name(), self.program.name(name));
        self.bind_local(name, Ty::Data(data), Code::Variable(variable));
        for constructor in self.constructors_of(&Ty::Data(data)) {
            let fields = self.open(&constructor, &Code::Variable(variable), &mut Vec::new());
            constructor.fields.iter().zip(fields).for_each(|((name, ty), code)| self.bind_local(*name, ty.clone(), code));
        }
        variable
    }

    fn later(&mut self, clauses: &mut Clauses, body: impl FnOnce(&mut Checker) -> Result<Code> + 'static) -> Code {
        let id = self.hidden_value("clause");
        clauses.push((id, Box::new(body)));
        Code::Value(id)
    }

    fn clause(
        &mut self,
        clauses: &mut Clauses,
        scope: &Scope,
        body: impl FnOnce(&mut Checker) -> Result<Code> + 'static,
    ) -> Code {
        let scope = scope.clone();
        self.later(clauses, move |checker| {
            let mut parameters = vec![checker.bind_record("this", scope.this)];
            let code = checker.with_needed(&scope.locals, |checker| {
                parameters.extend(scope.argument.map(|argument| checker.bind_record("arg", argument)));
                if scope.takes_id {
                    let (name, variable) = (checker.program.name("self"), checker.fresh_name());
                    checker.bind_local(name, Ty::Data(scope.this).wrapped(Primitive::ContractId), Code::Variable(variable));
                    parameters.push(variable);
                }
                body(checker)
            })?;
            Ok(Code::lambda(parameters, code))
        })
    }

    /// The official compiler puts the last one first.
    fn party_list(&mut self, parties: &[Expr]) -> Result<Code> {
        let ty = Ty::Primitive(Primitive::Party).wrapped(Primitive::List);
        let mut lists = parties
            .iter()
            .rev()
            .map(|party| self.check(&call(party.place, "toParties", vec![party.clone()]), &ty))
            .collect::<Result<Vec<_>>>()?;
        Ok(if lists.len() == 1 { lists.remove(0) } else { self.standard_code("concat")?.apply([list(lists)]) })
    }

    fn parties(&mut self, clauses: &mut Clauses, scope: &Scope, parties: &[Expr]) -> Code {
        let parties = parties.to_vec();
        self.clause(clauses, scope, move |checker| checker.party_list(&parties))
    }

    fn storable(&mut self, of_type: &Type) -> Result<Ty> {
        let ty = self.convert(of_type)?;
        self.check_serializable(of_type.place, &ty).map(|()| ty)
    }

    /// It comes before the others, which must know an interface when they see one.
    pub(super) fn declare_interface(&mut self, contract: &Contract) -> Result<()> {
        let (id, Some(view)) = (self.data_named(contract.name)?, &contract.view) else {
            return self.about(contract.name, "{} has no `viewtype`");
        };
        let (requires, mut methods) =
            (contract.requires.iter().map(|required| self.data_of(required)).collect::<Result<Vec<_>>>()?, Vec::new());
        for &(word, ref of_type) in &contract.methods {
            let (ty, value) = (self.convert(of_type)?, self.program.value_id(self.unit.id, word.name));
            if &self.program[word.name] == "view" || self.globals.insert(value, Ty::Data(id).to(ty.clone())).is_some() {
                return self.about(word, "there is a method {} already");
            }
            self.declare(word, Entity::Value(value))?;
            self.program[value].body = Some(function(|[this]| Code::operate(Operation::Method(id, word.name), [this])));
            self.members.entry(Ty::Data(id)).or_default().push(word.name);
            methods.push((word.name, self.lowered(&ty)));
        }
        let view = match self.convert(view)? {
            Ty::Data(data) if matches!(self.program[data].shape, Shape::Record(_)) => lf::Type::named(data),
            _ => return refuse(view.place, "a view's type must be a record with no parameters"),
        };
        self.program[id].interface = Some(lf::Interface { view, methods, requires, instances: Vec::new() }.into());
        self.program[id].shape = Shape::Interface;
        Ok(())
    }

    pub(super) fn declare_contract(&mut self, contract: &Contract, clauses: &mut Clauses) -> Result<()> {
        let (id, place) = (self.data_named(contract.name)?, contract.name.place);
        let scope = Scope { this: id, locals: contract.locals.clone(), argument: None, takes_id: false };
        for (word, of_type) in contract.fields.iter().chain(contract.choices.iter().flat_map(|choice| &choice.fields)) {
            if &self.program[word.name] == "this" {
                return self.about(*word, "a field can't have the name {}");
            }
            self.storable(of_type)?;
        }
        let this = Word { name: self.program.name("this"), ..contract.name };
        let shown = call(place, "show", vec![place.holding(ExprKind::Name(this))]);
        let signatories = match contract.kind {
            ContractKind::Exception => {
                let field = contract
                    .fields
                    .iter()
                    .find(|(word, _)| &self.program[word.name] == "message")
                    .map(|(word, _)| place.holding(ExprKind::Name(*word)));
                let message = contract.message.clone().or(field).unwrap_or(shown);
                self.program[id].message = Some(self.clause(clauses, &scope, move |checker| checker.check(&message, &Ty::TEXT)));
                return Ok(());
            }
            ContractKind::Interface => {
                contract.view.as_ref().map(|view| self.storable(view)).transpose()?;
                function(|[this]| Code::operate(Operation::Signatories, [this]))
            }
            ContractKind::Template => self.declare_template(contract, shown, &scope, clauses)?,
        };
        let (archive, unit) = (self.lowered(&self.standard_type("Archive")?), self.lowered(&Ty::UNIT));
        let (controllers, body) = (function(|[this, _]| signatories.apply([this])), function(|[_, _, _]| Code::pure(Code::UNIT)));
        let (name, span) = (self.program.name("Archive"), self.program[id].span);
        let mut choices = vec![lf::Choice {
            name,
            span,
            is_consuming: true,
            argument: archive,
            result: unit,
            controllers,
            observers: None,
            authorizers: None,
            body,
        }];
        choices.extend(contract.choices.iter().map(|choice| self.choice(choice, &scope, clauses)).collect::<Result<Vec<_>>>()?);
        self.program[id].choices = choices;
        contract
            .instances
            .iter()
            .try_for_each(|(interface, template, body)| self.implement(interface, template, body, &scope, clauses))
    }

    /// Returns its signatories.
    fn declare_template(&mut self, contract: &Contract, shown: Expr, scope: &Scope, clauses: &mut Clauses) -> Result<Code> {
        if contract.signatories.is_empty() {
            return self.about(contract.name, "{} has no `signatory`");
        }
        let ensure = contract.ensure.clone();
        let precondition = self.clause(clauses, scope, move |checker| {
            let Some(ensure) = ensure else { return Ok(truth(true)) };
            let message = Code::Builtin(lf::Builtin::Append)
                .apply([checker.text("Template precondition violated: "), checker.check(&shown, &Ty::TEXT)?]);
            let (holds, failure) = (checker.check(&ensure, &Ty::BOOL)?, checker.throw("PreconditionFailed", message));
            Ok(either(holds, truth(true), checker.at(ensure.place, failure)))
        });
        let key = match (contract.key.clone(), contract.maintainers.clone()) {
            (Some((key, of_type)), maintainers) if !maintainers.is_empty() => {
                let ty = self.storable(&of_type)?;
                let (of_type, key_type) = (self.lowered(&ty), ty.clone());
                let maintainers = self.later(clauses, move |checker| {
                    let (name, variable) = (checker.program.name("key"), checker.fresh_name());
                    checker.bind_local(name, key_type, Code::Variable(variable));
                    Ok(Code::lambda([variable], checker.party_list(&maintainers)?))
                });
                Some(lf::Key { of_type, body: self.clause(clauses, scope, move |checker| checker.check(&key, &ty)), maintainers })
            }
            (None, maintainers) if maintainers.is_empty() => None,
            _ => return self.about(contract.name, "{} needs both a `key` and a `maintainer`, or neither"),
        };
        let [signatories, observers] =
            [&contract.signatories, &contract.observers].map(|parties| self.parties(clauses, scope, parties));
        self.program[scope.this].template =
            Some(lf::Template { precondition, signatories: signatories.clone(), observers, key, instances: Vec::new() }.into());
        Ok(signatories)
    }

    fn choice(&mut self, choice: &Choice, scope: &Scope, clauses: &mut Clauses) -> Result<lf::Choice> {
        let (argument, result, place) = (self.data_named(choice.name)?, self.storable(&choice.result)?, choice.name.place);
        if let Some(&(word, _)) = choice.fields.iter().find(|(word, _)| ["self", "arg"].contains(&&self.program[word.name])) {
            return self.about(word, "a field of a choice can't have the name {}");
        }
        let scope = Scope { argument: Some(argument), ..scope.clone() };
        let [observers, authorizers] = [&choice.observers, &choice.authorizers]
            .map(|parties| (!parties.is_empty()).then(|| self.parties(clauses, &scope, parties)));
        let archive =
            call(place, "archive", vec![place.holding(ExprKind::Name(Word { name: self.program.name("self"), ..choice.name }))]);
        let body = match choice.consumption {
            Consumption::Before => {
                place.holding(ExprKind::Do(vec![Statement::Plain(archive), Statement::Plain(choice.body.clone())]))
            }
            Consumption::After => call(place, "<*", vec![choice.body.clone(), archive]),
            Consumption::Consuming | Consumption::Never => choice.body.clone(),
        };
        let ty = result.clone().wrapped(Primitive::Update);
        Ok(lf::Choice {
            name: choice.name.name,
            span: self.span(place),
            is_consuming: choice.consumption == Consumption::Consuming,
            argument: lf::Type::named(argument),
            result: self.lowered(&result),
            controllers: self.parties(clauses, &scope, &choice.controllers),
            observers,
            authorizers,
            body: self.clause(clauses, &Scope { takes_id: true, ..scope }, move |checker| checker.check(&body, &ty)),
        })
    }

    fn implement(
        &mut self,
        written: &Type,
        template: &Type,
        body: &[Declaration],
        outer: &Scope,
        clauses: &mut Clauses,
    ) -> Result<()> {
        let (interface, template, place) = (self.data_of(written)?, self.data_of(template)?, written.place);
        let Some(declared) = self.program[interface].interface.clone() else { return refuse(place, "expected an interface") };
        if ![interface, template].contains(&outer.this) || self.program.instance(interface, template).is_some() {
            return refuse(place, "an instance stands once, in its template or in its interface");
        }
        let (scope, mut bindings, mut methods) = (Scope { this: template, ..outer.clone() }, self.bindings(body)?, Vec::new());
        for (name, of_type) in [(self.program.name("view"), declared.view.clone())].into_iter().chain(declared.methods.clone()) {
            let Some(index) = bindings.iter().position(|binding| binding.pattern.is_none() && binding.names[0].name == name)
            else {
                return self.about(Word { qualifier: None, name, place }, "this instance lacks {}");
            };
            let (binding, ty) = (bindings.remove(index), self.lifted(&of_type, &mut Vec::new()).unwrap_or(Ty::UNIT));
            methods.push((name, self.clause(clauses, &scope, move |checker| checker.function_of(&binding, &ty))));
        }
        if let Some(stray) = bindings.first() {
            return refuse(stray.place, "this is no method of the interface");
        }
        let (instance, owner) =
            (lf::Instance { interface, template, view: methods.remove(0).1, methods }, &mut self.program[outer.this]);
        let instances =
            owner.template.as_mut().map(|own| &mut own.instances).or(owner.interface.as_mut().map(|own| &mut own.instances));
        instances.into_iter().for_each(|instances| instances.push(instance.clone()));
        self.later(clauses, move |checker| checker.check_required(place, &declared.requires, template));
        Ok(())
    }

    fn check_required(&self, place: Place, required: &[DataId], template: DataId) -> Result<Code> {
        match required.iter().find(|&&interface| self.program.instance(interface, template).is_none()) {
            Some(&missing) => {
                refuse(place, format!("this interface requires an instance of `{}` too", self.program.short(missing)))
            }
            None => Ok(Code::UNIT),
        }
    }

    /// An interface lists all that it requires, at any remove, and not itself.
    pub(super) fn check_requirements(&mut self, contract: &Contract) -> Result<()> {
        let id = self.data_named(contract.name)?;
        let required = |data: DataId| self.program[data].interface.as_ref().map(|interface| &interface.requires[..]);
        let own = required(id).unwrap_or_default();
        match own
            .iter()
            .zip(&contract.requires)
            .find(|&(&other, _)| other == id || required(other).is_none_or(|more| more.iter().any(|data| !own.contains(data))))
        {
            Some((_, written)) => {
                refuse(written.place, "this must be another interface, and all that it requires must be listed too")
            }
            None => Ok(()),
        }
    }
}
