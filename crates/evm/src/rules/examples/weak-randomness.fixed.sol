// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

contract CoinToss {
    address immutable oracle = msg.sender;
    address payable player;

    function play() external payable {
        require(msg.value == 1 ether);
        require(player == address(0));
        player = payable(msg.sender);
    }

    function settle(uint256 random) external {
        require(msg.sender == oracle);
        address payable winner = player;
        player = payable(0);
        if (random % 2 == 0) winner.transfer(2 ether);
    }
}
