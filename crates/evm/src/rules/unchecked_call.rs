//! `unchecked-call`.

use super::{Judge, Rule, Witness};
use crate::cast;
use crate::machine::{Event, Site, selectors};
use crate::replay::{Engine, Names, Probe, Scenario, Step};
use crate::search::{Candidate, Conduct, Found, Goal, Search, Suspect};
use crate::summary::Path;
use alloy_primitives::U256;
use indenture_report::{RulePage, Severity};
use indenture_term::Term;
use revm::bytecode::opcode as op;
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

const CONDUCT: Conduct = Conduct { refusals: true, ..Conduct::ORDINARY }.last();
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
    let suspects =
        search.suspects(|path| path.events.iter().filter(|_| path.commits()).flat_map(|event| failures(search, event)));
    for suspect in suspects {
        if suspect.kind == Failure::Reverts && !search.settings.fork.is_enabled_in(SpecId::TANGERINE) {
            search.report(call_depth_attack(search, &suspect), |_| candidate(&suspect));
        }
        // A payment that is refused tells more than any other failure.
        let refused_ether = |path: &Path| {
            let here = path.calls().filter(|call| call.site == suspect.site);
            terms.any(here.map(|call| terms.both(terms.not(call.accepts), call.value)))
        };
        for paths in [suspect.provided(search, refused_ether), suspect.paths.clone()] {
            search.pursue(
                Goal::new(suspect.entry, Conduct::ORDINARY),
                |story| {
                    (!search.has_reported(suspect.site)).then(|| story.endow(suspect.target))?;
                    let transaction = story.send(CONDUCT, suspect.entry);
                    story.prefer(terms.ne(transaction.sender(), search.address(cast::ATTACKER)));
                    story.require(transaction.takes_any(&paths))
                },
                |_| candidate(&suspect),
            );
        }
    }
}

fn failures(search: &Search, event: &Event) -> Vec<(Site, Failure, Term)> {
    let terms = search.terms;
    match event {
        Event::FailedCall(site) => vec![(*site, Failure::Reverts, Term::TRUE)],
        Event::Call(call) if !call.undone && !call.delegated => {
            // Whoever supplies the data of a forwarded call knows what it returns; the forwarder doesn't.
            let is_forwarded = terms.value(call.input.selector(terms)).is_none();
            let declines =
                if is_forwarded { Term::FALSE } else { terms.all([call.to_token, call.succeeded, terms.not(call.honours)]) };
            vec![(call.site, Failure::Reverts, terms.not(call.succeeded)), (call.site, Failure::ReturnsFalse, declines)]
        }
        _ => Vec::new(),
    }
}

fn call_depth_attack(search: &Search, suspect: &Suspect<Failure>) -> Option<Found<()>> {
    let mut found = search.find(Goal::new(suspect.entry, Conduct::ORDINARY), |story| {
        story.endow(suspect.target);
        let attack = story.send(Conduct::ORDINARY.by_attacker().last(), suspect.entry);
        story.require(attack.takes_one_of(suspect.paths.iter().map(|&(path, _)| path)))
    })?;
    found.scenario.steps.last_mut()?.depth = FULL_STACK;
    Some(found)
}

fn candidate(suspect: &Suspect<Failure>) -> Candidate {
    let (message, label) = match suspect.kind {
        Failure::Reverts => ("goes on as if a failed call had worked", "the result is dropped"),
        Failure::ReturnsFalse => ("goes on as if a token had paid when it returns `false`", "the returned `false` is dropped"),
    };
    Candidate::new(IgnoredFailure { site: suspect.site, failure: suspect.kind }, suspect.site, message, label)
}

#[derive(Clone, Serialize, Deserialize)]
pub struct IgnoredFailure {
    site: Site,
    failure: Failure,
}

impl IgnoredFailure {
    fn ignores_revert(&self, engine: &Engine, step: &Step) -> bool {
        let failed = engine.probe(step, Probe::at(self.site));
        let told_success = engine.probe(step, Probe::altering(self.site, |_| Some(U256::ONE)));
        // Code that branches on the result has looked at it, which is enough unless ether goes missing.
        let loses_ether = failed.calls.iter().any(|call| !call.committed && !call.value.is_zero());
        // A query that fails leaves nothing undone.
        let fails_here = failed.hits.iter().any(|hit| hit.result == Some(U256::ZERO) && hit.opcode != op::STATICCALL);
        failed.success
            && fails_here
            && failed.has_same_effects(&told_success)
            && (loses_ether || failed.trail == told_success.trail)
    }

    fn ignores_false(&self, engine: &Engine, step: &Step) -> bool {
        let mut obliging = step.clone();
        let returns_a_flag = [selectors::TRANSFER, selectors::TRANSFER_FROM, selectors::APPROVE];
        let declined = obliging
            .reactions
            .iter_mut()
            .filter(|reaction| returns_a_flag.contains(&reaction.selector) && reaction.answer[..] == [0; 32]);
        declined.for_each(|reaction| reaction.answer = U256::ONE.to_be_bytes_vec().into());
        let [failed, told_success] = [step, &obliging].map(|step| engine.probe(step, Probe::at(self.site)));
        let saw_false = failed.calls != told_success.calls && !failed.hits.is_empty();
        failed.success && saw_false && failed.trail == told_success.trail && failed.has_same_effects(&told_success)
    }
}

impl Judge for IgnoredFailure {
    fn judge(&self, scenario: &Scenario, _: &Names) -> Option<Witness> {
        let (engine, [last]) = scenario.up_to_last()?;
        let (is_ignored, text) = match self.failure {
            Failure::Reverts => {
                (self.ignores_revert(&engine, last), "the call fails, and the transaction commits just as if it hadn't")
            }
            Failure::ReturnsFalse => (
                self.ignores_false(&engine, last),
                "the token returns `false`, and the transaction commits just as if it had paid",
            ),
        };
        is_ignored.then(|| Witness::new(text))
    }
}
