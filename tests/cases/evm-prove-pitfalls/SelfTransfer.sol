// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

contract SelfTransfer {
    mapping(address => uint256) cached;
    mapping(address => uint256) direct;

    constructor() {
        cached[msg.sender] = 100;
        direct[msg.sender] = 100;
    }

    function moveCached(address to, uint256 amount) external {
        (uint256 mine, uint256 theirs) = (cached[msg.sender], cached[to]);
        cached[msg.sender] = mine - amount;
        cached[to] = theirs + amount;
    }

    function moveDirect(address to, uint256 amount) external {
        require(amount <= direct[msg.sender]);
        unchecked {
            direct[msg.sender] -= amount;
            direct[to] += amount;
        }
    }
}
