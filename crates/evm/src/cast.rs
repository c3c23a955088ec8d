//! The people in every story, and what they start with.

use alloy_primitives::{Address, B256, U256, address, uint};
use k256::ecdsa::SigningKey;

pub const DEPLOYER: Address = address!("0x7E5F4552091A69125d5DfCb7b8C2659029395Bdf");
pub const USER: Address = address!("0x2B5AD5c4795c026514f8317c7a215E218DcCD6cF");
/// The attacker's two accounts lie above all honest ones, so that a range can tell them apart.
pub const ATTACKER: Address = address!("0xffff9c93077373f72f4943fda614b3cbf897b007");
pub const ACCOMPLICE: Address = address!("0xffff6424f19ec62164e98f6be3b0b3cddb59a77c");
pub const LAST_HONEST_ACCOUNT: U256 = uint!(0xfffeffffffffffffffffffffffffffffffffffff_U256);
/// The private keys of [`PEOPLE`], so that replay can sign for them.
const PEOPLES_KEYS: [usize; 4] = [1, 2, 13_881, 59_954];

pub const PEOPLE: [Address; 4] = [DEPLOYER, USER, ATTACKER, ACCOMPLICE];
pub const HOSTILE: [Address; 2] = [ATTACKER, ACCOMPLICE];

pub const ETHER: U256 = uint!(1_000_000_000_000_000_000_U256);
/// Each sender's ether, and their units of each outside token.
pub const WEALTH: U256 = uint!(1_000_000_000_000_000_000_000_000_000_U256);
/// The most ether in one transaction: ten million.
pub const LARGEST_VALUE: U256 = uint!(10_000_000_000_000_000_000_000_000_U256);
/// Honest people's numbers fit in this many bits.
pub const HONEST_BITS: u16 = 96;
/// Plausible as a price, a rate, a percentage, a count and a duration alike.
pub const TYPICAL_NUMBER: U256 = uint!(10_U256);
pub const TOKEN_DECIMALS: usize = 18;
pub const BLOCK_GAS_LIMIT: u64 = 60_000_000;
pub const GAS_PRICE: u64 = 1_000_000_000;

/// The most accounts that are ever given keys.
const KEYS: usize = 64;

fn key(number: usize) -> Option<SigningKey> {
    SigningKey::from_slice(&U256::from(number).to_be_bytes::<32>()).ok()
}

pub fn account_of_key(key: U256) -> Option<Address> {
    SigningKey::from_slice(&key.to_be_bytes::<32>()).ok().map(|key| Address::from_private_key(&key))
}

/// The honest account that stands for a constructor's nth address argument: an owner, a signer, a token.
pub fn party(index: usize) -> Address {
    key(PEOPLE.len() + 1 + index % (KEYS - PEOPLE.len())).map(|key| Address::from_private_key(&key)).unwrap_or_default()
}

/// `v`, `r` and `s`, if the signer is one of the people or parties.
pub fn sign(signer: Address, digest: B256) -> Option<[U256; 3]> {
    let key = PEOPLES_KEYS
        .into_iter()
        .chain(PEOPLE.len()..=KEYS)
        .filter_map(key)
        .find(|key| Address::from_private_key(key) == signer)?;
    let (signature, recovery) = key.sign_prehash_recoverable(digest.as_slice()).ok()?;
    let (r, s) = signature.split_bytes();
    Some([U256::from(27 + recovery.to_byte()), U256::from_be_slice(&r), U256::from_be_slice(&s)])
}

pub fn word(address: Address) -> U256 {
    address.into_word().into()
}

pub fn address(word: U256) -> Address {
    Address::from_word(word.into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::machine::run_precompile;

    #[test]
    fn everyone_can_sign() {
        for signer in PEOPLE.into_iter().chain([party(0), party(7)]) {
            let digest = B256::repeat_byte(7);
            let words = sign(signer, digest).unwrap().map(|word| word.to_be_bytes::<32>());
            let input = [digest.as_slice(), words.as_flattened()].concat();
            let recovered = run_precompile(Address::with_last_byte(1), &input, crate::Settings::default().fork);
            assert_eq!(recovered.unwrap(), signer.into_word().to_vec());
        }
    }
}
