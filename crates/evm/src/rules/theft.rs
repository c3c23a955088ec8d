//! `ether-theft`, and the search that `token-theft` shares with it: the attacker ends with more than they put in.

use super::draws::{Draws, hashed_block};
use super::loot::{Exit, Stolen};
use super::roles::is_privileged;
use super::worth::Measure;
use super::{Rule, signature_replay};
use crate::cast;
use crate::machine::{Asset, Cell, Event, Function, Meaning, Payment, Space, ValueKind};
use crate::replay::Scenario;
use crate::search::{Candidate, Conduct, Goal, Search, Senders, State, Story, Suspect};
use crate::summary::Path;
use alloy_primitives::{Address, U256};
use indenture_report::{RulePage, Severity};
use indenture_term::Term;
use std::collections::BTreeSet;

pub static RULE: Rule = Rule {
    page: RulePage {
        id: "ether-theft",
        severity: Severity::High,
        title: "The attacker can take other people's ether",
        witness: "The attacker ends with more ether than they put in. The gain can be repeated at will, or grows with what others paid in, or leaves a user unable to withdraw; or it comes of using a signature twice.",
        not_a_finding: "What an owner or a user chose to give. Winnings by the stated rules.",
        help: "check who is asking and what they are owed, and book each payment before making it",
        vulnerable: include_str!("examples/ether-theft.sol"),
        fixed: include_str!("examples/ether-theft.fixed.sol"),
    },
    search,
};

/// A gain that needs honest transactions in between is a matter of order, and is left to that rule.
pub(super) const CONDUCT: Conduct = Conduct { typical: true, honest_first: true, ..Conduct::STRICT };

/// Ids that a contract may have handed out in so short a story.
const FIRST_IDS: u64 = 3;

fn search(search: &Search) {
    search_for(search, true);
}

/// What is asked of a story besides the gain.
#[derive(Clone, Copy, PartialEq)]
enum Angle {
    Any,
    /// The attacker pays nothing in.
    Free,
    Repeatable,
    FromUser,
    /// The payment is in an honest transaction, and the attacker has only redirected it.
    Diverted,
}

pub(super) fn search_for(search: &Search, of_ether: bool) {
    let terms = search.terms;
    let is_loot =
        |payment: &&Payment| (payment.asset == Asset::Ether) == of_ether && search.is_hostile(payment.to) != Term::FALSE;
    let payout = |path: &Path| {
        let site = search.payouts(path).find(is_loot).filter(|_| path.commits() && !is_lottery(search, path))?.site;
        Some((
            site,
            (),
            terms.any(search.payouts(path).filter(is_loot).map(|paid| terms.both(search.is_hostile(paid.to), paid.amount))),
        ))
    };
    for suspect in search.suspects(payout) {
        let paths = || suspect.paths.iter().map(|&(path, _)| search.path(path));
        // Returns whether there was a gain at all.
        let attempt = |angle: Angle| {
            let is_open = !search.has_reported(suspect.site);
            let found = is_open
                .then(|| search.find(Goal::new(suspect.entry, CONDUCT), |story| tell(story, &suspect, of_ether, angle)))
                .flatten();
            let has_gain = found.is_some();
            search.report(found, |found| {
                let is_prize = paths().all(|path| asks_for_answer(search, path));
                let claim = Stolen { of_ether, is_prize, exits: exits(search, &found.scenario) };
                Candidate::new(claim, suspect.site, "pays the attacker what belongs to others", "the attacker is paid here")
            });
            has_gain
        };
        signature_replay::search(search, &suspect);
        // A gift that turns up first may hide a theft.
        if attempt(Angle::Any) {
            for angle in [Angle::Free, Angle::Repeatable, Angle::FromUser] {
                attempt(angle);
            }
        }
        let payees = paths().flat_map(|path| search.payouts(path).filter(is_loot)).map(|payment| payment.to);
        if search.reads(payees).iter().any(|cell| terms.value(cell.key).is_some()) {
            attempt(Angle::Diverted);
        }
    }
}

/// Left to the rules on block values.
fn is_lottery(search: &Search, path: &Path) -> bool {
    let genesis = &search.system.genesis;
    [&search.system.template.block, &genesis.block].into_iter().any(|block| Draws::new(search, path, block).drawn.any())
        || search.mentions(path.conditions(), |term| hashed_block(search, term).is_some() || term == genesis.block.randomness)
}

