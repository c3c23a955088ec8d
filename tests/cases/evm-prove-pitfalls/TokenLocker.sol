// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

interface Token {
    function transfer(address to, uint256 amount) external returns (bool);
    function transferFrom(address from, address to, uint256 amount) external returns (bool);
}

contract TokenLocker {
    Token immutable token;
    mapping(address => uint256) locked;

    constructor(Token kept) {
        token = kept;
    }

    function lock(uint256 amount) external {
        require(token.transferFrom(msg.sender, address(this), amount));
        locked[msg.sender] += amount;
    }

    function unlock(uint256 amount) external {
        locked[msg.sender] -= amount;
        require(token.transfer(msg.sender, amount));
    }
}
