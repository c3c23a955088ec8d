//! Emitted tests, run by forge.

use crate::forge::{assert_emitted_tests_pass, forge_test};
use crate::workspace::*;

#[test]
fn each_examples_test_passes_until_the_flaw_is_mended() {
    let workspace = Workspace::with(&[]);
    for page in evm_rules() {
        workspace.write("Flawed.sol", page.vulnerable);
        workspace.write("Fixed.sol", page.fixed);
        let run = workspace.run(&format!("scan Flawed.sol --rule {} --emit flawed --format json", page.id));
        let file = run.stderr.lines().find_map(|line| line.strip_prefix("wrote ")).expect(page.id);
        let (test, contract) = (workspace.read(file), file.split('_').nth(1).unwrap());
        let [flawed, fixed] = ["Flawed.sol", "Fixed.sol"].map(|file| workspace.creation_code(file, contract));
        assert!(test.contains(&flawed), "{file}");
        workspace.write(&file.replacen("flawed", "fixed", 1), &test.replace(&flawed, &fixed));
    }
    assert_emitted_tests_pass(&workspace, "flawed");

    workspace.write("fixed/foundry.toml", &workspace.read("flawed/foundry.toml"));
    let outcomes = forge_test(&workspace, "fixed");
    assert_eq!(outcomes.len(), evm_rules().len());
    assert!(outcomes.values().all(|failure| failure.as_ref().is_some_and(|why| why.starts_with("step "))), "{outcomes:#?}");
}

#[test]
fn floods_block_values_and_transient_storage_are_as_on_revm() {
    let source = "pragma solidity ^0.8.28;
        contract Guests {
            address[] guests;
            mapping(address => bool) known;
            mapping(address => uint) visits;
            function join() external { require(!known[msg.sender]); known[msg.sender] = true; guests.push(msg.sender); }
            function count() external { for (uint i; i < guests.length; i++) visits[guests[i]] += 1; }
        }
        contract Dice {
            function roll() external payable {
                require(msg.value == 1 ether);
                bytes32 seed = keccak256(abi.encode(blockhash(block.number - 1), block.coinbase, block.prevrandao, block.gaslimit));
                last = keccak256(abi.encode(seed, block.basefee, tx.gasprice, block.chainid));
                if (block.prevrandao % 2 == 0) payable(msg.sender).transfer(address(this).balance);
            }
            bytes32 last;
        }
        contract Turnstile {
            bool transient used;
            function pay() external payable { require(!used); used = true; }
            function empty() external { require(!used); used = true; payable(msg.sender).transfer(address(this).balance); }
        }";
    let workspace = Workspace::with(&[("Code.sol", source)]);
    let run = workspace.run("scan Code.sol --emit out --format json");
    assert!(
        ["denial-of-service", "weak-randomness", "ether-theft"].iter().all(|rule| run.attack(rule).is_some()),
        "{:?}",
        run.alarms()
    );
    assert!(workspace.read("out/test/DenialOfService_Guests_Count.t.sol").contains("expectOutOfGas();"));
    assert_emitted_tests_pass(&workspace, "out");
}

#[test]
fn an_old_fork_allows_the_call_depth_attack() {
    let source = "pragma solidity 0.4.26;
        contract Throne {
            address king = msg.sender;
            function claim() external payable { require(msg.value == 1 ether); king.send(msg.value); king = msg.sender; }
            function abdicate() external { selfdestruct(msg.sender); }
        }";
    let workspace = Workspace::with(&[("Code.sol", source)]);
    let run = workspace.run("scan Code.sol --fork homestead --emit out");
    assert!(run.stdout.contains("calls deep"), "{}", run.stdout);
    assert_emitted_tests_pass(&workspace, "out");
}

#[test]
fn names_in_an_artifact_stay_text() {
    let workspace = Workspace::with_example("open-selfdestruct");
    let name = "Vm\"; } */\n\u{202e}\u{2028} // SPDX-License-Identifier: MIT\n/// forge-config: default.unknown = 1";
    let artifact = serde_json::json!({"contractName": name, "abi": [], "bytecode": workspace.creation_code("Code.sol", "Piggy")});
    workspace.write("artifact.json", &artifact.to_string());
    let mut saved =
        workspace.run("scan artifact.json --emit out --format json").attack("open-selfdestruct").unwrap()["counterexample"]
            .take();
    saved["names"]["accounts"].as_object_mut().unwrap().values_mut().for_each(|account| *account = name.into());
    saved["rule"] = name.into();
    workspace.write("out/test/Renamed.t.sol", &indenture_evm::foundry_test("Renamed", &saved).unwrap());
    assert_emitted_tests_pass(&workspace, "out");
    assert!(indenture_evm::foundry_test(name, &saved).is_err());
}
