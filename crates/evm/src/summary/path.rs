//! One path through a function, in terms of its inputs and of the state that it starts from.

use crate::machine::{
    Cell, Ending, Event, Function, Guard, Machine, OutsideCall, Payment, Site, Space, Wrap, WrapKind, Write, hashed_root,
};
use alloy_primitives::Address;
use indenture_solver::Facts;
use indenture_term::{Memo, Op, Substitution, Term, Terms};
use rustc_hash::FxHashSet;

const SHOWN_DEPTH: usize = 6;

#[derive(Clone, Debug)]
pub struct Path {
    pub guards: Vec<Guard>,
    pub events: Vec<Event>,
    pub ending: Ending,
    pub end: Site,
    /// The last `JUMPI` before the end, whether or not it forked.
    pub last_branch: Option<Site>,
}

/// Gives the value of a cell that no transaction can change.
pub type Constants<'a> = &'a dyn Fn(Cell) -> Option<Term>;

impl Path {
    pub fn new(terms: &Terms, mut machine: Machine, ending: Ending) -> Self {
        // Signed arithmetic wraps as a matter of course, and so do slots counted from a hash.
        let is_routine = |term: &Term| machine.signed.contains(term) || hashed_root(terms, *term).is_some();
        let routine = |wrap: &Wrap| {
            wrap.operands.iter().any(|term| terms.op(*term) != Op::Const && is_routine(term)) || is_routine(&wrap.result)
        };
        machine.events.retain(|event| !matches!(event, Event::Wrap(wrap) if routine(wrap)));
        Self { end: machine.site(), last_branch: machine.last_branch, guards: machine.guards, events: machine.events, ending }
    }

    pub fn commits(&self) -> bool {
        matches!(self.ending, Ending::Returned(_))
    }

    pub fn conditions(&self) -> impl Iterator<Item = Term> {
        self.guards.iter().map(|guard| guard.condition)
    }

    pub fn writes(&self) -> impl DoubleEndedIterator<Item = &Write> {
        writes(&self.events)
    }

    pub fn stores(&self) -> impl Iterator<Item = &Write> {
        self.writes().filter(|write| write.cell.space == Space::Storage)
    }

    pub fn payments(&self) -> impl Iterator<Item = &Payment> {
        self.events.iter().filter_map(|event| if let Event::Payment(payment) = event { Some(payment) } else { None })
    }

    pub fn calls(&self) -> impl Iterator<Item = &OutsideCall> {
        self.events.iter().filter_map(|event| if let Event::Call(call) = event { Some(&**call) } else { None })
    }

    pub fn wraps(&self) -> impl Iterator<Item = &Wrap> {
        self.events.iter().filter_map(|event| if let Event::Wrap(wrap) = event { Some(wrap) } else { None })
    }

    /// Where the path destroys a contract, and which.
    pub fn self_destruct(&self) -> Option<(Site, Address)> {
        self.events
            .iter()
            .find_map(|event| if let Event::SelfDestruct { site, account } = event { Some((*site, *account)) } else { None })
    }

    /// Where the path reads this value of the block or the transaction, as near as can be to `near`.
    pub fn observation(&self, observed: Term, near: Site) -> Option<Site> {
        let site = |event: &Event| {
            if let Event::Observe { site, value, .. } = event { (*value == observed).then_some(*site) } else { None }
        };
        self.events.iter().filter_map(site).min_by_key(|site| (site.code != near.code, site.pc.abs_diff(near.pc)))
    }

    /// The same path with every term changed.
    pub fn map(&self, terms: &Terms, change: &mut impl FnMut(Term) -> Term) -> Path {
        let guards = self.guards.iter().map(|guard| Guard { condition: change(guard.condition), ..*guard }).collect();
        let events = self.events.iter().map(|event| event.map(terms, change)).collect();
        let ending = match &self.ending {
            Ending::Returned(output) => Ending::Returned(output.map(terms, change)),
            other => other.clone(),
        };
        Path { guards, events, ending, ..*self }
    }

