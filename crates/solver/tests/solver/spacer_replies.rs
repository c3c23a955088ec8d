//! Models that Spacer seldom gives, from a script that stands in for Z3.

#![cfg(unix)]

use crate::variables;
use indenture_solver::{Budget, Model, Solver, Workers};
use indenture_term::{Term, Terms, U256};
use std::path::PathBuf;

#[test]
fn models_are_read_exactly_or_in_part() {
    let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR"));
    let program = folder.join("scripted-spacer");
    // A link, since a script written here can't be run while another test's new child still holds it open.
    std::fs::remove_file(&program).ok();
    std::os::unix::fs::symlink(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/solver/scripted_spacer.sh"), &program).unwrap();
    let (terms, workers, budget) = (Terms::default(), Workers::new(program), Budget::default());
    let [x, y] = variables(&terms, 256);
    let read = |body: &str| {
        let reply = format!("sat\n(:rlimit 1)\n((define-fun r0 ((x Int) (y Int)) Bool {body}))\n");
        std::fs::write(folder.join("scripted-spacer.reply"), reply).unwrap();
        Solver::new(&terms, &workers, &budget).invariants(&[vec![x, y]], &[], 1_000).map(|invariants| invariants[0])
    };

    let (less, quantified) = (terms.lt(x, y), "(exists ((z Int)) (= x z))");
    assert_eq!(read(&format!("(let ((q {quantified})) (and q (and (> y x) q)))")), Some(less));
    assert_eq!(read(&format!("(not (and (< x y) {quantified}))")), Some(Term::TRUE));
    assert_eq!(read("(and (let ((x y) (y x)) (> x y)) (< x y) (= (div x 0) (mod x y)))"), Some(less));
    assert_eq!(read("(and (< x y)"), None);
    assert_eq!(read(&format!("{}true{}", "(not ".repeat(100_000), ")".repeat(100_000))), None);

    let modulus = "115792089237316195423570985008687907853269984665640564039457584007913129639936";
    for body in [
        "(= (mod (- x y) 7) 6)".to_owned(),
        "(= (div (- x y 1) (- 2)) (+ (div y 2) (- 2)))".to_owned(),
        format!("(= (div (+ x (* 2 y)) {modulus}) 2)"),
        format!("(= (mod (- x y) {modulus}) 8)"),
        "(=> (>= y x) (< (ite (<= x 7) (- x y) 5) (- 9)))".to_owned(),
    ] {
        let condition = read(&body).unwrap();
        let mut model = Model::default();
        model.set(x, U256::from(7));
        model.set(y, U256::MAX);
        assert!(terms.value(condition).is_none(), "{body}");
        assert!(model.holds(&terms, condition), "{body}");
    }
}
