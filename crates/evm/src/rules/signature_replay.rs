//! The theft in which one signature is paid for twice.

use super::worth::Measure;
use super::{Judge, Witness, theft};
use crate::cast;
use crate::machine::{Event, Site};
use crate::replay::{Names, Outcome, Scenario};
use crate::search::{CURVE_ORDER, Candidate, Conduct, Goal, Search, Tx};
use alloy_primitives::Address;
use indenture_term::Term;
use serde::{Deserialize, Serialize};

const EC_RECOVER: Address = Address::with_last_byte(1);

/// `paths` are those of the entry that pay the attacker, each with the condition under which it does.
pub(super) fn search(search: &Search, entry: usize, site: Site, paths: &[(usize, Term)]) {
    let terms = search.terms;
    let signed = |&(index, pays): &(usize, Term)| {
        let recovery = search.path(index).events.iter().find_map(|event| {
            if let Event::Recover { digest, signature, signer } = event { Some((*digest, *signature, *signer)) } else { None }
        });
        recovery.map(|(digest, signature, signer)| {
            (index, terms.both(pays, search.is_among(signer, search.honest_signers())), digest, signature, signer)
        })
    };
    for (index, pays, digest, [v, r, s], signer) in paths.iter().filter_map(signed) {
        if search.has_reported(site) {
            return;
        }
        let found = search.find(Goal::new(entry, theft::CONDUCT).of_length(2), |story| {
            story.endow(search.system.entries[entry].target);
            let conduct = Conduct { copies: true, ..theft::CONDUCT }.by_attacker();
            let (given, again) = (story.send(conduct, entry), story.send(conduct, entry));
            let same = |term: Term| terms.eq(given.term(term), again.term(term));
            let mirrored =
                terms.both(terms.not(same(v)), terms.eq(terms.add(given.term(s), again.term(s)), terms.constant(CURVE_ORDER)));
            let in_range = |transaction: &Tx| terms.lt(transaction.term(s), terms.constant(CURVE_ORDER));
            story.require(given.takes_any([(index, pays)]))?;
            story.require(again.takes_any([(index, pays)]))?;
            story.prefer(same(s));
            story.require(terms.all([
                same(digest),
                same(signer),
                same(r),
                in_range(&given),
                in_range(&again),
                terms.either(terms.both(same(v), same(s)), mirrored),
            ]))?;
            let assets = Measure::assets(story, &cast::HOSTILE, &again, entry);
            story.require(assets.of(&story.state).beats(&assets.of(&again.before)))
        });
        search.report(found, |_| {
            Candidate::new(SignatureReused {}, site, "pays again for a signature that has been used", "paid a second time here")
        });
    }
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
