// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

library Ether {
    error PaymentFailed();

    function pay(address to, uint256 n) internal {
        (bool ok, ) = to.call{value: n}("");
        if (!ok) revert PaymentFailed();
    }
}
contract PartnersAccount {
    address public immutable first = msg.sender;
    address public immutable second;
    mapping(bytes32 => bool) public proposed;
    mapping(bytes32 => bool) public done;

    constructor(address other) {
        second = other;
    }

    receive() external payable {}

    function propose(address to, uint256 n, uint256 ref) external {
        require(msg.sender == first, "denied");
        proposed[keccak256(abi.encode(to, n, ref))] = true;
    }

    function confirm(address to, uint256 n, uint256 ref) external {
        bytes32 id = keccak256(abi.encode(to, n, ref));
        require(msg.sender == second && proposed[id] && !done[id], "denied");
        done[id] = true;
        Ether.pay(to, n);
    }
}
