// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract RepairTickets {
    enum Stage {
        None,
        Open,
        Fixed
    }
    mapping(address => Stage) public stage;

    function open() external {
        require(stage[msg.sender] == Stage.None, "exists");
        stage[msg.sender] = Stage.Open;
    }

    function fix() external {
        require(stage[msg.sender] == Stage.Open, "stage");
        stage[msg.sender] = Stage.Fixed;
    }

    function close() external {
        Stage s = stage[msg.sender];
        require(s != Stage.None && s != Stage.Open, "stage");
        assert(s == Stage.Fixed);
        delete stage[msg.sender];
    }
}
