//! Puts the prover's answers into words.

use super::evidence::Evidence;
use super::model::workshop::{Aim, Setting, Workshop};
use super::replay::Witness;
use crate::machine::{Fresh, Meaning};
use crate::source::Sources;
use indenture_prover::{Answer, Doubt, Engine, Open, Reach, System};
use indenture_report::{Grounds, Verdict};
use indenture_solver::{Exhausted, GaveUp};

pub fn tell(workshop: &Workshop, answer: Answer<Witness>, evidence: Option<Evidence>) -> (Verdict, Grounds) {
    match answer {
        Answer::Proved { engine, depth, invariant, certificate } => {
            let reason = match engine {
                Engine::KInduction => format!("by induction over {depth} steps"),
                _ if invariant.is_empty() => "it holds from any state".into(),
                Engine::Induction | Engine::Search => "by induction".into(),
                Engine::Learn => "by induction, with learned lemmas".into(),
                Engine::Refine => "by predicate abstraction".into(),
                Engine::Spacer => "by induction, with lemmas from Spacer".into(),
            };
            let certificate = evidence.and_then(|evidence| evidence.certifying(certificate));
            (Verdict::Proved, Grounds { reason, invariant, certificate, ..Grounds::default() })
        }
        Answer::Refuted(Witness { scenario, trace, state }) => {
            let counterexample = evidence.and_then(|evidence| evidence.showing(scenario));
            (Verdict::Violated, Grounds { reason: "replayed on revm".into(), trace, state, counterexample, ..Grounds::default() })
        }
        Answer::Open(open) => undecided(workshop, open),
    }
}

fn undecided(workshop: &Workshop, Open { doubt, bound, unconfirmed, exhausted }: Open) -> (Verdict, Grounds) {
    let (mut reasons, mut state) = (Vec::new(), Vec::new());
    match doubt {
        Some(Doubt::NotInductive { mover, state: breaking }) => {
            reasons.push(format!("it can fail in {mover} from this state, which was neither reached nor ruled out; a hint that rules it out may help"));
            state = breaking;
        }
        Some(Doubt::Gap(goal)) => {
            if let Aim::Gap(what, site) = workshop.aims.borrow()[goal] {
                let codes = workshop.codes.borrow();
                let place = site
                    .map(|site| Sources::new(workshop.bundle, &codes).location(site, ""))
                    .filter(|location| location.line.is_some());
                reasons.push(format!(
                    "the contracts may come to {what}{}, which a proof can't follow",
                    place.map(|place| format!(" at {place}")).unwrap_or_default()
                ));
            }
        }
        Some(Doubt::Solver(GaveUp::Failed(cause))) => {
            reasons.push(format!("the solver failed ({cause}); run `indenture doctor`"))
        }
        Some(Doubt::Solver(_)) => reasons.push("the solver gave up; raise --effort".into()),
        None if exhausted.is_none() => reasons.push("no engine found a proof within its work; raise --effort".into()),
        None => {}
    }
    reasons.extend((unconfirmed > 0).then(|| "a counterexample in the model didn't fail on revm".into()));
    reasons.extend(exhausted.map(|exhausted| {
        if exhausted == Exhausted::Time { "time ran out; raise --timeout" } else { "the budget ran out; raise --budget" }.into()
    }));
    let bounds = bound.filter(|_| unconfirmed == 0).map(bounds).unwrap_or_default();
    (
        if bounds.is_empty() { Verdict::Unknown } else { Verdict::Bounded },
        Grounds { reason: reasons.join("; "), state, bounds, ..Grounds::default() },
    )
}

fn bounds((depth, reach): (usize, Reach)) -> Vec<String> {
    let transactions =
        (depth > 0).then(|| [format!("{depth} transactions"), format!("{} call back in each call out", reach.callbacks)]);
    let others = [
        format!("{} turns of a loop", reach.turns),
        "arrays of up to 4 elements".into(),
        "strings and bytes of a few lengths".into(),
        "enough gas".into(),
    ];
    transactions.into_iter().flatten().chain(others).chain((!reach.exotic).then(|| "well-formed calldata".into())).collect()
}

/// Those that the model makes. They hold of any real chain.
pub fn assumptions(workshop: &Workshop, system: &System) -> Vec<String> {
    let meanings = [&workshop.start_symbols, &workshop.move_symbols].map(|symbols| symbols.meanings());
    let has = |wanted: fn(&Meaning) -> bool| meanings.iter().flat_map(|all| all.values()).any(wanted);
    let is_timed = [Setting::Timestamp, Setting::Number].iter().any(|setting| workshop.is_read.borrow().contains(setting));
    let stated = [
        (true, "Keccak-256 has no collisions, and no hash is below 2^160 or within 2^80 of another or of 2^256"),
        (
            !workshop.is_testing,
            "senders are any accounts but the contracts and address zero; the contracts' own addresses are fixed",
        ),
        (
            workshop.is_testing,
            "as in Foundry, no account has code but those that the test creates, and calls never run out of gas",
        ),
        (workshop.is_testing && !system.moves.is_empty(), "the calls of an invariant test send no ether"),
        (system.components.iter().any(|component| component.label.starts_with("BALANCE")), "no account holds 2^128 wei"),
        (
            system.components.iter().any(|component| component.role == indenture_prover::Role::Scratch),
            "each step is a transaction of its own, so transient storage starts empty",
        ),
        (is_timed, "the time and the block's number never go back, and stay below 2^64"),
        (
            has(|meaning| matches!(meaning, Meaning::Fresh(_, Fresh::Turns))),
            "no transaction has the gas for 2^32 turns of a loop",
        ),
        (system.components.iter().any(|component| component.label.ends_with(".length")), "no array is pushed to 2^64 times"),
    ];
    stated.into_iter().filter(|(applies, _)| *applies).map(|(_, text)| text.to_owned()).collect()
}
