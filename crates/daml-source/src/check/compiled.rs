//! What a compiled package offers to source that depends on it: its types, classes, instances and values.

use super::class::Instance;
use super::constructor::{Constructor, Form};
use super::convert::Synonym;
use super::scope::{Entity, TypeEntity};
use super::{Checker, Code, Exports, Ty, Unit, function};
use indenture_daml::lf::{DataId, Head, ModuleId, Name, Operation, Primitive, Shape, Type, ValueId};
use rustc_hash::FxHashMap;
use std::rc::Rc;

type Variables = Vec<(Name, u32)>;

fn unmangled(name: &str) -> String {
    let (mut text, mut rest) = (String::new(), name);
    while let Some((plain, after)) = rest.split_once('$') {
        let coded = after.strip_prefix('u').and_then(|digits| char::from_u32(u32::from_str_radix(digits.get(..4)?, 16).ok()?));
        text.extend(plain.chars().chain([coded.unwrap_or('$')]));
        rest = after.get(if coded.is_some() { 5 } else { 1 }..).unwrap_or_default();
    }
    text + rest
}

fn members(of_type: &Type) -> impl Iterator<Item = (Name, &Type)> {
    let names = if let Head::Struct(names) = &of_type.head { &names[..] } else { &[] };
    names.iter().copied().zip(of_type.arguments.iter())
}

impl Checker {
    fn source_name(&mut self, name: Name) -> Name {
        self.program.name(&unmangled(&self.program[name]))
    }

    /// A class is a synonym for its dictionary, which is `()` if it has no members.
    fn is_class(&self, data: DataId) -> bool {
        matches!(&self.program[data].shape, Shape::Synonym(body) if matches!(body.head, Head::Struct(_) | Head::Primitive(Primitive::Unit)))
    }

    fn is_constraint(&self, of_type: &Type) -> bool {
        of_type.data().map_or_else(
            || members(of_type).next().is_some_and(|(_, first)| self.is_constraint(first)),
            |data| self.is_class(data),
        )
    }

    fn lift_variables(&mut self, names: &[Name], variables: &mut Variables) -> Vec<u32> {
        let own: Vec<u32> = names.iter().map(|&name| self.types.variable(name)).collect();
        variables.extend(names.iter().copied().zip(own.iter().copied()));
        own
    }

    /// `None` for one that source can't have, such as a script of another library than ours.
    pub(super) fn lifted(&mut self, of_type: &Type, variables: &mut Variables) -> Option<Ty> {
        let head = match (&of_type.head, &of_type.arguments[..]) {
            (Head::Forall(names), [body]) => {
                let own = self.lift_variables(names, variables);
                let body = self.lifted(body, variables);
                variables.truncate(variables.len() - own.len());
                return Some(body?.for_all(own, Vec::new(), false));
            }
            (Head::Primitive(Primitive::Arrow), [constraint, body]) if self.is_constraint(constraint) => {
                let constraint = self.lifted(constraint, variables)?;
                return Some(self.lifted(body, variables)?.for_all(Vec::new(), vec![constraint], false));
            }
            (&Head::Data(data), arguments) if self.program[self.program.package_of(data)].is_standard() => {
                match self.program.short(data) {
                    "PromotedText" => {
                        return members(arguments.first()?)
                            .next()
                            .map(|(name, _)| Ty::Symbol(self.program.name(&unmangled(&self.program[name][1..]))));
                    }
                    "IP" => return self.standard_type("EmptyCallStack").ok(),
                    name if self.is_class(data) => self.standard_type(name).ok()?,
                    name if let Some(count) = name.strip_prefix("Tuple") => {
                        self.tuple(Default::default(), count.parse().ok()?).ok()?
                    }
                    _ => Some(Ty::Data(data)).filter(|head| self.constructors.contains_key(head))?,
                }
            }
            (&Head::Data(data), _) if self.is_class(data) => Ty::Class(*self.compiled_classes.get(&data)?),
            (&Head::Data(data), _) => Ty::Data(data),
            (Head::Struct(names), _) => {
                self.tuple(Default::default(), names.len()).ok().filter(|_| self.is_constraint(of_type))?
            }
            (Head::Variable(name), _) => Ty::Variable(variables.iter().rfind(|(known, _)| known == name)?.1),
            (&Head::Primitive(primitive), _) => Ty::Primitive(primitive),
            (&Head::Nat(scale), _) => Ty::Nat(scale),
            (Head::Forall(_), _) => return None,
        };
        Some(
            head.of(of_type
                .arguments
                .iter()
                .map(|argument| indenture_term::recurse(|| self.lifted(argument, variables)))
                .collect::<Option<Vec<_>>>()?),
        )
    }

