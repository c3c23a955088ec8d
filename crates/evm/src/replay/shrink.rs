//! Makes a counterexample as short and as round as it can be while its witness still holds.

use super::{Action, Call, Scenario, Step};
use crate::cast;
use alloy_primitives::U256;
use std::collections::BTreeSet;

const MOST_TRIES: usize = 120;
const SECONDS_PER_BLOCK: u64 = 12;
const DAY: u64 = 86_400;
const ROUND_WAITS: [u64; 7] = [SECONDS_PER_BLOCK, 3_600, DAY, 7 * DAY, 30 * DAY, 365 * DAY, 3_650 * DAY];

struct Shrinker<'a> {
    best: Scenario,
    holds: &'a dyn Fn(&Scenario) -> bool,
    tries: usize,
}

/// The last `kept` steps are the ones that the witness speaks of, and stay.
pub fn shrink(scenario: Scenario, kept: usize, holds: &dyn Fn(&Scenario) -> bool) -> Scenario {
    let mut shrinker = Shrinker { best: scenario, holds, tries: 0 };
    shrinker.drop_steps(kept);
    shrinker.round_numbers();
    shrinker.give_funds_a_victim();
    shrinker.plain_actors(kept);
    shrinker.round_waits();
    // A Foundry test can't change the limit from block to block.
    shrinker.attempt(|scenario| {
        scenario.deployments.iter_mut().chain(&mut scenario.steps).for_each(|step| step.block.gas_limit = cast::BLOCK_GAS_LIMIT)
    });
    shrinker.drop_steps(kept);
    shrinker.best
}

fn calls(scenario: &mut Scenario) -> impl Iterator<Item = &mut Call> {
    scenario.deployments.iter_mut().chain(&mut scenario.steps).flat_map(Step::calls_mut)
}

/// Changes the words at the given offsets.
fn change_words(data: &mut alloy_primitives::Bytes, offsets: &[usize], change: &mut impl FnMut(U256) -> U256) {
    let mut bytes = data.to_vec();
    for &offset in offsets {
        let word = &mut bytes[offset..offset + 32];
        let changed = change(U256::from_be_slice(word));
        word.copy_from_slice(&changed.to_be_bytes::<32>());
    }
    *data = bytes.into();
}

fn change_numbers(scenario: &mut Scenario, mut change: impl FnMut(U256) -> U256) {
    for call in calls(scenario) {
        call.value = change(call.value);
        change_words(&mut call.data, &call.numbers, &mut change);
    }
}

impl Shrinker<'_> {
    fn attempt(&mut self, change: impl FnOnce(&mut Scenario)) -> bool {
        let mut candidate = self.best.clone();
        change(&mut candidate);
        let differs = (&candidate.steps, &candidate.deployments) != (&self.best.steps, &self.best.deployments);
        self.tries += usize::from(differs);
        let better = differs && self.tries <= MOST_TRIES && (self.holds)(&candidate);
        if better {
            self.best = candidate;
        }
        better
    }

    fn drop_steps(&mut self, kept: usize) {
        for index in (0..self.best.steps.len().saturating_sub(kept)).rev() {
            self.attempt(|scenario| _ = scenario.steps.remove(index));
        }
    }

    /// Equal numbers are changed together, since they are mostly equal for a reason.
    fn round_numbers(&mut self) {
        for index in 0..self.best.deployments.len() {
            self.attempt(|scenario| scenario.deployments[index].call.value = U256::ZERO);
        }
        for index in 0..self.best.steps.len() {
            if self.best.steps[index].action == Action::Call {
                self.attempt(|scenario| scenario.steps[index].call.value = U256::ZERO);
            }
        }
        let is_dust = |value: U256| !value.is_zero() && value < U256::from(1_000_000);
        if calls(&mut self.best).any(|call| is_dust(call.value)) {
            self.attempt(|scenario| {
                change_numbers(scenario, |number| if is_dust(number) { number * cast::ETHER } else { number })
            });
        }
        let mut numbers = BTreeSet::new();
        change_numbers(&mut self.best, |number| {
            numbers.insert(number);
            number
        });
        for number in numbers.into_iter().filter(|&number| number > cast::TYPICAL_NUMBER && number != cast::ETHER) {
            let scale = U256::from(10).pow(U256::from(number.log10()));
            let floor = number - number % scale;
            let round = [
                cast::ETHER,
                cast::ETHER * U256::from(2),
                cast::ETHER * U256::from(10),
                U256::ONE,
                U256::MAX,
                floor,
                floor.saturating_add(scale),
            ];
            let mut candidates = round
                .into_iter()
                .take_while(|&round| round != number)
                .filter(|&round| round != U256::MAX || number.bit_len() > 200);
            candidates.any(|round| {
                self.attempt(|scenario| change_numbers(scenario, |other| if other == number { round } else { other }))
            });
        }
    }

    /// Ether that was only put there reads better as a user's deposit.
    fn give_funds_a_victim(&mut self) {
        let steps = &self.best.steps;
        let forced = steps.iter().position(|step| step.action == Action::Force && step.call.sender == cast::USER);
        let paying = steps.iter().position(|step| step.action == Action::Call && !step.call.value.is_zero());
        if let (Some(forced), Some(paying)) = (forced, paying.filter(|&paying| Some(paying) < forced)) {
            self.attempt(|scenario| {
                scenario.steps.remove(forced);
                scenario.steps.insert(paying, scenario.steps[paying].sent_by(cast::USER));
            });
        }
    }

    fn plain_actors(&mut self, kept: usize) {
        for index in 0..self.best.steps.len() {
            let sender = self.best.steps[index].call.sender;
            self.attempt(|scenario| scenario.steps[index].origin = sender);
            self.attempt(|scenario| scenario.steps[index].reactions.retain(|reaction| !reaction.refuses));
            if sender == cast::DEPLOYER && index + kept < self.best.steps.len() {
                self.attempt(|scenario| scenario.steps[index] = scenario.steps[index].sent_by(cast::USER));
            }
            let is_known = |word: U256| {
                self.best.accounts.contains_key(&cast::address(word)) || self.best.puppets.contains(&cast::address(word))
            };
            let call = &self.best.steps[index].call;
            let strangers: Vec<usize> =
                call.accounts.iter().copied().filter(|&at| !is_known(U256::from_be_slice(&call.data[at..at + 32]))).collect();
            self.attempt(|scenario| {
                change_words(&mut scenario.steps[index].call.data, &strangers, &mut |_| cast::word(cast::USER))
            });
        }
    }

    fn round_waits(&mut self) {
        for index in 0..self.best.steps.len() {
            let previous = index.checked_sub(1).map_or(self.best.deployments.last(), |previous| self.best.steps.get(previous));
            let Some(before) = previous.map(|step| step.block) else { continue };
            let block = self.best.steps[index].block;
            let (waited, mined) = (block.timestamp.saturating_sub(before.timestamp), block.number.saturating_sub(before.number));
            let mut waits = ROUND_WAITS.into_iter().take_while(|&wait| wait != waited && waited > SECONDS_PER_BLOCK);
            waits.any(|wait| {
                self.attempt(|scenario| {
                    scenario.steps[index..]
                        .iter_mut()
                        .for_each(|step| step.block.timestamp = step.block.timestamp - waited + wait)
                })
            });
            if mined > 1 {
                self.attempt(|scenario| scenario.steps[index..].iter_mut().for_each(|step| step.block.number -= mined - 1));
            }
        }
    }
}
