//! The unknowns. They are made as they are first needed, and stay the same from run to run.

use super::{Fidelity, Sort, Symbol};
use crate::lf::{DataId, Primitive, Program, Shape, Type};
use crate::meaning::{is_amount, is_deadline};
use crate::value::{DAYS, MICROSECONDS, Numeric, Value};
use indenture_term::{Number, Range, Term, Terms, U256};
use rustc_hash::FxHashMap;
use std::ops::RangeInclusive;
use std::rc::Rc;

/// Of a list or a map.
pub const MOST_ITEMS: usize = 2;
/// Of lists, optionals and variants within one another.
const DEEPEST: usize = 8;
/// Past this, a type is taken to have no finite value.
const BOTTOMLESS: usize = 48;
/// How many parties or texts there are to choose from.
pub const NAMES: i128 = 1 << 30;
/// A search keeps to these, so that few sums and products can overflow.
const LARGEST_INT: i128 = 10i128.pow(15);
const WHOLE_DIGITS: u32 = 9;
/// 2030-01-01.
const TODAY: i128 = 21_915;
const MICROSECONDS_PER_DAY: i128 = 86_400_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct InputId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// Whoever submits chooses it.
    Caller,
    /// It lies in the contract that this id stands for.
    Contract(InputId),
}

#[derive(Clone, Debug)]
pub struct Place {
    pub origin: Origin,
    /// The name of the nearest field.
    pub label: Rc<str>,
    depth: usize,
    /// How many items of its list come before it.
    index: usize,
}

impl Place {
    pub fn of_caller(label: &str) -> Place {
        Place { origin: Origin::Caller, label: label.into(), depth: 0, index: 0 }
    }
}

pub struct Input {
    pub of_type: Type,
    pub place: Place,
    /// Which constructor it has. Of a contract id: 0, or one more than the index of an earlier id that it equals.
    pub form: Term,
    pub forms: usize,
}

impl Input {
    /// Whether it is past the bounds, so that no other form is tried.
    pub fn is_beyond(&self, most_items: usize) -> bool {
        self.place.index >= most_items || self.place.depth >= DEEPEST
    }
}

#[derive(Default)]
struct Names {
    by_number: Vec<Rc<str>>,
    numbers: FxHashMap<Rc<str>, usize>,
}

pub struct Inputs {
    pub terms: Rc<Terms>,
    pub fidelity: Fidelity,
    pub most_items: usize,
    /// Lists and sets of parties start with one, since a policy may speak of a field that no code looks at.
    pub fills_parties: bool,
    inputs: Vec<Input>,
    parts: FxHashMap<(InputId, usize), Rc<[Value]>>,
    templates: FxHashMap<InputId, Term>,
    /// Of parties and of texts.
    names: [Names; 2],
    unknowns: FxHashMap<(Option<Sort>, usize), Term>,
    /// Each scalar that is an input, by its variable.
    pub scalars: FxHashMap<Term, (Place, Rc<Symbol>)>,
}

impl std::ops::Index<InputId> for Inputs {
    type Output = Input;

    fn index(&self, id: InputId) -> &Input {
        &self.inputs[id.0 as usize]
    }
}

impl Sort {
    pub fn of(of_type: &Type) -> Option<Sort> {
        Some(match of_type.primitive()? {
            Primitive::Int => Sort::Int,
            Primitive::Numeric => Sort::Numeric(of_type.scale()),
            Primitive::Time => Sort::Time,
            Primitive::Date => Sort::Date,
            Primitive::Party => Sort::Party,
            Primitive::Text => Sort::Text,
            _ => return None,
        })
    }

    pub fn range(self) -> RangeInclusive<i128> {
        let widened = |range: RangeInclusive<i64>| (*range.start()).into()..=(*range.end()).into();
        match self {
            Sort::Int => widened(i64::MIN..=i64::MAX),
            Sort::Numeric(_) => -Numeric::MOST_UNITS..=Numeric::MOST_UNITS,
            Sort::Time => widened(MICROSECONDS),
            Sort::Date => widened(DAYS),
            Sort::Party | Sort::Text => 0..=NAMES,
        }
    }

    /// The units in 1.
    pub fn one(self) -> i128 {
        if let Sort::Numeric(scale) = self { 10i128.pow(scale.into()) } else { 1 }
    }
}

impl Symbol {
    /// Of an input.
    pub fn variable(&self) -> Option<Term> {
        self.number.monomials().find_map(|(factors, _)| factors.first().copied())
    }
}

