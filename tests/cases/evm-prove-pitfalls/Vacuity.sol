// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

contract Vacuity {
    uint256 level;

    function set(uint256 given) external {
        require(given < 10);
        level = given;
    }

    function jam() external view {
        require(level == 10);
    }
}
