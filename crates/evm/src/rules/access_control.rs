//! `access-control`.

use super::roles::{Role, is_held_at_first, roles};
use super::worth::Measure;
use super::{Judge, Rule, Witness, grouped};
use crate::cast;
use crate::machine::Cell;
use crate::replay::{Names, Scenario};
use crate::search::{Candidate, Conduct, Goal, Search, State};
use crate::summary::Path;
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
    let terms = search.terms;
    let guarded = search
        .scanned_paths()
        .filter(|(_, path)| path.commits())
        .flat_map(|(index, path)| roles(search, path).into_iter().map(move |role| (role, index)));
    for (role, mut paths) in grouped(guarded) {
        // A role that nobody has at first is told from a seat that is open to all by what it allows.
        let is_held = is_held_at_first(search, role);
        paths.retain(|&path| is_powerful(search, search.path(path), role) || is_held && search.path(path).acts());
        // Easy ones first: one function that the role opens is enough.
        paths.sort_by_key(|&path| search.path(path).guards.len());
        let is_takeover = |&&path: &&usize| {
            !roles(search, search.path(path)).contains(&role)
                && !search.mentions(search.path(path).conditions(), |term| term == search.system.template.block.timestamp)
        };
        for (entry, takers) in
            grouped(search.writers(role.cell).iter().filter(is_takeover).map(|&path| (search.entry_of(path), path)))
        {
            let site = search
                .path(takers[0])
                .stores()
                .filter(|write| search.may_be(write.cell, role.cell))
                .last()
                .map(|write| write.site);
            let Some(site) = site.filter(|&site| !paths.is_empty() && !search.has_reported(site)) else { continue };
            let found = search.find(Goal::new(entry, CONDUCT).of_length(2), |story| {
                let take = story.send(CONDUCT.by_attacker(), entry);
                story.require(take.takes_one_of(takers.iter().copied()))?;
                story.require(terms.not(take.term(role.condition)))?;
                story.require(take.on(story.state.clone()).term(role.condition))?;
                let assets = Measure::assets(story, &cast::HOSTILE, &take, entry);
                story.require(assets.of(&story.state).covers(&assets.of(&State::First)))?;
                story.endow(search.system.entries[entry].target);
                let using = story.add(story.draft(Conduct { aided: true, ..CONDUCT }.by_attacker().last(), None));
                let effective = |&path: &usize| (path, has_effect(search, search.path(path), &using));
                story.require(terms.any(paths.iter().map(effective).map(|(path, effect)| terms.both(using.takes(path), effect))))
            });
            search.report(found, |found| {
                let opened = found
                    .scenario
                    .steps
                    .last()
                    .map(|step| search.names(&found.scenario).function(&step.call))
                    .unwrap_or_default();
                Candidate::new(
                    RoleTaken {},
                    site,
                    format!("lets anyone take the role that guards `{opened}`"),
                    "the attacker takes the role here",
                )
            });
        }
    }
}

/// Whether the path, taken in this transaction, changes a value or pays something.
fn has_effect(search: &Search, path: &Path, transaction: &crate::search::Tx) -> Term {
    let terms = search.terms;
    let changes = path.stores().map(|write| terms.ne(write.value, write.cell.unknown(terms, 0)));
    let always = path.self_destruct().is_some() || path.calls().any(|call| !call.input.is_empty());
    transaction.term(if always {
        Term::TRUE
    } else {
        terms.any(changes.chain(search.payouts(path).map(|payment| payment.amount)))
    })
}

fn is_powerful(search: &Search, path: &Path, role: Role) -> bool {
    let terms = search.terms;
    let is_own = |cell: &Cell| search.is_keyed_by_caller(*cell) && *cell != role.cell;
    let is_limited_to_own =
        search.reads(path.conditions().chain(search.payouts(path).map(|payment| payment.amount))).iter().any(is_own);
    let is_balance =
        |term: Term| Cell::read_by(terms, term).is_some_and(|(cell, _)| !matches!(cell.space, crate::machine::Space::Storage));
    let takes_at_will = search.payouts(path).any(|payment| search.is_argument(payment.amount) || is_balance(payment.amount));
    let chosen = |value: Term| {
        terms
            .reachable([value], |term| !matches!(terms.op(term), Op::Apply { .. }))
            .into_iter()
            .any(|term| search.is_argument(term))
    };
    let is_relied_on = |cell: Cell| {
        search.acting_paths().any(|(_, other)| {
            !roles(search, other).contains(&role) && search.overlap(&[cell], &search.reads(super::draws::deciders(search, other)))
        })
    };
    let sets = || {
        path.stores().any(|write| {
            chosen(write.value) && !search.is_keyed_by_caller(write.cell) && (write.cell == role.cell || is_relied_on(write.cell))
        })
    };
    path.self_destruct().is_some()
        || path.calls().any(|call| call.delegated)
        || takes_at_will && !is_limited_to_own
        || role.single && !is_seat(search, role) && sets()
}

/// A variable that is emptied for the next comer, by someone else or with a payment.
fn is_seat(search: &Search, role: Role) -> bool {
    let vacates = |path: &Path| !roles(search, path).contains(&role) || search.payouts(path).next().is_some();
    let empties = |path: &Path| {
        path.stores()
            .any(|write| write.cell == role.cell && !search.mentions([write.value], |term| search.meaning(term).is_some()))
    };
    search.writers(role.cell).iter().map(|&path| search.path(path)).any(|path| {
        empties(path)
            && vacates(path)
            && search
                .terms
                .value(path.stores().filter(|write| write.cell == role.cell).last().map_or(Term::ONE, |write| write.value))
                == Some(alloy_primitives::U256::ZERO)
    })
}

#[derive(Clone, Serialize, Deserialize)]
pub struct RoleTaken {}

impl Judge for RoleTaken {
    fn judge(&self, scenario: &Scenario, names: &Names) -> Option<Witness> {
        let (mut engine, [using]) = scenario.up_to_last()?;
        let honest = scenario.steps[..scenario.steps.len() - 1].iter().filter(|step| step.call.sender != cast::ATTACKER);
        let mut unaided = honest.fold(scenario.deployed()?, |engine, step| engine.with(step));
        let cost_nothing = unaided.holdings(&cast::HOSTILE).excess_over(&engine.holdings(&cast::HOSTILE)).is_none();
        let opened = using.call.sender == cast::ATTACKER && engine.run(using).acts(using) && !unaided.run(using).acts(using);
        (cost_nothing && opened).then(|| {
            Witness::new(format!("`{}` is closed to the attacker at first, and open afterwards", names.function(&using.call)))
        })
    }
}
