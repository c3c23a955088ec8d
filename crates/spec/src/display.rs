//! The canonical text of an expression. Monitors are shared by it, so two expressions that differ never print alike.

use crate::syntax::Level;
use crate::{Binary, Expr, Form, Unary, Variable};
use indenture_term::BigInt;
use std::collections::BTreeSet;
use std::fmt::{Display, Formatter, Result, Write};

/// Parses back to the same expression. With `{:#}`, quantified variables go by their keys.
impl Display for Expr {
    fn fmt(&self, out: &mut Formatter) -> Result {
        match &self.form {
            Form::Truth(truth) => write!(out, "{truth}"),
            // What is long and not round is most likely an address or a hash.
            Form::Number(number) if number.bits() > 64 && number % 1_000_000 != BigInt::ZERO => write!(out, "{number:#x}"),
            Form::Number(number) => write!(out, "{number}"),
            Form::Decimal(digits, places) => {
                let digits = format!("{:0>width$}", digits.to_string(), width = *places as usize + 1);
                let (whole, fraction) = digits.split_at(digits.len() - *places as usize);
                write!(out, "{whole}.{fraction}")
            }
            Form::Text(text) => quoted(text, out),
            Form::Init => out.write_str("INIT"),
            Form::Name(name) => out.write_str(name),
            Form::Variable(variable) => out.write_str(variable.shown(out)),
            Form::Member(of, name) => of.at_level(Level::Postfix, out).and_then(|()| write!(out, ".{name}")),
            Form::Index(of, key) => of.at_level(Level::Postfix, out).and_then(|()| list("[", [&**key], "]", out)),
            // Bare, a name such as `min` would be read as the built-in function.
            Form::Call(callee, arguments) if matches!(&callee.form, Form::Name(name) if is_built_in(name)) => {
                list("(", [&**callee], ")", out).and_then(|()| list("(", arguments, ")", out))
            }
            Form::Call(callee, arguments) => callee.at_level(Level::Postfix, out).and_then(|()| list("(", arguments, ")", out)),
            Form::Signature(callee, types) => callee.at_level(Level::Postfix, out).and_then(|()| out.write_str(types)),
            Form::Unary(op, operand) if Unary::FUNCTIONS.contains(op) => applied(op.spelling(), [&**operand], out),
            Form::Unary(op, operand) => out.write_str(op.spelling()).and_then(|()| operand.at_level(Level::Prefix, out)),
            Form::Binary(op, a, b) if Binary::FUNCTIONS.contains(op) => applied(op.spelling(), [&**a, b], out),
            Form::Binary(op, a, b) => {
                let (spelling, _, [left, right]) = op.notation();
                a.at_level(left, out)?;
                write!(out, " {spelling} ")?;
                b.at_level(right, out)
            }
            Form::Conditional(parts) => {
                let [condition, yes, no] = &**parts;
                condition.at_level(Level::Since, out)?;
                list(" ? ", [yes], " : ", out)?;
                no.at_level(Level::Conditional, out)
            }
            Form::Quantified(quantifier, variables, body) => {
                let bound: Vec<String> =
                    variables.iter().map(|variable| format!("{}: {}", variable.shown(out), variable.domain)).collect();
                write!(out, "{} {}. ", quantifier.spelling(), bound.join(", "))?;
                body.fmt(out)
            }
            Form::Reachable(goal) => applied("reachable", [&**goal], out),
            Form::Attempt { call, expectation, condition } => {
                call.fmt(out)?;
                write!(out, " {} ", expectation.spelling())?;
                condition.fmt(out)
            }
        }
    }
}

impl Expr {
    /// The canonical text, and the types of the quantified variables in it, which also tell them from the platform's names.
    pub(crate) fn key(&self) -> String {
        let typed = |part: &Expr| match &part.form {
            Form::Variable(variable) => Some(format!("{}: {}", variable.key, variable.domain)),
            _ => None,
        };
        let variables = Vec::from_iter(self.parts().filter_map(typed).collect::<BTreeSet<_>>());
        if variables.is_empty() { format!("{self:#}") } else { format!("{self:#} for {}", variables.join(", ")) }
    }

    fn level(&self) -> Level {
        match &self.form {
            Form::Quantified(..) | Form::Attempt { .. } => Level::Quantifier,
            Form::Conditional(_) => Level::Conditional,
            Form::Binary(op, ..) if !Binary::FUNCTIONS.contains(op) => op.notation().1,
            Form::Unary(Unary::Not | Unary::Negate, _) => Level::Prefix,
            _ => Level::Postfix,
        }
    }

    fn at_level(&self, least: Level, out: &mut Formatter) -> Result {
        if self.level() < least { list("(", [self], ")", out) } else { self.fmt(out) }
    }
}

impl Variable {
    fn shown(&self, out: &Formatter) -> &str {
        if out.alternate() { &self.key } else { &self.name }
    }
}

fn is_built_in(name: &str) -> bool {
    Unary::FUNCTIONS.map(Unary::spelling).contains(&name) || Binary::FUNCTIONS.map(Binary::spelling).contains(&name)
}

fn applied<'a>(function: &str, arguments: impl IntoIterator<Item = &'a Expr>, out: &mut Formatter) -> Result {
    out.write_str(function)?;
    list("(", arguments, ")", out)
}

fn list<'a>(open: &str, items: impl IntoIterator<Item = &'a Expr>, close: &str, out: &mut Formatter) -> Result {
    out.write_str(open)?;
    for (index, item) in items.into_iter().enumerate() {
        out.write_str(if index == 0 { "" } else { ", " })?;
        item.fmt(out)?;
    }
    out.write_str(close)
}

fn quoted(text: &str, out: &mut Formatter) -> Result {
    out.write_char('"')?;
    for character in text.chars() {
        match character {
            '"' | '\\' | '\n' | '\r' | '\t' => write!(out, "{}", character.escape_default())?,
            _ => out.write_char(character)?,
        }
    }
    out.write_char('"')
}
