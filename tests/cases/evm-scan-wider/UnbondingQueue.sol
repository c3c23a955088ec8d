// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract UnbondingQueue {
    mapping(address => uint) public bonded;
    mapping(address => uint) public pending;
    mapping(address => uint) public readyAt;
    uint public total;

    function bond() external payable {
        bonded[msg.sender] += msg.value;
        total += msg.value;
    }

    function unbond(uint n) external {
        bonded[msg.sender] -= n;
        pending[msg.sender] += n;
        readyAt[msg.sender] = block.timestamp + 21 days;
    }

    function finish() external {
        require(block.timestamp >= readyAt[msg.sender]);
        uint n = pending[msg.sender];
        pending[msg.sender] = 0;
        assert(total >= n);
        total -= n;
        (bool ok, ) = msg.sender.call{value: n}("");
        require(ok);
    }
}
