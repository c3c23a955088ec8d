//! Runs a scenario's steps on revm. An engine can be copied, to try two endings of one story.

use super::database::{Database, with_code};
use super::observer::{Hit, Observer, SeenCall};
use super::puppet::{COUNTER, FRAMES, Transaction};
use super::{Action, BlockValues, Call, Probe, Scenario, Step};
use crate::cast;
use crate::machine::{Site, selectors};
use alloy_primitives::{Address, Bytes, Log, TxKind, U256, keccak256};
use revm::context::result::{ExecutionResult, HaltReason};
use revm::context::{BlockEnv, CfgEnv, TxEnv};
use revm::primitives::{eip7825, hardfork::SpecId};
use revm::{Context, InspectEvm, MainBuilder, MainContext};
use std::collections::BTreeMap;

/// A block's gas, before EIP-7825 set a limit per transaction.
const BLOCK_GAS: u64 = 30_000_000;
/// Code compiled without the optimizer may need more than a block has.
const DEPLOYMENT_GAS: u64 = 500_000_000;

#[derive(Clone, Debug, Default)]
pub struct Outcome {
    pub success: bool,
    pub out_of_gas: bool,
    pub gas: u64,
    pub output: Bytes,
    pub logs: Vec<Log>,
    /// The slots that changed, in accounts other than puppets.
    pub stored: BTreeMap<(Address, U256), U256>,
    /// The transaction's own first.
    pub calls: Vec<SeenCall>,
    pub self_destructed: Vec<Address>,
    /// These two are filled in only under a probe.
    pub hits: Vec<Hit>,
    pub trail: Vec<Site>,
}

impl Outcome {
    /// Calls made by the step's target and beyond, that took effect.
    pub fn calls_out(&self, step: &Step) -> impl Iterator<Item = &SeenCall> {
        let (sender, target) = (step.call.sender, step.call.target);
        self.calls.iter().skip_while(move |call| (call.from, call.to) != (sender, target)).skip(1).filter(|call| call.committed)
    }

    /// Whether it commits, and changes or pays something.
    pub fn acts(&self, step: &Step) -> bool {
        self.success && (!self.stored.is_empty() || !self.self_destructed.is_empty() || self.calls_out(step).next().is_some())
    }

    pub fn has_same_effects(&self, other: &Outcome) -> bool {
        let made = |outcome: &Outcome| {
            outcome.calls.iter().map(|call| (call.to, call.value, call.input.clone(), call.committed)).collect::<Vec<_>>()
        };
        (self.success, &self.output, &self.logs, &self.stored, made(self))
            == (other.success, &other.output, &other.logs, &other.stored, made(other))
    }
}

/// Ether first, then each token.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Holdings(pub Vec<U256>);

impl Holdings {
    /// The first asset of which this has more, and how much more.
    pub fn excess_over(&self, other: &Holdings) -> Option<(usize, U256)> {
        self.0
            .iter()
            .zip(&other.0)
            .enumerate()
            .find(|(_, (ours, theirs))| ours > theirs)
            .map(|(asset, (ours, theirs))| (asset, ours - theirs))
    }

    /// The same, if it has no less of anything.
    pub fn gain_over(&self, other: &Holdings) -> Option<(usize, U256)> {
        self.excess_over(other).filter(|_| other.excess_over(self).is_none())
    }
}

#[derive(Clone)]
pub struct Engine<'a> {
    scenario: &'a Scenario,
    database: Database,
    /// Of the latest step.
    block: Option<BlockValues>,
}

