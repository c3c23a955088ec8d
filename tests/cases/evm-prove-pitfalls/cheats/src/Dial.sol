// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

contract Dial {
    uint256 public position;

    function turn() external {
        position = position == 6 ? 0 : position + 1;
    }
}
