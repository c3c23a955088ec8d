// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

contract Auction {
    address payable public leader;
    uint256 public highest;
    mapping(address => uint256) public refunds;

    function bid() external payable {
        require(msg.value > highest);
        refunds[leader] += highest;
        leader = payable(msg.sender);
        highest = msg.value;
    }

    function withdraw() external {
        uint256 amount = refunds[msg.sender];
        refunds[msg.sender] = 0;
        payable(msg.sender).transfer(amount);
    }
}
