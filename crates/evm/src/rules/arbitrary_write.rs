//! `arbitrary-write`.

use super::{Judge, Rule, Witness, grouped};
use crate::cast;
use crate::machine::{Write, hashed_root};
use crate::replay::{Names, Scenario};
use crate::search::{Candidate, Conduct, Goal, Search};
use alloy_primitives::{U256, uint};
use indenture_report::{RulePage, Severity};
use indenture_term::{Op, Range};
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
    let terms = search.terms;
    let aim = |write: &Write| {
        let index = hashed_root(terms, write.cell.key).map_or(write.cell.key, |(_, offset)| offset);
        let parts = terms.reachable([index], |term| !matches!(terms.op(term), Op::Apply { .. } | Op::Hash { .. }));
        let lands = || {
            terms
                .both(terms.le(terms.constant(CHOSEN.low), write.cell.key), terms.le(write.cell.key, terms.constant(CHOSEN.high)))
        };
        (terms.range(index).high > U256::MAX >> 8 && parts.into_iter().any(|term| search.is_argument(term)))
            .then(|| terms.both(lands(), write.value))
    };
    let writes = search.scanned_paths().filter(|(_, path)| path.commits()).flat_map(|(index, path)| {
        path.stores().filter_map(move |write| Some(((search.entry_of(index), write.site), (index, aim(write)?))))
    });
    for ((entry, site), paths) in grouped(writes) {
        if search.has_reported(site) {
            continue;
        }
        let found = search.find(Goal::new(entry, CONDUCT), |story| {
            let attack = story.send(CONDUCT.by_attacker(), entry);
            story.require(attack.takes_any(paths.iter().copied()))
        });
        search.report(found, |_| {
            Candidate::new(ChosenSlot {}, site, "lets the attacker write any storage slot", "the attacker chooses this slot")
        });
    }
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
