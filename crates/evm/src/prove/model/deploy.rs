//! The start of every run: a constructor with any arguments, a deployer contract, or a test's `setUp()`.

use super::calldata::{self, Arguments};
use super::explore::Explorer;
use super::tree::{Tip, Tree};
use super::workshop::{Named, Setting, Workshop};
use super::world::{Arena, Birth, Member};
use crate::cast;
use crate::input::{Bundle, Bytecode, Contract, ContractKind};
use crate::machine::{Bytes, Cell, Code, Dial, Ending, Machine, Meaning, Message, SVM, Space, VM};
use crate::prove::replay::Tag;
use crate::source::identify;
use alloy_dyn_abi::{DynSolType, Specifier};
use alloy_primitives::{Address, U256, address, keccak256};
use indenture_prover::{Purpose, Statement};
use indenture_term::{Range, Term};
use revm::bytecode::opcode as op;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

/// As in Foundry.
pub const TEST_SENDER: Address = address!("0x1804c8AB1F12E6bbf3894d4083f33e07309d1f38");
pub const TEST_ADDRESS: Address = address!("0x7FA9385bE102ac3EAc297483Dd6233D62b3e1496");
pub const TEST_ETHER: U256 = U256::from_limbs([u64::MAX, u32::MAX as u64, 0, 0]);
pub const TEST_CHAIN: u64 = 31_337;
/// Words offered to a constructor whose ABI is unknown, besides any number more.
const UNTYPED_WORDS: usize = 8;

/// What is deployed, and how.
pub struct Plan<'a> {
    pub contract: &'a Contract,
    pub address: Address,
    /// It runs as in Foundry, and its `setUp()` is called.
    pub is_test: bool,
    /// Linked. `None` if there is only runtime code, which is then among `placed`.
    pub creation: Option<Vec<u8>>,
    /// Code that is simply there: libraries, and outside contracts that have a summary.
    pub placed: BTreeMap<Address, (Vec<u8>, Option<&'a Contract>)>,
}

pub struct Start {
    pub purpose: Purpose,
    pub inputs: Vec<Term>,
    pub tree: Tree,
}

pub fn has_function(contract: &Contract, signature: &str) -> bool {
    contract.abi.iter().flat_map(|abi| abi.functions()).any(|function| function.signature() == signature)
}

pub fn selector(signature: &str) -> Bytes {
    Bytes::constant(&keccak256(signature)[..4])
}

pub fn address_by_name(name: &str) -> Address {
    Address::from_word(keccak256(name))
}

impl<'a> Plan<'a> {
    pub fn new(bundle: &'a Bundle, contract: &'a Contract, is_test: bool) -> Self {
        let address = if is_test { TEST_ADDRESS } else { cast::DEPLOYER.create(0) };
        let mut plan = Self { contract, address, is_test, creation: None, placed: BTreeMap::new() };
        match (&contract.creation, &contract.runtime) {
            (Some(creation), _) => plan.creation = Some(plan.link(bundle, creation)),
            (None, runtime) => plan.place(bundle, address, contract, runtime.as_ref()),
        }
        plan.placed.extend([VM, SVM].into_iter().filter(|_| is_test).map(|address| (address, (vec![op::STOP], None))));
        plan
    }

    pub fn place(&mut self, bundle: &'a Bundle, address: Address, contract: &'a Contract, code: Option<&Bytecode>) {
        if let Some(code) = code.filter(|_| !self.placed.contains_key(&address)) {
            self.placed.insert(address, (Vec::new(), None));
            let linked = self.link(bundle, code);
            self.placed.insert(address, (linked, Some(contract)));
        }
    }

    /// A library that the bundle lacks is an outside account.
    fn link(&mut self, bundle: &'a Bundle, bytecode: &Bytecode) -> Vec<u8> {
        let mut code = bytecode.bytes.clone();
        for link in &bytecode.links {
            let address = address_by_name(&link.library);
            let mut libraries =
                bundle.contracts.iter().filter(|known| known.kind == ContractKind::Library && known.name == link.library);
            if let (Some(library), None) = (libraries.next(), libraries.next()) {
                self.place(bundle, address, library, library.runtime.as_ref());
            }
            code.iter_mut().skip(link.offset).zip(address).for_each(|(place, byte)| *place = byte);
        }
        code
    }

    pub fn parameters(&self) -> Vec<DynSolType> {
        let declared = self.contract.abi.as_ref().map(|abi| abi.constructor.iter().flat_map(|constructor| &constructor.inputs));
        declared
            .and_then(|inputs| inputs.map(|input| input.resolve().ok()).collect())
            .unwrap_or_else(|| vec![DynSolType::Uint(256); UNTYPED_WORDS])
    }