/// Whether the sender must pass some value that isn't an account or the amount.
fn asks_for_answer(search: &Search, path: &Path) -> bool {
    let is_answer = |term: Term| {
        matches!(search.meaning(term), Some(Meaning::Argument(_, kind)) if kind != ValueKind::Address)
            && path.payments().all(|paid| paid.amount != term)
    };
    // The attacker has no signature but their own or a bad one, and neither is an answer.
    let signature = |event: &Event| if let Event::Recover { signature, .. } = event { Some(*signature) } else { None };
    let signatures = search.terms.subterms(path.events.iter().filter_map(signature).flatten());
    let tests = search.parts(path.conditions(), |term| {
        Function::of(search.terms, term).is_none_or(|function| function == Function::Precompile)
    });
    tests.into_iter().any(|term| is_answer(term) && !signatures.contains(&term))
}

fn tell(story: &mut Story, suspect: &Suspect, of_ether: bool, angle: Angle) -> Option<()> {
    let (stage, terms, entry) = (story.stage, story.stage.terms, suspect.entry);
    let conduct = if angle == Angle::Diverted {
        CONDUCT.by(Senders::Honest)
    } else {
        Conduct { wraps: true, ..CONDUCT }.by(Senders::Hostile)
    };
    let last = story.send(conduct.last(), entry);
    story.require(last.takes_any(&suspect.paths))?;
    let assets = Measure::assets(story, &cast::HOSTILE, &last, entry);
    let (start, end) = (assets.of(&State::First), assets.of(&story.state));
    story.require(end.exceeds_in(&start, if of_ether { 0..1 } else { 1..end.parts.len() }))?;
    story.require(end.covers(&start))?;
    let purse = |state: &State, account: Address| state.read(stage, Cell::account(Space::Purse, stage.address(account)));
    match angle {
        Angle::Any => Some(()),
        Angle::Free | Angle::Diverted => {
            let is_unspent = terms.eq(purse(&last.before, cast::ATTACKER), purse(&State::First, cast::ATTACKER));
            story.prefer(terms.lt(purse(&story.state, cast::USER), terms.constant(cast::WEALTH)));
            story.require(is_unspent)
        }
        Angle::FromUser => story.require(terms.eq(purse(&story.state, cast::DEPLOYER), terms.constant(cast::WEALTH))),
        Angle::Repeatable => {
            let funds = Cell::account(Space::Ether, stage.address(suspect.target));
            let again = last.on(story.state.with(vec![(funds, terms.constant(cast::LARGEST_VALUE))]));
            story.require(assets.of(&again.after()).beats(&end))?;
            story.prefer(assets.of(&last.on(again.after()).after()).beats(&assets.of(&again.after())));
            Some(())
        }
    }
}

/// Calls with which an honest party might take their funds out, built from the numbers that the story uses.
fn exits(search: &Search, scenario: &Scenario) -> Vec<Exit> {
    let calls = scenario.steps.iter().map(|step| &step.call);
    let used =
        calls.flat_map(|call| call.numbers.iter().map(|&at| U256::from_be_slice(&call.data[at..at + 32])).chain([call.value]));
    let numbers: BTreeSet<U256> = used.chain((0..FIRST_IDS).map(U256::from)).collect();
    let is_exit =
        |path: &Path| search.payouts(path).next().is_some() && !search.takes_payment(path) && !is_privileged(search, path);
    let mut exits = BTreeSet::new();
    for entry in (0..search.system.entries.len()).filter(|&entry| search.system.paths(entry).any(|(_, path)| is_exit(path))) {
        let entry = &search.system.entries[entry];
        for sender in [cast::USER].into_iter().chain(search.system.role_holders.iter().copied()) {
            let accounts = [sender].into_iter().chain(scenario.outside_tokens.iter().copied());
            for (account, &number) in accounts.flat_map(|account| numbers.iter().map(move |number| (account, number))) {
                let is_account = |term: Term| matches!(search.meaning(term), Some(Meaning::Argument(_, ValueKind::Address)));
                let data = entry.calldata.evaluate(|term| if is_account(term) { cast::word(account) } else { number });
                exits.insert(Exit { sender, target: entry.target, data: data.into() });
            }
        }
    }
    exits.into_iter().collect()
}
