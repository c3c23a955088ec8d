//! Random runs of a contract on revm, seen through its getters. It shares no code with the prover.

use super::contract::{Contract, FUNCTIONS, LITERALS, MAPPINGS};
use alloy_primitives::{Address, I256, Signed, TxKind, U256, U512, address, keccak256};
use rand::Rng;
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use revm::context::TxEnv;
use revm::context::result::ExecutionResult;
use revm::database::InMemoryDB;
use revm::handler::{MainnetContext, MainnetEvm};
use revm::state::{AccountInfo, Bytecode};
use revm::{Context, ExecuteCommitEvm, ExecuteEvm, MainBuilder, MainContext};

/// Wide enough that no property's arithmetic wraps.
pub type Number = Signed<512, 8>;

const PEOPLE: [Address; 3] = [Address::repeat_byte(0x11), Address::repeat_byte(0x22), Address::repeat_byte(0xff)];
const ATTACKER: Address = Address::repeat_byte(0xaa);
/// What the first person creates first.
const TARGET: Address = address!("8F7a45eBDe059392E46A46DCc14AB24681A961Ea");
/// No other key is ever written, so these make up a mapping's sum.
pub const ACCOUNTS: [Address; 6] = [PEOPLE[0], PEOPLE[1], PEOPLE[2], ATTACKER, TARGET, Address::ZERO];
const ATTACK: &str = "attack(address,(bytes4,uint256,address,uint256),(bytes4,uint256,address,uint256),uint256,uint256,bool)";
const AMOUNTS: [u128; 8] = [0, 1, 1, 2, 5, 100, 256, 1 << 64];
const LONGEST_RUN: usize = 14;

/// The deployment, a successful transaction or forced ether, and the state after it.
pub struct Step {
    pub story: String,
    pub function: Option<usize>,
    pub sender: Address,
    pub time: Number,
    pub balance: Number,
    pub scalars: Vec<Number>,
    pub owner: Number,
    pub is_locked: bool,
    /// In the order of `MAPPINGS`, then of `ACCOUNTS`.
    pub mappings: [[Number; ACCOUNTS.len()]; MAPPINGS.len()],
    pub list: Vec<Number>,
}

#[derive(Default)]
pub struct History {
    pub steps: Vec<Step>,
    /// Each function whose `assert` failed, and the story up to there.
    pub panics: Vec<(usize, String)>,
}

pub fn story(steps: &[Step]) -> String {
    steps.iter().map(|step| format!("{}\n", step.story)).collect()
}

pub fn number(value: usize) -> Number {
    widen(U256::from(value), false)
}

pub fn address_number(address: Address) -> Number {
    widen(word(address), false)
}

fn word(address: Address) -> U256 {
    address.into_word().into()
}

fn widen(word: U256, is_signed: bool) -> Number {
    let unsigned = |word| Number::from_raw(U512::from(word));
    if is_signed && word.bit(255) { -unsigned(I256::from_raw(word).unsigned_abs()) } else { unsigned(word) }
}

fn encode(signature: &str, words: &[U256]) -> Vec<u8> {
    keccak256(signature)[..4].iter().copied().chain(words.iter().flat_map(U256::to_be_bytes::<32>)).collect()
}

#[derive(Debug)]
struct Call {
    function: usize,
    x: U256,
    who: Address,
    value: U256,
}

pub struct Chain<'a> {
    contract: &'a Contract,
    random: &'a mut SmallRng,
    evm: MainnetEvm<MainnetContext<InMemoryDB>>,
    history: History,
}

impl<'a> Chain<'a> {
    pub fn run(contract: &'a Contract, creation: &[u8], attacker: &[u8], random: &'a mut SmallRng) -> History {
        let (mut database, rich) = (InMemoryDB::default(), AccountInfo::from_balance(U256::ONE << 100));
        PEOPLE.iter().for_each(|&person| database.insert_account_info(person, rich.clone()));
        database.insert_account_info(ATTACKER, rich.with_code(Bytecode::new_raw(attacker.to_vec().into())));
        let context = Context::mainnet().with_db(database).modify_cfg_chained(|rules| rules.disable_nonce_check = true);
        let mut chain = Self { contract, random, evm: context.build_mainnet(), history: History::default() };
        chain.evm.ctx.block.timestamp = U256::from(*[1, 1_800_000_000].choose(chain.random).unwrap());
        if chain.random.random_ratio(1, 5) {
            chain.force_ether();
        }
        let deployed = chain.send(PEOPLE[0], TxKind::Create, creation.to_vec(), U256::ZERO);
        assert_eq!(deployed.created_address(), Some(TARGET));
        chain.record("deploy".into(), None, PEOPLE[0]);
        (0..chain.random.random_range(1..=LONGEST_RUN)).for_each(|_| chain.advance());
        chain.history
    }

