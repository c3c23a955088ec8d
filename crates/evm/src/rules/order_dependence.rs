//! `order-dependence`: someone else's transaction, put before a user's, leaves the user worse off.

use super::roles::is_privileged;
use super::worth::{Booked, Books, Measure, worth};
use super::{Judge, Rule, Witness, front_running};
use crate::cast;
use crate::machine::{Cell, Site, Space};
use crate::replay::{Engine, Holdings, Names, Scenario, Step};
use crate::search::{Candidate, Conduct, Goal, Search, Senders, Story};
use crate::summary::Path;
use alloy_primitives::U256;
use indenture_report::{RulePage, Severity};
use indenture_term::{Op, Term};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

pub static RULE: Rule = Rule {
    page: RulePage {
        id: "order-dependence",
        severity: Severity::Medium,
        title: "What a user gets depends on whose transaction comes first",
        witness: "A user's transaction takes effect before or after another party's, and the user is worse off when the other's is first. Or the attacker copies the user's call and takes its prize.",
        not_a_finding: "A swap that only makes the user's call revert. The ERC-20 `approve` race, and a loss within the user's own limit, are `low`.",
        help: "let the user state the price or the least that they accept; commit to a secret before revealing it",
        vulnerable: include_str!("examples/order-dependence.sol"),
        fixed: include_str!("examples/order-dependence.fixed.sol"),
    },
    search,
};

const PREFIX: Conduct = Conduct { typical: true, modest: true, ..Conduct::ORDINARY };
const CONDUCT: Conduct = Conduct { typical: false, ..PREFIX };
/// A loss counts if it is more than one part in this many of what is at stake, and no mere rounding.
const MATERIAL_PART: u64 = 100;
const ROUNDING: u64 = 2;

fn search(search: &Search) {
    let books = Books::new(search);
    for entry in search.scanned_entries() {
        let is_open = |path: &Path| path.acts() && !is_privileged(search, path);
        let open: Vec<usize> = search.system.paths(entry).filter(|(_, path)| is_open(path)).map(|(index, _)| index).collect();
        let Some(exposure) = Exposure::of(search, &open, &books) else { continue };
        let writers = exposure.cells.iter().flat_map(|&cell| search.writers(cell).to_vec());
        let rivals: BTreeSet<usize> = writers.map(|path| search.entry_of(path)).collect();
        for rival in rivals.into_iter().take_while(|_| !search.has_reported(exposure.site)) {
            let goal = Goal::new(entry, PREFIX).of_length(2).minor(exposure.is_limited);
            search.pursue(
                goal,
                |story| tell(story, entry, &open, rival, &books),
                |found| {
                    let numbers = found.scenario.steps.last().map(|own| own.call.numbers.clone()).unwrap_or_default();
                    let claim = Swapped { credits: found.parts.concrete(&found.model), numbers };
                    let mut stores = search.system.paths(rival).flat_map(|(_, path)| path.stores());
                    let change = stores.find(|write| search.overlap(&[write.cell], &exposure.cells)).map(|write| write.site);
                    let message =
                        format!("gives the user less if someone's {} is placed before it", search.system.entries[rival].quoted());
                    Candidate::new(claim, exposure.site, message, "this depends on what came first")
                        .with_remark(change, "changed here")
                },
            );
        }
    }
    front_running::search(search);
}

/// What a path pays and to whom, and what it books as someone's credit.
fn yields(search: &Search, path: &Path, credits: &[Cell]) -> Vec<(Site, Term)> {
    let template = &search.system.template;
    let paid = path.payments().filter(|payment| payment.amount != template.value || payment.from != template.caller);
    let credited = path.stores().filter(|write| search.overlap(&[write.cell], credits)).map(|write| (write.site, write.value));
    paid.flat_map(|payment| [(payment.site, payment.amount), (payment.site, payment.to)]).chain(credited).collect()
}

