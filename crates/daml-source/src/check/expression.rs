//! Checks an expression against the type that is expected of it, and gives its code.

use super::constructor::list;
use super::matching::within;
use super::operators::call;
use super::{Checker, Code, Ty, either};
use crate::diagnostic::{Result, refuse};
use crate::syntax::{Clause, Constant, Expr, ExprKind, Pattern, PatternKind, Place, Statement, Word};
use indenture_daml::lf::{Literal, Name, Primitive};

fn lambda(place: Place, patterns: Vec<Pattern>, result: Expr) -> Expr {
    place.holding(ExprKind::Lambda(vec![Clause::new(patterns, result)]))
}

impl Checker {
    pub(super) fn infer(&mut self, expr: &Expr) -> Result<(Code, Ty)> {
        let ty = self.types.hole();
        Ok((self.check(expr, &ty)?, ty))
    }

    pub(super) fn check(&mut self, expr: &Expr, expected: &Ty) -> Result<Code> {
        indenture_term::recurse(|| self.under_scheme(expected, &mut |checker, ty| checker.form(expr, ty)))
    }

    /// The scheme's variables stand for themselves, and its constraints become parameters.
    pub(super) fn under_scheme(&mut self, ty: &Ty, inner: &mut dyn FnMut(&mut Self, &Ty) -> Result<Code>) -> Result<Code> {
        let Ty::Forall(scheme) = self.types.known(ty).clone() else { return inner(self, ty) };
        self.scoped(|checker| {
            checker.reveal(if scheme.is_explicit { &scheme.variables } else { &[] });
            checker.assuming(&scheme.context, |checker| checker.under_scheme(&scheme.body, inner))
        })
    }

    /// A variable for code that the checker writes, as a pattern and as an expression.
    fn spare(&mut self, place: Place) -> (Pattern, Expr) {
        let word = Word { qualifier: None, name: self.fresh_name(), place };
        (place.holding(PatternKind::Variable(word, None)), place.holding(ExprKind::Name(word)))
    }

    fn form(&mut self, expr: &Expr, expected: &Ty) -> Result<Code> {
        let place = expr.place;
        match &*expr.kind {
            ExprKind::Name(_) | ExprKind::Standard(_) | ExprKind::Apply(..) | ExprKind::Chain(_) | ExprKind::Field(..) => {
                self.application(expr, expected)
            }
            ExprKind::Constant(constant) => self.constant(place, constant, expected),
            ExprKind::TypeArgument(_) => refuse(place, "a type can only be given to a function that holds for all types"),
            ExprKind::Lambda(clauses) => self.lambda(place, "lambda", clauses, expected),
            ExprKind::Let(locals, body) => {
                self.scoped(|checker| Ok(within(checker.local_sequence(locals)?, checker.check(body, expected)?)))
            }
            ExprKind::If(condition, then, otherwise) => {
                Ok(either(self.check(condition, &Ty::BOOL)?, self.check(then, expected)?, self.check(otherwise, expected)?))
            }
            ExprKind::Guards(body) => {
                self.clauses(place, "guards", &[Clause { patterns: Vec::new(), body: body.clone() }], &[], expected)
            }
            ExprKind::Case(subject, clauses) => {
                let ((subject, ty), name) = (self.infer(subject)?, self.fresh_name());
                Ok(Code::bind(vec![(name, subject)], self.clauses(place, "case", clauses, &[(name, ty)], expected)?))
            }
            ExprKind::Do(statements) => self.scoped(|checker| checker.statements(place, statements, expected)),
            ExprKind::Tuple(parts) if parts.iter().all(Option::is_some) => {
                let constructor = self.tuple_constructor(place, parts.len())?;
                let types: Vec<Ty> = parts.iter().map(|_| self.types.hole()).collect();
                self.expect(place, &constructor.head.clone().of(types.clone()), expected)?;
                Ok(constructor
                    .build(parts.iter().flatten().zip(&types).map(|(part, ty)| self.check(part, ty)).collect::<Result<_>>()?))
            }
            ExprKind::List(items) => {
                let ty = self.types.hole();
                self.expect(place, &ty.clone().wrapped(Primitive::List), expected)?;
                Ok(list(items.iter().map(|item| self.check(item, &ty)).collect::<Result<Vec<_>>>()?))
            }
            ExprKind::With(subject, fields) => self.with(place, subject, fields, expected),
            ExprKind::Typed(inner, of_type) => {
                let (ty, word) = (self.signature(of_type)?, Word { qualifier: None, name: Name::TOKEN, place });
                let code = self.check(inner, &ty)?;
                // As a variable, it gets its dictionaries.
                self.scoped(|checker| {
                    let reach = checker.frame.reach;
                    checker.bind_local(word.name, ty, code);
                    checker.application(&place.holding(ExprKind::Name(word)), expected).inspect(|_| checker.frame.reach = reach)
                })
            }
            _ => {
                let plain = self.desugared(expr);
                self.check(&plain, expected)
            }
        }
    }

