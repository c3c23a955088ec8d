//! Learns lemmas, and only those that a goal needs.
//!
//! A clause that fails has a model. If some lemma rules the model out and agrees with every state known to be possible,
//! it is taken on, and must be shown in turn. If there is none, then the state after the model is possible as far as
//! such lemmas can tell, and every lemma that it refutes is dropped. This is Houdini, with the candidates left implicit.

use crate::check::Argument;

use crate::horn::{Clause, Head, Horn, Kind, RelationId};
use crate::literals::{Literal, Occasion, Vocabulary, cost::REMOTE};
use crate::obligation::Lemma;
use crate::point::{Point, Valuation};
use crate::system::GoalId;
use crate::walk::{Assault, Exhibit, Sample, Walker};
use indenture_solver::{Answer, Effort, GaveUp, Model, Solver};
use indenture_term::{Term, U256};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;
use std::rc::Rc;

/// The cost of a second literal, and twice that of a third.
const WIDTH_COST: u32 = 3;
const MOST_COMBINED: usize = 96;
const MOST_TRIPLED: usize = 32;
const MOST_KEYS_TRIED: usize = 6;

/// A key that no sample has an entry for.
const UNUSED_KEY: U256 = U256::from_limbs([0x5eed_5eed_5eed, 0, 0, 0]);
/// Of a chain of lemmas, each taken on for the one before.
const LONGEST_CHAIN: usize = 16;
const DUTIES_AT_ONCE: usize = 256;
const MOST_PRUNED: usize = 24;

/// Which lemmas are considered.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Language {
    /// Literals in a lemma. With none, only the hints are lemmas.
    pub width: usize,
    pub sums: bool,
    /// How far from the conclusion a lemma's nearest literal may be. A remote one only rules a path out.
    pub distance: u32,
    pub effort: Effort,
}

pub(crate) enum Stuck {
    /// No lemma rules out this state, from which the clause fails.
    At {
        clause: usize,
        goal: GoalId,
        state: Vec<String>,
    },
    Solver(GaveUp),
    OutOfWork,
}

/// A clause, and the lemma that it must keep if it isn't a goal's.
type Duty = (usize, Option<Lemma>);

pub(crate) struct Learner<'h, 'a> {
    horn: &'h Horn<'a>,
    solver: &'h Solver<'a>,
    language: Language,
    vocabulary: Vocabulary,
    walker: Option<&'h mut Walker<'a>>,
    possible: Vec<Vec<Point<'a>>>,
    /// For a literal: how many of the possible points were looked at, and which of them refute it.
    refuted: FxHashMap<Lemma, (usize, Vec<u64>)>,
    banned: FxHashSet<Lemma>,
    /// With the lemmas that each rests on.
    met: FxHashMap<Duty, Vec<Lemma>>,
    /// The clauses that conclude each relation.
    sources: Vec<Vec<usize>>,
    /// Each with the lemma that it was taken on for.
    active: Vec<(Lemma, Option<Lemma>)>,
    /// Parts of earlier arguments, and other lemmas to try first.
    pub trusted: Vec<Lemma>,
}

impl<'h, 'a> Learner<'h, 'a> {
    /// With a walker, lemmas are tried on concrete runs.
    pub fn new(horn: &'h Horn<'a>, solver: &'h Solver<'a>, language: Language, walker: Option<&'h mut Walker<'a>>) -> Self {
        let mut sources = vec![Vec::new(); horn.relations.len()];
        for (index, clause) in horn.clauses.iter().enumerate() {
            if let Head::Atom(atom) = &clause.head {
                sources[atom.relation].push(index);
            }
        }
        let (samples, exhibits) = walker.as_ref().map(|walker| (walker.samples(), walker.exhibits())).unwrap_or_default();
        let (possible, vocabulary) = (horn.relations.iter().map(|_| Vec::new()).collect(), Vocabulary::new(horn, &samples));
        let (refuted, banned, met, active, trusted) = Default::default();
        let mut learner =
            Self { horn, solver, language, vocabulary, walker, possible, refuted, banned, met, sources, active, trusted };
        learner.admit(&exhibits);
        learner
    }

