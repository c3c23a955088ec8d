use crate::workspace::*;

const SHELF_TEST: &str = r#"pragma solidity ^0.8.0;
import "shop/Shop.sol";
import "kit/Kit.sol";
contract ShelfTest {
    Shelf shelf = new Shelf();
    function check_empty() public view { assert(shelf.stock() == 0); }
    function prove_same(uint a) public pure { assert(a == a); }
    function helper() public {}
}"#;

const BOTH: [&str; 2] = ["ShelfTest:check_empty", "ShelfTest:prove_same"];

fn project() -> Workspace {
    Workspace::with(&[
        ("foundry.toml", "[profile.default]\nremappings = ['shop/=src/']"),
        ("src/Shop.sol", SHOP),
        ("test/Shelf.t.sol", SHELF_TEST),
        ("lib/kit/src/Kit.sol", "pragma solidity ^0.8.0;\ncontract KitTest { function check_kit() public {} }"),
    ])
}

#[test]
fn a_projects_own_tests_are_found_from_any_of_its_paths() {
    let workspace = project();
    for path in [".", "test", "test/Shelf.t.sol"] {
        let run = workspace.run(&format!("test {path} --format json"));
        assert_eq!(run.each("subject"), ["ShelfTest"], "{path}");
        assert_eq!(run.names("tests"), BOTH, "{path}");
    }
}

#[test]
fn filters_pick_contracts_and_functions() {
    let workspace = project();
    assert_eq!(workspace.run("test . --match ^ShelfTest:prove --format json").names("tests"), ["ShelfTest:prove_same"]);
    assert_eq!(workspace.run("test . --contract KitTest --format json").names("tests"), ["KitTest:check_kit"]);
    workspace.run("test . --match helper").is_refused_for("nothing to check: no test passes the filters");
}

#[test]
fn a_file_that_does_not_compile_is_an_error_and_the_rest_run() {
    let workspace = project();
    workspace.write("test/Broken.t.sol", "pragma solidity ^0.8.0;\ncontract Broken { function check_it() public { absent(); } }");
    let run = workspace.run("test . --format json");
    run.is_refused_for("Broken.t.sol:2");
    assert_eq!(run.names("tests"), BOTH);
}
