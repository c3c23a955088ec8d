//! Expressions into values, with the checks of their types.

use super::decimal::{aligned, as_decimal, with_places};
use super::place::{Place, Time};
use super::{Judge, Subject};
use crate::error::Result;
use crate::{Binary, Expr, Form, SpecError, Unary, Value, Vocabulary, When};
use indenture_term::{Number, Term, recurse};

impl<V: Vocabulary> Judge<'_, V> {
    pub(super) fn truth(&mut self, expr: &Expr, place: Place) -> Result<Term> {
        match self.plain(expr, place)? {
            Value::Truth(truth) => Ok(truth),
            other => Err(mismatch(expr, "a truth", &other)),
        }
    }

    pub(super) fn number(&mut self, expr: &Expr, place: Place) -> Result<Number> {
        let value = self.value(expr, place)?;
        self.demand_number(expr, value, place)
    }

    pub(super) fn demand_number(&mut self, expr: &Expr, value: Value<V::Thing>, place: Place) -> Result<Number> {
        match self.demand_plain(expr, value, place)? {
            Value::Number(number) => Ok(number),
            other => Err(mismatch(expr, "a number", &other)),
        }
    }

    pub(super) fn thing(&mut self, expr: &Expr, place: Place, wanted: &str) -> Result<V::Thing> {
        match self.value(expr, place.within_state())? {
            Value::Thing(thing) => Ok(thing),
            other => Err(mismatch(expr, wanted, &other)),
        }
    }

    fn plain(&mut self, expr: &Expr, place: Place) -> Result<Value<V::Thing>> {
        let value = self.value(expr, place)?;
        self.demand_plain(expr, value, place)
    }

    /// An operator is about to use the value, so a state expression that gets here is part of no larger one.
    pub(super) fn demand_plain(&mut self, expr: &Expr, value: Value<V::Thing>, place: Place) -> Result<Value<V::Thing>> {
        let value = match value {
            Value::Thing(thing) => self.vocabulary.plain(&thing).map_err(|message| expr.span.error(message))?,
            other => other,
        };
        let (value, shown) = match value {
            Value::Truth(term) => (Value::Truth(self.terms.truth(term)), (Number::word(self.terms, self.terms.truth(term)), 0)),
            Value::Number(number) => (Value::Number(number.clone()), (number, 0)),
            Value::Decimal(number, places) => (Value::Decimal(number.clone(), places), (number, places)),
            other => return Ok(other),
        };
        if place.is_shown && self.subject == Subject::Step && is_state(expr) {
            let text = if place.time == Time::InPrev { format!("prev({expr:#})") } else { format!("{expr:#}") };
            if self.witnessed.insert(text.clone()) {
                self.places.push(shown.1);
                self.witnesses.push((text, shown.0));
            }
        }
        Ok(value)
    }

    pub(super) fn when(&self, place: Place) -> When {
        if place.time == Time::Now || self.vocabulary.is_first() { When::After } else { When::Before }
    }

    pub(super) fn value(&mut self, expr: &Expr, place: Place) -> Result<Value<V::Thing>> {
        let (vocabulary, when) = (self.vocabulary, self.when(place));
        let at_expr = |message: String| expr.span.error(message);
        recurse(|| match &expr.form {
            Form::Truth(truth) => Ok(Value::Truth(if *truth { Term::TRUE } else { Term::FALSE })),
            Form::Number(number) => Ok(Value::Number(Number::constant(number.clone()))),
            Form::Decimal(digits, places) if V::HAS_DECIMALS => Ok(Value::Decimal(Number::constant(digits.clone()), *places)),
            Form::Decimal(..) => Err(at_expr(format!("`{expr}` is not a whole number"))),
            Form::Text(text) => Ok(Value::Text(text.clone())),
            Form::Init => self.init(expr, place).map(Value::Truth),
            Form::Variable(variable) => self.variable(variable, when).map_err(at_expr),
            Form::Name(name) => vocabulary.name(name, when).map_err(at_expr),
            Form::Member(of, name) => vocabulary.member(&self.value(of, place.within_state())?, name, when).map_err(at_expr),
            Form::Index(of, key) => {
                let of = self.thing(of, place, "something that has elements")?;
                vocabulary.index(&of, &self.value(key, place.within_state())?, when).map_err(at_expr)
            }
            Form::Call(callee, arguments) => {
                let callee = self.thing(callee, place, "a function")?;
                let arguments: Result<Vec<_>> =
                    arguments.iter().map(|argument| self.value(argument, place.within_state())).collect();
                vocabulary.call(&callee, &arguments?, when).map_err(at_expr)
            }
            Form::Signature(callee, types) => {
                vocabulary.signature(&self.thing(callee, place, "a function")?, types, when).map_err(at_expr)
            }
            Form::Unary(op, operand) => self.unary(expr, *op, operand, place),
            Form::Binary(op, a, b) => self.binary(expr, *op, [a, b], place),
            Form::Conditional(parts) => self.conditional(expr, parts, place),
            Form::Quantified(quantifier, variables, body) => {
                place.admit(*quantifier, expr)?;
                let body = |judge: &mut Self, place| Ok((judge.truth(body, place)?, None));
                Ok(Value::Truth(self.quantified(expr, *quantifier, variables, place, &body)?.0))
            }
            Form::Reachable(_) | Form::Attempt { .. } => Err(expr.span.error("this must be the whole formula of a property")),
        })
    }

    fn unary(&mut self, expr: &Expr, op: Unary, operand: &Expr, place: Place) -> Result<Value<V::Thing>> {
        Ok(match op {
            Unary::Not => Value::Truth(self.terms.not(self.truth(operand, place.flipped())?)),
            Unary::Negate => {
                let (number, places) = self.decimal(operand, place)?;
                with_places(-&number, places)
            }
            Unary::Abs => {
                let (number, places) = self.decimal(operand, place)?;
                with_places(self.limited(expr, self.magnitude(&number))?, places)
            }
            Unary::Always => Value::Truth(self.always(expr, operand, place)?),
            Unary::Once => Value::Truth(self.once(expr, operand, place)?),
            Unary::Prev => self.prev(expr, operand, place)?,
            Unary::Sum => self.sum(expr, operand, place).map(|(total, places)| with_places(total, places))?,
        })
    }

    fn binary(&mut self, expr: &Expr, op: Binary, [a, b]: [&Expr; 2], place: Place) -> Result<Value<V::Thing>> {
        let terms = self.terms;
        Ok(Value::Truth(match op {
            Binary::And => terms.both(self.truth(a, place)?, self.truth(b, place)?),
            Binary::Or => terms.either(self.truth(a, place)?, self.truth(b, place)?),
            Binary::Implies => terms.implies(self.truth(a, place.flipped())?, self.truth(b, place)?),
            Binary::Iff => {
                let place = place.barred("under `<==>`. Write the two implications apart");
                terms.eq(self.truth(a, place)?, self.truth(b, place)?)
            }
            Binary::Since => self.since(expr, [a, b], place)?,
            Binary::Equal => self.equal(expr, [a, b], place)?,
            Binary::Unequal => terms.not(self.equal(expr, [a, b], place)?),
            _ => {
                let operands = [self.decimal(a, place)?, self.decimal(b, place)?];
                return self.on_decimals(expr, op, operands, b, place);
            }
        }))
    }

    fn equal(&mut self, expr: &Expr, [a, b]: [&Expr; 2], place: Place) -> Result<Term> {
        let place = place.barred("under `==` or `!=`");
        let (x, y) = (self.value(a, place)?, self.value(b, place)?);
        let is_special = |value: &Value<V::Thing>| matches!(value, Value::Thing(_) | Value::Text(_));
        if (is_special(&x) || is_special(&y))
            && let Some(answer) = self.vocabulary.equal(&x, &y)
        {
            // Only for the witnesses, so a side with no plain value is no error. Here `f()` names a function, and isn't run.
            for (side, value) in [(a, x), (b, y)].into_iter().filter(|(side, _)| !names_a_function(side)) {
                self.demand_plain(side, value, place).ok();
            }
            return answer.map_err(|message| expr.span.error(message));
        }
        match (self.demand_plain(a, x, place)?, self.demand_plain(b, y, place)?) {
            (Value::Truth(x), Value::Truth(y)) => Ok(self.terms.eq(x, y)),

            (Value::Text(x), Value::Text(y)) => Ok(if x == y { Term::TRUE } else { Term::FALSE }),
            (x, y) => match as_decimal(&x).zip(as_decimal(&y)).map(|(x, y)| aligned([x, y])) {
                Some(([x, y], _)) => Ok(self.terms.equal(&x, &y)),
                None => Err(expr.span.error(format!("can't compare {} with {}", type_of(&x), type_of(&y)))),
            },
        }
    }

    fn conditional(&mut self, expr: &Expr, [condition, yes, no]: &[Expr; 3], place: Place) -> Result<Value<V::Thing>> {
        let condition = self.truth(condition, place.barred("in the condition of `?:`"))?;
        match (self.plain(yes, place)?, self.plain(no, place)?) {
            (Value::Truth(yes), Value::Truth(no)) => Ok(Value::Truth(self.terms.ite(condition, yes, no))),
            (yes, no) => match as_decimal(&yes).zip(as_decimal(&no)).map(|(yes, no)| aligned([yes, no])) {
                Some(([yes, no], places)) => {
                    Ok(with_places(self.limited(expr, Number::choose(self.terms, condition, &yes, &no))?, places))
                }
                None => Err(expr.span.error(format!(
                    "`?:` chooses between two numbers or two truths, not {} and {}",
                    type_of(&yes),
                    type_of(&no)
                ))),
            },
        }
    }
}

fn names_a_function(expr: &Expr) -> bool {
    matches!(&expr.form, Form::Signature(..)) || matches!(&expr.form, Form::Call(_, arguments) if arguments.is_empty())
}

fn is_state(expr: &Expr) -> bool {
    match &expr.form {
        Form::Unary(Unary::Sum, _) => true,
        Form::Unary(Unary::Prev, inner) => is_state(inner),
        _ => expr.is_path(),
    }
}

fn type_of<T>(value: &Value<T>) -> &'static str {
    match value {
        Value::Truth(_) => "a truth",
        Value::Number(_) => "a number",
        Value::Decimal(..) => "a decimal",
        Value::Text(_) => "a string",
        Value::Thing(_) => "something with no plain value",
    }
}

pub(super) fn mismatch<T>(expr: &Expr, wanted: &str, found: &Value<T>) -> SpecError {
    expr.span.error(format!("expected {wanted}, found {}", type_of(found)))
}
