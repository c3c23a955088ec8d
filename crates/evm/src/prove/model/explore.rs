//! Follows every path of a call. A loop is cut at its head, and whatever can't be followed ends in a gap.

use super::generalise::{Head, Widening};
use super::tree::{Tip, Tree};
use super::workshop::Aim;
use super::world::Arena;
use crate::machine::{Cell, Context, Countdowns, Ending, Machine, Site, Stop};
use alloy_primitives::U256;
use indenture_prover::{MOST_EPOCHS, Statement};
use indenture_term::{Op, Term, recurse};
use revm::bytecode::opcode as op;
use rustc_hash::{FxHashSet, FxHasher};
use std::hash::{Hash, Hasher};
use std::rc::Rc;

/// At the least effort. Abandoned tries at a loop count too.
const MOST_BLOCKS: usize = 12_000;
const MOST_TERMS: usize = 600_000;
/// More than a transaction has gas for.
const STEPS_PER_PATH: u64 = 6_000_000;
const STEPS_BETWEEN_CHECKS: u64 = 20_000;
const MOST_ENUMERATED: u64 = 32;
/// A loop that is known to end within this many turns is unrolled.
const MOST_UNROLLED: usize = 33;
/// The same, if each turn has paths of its own.
const MOST_UNROLLED_FORKS: usize = 6;

/// A path's arrival at a `JUMPDEST`.
#[derive(Clone, Copy, PartialEq)]
struct Arrival {
    site: Site,
    depth: usize,
    height: usize,
    context: u64,
}

/// A `JUMPI` at which the path has forked.
#[derive(Clone)]
struct Visit {
    place: Arrival,
    /// How long the trail was.
    arrivals: usize,
    count: usize,
    countdowns: Countdowns,
}

#[derive(Clone)]
struct Path {
    machine: Machine,
    arrivals: usize,
    visits: Vec<Visit>,
    /// The loops that it has entered, each with its place in the trail.
    heads: Vec<(usize, Rc<Head>)>,
}

/// Why part of the tree must be explored again.
enum Unwind {
    /// That arrival is at the head of a loop.
    Cut(usize),
    /// The head of that loop must cover more.
    Widen(u32, Box<Widening>),
}

pub struct Explorer<'e, 'a> {
    pub arena: &'e Arena<'a>,
    pub cx: Context<'e>,
    trail: Vec<Arrival>,
    blocks: usize,
    most_terms: usize,
    /// Ids of loops count from here.
    pub loops: u32,
    pub accessed: FxHashSet<Cell>,
    pub written: FxHashSet<(Cell, Term)>,
    pub paths: u64,
}

impl<'e, 'a> Explorer<'e, 'a> {
    pub fn new(arena: &'e Arena<'a>) -> Self {
        let (trail, accessed, written) = Default::default();
        Self { arena, cx: arena.context(), trail, blocks: 0, most_terms: 0, loops: 0, accessed, written, paths: 0 }
    }

    pub fn explore(&mut self, machine: Machine) -> Tree {
        let (effort, site) = (self.arena.workshop.settings.effort as usize, machine.site());
        (self.blocks, self.most_terms) = (MOST_BLOCKS * effort, self.cx.terms.count() + MOST_TERMS * effort);
        let path = Path { machine, arrivals: 0, visits: Vec::new(), heads: Vec::new() };
        self.follow(path).unwrap_or_else(|_| self.gap("a loop whose head wasn't found", Some(site)))
    }

    pub fn gap(&self, what: &'static str, site: Option<Site>) -> Tree {
        Tree {
            statements: vec![Statement::Check { goal: self.arena.workshop.goal(Aim::Gap(what, site)), holds: Term::FALSE }],
            tip: Tip::DROPPED,
        }
    }

    fn follow(&mut self, path: Path) -> Result<Tree, Unwind> {
        let mut cut = None;
        loop {
            match recurse(|| self.block(path.clone(), cut)) {
                Err(Unwind::Cut(index)) if index >= path.arrivals && cut.is_none_or(|earlier| index < earlier) => {
                    cut = Some(index)
                }
                outcome => return outcome,
            }
        }
    }

