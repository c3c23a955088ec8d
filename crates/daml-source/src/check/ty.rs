//! Types as inference has them, and their unification.

use indenture_daml::lf::{DataId, Name, Primitive};
use indenture_term::recurse;
use std::rc::Rc;

/// Types that share their parts can double in size with each line of source.
const LARGEST: usize = 50_000;

/// A constraint is a type whose head is a class.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Ty {
    /// Not known yet.
    Hole(u32),
    Variable(u32),
    Primitive(Primitive),
    Data(DataId),
    Class(usize),
    Nat(u8),
    Symbol(Name),
    Apply(Rc<[Ty; 2]>),
    Forall(Rc<Scheme>),
}

/// A value of it takes a dictionary for each constraint.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Scheme {
    pub variables: Vec<u32>,
    pub context: Vec<Ty>,
    pub body: Ty,
    /// Whether the definition can name the variables.
    pub is_explicit: bool,
}

pub type Substitution = Vec<(u32, Ty)>;

impl Ty {
    pub const BOOL: Ty = Ty::Primitive(Primitive::Bool);
    pub const TEXT: Ty = Ty::Primitive(Primitive::Text);
    pub const UNIT: Ty = Ty::Primitive(Primitive::Unit);

    pub fn of(self, arguments: impl IntoIterator<Item = Ty>) -> Ty {
        arguments.into_iter().fold(self, |head, argument| Ty::Apply([head, argument].into()))
    }

    pub fn wrapped(self, primitive: Primitive) -> Ty {
        Ty::Primitive(primitive).of([self])
    }

    pub fn to(self, result: Ty) -> Ty {
        Ty::Primitive(Primitive::Arrow).of([self, result])
    }

    pub fn for_all(self, variables: Vec<u32>, context: Vec<Ty>, is_explicit: bool) -> Ty {
        if variables.is_empty() && context.is_empty() {
            self
        } else {
            Ty::Forall(Scheme { variables, context, body: self, is_explicit }.into())
        }
    }

    /// It doesn't look into holes.
    pub fn substituted(&self, by: &[(u32, Ty)]) -> Ty {
        if by.is_empty() {
            return self.clone();
        }
        match self {
            Ty::Variable(own) => by.iter().find(|(variable, _)| variable == own).map_or(self, |(_, ty)| ty).clone(),
            _ => self.map(|part| part.substituted(by)),
        }
    }

    fn map(&self, change: impl Fn(&Ty) -> Ty) -> Ty {
        match self {
            Ty::Apply(parts) => recurse(|| Ty::Apply(parts.each_ref().map(change).into())),
            Ty::Forall(scheme) => change(&scheme.body).for_all(
                scheme.variables.clone(),
                scheme.context.iter().map(&change).collect(),
                scheme.is_explicit,
            ),
            leaf => leaf.clone(),
        }
    }
}

pub fn paired(variables: &[u32], types: &[Ty]) -> Substitution {
    variables.iter().copied().zip(types.iter().cloned()).collect()
}

/// Whether two types are the same, however their holes are filled.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    No,
    Perhaps,
    Yes,
}

#[derive(Default)]
pub struct Types {
    holes: Vec<Option<Ty>>,
    pub names: Vec<Name>,
    /// How many holes have been filled.
    pub progress: usize,
}

impl Types {
    pub fn hole(&mut self) -> Ty {
        self.holes.push(None);
        Ty::Hole(self.holes.len() as u32 - 1)
    }

    pub fn variable(&mut self, name: Name) -> u32 {
        self.names.push(name);
        self.names.len() as u32 - 1
    }

    pub fn fresh(&mut self, variables: &[u32]) -> Substitution {
        variables.iter().map(|&variable| (variable, self.hole())).collect()
    }

    pub fn known<'t>(&'t self, mut ty: &'t Ty) -> &'t Ty {
        while let Some(filled) = if let Ty::Hole(hole) = ty { self.holes[*hole as usize].as_ref() } else { None } {
            ty = filled;
        }
        ty
    }

    pub fn resolved(&self, ty: &Ty) -> Ty {
        self.known(ty).map(|part| self.resolved(part))
    }

