// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract BranchOffice {
    address public manager;
    bool private ready;

    constructor() {
        initialize(msg.sender);
    }

    receive() external payable {}

    function initialize(address m) public {
        require(!ready, "initialized");
        ready = true;
        manager = m;
    }

    function draw(uint256 n) external {
        require(msg.sender == manager, "denied");
        (bool sent, ) = msg.sender.call{value: n}("");
        require(sent, "payment failed");
    }
}