    fn block(&mut self, mut path: Path, cut: Option<usize>) -> Result<Tree, Unwind> {
        self.trail.truncate(path.arrivals);
        let (mut statements, budget) = (Vec::new(), self.arena.workshop.budget);
        self.blocks = self.blocks.saturating_sub(1);
        let mut checked = 0;
        let tree = loop {
            let (before, site) = (path.machine.steps, Some(path.machine.site()));
            if self.blocks == 0 || self.cx.terms.count() > self.most_terms || self.arena.epochs.get() >= MOST_EPOCHS - 1 {
                break self.gap("more paths than are followed at this --effort", None);
            }
            if before >= checked && budget.check().is_err() {
                break self.gap("more than there was time or budget to explore", None);
            }
            checked = if before >= checked { before + STEPS_BETWEEN_CHECKS } else { checked };
            let stop = path.machine.run(&self.cx, STEPS_BETWEEN_CHECKS);
            budget.spend(path.machine.steps - before);
            if !self.transcribe(&mut path.machine, &mut statements) {
                break Tip::DROPPED.into();
            }
            match stop {
                Stop::Paused if path.machine.steps > STEPS_PER_PATH => {
                    break self.gap("a path of millions of instructions", site);
                }
                Stop::Paused if !path.machine.has_just_landed() => {}
                Stop::Paused => match self.arrive(&mut path, cut)? {
                    Some(tree) => break tree,
                    None => continue,
                },
                Stop::Branch(condition) => break self.branch(path, condition)?,
                Stop::Value(term) => break self.enumerate(path, term)?,
                Stop::Impossible => break Tip::DROPPED.into(),
                Stop::Unsupported(what) => break self.gap(what, Some(path.machine.site())),
                Stop::Ended(ending) => break self.leaf(path.machine, ending),
            }
        };
        Ok(tree.after(statements))
    }

    fn leaf(&mut self, mut machine: Machine, ending: Ending) -> Tree {
        self.paths += 1;
        if matches!(ending, Ending::Returned(_)) {
            self.written.extend(machine.changes().writes);
        }
        machine.frame.memory = Default::default();
        Tip::Leaf(Rc::new(machine), ending).into()
    }

    fn place(&self, machine: &Machine) -> Arrival {
        let mut hasher = FxHasher::default();
        machine.calling_context(&self.cx).for_each(|pc| pc.hash(&mut hasher));
        Arrival { site: machine.site(), depth: machine.depth(), height: machine.frame.stack.len(), context: hasher.finish() }
    }

    /// `None` if the path just goes on.
    fn arrive(&mut self, path: &mut Path, cut: Option<usize>) -> Result<Option<Tree>, Unwind> {
        if let Some((_, head)) = path.heads.iter().rfind(|(_, head)| head.is_met_by(&self.cx, &path.machine)) {
            return match head.close(&self.cx, &path.machine) {
                Ok((values, in_range)) => {
                    let mut statements: Vec<Statement> = in_range.into_iter().map(Statement::Assume).collect();
                    let change = if head.epoch.is_some() {
                        self.change(path.machine.changes(), &mut statements)
                    } else {
                        Default::default()
                    };
                    Ok(Some(Tree { statements, tip: Tip::Repeat { id: head.id, values, change } }))
                }
                Err(Some(wider)) => Err(Unwind::Widen(head.id, Box::new(wider))),
                Err(None) => Ok(Some(self.gap("a loop that creates contracts or sets cheatcodes", Some(path.machine.site())))),
            };
        }
        let arrival = self.place(&path.machine);
        let is_cut = cut == Some(self.trail.len());
        let previous = is_cut.then(|| self.trail.iter().rposition(|earlier| *earlier == arrival)).flatten();
        self.trail.push(arrival);
        path.arrivals = self.trail.len();
        if !is_cut {
            return Ok(None);
        }
        // The forks of earlier turns would look like another loop.
        path.visits.retain(|visit| previous.is_none_or(|previous| visit.arrivals <= previous));
        let (id, mut widening) = (self.loops, Widening::default());
        loop {
            self.loops = id + 1;
            let (head, mut inside) = (Rc::new(Head::new(&self.cx, id, &path.machine, widening)), path.clone());
            inside.machine = head.general.clone();
            inside.heads.push((path.arrivals - 1, head.clone()));
            match self.follow(inside) {
                Err(Unwind::Widen(widened, wider)) if widened == id => widening = *wider,
                body => {
                    let mut statements = Vec::new();
                    let state = head.epoch.map(|epoch| (epoch, self.change(path.machine.changes(), &mut statements)));
                    return Ok(Some(Tree {
                        statements,
                        tip: Tip::Loop { id, variables: head.variables(), state, body: Box::new(body?) },
                    }));
                }
            }
        }
    }

