// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract MilestoneWorks {
    address immutable client = msg.sender;
    struct Stage {
        address worker;
        uint fee;
        bool approved;
    }
    Stage[] public stages;

    function add(address worker) external payable {
        require(msg.sender == client);
        stages.push(Stage(worker, msg.value, false));
    }

    function approve(uint i) external {
        require(msg.sender == client && i < stages.length);
        stages[i].approved = true;
    }

    function collect(uint i) external {
        require(i < stages.length);
        Stage memory s = stages[i];
        require(s.approved && s.worker == msg.sender);
        delete stages[i];
        (bool ok, ) = msg.sender.call{value: s.fee}("");
        require(ok);
    }
}
