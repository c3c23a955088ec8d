//! `arbitrary-write`.

use super::{Judge, Rule, Witness};
use crate::cast;
use crate::machine::{Write, hashed_root};
use crate::replay::{Names, Scenario};
use crate::search::{Candidate, Conduct, Goal, Search};
use alloy_primitives::{U256, uint};
use indenture_report::{RulePage, Severity};
use indenture_term::{Range, Term};
use serde::{Deserialize, Serialize};

pub static RULE: Rule = Rule {
    page: RulePage {
        id: "arbitrary-write",
        severity: Severity::High,
        title: "The attacker writes a storage slot of their choice",
        witness: "A transaction of the attacker's changes a slot that was picked beforehand and that belongs to no variable.",
        not_a_finding: "The same by the owner. An index that is checked against a length which the attacker can't inflate.",
        help: "check the index against a length that can't wrap or be set freely",
        vulnerable: include_str!("examples/arbitrary-write.sol"),
        fixed: include_str!("examples/arbitrary-write.fixed.sol"),
    },
    search,
};

const CONDUCT: Conduct = Conduct { wraps: true, ..Conduct::STRICT };
/// Slots that no variable has. There are several, since an element may span several.
const CHOSEN: Range = Range {
    low: uint!(0xdeadbeef_00000000_00000000_00000000_00000000_00000000_00000000_00000000_U256),
    high: uint!(0xdeadbeef_00000000_00000000_00000000_00000000_00000000_00000000_0000003f_U256),
};

fn search(search: &Search) {
    for suspect in search
        .suspects(|path| path.stores().filter(|_| path.commits()).map(|write| (write.site, (), hits_chosen_slot(search, write))))
    {
        let message = "lets the attacker write any storage slot";
        search.pursue(
            Goal::new(suspect.entry, CONDUCT),
            |story| {
                let attack = story.send(CONDUCT.by_attacker(), suspect.entry);
                story.require(attack.takes_any(&suspect.paths))
            },
            |_| Candidate::new(ChosenSlot {}, suspect.site, message, "the attacker chooses this slot"),
        );
    }
}

fn hits_chosen_slot(search: &Search, write: &Write) -> Term {
    let (terms, slot) = (search.terms, write.cell.key);
    let index = hashed_root(terms, slot).map_or(slot, |(_, offset)| offset);
    let is_free =
        terms.range(index).high > U256::MAX >> 8 && search.ingredients([index]).into_iter().any(|term| search.is_argument(term));
    if !is_free {
        return Term::FALSE;
    }
    // Nobody can choose a hash, so the index must make up the distance.
    let is_far = terms.lt(terms.constant(U256::MAX >> 128), index);
    terms.all([is_far, terms.le(terms.constant(CHOSEN.low), slot), terms.le(slot, terms.constant(CHOSEN.high)), write.value])
}

#[derive(Clone, Serialize, Deserialize)]
pub struct ChosenSlot {}

impl Judge for ChosenSlot {
    fn judge(&self, scenario: &Scenario, _: &Names) -> Option<Witness> {
        let (mut engine, [attack]) = scenario.up_to_last()?;
        let (_, slot) = engine
            .run(attack)
            .stored
            .into_keys()
            .find(|&(_, slot)| CHOSEN.contains(slot) && attack.call.sender == cast::ATTACKER)?;
        Some(Witness::new(format!("the attacker writes slot {slot:#x}, which was picked beforehand")))
    }
}
