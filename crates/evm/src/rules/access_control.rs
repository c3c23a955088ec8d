//! `access-control`.

use super::roles::{Role, is_held_at_first, roles};
use super::worth::Measure;
use super::{Judge, Rule, Witness, grouped};
use crate::cast;
use crate::machine::{Cell, Space, Write};
use crate::replay::{Names, Scenario};
use crate::search::{Candidate, Conduct, Goal, Search, State, Story};
use crate::summary::Path;
use alloy_primitives::{Address, U256};
use indenture_report::{RulePage, Severity};
use indenture_term::{Op, Term};
use serde::{Deserialize, Serialize};

pub static RULE: Rule = Rule {
    page: RulePage {
        id: "access-control",
        severity: Severity::High,
        title: "The attacker can take a role",
        witness: "A call that is refused to the attacker takes effect after another call of theirs, which costs them nothing.",
        not_a_finding: "A role that its holder hands over. A membership or a seat that is open to all, or that is bought.",
        help: "set the role in the constructor, and guard whatever changes it; let an initializer run only once, at deployment",
        vulnerable: include_str!("examples/access-control.sol"),
        fixed: include_str!("examples/access-control.fixed.sol"),
    },
    search,
};

const CONDUCT: Conduct = Conduct { wraps: true, ..Conduct::STRICT };

fn search(search: &Search) {
    let committing = || search.scanned_paths().filter(|(_, path)| path.commits());
    let roles = roles(search, committing().map(|(_, path)| path));
    for &role in &roles {
        // A role that nobody has at first is told from a seat that is open to all by what it allows.
        let is_held = is_held_at_first(search, role) && (role.single || is_managed(search, role));
        let settings = if is_held { Vec::new() } else { settings(search, role) };
        let matters = |path: &Path| if is_held { path.acts() } else { is_powerful(search, path, role, &settings) };
        let opened: Vec<usize> =
            committing().filter(|(_, path)| role.guards(path) && matters(path)).map(|(index, _)| index).collect();
        if !opened.is_empty() {
            takeovers(search, role, &opened);
        }
    }
    idle_owners(search);
}

/// Whether the role is granted or revoked for others. If people only ever join and leave, it is a membership.
fn is_managed(search: &Search, role: Role) -> bool {
    let is_for_another = |write: &Write| search.may_be(write.cell, role.cell) && !search.is_keyed_by_caller(write.cell);
    let writers = search.writers(role.cell);
    writers.iter().map(|&path| search.path(path)).any(|path| path.stores().any(is_for_another))
}

fn takeovers(search: &Search, role: Role, opened: &[usize]) {
    // A role that passes on after a wait does so by the contract's rules.
    let (terms, now) = (search.terms, search.system.template.block.timestamp);
    let is_wait = |condition: Term| {
        let reached = terms.unary(Op::Not, condition).and_then(|early| terms.binary(Op::Lt, early)).map(|(time, _)| time);
        let passed = terms.binary(Op::Lt, condition).map(|(_, time)| time);
        search.mentions(reached.or(passed), |term| term == now)
    };
    let is_timed = |path: &Path| path.conditions().any(is_wait);
    let grant = |&index: &usize| {
        let path = Some(search.path(index)).filter(|path| !role.guards(path) && !is_timed(path))?;
        Some(((search.entry_of(index), path.stores().filter(|write| search.may_be(write.cell, role.cell)).last()?.site), index))
    };
    for ((entry, site), granting) in grouped(search.writers(role.cell).iter().filter_map(grant)) {
        if search.has_reported(site) {
            continue;
        }
        search.pursue(
            Goal::new(entry, CONDUCT).of_length(2),
            |story| tell(story, role, entry, &granting, opened),
            |found| {
                let opened = found.scenario.steps.last().map(|step| search.names(&found.scenario).function(&step.call));
                let message = format!("lets anyone take the role that guards `{}`", opened.unwrap_or_default());
                Candidate::new(RoleTaken {}, site, message, "the attacker takes the role here")
            },
        );
    }
}

fn tell(story: &mut Story, role: Role, entry: usize, granting: &[usize], opened: &[usize]) -> Option<()> {
    let (stage, terms) = (story.stage, story.stage.terms);
    let take = story.send(CONDUCT.by_attacker(), entry);
    story.require(take.takes_one_of(granting.iter().copied()))?;
    story.require(terms.not(take.term(role.condition)))?;
    story.require(take.on(story.state.clone()).term(role.condition))?;
    let assets = Measure::assets(story, &cast::HOSTILE, &take, entry);
    story.require(assets.of(&story.state).covers(&assets.of(&State::First)))?;
    story.endow(stage.system.entries[entry].target);
    let using = story.add(story.draft_any(Conduct { aided: true, ..CONDUCT }.by_attacker().last()));
    let has_effect = |path: &Path| {
        let changes = path.stores().map(|write| terms.ne(write.value, write.cell.unknown(terms, 0)));
        let always = path.self_destruct().is_some() || path.calls().any(|call| !call.input.is_empty());
        if always { Term::TRUE } else { terms.any(changes.chain([stage.pays(path, |_| Term::TRUE, U256::ONE)])) }
    };
    story.require(using.takes_any(&opened.iter().map(|&path| (path, has_effect(stage.path(path)))).collect::<Vec<_>>()))
}

