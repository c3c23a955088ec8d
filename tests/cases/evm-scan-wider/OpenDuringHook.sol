// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

interface Hook {
    function run() external;
}

contract OpenDuringHook {
    bool working;

    function work() external {
        working = true;
        Hook(msg.sender).run();
        working = false;
    }

    function close() external {
        require(working);
        selfdestruct(payable(msg.sender));
    }
}
