//! `controlled-delegatecall`.

use super::{Judge, Rule, Witness};
use crate::cast;

use crate::replay::{Names, Scenario};
use crate::search::{Candidate, Conduct, Goal, Search};
use indenture_report::{RulePage, Severity};
use serde::{Deserialize, Serialize};

pub static RULE: Rule = Rule {
    page: RulePage {
        id: "controlled-delegatecall",
        severity: Severity::High,
        title: "The attacker's code runs as the contract",
        witness: "A transaction of the attacker's makes the contract DELEGATECALL the attacker's code, and commits.",
        not_a_finding: "The same by the owner, or to an address that only the owner can set.",
        help: "delegate only to addresses that are fixed, or that only the owner can set",
        vulnerable: include_str!("examples/controlled-delegatecall.sol"),
        fixed: include_str!("examples/controlled-delegatecall.fixed.sol"),
    },
    search,
};

const CONDUCT: Conduct = Conduct { wraps: true, ..Conduct::STRICT };

fn search(search: &Search) {
    let (terms, attacker) = (search.terms, search.address(cast::ATTACKER));
    let suspects = search.suspects(|path| {
        let delegations = path.calls().filter(|call| path.commits() && call.delegated && !call.undone);
        delegations.map(|call| (call.site, (), terms.both(terms.eq(call.callee, attacker), call.succeeded)))
    });
    for suspect in suspects {
        let message = "runs the attacker's code on the contract's own storage";
        search.pursue(
            Goal::new(suspect.entry, CONDUCT),
            |story| {
                let attack = story.send(CONDUCT.by_attacker().last(), suspect.entry);
                story.require(story.stage.has_code(attacker))?;
                story.require(attack.takes_any(&suspect.paths))
            },
            |_| Candidate::new(ForeignCode {}, suspect.site, message, "the attacker chooses this code"),
        );
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct ForeignCode {}

impl Judge for ForeignCode {
    fn judge(&self, scenario: &Scenario, names: &Names) -> Option<Witness> {
        let (mut engine, [attack]) = scenario.up_to_last()?;
        let outcome = engine.run(attack);
        let taken = outcome
            .calls_out(attack)
            .find(|call| call.delegated && call.code == cast::ATTACKER && attack.call.sender == cast::ATTACKER)?;
        Some(Witness::new(format!("the attacker's code runs as {}", names.account(taken.to))))
    }
}
