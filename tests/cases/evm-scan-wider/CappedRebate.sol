// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract CappedRebate {
    struct Plan {
        uint total;
        uint taken;
        uint start;
    }
    mapping(address => Plan) public plans;

    function open() external payable {
        require(plans[msg.sender].total == 0);
        plans[msg.sender] = Plan(msg.value, 0, block.timestamp);
    }

    function claim() external {
        Plan storage p = plans[msg.sender];
        uint v = (p.total * ((block.timestamp - p.start) / 1 days)) / 10;
        assert(v <= p.total);
        uint n = v - p.taken;
        p.taken = v;
        payable(msg.sender).transfer(n);
    }
}
