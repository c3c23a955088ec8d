//! A chain's state from a file: geth's alloc JSON, and dumps of the same shape.

use std::collections::BTreeMap;

use alloy_primitives::{Address, Bytes, U256};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::{Account, Chain, ChainError, Head};

/// Accounts that the file leaves out are empty.
#[derive(Clone, Debug, Default)]
pub struct AllocState {
    accounts: BTreeMap<Address, (Account, BTreeMap<U256, U256>)>,
    head: Option<Head>,
}

/// Values stay as text until read, since a balance written as a JSON number needn't fit 64 bits.
type Object<'a> = BTreeMap<String, &'a RawValue>;

#[derive(Deserialize)]
struct Entry<'a> {
    #[serde(borrow)]
    balance: Option<&'a RawValue>,
    nonce: Option<&'a RawValue>,
    code: Option<Bytes>,
    storage: Option<BTreeMap<String, String>>,
}

impl AllocState {
    /// Reads a map from address to account: bare, as a genesis file's `alloc`, or as a dump's `accounts`.
    pub fn parse(text: &str) -> Result<Self, ChainError> {
        Self::read(text.trim_start_matches('\u{feff}')).map_err(|cause| ChainError(format!("the state is not valid: {cause}")))
    }

    /// The accounts that have code, in order of address.
    pub fn contracts(&self) -> Vec<Address> {
        self.accounts.iter().filter(|(_, (account, _))| !account.code.is_empty()).map(|(address, _)| *address).collect()
    }

    fn read(text: &str) -> Result<Self, String> {
        let top = object(text)?;
        let entries = match top.get("alloc").or_else(|| top.get("accounts")) {
            Some(entries) => object(entries.get())?,
            None => top.clone(),
        };
        let mut accounts = BTreeMap::new();
        for (key, entry) in entries {
            let address = key.parse().map_err(|_| format!("`{key}` is not an address"))?;
            let account = account(entry).map_err(|cause| format!("account {key}: {cause}"))?;
            if accounts.insert(address, account).is_some() {
                return Err(format!("account {address} is listed twice"));
            }
        }
        Ok(Self { accounts, head: head(&top)? })
    }
}

fn object(text: &str) -> Result<Object<'_>, String> {
    serde_json::from_str(text).map_err(|error| error.to_string())
}

fn account(entry: &RawValue) -> Result<(Account, BTreeMap<U256, U256>), String> {
    let entry: Entry = serde_json::from_str(entry.get()).map_err(|error| error.to_string())?;
    let account = Account {
        balance: number("balance", entry.balance)?.unwrap_or_default(),
        nonce: number("nonce", entry.nonce)?.unwrap_or_default(),
        code: entry.code.unwrap_or_default(),
    };
    let mut storage = BTreeMap::new();
    for (slot, value) in entry.storage.unwrap_or_default() {
        storage.insert(word(&slot)?, word(&value)?);
    }
    storage.retain(|_, value| !value.is_zero());
    Ok((account, storage))
}

/// A genesis file keeps the block's fields at the top; anvil keeps them under `block`, and leaves out the chain's id.
fn head(top: &Object) -> Result<Option<Head>, String> {
    let section = |name: &str| top.get(name).and_then(|section| object(section.get()).ok());
    let block = section("block").unwrap_or_else(|| top.clone());
    let Some(timestamp) = number("timestamp", block.get("timestamp").copied())? else { return Ok(None) };
    let chain_id = number("chainId", section("config").unwrap_or_default().get("chainId").copied())?.unwrap_or(1);
    Ok(Some(Head { chain_id, number: number("number", block.get("number").copied())?.unwrap_or_default(), timestamp }))
}

/// Hexadecimal after `0x`, else decimal; quoted or not.
fn number<T: TryFrom<U256>>(field: &str, value: Option<&RawValue>) -> Result<Option<T>, String> {
    let Some(text) = value.map(RawValue::get).filter(|text| *text != "null") else { return Ok(None) };
    let digits = text.trim_matches('"');
    let parsed = without_0x(digits).map_or_else(|| U256::from_str_radix(digits, 10), |hex| U256::from_str_radix(hex, 16));
    let number = parsed.ok().and_then(|number| T::try_from(number).ok());
    number.map(Some).ok_or_else(|| format!("`{field}` is {text}, which is not a whole number in range"))
}

/// Slots and their values are hexadecimal with or without `0x`, as in geth.
fn word(text: &str) -> Result<U256, String> {
    U256::from_str_radix(without_0x(text).unwrap_or(text), 16)
        .map_err(|_| format!("`{text}` in `storage` is not a hexadecimal word"))
}

fn without_0x(text: &str) -> Option<&str> {
    text.strip_prefix("0x").or_else(|| text.strip_prefix("0X"))
}

impl Chain for AllocState {
    fn account(&self, address: Address) -> Result<Account, ChainError> {
        Ok(self.accounts.get(&address).map(|(account, _)| account.clone()).unwrap_or_default())
    }

    fn storage(&self, address: Address, slot: U256) -> Result<U256, ChainError> {
        Ok(self.accounts.get(&address).and_then(|(_, storage)| storage.get(&slot)).copied().unwrap_or_default())
    }

    fn slots(&self, address: Address) -> Option<Vec<(U256, U256)>> {
        Some(self.accounts.get(&address).into_iter().flat_map(|(_, storage)| storage.clone()).collect())
    }

    fn head(&self) -> Option<Head> {
        self.head
    }
}
