//! Seeded random contracts that call, create and destroy one another.
//!
//! Every call passes on 32 bytes less than it got, and none is made with less than that, so every run ends.

use crate::harness::{Account, Case, State};
use alloy_primitives::{Address, B256, TxKind, U256};
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use revm::bytecode::opcode::*;
use revm::context::{BlockEnv, TxEnv};
use revm::primitives::hardfork::SpecId::{self, *};

const FORKS: [SpecId; 12] =
    [FRONTIER, HOMESTEAD, SPURIOUS_DRAGON, BYZANTIUM, PETERSBURG, ISTANBUL, LONDON, SHANGHAI, CANCUN, PRAGUE, OSAKA, OSAKA];
const CONTRACTS: [u8; 4] = [0xc0, 0xc1, 0xc2, 0xc3];
const SENDER: u8 = 0xa0;
const DELEGATOR: u8 = 0xa1;
const ABSENT: u8 = 0xa2;
const IDENTITY: u8 = 4;
/// Memory below this is what programs work on and return.
const SCRATCH: usize = 320;
/// Where the address of the latest creation is kept.
const CHILD: usize = SCRATCH;
/// Where creation code and the inputs of precompiles are put together.
const STAGING: usize = 1024;

pub fn case(seed: u64) -> Case {
    let rng = &mut SmallRng::seed_from_u64(seed);
    let (fork, mut pre) = (*FORKS.choose(rng).unwrap(), State::new());
    for contract in CONTRACTS {
        let storage = (0..4).map(|slot| (U256::from(slot), word(rng))).collect();
        let code = Program::write(rng, fork, 0, None).into();
        pre.insert(address(contract), Account { balance: U256::from(rng.random_range(0..300)), nonce: U256::ONE, code, storage });
    }
    pre.insert(address(SENDER), Account { balance: U256::from(1000), ..Account::default() });
    if fork >= PRAGUE {
        let delegate = address(*[0xc1, 0xc2, 0xc3, DELEGATOR, IDENTITY].choose(rng).unwrap());
        let code = [&[0xef, 0x01, 0x00], delegate.as_slice()].concat().into();
        pre.insert(address(DELEGATOR), Account { code, nonce: U256::ONE, ..Account::default() });
    }
    let mut data: Vec<u8> = (0..4).flat_map(|_| word(rng).to_be_bytes::<32>()).collect();
    data.truncate(rng.random_range(90..150));
    let target = if fork >= PRAGUE && rng.random_ratio(1, 8) { DELEGATOR } else { CONTRACTS[0] };
    let tx = TxEnv {
        tx_type: 0,
        caller: address(SENDER),
        kind: TxKind::Call(address(target)),
        value: U256::from(rng.random_range(0..3) * 50),
        data: data.into(),
        gas_limit: 1 << 62,
        ..TxEnv::default()
    };
    let block = BlockEnv {
        number: U256::from(300),
        timestamp: U256::from(rng.random::<u32>()),
        beneficiary: address(0xcb),
        difficulty: U256::from(7),
        prevrandao: Some(B256::repeat_byte(9)),
        ..BlockEnv::default()
    };
    Case { fork, pre, block, tx }
}

fn address(last: u8) -> Address {
    Address::with_last_byte(last)
}

fn word(rng: &mut SmallRng) -> U256 {
    let power = U256::ONE << *[8, 16, 128, 160, 248, 255, rng.random_range(0..256)].choose(rng).unwrap();
    match rng.random_range(0..10) {
        0..3 => U256::from(rng.random_range(0..4)),
        3 => U256::from(rng.random_range(0..300)),
        4 => power,
        5 => power - U256::ONE,
        6 => power.wrapping_neg(),
        7 => U256::MAX - U256::from(rng.random_range(0..3)),
        _ => U256::from_limbs(rng.random()) >> rng.random_range(0..256usize),
    }
}

struct Program<'a> {
    rng: &'a mut SmallRng,
    fork: SpecId,
    code: Vec<u8>,
    /// How many creations it is nested in.
    generation: usize,
    is_init: bool,
    /// It changes no state itself, so that it survives `STATICCALL`.
    is_view: bool,
}

