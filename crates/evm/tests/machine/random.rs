//! `INDENTURE_SEEDS=100000 cargo test -p indenture-evm --test machine` tries more programs.

use crate::harness::{Verdict, compare, ours::Inputs, reference};
use crate::program;
use alloy_primitives::U256;
use revm::bytecode::opcode::OpCode;

fn agrees_with_revm(inputs: Inputs) {
    let seeds = std::env::var("INDENTURE_SEEDS").map_or(2000, |seeds| seeds.parse().unwrap());
    let (mut agreed, mut succeeded, mut executed) = (0, 0, [false; 256]);
    for seed in 0..seeds {
        let case = program::case(seed);
        let expected = reference::transact(&case).unwrap();
        match compare(&case, &expected, inputs) {
            Verdict::Agree => agreed += 1,
            Verdict::OutOfGas => continue,
            other => panic!("seed {seed} on {}: {other:?}", case.fork),
        }
        if expected.effects.success {
            succeeded += 1;
            executed.iter_mut().zip(expected.seen.opcodes).for_each(|(ever, now)| *ever |= now);
        }
    }
    println!("{inputs:?}: {agreed} of {seeds} agree, {succeeded} of them commit; the others run out of gas");
    assert!(agreed * 100 >= seeds * 95 && succeeded * 2 >= seeds);
    let is_on_mainnet = |opcode: &OpCode| !["DUPN", "SWAPN", "EXCHANGE", "SLOTNUM"].contains(&opcode.as_str());
    let missed = (0..=255).filter(|&byte| !executed[usize::from(byte)]).filter_map(OpCode::new).filter(is_on_mainnet);
    assert_eq!(missed.map(|opcode| opcode.as_str()).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn constant_inputs_give_what_revm_gives() {
    agrees_with_revm(Inputs::Constant);
}

#[test]
fn symbolic_inputs_evaluate_to_what_revm_gives() {
    agrees_with_revm(Inputs::Symbolic);
}

#[test]
fn a_difference_in_storage_is_noticed() {
    let case = program::case(0);
    let mut expected = reference::transact(&case).unwrap();
    assert_eq!(compare(&case, &expected, Inputs::Constant), Verdict::Agree);
    expected.effects.state.entry(case.tx.caller).or_default().storage.insert(U256::ONE, U256::ONE);
    assert_ne!(compare(&case, &expected, Inputs::Constant), Verdict::Agree);
}
