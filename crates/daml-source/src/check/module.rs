//! Checks a module: first its types, then the names of its values, and then their code.

use super::binding::{Binding, one_by_one};
use super::contract::{Clauses, records};
use super::convert::Synonym;
use super::scope::{Entity, TypeEntity};
use super::{Checker, Exports, Ty, Unit};
use crate::diagnostic::{Diagnostic, Result};
use crate::syntax::{Contract, ContractKind, Data, Declaration, Import, Module, Place};
use indenture_daml::lf::{ModuleId, ValueId};
use std::rc::Rc;

/// The library's first module, which also gets what no source can declare.
const FIRST: &str = "DA.Internal.Order";
/// Tuples up to this length can be compared.
const COMPARED_TUPLES: usize = 15;

/// What has been declared, and is still to be checked.
#[derive(Default)]
struct Agenda {
    defaults: Vec<(usize, Vec<Binding>)>,
    instances: Vec<(Place, usize, Vec<Binding>)>,
    derived: Vec<(Place, usize)>,
    clauses: Clauses,
    values: Vec<(ValueId, Binding)>,
}

impl Checker {
    /// A module of the library has no source in the program.
    pub fn check_module(
        &mut self,
        id: ModuleId,
        module: &Module,
        imports: &[(Import, Rc<Exports>)],
    ) -> std::result::Result<Exports, Vec<Diagnostic>> {
        let text = self.program[id].source.as_ref().map(|source| &*source.text);
        let line_starts =
            [0].into_iter().chain(text.unwrap_or_default().match_indices('\n').map(|(at, _)| at as u32 + 1)).collect();
        let (is_library, has_applicative_do) = (text.is_none(), module.extensions.iter().any(|name| name == "ApplicativeDo"));
        self.unit = Unit {
            id,
            is_library,
            has_applicative_do,
            line_starts,
            own: Exports { is_library, ..Exports::default() },
            ..Unit::default()
        };
        if is_library && &self.program[self.program[id].name] == FIRST {
            self.declare_primitives();
        }
        imports.iter().for_each(|(import, offered)| _ = self.apart(|checker| checker.import(import, offered)));
        // Each stage relies on those before it, and their errors would only be repeated.
        let mut agenda = Agenda::default();
        let stages: [fn(&mut Self, &[Declaration], &mut Agenda); 4] =
            [Self::declare_types, Self::declare_contracts, Self::declare_values, Self::define_all];
        for stage in stages {
            if self.unit.errors.is_empty() {
                stage(self, &module.declarations, &mut agenda);
            }
        }
        match self.unit.errors.is_empty().then(|| self.apart(|checker| checker.exports(module.exports.as_deref()))).flatten() {
            Some(exports) => Ok(exports),
            None => Err(std::mem::take(&mut self.unit.errors)),
        }
    }

    fn declare_types(&mut self, declarations: &[Declaration], agenda: &mut Agenda) {
        let (mut data, mut classes, mut synonyms): (Vec<(Data, &[&str])>, _, _) = (Vec::new(), Vec::new(), Vec::new());
        for declaration in declarations {
            match declaration {
                Declaration::Data(own) => data.push((own.clone(), &[])),
                Declaration::Contract(contract) => data.extend(records(contract).map(|record| {
                    let classes: &[&str] = if record.constructors.is_empty() { &["Eq"] } else { &["Eq", "Show"] };
                    (record, classes)
                })),
                Declaration::Class(class) => {
                    self.apart(|checker| checker.declare_type(class.name, TypeEntity::Head(Ty::Class(checker.classes.len()))));
                    classes.push((self.name_class(class.name.name), class));
                }
                Declaration::Synonym(word, parameters, body) => {
                    self.apart(|checker| checker.declare_type(*word, TypeEntity::Synonym(checker.synonyms.len())));
                    synonyms.push((*word, self.synonyms.len()));
                    self.synonyms.push(Synonym::Written(parameters.clone(), body.clone()));
                }
                _ => {}
            }
        }
        let heads: Vec<Option<Ty>> = data.iter().map(|(data, _)| self.apart(|checker| checker.name_data(data))).collect();
        synonyms.into_iter().for_each(|(word, index)| _ = self.apart(|checker| checker.synonym(word, index)));
        agenda.defaults.extend(
            classes
                .into_iter()
                .filter_map(|(index, class)| Some((index, self.apart(|checker| checker.declare_class(index, class))?))),
        );
        for ((data, implied), head) in data.iter().zip(heads).filter_map(|(data, head)| Some((data, head?))) {
            self.apart(|checker| {
                if let Ty::Data(id) = head {
                    checker.declare_data(id, data)?;
                }
                let written = data.deriving.iter().map(|class| Ok((class.place, checker.convert(class)?))).collect::<Vec<_>>();
                for class in implied
                    .iter()
                    .map(|class| Ok((data.name.place, checker.standard_type(class)?)))
                    .chain(written)
                    .collect::<Vec<Result<_>>>()
                {
                    let (place, class) = class?;
                    agenda.derived.push((place, checker.declare_derived(place, class, &head)?));
                }
                Ok(())
            });
        }
        if self.unit.is_library && &self.program[self.program[self.unit.id].name] == FIRST {
            self.apart(|checker| checker.derive_for_tuples(agenda));
        }
    }

