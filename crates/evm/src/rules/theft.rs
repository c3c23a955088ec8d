//! `ether-theft`, and what `token-theft` shares with it: the attacker ends with more than they put in.
//!
//! A gain is a gift or a prize unless it can be repeated at will, grows with what others have put in, or leaves a
//! user unable to take out what they could before.

use super::draws::{Draws, hashed_block};
use super::worth::Measure;
use super::{Judge, Rule, Witness, signature_replay};
use crate::cast;
use crate::machine::{Asset, Cell, Meaning, Payment, Space, ValueKind, selectors};
use crate::replay::{Action, Call, Engine, Names, Scenario, Step};
use crate::search::{Candidate, Conduct, Found, Goal, Search, Senders, State, Story};
use crate::summary::Path;
use alloy_primitives::{Address, Bytes, U256};
use indenture_report::{RulePage, Severity};
use indenture_term::Term;
use serde::{Deserialize, Serialize};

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

pub(super) const CONDUCT: Conduct = Conduct { typical: true, ..Conduct::STRICT };
/// Long enough for any lock on a user's funds to end.
const LONG_WAIT: i64 = 400 * 86_400;
/// Ten thousand ether.
const FORTUNE: U256 = alloy_primitives::uint!(10_000_000_000_000_000_000_000_U256);

fn search(search: &Search) {
    search_for(search, |asset| asset == Asset::Ether);
}

/// What is asked of a story besides the gain.
#[derive(Clone, Copy, PartialEq)]
enum Angle {
    Any,
    Repeatable,
    FromUser,
    /// The payment is in an honest transaction, and the attacker has only redirected it.
    Diverted,
}

