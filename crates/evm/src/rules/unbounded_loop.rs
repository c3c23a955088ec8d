//! The `denial-of-service` in which the attacker grows a list until a loop over it runs out of gas.
//!
//! The search finds one call that grows the list. How often to repeat it is then measured on revm.

use super::denial_of_service::{CONDUCT, HONEST};
use super::{Judge, Witness, grouped};
use crate::cast;
use crate::machine::{Cell, Event, Space, ValueKind, Write};
use crate::replay::{Engine, Names, Scenario, Step};
use crate::search::{Candidate, Found, Goal, Search, Story, Suspect};
use indenture_term::{Op, Term};
use serde::{Deserialize, Serialize};

/// The most transactions that the attacker is taken to send.
const LARGEST_FLOOD: u64 = 20_000;
/// While the gas doesn't grow, the flood is made this many times as large, in case a threshold hides the loop.
const PROBING_FACTOR: u64 = 4;
const LARGEST_PROBE: u64 = 256;
const MEASUREMENTS: usize = 6;
const WORK_PER_TRANSACTION: u64 = 400;
/// In wei. The attacker pays it thousands of times.
const CHEAP: usize = 1000;

pub(super) fn search(search: &Search) {
    let bounded = |event: &Event| {
        if let Event::LoopBound { site, cells } = event { Some((*site, cells.clone(), Term::TRUE)) } else { None }
    };
    for suspect in search.suspects(|path| path.events.iter().filter(|_| path.acts()).filter_map(bounded)) {
        let lengths: Vec<Cell> = suspect.kind.iter().copied().filter(|cell| cell.space == Space::Storage).collect();
        // A list of one's own blocks only oneself.
        let grows = |write: &&Write| {
            search.overlap(&[write.cell], &lengths)
                && !search.is_keyed_by_caller(write.cell)
                && search.mentions([write.value], |term| search.terms.op(term) == Op::Add)
        };
        let writers = lengths.iter().flat_map(|&cell| search.writers(cell).to_vec());
        let growers =
            writers.filter_map(|path| Some(((search.entry_of(path), search.path(path).stores().find(grows)?.site), path)));
        for ((entry, grown), paths) in grouped(growers).into_iter().take_while(|_| !search.has_reported(suspect.site)) {
            let found = search.find(Goal::new(suspect.entry, CONDUCT).of_length(2), |story| tell(story, &suspect, entry, &paths));
            let (message, label) = ("loops over a list that anyone can grow past the gas limit", "this loop has no cap");
            let candidate = Candidate::new(OutOfGas {}, suspect.site, message, label).with_remark(Some(grown), "grown here");
            search.report(found.and_then(|found| flooded(search, found)), |_| candidate);
        }
    }
}

fn tell(story: &mut Story, suspect: &Suspect<Vec<Cell>>, growing_entry: usize, growing: &[usize]) -> Option<()> {
    let (stage, terms) = (story.stage, story.stage.terms);
    story.endow(suspect.target);
    let attack = story.send(CONDUCT.by_attacker(), growing_entry);
    let honest = story.send(HONEST, suspect.entry);
    // The list to grow may be the victim's own. Otherwise the attacker names itself, so that new accounts can too.
    let is_personal = suspect.kind.iter().any(|&cell| stage.is_keyed_by_caller(cell));
    let named = if is_personal { honest.sender() } else { stage.address(cast::ATTACKER) };
    let accounts = stage.arguments(growing_entry).into_iter().filter(|&(_, kind)| kind == ValueKind::Address);
    story.prefer(terms.all(accounts.map(|(account, _)| terms.eq(attack.term(account), named))));
    story.prefer(terms.lt(attack.term(stage.system.template.value), terms.number(CHEAP)));
    story.require(attack.takes_one_of(growing.iter().copied()))?;
    story.require(honest.commits_in(suspect.entry))
}

fn flooded(search: &Search, mut found: Found<()>) -> Option<Found<()>> {
    let (engine, [attack, honest]) = found.scenario.up_to_last()?;
    let floods = [false, true].into_iter().map(|fresh_senders| Step { fresh_senders, ..attack.clone() });
    let limit = found.scenario.gas_limit();
    let flood = floods.into_iter().find_map(|flood| large_enough(search, &engine, flood, honest, limit))?;
    let [attack, honest] = found.scenario.steps.last_chunk_mut()?;
    (*attack, honest.reverts) = (flood, true);
    Some(found)
}

/// Repeats the attack as often as, by the gas that the earlier repeats added, makes the honest step run out.
fn large_enough(search: &Search, engine: &Engine, mut flood: Step, honest: &Step, gas_limit: u64) -> Option<Step> {
    let mut previous: Option<(u64, u64)> = None;
    for _ in 0..MEASUREMENTS {
        let times = u64::from(flood.times);
        search.solver.budget.spend(WORK_PER_TRANSACTION * times);
        let outcome = search.may_go_on().then(|| engine.clone().after([&flood]))??.run(honest);
        if outcome.out_of_gas {
            return Some(flood);
        }
        let per_repeat =
            previous.replace((times, outcome.gas)).map_or(0, |(fewer, gas)| outcome.gas.saturating_sub(gas) / (times - fewer));
        let (next, most) = match gas_limit.checked_div(per_repeat) {
            Some(needed) => (times + 1 + needed + needed / 8, LARGEST_FLOOD),
            None => (times * PROBING_FACTOR, LARGEST_PROBE),
        };
        flood.times = next.try_into().ok().filter(|_| next <= most)?;
    }
    None
}

#[derive(Clone, Serialize, Deserialize)]
pub struct OutOfGas {}

impl Judge for OutOfGas {
    const OWN_STEPS: usize = 2;

    fn shrinks(&self) -> bool {
        false
    }

    fn judge(&self, scenario: &Scenario, names: &Names) -> Option<Witness> {
        let (engine, [attack, honest]) = scenario.up_to_last()?;
        let control = [Step { times: 1, ..attack.clone() }, Step { reverts: false, ..honest.clone() }];
        engine.clone().after(&control)?;
        let (times, function) = (attack.times, names.function(&honest.call));
        let text = format!("after {times} calls by the attacker, `{function}` needs more than {} gas", scenario.gas_limit());
        engine.after([attack])?.run(honest).out_of_gas.then(|| Witness::new(text).against(control))
    }
}
