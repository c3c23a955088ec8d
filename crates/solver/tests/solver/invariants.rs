//! Spacer's invariants, checked against the rules by the chain.

use crate::chain::cycle;
use crate::{real_workers, variables};
use indenture_solver::{Answer, Application, Budget, Effort, Rule, Solver};
use indenture_term::{Memo, Number, Op, Term, Terms};
use std::time::{Duration, Instant};

const WORK: u64 = 40_000_000;
const EFFORT: Effort = Effort::Steps(20_000_000);

struct System {
    parameters: Vec<Vec<Term>>,
    rules: Vec<Rule>,
}

fn at(relation: usize, arguments: &[Term]) -> Application {
    Application { relation, arguments: arguments.to_vec() }
}

fn rule(body: &[Application], conditions: &[Term], head: Option<Application>) -> Rule {
    Rule { body: body.to_vec(), conditions: conditions.to_vec(), head }
}

/// One relation, which starts at zero. Each step is a guard and the next state.
fn machine<const N: usize>(state: [Term; N], steps: &[(Term, [Term; N])], bad: Term) -> System {
    let mut rules = vec![rule(&[], &[], Some(at(0, &[Term::ZERO; N]))), rule(&[at(0, &state)], &[bad], None)];
    rules.extend(steps.iter().map(|(guard, next)| rule(&[at(0, &state)], &[*guard], Some(at(0, next)))));
    System { parameters: vec![state.to_vec()], rules }
}

fn assert_proved(build: impl FnOnce(&Terms) -> System) {
    let (terms, workers, budget) = (Terms::default(), real_workers(), Budget::default());
    let (solver, System { parameters, rules }) = (Solver::new(&terms, &workers, &budget), build(&terms));
    let invariants = solver.invariants(&parameters, &rules, WORK).unwrap();
    assert_eq!((invariants.len(), solver.queries()), (parameters.len(), 1));
    let holds = |used: &Application| {
        let actuals = parameters[used.relation].iter().copied().zip(used.arguments.iter().copied());
        terms.substitute(invariants[used.relation], &Memo::new(actuals.collect()))
    };
    for rule in &rules {
        let fails = rule.head.iter().map(|head| terms.not(holds(head)));
        let broken: Vec<Term> = rule.body.iter().map(holds).chain(rule.conditions.iter().copied()).chain(fails).collect();
        let answer = solver.solve(&broken, EFFORT);
        assert!(matches!(answer, Answer::Unsat), "{rule:?}: {answer:?}");
    }
}

fn propose(budget: &Budget, work: u64, build: impl FnOnce(&Terms) -> System) -> Option<Vec<Term>> {
    let terms = Terms::default();
    let system = build(&terms);
    Solver::new(&terms, &real_workers(), budget).invariants(&system.parameters, &system.rules, work)
}

fn fits(terms: &Terms, a: Term, b: Term) -> Term {
    terms.not(terms.add_wraps(a, b))
}

fn auction(terms: &Terms) -> System {
    let [phase, raised, paid, sum, amount] = variables(terms, 256);
    let [claimed, refunded] = variables(terms, 1);
    let (is, two) = (|value: u8| terms.eq(phase, Term::from_byte(value)), Term::from_byte(2));
    let (met, left) = (terms.le(terms.number(1_000_000), raised), terms.sub(raised, amount));
    let steps = [
        (
            terms.both(is(0), fits(terms, raised, amount)),
            [phase, terms.add(raised, amount), paid, terms.add(sum, amount), claimed, refunded],
        ),
        (is(0), [terms.ite(met, Term::ONE, two), raised, paid, sum, claimed, refunded]),
        (is(1), [phase, Term::ZERO, terms.add(paid, raised), sum, Term::ONE, refunded]),
        (terms.both(is(2), terms.le(amount, raised)), [phase, left, terms.add(paid, amount), sum, claimed, Term::ONE]),
    ];
    let bad = terms.either(terms.both(claimed, refunded), terms.lt(sum, paid));
    machine([phase, raised, paid, sum, claimed, refunded], &steps, bad)
}

