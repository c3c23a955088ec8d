//! `integer-overflow`.

use super::{Judge, Rule, Witness};
use crate::machine::{Cell, Meaning, Site, Wrap, WrapKind, Write, selectors};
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

/// In 2038. That a 32-bit time wraps some decades later is by design.
const LAST_PLAUSIBLE_TIME: u32 = 1 << 31;

fn search(search: &Search) {
    let relied_on = &relied_on(search);
    let suspects = search.suspects(|path| {
        let wraps = path.wraps().filter(|wrap| path.acts() && can_be_brought_about(search, wrap));
        wraps.map(move |wrap| (wrap.site, (wrap.kind, does_harm(search, path, wrap, relied_on)), wrap.condition))
    });
    for suspect in suspects {
        let (site, (kind, harmful)) = (suspect.site, suspect.kind);
        if !harmful && search.has_mentioned(site) {
            continue;
        }
        let (message, label) = match kind {
            WrapKind::Add => ("uses a sum that has wrapped round", "this overflows"),
            WrapKind::Sub => ("uses a difference that has wrapped round", "this goes below zero"),
            WrapKind::Mul => ("uses a product that has wrapped round", "this overflows"),
            WrapKind::Truncate => ("uses a value whose high bits were cut off", "this doesn't fit"),
        };
        search.pursue(
            Goal::new(suspect.entry, CONDUCT).minor(!harmful),
            |story| {
                story.endow(suspect.target);
                let attack = story.send(Conduct { wraps: true, ..CONDUCT }.by_attacker(), suspect.entry);
                if kind == WrapKind::Truncate {
                    let now = attack.term(search.system.template.block.timestamp);
                    story.require(search.terms.lt(now, search.terms.constant(U256::from(LAST_PLAUSIBLE_TIME))))?;
                }
                story.require(attack.takes_any(&suspect.paths))
            },
            |_| Candidate::new(Wrapped { site, harmful }, site, message, label),
        );
    }
}

/// What only the deployer's numbers and the clock bring about is a bad setting, and no attack.
fn can_be_brought_about(search: &Search, wrap: &Wrap) -> bool {
    let is_steerable = |term: Term| {
        search.is_argument(term) || search.meaning(term) == Some(Meaning::Value) || Cell::read_by(search.terms, term).is_some()
    };
    search.mentions([wrap.condition], is_steerable) && !search.sources.is_signed_arithmetic(wrap.site)
}

/// The guards and payments. A guard that only checks a sum for overflow doesn't rely on its value.
fn decisions(search: &Search, path: &Path) -> Vec<Term> {
    let guards = path.conditions().filter(|&condition| !search.is_carry(search.terms.not(condition)));
    guards.chain(path.payments().map(|payment| payment.amount)).collect()
}

/// The cells on which some decision depends, and a token's balances.
fn relied_on(search: &Search) -> Vec<Cell> {
    let getters = search.system.entries.iter().filter(|entry| entry.selector == Some(selectors::BALANCE_OF));
    let balances = getters.flat_map(|entry| entry.paths.clone()).filter_map(|path| search.path(path).result(search.terms));
    search.distinct(search.reads(search.acting_paths().flat_map(|(_, path)| decisions(search, path)).chain(balances)))
}

fn does_harm(search: &Search, path: &Path, wrap: &Wrap, relied_on: &[Cell]) -> bool {
    let is_result = |term: Term| term == wrap.result;
    let is_kept = |write: &Write| search.overlap(&[write.cell], relied_on) && search.mentions([write.value], is_result);
    let matters = search.mentions(decisions(search, path), is_result) || path.stores().any(is_kept);
    matters && (wrap.kind != WrapKind::Truncate || loses_track(search, path, wrap))
}

/// Cutting a number down does harm where it is the result of arithmetic, or the whole of it is paid or booked too.
fn loses_track(search: &Search, path: &Path, wrap: &Wrap) -> bool {
    let terms = search.terms;
    let effects = path.payments().map(|payment| payment.amount).chain(path.stores().map(|write| write.value));
    let used_whole = search.parts(effects, |term| !matches!(terms.op(term), Op::Slice { .. } | Op::Apply { .. }));
    wrap.operands.iter().any(|operand| match terms.op(*operand) {
        Op::Const => false,
        Op::Add | Op::Sub | Op::Mul => true,
        _ => used_whole.contains(operand),
    })
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Wrapped {
    site: Site,
    harmful: bool,
}

/// If the instruction wrapped: the operation in words, and a value nearer to the true result. That is never zero,
/// since a difference may only be tested for zero.
fn wrapped(hit: &Hit) -> Option<(String, U256)> {
    let [a, b] = hit.operands;
    let (small, large) = (a.min(b), a.max(b));
    let told = |left: U256, sign: &str, right: U256| format!("{} {sign} {}", number(left), number(right));
    Some(match hit.opcode {
        op::ADD if a.checked_add(b).is_none() => (told(a, "+", b), U256::MAX),
        // An optimizer's subtraction, which has gone below zero.
        op::ADD if large.bit(255) => (told(small, "-", large.wrapping_neg()), U256::ONE),
        op::SUB if a < b => (told(a, "-", b), U256::ONE),
        op::MUL if a.checked_mul(b).is_none() => (told(a, "*", b), U256::MAX),
        op::SHL if b.checked_shl(a.saturating_to()).is_none() => (told(b, "<<", a), U256::MAX),
        op::AND if small.trailing_ones() == small.bit_len() && a != b => {
            (format!("{} in {} bits", number(large), small.bit_len()), small)
        }
        _ => return None,
    })
}

impl Judge for Wrapped {
    fn judge(&self, scenario: &Scenario, _: &Names) -> Option<Witness> {
        let (engine, [attack]) = scenario.up_to_last()?;
        let outcome = engine.probe(attack, Probe::at(self.site));
        let (operation, result) = outcome.hits.iter().find_map(|hit| Some((wrapped(hit)?.0, hit.result?)))?;
        let clamped = engine.probe(attack, Probe::altering(self.site, |hit| Some(wrapped(hit)?.1)));
        let text = format!("{operation} gives {}, and the transaction commits", number(result));
        (outcome.acts(attack) && !outcome.has_same_effects(&clamped))
            .then(|| Witness::new(text).lessened_if(!self.harmful, Severity::Low))
    }
}