    fn derive_for_tuples(&mut self, agenda: &mut Agenda) -> Result<()> {
        for (count, class) in (2..=COMPARED_TUPLES).flat_map(|count| [(count, "Eq"), (count, "Ord")]) {
            let (place, class) = (Place::default(), self.standard_type(class)?);
            let head = self.tuple(place, count)?;
            agenda.derived.push((place, self.declare_derived(place, class, &head)?));
        }
        Ok(())
    }

    fn declare_contracts(&mut self, declarations: &[Declaration], agenda: &mut Agenda) {
        let contracts: Vec<&Contract> = declarations
            .iter()
            .filter_map(|part| if let Declaration::Contract(contract) = part { Some(&**contract) } else { None })
            .collect();
        let interfaces = || contracts.iter().filter(|contract| contract.kind == ContractKind::Interface);
        interfaces().for_each(|interface| _ = self.apart(|checker| checker.declare_interface(interface)));
        if self.unit.errors.is_empty() {
            interfaces().for_each(|interface| _ = self.apart(|checker| checker.check_requirements(interface)));
            contracts
                .iter()
                .for_each(|contract| _ = self.apart(|checker| checker.declare_contract(contract, &mut agenda.clauses)));
        }
    }

    fn declare_values(&mut self, declarations: &[Declaration], agenda: &mut Agenda) {
        for binding in self.apart(|checker| checker.bindings(declarations)).into_iter().flatten().flat_map(one_by_one) {
            let (word, id) = (binding.names[0], self.program.value_id(self.unit.id, binding.names[0].name));
            self.program[id].span = self.span(word.place);
            self.apart(|checker| match checker.globals.contains_key(&id) {
                true => checker.about(word, "{} is defined more than once"),
                false => checker.declare(word, Entity::Value(id)),
            });
            match binding.signature.as_ref().map(|of_type| self.apart(|checker| checker.signature(of_type))) {
                Some(ty) => self.globals.extend(ty.map(|ty| (id, ty))),
                None => _ = self.unit.uninferred.insert(id, binding.clone()),
            }
            agenda.values.push((id, binding));
        }
        let (inferred, class_bodies) = (
            agenda.derived.clone(),
            declarations.iter().filter_map(|part| if let Declaration::Class(class) = part { Some(&class.body) } else { None }),
        );
        for declaration in declarations.iter().chain(class_bodies.flatten()) {
            match declaration {
                Declaration::Fixity(fixity, words) => {
                    self.fixities.extend(words.iter().map(|word| (self.program.value_id(self.unit.id, word.name), *fixity)))
                }
                Declaration::Alias(name, meant) => {
                    _ = self.apart(|checker| checker.declare(*name, Entity::Constructor(checker.constructor(*meant)?)))
                }
                Declaration::Instance(head, body) => {
                    _ = self.apart(|checker| {
                        let instances = checker.declare_instances(head)?;
                        let Some(bindings) = body.as_ref().map(|body| checker.bindings(body)).transpose()? else {
                            agenda.derived.extend(instances.into_iter().map(|index| (head.place, index)));
                            return Ok(());
                        };
                        agenda.instances.extend(instances.iter().map(|&index| (head.place, index, bindings.clone())));
                        checker.check_methods(
                            &Vec::from_iter(instances.iter().map(|&index| checker.instances.all[index].head.clone())),
                            &bindings,
                        )
                    })
                }
                _ => {}
            }
        }
        self.infer_contexts(&inferred);
    }

    fn define_all(&mut self, _: &[Declaration], agenda: &mut Agenda) {
        for (id, binding) in &agenda.values {
            match binding.signature {
                Some(_) => self.define(*id, |checker| checker.function_of(binding, &checker.globals[id].clone())),
                None => {
                    _ = self.apart(|checker| {
                        checker.global(*id);
                        checker.settle()
                    })
                }
            }
        }
        agenda.defaults.iter().for_each(|(class, defaults)| self.define_defaults(*class, defaults));
        agenda.derived.iter().for_each(|&(place, index)| self.define_derived(place, index));
        for (place, index, bindings) in &agenda.instances {
            self.define_instance(*place, *index, "method", |checker, method, ty| {
                bindings
                    .iter()
                    .find(|binding| binding.names[0].name == method.name)
                    .map(|binding| checker.function_of(binding, ty))
                    .transpose()
            });
        }
        std::mem::take(&mut agenda.clauses).into_iter().for_each(|(id, body)| self.define(id, body));
        for (id, _) in agenda.values.iter().filter(|_| !self.unit.is_library) {
            self.program[*id].signature = self.globals.get(id).map(|ty| self.lowered(ty));
        }
        self.finish();
        if self.unit.is_library {
            self.publish_standard();
        }
    }
}
