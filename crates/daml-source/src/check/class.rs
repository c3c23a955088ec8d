//! Classes and instances. A dictionary is laid out as the official compiler has it, so that compiled code can take ours.

use super::binding::Binding;
use super::scope::{Entity, TypeEntity};
use super::ty::paired;
use super::{Checker, Code, Ty, delayed, function};
use crate::diagnostic::{Result, refuse};
use crate::syntax::{self, Declaration, Place, Type};
use indenture_daml::lf::{Name, Operation, ValueId};
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

#[derive(Clone, Default)]
pub struct Class {
    pub name: Name,
    pub variables: Vec<u32>,
    /// Each with its member of the dictionary.
    pub supers: Vec<(Name, Ty)>,
    /// Which arguments determine which.
    pub dependencies: Vec<[Vec<usize>; 2]>,
    pub methods: Vec<Method>,
    pub is_library: bool,
}

#[derive(Clone)]
pub struct Method {
    pub name: Name,
    pub member: Name,
    pub value: ValueId,
    /// In terms of the class's variables.
    pub ty: Ty,
    /// A function of the dictionary.
    pub default: Option<ValueId>,
}

#[derive(Clone)]
pub struct Instance {
    pub variables: Vec<u32>,
    pub context: Vec<Ty>,
    pub head: Ty,
    /// A function of the context's dictionaries.
    pub value: ValueId,
}

#[derive(Default)]
pub struct Instances {
    pub all: Vec<Rc<Instance>>,
    /// By their class, and the head of their first argument unless it is a variable.
    by_head: FxHashMap<(usize, Option<Ty>), Vec<usize>>,
    by_class: FxHashMap<usize, Vec<usize>>,
    /// The dictionaries that the checker has made itself.
    pub native: FxHashMap<Ty, ValueId>,
    /// Each method's member of the dictionary.
    pub members: FxHashMap<ValueId, Name>,
    /// By an instance and a member: the method itself, as a function of the context's dictionaries.
    pub methods: FxHashMap<(ValueId, Name), ValueId>,
}

/// Its members wait for `()`, since they may need the dictionary itself.
pub fn dictionary(members: impl IntoIterator<Item = (Name, Code)>) -> Code {
    let (names, members): (Vec<Name>, Vec<Code>) = members.into_iter().map(|(name, code)| (name, delayed(code))).unzip();
    Code::operate(Operation::Struct(names), members)
}

pub fn selected(member: Name, dictionary: Code) -> Code {
    Code::operate(Operation::Member(member), [dictionary]).apply([Code::UNIT])
}

/// As Daml-LF writes a name.
pub fn mangled(name: &str) -> String {
    let letter = |letter: char| match letter {
        '$' => "$$".into(),
        'a'..='z' | 'A'..='Z' | '0'..='9' | '_' => letter.to_string(),
        _ => format!("$u{:04x}", u32::from(letter)),
    };
    name.chars().map(letter).collect()
}

impl Checker {
    pub(super) fn name_class(&mut self, name: Name) -> usize {
        self.classes.push(Class { name, is_library: self.unit.is_library, ..Class::default() }.into());
        self.unit.own.types.entry(name).or_insert(TypeEntity::Head(Ty::Class(self.classes.len() - 1)));
        self.classes.len() - 1
    }

    pub(super) fn add_method(&mut self, class: usize, name: Name, ty: Ty, default: Option<ValueId>) {
        let (member, value) =
            (self.program.name(&format!("m_{}", mangled(&self.program[name]))), self.program.value_id(self.unit.id, name));
        let variables = self.classes[class].variables.clone();
        let own = Ty::Class(class).of(variables.iter().copied().map(Ty::Variable));
        self.globals.insert(value, ty.clone().for_all(variables, vec![own], true));
        self.program[value].body = Some(function(|[dictionary]| selected(member, dictionary)));
        self.instances.members.insert(value, member);
        self.members.entry(Ty::Class(class)).or_default().push(name);
        Rc::make_mut(&mut self.classes[class]).methods.push(Method { name, member, value, ty, default });
    }

    /// Returns the default methods.
    pub(super) fn declare_class(&mut self, index: usize, class: &syntax::Class) -> Result<Vec<Binding>> {
        let variables = self.bind_variables(&class.parameters);
        let supers = class.context.as_ref().map_or(Ok(Vec::new()), |context| self.context(context))?;
        if supers.iter().any(|wider| self.rests_on(wider, index)) {
            return self.about(class.name, "{} is its own superclass");
        }
        let places =
            |names: &Vec<Name>| names.iter().filter_map(|name| class.parameters.iter().position(|known| known == name)).collect();
        let dependencies = class.dependencies.iter().map(|sides| sides.each_ref().map(places)).collect();
        let supers =
            supers.into_iter().zip(1..).map(|(wider, number)| (self.program.name(&format!("s_{number}")), wider)).collect();
        self.classes[index] = Class { variables, supers, dependencies, ..Class::clone(&self.classes[index]) }.into();
        let definitions: Vec<Declaration> =
            class.body.iter().filter(|part| !matches!(part, Declaration::Signature(..))).cloned().collect();
        let defaults = self.bindings(&definitions)?;
        for declaration in &class.body {
            let Declaration::Signature(words, of_type) = declaration else { continue };
            for &word in words {
                let default = defaults
                    .iter()
                    .any(|binding| binding.names.iter().any(|own| own.name == word.name))
                    .then(|| self.hidden_value("default"));
                let (ty, value) = (self.signature(of_type)?, self.program.value_id(self.unit.id, word.name));
                self.declare(word, Entity::Value(value))?;
                self.add_method(index, word.name, ty, default);
            }
        }
        self.check_methods(&[Ty::Class(index)], &defaults).map(|()| defaults)
    }