    /// The whole library must have been checked, since these may use any of its types.
    pub fn offer_compiled(&mut self, modules: &[ModuleId]) -> FxHashMap<ModuleId, Rc<Exports>> {
        let mut offered: FxHashMap<ModuleId, Exports> = modules.iter().map(|&module| (module, Exports::default())).collect();
        let data: Vec<DataId> = self
            .program
            .data_ids()
            .filter(|&id| offered.contains_key(&self.program[id].module) && !self.program.short(id).contains(['.', '$']))
            .collect();
        let values: Vec<ValueId> =
            self.program.value_ids().filter(|&id| offered.contains_key(&self.program[id].module)).collect();
        let mut within = |checker: &mut Self, id: ModuleId, offer: &mut dyn FnMut(&mut Self) -> Option<()>| {
            checker.unit = Unit { id, own: offered.remove(&id).unwrap_or_default(), ..Unit::default() };
            offer(checker);
            offered.insert(id, std::mem::take(&mut checker.unit.own));
        };
        for &id in &data {
            within(self, self.program[id].module, &mut |checker| {
                let class = checker.is_class(id).then(|| checker.name_class(checker.program[id].name))?;
                checker.compiled_classes.insert(id, class).map(drop)
            });
        }
        data.iter().for_each(|&id| within(self, self.program[id].module, &mut |checker| checker.offer_type(id)));
        values.iter().for_each(|&id| within(self, self.program[id].module, &mut |checker| checker.offer_value(id)));
        offered.into_iter().map(|(module, exports)| (module, exports.into())).collect()
    }

    fn offer_type(&mut self, id: DataId) -> Option<()> {
        let (data, head, mut scope) = (self.program[id].clone(), Ty::Data(id), Variables::new());
        let variables = self.lift_variables(&data.parameters, &mut scope);
        let shapes: Vec<_> = match data.shape {
            Shape::Synonym(body) => return self.offer_class(id, variables, &body, &mut scope),
            Shape::Record(fields) => vec![(data.name, Form::Record(id), fields)],
            Shape::Enum(names) => names.into_iter().map(|name| (name, Form::Enum(id), Vec::new())).collect(),
            Shape::Variant(variants) => variants
                .into_iter()
                .map(|(name, argument)| match argument.data() {
                    Some(inner) if self.program.short(inner).contains('.') => {
                        (name, Form::Variant(id, Some(inner)), self.program[inner].fields().to_vec())
                    }
                    _ if argument.primitive() == Some(Primitive::Unit) => (name, Form::Variant(id, None), Vec::new()),
                    _ => (name, Form::Variant(id, None), vec![(Name::IGNORED, argument)]),
                })
                .collect(),
            Shape::Interface | Shape::Undefined => Vec::new(),
        };
        self.unit.own.types.insert(data.name, TypeEntity::Head(head.clone()));
        for (name, of_type) in data.interface.iter().flat_map(|interface| &interface.methods) {
            let (Some(ty), value) = (self.lifted(of_type, &mut scope), self.hidden_value("method")) else { continue };
            self.program[value].body = Some(function(|[this]| Code::operate(Operation::Method(id, *name), [this])));
            self.globals.insert(value, head.clone().to(ty));
            self.unit.own.add(*name, Entity::Value(value));
        }
        let (is_only, mut constructors) = (shapes.len() == 1, Vec::new());
        for (name, form, fields) in shapes {
            let fields =
                fields.iter().map(|(name, of_type)| Some((*name, self.lifted(of_type, &mut scope)?))).collect::<Option<_>>()?;
            let is_record = matches!(form, Form::Record(_) | Form::Variant(_, Some(_)));
            constructors.push(Rc::new(Constructor {
                name,
                head: head.clone(),
                variables: variables.clone(),
                fields,
                is_record,
                is_only,
                form,
            }));
        }
        self.constructors.insert(head.clone(), constructors);
        self.offer_members(&head).map(drop)
    }