    /// Every term that the path mentions.
    pub fn terms(&self, terms: &Terms) -> Vec<Term> {
        let mut found: Vec<Term> = self.conditions().collect();
        let mut note = |term: Term| {
            found.push(term);
            term
        };
        self.events.iter().for_each(|event| _ = event.map(terms, &mut note));
        if let Ending::Returned(output) = &self.ending {
            found.extend(output.sources());
        }
        found
    }

    /// Its guards and writes, for logs.
    pub fn show(&self, terms: &Terms) -> String {
        let show = |term: Term| terms.show(term, SHOWN_DEPTH);
        let guards = self.guards.iter().map(|guard| format!("\n  {}: if {}", guard.site.pc, show(guard.condition)));
        let writes = self.writes().map(|Write { cell, value, site }| {
            format!("\n  {}: {:?}[{}] = {}", site.pc, cell.space, show(cell.key), show(*value))
        });
        guards.chain(writes).collect()
    }

    /// The first word that the path returns.
    pub fn result(&self, terms: &Terms) -> Option<Term> {
        if let Ending::Returned(output) = &self.ending { (output.len() >= 32).then(|| output.word(terms, 0)) } else { None }
    }

    /// Whether it commits, and changes or calls something.
    pub fn acts(&self) -> bool {
        let acts = |event: &Event| match event {
            Event::Write(write) => write.cell.space != Space::Transient,
            Event::Call(call) => call.opens_epoch || call.value != Term::ZERO,
            other => matches!(other, Event::SelfDestruct { .. } | Event::Create { .. }),
        };
        self.commits() && self.events.iter().any(acts)
    }

    /// The path when nobody calls back, so that it reads only epoch 0; or when somebody does just before epoch
    /// `callback`, whose state is then read as epoch 1. `None` if it can't be taken.
    pub fn flatten(&self, terms: &Terms, callback: Option<u32>, constants: Constants) -> Option<Path> {
        let mut epochs = vec![0];
        let opens = |event: &Event| matches!(event, Event::Call(call) if call.opens_epoch);
        epochs.extend((0..self.events.len()).filter(|&index| opens(&self.events[index])));
        let flatten = Flatten { events: &self.events, epochs, callback, constants, memo: Memo::default() };
        let (mut guards, mut facts, known) = (Vec::new(), Facts::default(), Memo::default());
        let simplify = |term: Term| terms.substitute(terms.substitute(term, &flatten), &known);
        for guard in &self.guards {
            for condition in terms.conjuncts([simplify(guard.condition)]) {
                facts.assume(terms, condition).then_some(())?;
                guards.push(Guard { condition, site: guard.site });
                known.borrow_mut().extend(consequences(terms, condition));
            }
        }
        // What was simplified under the early guards may now simplify further.
        let known = Memo::new(guards.iter().flat_map(|guard| consequences(terms, guard.condition)).collect());
        let effects = Path { guards: Vec::new(), ..self.clone() };
        let mut path = Path { guards, ..effects.map(terms, &mut |term| terms.substitute(simplify(term), &known)) };
        for (event, original) in path.events.iter_mut().zip(&self.events) {
            // A wrap that the path has tested for is handled by it.
            if let (Event::Wrap(wrap), Event::Wrap(original)) = (event, original) {
                let tested = self.conditions().any(|condition| condition == original.condition);
                wrap.condition =
                    if tested || facts.decide(terms, wrap.condition) == Some(false) { Term::FALSE } else { wrap.condition };
            }
        }
        path.drop_idle_events(terms, callback.is_some());
        Some(path)
    }

