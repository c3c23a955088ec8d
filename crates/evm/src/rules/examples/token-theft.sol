// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

interface Token {
    function transferFrom(address from, address to, uint256 amount) external returns (bool);
}

contract Payments {
    Token immutable token;

    constructor(Token accepted) {
        token = accepted;
    }

    function pay(address from, address to, uint256 amount) external {
        require(token.transferFrom(from, to, amount));
    }
}
