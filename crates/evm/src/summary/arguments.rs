//! What each argument is used for, which settles what an honest sender may pass for it.
//!
//! Saying so by a variable's range, and not by a condition, lets the rewriter see that the attacker holds no role
//! and that honest sums don't wrap, so that most such questions never reach the solver.

use super::{Path, System};
use crate::cast;
use crate::machine::{Meaning, ValueKind};
use indenture_term::{Memo, Op, Range, Term, Terms};
use rustc_hash::{FxHashMap, FxHashSet};

impl System {
    /// The values that an honest sender gives a variable. `may_pay_attacker` lets them name the attacker as a payee.
    pub fn honest_range(&self, terms: &Terms, variable: Term, may_pay_attacker: bool) -> Range {
        let is_special = self.special_arguments.contains(&variable);
        match self.meanings.get(&variable) {
            Some(Meaning::Argument(_, ValueKind::Address)) if is_special || !may_pay_attacker => {
                Range::up_to(cast::LAST_HONEST_ACCOUNT)
            }
            Some(&Meaning::Argument(_, ValueKind::Unsigned(bits))) if !is_special => {
                Range::bits(bits.min(cast::HONEST_BITS).into())
            }
            _ => terms.range(variable),
        }
    }

    /// Whether an address argument is stored, and so may get a role.
    pub fn is_appointee(&self, argument: Term) -> bool {
        self.special_arguments.contains(&argument)
    }

    /// Functions share their variables, so the special arguments are given variables of their own.
    pub(super) fn set_special_arguments_apart(&mut self, terms: &Terms) {
        let mut twins: FxHashMap<Term, Term> = FxHashMap::default();
        for entry in &mut self.entries {
            let summaries = &mut self.summaries[entry.paths.clone()];
            let special =
                special_arguments(terms, &self.meanings, &summaries.iter().map(|summary| &summary.path).collect::<Vec<_>>());
            if special.is_empty() {
                continue;
            }
            let mut twin = |variable: Term| {
                *twins.entry(variable).or_insert_with(|| terms.variable(terms.range(variable), terms.preferred(variable)))
            };
            let renaming = Memo::new(special.into_iter().map(|variable| (variable, twin(variable))).collect());
            let mut rename = |term: Term| terms.substitute(term, &renaming);
            entry.calldata = entry.calldata.map(terms, &mut rename);
            let paths = summaries.iter_mut().flat_map(|summary| summary.interruptible.iter_mut().chain([&mut summary.path]));
            paths.for_each(|path| *path = path.map(terms, &mut rename));
        }
        for (variable, twin) in twins {
            self.meanings.insert(twin, self.meanings[&variable]);
            self.special_arguments.insert(twin);
        }
    }
}

/// Addresses that are stored, and so may get a role; and numbers that are really keys, hashes or accounts.
fn special_arguments(terms: &Terms, meanings: &FxHashMap<Term, Meaning>, paths: &[&Path]) -> Vec<Term> {
    let values = paths.iter().flat_map(|path| path.stores()).map(|write| write.value);
    let stored = terms.reachable(values, |term| !matches!(terms.op(term), Op::Apply { .. } | Op::Hash { .. } | Op::Eq));
    let is_large = |term: &Term| terms.range(*term).low.bit_len() >= usize::from(cast::HONEST_BITS) - 1;
    let mut identifiers = FxHashSet::default();
    for term in terms.subterms(paths.iter().filter(|path| path.acts()).flat_map(|path| path.terms(terms))) {
        let node = terms.node(term);
        if matches!(node.op, Op::Hash { bytes: 64 } | Op::Slice { low: 0, len: 160 })
            || node.op == Op::Eq && node.args.iter().any(is_large)
        {
            identifiers.extend(node.args);
        }
    }
    let has_kind = |term: &Term, wanted: fn(ValueKind) -> bool| matches!(meanings.get(term), Some(&Meaning::Argument(_, kind)) if wanted(kind));
    let appointees = stored.into_iter().filter(|term| has_kind(term, |kind| kind == ValueKind::Address));
    let mut special: Vec<Term> = appointees
        .chain(identifiers.into_iter().filter(|term| has_kind(term, |kind| matches!(kind, ValueKind::Unsigned(_)))))
        .collect();
    special.sort_unstable();
    special
}