    fn constant(&mut self, place: Place, constant: &Constant, expected: &Ty) -> Result<Code> {
        let (literal, primitive) = match constant {
            Constant::Decimal(digits) => return self.decimal(place, digits, expected),
            Constant::Text(text) => (Literal::Text(*text), Primitive::Text),
            Constant::Int(number) => (
                Literal::Int((*number).try_into().or_else(|_| refuse(place, "this number doesn't fit an `Int`"))?),
                Primitive::Int,
            ),
        };
        self.expect(place, &Ty::Primitive(primitive), expected).map(|()| Code::Literal(literal))
    }

    /// The forms that only stand for others.
    fn desugared(&mut self, expr: &Expr) -> Expr {
        let (place, (parameter, variable)) = (expr.place, self.spare(expr.place));
        let otherwise = |result: Expr| Clause::new(vec![place.holding(PatternKind::Any)], result);
        let nothing = place.holding(ExprKind::List(Vec::new()));
        match &*expr.kind {
            ExprKind::Section(operator, right) => {
                lambda(place, vec![parameter], place.holding(ExprKind::Apply(operator.clone(), vec![variable, right.clone()])))
            }
            ExprKind::Selector(path) => lambda(
                place,
                vec![parameter],
                path.iter().fold(variable, |record, &field| place.holding(ExprKind::Field(record, field))),
            ),
            ExprKind::Range(first, second, last) => {
                let name = ["enumFrom", "enumFromTo", "enumFromThen", "enumFromThenTo"]
                    [2 * usize::from(second.is_some()) + usize::from(last.is_some())];
                call(place, name, [first].into_iter().chain(second).chain(last).cloned().collect())
            }
            ExprKind::Tuple(parts) => {
                let filled: Vec<_> = parts
                    .iter()
                    .map(|part| {
                        part.clone().map_or_else(
                            || {
                                let (gap, variable) = self.spare(place);
                                (Some(gap), variable)
                            },
                            |given| (None, given),
                        )
                    })
                    .collect();
                let (gaps, parts): (Vec<_>, Vec<_>) = filled.into_iter().map(|(gap, part)| (gap, Some(part))).unzip();
                lambda(place, gaps.into_iter().flatten().collect(), place.holding(ExprKind::Tuple(parts)))
            }
            ExprKind::Comprehension(item, statements) => {
                statements.iter().rfold(place.holding(ExprKind::List(vec![item.clone()])), |rest, statement| match statement {
                    Statement::Plain(condition) => place.holding(ExprKind::If(condition.clone(), rest, nothing.clone())),
                    Statement::Let(locals) => place.holding(ExprKind::Let(locals.clone(), rest)),
                    Statement::Bind(pattern, items) => {
                        let each = ExprKind::Lambda(vec![Clause::new(vec![pattern.clone()], rest), otherwise(nothing.clone())]);
                        call(place, "concatFor", vec![items.clone(), place.holding(each)])
                    }
                })
            }
            ExprKind::Try(body, handlers) => {
                let handler = |clause: &Clause| {
                    let (mut body, view) = (clause.body.clone(), place.holding(ExprKind::Standard("asException")));
                    body.branches.iter_mut().for_each(|(_, result)| *result = call(result.place, "Some", vec![result.clone()]));
                    let caught = |pattern: &Pattern| {
                        pattern
                            .place
                            .holding(PatternKind::View(view.clone(), place.holding(PatternKind::List(vec![pattern.clone()]))))
                    };
                    Clause { patterns: clause.patterns.iter().map(caught).collect(), body }
                };
                let handlers = handlers.iter().map(handler).chain([otherwise(place.holding(ExprKind::Standard("None")))]);
                call(
                    place,
                    "_tryCatch",
                    vec![lambda(place, vec![parameter], body.clone()), place.holding(ExprKind::Lambda(handlers.collect()))],
                )
            }
            _ => expr.clone(),
        }
    }
}
