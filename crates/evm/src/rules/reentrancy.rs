//! `reentrancy`: the attacker does better with two calls nested than with the same two in either order.

use super::worth::{Booked, Books, Measure, worth};
use super::{Judge, Rule, Witness, read_only_reentrancy};
use crate::cast;
use crate::replay::{Action, Names, Scenario, Step, ether};
use crate::search::{Access, Candidate, Conduct, Goal, Opening, Search, State, Story};
use crate::summary::Path;
use alloy_primitives::U256;
use indenture_report::{RulePage, Severity};

use serde::{Deserialize, Serialize};

pub static RULE: Rule = Rule {
    page: RulePage {
        id: "reentrancy",
        severity: Severity::High,
        title: "A call back into the contract finds it halfway through",
        witness: "With one call nested in another, the attacker gains assets or rights, or a price reads wrong. With the same calls one after another, in either order, not.",
        not_a_finding: "A lock that covers the shared state. The 2,300 gas stipend. A late write that nothing depends on.",
        help: "update the state before the call, or take a reentrancy lock",
        vulnerable: include_str!("examples/reentrancy.sol"),
        fixed: include_str!("examples/reentrancy.fixed.sol"),
    },
    search,
};

pub(super) const CONDUCT: Conduct = Conduct { typical: true, ..Conduct::ORDINARY };

fn search(search: &Search) {
    let (books, access) = (Books::new(search), Access::of_entries(search));
    let is_scanned = |entry: usize| search.system.genesis.is_scanned(search.system.entries[entry].target);
    for opening in search.openings(Path::acts) {
        let is_rival =
            |&inner: &usize| (is_scanned(inner) || is_scanned(opening.entry)) && opening.conflicts_with(search, &access[inner]);
        let mut inners: Vec<usize> = (0..access.len()).filter(is_rival).collect();
        inners.sort_by_key(|&inner| inner != opening.entry);
        for inner in inners.into_iter().take_while(|_| !search.has_reported(opening.site)) {
            let is_classic = inner == opening.entry && !search.has_mentioned(opening.site);
            let goal = Goal::new(opening.entry, CONDUCT).of_length(2).even_if_unreached(is_classic);
            search.pursue(
                goal,
                |story| tell(story, &opening, inner, &books),
                |found| {
                    let (credits, tallies) = &found.parts;
                    let claim = Reentered { credits: credits.concrete(&found.model), tallies: tallies.concrete(&found.model) };
                    let again =
                        if inner == opening.entry { "it again".to_owned() } else { search.system.entries[inner].quoted() };
                    let message = format!("calls out before it has finished, and the attacker can call {again} in between");
                    let late = opening.first_late_write(search, &access[inner].reads);
                    Candidate::new(claim, opening.site, message, "the attacker calls back in here")
                        .with_remark(late, "updated too late")
                },
            );
        }
        read_only_reentrancy::search(search, &opening);
    }
}

