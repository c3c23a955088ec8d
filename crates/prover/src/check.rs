//! The checker. Engines only propose lemmas; nothing else makes a [`Proof`].

use crate::horn::{Head, Horn};
use crate::obligation::Lemma;
use crate::system::GoalId;
use crate::unroll::DEEPEST_INDUCTION;
use indenture_solver::{Answer, Effort, Solver};
use indenture_term::Term;

/// What an engine proposes.
#[derive(Clone, Debug, Default)]
pub(crate) struct Argument {
    pub lemmas: Vec<Lemma>,
    /// It needs the bounds on totals, even where they aren't mentioned.
    pub sums: bool,
    /// The steps that k-induction assumes to have met the goal.
    pub depth: usize,
}

/// An argument that has been checked.
#[derive(Clone, Debug)]
pub(crate) struct Proof(Argument);

impl Proof {
    pub fn argument(&self) -> &Argument {
        &self.0
    }
}

/// The error says which obligation wasn't met.
pub(crate) fn check(horn: &Horn, solver: &Solver, effort: Effort, goal: GoalId, argument: Argument) -> Result<Proof, String> {
    let Argument { lemmas, sums, depth } = &argument;
    if *depth > DEEPEST_INDUCTION {
        return Err(format!("induction goes at most {DEEPEST_INDUCTION} steps deep"));
    }
    if let Some(lemma) = lemmas.iter().find(|lemma| !horn.is_in_scope(lemma.relation, lemma.holds)) {
        return Err(format!("a lemma {} speaks of something that isn't fixed there", horn.relations[lemma.relation].name));
    }
    let objection = |answer: Answer, what: String| match answer {
        Answer::Unknown(_) => format!("the solver couldn't confirm {what}"),
        _ => format!("the lemmas don't imply {what}"),
    };
    let targets = horn.targets(goal);
    for (index, clause) in horn.clauses.iter().enumerate() {
        let claims: Vec<Option<Lemma>> = match &clause.head {
            Head::Atom(atom) => lemmas.iter().filter(|lemma| lemma.relation == atom.relation).copied().map(Some).collect(),
            Head::Goal { .. } if *depth > 0 && horn.is_inductive_target(clause, goal) => Vec::new(),
            Head::Goal { .. } => targets.binary_search(&index).ok().map(|_| None).into_iter().collect(),
        };
        for lemma in claims {
            let conclusion = clause.conclusion(lemma.map_or(Term::TRUE, |lemma| lemma.holds));
            let what = || {
                let claim = lemma.map_or("the property".to_owned(), |lemma| format!("`{}`", horn.show(lemma.holds)));
                format!("{claim} in {}", horn.mover(clause))
            };
            horn.discharge(solver, effort, clause, conclusion, lemmas, *sums).map_err(|unmet| objection(unmet.0, what()))?;
        }
    }
    for question in if *depth > 0 { horn.induction(goal, *depth, lemmas) } else { Vec::new() } {
        match solver.solve(&question, effort) {
            Answer::Unsat => {}
            answer => return Err(objection(answer, format!("the property by induction over {depth} steps"))),
        }
    }
    Ok(Proof(argument))
}
