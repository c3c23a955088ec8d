// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract MarketCredits {
    mapping(address => uint256) public owed;

    function add() external payable {
        owed[msg.sender] += msg.value;
    }

    function move(address to, uint256 n) external {
        uint256 a = owed[msg.sender];
        uint256 b = owed[to];
        owed[msg.sender] = a - n;
        owed[to] = b + n;
    }

    function withdraw() external {
        uint256 amount = owed[msg.sender];
        require(amount > 0, "nothing owed");
        owed[msg.sender] = 0;
        (bool sent, ) = msg.sender.call{value: amount}("");
        require(sent, "payment failed");
    }
}
