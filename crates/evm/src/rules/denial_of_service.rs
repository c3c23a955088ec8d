//! `denial-of-service`.

use super::{Judge, Rule, Witness, unbounded_loop};
use crate::cast;
use crate::machine::{Cell, OutsideCall, Space};
use crate::replay::{Action, Call, Names, Reaction, Scenario, Step};
use crate::search::{Candidate, Conduct, Found, Goal, Search, Senders};
use crate::summary::Path;
use indenture_report::{RulePage, Severity};
use indenture_term::{Op, Term, U256};
use serde::{Deserialize, Serialize};

pub static RULE: Rule = Rule {
    page: RulePage {
        id: "denial-of-service",
        severity: Severity::Medium,
        title: "The attacker can block other people's calls",
        witness: "An honest call that works without the attacker fails after they act: they refuse a payment, force ether in, or grow a loop until it needs more gas than a transaction may have.",
        not_a_finding: "A party that blocks only itself. A loop with a cap, or one that works in batches.",
        help: "let each recipient withdraw their own funds, cap or batch loops, and don't test a balance for equality",
        vulnerable: include_str!("examples/denial-of-service.sol"),
        fixed: include_str!("examples/denial-of-service.fixed.sol"),
    },
    search,
};

pub(super) const CONDUCT: Conduct = Conduct { typical: true, aided: true, ..Conduct::STRICT };
pub(super) const HONEST: Conduct = CONDUCT.by(Senders::Honest);

fn search(search: &Search) {
    refused_payment(search);
    forced_ether(search);
    unbounded_loop::search(search);
}

fn refused_payment(search: &Search) {
    let attacker = search.address(cast::ATTACKER);
    let suspects = search.suspects(|path| {
        let required =
            path.calls().filter(|call| path.acts() && call.succeeded == Term::TRUE && !search.reads([call.callee]).is_empty());
        // A payee that the caller picks may be there only because the attacker has made an offer.
        let is_picked = |call: &OutsideCall| search.mentions([call.callee], |term| search.is_argument(term));
        required.map(move |call| {
            (
                call.site,
                (is_picked(call), call.callee),
                search.terms.both(search.terms.eq(call.callee, attacker), serves_others(search, path, call)),
            )
        })
    });
    // An attacker who has taken the place of a service blocks every call to it, which is one finding.
    let mut taken: Vec<Term> = Vec::new();
    for suspect in suspects {
        let (is_picked, callee) = suspect.kind;
        if taken.contains(&callee) {
            continue;
        }
        let found = search.find(Goal::new(suspect.entry, CONDUCT), |story| {
            story.endow(suspect.target);
            let honest = story.send(HONEST, suspect.entry);
            story.require(search.has_code(attacker))?;
            // The attacker may have taken a seat in somebody else's offer, which then comes first.
            story.require(if is_picked { story.opens_honestly() } else { Term::TRUE })?;
            story.require(honest.takes_any(&suspect.paths))
        });
        let (message, label) = ("fails for everyone if one recipient refuses", "the attacker refuses this");
        search.report(found.map(with_refusal), |_| {
            Candidate::new(Blocked { needs_no_attacker: is_picked }, suspect.site, message, label)
        });
        taken.extend(search.has_reported(suspect.site).then_some(callee));
    }
}

/// Whether the path does something for an honest party, so that refusing the call hurts more than the attacker.
fn serves_others(search: &Search, path: &Path, call: &OutsideCall) -> Term {
    let stored = path.stores().flat_map(|write| [write.cell.key, write.value]);
    let records_sender = search.takes_payment(path) || search.mentions(stored, |term| term == search.system.template.caller);
    let cursors = search.reads(search.reads([call.callee]).into_iter().map(|cell| cell.key));
    let serves_a_queue = path.stores().any(|write| cursors.contains(&write.cell));
    if records_sender || serves_a_queue {
        Term::TRUE
    } else {
        search.pays(path, |to| search.terms.not(search.is_hostile(to)), U256::ONE)
    }
}

/// The search finds the call going through. Now the attacker refuses it.
fn with_refusal(mut found: Found<()>) -> Found<()> {
    let calls = found.scenario.up_to_last().map(|(mut engine, [honest])| engine.run(honest).calls).unwrap_or_default();
    let selector = calls.iter().find(|call| call.to == cast::ATTACKER).map_or(0, |call| Call::selector_of(&call.input));
    if let Some(honest) = found.scenario.steps.last_mut() {
        honest.reactions.insert(0, Reaction { account: cast::ATTACKER, selector, refuses: true, ..Reaction::default() });
        honest.reverts = true;
    }
    found
}

fn forced_ether(search: &Search) {
    let terms = search.terms;
    let is_balance = |term: Term| Cell::read_by(terms, term).is_some_and(|(cell, _)| cell.space == Space::Ether);
    let is_sum = |term: Term| matches!(terms.op(term), Op::Add | Op::Sub | Op::Monus);
    let is_exact = |condition: Term| {
        terms.binary(Op::Eq, condition).is_some_and(|(a, b)| search.parts([a, b], is_sum).into_iter().any(is_balance))
    };
    let exact = |path: &Path| {
        path.guards.iter().find(|guard| path.acts() && is_exact(guard.condition)).map(|guard| (guard.site, (), Term::TRUE))
    };
    for suspect in search.suspects(exact) {
        let (message, label) = ("needs an exact balance, and anyone can force ether in", "false once ether is forced in");
        search.pursue(
            Goal::new(suspect.entry, HONEST).of_length(2),
            |story| {
                story.wait();
                let undisturbed = story.draft(HONEST, suspect.entry);
                story.require(undisturbed.takes_any(&suspect.paths))?;
                story.force(cast::ATTACKER, suspect.target);
                let honest = story.add(undisturbed.on(story.state.clone()));
                story.require(terms.not(honest.commits_in(suspect.entry)))
            },
            |_| Candidate::new(Blocked { needs_no_attacker: true }, suspect.site, message, label),
        );
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Blocked {
    /// The honest call would work even if the attacker had never acted.
    needs_no_attacker: bool,
}

impl Judge for Blocked {
    fn judge(&self, scenario: &Scenario, names: &Names) -> Option<Witness> {
        let (mut engine, [honest]) = scenario.up_to_last()?;
        let mut unhindered = Step { reverts: false, ..honest.clone() };
        unhindered.reactions.retain(|reaction| !reaction.refuses);
        let unforced = scenario.steps.split_last()?.1.iter().filter(|step| !(step.is_hostile() && step.action == Action::Force));
        let unattacked = unforced.filter(|step| !(self.needs_no_attacker && step.is_hostile()));
        let would_work = scenario.deployed()?.after(unattacked)?.run(&unhindered).acts(&unhindered);
        let is_blocked = !honest.is_hostile() && scenario.steps.iter().any(Step::is_hostile) && !engine.run(honest).success;
        let (sender, function) = (names.account(honest.call.sender), names.function(&honest.call));
        (would_work && is_blocked).then(|| Witness::new(format!("{sender}'s `{function}` would work, but for the attacker")))
    }
}
