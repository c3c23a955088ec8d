// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

interface Token {
    function approve(address spender, uint256 amount) external returns (bool);
}

contract OpenApproval {
    Token immutable token;

    constructor(Token held) {
        token = held;
    }

    function enable(address router) external {
        require(token.approve(router, type(uint256).max));
    }
}