    fn rests_on(&self, constraint: &Ty, class: usize) -> bool {
        let (mut pending, mut seen) = (vec![constraint], FxHashSet::default());
        while let Some(next) = pending.pop() {
            if let Ty::Class(index) = *self.types.head(next)
                && seen.insert(index)
            {
                pending.extend(self.classes[index].supers.iter().map(|(_, wider)| wider));
            }
        }
        seen.contains(&class)
    }

    pub(super) fn check_methods(&self, constraints: &[Ty], bindings: &[Binding]) -> Result<()> {
        let known = |name: Name| {
            constraints
                .iter()
                .any(|constraint| self.members.get(self.types.head(constraint)).is_some_and(|names| names.contains(&name)))
        };
        match bindings.iter().find(|binding| binding.pattern.is_some() || !known(binding.names[0].name)) {
            Some(stray) => refuse(stray.place, "this is no method of the class"),
            None => Ok(()),
        }
    }

    pub(super) fn define_defaults(&mut self, index: usize, defaults: &[Binding]) {
        for method in &self.classes[index].clone().methods {
            if let Some((id, binding)) = method.default.zip(defaults.iter().find(|binding| binding.names[0].name == method.name))
            {
                self.define(id, |checker| checker.function_of(binding, &checker.globals[&method.value].clone()));
            }
        }
    }

    pub(super) fn add_instance(&mut self, instance: Instance) -> usize {
        let index = self.instances.all.len();
        if let (Ty::Class(class), arguments) = self.types.spine(&instance.head) {
            let head =
                arguments.first().map(|first| self.types.head(first).clone()).filter(|head| !matches!(head, Ty::Variable(_)));
            self.instances.by_head.entry((class, head)).or_default().push(index);
            self.instances.by_class.entry(class).or_default().push(index);
        }
        self.instances.all.push(instance.into());
        index
    }

    /// Those that might fit.
    pub(super) fn candidates(&self, class: usize, arguments: &[Ty]) -> Vec<usize> {
        let with_head = |head: Option<&Ty>| self.instances.by_head.get(&(class, head.cloned())).into_iter().flatten().copied();
        match arguments.first().map(|first| self.types.head(first)) {
            // Two are enough to show that it is too early to choose.
            Some(Ty::Hole(_)) if arguments.len() == 1 => {
                with_head(None).chain(self.instances.by_class.get(&class).into_iter().flatten().copied().take(2)).collect()
            }
            Some(Ty::Hole(_)) | None => self.instances.by_class.get(&class).cloned().unwrap_or_default(),
            head => with_head(None).chain(with_head(head)).collect(),
        }
    }

    /// There are several if its class is a synonym for several.
    pub(super) fn declare_instances(&mut self, of_type: &Type) -> Result<Vec<usize>> {
        let (mut ty, mut variables, mut context) = (self.signature(of_type)?, Vec::new(), Vec::new());
        while let Ty::Forall(scheme) = ty {
            variables.extend(&scheme.variables);
            context.extend(scheme.context.clone());
            ty = scheme.body.clone();
        }
        let instance = |head: Ty| match self.types.spine(&head) {
            (Ty::Class(class), arguments) if arguments.len() == self.classes[class].variables.len() => Ok(head),
            _ => refuse(of_type.place, "expected a class with all its arguments"),
        };
        let heads = self.constraints(of_type.place, &ty)?.into_iter().map(instance).collect::<Result<Vec<_>>>()?;
        let declared = |head: Ty| {
            let value = self.hidden_value("instance");
            self.add_instance(Instance { variables: variables.clone(), context: context.clone(), head, value })
        };
        Ok(heads.into_iter().map(declared).collect())
    }

    /// `given` has the code of a method, if the instance doesn't leave it to the default. `kind` names the methods.
    pub(super) fn define_instance(
        &mut self,
        place: Place,
        index: usize,
        kind: &str,
        mut given: impl FnMut(&mut Self, &Method, &Ty) -> Result<Option<Code>>,
    ) {
        let instance = self.instances.all[index].clone();
        let (Ty::Class(class), arguments) = self.types.spine(&instance.head) else { return };
        let (class, mut members) = (self.classes[class].clone(), Vec::new());
        let by = paired(&class.variables, &arguments);
        let mut member = |checker: &mut Self, name: Name, body: &mut dyn FnMut(&mut Self) -> Result<Code>| {
            let id = checker.hidden_value(kind);
            checker.instances.methods.insert((instance.value, name), id);
            members.push((name, id));
            checker.define(id, |checker| {
                checker.reveal(&instance.variables);
                checker.assuming(&instance.context, body)
            });
        };
        for (name, wider) in &class.supers {
            member(self, *name, &mut |checker| Ok(checker.want(place, wider.substituted(&by))));
        }
        for method in &class.methods {
            member(self, method.member, &mut |checker| match (
                given(checker, method, &method.ty.substituted(&by))?,
                method.default,
            ) {
                (Some(code), _) => Ok(code),
                (None, Some(default)) => Ok(Code::Value(default).apply([checker.want(place, instance.head.clone())])),
                (None, None) => refuse(place, format!("this instance lacks the method `{}`", &checker.program[method.name])),
            });
        }
        let names: Vec<Name> = instance.context.iter().map(|_| self.fresh_name()).collect();
        let members =
            members.into_iter().map(|(name, id)| (name, Code::Value(id).apply(names.iter().copied().map(Code::Variable))));
        self.program[instance.value].body = Some(Code::lambda(names.clone(), dictionary(members)));
    }
}
