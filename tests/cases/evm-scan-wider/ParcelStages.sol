// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract ParcelStages {
    enum Stage {
        None,
        Sent,
        Returned,
        Signed
    }
    mapping(address => Stage) public stage;

    function post() external {
        stage[msg.sender] = Stage.Sent;
    }

    function recall() external {
        require(stage[msg.sender] == Stage.Sent, "stage");
        stage[msg.sender] = Stage.Returned;
    }

    function sign() external {
        require(stage[msg.sender] != Stage.None, "stage");
        assert(stage[msg.sender] != Stage.Returned);
        stage[msg.sender] = Stage.Signed;
    }
}