impl Inputs {
    pub fn new(terms: Rc<Terms>, fidelity: Fidelity) -> Self {
        let (inputs, parts, templates, names, unknowns, scalars) = Default::default();
        Self { terms, fidelity, most_items: MOST_ITEMS, fills_parties: false, inputs, parts, templates, names, unknowns, scalars }
    }

    pub fn number_of(&mut self, sort: Sort, name: &str) -> usize {
        let names = &mut self.names[usize::from(sort == Sort::Text)];
        names.numbers.get(name).copied().unwrap_or_else(|| {
            names.by_number.push(name.into());
            *names.numbers.entry(name.into()).or_insert(names.by_number.len() - 1)
        })
    }

    pub fn name_of(&self, sort: Sort, number: usize) -> Rc<str> {
        let known = self.names[usize::from(sort == Sort::Text)].by_number.get(number).cloned();
        // Names that a search makes up count down from the last.
        let (kind, last) = (if sort == Sort::Text { "text" } else { "party" }, NAMES as usize);
        known.unwrap_or_else(|| {
            if number > last / 2 { format!("other-{kind}-{}", last - number) } else { format!("{kind}-{number}") }.into()
        })
    }

    fn variable(&self, range: &RangeInclusive<i128>, preferred: i128) -> Term {
        let above = |value: i128| U256::from(value.clamp(*range.start(), *range.end()).abs_diff(*range.start()));
        self.terms.variable(Range::up_to(above(*range.end())), above(preferred))
    }

    fn symbol(&self, sort: Sort, variable: Term, least: i128) -> Rc<Symbol> {
        Symbol { sort, number: &Number::word(&self.terms, variable) + &Number::constant(least) }.into()
    }

    /// The same for the same occurrence in every run. With no sort, a truth.
    pub fn unknown(&mut self, sort: Option<Sort>, occurrence: usize) -> Term {
        let known = self.unknowns.get(&(sort, occurrence)).copied();
        let variable = known.unwrap_or_else(|| self.variable(&sort.map_or(0..=1, Sort::range), 0));
        *self.unknowns.entry((sort, occurrence)).or_insert(variable)
    }

    pub fn unknown_value(&mut self, sort: Sort, occurrence: usize) -> Value {
        let variable = self.unknown(Some(sort), occurrence);
        Value::Symbol(self.symbol(sort, variable, *sort.range().start()))
    }

    /// Fields of one name start out equal, which most checks want, and makes traces easy to read.
    pub fn scalar(&mut self, sort: Sort, place: Place) -> Value {
        let label = &*place.label;
        let day = TODAY
            + if label == "now" {
                0
            } else if is_deadline(label) {
                30
            } else {
                -1
            };
        let name = if place.index == 0 { label.to_owned() } else { format!("{label}{}", place.index + 1) };
        let (preferred, largest) = match sort {
            Sort::Int if label == "microseconds" => (MICROSECONDS_PER_DAY, Some(LARGEST_INT)),
            Sort::Int => (if is_amount(label) { 100 } else { 1 }, Some(LARGEST_INT)),
            Sort::Numeric(_) => (
                sort.one().saturating_mul(if is_amount(label) { 100 } else { 1 }),
                sort.one().checked_mul(10i128.pow(WHOLE_DIGITS)),
            ),
            Sort::Time => (day * MICROSECONDS_PER_DAY, None),
            Sort::Date => (day, None),
            Sort::Party => (
                self.number_of(sort, &format!("p{name}").replace(|letter: char| !letter.is_ascii_alphanumeric(), "_")[1..])
                    as i128,
                None,
            ),
            Sort::Text => (self.number_of(sort, &name) as i128, None),
        };
        let range = match largest.map(|largest| largest.min(*sort.range().end())).filter(|_| self.fidelity == Fidelity::Search) {
            Some(largest) => (if place.origin == Origin::Caller { -largest } else { 0 })..=largest,
            None => sort.range(),
        };
        let variable = self.variable(&range, preferred);
        let symbol = self.symbol(sort, variable, *range.start());
        self.scalars.insert(variable, (place, symbol.clone()));
        Value::Symbol(symbol)
    }

