//! `--state` and `--rpc`, on contracts deployed to anvil.

use crate::forge::assert_emitted_tests_pass;
use crate::workspace::*;
use indenture_toolchain::Toolchain;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

const PROXY: &str = "pragma solidity ^0.8.0;
contract Proxy {
    bytes32 constant SLOT = bytes32(uint(keccak256('eip1967.proxy.implementation')) - 1);
    constructor(address logic) payable { bytes32 slot = SLOT; assembly { sstore(slot, logic) } }
    fallback(bytes calldata data) external payable returns (bytes memory) {
        (bytes32 slot, address logic) = (SLOT, address(0));
        assembly { logic := sload(slot) }
        (bool ok, bytes memory answer) = logic.delegatecall(data);
        require(ok);
        return answer;
    }
}";

/// Only the state of the chain says whether `sweep` is open, and what there is to take.
const FUND: &str = "pragma solidity ^0.8.0;
contract Fund {
    uint stage;
    mapping(uint => uint) grants;
    function sweep(uint round) external {
        require(stage == 7);
        payable(msg.sender).transfer(grants[round]);
    }
}";
/// The slot of `grants[2]`.
fn grant_slot() -> String {
    alloy_primitives::keccak256([2u8, 1].map(alloy_primitives::B256::with_last_byte).concat()).to_string()
}

struct Anvil {
    process: Child,
    url: String,
}

impl Anvil {
    fn start() -> Self {
        let mut command = Command::new(Toolchain::new(true).anvil().unwrap());
        command.args(["--host", "127.0.0.1", "--port", "0"]).stdout(Stdio::piped());
        let mut anvil = Self { process: command.spawn().unwrap(), url: String::new() };
        let mut lines = BufReader::new(anvil.process.stdout.take().unwrap()).lines().map_while(Result::ok);
        anvil.url = lines.find_map(|line| Some(format!("http://{}", line.strip_prefix("Listening on ")?))).unwrap();
        std::thread::spawn(move || lines.count());
        anvil
    }

    fn call(&self, method: &str, params: Value) -> Value {
        let request = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
        let mut answer: Value = ureq::post(&self.url).send_json(request).unwrap().body_mut().read_json().unwrap();
        assert!(answer["error"].is_null(), "{answer}");
        answer["result"].take()
    }

    fn deploy(&self, code: &str) -> String {
        let from = &self.call("eth_accounts", json!([]))[0];
        let receipt = self.call("eth_sendTransactionSync", json!([{"from": from, "data": format!("0x{code}")}]));
        receipt["contractAddress"].as_str().unwrap().into()
    }

    /// Gives the account ten ether, of which one is granted.
    fn endow(&self, account: &str, stage: u64) {
        self.call("anvil_setBalance", json!([account, format!("{:#x}", 10u128.pow(19))]));
        self.call("anvil_setStorageAt", json!([account, "0x0", format!("{stage:#066x}")]));
        self.call("anvil_setStorageAt", json!([account, grant_slot(), format!("{:#066x}", 10u128.pow(18))]));
        self.call("evm_mine", json!([]));
    }
}

impl Drop for Anvil {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

#[test]
fn a_flaw_behind_a_proxy_is_found_and_replays_with_the_node_gone() {
    let (workspace, anvil) = (Workspace::with(&[("Proxy.sol", PROXY), ("Fund.sol", FUND)]), Anvil::start());
    let logic = anvil.deploy(&workspace.creation_code("Fund.sol", "Fund"));
    let proxy = anvil.deploy(&format!("{}{:0>64}", workspace.creation_code("Proxy.sol", "Proxy"), &logic[2..]));
    let scan = |more: &str| workspace.run(&format!("scan --rpc {} --address {proxy} --format json {more}", anvil.url));
    anvil.endow(&proxy, 6);
    assert_eq!(scan("").code, 0);

    anvil.endow(&proxy, 7);
    let (bare, lent) = (scan("--emit out"), scan("Fund.sol Proxy.sol"));
    drop(anvil);
    let [bare, lent] = [bare, lent].map(|run| run.attack("ether-theft").expect(&run.stdout));
    assert!(bare["location"]["line"].is_null() && bare["location"]["pc"].is_u64());
    assert_eq!((&lent["location"]["file"], &lent["location"]["line"]), (&json!("Fund.sol"), &json!(7)));
    assert_eq!((&lent["trace"][0]["call"], &lent["trace"][0]["arguments"]), (&json!("sweep"), &json!(["2"])));
    for finding in [bare, lent] {
        workspace.write("saved.json", &finding["counterexample"].to_string());
        assert_eq!(workspace.run("replay saved.json").code, 1);
    }
    assert_emitted_tests_pass(&workspace, "out");
}

#[test]
fn a_state_file_decides_whether_there_is_an_attack() {
    let (workspace, anvil) = (Workspace::with(&[("Fund.sol", FUND)]), Anvil::start());
    let fund = anvil.deploy(&workspace.creation_code("Fund.sol", "Fund"));
    let code = anvil.call("eth_getCode", json!([fund, "latest"]));
    let scan = |stage: &str| {
        let storage = json!({"0x0": stage, grant_slot(): "0xde0b6b3a7640000"});
        workspace.write(
            "state.json",
            &json!({&fund: {"balance": "10000000000000000000", "code": code, "storage": storage}}).to_string(),
        );
        workspace.run("scan Fund.sol --state state.json --format json")
    };
    assert_eq!(scan("0x6").code, 0);
    workspace.write("saved.json", &scan("0x7").attack("ether-theft").unwrap()["counterexample"].to_string());
    std::fs::remove_file(workspace.path("state.json")).unwrap();
    assert_eq!(workspace.run("replay saved.json").code, 1);
}
