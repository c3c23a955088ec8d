// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

contract DelegatedAccount {
    bool greeting;
    bool interrupted;

    function greet() external {
        require(msg.sender == tx.origin);
        greeting = true;
        (bool ok,) = msg.sender.call("");
        require(ok);
        greeting = false;
    }

    function interrupt() external {
        if (greeting) interrupted = true;
    }
}