    fn advance(&mut self) {
        self.evm.ctx.block.timestamp += U256::from(*[0, 0, 1, 100, 1_u64 << 40].choose(self.random).unwrap());
        match self.random.random_range(0..10) {
            0 => {
                self.force_ether();
                self.record("force ether".into(), None, Address::ZERO);
            }
            1..=4 => self.attack(),
            _ => {
                let (sender, call) = (*PEOPLE.choose(self.random).unwrap(), self.call());
                let data = encode(&self.contract.functions[call.function].signature, &[call.x, word(call.who)]);
                let result = self.send(sender, TxKind::Call(TARGET), data, call.value);
                self.conclude(format!("{sender}: {call:?}"), call.function, sender, &result);
            }
        }
    }

    fn attack(&mut self) {
        let (first, again, turns) = (self.call(), self.call(), self.random.random_range(0..=3));
        let (gift, refuses) = (self.random.random_ratio(1, 8), self.random.random_ratio(1, 12));
        let words = |call: &Call| {
            let selector = U256::from_be_bytes(keccak256(&self.contract.functions[call.function].signature).0) >> 224 << 224;
            [selector, call.x, word(call.who), call.value]
        };
        let conduct = [turns, u8::from(gift), u8::from(refuses)].map(U256::from);
        let data = encode(ATTACK, &[&[word(TARGET)][..], &words(&first), &words(&again), &conduct].concat());
        let result = self.send(PEOPLE[1], TxKind::Call(ATTACKER), data, U256::ZERO);
        let told = format!("attacker: {first:?}, then back {turns} times with {again:?} (gift: {gift}, refuses: {refuses})");
        if result.is_success() && result.output().is_some_and(|output| output.ends_with(&[1])) {
            self.history.panics.push((again.function, story(&self.history.steps) + &told));
        }
        self.conclude(told, first.function, ATTACKER, &result);
    }

    fn call(&mut self) -> Call {
        let function = self.random.random_range(0..FUNCTIONS);
        let shape = &self.contract.functions[function];
        let (small, width) = (U256::from(*LITERALS.choose(self.random).unwrap()), shape.argument.bits);
        let most = U256::MAX >> (256 - width + usize::from(shape.argument.is_signed));
        let x = match self.random.random_range(0..10) {
            0 => most,
            1 => most - small,
            2 => (U256::ONE << *[7, 8, 15, 63, 64, 127, 255].choose(self.random).unwrap()) & most,
            3 if shape.argument.is_signed => !most,
            4 if shape.argument.is_signed => small.wrapping_neg(),
            5 => small + U256::ONE,
            _ => small,
        };
        let value = if shape.is_payable { *AMOUNTS.choose(self.random).unwrap() } else { 0 };
        Call { function, x, who: *ACCOUNTS.choose(self.random).unwrap(), value: U256::from(value) }
    }

    fn balance(&mut self) -> &mut U256 {
        let database = &mut self.evm.ctx.journaled_state.database;
        let account = database.load_account(TARGET).unwrap();
        // An account that is marked absent hides its balance.
        account.account_state = revm::database::AccountState::Touched;
        &mut account.info.balance
    }

    fn force_ether(&mut self) {
        let amount = U256::from(*AMOUNTS[1..].choose(self.random).unwrap());
        *self.balance() += amount;
    }

    fn send(&mut self, caller: Address, kind: TxKind, data: Vec<u8>, value: U256) -> ExecutionResult {
        self.evm.transact_commit(TxEnv { caller, kind, data: data.into(), value, ..TxEnv::default() }).unwrap()
    }

    fn conclude(&mut self, told: String, function: usize, sender: Address, result: &ExecutionResult) {
        if result.is_success() {
            self.record(told, Some(function), sender);
        } else if result.output().is_some_and(|output| *output == encode("Panic(uint256)", &[U256::ONE])) {
            self.history.panics.push((function, story(&self.history.steps) + &told));
        }
    }

    fn get(&mut self, signature: &str, keys: &[U256], is_signed: bool) -> Number {
        let data = encode(signature, keys).into();
        let asked = self.evm.transact(TxEnv { caller: PEOPLE[0], kind: TxKind::Call(TARGET), data, ..TxEnv::default() }).unwrap();
        assert!(asked.result.is_success(), "{signature} failed");
        widen(U256::from_be_slice(asked.result.output().unwrap()), is_signed)
    }

    fn record(&mut self, told: String, function: Option<usize>, sender: Address) {
        let (contract, time, balance) = (self.contract, self.evm.ctx.block.timestamp, *self.balance());
        let length: usize = self.get("length()", &[], false).into_raw().to();
        let step = Step {
            story: format!("{told}, at time {time}, leaving {balance} wei"),
            function,
            sender,
            time: widen(time, false),
            balance: widen(balance, false),
            scalars: contract.scalars.iter().map(|(name, kind)| self.get(&format!("{name}()"), &[], kind.is_signed)).collect(),
            owner: self.get("owner()", &[], false),
            is_locked: !self.get("locked()", &[], false).is_zero(),
            mappings: MAPPINGS.map(|name| ACCOUNTS.map(|key| self.get(&format!("{name}(address)"), &[word(key)], false))),
            list: (0..length).map(|index| self.get("list(uint256)", &[U256::from(index)], contract.element.is_signed)).collect(),
        };
        self.history.steps.push(step);
    }
}
