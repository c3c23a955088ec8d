// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.4.24;

contract WideConstructor {
    uint256 last;

    constructor(uint256[130] values) public {
        last = values[129];
    }

    function check() public view {
        assert(last == 0);
    }
}
