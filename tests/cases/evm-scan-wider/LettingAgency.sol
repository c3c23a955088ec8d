// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract LettingAgency {
    address public manager;
    uint32 public terms;

    constructor() {
        initialize(msg.sender);
    }

    receive() external payable {}

    function initialize(address m) public {
        manager = m;
        terms++;
    }

    function draw(uint256 n) external {
        require(msg.sender == manager, "denied");
        (bool sent, ) = msg.sender.call{value: n}("");
        require(sent, "payment failed");
    }
}