pub(super) fn search_for(search: &Search, wanted: fn(Asset) -> bool) {
    let terms = search.terms;
    for entry in search.scanned_entries() {
        let loot = |path: &'_ Path| -> Vec<Payment> {
            search.payouts(path).filter(|paid| wanted(paid.asset) && search.is_hostile(paid.to) != Term::FALSE).copied().collect()
        };
        let paying: Vec<(usize, &Path)> = search
            .system
            .paths(entry)
            .filter(|(_, path)| path.commits() && !loot(path).is_empty() && !is_lottery(search, path))
            .collect();
        let Some(site) = paying.first().map(|(_, path)| loot(path)[0].site) else { continue };
        let pays = |&(index, path): &(usize, &Path)| {
            (index, terms.any(loot(path).iter().map(|paid| terms.both(search.is_hostile(paid.to), paid.amount))))
        };
        let paths: Vec<(usize, Term)> = paying.iter().map(pays).collect();
        let attempt = |angle: Angle| {
            let found = search.find(Goal::new(entry, CONDUCT), |story| tell(story, entry, &paths, wanted(Asset::Ether), angle));
            let was_found = found.is_some();
            search.report(found, |found| {
                let is_prize = paying.iter().all(|(_, path)| asks_for_answer(search, path));
                let claim = Stolen { of_ether: wanted(Asset::Ether), is_prize, exits: exits(search, found) };
                Candidate::new(claim, site, "pays the attacker what belongs to others", "the attacker is paid here")
            });
            was_found && !search.has_reported(site)
        };
        signature_replay::search(search, entry, site, &paths);
        // A gift that turns up first may hide a theft.
        if !search.has_reported(site) && attempt(Angle::Any) && (attempt(Angle::Repeatable) || !search.has_reported(site)) {
            attempt(Angle::FromUser);
        }
        let is_redirectable = |(_, path): &(usize, &Path)| {
            loot(path).iter().any(|paid| search.reads([paid.to]).iter().any(|cell| terms.value(cell.key).is_some()))
        };
        if !search.has_reported(site) && paying.iter().any(is_redirectable) {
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
    let tests = search.terms.reachable(path.conditions(), |term| Cell::read_by(search.terms, term).is_none());
    tests.into_iter().any(is_answer)
}

fn tell(story: &mut Story, entry: usize, paths: &[(usize, Term)], of_ether: bool, angle: Angle) -> Option<()> {
    let (stage, terms) = (story.stage, story.stage.terms);
    let conduct =
        if angle == Angle::Diverted { CONDUCT.by(Senders::Honest) } else { Conduct { wraps: true, ..CONDUCT }.by_attacker() };
    let last = story.send(conduct.last(), entry);
    story.require(last.takes_any(paths.iter().copied()))?;
    let assets = Measure::assets(story, &cast::HOSTILE, &last, entry);
    let (start, end) = (assets.of(&State::First), assets.of(&story.state));
    story.require(end.exceeds_in(&start, if of_ether { 0..1 } else { 1..end.parts.len() }))?;
    story.require(end.covers(&start))?;
    let purse = |state: &State, account: Address| state.read(stage, Cell::account(Space::Purse, stage.address(account)));
    match angle {
        Angle::Any => Some(()),
        Angle::Diverted => story.require(terms.eq(purse(&last.before, cast::ATTACKER), purse(&State::First, cast::ATTACKER))),
        Angle::FromUser => story.require(terms.eq(purse(&story.state, cast::DEPLOYER), terms.constant(cast::WEALTH))),
        Angle::Repeatable => {
            let funds = Cell::account(Space::Ether, stage.address(stage.system.entries[entry].target));
            let again = last.on(story.state.with(vec![(funds, terms.constant(cast::LARGEST_VALUE))]));
            story.require(assets.of(&again.after()).beats(&end))
        }
    }
}

/// Calls with which the user might take their funds out.
fn exits(search: &Search, found: &Found<()>) -> Vec<(Address, Bytes)> {
    let by_user = found.scenario.steps.iter().filter(|step| step.call.sender == cast::USER);
    let numbers = by_user.flat_map(|step| {
        step.call.numbers.iter().map(|&at| U256::from_be_slice(&step.call.data[at..at + 32])).chain([step.call.value])
    });
    let mut numbers: Vec<U256> = numbers.chain([U256::ZERO, U256::ONE]).collect();
    numbers.sort_unstable();
    numbers.dedup();
    let mut exits = Vec::new();
    for (index, entry) in search.system.entries.iter().enumerate() {
        if search.system.paths(index).any(|(_, path)| search.payouts(path).next().is_some() && !search.takes_payment(path)) {
            let accounts = [cast::USER].into_iter().chain(found.scenario.outside_tokens.iter().copied());
            for (account, &number) in accounts.flat_map(|account| numbers.iter().map(move |number| (account, number))) {
                let fill = |term: Term| {
                    if let Some(Meaning::Argument(_, ValueKind::Address)) = search.meaning(term) {
                        cast::word(account)
                    } else {
                        number
                    }
                };
                exits.push((entry.target, entry.calldata.evaluate(fill).into()));
            }
        }
    }
    exits.dedup();
    exits
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Stolen {
    of_ether: bool,
    /// The payment is for an answer, so taking it once is no theft.
    is_prize: bool,
    exits: Vec<(Address, Bytes)>,
}

fn is_hostile(step: &Step) -> bool {
    cast::HOSTILE.contains(&step.call.sender)
}

fn gain(before: &mut Engine, after: &mut Engine) -> Option<(usize, U256)> {
    after.holdings(&cast::HOSTILE).gain_over(&before.holdings(&cast::HOSTILE))
}

/// A state in which the contract has been given more of an asset.
fn topped_up<'a>(scenario: &Scenario, engine: &Engine<'a>, last: &Step, (asset, amount): (usize, U256)) -> Engine<'a> {
    engine.with(&match asset.checked_sub(1).and_then(|token| scenario.tokens().nth(token)) {
        None => last.beside(Action::Force, cast::USER, last.call.target, amount, Bytes::new()),
        Some(token) => last.beside(
            Action::Call,
            cast::DEPLOYER,
            token,
            U256::ZERO,
            Call::encode(selectors::TRANSFER, &[cast::word(last.call.target), amount]),
        ),
    })
}

impl Stolen {
    /// With more funds there, the last call takes half of them, or pays twice more.
    fn is_repeatable(scenario: &Scenario, end: &Engine, last: &Step, (asset, amount): (usize, U256)) -> bool {
        let funds = scenario
            .steps
            .iter()
            .map(|step| step.call.value)
            .fold(amount, U256::saturating_add)
            .saturating_mul(U256::from(8))
            .min(cast::WEALTH >> 1);
        let mut funded = topped_up(scenario, end, last, (asset, funds));
        let mut once = funded.with(last);
        is_hostile(last)
            && gain(&mut funded, &mut once)
                .is_some_and(|(_, again)| again >= funds >> 1 || gain(&mut once.clone(), &mut once.with(last)).is_some())
    }

    /// All the attacker's calls, made again at once, gain as much again.
    fn is_a_cycle(scenario: &Scenario, end: &Engine, last: &Step, loot: (usize, U256)) -> bool {
        let mut funded = topped_up(scenario, end, last, (loot.0, loot.1.saturating_mul(U256::from(8)).min(cast::WEALTH >> 1)));
        let again: Vec<Step> = scenario
            .steps
            .iter()
            .filter(|step| is_hostile(step))
            .map(|step| Step { block: last.block, ..step.clone() })
            .collect();
        let mut after = funded.clone().after(&again).filter(|_| again.len() > 1);
        after.as_mut().and_then(|after| gain(&mut funded, after)) == Some(loot)
    }

