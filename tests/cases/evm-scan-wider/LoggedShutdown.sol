// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

interface Log {
    function note(address who) external;
}

contract LoggedShutdown {
    Log immutable log;

    constructor(Log chosen) {
        log = chosen;
    }

    function shutDown() external {
        log.note(msg.sender);
        selfdestruct(payable(msg.sender));
    }
}
