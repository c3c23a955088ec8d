//! Runs a constructor on symbolic arguments, and merges its paths into the first state.

use super::{Deployer, Deployment};
use crate::cast;
use crate::explore::{Explorer, LOOP_BOUND};
use crate::gaps::Gap;
use crate::input::Contract;
use crate::machine::{Bytes, Cell, Code, CodeId, Context, Ending, Event, Machine, Meaning, Message, Space, Symbols, ValueKind};
use crate::summary::Path;
use crate::summary::calldata::{Encoder, SHAPES, Shape};
use alloy_dyn_abi::{DynSolType, Specifier};
use alloy_primitives::{Address, U256};
use indenture_solver::{Answer, Effort, Model};
use indenture_term::{Op, Range, Term};
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

const MOST_PATHS: usize = 32;
const MOST_TERMS: usize = 500_000;
/// A `uint8` is a token's decimals, or a mode or a count below this.
const SMALL_SETTINGS: usize = 3;
const SOLVER_STEPS: u64 = 2_000_000;
/// Words offered to a constructor whose ABI is unknown.
const UNTYPED_WORDS: usize = 16;

/// How freely the arguments are chosen.
#[derive(Clone, Copy, PartialEq)]
enum Latitude {
    /// Distinct accounts, and numbers of a size that people use.
    Ordinary,
    /// For constructors that refuse those.
    Wide,
}

struct Attempt {
    init: Bytes,
    value: Term,
    leaves: Vec<Term>,
    parties: Vec<Address>,
    ends: Vec<Machine>,
    sampled: Vec<Term>,
    gaps: Vec<Gap>,
    ran: Vec<(CodeId, Arc<Code>)>,
}

