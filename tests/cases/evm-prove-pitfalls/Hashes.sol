// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

contract Hashes {
    mapping(uint256 => uint256) table;
    bytes32 lock = keccak256(abi.encode(uint256(42)));
    uint256 found;
    bool unlocked;
    bool matched;

    constructor() {
        table[5] = 9;
    }

    function find(uint256 key) external {
        found = table[key];
    }

    function unlock(uint256 secret) external {
        require(keccak256(abi.encode(secret)) == lock);
        unlocked = true;
    }

    function guess(uint256 word) external {
        require(keccak256(abi.encode(word)) == 0x290decd9548b62a8d60345a988386fc84ba6bc95484008f6362f93160ef3e563);
        matched = true;
    }
}
