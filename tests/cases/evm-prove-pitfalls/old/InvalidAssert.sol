// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.4.24;

contract InvalidAssert {
    function add(uint256 a, uint256 b) public pure {
        assert(a + b >= a);
    }

    function addGuarded(uint256 a, uint256 b) public pure {
        require(a < 2**128 && b < 2**128);
        assert(a + b >= a);
    }

    function pick(uint256[3] memory options, uint256 index) public pure returns (uint256 option) {
        option = options[index];
        assert(index < 3);
    }
}
