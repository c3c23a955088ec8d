//! How many of a contract's basic blocks were run.

use crate::machine::Code;
use indenture_report::Coverage;
use revm::bytecode::opcode as op;

pub fn coverage(code: &Code, entered: &[bool]) -> Coverage {
    let starts = block_starts(code);
    Coverage { blocks: starts.len() as u64, covered: starts.iter().filter(|&&pc| entered.get(pc) == Some(&true)).count() as u64 }
}

/// The code ends, and data begins, where nothing runs on and no landing further on has been pushed.
fn block_starts(code: &Code) -> Vec<usize> {
    let (mut starts, mut furthest_landing, mut previous, mut live) = (Vec::new(), 0, op::JUMPI, true);
    for (pc, opcode) in Code::instructions(&code.plain) {
        if !live && opcode != op::JUMPDEST && pc > furthest_landing {
            break;
        }
        if opcode == op::JUMPDEST || (live && previous == op::JUMPI) {
            starts.push(pc);
            live = true;
        }
        if live && (op::PUSH1..=op::PUSH3).contains(&opcode) {
            let pushed = code
                .plain
                .iter()
                .skip(pc + 1)
                .take((opcode - op::PUSH0).into())
                .fold(0, |sum, &byte| sum << 8 | usize::from(byte));
            furthest_landing = if code.is_landing(pushed) { furthest_landing.max(pushed) } else { furthest_landing };
        }
        live &= !matches!(opcode, op::STOP | op::JUMP | op::RETURN | op::REVERT | op::INVALID | op::SELFDESTRUCT);
        previous = opcode;
    }
    starts
}
