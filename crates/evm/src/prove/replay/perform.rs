//! Runs a scenario's steps on revm, and refuses any that no chain would allow.

use super::director::{Director, Seen};
use crate::cast;
use crate::fixture::recorder::SetupContext;
use crate::machine::{SVM, VM};
use crate::prove::model::assertions::Assertions;
use crate::prove::model::deploy::{TEST_ADDRESS, TEST_CHAIN, TEST_ETHER, TEST_SENDER};
use crate::replay::{Action, Scenario, Script, Step};
use alloy_primitives::{Address, Bytes, TxKind, U256};
use revm::bytecode::opcode as op;
use revm::context::result::ExecutionResult;
use revm::context::{BlockEnv, CfgEnv, JournalTr, TxEnv};
use revm::database::InMemoryDB;
use revm::primitives::hardfork::SpecId;
use revm::state::{AccountInfo, Bytecode};
use revm::{Context, ExecuteEvm, InspectCommitEvm, MainBuilder, MainContext, MainnetEvm};
use std::collections::BTreeSet;

/// As in Foundry. Code compiled without the optimizer may need more than a block has to be deployed.
const AMPLE_GAS: u64 = 1 << 30;

pub struct Performed {
    pub succeeded: bool,
    pub output: Bytes,
    pub seen: Seen,
}

pub struct Performer<'p> {
    evm: MainnetEvm<SetupContext, Director<'p>>,
    scenario: &'p Scenario,
    pub contracts: BTreeSet<Address>,
}

fn rules(scenario: &Scenario) -> CfgEnv {
    let mut rules = CfgEnv::new_with_spec(scenario.fork);
    (rules.chain_id, rules.tx_gas_limit_cap) = (scenario.chain_id, Some(AMPLE_GAS));
    (rules.limit_contract_code_size, rules.limit_contract_initcode_size) = (Some(usize::MAX >> 2), Some(usize::MAX >> 2));
    (rules.disable_fee_charge, rules.disable_eip3607, rules.disable_nonce_check) = (true, true, true);
    (rules.disable_block_gas_limit, rules.disable_base_fee) = (true, true);
    rules
}

impl<'p> Performer<'p> {
    /// A test starts as it does in Foundry, and has cheatcodes.
    pub fn new(scenario: &'p Scenario, assertions: &'p Assertions<'p>, is_test: bool) -> Self {
        let mut database = InMemoryDB::default();
        for (&address, account) in &scenario.accounts {
            let info = AccountInfo { balance: account.balance, nonce: account.nonce, ..AccountInfo::default() };
            database.insert_account_info(
                address,
                if account.code.is_empty() { info } else { info.with_code(Bytecode::new_legacy(account.code.clone())) },
            );
        }
        let mut context = Context::mainnet().with_db(database).with_cfg(rules(scenario));
        (context.block.number, context.block.timestamp) = (U256::ONE, U256::ONE);
        if is_test {
            [TEST_SENDER, TEST_ADDRESS].into_iter().for_each(|rich| {
                context.journaled_state.database.insert_account_info(rich, AccountInfo::default().with_balance(TEST_ETHER))
            });
            context.cfg.chain_id = TEST_CHAIN;
        }
        let contracts = scenario
            .accounts
            .iter()
            .filter(|(address, account)| !account.code.is_empty() && ![VM, SVM].contains(address))
            .map(|(&address, _)| address)
            .collect();
        let mut performer = Self { evm: context.build_mainnet_with_inspector(Director::new(assertions)), scenario, contracts };
        performer.evm.inspector.has_cheats = is_test;
        performer
    }

    pub fn database(&self) -> &InMemoryDB {
        self.evm.ctx.journaled_state.db()
    }

    pub fn block(&self) -> &BlockEnv {
        &self.evm.ctx.block
    }

    pub fn preimages(&self) -> &BTreeSet<Vec<u8>> {
        &self.evm.inspector.recorder.preimages
    }

    pub fn code(&self, address: Address) -> Bytes {
        let info = self.database().cache.accounts.get(&address).map(|account| &account.info);
        info.and_then(|info| self.database().cache.contracts.get(&info.code_hash))
            .map(Bytecode::original_bytes)
            .unwrap_or_default()
    }

    /// From here on the fixture is a person who sends transactions, and cheatcodes are over.
    pub fn dismiss(&mut self, fixture: Address) {
        self.evm.inspector.has_cheats = false;
        self.evm.inspector.recorder.pranks.clear();
        self.contracts.remove(&fixture);
        [fixture, VM, SVM].into_iter().for_each(|account| self.set_code_len(account, 0));
    }

    fn update(&mut self, address: Address, change: impl FnOnce(AccountInfo) -> AccountInfo) {
        let database = self.evm.ctx.journaled_state.db_mut();
        let info = database.cache.accounts.get(&address).map(|account| account.info.clone()).unwrap_or_default();
        database.insert_account_info(address, change(info));
    }

    fn set_code_len(&mut self, address: Address, len: u32) {
        self.update(address, |info| info.with_code(Bytecode::new_legacy(vec![op::STOP; len as usize].into())));
    }

