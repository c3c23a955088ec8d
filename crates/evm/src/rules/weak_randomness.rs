//! `weak-randomness`.

use super::draws::{Draws, Entropy, deciders, hashed_block};
use super::timestamp_dependence::payouts;
use super::{Judge, Rule, Witness};
use crate::cast;
use crate::machine::{Cell, Event, Site};
use crate::replay::{BlockValues, Hit, Names, Outcome, Probe, Scenario, Step};
use crate::search::{Candidate, Conduct, Goal, Search};
use crate::summary::Path;
use alloy_primitives::{Address, U256, keccak256};
use indenture_report::{RulePage, Severity};
use indenture_term::{Op, Term};
use serde::{Deserialize, Serialize};

pub static RULE: Rule = Rule {
    page: RulePage {
        id: "weak-randomness",
        severity: Severity::High,
        title: "Block values decide an outcome",
        witness: "The same call pays or stores a different outcome when only block values change, which a contract can read before it takes part. Or a bet on a block's hash is settled once that hash reads as zero.",
        not_a_finding: "Values that only reach an event or an identifier. The hash of a block that was chosen beforehand, while it can still be read.",
        help: "use a verifiable random function, or commit and reveal",
        vulnerable: include_str!("examples/weak-randomness.sol"),
        fixed: include_str!("examples/weak-randomness.fixed.sol"),
    },
    search,
};

const CONDUCT: Conduct = Conduct { typical: true, ..Conduct::ORDINARY };
/// Other blocks tried.
const REROLLS: u64 = 48;

fn search(search: &Search) {
    let (terms, genesis, block) = (search.terms, &search.system.genesis, search.system.template.block);
    for (nth, path) in genesis
        .deployments
        .iter()
        .enumerate()
        .filter(|(_, deployed)| genesis.is_scanned(deployed.address))
        .flat_map(|(nth, deployed)| Some((nth, deployed.paths.first()?)))
    {
        let mut draws = Draws::new(search, path, &genesis.block);
        draws.drawn = draws.drawn.with(stored_seed(search, path, &draws));
        if let Some(site) = draws.site(search, path, &genesis.block).filter(|_| draws.drawn.any()) {
            search.report(search.deployment(), |_| candidate(Rerolled { entropy: draws.drawn, deployment: Some(nth) }, site));
        }
    }
    let mut paths: Vec<(usize, &Path)> = search.scanned_paths().filter(|(_, path)| path.acts()).collect();
    paths.sort_by_key(|(_, path)| search.payouts(path).next().is_none());
    let mut pays = Vec::new();
    for (index, path) in paths {
        let (entry, mut draws) = (search.entry_of(index), Draws::new(search, path, &block));
        expired_hash(search, index, path);
        draws.drawn = draws.drawn.with(stored_seed(search, path, &draws));
        let Some(site) = draws.site(search, path, &block).filter(|&site| draws.drawn.any() && !search.has_reported(site)) else {
            continue;
        };
        pays.extend(search.payouts(path).next().map(|_| site));
        // The bare time deciding a payment is `timestamp-dependence`.
        if draws.drawn == (Entropy { time: true, ..Entropy::default() }) && pays.contains(&site) {
            continue;
        }
        let found = search.find(Goal::new(entry, CONDUCT).even_if_unreached(!search.has_mentioned(site)), |story| {
            story.endow(search.system.entries[entry].target);
            let transaction = story.send(CONDUCT, entry);
            story.prefer(transaction.term(terms.all(search.payouts(path).map(|payment| payment.amount))));
            story.require(transaction.takes(index))
        });
        search.report(found, |_| candidate(Rerolled { entropy: draws.drawn, deployment: None }, site));
    }
}

fn candidate(claim: Rerolled, site: Site) -> Candidate {
    Candidate::new(
        claim,
        site,
        "draws an outcome from block values, which are known beforehand",
        "any contract can read this first",
    )
}

