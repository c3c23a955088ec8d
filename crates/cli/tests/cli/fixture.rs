//! `--setup`.

use crate::forge::assert_emitted_tests_pass;
use crate::workspace::*;

const CHEATS: &str = include_str!("Cheats.sol");

/// Anyone can take a share again and again once the owner has opened the pool, if they can find its ticket.
const POOL: &str = "pragma solidity ^0.8.0;
library Halves { function half(uint amount) public pure returns (uint) { return amount / 2; } }
contract Pool {
    address owner = msg.sender;
    bool enrolled;
    bool opened;
    mapping(uint => uint) shares;
    function enrol(uint ticket) external payable { require(!enrolled && msg.sender == owner); enrolled = true; shares[ticket] = msg.value; }
    function open() external { require(msg.sender == owner); opened = true; }
    function redeem(uint ticket) external {
        require(opened);
        uint share = Halves.half(shares[ticket]);
        payable(msg.sender).transfer(share);
    }
}";

const MOCK: &str = "pragma solidity ^0.8.0;
contract MockCoin {
    uint public totalSupply;
    mapping(address => uint) public balanceOf;
    function burn() external { selfdestruct(payable(msg.sender)); }
}";

fn project(body: &str) -> Workspace {
    let test = format!(
        "pragma solidity ^0.8.0; import 'cheats/Cheats.sol'; import '../src/Pool.sol'; import './MockCoin.sol';
        contract Witness {{ address public maker = msg.sender; function seen() external view returns (address, address) {{ return (msg.sender, tx.origin); }} }}
        contract PoolTest is Cheats {{ function setUp() public {{ {body} }} }}"
    );
    Workspace::with(&[
        ("foundry.toml", ""),
        ("lib/cheats/src/Cheats.sol", CHEATS),
        ("src/Pool.sol", POOL),
        ("test/MockCoin.sol", MOCK),
        ("test/Pool.t.sol", &test),
    ])
}

#[test]
fn a_deployer_contract_owns_what_it_creates() {
    let deployer = "contract Launch { constructor() { new Pool().enrol{value: 4 ether}(123456789); } }";
    let workspace = Workspace::with(&[("Pool.sol", &format!("{POOL}{deployer}"))]);
    let run = workspace.run("scan Pool.sol --setup Launch --format json --emit out");
    let theft = run.attack("ether-theft").expect(&run.stdout);
    let trace = theft["trace"].as_array().unwrap();
    assert_eq!(trace.iter().map(|step| step["call"].as_str().unwrap()).collect::<Vec<_>>(), ["open", "redeem"]);
    assert_eq!(trace[1]["arguments"][0], "123456789");
    assert_emitted_tests_pass(&workspace, "out");
}

#[test]
fn a_foundry_test_sets_up_with_cheatcodes_and_its_mocks_are_not_scanned() {
    let workspace = project(
        "address alice = makeAddr('alice');
        vm.deal(alice, 10 ether);
        deal(address(new MockCoin()), alice, 5e18);
        log('enrolling');
        vm.startPrank(alice);
        new Pool().enrol{value: 4 ether}(987654321);
        vm.stopPrank();",
    );
    for path in [".", "test/Pool.t.sol"] {
        let run = workspace.run(&format!("scan {path} --setup PoolTest --format json"));
        let theft = run.attack("ether-theft").expect(&run.stdout);
        assert!(theft["location"]["file"].as_str().unwrap().ends_with("src/Pool.sol"));
        assert_eq!(theft["trace"][1]["arguments"][0], "987654321");
        assert!(run.attack("open-selfdestruct").is_none());
    }
}

#[test]
fn each_cheatcode_has_its_effect() {
    let workspace = project(
        "(address ann, address bob) = (vm.addr(3), makeAddr('bob'));
        vm.prank(ann);
        Witness witness = new Witness();
        require(witness.maker() == ann && vm.getNonce(ann) == 1, 'create');
        vm.prank(ann, bob);
        log('uses no prank');
        (address sender, address origin) = witness.seen();
        require(sender == ann && origin == bob, 'prank');
        (sender, origin) = witness.seen();
        require(sender == address(this) && origin == msg.sender, 'once');
        vm.startPrank(bob);
        witness.seen();
        (sender,) = witness.seen();
        vm.stopPrank();
        require(sender == bob && new Witness().maker() == address(this), 'lasting');

        vm.warp(77); vm.roll(88); vm.fee(99); vm.chainId(5); vm.coinbase(bob);
        require(block.timestamp == 77 && block.number == 88 && block.basefee == 99 && block.chainid == 5 && block.coinbase == bob, 'block');
        vm.etch(address(0xbeef), address(witness).code);
        vm.store(address(0xbeef), 0, bytes32(uint(7)));
        require(Witness(address(0xbeef)).maker() == address(7) && uint(vm.load(address(0xbeef), 0)) == 7, 'storage');
        vm.setNonce(bob, 9);
        vm.deal(bob, 3);
        vm.assume(vm.getNonce(bob) == 9 && bob.balance == 3);
        (uint8 v, bytes32 r, bytes32 s) = vm.sign(3, 'digest');
        require(ecrecover('digest', v, r, s) == ann, 'sign');",
    );
    let run = workspace.run("scan . --setup PoolTest --format json");
    assert_eq!(run.each("status"), ["complete"], "{}", run.stdout);
}

#[test]
fn no_private_key_makes_the_attacker_an_owner() {
    let safe = "pragma solidity ^0.8.0; import './Cheats.sol';
        contract Safe { address owner = msg.sender; function close() external { require(msg.sender == owner); selfdestruct(payable(owner)); } }
        contract SafeTest is Cheats { function setUp() public { for (uint key = 1; key < 5; key++) { vm.prank(vm.addr(key)); new Safe(); } } }";
    let run = Workspace::with(&[("Cheats.sol", CHEATS), ("Safe.sol", safe)]).run("scan Safe.sol --setup SafeTest");
    assert_eq!(run.code, 0, "{}", run.stdout);
}

#[test]
fn a_set_up_that_goes_wrong_says_how() {
    for (body, cause) in [
        (
            "try vm.readFile('foundry.toml') {} catch {}",
            "the cheatcode `vm.readFile('foundry.toml')` at test/Pool.t.sol:3 is not supported",
        ),
        ("vm.assume(false);", "`vm.assume(false)` at test/Pool.t.sol:3 does not hold"),
        ("vm.addr(0);", "takes a private key"),
        ("revert('no luck');", "`setUp()` reverts with \"no luck\""),
        ("", "`PoolTest` creates no contract"),
    ] {
        project(body).run("scan test/Pool.t.sol --setup PoolTest").is_refused_for(cause);
    }
    project("undeclared();").run("scan . --setup PoolTest").is_refused_for("a test that doesn't compile in time is left out");
    let needy = "pragma solidity ^0.8.0; contract Launch { constructor(uint) {} }";
    Workspace::with(&[("Launch.sol", needy)]).run("scan Launch.sol --setup Launch").is_refused_for("takes arguments");
}
