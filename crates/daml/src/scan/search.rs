//! The search through one command: its paths, what the rules suspect of each, and the replay of that.

use super::judge::judge;
use super::{Brief, Scene};
use crate::eval::Machine;
use crate::ledger::{Command, Ledger, Rejected, Transaction};
use crate::replay::{Claim, Saved, narrate, realise, script_source};
use crate::rules::{Rule, Suspicion, dead_choice, runtime_error};
use crate::symbolic::{Explorer, Fidelity, Inputs, MOST_ITEMS, Move, Path, Shortfall, World, unknown_time};
use crate::value::Value;
use indenture_report::{Evidence, Finding, Severity};
use indenture_solver::{Budget, Solver};
use indenture_term::{Term, Terms};
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

/// A witness whose replays keep going another way is given up.
const MOST_REPLAYS: usize = 4;
/// Of a list or a map, for a choice that refuses all short ones.
const MOST_ITEMS_TO_COMMIT: usize = 6;
const DIVERGED: &str = "a candidate that ran differently on the concrete ledger";

#[derive(Default)]
pub struct Searched {
    /// By their kinds.
    pub findings: BTreeMap<String, Finding>,
    pub shortfalls: BTreeSet<Shortfall>,
    pub commits: bool,
    pub paths: u64,
    pub queries: u64,
}

pub struct Search<'s, 'p> {
    pub machine: &'s mut Machine<'p>,
    pub brief: &'s Brief<'s>,
    pub filler: Option<&'s Command>,
    pub mover: Move,
    pub budget: Budget,
    pub searched: Searched,
}

/// What one exploration works with.
struct Stage<'s> {
    explorer: Explorer<'s>,
    command: Command,
    now: Value,
    /// How often each witness has failed its replay.
    failed: FxHashMap<(&'static str, String), usize>,
}

type Outcome = Result<Transaction, Box<Rejected>>;

impl Search<'_, '_> {
    pub fn run(mut self) -> Searched {
        self.machine.budget = self.budget.clone();
        self.searched.shortfalls = self.explore(Fidelity::Search, MOST_ITEMS, &mut Self::inspect).0;
        if !self.searched.commits && self.searched.shortfalls.iter().eq([&Shortfall::Bounds]) {
            self.searched.shortfalls = self.explore(Fidelity::Search, MOST_ITEMS_TO_COMMIT, &mut Self::inspect).0;
        }
        self.searched.shortfalls.remove(&Shortfall::Bounds);
        if !self.searched.commits && self.mover.choice.is_some() && self.searched.shortfalls.is_empty() {
            self.prove_dead();
        }
        self.machine.path = None;
        self.searched
    }

    /// `visit` says whether to go on. Also returns whether all inputs were covered.
    fn explore(
        &mut self,
        fidelity: Fidelity,
        most_items: usize,
        visit: &mut dyn FnMut(&mut Self, &mut Stage, &Outcome) -> bool,
    ) -> (BTreeSet<Shortfall>, bool) {
        let (program, terms, budget) = (self.machine.program, Rc::new(Terms::default()), self.budget.part(1));
        let (solver, mut inputs) = (Solver::new(&terms, self.brief.workers, &budget), Inputs::new(terms.clone(), fidelity));
        (inputs.most_items, inputs.fills_parties) = (most_items, !self.brief.settings.policy.template.is_empty());
        let now = unknown_time(&mut inputs);
        let Some(command) = self.mover.draft(program, &mut inputs) else {
            return ([Shortfall::Unsupported("a type that has no value to store".into())].into(), false);
        };
        let starts = self.brief.seeds.starts(program, &mut inputs, self.mover, &command, &now);
        self.machine.path = Some(Path::new(inputs, World::Open).into());
        let explorer = Explorer::new(&terms, &solver, starts, self.brief.most_runs, self.brief.settings.effort);
        let (mut stage, mut goes_on) = (Stage { explorer, command, now, failed: FxHashMap::default() }, true);
        while goes_on && stage.explorer.begin(self.machine) {
            self.machine.ledger = Ledger::default();
            self.machine.ledger.time = stage.now.clone();
            let outcome = self.mover.play(self.machine, &stage.command);
            let Some(path) = self.machine.path.as_deref() else { break };
            stage.explorer.end(path, outcome.as_ref().err().map(|rejected| &rejected.failure));
            goes_on = path.is_supposing || visit(self, &mut stage, &outcome);
        }
        self.budget.spend(budget.spent());
        (self.searched.paths, self.searched.queries) =
            (self.searched.paths + stage.explorer.runs, self.searched.queries + solver.queries());
        let is_exhaustive = goes_on && stage.explorer.is_exhaustive();
        let unreplayed =
            stage.failed.keys().any(|(rule, _)| self.searched.findings.values().all(|finding| finding.rule != *rule));
        stage.explorer.shortfalls.extend(unreplayed.then(|| Shortfall::Unsupported(DIVERGED.into())));
        (stage.explorer.shortfalls, is_exhaustive)
    }

