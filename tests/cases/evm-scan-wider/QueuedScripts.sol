// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract QueuedScripts {
    address guardian = msg.sender;
    mapping(address => uint) public eta;

    receive() external payable {}

    function queue(address s) external {
        eta[s] = block.timestamp + 2 days;
    }

    function veto(address s) external {
        require(msg.sender == guardian);
        delete eta[s];
    }

    function cast(address s) external {
        require(eta[s] != 0 && block.timestamp >= eta[s]);
        delete eta[s];
        (bool ok, ) = s.delegatecall("");
        require(ok);
    }
}