impl Scenario {
    pub fn blank(&self) -> Engine<'_> {
        Engine { scenario: self, database: Database::new(self), block: None }
    }

    /// The state after the deployments, unless one fails.
    pub fn deployed(&self) -> Option<Engine<'_>> {
        self.blank().after(&self.deployments)
    }

    /// The state before the last `N` steps, and those steps; unless an earlier one doesn't go as it says.
    pub fn up_to_last<const N: usize>(&self) -> Option<(Engine<'_>, &[Step; N])> {
        let (earlier, last) = self.steps.split_last_chunk()?;
        Some((self.deployed()?.after(earlier)?, last))
    }

    /// The state if these senders had sent nothing, whatever then comes of the other steps.
    pub fn without(&self, absent: &[Address]) -> Option<Engine<'_>> {
        let steps = self.steps.iter().filter(|step| !absent.contains(&step.call.sender));
        Some(steps.fold(self.deployed()?, |engine, step| engine.with(step)))
    }

    /// The most gas that a transaction may have.
    pub fn gas_limit(&self) -> u64 {
        if self.fork.is_enabled_in(SpecId::OSAKA) { eip7825::TX_GAS_LIMIT_CAP } else { BLOCK_GAS }
    }

    pub fn tokens(&self) -> impl Iterator<Item = Address> {
        self.outside_tokens.iter().chain(&self.own_tokens).copied()
    }
}