    /// Returns whether they refute some lemma.
    fn admit(&mut self, exhibits: &[Exhibit<'a>]) -> bool {
        let (horn, mut wrong) = (self.horn, Vec::new());
        for exhibit in exhibits {
            let shows = |&relation: &RelationId| horn.relations[relation].place.is_some_and(|place| place.covers(exhibit.place));
            for relation in (0..horn.relations.len()).filter(shows) {
                let points = points_of(horn, exhibit);
                wrong.extend(
                    self.lemmas()
                        .into_iter()
                        .filter(|lemma| lemma.relation == relation && points.iter().any(|point| point.refutes(lemma.holds))),
                );
                self.possible[relation].extend(points);
            }
        }
        self.drop_lemmas(|lemma| wrong.contains(&lemma));
        !wrong.is_empty()
    }

    /// Whether a real step breaks the lemma as the clause's model does.
    fn is_refuted(&mut self, clause: &Clause<'a>, lemma: Lemma) -> bool {
        let (horn, terms) = (self.horn, self.horn.ground.terms);
        let (Some(walker), Some(place)) = (self.walker.as_deref_mut(), horn.relations[lemma.relation].place) else {
            return false;
        };
        let fails = terms.not(clause.conclusion(lemma.holds));
        let suits = |sample: &Sample| {
            let frame = sample.frame(horn.ground);
            [fails].iter().chain(&clause.guards).all(|&guard| frame.term(guard) != Term::FALSE)
        };
        let assault =
            Assault { place, lemma: lemma.holds, keys: &horn.keys, context: clause.context, mover: clause.mover, suits: &suits };
        let exhibits = walker.assault(&assault);
        self.admit(&exhibits)
    }

    fn chain(&self, lemma: Option<Lemma>) -> usize {
        let parent = |lemma: &Lemma| self.active.iter().find(|(active, _)| active == lemma)?.1;
        std::iter::successors(lemma, parent).take(LONGEST_CHAIN).count()
    }

    /// Looks for lemmas under which the clauses hold, until the budget has spent `limit`.
    pub fn prove(&mut self, targets: &[usize], mut limit: u64) -> Result<Argument, Stuck> {
        self.active.clear();
        let mut pending = Vec::new();
        while let Some(duty) = pending.pop().or_else(|| {
            pending = self.open_duties(targets);
            pending.pop()
        }) {
            if self.solver.budget.spent() > limit || self.solver.budget.check().is_err() {
                return Err(Stuck::OutOfWork);
            }
            let before = self.solver.budget.spent();
            if self.attend(duty)? {
                // A large system takes long to confirm, and that is no sign of being lost.
                limit += (self.solver.budget.spent() - before) / 8 * 7;
            } else {
                pending.clear();
            }
        }
        self.prune(targets);
        let lemmas = self.lemmas();
        self.trusted.extend(lemmas.iter().filter(|lemma| !self.trusted.contains(lemma)).copied().collect::<Vec<_>>());
        Ok(Argument { lemmas, sums: self.language.sums, depth: 0 })
    }

    fn lemmas(&self) -> Vec<Lemma> {
        self.active.iter().map(|&(lemma, _)| lemma).collect()
    }

    fn duties(&self, targets: &[usize]) -> impl Iterator<Item = Duty> {
        let of_lemmas = self
            .active
            .iter()
            .rev()
            .flat_map(|&(lemma, _)| self.sources[lemma.relation].iter().map(move |&clause| (clause, Some(lemma))));
        of_lemmas.chain(targets.iter().map(|&clause| (clause, None)))
    }

    /// The next is last. That is one of the newest lemma's, so that a wrong one is dropped before much is built on it.
    fn open_duties(&self, targets: &[usize]) -> Vec<Duty> {
        let active: FxHashSet<Lemma> = self.lemmas().into_iter().collect();
        let is_open = |duty: &Duty| !self.met.get(duty).is_some_and(|needed| needed.iter().all(|lemma| active.contains(lemma)));
        self.duties(targets).filter(is_open).take(DUTIES_AT_ONCE).collect::<Vec<_>>().into_iter().rev().collect()
    }

    /// `Ok` holds the lemmas that the duty rests on.
    fn ask(&self, (index, lemma): Duty, lemmas: &[Lemma]) -> Result<Vec<Lemma>, Box<(Answer, Vec<Term>)>> {
        let clause = &self.horn.clauses[index];
        let conclusion = clause.conclusion(lemma.map_or(Term::TRUE, |lemma| lemma.holds));
        self.solver.budget.spend(200);
        self.horn.discharge(self.solver, self.language.effort, clause, conclusion, lemmas, self.language.sums)
    }

    /// Returns whether the duty is met.
    fn attend(&mut self, duty: Duty) -> Result<bool, Stuck> {
        let (horn, (index, lemma)) = (self.horn, duty);
        let (model, conditions) = match (self.ask(duty, &self.lemmas()).map_err(|unmet| *unmet), lemma) {
            (Ok(needed), _) => {
                self.met.insert(duty, needed);
                return Ok(true);
            }
            (Err((Answer::Sat(model) | Answer::NeedsPreimage(model), conditions)), _) => (model, conditions),
            (Err((Answer::Unknown(why), _)), None) => return Err(Stuck::Solver(why)),
            (Err(_), _) => {
                self.drop_lemmas(|active| Some(active) == lemma);
                return Ok(false);
            }
        };
        let (clause, terms) = (&horn.clauses[index], horn.ground.terms);
        if lemma.is_some_and(|lemma| self.is_refuted(clause, lemma)) {
            tracing::trace!("a run of {} breaks {}", horn.mover(clause), horn.show_lemmas(lemma.as_slice()).concat());
            return Ok(false);
        }
        if self.chain(lemma) >= LONGEST_CHAIN {
            self.drop_lemmas(|active| Some(active) == lemma);
            return Ok(false);
        }
        let valuation = Rc::new(Valuation::of(terms, &conditions, &model));
        if let Some(blocker) = self.blocker(clause, lemma, &conditions, &model, &valuation) {
            tracing::trace!("{} needs {}", horn.mover(clause), horn.show_lemmas(&[blocker]).concat());
            self.active.push((blocker, lemma));
            return Ok(false);
        }
        match &clause.head {
            &Head::Goal { goal, .. } => Err(Stuck::At { clause: index, goal, state: horn.show_state(&conditions, &model) }),
            Head::Atom(atom) => {
                tracing::trace!("{} breaks {}", horn.mover(clause), horn.show_lemmas(lemma.as_slice()).concat());
                let point = Point::new(terms, atom.frame.clone(), valuation, horn.keys, &[]);
                self.drop_lemmas(|active| {
                    Some(active) == lemma || active.relation == atom.relation && point.refutes(active.holds)
                });
                self.possible[atom.relation].push(point);
                Ok(false)
            }
        }
    }

    /// Those that were taken on for their sake go too, and may come back.
    fn drop_lemmas(&mut self, is_wrong: impl Fn(Lemma) -> bool) {
        let mut gone = FxHashSet::default();
        self.active.retain(|&(lemma, parent)| {
            let wrong = is_wrong(lemma);
            self.banned.extend(wrong.then_some(lemma));
            !((wrong || parent.is_some_and(|parent| gone.contains(&parent))) && gone.insert(lemma))
        });
    }

    /// The cheapest lemma that rules the model out.
    fn blocker(
        &mut self,
        clause: &Clause<'a>,
        lemma: Option<Lemma>,
        conditions: &[Term],
        model: &Model,
        valuation: &Rc<Valuation>,
    ) -> Option<Lemma> {
        let (horn, terms) = (self.horn, self.horn.ground.terms);
        let conclusion = clause.conclusion(lemma.map_or(Term::TRUE, |lemma| lemma.holds));
        let read = [&[conclusion][..], conditions]
            .map(|roots| horn.reads(roots))
            .into_iter()
            .flat_map(|reads| reads.into_values().flatten());
        let mut seen = BTreeSet::new();
        let values = read.map(|keys| keys.iter().map(|&key| model.value(terms, key)).collect::<Vec<U256>>());
        let mut keys: Vec<Vec<U256>> =
            values.filter(|keys| !keys.is_empty() && seen.insert(keys.clone())).take(MOST_KEYS_TRIED).collect();
        keys.extend(keys.is_empty().then(Vec::new));
        let known = self.active.iter().map(|(lemma, _)| lemma).chain(&self.trusted);
        let favourites: Vec<Term> =
            known.filter(|lemma| horn.relations[lemma.relation].kind == Kind::Between).map(|lemma| lemma.holds).collect();
        let mut best: Option<(u32, Lemma)> = None;
        for atom in &clause.body {
            let relation = atom.relation;
            if self.language.distance == REMOTE
                && self.possible[relation].is_empty()
                && self.is_new(Lemma { relation, holds: Term::FALSE })
            {
                return Some(Lemma { relation, holds: Term::FALSE });
            }
            for keys in &keys {
                let point = Point::new(terms, atom.frame.clone(), valuation.clone(), horn.keys, keys);
                let mut trusted = self.trusted.iter().filter(|lemma| lemma.relation == relation && self.is_new(**lemma));
                if let Some(&lemma) = trusted.find(|lemma| point.refutes(lemma.holds)) {
                    return Some(lemma);
                }
                let occasion = Occasion {
                    relation,
                    point: &point,
                    guards: &clause.guards,
                    conclusion,
                    favourites: &favourites,
                    may_borrow: self.chain(lemma) <= 2,
                };
                let mut literals = self.vocabulary.false_at(horn, &occasion, self.language.width == 0);
                self.solver.budget.spend(200 * literals.len() as u64);
                literals.sort_by_key(|literal| literal.cost);
                best = self.cheapest(relation, &literals, best.map_or(u32::MAX, |(cost, _)| cost)).or(best);
            }
        }
        best.map(|(_, lemma)| lemma)
    }

    fn is_new(&self, lemma: Lemma) -> bool {
        !self.banned.contains(&lemma) && self.active.iter().all(|&(active, _)| active != lemma)
    }

    /// A disjunction of the literals that costs less than `below`, and that no possible point refutes.
    fn cheapest(&mut self, relation: RelationId, literals: &[Literal], mut below: u32) -> Option<(u32, Lemma)> {
        let (terms, reach) = (self.horn.ground.terms, self.language.distance);
        let (mut best, mut refuted) = (None, Vec::new());
        for literal in literals.iter().take_while(|literal| literal.cost < below) {
            let lemma = Lemma { relation, holds: literal.holds };
            let points = self.refuters(lemma);
            if points.iter().any(|&bits| bits != 0) {
                refuted.push((literal, points));
            } else if literal.distance <= reach && self.is_new(lemma) {
                best = Some((literal.cost, lemma));
                break;
            }
        }
        below = best.map_or(below, |(cost, _)| cost);
        let mut offer = |parts: &[&(&Literal, Vec<u64>)]| {
            let cost = parts.iter().map(|(literal, _)| literal.cost).sum::<u32>() + WIDTH_COST * (parts.len() as u32 - 1).pow(2);
            let is_refuted =
                || (0..parts[0].1.len()).any(|word| parts.iter().fold(u64::MAX, |all, (_, points)| all & points[word]) != 0);
            if cost < below && parts.iter().any(|(literal, _)| literal.distance <= reach) && !is_refuted() {
                let mut disjuncts: Vec<Term> = parts.iter().map(|(literal, _)| literal.holds).collect();
                disjuncts.sort_by_key(|&holds| (terms.op(holds) != indenture_term::Op::Not, holds));
                let lemma = Lemma { relation, holds: terms.any(disjuncts) };
                if self.is_new(lemma) {
                    (below, best) = (cost, Some((cost, lemma)));
                }
            }
        };
        let controls: Vec<_> =
            refuted.iter().filter(|(literal, _)| literal.is_control && self.language.width >= 2).take(MOST_COMBINED).collect();
        for (index, &first) in controls.iter().enumerate() {
            refuted.iter().for_each(|second| offer(&[first, second]));
            for &second in controls[..index].iter().filter(|_| self.language.width >= 3 && index < MOST_TRIPLED) {
                refuted.iter().take(MOST_COMBINED).for_each(|third| offer(&[first, second, third]));
            }
        }
        best
    }

    fn refuters(&mut self, literal: Lemma) -> Vec<u64> {
        let points = &self.possible[literal.relation];
        let (seen, bits) = self.refuted.entry(literal).or_default();
        bits.resize(points.len().div_ceil(64), 0);
        for (index, point) in points.iter().enumerate().skip(*seen) {
            bits[index / 64] |= u64::from(point.refutes(literal.holds)) << (index % 64);
        }
        self.solver.budget.spend(10 * (points.len() - *seen) as u64);
        *seen = points.len();
        bits.clone()
    }

    /// Drops the lemmas that turned out not to be needed, since people read the rest.
    fn prune(&mut self, targets: &[usize]) {
        for lemma in self.lemmas().into_iter().filter(|_| (2..=MOST_PRUNED).contains(&self.active.len())).collect::<Vec<_>>() {
            let others: Vec<Lemma> = self.lemmas().into_iter().filter(|&other| other != lemma).collect();
            let needs_it =
                |duty: &Duty| duty.1 != Some(lemma) && self.met.get(duty).is_some_and(|needed| needed.contains(&lemma));
            let mut affected: Vec<Duty> = self.duties(targets).filter(needs_it).collect();
            // Those that it was taken on for are the likeliest to fail.
            let parent = self.active.iter().find(|(active, _)| *active == lemma).and_then(|&(_, parent)| parent);
            affected.sort_by_key(|duty| duty.1 != parent);
            let again = affected.into_iter().map(|duty| Some((duty, self.ask(duty, &others).ok()?)));
            if let Some(again) = again.collect::<Option<Vec<_>>>() {
                self.met.extend(again);
                self.active.retain(|&(active, _)| active != lemma);
            }
        }
    }
}

/// The exhibit, seen through a few of its keys.
fn points_of<'a>(horn: &Horn<'a>, exhibit: &Exhibit<'a>) -> Vec<Point<'a>> {
    let (terms, valuation) = (horn.ground.terms, Rc::new(Valuation::whole(exhibit.model.clone())));
    let point = |keys: &Vec<U256>| {
        let values = keys.iter().copied().chain(std::iter::repeat(UNUSED_KEY)).map(|key| terms.constant(key));
        Point::new(terms, exhibit.frame.with_values(horn.keys.into_iter().zip(values)), valuation.clone(), horn.keys, &[])
    };
    exhibit.keys.iter().chain([&Vec::new()]).map(point).collect()
}