impl Deployer<'_> {
    pub(super) fn construct(&mut self, contract: &Contract, code: &[u8]) -> Option<Address> {
        let parameters =
            contract.abi.as_ref().map(|abi| abi.constructor.as_ref().map_or(&[][..], |constructor| &constructor.inputs));
        let given: Vec<Option<Address>> =
            parameters.unwrap_or_default().iter().map(|parameter| self.dependency(parameter)).collect();
        let declared = parameters.and_then(|parameters| parameters.iter().map(|parameter| parameter.resolve().ok()).collect());
        let address = cast::DEPLOYER.create(self.genesis.deployments.len() as u64);
        let types: Vec<DynSolType> = declared.unwrap_or_else(|| self.infer_parameters(code, address));
        let shapes = if types.iter().any(DynSolType::is_dynamic) { &SHAPES[..] } else { &SHAPES[..1] };
        let place = format!("the constructor of `{}`", contract.name);
        for latitude in [Latitude::Ordinary, Latitude::Wide] {
            for &shape in shapes {
                let Some(mut attempt) = self.attempt(code, address, &types, &given, shape, latitude) else { continue };
                let Some(model) = self.keep_feasible(&mut attempt) else { continue };
                attempt.gaps.drain(..).for_each(|gap| self.gaps.note(gap, &place));
                if !self.keep_alike(&mut attempt.ends) {
                    self.gaps.note(Gap::ConstructorVaries, &place);
                }
                self.adopt(attempt, &model, contract, address, code.len(), &types);
                return Some(address);
            }
        }
        self.gaps.note(self.solver.budget.check().err().map_or(Gap::NotDeployed, Gap::from), format!("`{}`", contract.name));
        None
    }

    /// Offers plain words, and sees which are used as offsets and which as addresses.
    fn infer_parameters(&self, code: &[u8], address: Address) -> Vec<DynSolType> {
        let terms = self.terms;
        let mut types = vec![DynSolType::Uint(256); UNTYPED_WORDS];
        loop {
            let Some(attempt) = self.attempt(code, address, &types, &[], SHAPES[1], Latitude::Wide) else { return types };
            // Each of these types has one leaf.
            let position = |term: Term| {
                attempt.leaves.iter().position(|&leaf| leaf == term).filter(|&index| types[index] == DynSolType::Uint(256))
            };
            if let Some(index) = attempt.sampled.iter().find_map(|&term| position(term)) {
                types[index] = DynSolType::Array(Box::new(DynSolType::Address));
                continue;
            }
            let paths: Vec<Path> = attempt.ends.iter().map(|end| Path::new(terms, end.clone(), Ending::Faulted)).collect();
            let immutables =
                attempt.ends.iter().flat_map(|end| end.accounts.values()).flat_map(|account| account.code.bytes.sources());
            let used = terms.subterms(paths.iter().flat_map(|path| path.terms(terms)).chain(immutables));
            let mut found: Vec<Option<DynSolType>> = vec![None; types.len()];
            for &term in &used {
                let narrowed = match (terms.op(term), &terms.node(term).args[..]) {
                    (Op::Slice { low: 0, len }, &[word]) => Some((word, usize::from(len))),
                    (Op::Lt, &[word, limit]) => {
                        terms.value(limit).filter(|limit| limit.is_power_of_two()).map(|limit| (word, limit.trailing_zeros()))
                    }
                    _ => None,
                };
                match narrowed.and_then(|(word, bits)| Some((position(word)?, bits))) {
                    Some((index, 160)) => found[index] = Some(DynSolType::Address),
                    Some((index, 8)) => found[index] = Some(DynSolType::Uint(8)),
                    _ => {}
                }
            }
            let last_used =
                (0..types.len()).rfind(|&index| types[index].is_dynamic() || used.binary_search(&attempt.leaves[index]).is_ok());
            let types: Vec<DynSolType> = found.into_iter().zip(types).map(|(found, offered)| found.unwrap_or(offered)).collect();
            // A constructor may insist on arguments that it never uses.
            let trimmed = types[..last_used.map_or(0, |last| last + 1)].to_vec();
            let suffices = self
                .attempt(code, address, &trimmed, &[], SHAPES[1], Latitude::Wide)
                .is_some_and(|attempt| !attempt.ends.is_empty());
            return if suffices { trimmed } else { types };
        }
    }

    fn attempt(
        &self,
        code: &[u8],
        address: Address,
        types: &[DynSolType],
        given: &[Option<Address>],
        shape: Shape,
        latitude: Latitude,
    ) -> Option<Attempt> {
        let (terms, symbols, visited) = (self.terms, Symbols::default(), RefCell::default());
        let account = |address: Address| terms.constant(cast::word(address));
        let (mut leaves, mut parties) = (Vec::new(), Vec::new());
        let mut leaf = |kind: ValueKind| {
            let number = |bits: u16, usual: U256| terms.variable(Range::bits(bits.into()), usual);
            let value = match (kind, latitude) {
                (ValueKind::Address, _) => {
                    parties.push(cast::party(self.genesis.parties.len() + parties.len()));
                    let is_deployer = if latitude == Latitude::Wide { number(1, U256::ZERO) } else { Term::FALSE };
                    terms.ite(is_deployer, account(cast::DEPLOYER), account(parties[parties.len() - 1]))
                }
                // A choice among constants keeps `10 ** decimals` linear.
                (ValueKind::Unsigned(8), Latitude::Ordinary) => (0..SMALL_SETTINGS)
                    .fold(terms.number(cast::TOKEN_DECIMALS), |rest, small| {
                        terms.ite(number(1, U256::ZERO), terms.number(small), rest)
                    }),
                (ValueKind::Unsigned(bits), Latitude::Ordinary) => number(bits.min(cast::HONEST_BITS), cast::TYPICAL_NUMBER),
                (ValueKind::Unsigned(bits) | ValueKind::Signed(bits), _) => number(bits, cast::TYPICAL_NUMBER),
                (ValueKind::Bool, _) => number(1, U256::ONE),
                (ValueKind::Bits(bits), _) => number(bits, U256::from_be_bytes([b'a'; 32]) >> usize::from(256 - bits)),
            };
            leaves.push(value);
            value
        };
        let mut words = Encoder { terms, shape, leaf: &mut leaf }.encode(types)?;
        let heads = types.iter().scan(0, |next, kind| {
            Some(std::mem::replace(next, *next + if kind.is_dynamic() { 1 } else { kind.minimum_words() }))
        });
        for (head, dependency) in heads.zip(given).filter_map(|(head, given)| Some((head, (*given)?))) {
            words[head] = account(dependency);
        }
        let init = Bytes([Bytes::constant(code).0, Bytes::from_words(terms, &words).0].concat());
        let (deployer, gas_price) = (account(cast::DEPLOYER), terms.constant(U256::from(cast::GAS_PRICE)));
        let (world, block, fork) = (&self.genesis, self.genesis.block, self.settings.fork);
        let cx = Context { terms, world, symbols: &symbols, fork, block, origin: deployer, gas_price, visited: &visited };
        let value = symbols.variable(terms, Meaning::Value, Range::up_to(cast::LARGEST_VALUE), U256::ZERO);
        let message = Message { caller: deployer, address, value, data: Rc::default(), is_static: false, stipend: false };
        let (effort, mut ends) = (self.settings.effort as usize, Vec::new());
        let mut explorer = Explorer::new(&cx, self.solver, MOST_PATHS * effort, MOST_TERMS * effort, LOOP_BOUND);
        explorer.explore(Machine::creation(&cx, message, init.clone()), |machine, ending| {
            if matches!(ending, Ending::Returned(code) if !code.is_empty()) {
                ends.push(machine);
            }
        });
        let (sampled, gaps) = (explorer.sampled, explorer.gaps);
        let ran = visited.take().into_iter().map(|(id, (code, _))| (id, code)).collect();
        Some(Attempt { init, value, leaves, parties, ends, sampled, gaps, ran })
    }

    /// An honest deployment: the guards hold, and whatever it calls does as it is asked.
    fn condition(&self, end: &Machine) -> Term {
        let calls = end
            .events
            .iter()
            .filter_map(|event| if let Event::Call(call) = event { Some([call.accepts, call.honours]) } else { None });
        self.terms.all(end.guards.iter().map(|guard| guard.condition).chain(calls.flatten()))
    }

    /// Drops the paths that can't be taken, and puts first one that can, with its model.
    fn keep_feasible(&self, attempt: &mut Attempt) -> Option<Model> {
        let solve = |end: &Machine, effort: Effort| {
            self.solver.solve(&[&self.genesis.conditions[..], &[self.condition(end)]].concat(), effort)
        };
        attempt.ends.retain(|end| !matches!(solve(end, Effort::Guess), Answer::Unsat));
        attempt.ends.sort_by_key(|end| std::cmp::Reverse((end.accounts.len(), end.events.len())));
        let solved =
            |effort: Effort| {
                attempt.ends.iter().enumerate().find_map(|(index, end)| {
                    if let Answer::Sat(model) = solve(end, effort) { Some((index, model)) } else { None }
                })
            };
        let (index, model) = solved(Effort::Guess).or_else(|| solved(Effort::Steps(SOLVER_STEPS)))?;
        attempt.ends.swap(0, index);
        Some(model)
    }

    /// Keeps the paths that deploy the same code as the first, immutables aside. Returns whether all do.
    fn keep_alike(&self, ends: &mut Vec<Machine>) -> bool {
        let outline = |end: &Machine| -> BTreeMap<Address, (u64, Vec<u8>)> {
            let opcodes = |code: &Code| Code::instructions(&code.plain).map(|(_, opcode)| opcode).collect();
            end.accounts.iter().map(|(&address, account)| (address, (account.nonce, opcodes(&account.code)))).collect()
        };
        let before = ends.len();
        if before > 1 {
            let first = outline(&ends[0]);
            ends.retain(|end| outline(end) == first);
        }
        ends.len() == before
    }

    fn adopt(
        &mut self,
        attempt: Attempt,
        model: &Model,
        contract: &Contract,
        address: Address,
        code_len: usize,
        types: &[DynSolType],
    ) {
        let terms = self.terms;
        let conditions: Vec<Term> = attempt.ends.iter().map(|end| self.condition(end)).collect();
        let merge = |of_path: &dyn Fn(usize) -> Term| {
            (1..conditions.len()).fold(of_path(0), |rest, path| terms.ite(conditions[path], of_path(path), rest))
        };
        let explored = attempt.ends.iter().map(|end| Path::new(terms, end.clone(), Ending::Returned(Bytes::default())));
        let paths: Vec<Path> = explored.map(|path| path.flatten(terms, None, &|_| None).unwrap_or(path)).collect();
        let touched: BTreeSet<Cell> =
            paths.iter().flat_map(Path::writes).map(|write| write.cell).filter(|cell| cell.space != Space::Transient).collect();
        let value = |cell: Cell, path: &Path| {
            cell.after(terms, path.writes().map(|write| (write.cell, write.value)), || self.genesis.value(terms, cell))
        };
        let cells: Vec<(Cell, Term)> = touched.into_iter().map(|cell| (cell, merge(&|path| value(cell, &paths[path])))).collect();
        self.genesis.cells.extend(cells);
        let created: BTreeSet<Address> = attempt.ends[0].accounts.keys().copied().collect();
        for created in created {
            let versions: Vec<_> = attempt.ends.iter().map(|end| &end.accounts[&created]).collect();
            let code = merge_immutables(self.terms, &versions.iter().map(|version| &*version.code).collect::<Vec<_>>(), merge);
            match versions[0].new {
                true => self.admit(created, Arc::new(code), versions[0].nonce, created, (created == address).then_some(contract)),
                false => _ = self.genesis.accounts.insert(created, (Arc::new(code), versions[0].nonce)),
            }
        }
        let genesis = &mut self.genesis;
        genesis.conditions.push(terms.any(conditions.iter().copied()));
        let numbers =
            attempt.leaves.into_iter().filter(|&leaf| terms.op(leaf) == Op::Var && terms.preferred(leaf) == cast::TYPICAL_NUMBER);
        genesis.typical.extend(numbers.map(|number| (number, U256::ZERO)));
        genesis.typical.iter_mut().for_each(|(number, value)| *value = model.value(terms, *number));
        genesis.parties.extend(attempt.parties);
        genesis.ran.extend(attempt.ran);
        let parameters = format!("({})", types.iter().map(DynSolType::sol_type_name).collect::<Vec<_>>().join(","));
        genesis.deployments.push(Deployment { address, init: attempt.init, code_len, parameters, value: attempt.value, paths });
    }
}

/// One code for all paths, given how to choose among their values.
fn merge_immutables(terms: &indenture_term::Terms, versions: &[&Code], merge: impl Fn(&dyn Fn(usize) -> Term) -> Term) -> Code {
    let mut bytes = versions[0].bytes.clone();
    for (pc, _) in Code::instructions(&versions[0].plain)
        .filter(|&(pc, opcode)| opcode == revm::bytecode::opcode::PUSH32 && pc + 33 <= versions[0].plain.len())
    {
        let word = merge(&|path| versions[path].bytes.word(terms, pc + 1));
        bytes[pc + 1..pc + 33].copy_from_slice(&Bytes::from_words(terms, &[word]));
    }
    Code::new(bytes)
}
