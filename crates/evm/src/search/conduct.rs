//! Who may send a transaction, and how they and the accounts that they call may behave.

use super::Stage;
use crate::cast;
use crate::machine::{Event, Function, Meaning, OutsideCall, ValueKind};
use crate::summary::Path;
use alloy_primitives::Address;
use indenture_solver::{Answer, Effort};
use indenture_term::{Op, Range, Term};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Senders {
    Only(Address),
    /// The deployer, the user and the holders of roles.
    Honest,
    /// Either of the attacker's accounts.
    Hostile,
    /// The honest senders and the attacker.
    Anyone,
    AnyoneButUser,
}

/// What an honest sender may do with the attacker's address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Trust {
    None,
    /// Pay or credit it, but not store it, which would give it a role.
    Credit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Conduct {
    pub senders: Senders,
    pub trust: Trust,
    /// The attacker's arithmetic may wrap.
    pub wraps: bool,
    /// The attacker may rely on outside contracts' answers, and on knowing what hashes to a stored value.
    pub aided: bool,
    /// The attacker has seen honest people's signatures.
    pub copies: bool,
    /// Honest accounts may refuse a call, and tokens return `false`.
    pub refusals: bool,
    /// Honest outside contracts' answers fit in [`cast::HONEST_BITS`].
    pub modest: bool,
    /// Those in charge pass ordinary numbers, and the user no zeros.
    pub typical: bool,
    /// In a prefix, no honest transaction follows one of the attacker's.
    pub honest_first: bool,
    /// The path may destroy a contract or hand over to unknown code, after which nothing can follow.
    pub ends_story: bool,
}

impl Conduct {
    /// The attacker gets no help from anyone.
    pub const STRICT: Conduct = Conduct {
        senders: Senders::Anyone,
        trust: Trust::None,
        wraps: false,
        aided: false,
        copies: false,
        refusals: false,
        modest: false,
        typical: false,
        honest_first: false,
        ends_story: false,
    };
    /// The attacker is a customer like any other.
    pub const ORDINARY: Conduct = Conduct { trust: Trust::Credit, aided: true, ..Conduct::STRICT };

    pub const fn by(self, senders: Senders) -> Conduct {
        Conduct { senders, ..self }
    }

    pub const fn by_attacker(self) -> Conduct {
        self.by(Senders::Only(cast::ATTACKER))
    }

    pub const fn last(self) -> Conduct {
        Conduct { ends_story: true, ..self }
    }
}

