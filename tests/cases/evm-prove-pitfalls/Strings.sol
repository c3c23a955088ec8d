// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

contract Strings {
    string name = "Ledger";
    string motto = "A motto that is too long to fit in a single slot";
    string note;

    function write(string calldata text) external {
        note = text;
    }

    function check(string calldata text) external pure {
        assert(bytes(text).length != 33);
    }
}