/// The cells that it takes an office, and no mere seat, to set: the office itself, and what others' calls depend on.
fn settings(search: &Search, role: Role) -> Vec<Cell> {
    if !role.single || is_seat(search, role) {
        return Vec::new();
    }
    let others = search.acting_paths().filter(|(_, path)| !role.guards(path)).flat_map(|(_, path)| search.deciders(path));
    [vec![role.cell], search.distinct(search.reads(others))].concat()
}

/// Whether the path can end the contract, run code in it, empty it, or change a setting.
fn is_powerful(search: &Search, path: &Path, role: Role, settings: &[Cell]) -> bool {
    let is_balance = |term: Term| Cell::read_by(search.terms, term).is_some_and(|(cell, _)| cell.space != Space::Storage);
    let is_own = |cell: Cell| search.is_keyed_by_caller(cell) && cell != role.cell;
    let takes_at_will = search.payouts(path).any(|payment| search.is_argument(payment.amount) || is_balance(payment.amount))
        && !search.reads(search.deciders(path)).into_iter().any(is_own);
    let is_setting = |write: &Write| {
        let is_chosen = search.ingredients([write.value]).into_iter().any(|term| search.is_argument(term));
        is_chosen && !search.is_keyed_by_caller(write.cell) && search.overlap(&[write.cell], settings)
    };
    let ends_or_replaces = path.self_destruct().is_some() || path.calls().any(|call| call.delegated);
    ends_or_replaces || takes_at_will || path.stores().any(is_setting)
}

/// A variable that is emptied for the next comer, by someone else or along with a payment.
fn is_seat(search: &Search, role: Role) -> bool {
    let terms = search.terms;
    let empties = |write: &Write| write.cell == role.cell && terms.slice(write.value, 0, 160) == Term::ZERO;
    let vacates = |path: &Path| path.stores().any(empties) && (!role.guards(path) || search.payouts(path).next().is_some());
    search.writers(role.cell).iter().any(|&path| vacates(search.path(path)))
}

#[derive(Clone, Serialize, Deserialize)]
pub struct RoleTaken {}

impl Judge for RoleTaken {
    fn judge(&self, scenario: &Scenario, names: &Names) -> Option<Witness> {
        let (mut engine, [using]) = scenario.up_to_last()?;
        let mut unaided = scenario.without(&cast::HOSTILE)?;
        let cost_nothing = unaided.holdings(&cast::HOSTILE).excess_over(&engine.holdings(&cast::HOSTILE)).is_none();
        let opened = using.is_hostile() && engine.run(using).acts(using) && !unaided.run(using).acts(using);
        let text = format!("`{}` is closed to the attacker at first, and open afterwards", names.function(&using.call));
        (cost_nothing && opened).then(|| Witness::new(text))
    }
}

/// The pattern without the harm: anyone can take the deployer's place in a variable that guards nothing.
fn idle_owners(search: &Search) {
    let guarding = &search.reads(search.system.summaries.iter().flat_map(|summary| summary.path.conditions()));
    let (terms, genesis) = (search.terms, &search.system.genesis);
    let account = |word: Term| terms.slice(word, 0, 160);
    let names_deployer =
        |cell: Cell| terms.value(cell.key).is_some() && account(genesis.value(terms, cell)) == search.address(cast::DEPLOYER);
    let suspects = search.suspects(|path| {
        let replacing = path
            .stores()
            .filter(|write| path.commits() && !search.takes_payment(path) && search.is_argument(account(write.value)));
        let idle = replacing.filter(|write| !guarding.contains(&write.cell) && names_deployer(write.cell));
        idle.map(|write| (write.site, write.cell, search.is_hostile(account(write.value))))
    });
    for suspect in suspects {
        let [contract, slot] = [suspect.kind.owner, suspect.kind.key].map(|part| terms.value(part).unwrap_or_default());
        let claim = OwnerReplaced { contract: cast::address(contract), slot };
        search.pursue(
            Goal::new(suspect.entry, CONDUCT).minor(true),
            |story| {
                let attack = story.send(CONDUCT.by_attacker(), suspect.entry);
                story.require(attack.takes_any(&suspect.paths))
            },
            |_| Candidate::new(claim.clone(), suspect.site, "lets anyone take the deployer's place", "overwritten here"),
        );
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct OwnerReplaced {
    contract: Address,
    slot: U256,
}

impl Judge for OwnerReplaced {
    fn judge(&self, scenario: &Scenario, _: &Names) -> Option<Witness> {
        let (engine, [attack]) = scenario.up_to_last()?;
        let [before, after] = [&engine, &engine.with(attack)].map(|engine| cast::address(engine.slot(self.contract, self.slot)));
        let text = "a variable that named the deployer now names the attacker, though no guard reads it";
        (attack.is_hostile() && before == cast::DEPLOYER && cast::HOSTILE.contains(&after))
            .then(|| Witness::new(text).lessened_if(true, Severity::Low))
    }
}
