//! `weak-randomness`.

use super::draws::{Draws, Entropy, NOTICEABLE, Payouts, hashed_block};

use super::{Judge, Rule, Witness};
use crate::cast;
use crate::machine::{Block, Cell, Event, Site};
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
    in_constructors(search);
    let block = &search.system.template.block;
    let pays = |path: &Path, least: U256| search.pays(path, |_| Term::TRUE, least);
    for suspect in search.suspects(|path| {
        path.acts().then(|| draw(search, path, block)).flatten().map(|(site, entropy)| (site, entropy, Term::TRUE))
    }) {
        let paying = suspect.provided(search, |path| pays(path, U256::ONE));
        // The bare time deciding a payment is `timestamp-dependence`.
        if suspect.kind == (Entropy { time: true, ..Entropy::default() }) && paying.iter().any(|&(_, pays)| pays != Term::FALSE) {
            continue;
        }
        // From a winning call almost any other block loses, while the reverse may take more tries than are made.
        for paths in [paying, suspect.paths.clone()] {
            search.pursue(
                Goal::new(suspect.entry, CONDUCT).even_if_unreached(!search.has_mentioned(suspect.site)),
                |story| {
                    (!search.has_reported(suspect.site)).then(|| story.endow(suspect.target))?;
                    let transaction = story.send(CONDUCT, suspect.entry);
                    // A draw between two players shows only if they are two.
                    story.prefer(search.terms.both(search.is_hostile(transaction.sender()), story.attacker_is_new()));
                    story.prefer(transaction.takes_any(&suspect.provided(search, |path| pays(path, NOTICEABLE))));
                    story.require(transaction.takes_any(&paths))
                },
                |_| candidate(Rerolled { entropy: suspect.kind, deployment: None }, suspect.site),
            );
        }
    }
    expired_hashes(search);
}

fn in_constructors(search: &Search) {
    let genesis = &search.system.genesis;
    for (nth, deployment) in
        genesis.deployments.iter().enumerate().filter(|(_, deployment)| genesis.is_scanned(deployment.address))
    {
        if let Some((site, entropy)) = deployment.paths.iter().find_map(|path| draw(search, path, &genesis.block)) {
            search.report(search.deployment(), |_| candidate(Rerolled { entropy, deployment: Some(nth) }, site));
        }
    }
}

fn draw(search: &Search, path: &Path, block: &Block) -> Option<(Site, Entropy)> {
    let mut draws = Draws::new(search, path, block);
    draws.drawn = draws.drawn.with(stored_seed(search, path, &draws));
    draws.site(search, path, block).filter(|_| draws.drawn.any()).map(|site| (site, draws.drawn))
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
            .any(|(_, later)| search.payouts(later).next().is_some() && search.mentions(search.deciders(later), draws_on_it))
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
        let (paid, outcome) = (Payouts::of(&engine, step, names), engine.clone().run(step));
        (1..=REROLLS).find_map(|nth| {
            let other = Step { block: self.other_block(step.block, nth), ..step.clone() };
            let text = match paid.difference(&Payouts::of(&engine, &other, names)) {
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
fn expired_hashes(search: &Search) {
    let terms = search.terms;
    let settlement = |path: &Path, event: &Event| {
        let &Event::Observe { site, value, argument: Some(number) } = event else { return None };
        let is_stored = path.commits() && !search.reads([number]).is_empty();
        let decides = is_stored && search.mentions(search.deciders(path), |term| hashed_block(search, term) == Some(number));
        decides.then(|| (site, (), terms.both(terms.not(value), search.pays(path, |to| search.is_hostile(to), U256::ONE))))
    };
    for suspect in search.suspects(|path| path.events.iter().filter_map(move |event| settlement(path, event))) {
        let (site, message) = (suspect.site, "settles on a block hash that reads as zero after 256 blocks");
        search.pursue(
            Goal::new(suspect.entry, CONDUCT),
            |story| {
                story.endow(suspect.target);
                let attack = story.send(CONDUCT.by_attacker(), suspect.entry);
                story.require(attack.takes_any(&suspect.paths))
            },
            |_| Candidate::new(ExpiredHash { site }, site, message, "zero, if the attacker waits"),
        );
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
