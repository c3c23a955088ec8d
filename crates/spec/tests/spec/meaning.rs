//! Monitors' keys, premises, attempts, witnesses and predicates.

use crate::formula;
use crate::mock::Mock;
use indenture_spec::{judge, judge_hint, predicate, predicate_of_formula};
use indenture_term::{Term, Terms, U256};

fn keys(text: &str) -> Vec<String> {
    let terms = Terms::default();
    judge(&terms, &Mock::any_step(&terms), &formula(text)).unwrap().monitors.into_iter().map(|monitor| monitor.key).collect()
}

#[test]
fn monitors_are_shared_by_their_text() {
    assert!(keys("always(p) && forall a: address. always(always(q) && m[a] > 0)").is_empty());
    assert_eq!(keys("always(p ==> always(q))"), ["always(q)"]);
    assert_eq!(keys("true || once((x) == 0x10) || prev(once(uint(x)==16))"), ["once(x == 16)"]);
    assert_eq!(keys("(p since q) == since(p, q)"), ["since(p, q)"]);
    assert_eq!(keys("once(x > 0) || forall x: uint8. once(x > 0)"), ["once(x > 0)", "once(x > 0) for x: uint8"]);
    assert_eq!(
        keys("(forall a: int8. once(a < s)) || forall a: int8. once(a < s)"),
        ["once(a < s) for a: int8", "once(a#2 < s) for a#2: int8"]
    );
}

#[test]
fn forms_mean_what_their_longhand_does() {
    let terms = Terms::default();
    let mock = Mock::any_step(&terms);
    let judged = |text: &str| judge(&terms, &mock, &formula(text)).unwrap();
    for (text, holds, premise) in [
        ("always(p ==> q ==> x < y)", "p ==> q ==> x < y", Some("p && q")),
        ("always(p ==> x < y) && (q ==> y < 3)", "(p ==> x < y) && (q ==> y < 3)", Some("p || q")),
        ("p == true && q != false", "p && q", None),
        ("prev(m)[1] == prev(C.y)", "true", None),
        ("2**3**2 == 512 && -2**2 == 4 && 1 << 2 + 1 == 8 && 'a' != \"b\"", "true", None),
        ("forall n: int8. -128 <= n && n < 128 || n < 0", "forall n: int8. n >= -128 && n < 128 || n < 0", None),
        ("reachable(x > 3)", "x <= 3", None),
        ("C.f(uint) must succeed if x > 3", "q && prev(x > 3) ==> p", Some("q && prev(x > 3)")),
        ("C.f() reverts if once(p)", "q && prev(once(p)) ==> !p", Some("q && prev(once(p))")),
        ("C.f() reverts unless INIT", "q && !prev(INIT) ==> !p", Some("q && !prev(INIT)")),
    ] {
        assert_eq!(judged(text).holds, judged(holds).holds, "{text}");
        assert_eq!(judged(text).premise, premise.map(|premise| judged(premise).holds), "{text}");
    }
}

#[test]
fn a_signed_variable_is_twos_complement() {
    let terms = Terms::default();
    let mut mock = Mock::new(&terms, false, None, Default::default());
    mock.known.insert("n".into(), U256::from(128));
    assert_eq!(judge(&terms, &mock, &formula("forall n: int8. n == type(int8).min")).unwrap().holds, Term::TRUE);
}

#[test]
fn witnesses_are_the_largest_state_expressions() {
    let terms = Terms::default();
    let text = "FUNCTION == C.f() && p ==> m[C.x + 1] + prev(C.y - s) <= prev(SUM(m)) + SUM(q ? x : 0) + prev(m)[0] || once(p)";
    let witnesses = judge(&terms, &Mock::any_step(&terms), &formula(text)).unwrap().witnesses;
    let texts: Vec<String> = witnesses.into_iter().map(|(text, _)| text).collect();
    assert_eq!(texts, ["p", "m[C.x + 1]", "prev(C.y)", "prev(s)", "prev(SUM(m))", "SUM(q ? x : 0)", "prev(m)[0]"]);
}

#[test]
fn a_predicate_reads_one_state_and_its_monitors() {
    let terms = Terms::default();
    let mock = Mock::any_step(&terms);
    let of = |text: &str| predicate(&terms, &mock, &formula(text));
    assert_eq!(of("frame(always(x != prev(x)))"), Some(mock.asked.borrow()[0].1));
    assert_eq!(judge_hint(&terms, &mock, &formula("always(x != prev(x))")).unwrap().monitors[0].key, mock.asked.borrow()[0].0);
    assert_eq!(predicate_of_formula(&terms, &mock, &formula("always(x < y)")), of("x < y"));
    assert_eq!(of("x / 0 == 0 ==> once(x / 0 == 0)"), Some(Term::TRUE));
    assert!(of("SUM(unknown_in_a_state ? 1 : 0) <= SUM(m)").is_some());
    for refused in ["x == prev(x)", "INIT", "z == 1", "x", "SUM(prev(m)) > 0", "x * y / 3 > 0", "C.f() reverts if p"] {
        assert_eq!(of(refused), None, "{refused}");
    }
}
