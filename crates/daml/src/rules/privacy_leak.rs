//! A party who sees a contract that it has no stake in.

use super::{Rule, Suspicion};
use crate::ledger::Sighting;
use crate::policy::is_under;
use crate::scan::Scene;
use indenture_report::{RulePage, Severity};

pub static RULE: Rule = Rule {
    page: RulePage {
        id: "privacy-leak",
        severity: Severity::Medium,
        title: "A party sees a contract that it has no stake in",
        witness: "A party is told of a choice, and so sees a contract beneath it of which it is no stakeholder.",
        not_a_finding: "It is info, since payments do so by design, unless the policy lists the template's `witnesses`.",
        help: "use the contract in a transaction of its own, or in a nonconsuming choice, which observers aren't told of",
        vulnerable: include_str!("examples/privacy-leak.daml"),
        fixed: include_str!("examples/privacy-leak.fixed.daml"),
    },
    suspect,
    times: 1,
};

fn suspect(scene: &Scene) -> Vec<Suspicion> {
    let leak = |Sighting { party, node, contract }: Sighting| {
        let name = scene.program.short(contract.template);
        let permitted = scene.policy.of(scene.program, contract.template).and_then(|rights| rights.witnesses.as_ref());
        let leaves = permitted.map(|_| scene.leaves(&contract.payload)).unwrap_or_default();
        let allowed = leaves
            .iter()
            .filter(|leaf| permitted.is_some_and(|permitted| is_under(&leaf.path, permitted)))
            .map(|leaf| &leaf.value);
        let suspicion = Suspicion::new(
            name.into(),
            scene.outside(party, contract.stakeholders().chain(scene.submitters()).chain(allowed)),
            (node.span, "seen by all who are told of the choice"),
            format!("shows a {name} to a party with no stake in it"),
            format!("{} sees {name}#{}", scene.show(party), contract.id.0),
        );
        if permitted.is_some() { suspicion } else { suspicion.lessened_to(Severity::Info) }
    };
    scene.transaction.sightings().into_iter().map(leak).collect()
}
