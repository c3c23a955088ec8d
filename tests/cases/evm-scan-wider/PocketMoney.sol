// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract PocketMoney {
    address immutable parent = msg.sender;
    struct Child {
        uint funds;
        uint week;
        uint spent;
    }
    mapping(address => Child) public children;

    function fund(address c) external payable {
        require(msg.sender == parent);
        children[c].funds += msg.value;
    }

    function spend(uint n) external {
        Child storage c = children[msg.sender];
        if (block.timestamp >= c.week + 7 days) {
            c.week = block.timestamp;
            c.spent = 0;
        }
        c.spent += n;
        require(c.spent <= 0.1 ether, "weekly limit");
        c.funds -= n;
        payable(msg.sender).transfer(n);
    }
}
