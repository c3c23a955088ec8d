//! Induction over commands. The formulas that hold at the start and keep one another are proved.

use super::confirm::advance;
use super::moment::{Entry, Step, part};
use super::prover::{Prover, Situation, in_order};
use crate::eval::Result as Outcome;
use crate::ledger::{Ledger, Transaction};
use crate::lf::{Action, DataId, Primitive, Type};
use crate::model::Effects;
use crate::symbolic::{Assignment, Explorer, Move, Place, Shortfall, World, unknown_time};
use crate::value::Value;
use indenture_solver::{Answer, Effort};
use indenture_term::{Number, Term};
use rustc_hash::FxHashMap;

/// For one command, at the least effort.
const MOST_RUNS: usize = 2000;
const SOLVER_STEPS: u64 = 5_000_000;

/// One path of one step.
struct Obligation {
    name: String,
    conditions: Vec<Term>,
    /// For each formula: what it says before the step, that it holds after it, and its premise.
    before: Vec<Term>,
    after: Vec<Term>,
    premises: Vec<Term>,
}

#[derive(Clone)]
pub enum Standing {
    Proved {
        is_vacuous: bool,
    },
    /// Why not.
    Open(String),
}

/// What a step of the induction is.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Command(Move),
    Unrelated,
    Waiting,
}

impl Prover<'_, '_> {
    /// Those that are of a template that the formulas mention, or can change the contracts of one.
    pub fn relevant_moves(&self) -> (Vec<Move>, bool) {
        let (program, mentioned) = (self.machine.program, self.memory.mentioned.borrow());
        let mut effects = Effects::new(program);
        let touches = |action: &Action| match *action {
            Action::Create(data) | Action::Exercise(data, _) | Action::ExerciseByKey(data, _) => {
                program.implementers(data).iter().any(|template| mentioned.contains(template))
            }
            _ => false,
        };
        let (relevant, others): (Vec<Move>, Vec<Move>) = self.moves().into_iter().partition(|mover| {
            mentioned.contains(&mover.template)
                || mover.definition(program).is_some_and(|choice| effects.transitive(&choice.body).iter().any(touches))
        });
        (relevant, !others.is_empty())
    }

    /// A standing for each formula.
    pub fn induct(&mut self) -> Result<Vec<Standing>, String> {
        self.set_world(World::Open);
        let mentioned = self.memory.mentioned.borrow().clone();
        mentioned.into_iter().for_each(|template| self.find_never_negative(template));
        let mut obligations = vec![self.start()?];
        let (moves, has_others) = self.relevant_moves();
        let kinds = moves.into_iter().map(Kind::Command).chain(has_others.then_some(Kind::Unrelated)).chain([Kind::Waiting]);
        let mut gap = None;
        for kind in kinds {
            gap = gap.or(self.oblige(kind, &mut obligations)?);
        }
        let mut standings = vec![gap.map_or(Standing::Proved { is_vacuous: false }, Standing::Open); self.formulas.len()];
        self.violations.keys().for_each(|&index| standings[index] = Standing::Open("it is violated".into()));
        while let Some((index, why)) = self.first_broken(&obligations, &standings) {
            standings[index] = Standing::Open(why);
        }
        for index in 0..standings.len() {
            let is_idle = |obligation: &Obligation| self.is_impossible(obligation, &standings, obligation.premises[index]);
            if matches!(standings[index], Standing::Proved { .. })
                && (self.is_impossible(&obligations[0], &standings, Term::TRUE) || obligations.iter().all(is_idle))
            {
                standings[index] = Standing::Proved { is_vacuous: true };
            }
        }
        Ok(standings)
    }

    fn is_impossible(&self, obligation: &Obligation, standings: &[Standing], condition: Term) -> bool {
        let lemmas = obligation
            .before
            .iter()
            .zip(standings)
            .filter(|(_, standing)| matches!(standing, Standing::Proved { .. }))
            .map(|(&holds, _)| holds);
        let all: Vec<Term> = obligation
            .conditions
            .iter()
            .copied()
            .chain(lemmas)
            .chain(self.memory.facts.borrow().iter().copied())
            .chain([condition])
            .collect();
        matches!(self.solver.solve(&all, Effort::Steps(SOLVER_STEPS * u64::from(self.effort))), Answer::Unsat)
    }

