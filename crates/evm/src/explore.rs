//! Drives the machine down every path of one transaction, within the bounds on loops and lengths.
//!
//! Branches are pruned by intervals alone. A path that can't be taken does no harm: every use of it is solved.

use crate::gaps::Gap;
use crate::machine::{Cell, Context, Countdowns, Ending, Event, Machine, Stop};
use alloy_primitives::U256;
use indenture_solver::{Answer, Effort, Solver};
use indenture_term::{Memo, Op, Term};
use revm::bytecode::opcode as op;
use rustc_hash::{FxHashMap, FxHasher};
use std::hash::{Hash, Hasher};

/// Times that a path may go round a loop whose exit is symbolic.
pub const LOOP_BOUND: u8 = 3;
/// The same, in a function that has too many paths otherwise.
pub const TIGHT_LOOP_BOUND: u8 = 1;
/// Values tried for a symbolic length or offset that has too many to try them all.
pub const SAMPLES: usize = 3;
const MOST_ENUMERATED: u64 = 16;
const LARGEST_SAMPLE: usize = 4096;
/// For a length that takes none of the usual values.
const LAST_RESORT: Effort = Effort::Steps(200_000);
/// Forks at one place that the loop bound lets pass, since their other side only reverts.
const MOST_CHECKS: u8 = 128;
const STEPS_BETWEEN_CHECKS: u64 = 20_000;
/// More than a transaction has gas for.
const STEPS_PER_PATH: u64 = 3_000_000;
const STEPS_ALLOWED_PER_PATH: u64 = 6_000;

/// How often a path has forked at one place, and how things stood the last time.
#[derive(Clone, Default)]
struct Fork {
    count: u8,
    last: bool,
    countdowns: Countdowns,
}

#[derive(Clone)]
struct Pending {
    machine: Machine,
    /// By place and calling context.
    forks: FxHashMap<u64, Fork>,
    /// Where the machine stands, if it has already been run.
    stop: Option<Stop>,
}

pub struct Explorer<'a> {
    cx: &'a Context<'a>,
    solver: &'a Solver<'a>,
    loop_bound: u8,
    pending: Vec<Pending>,
    steps_left: u64,
    /// Bounds the memory, which steps don't: one read builds a term for each earlier write that it may see.
    most_terms: usize,
    /// Paths that may still succeed. Past that, only those that reach new code are followed.
    paths_left: usize,
    pub paths: u64,
    pub gaps: Vec<Gap>,
    /// The terms for which only some values were tried.
    pub sampled: Vec<Term>,
}

impl<'a> Explorer<'a> {
    /// `room` is how many terms it may build.
    pub fn new(cx: &'a Context<'a>, solver: &'a Solver<'a>, most_paths: usize, room: usize, loop_bound: u8) -> Self {
        let steps_left = STEPS_PER_PATH + most_paths as u64 * STEPS_ALLOWED_PER_PATH;
        Self {
            cx,
            solver,
            loop_bound,
            pending: Vec::new(),
            steps_left,
            most_terms: cx.terms.count() + room,
            paths_left: most_paths,
            paths: 0,
            gaps: Vec::new(),
            sampled: Vec::new(),
        }
    }

    pub fn explore(&mut self, start: Machine, mut ended: impl FnMut(Machine, Ending)) {
        self.pending.push(Pending { machine: start, forks: FxHashMap::default(), stop: None });
        while let Some(mut path) = self.pending.pop() {
            if let Err(exhausted) = self.solver.budget.check() {
                return self.gaps.push(exhausted.into());
            }
            if self.steps_left == 0 || self.cx.terms.count() > self.most_terms {
                return self.gaps.push(Gap::TooManyPaths);
            }
            match path.stop.take().unwrap_or_else(|| self.advance(&mut path.machine)) {
                Stop::Branch(condition) => self.branch(path, condition),
                Stop::Value(term) => self.choose_values(path, term),
                Stop::Paused if path.machine.steps < STEPS_PER_PATH => self.pending.push(path),
                Stop::Paused => self.gaps.push(Gap::Unsupported("a path of millions of instructions")),
                Stop::Impossible => {}
                Stop::Unsupported(what) => self.gaps.push(Gap::Unsupported(what)),
                Stop::Ended(ending) => {
                    self.paths += 1;
                    if matches!(ending, Ending::Returned(_)) && self.paths_left > 0 {
                        self.paths_left -= 1;
                        if self.paths_left == 0 {
                            self.thin_out(0);
                        }
                    }
                    ended(path.machine, ending);
                }
            }
        }
    }

