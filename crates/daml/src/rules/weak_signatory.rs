//! A contract that names an issuer who never signed it, and is taken as theirs.

use super::{Rule, Suspicion};
use crate::meaning::{is_holder, is_issuer, is_operator};
use crate::scan::{Piece, Scene};
use crate::symbolic::Leaf;
use indenture_report::{RulePage, Severity};

pub static RULE: Rule = Rule {
    page: RulePage {
        id: "weak-signatory",
        severity: Severity::Medium,
        title: "A contract names an issuer who has not signed it",
        witness: "A party alone creates a contract that names another as its issuer, and a choice accepts it as that issuer's.",
        not_a_finding: "A template whose signatories the policy settles. A request that only says whom it is for.",
        help: "make the issuer a signatory",
        vulnerable: include_str!("examples/weak-signatory.daml"),
        fixed: include_str!("examples/weak-signatory.fixed.daml"),
    },
    suspect,
    times: 1,
};

fn suspect(scene: &Scene) -> Vec<Suspicion> {
    let is_open = |piece: &&Piece| {
        scene.policy.of(scene.program, piece.contract.template).is_none_or(|rights| rights.signatories.is_none())
    };
    let pieces = scene.inputs.iter().filter(is_open).filter(|piece| !crate::meaning::is_paperwork(scene.name(piece)));
    pieces.flat_map(|piece| piece.parties.iter().filter_map(move |leaf| unsigned(scene, piece, leaf))).collect()
}

fn unsigned(scene: &Scene, piece: &Piece, named: &Leaf) -> Option<Suspicion> {
    let (terms, name, label) = (&scene.terms, scene.name(piece), named.label());
    let is_signed_by_holders = piece.parties.iter().all(|leaf| !scene.signs(piece, leaf) || is_holder(leaf.label()));
    let stands_behind =
        is_issuer(label) || is_signed_by_holders && scene.holding(piece).is_some() && !is_holder(label) && !is_operator(label);
    (stands_behind && !named.is_listed && scene.weighs(&named.value, true)).then_some(())?;
    let is_self_made = terms.not(scene.binds_another(piece));
    let is_accepted = scene.among(&named.value, scene.own.party_values());
    Some(Suspicion::new(
        format!("{name}.{}", named.path),
        terms.all([is_self_made, scene.outside(&named.value, scene.submitters()), is_accepted, scene.has_victim()]),
        (scene.program[piece.contract.template].span, "its issuer is no signatory"),
        format!("accepts a {name} that its `{}` never signed", named.path),
        format!("{} alone creates a {name} in the name of {}, and it is accepted", scene.who(), scene.show(&named.value)),
    ))
}