    /// The attacker pays nothing, and gets most of whatever the honest pay in: as the call stands, or by asking for
    /// a sum that no rule would hand out.
    fn grows_with_deposits(scenario: &Scenario, amount: U256) -> bool {
        let with_more = |factor: U256, asks_for_more: bool| {
            let (mut richer, mut added) = (scenario.clone(), U256::ZERO);
            for step in richer.deployments.iter_mut().chain(&mut richer.steps) {
                if !is_hostile(step) {
                    added = added.saturating_add(step.call.value.saturating_mul(factor - U256::ONE));
                    step.call.value = step.call.value.saturating_mul(factor);
                } else if asks_for_more {
                    step.call.replace_word(amount, amount.saturating_mul(factor));
                }
            }
            let (_, more) = gain(&mut richer.deployed()?, &mut richer.deployed()?.after(&richer.steps)?)?;
            (more > amount && more - amount > added >> 2).then_some(())
        };
        with_more(U256::from(2), false).or_else(|| with_more((FORTUNE / amount).max(U256::from(2)), true)).is_some()
    }

    /// Without the attacker the user could take something out. Now they get less, because the contract is short of
    /// funds or because the attacker, for nothing, has used up their claim.
    fn harms_user(&self, scenario: &Scenario, end: &Engine, last: &Step, loot: (usize, U256), paid_nothing: bool) -> Option<()> {
        let without = |absent: &[Address]| {
            let steps = scenario.steps.iter().filter(|step| !absent.contains(&step.call.sender));
            Some(steps.fold(scenario.deployed()?, |engine, step| engine.with(step)))
        };
        let unharmed = without(&cast::HOSTILE)?;
        let as_stranger = topped_up(scenario, &without(&[cast::USER, cast::ATTACKER])?, last, loot);
        let refunded = topped_up(scenario, end, last, loot);
        let exits =
            self.exits.iter().map(|(target, data)| last.beside(Action::Call, cast::USER, *target, U256::ZERO, data.clone()));
        exits.flat_map(|exit| [exit.shifted(LONG_WAIT), exit]).find_map(|exit| {
            let with_exit = |engine: &Engine| engine.with(&exit).holdings(&[cast::USER]);
            let owed = with_exit(&unharmed);
            owed.gain_over(&unharmed.clone().holdings(&[cast::USER]))?;
            // What the user could take without having put anything in is no claim of theirs.
            with_exit(&as_stranger).gain_over(&as_stranger.clone().holdings(&[cast::USER])).is_none().then_some(())?;
            owed.gain_over(&with_exit(end))?;
            (paid_nothing || owed.excess_over(&with_exit(&refunded)).is_none()).then_some(())
        })
    }
}

impl Judge for Stolen {
    fn judge(&self, scenario: &Scenario, names: &Names) -> Option<Witness> {
        let (mut before, [last]) = scenario.up_to_last()?;
        let (mut start, mut end) = (scenario.deployed()?, before.clone().after([last])?);
        let loot = gain(&mut start, &mut end).filter(|&(asset, _)| (asset == 0) == self.of_ether)?;
        let paid_nothing = scenario.steps.iter().filter(|step| is_hostile(step)).all(|step| step.call.value.is_zero())
            && start.holdings(&cast::HOSTILE).excess_over(&before.holdings(&cast::HOSTILE)).is_none();
        // What takes time to earn is interest.
        let first = scenario.steps.iter().find(|step| is_hostile(step))?.block;
        let hurried: Vec<Step> = scenario
            .steps
            .iter()
            .map(|step| if step.block.timestamp > first.timestamp { Step { block: first, ..step.clone() } } else { step.clone() })
            .collect();
        let is_instant = || start.clone().after(&hurried).is_some_and(|mut end| gain(&mut start.clone(), &mut end).is_some());
        // Whoever takes up an offer of the attacker's has chosen to pay.
        start.clone().after(scenario.steps[..scenario.steps.len() - 1].iter().filter(|step| !is_hostile(step)))?;
        let how = if Self::is_repeatable(scenario, &end, last, loot) || Self::is_a_cycle(scenario, &end, last, loot) {
            "and can do it again"
        } else if !(self.is_prize && paid_nothing)
            && is_instant()
            && self.harms_user(scenario, &end, last, loot, paid_nothing).is_some()
        {
            "and the user can no longer take out what was theirs"
        } else if paid_nothing && !self.is_prize && Self::grows_with_deposits(scenario, loot.1) {
            "out of what others paid in"
        } else if paid_nothing
            && before.holdings(&[cast::USER]).gain_over(&end.holdings(&[cast::USER])).is_some()
            && is_hostile(last)
        {
            "straight from the user's account"
        } else {
            return None;
        };
        Some(Witness::new(format!("the attacker gains {}, {how}", names.amount(scenario, loot))))
    }
}
