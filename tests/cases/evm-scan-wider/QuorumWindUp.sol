// SPDX-License-Identifier: MIT
pragma solidity ^0.7.6;

contract QuorumWindUp {
    address founder = msg.sender;
    uint members;
    uint votes;
    mapping(address => uint) state;

    receive() external payable {}

    function enrol(address a) external {
        require(msg.sender == founder && state[a] == 0);
        state[a] = 1;
        members++;
    }

    function vote() external {
        require(state[msg.sender] == 1);
        state[msg.sender] = 2;
        votes++;
    }

    function windUp(address payable to) external {
        require(votes >= (members * 2) / 3);
        selfdestruct(to);
    }
}
