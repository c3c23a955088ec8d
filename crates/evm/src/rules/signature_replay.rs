//! The theft in which one signature is paid for twice.

use super::worth::Measure;
use super::{Judge, Witness, theft};
use crate::cast;
use crate::machine::Event;
use crate::replay::{Names, Outcome, Scenario};
use crate::search::{CURVE_ORDER, Candidate, Conduct, Goal, Search, Story, Suspect};
use alloy_primitives::Address;
use indenture_term::Term;
use serde::{Deserialize, Serialize};

const EC_RECOVER: Address = Address::with_last_byte(1);

/// The suspect's paths are those that pay the attacker.
pub(super) fn search(search: &Search, suspect: &Suspect) {
    for &(path, pays) in suspect.paths.iter().take_while(|_| !search.has_reported(suspect.site)) {
        let Some(recovery) = search.path(path).events.iter().find(|event| matches!(event, Event::Recover { .. })) else {
            continue;
        };
        let found = search
            .find(Goal::new(suspect.entry, theft::CONDUCT).of_length(2), |story| tell(story, suspect, (path, pays), recovery));
        let (message, label) = ("pays again for a signature that has been used", "paid a second time here");
        search.report(found, |_| Candidate::new(SignatureReused {}, suspect.site, message, label));
    }
}

fn tell(story: &mut Story, suspect: &Suspect, (path, pays): (usize, Term), recovery: &Event) -> Option<()> {
    let (stage, terms, order) = (story.stage, story.stage.terms, story.stage.terms.constant(CURVE_ORDER));
    let &Event::Recover { digest, signature: [v, r, s], signer } = recovery else { return None };
    story.endow(suspect.target);
    let conduct = Conduct { copies: true, ..theft::CONDUCT }.by_attacker();
    let (given, again) = (story.send(conduct, suspect.entry), story.send(conduct, suspect.entry));
    let is_paid_for_it = [(path, terms.all([pays, stage.is_among(signer, stage.honest_signers()), terms.lt(s, order)]))];
    story.require(given.takes_any(&is_paid_for_it))?;
    story.require(again.takes_any(&is_paid_for_it))?;
    let same = |term: Term| terms.eq(given.term(term), again.term(term));
    let mirrored = terms.both(terms.not(same(v)), terms.eq(terms.add(given.term(s), again.term(s)), order));
    story.prefer(same(s));
    story.require(terms.all([same(digest), same(signer), same(r), terms.either(terms.both(same(v), same(s)), mirrored)]))?;
    let assets = Measure::assets(story, &cast::HOSTILE, &again, suspect.entry);
    story.require(assets.of(&story.state).beats(&assets.of(&again.before)))
}

#[derive(Clone, Serialize, Deserialize)]
pub struct SignatureReused {}

impl Judge for SignatureReused {
    const OWN_STEPS: usize = 2;

    fn judge(&self, scenario: &Scenario, names: &Names) -> Option<Witness> {
        let (mut engine, [given, again]) = scenario.up_to_last()?;
        let signed = |outcome: Outcome| {
            outcome
                .calls
                .into_iter()
                .find(|call| call.to == EC_RECOVER && call.committed)
                .and_then(|call| Some((call.input.get(..32)?.to_vec(), call.output)))
        };
        let (first, fair) = (signed(engine.run(given))?, engine.holdings(&cast::HOSTILE));
        let is_honest = first.1.len() == 32 && !cast::HOSTILE.contains(&Address::from_slice(&first.1[12..]));
        let reused = is_honest && signed(engine.run(again))? == first;
        let loot = engine.holdings(&cast::HOSTILE).gain_over(&fair).filter(|_| reused)?;
        Some(Witness::new(format!(
            "the attacker is given one signature, and takes {} more with it",
            names.amount(scenario, loot)
        )))
    }
}
