//! `unchecked-call`.

use super::{Judge, Rule, Witness, grouped};
use crate::cast;
use crate::machine::{Event, Site, selectors};
use crate::replay::{Call, Hit, Names, Probe, Scenario, Step};
use crate::search::{Candidate, Conduct, Found, Goal, Search};
use alloy_primitives::U256;
use indenture_report::{RulePage, Severity};
use indenture_term::Term;
use revm::primitives::hardfork::SpecId;
use serde::{Deserialize, Serialize};

pub static RULE: Rule = Rule {
    page: RulePage {
        id: "unchecked-call",
        severity: Severity::Medium,
        title: "A failed call goes unnoticed",
        witness: "A call fails, or a token returns `false`, and the transaction commits exactly as it would have on success. Before EIP-150 the attacker can cause the failure by filling the call stack.",
        not_a_finding: "A result that is checked, stored, logged or handed to the caller.",
        help: "check the result and revert on failure; for tokens, use a safe-transfer wrapper",
        vulnerable: include_str!("examples/unchecked-call.sol"),
        fixed: include_str!("examples/unchecked-call.fixed.sol"),
    },
    search,
};

const CONDUCT: Conduct = Conduct { refusals: true, ..Conduct::ORDINARY };
/// Frames that leave the contract none for a call of its own.
const FULL_STACK: u32 = 1024;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Failure {
    Reverts,
    ReturnsFalse,
}

fn search(search: &Search) {
    let terms = search.terms;
    let failures = |event: &Event| match event {
        Event::FailedCall(site) => vec![(*site, Failure::Reverts, Term::TRUE)],
        Event::Call(call) if !call.undone && !call.delegated => {
            // Whoever supplies the calldata of a forwarded call knows what it returns; the forwarder doesn't.
            let is_own_call = Term::from_byte(terms.value(call.input.selector(terms)).is_some().into());
            let declines = terms.all([is_own_call, call.to_token, call.succeeded, terms.not(call.honours)]);
            vec![(call.site, Failure::Reverts, terms.not(call.succeeded)), (call.site, Failure::ReturnsFalse, declines)]
        }
        _ => Vec::new(),
    };
    let candidates = search.scanned_paths().filter(|(_, path)| path.commits()).flat_map(|(index, path)| {
        let possible = path.events.iter().flat_map(failures).filter(|&(_, _, condition)| condition != Term::FALSE);
        possible.map(move |(site, failure, condition)| ((search.entry_of(index), site, failure), (index, condition)))
    });
    for ((entry, site, failure), paths) in grouped(candidates) {
        let goal = Goal::new(entry, Conduct::ORDINARY);
        let (message, label) = match failure {
            Failure::Reverts => ("goes on as if a failed call had worked", "the result is dropped"),
            Failure::ReturnsFalse => {
                ("goes on as if a token had paid when it returns `false`", "the returned `false` is dropped")
            }
        };
        let candidate = |_: &Found<()>| Candidate::new(IgnoredFailure { site, failure }, site, message, label);
        if failure == Failure::Reverts && !search.settings.fork.is_enabled_in(SpecId::TANGERINE) && !search.has_reported(site) {
            let mut found = search.find(goal.minor(true), |story| {
                story.endow(search.system.entries[entry].target);
                let attack = story.send(Conduct::ORDINARY.by_attacker().last(), entry);
                story.require(attack.takes_one_of(paths.iter().map(|&(index, _)| index)))
            });
            found.iter_mut().flat_map(|found| found.scenario.steps.last_mut()).for_each(|attack| attack.depth = FULL_STACK);
            search.report(found, candidate);
        }
        if !search.has_reported(site) {
            let found = search.find(goal, |story| {
                story.endow(search.system.entries[entry].target);
                let transaction = story.send(CONDUCT.last(), entry);
                let at_site = |&(index, _): &(usize, Term)| {
                    search.path(index).calls().filter(|call| call.site == site).map(move |call| (index, call))
                };
                let loses_ether =
                    paths.iter().flat_map(at_site).map(|(index, call)| (index, terms.both(terms.not(call.accepts), call.value)));
                story.prefer(transaction.takes_any(loses_ether));
                story.prefer(terms.ne(transaction.sender(), search.address(cast::ATTACKER)));
                story.require(transaction.takes_any(paths.iter().copied()))
            });
            search.report(found, candidate);
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct IgnoredFailure {
    site: Site,
    failure: Failure,
}

impl Judge for IgnoredFailure {
    fn judge(&self, scenario: &Scenario, _: &Names) -> Option<Witness> {
        let (engine, [last]) = scenario.up_to_last()?;
        let failed = engine.probe(last, Probe::at(self.site));
        let (told_success, text) = match self.failure {
            Failure::Reverts => {
                failed.hits.iter().find(|hit| hit.result == Some(U256::ZERO))?;
                let told_success = engine.probe(last, Probe::altering(self.site, |_: &Hit| Some(U256::ONE)));
                (told_success, "the call fails, and the transaction commits just as if it hadn't")
            }
            Failure::ReturnsFalse => {
                let mut step: Step = last.clone();
                let is_transfer =
                    |selector: u32| [selectors::TRANSFER, selectors::TRANSFER_FROM, selectors::APPROVE].contains(&selector);
                let declined = step
                    .reactions
                    .iter_mut()
                    .find(|reaction| is_transfer(reaction.selector) && reaction.answer[..] == [0; 32])?;
                let selector = declined.selector;
                declined.answer = U256::ONE.to_be_bytes_vec().into();
                failed.calls.iter().find(|call| call.committed && Call::selector_of(&call.input) == selector)?;
                (
                    engine.probe(&step, Probe::at(self.site)),
                    "the token returns `false`, and the transaction commits just as if it had returned `true`",
                )
            }
        };
        let ignored = failed.success
            && !failed.hits.is_empty()
            && failed.trail == told_success.trail
            && failed.has_same_effects(&told_success);
        ignored.then(|| Witness::new(text))
    }
}
