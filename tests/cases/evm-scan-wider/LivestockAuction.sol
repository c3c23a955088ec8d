// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract LivestockAuction {
    address public immutable seller = msg.sender;
    uint public immutable closes = block.timestamp + 3 days;
    address public leader;
    uint public best;
    bool public collected;
    mapping(address => uint) public bids;

    function bid() external payable {
        require(block.timestamp < closes, "closed");
        uint total = bids[msg.sender] + msg.value;
        require(total > best, "low");
        bids[msg.sender] = total;
        best = total;
        leader = msg.sender;
    }

    function refund() external {
        require(block.timestamp >= closes && msg.sender != leader);
        uint n = bids[msg.sender];
        bids[msg.sender] = 0;
        payable(msg.sender).transfer(n);
    }

    function collect() external {
        require(
            msg.sender == seller && block.timestamp >= closes && !collected
        );
        collected = true;
        payable(seller).transfer(best);
    }
}
