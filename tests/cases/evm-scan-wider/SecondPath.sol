// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

contract SecondPath {
    constructor() payable {}

    function play(uint256 mode) external payable {
        require(msg.value == 1 ether);
        bool lucky = block.timestamp % 2 == 0;
        if (mode == 0) {
            if (lucky) payable(msg.sender).transfer(1 ether);
            else payable(msg.sender).transfer(1 ether);
        } else if (mode == 77) {
            if (lucky) payable(msg.sender).transfer(2 ether);
        }
    }
}
