//! What the names in a property mean on a ledger.

use super::moment::{Moment, Selection};
use crate::ledger::Contract;
use crate::lf::{DataId, Primitive, Shape, Type};
use crate::symbolic::{Move, Sort};
use crate::value::Value as Datum;
use indenture_spec::{Range, Value, Vocabulary, When};
use indenture_term::{Number, Term};
use std::rc::Rc;

const SECONDS_PER_DAY: u32 = 86_400;
const FUNCTIONS: [&str; 3] = ["COUNT", "ACTS", "AUTHORIZES"];

#[derive(Clone)]
pub enum Thing {
    /// The start of a module's name.
    Module(String),
    Active(Selection),
    Contract(Rc<Contract>),
    Datum(Datum, Type),
    Move(Move),
    /// Whichever move the latest step is.
    Latest,
    Function(&'static str),
}

type Answer<T = Value<Thing>> = Result<T, String>;

impl Moment<'_> {
    fn datum(&self, datum: Datum, of_type: Type) -> Answer {
        let number = self.number(&datum).unwrap_or_default();
        Ok(match (Sort::of(&of_type), of_type.primitive()) {
            (Some(Sort::Int), _) => Value::Number(number),
            (Some(Sort::Numeric(scale)), _) => Value::Decimal(number, scale.into()),
            (Some(Sort::Time), _) => Value::Decimal(number, 6),
            (Some(Sort::Date), _) => Value::Number(&number * &Number::constant(SECONDS_PER_DAY)),
            (_, Some(Primitive::Bool)) => Value::Truth(number.to_word(&self.terms)),
            (None, Some(_)) => return Err(format!("a property can't look into a `{}`", of_type.show(self.program))),
            _ => Value::Thing(Thing::Datum(datum, of_type)),
        })
    }

    fn position(&self, of_type: &Type, name: &str) -> Answer<(usize, Type)> {
        let data = of_type.data().map(|data| &self.program[data]).filter(|data| matches!(data.shape, Shape::Record(_)));
        let position = data.zip(self.program.known_name(name)).and_then(|(data, name)| data.position(name));
        let found = position.zip(data).and_then(|(position, data)| Some((position, data.type_at(position, &of_type.arguments)?)));
        found.ok_or_else(|| format!("`{}` has no field `{name}`", of_type.show(self.program)))
    }

    fn field(&self, record: &Datum, of_type: &Type, name: &str) -> Answer {
        let (position, of_type) = self.position(of_type, name)?;
        self.datum(record.parts().get(position).copied().cloned().unwrap_or_default(), of_type)
    }

    /// By its own name, or with its module's.
    pub fn template_named(&self, name: &str) -> Answer<Option<DataId>> {
        let is_it = |&id: &DataId| self.program.short(id) == name || self.program.qualified(id).replace(':', ".") == name;
        match self.program.templates().filter(is_it).collect::<Vec<_>>()[..] {
            [] => Ok(None),
            [only] => Ok(Some(only).inspect(|&only| _ = self.memory.mentioned.borrow_mut().insert(only))),
            [first, ..] => Err(format!(
                "several templates or versions are named `{name}`; write `{}`",
                self.program.qualified(first).replace(':', ".")
            )),
        }
    }

    fn qualified(&self, name: &str, when: When) -> Answer {
        let program = self.program;
        if let Some(template) = self.template_named(name)? {
            return Ok(Value::Thing(Thing::Active(Selection::all(template, when))));
        }
        let is_enum =
            |&id: &DataId| matches!(program[id].shape, Shape::Enum(_)) && !program[program.package_of(id)].is_standard();
        let constructor =
            program.data_ids().filter(is_enum).find_map(|id| Some((id, program[id].position(program.known_name(name)?)?)));
        let is_module =
            program.modules.iter().any(|module| format!("{}.", &program[module.name]).starts_with(&format!("{name}.")));
        match constructor {
            Some((data, position)) => Ok(Value::Thing(Thing::Datum(Datum::Enum(data, position as u32), Type::named(data)))),
            None if is_module => Ok(Value::Thing(Thing::Module(name.into()))),
            None => Err(format!("no template, module or enum constructor is named `{name}`")),
        }
    }

