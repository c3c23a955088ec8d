//! `timestamp-dependence`.

use super::draws::Draws;
use super::{Judge, Rule, Witness};

use crate::machine::{Event, Site};
use crate::replay::{Engine, Holdings, Names, Scenario, Step, duration};
use crate::search::{Candidate, Conduct, Goal, Search};
use crate::summary::Path;
use alloy_primitives::U256;
use indenture_report::{RulePage, Severity};
use indenture_term::{Op, Term};
use serde::{Deserialize, Serialize};

pub static RULE: Rule = Rule {
    page: RulePage {
        id: "timestamp-dependence",
        severity: Severity::Medium,
        title: "A small shift of the block's time changes who is paid",
        witness: "The same call pays differently when the block's time moves by at most 900 seconds, and differently again within the hour.",
        not_a_finding: "Deadlines, vesting and interest. A deadline of under an hour is `low`.",
        help: "don't let the exact second decide a payment; use the time only on a scale of hours",
        vulnerable: include_str!("examples/timestamp-dependence.sol"),
        fixed: include_str!("examples/timestamp-dependence.fixed.sol"),
    },
    search,
};

const CONDUCT: Conduct = Conduct { typical: true, ..Conduct::ORDINARY };
const LARGEST_SHIFT: i64 = 900;
const HOUR: i64 = 3600;
/// Shifts beyond the first few are tried at this spacing, which divides no round period.
const STRIDE: usize = 29;

fn search(search: &Search) {
    let (terms, block) = (search.terms, search.system.template.block);
    let paying = search.scanned_paths().filter(|(_, path)| path.commits() && search.payouts(path).next().is_some());
    for (index, path) in paying {
        let (entry, draws) = (search.entry_of(index), Draws::new(search, path, &block));
        let is_drawn = draws.drawn.time && !draws.drawn.other && !draws.drawn.number;
        let Some(site) = (if is_drawn { draws.site(search, path, &block) } else { short_deadline(search, path) }) else {
            continue;
        };
        if search.has_mentioned(site) {
            continue;
        }
        let found = search.find(Goal::new(entry, CONDUCT).minor(!is_drawn), |story| {
            story.endow(search.system.entries[entry].target);
            let waited = story.wait();
            let transaction = story.add(story.draft(CONDUCT, Some(entry)));
            story.prefer(if is_drawn {
                terms.lt(terms.number(HOUR as usize), waited)
            } else {
                terms.both(waited, terms.lt(waited, terms.number(LARGEST_SHIFT as usize)))
            });
            story.require(transaction.takes_any([(index, terms.any(search.payouts(path).map(|payment| payment.amount)))]))
        });
        let message = if is_drawn {
            "lets the exact time of the block decide a payment"
        } else {
            "pays by a deadline that is short enough for a miner to move"
        };
        search.report(found, |_| {
            Candidate::new(Shifted { recurs: is_drawn }, site, message, "whoever builds the block chooses this")
        });
    }
}

/// Where the path compares the time with a stored one plus less than an hour.
fn short_deadline(search: &Search, path: &Path) -> Option<Site> {
    let (terms, now) = (search.terms, search.system.template.block.timestamp);
    let is_soon = |deadline: Term| {
        let (since, wait) = terms.split_offset(deadline);
        !wait.is_zero() && wait < U256::from(HOUR) && !search.reads([since]).is_empty()
    };
    let compares = |term: Term| terms.binary(Op::Lt, term).is_some_and(|(a, b)| a == now && is_soon(b) || b == now && is_soon(a));
    let guard = path.guards.iter().find(|guard| search.mentions([guard.condition], compares))?;
    let reads = path
        .events
        .iter()
        .filter_map(|event| if let Event::Observe { site, value, .. } = event { (*value == now).then_some(*site) } else { None });
    reads.min_by_key(|site| site.pc.abs_diff(guard.site.pc))
}

/// What everyone holds after the step.
pub(super) fn payouts(engine: &Engine, step: &Step, names: &Names) -> Vec<Holdings> {
    let mut after = engine.with(step);
    names.accounts.keys().map(|&account| after.holdings(&[account])).collect()
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Shifted {
    /// The difference comes and goes, unlike that of a deadline.
    recurs: bool,
}

impl Judge for Shifted {
    fn judge(&self, scenario: &Scenario, names: &Names) -> Option<Witness> {
        let (engine, [last]) = scenario.up_to_last()?;
        let previous = scenario.deployments.iter().chain(&scenario.steps).rev().nth(1).map_or(0, |step| step.block.timestamp);
        let room = last.block.timestamp.saturating_sub(previous).min(HOUR as u64) as i64;
        let at = |shift: i64| payouts(&engine, &last.shifted(shift), names);
        let paid = at(0);
        let shifts = |limit: i64| {
            (1..8).chain((8..=limit).step_by(STRIDE)).chain([limit]).filter(move |&shift| shift <= limit && shift > 0)
        };
        let differing = |sign: i64, limit: i64| {
            shifts(limit).map(move |shift| sign * shift).map(|shift| (shift, at(shift))).find(|(_, other)| *other != paid)
        };
        let (earlier, later) = (differing(-1, room), differing(1, HOUR));
        let (shift, other) = [&later, &earlier].into_iter().flatten().find(|(shift, _)| shift.abs() <= LARGEST_SHIFT)?;
        // A deadline or an accrual moves each holding one way only.
        let turns = |a: &[Holdings], b: &[Holdings], c: &[Holdings]| {
            let flat = |holdings: &[Holdings]| holdings.iter().flat_map(|holding| holding.0.clone()).collect::<Vec<U256>>();
            flat(a).into_iter().zip(flat(b)).zip(flat(c)).any(|((a, b), c)| a < b && b > c || a > b && b < c)
        };
        let turns_here = matches!((&earlier, &later), (Some((_, before)), Some((_, after))) if turns(before, &paid, after));
        let turns_later = || {
            later.as_ref().is_some_and(|(first, next)| {
                shifts(HOUR).filter(|shift| shift > first).any(|shift| turns(&paid, next, &at(shift)))
            })
        };
        if self.recurs && !turns_here && !turns_later() {
            return None;
        }
        let difference =
            paid.iter().zip(other).find_map(|(ours, theirs)| ours.excess_over(theirs).or(theirs.excess_over(ours)))?;
        let when = format!("{} {}", duration(shift.unsigned_abs()), if *shift > 0 { "later" } else { "earlier" });
        let text = format!("in a block {when}, the last call pays {} differently", names.amount(scenario, difference));
        Some(Witness::new(text).lessened_if(!self.recurs, Severity::Low).against([last.shifted(*shift)]))
    }
}
