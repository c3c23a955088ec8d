// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.0;

interface Vm {
    function accesses(address) external returns (bytes32[] memory reads, bytes32[] memory writes);
    function addr(uint256) external pure returns (address);
    function assume(bool) external pure;
    function chainId(uint256) external;
    function coinbase(address) external;
    function deal(address, uint256) external;
    function etch(address, bytes calldata) external;
    function fee(uint256) external;
    function getNonce(address) external view returns (uint64);
    function label(address, string calldata) external;
    function load(address, bytes32) external view returns (bytes32);
    function prank(address) external;
    function prank(address, address) external;
    function readFile(string calldata) external view returns (string memory);
    function record() external;
    function roll(uint256) external;
    function setNonce(address, uint64) external;
    function sign(uint256, bytes32) external pure returns (uint8, bytes32, bytes32);
    function startPrank(address) external;
    function stopPrank() external;
    function store(address, bytes32, bytes32) external;
    function warp(uint256) external;
}

interface Ledger {
    function balanceOf(address) external view returns (uint256);
}

/// Helpers of the kind that test libraries build on cheatcodes.
abstract contract Cheats {
    Vm constant vm = Vm(address(uint160(uint256(keccak256("hevm cheat code")))));

    function makeAddr(string memory name) internal returns (address account) {
        account = vm.addr(uint256(keccak256(bytes(name))));
        vm.label(account, name);
    }

    function deal(address token, address holder, uint256 amount) internal {
        vm.record();
        Ledger(token).balanceOf(holder);
        (bytes32[] memory reads,) = vm.accesses(token);
        vm.store(token, reads[0], bytes32(amount));
        require(Ledger(token).balanceOf(holder) == amount, "the balance is in another slot");
    }

    function log(string memory text) internal view {
        (bool ok,) = address(uint160(uint88(bytes11("console.log")))).staticcall(abi.encodeWithSignature("log(string)", text));
        require(ok);
    }
}
