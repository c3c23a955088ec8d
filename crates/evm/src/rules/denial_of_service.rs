//! `denial-of-service`.

use super::{Judge, Rule, Witness, grouped};
use crate::cast;
use crate::machine::{Cell, Event, Function, Site, Space};
use crate::replay::{Action, Names, Reaction, Scenario, Step};
use crate::search::{Candidate, Conduct, Goal, Search, Senders};
use crate::summary::Path;
use indenture_report::{RulePage, Severity};
use indenture_term::{Op, Term};
use serde::{Deserialize, Serialize};

pub static RULE: Rule = Rule {
    page: RulePage {
        id: "denial-of-service",
        severity: Severity::Medium,
        title: "The attacker can block other people's calls",
        witness: "An honest call that works without the attacker fails after they act: they refuse a payment, force ether in, or grow a loop until it needs more gas than a transaction may have.",
        not_a_finding: "A party that blocks only itself. A loop with a cap, or one that works in batches.",
        help: "let each recipient withdraw their own funds, cap or batch loops, and don't test a balance for equality",
        vulnerable: include_str!("examples/denial-of-service.sol"),
        fixed: include_str!("examples/denial-of-service.fixed.sol"),
    },
    search,
};

const CONDUCT: Conduct = Conduct { typical: true, aided: true, ..Conduct::STRICT };
/// The most transactions that the attacker is taken to send.
const LARGEST_FLOOD: u64 = 20_000;
/// Gas per attacker's transaction is measured over this many.
const SAMPLE_FLOOD: u32 = 4;

fn search(search: &Search) {
    refused_payment(search);
    forced_ether(search);
    grown_loop(search);
}

/// Whether the path does something for an honest party, so that blocking it hurts more than the attacker.
fn serves_others(search: &Search, path: &Path, callee: Term) -> Term {
    let (terms, caller) = (search.terms, search.system.template.caller);
    let records_sender = search.takes_payment(path)
        || search.mentions(path.stores().flat_map(|write| [write.cell.key, write.value]), |term| term == caller);
    let pays_honest = search.payouts(path).map(|paid| terms.both(terms.not(search.is_hostile(paid.to)), paid.amount));
    let cursors = search.reads(search.reads([callee]).into_iter().map(|cell| cell.key));
    let serves_a_queue = path.stores().any(|write| cursors.contains(&write.cell));
    if records_sender || serves_a_queue { Term::TRUE } else { terms.any(pays_honest) }
}

fn refused_payment(search: &Search) {
    let (terms, attacker) = (search.terms, search.address(cast::ATTACKER));
    let calls = search.scanned_paths().filter(|(_, path)| path.acts()).flat_map(|(index, path)| {
        let required = path.calls().filter(|call| call.succeeded == Term::TRUE && !search.reads([call.callee]).is_empty());
        required.map(move |call| {
            (
                (search.entry_of(index), call.site),
                (index, terms.both(terms.eq(call.callee, attacker), serves_others(search, path, call.callee))),
            )
        })
    });
    for ((entry, site), paths) in grouped(calls) {
        if search.has_reported(site) {
            continue;
        }
        let mut found = search.find(Goal::new(entry, CONDUCT), |story| {
            story.endow(search.system.entries[entry].target);
            let honest = story.send(CONDUCT.by(Senders::Honest), entry);
            story.require(Function::HasCode.apply(terms, &[attacker]))?;
            story.require(honest.takes_any(paths.iter().copied()))
        });
        if let Some(found) = &mut found {
            let calls = found.scenario.up_to_last().map(|(mut engine, [honest])| engine.run(honest).calls).unwrap_or_default();
            let selector = calls
                .iter()
                .find(|call| call.to == cast::ATTACKER)
                .map_or(0, |call| crate::replay::Call::selector_of(&call.input));
            let refusal = Reaction { account: cast::ATTACKER, selector, refuses: true, ..Reaction::default() };
            found
                .scenario
                .steps
                .last_mut()
                .into_iter()
                .for_each(|honest| (honest.reactions.insert(0, refusal.clone()), honest.reverts = true).1);
        }
        search.report(found, |_| {
            Candidate::new(Blocked {}, site, "fails for everyone if one recipient refuses", "the attacker refuses this")
        });
    }
}

