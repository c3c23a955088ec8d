//! What the machine does differently for a proof, where a path must cover all that can happen and not just some of it.

use super::call::Call;
use super::memory::{Data, Source};
use super::precompile::LAST_PRECOMPILE;
use super::{Bytes, Cell, Context, Ending, Function, Machine, Meaning, Site, Space, Step, Stop};
use alloy_primitives::{Address, U256};
use indenture_term::{Memo, Op, Range, Term, Terms};
use revm::primitives::hardfork::SpecId;
use std::rc::Rc;

/// Words of an outside answer that are spelt out, if the caller asks for fewer.
const ANSWER_WORDS: usize = 3;
const LAST_LOW_PRECOMPILE: usize = 0x11;
pub const PANIC_ASSERTION: [u8; 36] = {
    let mut data = [0; 36];
    (data[0], data[1], data[2], data[3], data[35]) = (0x4e, 0x48, 0x7b, 0x71, 1);
    data
};

/// What a world that is used for proofs also knows.
pub trait Proving {
    /// No account has code but those of the world, and Foundry's cheatcodes work.
    fn is_closed(&self) -> bool;
    fn is_deploying(&self) -> bool;
    /// Whether a call between its contracts may fail for lack of gas.
    fn may_starve(&self) -> bool;
    fn uses_transient_storage(&self) -> bool;
    fn new_epoch(&self) -> u32;
    /// The `assert` that the instruction was compiled from.
    fn assertion_at(&self, code: &std::sync::Arc<super::Code>, site: Site) -> Option<usize>;
}

/// What a variable that belongs to one path is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fresh {
    Word(u16),
    /// It only tells one thing from another.
    Tag,
    /// The length of an answer, with the length that was asked for.
    AnswerLen(u32),
    /// Ether that is there already, or is forced in.
    Gift,
    /// That a callee does as it is asked.
    Accepts,
    Starves,
    /// How many times a loop has gone round. No transaction has gas for more than fit.
    Turns,
}

/// The state of some epoch with these writes, oldest first.
#[derive(Clone, Debug, Default)]
pub struct Changes {
    pub epoch: u32,
    pub writes: Vec<(Cell, Term)>,
}

/// What happens on a path, in order. Unlike an event, an entry stays when its call is reverted.
#[derive(Clone, Debug)]
pub enum Entry {
    Assume(Term),
    Prefer(Term),
    Access(Cell),
    /// The outside may call back. With no epoch, it can't change anything.
    Yield {
        site: Site,
        changes: Changes,
        epoch: Option<u32>,
    },
    CallOut {
        callee: Term,
        accepts: bool,
        is_frozen: bool,
        answer_len: Term,
        answer: Vec<Term>,
    },
    Gift {
        account: Address,
        amount: Term,
        is_forced: bool,
    },
    /// An `assert` fails: that one, if it can be told which.
    Failure {
        site: Site,
        code: std::sync::Arc<super::Code>,
        assertion: Option<usize>,
        is_panic: bool,
    },
    /// A cheatcode's assertion.
    Expect(Term),
    /// A cheatcode's symbolic value.
    Pick(Vec<Term>),
}

/// The latest jump in a call that belongs to an `assert`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Blame {
    assertion: Option<usize>,
    is_latest_jump: bool,
    /// The latest call failed an assertion, so the same failure here may just pass it on.
    may_pass_on: bool,
}

impl Blame {
    pub fn jump(&mut self, assertion: Option<usize>) {
        *self = Self { assertion: assertion.or(self.assertion), is_latest_jump: assertion.is_some(), ..*self };
    }

    pub fn after_call(failed_assertion: bool) -> Self {
        Self { may_pass_on: failed_assertion, ..Self::default() }
    }

    /// For a call that ends in `Panic(1)`, or else in `INVALID`. `None` if it only passes on its callee's failure.
    pub fn culprit(self, is_panic: bool) -> Option<Option<usize>> {
        let assertion = self.assertion.filter(|_| is_panic || self.is_latest_jump);
        (assertion.is_some() || !is_panic || !self.may_pass_on).then_some(assertion)
    }
}

/// On some fork.
pub fn may_be_precompile(terms: &Terms, account: Term) -> Term {
    terms.both(
        account,
        terms.either(terms.le(account, terms.number(LAST_LOW_PRECOMPILE)), terms.eq(account, terms.number(LAST_PRECOMPILE))),
    )
}

impl Ending {
    pub fn is_failed_assertion(&self) -> bool {
        matches!(self, Ending::Reverted(data) if data.iter().map(|byte| byte.value()).eq(PANIC_ASSERTION.map(Some)))
    }
}

