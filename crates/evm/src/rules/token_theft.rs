//! `token-theft`: of outside tokens as for ether, and of the contract's own.

use super::worth::{Measure, balance_of};
use super::{Judge, Rule, Witness, open_approval, signature_replay, theft};
use crate::cast;
use crate::machine::{Cell, ValueKind, Write, selectors};
use crate::replay::{Names, Scenario};
use crate::search::{Candidate, Conduct, Goal, Search, Senders, State, Story, Suspect, Trust};
use crate::summary::Path;
use alloy_primitives::{Address, U256};
use indenture_report::{RulePage, Severity};
use indenture_term::Term;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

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

/// The attacker may be given tokens, to see what they can do with them.
const AS_HOLDER: Conduct = Conduct { trust: Trust::Credit, ..theft::CONDUCT };

fn search(search: &Search) {
    theft::search_for(search, false);
    open_approval::search(search);
    let is_getter = |&entry: &usize| search.system.entries[entry].selector == Some(selectors::BALANCE_OF);
    search.scanned_entries().filter(is_getter).for_each(|getter| own_token(search, getter));
}

fn own_token(search: &Search, getter: usize) {
    let results = search.system.paths(getter).filter_map(|(_, path)| path.result(search.terms));
    let balances: Vec<Cell> = search.reads(results).into_iter().filter(|cell| search.terms.value(cell.key).is_none()).collect();
    // With nothing to choose, the sender gets only what the rules hand out.
    let is_chosen = |write: &&Write| {
        search.overlap(&[write.cell], &balances)
            && search.mentions([write.cell.key, write.value], |term| search.is_argument(term))
    };
    let credit =
        |path: &Path| path.stores().filter(is_chosen).last().filter(|_| path.commits()).map(|write| (write.site, (), Term::TRUE));
    let holders: BTreeSet<Address> =
        search.senders(Senders::Honest).into_iter().chain(search.system.genesis.parties.iter().copied()).collect();
    for suspect in search.suspects(credit) {
        signature_replay::search(search, &suspect);
        let takes_number = search.arguments(suspect.entry).iter().any(|(_, kind)| matches!(kind, ValueKind::Unsigned(_)));
        let is_transfer =
            matches!(search.system.entries[suspect.entry].selector, Some(selectors::TRANSFER | selectors::TRANSFER_FROM));
        for to_self in
            [false, true].into_iter().filter(|&to_self| (is_transfer || !to_self) && !search.has_reported(suspect.site))
        {
            let claim =
                TokensTaken { token: search.system.entries[getter].target, holders: holders.clone(), to_self, takes_number };
            let goal = Goal::new(suspect.entry, if to_self { AS_HOLDER } else { theft::CONDUCT });
            let message = if to_self {
                "mints tokens for a holder who sends them to themselves"
            } else {
                "gives the attacker tokens that aren't theirs"
            };
            search.pursue(
                goal,
                |story| tell(story, &suspect, getter, &claim),
                |_| Candidate::new(claim.clone(), suspect.site, message, "the attacker is credited here"),
            );
        }
    }
}

fn tell<'a>(story: &mut Story<'a>, suspect: &Suspect, getter: usize, claim: &TokensTaken) -> Option<()> {
    let (stage, terms) = (story.stage, story.stage.terms);
    story.wait();
    let draft = story.draft(theft::CONDUCT.by_attacker(), suspect.entry);
    let accounts = stage.arguments(suspect.entry).into_iter().filter(|&(_, kind)| claim.to_self && kind == ValueKind::Address);
    let attack =
        story.add(draft.changed(draft.before.clone(), draft.conduct, accounts.map(|(account, _)| (account, draft.sender()))));
    story.require(attack.takes_any(&suspect.paths))?;
    let getter = story.draft(Conduct::ORDINARY.by(Senders::Only(cast::USER)), getter);
    let balance = |state: &State<'a>, account: Address| balance_of(stage, &getter, state, stage.address(account));
    let gained = terms.monus(balance(&story.state, cast::ATTACKER), balance(&attack.before, cast::ATTACKER));
    let robbed =
        terms.any(claim.holders.iter().map(|&holder| terms.lt(balance(&story.state, holder), balance(&attack.before, holder))));
    story.require(gained)?;
    if claim.to_self {
        return Some(());
    }
    let assets = Measure::assets(story, &cast::HOSTILE, &attack, suspect.entry);
    story.require(assets.of(&story.state).covers(&assets.of(&State::First)))?;
    story.require(terms.either(robbed, terms.le(terms.constant(AT_WILL), gained)))
}

#[derive(Clone, Serialize, Deserialize)]
pub struct TokensTaken {
    token: Address,
    holders: BTreeSet<Address>,
    /// The attacker had tokens, and has more after sending them to themselves.
    to_self: bool,
    /// The attacker passes an amount or an id. If not, and they don't name the victim either, it is a handout.
    takes_number: bool,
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
            Some(&victim) if !self.to_self && (self.takes_number || attack.call.names(victim)) => {
                Some(Witness::new(format!("the attacker takes {amount} from {}, who allowed nothing", names.account(victim))))
            }
            None if self.to_self || gained >= AT_WILL => Some(Witness::new(format!("the attacker gets {amount} out of nothing"))),
            _ => None,
        }
    }
}