    pub fn arena(&self, workshop: &'a Workshop<'a>) -> Arena<'a> {
        let member = |(code, contract): &(Vec<u8>, Option<&'a Contract>)| Member {
            code: Arc::new(Code::new(Bytes::constant(code))),
            nonce: 1,
            contract: *contract,
        };
        Arena::new(workshop, self.placed.iter().map(|(&address, placed)| (address, member(placed))).collect(), self.is_test, None)
    }

    /// The first is the one for proofs.
    pub fn starts(&self, explorer: &mut Explorer) -> Vec<Start> {
        let (types, arena) = (if self.creation.is_some() { self.parameters() } else { Vec::new() }, explorer.arena);
        let forms = calldata::forms(&explorer.cx, &types, false);
        let is_open = self.contract.abi.is_none()
            || forms.len() > 1
            || forms[0].purpose == Purpose::Proof
            || forms[0].words.len() < types.iter().map(DynSolType::minimum_words).sum();
        let names = self.contract.abi.iter().flat_map(|abi| &abi.constructor).flat_map(|constructor| &constructor.inputs);
        for (input, &word) in
            names.zip(&forms[0].words).filter(|_| types.iter().all(|kind| kind.is_dynamic() || kind.minimum_words() == 1))
        {
            arena.workshop.labels.borrow_mut().insert(word, format!("constructor.{}", input.name));
        }
        forms.iter().map(|form| self.start(explorer, form, is_open)).collect()
    }

    fn start(&self, explorer: &mut Explorer, form: &Arguments, is_open: bool) -> Start {
        let (arena, cx) = (explorer.arena, explorer.arena.context());
        let (workshop, terms) = (arena.workshop, cx.terms);
        let (caller, value) = match self.is_test {
            true => (cx.address(TEST_SENDER), Term::ZERO),
            false => (sender(&cx), cx.symbols.variable(terms, Meaning::Value, Range::bits(128), U256::ZERO)),
        };
        let (init, data) = form.after(&cx, &Bytes::constant(self.creation.as_deref().unwrap_or_default()), None);
        let mut inputs = calldata::inputs(&cx, &data, &[caller, value]);
        let lasting = terms.subterms(form.words.iter().copied().chain([caller, value]));
        workshop.rigid.borrow_mut().extend(inputs.extract_if(.., |input| lasting.contains(input)));

        let message = |value: Term, data: Bytes| Message {
            caller,
            address: self.address,
            value,
            data: Rc::new(data),
            is_static: false,
            stipend: false,
        };
        let mut machine = Machine::transaction(&cx, Message { address: Address::ZERO, ..message(Term::ZERO, Bytes::default()) });
        let mut notes = vec![
            Tag::Block.note(Setting::ALL.map(|setting| arena.first_setting(setting)).into_iter().chain([cx.block.chain_id])),
        ];
        if self.is_test {
            let first = [Term::ONE, Term::ONE, Term::ZERO, Term::ZERO, terms.number(TEST_CHAIN as usize)];
            Dial::ALL.into_iter().zip(first).for_each(|(dial, value)| machine.write(dial.cell(terms), value));
            [TEST_SENDER, TEST_ADDRESS]
                .into_iter()
                .for_each(|rich| machine.write(Cell::account(Space::Purse, cx.address(rich)), terms.constant(TEST_ETHER)));
        } else {
            notes.extend(admit_sender(&cx, &mut machine, caller, value, self.placed.keys().copied().chain([self.address])));
            self.placed.keys().for_each(|&address| machine.receive_gift(&cx, address, false));
        }
        if self.creation.is_none() {
            explorer.transcribe(&mut machine, &mut notes);
            return Start {
                purpose: form.purpose,
                inputs,
                tree: Tree::from(Tip::Leaf(Rc::new(machine), Ending::Returned(Bytes::default()))).after(notes),
            };
        }
        notes.push(Tag::Deploy.note([caller, cx.address(self.address), value].into_iter().chain(form.words.iter().copied())));
        machine.send(&cx, message(value, Bytes::default()), Some(Bytes::clone(&init)));
        machine.frame.open_code = is_open.then_some(data);
        let mut tree = explorer.explore(machine).after(notes);
        if self.is_test && has_function(self.contract, "setUp()") {
            tree = tree.then(&mut |deployed| {
                let (mut machine, data) = (Machine::clone(&deployed), selector("setUp()"));
                let note = Tag::call(&cx, caller, self.address, Term::ZERO, &data, terms.number(data.len()));
                machine.send(&cx, message(Term::ZERO, data), None);
                explorer.explore(machine).after([note])
            });
        }
        Start { purpose: form.purpose, inputs, tree }
    }
}

/// Nobody has the key of address zero.
pub fn sender(cx: &crate::machine::Context) -> Term {
    cx.symbols.variable(cx.terms, Meaning::Caller, Range::new(U256::ONE, indenture_term::low_mask(160)), cast::word(cast::USER))
}

