// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

contract Seats {
    uint256 public free = 2;
    uint256 public taken;

    function book() external {
        free -= 1;
        taken += 1;
        assert(free + taken == 2);
    }

    function cancel() external {
        taken -= 1;
    }
}
