//! Following an EIP-1967 proxy to its code.

use alloy_primitives::{Address, B256, U256, keccak256};
use revm::context::TxEnv;
use revm::context::result::EVMError;
use revm::database_interface::{DBErrorMarker, DatabaseRef};
use revm::state::{AccountInfo, Bytecode};
use revm::{Context, ExecuteEvm, MainBuilder, MainContext};

use super::{Chain, ChainError};

const BEACON_GAS: u64 = 1_000_000;

/// Where the proxy at `address` sends its calls, or `None` if it isn't a proxy.
pub fn implementation(chain: &dyn Chain, address: Address) -> Result<Option<Address>, ChainError> {
    let stored = |label: &str| {
        chain.storage(address, U256::from_be_bytes(keccak256(label).0) - U256::ONE).map(|word| address_in(word.into()))
    };
    if let Some(implementation) = stored("eip1967.proxy.implementation")? {
        return Ok(Some(implementation));
    }
    stored("eip1967.proxy.beacon")?.map(|beacon| ask_beacon(chain, beacon, address)).transpose()
}

fn address_in(word: B256) -> Option<Address> {
    Some(Address::from_word(word)).filter(|address| !address.is_zero())
}

/// The standard fixes a beacon's function and not its storage, so the beacon has to be run.
fn ask_beacon(chain: &dyn Chain, beacon: Address, proxy: Address) -> Result<Address, ChainError> {
    let context = Context::mainnet().with_ref_db(State(chain)).modify_cfg_chained(|rules| {
        rules.disable_eip3607 = true;
        rules.disable_nonce_check = true;
    });
    let context = context.modify_block_chained(|block| {
        if let Some(head) = chain.head() {
            (block.number, block.timestamp) = (U256::from(head.number), U256::from(head.timestamp));
        }
    });
    let selector = keccak256("implementation()")[..4].to_vec();
    let call = TxEnv::builder().caller(proxy).call(beacon).data(selector.into()).gas_limit(BEACON_GAS).build_fill();
    let silent =
        || ChainError(format!("{beacon}, the beacon of the proxy {proxy}, does not answer `implementation()` with an address"));
    let result = match context.build_mainnet().transact(call) {
        Ok(outcome) => outcome.result,
        Err(EVMError::Database(Unreadable(error))) => return Err(error),
        Err(_) => return Err(silent()),
    };
    let answer = result.output().filter(|_| result.is_success()).and_then(|output| output.first_chunk());
    answer.and_then(|word| address_in(B256::new(*word))).ok_or_else(silent)
}

struct State<'a>(&'a dyn Chain);

#[derive(Debug, thiserror::Error)]
#[error(transparent)]
struct Unreadable(#[from] ChainError);

impl DBErrorMarker for Unreadable {}

impl DatabaseRef for State<'_> {
    type Error = Unreadable;

    fn basic_ref(&self, address: Address) -> Result<Option<AccountInfo>, Unreadable> {
        let account = self.0.account(address)?;
        let code =
            Bytecode::new_raw_checked(account.code).map_err(|error| ChainError(format!("the code at {address}: {error}")))?;
        Ok(Some(AccountInfo::new(account.balance, account.nonce, code.hash_slow(), code)))
    }

    /// Never asked for, since every account comes with its code.
    fn code_by_hash_ref(&self, hash: B256) -> Result<Bytecode, Unreadable> {
        Err(ChainError(format!("no code is known by the hash {hash}")).into())
    }

    fn storage_ref(&self, address: Address, slot: U256) -> Result<U256, Unreadable> {
        Ok(self.0.storage(address, slot)?)
    }

    fn block_hash_ref(&self, _: u64) -> Result<B256, Unreadable> {
        Ok(B256::ZERO)
    }
}