    /// `None` for a type that has no values which can be stored.
    pub fn make(&mut self, program: &Program, of_type: &Type, place: Place) -> Option<Value> {
        (place.depth < BOTTOMLESS).then_some(())?;
        let (forms, preferred) =
            match (Sort::of(of_type), of_type.primitive(), of_type.data().map(|data| (data, &program[data].shape))) {
                (Some(sort), ..) => return Some(self.scalar(sort, place)),
                (_, Some(Primitive::Unit), _) => return Some(Value::Unit),
                (_, Some(Primitive::List | Primitive::Map | Primitive::Optional), _)
                    if self.fills_parties && place.index == 0 && Sort::of(&of_type.argument(0)) == Some(Sort::Party) =>
                {
                    (2, 1)
                }
                (_, Some(Primitive::Bool | Primitive::Optional | Primitive::Map | Primitive::TextMap), _) => (2, 0),
                (_, Some(Primitive::List), _) => {
                    (2, usize::from(place.origin == Origin::Caller && place.index == 0 && place.depth < 2))
                }
                (_, Some(Primitive::ContractId), _) => (u16::MAX.into(), 0),
                (_, _, Some((_, Shape::Enum(constructors)))) => (constructors.len(), 0),
                (_, _, Some((data, Shape::Variant(constructors)))) => (
                    constructors.len(),
                    constructors.iter().position(|(_, argument)| !mentions(program, argument, data, 2)).unwrap_or(0),
                ),
                (_, _, Some((data, Shape::Record(fields)))) => {
                    // Only a record that holds itself gets deeper here.
                    let depth = place.depth
                        + usize::from(
                            fields.iter().any(|(_, field)| field.data().is_some() && mentions(program, field, data, 4)),
                        );
                    let field = |(position, &(name, _)): (usize, &(_, Type))| {
                        let name: &str = &program[name as crate::lf::Name];
                        let is_nameless = name.starts_with('_') || program.qualified(data) == "DA.Set.Types:Set";
                        let label = if is_nameless {
                            format!("{}{}", place.label, name.strip_prefix('_').unwrap_or_default()).into()
                        } else {
                            name.into()
                        };
                        let index = if is_nameless { place.index } else { 0 };
                        self.make(
                            program,
                            &program[data].type_at(position, &of_type.arguments)?,
                            Place { label, depth, index, ..place },
                        )
                    };
                    return Some(Value::Record(
                        data,
                        indenture_term::recurse(|| fields.iter().enumerate().map(field).collect::<Option<_>>())?,
                    ));
                }
                _ => return None,
            };
        let form = self.variable(&(0..=forms.checked_sub(1)? as i128), preferred as i128);
        self.inputs.push(Input { of_type: of_type.clone(), place, form, forms });
        Some(Value::Input(InputId(self.inputs.len() as u32 - 1)))
    }

    /// What the constructor `form` holds. A list or a map holds its first item, and then the rest.
    pub fn parts(&mut self, program: &Program, id: InputId, form: usize) -> Option<Rc<[Value]>> {
        if let Some(known) = self.parts.get(&(id, form)) {
            return Some(known.clone());
        }
        let (of_type, place) = (self[id].of_type.clone(), self[id].place.clone());
        let (inner, rest) = (Place { depth: place.depth + 1, ..place.clone() }, Place { index: place.index + 1, ..place });
        let wanted = match (of_type.primitive(), of_type.data()) {
            (Some(Primitive::Optional), _) if form == 1 => vec![(of_type.argument(0), inner)],
            (Some(Primitive::List), _) if form == 1 => vec![(of_type.argument(0), inner), (of_type, rest)],
            (Some(Primitive::Map | Primitive::TextMap), _) if form == 1 => {
                of_type.entry().map(|part| (part, inner.clone())).into_iter().chain([(of_type, rest)]).collect()
            }
            (Some(Primitive::ContractId), _) => {
                vec![(Type::named(DataId(form as u32)), Place { origin: Origin::Contract(id), depth: 0, index: 0, ..inner })]
            }
            (_, Some(data)) => Vec::from_iter(program[data].type_at(form, &of_type.arguments).map(|argument| (argument, inner))),
            _ => Vec::new(),
        };
        let parts: Rc<[Value]> =
            wanted.into_iter().map(|(of_type, place)| self.make(program, &of_type, place)).collect::<Option<_>>()?;
        Some(self.parts.entry((id, form)).or_insert(parts).clone())
    }

    /// Which of an interface's templates the id's contract has.
    pub fn template_choice(&mut self, id: InputId) -> Term {
        *self.templates.entry(id).or_insert_with(|| self.terms.variable(Range::bits(16), U256::ZERO))
    }

    /// The contract that an id stands for, if it is of this template.
    pub fn payload(&mut self, program: &Program, id: InputId, template: DataId) -> Option<Value> {
        self.parts(program, id, template.0 as usize)?.first().cloned()
    }
}

/// Looks through this many levels of records.
fn mentions(program: &Program, of_type: &Type, data: DataId, levels: usize) -> bool {
    let Some(own) = of_type.data() else { return false };
    own == data || levels > 0 && program[own].fields().iter().any(|(_, field)| mentions(program, field, data, levels - 1))
}