    fn advance(&mut self, machine: &mut Machine) -> Stop {
        let before = machine.steps;
        let stop = machine.run(self.cx, STEPS_BETWEEN_CHECKS);
        // A stop costs a copy of the machine, so it counts too.
        let steps = machine.steps - before + 50 + machine.guards.len() as u64;
        self.solver.budget.spend(steps);
        self.steps_left = self.steps_left.saturating_sub(steps);
        stop
    }

    /// Drops the pending paths from `first` on that don't lead straight to new code.
    fn thin_out(&mut self, first: usize) {
        let (cx, before) = (self.cx, self.pending.len());
        let kept: Vec<Pending> = self.pending.drain(first..).filter(|path| path.machine.enters_new_block(cx)).collect();
        self.pending.extend(kept);
        if self.pending.len() < before {
            self.gaps.push(Gap::TooManyPaths);
        }
    }

    fn branch(&mut self, path: Pending, condition: Term) {
        let (cx, mut hasher) = (self.cx, FxHasher::default());
        path.machine.site().hash(&mut hasher);
        path.machine.calling_context(cx).for_each(|pc| pc.hash(&mut hasher));
        let (place, is_jump) = (hasher.finish(), path.machine.opcode() == Some(op::JUMPI));
        let Fork { count, last, countdowns } = path.forks.get(&place).cloned().filter(|_| is_jump).unwrap_or_default();
        // A loop that counts towards a constant ends by itself, and the code after it must be reached.
        let is_counted =
            path.machine.countdowns.iter().any(|(pc, left)| countdowns.iter().any(|before| before.0 == *pc && before.1 > *left));
        let literal = |holds: bool| if holds { condition } else { cx.terms.not(condition) };
        let side = |mut path: Pending, holds: bool| {
            path.forks
                .insert(place, Fork { count: count.saturating_add(1), last: holds, countdowns: path.machine.countdowns.clone() });
            path.machine.assume(cx, literal(holds)).then_some(path)
        };

        let (mut again, mut other) = (side(path.clone(), last), side(path, !last));
        if let (Some(leaving), true) = (&mut other, count >= self.loop_bound && !is_counted) {
            // The side that wasn't taken last time leaves the loop, unless it is just a failed check.
            let site = leaving.machine.site();
            let stop = self.advance(&mut leaving.machine);
            let fails = matches!(stop, Stop::Ended(Ending::Reverted(_) | Ending::Invalid | Ending::Faulted));
            leaving.stop = Some(stop);
            if !fails {
                let reads = cx.terms.subterms([condition]).into_iter().filter_map(|term| Cell::read_by(cx.terms, term));
                leaving.machine.events.push(Event::LoopBound { site, cells: reads.map(|(cell, _)| cell).collect() });
                again = None;
            }
        }
        if count >= MOST_CHECKS {
            return self.gaps.push(Gap::TooManyPaths);
        }
        // The path on top runs next, and should be the one that finds new code.
        let mut sides: Vec<Pending> = [again, other].into_iter().flatten().collect();
        sides.sort_by_key(|path| path.machine.enters_new_block(cx));
        let next = sides.pop();
        let first = self.pending.len();
        self.pending.extend(sides);
        if self.paths_left == 0 {
            self.thin_out(first);
        }
        self.pending.extend(next);
    }

    fn choose_values(&mut self, path: Pending, term: Term) {
        let (cx, terms) = (self.cx, self.cx.terms);
        let (unknown, values) = self.values(&path.machine, term);
        for value in values.into_iter().rev() {
            let mut path = path.clone();
            if path.machine.assume(cx, terms.eq(unknown, terms.constant(value))) {
                // Rewriting may have put the equality in a form that says nothing of the term itself.
                if path.machine.facts.fix(terms, unknown, value) {
                    self.pending.push(path);
                }
            }
        }
    }