    /// What the value is as a number, if it is of that type.
    fn number_as(&self, value: &Value<Thing>, wanted: &Type) -> Answer<Number> {
        let exact = |number: &Number, places: u32, scale: u8| {
            u32::from(scale).checked_sub(places).map(|more| number * &Number::constant(10i128.pow(more)))
        };
        let number = match (value, Sort::of(wanted)) {
            (Value::Text(text), Some(Sort::Text)) => self.number(&Datum::text(text)),
            (Value::Thing(Thing::Datum(datum, of_type)), _) if of_type == wanted => {
                self.number(datum).filter(|_| self.is_scalar(wanted))
            }
            // Enums may share a constructor's name.
            (Value::Thing(Thing::Datum(Datum::Enum(data, position), _)), _) => {
                let name = self.program[*data].name_at(*position as usize);
                wanted
                    .data()
                    .zip(name)
                    .and_then(|(wanted, name)| self.program[wanted].position(name))
                    .filter(|_| self.is_scalar(wanted))
                    .map(Number::constant)
            }
            (Value::Truth(truth), None) if wanted.primitive() == Some(Primitive::Bool) => Some(Number::word(&self.terms, *truth)),
            (Value::Number(number), Some(Sort::Int)) => Some(number.clone()),
            (Value::Number(number), Some(Sort::Numeric(scale))) => exact(number, 0, scale),
            (Value::Decimal(number, places), Some(Sort::Numeric(scale))) => exact(number, *places, scale),
            _ => None,
        };
        number.ok_or_else(|| {
            format!("expected a `{}` that is a party, a text, an enum, a truth or a number", wanted.show(self.program))
        })
    }

    fn is_scalar(&self, of_type: &Type) -> bool {
        Sort::of(of_type).is_some() || of_type.data().is_some_and(|data| matches!(self.program[data].shape, Shape::Enum(_)))
    }

    fn of_move(&self, mover: Move, name: &str) -> Answer {
        let (template, step) = (Type::named(mover.template), self.step()?.filter(|step| step.mover == Some(mover)));
        let root = step.and_then(|step| step.transaction.roots.first());
        match mover.definition(self.program).filter(|_| name != "this") {
            Some(choice) => {
                let argument = root.and_then(|root| root.exercise()).map(|exercise| exercise.argument.clone());
                self.field(&argument.map_or_else(|| self.anything(&choice.argument), Ok)?, &choice.argument, name)
            }
            None => {
                let payload = root
                    .and_then(|root| root.contract())
                    .map_or_else(|| self.anything(&template), |contract| Ok(contract.payload.clone()))?;
                if name == "this" { self.datum(payload, template) } else { self.field(&payload, &template, name) }
            }
        }
    }
}

