//! Tells a scenario in names and round units.

use super::{Action, Call, Reaction, Reply, Scenario, Step};
use crate::cast;
use crate::summary::Signature;
use alloy_dyn_abi::{DynSolType, DynSolValue};
use alloy_primitives::{Address, U256, hex, utils::format_ether};
use indenture_report::TraceStep;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Waits shorter than this, and fewer blocks than these, aren't mentioned.
const NOTABLE_SECONDS: u64 = 60;
const NOTABLE_BLOCKS: u64 = 8;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Names {
    pub subject: Address,
    pub accounts: BTreeMap<Address, String>,
    pub functions: BTreeMap<Address, Vec<Signature>>,
    /// For each deployed contract: where its arguments start in the creation code, and their types.
    pub constructors: BTreeMap<Address, (usize, String)>,
}

pub fn ether(wei: U256) -> String {
    match wei {
        _ if wei < U256::from(1_000_000_000_000u64) => format!("{wei} wei"),
        _ => format!("{} ether", format_ether(wei).trim_end_matches('0').trim_end_matches('.')),
    }
}

pub fn duration(seconds: u64) -> String {
    let units = [(86_400, "day"), (3_600, "hour"), (60, "minute"), (1, "second")];
    let (len, unit) =
        units.into_iter().find(|&(len, _)| seconds.is_multiple_of(len) || seconds > 100 * len).unwrap_or((1, "second"));
    format!("{} {unit}{}", seconds / len, if seconds / len == 1 { "" } else { "s" })
}

/// As it would be written in Solidity.
pub fn number(value: U256) -> String {
    let digits = value.to_string();
    let leading = digits.trim_end_matches('0');
    match digits.len() - leading.len() {
        _ if value == U256::MAX => "type(uint256).max".to_owned(),
        _ if value.is_power_of_two() && value.bit_len() > 64 => format!("2**{}", value.trailing_zeros()),
        zeros @ 9.. => format!("{leading}e{zeros}"),
        _ => digits,
    }
}

impl Names {
    pub fn account(&self, address: Address) -> String {
        self.accounts.get(&address).cloned().unwrap_or_else(|| address.to_string())
    }

    /// An amount of the nth asset of [`super::Holdings`].
    pub fn amount(&self, scenario: &Scenario, (asset, amount): (usize, U256)) -> String {
        match asset.checked_sub(1).and_then(|token| scenario.tokens().nth(token)) {
            None if asset == 0 => ether(amount),
            None => format!("{} of credit", number(amount)),
            Some(token) => format!("{} units of {}", number(amount), self.account(token)),
        }
    }

    pub fn function(&self, call: &Call) -> String {
        match self.signature(call) {
            Some(signature) => signature.name.clone(),
            None if call.data.is_empty() => "receive".to_owned(),
            None => "fallback".to_owned(),
        }
    }

    fn signature(&self, call: &Call) -> Option<&Signature> {
        self.functions.get(&call.target)?.iter().find(|signature| call.data.starts_with(&signature.selector.to_be_bytes()))
    }

    pub fn trace(&self, scenario: &Scenario) -> Vec<TraceStep> {
        let mut trace = Vec::new();
        let mut before: Option<&Step> = None;
        for step in scenario.deployments.iter().chain(&scenario.steps) {
            let mut told = self.step(step);
            if let Some(before) = before {
                let (seconds, blocks) = (
                    step.block.timestamp.saturating_sub(before.block.timestamp),
                    step.block.number.saturating_sub(before.block.number),
                );
                let waits =
                    [(seconds >= NOTABLE_SECONDS, duration(seconds)), (blocks >= NOTABLE_BLOCKS, format!("{blocks} blocks"))];
                told.notes
                    .splice(0..0, waits.into_iter().filter(|(notable, _)| *notable).map(|(_, wait)| format!("{wait} later")));
            }
            // A deployment with nothing to choose goes without saying.
            if step.action != Action::Deploy || !told.arguments.is_empty() || told.amount.is_some() || scenario.steps.is_empty() {
                trace.push(told);
            }
            before = Some(step);
        }
        trace
    }