    pub fn head<'t>(&'t self, mut ty: &'t Ty) -> &'t Ty {
        while let Ty::Apply(parts) = self.known(ty) {
            ty = &parts[0];
        }
        self.known(ty)
    }

    pub fn spine<'t>(&'t self, mut ty: &'t Ty) -> (Ty, Vec<Ty>) {
        let mut arguments = Vec::new();
        while let Ty::Apply(parts) = self.known(ty) {
            arguments.push(self.known(&parts[1]).clone());
            ty = &parts[0];
        }
        arguments.reverse();
        (self.known(ty).clone(), arguments)
    }

    /// The type and all that is in it, from left to right.
    pub fn parts<'t>(&'t self, ty: &'t Ty) -> impl Iterator<Item = &'t Ty> {
        let (mut first, mut pending) = (Some(ty), Vec::new());
        std::iter::from_fn(move || {
            let next = self.known(first.take().or_else(|| pending.pop())?);
            match next {
                Ty::Apply(parts) => pending.extend([&parts[1], &parts[0]]),
                Ty::Forall(scheme) => pending.extend([&scheme.body].into_iter().chain(&scheme.context)),
                _ => {}
            }
            Some(next)
        })
    }

    pub fn holes_in<'t>(&'t self, ty: &'t Ty) -> impl Iterator<Item = &'t Ty> {
        self.parts(ty).filter(|part| matches!(part, Ty::Hole(_)))
    }

    pub fn unify(&mut self, a: &Ty, b: &Ty) -> bool {
        match (self.known(a).clone(), self.known(b).clone()) {
            (Ty::Apply(a), Ty::Apply(b)) => {
                Rc::ptr_eq(&a, &b) || recurse(|| self.unify(&a[0], &b[0]) && self.unify(&a[1], &b[1]))
            }
            (Ty::Forall(a), Ty::Forall(b)) if (a.variables.len(), a.context.len()) == (b.variables.len(), b.context.len()) => {
                let renamed: Substitution =
                    b.variables.iter().copied().zip(a.variables.iter().copied().map(Ty::Variable)).collect();
                a.context.iter().zip(&b.context).chain([(&a.body, &b.body)]).all(|(a, b)| self.unify(a, &b.substituted(&renamed)))
            }
            (a, b) if a == b => true,
            (Ty::Hole(hole), other) | (other, Ty::Hole(hole)) => {
                let is_finite = self.parts(&other).enumerate().all(|(count, part)| count < LARGEST && *part != Ty::Hole(hole));
                self.holes[hole as usize] = is_finite.then_some(other);
                self.progress += 1;
                is_finite
            }
            _ => false,
        }
    }

    /// The argument and the result, if it can be a function.
    pub fn function(&mut self, ty: &Ty) -> Option<(Ty, Ty)> {
        if let Ty::Apply(outer) = self.known(ty)
            && let Ty::Apply(inner) = self.known(&outer[0])
            && *self.known(&inner[0]) == Ty::Primitive(Primitive::Arrow)
        {
            return Some((inner[1].clone(), outer[1].clone()));
        }
        let (argument, result) = (self.hole(), self.hole());
        self.unify(ty, &argument.clone().to(result.clone())).then_some((argument, result))
    }

    /// Finds what the pattern's `variables` must be for it to be the type.
    pub fn fit(&self, pattern: &Ty, ty: &Ty, variables: &[u32], found: &mut Substitution) -> Fit {
        match (self.known(pattern), self.known(ty)) {
            (Ty::Variable(variable), ty) if variables.contains(variable) => {
                match found.iter().find(|(known, _)| known == variable) {
                    Some((_, earlier)) => self.fit(earlier, ty, &[], &mut Vec::new()),
                    None => {
                        found.push((*variable, ty.clone()));
                        Fit::Yes
                    }
                }
            }
            (Ty::Apply(pattern), Ty::Apply(ty)) => match recurse(|| self.fit(&pattern[0], &ty[0], variables, found)) {
                Fit::No => Fit::No,
                first => first.min(recurse(|| self.fit(&pattern[1], &ty[1], variables, found))),
            },
            (a, b) if a == b => Fit::Yes,
            (Ty::Hole(_), _) | (_, Ty::Hole(_)) => Fit::Perhaps,
            _ => Fit::No,
        }
    }
}