    fn first_broken(&self, obligations: &[Obligation], standings: &[Standing]) -> Option<(usize, String)> {
        (0..standings.len()).filter(|&index| matches!(standings[index], Standing::Proved { .. })).find_map(|index| {
            let broken = obligations
                .iter()
                .find(|obligation| !self.is_impossible(obligation, standings, self.terms.not(obligation.after[index])))?;
            Some((index, format!("induction fails at {}; a hint that rules out the states where it does may help", broken.name)))
        })
    }

    fn start(&mut self) -> Result<Obligation, String> {
        let time = self.machine.path.as_deref_mut().map(|path| unknown_time(&mut path.inputs)).unwrap_or_default();
        let verdicts = self.judge(Situation { entries: &[], step: None, time, monitors: &FxHashMap::default(), number: 0 })?;
        let (after, premises) =
            verdicts.judgements.iter().map(|judgement| (judgement.holds, judgement.premise.unwrap_or(Term::TRUE))).unzip();
        Ok(Obligation { name: "the empty ledger".into(), conditions: vec![verdicts.given], before: Vec::new(), after, premises })
    }

    /// Adds each path that commits. Says why, if those aren't all.
    fn oblige(&mut self, kind: Kind, obligations: &mut Vec<Obligation>) -> Result<Option<String>, String> {
        let (program, terms, monitors) = (self.machine.program, self.terms, FxHashMap::default());
        let mover = if let Kind::Command(mover) = kind { Some(mover) } else { None };
        let name =
            mover.map_or("a step that leaves the contracts as they are".into(), |mover| format!("`{}`", mover.name(program)));
        let blank = Situation { entries: &[], step: None, time: Value::Time(0), monitors: &monitors, number: 0 };
        let quantified: Vec<Vec<DataId>> =
            self.at(blank, false, |_, formulas, moment| Ok(formulas.iter().map(|formula| formula.quantified(moment)).collect()))?;
        let Some(path) = self.machine.path.as_deref_mut() else { return Ok(None) };
        let [earlier, now] = [(); 2].map(|()| unknown_time(&mut path.inputs));
        let command = mover.and_then(|mover| mover.draft(program, &mut path.inputs));
        let bystanders: Vec<(DataId, Value)> = most_of_each(&quantified)
            .into_iter()
            .filter_map(|template| {
                Some((
                    template,
                    path.inputs.make(
                        program,
                        &Type::of(Primitive::ContractId, [Type::named(template)]),
                        Place::of_caller("other"),
                    )?,
                ))
            })
            .collect();
        let is_later = in_order(path, &earlier, &now);
        let mut explorer = Explorer::new(terms, self.solver, vec![Assignment::default()], MOST_RUNS, self.effort);
        while explorer.begin(self.machine) {
            self.machine.ledger = Ledger::default();
            self.machine.ledger.time = now.clone();
            let played = mover.zip(command.as_ref()).map_or(Ok(Transaction::default()), |(mover, command)| {
                mover.play(self.machine, command).map_err(|rejected| rejected.failure.into())
            });
            let outcome = played.and_then(|transaction| self.add_bystanders(&bystanders).map(|()| transaction));
            let Some(path) = self.machine.path.as_deref() else { break };
            explorer.end(path, outcome.as_ref().err().map(|failure| &**failure));
            let Ok(transaction) = outcome else { continue };
            let mut conditions: Vec<Term> = path.decisions.iter().map(|decision| decision.holds).chain([is_later]).collect();
            let mut entries: Vec<Entry> = path
                .supposed
                .iter()
                .map(|(_, contract)| Entry { contract: contract.clone(), was_active: true, is_active: true })
                .collect();
            advance(&mut entries, &transaction);
            let situation =
                |time: &Value, step| Situation { entries: &entries, step, time: time.clone(), monitors: &monitors, number: 1 };
            let before: Vec<Term> = self.at(situation(&earlier, None), true, |_, formulas, state| {
                Ok(formulas.iter().map(|formula| formula.of_state(state)).collect())
            })?;
            let verdicts =
                self.judge(situation(&now, (kind != Kind::Waiting).then_some(Step { mover, transaction: &transaction })))?;
            conditions.push(verdicts.given);
            let (after, premises): (Vec<Term>, _) =
                verdicts.judgements.iter().map(|judgement| (judgement.holds, judgement.premise.unwrap_or(Term::TRUE))).unzip();
            // With no other contracts, a failure of the induction may well be a real run.
            for index in (0..after.len()).filter(|&index| self.is_unrefuted(index)).collect::<Vec<_>>() {
                let alone = terms.all(self.memory.nothing_else.borrow().iter().chain(self.memory.facts.borrow().iter()).copied());
                let goal = terms.all([alone, verdicts.given, before[index], terms.not(after[index])]);
                command.iter().for_each(|command| {
                    _ = self.refute(&mut explorer, index, goal, &[(command.clone(), now.clone(), Vec::new())])
                });
            }
            obligations.push(Obligation { name: name.clone(), conditions, before, after, premises });
        }
        self.paths += explorer.runs;
        let is_whole = explorer.is_exhaustive() && command.is_some() == mover.is_some();
        Ok((!is_whole).then(|| explorer.shortfalls.last().unwrap_or(&Shortfall::TooManyPaths).reason(&name).message))
    }

