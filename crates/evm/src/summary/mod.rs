//! Runs each function once from an arbitrary state. The resulting [`System`] is all that a search needs.

mod arguments;
pub mod calldata;
mod coverage;
mod functions;
mod inputs;
mod interface;
mod path;
mod system;

pub use functions::FAILED_ASSERTION;
pub use inputs::Template;
pub use interface::{Signature, signatures};
pub use path::{Path, writes};
pub use system::{Entry, Summary, System};

use crate::gaps::Gaps;
use crate::genesis::Genesis;
use crate::machine::{Cell, Code, CodeId, Context, Outside, Symbols, World};
use crate::{Settings, cast};
use alloy_primitives::{Address, U256};
use functions::{Explored, Functions};
use indenture_report::Coverage;
use indenture_solver::Solver;
use indenture_term::{Term, Terms};
use std::cell::RefCell;
use std::sync::Arc;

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
    let mut functions = Functions::new(&cx, solver, template, settings.effort as usize, gaps);
    genesis.contracts.iter().for_each(|contract| functions.explore_contract(contract));
    let Explored { entries, paths, count, tightly_bound } = functions.explored;
    let visited = visited.into_inner();
    let covered = genesis.scanned_code().into_iter().filter_map(|address| visited.get(&CodeId { address, init: false }));
    let coverage = covered.map(|(code, entered)| coverage::coverage(code, entered)).fold(Coverage::default(), |sum, part| {
        Coverage { blocks: sum.blocks + part.blocks, covered: sum.covered + part.covered }
    });
    let codes = visited.into_iter().map(|(id, (code, _))| (id, code)).collect();
    let mut system = System::new(terms, genesis, template, symbols.meanings(), entries, paths, solver.budget, gaps);
    (system.coverage, system.paths_explored, system.tightly_bound) = (coverage, count, tightly_bound);
    system.genesis.ran.extend::<Vec<_>>(codes);
    system
}
