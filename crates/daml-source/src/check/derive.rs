//! Derived instances.

use super::class::{Instance, Method};
use super::constructor::{Constructor, Form, list};
use super::matching::{Alternative, Outcome};
use super::{Checker, Code, Ty, either, truth};
use crate::diagnostic::{Result, refuse, unsupported};
use crate::syntax::Place;
use indenture_daml::lf::{Builtin, Literal, Name, Pattern, Primitive};
use std::rc::Rc;

/// Of the search for the instances' contexts, and of the instances that one needs.
const MOST_ROUNDS: usize = 24;

/// How to change the values of a type variable: where they come out of a type, and where they go into it.
struct Change {
    variable: u32,
    ways: [Option<Code>; 2],
}

impl Checker {
    /// How many arguments the class's last variable takes.
    fn class_arity(&self, class: usize) -> usize {
        let (class, mut most) = (&self.classes[class], 0);
        for part in class.methods.iter().flat_map(|method| self.types.parts(&method.ty)) {
            let (head, arguments) = self.types.spine(part);
            most = most.max(if class.variables.last().is_some_and(|&last| head == Ty::Variable(last)) {
                arguments.len()
            } else {
                0
            });
        }
        most
    }

    /// Its context is still empty.
    pub(super) fn declare_derived(&mut self, place: Place, class: Ty, head: &Ty) -> Result<usize> {
        let Ty::Class(index) = *self.types.head(&class) else { return refuse(place, "expected a class") };
        let mut variables =
            self.constructors_of(head).first().map(|constructor| constructor.variables.clone()).unwrap_or_default();
        if !variables.is_empty() {
            variables.truncate(variables.len().saturating_sub(self.class_arity(index)));
        }
        let (head, value) =
            (class.of([head.clone().of(variables.iter().copied().map(Ty::Variable))]), self.hidden_value("instance"));
        Ok(self.add_instance(Instance { variables, context: Vec::new(), head, value }))
    }

    /// Each gets the constraints on its variables that its fields need, which may be through another of these.
    pub(super) fn infer_contexts(&mut self, derived: &[(Place, usize)]) {
        let mut needs = Vec::new();
        for &(place, index) in derived {
            let instance = self.instances.all[index].clone();
            let (&Ty::Class(class), false) = (self.types.head(&instance.head), instance.variables.is_empty()) else { continue };
            let wanted = self.apart(|checker| {
                checker.classes[class]
                    .clone()
                    .methods
                    .iter()
                    .try_for_each(|method| checker.derived(place, &instance.head, method).map(drop))?;
                Ok(checker.frame.wanted.iter().map(|wanted| wanted.constraint.clone()).collect::<Vec<_>>())
            });
            needs.push((index, wanted.unwrap_or_default()));
        }
        for _ in 0..MOST_ROUNDS {
            let mut has_grown = false;
            for (index, constraints) in &needs {
                let mut context = self.instances.all[*index].context.clone();
                constraints.iter().for_each(|constraint| self.reduce(constraint, MOST_ROUNDS, &mut context));
                has_grown |= context.len() > self.instances.all[*index].context.len();
                Rc::make_mut(&mut self.instances.all[*index]).context = context;
            }
            if !has_grown {
                break;
            }
        }
    }

    fn reduce(&self, constraint: &Ty, levels: usize, context: &mut Vec<Ty>) {
        match self.instance_for(constraint, true) {
            Some((index, by)) if levels > 0 => {
                self.instances.all[index].context.iter().for_each(|part| self.reduce(&part.substituted(&by), levels - 1, context))
            }
            _ if context.contains(constraint) => {}
            _ => context.extend(
                self.types
                    .spine(constraint)
                    .1
                    .iter()
                    .any(|part| matches!(self.types.head(part), Ty::Variable(_)))
                    .then(|| constraint.clone()),
            ),
        }
    }

    pub(super) fn define_derived(&mut self, place: Place, index: usize) {
        let head = self.instances.all[index].head.clone();
        self.define_instance(place, index, "derived", |checker, method, _| checker.derived(place, &head, method));
    }

    /// A function of `count` values that have the same constructor. `result` is given their fields, and the fields' types.
    fn by_constructor(
        &mut self,
        ty: &Ty,
        names: &[Name],
        otherwise: Code,
        mut result: impl FnMut(&mut Self, &Constructor, Vec<Vec<Code>>, Vec<Ty>) -> Result<Code>,
    ) -> Result<Code> {
        let ((head, arguments), mut alternatives) = (self.types.spine(ty), Vec::new());
        for constructor in self.constructors_of(&head) {
            let mut steps = Vec::new();
            let fields = names.iter().map(|&name| self.open(&constructor, &Code::Variable(name), &mut steps)).collect();
            alternatives.push(Alternative {
                steps,
                outcome: Outcome::Result(result(self, &constructor, fields, constructor.field_types(&arguments))?),
            });
        }
        Ok(Code::lambda(names.to_vec(), self.first_of(alternatives, otherwise)))
    }