impl Engine<'_> {
    /// `None` unless each step succeeds or reverts as it says.
    pub fn after<'s>(mut self, steps: impl IntoIterator<Item = &'s Step>) -> Option<Self> {
        steps.into_iter().all(|step| self.run(step).success != step.reverts).then_some(self)
    }

    /// A copy on which the step has been run, whatever came of it.
    pub fn with(&self, step: &Step) -> Self {
        let mut copy = self.clone();
        copy.run(step);
        copy
    }

    /// The outcome of the last time that the step is sent, or of the first time that it fails.
    pub fn run(&mut self, step: &Step) -> Outcome {
        let mut outcome = Outcome::default();
        let transaction = self.prepare(step);
        for nth in 0..step.times {
            outcome = match step.fresh_senders {
                true => {
                    let transaction = self.prepare_for_fresh_sender(step, nth);
                    self.execute(&transaction, step, None, true)
                }
                false => self.execute(&transaction, step, None, true),
            };
            if !outcome.success {
                break;
            }
        }
        outcome
    }

    /// What the step would do. The state stays as it is.
    pub fn probe(&self, step: &Step, probe: Probe) -> Outcome {
        let mut copy = self.clone();
        let transaction = copy.prepare(step);
        copy.execute(&transaction, step, Some(probe), false)
    }

    /// The first word that a call returns.
    pub fn view(&mut self, target: Address, data: Bytes) -> Option<U256> {
        let block = self.block.or_else(|| self.scenario.steps.first().map(|step| step.block))?;
        let step = Step::new(Action::Call, Call { sender: cast::USER, target, data: data.clone(), ..Call::default() }, block);
        let transaction = Transaction { from: cast::USER, to: Some(target), value: U256::ZERO, data, codes: BTreeMap::new() };
        let outcome = self.execute(&transaction, &step, None, false);
        outcome.output.get(..32).filter(|_| outcome.success).map(U256::from_be_slice)
    }

    pub fn slot(&self, address: Address, slot: U256) -> U256 {
        self.database.slot(address, slot)
    }

    /// What the accounts have between them.
    pub fn holdings(&mut self, accounts: &[Address]) -> Holdings {
        let scenario = self.scenario;
        let mut total = |token: Option<Address>| {
            let mut held = |account: Address| match token {
                None => self.database.account(account).balance,
                Some(token) if scenario.outside_tokens.contains(&token) => self.slot(token, cast::word(account)),
                Some(token) => self.view(token, Call::encode(selectors::BALANCE_OF, &[cast::word(account)])).unwrap_or_default(),
            };
            accounts.iter().fold(U256::ZERO, |sum, &account| sum.saturating_add(held(account)))
        };
        Holdings(std::iter::once(None).chain(scenario.tokens().map(Some)).map(&mut total).collect())
    }

    fn prepare(&mut self, step: &Step) -> Transaction {
        let transaction = self.scenario.transaction(step);
        for (&address, code) in &transaction.codes {
            let account = self.database.account(address);
            *account = with_code(account.clone(), code.clone());
        }
        self.block = Some(step.block);
        transaction
    }

    fn prepare_for_fresh_sender(&mut self, step: &Step, nth: u32) -> Transaction {
        let step = step.copy_for_fresh_sender(nth);
        self.database.account(step.origin).balance = step.call.value;
        self.prepare(&step)
    }

    fn execute(&mut self, transaction: &Transaction, step: &Step, probe: Option<Probe>, commit: bool) -> Outcome {
        let (fork, values) = (self.scenario.fork, step.block);
        let gas_limit = match step.action {
            Action::Deploy => DEPLOYMENT_GAS,
            _ => self.scenario.gas_limit(),
        };
        let mut rules = CfgEnv::new_with_spec(fork);
        (rules.chain_id, rules.tx_gas_limit_cap) = (self.scenario.chain_id, Some(DEPLOYMENT_GAS));
        (rules.limit_contract_code_size, rules.limit_contract_initcode_size) = (Some(usize::MAX >> 2), Some(usize::MAX >> 2));
        // Fees would blur who gained what, and senders have code where a story needs them to.
        (rules.disable_fee_charge, rules.disable_eip3607, rules.disable_nonce_check, rules.disable_block_gas_limit) =
            (true, true, true, true);
        let block = BlockEnv {
            number: U256::from(values.number),
            timestamp: U256::from(values.timestamp),
            beneficiary: values.coinbase,
            gas_limit: values.gas_limit,
            basefee: values.base_fee,
            difficulty: values.randomness,
            prevrandao: Some(values.randomness.into()),
            ..BlockEnv::default()
        };
        let tx = TxEnv {
            tx_type: 0,
            caller: transaction.from,
            kind: transaction.to.map_or(TxKind::Create, TxKind::Call),
            value: transaction.value,
            data: transaction.data.clone(),
            gas_limit,
            gas_price: cast::GAS_PRICE.into(),
            chain_id: None,
            ..TxEnv::default()
        };
        self.database.hash_seed = values.hash_seed;
        self.database
            .storage
            .extend(transaction.codes.keys().flat_map(|&puppet| [COUNTER, FRAMES].map(|slot| ((puppet, slot), U256::ZERO))));
        let mut observer = Observer::new(probe);
        let context = Context::mainnet().with_db(&mut self.database).with_cfg(rules).with_block(block);
        let Ok(done) = context.build_mainnet_with_inspector(&mut observer).inspect_tx(tx) else { return Outcome::default() };

        let mut stored = BTreeMap::new();
        for (address, account) in done.state.into_iter().filter(|(_, account)| account.is_touched()) {
            let changed = account.changed_storage_slots().map(|(&slot, value)| ((address, slot), value.present_value));
            if commit {
                self.database
                    .storage
                    .extend(account.changed_storage_slots().map(|(&slot, value)| ((address, slot), value.present_value)));
                self.database.accounts.insert(address, account.info.clone());
            }
            stored.extend(changed.filter(|_| !transaction.codes.contains_key(&address)));
            if commit && account.is_selfdestructed() {
                self.database.delete(address);
            }
        }
        let lasting = observer.self_destructs.iter().filter(|&&(_, call)| observer.calls[call].committed);
        Outcome {
            success: done.result.is_success(),
            out_of_gas: matches!(done.result, ExecutionResult::Halt { reason: HaltReason::OutOfGas(_), .. }),
            gas: done.result.tx_gas_used(),
            output: done.result.output().cloned().unwrap_or_default(),
            logs: done.result.into_logs(),
            stored,
            self_destructed: lasting.map(|&(address, _)| address).collect(),
            calls: observer.calls,
            hits: observer.hits,
            trail: observer.trail,
        }
    }
}

impl Step {
    pub fn copy_for_fresh_sender(&self, nth: u32) -> Step {
        let sender = Address::from_word(keccak256(U256::from(nth).to_be_bytes::<32>()));
        let mut step = self.sent_by(sender);
        step.call.replace_word(cast::word(self.call.sender), cast::word(sender));
        step
    }
}
