//! Chains of steps, made from the clauses, for k-induction.

use crate::frame::Frame;
use crate::horn::{Clause, Context, Head, Horn, Kind, REACHED};
use crate::obligation::Lemma;
use crate::store::Store;
use crate::system::{ComponentId, GoalId, MOST_EPOCHS, Role, START, read_by, reading};
use indenture_term::{Memo, Op, Range, Substitution, Term, Terms, U256};
use std::collections::BTreeSet;

pub(crate) const DEEPEST_INDUCTION: usize = 6;

/// With more, a chain is too large a question.
const MOST_CLAUSES: usize = 1000;

/// A clause's own variables and epochs, anew for one place in a chain.
struct Copy<'a> {
    horn: &'a Horn<'a>,
    before: Store,
    place: u32,
    memo: Memo,
}

impl Substitution for Copy<'_> {
    fn memo(&self) -> &Memo {
        &self.memo
    }

    fn variable(&self, terms: &Terms, variable: Term) -> Term {
        let stays = self.horn.ground.system.rigid.contains(&variable) || self.horn.keys.contains(&variable);
        if stays { variable } else { terms.variable(terms.range(variable), terms.preferred(variable)) }
    }

    fn function(&self, terms: &Terms, function: u32, args: &[Term]) -> Option<Term> {
        let (component, epoch) = reading(function)?;
        Some(match epoch {
            START => self.before.read(self.horn.ground, component, args),
            _ => self.horn.ground.system.read(terms, component, self.place * MOST_EPOCHS + epoch, args),
        })
    }
}

impl Copy<'_> {
    fn term(&self, term: Term) -> Term {
        self.horn.ground.terms.substitute(term, self)
    }

    fn store(&self, store: &Store) -> Store {
        let unknown = |epoch| {
            if epoch == START { self.before.clone() } else { Store::unknown(self.horn.ground, self.place * MOST_EPOCHS + epoch) }
        };
        store.map(&|term| self.term(term), &unknown)
    }
}

struct Chain<'a> {
    horn: &'a Horn<'a>,
    goal: GoalId,
    lemmas: Vec<Lemma>,
    cone: &'a BTreeSet<ComponentId>,
    state: Store,
    length: u32,
    conditions: Vec<Term>,
    facts: Vec<((), Term)>,
}

impl<'a> Horn<'a> {
    /// Questions that are all unsatisfiable only if the goal's clauses in steps hold: `depth` from the start, and one from anywhere.
    ///
    /// They are about the components that bear on the goal. A shortest run of those to a failure has no step that leaves
    /// them all as they were, since the settings that it leaves behind only constrain the next.
    pub fn induction(&'a self, goal: GoalId, depth: usize, lemmas: &[Lemma]) -> Vec<Vec<Term>> {
        let (cone, terms) = (self.cone(goal), self.ground.terms);
        let is_within = |lemma: &&Lemma| {
            self.relations[lemma.relation].kind != Kind::Head
                && self.reads(&[lemma.holds]).keys().all(|(component, _)| cone.contains(component))
        };
        let chain = |state: Store| {
            let lemmas = lemmas.iter().filter(is_within).copied().collect();
            Chain { horn: self, goal, lemmas, cone: &cone, state, length: 0, conditions: Vec::new(), facts: Vec::new() }
        };
        let (mut based, mut free) = (chain(Store::zero(self.ground)), chain(Store::unknown(self.ground, START)));
        based.extend(Context::Start);
        let mut questions = Vec::new();
        for _ in 0..depth {
            questions.push(based.failure());
            based.extend(Context::Step);
            free.extend(Context::Step);
        }
        questions.push(free.failure());
        questions.into_iter().map(|question| terms.conjuncts(question)).collect()
    }

    pub fn is_small(&self) -> bool {
        self.clauses.len() <= MOST_CLAUSES
    }

    pub fn is_inductive_target(&self, clause: &Clause, wanted: GoalId) -> bool {
        clause.context == Context::Step && matches!(clause.head, Head::Goal { goal, .. } if goal == wanted)
    }

    /// The components that the goal depends on, through values and through the guards that are worth following.
    fn cone(&self, goal: GoalId) -> BTreeSet<ComponentId> {
        let (ground, terms) = (self.ground, self.ground.terms);
        let failing = || self.clauses.iter().filter(|clause| self.is_inductive_target(clause, goal));
        let most_keys = ground.system.components.iter().map(|component| component.arity).max().unwrap_or(0);
        let any_keys: Vec<Term> = (0..most_keys).map(|_| terms.variable(Range::FULL, U256::ZERO)).collect();
        let mut cone = self.read_in(failing().map(|clause| clause.conclusion(Term::TRUE)).collect());
        loop {
            let mut wider = cone.clone();
            let mut guards: Vec<Term> = failing().flat_map(|clause| clause.guards.iter().copied()).collect();
            for (clause, after) in self.steps(Context::Step) {
                let changed: Vec<ComponentId> = cone.iter().copied().filter(|&id| self.may_change(&after, id)).collect();
                let keys = |id: ComponentId| any_keys[..ground.system.components[id].arity].to_vec();
                wider.extend(self.read_in(changed.iter().map(|&id| after.read(ground, id, &keys(id))).collect()));
                guards.extend(clause.guards.iter().filter(|_| !changed.is_empty()));
            }
            // A guard that weighs an input against other components seldom bears on the goal, and would bring in their steps.
            for guard in guards.into_iter().collect::<BTreeSet<Term>>() {
                let read = self.read_in(vec![guard]);
                let is_input = |term: Term| terms.op(term) == Op::Var && !ground.system.rigid.contains(&term);
                if !read.is_disjoint(&cone) || !terms.reachable(vec![guard], |_| true).into_iter().any(is_input) {
                    wider.extend(read);
                }
            }
            for total in
                ground.system.totals.iter().filter(|total| [total.of, total.low, total.high].iter().any(|id| cone.contains(id)))
            {
                wider.extend([total.of, total.low, total.high]);
            }
            if wider == cone {
                return cone;
            }
            cone = wider;
        }
    }

