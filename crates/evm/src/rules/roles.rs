//! Guards that let only certain senders through.

use crate::cast;
use crate::machine::{Cell, Function, Space};
use crate::search::{Senders, Stage};
use crate::summary::Path;
use indenture_term::{Memo, Op, Term};
use std::collections::BTreeSet;

#[derive(Clone, Copy, PartialEq)]
pub struct Role {
    /// The guard as the path has it, which may test the origin or a signer.
    guard: Term,
    /// Holds for a sender who has the role.
    pub condition: Term,
    pub cell: Cell,
    /// It is one address in a variable, and not a flag in a mapping.
    pub single: bool,
}

impl Role {
    pub fn guards(&self, path: &Path) -> bool {
        path.conditions().any(|condition| condition == self.guard)
    }
}

/// Each role that guards any of the paths.
pub fn roles<'p>(stage: &Stage, paths: impl IntoIterator<Item = &'p Path>) -> Vec<Role> {
    let conditions: BTreeSet<Term> = paths.into_iter().flat_map(Path::conditions).collect();
    conditions.into_iter().filter_map(|condition| role(stage, condition)).collect()
}

/// Whether the path is closed to an ordinary user at first, and open to someone in charge.
pub fn is_privileged(stage: &Stage, path: &Path) -> bool {
    let caller = stage.system.template.caller;
    let is_fixed_sender = |condition: Term| {
        stage.terms.binary(Op::Eq, condition).is_some_and(|(a, b)| a == caller && stage.terms.value(b).is_some())
    };
    path.conditions().any(is_fixed_sender) || roles(stage, [path]).into_iter().any(|role| is_held_at_first(stage, role))
}

pub fn is_held_at_first(stage: &Stage, role: Role) -> bool {
    let (terms, system) = (stage.terms, stage.system);
    let holds = |sender| {
        let condition =
            terms.substitute(role.condition, &Memo::new([(system.template.caller, stage.address(sender))].into_iter().collect()));
        system.genesis.at_first(terms, condition) == Term::TRUE
    };
    stage.senders(Senders::Honest).into_iter().any(holds) && !holds(cast::ATTACKER)
}

fn role(stage: &Stage, guard: Term) -> Option<Role> {
    let (terms, caller) = (stage.terms, stage.system.template.caller);
    let stands_for_sender =
        |term: Term| term == stage.system.template.origin || Function::of(terms, term) == Some(Function::Recover);
    let stand_ins = stage.parts([guard], |term| !stands_for_sender(term)).into_iter().filter(|&term| stands_for_sender(term));
    let condition = terms.substitute(guard, &Memo::new(stand_ins.map(|term| (term, caller)).collect()));
    let &[cell] = &stage.reads([condition])[..] else { return None };
    let variables: Vec<Term> = terms.subterms([condition]).into_iter().filter(|&term| terms.op(term) == Op::Var).collect();
    if cell.space != Space::Storage || variables != [caller] {
        return None;
    }
    let single = terms.value(cell.key).is_some();
    let is_role = if single {
        terms.binary(Op::Eq, condition).is_some_and(|(a, b)| a == caller || b == caller)
    } else {
        let unset = terms.substitute(condition, &Memo::new([(cell.unknown(terms, 0), Term::ZERO)].into_iter().collect()));
        unset == Term::FALSE && !holds_amounts(stage, cell)
    };
    is_role.then_some(Role { guard, condition, cell, single })
}

/// A balance or a time isn't a role, though it may be tested against zero.
fn holds_amounts(stage: &Stage, cell: Cell) -> bool {
    let (terms, template) = (stage.terms, &stage.system.template);
    let own = |term: Term| Cell::read_by(terms, term).is_some_and(|(read, _)| stage.may_be(read, cell));
    let is_amount = |term: Term| match terms.op(term) {
        Op::Add | Op::Sub | Op::Monus => stage.mentions([term], own),
        _ => [template.value, template.block.timestamp, template.block.number].contains(&term),
    };
    let writers = stage.writers(cell);
    let writes = writers.iter().flat_map(|&path| stage.path(path).stores()).filter(|write| stage.may_be(write.cell, cell));
    stage.ingredients(writes.map(|write| write.value)).into_iter().any(is_amount)
}
