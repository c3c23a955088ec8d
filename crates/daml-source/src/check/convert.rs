//! Types from the syntax, into the intermediate form, and as messages show them.

use super::scope::TypeEntity;
use super::ty::paired;
use super::{Checker, Ty};
use crate::diagnostic::{Result, refuse};
use crate::syntax::{Type, TypeKind, Word};
use indenture_daml::lf::{self, Head, Name, Primitive};
use indenture_daml::value::MOST_SCALE;

const LONGEST_TUPLE: usize = 20;
const LARGEST_SYNONYM: usize = 10_000;

#[derive(Clone)]
pub enum Synonym {
    Written(Vec<Name>, Type),
    BeingExpanded,
    Known(Vec<u32>, Ty),
}

/// In the order of their first use.
fn free_variables(of_type: &Type, bound: &mut Vec<Name>, found: &mut Vec<Name>) {
    match &*of_type.kind {
        TypeKind::Variable(name) if !bound.contains(name) && !found.contains(name) => found.push(*name),
        TypeKind::Apply(head, arguments) => {
            [head].into_iter().chain(arguments).for_each(|part| free_variables(part, bound, found))
        }
        TypeKind::Context(context, body) => [context, body].into_iter().for_each(|part| free_variables(part, bound, found)),
        TypeKind::Forall(names, body) => free_variables(body, &mut [&bound[..], names].concat(), found),
        _ => {}
    }
}

impl Checker {
    pub(super) fn unbound_variables(&self, of_type: &Type) -> Vec<Name> {
        let mut found = Vec::new();
        free_variables(of_type, &mut self.frame.type_variables.iter().map(|&(name, _)| name).collect(), &mut found);
        found
    }

    pub(super) fn bind_variables(&mut self, names: &[Name]) -> Vec<u32> {
        let variables: Vec<u32> = names.iter().map(|&name| self.types.variable(name)).collect();
        self.reveal(&variables);
        variables
    }

    /// Lets the source name them.
    pub(super) fn reveal(&mut self, variables: &[u32]) {
        self.frame
            .type_variables
            .extend(variables.iter().map(|&variable| (self.types.names[variable as usize], Ty::Variable(variable))));
    }

    /// It holds for all of its variables that aren't in scope.
    pub(super) fn signature(&mut self, of_type: &Type) -> Result<Ty> {
        self.scoped(|checker| {
            let variables = checker.bind_variables(&checker.unbound_variables(of_type));
            Ok(checker.convert(of_type)?.for_all(variables, Vec::new(), false))
        })
    }

    pub(super) fn convert(&mut self, of_type: &Type) -> Result<Ty> {
        self.applied(of_type, Vec::new())
    }

    fn applied(&mut self, of_type: &Type, arguments: Vec<Ty>) -> Result<Ty> {
        let place = of_type.place;
        let head = match &*of_type.kind {
            &TypeKind::Variable(name) => match self.frame.type_variables.iter().rfind(|(known, _)| *known == name) {
                Some((_, ty)) => ty.clone(),
                None => {
                    return self.about(Word { qualifier: None, name, place }, "cannot find the type variable {} in this scope");
                }
            },
            &TypeKind::Name(word) => match self.type_entity(word)? {
                TypeEntity::Head(head) => head,
                TypeEntity::Synonym(index) => return self.expanded(word, index, arguments),
            },
            TypeKind::Any => self.types.hole(),
            TypeKind::Nat(number) => match u8::try_from(*number) {
                Ok(scale @ 0..=MOST_SCALE) => Ty::Nat(scale),
                _ => return refuse(place, format!("a number in a type is from 0 to {MOST_SCALE}")),
            },
            TypeKind::Symbol(text) => Ty::Symbol(*text),
            TypeKind::Arrow => Ty::Primitive(Primitive::Arrow),
            TypeKind::List => Ty::Primitive(Primitive::List),
            TypeKind::Tuple(count) => self.tuple(place, *count)?,
            TypeKind::Apply(head, own) => {
                let own: Vec<Ty> =
                    own.iter().map(|argument| indenture_term::recurse(|| self.convert(argument))).collect::<Result<_>>()?;
                return self.applied(head, [own, arguments].concat());
            }
            TypeKind::Forall(names, body) => self.scoped(|checker| {
                let variables = checker.bind_variables(names);
                Ok(checker.convert(body)?.for_all(variables, Vec::new(), true))
            })?,
            TypeKind::Context(context, body) => {
                let context = self.context(context)?;
                self.convert(body)?.for_all(Vec::new(), context, false)
            }
        };
        Ok(head.of(arguments))
    }

    pub(super) fn context(&mut self, context: &Type) -> Result<Vec<Ty>> {
        let converted = self.convert(context)?;
        self.constraints(context.place, &converted)
    }

    /// With tuples taken apart.
    pub(super) fn constraints(&self, place: crate::syntax::Place, ty: &Ty) -> Result<Vec<Ty>> {
        match self.types.spine(ty) {
            (Ty::Class(_) | Ty::Variable(_), _) => Ok(vec![ty.clone()]),
            (head, parts) if head == Ty::UNIT || self.is_tuple(&head) => {
                Ok(parts.iter().map(|part| self.constraints(place, part)).collect::<Result<Vec<_>>>()?.concat())
            }
            _ => refuse(place, format!("expected a class, found the type `{}`", self.shown(ty))),
        }
    }

