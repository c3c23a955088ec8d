//! The question that a clause puts to the solver, given lemmas for its relations.

use crate::horn::{Clause, Head, Horn, RelationId};
use crate::system::{ComponentId, Epoch, read_by};
use indenture_solver::{Answer, Effort, Solver};
use indenture_term::{Memo, Number, Op, Term};
use rustc_hash::FxHashSet;
use std::collections::{BTreeMap, BTreeSet};

/// Instances of one lemma in one question.
const MOST_INSTANCES: usize = 24;
/// Leaving out no more guards than this isn't worth a question of its own.
const FEW_GUARDS: usize = 5;
const LEAN_EFFORT: Effort = Effort::Steps(200_000);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Lemma {
    pub relation: RelationId,
    pub holds: Term,
}

/// The conditions can't all hold if the clause does.
pub(crate) struct Obligation {
    pub conditions: Vec<Term>,
    /// The lemmas that are among them.
    pub rests_on: Vec<Lemma>,
}

/// Variables and functions, without the arguments.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Symbol {
    Variable(Term),
    Function(u32),
}

impl Clause<'_> {
    /// What the clause must show: its goal, or a lemma of its head's relation.
    pub fn conclusion(&self, lemma: Term) -> Term {
        match &self.head {
            Head::Atom(atom) => atom.frame.term(lemma),
            Head::Goal { holds, .. } => *holds,
        }
    }
}

