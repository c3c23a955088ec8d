use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::process::{Child, Command, Stdio};

use alloy_primitives::{Address, B256, U256};
use indenture_evm::input::{AllocState, Chain, RpcChain, implementation};
use indenture_toolchain::Toolchain;
use serde_json::{Value, json};

use crate::alloc::{BEACON_CODE, BEACON_SLOT};

const PROXY: Address = Address::repeat_byte(0x11);
const BEACON: Address = Address::repeat_byte(0x22);
const LOGIC: Address = Address::repeat_byte(0x33);

struct Anvil {
    process: Child,
    url: String,
}

impl Anvil {
    fn start(arguments: &[&str]) -> Self {
        let mut command = Command::new(Toolchain::new(true).anvil().unwrap());
        command.args(["--host", "127.0.0.1", "--port", "0", "--chain-id", "77"]).args(arguments);
        let mut anvil = Self { process: command.stdout(Stdio::piped()).spawn().unwrap(), url: String::new() };
        let mut lines = BufReader::new(anvil.process.stdout.take().unwrap()).lines().map_while(Result::ok);
        anvil.url = lines.find_map(|line| Some(format!("http://{}", line.strip_prefix("Listening on ")?))).unwrap();
        std::thread::spawn(move || lines.count());
        anvil
    }

    fn call(&self, method: &str, params: Value) -> Value {
        let request = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
        let answer: Value = ureq::post(&self.url).send_json(request).unwrap().body_mut().read_json().unwrap();
        assert!(answer["error"].is_null(), "{answer}");
        answer["result"].clone()
    }

    fn with_proxy(self) -> Self {
        self.call("anvil_setCode", json!([PROXY, "0x5f00"]));
        self.call("anvil_setBalance", json!([PROXY, "0x64"]));
        self.call("anvil_setNonce", json!([PROXY, "0x7"]));
        self.call("anvil_setStorageAt", json!([PROXY, BEACON_SLOT, BEACON.into_word()]));
        self.call("anvil_setCode", json!([BEACON, BEACON_CODE]));
        self.call("anvil_setStorageAt", json!([BEACON, B256::ZERO, LOGIC.into_word()]));
        self.call("evm_mine", json!([]));
        self
    }
}

impl Drop for Anvil {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

fn assert_sees_proxy(chain: &dyn Chain) {
    let account = chain.account(PROXY).unwrap();
    assert_eq!((account.balance, account.nonce, &account.code[..]), (U256::from(100), 7, &[0x5f, 0][..]));
    assert_eq!(implementation(chain, PROXY).unwrap(), Some(LOGIC));
    assert_eq!(chain.head().unwrap().number, 1);
}

#[test]
fn the_state_is_pinned_and_cached() {
    let anvil = Anvil::start(&[]).with_proxy();
    let chain = RpcChain::connect(&anvil.url).unwrap();
    assert_eq!(chain.head().unwrap().chain_id, 77);

    anvil.call("evm_mine", json!([]));
    anvil.call("anvil_setBalance", json!([PROXY, "0x1"]));
    anvil.call("anvil_setStorageAt", json!([BEACON, B256::ZERO, PROXY.into_word()]));
    anvil.call("evm_mine", json!([]));
    assert_sees_proxy(&chain);

    drop(anvil);
    assert_sees_proxy(&chain);
    assert!(chain.storage(PROXY, U256::ONE).unwrap_err().0.starts_with("eth_getStorageAt failed at 127.0.0.1:"));
}

#[test]
fn a_dump_of_anvil_is_a_state() {
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR"));
    let dump = folder.join(format!("anvil-{}.json", std::process::id()));
    let _anvil = Anvil::start(&["--dump-state", dump.to_str().unwrap(), "--state-interval", "1"]).with_proxy();
    // Anvil rewrites the file in place every second.
    let mut states = (0..1200).filter_map(|_| {
        std::thread::sleep(std::time::Duration::from_millis(50));
        AllocState::parse(&std::fs::read_to_string(&dump).ok()?).ok()
    });
    assert_sees_proxy(&states.find(|state| state.head().is_some_and(|head| head.number == 1)).unwrap());
    std::fs::remove_file(dump).unwrap();
}

/// The error from connecting, with a key, to a server that gives this answer.
fn refusal(status: &'static str, body: &'static str) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://user:hunter2pass@{}/v3/0123secret?token=4567secret", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        let (mut stream, _) = listener.accept().unwrap();
        write!(stream, "HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}", body.len()).unwrap();
        stream.read_to_end(&mut Vec::new())
    });
    RpcChain::connect(&url).err().unwrap().0
}

#[test]
fn errors_give_the_cause_but_not_the_key() {
    for (error, cause) in [
        (refusal("401 Unauthorized", ""), "401"),
        (refusal("200 OK", r#"{"error": {"message": "0123secret, 4567secret and hunter2pass have expired"}}"#), "have expired"),
        (refusal("200 OK", r#"{"result": "0123secret"}"#), "malformed"),
        (refusal("200 OK", "<html>"), "eth_chainId failed"),
        (RpcChain::connect("ws://127.0.0.1/0123secret").err().unwrap().0, "http://"),
    ] {
        assert!(error.contains(cause) && !error.contains("secret") && !error.contains("hunter2"), "{error}");
    }
}
