//! Calls to code that isn't in the input. It may fail, return anything, or call back.

use super::call::Call;
use super::token::TokenCall;
use super::{Byte, Bytes, Context, Data, Event, Machine, Meaning, Outside, OutsideCall, Step};
use alloy_primitives::U256;
use indenture_term::{Range, Term};

/// What is returned to a caller that doesn't say how much it wants: nothing, or an offset, a length and a word.
const UNSIZED_ANSWER_LEN: usize = 96;

impl Machine {
    pub(super) fn call_outside(&mut self, cx: &Context, call: Call) -> Step {
        let terms = cx.terms;
        let output = call.output.fixed(terms).unwrap_or_default();
        let token_call = self.token_call(cx, &call)?;
        let nth = self.events.iter().filter(|event| matches!(event, Event::Call(_))).count() as u32;
        let flag = |meaning: Meaning| cx.symbols.variable(terms, meaning, Range::BOOL, U256::ONE);
        let has_code = self.has_outside_code(cx, call.callee);
        let to_token = token_call.map_or(Term::FALSE, |_| self.may_be_token(cx, call.callee));
        let (answer_room, answer_len) = match output.len() {
            0 if call.input.is_empty() => (0, Term::ZERO),
            0 if token_call.is_some() => (32, terms.number(32)),
            0 => (UNSIZED_ANSWER_LEN, terms.ite(flag(Meaning::Answers(nth)), terms.number(UNSIZED_ANSWER_LEN), Term::ZERO)),
            wanted => (wanted, terms.number(wanted)),
        };
        let accepts = flag(Meaning::Accepts(nth));
        // Only code can refuse or answer.
        self.require(cx, terms.implies(terms.either(terms.not(accepts), answer_len), has_code))?;

        let word = |index: usize| cx.symbols.variable(terms, Meaning::Answer(nth, index as u32), Range::FULL, U256::ONE);
        let answer: Vec<Term> = (0..answer_room.div_ceil(32)).map(word).collect();
        let honours = if token_call.is_some_and(TokenCall::may_return_false) { flag(Meaning::Honours(nth)) } else { Term::TRUE };
        let mut succeeded = terms.both(accepts, self.can_pay(cx, cx.address(self.frame.message.address), call.value));
        let mut seen = answer.clone();
        if let Some(token_call) = token_call {
            let (allowed, result) = self.token_outcome(cx, &call, token_call, honours);
            succeeded = terms.both(succeeded, terms.implies(to_token, allowed));
            seen[0] = terms.ite(to_token, result, seen[0]);
            self.token_effects(cx, &call, token_call, terms.all([to_token, succeeded, honours]));
        }
        if !call.delegated() {
            self.move_ether(
                cx,
                cx.address(self.frame.message.address),
                call.callee,
                terms.ite(succeeded, call.value, Term::ZERO),
            );
        }

        let opens_epoch = cx.world.outside() == Outside::CallsBack && !call.stipend && !call.is_static && to_token != Term::TRUE;
        if opens_epoch {
            self.epoch += 1;
            self.recent.clear();
        }
        self.take_answer(cx, output, &seen, succeeded);
        self.frame.returned.len = terms.ite(succeeded, answer_len, Term::ZERO);
        let (popped, delegated) = (call.operand_count(), call.delegated());
        self.events.push(Event::Call(Box::new(OutsideCall {
            site: self.site(),
            callee: call.callee,
            value: call.value,
            input: call.input,
            delegated,
            accepts,
            succeeded,
            answer: Bytes::from_words(terms, &answer),
            answer_len,
            to_token,
            moves_item: token_call == Some(TokenCall::TransferItem),
            honours,
            opens_epoch,
            undone: false,
        })));
        self.finish(popped, succeeded)
    }

    fn take_answer(&mut self, cx: &Context, output: std::ops::Range<usize>, words: &[Term], succeeded: Term) {
        for (start, &word) in output.clone().step_by(32).zip(words) {
            let kept = cx.terms.ite(succeeded, word, self.frame.memory.bytes.word(cx.terms, start));
            self.store(cx, cx.terms.number(start), &Byte::split(cx.terms, kept)[..(output.end - start).min(32)]);
        }
        self.frame.returned = Data::known(cx.terms, Bytes::from_words(cx.terms, words));
    }
}
