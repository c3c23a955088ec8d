//! The `token-theft` in which the attacker has the contract approve them, and then helps themselves.

use super::worth::Measure;
use super::{Judge, Witness, theft};
use crate::cast;
use crate::machine::{Cell, Space, Write, selectors};
use crate::replay::{Action, Call, Names, Scenario};
use crate::search::{Candidate, Goal, Search, State};
use alloy_primitives::U256;
use indenture_term::Term;
use serde::{Deserialize, Serialize};

pub(super) fn search(search: &Search) {
    let (terms, attacker) = (search.terms, search.address(cast::ATTACKER));
    let approval = |write: &Write| {
        let (_, words) = terms.preimage(write.cell.key).filter(|_| write.cell.space == Space::Allowance)?;
        let held = Cell { space: Space::Token, key: words[0], ..write.cell }.unknown(terms, 0);
        Some((
            write.site,
            (write.cell.owner, words[0]),
            terms.all([terms.eq(words[1], attacker), held, terms.le(held, write.value)]),
        ))
    };
    for suspect in search.suspects(|path| path.writes().filter(|_| path.commits()).filter_map(approval)) {
        let mut found = search.find(Goal::new(suspect.entry, theft::CONDUCT).of_length(2), |story| {
            let attack = story.send(theft::CONDUCT.by_attacker(), suspect.entry);
            let assets = Measure::assets(story, &cast::HOSTILE, &attack, suspect.entry);
            story.require(attack.takes_any(&suspect.paths))?;
            story.require(assets.of(&story.state).covers(&assets.of(&State::First)))?;
            let (owner, key) = (attack.term(suspect.kind.0), attack.term(suspect.kind.1));
            Some([owner, key, story.read(Cell { space: Space::Token, owner, key })])
        });
        if let Some(found) = &mut found {
            let [token, holder, held] = found.parts.map(|term: Term| found.model.value(terms, term));
            let data = Call::encode(selectors::TRANSFER_FROM, &[holder, cast::word(cast::ATTACKER), held]);
            let spend = found
                .scenario
                .steps
                .last()
                .map(|last| last.beside(Action::Call, cast::ATTACKER, cast::address(token), U256::ZERO, data));
            found.scenario.steps.extend(spend);
        }
        let message = "lets the attacker spend all of the contract's tokens";
        search.report(found, |_| Candidate::new(ApprovalSpent {}, suspect.site, message, "the attacker is approved here"));
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct ApprovalSpent {}

impl Judge for ApprovalSpent {
    const OWN_STEPS: usize = 2;

    fn judge(&self, scenario: &Scenario, names: &Names) -> Option<Witness> {
        let (engine, steps @ [approve, spend]) = scenario.up_to_last()?;
        let mut end = engine.after(steps).filter(|_| approve.is_hostile() && spend.is_hostile())?;
        let loot = end.holdings(&cast::HOSTILE).gain_over(&scenario.deployed()?.holdings(&cast::HOSTILE))?;
        Some(Witness::new(format!("the attacker is approved, and takes {}", names.amount(scenario, loot))))
    }
}
