//! The instances that no source declares: those of fields, scales, templates, choices, keys, interfaces and exceptions.

use super::{Checker, Code, Ty, delayed, function};
use crate::diagnostic::Result;
use crate::syntax::Place;
use indenture_daml::lf::{self, Action, Builtin, DataId, Literal, Operation, Shape};

/// A class's methods in order, and what some of its arguments must be.
type Found = Option<(Vec<Code>, Vec<(usize, lf::Type)>)>;

fn operation(operation: Operation) -> Code {
    function(|[operand]| Code::operate(operation, [operand]))
}

fn action<const N: usize>(action: Action) -> Code {
    function(|operands: [Code; N]| Code::update(action, operands.into()))
}

impl Checker {
    pub(super) fn native(&mut self, place: Place, class: usize, arguments: &[Ty]) -> Result<Option<Vec<Code>>> {
        let name = &self.program[self.classes[class].name];
        let data = |index: usize| if let Some(&Ty::Data(data)) = arguments.get(index) { Some(data) } else { None };
        let found = match (name, arguments) {
            _ if !self.classes[class].is_library => None,
            ("GetField" | "SetField", &[Ty::Symbol(field), ref record, ref wanted]) => {
                let Some((code, ty)) = self.field_function(place, record, field, name == "SetField") else { return Ok(None) };
                return self.expect(place, &ty, wanted).map(|()| Some(vec![code]));
            }
            ("NumericScale", &[Ty::Nat(scale)]) => {
                let one = self.program.name(&format!("1.{}", "0".repeat(scale.into())));
                Some((vec![delayed(Code::Literal(Literal::Int(scale.into()))), Code::Literal(Literal::Numeric(one))], Vec::new()))
            }
            _ if !name.starts_with("Has") => None,
            ("HasToInterface" | "HasFromInterface", _) => {
                data(0).zip(data(1)).and_then(|(narrow, wide)| self.of_implementer(name, narrow, wide))
            }
            _ => data(0).and_then(|owner| {
                let choice = data(if name == "HasExerciseByKey" { 2 } else { 1 })
                    .and_then(|argument| self.of_choice(name, owner, argument));
                choice
                    .or_else(|| self.of_contract(name, owner))
                    .or_else(|| self.of_key(name, owner))
                    .or_else(|| self.of_exception(name, owner))
            }),
        };
        let Some((methods, determined)) = found else { return Ok(None) };
        for (index, of_type) in determined {
            let ty = self.lifted(&of_type, &mut Vec::new()).unwrap_or(Ty::UNIT);
            self.expect(place, &ty, &arguments[index])?;
        }
        Ok(Some(methods))
    }

    fn of_contract(&self, class: &str, data: DataId) -> Found {
        let (template, interface, named) =
            (self.program[data].template.as_ref(), self.program[data].interface.as_ref(), lf::Type::named(data));
        (template.is_some() || interface.is_some()).then_some(())?;
        let method = match class {
            "HasSignatory" => template.map_or(operation(Operation::Signatories), |template| template.signatories.clone()),
            "HasObserver" => template.map_or(operation(Operation::Observers), |template| template.observers.clone()),
            "HasEnsure" => template?.precondition.clone(),
            "HasAgreement" => delayed(Code::Literal(Literal::Text(template.and(self.program.known_name(""))?))),
            "HasCreate" => action::<1>(Action::Create(data)),
            "HasFetch" => action::<1>(Action::Fetch(data)),
            "HasArchive" => {
                let archive = self.program[data].choice(self.program.known_name("Archive")?)?;
                let argument = Code::operate(Operation::Record(archive.argument.data()?), []);
                function(|[id]| action::<2>(Action::Exercise(data, archive.name)).apply([id, argument]))
            }
            "HasTemplateTypeRep" => delayed(Code::operate(Operation::TypeRep(named), [])),
            "HasToAnyTemplate" => operation(Operation::ToAny(named)),
            "HasFromAnyTemplate" => operation(Operation::FromAny(named)),
            "HasInterfaceTypeRep" => interface.and(Some(operation(Operation::TemplateOf)))?,
            "HasInterfaceView" => return Some((vec![operation(Operation::View(data))], vec![(1, interface?.view.clone())])),
            "HasFromAnyView" => {
                return Some((
                    vec![delayed(operation(Operation::FromAny(interface?.view.clone())))],
                    vec![(1, interface?.view.clone())],
                ));
            }
            _ => return None,
        };
        Some((vec![method], Vec::new()))
    }

