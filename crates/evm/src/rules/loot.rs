//! Tells theft from a gift or a prize, by trying variations of the story on revm.
//!
//! A gain is theft if it can be repeated at will, grows with what others have put in, or leaves someone unable to
//! take out what they could before.

use super::{Judge, Witness};
use crate::cast;
use crate::machine::selectors;
use crate::replay::{Action, Call, Engine, Names, Scenario, Step};
use alloy_primitives::{Address, Bytes, U256, uint};
use serde::{Deserialize, Serialize};

/// Long enough for any lock on a user's funds to end.
const LONG_WAIT: i64 = 400 * 86_400;
/// Ten thousand ether.
const FORTUNE: U256 = uint!(10_000_000_000_000_000_000_000_U256);
/// A top-up is this many times what the story has moved.
const TOP_UP_FACTOR: U256 = uint!(8_U256);

/// A call with which an honest party might take their funds out.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Exit {
    pub sender: Address,
    pub target: Address,
    pub data: Bytes,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Stolen {
    pub of_ether: bool,
    /// The payment is for an answer, so taking it once is no theft.
    pub is_prize: bool,
    pub exits: Vec<Exit>,
}

/// A story in which the attacker has gained.
struct Heist<'a> {
    scenario: &'a Scenario,
    last: &'a Step,
    start: Engine<'a>,
    end: Engine<'a>,
    asset: usize,
    amount: U256,
    paid_nothing: bool,
}

fn gain(before: &Engine, after: &Engine) -> Option<(usize, U256)> {
    after.clone().holdings(&cast::HOSTILE).gain_over(&before.clone().holdings(&cast::HOSTILE))
}

impl<'a> Heist<'a> {
    fn attacks(&self) -> impl Iterator<Item = &'a Step> {
        self.scenario.steps.iter().filter(|step| step.is_hostile())
    }

    /// The state once the contract has been given more of the asset.
    fn topped_up(&self, engine: &Engine<'a>, amount: U256) -> Engine<'a> {
        let (contract, amount) = (self.last.call.target, amount.min(cast::WEALTH >> 1));
        engine.with(&match self.asset.checked_sub(1).and_then(|token| self.scenario.tokens().nth(token)) {
            None => self.last.beside(Action::Force, cast::USER, contract, amount, Bytes::new()),
            Some(token) => {
                let transfer = Call::encode(selectors::TRANSFER, &[cast::word(contract), amount]);
                self.last.beside(Action::Call, cast::DEPLOYER, token, U256::ZERO, transfer)
            }
        })
    }

    /// With more funds there, the last call takes half of them, or pays twice more.
    fn can_repeat_last_call(&self) -> bool {
        let moved = self.scenario.steps.iter().map(|step| step.call.value).fold(self.amount, U256::saturating_add);
        let funds = moved.saturating_mul(TOP_UP_FACTOR).min(cast::WEALTH >> 1);
        let funded = self.topped_up(&self.end, funds);
        let once = funded.with(self.last);
        let keeps_paying = |(_, again): (usize, U256)| again >= funds >> 1 || gain(&once, &once.with(self.last)).is_some();
        self.last.is_hostile() && gain(&funded, &once).is_some_and(keeps_paying)
    }

    /// All the attacker's calls, made again at once, gain just as much again.
    fn can_repeat_all_calls(&self) -> bool {
        let funded = self.topped_up(&self.end, self.amount.saturating_mul(TOP_UP_FACTOR));
        let again: Vec<Step> = self.attacks().map(|step| Step { block: self.last.block, ..step.clone() }).collect();
        again.len() > 1 && funded.clone().after(&again).and_then(|after| gain(&funded, &after)) == Some((self.asset, self.amount))
    }

    /// What takes time to earn is interest.
    fn takes_no_time(&self) -> bool {
        let Some(first) = self.attacks().next().map(|step| step.block) else { return false };
        let hurry =
            |step: &Step| Step { block: if step.block.timestamp > first.timestamp { first } else { step.block }, ..step.clone() };
        let hurried: Vec<Step> = self.scenario.steps.iter().map(hurry).collect();
        self.start.clone().after(&hurried).is_some_and(|end| gain(&self.start, &end).is_some())
    }

    /// The attacker gets most of whatever the honest pay in: as the call stands, or by asking for a sum that no rule
    /// would hand out.
    fn grows_with_deposits(&self) -> bool {
        let with_more = |factor: U256, asks_for_more: bool| {
            let (mut richer, mut added) = (self.scenario.clone(), U256::ZERO);
            for step in richer.deployments.iter_mut().chain(&mut richer.steps) {
                if !step.is_hostile() {
                    added = added.saturating_add(step.call.value.saturating_mul(factor - U256::ONE));
                    step.call.value = step.call.value.saturating_mul(factor);
                } else if asks_for_more {
                    step.call.replace_word(self.amount, self.amount.saturating_mul(factor));
                }
            }
            let start = richer.deployed()?;
            let (_, more) = gain(&start, &start.clone().after(&richer.steps)?)?;
            (more.saturating_sub(self.amount) > added >> 2).then_some(())
        };
        let twice = U256::from(2);
        with_more(twice, false).or_else(|| with_more((FORTUNE / self.amount).max(twice), true)).is_some()
    }

    /// The most of the asset that `sender` gets by any one of the victim's exits, now or later.
    fn recoverable(&self, engine: &Engine, exits: &[&Exit], sender: Address) -> U256 {
        let held = |mut engine: Engine| engine.holdings(&[sender]).0[self.asset];
        let steps = exits.iter().map(|exit| self.last.beside(Action::Call, sender, exit.target, U256::ZERO, exit.data.clone()));
        let most = steps.flat_map(|exit| [exit.shifted(LONG_WAIT), exit]).map(|exit| held(engine.with(&exit))).max();
        most.unwrap_or_default().saturating_sub(held(engine.clone()))
    }

    /// Without the attacker the victim could take something out. Now they get less, because the contract is short of
    /// funds or because the attacker, for nothing, has used up their claim.
    fn harms(&self, exits: &[&Exit]) -> Option<Address> {
        let victim = exits.first()?.sender;
        let owed = self.recoverable(&self.scenario.without(&cast::HOSTILE)?, exits, victim);
        (self.recoverable(&self.end, exits, victim) < owed).then_some(())?;
        // What could be taken without having put anything in is no claim.
        let as_stranger = self.topped_up(&self.scenario.without(&[cast::USER, cast::ATTACKER, cast::ACCOMPLICE])?, self.amount);
        self.recoverable(&as_stranger, exits, cast::USER).is_zero().then_some(())?;
        (self.paid_nothing || self.recoverable(&self.topped_up(&self.end, self.amount), exits, victim) >= owed).then_some(victim)
    }
}