/// Unsafe, but only after 2^256 steps.
fn distant_wrap(terms: &Terms) -> System {
    let [count, started] = variables(terms, 256);
    let steps = [(Term::TRUE, [terms.add(count, Term::ONE), Term::ONE])];
    machine([count, started], &steps, terms.both(started, terms.not(count)))
}

#[test]
fn counters_that_wrap_stay_equal() {
    assert_proved(|terms| {
        let [x, y, step] = variables(terms, 256);
        machine([x, y], &[(Term::TRUE, [terms.add(x, step), terms.add(y, step)])], terms.ne(x, y))
    });
}

#[test]
fn a_sum_that_wraps_stays_the_total() {
    assert_proved(|terms| {
        let [a, b, total, step] = variables(terms, 256);
        let steps = [
            (Term::TRUE, [terms.add(a, step), b, terms.add(total, step)]),
            (Term::TRUE, [terms.sub(a, step), terms.add(b, step), total]),
        ];
        machine([a, b, total], &steps, terms.ne(terms.add(a, b), total))
    });
}

#[test]
fn a_counter_that_wraps_stays_even() {
    assert_proved(|terms| {
        let [x] = variables(terms, 256);
        machine([x], &[(Term::TRUE, [terms.add(x, terms.number(2))])], terms.eq(terms.rem(x, terms.number(4)), Term::ONE))
    });
}

#[test]
fn a_state_machine_with_monitors_and_a_ghost_sum() {
    assert_proved(auction);
}

#[test]
fn a_weighted_sum_beyond_a_word() {
    assert_proved(|terms| {
        let [x, y, z] = variables(terms, 256);
        let plus = |word: Term, added: u8| terms.add(word, Term::from_byte(added));
        let room = |word: Term, added: u8| fits(terms, word, Term::from_byte(added));
        let times = |factor: u8, word: Term| &Number::constant(factor) * &Number::word(terms, word);
        let steps = [
            (terms.both(room(x, 1), room(y, 2)), [plus(x, 1), plus(y, 2), z]),
            (terms.both(room(x, 3), room(z, 2)), [plus(x, 3), y, plus(z, 2)]),
        ];
        machine([x, y, z], &steps, terms.not(terms.equal(&times(2, x), &(&times(1, y) + &times(3, z)))))
    });
}

#[test]
fn a_loop_between_relations_that_could_be_inlined_or_sliced() {
    assert_proved(|terms| {
        let [index, sum, unused] = variables(terms, 256);
        let [length] = variables(terms, 64);
        let (state, three) = ([index, sum, length, unused], terms.number(3));
        let next = [terms.add(index, Term::ONE), terms.add(sum, three), length, unused];
        let rules = vec![
            rule(&[], &[], Some(at(0, &[length]))),
            rule(&[at(0, &[length])], &[], Some(at(1, &[Term::ZERO, Term::ZERO, length, unused]))),
            rule(&[at(1, &state)], &[terms.lt(index, length)], Some(at(1, &next))),
            rule(&[at(1, &state)], &[terms.le(length, index)], Some(at(2, &[sum, length]))),
            rule(&[at(2, &[sum, length])], &[terms.ne(sum, terms.mul(length, three))], None),
        ];
        System { parameters: vec![vec![length], state.to_vec(), vec![sum, length]], rules }
    });
}

#[test]
fn relations_that_are_empty_unused_or_without_parameters() {
    assert_proved(|terms| {
        let [x] = variables(terms, 256);
        let rules = vec![
            rule(&[], &[], Some(at(0, &[]))),
            rule(&[at(0, &[])], &[], Some(at(1, &[Term::ONE]))),
            rule(&[at(1, &[x]), at(2, &[x])], &[], None),
            rule(&[at(1, &[x])], &[], Some(at(3, &[x]))),
            rule(&[at(1, &[x])], &[terms.not(x)], Some(at(5, &[]))),
            rule(&[at(5, &[])], &[], None),
        ];
        System { parameters: vec![vec![], vec![x], vec![x], vec![x], vec![x], vec![]], rules }
    });
}

