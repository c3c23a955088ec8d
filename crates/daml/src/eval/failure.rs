//! Every way in which evaluation ends without a value.

use super::Machine;
use crate::lf::DataId;
use crate::value::{ContractId, Map, Value};
use indenture_solver::Exhausted;

pub type Result<T> = std::result::Result<T, Box<Failure>>;

#[derive(Clone, Debug)]
pub enum Failure {
    /// The only one that can be caught. It holds an `Any`.
    Exception(Value),
    /// The builtin `error` of before there were exceptions.
    Error(String),
    Status(Status),
    Refused(Refusal),
    NotComparable,
    /// A cryptographic builtin was given something else than it takes.
    Malformed(&'static str, String),
    /// From here on the fault isn't the contract's.
    Unsupported(String),
    Exhausted(Exhausted),
    /// A symbolic run passed one of its bounds.
    Cut(&'static str),
}

#[derive(Clone, Debug)]
pub struct Status {
    pub id: String,
    pub category: i64,
    pub message: String,
    pub meta: Map,
}

/// What the ledger model forbids.
#[derive(Clone, Debug)]
pub enum Refusal {
    /// What was tried, by whose authority, and whose it takes.
    Unauthorized {
        what: String,
        present: Vec<Value>,
        required: Vec<Value>,
    },
    /// The parties of a contract or a choice don't make sense.
    IllFormed(String),
    NotFound(ContractId),
    NotActive(ContractId),
    NotEffective(ContractId),
    NotVisible(ContractId),
    KeyNotFound(DataId, Value),
    DuplicateKey(DataId, Value),
    KeyHoldsId,
    Precondition(DataId),
    WronglyTyped {
        id: ContractId,
        expected: DataId,
        actual: DataId,
    },
    NotImplemented {
        id: ContractId,
        interface: DataId,
        template: DataId,
    },
    Upgrade(String),
    Nesting,
    Other(String),
}

impl From<Refusal> for Box<Failure> {
    fn from(refusal: Refusal) -> Self {
        Failure::Refused(refusal).into()
    }
}

impl Failure {
    /// The package doesn't type-check, which no compiler's does.
    pub fn ill_typed<T>(what: &str) -> Result<T> {
        Err(Failure::Unsupported(format!("ill-typed code, at {what}")).into())
    }

    /// Whether it says nothing of what a real ledger would do.
    pub fn is_inconclusive(&self) -> bool {
        matches!(self, Failure::Unsupported(_) | Failure::Exhausted(_) | Failure::Cut(_))
    }
}

impl Machine<'_> {
    pub fn explain(&mut self, failure: &Failure) -> String {
        match failure {
            Failure::Exception(exception) => {
                let message = self.exception_message(exception).ok();
                let kind = if let Value::Any(any) = exception { any.0.show(self.program) } else { String::new() };
                format!("{kind}: {}", message.as_ref().and_then(Value::as_str).unwrap_or("(its message fails too)").trim_end())
            }
            Failure::Error(message) => format!("error: {message}"),
            Failure::Status(status) => format!("{}: {}", status.id, status.message),
            Failure::Refused(refusal) => self.explain_refusal(refusal),
            Failure::NotComparable => "functions can't be compared".into(),
            Failure::Malformed(what, text) => format!("`{text}` is no valid {what}"),
            Failure::Unsupported(what) => format!("evaluation came to {what}, which isn't supported"),
            Failure::Exhausted(Exhausted::Time) => "time ran out; raise --timeout".into(),
            Failure::Exhausted(Exhausted::Work) => "the work allowed ran out; raise --budget".into(),
            Failure::Cut(what) => format!("the search came to {what}"),
        }
    }

    fn explain_refusal(&self, refusal: &Refusal) -> String {
        let program = self.program;
        let show = |value: &Value| crate::value::show(program, value, &());
        let parties = |parties: &[Value]| parties.iter().map(show).collect::<Vec<_>>().join(", ");
        let contract = |id: ContractId| match self.ledger.contract(id) {
            Some(contract) => format!("{} #{}", program.short(contract.template), id.0),
            None => format!("#{}", id.0),
        };
        match refusal {
            Refusal::Unauthorized { what, present, required } => {
                format!("{what} needs the authority of {}, and has only that of {}", parties(required), parties(present))
            }
            Refusal::NotFound(id) => format!("there is no contract {}", contract(*id)),
            Refusal::NotActive(id) => format!("{} is archived", contract(*id)),
            Refusal::NotEffective(id) => format!("{} is created at a later time", contract(*id)),
            Refusal::NotVisible(id) => format!("{} isn't visible to those who submit", contract(*id)),
            Refusal::KeyNotFound(template, key) => format!("no {} has the key {}", program.short(*template), show(key)),
            Refusal::DuplicateKey(template, key) => format!("another {} has the key {}", program.short(*template), show(key)),
            Refusal::KeyHoldsId => "a key can't hold a contract id".into(),
            Refusal::Precondition(template) => format!("the `ensure` of {} doesn't hold", program.short(*template)),
            Refusal::WronglyTyped { id, expected, .. } => format!("{} is no {}", contract(*id), program.short(*expected)),
            Refusal::NotImplemented { id, interface, .. } => {
                format!("{} doesn't implement {}", contract(*id), program.short(*interface))
            }
            Refusal::Nesting => format!("a value nests over {} levels deep", crate::ledger::DEEPEST_VALUE),
            Refusal::IllFormed(text) | Refusal::Upgrade(text) | Refusal::Other(text) => text.clone(),
        }
    }
}