impl Judge for Stolen {
    fn judge(&self, scenario: &Scenario, names: &Names) -> Option<Witness> {
        let (mut before, [last]) = scenario.up_to_last()?;
        let (mut start, mut end) = (scenario.deployed()?, before.clone().after([last])?);
        let (asset, amount) = gain(&start, &end).filter(|&(asset, _)| (asset == 0) == self.of_ether)?;
        // Whoever takes up an offer of the attacker's has chosen to pay.
        start.clone().after(scenario.steps.split_last()?.1.iter().filter(|step| !step.is_hostile()))?;
        let paid_nothing = scenario.steps.iter().all(|step| !step.is_hostile() || step.call.value.is_zero())
            && start.holdings(&cast::HOSTILE).excess_over(&before.holdings(&cast::HOSTILE)).is_none();
        let robs_user = last.is_hostile() && before.holdings(&[cast::USER]).gain_over(&end.holdings(&[cast::USER])).is_some();
        let heist = Heist { scenario, last, start, end, asset, amount, paid_nothing };
        let exits: Vec<&Exit> = self.exits.iter().collect();
        let victim = || exits.chunk_by(|a, b| a.sender == b.sender).find_map(|exits| heist.harms(exits));
        let how = if heist.can_repeat_last_call() || heist.can_repeat_all_calls() {
            "and can do it again".to_owned()
        } else if paid_nothing && robs_user {
            "straight from the user's account".to_owned()
        } else if paid_nothing && self.is_prize {
            return None;
        } else if let Some(victim) = heist.takes_no_time().then(victim).flatten() {
            format!("and {} can no longer take out what was theirs", names.account(victim))
        } else if paid_nothing && heist.grows_with_deposits() {
            "out of what others paid in".to_owned()
        } else {
            return None;
        };
        Some(Witness::new(format!("the attacker gains {}, {how}", names.amount(scenario, (asset, amount)))))
    }
}
