// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

contract Auction {
    address payable public leader;
    uint256 public highest;

    function bid() external payable {
        require(msg.value > highest);
        if (leader != address(0)) leader.transfer(highest);
        leader = payable(msg.sender);
        highest = msg.value;
    }
}