    fn branch(&mut self, mut path: Path, condition: Term) -> Result<Tree, Unwind> {
        if path.machine.opcode() == Some(op::JUMPI) {
            let place = self.place(&path.machine);
            let earlier = path.visits.iter().position(|visit| visit.place == place).map(|index| path.visits.remove(index));
            if let Some(earlier) = earlier.as_ref().filter(|earlier| !self.ends_soon(&path, earlier, condition)) {
                return match self.head_since(earlier.arrivals).filter(|index| path.heads.iter().all(|(known, _)| known != index))
                {
                    Some(index) => Err(Unwind::Cut(index)),
                    None => Ok(self.gap("a loop whose head wasn't found", Some(place.site))),
                };
            }
            let (count, countdowns) = (earlier.map_or(1, |earlier| earlier.count + 1), path.machine.countdowns.clone());
            path.visits.push(Visit { place, arrivals: path.arrivals, count, countdowns });
        }
        let (terms, mut sides) = (self.cx.terms, Vec::new());
        for (mut side, literal) in [(path.clone(), terms.not(condition)), (path, condition)] {
            if side.machine.assume(&self.cx, literal) {
                side.machine.specialise(&self.cx, literal);
                sides.push(self.follow(side)?);
            }
        }
        Ok(Tip::Fork(sides).into())
    }

    /// Whether the loop counts towards a small constant, or towards a number that is known to be small.
    fn ends_soon(&self, path: &Path, earlier: &Visit, condition: Term) -> bool {
        let (terms, machine) = (self.cx.terms, &path.machine);
        let is_cheap = |turns: usize| {
            turns <= MOST_UNROLLED_FORKS
                || self.blocks + 40 * turns > MOST_BLOCKS * self.arena.workshop.settings.effort as usize - 200
        };
        let counts_down = machine.countdowns.iter().any(|&(pc, left)| {
            usize::from(left) + earlier.count <= MOST_UNROLLED
                && earlier.countdowns.iter().any(|&before| before.0 == pc && before.1 > left)
        });
        let is_bounded = |condition: Term| {
            let node = terms.node(terms.unary(Op::Not, condition).unwrap_or(condition));
            node.op == Op::Lt && node.args.iter().all(|&side| machine.facts.range(terms, side).high < U256::from(MOST_UNROLLED))
        };
        let turn_is_bounded = path.visits.iter().any(|visit| visit.arrivals >= earlier.arrivals && visit.count > earlier.count);
        earlier.count < MOST_UNROLLED && is_cheap(earlier.count) && (counts_down || is_bounded(condition) || turn_is_bounded)
    }

    /// The arrival that starts the turn in which the trail had that length: the earliest place on the cycle with the least on the stack.
    fn head_since(&self, arrivals: usize) -> Option<usize> {
        let (index, head) =
            self.trail.iter().enumerate().skip(arrivals).min_by_key(|(_, at)| (at.depth, at.height, at.site.pc))?;
        Some(self.trail[..arrivals].iter().rposition(|earlier| earlier == head).unwrap_or(index))
    }

    fn enumerate(&mut self, path: Path, term: Term) -> Result<Tree, Unwind> {
        let (terms, range) = (self.cx.terms, path.machine.facts.range(self.cx.terms, term));
        let values: Vec<U256> = if terms.is_choice(term) {
            terms
                .reachable([term], |part| part == term || terms.is_choice(part))
                .into_iter()
                .filter_map(|leaf| terms.value(leaf))
                .collect()
        } else if range.high - range.low < U256::from(MOST_ENUMERATED) {
            (0..=(range.high - range.low).to::<u64>()).map(|step| range.low + U256::from(step)).collect()
        } else {
            let what = match path.machine.opcode() {
                Some(op::JUMP | op::JUMPI) => "a jump to a computed place",
                Some(op::CREATE | op::CREATE2) => "a contract at a computed address",
                _ => "an operand that must be a constant",
            };
            return Ok(self.gap(what, Some(path.machine.site())));
        };
        let mut sides = Vec::new();
        for value in values {
            let mut side = path.clone();
            if side.machine.assume(&self.cx, terms.eq(term, terms.constant(value))) && side.machine.facts.fix(terms, term, value)
            {
                sides.push(self.follow(side)?);
            }
        }
        Ok(Tip::Fork(sides).into())
    }
}