fn tell<'a>(story: &mut Story<'a>, opening: &Opening, inner_entry: usize, books: &Books) -> Option<(Measure<'a>, Measure<'a>)> {
    let (stage, terms, entry) = (story.stage, story.stage.terms, opening.entry);
    story.endow(stage.system.entries[entry].target);
    let conduct = Conduct { typical: false, wraps: true, ..CONDUCT };
    let (outer, inner) = story.interrupt(conduct, opening, inner_entry)?;
    story.require(inner.acts_in(inner_entry))?;
    story.prefer(terms.eq(outer.sender(), stage.address(cast::ATTACKER)));
    story.prefer(terms.eq(inner.sender(), stage.address(cast::ATTACKER)));
    let measure = Measure::assets(story, &cast::HOSTILE, &outer, entry).and(&cast::HOSTILE, &outer, &books.credits(stage, entry));
    let tallies = Measure::booked(stage, &cast::HOSTILE, &outer, &books.tallies(stage, entry));
    let (nested, nested_tallies) = (measure.of(&story.state), tallies.of(&story.state));
    // Nobody has to make both calls, so nesting must also do better than making one, or none.
    let (mut gains, mut rights) = (vec![nested.exceeds(&measure.of(&outer.before))], Vec::new());
    for [(first, first_entry), (second, second_entry)] in
        [[(&outer, entry), (&inner, inner_entry)], [(&inner, inner_entry), (&outer, entry)]]
    {
        let first = first.on(outer.before.clone());
        let second = second.on(first.after());
        let in_turn = measure.of(&second.after());
        gains.extend([nested.beats(&in_turn), nested.exceeds(&measure.of(&first.after()))]);
        let more = terms.either(nested.exceeds(&in_turn), nested_tallies.exceeds(&tallies.of(&second.after())));
        rights.push(terms.all([first.acts_in(first_entry), terms.not(second.acts_in(second_entry)), more]));
    }
    let gains = terms.all(gains);
    story.prefer(gains);
    story.prefer(terms.lt(measure.of(&State::First).parts[0], nested.parts[0]));
    story.require(terms.either(gains, terms.all(rights)))?;
    Some((measure, tallies))
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Reentered {
    credits: Vec<Booked>,
    tallies: Vec<Booked>,
}

/// The outer call with no callback, and the inner one as a transaction of its own.
pub(super) fn apart(nested: &Step) -> Option<[Step; 2]> {
    let mut outer = nested.clone();
    let call = outer.reactions.iter_mut().find_map(|reaction| reaction.callback.take())?;
    let origin = if cast::HOSTILE.contains(&nested.origin) { nested.origin } else { call.sender };
    let inner = Step { origin, reactions: outer.reactions.clone(), ..Step::new(Action::Call, call, nested.block) };
    Some([outer, inner])
}

impl Judge for Reentered {
    fn judge(&self, scenario: &Scenario, names: &Names) -> Option<Witness> {
        let (engine, [attack]) = scenario.up_to_last()?;
        let [outer, inner] = apart(attack)?;
        let mut after = engine.clone().after([attack])?;
        let nested = worth(&mut after, &cast::HOSTILE, &self.credits);
        let does_better = |mut fewer| nested.excess_over(&worth(&mut fewer, &cast::HOSTILE, &self.credits)).is_some();
        let (mut gain, mut rights) = (None, true);
        let mut gains = [engine.clone(), engine.with(&outer), engine.with(&inner)].into_iter().all(does_better);
        for [first, second] in [[&inner, &outer], [&outer, &inner]] {
            let mut in_turn = engine.clone();
            let only_one_works = in_turn.run(first).acts(first) & !in_turn.run(second).acts(second);
            let fair = worth(&mut in_turn, &cast::HOSTILE, &self.credits);
            gain = nested.gain_over(&fair);
            gains &= gain.is_some();
            rights &= only_one_works
                && (nested.excess_over(&fair).is_some()
                    || self.tallies.iter().any(|tally| tally.value(&after) > tally.value(&in_turn)));
        }
        let paid_in: U256 = scenario
            .steps
            .iter()
            .chain([&inner])
            .filter(|step| cast::HOSTILE.contains(&step.call.sender))
            .map(|step| step.call.value)
            .sum();
        let text = match gain.filter(|_| gains) {
            Some((0, _)) if nested.0[0] > scenario.blank().holdings(&cast::HOSTILE).0[0] => {
                let profit = nested.0[0] - scenario.blank().holdings(&cast::HOSTILE).0[0];
                format!("the attacker pays in {} and leaves with {}", ether(paid_in), ether(paid_in + profit))
            }
            Some(gain) => {
                format!("the attacker ends with {} more than the same calls give one after another", names.amount(scenario, gain))
            }
            None if rights => {
                "nested, both calls take effect; one after another, in either order, the second is refused".to_owned()
            }
            None => return None,
        };
        Some(Witness::new(text).against([outer, inner]))
    }
}
