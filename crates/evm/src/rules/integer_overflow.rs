//! `integer-overflow`.

use super::{Judge, Rule, Witness, grouped};
use crate::machine::{Cell, Meaning, Site, Wrap, WrapKind};
use crate::replay::{Hit, Names, Probe, Scenario, number};
use crate::search::{Candidate, Conduct, Goal, Search};
use crate::summary::Path;
use alloy_primitives::U256;
use indenture_report::{RulePage, Severity};
use indenture_term::{Op, Term};
use revm::bytecode::opcode as op;
use serde::{Deserialize, Serialize};

pub static RULE: Rule = Rule {
    page: RulePage {
        id: "integer-overflow",
        severity: Severity::High,
        title: "A wrapped or truncated value does harm",
        witness: "The attacker's transaction commits after a value wraps, and ends differently if the value is clamped. The value decides a guard or a payment, or is stored where one depends on it.",
        not_a_finding: "Wraps that the compiler makes, or that are then checked. A wrapped value that nothing depends on is `low`.",
        help: "use checked arithmetic and a checked cast, or bound the inputs",
        vulnerable: include_str!("examples/integer-overflow.sol"),
        fixed: include_str!("examples/integer-overflow.fixed.sol"),
    },
    search,
};

const CONDUCT: Conduct = Conduct { modest: true, ..Conduct::ORDINARY };

fn search(search: &Search) {
    let terms = search.terms;
    // What only the deployer's numbers and the clock bring about is a bad setting, and no attack.
    let is_steerable = |term: Term| {
        matches!(search.meaning(term), Some(Meaning::Argument(..) | Meaning::Value)) || Cell::read_by(terms, term).is_some()
    };
    let relied_on = relied_on(search);
    let wraps = search
        .scanned_paths()
        .filter(|(_, path)| path.acts())
        .flat_map(|(index, path)| path.wraps().map(move |wrap| (index, path, wrap)));
    let candidates = wraps.filter(|(_, _, wrap)| {
        search.mentions([wrap.condition], is_steerable) && !search.sources.is_signed_arithmetic(wrap.site)
    });
    let classed = candidates.map(|(index, path, wrap)| {
        ((does_harm(search, path, wrap, &relied_on), search.entry_of(index), wrap.site, wrap.kind), (index, wrap.condition))
    });
    for ((harmful, entry, site, kind), paths) in grouped(classed) {
        if search.has_reported(site) || !harmful && search.has_mentioned(site) {
            continue;
        }
        let found = search.find(Goal::new(entry, CONDUCT).minor(!harmful), |story| {
            story.endow(search.system.entries[entry].target);
            let attack = story.send(Conduct { wraps: true, ..CONDUCT }.by_attacker(), entry);
            story.require(attack.takes_any(paths.iter().copied()))
        });
        let (message, label) = match kind {
            WrapKind::Add => ("uses a sum that has wrapped round", "this overflows"),
            WrapKind::Sub => ("uses a difference that has wrapped round", "this goes below zero"),
            WrapKind::Mul => ("uses a product that has wrapped round", "this overflows"),
            WrapKind::Truncate => ("uses a value whose high bits were cut off", "this doesn't fit"),
        };
        search.report(found, |_| Candidate::new(Wrapped { site, harmful }, site, message, label));
    }
}

/// A guard that only checks a sum for overflow doesn't rely on its value.
fn real_guards(search: &Search, path: &Path) -> impl Iterator<Item = Term> {
    let terms = search.terms;
    let is_room = |room: Term| {
        terms.range(room).high > U256::MAX >> 1
            && (terms.value(room).is_some()
                || terms.op(room) == Op::Sub && terms.value(terms.node(room).args[0]) == Some(U256::MAX))
    };
    path.conditions().filter(move |&condition| {
        !terms.unary(Op::Not, condition).and_then(|check| terms.binary(Op::Lt, check)).is_some_and(|(room, _)| is_room(room))
    })
}

