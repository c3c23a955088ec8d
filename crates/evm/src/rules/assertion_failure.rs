//! `assertion-failure`.

use super::{Judge, Rule, Witness, grouped};
use crate::machine::{Code, Ending, Site};
use crate::replay::{Names, Probe, Scenario};
use crate::search::{Candidate, Conduct, Goal, Search};
use crate::summary::{FAILED_ASSERTION, Path};
use indenture_report::{RulePage, Severity};
use indenture_term::{Op, U256};
use revm::bytecode::opcode as op;
use serde::{Deserialize, Serialize};

pub static RULE: Rule = Rule {
    page: RulePage {
        id: "assertion-failure",
        severity: Severity::Medium,
        title: "An `assert` can fail",
        witness: "A transaction ends at the assertion: in `Panic(1)`, or before Solidity 0.8 in INVALID.",
        not_a_finding: "Old SafeMath's use of `assert` to check its inputs, which is `info`. The compiler's own checks of indices and divisors.",
        help: "mend the broken invariant, or use `require` if this checks an input",
        vulnerable: include_str!("examples/assertion-failure.sol"),
        fixed: include_str!("examples/assertion-failure.fixed.sol"),
    },
    search,
};

const CONDUCT: Conduct = Conduct { wraps: true, modest: true, ..Conduct::ORDINARY };
/// How far past its check SafeMath subtracts.
const INSTRUCTIONS_TO_SUBTRACTION: usize = 6;

fn search(search: &Search) {
    let failing = search.scanned_paths().filter(|(_, path)| !path.commits() && is_assertion(search, path));
    // Since 0.8 all assertions end in one place, so they are told apart by their last branch.
    let place =
        |path: &Path| if matches!(path.ending, Ending::Invalid) { path.end } else { path.last_branch.unwrap_or(path.end) };
    for ((entry, site), paths) in grouped(failing.map(|(index, path)| ((search.entry_of(index), place(path)), index))) {
        let checks_input = paths.iter().all(|&index| is_input_check(search, search.path(index)));
        if search.has_mentioned(site) {
            continue;
        }
        let found = search.find(Goal::new(entry, CONDUCT).minor(checks_input), |story| {
            let transaction = story.send(CONDUCT, entry);
            story.require(transaction.takes_one_of(paths.iter().copied()))
        });
        let claim = FailedAssertion { end: search.path(paths[0]).end, site, checks_input };
        let message = if checks_input { "checks its input with `assert`" } else { "can fail an assertion" };
        search.report(found, |_| Candidate::new(claim, site, message, "this doesn't hold"));
    }
}

/// The instructions before and after the path's end, the nearest first.
fn surroundings(search: &Search, end: Site) -> (Vec<u8>, Vec<u8>) {
    let code = search.system.genesis.ran.get(&end.code).map_or(&[][..], |code| &code.plain);
    let before: Vec<u8> =
        Code::instructions(code).take_while(|&(pc, _)| pc < end.pc as usize).map(|(_, opcode)| opcode).collect();
    let after = Code::instructions(code.get(end.pc as usize + 1..).unwrap_or_default()).map(|(_, opcode)| opcode);
    (before.into_iter().rev().take(8).collect(), after.take(INSTRUCTIONS_TO_SUBTRACTION).collect())
}

/// Before 0.8, INVALID also stands for a bad index, divisor or enum, and in the earliest versions for `throw`.
fn is_assertion(search: &Search, path: &Path) -> bool {
    if !matches!(path.ending, Ending::Invalid) {
        return true;
    }
    if search.sources.has_source(path.end.code) {
        return search.sources.text(path.end).is_some_and(|text| text.starts_with("assert"));
    }
    let (before, after) = surroundings(search, path.end);
    let test: Vec<u8> = before.iter().skip(2).copied().skip_while(|&opcode| opcode == op::ISZERO).collect();
    let checks_range = matches!(test[..], [op::LT | op::GT, op::DUP2, ..])
        && !matches!(after[..], [op::JUMPDEST, op::POP | op::SWAP4 | op::SWAP3, ..]);
    let checks_divisor = matches!(after[..], [op::JUMPDEST, op::DIV | op::MOD | op::SDIV | op::SMOD, ..]);
    let checks_sender = test.contains(&op::CALLVALUE);
    let has_revert = search
        .system
        .genesis
        .ran
        .get(&path.end.code)
        .is_some_and(|code| Code::instructions(&code.plain).take(400).any(|(_, opcode)| opcode == op::REVERT));
    before.first() == Some(&op::JUMPI) && has_revert && !checks_range && !checks_divisor && !checks_sender
}

fn is_input_check(search: &Search, path: &Path) -> bool {
    let terms = search.terms;
    let name = search.sources.definition(path.end).unwrap_or_default().to_lowercase();
    let is_named_so = ["add", "sub", "mul", "div", "mod", "plus", "minus", "times", "subtract", "mult"]
        .contains(&name.trim_start_matches('_').trim_start_matches("safe"));
    let own = path
        .guards
        .iter()
        .filter(|guard| guard.site.code == path.end.code && guard.site.pc.abs_diff(path.end.pc) < 24)
        .map(|guard| guard.condition);
    let is_overflow = |term| {
        terms.op(term) == Op::MulWraps
            || terms.binary(Op::Lt, term).is_some_and(|(room, _)| {
                terms.range(room).high > U256::MAX >> 128
                    && (terms.value(room).is_some()
                        || terms.binary(Op::Sub, room).is_some_and(|(max, _)| terms.value(max) == Some(U256::MAX)))
            })
    };
    let precedes_subtraction = search.sources.text(path.end).is_none() && surroundings(search, path.end).1.contains(&op::SUB);
    matches!(path.ending, Ending::Invalid) && (is_named_so || precedes_subtraction || search.mentions(own, is_overflow))
}

#[derive(Clone, Serialize, Deserialize)]
pub struct FailedAssertion {
    site: Site,
    end: Site,
    checks_input: bool,
}

impl Judge for FailedAssertion {
    fn judge(&self, scenario: &Scenario, _: &Names) -> Option<Witness> {
        let (engine, [last]) = scenario.up_to_last()?;
        let outcome = engine.probe(last, Probe::at(self.end));
        let asserted = outcome.hits.last().is_some_and(|hit| hit.opcode == op::INVALID || outcome.output[..] == FAILED_ASSERTION);
        let holds = !outcome.success && asserted && outcome.trail.contains(&self.site);
        holds.then(|| Witness::new("the last call ends at the assertion").lessened_if(self.checks_input, Severity::Info))
    }
}