    fn inspect(&mut self, stage: &mut Stage, outcome: &Outcome) -> bool {
        let (program, brief) = (self.machine.program, self.brief);
        tracing::trace!(
            "{}: {}",
            self.mover.name(program),
            outcome.as_ref().map_or_else(|rejected| self.machine.explain(&rejected.failure), |_| "commits".into())
        );
        let mut suspicions: Vec<(&'static Rule, Suspicion)> = Vec::new();
        match outcome {
            Err(rejected) if self.mover.choice.is_some() && brief.wants(&runtime_error::RULE) => {
                suspicions
                    .extend(runtime_error::suspect(self.machine, rejected).map(|suspicion| (&runtime_error::RULE, suspicion)));
            }
            Err(_) => {}
            Ok(transaction) => {
                self.searched.commits = true;
                let scene = self
                    .machine
                    .path
                    .as_deref_mut()
                    .and_then(|path| Scene::new(program, &brief.settings.policy, transaction, path, false));
                for (scene, &rule) in scene.iter().flat_map(|scene| crate::rules::RULES.iter().map(move |rule| (scene, rule))) {
                    suspicions.extend(
                        brief.wants(rule).then(|| (rule.suspect)(scene)).into_iter().flatten().map(|suspicion| (rule, suspicion)),
                    );
                }
            }
        }
        suspicions
            .into_iter()
            .filter(|(_, suspicion)| suspicion.holds != Term::FALSE)
            .for_each(|(rule, suspicion)| self.pursue(stage, rule, &suspicion));
        true
    }

    /// Each place that crashes is a finding, and each way to pass the wrong contract. Otherwise the gravest in a choice is enough.
    fn kind(rule: &Rule, key: &str) -> String {
        match rule.page.id {
            "runtime-error" => key.into(),
            "idor" => key.split(' ').next().unwrap_or(key).into(),
            other => other.into(),
        }
    }

    fn is_new(&self, rule: &Rule, suspicion: &Suspicion) -> bool {
        let severity = suspicion.lessened_to.unwrap_or(rule.page.severity);
        self.searched.findings.get(&Self::kind(rule, &suspicion.key)).is_none_or(|known| known.severity < severity)
    }

    fn pursue(&mut self, stage: &mut Stage, rule: &'static Rule, suspicion: &Suspicion) {
        let (name, is_minor) = (
            (rule.page.id, suspicion.key.clone()),
            suspicion.lessened_to.is_some_and(|severity| severity < self.brief.settings.threshold),
        );
        let is_open = stage.failed.get(&name).is_none_or(|&failures| failures < MOST_REPLAYS) && self.is_new(rule, suspicion);
        let Some(path) = self.machine.path.as_deref().filter(|path| is_open && (!is_minor || path.holds(suspicion.holds))) else {
            return;
        };
        match stage.explorer.solve(path, suspicion.holds) {
            Ok(Some(assignment)) => {
                let model = stage.explorer.tidied(path, suspicion.holds, &assignment);
                if self.confirm(stage, rule, &suspicion.key, &model).is_none() && !is_minor {
                    *stage.failed.entry(name).or_default() += 1;
                }
            }
            Ok(None) => {}
            Err(shortfall) => _ = stage.explorer.shortfalls.insert(shortfall),
        }
    }

    /// `None` if the replay doesn't get as far as the run did.
    fn confirm(&mut self, stage: &Stage, rule: &'static Rule, key: &str, model: &indenture_solver::Model) -> Option<()> {
        let (program, settings) = (self.machine.program, self.brief.settings);
        let scenario =
            realise(self.machine, model, &vec![(stage.command.clone(), stage.now.clone(), Vec::new()); rule.times], self.filler)?;
        let (played, witness) = judge(self.machine, rule, key, &settings.policy, &scenario);
        let Some(witness) = witness else {
            let failure = played.rejected.as_ref().map(|rejected| self.machine.explain(&rejected.failure));
            tracing::debug!("no {} ({key}) in {}: {failure:?}", rule.page.id, self.mover.name(program));
            // Only a second run can show that the first has used something up.
            return (rule.times > 1 && played.transactions.len() + 1 == scenario.steps.len()).then_some(());
        };
        let subject = self.mover.choice.map_or(program.short(self.mover.template), |(_, name)| &program[name]);
        let message = format!("`{subject}` {}", witness.message);
        let claim = Claim::Finding { rule: rule.page.id.into(), key: key.into(), policy: settings.policy.clone() };
        let saved = Saved::new(program, &settings.input, claim, &scenario, script_source(program, &scenario, &played, &message));
        let locate = |span| program.locate(span, Some(subject.into()));
        let (own, place) = (locate(self.mover.span(program)), locate(witness.span));
        // A place in a dependency has no source to show.
        let is_shown =
            witness.span.is_some_and(|span| program[program[span].module].package == program.package_of(self.mover.template));
        self.searched.findings.insert(
            Self::kind(rule, key),
            Finding {
                rule: rule.page.id.into(),
                severity: witness.lessened_to.unwrap_or(rule.page.severity),
                evidence: Evidence::Replayed,
                message,
                label: if is_shown || witness.span.is_none() {
                    witness.label.into()
                } else {
                    format!("{}, at {place}", witness.label)
                },
                location: if is_shown { place } else { own },
                related: Vec::new(),
                witness: witness.witness,
                trace: narrate(program, &scenario, &played),
                help: rule.page.help.into(),
                counterexample: saved.to_json(),
            },
        );
        Some(())
    }

    /// The search kept to small values and short lists, so it takes a proof to say that no run commits.
    fn prove_dead(&mut self) {
        let (known, mut has_valid_contract, mut branches) = (self.searched.findings.len(), false, false);
        let (_, is_dead) = self.explore(Fidelity::Proof, MOST_ITEMS, &mut |search, stage, outcome| {
            let Some(path) = search.machine.path.as_deref().filter(|_| outcome.is_err()) else { return false };
            branches |= path.decisions.iter().any(|decision| !decision.is_validity && !decision.is_form);
            has_valid_contract = true;
            if let (true, Ok(Some(assignment))) =
                (search.searched.findings.len() == known, stage.explorer.solve(path, Term::TRUE))
            {
                let model = stage.explorer.tidied(path, Term::TRUE, &assignment);
                search.confirm(stage, &dead_choice::RULE, dead_choice::KEY, &model);
            }
            true
        });
        let attempt = self.searched.findings.remove(dead_choice::RULE.page.id).filter(|_| is_dead);
        if attempt.is_none() && (has_valid_contract || !is_dead) {
            self.searched
                .shortfalls
                .insert(Shortfall::Unsupported("a way to commit, which was neither found nor ruled out,".into()));
        }
        let severity = |finding: &Finding| if branches { Severity::Medium } else { finding.severity };
        self.searched.findings.extend(
            attempt
                .filter(|_| self.brief.wants(&dead_choice::RULE))
                .map(|finding| (finding.rule.clone(), Finding { severity: severity(&finding), ..finding })),
        );
    }
}
