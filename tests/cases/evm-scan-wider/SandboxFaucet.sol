// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract SandboxFaucet {
    mapping(address => uint256) public credits;
    mapping(address => uint256) public nextDrip;
    error TooSoon(uint256 until);
    event Dripped(address who);

    function drip() external {
        if (block.timestamp < nextDrip[msg.sender]) revert TooSoon(nextDrip[msg.sender]);
        nextDrip[msg.sender] = block.timestamp + 1 days;
        credits[msg.sender] += 100;
        emit Dripped(msg.sender);
    }

    function use(uint256 n) external {
        credits[msg.sender] -= n;
    }
}
