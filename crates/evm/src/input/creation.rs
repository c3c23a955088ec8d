//! Telling creation code from runtime code by what it does.

use alloy_primitives::U256;
use revm::bytecode::opcode::{
    CALLDATALOAD, CODECOPY, INVALID, JUMP, JUMPDEST, JUMPI, PUSH1, PUSH32, RETURN, REVERT, SELFDESTRUCT, STOP,
};
use revm::context::TxEnv;
use revm::{Context, ExecuteEvm, MainBuilder, MainContext};
use rustc_hash::FxHashSet;

use super::Bytecode;

const TRIAL_GAS: u64 = 16_000_000;
/// How much of the returned code must be found in the original. Immutables may change the rest.
const RECOGNISED_PREFIX: usize = 4;

impl Bytecode {
    /// Whether running this code yields a contract's code, as opposed to being it.
    pub fn is_creation(&self) -> bool {
        // A constructor may revert for lack of arguments or ether, so a failed trial settles nothing.
        returns_a_copy_of_itself(&self.bytes) || deploys_part_of_itself(&self.bytes)
    }
}

fn deploys_part_of_itself(code: &[u8]) -> bool {
    let mut evm = Context::mainnet().build_mainnet();
    let trial = TxEnv::builder().create().data(code.to_vec().into()).gas_limit(TRIAL_GAS).build_fill();
    let Ok(outcome) = evm.transact(trial) else { return false };
    let Some(output) = outcome.result.output().filter(|_| outcome.result.is_success()) else { return false };
    // A fallback function can return data too, but numbers start with zeros, and no useful code starts with STOP.
    let prefix = &output[..output.len().min(RECOGNISED_PREFIX)];
    prefix.first().is_some_and(|first| *first != STOP) && code.windows(prefix.len()).any(|window| window == prefix)
}

/// Whether some path that reads no call data, and so passes no dispatcher, leads from CODECOPY to RETURN.
///
/// The paths skip whatever the code merely carries, such as the creation code of a child.
fn returns_a_copy_of_itself(code: &[u8]) -> bool {
    let mut pending = vec![(0, false)];
    let mut seen = FxHashSet::default();
    while let Some((position, copied)) = pending.pop() {
        let Some(&opcode) = code.get(position).filter(|_| seen.insert((position, copied))) else { continue };
        match opcode {
            PUSH1..=PUSH32 => {
                let next = position + usize::from(opcode - PUSH1) + 2;
                let pushed = code.get(position + 1..next).and_then(|bytes| usize::try_from(U256::from_be_slice(bytes)).ok());
                // A label that isn't jumped to at once is a return address, and a deployment calls nothing after its copy.
                let jumps = matches!(code.get(next), Some(&(JUMP | JUMPI)));
                pending.extend(pushed.filter(|label| code.get(*label) == Some(&JUMPDEST)).map(|label| (label, copied && jumps)));
                pending.push((next, copied));
            }
            RETURN if copied => return true,
            CALLDATALOAD | JUMP | STOP | RETURN | REVERT | INVALID | SELFDESTRUCT => {}
            _ => pending.push((position + 1, copied || opcode == CODECOPY)),
        }
    }
    false
}