impl Vocabulary for Moment<'_> {
    type Thing = Thing;

    const HAS_DECIMALS: bool = true;

    fn name(&self, name: &str, when: When) -> Answer {
        match (name, FUNCTIONS.into_iter().find(|&function| function == name)) {
            (_, Some(function)) => Ok(Value::Thing(Thing::Function(function))),
            ("FUNCTION" | "CHOICE", _) => self.step().map(|_| Value::Thing(Thing::Latest)),
            ("now", _) => self.datum(self.time.clone(), Type::of(Primitive::Time, [])),
            _ => self.qualified(name, when),
        }
    }

    fn member(&self, of: &Value<Thing>, name: &str, when: When) -> Answer {
        let Value::Thing(of) = of else { return Err(format!("this has no `{name}`")) };
        match of {
            Thing::Module(module) => self.qualified(&format!("{module}.{name}"), when),
            Thing::Contract(contract) => self.field(&contract.payload, &Type::named(contract.template), name),
            Thing::Datum(datum, of_type) => self.field(datum, of_type, name),
            Thing::Move(mover) => self.of_move(*mover, name),
            Thing::Active(selection) => {
                let mut moves = Move::of(self.program, selection.template);
                match moves.find(|mover| {
                    selection.is_whole() && mover.choice.map_or("create", |(_, choice)| &self.program[choice]) == name
                }) {
                    Some(mover) => Ok(Value::Thing(Thing::Move(mover))),
                    None => self
                        .position(&selection.of_type, name)
                        .map(|(position, of_type)| Value::Thing(Thing::Active(selection.at(position, of_type)))),
                }
            }
            Thing::Latest | Thing::Function(_) => Err(format!("this has no `{name}`")),
        }
    }

    fn index(&self, of: &Thing, key: &Value<Thing>, _: When) -> Answer {
        match of {
            Thing::Active(selection) if !selection.path.is_empty() => {
                Ok(Value::Thing(Thing::Active(selection.with(self.number_as(key, &selection.of_type)?))))
            }
            _ => Err("only a template's field picks contracts, as in `Iou.owner[p]`".into()),
        }
    }

    fn call(&self, callee: &Thing, arguments: &[Value<Thing>], _: When) -> Answer {
        match (callee, arguments) {
            (Thing::Function("COUNT"), [Value::Thing(Thing::Active(selection))]) if selection.path.is_empty() => {
                Ok(Value::Number(self.total(selection)))
            }
            (Thing::Function("COUNT"), _) => Err("`COUNT` takes contracts, as in `COUNT(Iou)` or `COUNT(Iou.owner[p])`".into()),
            (Thing::Function(function), [party]) => Ok(Value::Truth(
                self.has_part(&self.number_as(party, &Type::of(Primitive::Party, []))?, *function == "AUTHORIZES")?,
            )),
            (Thing::Move(_), []) => Ok(Value::Thing(callee.clone())),
            _ => Err("this can't be called with these arguments".into()),
        }
    }

    fn signature(&self, _: &Thing, _: &str, _: When) -> Answer {
        Err("a choice goes by its name alone, as in `Iou.Transfer`".into())
    }

    fn plain(&self, thing: &Thing) -> Answer {
        Err(match thing {
            Thing::Active(_) => "these are many contracts; use `COUNT`, `SUM` or `forall`",
            _ => "this is no number and no truth, and can at most be compared for equality",
        }
        .into())
    }

    fn equal(&self, a: &Value<Thing>, b: &Value<Thing>) -> Option<Answer<Term>> {
        let truth = |holds: bool| Ok(if holds { Term::TRUE } else { Term::FALSE });
        Some(match (a, b) {
            (Value::Thing(Thing::Latest), Value::Thing(mover)) | (Value::Thing(mover), Value::Thing(Thing::Latest)) => {
                self.is_called(mover)
            }
            (Value::Thing(Thing::Contract(a)), Value::Thing(Thing::Contract(b))) => truth(a.id == b.id),
            (Value::Thing(Thing::Datum(Datum::Enum(..), _)), Value::Thing(Thing::Datum(_, of_type)))
            | (Value::Thing(Thing::Datum(_, of_type)), _)
            | (_, Value::Thing(Thing::Datum(_, of_type))) => {
                self.number_as(a, of_type).and_then(|a| Ok(self.terms.equal(&a, &self.number_as(b, of_type)?)))
            }
            _ => return None,
        })
    }

    fn sum(&self, of: &Thing) -> Option<Answer<Number>> {
        let Thing::Active(selection) = of else { return None };
        let is_number = matches!(Sort::of(&selection.of_type), Some(Sort::Int | Sort::Numeric(_)));
        Some(if is_number {
            Ok(self.total(selection))
        } else {
            Err("`SUM` takes a number of each contract, as in `SUM(Iou.amount)`".into())
        })
    }

    fn places(&self, of: &Thing) -> u32 {
        if let Thing::Active(selection) = of { selection.of_type.scale().into() } else { 0 }
    }

    fn range(&self, key: &str, domain: &str, when: When) -> Answer<Range<Thing>> {
        let named = [
            ("Party", Primitive::Party),
            ("Text", Primitive::Text),
            ("Int", Primitive::Int),
            ("Time", Primitive::Time),
            ("Decimal", Primitive::Numeric),
        ];
        let Some((_, primitive)) = named.into_iter().find(|&(name, _)| name == domain) else {
            let template = self
                .template_named(domain)?
                .ok_or_else(|| format!("expected `Party`, `Text`, `Int`, `Decimal`, `Time` or a template, found `{domain}`"))?;
            return Ok(Range::Members(
                self.members(template, when)?
                    .into_iter()
                    .map(|(holds, contract)| (holds, Value::Thing(Thing::Contract(contract))))
                    .collect(),
            ));
        };
        let of_type = Type::of(primitive, (primitive == Primitive::Numeric).then(|| Type::new(crate::lf::Head::Nat(10), [])));
        self.datum(self.chosen_datum(key, &of_type)?, of_type).map(Range::Chosen)
    }

    fn is_called(&self, function: &Thing) -> Answer<Term> {
        let Thing::Move(mover) = function else { return Err("expected a choice, as in `Iou.Transfer`, or `Iou.create`".into()) };
        Ok(if self.step()?.is_some_and(|step| step.mover == Some(*mover)) { Term::TRUE } else { Term::FALSE })
    }

    fn succeeded(&self) -> Term {
        Term::TRUE
    }

    fn is_first(&self) -> bool {
        self.is_first
    }

    fn remembered(&self, key: &str, bits: u16) -> Term {
        self.monitors.get(key).copied().unwrap_or_else(|| self.word(&format!("monitor {key}"), bits))
    }

    fn chosen(&self, key: &str, bits: u16) -> Term {
        self.terms.slice(self.chosen_word(key, bits), 0, bits.into())
    }

    fn arbitrary(&self, key: &str, bits: u16) -> Term {
        self.word(&format!("any {key} at {}", self.number), bits)
    }
}