    /// The method on each pair of fields.
    fn pairwise(&mut self, place: Place, [class, method]: [&str; 2], fields: &[Vec<Code>], types: Vec<Ty>) -> Result<Vec<Code>> {
        let pair = |(index, ty): (usize, Ty)| {
            Ok(self.method(place, class, method, &[ty])?.apply(fields.iter().map(|side| side[index].clone())))
        };
        types.into_iter().enumerate().map(pair).collect()
    }

    fn derived(&mut self, place: Place, constraint: &Ty, method: &Method) -> Result<Option<Code>> {
        let (Ty::Class(class), [.., ty]) = (self.types.head(constraint).clone(), &self.types.spine(constraint).1[..]) else {
            return Ok(None);
        };
        let (name, constructors) =
            (self.program[self.classes[class].name].to_owned(), self.constructors_of(&self.types.head(ty).clone()));
        let (is_enum, names) =
            (constructors.iter().all(|constructor| constructor.fields.is_empty()), [self.fresh_name(), self.fresh_name()]);
        let all = || constructors.iter().map(|constructor| constructor.build(Vec::new()));
        Ok(Some(match (if self.classes[class].is_library { &*name } else { "" }, &*self.program[method.name].to_owned()) {
            ("Eq", "==") if is_enum => Code::Builtin(Builtin::Equal),
            ("Eq", "==") => self.by_constructor(ty, &names, truth(false), |checker, _, fields, types| {
                let tests = checker.pairwise(place, ["Eq", "=="], &fields, types)?.into_iter().rev();
                Ok(tests.reduce(|rest, test| either(test, rest, truth(false))).unwrap_or(truth(true)))
            })?,
            ("Ord", "<") if is_enum => Code::Builtin(Builtin::Less),
            ("Ord", "<=") if is_enum => Code::Builtin(Builtin::LessEq),
            ("Ord", ">") if is_enum => Code::Builtin(Builtin::Greater),
            ("Ord", ">=") if is_enum => Code::Builtin(Builtin::GreaterEq),
            ("Ord", "compare") if is_enum => self.standard_code("compareBuiltin")?,
            ("Ord", "compare") => self.derived_order(place, ty, names)?,
            ("Show", "showsPrec") => {
                let shown = self.by_constructor(ty, &names[..1], Code::UNIT, |checker, constructor, fields, types| {
                    checker.derived_show(place, constructor, &fields[0], types)
                })?;
                Code::lambda([names[1], names[0]], shown.apply(names.map(Code::Variable)))
            }
            ("Enum", "fromEnum") if is_enum => {
                let mut numbers = 0..;
                self.by_constructor(ty, &names[..1], Code::UNIT, |_, _, _, _| {
                    Ok(Code::Literal(Literal::Int(numbers.next().unwrap_or_default())))
                })?
            }
            ("Enum", "toEnum") if is_enum => {
                self.standard_code("derivedToEnum")?.apply([self.text(&self.shown(ty)), list(all())])
            }
            ("Enum", "enumFrom") if is_enum => {
                self.standard_code("derivedEnumFrom")?.apply([self.want(place, constraint.clone()), list(all())])
            }
            ("Enum", "enumFromThen") if is_enum => {
                self.standard_code("derivedEnumFromThen")?.apply([self.want(place, constraint.clone()), list(all())])
            }
            ("Bounded", bound) if is_enum => {
                if bound == "minBound" { all().next() } else { all().next_back() }.unwrap_or(Code::UNIT)
            }
            ("Functor", "fmap") => {
                let Some(&variable) = constructors.first().and_then(|first| first.variables.last()) else {
                    return refuse(place, "a `Functor` needs a type variable");
                };
                let change = Change { variable, ways: [Some(Code::Variable(names[0])), None] };
                let mapped = self.by_constructor(ty, &names[1..], Code::UNIT, |checker, constructor, mut fields, types| {
                    let fields =
                        fields.remove(0).into_iter().zip(types).map(|(field, ty)| checker.mapped(place, field, &ty, &change, 0));
                    Ok(constructor.build(fields.collect::<Result<_>>()?))
                })?;
                Code::lambda([names[0]], mapped)
            }
            ("Eq" | "Ord" | "Show" | "Functor", _) => return Ok(None),
            ("Enum", _) if is_enum => return Ok(None),
            _ => self.through_newtype(place, constraint, method, &constructors)?,
        }))
    }

