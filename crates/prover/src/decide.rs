//! Runs the engines on all goals, cheapest first, until each is settled or the work is used up.

use crate::bounded::Unrolling;
use crate::certificate::Certificate;
use crate::check::{Argument, check};
use crate::horn::{Horn, KEYS, REACHED};
use crate::learn::{Language, Learner, Stuck};
use crate::literals::cost::{LINKED, REMOTE};
use crate::obligation::Lemma;
use crate::refine::{Refined, Refiner};
use crate::run::Reach;
use crate::store::Ground;
use crate::system::{GoalId, System};
use crate::trace::Trace;
use crate::unroll::DEEPEST_INDUCTION;
use crate::verdict::{Answer, Doubt, Engine, Goal, Ledger, Options};
use crate::walk::{Listener, Walker};
use indenture_solver::{Effort, GaveUp, Solver};
use indenture_term::{Term, Terms};

/// About a second of work.
const SECOND: u64 = 8_000_000;
const QUICK: Effort = Effort::Steps(2_000_000);
const PATIENT: Effort = Effort::Steps(20_000_000);
const STUBBORN: Effort = Effort::Steps(120_000_000);
const NEAR: Reach = Reach { turns: 3, callbacks: 1, nesting: 1, paths: 4096, exotic: false };
const FAR: Reach = Reach { turns: 12, callbacks: 2, nesting: 1, paths: 4096, exotic: true };
const DEEPEST_SEARCH: usize = 16;
/// They take about 750 MB.
const MOST_TERMS: usize = 3_000_000;

/// `confirm` replays a run that seems to fail a goal. Only what it returns makes an [`Answer::Refuted`].
pub fn decide<W>(
    terms: &Terms,
    system: &System,
    solver: &Solver,
    goals: &[Goal],
    options: &Options,
    confirm: &mut dyn FnMut(GoalId, &Trace) -> Option<W>,
) -> Vec<Answer<W>> {
    let ground = Ground { terms, system };
    let (keys, ledger) = (Horn::fresh_keys(ground), Ledger::new(goals, confirm));
    let mut campaign =
        Campaign { ground, solver, options, keys, ledger, walker: Walker::new(ground, solver), trusted: Vec::new() };
    campaign.run();
    campaign.ledger.answers()
}

struct Campaign<'a, 'l, W> {
    ground: Ground<'a>,
    solver: &'a Solver<'a>,
    options: &'a Options,
    keys: [Term; KEYS],
    ledger: Ledger<'l, W>,
    walker: Walker<'a>,
    /// Lemmas of the proofs so far.
    trusted: Vec<Lemma>,
}

