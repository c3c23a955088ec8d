//! The half of `reentrancy` in which nothing is written: a price that reads wrong during the call.
//!
//! Where the input has a contract that relies on the price, the other half shows the loss.

use super::reentrancy::{CONDUCT, apart};
use super::{Judge, Witness};
use crate::machine::{Cell, Space};
use crate::replay::{Names, Scenario, number};
use crate::search::{Candidate, Goal, Opening, Search};
use alloy_primitives::U256;
use indenture_term::{Op, Term};
use serde::{Deserialize, Serialize};

/// A price is wrong when it is off by more than one part in this many from both the one before and the one after.
const TOLERANCE: usize = 10;

pub(super) fn search(search: &Search, opening: &Opening) {
    let (terms, late): (_, Vec<Cell>) =
        (search.terms, opening.late_writes().map(|write| write.cell).filter(|cell| cell.space == Space::Storage).collect());
    let is_ratio = |term: Term| {
        terms
            .binary(Op::Div, term)
            .is_some_and(|(above, below)| !search.reads([above]).is_empty() && !search.reads([below]).is_empty())
    };
    for view in
        search.scanned_entries().filter(|&view| !late.is_empty() && search.system.paths(view).all(|(_, path)| !path.acts()))
    {
        let results: Vec<Term> = search.system.paths(view).filter_map(|(_, path)| path.result(terms)).collect();
        let reads = search.reads(results.iter().copied());
        if search.has_reported(opening.site) || !search.mentions(results, is_ratio) || !search.overlap(&reads, &late) {
            continue;
        }
        let message =
            format!("calls out while {} gives a wrong price to any contract that asks", search.system.entries[view].quoted());
        let candidate = Candidate::new(MisleadingView {}, opening.site, message, "the attacker has the price read in here");
        search.pursue(
            Goal::new(opening.entry, CONDUCT),
            |story| {
                let (outer, during) = story.interrupt(CONDUCT, opening, view)?;
                let shown = during.result();
                let settled = [outer.before.clone(), story.state.clone()].map(|state| during.on(state).result());
                let far_above = |high: Term, low: Term| terms.lt(terms.add(low, terms.div(low, terms.number(TOLERANCE))), high);
                let is_off = terms.either(
                    terms.all(settled.map(|price| far_above(shown, price))),
                    terms.all(settled.map(|price| far_above(price, shown))),
                );
                story.require(terms.all([shown, settled[0], settled[1], is_off]))
            },
            |_| candidate.clone().with_remark(opening.first_late_write(search, &reads), "updated too late"),
        );
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct MisleadingView {}

impl Judge for MisleadingView {
    fn judge(&self, scenario: &Scenario, names: &Names) -> Option<Witness> {
        let (mut engine, [attack]) = scenario.up_to_last()?;
        let [outer, view] = apart(attack)?;
        let word = |output: &[u8]| output.get(..32).map(U256::from_be_slice);
        let before = word(&engine.clone().run(&view).output)?;
        let outcome = engine.run(attack);
        let during = word(
            &outcome
                .calls_out(attack)
                .find(|call| (call.from, call.to, &call.input) == (view.call.sender, view.call.target, &view.call.data))?
                .output,
        )?;
        let after = word(&engine.run(&view).output)?;
        let far_above = |high: U256, low: U256| low.saturating_add(low / U256::from(TOLERANCE)) < high;
        let is_off = far_above(during, before.max(after)) || far_above(before.min(after), during);
        let [before, during, after] = [before, during, after].map(number);
        let text = format!(
            "`{}` returns {before} before the call and {after} after it, but {during} during it",
            names.function(&view.call)
        );
        is_off.then(|| Witness::new(text).against([outer, view]))
    }
}
