// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.4.24;

contract StoredKey {
    mapping(address => string) public keys;

    function register(string key) public {
        keys[msg.sender] = key;
    }
}
