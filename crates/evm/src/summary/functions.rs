//! Calls each function of a contract with symbolic arguments, in each shape, and collects the paths.

use super::calldata::{Encoder, SHAPES, Shape, argument, unusual_shapes};
use super::{Entry, Path, Signature, Template};
use crate::explore::{Explorer, LOOP_BOUND, TIGHT_LOOP_BOUND};
use crate::gaps::{Gap, Gaps};
use crate::genesis::Target;
use crate::machine::{Bytes, Context, Ending, Event, Machine, Message, ValueKind};
use alloy_dyn_abi::DynSolType;
use alloy_primitives::{Address, hex};
use indenture_solver::Solver;
use indenture_term::Term;
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;
use std::rc::Rc;

/// Successful paths followed through one function, at the least effort.
const PATHS_PER_FUNCTION: usize = 128;
/// With more than this many, the function is explored again under the tight loop bound.
const PATHS_AT_FULL_BOUND: usize = 48;
/// Terms for all of a contract's functions, at the least effort. Each may take a share of what the earlier ones left.
const TERMS_PER_CONTRACT: usize = 1_500_000;
const SHARES: usize = 8;
/// Enough for an ordinary function, however little is left.
const LEAST_SHARE: usize = 10_000;
/// Guards and events kept for one call's failed assertions. Past that, only those at new places are kept.
const FAILURE_RECORDS: usize = 50_000;
/// Words given to the fallback function after a selector that nothing answers to.
const FALLBACK_WORDS: usize = 3;
/// Words added to inferred arguments, in case some were missed.
const SPARE_WORDS: usize = 1;
/// `Panic(1)`.
pub const FAILED_ASSERTION: [u8; 36] = hex!("4e487b710000000000000000000000000000000000000000000000000000000000000001");

#[derive(Default)]
pub(super) struct Explored {
    pub entries: Vec<Entry>,
    /// Each with the index of its entry.
    pub paths: Vec<(usize, Path)>,
    /// Those that revert included.
    pub count: u64,
    pub tightly_bound: BTreeSet<String>,
}

/// The paths of one entry.
#[derive(Default)]
struct Call {
    paths: Vec<Path>,
    count: u64,
    gaps: Vec<Gap>,
    is_tightly_bound: bool,
}

pub(super) struct Functions<'a> {
    cx: &'a Context<'a>,
    solver: &'a Solver<'a>,
    template: Template,
    effort: usize,
    gaps: &'a mut Gaps,
    pub explored: Explored,
}

impl<'a> Functions<'a> {
    pub fn new(cx: &'a Context<'a>, solver: &'a Solver<'a>, template: Template, effort: usize, gaps: &'a mut Gaps) -> Self {
        Self { cx, solver, template, effort, gaps, explored: Explored::default() }
    }

    /// Each function, then a plain payment, then any other selector.
    pub fn explore_contract(&mut self, contract: &Target) {
        let terms = self.cx.terms;
        contract.signatures.iter().for_each(|signature| self.explore_function(contract.address, signature));
        let selector = argument(terms, self.cx.symbols, u32::MAX, ValueKind::Bits(32));
        let is_unknown =
            contract.signatures.iter().map(|signature| terms.ne(selector, terms.number(signature.selector as usize)));
        let other = self.calldata(selector, &vec![DynSolType::FixedBytes(32); FALLBACK_WORDS], SHAPES[0]).unwrap_or_default();
        for (name, calldata, assumed) in [("receive", Bytes::default(), Vec::new()), ("fallback", other, is_unknown.collect())] {
            let entry = Entry { target: contract.address, name: name.to_owned(), selector: None, calldata, paths: 0..0 };
            let call = self.call(&entry, &assumed);
            self.keep(entry, call);
        }
    }

    fn explore_function(&mut self, target: Address, signature: &Signature) {
        let (mut types, place) = (signature.types(), format!("`{}`", signature.name));
        let dynamic = types.iter().filter(|kind| kind.is_dynamic()).count();
        types.extend(vec![DynSolType::FixedBytes(32); if signature.inferred { SPARE_WORDS } else { 0 }]);
        let usual = SHAPES.into_iter().take(if dynamic == 0 { 1 } else { SHAPES.len() }).map(|shape| (shape, true));
        let (mut can_commit, mut is_crowded) = (false, false);
        for (shape, is_usual) in usual.chain(unusual_shapes(dynamic).filter(|_| dynamic > 0).map(|shape| (shape, false))) {
            if is_crowded && !is_usual {
                return;
            }
            let Some(calldata) = self.calldata(self.cx.terms.number(signature.selector as usize), &types, shape) else {
                self.gaps.note(Gap::Unsupported("a very large argument"), &place);
                continue;
            };
            let entry = Entry { target, name: signature.name.clone(), selector: Some(signature.selector), calldata, paths: 0..0 };
            let covered = self.blocks_entered();
            let call = self.call(&entry, &[]);
            let commits = call.paths.iter().any(Path::commits);
            if is_usual || commits && (!can_commit || self.blocks_entered() > covered) {
                is_crowded |= call.gaps.contains(&Gap::TooManyPaths);
                self.keep(entry, call);
            }
            can_commit |= commits;
        }
        if dynamic > 0 && !can_commit {
            self.gaps.note(Gap::Unsupported("a call with arguments of a length that it accepts"), place);
        }
    }

