// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

contract Piggy {
    address payable immutable owner = payable(msg.sender);

    receive() external payable {}

    function smash() external {
        require(msg.sender == owner);
        selfdestruct(owner);
    }
}