    pub fn step(&self, step: &Step) -> TraceStep {
        let mut told = self.call(&step.call);
        match step.action {
            Action::Call => {}
            Action::Force if step.call.value.is_zero() => (told.call, told.target) = ("wait".to_owned(), None),
            Action::Force => (told.call, told.notes) = ("selfdestruct".to_owned(), vec!["ether forced in".to_owned()]),
            Action::Deploy => {
                let (start, parameters) = self.constructors.get(&step.call.target).cloned().unwrap_or_default();
                told.arguments = self.arguments(&parameters, step.call.data.get(start..).unwrap_or_default());
                told.call = "constructor".to_owned();
            }
        }
        let refusals = step.reactions.iter().filter_map(|reaction| self.reaction(reaction));
        let remarks = [
            (step.origin != step.call.sender, format!("in a transaction from {}", self.account(step.origin))),
            (step.depth > 0, format!("from {} calls deep", step.depth)),
            (
                step.times > 1,
                format!("{} times{}", step.times, if step.fresh_senders { ", each from a new account" } else { "" }),
            ),
        ];
        told.notes.extend(remarks.into_iter().filter(|(applies, _)| *applies).map(|(_, remark)| remark).chain(refusals));
        told.notes.extend(step.reverts.then(|| "reverts".to_owned()));
        told.nested =
            step.reactions.iter().filter_map(|reaction| reaction.callback.as_ref()).map(|call| self.call(call)).collect();
        step.script.iter().for_each(|script| self.tell_replies(&script.replies, &mut told));
        told
    }

    fn tell_replies(&self, replies: &[Reply], told: &mut TraceStep) {
        for reply in replies {
            let Reply { account, refuses, answer, .. } = reply.clone();
            told.notes.extend(self.reaction(&Reaction { account, refuses, answer, ..Reaction::default() }));
            told.notes.extend(
                reply.purses.iter().map(|(&holder, &wei)| format!("{} is left with {}", self.account(holder), ether(wei))),
            );
            for deed in &reply.deeds {
                let mut nested = self.call(&deed.call);
                if deed.is_forced {
                    (nested.call, nested.notes) = ("selfdestruct".to_owned(), vec!["ether forced in".to_owned()]);
                }
                self.tell_replies(&deed.replies, &mut nested);
                told.nested.push(nested);
            }
        }
    }

    fn reaction(&self, reaction: &Reaction) -> Option<String> {
        let account = self.account(reaction.account);
        match reaction.answer.get(..32).map(U256::from_be_slice) {
            _ if reaction.refuses => Some(format!("{account} refuses the call")),
            Some(word) if word != U256::ONE && !cast::HOSTILE.contains(&reaction.account) => {
                Some(format!("{account} returns {}", number(word)))
            }
            _ => None,
        }
    }

    fn call(&self, call: &Call) -> TraceStep {
        TraceStep {
            actor: call.sender.to_string(),
            role: self.account(call.sender),
            target: (call.target != self.subject).then(|| self.account(call.target)),
            call: self.function(call),
            arguments: match self.signature(call) {
                Some(signature) => self.arguments(&signature.parameters, &call.data[4..]),
                None => Vec::from_iter((!call.data.is_empty()).then(|| call.data.to_string())),
            },
            value: call.value.to_string(),
            amount: (!call.value.is_zero()).then(|| ether(call.value)),
            ..TraceStep::default()
        }
    }

    fn arguments(&self, parameters: &str, data: &[u8]) -> Vec<String> {
        match parameters.parse::<DynSolType>().ok().map(|types| types.abi_decode_params(data)) {
            Some(Ok(DynSolValue::Tuple(values))) => values.iter().map(|value| self.value(value)).collect(),
            _ if parameters == "()" || data.is_empty() => Vec::new(),
            _ => vec![hex::encode_prefixed(data)],
        }
    }

    fn value(&self, value: &DynSolValue) -> String {
        let list = |values: &[DynSolValue]| values.iter().map(|value| self.value(value)).collect::<Vec<_>>().join(", ");
        match value {
            DynSolValue::Bool(value) => value.to_string(),
            DynSolValue::Int(value, _) => value.to_string(),
            DynSolValue::Uint(value, _) => number(*value),
            DynSolValue::Address(address) => self.account(*address),
            DynSolValue::String(text) => format!("{text:?}"),
            DynSolValue::Array(values) | DynSolValue::FixedArray(values) => format!("[{}]", list(values)),
            DynSolValue::Tuple(values) => format!("({})", list(values)),
            other => hex::encode_prefixed(other.abi_encode_packed()),
        }
    }
}
