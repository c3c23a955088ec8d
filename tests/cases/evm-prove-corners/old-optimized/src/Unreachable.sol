// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.7.6;

contract Unreachable {
    uint256 last;

    function set(uint256 value) external {
        if (value == 5) assert(false);
        last = value;
    }
}