impl Horn<'_> {
    /// With `sums`, it also says what the totals of the tables in it are at least.
    pub fn obligation(&self, clause: &Clause, conclusion: Term, lemmas: &[Lemma], sums: bool) -> Obligation {
        let mut conditions = [&clause.guards[..], &[self.ground.terms.not(conclusion)]].concat();
        let bound = clause.body.iter().flat_map(|atom| {
            lemmas.iter().filter(|lemma| lemma.relation == atom.relation).map(|&lemma| (lemma, atom.frame.term(lemma.holds)))
        });
        let rests_on = self.assume(&mut conditions, bound.collect(), sums);
        Obligation { conditions, rests_on }
    }

    /// `Ok` holds the lemmas that it rests on. Paths that differ only in guards about other things share one smaller question.
    pub fn discharge(
        &self,
        solver: &Solver,
        effort: Effort,
        clause: &Clause,
        conclusion: Term,
        lemmas: &[Lemma],
        sums: bool,
    ) -> Result<Vec<Lemma>, Box<(Answer, Vec<Term>)>> {
        let terms = self.ground.terms;
        let restating = |part: Term| {
            let is_it = |lemma: &&Lemma| {
                clause
                    .body
                    .iter()
                    .any(|atom| atom.relation == lemma.relation && [part, conclusion].contains(&atom.frame.term(lemma.holds)))
            };
            lemmas.iter().find(is_it).copied()
        };
        if let Some(needed) = terms.conjuncts([conclusion]).into_iter().map(restating).collect() {
            return Ok(needed);
        }
        let own = self.symbols(&[conclusion], false);
        let guards: Vec<Term> =
            clause.guards.iter().copied().filter(|&guard| self.symbols(&[guard], false).is_subset(&own)).collect();
        if guards.len() + FEW_GUARDS < clause.guards.len() && !own.is_empty() {
            let lean = self.obligation(&Clause { guards, ..clause.clone() }, conclusion, lemmas, sums);
            if let Answer::Unsat = solver.solve(&lean.conditions, effort.min(LEAN_EFFORT)) {
                return Ok(lean.rests_on);
            }
        }
        let whole = self.obligation(clause, conclusion, lemmas, sums);
        match solver.solve(&whole.conditions, effort) {
            Answer::Unsat => Ok(whole.rests_on),
            answer => Err(Box::new((answer, whole.conditions))),
        }
    }

    /// Adds the facts that have a bearing on the conditions, for the keys in them. Returns the labels of those.
    pub fn assume<L>(&self, conditions: &mut Vec<Term>, facts: Vec<(L, Term)>, sums: bool) -> Vec<L> {
        let terms = self.ground.terms;
        let mut symbols = self.symbols(conditions, sums);
        let mut waiting: Vec<_> = facts.into_iter().map(|(label, fact)| (label, fact, self.symbols(&[fact], sums))).collect();
        let (mut labels, mut taken) = (Vec::new(), Vec::new());
        while let Some(index) = waiting.iter().position(|(_, _, own)| own.is_empty() || !own.is_disjoint(&symbols)) {
            let (label, fact, own) = waiting.remove(index);
            symbols.extend(own);
            labels.push(label);
            taken.push(fact);
        }
        let (general, plain): (Vec<Term>, Vec<Term>) =
            taken.into_iter().partition(|&fact| terms.reachable([fact], |_| true).iter().any(|part| self.keys.contains(part)));
        conditions.extend(plain);
        let reads = self.reads(conditions);
        conditions.extend(general.into_iter().flat_map(|fact| self.instances(fact, &reads)));
        conditions.extend(self.sum_bounds(&self.reads(conditions), sums));
        labels
    }

    fn symbols(&self, roots: &[Term], sums: bool) -> FxHashSet<Symbol> {
        let (terms, system) = (self.ground.terms, self.ground.system);
        let symbol = |term: Term| match terms.op(term) {
            Op::Var if !self.keys.contains(&term) => Some(Symbol::Variable(term)),
            Op::Apply { function, .. } => Some(Symbol::Function(function)),
            _ => None,
        };
        let mut parts = terms.reachable(roots.iter().copied(), |_| true);
        let reads: Vec<_> = parts.iter().filter_map(|&part| read_by(terms, part)).filter(|_| sums).collect();
        for (component, epoch) in reads {
            let totals = system.totals.iter().filter(|total| total.of == component);
            parts.extend(totals.map(|total| system.read(terms, total.low, epoch, &vec![Term::ZERO; total.kept.len()])));
        }
        parts.into_iter().filter_map(symbol).collect()
    }

    /// The keys at which each table is read.
    pub fn reads(&self, roots: &[Term]) -> BTreeMap<(ComponentId, Epoch), Vec<Vec<Term>>> {
        let (terms, mut reads) = (self.ground.terms, BTreeMap::<_, Vec<_>>::new());
        for term in terms.subterms(roots.iter().copied()) {
            if let Some(read) = read_by(terms, term) {
                reads.entry(read).or_default().push(terms.node(term).args.to_vec());
            }
        }
        reads
    }

    /// Values for the lemma's keys that make one of its reads meet one of `reads`.
    pub fn matches(&self, fact: Term, reads: &BTreeMap<(ComponentId, Epoch), Vec<Vec<Term>>>) -> BTreeSet<Vec<(Term, Term)>> {
        let mut found = BTreeSet::new();
        for ((component, _), patterns) in self.reads(&[fact]) {
            let actual = || reads.range((component, 0)..=(component, Epoch::MAX)).flat_map(|(_, all)| all);
            for (pattern, keys) in patterns.iter().flat_map(|pattern| actual().map(move |keys| (pattern, keys))) {
                let pairs = pattern.iter().copied().zip(keys.iter().copied());
                found.insert(pairs.filter(|(formal, key)| self.keys.contains(formal) && formal != key).collect());
            }
        }
        found
    }

    fn instances(&self, fact: Term, reads: &BTreeMap<(ComponentId, Epoch), Vec<Vec<Term>>>) -> Vec<Term> {
        let mut matches = self.matches(fact, reads);
        if matches.is_empty() {
            matches.insert(Vec::new());
        }
        let instance = |values: Vec<(Term, Term)>| self.ground.terms.substitute(fact, &Memo::new(values.into_iter().collect()));
        matches.into_iter().take(MOST_INSTANCES).map(instance).collect()
    }

    /// A total is at least the sum of the entries at distinct keys.
    fn sum_bounds(&self, reads: &BTreeMap<(ComponentId, Epoch), Vec<Vec<Term>>>, always: bool) -> Vec<Term> {
        let (terms, system) = (self.ground.terms, self.ground.system);
        let same = |a: &[Term], b: &[Term]| terms.all(a.iter().zip(b).map(|(&a, &b)| terms.eq(a, b)));
        let mut bounds = Vec::new();
        for (&(component, epoch), entries) in reads {
            let is_read = |limb: ComponentId| always || reads.contains_key(&(limb, epoch));
            for total in system.totals.iter().filter(|total| total.of == component && is_read(total.low)) {
                let group = |keys: &Vec<Term>| total.kept.iter().map(|&position| keys[position]).collect::<Vec<Term>>();
                for kept in entries.iter().map(group).collect::<BTreeSet<_>>() {
                    let mut sum = Number::constant(0);
                    for (index, keys) in entries.iter().enumerate().take(MOST_INSTANCES) {
                        let is_new = terms.not(terms.any(entries[..index].iter().map(|earlier| same(earlier, keys))));
                        let counts = terms.both(is_new, same(&group(keys), &kept));
                        sum = &sum
                            + &Number::word(terms, terms.ite(counts, system.read(terms, component, epoch, keys), Term::ZERO));
                    }
                    let [high, low] = [total.high, total.low].map(|limb| system.read(terms, limb, epoch, &kept));
                    bounds.push(terms.at_most(&sum, &Number::limbs(terms, high, low)));
                }
            }
        }
        bounds
    }
}
