//! `test`: Foundry's and halmos's symbolic tests, each as a system with one goal.

use super::Brief;
use super::closing::{finish, finish_start, gap};
use super::evidence::Evidence;
use super::grounds::{assumptions, tell};
use super::model::calldata;
use super::model::deploy::{Plan, Start, TEST_SENDER, born};
use super::model::explore::Explorer;
use super::model::lift::Draft;
use super::model::moves::Action;
use super::model::slots::explain_constants;
use super::model::workshop::{Aim, Workshop};
use super::model::world::Arena;
use super::replay::{Case, Claim, Tag, realise};
use super::specs::Specs;
use super::targets::Targets;
use crate::input::{Bundle, Contract};
use crate::machine::{Bytes, Ending, Machine, Message};
use crate::summary::{Signature, signatures};
use crate::{Settings, Subject};
use indenture_prover::{Answer, Block, Closing, End, Goal, Move, Statement, System, decide};
use indenture_report::{Location, Outcome, Statistics, Status, SubjectResult, TestResult, Verdict};
use indenture_solver::{Budget, Solver, Workers};
use indenture_term::{Term, Terms};
use std::convert::Infallible;

const PREFIXES: [&str; 3] = ["check_", "prove", "invariant"];

/// The names of the contract's symbolic tests.
pub fn symbolic_tests(contract: &Contract) -> Vec<String> {
    let is_test = |name: &&String| {
        PREFIXES.iter().any(|prefix| {
            name.strip_prefix(prefix).is_some_and(|rest| !rest.starts_with(char::is_lowercase) || prefix.ends_with('_'))
        })
    };
    contract.abi.iter().flat_map(|abi| abi.functions.keys()).filter(is_test).cloned().collect()
}

/// In ds-test, such a test passes only if every path fails.
pub fn must_fail(name: &str) -> bool {
    name.starts_with("proveFail")
}

/// The test contract, deployed and set up.
pub struct Bench<'a> {
    workshop: &'a Workshop<'a>,
    pub plan: Plan<'a>,
    before: Arena<'a>,
    start: Start,
    arena: Option<Arena<'a>>,
    loops: u32,
}

impl<'a> Bench<'a> {
    pub fn new(workshop: &'a Workshop<'a>, contract: &'a Contract) -> Result<Self, String> {
        explain_constants(workshop.terms, workshop.bundle);
        let plan = Plan::new(workshop.bundle, contract, true);
        if !plan.parameters().is_empty() {
            return Err("a test contract's constructor takes no arguments".into());
        }
        let before = plan.arena(workshop);
        let mut explorer = Explorer::new(&before);
        let start = plan.starts(&mut explorer).remove(0);
        let (arena, loops) = (born(&before, &start, &explorer, true), explorer.loops);
        Ok(Self { workshop, plan, before, start, arena, loops })
    }

    /// What a path of the test function shows.
    fn verdict(&self, test: &Signature, ending: &Ending) -> Vec<Statement> {
        let (workshop, check) =
            (self.workshop, |aim: Aim, holds: Term| Statement::Check { goal: self.workshop.goal(aim), holds });
        match ending {
            Ending::Returned(_) if must_fail(&test.name) => vec![check(Aim::Test, Term::FALSE)],
            Ending::Returned(output) if test.name.starts_with("invariant") && output.len() == 32 => {
                vec![check(Aim::Completion, Term::FALSE), check(Aim::Test, workshop.terms.truth(output.word(workshop.terms, 0)))]
            }
            Ending::Returned(_) => vec![check(Aim::Completion, Term::FALSE)],
            _ => Vec::from_iter(ending.is_failed_assertion().then(|| check(Aim::AnyAssertion, Term::FALSE))),
        }
    }

    pub fn system(&self, test: &Signature) -> Result<System, String> {
        let goals = [Aim::Test, Aim::Completion].map(|aim| self.workshop.goal(aim)).to_vec();
        let draft =
            Draft { assertions: if must_fail(&test.name) { Vec::new() } else { goals[..1].to_vec() }, goals, ..Draft::default() };
        match self.arena.as_ref().filter(|_| test.name.starts_with("invariant")) {
            Some(arena) => self.invariant(arena, test, draft)?.lift(arena),
            None => Draft { starts: self.single(test), ..draft }.lift(self.arena.as_ref().unwrap_or(&self.before)),
        }
    }

