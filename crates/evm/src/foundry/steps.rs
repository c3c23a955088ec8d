//! Writes each step as statements, followed by checks of what revm saw it do.

use super::syntax::{Constants, bytes, comment, literal, wei};
use crate::replay::{Action, BlockValues, COUNTER, Engine, FRAMES, Holdings, Names, Outcome, Scenario, Step, Transaction};
use alloy_primitives::{Address, Bytes};
use indenture_report::render::trace_lines;
use revm::primitives::hardfork::SpecId;
use std::cmp::Ordering;
use std::collections::BTreeMap;

/// Slots checked after one step. A loop can write thousands.
const MOST_SLOTS: usize = 24;

/// A copy goes on from the same state, as the test does from a snapshot.
#[derive(Clone)]
pub struct StepWriter<'a> {
    scenario: &'a Scenario,
    names: &'a Names,
    constants: &'a Constants<'a>,
    engine: Engine<'a>,
    /// What the test has put in place so far.
    codes: BTreeMap<Address, Bytes>,
    block: Option<BlockValues>,
    count: usize,
}

impl<'a> StepWriter<'a> {
    pub fn new(scenario: &'a Scenario, names: &'a Names, constants: &'a Constants<'a>) -> Self {
        Self { scenario, names, constants, engine: scenario.blank(), codes: BTreeMap::new(), block: None, count: 0 }
    }

    pub fn write(&mut self, steps: &[Step]) -> Vec<String> {
        steps.iter().flat_map(|step| self.step(step)).collect()
    }

    /// Reverting to a snapshot also takes the block back, but not the hashes of earlier ones.
    pub fn forget_block(&mut self) {
        self.block = None;
    }

    fn step(&mut self, step: &Step) -> Vec<String> {
        self.count += 1;
        let before = self.holdings();
        let outcome = self.engine.run(step);
        // The harness takes one frame of the call stack.
        let lowered = Step { depth: if step.depth > 1 { step.depth - 1 } else { step.depth }, ..step.clone() };
        let transaction = self.scenario.transaction(&lowered);

        let mut lines = vec![String::new()];
        lines.extend(self.narration(&Step { reverts: !outcome.success, ..step.clone() }));
        lines.extend(self.enter(step.block));
        lines.extend(self.install(&transaction));
        lines.push(format!("step({});", self.count));
        let destroyed = outcome.self_destructed.first().filter(|_| step.action == Action::Call).copied();
        lines.extend(destroyed.map(|_| "vm.startStateDiffRecording();".into()));
        lines.extend(self.sending(step, &transaction));
        lines.extend(ending(step, &outcome));
        if let Some(account) = destroyed.map(|account| self.constants.account(account)) {
            lines.push(format!("expectSelfDestruct({account});"));
            lines.extend((!self.scenario.fork.is_enabled_in(SpecId::CANCUN)).then(|| format!("vm.etch({account}, \"\");")));
        }
        lines.extend(self.slots(&outcome));
        lines.extend(self.gains_and_losses(&before));
        lines
    }

    fn narration(&self, step: &Step) -> Vec<String> {
        let lines = trace_lines(&[self.names.step(step)]);
        lines
            .iter()
            .map(|line| comment(&line.strip_prefix("1.").map_or(line.clone(), |told| format!("{}.{told}", self.count))))
            .collect()
    }

    fn enter(&mut self, block: BlockValues) -> Vec<String> {
        let statements = |block: BlockValues| {
            [
                format!("inBlock({}, {}, {});", block.number, block.timestamp, literal(block.hash_seed)),
                format!("vm.coinbase({});", self.constants.account(block.coinbase)),
                format!("vm.prevrandao(bytes32(uint256({})));", literal(block.randomness)),
                format!("baseFee = {};", block.base_fee),
            ]
        };
        let standing = self.block.replace(block).map(statements).unwrap_or_default();
        statements(block).into_iter().filter(|statement| !standing.contains(statement)).collect()
    }

