//! A choice that commits with another contract than the one it means.

use super::{Rule, Suspicion};
use crate::meaning::{identifies, is_holder, is_issuer, is_kind, is_operator, is_price};
use crate::scan::{Piece, Scene, is_party};
use crate::symbolic::Leaf;
use crate::value::Value;
use indenture_report::{RulePage, Severity};
use indenture_term::{Number, Term};

pub static RULE: Rule = Rule {
    page: RulePage {
        id: "idor",
        severity: Severity::High,
        title: "A contract id is trusted without a check of what is behind it",
        witness: "A choice commits, and binds a party who did not submit it, with a payload that differs from the contract behind the id \
                  beside it, or with a contract whose issuer, holder or terms are never tied to its own.",
        not_a_finding: "A contract that is checked against the choice's own. A choice that binds only those who submit it.",
        help: "fetch the contract, and compare its issuer, holder and terms with this contract's",
        vulnerable: include_str!("examples/idor.daml"),
        fixed: include_str!("examples/idor.fixed.daml"),
    },
    suspect,
    times: 1,
};

/// A part of the price may be meant to do, but not one in this many.
const DUST: u32 = 1000;
const USED_HERE: &str = "the caller chooses this contract";

fn suspect(scene: &Scene) -> Vec<Suspicion> {
    let has_victim = scene.has_victim();
    let mut suspicions = Vec::new();
    for piece in scene.inputs.iter().filter(|piece| piece.is_passed && has_victim != Term::FALSE) {
        suspicions.extend(untied_payloads(scene, piece));
        suspicions.extend(piece.parties.iter().filter_map(|leaf| forged(scene, piece, leaf)));
        suspicions.extend(piece.parties.iter().filter_map(|leaf| anothers(scene, piece, leaf)));
        suspicions.extend(piece.parties.iter().filter_map(|leaf| paid_with_own(scene, piece, leaf)));
        // The terms may also stand in an offer that is passed with it.
        let is_offer = |other: &&Piece| {
            other.is_passed
                && scene.holding(piece).is_some()
                && scene.holding(other).is_none()
                && scene.name(other) != scene.name(piece)
        };
        for terms in [&scene.own].into_iter().chain(scene.inputs.iter().filter(is_offer)) {
            suspicions.extend(piece.leaves.iter().filter_map(|leaf| other_kind(scene, terms, piece, leaf)));
            suspicions.extend(underpaid(scene, terms, piece));
        }
    }
    suspicions
        .into_iter()
        .map(|suspicion| Suspicion { holds: scene.terms.both(suspicion.holds, has_victim), ..suspicion })
        .collect()
}

/// The argument also holds a payload of the same template, which the choice goes by.
fn untied_payloads(scene: &Scene, piece: &Piece) -> Vec<Suspicion> {
    let (terms, name, template) = (&scene.terms, scene.name(piece), piece.contract.template);
    let arguments = scene.root.exercise().into_iter().flat_map(|exercise| exercise.argument.all_parts());
    let mut suspicions = Vec::new();
    for claimed in
        arguments.filter(|part| matches!(part, Value::Record(data, _) if *data == template)).map(|payload| scene.leaves(payload))
    {
        let at = |leaves: &[Leaf], leaf: &Leaf| {
            leaves.iter().find(|other| other.path == leaf.path && !other.is_listed).map(|other| other.value.clone())
        };
        let scalars = || claimed.iter().filter(|leaf| !leaf.is_listed && scene.number(&leaf.value).is_some());
        // A new version of the contract is meant to differ from the old.
        let is_copy =
            |new: &Piece| terms.all(scalars().filter_map(|leaf| Some(scene.same(&leaf.value, &at(&new.leaves, leaf)?))));
        let replaces = terms.any(scene.outputs.iter().filter(|new| new.contract.template == template).map(is_copy));
        for leaf in scalars().filter(|leaf| scene.weighs(&leaf.value, true) || scene.stores(&leaf.value, true)) {
            let Some(real) = at(&piece.leaves, leaf) else { continue };
            suspicions.push(Suspicion::new(
                format!("payload {name}.{}", leaf.path),
                terms.both(terms.not(scene.same(&leaf.value, &real)), terms.not(replaces)),
                (piece.span, USED_HERE),
                format!("trusts a {name} that is passed beside its id, and never compares the two"),
                format!(
                    "{} passes a payload with {} = {}, where the contract has {}",
                    scene.who(),
                    leaf.path,
                    scene.show(&leaf.value),
                    scene.show(&real)
                ),
            ));
        }
    }
    suspicions
}