/// The entropy that the path stores whole, for a later payment to draw on.
fn stored_seed(search: &Search, path: &Path, draws: &Draws) -> Entropy {
    let terms = search.terms;
    let is_drawn_on = |cell: Cell, seed: Term| {
        let is_seed = |term: Term| term == seed || term == cell.unknown(terms, 0);
        let draws_on_it = |term: Term| match (terms.op(term), &terms.node(term).args[..]) {
            (Op::Rem | Op::Slice { len: ..=64, .. }, &[whole, ..]) => search.mentions([whole], is_seed),
            (Op::Eq, &[a, b]) => is_seed(a) && search.is_argument(b) || is_seed(b) && search.is_argument(a),
            _ => false,
        };
        search
            .acting_paths()
            .any(|(_, later)| search.payouts(later).next().is_some() && search.mentions(deciders(search, later), draws_on_it))
    };
    let seeds = path.stores().filter(|write| {
        draws.of(write.value).scrambled && terms.value(write.cell.key).is_some() && is_drawn_on(write.cell, write.value)
    });
    seeds.fold(Entropy::default(), |entropy, write| entropy.with(draws.of(write.value)))
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Rerolled {
    entropy: Entropy,
    /// The draw is in this deployment, and not in the last step.
    deployment: Option<usize>,
}

impl Rerolled {
    /// Leaves the clocks alone where something else is drawn from, since much else depends on them.
    fn other_block(&self, block: BlockValues, nth: u64) -> BlockValues {
        let noise: U256 = keccak256(nth.to_be_bytes()).into();
        match self.entropy {
            Entropy { other: true, .. } => {
                let (gas_limit, base_fee) = (block.gas_limit.saturating_sub(nth), block.base_fee.saturating_sub(nth));
                BlockValues {
                    randomness: noise,
                    hash_seed: noise,
                    coinbase: Address::from_word(noise.into()),
                    gas_limit,
                    base_fee,
                    ..block
                }
            }
            Entropy { number: true, .. } => BlockValues { number: block.number.saturating_add(nth), ..block },
            _ => BlockValues { timestamp: block.timestamp.saturating_add(nth), ..block },
        }
    }

    /// A stored clock, wherever it is packed in its slot, moves along with the block and is no outcome.
    fn stores_otherwise(&self, first: &Outcome, second: &Outcome, shift: u64) -> bool {
        let is_clock = |a: U256, b: U256| {
            !self.entropy.other
                && b > a
                && (0..256).step_by(8).any(|bit: usize| b - a == U256::from(shift) << bit && (a >> bit).bit_len() > 8)
        };
        let differs =
            |(place, &value): (_, &U256)| second.stored.get(place).is_none_or(|&other| other != value && !is_clock(value, other));
        first.success && second.success && (first.stored.len() != second.stored.len() || first.stored.iter().any(differs))
    }
}

impl Judge for Rerolled {
    fn judge(&self, scenario: &Scenario, names: &Names) -> Option<Witness> {
        let (engine, step) = match self.deployment {
            Some(nth) => (scenario.blank().after(scenario.deployments.get(..nth)?)?, scenario.deployments.get(nth)?),
            None => scenario.up_to_last().map(|(engine, [last])| (engine, last))?,
        };
        let (paid, outcome) = (payouts(&engine, step, names), engine.clone().run(step));
        (1..=REROLLS).find_map(|nth| {
            let other = Step { block: self.other_block(step.block, nth), ..step.clone() };
            let difference = paid
                .iter()
                .zip(payouts(&engine, &other, names))
                .find_map(|(ours, theirs)| ours.excess_over(&theirs).or(theirs.excess_over(ours)));
            let text = match difference {
                Some(amount) => {
                    format!("with other block values, the last call pays {} differently", names.amount(scenario, amount))
                }
                None if self.stores_otherwise(&outcome, &engine.clone().run(&other), nth) => {
                    "with other block values, it stores another outcome".to_owned()
                }
                None => return None,
            };
            Some(Witness::new(text).against(Vec::from_iter(self.deployment.is_none().then_some(other))))
        })
    }
}

/// A bet on a later block's hash is fair, until the block is so old that its hash reads as zero.
fn expired_hash(search: &Search, index: usize, path: &Path) {
    let (terms, entry, caller) = (search.terms, search.entry_of(index), search.system.template.caller);
    for event in path.events.iter().filter(|_| search.payouts(path).next().is_some()) {
        let &Event::Observe { site, value, argument: Some(number) } = event else { continue };
        let decides = search.mentions(deciders(search, path), |term| hashed_block(search, term) == Some(number));
        if !decides || search.reads([number]).is_empty() || search.has_reported(site) {
            continue;
        }
        let found = search.find(Goal::new(entry, CONDUCT), |story| {
            story.endow(search.system.entries[entry].target);
            let attack = story.send(CONDUCT.by_attacker(), entry);
            let wins = terms.any(search.payouts(path).map(|payment| terms.both(terms.eq(payment.to, caller), payment.amount)));
            story.require(attack.takes_any([(index, terms.both(terms.not(value), wins))]))
        });
        let message = "settles on a block hash that reads as zero after 256 blocks";
        search.report(found, |_| Candidate::new(ExpiredHash { site }, site, message, "zero, if the attacker waits"));
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct ExpiredHash {
    site: Site,
}

impl Judge for ExpiredHash {
    fn judge(&self, scenario: &Scenario, names: &Names) -> Option<Witness> {
        let (mut engine, [attack]) = scenario.up_to_last()?;
        let expired = engine.probe(attack, Probe::at(self.site));
        expired.hits.iter().find(|hit| hit.result == Some(U256::ZERO))?;
        let prize = engine.with(attack).holdings(&cast::HOSTILE).gain_over(&engine.holdings(&cast::HOSTILE))?;
        let others: [fn(&Hit) -> Option<U256>; 2] =
            [|_| Some(keccak256([1]).into()), |_| Some(!U256::from_be_bytes(keccak256([1]).0))];
        let decides =
            others.into_iter().any(|hash| engine.probe(attack, Probe::altering(self.site, hash)).calls != expired.calls);
        decides.then(|| {
            Witness::new(format!("the attacker waits until the hash is zero, and wins {}", names.amount(scenario, prize)))
        })
    }
}