    fn drop_idle_events(&mut self, terms: &Terms, called_back: bool) {
        let changes = |write: &Write| called_back || Cell::read_by(terms, write.value) != Some((write.cell, 0));
        let mut changed: FxHashSet<Space> = FxHashSet::default();
        let wraps_matter = self.wraps().any(|wrap| wrap.condition != Term::FALSE);
        let sinks =
            self.conditions().chain(self.stores().map(|write| write.value)).chain(self.payments().map(|payment| payment.amount));
        let sinks: Vec<Term> = sinks.collect();
        let through = |term: Term| !matches!(terms.op(term), Op::Apply { .. } | Op::Hash { .. });
        let reached: FxHashSet<Term> =
            if wraps_matter { terms.reachable(sinks, through).into_iter().collect() } else { FxHashSet::default() };
        // Full-precision multiplication wraps on purpose.
        let modular = reached.iter().map(|&term| terms.node(term)).filter(|node| node.op == Op::MulMod);
        let products: Vec<Term> = modular.map(|node| terms.mul(node.args[0], node.args[1])).collect();
        let is_full_precision = |wrap: &Wrap| {
            let is_product = |term: Term| products.contains(&term) || terms.op(term) == Op::MulMod;
            !products.is_empty() && terms.subterms([wrap.result]).into_iter().any(is_product)
        };
        self.events.retain(|event| match event {
            Event::Write(write) if changes(write) => {
                changed.insert(write.cell.space);
                true
            }
            // Writing back the first value is no change, unless it undoes one.
            Event::Write(write) => changed.contains(&write.cell.space),
            Event::Payment(payment) => payment.amount != Term::ZERO,
            Event::Wrap(wrap) => {
                wrap.condition != Term::FALSE
                    && !is_full_precision(wrap)
                    && reached.contains(&wrap.result)
                    && is_number(terms, wrap)
            }
            _ => true,
        });
    }
}

pub fn writes(events: &[Event]) -> impl DoubleEndedIterator<Item = &Write> {
    events.iter().filter_map(|event| if let Event::Write(write) = event { Some(write) } else { None })
}

/// Masks also unpack slots and cut hashes down, and hashes are mixed by wrapping arithmetic.
fn is_number(terms: &Terms, wrap: &Wrap) -> bool {
    let computed = |term: Term| matches!(terms.op(term), Op::Var | Op::Add | Op::Sub | Op::Monus | Op::Mul | Op::Div);
    let is_bits = |term: Term| matches!(terms.op(term), Op::Hash { .. } | Op::Xor | Op::Or | Op::And);
    let parts = terms.reachable(wrap.operands, |term| !matches!(terms.op(term), Op::Apply { .. } | Op::Eq | Op::Lt));
    !parts.into_iter().any(is_bits) && (wrap.kind != WrapKind::Truncate || wrap.operands.into_iter().any(computed))
}

/// Terms that have a simpler equal once the condition holds.
fn consequences(terms: &Terms, condition: Term) -> Vec<(Term, Term)> {
    let mut found = vec![(condition, Term::TRUE)];
    if let Some(negated) = terms.unary(Op::Not, condition) {
        found.push((negated, Term::FALSE));
        if let Some((a, b)) =
            terms.binary(Op::Lt, negated).filter(|&(a, b)| terms.op(terms.sub(a, b)) == Op::Sub && terms.value(a).is_none())
        {
            found.push((terms.sub(a, b), terms.monus(a, b)));
        }
    }
    found.extend(terms.binary(Op::Eq, condition).filter(|&(_, value)| terms.value(value).is_some()));
    found
}

struct Flatten<'a> {
    events: &'a [Event],
    /// Where in `events` each epoch starts.
    epochs: Vec<usize>,
    callback: Option<u32>,
    constants: Constants<'a>,
    memo: Memo,
}

impl Substitution for Flatten<'_> {
    fn memo(&self) -> &Memo {
        &self.memo
    }

    fn function(&self, terms: &Terms, function: u32, args: &[Term]) -> Option<Term> {
        let Function::Read(space, epoch) = Function::numbered(function) else { return None };
        let cell = Cell { space, owner: args[0], key: args[1] };
        let since = self.callback.filter(|&callback| callback <= epoch);
        let earlier = &self.events[self.epochs[since.unwrap_or(0) as usize]..self.epochs[epoch as usize]];
        let resolve = |write: &Write| {
            let [owner, key, value] = [write.cell.owner, write.cell.key, write.value].map(|term| terms.substitute(term, self));
            (Cell { space, owner, key }, value)
        };
        let before = || (self.constants)(cell).unwrap_or_else(|| cell.unknown(terms, since.is_some().into()));
        Some(cell.after(terms, writes(earlier).filter(|write| write.cell.space == space).map(resolve), before))
    }
}