impl Stage<'_> {
    pub fn senders(&self, senders: Senders) -> Vec<Address> {
        let in_charge = || [cast::DEPLOYER].into_iter().chain(self.system.role_holders.iter().copied());
        match senders {
            Senders::Only(sender) => vec![sender],
            Senders::Hostile => cast::HOSTILE.to_vec(),
            Senders::Honest => [cast::USER].into_iter().chain(in_charge()).collect(),
            Senders::Anyone => [cast::USER, cast::ATTACKER].into_iter().chain(in_charge()).collect(),
            Senders::AnyoneButUser => [cast::ATTACKER].into_iter().chain(in_charge()).collect(),
        }
    }

    pub fn is_hostile(&self, account: Term) -> Term {
        self.is_among(account, cast::HOSTILE)
    }

    pub fn is_among(&self, account: Term, accounts: impl IntoIterator<Item = Address>) -> Term {
        self.terms.any(accounts.into_iter().map(|member| self.terms.eq(account, self.address(member))))
    }

    /// The condition, in the path's own terms, under which it is conduct of this kind.
    pub fn admits(&self, conduct: Conduct, entry: usize, path: &Path) -> Term {
        let terms = self.terms;
        let hands_over = terms.any(path.calls().filter(|call| call.delegated).map(|call| call.callee));
        let lasts = if conduct.ends_story {
            Term::TRUE
        } else if path.self_destruct().is_some() {
            Term::FALSE
        } else {
            terms.not(hands_over)
        };
        let senders = self.senders(conduct.senders);
        let [hostile, honest] =
            [true, false].map(|hostile| senders.iter().any(|sender| cast::HOSTILE.contains(sender) == hostile));
        let own = match (hostile, honest) {
            (true, false) => self.admits_attacker(conduct, path),
            (false, true) => self.admits_honest(conduct, entry, path),
            _ => terms.ite(
                self.is_hostile(self.system.template.caller),
                self.admits_attacker(conduct, path),
                self.admits_honest(conduct, entry, path),
            ),
        };
        terms.all([lasts, own, self.admits_callees(conduct, path)])
    }

    /// Only a wrap that the sender brings about is theirs to avoid.
    fn never_wraps(&self, path: &Path) -> Term {
        let is_chosen = |condition: &Term| self.mentions([*condition], |term| self.is_argument(term));
        self.terms.not(self.terms.any(path.wraps().map(|wrap| wrap.condition).filter(is_chosen)))
    }

    fn signed_by(&self, path: &Path, signers: &[Address]) -> Term {
        let signer = |event: &Event| if let Event::Recover { signer, .. } = event { Some(*signer) } else { None };
        let is_allowed = |signer: Term| self.terms.either(self.terms.not(signer), self.is_among(signer, signers.iter().copied()));
        self.terms.all(path.events.iter().filter_map(signer).map(is_allowed))
    }

    pub fn honest_signers(&self) -> Vec<Address> {
        [cast::DEPLOYER, cast::USER].into_iter().chain(self.system.genesis.parties.iter().copied()).collect()
    }

    fn admits_attacker(&self, conduct: Conduct, path: &Path) -> Term {
        let terms = self.terms;
        let signers = [cast::HOSTILE.to_vec(), if conduct.copies { self.honest_signers() } else { Vec::new() }].concat();
        let mut conditions = vec![self.signed_by(path, &signers)];
        conditions.extend((!conduct.wraps).then(|| self.never_wraps(path)));
        if !conduct.aided {
            let asked = path.calls().filter(|call| self.may_stand_guard(path, call));
            conditions.extend(asked.map(|call| terms.either(self.is_hostile(call.callee), call.to_token)));
            conditions.extend((!conduct.copies && self.needs_secret(path)).then_some(Term::FALSE));
        }
        terms.all(conditions)
    }

    /// Whether the callee may be what keeps the attacker out: it is asked something, or told of an amount that the
    /// path doesn't book by itself first. A mere notice, such as to a log, is no such thing.
    fn may_stand_guard(&self, path: &Path, call: &OutsideCall) -> bool {
        let answer: Vec<Term> = call.answer.sources().collect();
        let is_asked =
            !call.opens_epoch && call.value == Term::ZERO || self.mentions(self.deciders(path), |term| answer.contains(&term));
        let is_number = |term: &Term| matches!(self.meaning(*term), Some(Meaning::Argument(_, ValueKind::Unsigned(_))));
        let told: Vec<Term> = self.ingredients(call.input.sources()).into_iter().filter(is_number).collect();
        let amounts = path.stores().map(|write| write.value).chain(self.payouts(path).map(|payment| payment.amount));
        let later = path.events.iter().skip_while(|event| !matches!(event, Event::Call(other) if std::ptr::eq(&**other, call)));
        let is_last_word = path.stores().next().is_some() && !later.into_iter().any(|event| matches!(event, Event::Write(_)));
        !call.input.is_empty() && (is_asked || !is_last_word && self.mentions(amounts, |term| told.contains(&term)))
    }

    /// Whether the path is for those who know what hashes to some given value: a password, a Merkle proof. The sender's own
    /// commitment is no secret from them.
    pub fn needs_secret(&self, path: &Path) -> bool {
        let terms = self.terms;
        let is_input = |term: Term| matches!(self.meaning(term), Some(Meaning::Argument(..) | Meaning::Caller));
        let is_digest =
            |term: Term| matches!(terms.op(term), Op::Hash { .. }) || Function::of(terms, term) == Some(Function::Precompile);
        let opens = |digest: Term, lock: Term| {
            is_digest(digest)
                && self.mentions([digest], is_input)
                && self.meaning(lock).is_none()
                && !self.reads([lock]).into_iter().any(|cell| self.is_keyed_by_caller(cell))
        };
        path.conditions().filter_map(|condition| terms.binary(Op::Eq, condition)).any(|(a, b)| opens(a, b) || opens(b, a))
    }

    fn admits_honest(&self, conduct: Conduct, entry: usize, path: &Path) -> Term {
        let terms = self.terms;
        let mut conditions = vec![self.never_wraps(path), self.signed_by(path, &self.honest_signers())];
        let mut numbers = Vec::new();
        for (argument, kind) in self.arguments(entry) {
            let range = self.system.honest_range(terms, argument, conduct.trust == Trust::Credit);
            conditions.push(terms.le(argument, terms.constant(range.high)));
            // A contract that is made its own owner may be anybody's through a forwarded call.
            if kind == ValueKind::Address && conduct.trust == Trust::None && self.system.is_appointee(argument) {
                conditions.push(terms.ne(argument, self.address(self.system.entries[entry].target)));
            }
            if kind != ValueKind::Address && conduct.trust == Trust::None && self.mentions_as_account(path, argument) {
                conditions.push(terms.not(self.is_hostile(terms.slice(argument, 0, 160))));
            }
            numbers.extend(matches!(kind, ValueKind::Unsigned(_)).then_some(argument));
        }
        if conduct.typical && !numbers.is_empty() {
            let by_user = terms.eq(self.system.template.caller, self.address(cast::USER));
            conditions.push(terms.ite(
                by_user,
                terms.all(numbers.iter().map(|&number| terms.truth(number))),
                self.typical(path, &numbers),
            ));
        }
        terms.all(conditions)
    }

    /// Whether a word that isn't typed as an address is cut down to one, used as a key, or stored whole.
    fn mentions_as_account(&self, path: &Path, argument: Term) -> bool {
        let terms = self.terms;
        let uses = |term: Term| {
            matches!(terms.op(term), Op::Slice { low: 0, len: 160 } | Op::Hash { .. })
                && terms.node(term).args.contains(&argument)
        };
        let is_stored = terms.range(argument).high.bit_len() >= 160 && path.stores().any(|write| write.value == argument);
        is_stored || self.mentions(path.writes().flat_map(|write| [write.cell.owner, write.cell.key, write.value]), uses)
    }

    fn is_modest(&self, number: Term) -> Term {
        self.terms.le(number, self.terms.constant(Range::bits(cast::HONEST_BITS.into()).high))
    }

    /// Gives each number the usual value, if the path's guards allow it.
    fn typical(&self, path: &Path, numbers: &[Term]) -> Term {
        let terms = self.terms;
        let mut conditions: Vec<Term> = path.conditions().collect();
        let guards = conditions.len();
        // What is compared with the state is an id or a deadline more often than a setting, and stays free.
        let is_state = |term: Term| matches!(terms.op(term), Op::Apply { .. }) || self.meaning(term) == Some(Meaning::Timestamp);
        let is_tied = |number: Term| {
            path.conditions()
                .any(|condition| self.mentions([condition], |term| term == number) && self.mentions([condition], is_state))
        };
        for &number in numbers.iter().filter(|&&number| !is_tied(number)) {
            conditions.push(terms.eq(number, terms.constant(cast::TYPICAL_NUMBER)));
            if matches!(self.solver.solve(&conditions, Effort::Guess), Answer::Unsat) {
                conditions.pop();
            }
        }
        terms.all(conditions.split_off(guards))
    }

    fn admits_callees(&self, conduct: Conduct, path: &Path) -> Term {
        let terms = self.terms;
        let calls: Vec<&OutsideCall> = path.calls().collect();
        let mut conditions = Vec::new();
        for (index, call) in calls.iter().enumerate() {
            let hostile = self.is_hostile(call.callee);
            conditions.extend((!conduct.refusals).then(|| terms.both(call.honours, terms.either(call.accepts, hostile))));
            if conduct.modest {
                conditions.extend(call.answer.sources().map(|word| terms.either(hostile, self.is_modest(word))));
            }
            // Replay scripts one reaction for each account and selector.
            let selector = call.input.selector(terms);
            for earlier in calls[..index].iter().filter(|earlier| earlier.input.selector(terms) == selector) {
                let words = earlier.answer.sources().zip(call.answer.sources());
                let alike = [(earlier.accepts, call.accepts), (earlier.honours, call.honours)].into_iter().chain(words);
                conditions
                    .push(terms.implies(terms.eq(earlier.callee, call.callee), terms.all(alike.map(|(a, b)| terms.eq(a, b)))));
            }
        }
        terms.all(conditions)
    }
}
