//! Runs each function once from an arbitrary state. The resulting [`System`] is all that a search needs.

mod arguments;
pub mod calldata;
mod coverage;
mod inputs;
mod interface;
mod path;
mod system;

pub use inputs::Template;
pub use interface::{Signature, signatures};
pub use path::{Path, writes};
pub use system::{Entry, Summary, System};

use crate::explore::{Explorer, LOOP_BOUND, TIGHT_LOOP_BOUND};
use crate::gaps::{Gap, Gaps};
use crate::genesis::Genesis;
use crate::machine::{Bytes, Cell, Code, CodeId, Context, Ending, Event, Machine, Message, Outside, Symbols, ValueKind, World};
use crate::{Settings, cast};
use alloy_dyn_abi::DynSolType;
use alloy_primitives::{Address, U256};
use calldata::{Encoder, SHAPES, argument};
use indenture_report::Coverage;
use indenture_solver::Solver;
use indenture_term::{Term, Terms};
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

/// Successful paths followed through one function, at the least effort.
const PATHS_PER_FUNCTION: usize = 128;
/// With more than this many, the function is explored again under the tight loop bound.
const PATHS_AT_FULL_BOUND: usize = 48;
/// Words given to the fallback function after a selector that nothing answers to.
const FALLBACK_WORDS: usize = 3;
/// Words added to inferred arguments, in case some were missed.
const SPARE_WORDS: usize = 1;
/// `Panic(1)`.
pub const FAILED_ASSERTION: [u8; 36] =
    alloy_primitives::hex!("4e487b710000000000000000000000000000000000000000000000000000000000000001");

/// The deployed contracts, in any state.
struct AnyState<'a>(&'a Genesis);

impl World for AnyState<'_> {
    fn outside(&self) -> Outside {
        Outside::CallsBack
    }

    fn code(&self, address: Address) -> Option<Arc<Code>> {
        self.0.code(address)
    }

    fn nonce(&self, address: Address) -> u64 {
        self.0.nonce(address)
    }

    fn read(&self, terms: &Terms, cell: Cell, epoch: u32) -> Term {
        // An account that this very transaction creates starts empty.
        let is_new = cell.space.is_contract_state()
            && terms.value(cell.owner).is_some_and(|owner| self.code(cast::address(owner)).is_none());
        if is_new && epoch == 0 { Term::ZERO } else { cell.unknown(terms, epoch) }
    }

    fn contracts(&self) -> Vec<Address> {
        self.0.contracts()
    }

    fn answers_to(&self, address: Address, selector: u32) -> bool {
        self.0.answers_to(address, selector)
    }

    fn first_value(&self, terms: &Terms, term: Term) -> Option<U256> {
        terms.value(self.0.at_first(terms, term))
    }
}

pub fn summarise(terms: &Terms, solver: &Solver, genesis: Genesis, settings: &Settings, gaps: &mut Gaps) -> System {
    let (symbols, visited, world) = (Symbols::default(), RefCell::default(), AnyState(&genesis));
    let template = Template::new(terms, &symbols, genesis.chain_id);
    let (block, origin, gas_price) = (template.block, template.origin, terms.constant(U256::from(cast::GAS_PRICE)));
    let cx =
        Context { terms, world: &world, symbols: &symbols, fork: settings.fork, block, origin, gas_price, visited: &visited };
    let (mut entries, mut paths, mut path_count, mut tightly_bound) = (Vec::new(), Vec::new(), 0, BTreeSet::new());
    for contract in &genesis.contracts {
        for (entry, assumption) in entries_of(&cx, contract.address, &contract.signatures, gaps) {
            let message = Message {
                caller: template.caller,
                address: entry.target,
                value: template.value,
                data: Rc::new(entry.calldata.clone()),
                is_static: false,
                stipend: false,
            };
            let mut machine = Machine::transaction(&cx, message);
            if terms.conjuncts([assumption]).into_iter().all(|condition| machine.assume(&cx, condition)) {
                let mut explored = explore(&cx, solver, &machine, PATHS_AT_FULL_BOUND * settings.effort as usize, LOOP_BOUND);
                if explored.gaps.contains(&Gap::TooManyPaths) {
                    explored = explore(&cx, solver, &machine, PATHS_PER_FUNCTION * settings.effort as usize, TIGHT_LOOP_BOUND);
                    let is_cut = |path: &Path| path.events.iter().any(|event| matches!(event, Event::LoopBound { .. }));
                    tightly_bound.extend(explored.paths.iter().any(is_cut).then(|| entry.quoted()));
                }
                path_count += explored.count;
                paths.extend(explored.paths.into_iter().map(|path| (entries.len(), path)));
                explored.gaps.into_iter().for_each(|gap| gaps.note(gap, entry.quoted()));
            }
            entries.push(entry);
        }
    }
    let visited = visited.into_inner();
    let covered = genesis.scanned_code().into_iter().filter_map(|address| visited.get(&CodeId { address, init: false }));
    let coverage = covered.map(|(code, entered)| coverage::coverage(code, entered)).fold(Coverage::default(), |sum, part| {
        Coverage { blocks: sum.blocks + part.blocks, covered: sum.covered + part.covered }
    });
    let codes = visited.into_iter().map(|(id, (code, _))| (id, code)).collect();
    let mut system = System::new(terms, genesis, template, symbols.meanings(), entries, paths, solver.budget, gaps);
    (system.coverage, system.paths_explored, system.tightly_bound) = (coverage, path_count, tightly_bound);
    system.genesis.ran.extend::<Vec<_>>(codes);
    system
}