impl Program<'_> {
    /// With `deploys`, creation code for that runtime code.
    fn write(rng: &mut SmallRng, fork: SpecId, generation: usize, deploys: Option<&[u8]>) -> Vec<u8> {
        let is_view = rng.random_ratio(1, 5);
        let mut program = Program { rng, fork, code: Vec::new(), generation, is_init: deploys.is_some(), is_view };
        program.push(96).push(0).push(0).ops(&[CALLDATACOPY]);
        (0..if generation == 0 { 10 } else { 3 }).for_each(|_| program.statement(2));
        match deploys {
            _ if program.rng.random_ratio(1, 6) => program.ending(),
            Some(runtime) => program.stage(runtime).push(runtime.len()).push(STAGING).ops(&[RETURN]),
            None => program.push(SCRATCH).push(0).ops(&[RETURN]),
        };
        program.code
    }

    fn ops(&mut self, opcodes: &[u8]) -> &mut Self {
        self.code.extend(opcodes);
        self
    }

    fn one_of(&mut self, opcodes: &[u8]) -> &mut Self {
        let opcode = self.pick(opcodes);
        self.ops(&[opcode])
    }

    /// Now and then an instruction that the fork doesn't have yet.
    fn pick(&mut self, opcodes: &[u8]) -> u8 {
        let known: Vec<u8> = opcodes.iter().copied().filter(|&opcode| self.has(opcode)).collect();
        *known.choose(self.rng).unwrap()
    }

    fn has(&mut self, opcode: u8) -> bool {
        let since = match opcode {
            DELEGATECALL => HOMESTEAD,
            RETURNDATASIZE | RETURNDATACOPY | STATICCALL | REVERT => BYZANTIUM,
            SHL | SHR | SAR | EXTCODEHASH | CREATE2 => PETERSBURG,
            CHAINID | SELFBALANCE => ISTANBUL,
            BASEFEE => LONDON,
            PUSH0 => SHANGHAI,
            TLOAD | TSTORE | MCOPY | BLOBHASH | BLOBBASEFEE => CANCUN,
            CLZ => OSAKA,
            _ => FRONTIER,
        };
        self.fork >= since || self.rng.random_ratio(1, 50)
    }

    fn push(&mut self, value: usize) -> &mut Self {
        self.push_word(U256::from(value))
    }

    fn push_word(&mut self, value: U256) -> &mut Self {
        let len = value.byte_len().max(1);
        self.ops(&[PUSH0 + len as u8]).ops(&value.to_be_bytes::<32>()[32 - len..])
    }

    fn below(&mut self, limit: usize) -> &mut Self {
        let value = self.rng.random_range(0..limit);
        self.push(value)
    }

    fn stage(&mut self, bytes: &[u8]) -> &mut Self {
        for (index, chunk) in bytes.chunks(32).enumerate() {
            self.push_word(B256::right_padding_from(chunk).into()).push(STAGING + 32 * index).ops(&[MSTORE]);
        }
        self
    }

    /// An offset or a length.
    fn small(&mut self) -> &mut Self {
        match self.rng.random_range(0..8) {
            0 => self.expression(1).push(0x7f).ops(&[AND]),
            1..4 => self.below(128),
            _ => self.below(5).push(32).ops(&[MUL]),
        }
    }

    fn account(&mut self) -> &mut Self {
        let (contract, other) = (*CONTRACTS.choose(self.rng).unwrap(), *[DELEGATOR, ABSENT, IDENTITY].choose(self.rng).unwrap());
        match self.rng.random_range(0..12) {
            0 => self.one_of(&[ADDRESS, CALLER]),
            1 | 2 => self.push(CHILD).ops(&[MLOAD]),
            3 | 4 => self.push(other.into()),
            5 => self.expression(1).push(3).ops(&[AND]).push(CONTRACTS[0].into()).ops(&[ADD]),
            6 => self.push(CHILD).ops(&[MLOAD]).push(0).ops(&[CALLDATALOAD]).push(1).ops(&[AND, MUL]),
            7 => self.push_word(U256::MAX << 160 | U256::from(contract)),
            _ => self.push(contract.into()),
        }
    }

    /// A plain variable, an element of a short array, or a member of an entry of a mapping.
    fn slot(&mut self) -> &mut Self {
        match self.rng.random_range(0..5) {
            0 => self.expression(1).push(3).ops(&[AND]),
            1 => {
                self.expression(0).push(0).ops(&[MSTORE]).below(2).push(32).ops(&[MSTORE]);
                self.push(64).push(0).ops(&[KECCAK256]).below(2).ops(&[ADD])
            }
            _ => self.below(5),
        }
    }

    fn expression(&mut self, depth: usize) -> &mut Self {
        let (inner, constant) = (depth.saturating_sub(1), word(self.rng));
        match self.rng.random_range(0..if depth == 0 { 7 } else { 28 }) {
            0 | 1 => self.push_word(constant),
            2..5 => self.below(3).push(32).ops(&[MUL]).one_of(&[CALLDATALOAD, CALLDATALOAD, MLOAD]),
            5 => self.one_of(&[CALLER, CALLVALUE, TIMESTAMP, SELFBALANCE, RETURNDATASIZE, CALLDATASIZE, MSIZE, ADDRESS]),
            6 => self.one_of(&[
                ORIGIN,
                GASPRICE,
                COINBASE,
                NUMBER,
                DIFFICULTY,
                GASLIMIT,
                CHAINID,
                BASEFEE,
                BLOBBASEFEE,
                CODESIZE,
                PC,
                PUSH0,
            ]),
            7 | 8 => self.slot().one_of(&[SLOAD, SLOAD, TLOAD]),
            9 => self.small().one_of(&[MLOAD, CALLDATALOAD]),
            10 | 11 => self.account().one_of(&[BALANCE, EXTCODESIZE, EXTCODEHASH]),
            12 => self.small().small().ops(&[KECCAK256]),
            13 => self.below(3).push(43).below(2).push(256).ops(&[MUL, ADD, ADD]).one_of(&[BLOCKHASH, BLOBHASH]),
            14 | 15 => self.expression(inner).one_of(&[ISZERO, NOT, CLZ]),
            16 => self.expression(inner).expression(inner).expression(inner).one_of(&[ADDMOD, MULMOD]),
            17 | 18 => self.expression(inner).below(34).one_of(&[BYTE, SIGNEXTEND, SHL, SHR, SAR]),
            19 | 20 => self.push_word(constant).expression(inner).one_of(&[AND, OR, DIV, MUL, MOD, EXP, XOR]),
            // The checks that compilers put round arithmetic.
            21 => self.expression(inner).expression(inner).ops(&[DUP2]).one_of(&[ADD, SUB]).one_of(&[LT, GT]),
            22 => self.expression(inner).expression(inner).ops(&[DUP1, DUP3, MUL, DIV, EQ]),
            _ => self.expression(inner).expression(inner).one_of(&[
                ADD, SUB, MUL, DIV, SDIV, MOD, SMOD, EXP, SIGNEXTEND, LT, GT, SLT, SGT, EQ, AND, OR, XOR, BYTE, SHL, SHR, SAR,
            ]),
        }
    }

    /// Puts the top of the stack where it can be seen afterwards.
    fn keep(&mut self) -> &mut Self {
        match self.rng.random_range(0..if self.is_view { 3 } else { 7 }) {
            0 => self.small().one_of(&[MSTORE, MSTORE, MSTORE8]),
            1 | 2 => self.below(SCRATCH / 32).push(32).ops(&[MUL, MSTORE]),
            3 => self.push(0).push(0).ops(&[LOG1]),
            _ => self.slot().one_of(&[SSTORE, SSTORE, TSTORE]),
        }
    }

    fn unless(&mut self, body: impl FnOnce(&mut Self) -> &mut Self) -> &mut Self {
        let hole = self.code.len() + 1;
        body(self.ops(&[PUSH2, 0, 0, JUMPI]));
        let landing = self.code.len() as u16;
        self.code[hole..hole + 2].copy_from_slice(&landing.to_be_bytes());
        self.ops(&[JUMPDEST])
    }

    fn statement(&mut self, depth: usize) {
        match self.rng.random_range(0..24) {
            0 | 1 if depth > 0 => self.expression(2).unless(|program| {
                (0..2).for_each(|_| program.statement(depth - 1));
                program
            }),
            2 if depth < 2 => self.ending(),
            3..8 if self.is_init => self.push(0).call(),
            3..8 => self.push(32).ops(&[CALLDATASIZE, LT]).unless(|program| program.push(32).ops(&[CALLDATASIZE, SUB]).call()),
            8 | 9 if self.generation < 2 && !self.is_view => self.create(),
            10 => self.small().small().small().one_of(&[CALLDATACOPY, CODECOPY, MCOPY, MCOPY]),
            11 => self.small().small().small().account().ops(&[EXTCODECOPY]),
            12 if self.has(RETURNDATACOPY) => match self.rng.random_ratio(1, 6) {
                true => self.small().small().small().ops(&[RETURNDATACOPY]),
                false => self.push(2).ops(&[RETURNDATASIZE, DIV, DUP1]).small().ops(&[RETURNDATACOPY]),
            },
            13 if !self.is_view => {
                let topics = self.rng.random_range(0..5);
                (0..topics).fold(&mut *self, |program, _| program.expression(1)).small().small().ops(&[LOG0 + topics])
            }
            14 => self.precompile(),
            15 => {
                let (swap, dup) = (SWAP1 + self.rng.random_range(0..16), DUP1 + self.rng.random_range(0..16));
                (0..17).fold(&mut *self, Self::push).ops(&[swap, dup, SUB]).keep().ops(&[POP; 16])
            }
            _ => self.expression(3).keep(),
        };
    }

    fn value(&mut self) -> &mut Self {
        match self.rng.random_range(0..if self.is_view { 1 } else { 5 }) {
            0..3 => self.push(0),
            3 => self.below(200),
            _ => self.expression(1).push(0xff).ops(&[AND]),
        }
    }

    /// The length of the input is on the stack. A callee that faults burns all its gas, so it gets half.
    fn call(&mut self) -> &mut Self {
        let opcode = self.pick(&[CALL, CALL, CALLCODE, DELEGATECALL, STATICCALL]);
        self.small().small().ops(&[SWAP1, SWAP2]).small();
        if matches!(opcode, CALL | CALLCODE) {
            self.value();
        }
        self.account().push(2).ops(&[GAS, DIV, opcode]).keep()
    }

    /// On constant input, since the machine makes up the result for any other.
    fn precompile(&mut self) -> &mut Self {
        let input: Vec<u8> = (0..8).flat_map(|_| U256::from(self.rng.random_range(0..3)).to_be_bytes::<32>()).collect();
        let callee = *[1, 2, 3, 4, 5, 6, 7, 8, 9, 0x0a, 0x0b, 0x10, 0x11, 0x12, 0x100].choose(self.rng).unwrap();
        self.stage(&input).small().small().below(5).push(64).ops(&[MUL]).push(STAGING).value();
        self.push(callee).push(1_000_000).ops(&[CALL]).keep()
    }

    fn create(&mut self) -> &mut Self {
        let runtime = match self.rng.random_range(0..8) {
            0 => vec![0xef],
            1 => Vec::new(),
            // The last generation, so that it creates nothing more.
            _ => Self::write(self.rng, self.fork, 2, None),
        };
        let (init, opcode) =
            (Self::write(self.rng, self.fork, self.generation + 1, Some(&runtime)), self.pick(&[CREATE, CREATE2]));
        let guarded = !self.is_init;
        self.push(32).ops(&[CALLDATASIZE, LT]).push(guarded.into()).ops(&[AND]).unless(|program| {
            program.stage(&init);
            if opcode == CREATE2 {
                program.expression(0).push(1).ops(&[AND]);
            }
            program.push(init.len()).push(STAGING).value().ops(&[opcode, DUP1]).push(CHILD).ops(&[MSTORE]).keep()
        })
    }

    fn ending(&mut self) -> &mut Self {
        match self.rng.random_range(0..8) {
            0 => self.one_of(&[STOP, INVALID, POP, 0x0c]),
            1 => self.below(6).ops(&[JUMP]),
            2..5 => self.account().ops(&[SELFDESTRUCT]),
            _ => self.small().small().one_of(&[RETURN, REVERT, REVERT]),
        }
    }
}