    /// The test is one more transaction of the start.
    fn single(&self, test: &Signature) -> Vec<Move> {
        let (cx, selector) = (self.before.context(), Bytes::constant(&test.selector.to_be_bytes()));
        let start = |form: calldata::Arguments| {
            let ((known, data), caller, mut explorer) =
                (form.after(&cx, &selector, None), cx.address(TEST_SENDER), Explorer::new(&self.before));
            explorer.loops = self.loops;
            let tree = self.start.tree.clone().then(&mut |set_up| {
                let mut machine = Machine::clone(&set_up);
                machine.send(
                    &cx,
                    Message {
                        caller,
                        address: self.plan.address,
                        value: Term::ZERO,
                        data: known.clone(),
                        is_static: false,
                        stipend: false,
                    },
                    None,
                );
                machine.frame.data = data.clone();
                explorer
                    .explore(machine)
                    .after([Tag::call(&cx, caller, self.plan.address, Term::ZERO, &known, data.len)])
                    .after(form.usual_layout(&cx, data.len))
            });
            let Ok(body) = tree.close(&mut |_, ending| {
                Ok::<_, Infallible>(Block { statements: self.verdict(test, ending), end: End::Fork(Vec::new()) })
            });
            let inputs = [self.start.inputs.clone(), calldata::inputs(&cx, &data, &[])].concat();
            Move {
                name: test.name.clone(),
                inputs,
                opening: Vec::new(),
                called_back: Vec::new(),
                body,
                nests: false,
                purpose: form.purpose,
            }
        };
        calldata::forms(&cx, &test.types(), false).into_iter().map(start).collect()
    }

    /// The targets' functions are the moves, and the test is one more that changes nothing.
    fn invariant(&self, arena: &Arena, test: &Signature, draft: Draft) -> Result<Draft, String> {
        let (targets, probe) =
            (Targets::of(arena, &self.plan)?, Action::Call { target: self.plan.address, signature: test.clone() });
        let explored = arena.explore(&targets.actions(arena, &self.plan), &|sender| targets.allows(arena, sender));
        let probes = arena.probe(&probe, self.workshop.terms.constant(crate::cast::word(TEST_SENDER)));
        let mover = |step: &super::model::moves::Explored, is_probe: bool| {
            let Ok(body) = step.tree.close(&mut |machine, ending| {
                Ok::<_, Infallible>(match ending {
                    Ending::Returned(_) if !is_probe => finish(arena, machine, ending, Closing::default()),
                    _ => Block { statements: self.verdict(test, ending), end: End::Fork(Vec::new()) },
                })
            });
            Move {
                name: step.name.clone(),
                inputs: step.inputs.clone(),
                opening: Vec::new(),
                called_back: Vec::new(),
                body,
                nests: false,
                purpose: step.purpose,
            }
        };
        let Ok(body) = self.start.tree.close(&mut |machine, ending| {
            Ok::<_, Infallible>(match ending {
                Ending::Returned(_) if machine.frame.arranged.prank.is_some() => {
                    gap(arena, "a prank that `setUp()` leaves on for an invariant test")
                }
                Ending::Returned(_) => finish_start(&self.before, arena, machine, None, Closing::default()),
                _ => Block { statements: Vec::new(), end: End::Fork(Vec::new()) },
            })
        });
        let start = Move {
            name: "setUp()".into(),
            inputs: self.start.inputs.clone(),
            opening: Vec::new(),
            called_back: Vec::new(),
            body,
            nests: false,
            purpose: self.start.purpose,
        };
        let moves = explored.iter().map(|step| mover(step, false)).chain(probes.iter().map(|step| mover(step, true))).collect();
        Ok(Draft { starts: vec![start], moves, ..draft })
    }
}

fn location(bundle: &Bundle, contract: &Contract, name: &str) -> Location {
    let own = contract.source.and_then(|source| bundle.sources.get(source));
    let found = own
        .into_iter()
        .chain(&bundle.sources)
        .find_map(|file| Some((file, file.definitions.iter().find(|definition| definition.name == name)?)));
    let place = found.map(|(file, definition)| {
        Location::of_bytes(
            &file.path,
            &file.text,
            definition.start,
            definition.start + "function ".len() as u32 + name.len() as u32,
        )
    });
    Location { function: Some(name.into()), ..place.unwrap_or_default() }
}

