//! A choice that gives value each time, and spends nothing.

use super::{Rule, Suspicion};
use crate::scan::{Piece, Scene};
use indenture_report::{RulePage, Severity};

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
        let (name, amount) = (scene.name(new), scene.holding(new)?);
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
