// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

contract Fees {
    address public owner = msg.sender;
    uint256 public fee;

    function setOwner(address next) external {
        require(msg.sender == owner);
        owner = next;
    }

    function setFee(uint256 next) external {
        require(msg.sender == owner);
        fee = next;
    }
}