/// The caller fills in `input` and `subject`.
pub fn run_tests(
    bundle: &Bundle,
    index: usize,
    names: &[String],
    brief: &Brief,
    settings: &Settings,
    workers: &Workers,
) -> SubjectResult {
    let (contract, whole) = (&bundle.contracts[index], Budget::new(settings.deadline, settings.budget));
    let tests: Vec<Signature> =
        signatures(contract.abi.as_ref(), &[]).into_iter().filter(|signature| names.contains(&signature.name)).collect();
    let mut result = SubjectResult { status: Status::Complete, ..SubjectResult::default() };
    // The quick tests go first, with a small share each, and leave their time to the slow ones.
    let mut outcomes: Vec<Option<TestResult>> = vec![None; tests.len()];
    for is_last in [false, true] {
        let pending: Vec<usize> = (0..tests.len()).filter(|&nth| outcomes[nth].is_none()).collect();
        for (turn, &nth) in pending.iter().enumerate() {
            let budget = whole.turn(if is_last { pending.len() - turn } else { tests.len() });
            match run_test(bundle, index, &tests[nth], brief, settings, workers, &budget, &mut result) {
                Ok(outcome) => {
                    outcomes[nth] =
                        Some(outcome).filter(|outcome| is_last || outcome.outcome != Outcome::Unknown || budget.check().is_ok())
                }
                Err(error) => return SubjectResult::failed("", "", error),
            }
            whole.spend(budget.spent());
        }
    }
    SubjectResult { tests: outcomes.into_iter().flatten().collect(), ..result }
}

#[expect(clippy::too_many_arguments, reason = "it is the body of a loop")]
fn run_test(
    bundle: &Bundle,
    index: usize,
    test: &Signature,
    brief: &Brief,
    settings: &Settings,
    workers: &Workers,
    budget: &Budget,
    result: &mut SubjectResult,
) -> Result<TestResult, String> {
    let (contract, terms, specs) = (&bundle.contracts[index], Terms::default(), Specs(Vec::new()));
    let workshop = Workshop::new(&terms, bundle, settings, budget, true);
    let (bench, name) = (Bench::new(&workshop, contract)?, format!("{}:{}", contract.name, test.name));
    let (system, claim) = (bench.system(test)?, Claim::Test(format!("{}{}", test.name, test.parameters)));
    let (solver, goal) = (Solver::new(&terms, workers, budget), workshop.goal(Aim::Test));
    let goals = [
        Goal { id: goal, name: name.clone(), aside_to: None },
        Goal { id: workshop.goal(Aim::Completion), name: format!("{name} ends"), aside_to: Some(goal) },
    ];
    let case = Case { bundle, plan: &bench.plan, specs: &specs, assertions: &workshop.assertions, is_fixture: false };
    let mut answers = decide(
        &terms,
        &system,
        &solver,
        &goals[..2 - usize::from(must_fail(&test.name))],
        &brief.options(settings),
        &mut |_, trace| case.confirm(&claim, realise(&workshop, &bench.plan, trace)),
    );
    let never_ends = answers.get(1).is_some_and(|answer| matches!(answer, Answer::Proved { .. })) || bench.arena.is_none();
    let evidence = brief.keeps_evidence.then(|| Evidence::new(&name, bundle, &Subject::Contract(index), brief, settings, &claim));
    let (verdict, mut grounds) = tell(&workshop, answers.remove(0), evidence);
    let outcome = match verdict {
        Verdict::Proved if never_ends => {
            let reason = if bench.arena.is_none() { "the set-up reverts" } else { "every path reverts, or breaks an assumption" };
            grounds = indenture_report::Grounds { reason: reason.into(), ..Default::default() };
            Outcome::Unknown
        }
        Verdict::Proved => Outcome::Passed,
        Verdict::Violated => Outcome::Failed,
        Verdict::Bounded | Verdict::Unknown => Outcome::Unknown,
    };
    let new: Vec<String> =
        assumptions(&workshop, &system).into_iter().filter(|assumption| !result.assumptions.contains(assumption)).collect();
    result.assumptions.extend(new);
    result.statistics = Statistics { solver_queries: result.statistics.solver_queries + solver.queries(), ..result.statistics };
    Ok(TestResult { name, outcome, location: location(bundle, contract, &test.name), grounds })
}
