//! A party who acts outside the policy, or who makes itself a controller.

use super::{Rule, Suspicion};
use crate::policy::is_under;
use crate::scan::{Piece, Scene};
use crate::value::Value;
use indenture_report::{RulePage, Severity};
use indenture_term::Term;

pub static RULE: Rule = Rule {
    page: RulePage {
        id: "access-control",
        severity: Severity::High,
        title: "A party acts who is not meant to",
        witness: "A choice is exercised, or a contract created, with the authority of nobody whom the policy names. Where the policy is \
                  silent: a party that no contract names exercises a choice by naming itself as its controller.",
        not_a_finding: "A choice that only reads. A controller that is checked against a contract. Tidying up after a deadline is low, and so is concluding what all have signed.",
        help: "take the controller or the signatory from the contract's own fields, or check the argument against them",
        vulnerable: include_str!("examples/access-control.daml"),
        fixed: include_str!("examples/access-control.fixed.daml"),
    },
    suspect,
    times: 1,
};

fn suspect(scene: &Scene) -> Vec<Suspicion> {
    let rights = scene.policy.of(scene.program, scene.own.contract.template);
    let permitted = match scene.root.exercise() {
        Some(_) => rights.and_then(|rights| rights.choice.get(scene.choice())).map(|right| (&right.controllers, right.together)),
        None => rights.and_then(|rights| Some((rights.signatories.as_ref()?, rights.together))),
    };
    match permitted {
        Some((permitted, together)) => vec![outside_policy(scene, permitted, together)],
        None if scene.root.exercise().is_some() => self_appointed(scene),
        None => Vec::new(),
    }
}

fn outside_policy(scene: &Scene, permitted: &[String], together: bool) -> Suspicion {
    let holders = || scene.own.parties.iter().filter(|leaf| is_under(&leaf.path, permitted)).map(|leaf| &leaf.value);
    let absences = holders().map(|holder| scene.outside(holder, scene.submitters()));
    let (names, verb) = (
        permitted.join(if together { " and " } else { " or " }),
        if scene.root.exercise().is_some() { "exercised" } else { "created" },
    );
    Suspicion::new(
        "policy".into(),
        if together { scene.terms.any(absences) } else { scene.terms.all(absences) },
        (None, "the policy gives this to others"),
        format!("can be {verb} without {}, whom the policy requires", if names.is_empty() { "anyone" } else { &names }),
        format!("it is {verb} by {} alone", scene.who()),
    )
}

fn self_appointed(scene: &Scene) -> Vec<Suspicion> {
    let (terms, used) = (&scene.terms, || [&scene.own].into_iter().chain(&scene.inputs));
    let is_stranger = terms.all(scene.submitters().iter().map(|party| {
        terms.both(scene.among(party, scene.argument_parties()), scene.outside(party, used().flat_map(Piece::party_values)))
    }));
    let suspicion = |key: &str, harm: Term, what: String| {
        let message = "lets any party name itself as its controller".into();
        let witness = format!("{}, whom no contract names, {what}", scene.who());
        Suspicion::new(key.into(), terms.both(is_stranger, harm), (None, "the caller chooses the controller"), message, witness)
    };
    let profits =
        terms.any(scene.submitters().iter().map(|party| scene.among(party, scene.outputs.iter().flat_map(Piece::party_values))));
    // Anyone may well be meant to conclude what all have signed: the contract holds its successor, and adds no signatory to it.
    let held: Vec<&Value> = scene.own.contract.payload.all_parts().collect();
    let is_held = |new: &Piece| {
        held.iter().any(|part| matches!((part, &new.contract.payload), (Value::Record(a, _), Value::Record(b, _)) if a == b))
            && new.contract.template != scene.own.contract.template
    };
    let is_everyones = |new: &Piece| new.parties.iter().all(|leaf| scene.signs(new, leaf));
    if scene.inputs.is_empty()
        && scene.argument.len() == 1
        && matches!(&scene.outputs[..], [new] if is_held(new) && is_everyones(new))
    {
        return vec![
            suspicion("concludes", Term::TRUE, format!("concludes a {} of others", scene.name(&scene.own)))
                .lessened_to(Severity::Low),
        ];
    }
    let mut suspicions = Vec::new();
    if let Some(name) = used().find(|piece| piece.is_archived).map(|piece| scene.name(piece)) {
        // Anyone may well be meant to clear away what has expired.
        let harm = if scene.weighs(&scene.transaction.time, false) { profits } else { Term::TRUE };
        suspicions.push(suspicion("spends", harm, format!("spends a {name} of others")));
        suspicions.push(suspicion("tidies", Term::TRUE, format!("archives a {name} of others")).lessened_to(Severity::Low));
    }
    for new in &scene.outputs {
        let (name, what) = (scene.name(new), format!("creates a {} in another's name", scene.name(new)));
        suspicions.push(suspicion(&format!("issues {name}"), scene.is_others_value(new), what.clone()));
        let is_unsigned = terms.all(scene.submitters().iter().map(|party| scene.outside(party, &new.contract.signatories)));
        let granted = suspicion(&format!("is granted {name}"), is_unsigned, what.clone());
        suspicions.extend((!crate::meaning::is_paperwork(name)).then_some(granted));
        suspicions.push(suspicion(&format!("creates {name}"), scene.binds_another(new), what).lessened_to(Severity::Low));
    }
    suspicions
}
