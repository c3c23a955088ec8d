//! A platform with the words `x` and `y`, the signed word `s`, the truths `p` and `q`, a mapping `m` whose two entries are `x`
//! and `y`, and a contract `C` whose function `f` is called when `q` holds after the step, and succeeds when `p` does.

use indenture_spec::{Value, Vocabulary, When};
use indenture_term::{Memo, Number, Range, Term, Terms, U256};
use std::cell::RefCell;
use std::collections::BTreeMap;

/// `x`, `y`, `s`, `p` and `q`.
pub type State = [U256; 5];

#[derive(Clone, Debug)]
pub enum Thing {
    Contract,
    Function,
    Called,
    Mapping(When),
}

type Answer = Result<Value<Thing>, String>;

pub struct Mock<'a> {
    terms: &'a Terms,
    symbolic: bool,
    before: Option<[Term; 5]>,
    after: [Term; 5],
    /// What `remembered` and `chosen` give, or else zero.
    pub known: BTreeMap<String, U256>,
    /// Every word handed out for a key, in order.
    pub asked: RefCell<Vec<(String, Term)>>,
    /// The value that each variable stands for.
    pub values: RefCell<BTreeMap<Term, U256>>,
}

impl<'a> Mock<'a> {
    /// If `symbolic`, every word is a variable, and only [`Mock::value`] knows what it stands for.
    pub fn new(terms: &'a Terms, symbolic: bool, before: Option<State>, after: State) -> Self {
        let (known, asked, values) = Default::default();
        let mock = Self { terms, symbolic, before: None, after: [Term::ZERO; 5], known, asked, values };
        let words = |state: State| std::array::from_fn(|index| mock.word(state[index], if index < 3 { 256 } else { 1 }));
        Self { before: before.map(words), after: words(after), ..mock }
    }

    pub fn any_step(terms: &'a Terms) -> Self {
        Self::new(terms, true, Some(State::default()), State::default())
    }

    pub fn value(&self, term: Term) -> U256 {
        let values = self.values.borrow();
        let memo = Memo::new(values.iter().map(|(&variable, &value)| (variable, self.terms.constant(value))).collect());
        self.terms.value(self.terms.substitute(term, &memo)).unwrap()
    }

    fn word(&self, value: U256, bits: u16) -> Term {
        assert!(value.bit_len() <= bits.into());
        if !self.symbolic {
            return self.terms.constant(value);
        }
        let variable = self.terms.variable(Range::bits(bits.into()), U256::ZERO);
        self.values.borrow_mut().insert(variable, value);
        variable
    }

    fn keyed(&self, key: &str, bits: u16) -> Term {
        let earlier = self.asked.borrow().iter().find(|(asked, _)| asked == key).map(|&(_, term)| term);
        earlier.unwrap_or_else(|| {
            let term = self.word(self.known.get(key).copied().unwrap_or_default(), bits);
            self.asked.borrow_mut().push((key.to_owned(), term));
            term
        })
    }

    fn state(&self, when: When) -> [Term; 5] {
        if when == When::Before { self.before.unwrap() } else { self.after }
    }
}

impl Vocabulary for Mock<'_> {
    type Thing = Thing;

    fn name(&self, name: &str, when: When) -> Answer {
        let [x, y, s, p, q] = self.state(when);
        Ok(match name {
            "x" => Value::Number(Number::word(self.terms, x)),
            "y" => Value::Number(Number::word(self.terms, y)),
            "s" => Value::Number(Number::signed(self.terms, s)),
            "p" => Value::Truth(p),
            "q" => Value::Truth(q),
            "m" => Value::Thing(Thing::Mapping(when)),
            "C" => Value::Thing(Thing::Contract),
            "FUNCTION" => Value::Thing(Thing::Called),
            _ => return Err(format!("nothing is named `{name}`")),
        })
    }

    fn member(&self, _: &Value<Thing>, name: &str, when: When) -> Answer {
        self.name(name, when).or_else(|error| if name == "f" { Ok(Value::Thing(Thing::Function)) } else { Err(error) })
    }

    fn index(&self, of: &Thing, key: &Value<Thing>, _: When) -> Answer {
        let (Thing::Mapping(when), Value::Number(key)) = (of, key) else { return Err("no such element".into()) };
        let [x, y, ..] = self.state(*when);
        Ok(Value::Number(Number::word(self.terms, self.terms.ite(self.terms.equal(key, &Number::constant(0)), x, y))))
    }

    fn call(&self, callee: &Thing, _: &[Value<Thing>], _: When) -> Answer {
        Ok(Value::Thing(callee.clone()))
    }

    fn signature(&self, callee: &Thing, _: &str, _: When) -> Answer {
        Ok(Value::Thing(callee.clone()))
    }

    fn plain(&self, thing: &Thing) -> Answer {
        Err(format!("{thing:?} has no value"))
    }

    fn equal(&self, a: &Value<Thing>, b: &Value<Thing>) -> Option<Result<Term, String>> {
        matches!((a, b), (Value::Thing(Thing::Called), Value::Thing(Thing::Function))).then_some(Ok(self.after[4]))
    }

    fn sum(&self, of: &Thing) -> Option<Result<Number, String>> {
        let Thing::Mapping(when) = of else { return None };
        let [x, y, ..] = self.state(*when).map(|word| Number::word(self.terms, word));
        Some(Ok(&x + &y))
    }

    fn is_called(&self, function: &Thing) -> Result<Term, String> {
        if matches!(function, Thing::Function) { Ok(self.after[4]) } else { Err("this is no function".into()) }
    }

    fn succeeded(&self) -> Term {
        self.after[3]
    }

    fn is_first(&self) -> bool {
        self.before.is_none()
    }

    fn remembered(&self, key: &str, bits: u16) -> Term {
        assert!(!self.is_first());
        self.keyed(key, bits)
    }

    fn chosen(&self, key: &str, bits: u16) -> Term {
        self.keyed(key, bits)
    }

    fn arbitrary(&self, key: &str, bits: u16) -> Term {
        self.keyed(key, bits)
    }
}
