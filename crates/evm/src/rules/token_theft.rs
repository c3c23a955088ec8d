//! `token-theft`: of outside tokens as for ether, and of the contract's own.

use super::worth::{Measure, balance_of};
use super::{Judge, Rule, Witness, signature_replay, theft};
use crate::cast;
use crate::machine::{Asset, Cell, Write, selectors};
use crate::replay::{Names, Scenario};
use crate::search::{Candidate, Conduct, Goal, Search, Senders, State, Story, Trust};
use alloy_primitives::{Address, U256};
use indenture_report::{RulePage, Severity};
use indenture_term::Term;
use serde::{Deserialize, Serialize};

pub static RULE: Rule = Rule {
    page: RulePage {
        id: "token-theft",
        severity: Severity::High,
        title: "The attacker can take or mint tokens",
        witness: "The attacker ends with more of a token than they put in: as for ether, or by spending another's allowance or balance, or by minting at will.",
        not_a_finding: "What an owner or a user chose to give. An airdrop of a fixed amount.",
        help: "take tokens only from the sender or within an allowance that they gave the sender, and guard minting",
        vulnerable: include_str!("examples/token-theft.sol"),
        fixed: include_str!("examples/token-theft.fixed.sol"),
    },
    search,
};

/// An amount that no airdrop gives.
const AT_WILL: U256 = U256::from_limbs([0, 1 << 26, 0, 0]);

fn search(search: &Search) {
    theft::search_for(search, |asset| asset != Asset::Ether);
    for getter in search.scanned_entries().filter(|&entry| search.system.entries[entry].selector == Some(selectors::BALANCE_OF)) {
        let results = search.system.paths(getter).filter_map(|(_, path)| path.result(search.terms));
        let balances: Vec<Cell> =
            search.reads(results).into_iter().filter(|cell| search.terms.value(cell.key).is_none()).collect();
        search.scanned_entries().for_each(|entry| own_token(search, getter, &balances, entry));
    }
}

fn own_token<'a>(search: &Search<'a>, getter: usize, balances: &[Cell], entry: usize) {
    let terms = search.terms;
    // With nothing to choose, the sender gets only what the rules hand out.
    let is_chosen = |write: &&Write| {
        search.overlap(&[write.cell], balances) && search.mentions([write.cell.key, write.value], |term| search.is_argument(term))
    };
    let moving: Vec<_> = search
        .system
        .paths(entry)
        .filter(|(_, path)| path.commits())
        .filter_map(|(index, path)| Some((index, path.stores().filter(is_chosen).last()?.site)))
        .collect();
    let Some(&(_, site)) = moving.first() else { return };
    let paths: Vec<(usize, Term)> = moving.iter().map(|&(index, _)| (index, Term::TRUE)).collect();
    let token = search.system.entries[getter].target;
    let mut holders = search.senders(Senders::Honest);
    holders.extend(search.system.genesis.parties.iter().filter(|party| !holders.contains(party)).collect::<Vec<_>>());
    let tell = |story: &mut Story<'a>, conduct: Conduct| {
        let attack = story.send(conduct.by_attacker(), entry);
        story.require(attack.takes_any(paths.iter().copied()))?;
        let getter = story.draft(Conduct::ORDINARY.by(Senders::Only(cast::USER)), Some(getter));
        let balance = |state: &State<'a>, account: Address| balance_of(search, &getter, state, search.address(account));
        let gained = terms.monus(balance(&story.state, cast::ATTACKER), balance(&attack.before, cast::ATTACKER));
        story.require(gained)?;
        let robbed =
            terms.any(holders.iter().map(|&holder| terms.lt(balance(&story.state, holder), balance(&attack.before, holder))));
        if conduct.trust == Trust::Credit {
            let accounts = search.arguments(entry).into_iter().filter(|&(_, kind)| kind == crate::machine::ValueKind::Address);
            return story.require(terms.all(accounts.map(|(account, _)| terms.eq(attack.term(account), attack.sender()))));
        }
        let assets = Measure::assets(story, &cast::HOSTILE, &attack, entry);
        story.require(assets.of(&story.state).covers(&assets.of(&State::First)))?;
        story.require(terms.either(robbed, terms.le(terms.constant(AT_WILL), gained)))
    };
    let candidate = |to_self: bool| {
        let message = if to_self {
            "mints tokens for a holder who sends them to themselves"
        } else {
            "gives the attacker tokens that aren't theirs"
        };
        Candidate::new(TokensTaken { token, holders: holders.clone(), to_self }, site, message, "the attacker is credited here")
    };
    signature_replay::search(search, entry, site, &paths);
    if !search.has_reported(site) {
        search.report(search.find(Goal::new(entry, theft::CONDUCT), |story| tell(story, theft::CONDUCT)), |_| candidate(false));
    }
    if [Some(selectors::TRANSFER), Some(selectors::TRANSFER_FROM)].contains(&search.system.entries[entry].selector)
        && !search.has_reported(site)
    {
        let as_holder = Conduct { trust: Trust::Credit, ..theft::CONDUCT };
        search.report(search.find(Goal::new(entry, as_holder), |story| tell(story, as_holder)), |_| candidate(true));
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct TokensTaken {
    token: Address,
    holders: Vec<Address>,
    /// The attacker had tokens, and has more after sending them to themselves.
    to_self: bool,
}

impl Judge for TokensTaken {
    fn judge(&self, scenario: &Scenario, names: &Names) -> Option<Witness> {
        let (mut before, [attack]) = scenario.up_to_last()?;
        let mut after = before.clone().after([attack]).filter(|_| attack.call.sender == cast::ATTACKER)?;
        let asset = 1 + scenario.tokens().position(|token| token == self.token)?;
        let (had, has) = (before.holdings(&cast::HOSTILE), after.holdings(&cast::HOSTILE));
        let gained = Some(has.0[asset].saturating_sub(had.0[asset])).filter(|gained| !gained.is_zero())?;
        let paid = if self.to_self { had } else { scenario.deployed()?.holdings(&cast::HOSTILE) };
        has.gain_over(&paid)?;
        let victim =
            self.holders.iter().find(|&&holder| after.holdings(&[holder]).0[asset] < before.holdings(&[holder]).0[asset]);
        let amount = names.amount(scenario, (asset, gained));
        match victim {
            Some(&victim) if !self.to_self => {
                Some(Witness::new(format!("the attacker takes {amount} from {}, who allowed nothing", names.account(victim))))
            }
            None if self.to_self || gained >= AT_WILL => Some(Witness::new(format!("the attacker gets {amount} out of nothing"))),
            _ => None,
        }
    }
}
