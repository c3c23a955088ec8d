//! `tx-origin`.

use super::{Judge, Rule, Witness};
use crate::cast;
use crate::replay::{Names, Scenario, Step};
use crate::search::{Candidate, Conduct, Goal, Search, Senders, Story, Suspect};
use crate::summary::Path;
use indenture_report::{RulePage, Severity};
use indenture_term::{Term, U256};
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

const CONDUCT: Conduct = Conduct { aided: true, ..Conduct::STRICT };

fn search(search: &Search) {
    let origin = search.system.template.origin;
    let check = |path: &Path| {
        let has_effect = path.acts() || path.commits() && path.calls().next().is_some();
        let guard = path.guards.iter().find(|guard| has_effect && search.mentions([guard.condition], |term| term == origin))?;
        Some((path.observation(origin, guard.site)?, (), Term::TRUE))
    };
    for suspect in search.suspects(check) {
        let message = "trusts `tx.origin`, so any contract that its owner calls can act as them";
        let label = "this is whoever started the transaction, not the caller";
        search.pursue(
            Goal::new(suspect.entry, CONDUCT),
            |story| tell(story, &suspect),
            |_| Candidate::new(ActedAsOrigin {}, suspect.site, message, label),
        );
    }
}

fn tell(story: &mut Story, suspect: &Suspect) -> Option<()> {
    let (stage, terms, template) = (story.stage, story.stage.terms, &story.stage.system.template);
    story.endow(suspect.target);
    story.wait();
    let call = story.draft(CONDUCT.by_attacker().last(), suspect.entry);
    let started_by = |origin: Term| call.changed(call.before.clone(), call.conduct, [(template.origin, origin)]);
    let victim = story.inputs(CONDUCT.by(Senders::Honest)).value(stage, template.caller);
    let lured = story.add(started_by(victim));
    story.prefer(lured.takes_any(&suspect.provided(stage, |path| stage.pays(path, |to| stage.is_hostile(to), U256::ONE))));
    story.require(terms.not(started_by(stage.address(cast::ACCOMPLICE)).acts_in(suspect.entry)))?;
    story.require(stage.has_code(lured.sender()))?;
    story.require(lured.takes_any(&suspect.paths))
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
