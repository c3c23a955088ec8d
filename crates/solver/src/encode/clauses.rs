//! Rules as Horn clauses over linear integer arithmetic. All that it can't say is any value in its range.

use super::{Encoding, Printer, is_linear, name};
use crate::{Application, Rule};
use indenture_term::{Op, Term, Terms};

/// Each pair of applications that may be equal is a case split for Spacer.
const MOST_PAIRS_PER_FUNCTION: usize = 28;
/// Beyond this, even looking for the pairs costs too much.
const MOST_APPLICATIONS_PER_FUNCTION: usize = 64;

/// Two applications of one function.
struct Congruence {
    same_arguments: Term,
    results: [Term; 2],
}

pub(crate) fn relation_name(relation: usize) -> String {
    format!("r{relation}")
}

/// The text, and how many terms it has.
pub(crate) fn clauses(terms: &Terms, parameters: &[Vec<Term>], rules: &[Rule]) -> (String, usize) {
    let (mut text, mut size) = (String::new(), 0);
    for (relation, formals) in parameters.iter().enumerate() {
        text += &format!("(declare-fun {} ({}) Bool)\n", relation_name(relation), vec!["Int"; formals.len()].join(" "));
    }
    for rule in rules {
        let arguments = rule.body.iter().chain(&rule.head).flat_map(|application| &application.arguments);
        let mut roots: Vec<Term> = arguments.chain(&rule.conditions).copied().collect();
        let congruences = congruences(terms, &roots);
        roots.extend(congruences.iter().flat_map(|pair| pair.results.into_iter().chain([pair.same_arguments])));
        let mut order = terms.reachable(roots, |term| !is_opaque(terms, term));
        order.sort_unstable();
        size += order.len();
        let printer = Printer { quantified: Some(Vec::new()), ..Printer::new(terms, Encoding::Integers) };
        text += &printer.clause(rule, &order, &congruences);
    }
    (text, size)
}

fn is_opaque(terms: &Terms, term: Term) -> bool {
    let node = terms.node(term);
    match node.op {
        Op::Var | Op::Apply { .. } | Op::Hash { .. } => true,
        Op::Exp => terms.value(node.args[0]).is_none(),
        _ => !is_linear(terms, &node),
    }
}

fn congruences(terms: &Terms, roots: &[Term]) -> Vec<Congruence> {
    let function = |term: Term| match terms.op(term) {
        Op::Apply { function, .. } => Some((Some(function), terms.node(term).args.len() as u32)),
        Op::Hash { bytes } => Some((None, bytes)),
        _ => None,
    };
    let mut applications = terms.subterms(roots.iter().copied());
    applications.retain(|&term| function(term).is_some());
    applications.sort_by_key(|&term| function(term));
    let congruence = |a: Term, b: Term| {
        let arguments = terms.node(a).args.into_iter().zip(terms.node(b).args);
        Congruence { same_arguments: terms.all(arguments.map(|(x, y)| terms.eq(x, y))), results: [a, b] }
    };
    let pairs = |group: &[Term]| -> Vec<Congruence> {
        let all = group.iter().enumerate().flat_map(|(index, &b)| group[..index].iter().map(move |&a| congruence(a, b)));
        all.filter(|pair| pair.same_arguments != Term::FALSE).take(MOST_PAIRS_PER_FUNCTION + 1).collect()
    };
    let groups = applications.chunk_by(|&a, &b| function(a) == function(b));
    let small = groups.filter(|group| group.len() <= MOST_APPLICATIONS_PER_FUNCTION);
    small.map(pairs).filter(|pairs| pairs.len() <= MOST_PAIRS_PER_FUNCTION).flatten().collect()
}

impl Printer<'_> {
    /// A variable under the term's own name, which a `let` of that name may use and then shadow.
    pub(super) fn quantify(&mut self, term: Term) -> String {
        let (own, is_boolean) = (name(term), self.is_boolean(term));
        if !is_boolean {
            self.bound(&own, self.terms.range(term));
        }
        self.quantified.get_or_insert_default().push(format!("({own} {})", if is_boolean { "Bool" } else { "Int" }));
        own
    }

    fn application(&self, application: &Application) -> String {
        let (relation, arguments) = (relation_name(application.relation), self.words(&application.arguments));
        if arguments.is_empty() { relation } else { format!("({relation} {})", arguments.join(" ")) }
    }

    fn congruence(&self, &Congruence { same_arguments, results: [a, b] }: &Congruence) -> String {
        // Hashes are free of collisions, so for them it holds both ways.
        let connective = if matches!(self.terms.op(a), Op::Hash { .. }) { "=" } else { "=>" };
        format!("({connective} {} (= {} {}))", self.truth(same_arguments), name(a), name(b))
    }

    fn clause(mut self, rule: &Rule, order: &[Term], congruences: &[Congruence]) -> String {
        let mut bindings = Vec::new();
        for &term in order {
            let node = self.terms.node(term);
            if is_opaque(self.terms, term) {
                self.quantify(term);
            } else if node.op != Op::Const {
                bindings.push(format!("(let (({} {}))\n", name(term), self.expression(term, &node)));
            }
        }
        let mut premises: Vec<String> = rule.body.iter().map(|application| self.application(application)).collect();
        premises.append(&mut self.axioms);
        premises.extend(congruences.iter().map(|pair| self.congruence(pair)));
        premises.extend(rule.conditions.iter().map(|&condition| self.truth(condition)));
        let head = rule.head.as_ref().map_or_else(|| "false".to_owned(), |head| self.application(head));
        let clause = format!("{}(=> (and true {}) {head}){}", bindings.concat(), premises.join("\n"), ")".repeat(bindings.len()));
        match self.quantified.filter(|variables| !variables.is_empty()) {
            Some(variables) => format!("(assert (forall ({}) {clause}))\n", variables.join(" ")),
            None => format!("(assert {clause})\n"),
        }
    }
}
