// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

contract DeepLadder {
    uint256 rung;

    function climb() external {
        require(rung < 40);
        rung += 1;
    }
}