#[test]
fn rules_with_nothing_to_refute() {
    assert_proved(|terms| {
        let [x] = variables(terms, 256);
        machine([x], &[(Term::TRUE, [terms.add(x, Term::ONE)])], Term::FALSE)
    });
}

#[test]
fn what_spacer_rejects_is_any_value_in_its_range() {
    assert_proved(|terms| {
        let [x, a, b] = variables(terms, 256);
        let product = &Number::word(terms, a) * &Number::word(terms, b);
        let values =
            [Op::Mul, Op::Div, Op::Rem, Op::And, Op::Or, Op::Xor, Op::Exp, Op::MulWraps].map(|op| terms.make(op, &[a, b]));
        let others = [
            terms.make(Op::MulMod, &[a, b, x]),
            terms.make(Op::Exp, &[a, terms.number(3)]),
            terms.make(Op::Exp, &[terms.number(3), a]),
            terms.below(&product, &Number::word(terms, x)),
            terms.hash(&[a, b], 64),
        ];
        let limit = terms.number(100);
        let steps: Vec<_> = values.into_iter().chain(others).map(|value| (terms.lt(value, limit), [value])).collect();
        machine([x], &steps, terms.le(limit, x))
    });
}

#[test]
fn applications_are_parameters_and_congruent() {
    assert_proved(|terms| {
        let [owner, caller] = variables(terms, 160);
        let balance = |who: Term| terms.make(Op::Apply { function: 0, bits: 256 }, &[terms.hash(&[who, Term::ONE], 64)]);
        let steps = [(terms.eq(caller, owner), [balance(caller)])];
        machine([balance(owner)], &steps, balance(owner))
    });
}

#[test]
fn an_unsafe_system_has_no_invariants() {
    let budget = Budget::default();
    let wraps_at_once = |terms: &Terms| {
        let [x, y, step] = variables(terms, 256);
        machine([x, y], &[(Term::TRUE, [terms.add(x, step), x])], terms.lt(x, y))
    };
    assert_eq!(propose(&budget, WORK, wraps_at_once), None);
    assert!((1..WORK / 10).contains(&budget.spent()));
}

#[test]
fn work_and_time_both_end_a_search() {
    for work in [0, 1, 1_000, 2_000_000] {
        let budget = Budget::default();
        assert_eq!(propose(&budget, work, distant_wrap), None);
        assert!(budget.spent() >= work);
    }
    let started = Instant::now();
    assert_eq!(propose(&Budget::new(None, Some(1_000_000)), u64::MAX, distant_wrap), None);
    assert_eq!(propose(&Budget::new(Some(Instant::now() + Duration::from_millis(200)), None), u64::MAX, distant_wrap), None);
    assert!(started.elapsed() < Duration::from_secs(20));
}

#[test]
fn the_answer_and_its_cost_repeat_between_other_queries() {
    let (terms, workers) = (Terms::default(), real_workers());
    let system = auction(&terms);
    let run = || {
        // Under a deadline workers aren't reset, so one left in the Horn logic would show.
        let timed = Budget::new(Some(Instant::now() + Duration::from_secs(600)), None);
        assert!(matches!(Solver::new(&terms, &workers, &timed).solve(&cycle(&terms), EFFORT), Answer::Unsat));
        let budget = Budget::new(None, Some(WORK));
        (Solver::new(&terms, &workers, &budget).invariants(&system.parameters, &system.rules, WORK).unwrap(), budget.spent())
    };
    assert_eq!(run(), run());
}

#[test]
fn malformed_rules_have_no_invariants() {
    for head in [at(1, &[]), at(0, &[Term::ONE])] {
        let system = System { parameters: vec![vec![]], rules: vec![rule(&[], &[], Some(head))] };
        assert_eq!(propose(&Budget::default(), WORK, |_| system), None);
    }
}
