// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

interface Hook {
    function run() external;
}

contract StableAcrossHook {
    uint256 counter;

    function bump() external {
        counter++;
    }

    function work() external {
        uint256 before = counter;
        Hook(msg.sender).run();
        assert(counter == before);
    }
}
