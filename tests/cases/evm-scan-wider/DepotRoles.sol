// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

library Ether {
    error PaymentFailed();

    function pay(address to, uint256 n) internal {
        (bool ok, ) = to.call{value: n}("");
        if (!ok) revert PaymentFailed();
    }
}
contract DepotRoles {
    bytes32 constant ADMIN = 0;
    bytes32 constant CASHIER = keccak256("CASHIER");
    mapping(bytes32 => mapping(address => bool)) public hasRole;

    constructor() {
        hasRole[ADMIN][msg.sender] = true;
    }

    modifier only(bytes32 role) {
        require(hasRole[role][msg.sender], "denied");
        _;
    }

    function appoint(address who) external only(ADMIN) {
        hasRole[CASHIER][who] = true;
    }

    function renounce(bytes32 role) external {
        hasRole[role][msg.sender] = false;
    }

    function remit(address supplier) external payable only(CASHIER) {
        Ether.pay(supplier, msg.value);
    }
}