impl<'a, W> Campaign<'a, '_, W> {
    fn run(&mut self) {
        let horn = Horn::new(self.ground, self.keys, false);
        tracing::debug!("{} clauses over {} relations", horn.clauses.len(), horn.relations.len());
        let has_moves = !self.ground.system.moves.is_empty();
        let language = |width: usize, sums: bool, effort: Effort| Language { width, sums, distance: LINKED, effort };
        let wide = |width: usize, sums: bool, effort: Effort| Language { width, sums, distance: REMOTE, effort };
        let mut near = Unrolling::new(self.ground, self.solver, NEAR);
        self.walk(if has_moves { SECOND / 200 } else { 1 });
        self.learn(&horn, Engine::Induction, language(0, false, QUICK), SECOND);
        self.walk(if has_moves { SECOND / 40 } else { SECOND / 400 });
        self.search(&mut near, NEAR, 1, QUICK, SECOND / 2);
        self.learn(&horn, Engine::Learn, Language { distance: 0, ..language(2, false, QUICK) }, SECOND / 2);
        self.walk(if has_moves { SECOND / 8 } else { SECOND / 100 });
        let has_totals = !self.ground.system.totals.is_empty();
        self.learn(&horn, Engine::Learn, language(2, has_totals, QUICK), SECOND);
        self.search(&mut near, NEAR, self.options.depth.min(3), QUICK, SECOND);
        self.learn(&horn, Engine::Learn, wide(2, has_totals, QUICK), SECOND);
        self.walk(SECOND / 2);
        self.search(&mut Unrolling::new(self.ground, self.solver, FAR), FAR, 1, PATIENT, SECOND);
        self.learn(&horn, Engine::Learn, wide(3, has_totals, PATIENT), 2 * SECOND);
        self.induct(&horn, SECOND);
        self.spacer(&horn, 2 * SECOND);
        self.refine(&horn, 3 * SECOND);
        if self.goes_on() && horn.has_call_outs() && self.uses(Engine::Learn) {
            let apart = Horn::new(self.ground, self.keys, true);
            self.trusted.retain(|lemma| lemma.relation == REACHED);
            self.learn(&apart, Engine::Learn, language(2, has_totals, PATIENT), 3 * SECOND);
            self.trusted.retain(|lemma| lemma.relation == REACHED);
        }
        self.search(&mut Unrolling::new(self.ground, self.solver, NEAR), NEAR, self.options.depth, PATIENT, 3 * SECOND);
        self.walk(2 * SECOND);
        self.search(&mut Unrolling::new(self.ground, self.solver, FAR), FAR, DEEPEST_SEARCH, PATIENT, 3 * SECOND);
        // Spacer needs no samples, so it can succeed where the walks never reached the states that matter.
        self.spacer(&horn, 8 * SECOND);
        if self.ledger.open().iter().any(|&goal| matches!(self.ledger.doubt(goal), Some(Doubt::Solver(GaveUp::TooHard)))) {
            self.learn(&horn, Engine::Learn, wide(2, has_totals, STUBBORN), 8 * SECOND);
            self.search(&mut Unrolling::new(self.ground, self.solver, NEAR), NEAR, 1, STUBBORN, 8 * SECOND);
        }
        if let Err(exhausted) = self.solver.budget.check() {
            self.ledger.open().into_iter().for_each(|goal| self.ledger.note_exhaustion(goal, exhausted));
        }
        self.settle_asides(&horn, wide(2, has_totals, QUICK));
    }

    fn goes_on(&self) -> bool {
        !self.ledger.is_done() && self.solver.budget.check().is_ok() && self.ground.terms.count() < MOST_TERMS
    }

    fn uses(&self, engine: Engine) -> bool {
        self.goes_on() && (self.options.engines.is_empty() || self.options.engines.contains(&engine))
    }

    fn limit(&self, work: u64) -> u64 {
        self.solver.budget.spent().saturating_add(work.saturating_mul(self.options.effort.into()))
    }

    /// Every engine that learns needs the states, so this runs whichever are chosen.
    fn walk(&mut self, work: u64) {
        if self.goes_on() && (work < SECOND / 4 || self.uses(Engine::Search)) {
            let _span = tracing::debug_span!("walk").entered();
            self.walker.walk(self.limit(work), &mut self.ledger);
        }
    }

    fn search(&mut self, unrolling: &mut Unrolling<'a>, reach: Reach, depth: usize, effort: Effort, work: u64) {
        let effort = if self.options.effort > 1 { PATIENT.max(effort) } else { effort };
        let (limit, system, _span) = (self.limit(work), self.ground.system, tracing::debug_span!("search").entered());
        let depth = if system.moves.is_empty() { 0 } else { depth };
        while self.uses(Engine::Search) && unrolling.depth().is_none_or(|done| done < depth) && self.solver.budget.spent() < limit
        {
            unrolling.extend(|_| true, effort, limit, &mut self.ledger);
            let is_whole = !unrolling.is_partial && system.gaps.iter().all(|gap| !unrolling.doubtful.contains(gap));
            let covered = unrolling
                .depth()
                .filter(|&done| is_whole && done >= self.options.depth.min(depth) && (depth >= self.options.depth || depth == 0));
            for goal in self.ledger.open().into_iter().filter(|goal| !unrolling.doubtful.contains(goal)) {
                covered.into_iter().for_each(|depth| self.ledger.note_bound(goal, depth, reach));
            }
        }
    }

    fn learn(&mut self, horn: &Horn<'a>, engine: Engine, language: Language, work: u64) {
        if self.uses(engine) {
            let goals = self.ledger.open();
            self.learn_for(&goals, horn, engine, language, work);
        }
    }

    fn learn_for(&mut self, goals: &[GoalId], horn: &Horn<'a>, engine: Engine, language: Language, work: u64) {
        let mut walker = std::mem::replace(&mut self.walker, Walker::new(self.ground, self.solver));
        let mut learner = Learner::new(horn, self.solver, language, (language.width > 0).then_some(&mut walker));
        learner.trusted.clone_from(&self.trusted);
        for &goal in goals.iter().take_while(|_| self.solver.budget.check().is_ok()) {
            let _span =
                tracing::debug_span!("learn", goal = self.ledger.name(goal), language.width, language.sums, language.distance)
                    .entered();
            match learner.prove(&horn.targets(goal), self.limit(work)) {
                Ok(argument) => self.submit(horn, goal, engine, argument),
                Err(stuck) => self.note(horn, goal, stuck),
            }
        }
        self.walker = walker;
    }

    fn note(&mut self, horn: &Horn, goal: GoalId, stuck: Stuck) {
        let doubt = match stuck {
            Stuck::At { goal: gap, .. } if gap != goal => Doubt::Gap(gap),
            Stuck::At { clause, state, .. } => Doubt::NotInductive { mover: horn.mover(&horn.clauses[clause]), state },
            Stuck::Solver(why) => Doubt::Solver(why),
            Stuck::OutOfWork => return tracing::debug!("out of work"),
        };
        tracing::debug!("{doubt:?}");
        self.ledger.note_doubt(goal, doubt);
    }

    fn submit(&mut self, horn: &Horn, goal: GoalId, engine: Engine, argument: Argument) {
        match check(horn, self.solver, STUBBORN, goal, argument) {
            Ok(proof) => {
                let Argument { lemmas, depth, .. } = proof.argument();
                tracing::debug!("{} is proved by {engine:?}", self.ledger.name(goal));
                self.trusted.extend(
                    lemmas
                        .iter()
                        .filter(|lemma| engine != Engine::Refine && !self.trusted.contains(lemma))
                        .copied()
                        .collect::<Vec<_>>(),
                );
                let (invariant, certificate) = (horn.show_lemmas(lemmas), Certificate::of(horn, &proof));
                self.ledger.settle(goal, Answer::Proved { engine, depth: *depth, invariant, certificate });
            }
            Err(why) => tracing::debug!("the checker refuses {engine:?}'s argument for {}: {why}", self.ledger.name(goal)),
        }
    }

    fn induct(&mut self, horn: &Horn<'a>, work: u64) {
        for goal in self.ledger.open() {
            let (inductive, others): (Vec<usize>, Vec<usize>) =
                horn.targets(goal).into_iter().partition(|&index| horn.is_inductive_target(&horn.clauses[index], goal));
            if inductive.is_empty() || !horn.is_small() || !self.uses(Engine::KInduction) {
                continue;
            }
            let (limit, language) = (self.limit(work), Language { width: 2, sums: true, distance: REMOTE, effort: QUICK });
            let Ok(mut argument) = Learner::new(horn, self.solver, language, Some(&mut self.walker)).prove(&others, limit) else {
                continue;
            };
            argument.lemmas.extend(&self.trusted);
            let holds = |&depth: &usize| {
                let questions = horn.induction(goal, depth, &argument.lemmas);
                questions
                    .iter()
                    .rev()
                    .all(|question| matches!(self.solver.solve(question, QUICK), indenture_solver::Answer::Unsat))
            };
            if let Some(depth) = (1..=DEEPEST_INDUCTION).take_while(|_| self.solver.budget.spent() < limit).find(holds) {
                self.submit(horn, goal, Engine::KInduction, Argument { depth, ..argument });
            }
        }
    }

    fn refine(&mut self, horn: &Horn<'a>, work: u64) {
        for goal in self.ledger.open() {
            if !self.uses(Engine::Refine) {
                return;
            }
            // An engine that was asked for by name has no other to leave work to.
            let limit = self.limit(if self.options.engines.is_empty() { work } else { 20 * work });
            let refiner = Refiner { horn, solver: self.solver, effort: PATIENT, limit };
            match refiner.prove(goal, self.ledger.name(goal), &mut self.walker) {
                Refined::Proved(argument) => self.submit(horn, goal, Engine::Refine, argument),
                Refined::Suspect(moves) => {
                    let mut unrolling = Unrolling::new(self.ground, self.solver, NEAR);
                    for allowed in [0].into_iter().chain(moves) {
                        let name = &self.ground.system.moves.get(allowed).map(|mover| &mover.name);
                        unrolling.extend(
                            |id| Some(&self.ground.system.moves[id].name) == *name,
                            PATIENT,
                            limit,
                            &mut self.ledger,
                        );
                    }
                }
                Refined::GaveUp => {}
            }
        }
    }

    fn spacer(&mut self, horn: &Horn<'a>, work: u64) {
        for goal in self.ledger.open() {
            if !self.uses(Engine::Spacer) {
                return;
            }
            let steps = work.saturating_mul(self.options.effort.into());
            let Some(lemmas) = horn.ask_spacer(self.solver, &horn.targets(goal), &self.trusted, steps) else { continue };
            let mut learner =
                Learner::new(horn, self.solver, Language { width: 0, sums: true, distance: REMOTE, effort: PATIENT }, None);
            learner.trusted = [lemmas, self.trusted.clone()].concat();
            if let Ok(argument) = learner.prove(&horn.targets(goal), self.limit(work)) {
                self.submit(horn, goal, Engine::Spacer, argument);
            }
        }
    }

    /// An aside matters only once its main goal is proved, and no run has failed it.
    fn settle_asides(&mut self, horn: &Horn<'a>, language: Language) {
        self.ledger.turn_to_asides();
        self.walk(SECOND / 40);
        if !self.ledger.is_done() {
            self.learn_for(&self.ledger.open(), horn, Engine::Learn, language, SECOND / 4);
        }
    }
}