    fn blocks_entered(&self) -> usize {
        self.cx.visited.borrow().values().map(|(_, entered)| entered.iter().filter(|&&entered| entered).count()).sum()
    }

    fn calldata(&self, selector: Term, types: &[DynSolType], shape: Shape) -> Option<Bytes> {
        let (terms, mut leaves) = (self.cx.terms, 0..);
        let mut leaf = |kind: ValueKind| argument(terms, self.cx.symbols, leaves.next().unwrap_or_default(), kind);
        let words = Encoder { terms, shape, leaf: &mut leaf }.encode(types)?;
        Some(Bytes([&Bytes::from_words(terms, &[selector])[28..], &Bytes::from_words(terms, &words)[..]].concat()))
    }

    fn call(&self, entry: &Entry, assumed: &[Term]) -> Call {
        let (Template { caller, value, .. }, data) = (self.template, Rc::new(entry.calldata.clone()));
        let mut start = Machine::transaction(
            self.cx,
            Message { caller, address: entry.target, value, data, is_static: false, stipend: false },
        );
        if !assumed.iter().all(|&condition| start.assume(self.cx, condition)) {
            return Call::default();
        }
        let call = self.follow(&start, PATHS_AT_FULL_BOUND, LOOP_BOUND);
        if !call.gaps.contains(&Gap::TooManyPaths) {
            return call;
        }
        let call = self.follow(&start, PATHS_PER_FUNCTION, TIGHT_LOOP_BOUND);
        let is_cut = call.paths.iter().flat_map(|path| &path.events).any(|event| matches!(event, Event::LoopBound { .. }));
        Call { is_tightly_bound: is_cut, ..call }
    }

    fn follow(&self, start: &Machine, most_paths: usize, loop_bound: u8) -> Call {
        let room = ((TERMS_PER_CONTRACT * self.effort).saturating_sub(self.cx.terms.count()) / SHARES).max(LEAST_SHARE);
        let mut explorer = Explorer::new(self.cx, self.solver, most_paths * self.effort, room, loop_bound);
        let (mut paths, mut failed_at, mut records, mut has_dropped) = (Vec::new(), FxHashSet::default(), 0, false);
        explorer.explore(start.clone(), |machine, ending| {
            let Some(path) = matters(&ending).then(|| Path::new(self.cx.terms, machine, ending)) else { return };
            records += if path.commits() { 0 } else { path.guards.len() + path.events.len() };
            match path.commits() || failed_at.insert(path.last_branch) || records <= FAILURE_RECORDS * self.effort {
                true => paths.push(path),
                false => has_dropped = true,
            }
        });
        explorer.gaps.extend(has_dropped.then_some(Gap::TooManyPaths));
        tracing::debug!(
            "kept {} of {} paths; {records} records of failures, {} terms",
            paths.len(),
            explorer.paths,
            self.cx.terms.count()
        );
        Call { paths, count: explorer.paths, gaps: explorer.gaps, is_tightly_bound: false }
    }

    fn keep(&mut self, entry: Entry, call: Call) {
        let explored = &mut self.explored;
        call.gaps.into_iter().for_each(|gap| self.gaps.note(gap, entry.quoted()));
        explored.count += call.count;
        explored.tightly_bound.extend(call.is_tightly_bound.then(|| entry.quoted()));
        explored.paths.extend(call.paths.into_iter().map(|path| (explored.entries.len(), path)));
        explored.entries.push(entry);
    }
}

/// Ordinary reverts leave nothing behind, and so have no part in any sequence.
fn matters(ending: &Ending) -> bool {
    match ending {
        Ending::Returned(_) | Ending::Invalid => true,
        Ending::Reverted(output) => output.value().is_some_and(|bytes| bytes == FAILED_ASSERTION),
        Ending::Faulted => false,
    }
}
