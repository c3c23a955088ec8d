//! Each engine alone, and what is said when none settles a property.

use crate::workspace::*;

const MACHINES: &str = "pragma solidity ^0.8.0;
contract Swap { uint a = 1; uint b = 2; function swap() external { (a, b) = (b, a); } }
contract Pair { uint a; uint b; function step() external { require(a < 100); a += 1; b += 2; } }
contract Gate {
    uint phase;
    uint paid;
    function open() external { require(phase == 0); phase = 1; }
    function pay(uint amount) external { require(phase == 1); paid = amount; }
    function reset() external { require(phase == 1); paid = 0; phase = 0; }
    function jam() external { require(phase == 0 && paid > 0); phase = 7; }
}";
/// True, though not inductive: it takes the lemma that nothing is paid in phase 0.
const NEVER_JAMS: &str = "Gate.phase <= 1";

fn prove(condition: &str, options: &str) -> Run {
    let workspace = Workspace::with(&[("Machines.sol", MACHINES), ("p.spec", &format!("property p {{ always({condition}); }}"))]);
    workspace.run(&format!("prove Machines.sol --spec p.spec --budget 1000000000 {options}"))
}

#[test]
fn search_alone_refutes() {
    prove("Pair.b != 6", "--engine search").ends_with(1, &["violated[p]", "Pair.b = 6"]);
}

#[test]
fn induction_alone_proves_what_each_step_keeps() {
    prove("Pair.a <= 100", "--engine induction").ends_with(0, &["proved[p]: by induction"]);
}

#[test]
fn learning_alone_finds_a_linear_lemma() {
    prove("Pair.b <= 200", "--engine learn").ends_with(0, &["proved[p]: by induction, with learned lemmas"]);
}

#[test]
fn k_induction_alone_proves_what_needs_two_steps() {
    prove("Swap.a != 0", "--engine induction").ends_with(3, &["unknown[p]"]);
    prove("Swap.a != 0", "--engine k-induction").ends_with(0, &["proved[p]: by induction over 2 steps"]);
}

#[test]
fn spacer_alone_finds_a_lemma() {
    prove(NEVER_JAMS, "--engine spacer").ends_with(0, &["proved[p]: by induction, with lemmas from Spacer"]);
}

#[test]
fn refinement_alone_proves_and_tells_its_rounds() {
    let said = ["proved[p]: by predicate abstraction", "spurious counterexample", "Gate.jam()", "predicates learned"];
    prove(NEVER_JAMS, "--engine refine -v").ends_with(0, &said);
}

#[test]
fn an_open_property_shows_the_state_that_breaks_induction() {
    for (options, code, verdict) in [
        ("--engine induction", 3, "unknown[p]"),
        ("--engine induction --accept bounded", 3, "unknown[p]"),
        ("--engine induction,search", 3, "bounded[p]"),
        ("--engine induction,search --accept bounded", 0, "bounded[p]"),
    ] {
        prove(NEVER_JAMS, options).ends_with(code, &[verdict, "it can fail in Gate.jam()", "Gate.phase = 0", "Gate.paid = "]);
    }
}

#[test]
fn a_vacuous_proof_does_not_pass() {
    for options in ["", "--accept bounded"] {
        prove("Pair.a > 100 ==> Pair.b == 7", options).ends_with(3, &["vacuous[p]", "its premise never holds"]);
    }
}
