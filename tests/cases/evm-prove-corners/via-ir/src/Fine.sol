// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

contract Fine {
    uint256 level;

    function set(uint8 value) external {
        level = value;
    }

    function check() external view {
        assert(level < 256);
    }
}
