//! The variables that every transaction has, whatever it calls.

use crate::cast;
use crate::machine::{Block, Meaning, Symbols};
use alloy_primitives::U256;
use indenture_term::{Range, Term, Terms};

/// Times and block numbers fit in this many bits.
const CLOCK_BITS: usize = 48;
const GAS_LIMITS: (u64, u64) = (30_000_000, cast::BLOCK_GAS_LIMIT);
const FEE_RECIPIENT: U256 = U256::from_limbs([0xc014_ba5e, 0, 0, 0]);

#[derive(Clone, Copy)]
pub struct Template {
    pub caller: Term,
    pub origin: Term,
    pub value: Term,
    pub block: Block,
}

impl Template {
    pub fn new(terms: &Terms, symbols: &Symbols, chain_id: u64) -> Self {
        let variable = |meaning: Meaning, low: U256, high: U256, preferred: U256| {
            symbols.variable(terms, meaning, Range::new(low, high), preferred)
        };
        let account =
            |meaning: Meaning, preferred: U256| variable(meaning, U256::from(1 << 16), Range::bits(160).high, preferred);
        let clock = |meaning: Meaning| variable(meaning, U256::ZERO, Range::bits(CLOCK_BITS).high, U256::from(1_800_000_000));
        let (least_gas, most_gas, gas_price) = (U256::from(GAS_LIMITS.0), U256::from(GAS_LIMITS.1), U256::from(cast::GAS_PRICE));
        Self {
            caller: account(Meaning::Caller, cast::word(cast::USER)),
            origin: account(Meaning::Origin, cast::word(cast::USER)),
            value: variable(Meaning::Value, U256::ZERO, cast::LARGEST_VALUE, cast::ETHER),
            block: Block {
                number: variable(Meaning::Number, U256::ZERO, Range::bits(CLOCK_BITS).high, U256::from(20_000_000)),
                timestamp: clock(Meaning::Timestamp),
                coinbase: account(Meaning::Coinbase, FEE_RECIPIENT),
                randomness: variable(Meaning::Randomness, U256::ZERO, U256::MAX, U256::from(1u128 << 100)),
                gas_limit: variable(Meaning::GasLimit, least_gas, most_gas, most_gas),
                base_fee: variable(Meaning::BaseFee, U256::ONE, gas_price, gas_price),
                blob_base_fee: Term::ONE,
                chain_id: terms.constant(U256::from(chain_id)),
            },
        }
    }
}
