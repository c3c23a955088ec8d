//! Builds the first state: the subject, with the libraries and contracts that it needs.

use super::precomputed::recognise_hashes;
use super::{Genesis, Target};
use crate::gaps::{Gap, Gaps};
use crate::input::{Bundle, Bytecode, Chain, Contract, ContractKind, implementation};
use crate::machine::{Block, Bytes, Code, Symbols, World, selectors};
use crate::source::identify;
use crate::summary::{Template, signatures};
use crate::{Settings, cast};
use alloy_json_abi::Param;
use alloy_primitives::{Address, U256};
use indenture_solver::Solver;
use indenture_term::{Range, Terms};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// From Ethereum's first block to 2033, so that a sale window fixed in the code can be met.
const DEPLOYMENT_TIMES: (u64, u64) = (1_438_269_988, 2_000_000_000);
const USUAL_TIME: u64 = 1_800_000_000;
const DEPLOYMENT_BLOCKS: (u64, u64) = (1_000, 40_000_000);
const USUAL_BLOCK: u64 = 24_000_000;
/// Contracts that take part besides the scanned ones.
const MOST_COMPANIONS: usize = 8;

pub struct Deployer<'a> {
    pub(super) terms: &'a Terms,
    pub(super) solver: &'a Solver<'a>,
    pub(super) bundle: &'a Bundle,
    pub(super) settings: &'a Settings,
    pub(super) gaps: &'a mut Gaps,
    pub(super) genesis: Genesis,
    /// `None` while the deployment is under way, and if it failed.
    deployed: FxHashMap<usize, Option<Address>>,
}

impl<'a> Deployer<'a> {
    pub fn new(terms: &'a Terms, solver: &'a Solver<'a>, bundle: &'a Bundle, settings: &'a Settings, gaps: &'a mut Gaps) -> Self {
        let between = |(low, high): (u64, u64), usual: u64| {
            terms.variable(Range::new(U256::from(low), U256::from(high)), U256::from(usual))
        };
        let (timestamp, number) = (between(DEPLOYMENT_TIMES, USUAL_TIME), between(DEPLOYMENT_BLOCKS, USUAL_BLOCK));
        let genesis = Genesis {
            chain_id: 1,
            block: Block { timestamp, number, ..Template::new(terms, &Symbols::default(), 1).block },
            contracts: Vec::new(),
            deployments: Vec::new(),
            placed: Vec::new(),
            parties: Vec::new(),
            conditions: Vec::new(),
            typical: Vec::new(),
            cells: Vec::new(),
            token_stock: U256::ZERO,
            ran: Default::default(),
            chain: None,
            chain_error: Default::default(),
            accounts: Default::default(),
            fetched: Default::default(),
        };
        Self { terms, solver, bundle, settings, gaps, genesis, deployed: FxHashMap::default() }
    }

    /// Deploys a contract of the bundle. If that fails, there is nothing to scan and a gap says why.
    pub fn contract(mut self, index: usize) -> Genesis {
        let subject = self.deploy(index);
        let companions = self.genesis.contracts.iter().filter(|contract| Some(contract.address) != subject).count();
        if companions > MOST_COMPANIONS {
            self.gaps.note(
                Gap::Unsupported("a call to any but the first companions"),
                format!("`{}`", self.bundle.contracts[index].name),
            );
        }
        let mut kept = 0..MOST_COMPANIONS;
        self.genesis.contracts.iter_mut().for_each(|contract| contract.scanned = Some(contract.address) == subject);
        self.genesis.contracts.retain(|contract| subject.is_some() && (contract.scanned || kept.next().is_some()));
        self.genesis.contracts.sort_by_key(|contract| !contract.scanned);
        self.genesis
    }

