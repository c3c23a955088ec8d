// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract ShiftedTiers {
    mapping(address => uint) public tier;

    function cost(uint t) public pure returns (uint) {
        return uint(0.01 ether) << t;
    }

    function join(uint t) external payable {
        require(t > 0 && tier[msg.sender] == 0 && msg.value == cost(t));
        tier[msg.sender] = t;
    }

    function leave() external {
        uint t = tier[msg.sender];
        require(t > 0);
        delete tier[msg.sender];
        payable(msg.sender).transfer(t > 4 ? 0.16 ether : cost(t));
    }

    function isMember(address a) external view returns (bool) {
        return tier[a] > 0;
    }
}