fn forced_ether(search: &Search) {
    let terms = search.terms;
    let is_balance = |term: Term| Cell::read_by(terms, term).is_some_and(|(cell, _)| cell.space == Space::Ether);
    let is_exact = |condition: Term| {
        let sums =
            terms.reachable([condition], |term| term == condition || matches!(terms.op(term), Op::Add | Op::Sub | Op::Monus));
        terms.op(condition) == Op::Eq && sums.into_iter().any(is_balance)
    };
    let exact = search.scanned_paths().filter(|(_, path)| path.acts()).filter_map(|(index, path)| {
        Some(((search.entry_of(index), path.guards.iter().find(|guard| is_exact(guard.condition))?.site), index))
    });
    for ((entry, site), paths) in grouped(exact) {
        let found =
            search.find(Goal::new(entry, CONDUCT.by(Senders::Honest)).of_length(2), |story| {
                story.wait();
                let undisturbed = story.draft(CONDUCT.by(Senders::Honest), Some(entry));
                story.require(undisturbed.takes_one_of(paths.iter().copied()))?;
                story.force(cast::ATTACKER, search.system.entries[entry].target);
                let honest = story.add(undisturbed.on(story.state.clone()));
                story.require(terms.not(
                    honest.takes_one_of(search.system.paths(entry).filter(|(_, path)| path.commits()).map(|(index, _)| index)),
                ))
            });
        search.report(found, |_| {
            Candidate::new(
                Blocked {},
                site,
                "needs an exact balance, and anyone can force ether in",
                "false once ether is forced in",
            )
        });
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Blocked {}

impl Judge for Blocked {
    fn judge(&self, scenario: &Scenario, names: &Names) -> Option<Witness> {
        let (engine, [honest]) = scenario.up_to_last()?;
        let is_attack = |step: &Step| cast::HOSTILE.contains(&step.call.sender);
        let unhindered = Step {
            reactions: honest.reactions.iter().filter(|reaction| !reaction.refuses).cloned().collect(),
            reverts: false,
            ..honest.clone()
        };
        let earlier =
            scenario.steps[..scenario.steps.len() - 1].iter().filter(|step| !(is_attack(step) && step.action == Action::Force));
        let works = scenario.deployed()?.after(earlier)?.run(&unhindered).acts(&unhindered);
        let is_blocked =
            works && !is_attack(honest) && scenario.steps.iter().any(is_attack) && !engine.clone().run(honest).success;
        let text = format!(
            "{}'s `{}` would work, but for the attacker",
            names.account(honest.call.sender),
            names.function(&honest.call)
        );
        is_blocked.then(|| Witness::new(text))
    }
}

fn grown_loop(search: &Search) {
    let terms = search.terms;
    let loops = search.scanned_paths().filter(|(_, path)| path.acts()).flat_map(|(index, path)| {
        let bound = |event: &Event| {
            if let Event::LoopBound { site, cells } = event { Some((*site, cells.clone())) } else { None }
        };
        path.events.iter().filter_map(bound).map(move |(site, cells)| ((search.entry_of(index), site), cells))
    });
    for ((entry, site), cells) in grouped(loops) {
        // A list of one's own blocks only oneself.
        let lengths: Vec<Cell> = cells.into_iter().flatten().filter(|&cell| cell.space == Space::Storage).collect();
        let grows = |&path: &usize| {
            search.path(path).stores().any(|write| {
                search.overlap(&[write.cell], &lengths)
                    && !search.is_keyed_by_caller(write.cell)
                    && search.mentions([write.value], |term| terms.op(term) == Op::Add)
            })
        };
        let growers = lengths.iter().flat_map(|&cell| search.writers(cell).to_vec()).filter(grows);
        for (grower, paths) in grouped(growers.map(|path| (search.entry_of(path), path))) {
            if search.has_reported(site) {
                break;
            }
            let mut found = search.find(Goal::new(entry, CONDUCT).of_length(2), |story| {
                story.endow(search.system.entries[entry].target);
                let attack = story.send(CONDUCT.by_attacker(), grower);
                story.require(attack.takes_one_of(paths.iter().copied()))?;
                story.prefer(terms.lt(attack.term(search.system.template.value), terms.number(1000)));
                let honest = story.send(CONDUCT.by(Senders::Honest), entry);
                let user = search.address(cast::USER);
                story.prefer(terms.all(
                    search.arguments(grower).into_iter().filter(|&(_, kind)| kind == crate::machine::ValueKind::Address).map(
                        |(account, _)| {
                            terms.eq(
                                attack.term(account),
                                if lengths.iter().any(|&cell| search.is_keyed_by_caller(cell)) { user } else { attack.sender() },
                            )
                        },
                    ),
                ));
                story.require(
                    honest.takes_one_of(search.system.paths(entry).filter(|(_, path)| path.commits()).map(|(index, _)| index)),
                )
            });
            found = found.and_then(|mut found| flood(&mut found.scenario, search).map(|()| found));
            let grown =
                search.path(paths[0]).stores().find(|write| search.overlap(&[write.cell], &lengths)).map(|write| write.site);
            search.report(found, |_| candidate(site, grown));
        }
    }
}

fn candidate(site: Site, grown: Option<Site>) -> Candidate {
    Candidate::new(OutOfGas {}, site, "loops over a list that anyone can grow past the gas limit", "this loop has no cap")
        .with_remark(grown, "grown here")
}

/// Repeats the attacker's step until, by the gas that a few repeats add, the honest one should run out.
fn flood(scenario: &mut Scenario, search: &Search) -> Option<()> {
    let (engine, [attack, honest]) = scenario.up_to_last()?;
    let runs_out = |fresh_senders: bool| {
        let after = |times: u32| {
            search.solver.budget.spend(1000 * u64::from(times));
            let mut engine = search
                .solver
                .budget
                .check()
                .ok()
                .and_then(|()| engine.clone().after([&Step { times, fresh_senders, ..attack.clone() }]))?;
            Some(engine.run(honest))
        };
        let mut times = SAMPLE_FLOOD;
        let mut previous = (1, after(1)?.gas);
        // A threshold can hide the loop from the first few.
        for _ in 0..6 {
            let outcome = after(times)?;
            if outcome.out_of_gas {
                return Some((times, fresh_senders));
            }
            let per_step = outcome.gas.saturating_sub(previous.1) / u64::from(times - previous.0);
            previous = (times, outcome.gas);
            let needed = scenario
                .gas_limit()
                .checked_div(per_step)
                .map_or(u64::from(times) * 4, |needed| needed * 5 / 4 + u64::from(times));
            times = u32::try_from(needed).ok().filter(|_| needed <= LARGEST_FLOOD && (per_step > 0 || needed < 300))?;
        }
        None
    };
    let (times, fresh_senders) = runs_out(false).or_else(|| runs_out(true))?;
    let [attack, honest] = scenario.steps.last_chunk_mut()?;
    (attack.times, attack.fresh_senders, honest.reverts) = (times, fresh_senders, true);
    Some(())
}

#[derive(Clone, Serialize, Deserialize)]
pub struct OutOfGas {}

impl Judge for OutOfGas {
    const OWN_STEPS: usize = 2;

    fn shrinks(&self) -> bool {
        false
    }

    fn judge(&self, scenario: &Scenario, names: &Names) -> Option<Witness> {
        let (engine, [attack, honest]) = scenario.up_to_last()?;
        let control = [Step { times: 1, ..attack.clone() }, Step { reverts: false, ..honest.clone() }];
        engine.clone().after(&control)?;
        let text = format!(
            "after {} calls by the attacker, `{}` needs more than {} gas",
            attack.times,
            names.function(&honest.call),
            scenario.gas_limit()
        );
        engine.after([attack])?.run(honest).out_of_gas.then(|| Witness::new(text).against(control))
    }
}