/// The sender is none of the contracts, and has the ether that it sends.
pub fn admit_sender(
    cx: &crate::machine::Context,
    machine: &mut Machine,
    caller: Term,
    value: Term,
    contracts: impl Iterator<Item = Address>,
) -> Vec<Statement> {
    let (terms, purse) = (cx.terms, cx.world.read(cx.terms, Cell::account(Space::Purse, caller), 0));
    let contracts: Vec<Term> = contracts.map(|address| cx.address(address)).collect();
    let conditions: Vec<Term> = contracts.iter().map(|&contract| terms.ne(caller, contract)).collect();
    conditions.iter().for_each(|&condition| _ = machine.facts.assume(terms, condition));
    conditions.into_iter().chain([terms.le(value, purse)]).map(Statement::Assume).collect()
}

/// The world after the deployment. All its paths must have made the same contracts; see [`differences`].
pub fn born<'a>(before: &Arena<'a>, start: &Start, explorer: &Explorer, is_closed: bool) -> Option<Arena<'a>> {
    let (workshop, terms, ends) = (before.workshop, before.workshop.terms, start.tree.successes());
    let richest = ends.iter().rev().max_by_key(|end| end.accounts.len())?;
    let mut members = before.members.clone();
    for (&address, account) in richest.accounts.iter().collect::<BTreeMap<_, _>>() {
        let (mut bytes, contract) =
            (account.code.bytes.clone(), identify(workshop.bundle, &account.code.plain, false).map(|(contract, _)| contract));
        let mut replaced: BTreeMap<Vec<Term>, Term> = BTreeMap::new();
        for start in words_of(&account.code) {
            let versions =
                ends.iter().filter_map(|end| end.accounts.get(&address)).map(|other| other.code.bytes.word(terms, start));
            let versions: Vec<Term> = versions.collect();
            if versions.iter().any(|&word| word != versions[0]) || !workshop.is_rigid(versions[0]) {
                let high = versions.iter().map(|&word| terms.range(word).high).max().unwrap_or(U256::MAX);
                let number = workshop.rigid.borrow().len();
                let fresh = || workshop.variable(Named::Immutable(number), Range::bits(high.bit_len().max(1)), U256::ZERO);
                let fresh = *replaced.entry(versions).or_insert_with(fresh);
                bytes[start..start + 32].copy_from_slice(&Bytes::from_words(terms, &[fresh]));
            }
        }
        for variable in contract.iter().flat_map(|contract| &contract.layout).flat_map(|layout| &layout.variables) {
            if let crate::input::Home::Immutable(offsets) = &variable.home {
                let words = offsets.first().map(|&start| bytes.word(terms, start)).filter(|&word| terms.value(word).is_none());
                workshop.labels.borrow_mut().extend(
                    words.map(|word| (word, format!("{}.{}", contract.map_or("", |contract| &contract.name), variable.name))),
                );
            }
        }
        members.insert(address, Member { code: Arc::new(Code::new(bytes)), nonce: account.nonce, contract });
    }
    members.retain(|address, member| is_closed || ![VM, SVM].contains(address) && !member.code.plain.is_empty());
    let written = explorer
        .written
        .iter()
        .map(|&(cell, _)| cell)
        .chain(ends.iter().flat_map(|end| end.changes().writes).map(|(cell, _)| cell))
        .collect();
    Some(Arena::new(workshop, members, is_closed, Some(Birth { ends, written })))
}

/// Where the operands of `PUSH32` start.
fn words_of(code: &Code) -> Vec<usize> {
    Code::instructions(&code.plain)
        .filter(|&(pc, opcode)| opcode == op::PUSH32 && pc + 33 <= code.plain.len())
        .map(|(pc, _)| pc + 1)
        .collect()
}

/// What must hold for one path's contracts to be those of the world, or `None` if they can't be.
pub fn differences(arena: &Arena, end: &Machine, dropped: Option<Address>) -> Option<Vec<Term>> {
    let (terms, mut conditions) = (arena.workshop.terms, Vec::new());
    let made = arena.born.as_ref()?.ends.iter().map(|end| end.accounts.len()).max();
    (Some(end.accounts.len()) == made).then_some(())?;
    for (address, account) in end
        .accounts
        .iter()
        .filter(|(address, account)| Some(**address) != dropped && (arena.is_closed || !account.code.plain.is_empty()))
        .collect::<BTreeMap<_, _>>()
    {
        let member = arena
            .members
            .get(address)
            .filter(|member| member.nonce == account.nonce && member.code.plain.len() == account.code.plain.len())?;
        let mut bytes = account.code.bytes.clone();
        for start in words_of(&member.code) {
            conditions.push(terms.eq(member.code.bytes.word(terms, start), bytes.word(terms, start)));
            bytes[start..start + 32].copy_from_slice(&member.code.bytes[start..start + 32]);
        }
        (bytes == member.code.bytes && bytes.sources().all(|word| arena.workshop.is_rigid(word))).then_some(())?;
    }
    let changes = end.changes().writes.into_iter().filter(|&(cell, _)| arena.is_freezable(cell));
    for (cell, first) in changes.filter_map(|(cell, _)| Some((cell, arena.first_value_of(cell)?))) {
        conditions.push(terms.eq(first, cell.after(terms, end.changes().writes.into_iter(), || first)));
    }
    conditions.retain(|&condition| condition != Term::TRUE);
    Some(conditions)
}
