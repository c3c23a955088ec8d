// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

contract HappyHour {
    mapping(address => uint256) public drinks;

    function order() external payable {
        require(msg.value == 1 ether);
        drinks[msg.sender] += 1;
        if (block.timestamp % 60 < 10) payable(msg.sender).transfer(0.5 ether);
    }
}
