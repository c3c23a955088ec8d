//! `assertion-failure`.

use super::{Judge, Rule, Witness};
use crate::machine::{Code, Ending, Site};
use crate::replay::{Names, Probe, Scenario};
use crate::search::{Access, Candidate, Conduct, Found, Goal, Opening, Search, Suspect};
use crate::summary::{FAILED_ASSERTION, Path};
use indenture_report::{RulePage, Severity};
use indenture_term::Term;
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
/// How many instructions on each side of an `INVALID` tell what it is for.
const CONTEXT: usize = 8;
/// In bytes, how far from its `INVALID` an assertion's branches are.
const ASSERTION_LEN: u32 = 24;
const SAFE_MATH_NAMES: [&str; 10] = ["add", "sub", "mul", "div", "mod", "plus", "minus", "times", "subtract", "mult"];

fn search(search: &Search) {
    let failure = |path: &Path| {
        // Since 0.8 all assertions end in one place, so they are told apart by their last branch.
        let site = if matches!(path.ending, Ending::Invalid) { path.end } else { path.last_branch? };
        let claim = || FailedAssertion { site, end: path.end, checks_input: is_input_check(search, path) };
        (!path.commits() && is_assertion(search, path)).then(|| (site, claim(), Term::TRUE))
    };
    for suspect in search.suspects(failure).filter(|suspect| !search.has_mentioned(suspect.site)) {
        let found = search.find(Goal::new(suspect.entry, CONDUCT).minor(suspect.kind.checks_input), |story| {
            let transaction = story.send(CONDUCT, suspect.entry);
            story.require(transaction.takes_any(&suspect.paths))
        });
        let with_callback = || search.find_nested(&suspect, CONDUCT).or_else(|| after_callback(search, &suspect));
        let found = found.or_else(|| (!suspect.kind.checks_input).then(with_callback).flatten());
        let message = if suspect.kind.checks_input { "checks its input with `assert`" } else { "can fail an assertion" };
        search.report(found, |_| Candidate::new(suspect.kind, suspect.site, message, "this doesn't hold"));
    }
}

/// The assertion follows an outside call, during which the attacker changes what it tests.
fn after_callback(search: &Search, suspect: &Suspect<FailedAssertion>) -> Option<Found<()>> {
    let is_suspect = |path: &Path| suspect.paths.iter().any(|&(index, _)| std::ptr::eq(path, search.path(index)));
    let openings: Vec<Opening> = search.openings(is_suspect).collect();
    let access = if openings.is_empty() { Vec::new() } else { Access::of_entries(search) };
    let pairs = openings.iter().flat_map(|opening| (0..access.len()).map(move |inner| (opening, inner)));
    pairs.filter(|&(opening, inner)| opening.conflicts_with(search, &access[inner])).find_map(|(opening, inner)| {
        search.find(Goal::new(suspect.entry, CONDUCT).of_length(2), |story| {
            story.endow(suspect.target);
            let (_, callback) = story.interrupt(CONDUCT, opening, inner)?;
            story.require(callback.acts_in(inner))
        })
    })
}

/// The opcodes round an instruction.
struct Surroundings {
    /// The nearest first.
    before: Vec<u8>,
    after: Vec<u8>,
    /// The compiler knew `REVERT`. Earlier ones also spelt `throw` and `require` as `INVALID`.
    follows_a_revert: bool,
}

impl Surroundings {
    fn of(search: &Search, site: Site) -> Self {
        let code = search.system.genesis.ran.get(&site.code).map_or(&[][..], |code| &code.plain);
        let earlier = Code::instructions(code).take_while(|&(pc, _)| pc < site.pc as usize);
        let earlier: Vec<u8> = earlier.map(|(_, opcode)| opcode).collect();
        let later = Code::instructions(code.get(site.pc as usize + 1..).unwrap_or_default());
        Self {
            follows_a_revert: earlier.contains(&op::REVERT),
            before: earlier.into_iter().rev().take(CONTEXT).collect(),
            after: later.map(|(_, opcode)| opcode).take(CONTEXT).collect(),
        }
    }
}

/// Before 0.8, `INVALID` also stands for a bad index, divisor or enum.
fn is_assertion(search: &Search, path: &Path) -> bool {
    if !matches!(path.ending, Ending::Invalid) {
        return true;
    }
    if search.sources.has_source(path.end.code) {
        return search.sources.text(path.end).is_some_and(|text| text.starts_with("assert"));
    }
    let Surroundings { before, after, follows_a_revert } = Surroundings::of(search, path.end);
    let [op::JUMPI, _target, test @ ..] = &before[..] else { return false };
    let test: Vec<u8> = test.iter().copied().skip_while(|&opcode| opcode == op::ISZERO).collect();
    let returns_next = matches!(after[..], [op::JUMPDEST, op::POP | op::SWAP3 | op::SWAP4, ..]);
    let checks_range = matches!(test[..], [op::LT | op::GT, op::DUP2, ..]) && !returns_next;
    let checks_divisor = matches!(after[..], [op::JUMPDEST, op::DIV | op::MOD | op::SDIV | op::SMOD, ..]);
    follows_a_revert && !checks_range && !checks_divisor
}

fn is_input_check(search: &Search, path: &Path) -> bool {
    if !matches!(path.ending, Ending::Invalid) {
        return false;
    }
    let looks_the_part = match search.sources.definition(path.end) {
        Some(name) => SAFE_MATH_NAMES.contains(&name.to_lowercase().trim_start_matches('_').trim_start_matches("safe")),
        None => Surroundings::of(search, path.end).after.contains(&op::SUB),
    };
    let own = path
        .guards
        .iter()
        .filter(|guard| guard.site.code == path.end.code && guard.site.pc.abs_diff(path.end.pc) < ASSERTION_LEN);
    looks_the_part || search.mentions(own.map(|guard| guard.condition), |term| search.is_carry(term))
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct FailedAssertion {
    site: Site,
    end: Site,
    checks_input: bool,
}

impl Judge for FailedAssertion {
    fn judge(&self, scenario: &Scenario, _: &Names) -> Option<Witness> {
        let (engine, [last]) = scenario.up_to_last()?;
        let outcome = engine.probe(last, Probe::at(self.end));
        let panicked = outcome.calls.iter().any(|call| call.output[..] == FAILED_ASSERTION);
        let holds = outcome.hits.iter().any(|hit| hit.opcode == op::INVALID || panicked) && outcome.trail.contains(&self.site);
        holds.then(|| Witness::new("the last call ends at the assertion").lessened_if(self.checks_input, Severity::Info))
    }
}