    /// Takes contracts as they stand on a chain. `parties` are accounts known to have a stake in them.
    pub fn on_chain(mut self, chain: Arc<dyn Chain>, addresses: &[Address], parties: Vec<Address>) -> Genesis {
        let number = |value: u64| self.terms.constant(U256::from(value));
        if let Some(head) = chain.head() {
            let (number, timestamp, chain_id) = (number(head.number), number(head.timestamp), number(head.chain_id));
            (self.genesis.block, self.genesis.chain_id) =
                (Block { number, timestamp, chain_id, ..self.genesis.block }, head.chain_id);
        }
        (self.genesis.chain, self.genesis.parties) = (Some(chain.clone()), parties);
        for &address in addresses {
            let Some(code) = self.genesis.code(address) else { continue };
            let nonce = self.genesis.nonce(address);
            let logic = implementation(&*chain, address).map_err(|error| self.genesis.chain_error.set(error)).ok().flatten();
            self.admit(address, code, nonce, logic.unwrap_or(address), None);
        }
        self.genesis
    }

    fn deploy(&mut self, index: usize) -> Option<Address> {
        if let Some(&known) = self.deployed.get(&index) {
            return known;
        }
        self.deployed.insert(index, None);
        let contract = &self.bundle.contracts[index];
        let address = match (&contract.creation, &contract.runtime) {
            (Some(creation), _) => {
                let code = self.link(creation);
                recognise_hashes(self.terms, &code);
                self.construct(contract, &code)
            }
            (None, Some(runtime)) => {
                let code = Arc::new(Code::new(Bytes::constant(&self.link(runtime))));
                let address = cast::ACCOMPLICE.create(u64::MAX - 1 - index as u64);
                self.genesis.placed.push(address);
                self.admit(address, code, 1, address, Some(contract));
                Some(address)
            }
            (None, None) => None,
        };
        self.deployed.insert(index, address);
        address
    }

    /// A library that the bundle lacks becomes an outside account.
    fn link(&mut self, bytecode: &Bytecode) -> Vec<u8> {
        let mut code = bytecode.bytes.clone();
        for link in &bytecode.links {
            let is_it = |contract: &Contract| contract.kind == ContractKind::Library && contract.name == link.library;
            let deployed = self.bundle.contracts.iter().position(is_it).and_then(|index| self.deploy(index));
            let address = deployed.unwrap_or_else(|| Address::from_word(alloy_primitives::keccak256(&link.library)));
            if let Some(place) = code.get_mut(link.offset..link.offset + 20) {
                place.copy_from_slice(address.as_slice());
            }
        }
        code
    }

    /// Deploys the contract of the bundle that a parameter's type names. Tokens are left to the standard model, in
    /// which people already hold some.
    pub(super) fn dependency(&mut self, parameter: &Param) -> Option<Address> {
        let name = parameter.internal_type()?.as_contract()?;
        let index = self.bundle.contracts.iter().position(|contract| contract.name == name)?;
        let has = |selector: u32| {
            self.bundle.contracts[index]
                .abi
                .iter()
                .flat_map(|abi| abi.functions())
                .any(|f| f.selector() == selector.to_be_bytes())
        };
        if has(selectors::BALANCE_OF) && has(selectors::TRANSFER_FROM) && has(selectors::TRANSFER) {
            None
        } else {
            self.deploy(index)
        }
    }

    pub(super) fn admit(&mut self, address: Address, code: Arc<Code>, nonce: u64, logic: Address, contract: Option<&Contract>) {
        self.genesis.accounts.insert(address, (code.clone(), nonce));
        let code = self.genesis.code(logic).unwrap_or(code);
        recognise_hashes(self.terms, &code.plain);
        let contract = contract.or_else(|| identify(self.bundle, &code.plain, false).map(|(contract, _)| contract));
        if contract.is_none_or(|contract| contract.kind != ContractKind::Library) && !code.plain.is_empty() {
            let name = contract.map_or_else(|| address.to_string(), |contract| contract.name.clone());
            let signatures = signatures(contract.and_then(|contract| contract.abi.as_ref()), &code.plain);
            self.genesis.contracts.push(Target { address, name, signatures, scanned: true, logic });
        }
    }
}
