//! Shrinks a query before it is solved, and cuts it into parts that share nothing.

use crate::Budget;
use indenture_term::{Memo, Op, Term, Terms};
use rustc_hash::FxHashMap;

const ROUNDS: usize = 4;

/// Puts what each conjunct settles into the others. The result holds exactly when the input does.
pub(crate) fn propagate(terms: &Terms, conditions: &[Term], budget: &Budget) -> Vec<Term> {
    let mut conjuncts = terms.conjuncts(conditions.iter().copied());
    for _ in 0..ROUNDS {
        if conjuncts.contains(&Term::FALSE) {
            break;
        }
        let settled: Vec<(Term, Term)> = conjuncts.iter().map(|&conjunct| settles(terms, conjunct)).collect();
        let known = Memo::new(settled.iter().copied().collect());
        // Only a term's own arguments are replaced, so no fact is used to simplify itself away.
        let restate = |&(term, value): &(Term, Term)| {
            let node = terms.node(term);
            let args: Vec<Term> = node.args.iter().map(|&arg| terms.substitute(arg, &known)).collect();
            terms.eq(if args[..] == node.args[..] { term } else { terms.remake(node.op, &args) }, value)
        };
        let next = terms.conjuncts(settled.iter().map(restate));
        budget.spend(2 * known.borrow().len() as u64);
        if next == conjuncts {
            break;
        }
        conjuncts = next;
    }
    conjuncts
}

/// The term to which a conjunct gives a value, and that value: a constant, or for a variable an earlier variable.
fn settles(terms: &Terms, conjunct: Term) -> (Term, Term) {
    let equality = terms.binary(Op::Eq, conjunct).and_then(|(a, b)| match (terms.op(a), terms.op(b)) {
        (_, Op::Const) => Some((a, b)),
        (Op::Var, Op::Var) => Some((a.max(b), a.min(b))),
        _ => None,
    });
    equality.or_else(|| Some((terms.unary(Op::Not, conjunct)?, Term::FALSE))).unwrap_or((conjunct, Term::TRUE))
}

/// Groups of conjuncts with no variable or function in common, the smallest first.
pub(crate) fn independent(terms: &Terms, conjuncts: &[Term]) -> Vec<Vec<Term>> {
    let mut leaders: Vec<usize> = (0..conjuncts.len()).collect();
    let leader = |leaders: &[usize], mut index: usize| {
        while leaders[index] != index {
            index = leaders[index];
        }
        index
    };
    let mut owners: FxHashMap<Term, usize> = FxHashMap::default();
    let mut function_owners: FxHashMap<u32, usize> = FxHashMap::default();
    let mut sizes = vec![0usize; conjuncts.len()];
    for (index, &conjunct) in conjuncts.iter().enumerate() {
        let mut pending = vec![conjunct];
        while let Some(term) = pending.pop() {
            let node = terms.node(term);
            let earlier = match (node.op, owners.get(&term)) {
                (Op::Const, _) => continue,
                (_, Some(&owner)) => owner,
                (op, None) => {
                    owners.insert(term, index);
                    sizes[index] += 1;
                    pending.extend(node.args);
                    if let Op::Apply { function, .. } = op { *function_owners.entry(function).or_insert(index) } else { index }
                }
            };
            let root = leader(&leaders, earlier);
            leaders[root] = index;
        }
    }
    let mut groups = vec![(0, Vec::new()); conjuncts.len()];
    for (index, &conjunct) in conjuncts.iter().enumerate() {
        let (size, members) = &mut groups[leader(&leaders, index)];
        *size += sizes[index];
        members.push(conjunct);
    }
    groups.sort_by_key(|&(size, _)| size);
    groups.into_iter().map(|(_, members)| members).filter(|members| !members.is_empty()).collect()
}
