//! `tx-origin`.

use super::{Judge, Rule, Witness, grouped};
use crate::cast;
use crate::machine::{Event, Function};
use crate::replay::{Names, Scenario, Step};
use crate::search::{Candidate, Conduct, Goal, Search, Senders};
use crate::summary::Path;
use indenture_report::{RulePage, Severity};
use serde::{Deserialize, Serialize};

pub static RULE: Rule = Rule {
    page: RulePage {
        id: "tx-origin",
        severity: Severity::Medium,
        title: "A contract that the owner calls can act as the owner",
        witness: "In a transaction that an honest party starts, the attacker's contract makes a call that takes effect. In the attacker's own transaction it doesn't.",
        not_a_finding: "`tx.origin == msg.sender`.",
        help: "authorize with `msg.sender`",
        vulnerable: include_str!("examples/tx-origin.sol"),
        fixed: include_str!("examples/tx-origin.fixed.sol"),
    },
    search,
};

fn search(search: &Search) {
    let (terms, template, attacker) = (search.terms, search.system.template, search.address(cast::ATTACKER));
    let site = |path: &Path| {
        let guard = path.guards.iter().find(|guard| search.mentions([guard.condition], |term| term == template.origin))?;
        let reads = path.events.iter().filter_map(|event| {
            if let Event::Observe { site, value, .. } = event { (*value == template.origin).then_some(*site) } else { None }
        });
        reads.min_by_key(|site| site.pc.abs_diff(guard.site.pc))
    };
    let guarded = search.scanned_paths().filter(|(_, path)| path.acts() || path.commits() && path.calls().next().is_some());
    for ((entry, site), paths) in
        grouped(guarded.filter_map(|(index, path)| Some(((search.entry_of(index), site(path)?), index))))
    {
        if search.has_reported(site) {
            continue;
        }
        let (conduct, contract) = (Conduct { aided: true, ..Conduct::STRICT }, search.system.entries[entry].target);
        let found = search.find(Goal::new(entry, conduct), |story| {
            story.endow(contract);
            story.wait();
            let (own, victim) =
                (story.draft(conduct.by_attacker().last(), Some(entry)), story.inputs(conduct.by(Senders::Honest)));
            let from = |origin| own.changed(own.before.clone(), own.conduct, [(template.origin, origin)]);
            story.require(terms.not(from(search.address(cast::ACCOMPLICE)).acts_in(entry)))?;
            let lured = story.add(from(victim.value(search, template.caller)));
            let pays_attacker = |&index: &usize| {
                (
                    index,
                    terms
                        .any(search.payouts(search.path(index)).map(|paid| terms.both(terms.eq(paid.to, attacker), paid.amount))),
                )
            };
            story.prefer(lured.takes_any(paths.iter().map(pays_attacker)));
            story.require(Function::HasCode.apply(terms, &[attacker]))?;
            story.require(lured.takes_one_of(paths.iter().copied()))
        });
        let message = "trusts `tx.origin`, so any contract that its owner calls can act as them";
        search.report(found, |_| {
            Candidate::new(ActedAsOrigin {}, site, message, "this is whoever started the transaction, not the caller")
        });
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct ActedAsOrigin {}

impl Judge for ActedAsOrigin {
    fn judge(&self, scenario: &Scenario, names: &Names) -> Option<Witness> {
        let (engine, [lured]) = scenario.up_to_last()?;
        let unaided = cast::HOSTILE.map(|origin| Step { origin, ..lured.clone() });
        let acts = |step: &Step| engine.clone().run(step).acts(step);
        let holds = lured.call.sender == cast::ATTACKER && acts(lured) && !unaided.iter().any(acts);
        let text = format!(
            "when {} calls the attacker's contract, it can do what the attacker alone can't",
            names.account(lured.origin)
        );
        holds.then(|| Witness::new(text).against(&unaided[..1]))
    }
}
