// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract BirthdayTrust {
    struct Gift {
        uint192 amount;
        uint64 opens;
    }
    mapping(address => mapping(address => Gift)) public gifts;

    function give(address child) external payable {
        require(gifts[msg.sender][child].opens == 0 && msg.value > 0 && msg.value <= 1e30, "denied");
        gifts[msg.sender][child] = Gift(uint192(msg.value), uint64(block.timestamp + 365 days));
    }

    function unwrap(address giver) external {
        Gift storage g = gifts[giver][msg.sender];
        uint256 n = g.amount;
        require(n > 0 && block.timestamp >= g.opens, "denied");
        g.amount = 0;
        (bool sent, ) = msg.sender.call{value: n}("");
        require(sent, "payment failed");
    }
}
