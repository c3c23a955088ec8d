//! Asks Z3's Spacer for lemmas. It is given the clauses over plain words alone, and what it says is only a proposal.

use crate::horn::{Atom, Head, Horn, Kind, RelationId};
use crate::obligation::Lemma;
use crate::store::Store;
use crate::system::read_by;
use indenture_solver::{Application, Rule, Solver};
use indenture_term::{Op, Term};
use std::collections::{BTreeMap, BTreeSet};

const MOST_RULES: usize = 600;

impl Horn<'_> {
    /// The `known` lemmas are assumed.
    pub(crate) fn ask_spacer(&self, solver: &Solver, targets: &[usize], known: &[Lemma], steps: u64) -> Option<Vec<Lemma>> {
        let terms = self.ground.terms;
        let mut needed: Vec<usize> = targets.to_vec();
        let (mut parameters, mut next) = (BTreeMap::new(), 0);
        while let Some(&index) = needed.get(next) {
            for relation in self.clauses[index].body.iter().map(|atom| atom.relation) {
                parameters.entry(relation).or_insert_with(|| {
                    needed.extend((0..self.clauses.len()).filter(|&source| self.clauses[source].concludes(relation)));
                    self.parameters(relation)
                });
            }
            next += 1;
        }
        let order: Vec<RelationId> = parameters.keys().copied().collect();
        let apply = |atom: &Atom| Application {
            relation: order.binary_search(&atom.relation).unwrap_or_default(),
            arguments: atom.frame.terms(&parameters[&atom.relation]),
        };
        let rule = |&index: &usize| {
            let clause = &self.clauses[index];
            let head = if let Head::Atom(atom) = &clause.head { Some(apply(atom)) } else { None };
            if head.as_ref().is_some_and(|head| clause.body.iter().any(|atom| apply(atom) == *head)) {
                return None;
            }
            let fails = if head.is_some() { Term::FALSE } else { clause.conclusion(Term::TRUE) };
            let mut conditions = self.obligation(clause, fails, known, false).conditions;
            // The bounds on totals speak of the entries that the new values read, too.
            let mut with_values = [&conditions[..], head.as_ref().map_or(&[], |head| &head.arguments)].concat();
            let before = with_values.len();
            self.assume::<()>(&mut with_values, Vec::new(), true);
            conditions.extend(&with_values[before..]);
            Some(Rule { body: clause.body.iter().map(apply).collect(), conditions, head })
        };
        let rules: Vec<Rule> = needed.iter().filter_map(rule).collect();
        (rules.len() <= MOST_RULES).then_some(())?;
        let invariants = solver.invariants(&parameters.into_values().collect::<Vec<_>>(), &rules, steps)?;
        let lemmas = order
            .into_iter()
            .zip(invariants)
            .flat_map(|(relation, all)| terms.conjuncts([all]).into_iter().map(move |holds| Lemma { relation, holds }));
        Some(lemmas.collect())
    }

    /// The plain words in a relation's scope that its clauses mention.
    fn parameters(&self, id: RelationId) -> Vec<Term> {
        let (ground, terms, relation) = (self.ground, self.ground.terms, &self.relations[id]);
        let scalars = |store: &Store| {
            (0..ground.system.components.len())
                .filter(|&id| ground.system.components[id].arity == 0)
                .map(|id| store.read(ground, id, &[]))
                .collect::<Vec<_>>()
        };
        let users = self
            .clauses
            .iter()
            .filter(|clause| relation.kind != Kind::Head || clause.body.iter().any(|atom| atom.relation == id));
        let mentioned = users.flat_map(|clause| clause.guards.iter().copied().chain([clause.conclusion(Term::TRUE)]));
        let held =
            [&relation.current].into_iter().chain(&relation.earlier).flat_map(scalars).chain(relation.variables.iter().copied());
        let is_word = |&term: &Term| {
            let is_own = relation.kind == Kind::Head
                || read_by(terms, term).is_none_or(|(_, epoch)| epoch == crate::START || relation.earlier.is_some());
            matches!(terms.op(term), Op::Var | Op::Apply { .. }) && is_own && self.is_in_scope(id, term)
        };
        terms
            .reachable(mentioned.chain(held), |_| true)
            .into_iter()
            .filter(is_word)
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect()
    }
}
