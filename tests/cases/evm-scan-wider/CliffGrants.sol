// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

interface IERC20 {
    function transfer(address to, uint n) external returns (bool);
    function transferFrom(
        address from,
        address to,
        uint n
    ) external returns (bool);
}
contract CliffGrants {
    IERC20 immutable token;
    address immutable board = msg.sender;
    struct Grant {
        uint128 total;
        uint128 released;
        uint64 start;
    }
    mapping(address => Grant) public grants;

    constructor(IERC20 t) {
        token = t;
    }

    function award(address to, uint128 n) external {
        require(msg.sender == board && grants[to].total == 0);
        grants[to] = Grant(n, 0, uint64(block.timestamp));
        require(token.transferFrom(msg.sender, address(this), n));
    }

    function release() external {
        Grant storage g = grants[msg.sender];
        uint age = block.timestamp - g.start;
        require(g.total > 0 && age >= 365 days);
        uint128 v = age >= 1460 days
            ? g.total
            : uint128((uint(g.total) * age) / 1460 days);
        uint n = v - g.released;
        g.released = v;
        require(token.transfer(msg.sender, n));
    }
}