    fn derived_order(&mut self, place: Place, ty: &Ty, names: [Name; 2]) -> Result<Code> {
        let (by_tag, Ty::Data(ordering)) =
            (self.standard_code("compareBuiltin")?.apply(names.map(Code::Variable)), self.standard_type("Ordering")?)
        else {
            return Ok(Code::UNIT);
        };
        let (equal, order) = (self.program.name("EQ"), self.fresh_name());
        self.by_constructor(ty, &names, by_tag, |checker, _, fields, types| {
            let unless_equal = |rest: Code, first: Code| {
                let arms =
                    vec![(Pattern::Constructor(ordering, equal, Name::IGNORED), rest), (Pattern::Any, Code::Variable(order))];
                Code::bind(vec![(order, first)], Code::Case(Code::Variable(order).into(), arms))
            };
            let orders = checker.pairwise(place, ["Ord", "compare"], &fields, types)?;
            Ok(orders.into_iter().rev().reduce(unless_equal).unwrap_or(Code::Literal(Literal::Enum(ordering, equal))))
        })
    }

    /// A function of the precedence.
    fn derived_show(&mut self, place: Place, constructor: &Constructor, fields: &[Code], types: Vec<Ty>) -> Result<Code> {
        let level = Code::Literal(Literal::Int(if constructor.is_record { 0 } else { 11 }));
        let shown = |(field, ty): (&Code, Ty)| {
            Ok(self.method(place, "Show", "showsPrec", &[ty])?.apply([level.clone(), field.clone(), self.text("")]))
        };
        let shown = list(fields.iter().zip(types).map(shown).collect::<Result<Vec<_>>>()?);
        let labels = list(
            constructor.fields.iter().filter(|_| constructor.is_record).map(|&(name, _)| Code::Literal(Literal::Text(name))),
        );
        Ok(self.standard_code("derivedShow")?.apply([Code::Literal(Literal::Text(constructor.name)), labels, shown]))
    }

    /// A type that only wraps another takes that one's instance.
    fn through_newtype(
        &mut self,
        place: Place,
        constraint: &Ty,
        method: &Method,
        constructors: &[Rc<Constructor>],
    ) -> Result<Code> {
        let (class, mut arguments) = self.types.spine(constraint);
        let ([only], Some(ty), &Ty::Class(index)) = (constructors, arguments.pop(), &class) else {
            return refuse(place, "this class can't be derived");
        };
        let own = self.types.spine(&ty).1;
        let ([inner], Form::Record(_)) = (&only.field_types(&own)[..], only.form) else {
            return refuse(place, "this class can only be derived for a `newtype`");
        };
        let inner = (own.len()..only.variables.len())
            .fold(inner.clone(), |ty, _| if let Ty::Apply(parts) = &ty { parts[0].clone() } else { ty });
        let wrapped = Code::Value(method.value).apply([self.want(place, class.of(arguments).of([inner]))]);
        let (name, variable) = (self.fresh_name(), self.classes[index].variables.last().copied().unwrap_or_default());
        let unwrap = self.open(only, &Code::Variable(name), &mut Vec::new()).remove(0);
        let ways = [only.build(vec![Code::Variable(name)]), unwrap].map(|body| Some(Code::lambda([name], body)));
        self.mapped(place, wrapped, &method.ty, &Change { variable, ways }, 0)
    }

    /// `way` is 1 within a function's argument.
    fn mapped(&mut self, place: Place, value: Code, ty: &Ty, change: &Change, way: usize) -> Result<Code> {
        let mentions = |checker: &Self, ty: &Ty| checker.types.parts(ty).any(|part| *part == Ty::Variable(change.variable));
        let ((head, arguments), name) = (self.types.spine(ty), self.fresh_name());
        Ok(match (&head, &arguments[..], ty) {
            _ if !mentions(self, ty) => value,
            (Ty::Variable(own), ..)
                if *own == change.variable
                    && let Some(function) = &change.ways[way] =>
            {
                function.clone().apply([value])
            }
            (Ty::Forall(scheme), ..) => {
                let names: Vec<Name> = scheme.context.iter().map(|_| self.fresh_name()).collect();
                Code::lambda(
                    names.clone(),
                    self.mapped(place, value.apply(names.into_iter().map(Code::Variable)), &scheme.body, change, way)?,
                )
            }
            (Ty::Primitive(Primitive::Arrow), [from, to], _) => {
                let result = value.apply([self.mapped(place, Code::Variable(name), from, change, 1 - way)?]);
                Code::lambda([name], self.mapped(place, result, to, change, way)?)
            }
            _ if self.is_tuple(&head) => {
                let tuple = self.tuple_constructor(place, arguments.len())?;
                let parts = self.open(&tuple, &Code::Variable(name), &mut Vec::new()).into_iter().zip(&arguments);
                Code::bind(
                    vec![(name, value)],
                    tuple.build(parts.map(|(part, ty)| self.mapped(place, part, ty, change, way)).collect::<Result<_>>()?),
                )
            }
            (_, _, Ty::Apply(parts)) if !mentions(self, &parts[0]) => {
                let each = Code::lambda([name], self.mapped(place, Code::Variable(name), &parts[1], change, way)?);
                self.method(place, "Functor", "fmap", &parts[..1])?.apply([each, value])
            }
            _ => return unsupported(place, &format!("deriving this class through `{}`", self.shown(ty))),
        })
    }
}
