//! Resolves a specification's names, members and calls.

use super::calls::{Entry, Request};
use super::place::Place;
use super::{Happened, Moment, Roster};
use crate::cast;
use crate::input::{Home, Layout, Type};
use crate::machine::{Bytes, Cell, Space};
use crate::prove::model::workshop::Setting;
use indenture_spec::{Value, Vocabulary, When};
use indenture_term::{Number, Term, Terms};

const FUNCTIONS: [&str; 6] = ["BALANCE", "HAS_CODE", "PAID", "SLOT", "SUCCEEDS", "keccak256"];

#[derive(Clone, Copy)]
pub enum Target {
    Party(usize),
    Account(Term),
}

#[derive(Clone)]
pub enum Thing<'a> {
    /// `msg`, `block`, `tx`, `FUNCTION` or one of [`FUNCTIONS`].
    BuiltIn(&'static str),
    Party(usize),
    /// A variable, a function or an event, as its use will show.
    Member(Target, String, When),
    Place(Place<'a>),
    Enum(&'a str, &'a [String]),
    Entry(Entry<'a>),
    Results(Entry<'a>),
    Request(Request<'a>),
}

pub type Outcome<'a> = Result<Value<Thing<'a>>, String>;

pub struct Reader<'a> {
    pub terms: &'a Terms,
    pub roster: &'a Roster<'a>,
    pub moment: &'a dyn Moment,
}

impl<'a> Reader<'a> {
    pub(super) fn step(&self) -> Result<&'a Happened<'a>, String> {
        self.moment.step().ok_or_else(|| "this speaks of a step, and not of a state".into())
    }

    /// A value of its own for each `what` and each `about`.
    pub(super) fn any_value(&self, what: &str, about: &[Term], bits: u16) -> Term {
        self.moment.arbitrary(&format!("{what} {:?}", about.iter().map(|term| term.index()).collect::<Vec<_>>()), bits)
    }

    pub(super) fn number(&self, value: &Value<Thing<'a>>) -> Result<Number, String> {
        match value {
            Value::Number(number) => Ok(number.clone()),
            Value::Truth(truth) => Ok(Number::word(self.terms, *truth)),
            Value::Decimal(..) => Err("expected a whole number".into()),
            Value::Text(_) => Err("a string can only be compared for equality".into()),
            Value::Thing(thing) => self.number(&self.plain(thing)?),
        }
    }

    pub fn word(&self, value: &Value<Thing<'a>>) -> Result<Term, String> {
        Ok(self.number(value)?.to_word(self.terms))
    }

    fn of_word(&self, word: Term) -> Outcome<'a> {
        Ok(Value::Number(Number::word(self.terms, word)))
    }

    fn layout(&self, party: usize) -> Option<&'a Layout> {
        self.roster.parties[party].contract?.layout.as_ref()
    }

    fn enumeration(&self, name: &str) -> Option<Thing<'a>> {
        let parties = self.roster.subject.into_iter().chain(0..self.roster.parties.len());
        let mut enums = parties.filter_map(|party| self.layout(party)).flat_map(|layout| &layout.enums);
        enums.find(|(known, _)| known == name).map(|(name, members)| Thing::Enum(name, members))
    }

    fn variable(&self, party: usize, name: &str, when: When) -> Option<Outcome<'a>> {
        let (terms, layout, owner) = (self.terms, self.layout(party)?, self.roster.parties[party].address);
        let variable = layout.variables.iter().rfind(|variable| variable.name == name)?;
        let kind = &layout.types[variable.kind];
        let unpadded = |word: Term| match (kind, usize::from(layout.packed_len(variable.kind).unwrap_or(32))) {
            (Type::FixedBytes { .. }, len) => terms.slice(word, 256 - 8 * len, 256),
            (_, len) => terms.slice(word, 0, 8 * len),
        };
        Some(match &variable.home {
            Home::Storage(position) | Home::Transient(position) => {
                let (slot, offset, is_transient) = (
                    terms.constant(position.slot),
                    terms.number(position.offset.into()),
                    matches!(variable.home, Home::Transient(_)),
                );
                Ok(Value::Thing(Thing::Place(Place {
                    owner,
                    layout,
                    kind: variable.kind,
                    slot,
                    offset,
                    when,
                    is_transient,
                    exists: Term::TRUE,
                    column: Vec::new(),
                })))
            }
            Home::Immutable(offsets) => match offsets.first() {
                Some(&offset) => Ok(self.typed(kind, unpadded(self.moment.code_word(owner, offset)))),
                None => Err(format!("the code never reads `{name}`, so its value isn't in the contract; make it public")),
            },
            &Home::Constant(Some(value)) => Ok(self.typed(kind, unpadded(terms.constant(value)))),
            Home::Constant(None) if !self.entries(party, name, None).is_empty() => return None,
            Home::Constant(None) => Err(format!("the value of `{name}` couldn't be worked out; write it out")),
        })
    }

    /// A variable's place or value, or else the thing itself.
    fn settled(&self, thing: &Thing<'a>) -> Outcome<'a> {
        let variable = if let &Thing::Member(Target::Party(party), ref name, when) = thing {
            self.variable(party, name, when)
        } else {
            None
        };
        variable.unwrap_or_else(|| Ok(Value::Thing(thing.clone())))
    }

    fn member_of_party(&self, party: usize, name: &str, when: When) -> Outcome<'a> {
        let own = &self.roster.parties[party];
        let is_unnamed = own.contract.is_none_or(|contract| contract.abi.is_none());
        if self.variable(party, name, when).is_some()
            || !self.entries(party, name, None).is_empty()
            || !self.events(party, name).is_empty()
        {
            return Ok(Value::Thing(Thing::Member(Target::Party(party), name.into(), when)));
        }
        match self.enumeration(name) {
            Some(enumeration) => Ok(Value::Thing(enumeration)),
            None if name == "balance" => self.of_word(self.moment.balance(self.terms.constant(cast::word(own.address)), when)?),
            None if is_unnamed => Ok(Value::Thing(Thing::Member(Target::Party(party), name.into(), when))),
            None if self.layout(party).is_none() => Err(format!(
                "`{}` has no function `{name}`, and no storage layout; give one with --layout, or use `SLOT`",
                own.name
            )),
            None => Err(format!("`{}` has no variable, public function or event `{name}`", own.name)),
        }
    }

    pub(super) fn member_of_account(&self, account: Term, name: &str, when: When) -> Outcome<'a> {
        match name {
            "balance" => self.of_word(self.moment.balance(account, when)?),
            _ => Ok(Value::Thing(Thing::Member(Target::Account(account), name.into(), when))),
        }
    }

    fn member_of_built_in(&self, own: &str, name: &str) -> Outcome<'a> {
        let path = format!("{own}.{}", if name == "difficulty" { "prevrandao" } else { name });
        self.of_word(match (&*path, Setting::ALL.into_iter().find(|setting| setting.describe().0 == path)) {
            (_, Some(setting)) => self.moment.setting(setting),
            ("block.chainid", _) => self.moment.chain_id(),
            ("msg.sender", _) => self.step()?.caller,
            ("msg.value", _) => self.step()?.value,
            _ => return Err(format!("there is no `{path}` in specifications")),
        })
    }

    /// `C.f(uint256)`, `C.f()`, or `C.f` if only one has that name.
    fn entry_of(&self, thing: &Thing<'a>) -> Result<Entry<'a>, String> {
        match thing {
            Thing::Entry(entry) => Ok(entry.clone()),
            &Thing::Member(Target::Party(party), ref name, _) => self.one_entry(party, name, None),
            Thing::Request(Request { target: Target::Party(party), name, arguments, .. }) if arguments.is_empty() => {
                self.one_entry(*party, name, Some("()"))
            }
            _ => Err("a function is needed here, such as `C.f(uint256)`".into()),
        }
    }

    fn call_built_in(&self, name: &str, arguments: &[Value<Thing<'a>>], when: When) -> Outcome<'a> {
        let (terms, word) = (self.terms, |value: &Value<Thing<'a>>| self.word(value));
        let account = |value: &Value<Thing<'a>>| Ok::<_, String>(terms.slice(word(value)?, 0, 160));
        match (name, arguments) {
            ("BALANCE", [holder]) => self.of_word(self.moment.balance(account(holder)?, when)?),
            ("HAS_CODE", [holder]) => Ok(Value::Truth(terms.either(
                self.moment.has_code(account(holder)?, when),
                crate::machine::may_be_precompile(terms, account(holder)?),
            ))),
            ("PAID", [from]) => self.paid(account(from)?, None),
            ("PAID", [from, to]) => self.paid(account(from)?, Some(account(to)?)),
            ("SLOT", [owner @ Value::Thing(Thing::Party(_)), slot]) => {
                self.of_word(self.moment.cell(Cell { space: Space::Storage, owner: word(owner)?, key: word(slot)? }, when))
            }
            ("SUCCEEDS", [Value::Thing(Thing::Request(request))]) => self.would_succeed(request, Term::ZERO),
            ("SUCCEEDS", [Value::Thing(Thing::Request(request)), sender]) => self.would_succeed(request, account(sender)?),
            ("keccak256", [Value::Text(text)]) => self.of_word(Bytes::constant(text.as_bytes()).hash(terms)),
            ("keccak256", [_, ..]) => {
                self.of_word(terms.hash(&arguments.iter().map(word).collect::<Result<Vec<_>, _>>()?, 32 * arguments.len()))
            }
            ("BALANCE" | "HAS_CODE", _) => Err(format!("`{name}` takes one account")),
            ("PAID", _) => Err("`PAID` takes a payer, and perhaps a payee".into()),
            ("SLOT", _) => Err("`SLOT` takes a contract and a slot".into()),
            ("SUCCEEDS", _) => Err("`SUCCEEDS` takes a call, and perhaps a sender".into()),
            _ => Err(format!("`{name}` can't be called like this")),
        }
    }
}

impl<'a> Vocabulary for Reader<'a> {
    type Thing = Thing<'a>;

    fn name(&self, name: &str, when: When) -> Outcome<'a> {
        if let Some(own) = ["msg", "block", "tx", "FUNCTION"].into_iter().chain(FUNCTIONS).find(|&own| own == name) {
            return Ok(Value::Thing(Thing::BuiltIn(own)));
        }
        let unknown = || {
            let names: Vec<String> = self.roster.parties.iter().map(|party| format!("`{}`", party.name)).collect();
            format!("nothing is named `{name}`; the contracts are {}", names.join(", "))
        };
        match (name, self.roster.find(name), self.roster.subject) {
            ("now", ..) => self.of_word(self.moment.setting(Setting::Timestamp)),
            ("CALLED", ..) => Ok(Value::Truth(self.terms.number(self.step()?.called.is_some().into()))),
            (_, Some(party), _) | ("this", _, Some(party)) => Ok(Value::Thing(Thing::Party(party))),
            (.., subject) => {
                let own = subject
                    .filter(|&party| self.layout(party).is_some())
                    .and_then(|party| self.member_of_party(party, name, when).ok());
                own.or_else(|| self.enumeration(name).map(Value::Thing)).ok_or_else(unknown)
            }
        }
    }

    fn member(&self, of: &Value<Thing<'a>>, name: &str, when: When) -> Outcome<'a> {
        let Value::Thing(thing) = of else { return self.member_of_account(self.word(of)?, name, when) };
        match (self.settled(thing)?, name) {
            (Value::Thing(Thing::BuiltIn(own)), _) => self.member_of_built_in(own, name),
            (Value::Thing(Thing::Party(party)), _) => self.member_of_party(party, name, when),
            (Value::Thing(Thing::Place(place)), _) => self.member_of_place(&place, name),
            (Value::Thing(Thing::Enum(own, members)), _) => {
                let index =
                    members.iter().position(|member| member == name).ok_or_else(|| format!("`{own}` has no member `{name}`"))?;
                self.of_word(self.terms.number(index))
            }
            (Value::Thing(thing), "result") => self.result(&self.entry_of(&thing)?, 0),
            (Value::Thing(thing), "results") => Ok(Value::Thing(Thing::Results(self.entry_of(&thing)?))),
            (Value::Thing(Thing::Entry(entry)), _) => {
                let index = entry.abi.and_then(|function| function.inputs.iter().position(|input| input.name == name));
                self.argument(&entry, index.ok_or_else(|| format!("`{}` has no parameter `{name}`", entry.name))?)
            }
            (value, _) => self.member_of_account(self.word(&value)?, name, when),
        }
    }

    fn index(&self, of: &Thing<'a>, key: &Value<Thing<'a>>, _: When) -> Outcome<'a> {
        let position = || {
            self.terms
                .value(self.word(key)?)
                .map(|index| index.saturating_to())
                .ok_or_else(|| "this index must be a constant".to_owned())
        };
        match self.settled(of)? {
            Value::Thing(Thing::Place(place)) => Ok(Value::Thing(Thing::Place(self.entry(&place, key)?))),
            Value::Thing(Thing::Entry(entry)) => self.argument(&entry, position()?),
            Value::Thing(Thing::Results(entry)) => self.result(&entry, position()?),
            Value::Thing(Thing::Request(request)) => self.answer(&request, position()?),
            _ => Err("only a mapping, an array or a signature takes an index".into()),
        }
    }

    fn call(&self, callee: &Thing<'a>, arguments: &[Value<Thing<'a>>], when: When) -> Outcome<'a> {
        match *callee {
            Thing::BuiltIn(name) => self.call_built_in(name, arguments, when),
            Thing::Member(Target::Party(party), ref name, _) if !self.events(party, name).is_empty() => {
                self.emitted(party, name, Some(arguments))
            }
            Thing::Member(target, ref name, _) => {
                Ok(Value::Thing(Thing::Request(Request { target, name: name.clone(), arguments: arguments.to_vec(), when })))
            }
            Thing::Party(_) if arguments.len() == 1 => self.of_word(self.word(&arguments[0])?),
            _ => Err("only a function or an event can be called".into()),
        }
    }

    fn signature(&self, callee: &Thing<'a>, types: &str, _: When) -> Outcome<'a> {
        match *callee {
            Thing::Member(Target::Party(party), ref name, _) if !self.events(party, name).is_empty() => {
                self.emitted(party, name, None)
            }
            Thing::Member(Target::Party(party), ref name, _) => {
                Ok(Value::Thing(Thing::Entry(self.one_entry(party, name, Some(types))?)))
            }
            _ => Err("a signature starts with a contract's name, as in `C.f(uint256)`".into()),
        }
    }

    fn plain(&self, thing: &Thing<'a>) -> Outcome<'a> {
        let Value::Thing(thing) = self.settled(thing)? else { return self.settled(thing) };
        match thing {
            Thing::Party(party) => self.of_word(self.terms.constant(cast::word(self.roster.parties[party].address))),
            Thing::Place(place) => self.load(&place),
            Thing::Request(request) => self.answer(&request, 0),
            Thing::Member(Target::Party(party), name, _) if !self.events(party, &name).is_empty() => {
                self.emitted(party, &name, None)
            }
            Thing::Member(target, name, when) => self.answer(&Request { target, name, arguments: Vec::new(), when }, 0),
            Thing::Entry(_) | Thing::Results(_) => Err("a signature is compared with `FUNCTION`, or takes an index".into()),
            Thing::Enum(name, _) => Err(format!("`{name}` needs one of its members")),
            Thing::BuiltIn(name) => Err(format!("`{name}` is no value by itself")),
        }
    }

    fn equal(&self, a: &Value<Thing<'a>>, b: &Value<Thing<'a>>) -> Option<Result<Term, String>> {
        let settled = |value: &Value<Thing<'a>>| {
            if let Value::Thing(thing) = value { self.settled(thing).ok() } else { Some(value.clone()) }
        };
        [(a, b), (b, a)].into_iter().find_map(|(one, other)| match (settled(one)?, other) {
            (Value::Thing(Thing::BuiltIn("FUNCTION")), Value::Thing(function)) => Some(self.is_called(function)),
            (Value::Thing(Thing::Place(place)), _) => self.equal_texts(&place, &settled(other)?).map(Ok),
            _ => None,
        })
    }

    fn sum(&self, of: &Thing<'a>) -> Option<Result<Number, String>> {
        match self.settled(of).ok()? {
            Value::Thing(Thing::Place(place)) => self.sum_of_place(&place),
            Value::Thing(Thing::Member(target, name, when)) => self.sum_of_getter(target, &name, when),
            _ => None,
        }
    }

    fn is_called(&self, function: &Thing<'a>) -> Result<Term, String> {
        Ok(self.terms.number(self.call_of(&self.entry_of(function)?)?.is_some().into()))
    }

    fn succeeded(&self) -> Term {
        let effects = self.moment.step().and_then(|step| step.effects.as_ref());
        self.terms.number(effects.is_some_and(|effects| effects.succeeded).into())
    }

    fn is_first(&self) -> bool {
        self.moment.step().is_some_and(|step| step.is_first)
    }

    fn remembered(&self, key: &str, bits: u16) -> Term {
        self.moment.remembered(key, bits)
    }

    fn chosen(&self, key: &str, bits: u16) -> Term {
        self.moment.chosen(key, bits)
    }

    fn arbitrary(&self, key: &str, bits: u16) -> Term {
        self.moment.arbitrary(key, bits)
    }
}
