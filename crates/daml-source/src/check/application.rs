//! Checks names and calls. Each constraint of the function becomes an argument that stands for a dictionary.

use super::operators::call;
use super::scope::Entity;
use super::{Checker, Code, Ty, function};
use crate::diagnostic::{Result, refuse, refuse_with};
use crate::syntax::{Constant, Expr, ExprKind, Place, Statement};
use indenture_daml::lf::{Action, Builtin, Name};

enum Argument<'e> {
    Dictionary(Code),
    Unchecked(&'e Expr, Ty),
}

impl Checker {
    /// With `$` and brackets out of the way.
    pub(super) fn callee(&self, expr: &Expr) -> Result<(Expr, Vec<Expr>)> {
        let (mut head, mut arguments) = (expr.clone(), Vec::new());
        loop {
            head = match &*head.kind {
                ExprKind::Chain(links) => self.grouped(head.place, links)?,
                ExprKind::Apply(inner, own) => {
                    arguments.splice(..0, own.iter().cloned());
                    inner.clone()
                }
                _ if arguments.len() >= 2 && self.library_name(&head) == Some("$") => arguments.remove(0),
                _ => return Ok((head, arguments)),
            };
        }
    }

    pub(super) fn library_name(&self, expr: &Expr) -> Option<&str> {
        let ExprKind::Name(word) = *expr.kind else { return None };
        let name = Some(&self.program[word.name])
            .filter(|name| matches!(*name, "$" | "&&" | "||" | ">>" | "when" | "unless" | "pure" | "return"))?;
        (self.local_index(word).is_none() && self.value(word).ok()? == self.standard_value(name).ok()?).then_some(name)
    }

    /// Daml is strict, but for the second operand of these.
    fn short_circuit(&self, place: Place, head: &Expr, arguments: &[Expr]) -> Option<Expr> {
        let ([first, second], constant) =
            (<&[Expr; 2]>::try_from(arguments).ok()?.clone(), |name| place.holding(ExprKind::Standard(name)));
        let nothing = || call(place, "pure", vec![constant("()")]);
        Some(place.holding(match self.library_name(head).filter(|_| !matches!(*first.kind, ExprKind::TypeArgument(_)))? {
            "&&" => ExprKind::If(first, second, constant("False")),
            "||" => ExprKind::If(first, constant("True"), second),
            "when" => ExprKind::If(first, second, nothing()),
            "unless" => ExprKind::If(first, nothing(), second),
            ">>" => ExprKind::Do(vec![Statement::Plain(first), Statement::Plain(second)]),
            _ => return None,
        }))
    }

    /// In the library, `builtin "NAME"` and `unchecked value` have any type.
    fn intrinsic(&mut self, head: &Expr, arguments: &[Expr]) -> Result<Option<Code>> {
        let (ExprKind::Name(word), [argument], true) = (&*head.kind, arguments, self.unit.is_library) else { return Ok(None) };
        Ok(Some(match (&self.program[word.name], &*argument.kind) {
            ("unchecked", _) => self.infer(argument)?.0,
            ("builtin", &ExprKind::Constant(Constant::Text(name))) => match &self.program[name] {
                "GET_TIME" => Code::update(Action::GetTime, Vec::new()),
                "LEDGER_TIME_LT" => function(|[limit]| Code::update(Action::IsTimeBelow, vec![limit])),
                "TRY" => function(|[body, handler]| Code::update(Action::Try, vec![body, handler])),

                "ERROR" => function(|[message]| self.throw("GeneralError", message)),

                name => match Builtin::ALL.iter().find(|builtin| builtin.name() == name) {
                    Some(&builtin) => Code::Builtin(builtin),
                    None => return refuse(argument.place, "there is no such builtin"),
                },
            },
            _ => return Ok(None),
        }))
    }

    /// Its type may still hold for all types.
    fn head(&mut self, head: &Expr) -> Result<(Code, Ty)> {
        let (entity, name) = match *head.kind {
            ExprKind::Name(word) if let Some(index) = self.local_index(word) => return self.local(word, index),
            ExprKind::Name(word) if &self.program[word.name] == "::" => (self.standard_value("::")?, word.name),
            ExprKind::Name(word) => (self.value(word)?, word.name),
            ExprKind::Standard(name) => (self.standard_value(name)?, Name::IGNORED),
            ExprKind::Field(ref record, field) => return self.infer(record).and_then(|(code, ty)| self.field(code, &ty, field)),
            _ => return self.infer(head),
        };
        Ok(match entity {
            Entity::Value(id) => self.global(id),
            Entity::Constructor(constructor) => {
                let parameters: Vec<Name> = constructor.fields.iter().map(|_| self.fresh_name()).collect();
                (
                    Code::lambda(parameters.clone(), constructor.build(parameters.into_iter().map(Code::Variable).collect())),
                    constructor.scheme(),
                )
            }
            Entity::Field(owner) => self.selector(head.place, name, owner)?,
        })
    }

    pub(super) fn application(&mut self, expr: &Expr, expected: &Ty) -> Result<Code> {
        let ((head, written), place) = (self.callee(expr)?, expr.place);
        if written.is_empty() && !matches!(*head.kind, ExprKind::Name(_) | ExprKind::Standard(_) | ExprKind::Field(..)) {
            return self.check(&head, expected);
        }
        if let Some(lazy) = self.short_circuit(place, &head, &written) {
            return self.check(&lazy, expected);
        }
        if let Some(code) = self.intrinsic(&head, &written)? {
            return Ok(code);
        }
        let (callee, whole) = self.head(&head)?;
        let (mut ty, mut rest, mut arguments) = (whole.clone(), &written[..], Vec::new());
        loop {
            if let Ty::Forall(scheme) = self.types.known(&ty).clone() {
                let mut by = self.types.fresh(&scheme.variables);
                for (_, ty) in &mut by {
                    let Some(ExprKind::TypeArgument(given)) = rest.first().map(|first| &*first.kind) else { break };
                    (*ty, rest) = (self.convert(given)?, &rest[1..]);
                }
                arguments.extend(
                    scheme
                        .context
                        .iter()
                        .map(|constraint| Argument::Dictionary(self.want(head.place, constraint.substituted(&by)))),
                );
                ty = scheme.body.substituted(&by);
                continue;
            }
            let Some(next) = rest.split_off_first() else { break };
            let Some((argument, result)) = self.types.function(&ty).filter(|_| !matches!(*next.kind, ExprKind::TypeArgument(_)))
            else {
                return refuse_with(
                    next.place,
                    "too many arguments",
                    format!("what takes this has the type `{}`", self.shown(&whole)),
                );
            };
            arguments.push(Argument::Unchecked(next, argument));
            ty = result;
        }
        self.expect(place, &ty, expected)?;
        let checked = arguments.into_iter().map(|argument| match argument {
            Argument::Dictionary(code) => Ok(code),
            Argument::Unchecked(expr, ty) => self.check(expr, &ty),
        });
        let code = callee.apply(checked.collect::<Result<Vec<_>>>()?);
        Ok(if written.is_empty() { code } else { self.at(place, code) })
    }
}