    pub(super) fn synonym(&mut self, word: Word, index: usize) -> Result<(Vec<u32>, Ty)> {
        let (variables, body) = match std::mem::replace(&mut self.synonyms[index], Synonym::BeingExpanded) {
            Synonym::Known(variables, body) => (variables, body),
            Synonym::BeingExpanded => return self.about(word, "the synonym {} has no meaning, or stands for itself"),
            Synonym::Written(names, body) => {
                let outer = std::mem::take(&mut self.frame.type_variables);
                let (variables, body) = (self.bind_variables(&names), indenture_term::recurse(|| self.convert(&body)));
                self.frame.type_variables = outer;
                let body = body?;
                if self.types.parts(&body).nth(LARGEST_SYNONYM).is_some() {
                    return self
                        .about(word, &format!("{{}} stands for a type of over {LARGEST_SYNONYM} parts, which is the limit"));
                }
                (variables, body)
            }
        };
        self.synonyms[index] = Synonym::Known(variables.clone(), body.clone());
        Ok((variables, body))
    }

    fn expanded(&mut self, word: Word, index: usize, arguments: Vec<Ty>) -> Result<Ty> {
        let (variables, body) = self.synonym(word, index)?;
        match arguments.split_at_checked(variables.len()) {
            Some((own, more)) => Ok(body.substituted(&paired(&variables, own)).of(more.to_vec())),
            None => self.about(word, &format!("the synonym {{}} takes {} arguments", variables.len())),
        }
    }

    pub(super) fn tuple(&mut self, place: crate::syntax::Place, count: usize) -> Result<Ty> {
        match (count, self.tuples.get(&count)) {
            (0, _) => Ok(Ty::UNIT),
            (_, Some(known)) => Ok(known.clone()),
            (..=LONGEST_TUPLE, None) => {
                let head = self.declare_tuple(count);
                Ok(self.tuples.entry(count).or_insert(head).clone())
            }
            _ => refuse(place, format!("a tuple has at most {LONGEST_TUPLE} parts")),
        }
    }

    pub(super) fn is_tuple(&self, head: &Ty) -> bool {
        self.tuples.values().any(|tuple| tuple == head)
    }

    /// What evaluation has no use for becomes `()`.
    pub(super) fn lowered(&self, ty: &Ty) -> lf::Type {
        let (head, arguments) = self.types.spine(ty);
        let head = match head {
            Ty::Variable(variable) => Head::Variable(self.types.names[variable as usize]),
            Ty::Primitive(primitive) => Head::Primitive(primitive),
            Ty::Data(data) => Head::Data(data),
            Ty::Nat(scale) => Head::Nat(scale),
            Ty::Forall(scheme) if scheme.context.is_empty() => return self.lowered(&scheme.body),
            Ty::Forall(_) => Head::Primitive(Primitive::Arrow),
            _ => Head::Primitive(Primitive::Unit),
        };
        lf::Type::new(head, arguments.iter().map(|argument| indenture_term::recurse(|| self.lowered(argument))))
    }

    pub(super) fn shown(&self, ty: &Ty) -> String {
        self.written(ty, 0, 12)
    }

    /// `binding` is 1 to the left of an arrow, and 2 for an argument.
    fn written(&self, ty: &Ty, binding: u8, levels: usize) -> String {
        let (head, arguments) = self.types.spine(ty);
        let part = |ty: &Ty, binding: u8| if levels == 0 { "…".into() } else { self.written(ty, binding, levels - 1) };
        let all = |parts: &[Ty], binding: u8| parts.iter().map(|ty| part(ty, binding)).collect::<Vec<_>>();
        let bracketed = |text: String, from: u8| if binding >= from { format!("({text})") } else { text };
        let name = match (&head, &arguments[..]) {
            (Ty::Primitive(Primitive::Arrow), [from, to]) => {
                return bracketed(format!("{} -> {}", part(from, 1), part(to, 0)), 1);
            }
            (Ty::Primitive(Primitive::List), [item]) => return format!("[{}]", part(item, 0)),
            (Ty::Primitive(Primitive::Numeric), [Ty::Nat(10)]) => return "Decimal".into(),
            _ if head == Ty::UNIT || self.is_tuple(&head) => return format!("({})", all(&arguments, 0).join(", ")),
            (Ty::Forall(scheme), _) if scheme.context.is_empty() => return part(&scheme.body, binding),
            (Ty::Forall(scheme), _) => {
                return bracketed(format!("({}) => {}", all(&scheme.context, 0).join(", "), part(&scheme.body, 0)), 1);
            }
            (Ty::Variable(variable), _) => self.program[self.types.names[*variable as usize]].into(),
            (Ty::Primitive(primitive), _) => format!("{primitive:?}"),
            (Ty::Data(data), _) => self.program.short(*data).into(),
            (Ty::Class(class), _) => self.program[self.classes[*class].name].into(),
            (Ty::Nat(scale), _) => scale.to_string(),
            (Ty::Symbol(text), _) => format!("{:?}", &self.program[*text]),
            (Ty::Hole(_) | Ty::Apply(_), _) => "_".into(),
        };
        if arguments.is_empty() { name } else { bracketed(format!("{name} {}", all(&arguments, 2).join(" ")), 2) }
    }
}
