//! The half of `order-dependence` in which the attacker acts on what a pending transaction says.

use super::worth::Measure;
use super::{Judge, Witness};
use crate::cast;
use crate::machine::{ValueKind, selectors};
use crate::replay::{Call, Names, Scenario};
use crate::search::{Candidate, Conduct, Goal, Search, Senders};
use crate::summary::Path;
use alloy_primitives::U256;
use indenture_report::Severity;
use indenture_term::Term;
use serde::{Deserialize, Serialize};

pub(super) fn search(search: &Search) {
    search.scanned_entries().for_each(|entry| copied_call(search, entry));
    let entry = |selector: u32| search.scanned_entries().find(|&entry| search.system.entries[entry].selector == Some(selector));
    if let (Some(approve), Some(spend)) = (entry(selectors::APPROVE), entry(selectors::TRANSFER_FROM)) {
        allowance_race(search, approve, spend);
    }
}

fn copied_call(search: &Search, entry: usize) {
    let (terms, template) = (search.terms, search.system.template);
    let prize = |path: &Path| search.payouts(path).find(|payment| payment.to == template.caller).map(|payment| payment.site);
    // An amount to withdraw is no answer to anything.
    let amounts: Vec<Term> =
        search.system.paths(entry).flat_map(|(_, path)| search.payouts(path)).map(|payment| payment.amount).collect();
    let is_answer = |term: Term| search.is_argument(term) && !amounts.contains(&term);
    let winning: Vec<(usize, &Path)> = search
        .system
        .paths(entry)
        .filter(|(_, path)| prize(path).is_some() && search.mentions(path.conditions(), is_answer))
        .collect();
    let Some(site) = winning.first().and_then(|(_, path)| prize(path)).filter(|&site| !search.has_reported(site)) else { return };
    let has_secret = winning.iter().any(|(_, path)| search.needs_secret(path));
    let honest = Conduct { typical: true, ..Conduct::STRICT }.by(Senders::Honest);
    let candidate = Candidate::new(
        PrizeCopied {},
        site,
        "pays whoever sends the right data first, and pending data is public",
        "the copy is paid here",
    );
    search.pursue(
        Goal::new(entry, honest).of_length(2),
        |story| {
            let funds = story.endow(search.system.entries[entry].target);
            story.wait();
            let (before, alone) = (story.state.clone(), story.draft(Conduct::STRICT.by(Senders::Only(cast::USER)), entry));
            let attacker = search.address(cast::ATTACKER);
            let copying = Conduct { copies: true, ..Conduct::STRICT }.by_attacker();
            let copy =
                story.add(alone.changed(before.clone(), copying, [(template.caller, attacker), (template.origin, attacker)]));
            story.add(alone.on(copy.after()));
            let [user, thief] = [cast::USER, cast::ATTACKER].map(|account| Measure::assets(story, &[account], &alone, entry));
            story.require(copy.takes_one_of(winning.iter().map(|&(index, _)| index)))?;
            story.require(thief.of(&copy.after()).beats(&thief.of(&before)))?;
            story.require(user.of(&alone.after()).beats(&user.of(&before)))?;
            // With no secret, a prize that is lost only because the funds ran out was open to all.
            story.require(if has_secret { Term::TRUE } else { terms.eq(funds, terms.constant(cast::LARGEST_VALUE)) })?;
            story.require(if has_secret {
                Term::TRUE
            } else {
                terms.not(alone.on(copy.after()).takes_one_of(winning.iter().map(|&(index, _)| index)))
            })?;
            story.require(user.of(&alone.after()).exceeds(&user.of(&story.state)))
        },
        |_| candidate.clone().known_to_sender(),
    );
}

#[derive(Clone, Serialize, Deserialize)]
pub struct PrizeCopied {}

impl Judge for PrizeCopied {
    const OWN_STEPS: usize = 2;

    fn judge(&self, scenario: &Scenario, names: &Names) -> Option<Witness> {
        let (mut engine, [copy, own]) = scenario.up_to_last()?;
        let prize = engine.with(copy).holdings(&[cast::ATTACKER]).gain_over(&engine.holdings(&[cast::ATTACKER]))?;
        let alone = engine.with(own).holdings(&[cast::USER]);
        alone.gain_over(&engine.holdings(&[cast::USER]))?;
        alone.excess_over(&engine.with(copy).with(own).holdings(&[cast::USER])).filter(|_| copy.call.data == own.call.data)?;
        let text = format!("the attacker copies the user's call, goes first, and takes {}", names.amount(scenario, prize));
        Some(Witness::new(text).against([own.clone(), copy.clone()]))
    }
}

fn allowance_race(search: &Search, approve: usize, spend: usize) {
    let (terms, attacker) = (search.terms, search.address(cast::ATTACKER));
    let ([(spender, ValueKind::Address), (allowed, _), ..], [(from, _), (to, _), (amount, _), ..]) =
        (&search.arguments(approve)[..], &search.arguments(spend)[..])
    else {
        return;
    };
    let Some(site) = search.system.paths(approve).flat_map(|(_, path)| path.stores()).map(|write| write.site).next() else {
        return;
    };
    let conduct = Conduct { typical: true, ..Conduct::ORDINARY };
    search.pursue(
        Goal::new(approve, conduct.by(Senders::Honest)).minor(true),
        |story| {
            story.wait();
            let (approval, spending) = (
                story.draft(Conduct::ORDINARY.by(Senders::Honest), approve),
                story.draft(Conduct::ORDINARY.by_attacker(), spend),
            );
            for units in [2, 1].map(|units| terms.number(units)) {
                let approved =
                    story.add(approval.changed(story.state.clone(), approval.conduct, [(*spender, attacker), (*allowed, units)]));
                story.require(approved.acts_in(approve))?;
                let spent = story.add(spending.changed(
                    story.state.clone(),
                    spending.conduct,
                    [(*from, approval.sender()), (*to, attacker), (*amount, units)],
                ));
                story.require(spent.acts_in(spend))?;
            }
            Some(())
        },
        |_| {
            Candidate::new(
                AllowanceRace {},
                site,
                "lets a spender use both the old allowance and the new one",
                "overwritten whatever has been spent",
            )
        },
    );
}

#[derive(Clone, Serialize, Deserialize)]
pub struct AllowanceRace {}

impl Judge for AllowanceRace {
    const OWN_STEPS: usize = 3;

    fn judge(&self, scenario: &Scenario, _: &Names) -> Option<Witness> {
        let (engine, [spend_old, change, spend_new]) = scenario.up_to_last()?;
        let spendable =
            |steps: [_; 3]| steps.into_iter().fold(engine.clone(), |engine, step| engine.with(step)).holdings(&[cast::ATTACKER]);
        spendable([spend_old, change, spend_new]).gain_over(&spendable([change, spend_old, spend_new]))?;
        let lowers = Call::selector_of(&change.call.data) == selectors::APPROVE
            && change.call.data.get(36..68).is_some_and(|word| !U256::from_be_slice(word).is_zero());
        let text = "by spending just before the allowance is changed, the attacker gets both";
        lowers.then(|| {
            Witness::new(text).lessened_if(true, Severity::Low).against([change.clone(), spend_old.clone(), spend_new.clone()])
        })
    }
}
