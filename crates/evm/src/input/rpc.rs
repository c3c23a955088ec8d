//! A chain's state from a node, over JSON-RPC.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use alloy_primitives::{Address, U64, U256};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use ureq::http::Uri;

use super::{Account, Chain, ChainError, Head};

const REQUEST_TIME: Duration = Duration::from_secs(15);
/// Parts of a URL shorter than this, such as `v3`, are no secret, and hiding them would garble messages.
const SHORTEST_SECRET: usize = 6;

/// The state at the block that was the head on connecting.
pub struct RpcChain {
    node: Node,
    head: Head,
    accounts: Mutex<HashMap<Address, Account>>,
    storage: Mutex<HashMap<(Address, U256), U256>>,
}

struct Node {
    agent: ureq::Agent,
    url: String,
    /// The only part of the URL that messages show: providers put keys in the rest.
    host: String,
}

#[derive(Deserialize)]
struct Block {
    number: U64,
    timestamp: U64,
}

impl RpcChain {
    pub fn connect(url: &str) -> Result<Self, ChainError> {
        let node = Node::new(url)?;
        let chain_id: U64 = node.call("eth_chainId", json!([]))?;
        let block: Block = node.call("eth_getBlockByNumber", json!(["latest", false]))?;
        let head = Head { chain_id: chain_id.to(), number: block.number.to(), timestamp: block.timestamp.to() };
        Ok(Self { node, head, accounts: Mutex::default(), storage: Mutex::default() })
    }

    fn block(&self) -> U64 {
        U64::from(self.head.number)
    }
}

impl Node {
    fn new(url: &str) -> Result<Self, ChainError> {
        let uri = url.parse::<Uri>().ok().filter(|uri| matches!(uri.scheme_str(), Some("http" | "https")));
        let authority = uri.as_ref().and_then(Uri::authority);
        let authority = authority.ok_or_else(|| ChainError("the node's address is not an http:// or https:// URL".into()))?;
        let host = authority.as_str().rsplit('@').next().unwrap_or_default().to_owned();
        let agent = ureq::Agent::config_builder().timeout_global(Some(REQUEST_TIME)).max_redirects(0).build().into();
        Ok(Self { agent, url: url.into(), host })
    }

    fn call<T: DeserializeOwned>(&self, method: &str, params: Value) -> Result<T, ChainError> {
        let failed = |cause: String| ChainError(format!("{method} failed at {}: {}", self.host, self.without_secrets(cause)));
        let request = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
        let response = self.agent.post(&self.url).send_json(request).and_then(|mut response| response.body_mut().read_json());
        let response: Value = response.map_err(|error| failed(error.to_string()))?;
        match (&response["error"], &response["result"]) {
            (Value::Null, Value::Null) => Err(failed("the answer has no result".into())),
            (Value::Null, result) => T::deserialize(result).map_err(|error| failed(format!("the answer is malformed: {error}"))),
            (error, _) => Err(failed(error["message"].as_str().map_or_else(|| error.to_string(), str::to_owned))),
        }
    }

    /// Both the HTTP client and the node may quote the URL, or the key in it.
    fn without_secrets(&self, message: String) -> String {
        let parts = self.url.split(['/', '?', '&', '=', ':', '@', '#']);
        let secrets = parts.filter(|part| part.len() >= SHORTEST_SECRET && !self.host.contains(part));
        secrets.fold(message.replace(&self.url, &self.host), |message, secret| message.replace(secret, "***"))
    }
}

/// The lock isn't held while fetching, so that one slow request stalls no other thread.
fn cached<K: Eq + Hash, V: Clone>(
    cache: &Mutex<HashMap<K, V>>,
    key: K,
    fetch: impl FnOnce() -> Result<V, ChainError>,
) -> Result<V, ChainError> {
    let lock = || cache.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(known) = lock().get(&key) {
        return Ok(known.clone());
    }
    let fetched = fetch()?;
    Ok(lock().entry(key).or_insert(fetched).clone())
}

impl Chain for RpcChain {
    fn account(&self, address: Address) -> Result<Account, ChainError> {
        cached(&self.accounts, address, || {
            let params = || json!([address, self.block()]);
            Ok(Account {
                balance: self.node.call("eth_getBalance", params())?,
                nonce: self.node.call::<U64>("eth_getTransactionCount", params())?.to(),
                code: self.node.call("eth_getCode", params())?,
            })
        })
    }

    fn storage(&self, address: Address, slot: U256) -> Result<U256, ChainError> {
        cached(&self.storage, (address, slot), || self.node.call("eth_getStorageAt", json!([address, slot, self.block()])))
    }

    fn slots(&self, _: Address) -> Option<Vec<(U256, U256)>> {
        None
    }

    fn head(&self) -> Option<Head> {
        Some(self.head)
    }
}
