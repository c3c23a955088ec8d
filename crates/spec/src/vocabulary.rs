//! What a platform supplies.

use indenture_term::{Number, Term};

/// The state before or after the latest step. At deployment only `After` is asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum When {
    Before,
    After,
}

#[derive(Clone, Debug)]
pub enum Value<T> {
    Truth(Term),
    /// Addresses and `bytesN` too.
    Number(Number),
    /// In units of its last place, with how many places it has.
    Decimal(Number, u32),
    Text(String),
    /// Whatever else the platform has: a contract, a mapping, a function.
    Thing(T),
}

/// What a quantified variable of one of the platform's own types stands for.
pub enum Range<T> {
    /// One arbitrary value for the whole run.
    Chosen(Value<T>),
    /// Each of these in turn, where its condition holds.
    Members(Vec<(Term, Value<T>)>),
}

/// The meaning of names at one step. Errors are messages, to which the caller adds the place.
///
/// A thing that belongs to a state must keep the `When` that it was found at: in `prev(C.m)[k]`, `index` is given `After`.
pub trait Vocabulary {
    type Thing: Clone;

    const HAS_DECIMALS: bool = false;

    fn range(&self, _key: &str, domain: &str, _when: When) -> Result<Range<Self::Thing>, String> {
        Err(format!("expected `address`, `bool`, `uintN`, `intN` or `bytesN`, found `{domain}`"))
    }

    /// The decimal places of a collection's [`sum`](Self::sum).
    fn places(&self, _collection: &Self::Thing) -> u32 {
        0
    }

    fn name(&self, name: &str, when: When) -> Result<Value<Self::Thing>, String>;

    fn member(&self, of: &Value<Self::Thing>, name: &str, when: When) -> Result<Value<Self::Thing>, String>;

    /// A number as the key may be negative, or beyond any word.
    fn index(&self, of: &Self::Thing, key: &Value<Self::Thing>, when: When) -> Result<Value<Self::Thing>, String>;

    /// Also for `f()`, which may be meant as a signature.
    fn call(&self, callee: &Self::Thing, arguments: &[Value<Self::Thing>], when: When) -> Result<Value<Self::Thing>, String>;

    /// `types` is canonical, as in `(address,uint256)`.
    fn signature(&self, callee: &Self::Thing, types: &str, when: When) -> Result<Value<Self::Thing>, String>;

    /// A truth or a number, for an operator that needs one. The error says what the thing is.
    fn plain(&self, thing: &Self::Thing) -> Result<Value<Self::Thing>, String>;

    /// Asked first when either side is a thing or a text. `None` compares the plain values.
    fn equal(&self, a: &Value<Self::Thing>, b: &Value<Self::Thing>) -> Option<Result<Term, String>>;

    /// `None` if the thing is no collection.
    fn sum(&self, of: &Self::Thing) -> Option<Result<Number, String>>;

    /// Whether the latest step is an attempt to call the function.
    fn is_called(&self, function: &Self::Thing) -> Result<Term, String>;

    /// Whether that attempt succeeded.
    fn succeeded(&self) -> Term;

    /// Whether the latest step is the deployment.
    fn is_first(&self) -> bool;

    /// A monitor's value after the step before; never asked at deployment. In a predicate, its value in that state.
    fn remembered(&self, key: &str, bits: u16) -> Term;

    /// One arbitrary value for the whole run. Formulas from different files may use one key with different `bits`.
    fn chosen(&self, key: &str, bits: u16) -> Term;

    /// Any value, anew at each step. Definitions constrain it, so two steps, or two paths of one, must not share it.
    fn arbitrary(&self, key: &str, bits: u16) -> Term;
}