    /// A quantifier ranges over contracts that the command leaves alone too. One for each variable stands for them all.
    fn add_bystanders(&mut self, bystanders: &[(DataId, Value)]) -> Outcome<()> {
        for (template, id) in bystanders {
            if self.machine.path().is_some_and(|path| path.either_way()) {
                let id = self.machine.identify(id)?;
                self.machine.materialise(id, *template)?;
            }
        }
        Ok(())
    }

    fn find_never_negative(&mut self, template: DataId) {
        let (program, terms) = (self.machine.program, self.terms);
        let payload =
            self.machine.path().and_then(|path| path.inputs.make(program, &Type::named(template), Place::of_caller("this")));
        let (Some(payload), Some(definition)) = (payload, &program[template].template) else { return };
        let (mut fields, mut pending) = (Vec::new(), vec![Vec::new()]);
        while let Some(at) = pending.pop() {
            match part(&payload, &at) {
                Some(Value::Record(_, inner)) => pending.extend((0..inner.len()).map(|position| [&at[..], &[position]].concat())),
                Some(Value::Symbol(symbol)) => fields.push((at, terms.below(&symbol.number, &Number::default()))),
                _ => {}
            }
        }
        let mut explorer = Explorer::new(terms, self.solver, vec![Assignment::default()], MOST_RUNS, self.effort);
        while explorer.begin(self.machine) {
            let is_valid = self
                .machine
                .call(&definition.precondition, std::slice::from_ref(&payload))
                .and_then(|answer| self.machine.truth(&answer));
            let Some(path) = self.machine.path.as_deref() else { return };
            explorer.end(path, is_valid.as_ref().err().map(|failure| &**failure));
            fields.retain(|&(_, is_negative)| {
                !matches!(is_valid, Ok(true)) || matches!(explorer.solve(path, is_negative), Ok(None))
            });
        }
        self.memory.never_negative.extend(fields.into_iter().filter(|_| explorer.is_exhaustive()).map(|(at, _)| (template, at)));
    }
}

/// Each item as many times as the list that has it most.
fn most_of_each(lists: &[Vec<DataId>]) -> Vec<DataId> {
    let count = |list: &[DataId], item: DataId| list.iter().filter(|&&other| other == item).count();
    lists.iter().fold(Vec::new(), |mut most, list| {
        list.iter().for_each(|&item| most.extend((count(&most, item) < count(list, item)).then_some(item)));
        most
    })
}