    fn install(&mut self, transaction: &Transaction) -> Vec<String> {
        let changed =
            transaction.codes.iter().filter(|&(&account, code)| self.codes.insert(account, code.clone()).as_ref() != Some(code));
        changed.map(|(&account, code)| format!("vm.etch({}, {});", self.constants.account(account), bytes(code))).collect()
    }

    fn sending(&self, step: &Step, transaction: &Transaction) -> Vec<String> {
        let (from, value) = (self.constants.account(transaction.from), wei(transaction.value));
        let calling_back = step.reactions.iter().filter(|reaction| reaction.callback.is_some());
        let counters = calling_back
            .map(|reaction| (reaction.account, COUNTER))
            .chain((step.depth > 0).then_some((step.call.sender, FRAMES)));
        let mut lines: Vec<String> = counters
            .map(|(account, slot)| format!("store({}, {}, 0);", self.constants.account(account), literal(slot)))
            .collect();
        lines.push(match transaction.to {
            Some(to) => {
                let send = if step.fresh_senders { "sendFromNew(nth, " } else { "send(" };
                format!(
                    "{send}{from}, {}, {value}, {});",
                    self.constants.account(to),
                    self.constants.calldata(to, &transaction.data)
                )
            }
            None if step.action == Action::Deploy => {
                format!("deploy({from}, {}, {value}, {});", self.constants.account(step.call.target), bytes(&transaction.data))
            }
            None => format!("create({from}, {value}, {});", bytes(&transaction.data)),
        });
        if step.times == 1 && !step.fresh_senders {
            return lines;
        }
        let body = lines.into_iter().map(|line| format!("    {line}"));
        std::iter::once(format!("for (uint256 nth; nth < {}; nth++) {{", step.times)).chain(body).chain(["}".into()]).collect()
    }

    /// Tokens that are puppets show in the gains and losses.
    fn slots(&self, outcome: &Outcome) -> Vec<String> {
        let lasting = outcome.stored.iter().filter(|((account, _), _)| !outcome.self_destructed.contains(account));
        let check = |(&(account, slot), &value)| {
            format!("expectSlot({}, {}, {});", self.constants.account(account), literal(slot), self.constants.word(value))
        };
        lasting.take(MOST_SLOTS).map(check).collect()
    }

    fn holdings(&mut self) -> Vec<Holdings> {
        self.constants.identifiers.keys().map(|&account| self.engine.holdings(&[account])).collect()
    }

    fn gains_and_losses(&mut self, before: &[Holdings]) -> Vec<String> {
        let mut lines = Vec::new();
        for ((account, before), after) in self.constants.identifiers.values().zip(before).zip(self.holdings()) {
            let assets = std::iter::once(None).chain(self.scenario.tokens().map(Some));
            for ((token, &before), after) in assets.zip(&before.0).zip(after.0) {
                let change = match after.cmp(&before) {
                    Ordering::Equal => continue,
                    Ordering::Greater => "Gain",
                    Ordering::Less => "Loss",
                };
                let amount = after.abs_diff(before);
                let (asset, amount) =
                    token.map_or(("ETHER".into(), wei(amount)), |token| (self.constants.account(token), literal(amount)));
                lines.push(format!("expect{change}({account}, {asset}, {amount});"));
            }
        }
        lines.push("checkHoldings();".into());
        lines
    }
}

fn ending(step: &Step, outcome: &Outcome) -> Vec<String> {
    match outcome {
        _ if step.action == Action::Deploy => Vec::new(),
        Outcome { out_of_gas: true, .. } => vec!["expectOutOfGas();".into()],
        Outcome { success: false, output, .. } => vec![format!("expectRevert({});", bytes(output))],
        Outcome { output, .. } if output.is_empty() => vec!["expectSuccess();".into()],
        Outcome { output, .. } => vec!["expectSuccess();".into(), format!("expectReturn({});", bytes(output))],
    }
}