/// How what a function yields depends on state that others can change.
struct Exposure {
    site: Site,
    cells: Vec<Cell>,
    /// Wherever it does, the sender passes a limit for that very amount.
    is_limited: bool,
}

impl Exposure {
    fn of(search: &Search, paths: &[usize], books: &Books) -> Option<Self> {
        let credits: Vec<Cell> =
            books.credits(search, search.entry_of(*paths.first()?)).iter().map(|credit| credit.cell).collect();
        let paths: Vec<&Path> = paths.iter().map(|&path| search.path(path)).collect();
        let is_shared = |&cell: &Cell| {
            let is_personal = search.is_keyed_by_caller(cell) || cell.space == Space::Purse || search.overlap(&[cell], &credits);
            !is_personal && paths.iter().any(|path| search.looks_at(path, cell))
        };
        let shared = |roots: &[Term]| -> Vec<Cell> {
            search.distinct(search.reads(roots.iter().copied())).into_iter().filter(is_shared).collect()
        };
        let yielded: Vec<Vec<(Site, Term)>> = paths.iter().map(|path| yields(search, path, &credits)).collect();
        let amounts: Vec<Vec<Term>> = yielded.iter().map(|yielded| yielded.iter().map(|&(_, term)| term).collect()).collect();
        let first_exposed = yielded.iter().flatten().find(|&&(_, term)| !shared(&[term]).is_empty());
        let (site, _) = *first_exposed.or(yielded.iter().flatten().next())?;
        let mut cells = shared(&amounts.concat());
        // Where paths yield different things, so do the guards that choose among them.
        if amounts.iter().any(|other| *other != amounts[0]) {
            let is_common = |condition: &Term| paths.iter().all(|path| path.conditions().any(|other| other == *condition));
            let choosing: Vec<Term> =
                paths.iter().flat_map(|path| path.conditions()).filter(|condition| !is_common(condition)).collect();
            cells.extend(shared(&choosing).into_iter().filter(|cell| cell.space == Space::Storage));
        }
        let is_covered = |(path, amounts): (&&Path, &Vec<Term>)| {
            let limited = limited_amounts(search, path);
            let unlimited = search.parts(amounts.iter().copied(), |term| !limited.contains(&term));
            let is_exposed = |term: Term| {
                !limited.contains(&term) && Cell::read_by(search.terms, term).is_some_and(|(cell, _)| is_shared(&cell))
            };
            !limited.is_empty() && !unlimited.into_iter().any(is_exposed)
        };
        Some(Self { site, cells, is_limited: paths.iter().zip(&amounts).all(is_covered) })
    }
}

/// The terms that the path's guards compare with a number that the sender passes for that purpose alone.
fn limited_amounts(search: &Search, path: &Path) -> Vec<Term> {
    let terms = search.terms;
    let effects = || path.stores().map(|write| write.value).chain(path.payments().map(|payment| payment.amount));
    let is_limit = |number: Term| search.is_argument(number) && !search.mentions(effects(), |term| term == number);
    let comparisons =
        path.conditions().filter_map(|condition| terms.binary(Op::Lt, terms.unary(Op::Not, condition).unwrap_or(condition)));
    comparisons.filter_map(|(a, b)| if is_limit(a) { Some(b) } else { is_limit(b).then_some(a) }).collect()
}