    /// Before EIP-7702, code never goes away, and whoever starts a transaction has none.
    fn set_outside(&mut self, step: &Step, script: &Script) -> Option<()> {
        let is_delegable = self.scenario.fork.is_enabled_in(SpecId::PRAGUE);
        if is_delegable {
            std::mem::take(&mut self.evm.inspector.actors).into_iter().for_each(|actor| self.set_code_len(actor, 0));
        }
        let is_outside = |account: &Address| !self.contracts.contains(account) && *account != step.call.target;
        let (codes, purses): (Vec<_>, Vec<_>) = (
            script.code_lens.iter().filter(|(own, _)| is_outside(own)).collect(),
            script.purses.iter().filter(|(own, _)| is_outside(own)).collect(),
        );
        for (&account, &len) in codes.into_iter().filter(|(account, _)| cast::word(**account) > U256::from(0x100)) {
            self.set_code_len(account, len);
            self.evm.inspector.actors.insert(account);
        }
        purses.into_iter().for_each(|(&account, &balance)| self.update(account, |info| info.with_balance(balance)));
        (is_delegable || !self.evm.inspector.actors.contains(&step.origin)).then_some(())
    }

    /// Readies the world for the step. `None` if it can't happen.
    pub fn prepare(&mut self, step: &Step) -> Option<()> {
        let (has_cheats, values) = (self.evm.inspector.has_cheats, step.block);
        let mut deeds: Vec<_> = step.script.iter().flat_map(|script| &script.replies).flat_map(|reply| &reply.deeds).collect();
        while let Some(deed) = deeds.pop() {
            (!self.contracts.contains(&deed.call.sender) && !deed.call.sender.is_zero()).then_some(())?;
            deeds.extend(deed.replies.iter().flat_map(|reply| &reply.deeds));
        }
        let is_outside = |account: &Address| {
            !self.contracts.contains(account)
                && !account.is_zero()
                && (step.action != Action::Deploy || *account != step.call.target)
        };
        (has_cheats || is_outside(&step.call.sender) && is_outside(&step.origin)).then_some(())?;
        if let Some(script) = &step.script {
            (self.evm.inspector.replies, self.evm.inspector.picks) = (script.replies.clone().into(), script.picks.clone().into());
            if !has_cheats {
                self.set_outside(step, script)?;
            }
        }
        self.update(step.call.sender, |info| AccountInfo { balance: info.balance.max(step.call.value), ..info });
        let block = &mut self.evm.ctx.block;
        (block.gas_limit, block.difficulty, block.prevrandao) =
            (values.gas_limit, values.randomness, Some(values.randomness.into()));
        if !has_cheats {
            (block.number, block.timestamp) =
                (block.number.max(U256::from(values.number)), block.timestamp.max(U256::from(values.timestamp)));
            (block.beneficiary, block.basefee) = (values.coinbase, values.base_fee);
        }
        Some(())
    }

    /// `None` if an assumption or a cheatcode refuses it.
    pub fn run(&mut self, step: &Step, is_deploying: bool) -> Option<Performed> {
        let call = &step.call;
        let (kind, data) = match step.action {
            Action::Force if call.value.is_zero() => {
                return Some(Performed { succeeded: true, output: Bytes::new(), seen: Seen::default() });
            }
            Action::Force => (TxKind::Create, [&[op::PUSH20], call.target.as_slice(), &[op::SELFDESTRUCT]].concat().into()),
            Action::Deploy => (TxKind::Create, call.data.clone()),
            Action::Call => (TxKind::Call(call.target), call.data.clone()),
        };
        let director = &mut self.evm.inspector;
        (director.destination, director.origin) = ((step.action == Action::Deploy).then_some(call.target), step.origin);
        let gas_limit = if is_deploying || director.has_cheats { AMPLE_GAS } else { self.scenario.gas_limit() };
        let transaction = TxEnv {
            tx_type: 0,
            caller: call.sender,
            kind,
            value: call.value,
            data,
            gas_limit,
            gas_price: cast::GAS_PRICE.into(),
            chain_id: None,
            ..TxEnv::default()
        };
        let result = self.evm.inspect_tx_commit(transaction).ok()?;
        let director = &mut self.evm.inspector;
        let (mut seen, created) = (std::mem::take(&mut director.seen), std::mem::take(&mut director.recorder.created));
        director.recorder.accesses.clear();
        (director.recorder.refused.take().is_none() || seen.is_disappointed).then_some(())?;
        let created: Vec<Address> = created.into_iter().filter(|&address| !self.code(address).is_empty()).collect();
        self.contracts.extend(created);
        if step.action == Action::Force {
            seen = Seen::default();
        }
        // Running out of gas is no failure that a property speaks of.
        (!matches!(result, ExecutionResult::Halt { reason: revm::context::result::HaltReason::OutOfGas(_), .. })).then_some(())?;
        Some(Performed { succeeded: result.is_success(), output: result.output().cloned().unwrap_or_default(), seen })
    }

    /// What a call would return in that state, if it succeeds.
    pub fn ask(&self, database: &InMemoryDB, sender: Address, target: Address, data: Bytes, is_static: bool) -> Option<Bytes> {
        let context = Context::mainnet().with_ref_db(database).with_cfg(rules(self.scenario)).with_block(self.block().clone());
        let transaction = TxEnv {
            tx_type: 0,
            caller: sender,
            kind: TxKind::Call(target),
            data,
            gas_limit: self.scenario.gas_limit(),
            chain_id: None,
            ..TxEnv::default()
        };
        let done = context.build_mainnet().transact(transaction).ok()?;
        let writes =
            done.state.values().any(|account| account.changed_storage_slots().next().is_some()) || !done.result.logs().is_empty();
        done.result.output().cloned().filter(|_| done.result.is_success() && !(is_static && writes))
    }
}
