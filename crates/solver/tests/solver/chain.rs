//! The chain's answers, and how many queries they cost.

use crate::random::Random;
use crate::{real_workers, seeds, variables};
use indenture_solver::{Answer, Budget, Effort, Exhausted, GaveUp, Model, Solver};
use indenture_term::{Op, Term, Terms, U256};

const EFFORT: Effort = Effort::Steps(500_000);

fn with_solver(test: impl FnOnce(&Terms, &Solver)) {
    let terms = Terms::default();
    test(&terms, &Solver::new(&terms, &real_workers(), &Budget::default()));
}

/// Unsatisfiable, for a reason that intervals don't see.
pub fn cycle(terms: &Terms) -> Vec<Term> {
    let [x, y, z] = variables(terms, 256);
    vec![terms.lt(x, y), terms.lt(y, z), terms.lt(z, x)]
}

fn model_of(terms: &Terms, solver: &Solver, conditions: &[Term]) -> Model {
    let answer = solver.solve(conditions, EFFORT);
    let Answer::Sat(model) = answer else { panic!("{answer:?}") };
    assert!(conditions.iter().all(|&condition| model.holds(terms, condition)));
    model
}

fn every_model(terms: &Terms, variables: &[Term]) -> Vec<Model> {
    variables.iter().fold(vec![Model::default()], |models, &variable| {
        let range = terms.range(variable);
        let values = (0..=(range.high - range.low).to::<u64>()).map(|step| range.low + U256::from(step));
        let with = |value: U256| {
            let mut models = models.clone();
            models.iter_mut().for_each(|model| model.set(variable, value));
            models
        };
        values.flat_map(with).collect()
    })
}

#[test]
fn answers_agree_with_brute_force() {
    let (workers, budget) = (real_workers(), Budget::default());
    let (mut sat, mut unsat, mut unknown, mut queries) = (0, 0, 0, 0);
    for seed in seeds(1000) {
        let terms = Terms::default();
        let solver = Solver::new(&terms, &workers, &budget);
        let mut random = Random::over(&terms, seed, |random| random.short_range(8));
        let open = std::iter::repeat_with(|| random.condition()).take(60).filter(|&condition| terms.value(condition).is_none());
        let conditions: Vec<Term> = open.take(3).collect();
        let satisfies = |model: &Model| conditions.iter().all(|&condition| model.holds(&terms, condition));
        match solver.solve(&conditions, Effort::Steps(50_000)) {
            Answer::Sat(model) => {
                let in_range = |&variable: &Term| terms.range(variable).contains(model.value(&terms, variable));
                assert!(satisfies(&model) && random.variables.iter().all(in_range), "seed {seed}");
                sat += 1;
            }
            Answer::Unsat => {
                assert!(!every_model(&terms, &random.variables).iter().any(satisfies), "seed {seed}");
                unsat += 1;
            }
            Answer::Unknown(GaveUp::TooHard) => unknown += 1,
            other => panic!("seed {seed}: {other:?}"),
        }
        queries += solver.queries();
    }
    println!("{sat} satisfiable, {unsat} not, {unknown} unknown; {queries} queries to Z3");
    assert!(queries > 0 && unknown * 5 < unsat.min(sat));
}

#[test]
fn a_token_transfers_path_needs_no_z3() {
    with_solver(|terms, solver| {
        let ([from, to], [amount, size]) = (variables(terms, 160), variables(terms, 256));
        let balance = |holder| terms.make(Op::Apply { function: 0, bits: 256 }, &[terms.hash(&[holder, Term::ONE], 64)]);
        let path = [
            terms.le(terms.number(68), size),
            terms.truth(from),
            terms.truth(to),
            terms.ne(from, to),
            terms.lt(terms.number(1000), amount),
            terms.le(amount, balance(from)),
            terms.le(balance(to), terms.add(balance(to), amount)),
        ];
        (1..=path.len()).for_each(|len| drop(model_of(terms, solver, &path[..len])));
        let too_short = [&path[..], &[terms.lt(size, terms.number(4))]].concat();
        assert!(matches!(solver.solve(&too_short, EFFORT), Answer::Unsat));
        assert_eq!(solver.queries(), 0);
    });
}

#[test]
fn z3_is_asked_once_about_a_part_whatever_its_order_and_company() {
    with_solver(|terms, solver| {
        let (mut conditions, [unrelated]) = (cycle(terms), variables(terms, 256));
        assert!(matches!(solver.solve(&conditions, EFFORT), Answer::Unsat));
        conditions.reverse();
        conditions.push(terms.lt(terms.number(5), unrelated));
        assert!(matches!(solver.solve(&conditions, EFFORT), Answer::Unsat));
        assert_eq!(solver.queries(), 1);
    });
}

#[test]
fn a_failed_guess_does_not_hold_back_a_greater_effort() {
    with_solver(|terms, solver| {
        let conditions = cycle(terms);
        assert!(matches!(solver.solve(&conditions, Effort::Guess), Answer::Unknown(GaveUp::TooHard)));
        assert_eq!(solver.queries(), 0);
        assert!(matches!(solver.solve(&conditions, EFFORT), Answer::Unsat));
    });
}

#[test]
fn reads_of_one_function_are_solved_together() {
    with_solver(|terms, solver| {
        let [x, y] = variables(terms, 256);
        let reads = |key, value| terms.eq(terms.make(Op::Apply { function: 0, bits: 256 }, &[key]), terms.number(value));
        let model = model_of(terms, solver, &[reads(x, 5), reads(y, 6)]);
        assert_ne!(model.value(terms, x), model.value(terms, y));
        let pinned = [reads(x, 5), reads(y, 6), terms.le(x, y), terms.le(y, x)];
        assert!(matches!(solver.solve(&pinned, EFFORT), Answer::Unsat));
    });
}

#[test]
fn a_commitment_is_the_real_hash_of_what_is_revealed() {
    with_solver(|terms, solver| {
        let [commitment, secret] = variables(terms, 256);
        let model =
            model_of(terms, solver, &[terms.eq(commitment, terms.hash(&[secret], 32)), terms.lt(terms.number(9), secret)]);
        let real = Op::Hash { bytes: 32 }.evaluate(&[model.value(terms, secret)]);
        assert_eq!(Some(model.value(terms, commitment)), real);
    });
}

#[test]
fn a_digest_needs_its_preimage_until_it_is_computed() {
    with_solver(|terms, solver| {
        let digest = terms.constant(Op::Hash { bytes: 32 }.evaluate(&[U256::from(987_654_321)]).unwrap());
        let opens = |guess| terms.eq(terms.hash(&[guess], 32), digest);
        let [early, late] = variables(terms, 256);
        assert!(matches!(solver.solve(&[opens(early)], EFFORT), Answer::NeedsPreimage(_)));
        terms.hash(&[terms.number(987_654_321)], 32);
        assert_eq!(model_of(terms, solver, &[opens(late)]).value(terms, late), U256::from(987_654_321));
    });
}

#[test]
fn a_spent_budget_is_named_as_the_reason() {
    let (terms, workers) = (Terms::default(), real_workers());
    let budgets =
        [(Budget::new(None, Some(0)), Exhausted::Work), (Budget::new(Some(std::time::Instant::now()), None), Exhausted::Time)];
    for (budget, reason) in budgets {
        let solver = Solver::new(&terms, &workers, &budget);
        assert!(matches!(solver.solve(&cycle(&terms), EFFORT), Answer::Unknown(GaveUp::Exhausted(given)) if given == reason));
        assert_eq!(solver.queries(), 0);
    }
}