impl Machine {
    pub fn fresh(&self, cx: &Context, kind: Fresh) -> Term {
        let (bits, preferred) = match kind {
            Fresh::Word(bits) => (bits, 0),
            Fresh::Tag => (64, 0),
            Fresh::AnswerLen(wanted) => (32, wanted),
            Fresh::Gift => (128, 0),
            Fresh::Accepts => (1, 1),
            Fresh::Starves => (1, 0),
            Fresh::Turns => (32, 0),
        };
        let meaning = Meaning::Fresh(self.variables.replace(self.variables.get() + 1), kind);
        cx.symbols.variable(cx.terms, meaning, Range::bits(bits.into()), U256::from(preferred))
    }

    pub fn has_just_landed(&self) -> bool {
        self.frame.pc.checked_sub(1).is_some_and(|pc| self.frame.code.is_landing(pc))
    }

    pub(super) fn record(&mut self, entry: Entry) {
        if self.is_exhaustive {
            self.journal.push(entry);
        }
    }

    pub(super) fn epoch_of(&self, space: Space) -> u32 {
        self.outside_epoch.filter(|_| space == Space::Purse).map_or(self.epoch, |outside| outside.max(self.epoch))
    }

    pub fn changes(&self) -> Changes {
        Changes { epoch: self.epoch, writes: self.recent.clone() }
    }

    /// Goes on from a state of which only `known` is.
    pub fn resume_at(&mut self, epoch: u32, known: Vec<(Cell, Term)>) {
        (self.epoch, self.recent) = (epoch, known);
    }

    /// Puts in the value that a condition gives a variable, which keeps later terms small.
    pub fn specialise(&mut self, cx: &Context, condition: Term) {
        let terms = cx.terms;
        let settled =
            |part: Term| terms.binary(Op::Eq, part).filter(|&(a, b)| terms.op(a) == Op::Var && terms.value(b).is_some());
        let values = Memo::new(terms.conjuncts([condition]).into_iter().filter_map(settled).collect());
        if values.borrow().is_empty() {
            return;
        }
        self.frame.stack.iter_mut().for_each(|word| *word = terms.substitute(*word, &values));
        if let Source::Open { known, .. } = &mut self.frame.data.source {
            *known = Rc::new(known.map(terms, |word| terms.substitute(word, &values)));
        }
    }

    pub(super) fn note_jump(&mut self, cx: &Context) {
        if let Some(proving) = cx.world.proving().filter(|_| self.is_exhaustive) {
            self.frame.blame.jump(proving.assertion_at(&self.frame.code, self.site()));
        }
    }

    pub(super) fn note_ending(&mut self, ending: &Ending) {
        if self.frame.arranged.revert.is_some() && matches!(ending, Ending::Returned(_)) {
            self.record(Entry::Expect(Term::FALSE));
        }
        let is_panic = self.is_exhaustive && ending.is_failed_assertion();
        if let Some(assertion) = self.frame.blame.culprit(is_panic).filter(|_| is_panic || matches!(ending, Ending::Invalid)) {
            self.record(Entry::Failure { site: self.site(), code: self.frame.code.clone(), assertion, is_panic });
        }
    }

    pub fn outside_code_len(&self, cx: &Context, account: Term) -> Term {
        cx.outside_code_len(account, self.epoch_of(Space::Purse))
    }

    /// Whether the call fails for lack of gas, as whoever sends the transaction can arrange.
    /// One that `is_rationed` a fixed amount may do so however much is sent.
    pub(super) fn starves(&mut self, cx: &Context, is_rationed: bool) -> Step<bool> {
        if !cx.world.proving().is_some_and(|proving| is_rationed || proving.may_starve()) {
            return Ok(false);
        }
        let starves = self.decide(cx, self.fresh(cx, Fresh::Starves))?;
        if starves && !is_rationed {
            self.is_starved = true;
            self.record(Entry::Prefer(Term::FALSE));
        }
        Ok(starves)
    }

    /// Ether can be sent to an address before there is a contract, and forced on one at any time.
    pub fn receive_gift(&mut self, cx: &Context, account: Address, is_forced: bool) {
        let (cell, amount) = (Cell::account(Space::Ether, cx.address(account)), self.fresh(cx, Fresh::Gift));
        self.write(cell, cx.terms.add(self.read(cx, cell), amount));
        self.record(Entry::Gift { account, amount, is_forced });
    }

