//! `open-selfdestruct`.

use super::{Judge, Rule, Witness};

use crate::replay::{Names, Scenario};
use crate::search::{Candidate, Conduct, Goal, Search};
use crate::summary::Path;
use alloy_primitives::Address;
use indenture_report::{RulePage, Severity};
use indenture_term::Term;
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
    let destruction = |path: &Path| path.self_destruct().map(|(site, contract)| (site, contract, Term::TRUE));
    for suspect in search.suspects(destruction).filter(|suspect| search.system.genesis.is_deployed(suspect.kind)) {
        let found = search.find(Goal::new(suspect.entry, CONDUCT), |story| {
            let attack = story.send(CONDUCT.by_attacker().last(), suspect.entry);
            story.require(attack.takes_any(&suspect.paths))
        });
        let found = found.or_else(|| search.find_nested(&suspect, CONDUCT));
        let claim = Destroyed { contract: suspect.kind };
        search.report(found, |_| Candidate::new(claim, suspect.site, "lets the attacker destroy the contract", "destroyed here"));
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Destroyed {
    contract: Address,
}

impl Judge for Destroyed {
    fn judge(&self, scenario: &Scenario, names: &Names) -> Option<Witness> {
        let (mut engine, [attack]) = scenario.up_to_last()?;
        let destroys = attack.is_hostile() && engine.run(attack).self_destructed.contains(&self.contract);
        destroys.then(|| Witness::new(format!("the attacker's call makes {} destroy itself", names.account(self.contract))))
    }
}
