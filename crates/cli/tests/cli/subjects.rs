use crate::workspace::*;

fn subjects(workspace: &Workspace, arguments: &str) -> Vec<String> {
    let mut subjects = workspace.run(&format!("scan {arguments} --format json --budget 1")).each("subject");
    subjects.sort();
    subjects
}

#[test]
fn filters_pick_the_contracts() {
    let workspace = Workspace::with(&[("Shop.sol", SHOP)]);
    assert_eq!(subjects(&workspace, "Shop.sol"), ["Shelf", "Till"]);
    assert_eq!(subjects(&workspace, "Shop.sol --match ^T"), ["Till"]);
    assert_eq!(subjects(&workspace, "Shop.sol --contract Sums --contract Shelf"), ["Shelf", "Sums"]);
    assert_eq!(subjects(&workspace, "Shop.sol --setup Shelf"), ["Shelf"]);
}

#[test]
fn a_folder_is_walked_and_each_contract_is_scanned_once() {
    let workspace = Workspace::with(&[
        ("Shop.sol", SHOP),
        ("more/Mall.sol", "pragma solidity ^0.8.0; import '../Shop.sol'; contract Mall is Shelf {}"),
        ("more/kiosk.hex", STOP),
        ("package.json", "{}"),
        ("node_modules/dependency.hex", STOP),
        ("test/mock.hex", STOP),
        (".cache/old.hex", STOP),
    ]);
    assert_eq!(subjects(&workspace, ". Shop.sol"), ["Mall", "Shelf", "Till", "kiosk"]);
}

#[test]
fn a_named_contract_is_scanned_once_though_a_test_imports_it() {
    let test = "pragma solidity ^0.8.0; import '../src/Shop.sol'; contract ShopTest { Till till = new Till(); }";
    let workspace = Workspace::with(&[("foundry.toml", ""), ("src/Shop.sol", SHOP), ("test/Shop.t.sol", test)]);
    assert_eq!(subjects(&workspace, ". --contract Till --contract ShopTest"), ["ShopTest", "Till"]);
}

#[test]
fn a_state_file_gives_its_accounts_with_code() {
    let [first, second, empty] = [1, 2, 3].map(|number| format!("0x{number:0>38}00"));
    let state = serde_json::json!({&first: {"balance": "0x0", "code": "0x5b00"}, &second: {"balance": "0x0", "code": "0x5b00"}, &empty: {"balance": "0x1"}});
    let workspace = Workspace::with(&[("state.json", &state.to_string())]);
    assert_eq!(subjects(&workspace, "--state state.json"), [&*first, &second]);
    assert_eq!(subjects(&workspace, &format!("--state state.json --address {second}")), [second]);
}

#[test]
fn time_that_runs_out_before_the_search_is_inconclusive() {
    let run = Workspace::with(&[("Shop.sol", SHOP)]).run("scan Shop.sol --timeout 1e-9 --format json");
    assert_eq!(run.code, 3);
    assert_eq!(run.json()["results"][0]["reasons"][0]["kind"], "timeout");
}