struct Explored {
    paths: Vec<Path>,
    /// Those that were dropped included.
    count: u64,
    gaps: Vec<Gap>,
}

fn explore(cx: &Context, solver: &Solver, start: &Machine, most_paths: usize, loop_bound: u8) -> Explored {
    let (mut explorer, mut paths) = (Explorer::new(cx, solver, most_paths, loop_bound), Vec::new());
    explorer
        .explore(start.clone(), |machine, ending| paths.extend(matters(&ending).then(|| Path::new(cx.terms, machine, ending))));
    Explored { paths, count: explorer.paths, gaps: explorer.gaps }
}

/// Ordinary reverts leave nothing behind, and so have no part in any sequence.
fn matters(ending: &Ending) -> bool {
    match ending {
        Ending::Returned(_) | Ending::Invalid => true,
        Ending::Reverted(output) => output.value().is_some_and(|bytes| bytes == FAILED_ASSERTION),
        Ending::Faulted => false,
    }
}

/// Each function in each shape, then a plain payment, then any other selector; with what each assumes.
fn entries_of(cx: &Context, target: Address, signatures: &[Signature], gaps: &mut Gaps) -> Vec<(Entry, Term)> {
    let terms = cx.terms;
    let encode = |selector: Term, types: &[DynSolType], shape| {
        let mut leaves = 0..;
        let mut leaf = |kind: ValueKind| argument(terms, cx.symbols, leaves.next().unwrap_or_default(), kind);
        let words = Encoder { terms, shape, leaf: &mut leaf }.encode(types)?;
        Some(Bytes([&Bytes::from_words(terms, &[selector])[28..], &Bytes::from_words(terms, &words)[..]].concat()))
    };
    let entry = |name: &str, selector: Option<u32>, calldata: Bytes| Entry {
        target,
        name: name.to_owned(),
        selector,
        calldata,
        paths: 0..0,
    };
    let mut entries = Vec::new();
    for signature in signatures {
        let mut types = signature.types();
        let shapes = if types.iter().any(DynSolType::is_dynamic) { &SHAPES[..] } else { &SHAPES[..1] };
        types.extend(vec![DynSolType::FixedBytes(32); if signature.inferred { SPARE_WORDS } else { 0 }]);
        for &shape in shapes {
            match encode(terms.number(signature.selector as usize), &types, shape) {
                Some(calldata) => entries.push((entry(&signature.name, Some(signature.selector), calldata), Term::TRUE)),
                None => gaps.note(Gap::Unsupported("a very large argument"), format!("`{}`", signature.name)),
            }
        }
    }
    entries.push((entry("receive", None, Bytes::default()), Term::TRUE));
    let selector = argument(terms, cx.symbols, u32::MAX, ValueKind::Bits(32));
    let unknown = terms.all(signatures.iter().map(|signature| terms.ne(selector, terms.number(signature.selector as usize))));
    let calldata = encode(selector, &vec![DynSolType::FixedBytes(32); FALLBACK_WORDS], SHAPES[0]);
    entries.extend(calldata.map(|calldata| (entry("fallback", None, calldata), unknown)));
    entries
}
