//! Telling creation code from runtime code by what it does.

use revm::bytecode::opcode::{
    CALLDATALOAD, CODECOPY, INVALID, JUMP, JUMPDEST, PUSH1, PUSH32, RETURN, REVERT, SELFDESTRUCT, STOP,
};
use revm::context::TxEnv;
use revm::{Context, ExecuteEvm, MainBuilder, MainContext};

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

/// Whether CODECOPY runs straight into RETURN before anything reads call data, of which a constructor has none.
fn returns_a_copy_of_itself(code: &[u8]) -> bool {
    let (mut position, mut copied, mut reachable) = (0, false, true);
    while let Some(&opcode) = code.get(position) {
        position += 1;
        match opcode {
            PUSH1..=PUSH32 => position += usize::from(opcode - PUSH1) + 1,
            JUMPDEST => reachable = true,
            // solc ends the code with INVALID. What follows is data, such as the creation code of a child.
            INVALID if !reachable && code.get(position) != Some(&JUMPDEST) => return false,
            _ if !reachable => {}
            CALLDATALOAD => return false,
            CODECOPY => copied = true,
            RETURN if copied => return true,
            // A library checks its copy before returning it, and jumps over this.
            INVALID => reachable = false,
            JUMP | STOP | RETURN | REVERT | SELFDESTRUCT => (copied, reachable) = (false, false),
            _ => {}
        }
    }
    false
}