    /// The value beside a definition that holds what Daml-LF has no form for.
    fn note(&mut self, name: &str) -> Option<ValueId> {
        let name = self.program.known_name(&format!("$${name}"))?;
        Some(self.program.value_id(self.unit.id, name)).filter(|&id| self.program[id].signature.is_some())
    }

    fn offer_class(&mut self, id: DataId, variables: Vec<u32>, body: &Type, scope: &mut Variables) -> Option<()> {
        let Some(&index) = self.compiled_classes.get(&id) else {
            let body = self.lifted(body, scope)?;
            self.synonyms.push(Synonym::Known(variables, body));
            return self.unit.own.types.insert(self.program[id].name, TypeEntity::Synonym(self.synonyms.len() - 1)).map(drop);
        };
        let parameters = self.program[id].parameters.clone();
        let places = |side: &Type| {
            side.arguments
                .iter()
                .filter_map(|part| parameters.iter().position(|&name| part.head == Head::Variable(name)))
                .collect()
        };
        let noted = self
            .note(&format!("fd{}", self.program.short(id)))
            .and_then(|note| self.program[note].signature.clone())
            .map(|signature| signature.argument(0));
        let class = Rc::make_mut(&mut self.classes[index]);
        class.dependencies = noted
            .iter()
            .flat_map(|all| all.arguments.iter())
            .map(|arrow| [0, 1].map(|side| places(&arrow.argument(side))))
            .collect();
        class.variables = variables;
        for (member, of_type) in members(body) {
            let (Some(ty), text) = (self.lifted(&of_type.argument(1), scope), self.program[member].to_owned()) else { continue };
            match text.strip_prefix("m_") {
                Some(method) => {
                    let (name, default) = (self.program.name(&unmangled(method)), self.note(&format!("dm{method}")));
                    self.add_method(index, name, ty, default);
                    let value = self.program.value_id(self.unit.id, name);
                    self.unit.own.add(name, Entity::Value(value));
                }
                None => Rc::make_mut(&mut self.classes[index]).supers.push((member, ty)),
            }
        }
        Some(())
    }

    fn offer_value(&mut self, value: ValueId) -> Option<()> {
        let name = self.source_name(self.program[value].name);
        let is_instance = self.program[name].strip_prefix("$f").is_some_and(|class| class.starts_with(char::is_uppercase));
        (is_instance || !self.program[name].contains('$') && !self.unit.own.values.contains_key(&name)).then_some(())?;
        let mut head = self.lifted(&self.program[value].signature.clone()?, &mut Vec::new())?;
        if !is_instance {
            self.unit.own.add(name, Entity::Value(value));
            return self.globals.insert(value, head).map(drop);
        }
        let (mut variables, mut context) = (Vec::new(), Vec::new());
        while let Ty::Forall(scheme) = head {
            variables.extend(&scheme.variables);
            context.extend(scheme.context.clone());
            head = scheme.body.clone();
        }
        self.add_instance(Instance { variables, context, head, value });
        Some(())
    }
}
