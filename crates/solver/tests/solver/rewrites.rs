//! Every rewrite rule keeps a term's value.

use crate::random::Random;
use crate::{differ, idioms, real_workers, seeds, unsimplified, variables, z3};
use indenture_solver::{Encoding, Model, Reply, Workers};
use indenture_term::{Node, Op, Range, Rewrite, Rewritten, Term, Terms};
use std::collections::BTreeMap;

const PROOFS_PER_RULE: usize = 5;
const IDIOM_WIDTHS: [usize; 3] = [256, 160, 8];
/// Either encoding may be the one that answers, so both get a short try before either gets a long one.
const STEPS: [u64; 2] = [50_000, 2_000_000];

#[derive(Debug, PartialEq)]
enum Proof {
    Proved,
    Refuted,
    Unknown,
}

fn prove(workers: &Workers, terms: &Terms, rewritten: &Rewritten) -> Proof {
    let claim = differ(terms, terms.unsimplified(rewritten.before.clone()), rewritten.after);
    for (&steps, encoding) in STEPS.iter().flat_map(|steps| [(steps, Encoding::Integers), (steps, Encoding::Vectors)]) {
        match z3(workers, steps).check(terms, &[claim], encoding) {
            Reply::Unsat => return Proof::Proved,
            Reply::Sat(model) if model.holds(terms, claim) => return Proof::Refuted,
            Reply::Sat(_) | Reply::Unknown => {}
            Reply::Failed(cause) => panic!("{cause}"),
        }
    }
    Proof::Unknown
}

fn show(terms: &Terms, Rewritten { rule, before, after }: &Rewritten) -> String {
    format!("{rule:?}: {} became {}", terms.show(terms.unsimplified(before.clone()), 6), terms.show(*after, 6))
}

fn keeps_value(terms: &Terms, Rewritten { before, after, .. }: &Rewritten, model: &Model) -> bool {
    let args: Vec<_> = before.args.iter().map(|&arg| model.value(terms, arg)).collect();
    before.op.evaluate(&args) == Some(model.value(terms, *after))
}

#[test]
fn z3_proves_every_rewrite_of_the_idioms() {
    let (workers, terms) = (real_workers(), Terms::audited());
    IDIOM_WIDTHS.into_iter().for_each(|bits| idioms::build(&terms, variables(&terms, bits)));
    let rewrites = terms.take_rewrites();
    let unproved = rewrites.iter().filter(|rewritten| prove(&workers, &terms, rewritten) != Proof::Proved);
    assert_eq!(unproved.map(|rewritten| show(&terms, rewritten)).collect::<Vec<_>>(), [""; 0]);
    println!("{} rewrites of idioms proved", rewrites.len());
}

#[test]
fn z3_proves_several_instances_of_every_rule() {
    let (workers, terms) = (real_workers(), Terms::audited());
    for bits in [8, 64, 128, 160, 248, 256] {
        let ([x, y, z], [whole]) = (variables(&terms, bits), variables(&terms, 256));
        idioms::build(&terms, [x, y, z]);
        idioms::build(&terms, [x, whole, z]);
    }
    seeds(1500).for_each(|seed| drop(Random::new(&terms, seed).terms(12)));
    let mut instances: BTreeMap<Rewrite, Vec<Rewritten>> = BTreeMap::new();
    terms.take_rewrites().into_iter().for_each(|rewritten| instances.entry(rewritten.rule).or_default().push(rewritten));
    for rule in Rewrite::ALL {
        let mut instances = instances.remove(rule).unwrap_or_else(|| panic!("{rule:?} never fires"));
        // The smallest are the most general, and those over whole words can wrap.
        instances.sort_by_cached_key(|rewritten| {
            let parts = terms.subterms(rewritten.before.args.iter().copied());
            (parts.len(), !parts.iter().any(|&part| terms.op(part) == Op::Var && terms.range(part) == Range::FULL))
        });
        let proved = instances.iter().filter(|rewritten| {
            let proof = prove(&workers, &terms, rewritten);
            assert_ne!(proof, Proof::Refuted, "{}", show(&terms, rewritten));
            proof == Proof::Proved
        });
        assert_eq!(proved.take(PROOFS_PER_RULE).count(), PROOFS_PER_RULE, "{rule:?}");
    }
    println!("{PROOFS_PER_RULE} instances proved of each of {} rules", Rewrite::ALL.len());
}

#[test]
fn every_rewrite_keeps_the_value_at_boundary_and_random_points() {
    let mut checked = 0;
    for seed in seeds(10_000) {
        let terms = Terms::audited();
        let mut random = Random::new(&terms, seed);
        let made = random.terms(30);
        idioms::build(&terms, [made[0], random.variables[1], made[29]]);
        let rewrites = terms.take_rewrites();
        for model in (0..12).map(|_| random.model()) {
            let wrong = rewrites.iter().find(|rewritten| !keeps_value(&terms, rewritten, &model));
            assert_eq!(wrong.map(|rewritten| show(&terms, rewritten)), None, "seed {seed}");
        }
        checked += rewrites.len();
    }
    println!("{checked} rewrites evaluated");
}

#[test]
fn a_rewrite_that_forgets_wrapping_is_refuted() {
    let (workers, terms) = (real_workers(), Terms::default());
    let forgetful = |[x, y]: [Term; 2]| {
        let before = Node { op: Op::Lt, args: [unsimplified(&terms, Op::Add, &[x, y]), x].into_iter().collect() };
        Rewritten { rule: Rewrite::LtCarry, before, after: Term::FALSE }
    };
    assert_eq!(prove(&workers, &terms, &forgetful(variables(&terms, 256))), Proof::Refuted);
    assert_eq!(prove(&workers, &terms, &forgetful(variables(&terms, 255))), Proof::Proved);
}
