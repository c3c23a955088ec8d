// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

contract Roles {
    bytes32 constant MINTER = keccak256("MINTER");
    mapping(bytes32 => mapping(address => bool)) members;

    function join(bytes32 role) external {
        members[role][msg.sender] = true;
    }

    function check(address account) external view {
        assert(!members[MINTER][account]);
    }
}
