//! A choice that gives value each time, and spends nothing.

use super::{Rule, Suspicion};
use crate::meaning::{is_holder, is_paperwork};
use crate::scan::{Piece, Scene, is_party};
use crate::symbolic::Leaf;
use indenture_report::{RulePage, Severity};
use indenture_term::Term;

pub static RULE: Rule = Rule {
    page: RulePage {
        id: "replayable-choice",
        severity: Severity::High,
        title: "A choice creates value again and again",
        witness: "One choice on one contract runs twice and creates value in another's name each time, with nothing spent.",
        not_a_finding: "A choice that the issuer controls. One that makes only requests or receipts, or that a key stops from running twice.",
        help: "make the choice consuming, or have it archive what it redeems",
        vulnerable: include_str!("examples/replayable-choice.daml"),
        fixed: include_str!("examples/replayable-choice.fixed.daml"),
    },
    suspect,
    times: 2,
};

fn suspect(scene: &Scene) -> Vec<Suspicion> {
    let spends = [&scene.own].into_iter().chain(&scene.inputs).any(|piece| piece.is_archived);
    let gained = |new: &Piece| {
        let (name, Some(amount)) = (scene.name(new), scene.holding(new)) else { return copied(scene, new) };
        Some(Suspicion::new(
            name.into(),
            scene.is_others_value(new),
            (new.span, "created each time"),
            format!("can be exercised again and again, for a new {name} each time"),
            format!(
                "{} exercises it twice, spends nothing, and a {name} of {} is created each time",
                scene.who(),
                scene.show(&amount.value)
            ),
        ))
    };
    scene.outputs.iter().filter(|_| !spends && scene.root.exercise().is_some()).filter_map(gained).collect()
}

/// A thing with no amount, such as a ticket, is handed on and also kept.
fn copied(scene: &Scene, new: &Piece) -> Option<Suspicion> {
    let (name, issuers) = (scene.name(new), scene.issuers(new));
    let is_thing = !is_paperwork(name) && !issuers.is_empty() && new.parties.iter().any(|leaf| is_holder(leaf.label()));
    let is_alike = |(old, new): (&Leaf, &Leaf)| {
        is_party(&old.value) || scene.number(&old.value).is_none() || scene.same(&old.value, &new.value) == Term::TRUE
    };
    (is_thing && new.contract.template == scene.own.contract.template && scene.own.leaves.iter().zip(&new.leaves).all(is_alike))
        .then_some(())?;
    Some(Suspicion::new(
        name.into(),
        scene.terms.all(issuers.iter().map(|issuer| scene.outside(issuer, scene.submitters()))),
        (new.span, "created each time"),
        format!("can be exercised again and again, for a copy of the {name} each time"),
        format!("{} exercises it twice, keeps the {name}, and a copy is created each time", scene.who()),
    ))
}
