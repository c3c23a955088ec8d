// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

contract EarlyOwner {
    address owner = msg.sender;
    uint256 immutable setUpEnds = block.timestamp + 1 days;
    uint256 public fee;

    function setOwner(address next) external {
        require(block.timestamp < setUpEnds);
        owner = next;
    }

    function setFee(uint256 next) external {
        require(msg.sender == owner);
        fee = next;
    }
}
