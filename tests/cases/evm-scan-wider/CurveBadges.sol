// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract CurveBadges {
    uint public supply;
    mapping(address => uint) public held;

    function price() public view returns (uint) {
        return (supply + 1) * 0.01 ether;
    }

    function buy() external payable {
        uint p = price();
        require(msg.value >= p);
        supply++;
        held[msg.sender]++;
        payable(msg.sender).transfer(msg.value - p);
    }

    function sell() external {
        held[msg.sender]--;
        supply--;
        payable(msg.sender).transfer(price());
    }
}
