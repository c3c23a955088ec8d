// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

contract Twins {
    function guarded(uint256 value) external pure {
        require(value != 5);
        assert(value != 5);
    }

    function open(uint256 value) external pure {
        assert(value != 5);
    }
}