/// The cells on which some guard or payment depends.
fn relied_on(search: &Search) -> Vec<Cell> {
    let uses = |(_, path): (usize, &Path)| {
        real_guards(search, path).chain(search.payouts(path).map(|payment| payment.amount)).collect::<Vec<_>>()
    };
    let balances = search.system.entries.iter().filter(|entry| entry.selector == Some(crate::machine::selectors::BALANCE_OF));
    let balances = balances.flat_map(|entry| entry.paths.clone()).filter_map(|index| search.path(index).result(search.terms));
    search.distinct(search.reads(search.acting_paths().flat_map(uses).chain(balances)))
}

fn does_harm(search: &Search, path: &Path, wrap: &Wrap, relied_on: &[Cell]) -> bool {
    let (terms, is_result) = (search.terms, |term: Term| term == wrap.result);
    let amounts = || path.payments().map(|payment| payment.amount);
    let stored =
        |write: &&crate::machine::Write| search.mentions([write.value], is_result) && search.overlap(&[write.cell], relied_on);
    let matters =
        search.mentions(real_guards(search, path).chain(amounts()), is_result) || path.stores().any(|write| stored(&write));
    // Cutting a number down does harm where the whole of it is paid or booked as well, or where it is a sum.
    let is_whole = |term: Term| wrap.operands.contains(&term) && terms.value(term).is_none();
    let beside = terms.reachable(amounts().chain(path.stores().map(|write| write.value)), |term| {
        !matches!(terms.op(term), Op::Slice { .. } | Op::Apply { .. })
    });
    let is_sum = wrap.operands.iter().any(|&operand| matches!(terms.op(operand), Op::Add | Op::Sub | Op::Mul));
    matters && (wrap.kind != WrapKind::Truncate || is_sum || beside.into_iter().any(is_whole))
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Wrapped {
    site: Site,
    harmful: bool,
}

/// A value near the true result, if that isn't the result. Never zero, since a difference may only be tested for that.
fn clamped(hit: &Hit) -> Option<U256> {
    let [a, b] = hit.operands;
    let (small, large) = (a.min(b), a.max(b));
    match hit.opcode {
        op::ADD if a.checked_add(b).is_none() => Some(U256::MAX),
        // An optimizer's subtraction, which has gone below zero.
        op::ADD if large.bit(255) => Some(U256::ONE),
        op::SUB if a < b => Some(U256::ONE),
        op::MUL if a.checked_mul(b).is_none() => Some(U256::MAX),
        op::AND if small.trailing_ones() == small.bit_len() && a != b => Some(small),
        _ => None,
    }
}

impl Judge for Wrapped {
    fn judge(&self, scenario: &Scenario, _: &Names) -> Option<Witness> {
        let (engine, [attack]) = scenario.up_to_last()?;
        let wrapped = engine.probe(attack, Probe::at(self.site));
        let hit = wrapped.hits.iter().find(|hit| clamped(hit).is_some())?;
        let ([a, b], result) = (hit.operands, number(hit.result?));
        let text = match hit.opcode {
            op::AND => format!("{} is cut down to {result}", number(a.max(b))),
            op::ADD if a.checked_add(b).is_some() => {
                format!("{} - {} gives {result}", number(a.min(b)), number(a.max(b).wrapping_neg()))
            }
            opcode => format!(
                "{} {} {} gives {result}",
                number(a),
                if opcode == op::ADD {
                    '+'
                } else if opcode == op::SUB {
                    '-'
                } else {
                    '*'
                },
                number(b)
            ),
        };
        let matters =
            wrapped.acts(attack) && !wrapped.has_same_effects(&engine.probe(attack, Probe::altering(self.site, clamped)));
        matters.then(|| Witness::new(format!("{text}, and the transaction commits")).lessened_if(!self.harmful, Severity::Low))
    }
}
