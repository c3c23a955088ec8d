//! The legacy VM tests: one frame, whose value has already arrived. They state the result in full.

use crate::harness::ours::{self, Inputs};
use crate::harness::{Case, Effects, State, Verdict, reference, unless_equal};
use crate::{Environment, Outcome, logs_hash};
use alloy_primitives::{Address, B256, Bytes, Log, TxKind, U256};
use revm::context::TxEnv;
use revm::primitives::hardfork::SpecId;
use serde::Deserialize;

const FORK: SpecId = SpecId::FRONTIER;

#[derive(Deserialize)]
pub struct VmTest {
    env: Environment,
    exec: Frame,
    pre: State,
    /// Absent if the frame fails.
    post: Option<State>,
    #[serde(default)]
    out: Bytes,
    logs: Option<B256>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Frame {
    address: Address,
    caller: Address,
    origin: Address,
    data: Bytes,
    gas: U256,
    gas_price: U256,
    value: U256,
}

pub fn run(test: VmTest) -> Outcome {
    let frame = &test.exec;
    let intrinsic_gas = 21_000 + frame.data.iter().map(|&byte| if byte == 0 { 4 } else { 68 }).sum::<u64>();
    let tx = TxEnv {
        tx_type: 0,
        caller: frame.caller,
        nonce: test.pre.get(&frame.caller).map_or(0, |account| account.nonce.to()),
        kind: TxKind::Call(frame.address),
        data: frame.data.clone(),
        gas_limit: frame.gas.saturating_to::<u64>().saturating_add(intrinsic_gas),
        value: frame.value,
        ..TxEnv::default()
    };
    // Takes the value back, since a transaction sends it.
    let mut pre = test.pre.clone();
    pre.entry(frame.caller).or_default().balance += frame.value;
    let case = Case { fork: FORK, pre: pre.clone(), block: test.env.block(FORK), tx };
    pre.entry(frame.address).or_default().balance -= frame.value;

    // revm only tells whether gas matters.
    let reference = match reference::transact(&case) {
        Ok(run) => run,
        Err(why) => return Outcome::NotRun(why),
    };
    let priced = Case { tx: TxEnv { gas_price: frame.gas_price.saturating_to(), ..case.tx.clone() }, ..case.clone() };
    let ours = ours::execute(&priced, &pre, frame.origin, Inputs::Constant, &reference.seen, &[]);
    let difference = match (&ours.effects, test.post) {
        (Err(why), _) => Some(why.clone()),
        (Ok(effects), None) => unless_equal("success", effects.success, false),
        (Ok(effects), Some(state)) => {
            let logs = effects.logs.iter().map(|data| Log { address: frame.address, data: data.clone() }).collect();
            let expected = Effects { success: true, output: test.out, logs: effects.logs.clone(), state };
            effects.difference(&expected).or_else(|| unless_equal("hash of the logs", Some(logs_hash(&logs)), test.logs))
        }
    };
    Outcome::Compared(Verdict::of(difference, &case, &ours, &reference))
}
