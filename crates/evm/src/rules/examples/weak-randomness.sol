// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

contract CoinToss {
    function play() external payable {
        require(msg.value == 1 ether);
        if (block.prevrandao % 2 == 0) payable(msg.sender).transfer(2 ether);
    }
}
