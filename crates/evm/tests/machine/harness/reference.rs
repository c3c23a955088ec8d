//! The transaction on revm.

use super::{Case, Effects};
use alloy_primitives::{Address, Bytes, Log, U256};
use revm::bytecode::{
    Bytecode,
    opcode::{GAS, RETURN},
};
use revm::context::CfgEnv;
use revm::context_interface::ContextTr;
use revm::database::{CacheDB, EmptyDB};
use revm::interpreter::interpreter_types::Jumps;
use revm::interpreter::{CallInputs, CallOutcome, CreateInputs, CreateOutcome, InstructionResult, Interpreter};
use revm::primitives::hardfork::SpecId;
use revm::state::AccountInfo;
use revm::{Context, InspectEvm, Inspector, MainBuilder, MainContext};

/// The machine keeps every constant that it meets, so longer runs take gigabytes.
const MOST_INSTRUCTIONS: u64 = 20_000_000;
const MOST_AFFORDABLE_MEMORY: usize = 4 << 20;
const BLAKE2F: Address = Address::with_last_byte(9);
const BLAKE2F_INPUT_LEN: usize = 213;
const OTHER_GAS: u64 = 12_000_000;

pub struct Run {
    pub effects: Effects,
    pub logs: Vec<Log>,
    pub gas_used: u64,
    pub seen: Seen,
}

#[derive(Debug)]
pub enum NotRun {
    InvalidTransaction,
    TooLong,
}

pub struct Seen {
    pub instructions: u64,
    pub opcodes: [bool; 256],
    pub out_of_gas: bool,
    pub oversized_code: bool,
    pub huge_memory: bool,
    /// Makes `GAS` count instructions down from a constant.
    alters_gas: bool,
    opcode: u8,
    returns_data: bool,
}

impl Seen {
    fn frame_ended(&mut self, result: InstructionResult) {
        use InstructionResult::*;
        self.out_of_gas |=
            matches!(result, OutOfGas | MemoryOOG | MemoryLimitOOG | PrecompileOOG | InvalidOperandOOG | ReentrancySentryOOG);
        self.oversized_code |= matches!(result, CreateContractSizeLimit | CreateInitCodeSizeLimit);
    }
}

impl<C: ContextTr> Inspector<C> for Seen {
    fn step(&mut self, interpreter: &mut Interpreter, _: &mut C) {
        self.instructions += 1;
        self.opcode = interpreter.bytecode.opcode();
        self.opcodes[usize::from(self.opcode)] = true;
        self.returns_data = self.opcode == RETURN && interpreter.stack.peek(1).is_ok_and(|len| !len.is_zero());
        if self.instructions > MOST_INSTRUCTIONS {
            interpreter.halt(InstructionResult::OutOfGas);
        }
    }

    fn step_end(&mut self, interpreter: &mut Interpreter, _: &mut C) {
        self.huge_memory |= interpreter.memory.len() > MOST_AFFORDABLE_MEMORY;
        if self.alters_gas
            && self.opcode == GAS
            && let Some(top) = interpreter.stack.data_mut().last_mut()
        {
            *top = U256::from(OTHER_GAS.saturating_sub(self.instructions));
        }
    }

    /// `BLAKE2F` takes its count of rounds from its input, and may be asked for billions.
    fn call(&mut self, context: &mut C, inputs: &mut CallInputs) -> Option<CallOutcome> {
        if inputs.bytecode_address == BLAKE2F
            && let Some(&rounds) = inputs.input.bytes(context).first_chunk()
        {
            let rounds = u64::from(u32::from_be_bytes(rounds));
            if (MOST_INSTRUCTIONS..=inputs.gas_limit).contains(&rounds) && inputs.input.len() == BLAKE2F_INPUT_LEN {
                (self.instructions, inputs.gas_limit) = (self.instructions + rounds, 0);
            }
        }
        None
    }

    fn call_end(&mut self, _: &mut C, _: &CallInputs, outcome: &mut CallOutcome) {
        self.frame_ended(outcome.result.result);
    }

    fn create_end(&mut self, _: &mut C, _: &CreateInputs, outcome: &mut CreateOutcome) {
        // In Frontier, a creation that can't pay for its code succeeds with none.
        self.out_of_gas |= self.returns_data && outcome.result.result == InstructionResult::Return && outcome.output().is_empty();
        self.frame_ended(outcome.result.result);
    }
}

impl Run {
    pub fn depends_on_gas(&self, case: &Case) -> bool {
        run(case, true).map_or(true, |altered| altered.effects.difference(&self.effects).is_some())
    }
}

pub fn transact(case: &Case) -> Result<Run, NotRun> {
    run(case, false)
}

fn run(case: &Case, alters_gas: bool) -> Result<Run, NotRun> {
    let mut rules = CfgEnv::new_with_spec(case.fork);
    (rules.tx_gas_limit_cap, rules.disable_eip3607, rules.disable_block_gas_limit) = (Some(u64::MAX), true, true);
    let mut seen = Seen {
        instructions: 0,
        opcodes: [false; 256],
        out_of_gas: false,
        oversized_code: false,
        huge_memory: false,
        alters_gas,
        opcode: 0,
        returns_data: false,
    };
    let context = Context::mainnet().with_db(database(case)).with_cfg(rules).with_block(case.block.clone());
    let done = context.build_mainnet_with_inspector(&mut seen).inspect_tx(case.tx.clone());
    let done = done.map_err(|_| NotRun::InvalidTransaction)?;
    if seen.instructions > MOST_INSTRUCTIONS {
        return Err(NotRun::TooLong);
    }
    let mut state = case.pre.clone();
    for (address, after) in done.state.into_iter().filter(|(_, account)| account.is_touched()) {
        if after.is_selfdestructed() || (after.is_empty() && case.fork.is_enabled_in(SpecId::SPURIOUS_DRAGON)) {
            state.remove(&address);
            continue;
        }
        let account = state.entry(address).or_default();
        (account.balance, account.nonce) = (after.info.balance, U256::from(after.info.nonce));
        if after.is_created() {
            account.storage.clear();
            account.code = after.info.code.as_ref().map(Bytecode::original_bytes).unwrap_or_default();
        }
        account.storage.extend(after.changed_storage_slots().map(|(&slot, value)| (slot, value.present_value)));
    }
    let (success, gas_used) = (done.result.is_success(), done.result.tx_gas_used());
    let output: Bytes = done.result.output().cloned().unwrap_or_default();
    let logs = done.result.into_logs();
    let effects = Effects { success, output, logs: logs.iter().map(|log| log.data.clone()).collect(), state };
    Ok(Run { effects, logs, gas_used, seen })
}

fn database(case: &Case) -> CacheDB<EmptyDB> {
    let mut database = CacheDB::new(EmptyDB::new());
    for (&address, account) in &case.pre {
        let delegation = Bytecode::new_raw_checked(account.code.clone()).ok().filter(|_| case.fork.is_enabled_in(SpecId::PRAGUE));
        let code = delegation.unwrap_or_else(|| Bytecode::new_legacy(account.code.clone()));
        database.insert_account_info(address, AccountInfo::new(account.balance, account.nonce.to(), code.hash_slow(), code));
        database.cache.accounts.entry(address).or_default().storage.extend(account.storage.clone());
    }
    database
}
