//! Functions and events: what the latest step was given and gave back, and calls that a specification makes itself.

use super::vocabulary::{Outcome, Reader, Target, Thing};
use super::{Called, Door, Effects, Keys};
use crate::cast;
use crate::machine::Bytes;
use alloy_dyn_abi::{DynSolType, Specifier};
use alloy_json_abi::{Event, Function};
use indenture_spec::{Value, When};
use indenture_term::{Number, Term};

/// One function of one contract.
#[derive(Clone)]
pub struct Entry<'a> {
    pub party: usize,
    pub door: Door,
    pub name: String,
    pub inputs: Vec<DynSolType>,
    pub abi: Option<&'a Function>,
}

/// A call that a specification makes.
#[derive(Clone)]
pub struct Request<'a> {
    pub target: Target,
    pub name: String,
    pub arguments: Vec<Value<Thing<'a>>>,
    pub when: When,
}

fn head_len(kind: &DynSolType) -> usize {
    if kind.is_dynamic() { 1 } else { kind.minimum_words() }
}

impl<'a> Reader<'a> {
    /// Those of that name. Bare bytecode has no names, so there the signature gives the selector.
    pub(super) fn entries(&self, party: usize, name: &str, types: Option<&str>) -> Vec<Entry<'a>> {
        let own = &self.roster.parties[party];
        let abi = own.contract.and_then(|contract| contract.abi.as_ref());
        let selector =
            types.map(|types| crate::replay::Call::selector_of(&alloy_primitives::keccak256(format!("{name}{types}"))[..]));
        let fits = |signature: &&crate::summary::Signature| {
            selector.map_or(signature.name == name, |selector| selector == signature.selector)
        };
        let entry = |signature: &crate::summary::Signature| Entry {
            party,
            door: Door::Function(signature.selector),
            name: name.to_owned(),
            inputs: crate::summary::Signature {
                parameters: types.unwrap_or(&signature.parameters).to_owned(),
                ..signature.clone()
            }
            .types(),
            abi: abi.and_then(|abi| abi.functions().find(|function| function.selector() == signature.selector.to_be_bytes())),
        };
        let mut found: Vec<Entry> = own.signatures.iter().filter(fits).map(entry).collect();
        let door = [("receive", Door::Receive), ("fallback", Door::Fallback)]
            .into_iter()
            .find(|&(special, _)| special == name && found.is_empty());
        found.extend(door.map(|(_, door)| Entry { party, door, name: name.to_owned(), inputs: Vec::new(), abi: None }));
        found
    }

    pub(super) fn one_entry(&self, party: usize, name: &str, types: Option<&str>) -> Result<Entry<'a>, String> {
        let (mut found, contract) = (self.entries(party, name, types), &self.roster.parties[party]);
        let known: Vec<String> = contract
            .signatures
            .iter()
            .filter(|known| known.name == name)
            .map(|known| format!("`{name}{}`", known.parameters))
            .collect();
        match (found.pop(), found.is_empty()) {
            (Some(entry), true) => Ok(entry),
            _ if known.is_empty() => Err(format!("`{}` has no public function `{name}`", contract.name)),
            _ => Err(format!("`{}` has {}", contract.name, known.join(" and "))),
        }
    }

    /// The latest call, if it was of this function. Empty data goes to the fallback of a contract that has no `receive`.
    pub(super) fn call_of(&self, entry: &Entry) -> Result<Option<&'a Called>, String> {
        let party = &self.roster.parties[entry.party];
        let receives = party.contract.and_then(|contract| contract.abi.as_ref()).is_some_and(|abi| abi.receive.is_some());
        let is_it = |called: &&Called| {
            called.door == entry.door || (called.door, entry.door, receives) == (Door::Receive, Door::Fallback, false)
        };
        Ok(self.step()?.called.filter(|called| called.target == party.address).filter(is_it))
    }

    fn effects(&self) -> Result<&'a Effects, String> {
        self.step()?.effects.as_ref().ok_or_else(|| "this isn't known before the call".into())
    }

    /// As a decoder that masks would read it.
    fn decode(&self, kind: &DynSolType, word: Term) -> Outcome<'a> {
        let terms = self.terms;
        Ok(Value::Number(match *kind {
            DynSolType::Bool => return Ok(Value::Truth(terms.truth(word))),
            DynSolType::Int(bits) => Number::signed(terms, terms.sign_extend(word, bits)),
            DynSolType::Uint(bits) => Number::word(terms, terms.slice(word, 0, bits)),
            DynSolType::Address => Number::word(terms, terms.slice(word, 0, 160)),
            DynSolType::FixedBytes(len) => Number::word(terms, terms.slice(word, 256 - 8 * len, 256)),
            _ => {
                return Err(format!(
                    "a specification can't read a `{}`; it reads numbers, addresses, truths and `bytesN`",
                    kind.sol_type_name()
                ));
            }
        }))
    }

    fn encode(&self, kind: &DynSolType, value: &Value<Thing<'a>>) -> Result<Term, String> {
        self.decode(kind, Term::ZERO)?;
        let word = self.word(value)?;
        Ok(if let DynSolType::FixedBytes(len) = kind { self.terms.shift_left(word, 256 - 8 * len) } else { word })
    }

    fn nth(&self, types: &[DynSolType], index: usize, word: impl FnOnce(usize) -> Term) -> Outcome<'a> {
        let kind = types.get(index).ok_or_else(|| format!("there are only {} values, counted from 0", types.len()))?;
        self.decode(kind, word(types[..index].iter().map(head_len).sum()))
    }

    pub(super) fn argument(&self, entry: &Entry, index: usize) -> Outcome<'a> {
        let called = self.call_of(entry)?;
        let any = |position: usize| {
            self.moment
                .arbitrary(&format!("word {position} for {:?} of {}", entry.door, self.roster.parties[entry.party].name), 256)
        };
        let given = |position: usize| {
            called
                .filter(|called| 4 + 32 * position < called.data.len())
                .map(|called| called.data.word(self.terms, 4 + 32 * position))
        };
        self.nth(&entry.inputs, index, |position| given(position).unwrap_or_else(|| any(position)))
    }

    fn outputs(entry: &Entry) -> Vec<DynSolType> {
        let declared = entry.abi.map(|function| function.outputs.iter().filter_map(|output| output.resolve().ok()).collect());
        declared.unwrap_or_else(|| vec![DynSolType::Uint(256)])
    }

    pub(super) fn result(&self, entry: &Entry, index: usize) -> Outcome<'a> {
        let effects = Some(self.effects()?).filter(|effects| effects.succeeded).zip(self.call_of(entry)?);
        let given = |position: usize| {
            effects
                .filter(|(effects, _)| 32 * position + 32 <= effects.output.len())
                .map(|(effects, _)| effects.output.word(self.terms, 32 * position))
        };
        let any = |position: usize| {
            self.moment
                .arbitrary(&format!("word {position} from {:?} of {}", entry.door, self.roster.parties[entry.party].name), 256)
        };
        self.nth(&Self::outputs(entry), index, |position| given(position).unwrap_or_else(|| any(position)))
    }

    /// The functions that the request may reach, each with when it does, and its data.
    fn routes(&self, request: &Request<'a>) -> Result<Vec<(Term, Entry<'a>, Bytes)>, String> {
        let (terms, mut routes) = (self.terms, Vec::new());
        for (index, party) in self.roster.parties.iter().enumerate() {
            let is_it = match request.target {
                Target::Party(own) => terms.number((own == index).into()),
                Target::Account(account) => terms.eq(account, terms.constant(cast::word(party.address))),
            };
            let mut fitting = self
                .entries(index, &request.name, None)
                .into_iter()
                .filter(|entry| entry.inputs.len() == request.arguments.len());
            let (Some(entry @ Entry { door: Door::Function(selector), .. }), None) = (fitting.next(), fitting.next()) else {
                continue;
            };
            if is_it != Term::FALSE || matches!(request.target, Target::Account(_)) {
                let words = entry
                    .inputs
                    .iter()
                    .zip(&request.arguments)
                    .map(|(kind, value)| self.encode(kind, value))
                    .collect::<Result<Vec<_>, _>>()?;
                routes.push((
                    is_it,
                    entry,
                    Bytes([Bytes::constant(&selector.to_be_bytes()).0, Bytes::from_words(terms, &words).0].concat()),
                ));
            }
        }
        let whose = if let Target::Party(party) = request.target {
            format!("`{}` has no", self.roster.parties[party].name)
        } else {
            "no contract has a".into()
        };
        let count = request.arguments.len();
        if routes.is_empty() {
            Err(format!("{whose} single public function `{}` that takes {count} arguments", request.name))
        } else {
            Ok(routes)
        }
    }

    pub(super) fn would_succeed(&self, request: &Request<'a>, sender: Term) -> Outcome<'a> {
        let routes = self.routes(request)?;
        let outside = || self.any_value(&format!("an outside `{}` succeeds", request.name), &routes[0].2.words(self.terms), 1);
        let mut succeeds = if matches!(request.target, Target::Party(_)) { Term::FALSE } else { outside() };
        for (is_it, entry, data) in routes.into_iter().filter(|(is_it, ..)| *is_it != Term::FALSE) {
            let (holds, _) = self.moment.call(self.roster.parties[entry.party].address, data, Some(sender), request.when)?;
            succeeds = self.terms.ite(is_it, holds, succeeds);
        }
        Ok(Value::Truth(succeeds))
    }

    /// What the call returns; any value if it fails.
    pub(super) fn answer(&self, request: &Request<'a>, index: usize) -> Outcome<'a> {
        let (terms, routes) = (self.terms, self.routes(request)?);
        let (outputs, mut error) = (Self::outputs(&routes[0].1), None);
        let value = self.nth(&outputs, index, |position| {
            let about =
                [routes[0].2.words(terms), vec![terms.number((request.when == When::Before).into()), routes[0].0]].concat();
            let any = || self.any_value(&format!("word {position} of a failed `{}`", request.name), &about, 256);
            let mut word = None;
            for (is_it, entry, data) in routes.iter().filter(|(is_it, ..)| *is_it != Term::FALSE) {
                match self.moment.call(self.roster.parties[entry.party].address, data.clone(), None, request.when) {
                    Ok((succeeds, words)) => {
                        let (holds, own) = (terms.both(*is_it, succeeds), words.get(position).copied().unwrap_or_else(any));
                        word = Some(if holds == Term::TRUE { own } else { terms.ite(holds, own, word.unwrap_or_else(any)) });
                    }
                    Err(why) => error = Some(format!("`{}` can't be called from a specification: {why}", request.name)),
                }
            }
            word.unwrap_or_else(any)
        });
        error.map_or(value, Err)
    }

    pub(super) fn sum_of_getter(&self, target: Target, name: &str, when: When) -> Option<Result<Number, String>> {
        let Target::Party(party) = target else { return None };
        let entry = self.entries(party, name, None).pop().filter(|entry| !entry.inputs.is_empty())?;
        let keys: Vec<Keys> =
            entry.inputs.iter().map(|kind| Keys::Bits(if *kind == DynSolType::Address { 160 } else { 256 })).collect();
        Some(self.moment.sum(&keys, &|keys| {
            let arguments = keys.iter().map(|&key| Value::Number(Number::word(self.terms, key))).collect();
            let request = Request { target, name: name.to_owned(), arguments, when };
            let (_, entry, data) = self.routes(&request)?.remove(0);
            let (_, words) = self.moment.call(self.roster.parties[entry.party].address, data, None, when)?;
            Ok(words.first().copied().unwrap_or(Term::ZERO))
        }))
    }

    pub(super) fn events(&self, party: usize, name: &str) -> &'a [Event] {
        let abi = self.roster.parties[party].contract.and_then(|contract| contract.abi.as_ref());
        abi.and_then(|abi| abi.event(name)).map_or(&[], Vec::as_slice)
    }

    /// With no `values`, any will do.
    pub(super) fn emitted(&self, party: usize, name: &str, values: Option<&[Value<Thing<'a>>]>) -> Outcome<'a> {
        let (terms, effects, mut matches) = (self.terms, self.effects()?, Vec::new());
        let events: Vec<&Event> = self
            .events(party, name)
            .iter()
            .filter(|event| values.is_none_or(|values| values.len() == event.inputs.len()))
            .collect();
        let mut about = Vec::new();
        for event in events.first().map(|_| &events).ok_or_else(|| format!("no event `{name}` has that many values"))? {
            let (mut topics, mut data) =
                (vec![terms.constant(event.selector().into()); usize::from(!event.anonymous)], Vec::new());
            for (input, value) in event.inputs.iter().zip(values.unwrap_or_default()) {
                let word = self.encode(&input.resolve().map_err(|error| error.to_string())?, value)?;
                if input.indexed {
                    topics.push(word)
                } else {
                    data.push(word)
                }
                about.push(word);
            }
            for (_, own, bytes) in effects
                .logs
                .iter()
                .filter(|(emitter, own, _)| *emitter == self.roster.parties[party].address && own.len() == event.num_topics())
            {
                let pairs = own.iter().copied().zip(&topics).chain((0..).map(|index| bytes.word(terms, 32 * index)).zip(&data));
                matches.push(terms.all(pairs.map(|(actual, &wanted)| terms.eq(actual, wanted))));
            }
        }
        matches.extend(effects.is_partial.then(|| self.any_value(&format!("a loop emits `{name}` of {party}"), &about, 1)));
        Ok(Value::Truth(terms.any(matches)))
    }

    pub(super) fn paid(&self, from: Term, to: Option<Term>) -> Outcome<'a> {
        let (terms, effects) = (self.terms, self.effects()?);
        let counted = |&[payer, payee, amount]: &[Term; 3]| {
            terms.ite(terms.both(terms.eq(payer, from), to.map_or(Term::TRUE, |to| terms.eq(payee, to))), amount, Term::ZERO)
        };
        let unseen = effects.is_partial.then(|| self.any_value("what a loop pays", &[from, to.unwrap_or(from)], 256));
        Ok(Value::Number(
            effects
                .payments
                .iter()
                .map(counted)
                .chain(unseen)
                .fold(Number::constant(0), |sum, amount| &sum + &Number::word(terms, amount)),
        ))
    }
}