/// A party that the choice has never heard of signs it, and all that vouches for it.
fn forged(scene: &Scene, piece: &Piece, signer: &Leaf) -> Option<Suspicion> {
    let (terms, name, label, puppet) = (&scene.terms, scene.name(piece), signer.label(), &signer.value);
    scene.signs(piece, signer).then_some(())?;
    let is_made_up = |piece: &Piece| {
        terms.all(piece.contract.signatories.iter().map(|party| scene.among(party, scene.submitters().iter().chain([puppet]))))
    };
    let is_unknown = scene.outside(puppet, scene.own.party_values().chain(scene.argument_parties()).chain(scene.submitters()));
    let others = scene.inputs.iter().map(|other| {
        terms.implies(scene.among(puppet, other.party_values()), if other.is_passed { is_made_up(other) } else { Term::FALSE })
    });
    // A request is meant to come from anyone, and what comes of it names whoever asked.
    let vouches = is_issuer(label)
        || is_operator(label)
        || !is_holder(label) && (scene.own.leaf(label).is_some() || scene.holding(piece).is_some() && piece.parties.len() > 1);
    let is_credential =
        if piece.is_archived { Term::FALSE } else { scene.outside(puppet, scene.outputs.iter().flat_map(Piece::party_values)) };
    Some(Suspicion::new(
        format!("forged {name}.{}", signer.path),
        terms.all([is_unknown, if vouches { Term::TRUE } else { is_credential }].into_iter().chain(others)),
        (piece.span, USED_HERE),
        format!("takes a {name} whose `{}` can be anyone", signer.path),
        format!("{} passes a {name} that {} has made up, and it is taken as the real thing", scene.who(), scene.show(puppet)),
    ))
}

/// It belongs to someone who has no part in the transaction, and the submitters profit from it.
fn anothers(scene: &Scene, piece: &Piece, holder: &Leaf) -> Option<Suspicion> {
    let (terms, name, label) = (&scene.terms, scene.name(piece), holder.label());
    (!holder.is_listed && !is_operator(label) && !is_issuer(label) && (is_holder(label) || scene.own.leaf(label).is_some()))
        .then_some(())?;
    let rest = [&scene.own]
        .into_iter()
        .chain(&scene.inputs)
        .chain(&scene.outputs)
        .filter(|other| other.contract.id != piece.contract.id);
    let is_bystander = scene
        .outside(&holder.value, rest.flat_map(Piece::party_values).chain(scene.argument_parties()).chain(scene.submitters()));
    let has_no_stake = scene.submitters().iter().map(|party| scene.outside(party, piece.party_values()));
    let profits = |new: &Piece| {
        let is_named = terms.any(scene.submitters().iter().map(|party| scene.among(party, new.party_values())));
        if new.contract.template == scene.own.contract.template && scene.holding(new).is_none() {
            Term::FALSE
        } else {
            terms.both(is_named, scene.binds_another(new))
        }
    };
    Some(Suspicion::new(
        format!("another's {name}.{}", holder.path),
        terms.all([is_bystander, terms.any(scene.outputs.iter().map(profits))].into_iter().chain(has_no_stake)),
        (piece.span, USED_HERE),
        format!("takes a {name} without a check of whose it is"),
        format!("{} gains by a {name} whose {label} is {}", scene.who(), scene.show(&holder.value)),
    ))
}

