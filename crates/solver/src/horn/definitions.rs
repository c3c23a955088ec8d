//! Spacer's definitions of the relations, read as conditions.

use super::division::divide;
use super::expression::Expression;
use crate::encode::relation_name;
use indenture_term::{BigInt, Number, Term, Terms, recurse};
use rustc_hash::FxHashMap;

#[derive(Clone)]
enum Value {
    Integer(Number),
    Condition(Term),
    /// The readable part of a conjunction. Being weaker than the whole, it is of use only at the top.
    Weakened(Term),
}

/// A relation that the model says nothing readable about is true.
pub(super) fn read(terms: &Terms, parameters: &[Vec<Term>], model: &Expression) -> Option<Vec<Term>> {
    let mut definitions = FxHashMap::default();
    for item in model.list()? {
        match item.call() {
            Some(("define-fun", [Expression::Atom(name), formals, _, body])) => {
                definitions.insert(*name, (formals.list()?, body));
            }
            None if matches!(item, Expression::Atom("error")) => return None,
            _ => {}
        }
    }
    let invariant = |(relation, parameters): (usize, &Vec<Term>)| {
        let Some(&(formals, body)) = definitions.get(relation_name(relation).as_str()) else { return Some(Term::TRUE) };
        if formals.len() != parameters.len() {
            return None;
        }
        let mut reader = Reader { terms, scope: FxHashMap::default() };
        for (formal, &parameter) in formals.iter().zip(parameters) {
            reader.scope.insert(formal.call()?.0, vec![Some(Value::Integer(Number::word(terms, parameter)))]);
        }
        Some(readable_part(&reader.value(body)))
    };
    parameters.iter().enumerate().map(invariant).collect()
}

fn readable_part(value: &Option<Value>) -> Term {
    match value {
        Some(Value::Condition(term) | Value::Weakened(term)) => *term,
        _ => Term::TRUE,
    }
}

struct Reader<'a> {
    terms: &'a Terms,
    /// Each name's bindings, innermost last. One that can't be read spoils only what uses it.
    scope: FxHashMap<&'a str, Vec<Option<Value>>>,
}

impl<'a> Reader<'a> {
    fn value(&mut self, expression: &Expression<'a>) -> Option<Value> {
        match expression {
            Expression::Atom("true") => Some(Value::Condition(Term::TRUE)),
            Expression::Atom("false") => Some(Value::Condition(Term::FALSE)),
            Expression::Atom(atom) => match self.scope.get(atom) {
                Some(bindings) => bindings.last()?.clone(),
                None => Some(Value::Integer(Number::constant(atom.parse::<BigInt>().ok()?))),
            },
            Expression::List(_) => recurse(|| expression.call().and_then(|(operator, operands)| self.call(operator, operands))),
        }
    }

    fn call(&mut self, operator: &str, operands: &[Expression<'a>]) -> Option<Value> {
        match (operator, operands) {
            ("let", [bindings, body]) => self.with_bindings(bindings.list()?, body),
            ("!", [annotated, ..]) => self.value(annotated),
            ("forall" | "exists", _) => None,
            ("and", _) => {
                let conjuncts: Vec<Option<Value>> = operands.iter().map(|operand| self.value(operand)).collect();
                let is_whole = conjuncts.iter().all(|conjunct| matches!(conjunct, Some(Value::Condition(_))));
                let readable = self.terms.all(conjuncts.iter().map(readable_part));
                Some(if is_whole { Value::Condition(readable) } else { Value::Weakened(readable) })
            }
            _ => {
                let (mut conditions, mut integers) = (Vec::new(), Vec::new());
                for operand in operands {
                    match self.value(operand)? {
                        Value::Condition(condition) => conditions.push(condition),
                        Value::Integer(integer) => integers.push(integer),
                        Value::Weakened(_) => return None,
                    }
                }
                let condition = self.condition(operator, &conditions, &integers).map(Value::Condition);
                condition.or_else(|| self.integer(operator, &conditions, &integers).map(Value::Integer))
            }
        }
    }

    fn with_bindings(&mut self, bindings: &[Expression<'a>], body: &Expression<'a>) -> Option<Value> {
        let bound =
            bindings.iter().map(|binding| binding.call().and_then(|(name, rest)| Some((name, self.value(rest.first()?)))));
        // All are read before any is in scope.
        let (names, values): (Vec<&str>, Vec<Option<Value>>) = bound.collect::<Option<_>>()?;
        for (name, value) in names.iter().zip(values) {
            self.scope.entry(name).or_default().push(value);
        }
        let value = self.value(body);
        for name in names {
            self.scope.entry(name).or_default().pop();
        }
        value
    }

    fn condition(&self, operator: &str, conditions: &[Term], integers: &[Number]) -> Option<Term> {
        let terms = self.terms;
        Some(match (operator, conditions, integers) {
            ("or", _, []) => terms.any(conditions.iter().copied()),
            ("not", &[a], []) => terms.not(a),
            ("=>", &[a, b], []) => terms.implies(a, b),
            ("=", &[a, b], []) => terms.eq(a, b),
            ("ite", &[condition, yes, no], []) => terms.ite(condition, yes, no),
            ("=", [], [a, b]) => terms.equal(a, b),
            ("<", [], [a, b]) | (">", [], [b, a]) => terms.below(a, b),
            ("<=", [], [a, b]) | (">=", [], [b, a]) => terms.at_most(a, b),
            _ => return None,
        })
    }

    fn integer(&self, operator: &str, conditions: &[Term], integers: &[Number]) -> Option<Number> {
        Some(match (operator, conditions, integers) {
            ("ite", &[condition], [yes, no]) => Number::choose(self.terms, condition, yes, no),
            ("+", [], _) => integers.iter().fold(Number::default(), |sum, next| &sum + next),
            ("-", [], [only]) => -only,
            ("-", [], [first, rest @ ..]) => rest.iter().fold(first.clone(), |difference, next| &difference - next),
            // The clauses are linear, and products of sums could grow without bound.
            ("*", [], _) if integers.iter().filter(|factor| factor.value().is_none()).count() <= 1 => {
                integers.iter().fold(Number::constant(1), |product, next| &product * next)
            }
            ("div", [], [a, b]) => divide(self.terms, a, &b.value()?)?.0,
            ("mod", [], [a, b]) => divide(self.terms, a, &b.value()?)?.1,
            _ => return None,
        })
    }
}
