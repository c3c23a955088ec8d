//! `open-selfdestruct`.

use super::{Judge, Rule, Witness, grouped};
use crate::cast;
use crate::machine::Event;
use crate::replay::{Names, Scenario};
use crate::search::{Candidate, Conduct, Goal, Search};
use alloy_primitives::Address;
use indenture_report::{RulePage, Severity};
use serde::{Deserialize, Serialize};

pub static RULE: Rule = Rule {
    page: RulePage {
        id: "open-selfdestruct",
        severity: Severity::High,
        title: "Anyone can destroy the contract",
        witness: "The attacker's transaction runs SELFDESTRUCT in the contract. Since Cancun the code stays, and the ether still goes.",
        not_a_finding: "The same by the owner.",
        help: "let only the owner reach `selfdestruct`, or remove it",
        vulnerable: include_str!("examples/open-selfdestruct.sol"),
        fixed: include_str!("examples/open-selfdestruct.fixed.sol"),
    },
    search,
};

const CONDUCT: Conduct = Conduct { wraps: true, ..Conduct::STRICT };

fn search(search: &Search) {
    let destroyed =
        |event: &Event| if let Event::SelfDestruct { site, account } = event { Some((*site, *account)) } else { None };
    let destroying = search
        .scanned_paths()
        .filter_map(|(index, path)| Some(((search.entry_of(index), path.events.iter().find_map(destroyed)?), index)));
    for ((entry, (site, contract)), paths) in grouped(destroying) {
        if search.has_reported(site) || !search.system.genesis.is_deployed(contract) {
            continue;
        }
        let found = search.find(Goal::new(entry, CONDUCT), |story| {
            let attack = story.send(CONDUCT.by_attacker().last(), entry);
            story.require(attack.takes_one_of(paths.iter().copied()))
        });
        search.report(found, |_| {
            Candidate::new(Destroyed { contract }, site, "lets the attacker destroy the contract", "destroyed here")
        });
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Destroyed {
    contract: Address,
}

impl Judge for Destroyed {
    fn judge(&self, scenario: &Scenario, names: &Names) -> Option<Witness> {
        let (mut engine, [attack]) = scenario.up_to_last()?;
        let destroys = attack.call.sender == cast::ATTACKER && engine.run(attack).self_destructed.contains(&self.contract);
        destroys.then(|| Witness::new(format!("the attacker's call makes {} destroy itself", names.account(self.contract))))
    }
}