    fn of_choice(&self, class: &str, owner: DataId, argument: DataId) -> Found {
        let choice = self.program[owner].choices.iter().find(|choice| choice.argument.data() == Some(argument))?;
        let (name, result) = (choice.name, choice.result.clone());
        let parties = |of: Operation| Some((vec![function(|operands: [Code; 2]| Code::operate(of, operands))], Vec::new()));
        let method = match class {
            "HasExercise" => action::<2>(Action::Exercise(owner, name)),
            "HasExerciseGuarded" => {
                function(|[guard, id, argument]| Code::update(Action::Exercise(owner, name), vec![id, argument, guard]))
            }
            "HasToAnyChoice" => delayed(operation(Operation::ToAny(choice.argument.clone()))),
            "HasFromAnyChoice" => delayed(operation(Operation::FromAny(choice.argument.clone()))),
            "HasChoiceController" => return parties(Operation::Controllers(owner, name)),
            "HasChoiceObserver" => return parties(Operation::ChoiceObservers(owner, name)),
            "HasExerciseByKey" => {
                let key = self.program[owner].template.as_ref()?.key.as_ref()?.of_type.clone();
                return Some((vec![delayed(action::<2>(Action::ExerciseByKey(owner, name)))], vec![(1, key), (3, result)]));
            }
            _ => return None,
        };
        Some((vec![method], vec![(2, result)]))
    }

    fn of_key(&self, class: &str, data: DataId) -> Found {
        let key = self.program[data].template.as_ref()?.key.as_ref()?;
        let method = match class {
            "HasKey" => key.body.clone(),
            "HasMaintainer" => delayed(key.maintainers.clone()),
            "HasLookupByKey" => action::<1>(Action::LookupByKey(data)),
            "HasToAnyContractKey" => delayed(operation(Operation::ToAny(key.of_type.clone()))),
            "HasFromAnyContractKey" => delayed(operation(Operation::FromAny(key.of_type.clone()))),
            "HasFetchByKey" => match ["contractId", "contract"].map(|name| self.program.known_name(name)) {
                // Daml-LF 1 answers with a struct.
                [Some(id), Some(contract)] if self.program[self.program.package_of(data)].language.0 == 1 => {
                    let (pair, found) = (self.program.standard("DA.Types:Tuple2")?, lf::Name::TEMPORARIES[3]);
                    let parts = [id, contract].map(|name| Code::operate(Operation::Member(name), [Code::Variable(found)]));
                    let fetched = |key: Code| (found, Code::operate(Operation::Perform(Action::FetchByKey(data)), [key]));
                    function(|[key, _]| Code::bind(vec![fetched(key)], Code::operate(Operation::Record(pair), parts)))
                }
                _ => action::<1>(Action::FetchByKey(data)),
            },
            _ => return None,
        };
        Some((vec![method], vec![(1, key.of_type.clone())]))
    }

    /// The `narrow` one is a template that implements the interface, or an interface that is it or requires it.
    fn of_implementer(&self, class: &str, narrow: DataId, wide: DataId) -> Found {
        let (up, down, surely) = match &self.program[narrow].interface {
            Some(interface) if narrow == wide || interface.requires.contains(&wide) => {
                (Code::Builtin(Builtin::Identity), Operation::Narrow(narrow), Operation::UnsafeNarrow(narrow))
            }
            _ => self.program.instance(wide, narrow).and(Some((
                operation(Operation::ToAny(lf::Type::named(narrow))),
                Operation::FromInterface(narrow),
                Operation::UnsafeFromInterface(narrow),
            )))?,
        };
        let methods = if class == "HasToInterface" {
            vec![up]
        } else {
            vec![operation(down), function(|operands: [Code; 2]| Code::operate(surely, operands))]
        };
        Some((methods, Vec::new()))
    }

    fn of_exception(&self, class: &str, data: DataId) -> Found {
        let (message, named) = (
            self.program[data].message.as_ref().filter(|_| matches!(self.program[data].shape, Shape::Record(_)))?,
            lf::Type::named(data),
        );
        let method = match class {
            "HasThrow" => {
                function(|[exception]| Code::operate(Operation::Throw, [Code::operate(Operation::ToAny(named), [exception])]))
            }
            "HasMessage" => message.clone(),
            "HasToAnyException" => operation(Operation::ToAny(named)),
            "HasFromAnyException" => operation(Operation::FromAny(named)),
            _ => return None,
        };
        Some((vec![method], Vec::new()))
    }
}