    pub(super) fn call_anyone(&mut self, cx: &Context, proving: &dyn Proving, call: Call, this: Term) -> Step {
        let terms = cx.terms;
        // A constant that is a precompile doesn't come here, and no precompile calls anyone.

        let is_unsettled = terms.number(terms.value(call.callee).is_none().into());
        let may_be_precompile = terms.all([
            is_unsettled,
            may_be_precompile(terms, call.callee),
            terms.ne(call.callee, self.frame.message.caller),
            terms.ne(call.callee, cx.origin),
        ]);
        if !self.decide(cx, self.can_pay(cx, this, call.value))? {
            return self.complete(cx, &call, None);
        }
        if !self.decide(cx, terms.either(self.outside_code_len(cx, call.callee), may_be_precompile))? {
            self.move_ether(cx, this, call.callee, if call.delegated() { Term::ZERO } else { call.value });
            return self.complete(cx, &call, Some(Data::default()));
        }
        if call.delegated() {
            return Err(Stop::Unsupported("a `delegatecall` to code that isn't in the input"));
        }
        let wanted = terms.value(call.output.len).map_or(0, |len| len.to::<usize>());
        let (accepts, answer_len, id) =
            (self.fresh(cx, Fresh::Accepts), self.fresh(cx, Fresh::AnswerLen(wanted as u32)), self.fresh(cx, Fresh::Tag));
        let answer: Vec<Term> = (0..wanted.div_ceil(32).max(ANSWER_WORDS)).map(|_| self.fresh(cx, Fresh::Word(256))).collect();
        let accepts = self.decide(cx, accepts)?;
        let fills = self.decide(cx, terms.le(terms.number(wanted), answer_len))?;
        let is_frozen = call.is_static || call.stipend && !proving.uses_transient_storage() || proving.is_closed();
        let is_open_to_calls = self.accounts.values().any(|account| !account.code.plain.is_empty());
        if proving.is_deploying() && accepts && !is_frozen && is_open_to_calls {
            return Err(Stop::Unsupported("a call out during deployment that could call back into a contract"));
        }

        self.record(Entry::Prefer(terms.not(may_be_precompile)));
        self.record(Entry::CallOut { callee: call.callee, accepts, is_frozen, answer_len, answer: answer.clone() });
        if accepts {
            self.move_ether(cx, this, call.callee, call.value);
            self.let_outside_act(cx, proving, is_frozen);
        }
        let answer = Data { source: Source::Open { known: Rc::new(Bytes::from_words(terms, &answer)), id }, len: answer_len };
        self.take_prank(cx);
        let (result, answer) = self.meet_expectation(cx, terms.number(accepts.into()), answer);
        self.deliver(cx, call.output, answer, fills && terms.value(call.output.len).is_some());
        self.frame.blame = Blame::default();
        self.finish(call.operand_count(), result)
    }

    /// What a refusing callee did is undone, and it could have done the same and accepted; so only that case yields.
    fn let_outside_act(&mut self, cx: &Context, proving: &dyn Proving, is_frozen: bool) {
        if proving.is_deploying() || proving.is_closed() {
            let mut accounts: Vec<Address> = self.accounts.keys().copied().filter(|_| !is_frozen).collect();
            accounts.sort_unstable();
            accounts.into_iter().for_each(|account| self.receive_gift(cx, account, true));
            self.recent.retain(|(cell, _)| is_frozen || cell.space != Space::Purse);
            self.outside_epoch = if is_frozen { self.outside_epoch } else { Some(proving.new_epoch()) };
            return;
        }
        let epoch = (!is_frozen).then(|| proving.new_epoch());
        self.record(Entry::Yield { site: self.site(), changes: self.changes(), epoch });
        if let Some(epoch) = epoch {
            self.resume_at(epoch, Vec::new());
        }
    }
}

impl Context<'_> {
    /// The size of an outside account's code. It may change whenever outside code runs.
    pub fn outside_code_len(&self, account: Term, epoch: u32) -> Term {
        let terms = self.terms;
        if self.world.proving().is_some_and(Proving::is_closed) {
            return Term::ZERO;
        }
        let is_person = if self.fork.is_enabled_in(SpecId::PRAGUE) { Term::FALSE } else { terms.eq(account, self.origin) };
        let has_none = terms.either(is_person, terms.le(account, terms.number(LAST_PRECOMPILE)));
        terms.ite(has_none, Term::ZERO, Function::CODE_LEN.apply(terms, &[self.epoch_tag(epoch), account]))
    }

    /// Tells the outside world of one epoch from that of all others, in this transaction and in any.
    pub fn epoch_tag(&self, epoch: u32) -> Term {
        self.symbols.variable(self.terms, Meaning::Tag(epoch), Range::bits(64), U256::from(epoch))
    }
}
