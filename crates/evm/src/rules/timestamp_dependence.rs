//! `timestamp-dependence`.

use super::draws::{Draws, NOTICEABLE, Payouts};
use super::{Judge, Rule, Witness};
use crate::machine::Site;
use crate::replay::{Names, Scenario, duration};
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
        witness: "The same call pays differently when the block's time moves by at most 900 seconds, on a cycle or over a span of under an hour.",
        not_a_finding: "Deadlines, vesting and interest on a scale of hours. A shorter wait that only delays a call is `low`.",
        help: "don't let the exact second decide a payment; use the time only on a scale of hours",
        vulnerable: include_str!("examples/timestamp-dependence.sol"),
        fixed: include_str!("examples/timestamp-dependence.fixed.sol"),
    },
    search,
};

const CONDUCT: Conduct = Conduct { typical: true, ..Conduct::ORDINARY };
const LARGEST_SHIFT: i64 = 900;
const HOUR: i64 = 3600;
/// Shifts are tried second by second up to this, and then at this spacing, which divides no round period.
const STRIDE: i64 = 13;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Pattern {
    /// The difference comes and goes.
    Cycle,
    /// It is over within an hour of an earlier transaction.
    ShortSpan,
}

fn search(search: &Search) {
    let terms = search.terms;
    let pays = |path: &Path, least: U256| search.pays(path, |_| Term::TRUE, least);
    let suspects = search.suspects(|path| {
        let (site, pattern) = (path.commits() && search.payouts(path).next().is_some()).then(|| pattern(search, path))??;
        Some((site, pattern, pays(path, U256::ONE)))
    });
    for suspect in suspects {
        let (message, label) = ("lets the exact time of the block decide a payment", "whoever builds the block chooses this");
        search.pursue(
            Goal::new(suspect.entry, CONDUCT),
            |story| {
                story.endow(suspect.target);
                let waited = story.wait();
                let transaction = story.add(story.draft(CONDUCT, suspect.entry));
                story.prefer(match suspect.kind {
                    Pattern::Cycle => terms.lt(terms.number(HOUR as usize), waited),
                    Pattern::ShortSpan => terms.both(waited, terms.lt(waited, terms.number(LARGEST_SHIFT as usize))),
                });
                story.prefer(transaction.takes_any(&suspect.provided(search, |path| pays(path, NOTICEABLE))));
                story.require(transaction.takes_any(&suspect.paths))
            },
            |_| Candidate::new(Shifted { pattern: suspect.kind }, suspect.site, message, label),
        );
    }
}

fn pattern(search: &Search, path: &Path) -> Option<(Site, Pattern)> {
    let block = &search.system.template.block;
    let draws = Draws::new(search, path, block);
    if draws.drawn.time && !draws.drawn.other && !draws.drawn.number {
        return Some((draws.site(search, path, block)?, Pattern::Cycle));
    }
    let guard = path.guards.iter().find(|guard| search.mentions([guard.condition], |term| measures_minutes(search, term)))?;
    Some((path.observation(block.timestamp, guard.site)?, Pattern::ShortSpan))
}

/// Whether the term asks if the time since a stored one has reached a constant of under an hour.
fn measures_minutes(search: &Search, term: Term) -> bool {
    let (terms, now) = (search.terms, search.system.template.block.timestamp);
    let is_short = |span: U256| span > U256::ONE && span < U256::from(HOUR);
    let is_stored = |time: Term| matches!(terms.op(time), Op::Apply { .. } | Op::Slice { .. });
    let is_elapsed = |time: Term| {
        matches!(terms.op(time), Op::Sub | Op::Monus)
            && matches!(terms.node(time).args[..], [later, since] if later == now && is_stored(since))
    };
    let measures = |time: Term, limit: Term| match terms.split_offset(limit) {
        (Term::ZERO, span) => is_short(span) && is_elapsed(time),
        (since, span) => is_short(span) && time == now && is_stored(since),
    };
    terms.binary(Op::Lt, term).is_some_and(|(a, b)| measures(a, b) || measures(b, a))
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Shifted {
    pattern: Pattern,
}

fn shifts(limit: i64) -> impl Iterator<Item = i64> {
    (1..STRIDE).chain((STRIDE..limit).step_by(STRIDE as usize)).chain([limit]).filter(move |&shift| 0 < shift && shift <= limit)
}

impl Judge for Shifted {
    fn judge(&self, scenario: &Scenario, names: &Names) -> Option<Witness> {
        let (engine, [last]) = scenario.up_to_last()?;
        let previous = scenario.deployments.iter().chain(&scenario.steps).rev().nth(1).map_or(0, |step| step.block.timestamp);
        let room = last.block.timestamp.saturating_sub(previous).min(HOUR as u64) as i64;
        let at = |shift: i64| (shift, Payouts::of(&engine, &last.shifted(shift), names));
        let (_, paid) = at(0);
        let differs = |(_, other): &(i64, Payouts)| paid.difference(other).is_some();
        let (earlier, later) = (shifts(room).map(|shift| at(-shift)).find(differs), shifts(HOUR).map(at).find(differs));
        let (shift, other) = [&later, &earlier].into_iter().flatten().find(|(shift, _)| shift.abs() <= LARGEST_SHIFT)?;
        let turns_here =
            || matches!((&earlier, &later), (Some((_, before)), Some((_, after))) if paid.is_a_turn_between(before, after));
        let turns_later = || {
            later.as_ref().is_some_and(|(first, next)| {
                shifts(HOUR).filter(|shift| shift > first).any(|shift| next.is_a_turn_between(&paid, &at(shift).1))
            })
        };
        if self.pattern == Pattern::Cycle && !turns_here() && !turns_later() {
            return None;
        }
        let when = format!("{} {}", duration(shift.unsigned_abs()), if *shift > 0 { "later" } else { "earlier" });
        let text =
            format!("in a block {when}, the last call pays {} differently", names.amount(scenario, paid.difference(other)?));
        let is_only_a_wait = self.pattern == Pattern::ShortSpan && !other.success;
        Some(Witness::new(text).lessened_if(is_only_a_wait, Severity::Low).against([last.shifted(*shift)]))
    }
}
