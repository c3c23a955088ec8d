// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.4.24;

contract LaxCalldata {
    uint256 size = 36;
    uint256 word;
    uint256 level;

    function set(uint8 given) public {
        size = msg.data.length;
        level = given;
        uint256 raw;
        assembly { raw := calldataload(4) }
        word = raw;
    }
}
