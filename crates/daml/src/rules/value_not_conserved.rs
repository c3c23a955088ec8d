//! A choice that leaves more of an asset than it found.

use super::{Rule, Suspicion};
use crate::meaning::{is_kind, is_promise};
use crate::scan::{Piece, Scene};
use crate::symbolic::Sort;
use crate::value::{Numeric, Value};
use indenture_report::{RulePage, Severity};
use indenture_term::{Number, Term};

pub static RULE: Rule = Rule {
    page: RulePage {
        id: "value-not-conserved",
        severity: Severity::High,
        title: "A choice makes more of an asset",
        witness: "A choice that its issuer doesn't control leaves more of an asset than it found. A negative amount counts as none.",
        not_a_finding: "Issuing. An exchange for another asset. A gain of less than one unit, as from rounding, is low.",
        help: "check that the new amounts are positive and add up to the old, and archive what was spent",
        vulnerable: include_str!("examples/value-not-conserved.daml"),
        fixed: include_str!("examples/value-not-conserved.fixed.daml"),
    },
    suspect,
    times: 1,
};

fn suspect(scene: &Scene) -> Vec<Suspicion> {
    let mut found: Vec<&Piece> =
        [&scene.own].into_iter().chain(&scene.inputs).filter(|_| scene.root.exercise().is_some()).collect();
    found.dedup_by_key(|piece| piece.contract.template);
    let surpluses = found.into_iter().filter_map(|piece| surplus(scene, piece)).flatten();
    surpluses.chain(scene.outputs.iter().filter_map(|new| unpaid(scene, new))).collect()
}

/// Another asset comes out of the choice's own, which is put back whole.
fn unpaid(scene: &Scene, new: &Piece) -> Option<Suspicion> {
    let (own, terms, name) = (&scene.own, &scene.terms, scene.name(new));
    (own.is_archived && scene.inputs.iter().all(|piece| !piece.is_archived) && new.contract.template != own.contract.template)
        .then_some(())?;
    let successor = scene.outputs.iter().find(|piece| piece.contract.template == own.contract.template)?;
    let unchanged = own
        .leaves
        .iter()
        .zip(&successor.leaves)
        .filter(|(old, _)| scene.number(&old.value).is_some())
        .map(|(old, new)| scene.same(&old.value, &new.value));
    let is_whole = terms.all(unchanged) == Term::TRUE && own.leaves.len() == successor.leaves.len();
    let (gain, _) = (scene.holding(new)?, scene.holding(own).filter(|_| is_whole)?);
    Some(Suspicion::new(
        format!("unpaid {name}"),
        scene.is_others_value(new),
        (new.span, "nothing is taken for this"),
        format!("makes {name} and takes nothing from the {}", scene.name(own)),
        format!("{} gets a {name} of {}, and the {} stays as it was", scene.who(), scene.show(&gain.value), scene.name(own)),
    ))
}

/// A paper that holds the asset itself, and has no way to come back to the contract that it was taken from.
fn stands_for(scene: &Scene, paper: &Piece, asset: &Piece) -> bool {
    let template = asset.contract.template;
    let holds_it = paper.contract.payload.all_parts().any(|part| matches!(part, Value::Record(data, _) if *data == template));
    let has_key = scene.program[template].template.as_ref().is_some_and(|template| template.key.is_some());
    holds_it
        && !has_key
        && !paper.leaves.iter().any(|leaf| matches!(leaf.value, Value::Contract(_)))
        && is_promise(scene.name(paper))
}

/// Whether the two have the same issuer, and say alike what they are of.
fn is_same_asset(scene: &Scene, a: &Piece, b: &Piece) -> Term {
    let kinds = a.leaves.iter().filter(|leaf| !leaf.is_listed && is_kind(leaf.label()) && scene.number(&leaf.value).is_some());
    let same_kinds =
        kinds.filter_map(|kind| Some(scene.same(&kind.value, &b.leaves.iter().find(|leaf| leaf.path == kind.path)?.value)));
    scene.terms.all(scene.issuers(a).into_iter().map(|issuer| scene.among(issuer, &b.contract.signatories)).chain(same_kinds))
}

fn surplus(scene: &Scene, asset: &Piece) -> Option<[Suspicion; 2]> {
    let (terms, name, zero) = (&scene.terms, scene.name(asset), Number::default());
    let (sort, _) = scene.number(&scene.holding(asset)?.value)?;
    let is_alike = |piece: &&Piece| piece.contract.template == asset.contract.template;
    let spent: Vec<&Piece> = [&scene.own]
        .into_iter()
        .chain(&scene.inputs)
        .filter(|piece| piece.is_archived && scene.amount(piece).is_some())
        .collect();
    // It may have been exchanged for another asset, at any rate.
    spent.iter().copied().chain(&scene.outputs).all(|piece| is_alike(&piece) || scene.holding(piece).is_none()).then_some(())?;
    let is_no_exchange = terms.all(spent.iter().copied().filter(is_alike).map(|piece| is_same_asset(scene, asset, piece)));
    let amount = |piece: &Piece, counts: Term| {
        let (_, amount) = scene.number(&scene.amount(piece)?.value).filter(|(own, _)| *own == sort)?;
        Some(Number::choose(terms, terms.both(counts, terms.below(&zero, &amount)), &amount, &zero))
    };
    let total =
        |amounts: Vec<Option<Number>>| amounts.into_iter().try_fold(Number::default(), |sum, amount| Some(&sum + &amount?));
    // A proposal that is spent stands for its amount.
    let before = total(spent.iter().map(|piece| amount(piece, Term::TRUE)).collect())?;
    let new: Vec<&Piece> = scene.outputs.iter().filter(|piece| is_alike(piece) || stands_for(scene, piece, asset)).collect();
    let after = total(new.iter().map(|piece| amount(piece, is_same_asset(scene, asset, piece))).collect())?;
    let shown = |total: &Number| match (sort, total.value()) {
        (Sort::Numeric(scale), Some(units)) => {
            Numeric::from_big(&units, scale).map_or(units.to_string(), |number| number.to_string())
        }
        (_, units) => units.unwrap_or_default().to_string(),
    };
    let by = |key: &str, least: i128| {
        Suspicion::new(
            format!("{key} {name}"),
            terms.all([
                scene.is_others_value(asset),
                is_no_exchange,
                terms.at_most(&(&before + &Number::constant(least)), &after),
            ]),
            (new.last().and_then(|piece| piece.span), "this can be more than was spent"),
            format!("can leave more {name} than it found"),
            format!("{} turns {} into {}, without the issuer", scene.who(), shown(&before), shown(&after)),
        )
    };
    Some([by("gains", sort.one()), by("rounds", 1).lessened_to(Severity::Low)])
}