/// An asset goes to a signatory who had it already, and who takes that as the submitter's side of the deal.
fn paid_with_own(scene: &Scene, piece: &Piece, holder: &Leaf) -> Option<Suspicion> {
    let (terms, name, own) = (&scene.terms, scene.name(piece), &scene.own);
    (own.is_archived
        && piece.is_archived
        && is_holder(holder.label())
        && !holder.is_listed
        && !scene.stores(&holder.value, false))
    .then_some(())?;
    let new =
        scene.outputs.iter().find(|new| new.contract.template == piece.contract.template && scene.holding(new).is_some())?;
    let payee = &new.leaves.iter().find(|leaf| leaf.path == holder.path)?.value;
    let named: Vec<&Value> = own.party_values().chain(scene.argument_parties()).collect();
    let are_distinct = named.iter().enumerate().map(|(index, party)| scene.outside(party, named[..index].iter().copied()));
    let is_cheated = [
        scene.same(payee, &holder.value),
        scene.among(payee, &own.contract.signatories),
        scene.outside(payee, scene.submitters()),
    ];
    Some(Suspicion::new(
        format!("own {name}"),
        terms.all(is_cheated.into_iter().chain(are_distinct)),
        (piece.span, USED_HERE),
        format!("takes a {name} without a check of whose it is"),
        format!("{} pays {} with that party's own {name}", scene.who(), scene.show(payee)),
    ))
}

/// Both contracts say which thing is meant, or what kind, and the choice never looks.
fn other_kind(scene: &Scene, stated: &Piece, piece: &Piece, given: &Leaf) -> Option<Suspicion> {
    let name = scene.name(piece);
    // `flightNumber` says which `Flight` is meant, but a `trackingId` is each contract's own.
    let is_telling = |leaf: &Leaf| {
        is_kind(leaf.label()) || scene.name(stated) != name && leaf.path.split('.').any(|field| identifies(field, name))
    };
    let is_alike = |leaf: &&Leaf| !leaf.is_listed && leaf.label() == given.label() && (is_telling(leaf) || is_telling(given));
    let wanted = stated.leaves.iter().find(is_alike)?;
    (!given.is_listed && !is_party(&given.value) && !scene.weighs(&given.value, false)).then_some(())?;
    (scene.number(&given.value)?.0 == scene.number(&wanted.value)?.0).then_some(())?;
    Some(Suspicion::new(
        format!("kind {name}.{}", given.path),
        scene.terms.not(scene.same(&given.value, &wanted.value)),
        (piece.span, USED_HERE),
        format!("never compares the `{}` of the {name} with that of the {}", given.label(), scene.name(stated)),
        format!("{} passes {} where {} is meant", scene.who(), scene.show(&given.value), scene.show(&wanted.value)),
    ))
}

/// An asset changes hands, and the price that the choice's own contract states plays no part, or lets next to nothing pass.
fn underpaid(scene: &Scene, stated: &Piece, piece: &Piece) -> Option<Suspicion> {
    let (name, paid) = (scene.name(piece), scene.holding(piece).filter(|_| piece.is_archived)?);
    let (sort, amount) = scene.number(&paid.value)?;
    let is_stated =
        |leaf: &&Leaf| !leaf.is_listed && is_price(leaf.label()) && scene.number(&leaf.value).is_some_and(|(own, _)| own == sort);
    let prices: Vec<&Leaf> = stated.leaves.iter().filter(is_stated).collect();
    let (price, terms) = (prices.first()?, &scene.terms);
    let is_passed_over = prices.iter().all(|price| !scene.weighs(&price.value, false));
    let is_plain = is_passed_over || prices.len() == 1 && scene.weighs_only([&price.value, &paid.value]);
    (is_plain && prices.iter().all(|price| !scene.stores(&price.value, false))).then_some(())?;
    let inflated = &amount * &Number::constant(if is_passed_over { 1 } else { DUST });
    let payments =
        scene.outputs.iter().filter(|new| new.contract.template == piece.contract.template).flat_map(Piece::party_values);
    let is_payee =
        |party: &Value| terms.both(scene.among(party, &stated.contract.signatories), scene.outside(party, piece.party_values()));
    Some(Suspicion::new(
        format!("price {name}"),
        terms.both(terms.any(payments.map(is_payee)), terms.below(&inflated, &scene.number(&price.value)?.1)),
        (piece.span, USED_HERE),
        format!("can be paid with less {name} than its `{}`", price.label()),
        format!("{} pays {} where {} is due", scene.who(), scene.show(&paid.value), scene.show(&price.value)),
    ))
}