fn tell<'a>(story: &mut Story<'a>, entry: usize, open: &[usize], rival_entry: usize, books: &Books) -> Option<Measure<'a>> {
    let (stage, terms) = (story.stage, story.stage.terms);
    story.wait();
    let before = story.state.clone();
    let own_first = story.draft(CONDUCT.by(Senders::Only(cast::USER)), entry);
    let rival = story.add(story.draft(CONDUCT.by(Senders::AnyoneButUser), rival_entry));
    let own = story.add(own_first.on(rival.after()));
    let rival_second = rival.on(own_first.after());
    story.require(rival.acts_in(rival_entry))?;
    story.require(own_first.takes_one_of(open.iter().copied()))?;
    story.require(own.takes_one_of(open.iter().copied()))?;

    let measure =
        Measure::assets(story, &[cast::USER], &own_first, entry).and(&[cast::USER], &own_first, &books.credits(stage, entry));
    let (start, fair, unfair) = (measure.of(&before), measure.of(&rival_second.after()), measure.of(&story.state));
    let is_material = |part: usize| {
        let loss = terms.monus(fair.parts[part], unfair.parts[part]);
        let stake = terms.add(terms.monus(fair.parts[part], start.parts[part]), terms.monus(start.parts[part], fair.parts[part]));
        terms.both(
            terms.lt(terms.number(ROUNDING as usize), loss),
            terms.lt(terms.div(stake, terms.number(MATERIAL_PART as usize)), loss),
        )
    };
    story.require(terms.any((0..fair.parts.len()).map(is_material)))?;
    story.require(fair.covers(&unfair))?;
    Some(measure)
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Swapped {
    credits: Vec<Booked>,
    /// Where the numbers are in the user's calldata.
    numbers: Vec<usize>,
}

impl Swapped {
    /// The user's worth after the steps, if the user's takes effect. The other's may come too late.
    fn after(&self, engine: &Engine, steps: [&Step; 2]) -> Option<Holdings> {
        let mut engine = engine.clone();
        let mut goes_through = |step: &&Step| engine.run(step).acts(step) || step.call.sender != cast::USER;
        steps.iter().all(&mut goes_through).then(|| worth(&mut engine, &[cast::USER], &self.credits))
    }

    /// Whether the user could have set one of their numbers so that the fair order gives the same and the other reverts.
    fn has_limit(&self, engine: &Engine, [rival, own]: &[Step; 2], start: &Holdings, fair: &Holdings) -> bool {
        let moved = start.0.iter().zip(&fair.0).map(|(&before, &after)| before.abs_diff(after));
        let overwritten = engine.clone().run(rival).stored.into_keys().map(|(contract, slot)| engine.slot(contract, slot));
        let paid: Vec<U256> = engine.clone().run(own).calls.iter().map(|call| call.value).collect();
        let limits: Vec<U256> = moved.chain(overwritten).chain(paid).collect();
        let protects = |offset: usize, limit: U256| {
            let (mut careful, mut data) = (own.clone(), own.call.data.to_vec());
            data.get_mut(offset..offset.checked_add(32)?)?.copy_from_slice(&limit.to_be_bytes::<32>());
            careful.call.data = data.into();
            Some(self.after(engine, [&careful, rival])? == *fair && self.after(engine, [rival, &careful]).is_none())
        };
        self.numbers.iter().any(|&offset| limits.iter().any(|&limit| protects(offset, limit) == Some(true)))
    }
}

impl Judge for Swapped {
    const OWN_STEPS: usize = 2;

    fn judge(&self, scenario: &Scenario, names: &Names) -> Option<Witness> {
        let (mut engine, steps @ [rival, own]) = scenario.up_to_last()?;
        let start = worth(&mut engine, &[cast::USER], &self.credits);
        let (fair, unfair) = (self.after(&engine, [own, rival])?, self.after(&engine, [rival, own])?);
        let is_material = |&(part, loss): &(usize, U256)| {
            loss > U256::from(ROUNDING) && loss > fair.0[part].abs_diff(start.0[part]) / U256::from(MATERIAL_PART)
        };
        let loss =
            fair.0.iter().zip(&unfair.0).map(|(&fair, &unfair)| fair.saturating_sub(unfair)).enumerate().find(is_material)?;
        fair.gain_over(&unfair).filter(|_| own.call.sender == cast::USER && rival.call.sender != cast::USER)?;
        let text = format!(
            "with the last two calls in this order, the user ends with {} less than in the other",
            names.amount(scenario, loss)
        );
        Some(
            Witness::new(text)
                .lessened_if(self.has_limit(&engine, steps, &start, &fair), Severity::Low)
                .against([own.clone(), rival.clone()]),
        )
    }
}