    fn read_in(&self, roots: Vec<Term>) -> BTreeSet<ComponentId> {
        let terms = self.ground.terms;
        terms.reachable(roots, |_| true).into_iter().filter_map(|term| Some(read_by(terms, term)?.0)).collect()
    }

    fn may_change(&self, after: &Store, component: ComponentId) -> bool {
        let is_setting = matches!(self.ground.system.components[component].role, Role::Setting { .. });
        !is_setting && after.differs(&self.relations[REACHED].current, component)
    }

    /// The clauses that complete a start or a step, each with the state after it.
    pub fn steps(&self, context: Context) -> impl Iterator<Item = (&Clause<'a>, Store)> {
        self.clauses.iter().filter(move |clause| clause.context == context).filter_map(|clause| match &clause.head {
            Head::Atom(atom) if atom.relation == REACHED => Some((clause, atom.frame.store(START))),
            _ => None,
        })
    }
}

impl<'a> Chain<'a> {
    /// Steps that change only other components are left out of a chain, so it can't tell whether guards on those hold.
    fn guards_of(&self, clause: &Clause) -> Vec<Term> {
        let is_known = |&guard: &Term| clause.context == Context::Start || self.horn.read_in(vec![guard]).is_subset(self.cone);
        clause.guards.iter().copied().filter(is_known).collect()
    }

    fn copy(&self) -> Copy<'a> {
        Copy { horn: self.horn, before: self.state.clone(), place: self.length + 1, memo: Memo::default() }
    }

    /// What the lemmas say if the clause is the one `taken`.
    fn facts_of(&self, clause: &Clause, copy: &Copy, taken: Term) -> Vec<((), Term)> {
        let bound = clause.body.iter().flat_map(|atom| {
            self.lemmas
                .iter()
                .filter(|lemma| lemma.relation == atom.relation)
                .map(|lemma| (atom.relation, atom.frame.term(lemma.holds)))
        });
        let guarded = |(relation, fact)| {
            self.horn.ground.terms.implies(if relation == REACHED { Term::TRUE } else { taken }, copy.term(fact))
        };
        // In mid-step a component of the cone may hold a value from outside it, where a chain's values are stale.
        let is_known =
            |&(_, fact): &(_, Term)| clause.context == Context::Start || self.horn.read_in(vec![fact]).is_subset(self.cone);
        bound.filter(is_known).map(|fact| ((), guarded(fact))).collect()
    }

    fn extend(&mut self, context: Context) {
        let (horn, ground, terms, copy) = (self.horn, self.horn.ground, self.horn.ground.terms, self.copy());
        let selector = terms.variable(Range::bits(32), U256::ZERO);
        let (mut options, mut stores) = (Vec::new(), Vec::new());
        for (clause, after) in horn.steps(context) {
            let changed = self.cone.iter().filter(|&&id| horn.may_change(&after, id));
            let moves = terms.any(changed.map(|&id| match ground.system.components[id].arity {
                0 => terms.ne(after.read(ground, id, &[]), ground.system.read(terms, id, START, &[])),
                _ => Term::TRUE,
            }));
            if context == Context::Step && moves == Term::FALSE {
                continue;
            }
            // A check that reads outside the cone isn't this goal's.
            let passed = clause.checks.iter().filter(|(goal, _)| *goal == self.goal).map(|&(_, holds)| holds);
            let all = self.guards_of(clause).into_iter().chain(passed).chain((context == Context::Step).then_some(moves));
            let taken = terms.eq(selector, terms.number(stores.len()));
            options.push(terms.both(taken, copy.term(terms.all(all))));
            self.facts.extend(self.facts_of(clause, &copy, taken));
            stores.push(copy.store(&after));
        }
        self.conditions.push(terms.any(options));
        self.state = self.state.or_one_of(ground, selector, stores.iter());
        self.length += 1;
    }

    fn failure(&self) -> Vec<Term> {
        let (horn, terms, copy) = (self.horn, self.horn.ground.terms, self.copy());
        let (mut facts, mut options) = (self.facts.clone(), Vec::new());
        let now = Frame::new(horn.ground).with_store(START, self.state.clone());
        facts.extend(self.lemmas.iter().filter(|lemma| lemma.relation == REACHED).map(|lemma| ((), now.term(lemma.holds))));
        for clause in horn.clauses.iter().filter(|clause| horn.is_inductive_target(clause, self.goal)) {
            let (taken, fails) = (terms.variable(Range::BOOL, U256::ZERO), terms.not(clause.conclusion(Term::TRUE)));
            options.push(terms.both(taken, copy.term(terms.all(self.guards_of(clause).into_iter().chain([fails])))));
            facts.extend(self.facts_of(clause, &copy, taken));
        }
        let mut conditions = [&self.conditions[..], &[terms.any(options)]].concat();
        horn.assume(&mut conditions, facts, false);
        conditions
    }
}