    /// The part of `term` to settle next, and the values to give it.
    fn values(&mut self, machine: &Machine, term: Term) -> (Term, Vec<U256>) {
        let terms = self.cx.terms;
        if let Some(value) = self.settled(machine, term) {
            return (term, vec![value]);
        }
        let unknown = self.core(machine, term);
        let range = machine.facts.range(terms, unknown);
        if terms.is_choice(unknown) {
            let leaves = terms.reachable([unknown], |part| terms.op(part) == Op::Ite);
            return (unknown, leaves.into_iter().filter_map(|leaf| terms.value(leaf)).collect());
        }
        if range.high - range.low < U256::from(MOST_ENUMERATED) {
            return (unknown, (0..=(range.high - range.low).to::<u64>()).map(|step| range.low + U256::from(step)).collect());
        }
        self.sampled.push(unknown);
        match machine.opcode() {
            Some(op::JUMP | op::JUMPI) => self.gaps.push(Gap::Unsupported("a jump to a computed place")),
            Some(op::CREATE2) => self.gaps.push(Gap::Unsupported("more than a sample of CREATE2 addresses")),
            Some(op::SIGNEXTEND) => self.gaps.push(Gap::Unsupported("a sign extension of symbolic width")),
            _ => {}
        }
        let values = self.sample(machine, unknown);
        let conditions: Vec<Term> = machine.guards.iter().map(|guard| guard.condition).collect();
        if values.is_empty() && !matches!(self.solver.solve(&conditions, LAST_RESORT), Answer::Unsat) {
            self.gaps.push(Gap::Unsupported("a length or offset for which no value was found"));
        }
        (unknown, values)
    }

    fn settled(&self, machine: &Machine, term: Term) -> Option<U256> {
        let terms = self.cx.terms;
        let known = |part: Term| Some((part, terms.constant(machine.facts.range(terms, part).value()?)));
        let parts = terms.reachable([term], |part| known(part).is_none());
        terms.value(terms.substitute(term, &Memo::new(parts.into_iter().filter_map(known).collect())))
    }

    /// Looks through the arithmetic round a length, so that settling it settles all else that is computed from it.
    fn core(&self, machine: &Machine, mut term: Term) -> Term {
        let terms = self.cx.terms;
        loop {
            let (node, range) = (terms.node(term), machine.facts.range(terms, term));
            let inner = node.args.iter().copied().find(|&arg| self.settled(machine, arg).is_none());
            term = match (node.op, inner) {
                _ if range.high - range.low < U256::from(MOST_ENUMERATED) => return term,
                (Op::Slice { .. }, Some(inner)) if matches!(terms.op(inner), Op::Apply { .. } | Op::Var | Op::Hash { .. }) => {
                    return term;
                }
                (Op::Add | Op::Sub | Op::Mul | Op::Slice { .. } | Op::Join { .. } | Op::Hash { .. }, Some(inner)) => inner,
                _ => return term,
            };
        }
    }

    fn sample(&self, machine: &Machine, unknown: Term) -> Vec<U256> {
        let terms = self.cx.terms;
        let solve = |condition: Term, effort: Effort| {
            let conditions: Vec<Term> = machine.guards.iter().map(|guard| guard.condition).chain([condition]).collect();
            self.solver.solve(&conditions, effort)
        };
        let usual = if terms.op(unknown) == Op::Var { [32, 1, 0, 64, 2] } else { [1, 2, 0, 32, 64] }.map(U256::from);
        let mut values = Vec::new();
        // A loop that has already run leaves a length little room.
        let longest = Some(machine.facts.range(terms, unknown).high).filter(|&high| high < U256::from(LARGEST_SAMPLE));
        for value in self.cx.world.first_value(terms, unknown).into_iter().chain(usual).chain(longest) {
            let equal = terms.eq(unknown, terms.constant(value));
            if values.len() < SAMPLES && !values.contains(&value) && !matches!(solve(equal, Effort::Guess), Answer::Unsat) {
                values.push(value);
            }
        }
        for condition in [terms.lt(unknown, terms.number(LARGEST_SAMPLE)), Term::TRUE] {
            if values.is_empty()
                && let Answer::Sat(model) = solve(condition, LAST_RESORT)
            {
                values.push(model.value(terms, unknown));
            }
        }
        values
    }
}
